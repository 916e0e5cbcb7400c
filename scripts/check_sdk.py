#!/usr/bin/env python3
"""Installs Samestep in every documented way, in a folder outside the checkout. For Linux."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import old_linux

ROOT = Path(__file__).resolve().parent.parent
QUIC_PREFIX = "ss_relay_"
# What is not measured is built as quickly as it can be.
QUICK_PROFILE = """[profile.dev]
opt-level = 0
debug = false
incremental = false
package.samestep-physics.opt-level = 0
package.samestep-rts.opt-level = 0
package.wasmi.opt-level = 0
package.wasmi_core.opt-level = 0
package.wasmi_ir.opt-level = 0
"""


class Failed(Exception):
    pass


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise Failed(problem)


def exports(library: Path) -> list[str]:
    """What it defines for others. Not by nm, which would try to read Rust's bitcode."""
    table = "--dyn-syms" if library.suffix == ".so" else "--syms"
    listing = subprocess.check_output(["readelf", "--wide", table, library], text=True)
    rows = (line.split() for line in listing.splitlines())
    return [
        row[7] for row in rows if len(row) > 7 and row[4] in ("GLOBAL", "WEAK") and row[6] != "UND"
    ]


class Trial:
    """A scratch folder with a git repository of the working tree, and the SDK once it is built."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.profile: str = options.profile
        self.builds: Path = options.target_dir.resolve()
        self.url = (folder / "origin").as_uri()
        self.sdk = folder / "moved sdk"
        path = os.environ["PATH"].split(os.pathsep)
        rustless = [part for part in path if not shutil.which("cargo", path=part)]
        self.without_rust = {"PATH": os.pathsep.join(rustless), "HOME": str(folder)}

    def run(
        self, *command: str | Path, env: dict[str, str] | None = None, fails: bool = False
    ) -> str:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=env,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        words = shlex.join(map(str, command))
        expect(bool(done.returncode) == fails, f"{words}: status {done.returncode}\n{done.stdout}")
        return done.stdout

    def run_as_user(self, *command: str | Path, fails: bool = False) -> str:
        search = {"CMAKE_PREFIX_PATH": self.sdk, "PKG_CONFIG_PATH": self.sdk / "lib/pkgconfig"}
        env = self.without_rust | {name: str(folder) for name, folder in search.items()}
        return self.run(*command, env=env, fails=fails)

    def prepare(self) -> None:
        # The SDK's linker for all of Cargo's builds, since Cargo keeps no work across two linkers.
        os.environ.update(old_linux.cargo_environment())
        listing = self.run(
            "git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard"
        )
        for name in listing.split("\0"):
            if (ROOT / name).is_file():
                (self.folder / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.folder / "origin" / name)
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        self.run(*git, "init", "--initial-branch=main")
        self.run(*git, "add", "--all")
        self.run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
        (self.folder / ".cargo").mkdir()
        (self.folder / ".cargo/config.toml").write_text(QUICK_PROFILE)
        shutil.copytree(ROOT / "tests/sdk/consumer", self.folder / "consumer")
        shutil.copytree(ROOT / "examples", self.folder / "consumer/examples")

    def build_sdk(self, output: str, *flags: str) -> None:
        # From the clone that FetchContent built, so that Cargo can keep its work.
        script = self.folder / "fetched/_deps/samestep-src/scripts/build_sdk.py"
        self.run(sys.executable, script, f"--output={output}", "--target-dir", self.builds, *flags)


def fetch_content(trial: Trial) -> None:
    cargo = ["-DSAMESTEP_CARGO_PROFILE=dev", f"-DSAMESTEP_CARGO_TARGET_DIR={trial.builds}"]
    trial.run("cmake", "-S", "consumer", "-B", "fetched", f"-DGIT_URL={trial.url}", *cargo)
    trial.run("cmake", "--build", "fetched", "--parallel", "2")
    trial.run("ctest", "--test-dir", "fetched", "--output-on-failure")
    names = exports(trial.folder / "fetched/_deps/samestep-build/built/libsamestep.a")
    expect(not any(name.startswith(QUIC_PREFIX) for name in names), "QUIC is on by default")


def cross_build_for_msvc(trial: Trial) -> None:
    trial.build_sdk("crossed", "--profile=dev", "--no-quic", "--msvc")
    (library,) = trial.folder.glob("crossed/*/Samestep/**/lib/Win64/samestep.lib")
    archive = library.read_bytes()
    expect(b"\0ss_sim_step\0" in archive and b"__CxxFrame" in archive, "it is not for Windows")


def build_and_move_sdk(trial: Trial) -> None:
    trial.build_sdk("out", f"--profile={trial.profile}")
    shutil.rmtree(trial.folder / "fetched")
    (archive,) = trial.folder.glob("out/*.tar.gz")
    trial.run("tar", "-xf", archive)
    (trial.folder / archive.name.removesuffix(".tar.gz")).rename(trial.sdk)

    licences = trial.sdk / "share/licenses/samestep"
    runtime = (licences / "THIRD-PARTY-runtime.txt").read_text()
    tools = (licences / "THIRD-PARTY-tools.txt").read_text()
    expect("\nblake3 " in runtime and "\nquinn-proto " in runtime, "the runtime lacks a licence")
    expect("\nclap " in tools and "\nclap " not in runtime, "clap belongs to the tools alone")
    engine = (licences / "THIRD-PARTY-javascript.txt").read_text()
    expect("Fabrice Bellard" in engine, "the JavaScript engine lacks its licence")


def plugin_folder(trial: Trial) -> None:
    (plugin,) = (trial.folder / "out").glob("*-unreal/Samestep")
    expect((plugin / "Samestep.uplugin").is_file(), "the plugin has no descriptor")
    library = plugin / "Source/ThirdParty/SamestepLibrary"
    for name in ("libsamestep.a", "libsamestep.so"):
        trial.run_as_user(
            "gcc",
            "consumer/examples/hello.c",
            f"-I{library}/include",
            library / "lib/Linux" / name,
            f"-Wl,-rpath,{library}/lib/Linux",
            "-lm",
            "-o",
            "plugged",
        )
        expect(trial.run_as_user("./plugged").startswith("x 2.493"), f"{name} gives another result")


def find_package(trial: Trial) -> None:
    expect(not shutil.which("rustc", path=trial.without_rust["PATH"]), "Rust is still on PATH")
    trial.run_as_user("cmake", "-S", "consumer", "-B", "found", "-DCOMPONENTS=quic")
    trial.run_as_user("cmake", "--build", "found", "--parallel", "2")
    trial.run_as_user("ctest", "--test-dir", "found", "--output-on-failure")
    for mistake, message in [
        ("-DCOMPONENTS=other", "without `other`"),
        ("-DLINK_TWO=ON", "ONLY_ONE_LIBRARY"),
    ]:
        refusal = trial.run_as_user("cmake", "-UCOMPONENTS", mistake, "found", fails=True)
        expect(message in refusal, refusal)


def oldest_glibc(trial: Trial) -> None:
    """Links each library against glibc 2.17, and runs it with that glibc's own loader."""
    examples, lib = "consumer/examples", trial.sdk / "lib"
    libraries = f"{old_linux.SYSROOT}/lib64:{old_linux.PREFIX}/lib:{lib}"
    loader: list[str | Path] = [old_linux.SYSROOT / "lib64/ld-linux-x86-64.so.2"]
    loader += ["--inhibit-cache", "--library-path", libraries]
    run_scenario = ["run", f"{examples}/scenarios/three-fords.toml", "--ticks=5", "--threads=2"]
    for compiler, source, standard, library, arguments, expected in [
        ("gcc", "hello.c", "c99", "libsamestep.a", [], "x 2.493"),
        ("gcc", "hello.c", "c99", "libsamestep.so", [], "x 2.493"),
        ("g++", "fatigue/tools.cpp", "c++17", "libsamestep_tools.a", run_scenario, "tick"),
    ]:
        # Each archive is one object, so every symbol that it needs must be found.
        inputs: list[str | Path] = [f"{examples}/{source}", lib / library]
        flags = [f"-std={standard}", f"-I{trial.sdk}/include", "-lutil", "-lrt", "-lpthread"]
        trial.run(old_linux.compiler(compiler), *inputs, *flags, "-lm", "-ldl", "-o", "old")
        output = trial.run(*loader, "./old", *arguments)
        expect(output.startswith(expected), f"{library}: {output}")
    output = trial.run(*loader, trial.sdk / "bin/samestep", *run_scenario)
    expect(output.startswith("tick"), output)
    for file in (trial.sdk / "bin/samestep", lib / "libsamestep.so"):
        expect(not old_linux.faults(file), f"{file} needs {old_linux.faults(file)}")
    # This machine's compiler linked it.
    planted = old_linux.faults(trial.folder / "plugged")
    expect("GLIBC_" in planted[0] and "lib/Linux" in planted[-1], f"it notices only {planted}")


def sizes(trial: Trial) -> None:
    """What the runtime adds to a stripped program, in megabytes, for several uses of it."""
    archive = trial.sdk / "lib/libsamestep.a"
    everything = set(exports(archive))
    (trial.folder / "empty.c").write_text("int main(void) { return 0; }\n")

    def size(names: set[str]) -> int:
        kept = (f"-u{name}" for name in names)
        trial.run("gcc", "empty.c", "-s", "-Wl,--gc-sections", *kept, archive, "-lm", "-o", "sized")
        return (trial.folder / "sized").stat().st_size

    def called_by(example: str) -> set[str]:
        (compiled,) = trial.folder.glob(f"found/**/{example}.o")
        return set(trial.run("nm", "--undefined-only", compiled).split()) & everything

    quic = {name for name in everything if name.startswith(QUIC_PREFIX)}
    hello, empty = called_by("hello.cpp"), size(set())
    for name, names, limit, is_required in [
        ("size_hello", hello, 2, True),
        ("size_hello_quic", hello | quic, 4, True),
        ("size_scenario_player", called_by("play.cpp"), 2, False),
    ]:
        added = (size(names) - empty) / 1e6
        print(f"goal {name} {added:.2f} {limit} {'met' if added < limit else 'short'}")
        expect(added < limit or not is_required, "the runtime is too large")
    for name, names in [("every function but QUIC's", everything - quic), ("all", everything)]:
        print(f"{name}: {(size(names) - empty) / 1e6:.2f} MB")


def pkg_config(trial: Trial) -> None:
    shared = [f"-Wl,-rpath,{trial.sdk}/lib"]
    scenario = "consumer/examples/scenarios/forced-march.toml"
    for package, compiler, source, more, arguments, expected in [
        ("samestep", "g++", "hello.cpp", [], [], "x 2.493"),
        ("samestep-shared", "gcc", "hello.c", shared, [], "x 2.493"),
        ("samestep-tools", "g++", "fatigue/tools.cpp", [], ["run", scenario, "--ticks=5"], "tick"),
    ]:
        flags = shlex.split(trial.run_as_user("pkg-config", "--cflags", "--libs", package))
        trial.run_as_user(
            compiler, f"consumer/examples/{source}", *flags, *more, "-o", "configured"
        )
        output = trial.run_as_user("./configured", *arguments)
        expect(output.startswith(expected), f"{package}: {output}")


def beside_another_rust_library(trial: Trial) -> None:
    declared = set(re.findall(r"\b(ss_\w+)\(", (trial.sdk / "include/samestep.h").read_text()))
    for name in ("libsamestep.a", "libsamestep.so"):
        wrong = sorted(set(exports(trial.sdk / "lib" / name)) ^ declared)
        expect(not wrong, f"{name} and the header differ in {wrong[:10]}")
    trial.run(
        "rustc",
        "--edition=2024",
        "--crate-type=staticlib",
        "-O",
        "-Clto=fat",
        ROOT / "tests/sdk/neighbour.rs",
    )
    link: list[str | Path] = [
        "g++",
        "-xc",
        ROOT / "tests/sdk/neighbour.c",
        "-xnone",
        f"-I{trial.sdk}/include",
        "-o",
        "both",
    ]
    # Whole, so that no order of the archives can hide a symbol that is in both.
    whole, end = "-Wl,--whole-archive", "-Wl,--no-whole-archive"
    for name in ("libsamestep.a", "libsamestep_tools.a"):
        trial.run(*link, whole, trial.sdk / "lib" / name, "libneighbour.a", end)
        trial.run("./both")
    as_cargo_made_it = (
        trial.builds / ("debug" if trial.profile == "dev" else "release") / "libsamestep.a"
    )
    clash = trial.run(*link, whole, as_cargo_made_it, "libneighbour.a", end, fails=True)
    expect("multiple definition" in clash, clash)


def starter_game_and_its_digest(trial: Trial) -> None:
    """With Clang and libc++, as the other builds here use GCC."""
    trial.run_as_user(trial.sdk / "bin/samestep", "new", "game", "my game")
    trial.run_as_user(
        "cmake",
        "-S",
        "my game",
        "-B",
        "started",
        "-DCMAKE_CXX_COMPILER=clang++",
        "-DCMAKE_CXX_FLAGS=-stdlib=libc++ -Wall -Wextra -Werror",
    )

    def digest() -> str:
        trial.run_as_user("cmake", "--build", "started", "--parallel", "2")
        manifest = trial.run_as_user("started/game-tools", "fingerprint", "my game/scenario.toml")
        found = re.search(r"^source game = (\w+)$", manifest, re.MULTILINE)
        expect(found, f"no digest in {manifest}")
        return found[1] if found else ""

    first = digest()
    trial.run_as_user("ctest", "--test-dir", "started", "--output-on-failure")
    expect(trial.run_as_user("started/game").startswith("the ball"), "the game does not run")
    source = trial.folder / "my game/simulation/game.cpp"
    text = source.read_bytes()
    source.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    expect(digest() == first, "line ends or a byte-order mark changed the digest")
    added = source.with_name("more.hpp")
    added.write_text("// More.\n")
    second = digest()
    added.write_text("// Edited.\n")
    expect(len({first, second, digest()}) == 3, "a new or an edited file left the digest as it was")
    added.unlink()
    expect(digest() == first, "a file that is gone is still in the digest")
    source.write_bytes(text.replace(b'module("game"', b'module("renamed"'))
    refusal = trial.run_as_user("cmake", "--build", "started", fails=True)
    expect("no file of the module mentions" in refusal, refusal)


def starter_script(trial: Trial) -> None:
    samestep = trial.sdk / "bin/samestep"
    trial.run_as_user(samestep, "new", "script", "my mission")
    trial.run_as_user(samestep, "script", "build", "my mission/mission.ts")
    trial.run_as_user(samestep, "run", "my mission/scenario.toml", "--ticks=5")


def cargo_install(trial: Trial) -> None:
    # The demo is a whole match, which needs some optimisation.
    faster = [
        f"--config=profile.dev.package.samestep-{name}.opt-level=1" for name in ("core", "rts")
    ]
    quick = ["--debug", "--config=.cargo/config.toml", *faster, f"--target-dir={trial.builds}"]
    trial.run(
        "cargo",
        "install",
        "--locked",
        "--git",
        trial.url,
        "samestep-tools",
        "--root=installed",
        *quick,
    )
    trial.run_as_user("installed/bin/samestep", "demo")


def rust_game(trial: Trial) -> None:
    trial.run("cargo", "new", "--vcs=none", "farm")
    shutil.copy(ROOT / "tests/sdk/rust_game.rs", trial.folder / "farm/src/main.rs")
    shutil.copy(ROOT / "Cargo.lock", trial.folder / "farm")
    manifest = "--manifest-path=farm/Cargo.toml"
    trial.run("cargo", "add", manifest, "--git", trial.url, "samestep")
    output = trial.run("cargo", "run", "--quiet", manifest, "--target-dir", trial.builds)
    expect(output == "height 1.5\n", output)


STEPS: list[Callable[[Trial], None]] = [
    fetch_content,
    cross_build_for_msvc,
    build_and_move_sdk,
    plugin_folder,
    oldest_glibc,
    find_package,
    pkg_config,
    beside_another_rust_library,
    starter_game_and_its_digest,
    starter_script,
    cargo_install,
    rust_game,
    sizes,
]
# The size of a build that is not optimised says nothing. The other two compile every crate again,
# to test little but Cargo.
RELEASE_ONLY = {sizes, cross_build_for_msvc, cargo_install}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--profile",
        choices=["release", "dev"],
        default="dev",
        help="the SDK's Cargo profile",
    )
    # Not the checkout's own: Cargo could take a clone's build for one of the working tree.
    builds = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "sdk-check")
    parser.add_argument("--target-dir", type=Path, default=builds, help="where Cargo builds")
    options = parser.parse_args()
    trial = Trial(Path(tempfile.mkdtemp(prefix="samestep-sdk-")), options)
    try:
        trial.prepare()
        for step in STEPS:
            if step in RELEASE_ONLY and options.profile != "release":
                continue
            started, before = time.monotonic(), sum(os.times()[:4])
            step(trial)
            seconds, cpu = time.monotonic() - started, sum(os.times()[:4]) - before
            print(f"ok {step.__name__} ({seconds:.0f} s, {cpu:.0f} s of CPU)", flush=True)
    except Failed as problem:
        sys.exit(f"error: {problem}\nThe files are kept in {trial.folder}")
    shutil.rmtree(trial.folder)


if __name__ == "__main__":
    main()
