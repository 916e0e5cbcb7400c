#!/usr/bin/env python3
"""Fails if the C header breaks a promise in its baseline. See docs/compatibility.md.

The baseline has a line `KIND NAME = FACT` for everything that the header declares, as Clang
sees it on a 64-bit machine.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PREAMBLE = "# What the C interface has promised. scripts/check_abi.py compares and records it.\n"
VERSION = "constant SS_ABI_VERSION"
SIZED = "bytes or more"

Facts = dict[str, str]
Node = dict[str, Any]


def clang(*arguments: str | Path, source: str = "") -> str:
    command = ["clang", "-std=c99", *map(str, arguments)]
    return subprocess.check_output(command, input=source, encoding="utf-8")


def spell(node: Node) -> str:
    """A declaration's type, without what depends on Clang's version or the header's style."""
    text = re.sub(r"\b(struct|enum) ", "", node["type"]["qualType"])
    return re.sub(r"\b_Bool\b", "bool", text)


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def macros(header: Path) -> Iterator[tuple[str, str]]:
    definitions = clang("-E", "-dM", header)
    for name, parameters, body in re.findall(r"#define (SS_\w+)(\(.*?\))? (.*)", definitions):
        if parameters:
            yield f"macro {name}", f"{parameters.count(',') + 1} parameters"
        else:
            yield f"constant {name}", body


def struct_printers(struct: Node) -> Iterator[str]:
    """C statements that print its facts. One that begins with its own size may grow."""
    name, fields = struct["name"], children(struct, "FieldDecl")
    c_type = f"{struct['tagUsed']} {name}"
    is_sized = (fields[0]["name"], spell(fields[0])) == ("size", "size_t")
    unit = SIZED if is_sized else "bytes"
    yield f'printf("struct {name} = %zu {unit}\\n", sizeof({c_type}));'
    for field in fields:
        line = f"field {name}.{field['name']} = {spell(field)} at %zu"
        yield f'printf("{line}\\n", offsetof({c_type}, {field["name"]}));'


def printers(declaration: Node) -> Iterator[str]:
    kind, name = declaration["kind"], declaration.get("name")
    if kind == "FunctionDecl":
        yield f'puts("function {name} = {spell(declaration)}");'
    elif kind == "TypedefDecl":
        yield f'puts("type {name} = {spell(declaration)}");'
    elif kind == "RecordDecl" and children(declaration, "FieldDecl"):
        yield from struct_printers(declaration)
    for constant in children(declaration, "EnumConstantDecl"):
        yield f'printf("constant {constant["name"]} = %d\\n", {constant["name"]});'


def parse(text: str) -> Facts:
    lines = (line.partition(" = ") for line in text.splitlines() if not line.startswith("#"))
    return {name: fact for name, _, fact in lines if name}


def facts_of(header: Path) -> Facts:
    tree = json.loads(clang("-fsyntax-only", "-Xclang", "-ast-dump=json", header))
    ours = [node for node in tree["inner"] if node.get("name", "").startswith("ss_")]
    body = "\n".join(statement for node in ours for statement in printers(node))
    source = f"#include <stddef.h>\n#include <stdio.h>\nint main(void) {{\n{body}\n}}\n"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "facts"
        clang("-include", header, "-o", program, "-xc", "-", source=source)
        return parse(subprocess.check_output(program, encoding="utf-8")) | dict(macros(header))


def leading_number(fact: str) -> int:
    return int(fact.split()[0])


def offset(field: str) -> int:
    return int(field.split()[-1])


def has_room(old: Facts, struct: str, at: int) -> bool:
    """Whether a new field may begin there. Padding will not do: older callers leave it unset."""
    size = old.get(f"struct {struct}")
    if size is None or (size.endswith(SIZED) and at >= leading_number(size)):
        return True
    reserved = old.get(f"field {struct}.reserved", "")
    shape = re.match(r"uint(\d+)_t ?(?:\[(\d+)\])?", reserved)
    return bool(shape and 0 <= at - offset(reserved) < int(shape[1]) // 8 * int(shape[2] or 1))


def broken_promises(old: Facts, new: Facts) -> Iterator[str]:
    for name, fact in old.items():
        now = new.get(name)
        if name.endswith(".reserved"):
            continue
        if now is None:
            yield f"{name}: removed"
        elif name == VERSION or (fact.endswith(SIZED) and now.endswith(SIZED)):
            if leading_number(now) < leading_number(fact):
                yield f"{name}: fell from `{fact}` to `{now}`"
        elif now != fact:
            yield f"{name}: was `{fact}`, is `{now}`"
    for name, fact in new.items():
        field = re.match(r"field (\w+)", name)
        if field and name not in old and not has_room(old, field[1], offset(fact)):
            yield f"{name}: added, but neither in `reserved` nor at the end of a sized struct"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, default=ROOT / "include/samestep.h")
    parser.add_argument("--baseline", type=Path, default=ROOT / "ffi/abi.txt")
    parser.add_argument("--record", action="store_true", help="add what is new to the baseline")
    options = parser.parse_args()
    is_first = options.record and not options.baseline.exists()
    old = {} if is_first else parse(options.baseline.read_text(encoding="utf-8"))
    new = facts_of(options.header)
    if broken := list(broken_promises(old, new)):
        print(f"{options.header} breaks {options.baseline}:", *broken, sep="\n  ", file=sys.stderr)
        return 1
    if options.record and old and new != old and new[VERSION] == old[VERSION]:
        print("the header has gained something, so raise SS_ABI_VERSION", file=sys.stderr)
        return 1
    if options.record:
        lines = "".join(f"{name} = {fact}\n" for name, fact in sorted(new.items()))
        options.baseline.write_text(PREAMBLE + lines, encoding="utf-8", newline="\n")
    print(f"{len(old)} promises kept, {len(new) - len(old)} new")
    return 0


if __name__ == "__main__":
    sys.exit(main())
