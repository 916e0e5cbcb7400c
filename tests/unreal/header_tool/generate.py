"""Writes the code behind GENERATED_BODY(), for the stand-in engine."""

import re
from pathlib import Path

from declarations import Function, Header, Type
from rules import REMOTE

CLASS_HEAD = re.compile(r"^class (?:\w+_API )?([UA]\w+) (?:final )?[:{]", re.M)
REFERENCE = re.compile(r"T(?:Soft)?ObjectPtr<(\w+)>")


def class_homes(folders: list[Path]) -> dict[str, Path]:
    """The header that defines each class."""
    paths = [path for folder in folders for path in sorted(folder.rglob("*.h"))]
    return {name: path for path in paths for name in CLASS_HEAD.findall(path.read_text())}


def signature(function: Function, name: str) -> str:
    return f"{name}({', '.join(f'{one.type} {one.name}' for one in function.parameters)})"


def remote_calls(owner: Type) -> list[Function]:
    return [function for function in owner.functions if REMOTE & function.specifiers.keys()]


def body_of(owner: Type) -> str:
    friend = f"friend struct StandIn::TReflected<{owner.name}>;"
    if owner.kind == "USTRUCT":
        return f"{friend} static UScriptStruct* StaticStruct();"
    calls = (
        f"virtual void {signature(call, call.name + '_Implementation')};"
        for call in remote_calls(owner)
    )
    return (
        f"{friend} public: using Super = {owner.base}; static UClass* StaticClass(); "
        f"UClass* GetClass() const override {{ return StaticClass(); }} {' '.join(calls)} private:"
    )


def generated_header(header: Header) -> str:
    stem = header.path.stem
    lines = ["#pragma once", '#include "UObject/ObjectMacros.h"']
    bodies = [owner for owner in header.types if owner.kind != "UENUM"]
    lines += [f"#define FID_{stem}_{owner.body_line}_BODY {body_of(owner)}" for owner in bodies]
    return "\n".join([*lines, "#undef CURRENT_FILE_ID", f"#define CURRENT_FILE_ID FID_{stem}", ""])


def reflect_enum(owner: Type) -> str:
    names = "".join(
        f'Enum.StandInNames.Add({value}, "{name}"); ' for name, value in owner.variants.items()
    )
    fill = f"static void Fill(UEnum& Enum) {{ {names}}}"
    return f"template <> struct StandIn::TReflected<{owner.name}> {{ {fill} }};"


def reflect_members(owner: Type) -> str:
    kind, getter = (
        ("UClass", "StaticClass") if owner.kind == "UCLASS" else ("UScriptStruct", "StaticStruct")
    )
    lines = [
        f"template <> struct StandIn::TReflected<{owner.name}> {{",
        f"static void Fill({kind}& Type) {{",
    ]
    lines.append(f"AddOperations<{owner.name}>(Type);")
    for member in owner.properties:
        flags = [f"CPF_{key}" for key in ("Config", "Transient") if key in member.specifiers]
        flags += ["CPF_EditorOnly"] if member.conditions else ["CPF_None"]
        lines.append(f"#if {' && '.join(member.conditions) or 1}")
        lines.append(
            f"AddProperty<decltype({owner.name}::{member.name})>(Type, "
            f'{"&Type" if owner.kind == "UCLASS" else "nullptr"}, "{member.name}", '
            f"offsetof({owner.name}, {member.name}), {' | '.join(flags)});"
        )
        lines.append("#endif")
    # Taking each function's address makes the linker demand its definition, as the real tool does.
    for function in owner.functions:
        lines.append(
            f"[[maybe_unused]] volatile auto Of{function.name} = &{owner.name}::{function.name};"
        )
    lines += ["}", "};", f"{kind}* {owner.name}::{getter}() {{", f"static {kind} Type;"]
    lines.append("static bool bIsFilled = false;")
    lines.append(
        f"if (!std::exchange(bIsFilled, true)) StandIn::TReflected<{owner.name}>::Fill(Type);"
    )
    return "\n".join([*lines, "return &Type;", "}"])


def send_call(owner: Type, call: Function) -> str:
    names = [one.name for one in call.parameters]
    size = " + ".join(["0", *(f"StandIn::WireSize({name})" for name in names)])
    flags = ", ".join(str(key in call.specifiers).lower() for key in ("Server", "Reliable"))
    return (
        f"void {signature(call, f'{owner.name}::{call.name}')} {{\n"
        f"StandIn::CallRemote(*this, {flags}, {size}, [=](UActorComponent& Twin) {{\n"
        f"static_cast<{owner.name}&>(Twin).{call.name}_Implementation({', '.join(names)});\n"
        "});\n}"
    )


def generated_source(headers: list[Header], homes: dict[str, Path]) -> str:
    types = [owner for header in headers for owner in header.types]
    # As with the real tool, a header need only declare the class that a property refers to.
    spellings = " ".join(member.type for owner in types for member in owner.properties)
    paths = [header.path for header in headers]
    paths += [homes[name] for name in sorted(set(REFERENCE.findall(spellings)))]
    lines = [f'#include "{path.resolve()}"' for path in paths]
    lines += [
        '#include "StandIn/Generated.h"',
        "#if defined(__GNUC__) || defined(__clang__)",
        '#pragma GCC diagnostic ignored "-Winvalid-offsetof"',
        "#endif",
    ]
    lines += [reflect_enum(owner) for owner in types if owner.kind == "UENUM"]
    lines += [reflect_members(owner) for owner in types if owner.kind != "UENUM"]
    lines += [send_call(owner, call) for owner in types for call in remote_calls(owner)]
    return "\n".join([*lines, ""])
