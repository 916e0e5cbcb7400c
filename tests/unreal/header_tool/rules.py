"""The rules of Unreal's header tool that this plugin could break."""

import re
from collections.abc import Iterator

from declarations import Function, Header, Type, Variable, split_list

NUMBERS = {"bool", "uint8", "int32", "int64", "float", "double"}
HIDDEN_NUMBERS = {"int8", "int16", "uint16", "uint32", "uint64"}
ENGINE_TEXTS = {"FString", "FName", "FText"}
ENGINE_VALUES = ENGINE_TEXTS | {"FVector", "FVector2D", "FQuat", "FRotator", "FTransform"}
REFERENCES = {"TObjectPtr", "TSoftObjectPtr", "TSoftClassPtr", "TSubclassOf", "TEnumAsByte"}
CONTAINERS = {"TArray", "TMap", "TSet"}
BLUEPRINT_PROPERTY = {"BlueprintReadOnly", "BlueprintReadWrite"}
EDITOR_PROPERTY = {"EditAnywhere", "EditDefaultsOnly", "VisibleAnywhere"}
BLUEPRINT_FUNCTION = {"BlueprintCallable", "BlueprintPure"}
REMOTE = {"Server", "Client"}
PLAIN_DEFAULT = re.compile(
    r'-?[\d.]+f?|true|false|nullptr|TEXT\(".*"\)|E\w+::\w+|F(Vector|Rotator)::Zero\w+'
)

Finding = tuple[int, str]


class Rules:
    def __init__(self, headers: list[Header]) -> None:
        self.headers = headers
        self.types = {found.name: found for header in headers for found in header.types}
        self.delegates = {found.name for header in headers for found in header.delegates}

    def findings(self) -> Iterator[str]:
        names, files = set(), set()
        for header in self.headers:
            found = list(self.of_header(header))
            if header.path.name.lower() in files:
                found.append((1, "another header has this file name"))
            files.add(header.path.name.lower())
            for declared in header.types:
                name = declared.name if declared.kind == "UENUM" else declared.name[1:]
                if name.lower() in names:
                    found.append((declared.line, f"another type is named {name}, after its prefix"))
                names.add(name.lower())
            yield from (f"{header.path}:{line}: {message}" for line, message in found)

    def of_header(self, header: Header) -> Iterator[Finding]:
        is_reflected = header.types or header.delegates
        if is_reflected and header.includes[-1:] != [f"{header.path.stem}.generated.h"]:
            yield 1, f"{header.path.stem}.generated.h must be the last include"
        for delegate in header.delegates:
            yield from self.of_parameters(delegate, is_exposed=True, is_sent=True)
        for declared in header.types:
            if declared.is_nested:
                yield declared.line, "a reflected type cannot lie in a namespace or a class"
            if declared.kind == "UENUM":
                if declared.base != "uint8" or 0 not in declared.variants.values():
                    yield declared.line, "an enum must be `: uint8`, with a zero entry"
                continue
            if "Public" in header.path.parts and not declared.api:
                yield declared.line, "a public type needs its module's _API macro"
            yield from self.of_type(declared)

    def of_type(self, owner: Type) -> Iterator[Finding]:
        prefix = "F" if owner.kind == "USTRUCT" else owner.base[:1]
        if not owner.name.startswith(prefix):
            yield owner.line, f"its name must begin with {prefix}"
        if owner.body_line is None:
            yield owner.line, "its body must open with GENERATED_BODY()"
        for key in {"HasNativeMake", "HasNativeBreak"} & owner.specifiers.keys():
            _, library, name = owner.specifiers[key].split(".")
            functions = self.types["U" + library].functions if "U" + library in self.types else []
            if not any(function.name == name and function.is_static for function in functions):
                yield owner.line, f"{key} names no static function"
        for member in owner.properties:
            yield from ((member.line, message) for message in self.of_property(owner, member))
        names = [member.name.lower() for member in owner.properties]
        names += [function.name.lower() for function in owner.functions]
        for function in owner.functions:
            if names.count(function.name.lower()) > 1:
                yield function.line, "a reflected name cannot be overloaded"
            yield from ((function.line, message) for message in self.of_function(owner, function))
            is_exposed = bool(BLUEPRINT_FUNCTION & function.specifiers.keys())
            yield from self.of_parameters(
                function, is_exposed, bool(REMOTE & function.specifiers.keys())
            )

    def of_property(self, owner: Type, member: Variable) -> Iterator[str]:
        keys = member.specifiers.keys()
        is_exposed = bool(BLUEPRINT_PROPERTY & keys)
        if (is_exposed or EDITOR_PROPERTY & keys) and "Category" not in keys:
            yield "it needs a Category"
        if is_exposed and owner.kind == "USTRUCT" and "BlueprintType" not in owner.specifiers:
            yield "its struct must be a BlueprintType"
        if is_exposed and member.access == "private" and "AllowPrivateAccess" not in keys:
            yield "a private property needs AllowPrivateAccess"
        if "Config" in keys and "Config" not in owner.specifiers:
            yield "its class must name a Config"
        if ("BlueprintAssignable" in keys) != (member.type in self.delegates):
            yield "BlueprintAssignable goes with a dynamic delegate"
        if set(member.conditions) - {"WITH_EDITORONLY_DATA"}:
            yield "only WITH_EDITORONLY_DATA may enclose a property"
        is_enum = member.type in self.types and self.types[member.type].kind == "UENUM"
        is_plain = is_enum or member.type in NUMBERS | HIDDEN_NUMBERS | {
            "FVector",
            "FQuat",
            "FRotator",
        }
        if owner.kind == "USTRUCT" and is_plain and member.default is None:
            yield "a struct's member must be initialised"
        if member.type.endswith("*"):
            yield "an object member must be a TObjectPtr"
        elif member.type not in self.delegates:
            yield from self.of_value(member.type, is_exposed)

    def of_function(self, owner: Type, function: Function) -> Iterator[str]:
        keys = function.specifiers.keys()
        outputs = [
            one for one in function.parameters if one.type.endswith("&") and "const" not in one.type
        ]
        if owner.kind == "USTRUCT":
            yield "a struct cannot have a UFUNCTION"
        if (BLUEPRINT_FUNCTION | {"CallInEditor"}) & keys and "Category" not in keys:
            yield "it needs a Category"
        if "BlueprintPure" in keys and function.result == "void" and not outputs:
            yield "a pure function must have an output"
        if REMOTE & keys and (function.result != "void" or not {"Reliable", "Unreliable"} & keys):
            yield "an RPC returns void, and is Reliable or Unreliable"
        if "BlueprintAutocast" in keys and not (
            function.is_static and len(function.parameters) == 1
        ):
            yield "an autocast is static, with one input"
        if set(function.conditions) - {"WITH_EDITOR"}:
            yield "only WITH_EDITOR may enclose a function"
        for parameter in function.parameters:
            if any(parameter.name.lower() == member.name.lower() for member in owner.properties):
                yield f"the parameter {parameter.name} has a property's name"
        if function.result != "void":
            yield from self.of_value(function.result, bool(BLUEPRINT_FUNCTION & keys))

    def of_parameters(
        self, function: Function, is_exposed: bool, is_sent: bool
    ) -> Iterator[Finding]:
        for parameter in function.parameters:
            value = re.sub(r"^const |&$", "", parameter.type)
            messages = list(self.of_value(value, is_exposed))
            if is_sent and value.startswith("TArray") and parameter.type != f"const {value}&":
                messages.append("an RPC or an event takes an array by const reference")
            if value.startswith("TObjectPtr"):
                messages.append("a parameter must be a raw pointer")
            if parameter.default is not None and not PLAIN_DEFAULT.fullmatch(parameter.default):
                messages.append("a default must be a literal or a stock constant")
            yield from ((function.line, f"{parameter.name}: {message}") for message in messages)

    def of_value(self, spelling: str, is_exposed: bool) -> Iterator[str]:
        template, _, arguments = spelling.removesuffix(">").partition("<")
        if template in CONTAINERS:
            for element in split_list(arguments):
                if element.partition("<")[0] in CONTAINERS:
                    yield "containers cannot nest"
                yield from self.of_value(element, is_exposed)
        elif spelling in self.types:
            if is_exposed and "BlueprintType" not in self.types[spelling].specifiers:
                yield f"{spelling} is not a BlueprintType"
        elif spelling in HIDDEN_NUMBERS:
            if is_exposed:
                yield f"Blueprint has no {spelling}"
        elif template not in REFERENCES | NUMBERS | ENGINE_VALUES and not re.fullmatch(
            r"[UA]\w+\*", spelling
        ):
            yield f"{spelling} cannot be reflected"
