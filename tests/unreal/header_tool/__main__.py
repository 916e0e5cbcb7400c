"""A stand-in for Unreal's header tool: `header_tool OUTPUT MODULE_FOLDER...`.

It enforces the rules. Then, for each module, it writes the generated headers, NAME.gen.cpp, and
NAME.unity.cpp, which includes all of the module's sources.
"""

import sys
from pathlib import Path

from declarations import read_header
from generate import class_homes, generated_header, generated_source
from rules import Rules

ENGINE = Path(__file__).resolve().parents[1] / "engine"


def main(output: Path, folders: list[Path]) -> int:
    modules = {
        folder: [read_header(path, path.read_text()) for path in sorted(folder.rglob("*.h"))]
        for folder in folders
    }
    findings = list(
        Rules([header for headers in modules.values() for header in headers]).findings()
    )
    if findings:
        print("\n".join(findings), file=sys.stderr)
        return 1

    output.mkdir(parents=True, exist_ok=True)
    homes = class_homes([ENGINE, *folders])
    for folder, headers in modules.items():
        reflected = [header for header in headers if header.types]
        for header in reflected:
            (output / f"{header.path.stem}.generated.h").write_text(generated_header(header))
        reflection = output / f"{folder.name}.gen.cpp"
        reflection.write_text(generated_source(reflected, homes))
        sources = [*sorted(folder.rglob("*.cpp")), reflection]
        unity = "".join(f'#include "{source.resolve()}"  // NOLINT\n' for source in sources)
        (output / f"{folder.name}.unity.cpp").write_text(unity)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]]))
