#!/usr/bin/env python3
"""Builds the SDK archive and the Unreal plugin folder for this machine. See docs/installing.md."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import old_linux

ROOT = Path(__file__).resolve().parent.parent
MSVC = "x86_64-pc-windows-msvc"
MAC_TRIPLES = ["aarch64-apple-darwin", "x86_64-apple-darwin"]
# The first for Apple's own processors.
OLDEST_MACOS = "11.0"
PLUGIN_LIBRARY = Path("Source/ThirdParty/SamestepLibrary")
# Unreal's name for each platform, and the files of the SDK that it links.
PLUGIN_FILES = {
    "linux": ("Linux", ["lib/libsamestep.a", "lib/libsamestep.so"]),
    "darwin": ("Mac", ["lib/libsamestep.a", "lib/libsamestep.dylib"]),
    "win32": ("Win64", ["lib/samestep.lib", "lib/samestep.dll.lib", "bin/samestep.dll"]),
}
LICENCE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    # Standard output is kept for the paths of the results.
    subprocess.run(command, cwd=ROOT, check=True, env=env, stdout=sys.stderr)


def read(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8").strip()


def rustc_fact(name: str) -> str:
    lines = (line.partition(": ") for line in read("rustc", "-vV").splitlines())
    return next(value for key, _, value in lines if key == name)


def runtime_selection(options: argparse.Namespace) -> list[str]:
    return ["--package", "samestep-runtime", *(["--features", "quic"] if options.quic else [])]


def install(options: argparse.Namespace, sdk: Path) -> None:
    build = options.target_dir / "sdk-cmake"
    # The cache remembers its source folder, and several checkouts may share one target folder.
    (build / "CMakeCache.txt").unlink(missing_ok=True)
    settings = {
        "QUIC": "ON" if options.quic else "OFF",
        "CARGO_PROFILE": options.profile,
        "CARGO_TARGET_DIR": options.target_dir.as_posix(),
    }
    definitions = [f"-DSAMESTEP_{name}={value}" for name, value in settings.items()]
    if options.is_universal:
        run("rustup", "target", "add", *MAC_TRIPLES)
        oldest = os.environ.get("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS)
        definitions.append("-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64")
        definitions.append(f"-DCMAKE_OSX_DEPLOYMENT_TARGET={oldest}")
    run("cmake", "-S", ROOT, "-B", build, *definitions)
    # An SDK must compile JavaScript, so the build fails if there is no Clang for WebAssembly.
    strict = os.environ | {"SAMESTEP_REQUIRE_TOOLS": "1"}
    run("cmake", "--build", build, "--config", "Release", env=strict)
    run("cmake", "--install", build, "--config", "Release", "--prefix", sdk)


def use_old_glibc(host: str) -> bool:
    """Has Cargo compile and link for it from now on, if that is possible here."""
    if host != old_linux.TRIPLE or not old_linux.is_available():
        lack = f"glibc {old_linux.GLIBC} takes {old_linux.TRIPLE} and micromamba"
        print(f"warning: the SDK will need this machine's glibc; {lack}", file=sys.stderr)
        return False
    os.environ.update(old_linux.cargo_environment())
    return True


def licence_texts(folder: Path) -> list[str]:
    files = sorted(file for file in folder.iterdir() if file.name.upper().startswith(LICENCE_NAMES))
    return [file.read_text("utf-8", "replace").strip() for file in files if file.is_file()]


def notices(selection: list[str], targets: list[str]) -> str:
    """The licence of every crate that these packages link."""
    platforms = [f"--target={target}" for target in targets]
    tree = read(
        "cargo",
        "tree",
        "--locked",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--format={p}",
        *platforms,
        *selection,
    )
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    filters = [f"--filter-platform={target}" for target in targets]
    metadata = read(
        "cargo", "metadata", "--locked", "--format-version=1", "--all-features", *filters
    )
    sections = []
    for crate in json.loads(metadata)["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            texts = licence_texts(Path(crate["manifest_path"]).parent)
            absent = f"Its package holds no licence file. Authors: {', '.join(crate['authors'])}."
            title = f"{'=' * 80}\n{crate['name']} {crate['version']}: {crate['license']}"
            sections.append("\n\n".join([title, *(texts or [absent])]))
    return "\n\n".join(sections) + "\n"


def engine_notices() -> str:
    """For the JavaScript engine, which is in the tools and in every module that they write."""
    crates = json.loads(read("cargo", "metadata", "--locked", "--format-version=1"))["packages"]
    manifest = next(crate["manifest_path"] for crate in crates if crate["name"] == "rquickjs-sys")
    quickjs = licence_texts(Path(manifest).with_name("quickjs"))
    packaged = Path("/usr/share/doc/wasi-libc/copyright")
    elsewhere = "Apache-2.0 WITH LLVM-exception, Apache-2.0 or MIT; it has parts of musl (MIT)."
    libc = packaged.read_text("utf-8") if packaged.exists() else elsewhere
    return "\n\n".join([f"{'=' * 80}\nQuickJS-ng", *quickjs, f"{'=' * 80}\nwasi-libc", libc]) + "\n"


def add_licences(options: argparse.Namespace, folder: Path, host: str) -> None:
    triples = MAC_TRIPLES if options.is_universal else [host]
    runtime = notices(runtime_selection(options), [*triples, *([MSVC] if options.msvc else [])])
    tools = notices(["--package", "samestep-tools-bridge"], triples)
    (folder / "THIRD-PARTY-runtime.txt").write_text(runtime, "utf-8")
    (folder / "THIRD-PARTY-tools.txt").write_text(tools, "utf-8")
    (folder / "THIRD-PARTY-javascript.txt").write_text(engine_notices(), "utf-8")
    standard = Path(read("rustc", "--print", "sysroot"), "share/doc/rust/COPYRIGHT-library.html")
    if standard.exists():
        shutil.copy(standard, folder / "THIRD-PARTY-rust-std.html")
    else:
        print(f"warning: {standard} is missing, so the SDK lacks its notices", file=sys.stderr)


def msvc_environment() -> dict[str, str]:
    """An environment in which rustc has the standard library for MSVC."""
    environment = dict(os.environ)
    if Path(read("rustc", "--print", "target-libdir", "--target", MSVC)).is_dir():
        return environment
    home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "samestep")
    release = rustc_fact("release")
    sysroot = Path(os.environ.get("SAMESTEP_CROSS_CACHE", home), f"msvc-std-{release}")
    if not (sysroot / "lib/rustlib" / MSVC).is_dir():
        try:
            seconds = int(os.environ.get("SAMESTEP_RUSTUP_SECONDS", 20))
            subprocess.run(["rustup", "target", "add", MSVC], check=True, timeout=seconds)
            return environment
        except (OSError, subprocess.SubprocessError):
            print("rustup cannot add the target; trying conda-forge", file=sys.stderr)
        run(
            "micromamba",
            "create",
            "--yes",
            "--quiet",
            "--no-deps",
            "--prefix",
            sysroot,
            "--override-channels",
            "--channel=conda-forge",
            f"rust-std-{MSVC}={release}",
        )
    # With --target these flags miss build scripts and macros, which keep the usual sysroot.
    environment["CARGO_ENCODED_RUSTFLAGS"] = f"--sysroot={sysroot}"
    return environment


def cross_build_msvc(options: argparse.Namespace) -> Path:
    """Only the archive, without QUIC: the DLL needs Microsoft's linker, and QUIC its compiler."""
    run(
        "cargo",
        "rustc",
        "--locked",
        "--package=samestep-runtime",
        "--crate-type=staticlib",
        "--target",
        MSVC,
        "--profile",
        options.profile,
        "--target-dir",
        options.target_dir,
        env=msvc_environment(),
    )
    folder = "debug" if options.profile == "dev" else "release"
    return Path(options.target_dir, MSVC, folder, "samestep.lib")


def make_plugin(options: argparse.Namespace, sdk: Path, plugin: Path) -> None:
    by_unreal = shutil.ignore_patterns("Binaries", "Intermediate")
    shutil.copytree(ROOT / "unreal-plugin/Samestep", plugin, ignore=by_unreal)
    library = plugin / PLUGIN_LIBRARY
    shutil.copytree(sdk / "include", library / "include", dirs_exist_ok=True)
    of_tools = shutil.ignore_patterns("*-tools.txt")
    shutil.copytree(sdk / "share/licenses/samestep", library / "licenses", ignore=of_tools)
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, plugin)
    platform, names = PLUGIN_FILES[sys.platform]
    files = [(platform, sdk / name) for name in names]
    if options.msvc:
        files.append(("Win64", cross_build_msvc(options)))
    for platform, file in files:
        (library / "lib" / platform).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, library / "lib" / platform)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--output", type=Path, default=ROOT / "target/sdk", help="the folder for the results")
    add("--no-quic", dest="quic", action="store_false", help="leave QUIC out of the runtime")
    add("--msvc", action="store_true", help="also cross-build samestep.lib, for the plugin")
    add("--native", action="store_true", help="only for this machine's glibc, or Mac processor")
    add("--profile", choices=["release", "dev"], default="release", help="Cargo's profile")
    builds = os.environ.get("CARGO_TARGET_DIR", ROOT / "target")
    add("--target-dir", type=Path, default=Path(builds), help="where Cargo builds")
    options = parser.parse_args()
    if options.msvc and sys.platform == "win32":
        parser.error("--msvc is for other systems; here the whole SDK is built for MSVC")
    options.is_universal = sys.platform == "darwin" and not options.native
    options.output, options.target_dir = options.output.resolve(), options.target_dir.resolve()
    return options


def main() -> None:
    options = parse_options()
    host = rustc_fact("host")
    version = read("cargo", "pkgid", "--package", "samestep-runtime").rpartition("@")[2]
    # Results are put together apart, so a build that fails leaves the last ones whole.
    staging = options.target_dir / "sdk-staging"
    shutil.rmtree(staging, ignore_errors=True)
    platform = "universal-apple-darwin" if options.is_universal else host
    sdk = staging / f"samestep-{version}-{platform}"
    is_for_old_glibc = sys.platform == "linux" and not options.native and use_old_glibc(host)
    install(options, sdk)
    for name in ("bin/samestep", "lib/libsamestep.so"):
        if is_for_old_glibc and (faults := old_linux.faults(sdk / name)):
            sys.exit(f"error: {name} needs {', '.join(faults)}, which an old Linux lacks")
    add_licences(options, sdk / "share/licenses/samestep", host)
    make_plugin(options, sdk, staging / "Samestep")

    plugin = options.output / f"{sdk.name}-unreal/Samestep"
    shutil.rmtree(plugin, ignore_errors=True)
    plugin.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(staging / "Samestep", plugin)
    if sys.platform == "win32":
        archive = shutil.make_archive(str(options.output / sdk.name), "zip", staging, sdk.name)
    else:
        archive = f"{options.output / sdk.name}.tar.gz"
        # Python's default level takes several times as long, and gains little.
        with tarfile.open(archive, "w:gz", compresslevel=4) as packed:
            packed.add(sdk, sdk.name)
    print(archive, plugin, sep="\n")
    shutil.rmtree(staging)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
