"""Builds C and C++ programs with MinGW, and runs them under Wine."""

import itertools
import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wundef", "-Wconversion", "-Werror"]
FLAGS = [*WARNINGS, "-Iinclude", "-Itests/support", "-Wa,-mbig-obj"]
C = ["x86_64-w64-mingw32-gcc", "-std=c99", *FLAGS]
CPP = ["x86_64-w64-mingw32-g++", "-std=c++17", "-fno-exceptions", "-fno-rtti", *FLAGS]
SYSTEM_LIBRARIES = ["-ladvapi32", "-lbcrypt", "-ldbghelp", "-lntdll", "-luserenv", "-lws2_32"]
LIBRARIES = {
    "shared": "libsamestep.dll.a",
    "static": "libsamestep.a",
    "tools": "libsamestep_tools.a",
}
# Wine then names files in UTF-8, while its programs have the ANSI code page 1252.
ENVIRONMENT = os.environ | {"LC_ALL": "C.UTF-8"}
PATIENCE_SECONDS = 600

Word = str | Path


class Failed(Exception):
    pass


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise Failed(problem)


def call(*command: Word, status: int = 0) -> str:
    """Its standard output, or its errors if it is meant to fail."""
    done = subprocess.run(
        command,
        cwd=ROOT,
        env=ENVIRONMENT,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )
    words = shlex.join(map(str, command))
    expect(done.returncode == status, f"{words}: {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stderr if status else done.stdout


def in_wine(word: Word) -> str:
    """A `Path` as a Windows user would type it."""
    return word if isinstance(word, str) else "Z:" + str(ROOT / word).replace("/", "\\")


def run(program: Path, *arguments: Word, status: int = 0) -> str:
    return call("wine", program, *map(in_wine, arguments), status=status)


class Builder:
    """Links the libraries that Cargo has put in `built`."""

    def __init__(self, built: Path, folder: Path) -> None:
        self.built, self.folder = built, folder
        self.numbers = itertools.count()
        # Precompiled. With flags that do not suit it, GCC reads the header itself.
        self.header = folder / "shared.hpp"
        self.header.write_text("#include <samestep.hpp>\n")
        call(*CPP, "-xc++-header", self.header, "-o", f"{self.header}.gch")

    def build(self, *sources: Word, library: str = "shared", flags: tuple[str, ...] = ()) -> Path:
        """Several sources are compiled as one, since most of the time goes on the headers."""
        is_c = Path(sources[0]).suffix == ".c"
        name = f"{next(self.numbers)}-{Path(sources[-1]).stem}"
        whole = self.folder / f"{name}.{'c' if is_c else 'cpp'}"
        whole.write_text("".join(f'#include "{ROOT / source}"\n' for source in sources))
        compiler = C if is_c else [*CPP, "-include", self.header]
        program = whole.with_suffix(".exe")
        libraries = [self.built / LIBRARIES[library], *SYSTEM_LIBRARIES]
        call(*compiler, *flags, whole, *libraries, "-s", "-o", program)
        return program
