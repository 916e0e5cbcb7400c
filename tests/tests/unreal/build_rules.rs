//! The `Build.cs` files, the descriptor and the script round Unreal's automation tool.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use samestep_tests::{repository, run_to_success, tool_is_installed};

use crate::{PLUGIN, Scratch, in_repository};

const PLUGIN_RULES: [&str; 3] = [
    "Source/Samestep/Samestep",
    "Source/SamestepEditor/SamestepEditor",
    "Source/ThirdParty/SamestepLibrary/SamestepLibrary",
];

/// The plugin's rules are one assembly and the game's another, which refers to it. That is how
/// Unreal builds them when the plugin is installed in the engine.
struct BuildTool(Scratch);

impl BuildTool {
    fn new(name: &str) -> Option<Self> {
        if !tool_is_installed("mcs") {
            return None;
        }
        let folder = Scratch::new(name);
        let compile = |output: &str, options: &[&str], sources: &[String]| {
            let mut command = in_repository("mcs");
            command.arg("-warnaserror").arg(format!("-lib:{}", folder.0.display())).args(options);
            command.arg(format!("-out:{}", folder.join(output).display()));
            run_to_success(command.args(sources));
        };
        let path = |rules: &str| format!("{PLUGIN}/{rules}.Build.cs");
        compile("BuildTool.exe", &[], &["tests/unreal/build_tool/BuildTool.cs".to_owned()]);
        compile("Plugin.dll", &["-t:library", "-r:BuildTool.exe"], &PLUGIN_RULES.map(path));
        let options = ["-t:library", "-r:BuildTool.exe", "-r:Plugin.dll"];
        compile("Game.dll", &options, &[path("Extras/Skirmish/Skirmish")]);
        Some(Self(folder))
    }

    /// What a module's rules ask for, as if they lay in this tool's folder.
    fn run(&self, module: &str, platform: &str, target: &str) -> String {
        let mut command = Command::new("mono");
        let assembly = if module == "Skirmish" { "Game.dll" } else { "Plugin.dll" };
        command.arg(self.0.join("BuildTool.exe")).arg(self.0.join(assembly));
        command.arg(module).arg(&self.0.0);
        run_to_success(command.args([platform, target]))
    }
}

#[test]
fn each_platform_links_one_copy_of_the_library() {
    let Some(tool) = BuildTool::new("linking") else { return };
    for (platform, archive, import, shared) in [
        ("Win64", "samestep.lib", "samestep.dll.lib", "samestep.dll"),
        ("Linux", "libsamestep.a", "libsamestep.so", "libsamestep.so"),
        ("Mac", "libsamestep.a", "libsamestep.dylib", "libsamestep.dylib"),
    ] {
        let rules = |target| tool.run("SamestepLibrary", platform, target);
        assert!(rules("Monolithic").contains(&format!("{platform}/{archive} is missing")));
        assert!(rules("ProjectFiles").contains("PublicSystemIncludePaths ./include\n"));
        for file in [archive, import, shared] {
            tool.0.write(&format!("lib/{platform}/{file}"), "");
        }
        for (target, linked, is_staged) in
            [("Monolithic", archive, false), ("Modular", import, true)]
        {
            let asked = rules(target);
            let listed = |key: &str| -> Vec<_> {
                let lines = asked.lines().filter(|line| line.starts_with(key));
                lines.map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
            };
            assert_eq!(listed("Type"), ["External"]);
            assert_eq!(listed("PublicAdditionalLibraries"), [format!("./lib/{platform}/{linked}")]);
            let staged = is_staged.then(|| format!("./lib/{platform}/{shared}"));
            assert_eq!(listed("RuntimeDependencies"), Vec::from_iter(staged));
        }
        for module in ["Samestep", "SamestepEditor", "Skirmish"] {
            assert!(
                tool.run(module, platform, "Modular").contains("ModuleNames SamestepLibrary\n")
            );
        }
    }
    assert!(tool.run("SamestepLibrary", "Android", "Monolithic").contains("not Android"));
}

#[test]
fn the_source_digest_follows_the_simulation_alone() {
    let Some(tool) = BuildTool::new("digest") else { return };
    let rules = || tool.run("Skirmish", "Win64", "Modular");
    let header = tool.0.join("Project/Intermediate/Samestep/Skirmish/SamestepSourceDigest.h");
    let digest = || {
        let asked = rules();
        assert!(asked.contains("PrivateIncludePaths ./Project/Intermediate/Samestep/Skirmish\n"));
        assert!(!asked.contains("PrivateDefinitions"));
        fs::read_to_string(&header).unwrap()
    };
    let written = || fs::metadata(&header).unwrap().modified().unwrap();
    tool.0.write("Hud.cpp", "int a;\n");
    let of_module = digest();
    // Only here does the project lie inside the module, where the header would count as source.
    fs::remove_file(&header).unwrap();
    tool.0.write("Hud.cpp", "int b;\n");
    assert_ne!(digest(), of_module);

    tool.0.write("Simulation/parts/game.hpp", "int a;\nint b;\n");
    let first = digest();
    let first_written = written();
    assert!(rules().contains("ExternalDependencies ./Simulation/parts/game.hpp\n"));
    tool.0.write("Simulation/parts/game.hpp", "\u{feff}int a;\r\nint b;\r\n");
    for other in ["Hud.cpp", "Simulation/notes.txt", "Simulation/._game.hpp"] {
        tool.0.write(other, "int c;\n");
    }
    assert_eq!((digest(), written()), (first.clone(), first_written));
    let number = first.split('"').nth(1).unwrap();
    let definition = format!("PrivateDefinitions SAMESTEP_SOURCE_DIGEST=\"{number}\"\n");
    assert!(tool.run("Skirmish", "Win64", "NoProject").contains(&definition));
    tool.0.write("Simulation/parts/game.hpp", "int a;\nint c;\n");
    assert_ne!(digest(), first);
}

#[test]
fn the_descriptor_lists_the_modules_and_the_version() {
    let plugin = repository().join(PLUGIN);
    let text = fs::read_to_string(plugin.join("Samestep.uplugin")).unwrap();
    let descriptor: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(descriptor["VersionName"], env!("CARGO_PKG_VERSION"));
    let modules = descriptor["Modules"].as_array().unwrap();
    assert_eq!(modules.len(), 2);
    for name in modules.iter().map(|module| module["Name"].as_str().unwrap()) {
        assert!(plugin.join(format!("Source/{name}/{name}.Build.cs")).is_file(), "{name}");
    }
}

#[test]
fn the_script_calls_the_automation_tool_and_spares_a_full_folder() {
    if !tool_is_installed("python3") {
        return;
    }
    let folder = Scratch::new("script");
    let source = fs::read_to_string(repository().join(PLUGIN).join("Extras/build_plugin.py"));
    let script = folder.write("Samestep/Extras/build_plugin.py", &source.unwrap());
    let run = |output: &Path| {
        let mut command = Command::new("python3");
        command.arg(&script).arg(folder.join("UE 5")).arg(output);
        let ran = command.args(["--platforms", "Linux", "Win64"]).output().unwrap();
        (ran.status.code(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    };
    let output = folder.join("built");
    assert!(run(&output).1.contains("RunUAT.sh does not exist"));
    let tool =
        folder.write("UE 5/Engine/Build/BatchFiles/RunUAT.sh", "#!/bin/sh\necho \"$@\"\nexit 7\n");
    fs::set_permissions(tool, fs::Permissions::from_mode(0o755)).unwrap();
    assert!(run(&output).1.contains("lib/Linux is missing"));
    for platform in ["Linux", "Win64"] {
        folder
            .write(&format!("Samestep/Source/ThirdParty/SamestepLibrary/lib/{platform}/file"), "");
    }
    assert!(run(&folder.join("UE 5")).1.contains("Unreal would wipe it"));

    let plugin = folder.join("Samestep/Samestep.uplugin");
    let (status, arguments) = run(&output);
    let paths = format!("-Plugin={} -Package={}", plugin.display(), output.display());
    assert_eq!(
        arguments,
        format!("BuildPlugin {paths} -TargetPlatforms=Linux+Win64 -Rocket -StrictIncludes\n")
    );
    assert_eq!(status, Some(7));
}
