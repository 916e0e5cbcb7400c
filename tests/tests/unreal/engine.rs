//! The plugin and the sample run against the stand-in engine, built as Unreal would build them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use samestep_tests::{
    Compiler, Program, repository, run_to_success, runtime_archive, tool_is_installed,
    tools_archive,
};

use crate::{PLUGIN, Scratch, in_repository};

const MODULES: [&str; 5] = [
    "tests/unreal/engine/StandIn",
    "unreal-plugin/Samestep/Source/Samestep",
    "unreal-plugin/Samestep/Source/SamestepEditor",
    "unreal-plugin/Samestep/Extras/Skirmish",
    "tests/unreal/Checks",
];

/// One target's build, at first holding only the header tool's output.
struct Build {
    folder: Scratch,
    target: &'static str,
}

impl Build {
    /// `None` when a tool is missing.
    fn new(target: &'static str) -> Option<Self> {
        if !Compiler::Clangxx.is_installed() || !tool_is_installed("python3") {
            return None;
        }
        let build = Self { folder: Scratch::new(target), target };
        let mut header_tool = in_repository("python3");
        header_tool.arg("tests/unreal/header_tool").arg(&build.folder.0).args(MODULES);
        run_to_success(&mut header_tool);
        // The shared precompiled header: the engine's macros, and then the library.
        let shared = build.folder.write("Shared.h", "#include \"SamestepLibrary.h\"\n");
        let mut precompile = build.clang();
        precompile.args(["-fpch-instantiate-templates", "-xc++-header"]).arg(shared);
        run_to_success(precompile.arg("-o").arg(build.folder.join("Shared.pch")));
        Some(build)
    }

    fn clang(&self) -> Command {
        let mut command = in_repository("clang++");
        command.arg("@tests/unreal/compile.flags");
        command.arg(format!("@tests/unreal/{}.flags", self.target)).arg("-I").arg(&self.folder.0);
        command
    }

    fn compile(&self, source: &Path) -> PathBuf {
        let object = self.folder.join(source.with_extension("o").file_name().unwrap());
        let mut command = self.clang();
        command.arg("-include-pch").arg(self.folder.join("Shared.pch"));
        command.args(["@tests/unreal/modules.flags", "-c"]).arg(source);
        run_to_success(command.arg("-o").arg(&object));
        object
    }

    fn unity_file(&self, module: &str) -> PathBuf {
        self.folder.join(format!("{module}.unity.cpp"))
    }

    fn compile_as_unity(&self, module: &str) -> PathBuf {
        self.compile(&self.unity_file(module))
    }

    fn compile_file_by_file(&self, module: &str) -> Vec<PathBuf> {
        let list = fs::read_to_string(self.unity_file(module)).unwrap();
        list.lines().map(|line| self.compile(line.split('"').nth(1).unwrap().as_ref())).collect()
    }

    /// Fails on any symbol that `inputs` neither define nor export.
    fn link(&self, name: &str, inputs: &[PathBuf]) -> PathBuf {
        let output = self.folder.join(name);
        let mut command = Command::new("clang++");
        command.args(["-stdlib=libc++", "-Wl,-z,defs,--no-as-needed"]);
        command.args(name.ends_with(".so").then_some("-shared")).args(inputs);
        command.arg("-Wl,-rpath").arg(&self.folder.0).args(["-pthread", "-ldl", "-lm"]);
        run_to_success(command.arg("-o").arg(&output));
        output
    }

    fn run_checks(&self, program: &Path) -> String {
        run_to_success(Command::new(program).arg(&self.folder.0))
    }
}

#[test]
fn the_editor_runs_it_file_by_file_and_as_shared_libraries() {
    let Some(build) = Build::new("editor") else { return };
    let library = build.folder.join("libsamestep.so");
    fs::copy(runtime_archive().with_extension("so"), &library).unwrap();
    let engine = build.link("Engine.so", &[build.compile_as_unity("StandIn")]);
    let mut loaded = vec![library, engine];
    for module in ["Samestep", "SamestepEditor", "Skirmish"] {
        let inputs = [build.compile_file_by_file(module), loaded.clone()].concat();
        loaded.push(build.link(&format!("{module}.so"), &inputs));
    }
    loaded.insert(0, build.compile_as_unity("Checks"));
    build.run_checks(&build.link("editor", &loaded));
}

#[test]
fn a_packaged_game_runs_it_as_a_unity_build_and_exports_its_match() {
    let Some(build) = Build::new("shipping") else { return };
    let modules = ["StandIn", "Samestep", "Skirmish", "Checks"];
    let mut inputs = modules.map(|module| build.compile_as_unity(module)).to_vec();
    inputs.push(runtime_archive());
    let ending = build.run_checks(&build.link("game", &inputs));
    let [fingerprint, tick, hash] = ending.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!("{ending}");
    };

    let exported = build.folder.join("Samestep");
    let main = repository().join(PLUGIN).join("Extras/SkirmishTools/main.cpp");
    let archive = tools_archive();
    let rules = repository().join(PLUGIN).join("Extras/Skirmish");
    let tools =
        Program::new(Compiler::Gxx, main).flag("-I").flag(&exported).flag("-I").flag(&rules);
    let tools = tools.archive(archive).build();
    let [scenario, replay] =
        ["exported.toml", "exported.replay"].map(|name| exported.join(name).display().to_string());
    let played = tools.run(&["run", &scenario, "--ticks", tick, "--json"]);
    assert!(played.contains(&format!(r#""fingerprint":"{fingerprint}""#)), "{played}{ending}");
    assert!(played.contains(&format!(r#""hash":"{hash}""#)), "{played}{ending}");
    tools.run(&["check", &scenario, "--ticks", "120"]);
    tools.run(&["replay", "verify", &replay]);
}
