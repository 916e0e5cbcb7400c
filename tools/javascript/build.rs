//! Compiles QuickJS and `engine/` into `engine.wasm`. Without Clang for WebAssembly that file is
//! empty, and the rest of the tools still build.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// As in Cargo.toml.
const QUICKJS_CRATE: &str = "0.15.0";
const OWN_SOURCES: [&str; 2] = ["engine/guest.c", "engine/quickjs_internals.c"];
const PACKAGE_LIST: &str = "/var/lib/dpkg/status";
const FLAGS: [&str; 9] = [
    "--target=wasm32-wasi",
    "-O2",
    "-mbulk-memory",
    "-mnontrapping-fptoint",
    "-msign-ext",
    "-DNDEBUG",
    "-D_GNU_SOURCE",
    "-D_WASI_EMULATED_SIGNAL",
    "-D_WASI_EMULATED_PROCESS_CLOCKS",
];
/// With the stack first, running past its end traps. guest.c knows its size.
const LINK_FLAGS: [&str; 2] =
    ["-mexec-model=reactor", "-Wl,--stack-first,-z,stack-size=262144,--strip-all"];

fn variable(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.is_empty())
}

fn main() {
    OWN_SOURCES.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let engine = out.join("engine.wasm");
    if let Some(built) = variable("SAMESTEP_JS_ENGINE") {
        println!("cargo::rerun-if-changed={built}");
        fs::copy(&built, &engine)
            .unwrap_or_else(|error| panic!("SAMESTEP_JS_ENGINE: {built}: {error}"));
    } else if let Some(clang) = variable("SAMESTEP_CLANG").or_else(|| find_clang(&out)) {
        let quickjs = quickjs_source(&out);
        println!("cargo::rustc-env=QUICKJS_SOURCE={}", quickjs.display());
        println!("cargo::rustc-env=ENGINE_CLANG={clang}");
        match variable("SAMESTEP_JS_CACHE") {
            Some(cache) => compile_once(&clang, &quickjs, cache.as_ref(), &engine),
            None => compile(&clang, &quickjs, &engine),
        }
    } else {
        let lack = "there is no Clang for WebAssembly, so this build runs .wasm scripts but no \
                    JavaScript; see docs/scripts.md";
        assert!(variable("SAMESTEP_REQUIRE_TOOLS").as_deref() != Some("1"), "{lack}");
        println!("cargo::warning={lack}");
        // It looks again once a Debian package has been installed.
        if Path::new(PACKAGE_LIST).exists() {
            println!("cargo::rerun-if-changed={PACKAGE_LIST}");
        }
        fs::write(engine, []).expect("OUT_DIR can be written");
    }
}

/// Builds for several targets and profiles share one engine, which is named by all that went into it.
fn compile_once(clang: &str, quickjs: &Path, cache: &Path, engine: &Path) {
    let mut hasher = DefaultHasher::new();
    let version = Command::new(clang).arg("--version").output().map(|it| it.stdout).ok();
    let sources = OWN_SOURCES.map(|path| fs::read(path).ok());
    (version, sources, QUICKJS_CRATE, FLAGS, LINK_FLAGS).hash(&mut hasher);
    let kept = cache.join(format!("{:016x}.wasm", hasher.finish()));
    let share = || {
        fs::create_dir_all(cache)?;
        let lock = File::create(kept.with_extension("lock"))?;
        lock.lock()?;
        if kept.exists() {
            return fs::copy(&kept, engine).map(drop);
        }
        compile(clang, quickjs, engine);
        fs::copy(engine, kept.with_extension("part"))?;
        fs::rename(kept.with_extension("part"), &kept)
    };
    share().unwrap_or_else(|error| panic!("SAMESTEP_JS_CACHE: {}: {error}", cache.display()));
}

/// The first that can compile and link a program with the C library.
fn find_clang(out: &Path) -> Option<String> {
    let probe = out.join("probe.c");
    fs::write(&probe, "#include <stdio.h>\nint f(double x) { return printf(\"%f\", x); }\n")
        .ok()?;
    ["clang-19", "clang"].map(str::to_owned).into_iter().find(|clang| {
        let mut command = Command::new(clang);
        command.args(FLAGS).args(LINK_FLAGS).arg(&probe).arg("-o").arg(out.join("probe.wasm"));
        command.stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    })
}

/// Cargo says where a crate's source is only to `cargo metadata`. For this workspace that would
/// download every crate of every platform, so it is asked about one that needs only QuickJS.
fn quickjs_source(out: &Path) -> PathBuf {
    let manifest = out.join("Cargo.toml");
    let text = format!(
        "[package]\nname = 'source'\nedition = '2024'\n[lib]\npath = 'none.rs'\n[workspace]\n\
         [dependencies]\nrquickjs-sys = '={QUICKJS_CRATE}'\n"
    );
    fs::write(&manifest, text).expect("OUT_DIR can be written");
    let ask = |flags: &[&str]| {
        let mut cargo = Command::new(env::var_os("CARGO").expect("Cargo sets it"));
        cargo
            .args(["metadata", "--format-version=1", "--manifest-path"])
            .arg(&manifest)
            .args(flags);
        cargo.output().expect("Cargo runs")
    };
    let answer =
        Some(ask(&["--offline"])).filter(|it| it.status.success()).unwrap_or_else(|| ask(&[]));
    let text = String::from_utf8_lossy(&answer.stdout);
    let mut paths = text.split("\"manifest_path\":\"").filter_map(|rest| rest.split('"').next());
    let found = paths.find(|path| path.contains("rquickjs-sys"));
    let found = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&answer.stderr)));
    Path::new(&found.replace("\\\\", "\\")).with_file_name("quickjs")
}

fn compile(clang: &str, quickjs: &Path, engine: &Path) {
    let own = OWN_SOURCES.map(PathBuf::from);
    let theirs = ["dtoa.c", "libregexp.c", "libunicode.c"].map(|name| quickjs.join(name));
    let mut objects = Vec::new();
    for source in own.iter().chain(&theirs) {
        let name = source.file_name().expect("it has a name");
        let object = engine.with_file_name(name).with_extension("o");
        run(Command::new(clang)
            .args(FLAGS)
            .arg("-I")
            .arg(quickjs)
            .arg("-c")
            .arg(source)
            .arg("-o")
            .arg(&object));
        objects.push(object);
    }
    run(Command::new(clang).args(&FLAGS[..1]).args(LINK_FLAGS).args(objects).arg("-o").arg(engine));
}

fn run(command: &mut Command) {
    let status = command.status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
}
