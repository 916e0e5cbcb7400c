#!/usr/bin/env python3
"""Compilers for glibc 2.17, which Unreal 5.4 links against.

As a program, it fails if one of the files that it is given needs more than that glibc.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

GLIBC = "2.17"
TRIPLE = "x86_64-unknown-linux-gnu"
# Old as well, so that the C++ in the tools archive links with an old libstdc++.
PACKAGES = ["gxx_impl_linux-64=10", f"sysroot_linux-64={GLIBC}"]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "samestep")
PREFIX = Path(os.environ.get("SAMESTEP_CROSS_CACHE", CACHE), f"glibc-{GLIBC}").resolve()
SYSROOT = PREFIX / "x86_64-conda-linux-gnu/sysroot"
READY = PREFIX / "ready"


def is_available() -> bool:
    return READY.exists() or shutil.which("micromamba") is not None


def install() -> None:
    channel = ["--override-channels", "--channel=conda-forge"]
    create = ["micromamba", "create", "--yes", "--quiet", f"--prefix={PREFIX}"]
    subprocess.run([*create, *channel, *PACKAGES], check=True, stdout=sys.stderr)
    # As packaged, the compiler has every program search this machine's folder for libraries.
    (specs,) = PREFIX.glob("lib/gcc/*/*/specs")
    text = specs.read_text().replace("!static:-rpath ", "!static:-rpath-link ")
    # It may be a hard link into micromamba's cache.
    specs.unlink()
    specs.write_text(text)
    READY.touch()


def compiler(name: str) -> str:
    """The path of `gcc` or `g++`, which is installed from conda-forge the first time."""
    if not READY.exists():
        install()
    return str(PREFIX / f"bin/x86_64-conda-linux-gnu-{name}")


def cargo_environment() -> dict[str, str]:
    suffix = TRIPLE.replace("-", "_")
    return {
        f"CARGO_TARGET_{suffix.upper()}_LINKER": compiler("gcc"),
        f"CC_{suffix}": compiler("gcc"),
        f"CXX_{suffix}": compiler("g++"),
    }


def faults(file: Path) -> list[str]:
    """The newer versions of glibc that a program or a shared library needs, and its search path."""
    command = ["readelf", "--wide", "--version-info", "--dynamic", str(file)]
    listing = subprocess.check_output(command, text=True, env=os.environ | {"LC_ALL": "C"})

    def is_newer(version: str) -> bool:
        # One such as GLIBC_ABI_DT_RELR has no number.
        numbers = [list(map(int, re.findall(r"\d+", text))) for text in (version, GLIBC)]
        return not numbers[0] or numbers[0] > numbers[1]

    newer = sorted(filter(is_newer, set(re.findall(r"Name: (GLIBC_\S+)", listing))))
    return newer + re.findall(r"Library r(?:un)?path: \[(.*)\]", listing)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        if found := faults(Path(name)):
            sys.exit(f"error: {name} needs {', '.join(found)}")
