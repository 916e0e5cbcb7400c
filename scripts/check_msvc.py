#!/usr/bin/env python3
"""Compiles the headers, and the Unreal plugin on its stand-in engine, with Unreal's MSVC flags.

On Windows, give it `cl` in a developer prompt. On Linux, `clang-cl` only parses, and has MinGW's
headers in place of Microsoft's.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODULES = [
    "tests/unreal/engine/StandIn",
    "unreal-plugin/Samestep/Source/Samestep",
    "unreal-plugin/Samestep/Source/SamestepEditor",
    "unreal-plugin/Samestep/Extras/Skirmish",
    "tests/unreal/Checks",
]
# Unreal makes errors of shadowing, of undefined names in `#if` and of unreachable code.
WARNINGS = ["/W4", "/WX", *(f"/we{code}" for code in (4456, 4457, 4458, 4459, 4668, 4702))]
LANGUAGE = ["/nologo", "/permissive-", "/Zc:__cplusplus", "/utf-8", "/bigobj", "/GR-", "/MD"]
EXCEPTIONS = {"editor": ["/EHsc"], "shipping": ["/D_HAS_EXCEPTIONS=0", "/wd4577"]}
SYSTEM_LIBRARIES = ["advapi32", "bcrypt", "dbghelp", "ntdll", "userenv", "ws2_32"]
# With windows.h last, so that the compiler compares its declarations with ours.
HEADERS = """#include <samestep.hpp>
#include <samestep/arguments.hpp>
#include <samestep/checks.hpp>
#include <samestep/physics.hpp>
#include <samestep/tools.hpp>
#include <windows.h>
"""


def run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(f"error: this failed: {shlex.join(map(str, command))}")


def cl_variants() -> dict[str, list[str]]:
    # Only an optimised build finds unreachable code.
    common = ["/c", "/O2", "/external:env:INCLUDE", "/external:W0"]
    return {
        "traditional preprocessor": [*common, "/Zc:preprocessor-"],
        "conforming preprocessor": [*common, "/Zc:preprocessor"],
    }


def clang_cl_variants() -> dict[str, list[str]]:
    ask = ["x86_64-w64-mingw32-g++", "-xc++", "-E", "-Wp,-v", "-"]
    listing = subprocess.run(ask, input="", capture_output=True, text=True, check=True).stderr
    folders = [line.strip() for line in listing.splitlines() if line.startswith(" /")]
    # Clang has its own in place of those that come with GCC itself.
    folders = [name for name in folders if "c++" in name or Path(name, "windows.h").exists()]
    as_mingw = ["-fgnuc-version=12", "/D__MINGW32__", "/D__MINGW64__", "/D__MSVCRT__"]
    as_mingw += ["/D__STRICT_ANSI__", "/D__declspec=__declspec"]
    as_mingw += [f"/imsvc{name}" for name in folders]
    return {"parsed": ["/Zs", "-Wshadow", "-Wundef", *as_mingw]}


def stand_in_flags(target: str) -> list[str]:
    """The folders and macros of the build with Clang."""
    texts = (Path(ROOT, f"tests/unreal/{name}.flags") for name in ("compile", "modules", target))
    words = shlex.split(" ".join(path.read_text() for path in texts))
    return [word for word in words if word.startswith(("-I", "-D"))]


def check(compiler: list[str], folder: Path, runtime: Path | None) -> None:
    headers = folder / "headers.cpp"
    headers.write_text(HEADERS)
    run(*compiler, "/std:c++17", "/EHsc", "-Iinclude", f"/Fo{folder}/", f"/Tp{headers}")
    for target, exceptions in EXCEPTIONS.items():
        names = [Path(module).name for module in MODULES]
        names = [name for name in names if target == "editor" or not name.endswith("Editor")]
        units = [folder / f"{name}.unity.cpp" for name in names]
        # The stand-in opens files with the standard functions.
        flags = ["/std:c++20", *exceptions, *stand_in_flags(target), "/D_CRT_SECURE_NO_WARNINGS"]
        run(*compiler, *flags, f"-I{folder}", f"/Fo{folder}/", *(f"/Tp{unit}" for unit in units))
        if runtime:
            objects = (unit.with_suffix(".obj") for unit in units)
            libraries = (f"{name}.lib" for name in SYSTEM_LIBRARIES)
            run("link", "/nologo", f"/out:{folder / target}.exe", *objects, runtime, *libraries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler", help="cl, or a program such as clang-cl-19")
    parser.add_argument("--link", type=Path, metavar="LIB", help="with cl: samestep.lib, with QUIC")
    options = parser.parse_args()
    is_clang = "clang" in options.compiler
    if is_clang and options.link:
        parser.error("--link needs cl")
    with tempfile.TemporaryDirectory(prefix="samestep-msvc-") as folder:
        run(sys.executable, "tests/unreal/header_tool", folder, *MODULES)
        for name, flags in (clang_cl_variants() if is_clang else cl_variants()).items():
            compiler = [options.compiler, *LANGUAGE, *WARNINGS, *flags]
            check(compiler, Path(folder), options.link and options.link.resolve())
            print(f"ok {options.compiler}, {name}", flush=True)


if __name__ == "__main__":
    main()
