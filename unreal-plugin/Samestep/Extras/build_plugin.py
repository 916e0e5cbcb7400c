#!/usr/bin/env python3
"""Compiles the plugin with an installed Unreal Engine, as the store would: without unity builds."""

import argparse
import platform
import subprocess
import sys
from pathlib import Path

PLUGIN = Path(__file__).resolve().parent.parent
HOST = {"win32": "Win64", "darwin": "Mac"}.get(sys.platform, "Linux")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="the folder that holds Engine/")
    parser.add_argument("output", type=Path, help="a new or empty folder for the built plugin")
    parser.add_argument("--platforms", nargs="+", default=[HOST], choices=["Win64", "Linux", "Mac"])
    arguments = parser.parse_args()

    script = "RunUAT.bat" if HOST == "Win64" else "RunUAT.sh"
    tool = arguments.engine.resolve() / "Engine" / "Build" / "BatchFiles" / script
    output = arguments.output.resolve()
    if not tool.is_file():
        parser.error(f"{tool} does not exist; give the folder that holds Engine/")
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        parser.error(f"{output} is not empty, and Unreal would wipe it")
    if PLUGIN in output.parents:
        parser.error(f"{output} is inside the plugin")
    for target in arguments.platforms:
        libraries = PLUGIN / "Source" / "ThirdParty" / "SamestepLibrary" / "lib" / target
        if not libraries.is_dir():
            parser.error(f"{libraries} is missing; use a plugin that was packaged on {target}")

    # The libraries are for one processor, and Unreal might otherwise build for both.
    processor = "arm64" if platform.machine() == "arm64" else "x64"
    architecture = [f"-Architecture_Mac={processor}"] if HOST == "Mac" else []
    return subprocess.call(
        [
            str(tool),
            "BuildPlugin",
            f"-Plugin={PLUGIN / 'Samestep.uplugin'}",
            f"-Package={output}",
            f"-TargetPlatforms={'+'.join(arguments.platforms)}",
            "-Rocket",
            "-StrictIncludes",
            *architecture,
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
