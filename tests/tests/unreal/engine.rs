//! The plugin and the sample run against the stand-in engine, built as Unreal would build them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use samestep_tests::{
    Compiler, Program, Relay, repository, run_to_success, runtime_archive, tool_is_installed,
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
        build.run_header_tool(&MODULES);
        // The shared precompiled header: the engine's macros, and then the library.
        let shared = build.folder.write("Shared.h", "#include \"SamestepLibrary.h\"\n");
        let mut precompile = build.clang();
        precompile.args(["-fpch-instantiate-templates", "-xc++-header"]).arg(shared);
        run_to_success(precompile.arg("-o").arg(build.folder.join("Shared.pch")));
        Some(build)
    }

    fn run_header_tool(&self, modules: &[&str]) {
        let mut command = in_repository("python3");
        run_to_success(command.arg("tests/unreal/header_tool").arg(&self.folder.0).args(modules));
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
        let relay = Relay::start(Command::new(runtime_archive().with_file_name("samestep")));
        fs::write(self.folder.join("mission.wasm"), script_that_logs("the mission has begun"))
            .unwrap();
        let mut checks = Command::new(program);
        run_to_success(checks.arg(&self.folder.0).args([&relay.address, &relay.certificate]))
    }
}

/// Assembled here, so that no compiler for WebAssembly is needed.
fn script_that_logs(line: &str) -> Vec<u8> {
    use wasm_encoder::*;
    let text =
        |text: &str| [&[5][..], &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let request = [text("log"), text(line)].concat();
    let (mut types, mut start) = (TypeSection::new(), Function::new([]));
    types.ty().function([ValType::I32; 2], [ValType::I32]);
    types.ty().function([], []);
    start.instructions().i32_const(0).i32_const(request.len() as i32).call(0).drop().end();
    let memory = MemoryType {
        minimum: 1,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut module = Module::new();
    module.section(&types);
    module.section(ImportSection::new().import("samestep_1", "ask", EntityType::Function(0)));
    module.section(FunctionSection::new().function(1));
    module.section(MemorySection::new().memory(memory));
    module.section(ExportSection::new().export("ss_start", ExportKind::Func, 1));
    module.section(CodeSection::new().function(&start));
    module.section(DataSection::new().active(0, &ConstExpr::i32_const(0), request));
    module.finish()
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

    // The sample's controller as it was released with 0.1 must still compile and link.
    build.run_header_tool(&[MODULES[1], "tests/unreal/release-0.1"]);
    let inputs = [vec![build.compile_as_unity("release-0.1")], loaded[1..4].to_vec()].concat();
    build.link("Release.so", &inputs);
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
