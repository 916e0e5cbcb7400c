"""Reads the reflected declarations of a header, as far as the rules and the generator need them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.S
)
TYPE_HEAD = re.compile(
    r"\s*(?:enum class|enum|class|struct)\s+(\w+_API\s+)?(\w+)\s*(?::\s*(?:public\s+)?(\w+))?\s*"
)
CLOSERS = {"(": ")", "{": "}"}


@dataclass
class Variable:
    """A property or a parameter."""

    type: str
    name: str
    default: str | None
    specifiers: dict[str, str] = field(default_factory=dict)
    line: int = 0
    access: str = "public"
    conditions: list[str] = field(default_factory=list)


@dataclass
class Function:
    result: str
    name: str
    parameters: list[Variable]
    specifiers: dict[str, str]
    line: int
    is_static: bool = False
    conditions: list[str] = field(default_factory=list)


@dataclass
class Type:
    kind: str  # UCLASS, USTRUCT or UENUM
    name: str
    base: str
    api: str
    specifiers: dict[str, str]
    line: int
    is_nested: bool
    body_line: int | None = None
    properties: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    variants: dict[str, int] = field(default_factory=dict)


@dataclass
class Header:
    path: Path
    includes: list[str]
    types: list[Type]
    delegates: list[Function]


def closing(text: str, opening: int) -> int:
    """Where the bracket at `opening` is closed."""
    depth = 0
    for at in range(opening, len(text)):
        depth += (text[at] == text[opening]) - (text[at] == CLOSERS[text[opening]])
        if depth == 0:
            return at
    raise ValueError(f"an unclosed {text[opening]}")


def split_list(text: str) -> list[str]:
    """Splits at the commas that lie outside brackets and strings."""
    items, depth = [""], 0
    for token in re.findall(r'"[^"]*"|.', text, re.S):
        depth += (token in "(<{") - (token in ")>}")
        if token == "," and depth == 0:
            items.append("")
        else:
            items[-1] += token
    return [" ".join(item.split()) for item in items if item.strip()]


def read_specifiers(text: str) -> dict[str, str]:
    """Metadata is merged in with the specifiers."""
    found: dict[str, str] = {}
    for item in split_list(text):
        key, _, value = (part.strip() for part in item.partition("="))
        found |= read_specifiers(value[1:-1]) if key == "meta" else {key: value.strip('"')}
    return found


def read_variable(text: str) -> Variable:
    declaration, equals, default = re.sub(r"UPARAM\([^)]*\)", "", text).partition("=")
    match = re.fullmatch(r"\s*(.*?)\s*(\w+)\s*(\[\d+\])?\s*", declaration, re.S)
    if not match:
        raise ValueError(f"cannot read the declaration `{text}`")
    return Variable(" ".join(match[1].split()), match[2], default.strip() if equals else None)


class Reader:
    def __init__(self, text: str) -> None:
        def blank(match: re.Match[str]) -> str:
            return match[0] if match[0][0] == '"' else re.sub(r"[^\n]", " ", match[0])

        self.text = COMMENT_OR_LITERAL.sub(blank, text)

    def line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def conditions(self, at: int) -> list[str]:
        """The preprocessor conditions that enclose a place."""
        open_ones: list[str] = []
        for match in re.finditer(r"^#\s*(if\w*|endif)\b(.*)", self.text[:at], re.M):
            open_ones = open_ones[:-1] if match[1] == "endif" else [*open_ones, match[2].strip()]
        return open_ones

    def macros(self, names: str, start: int, end: int) -> list[tuple[str, int, str, int]]:
        """Each use's name, place and arguments, and the place after it."""
        uses = []
        for match in re.compile(rf"\b({names})\s*\(").finditer(self.text, start, end):
            close = closing(self.text, match.end() - 1)
            uses.append((match[1], match.start(), self.text[match.end() : close], close + 1))
        return uses

    def read_type(self, kind: str, at: int, arguments: str, after: int) -> Type:
        start = self.text.index("{", after)
        end = closing(self.text, start)
        match = TYPE_HEAD.fullmatch(self.text[after:start])
        if not match:
            raise ValueError(f"line {self.line(at)}: {kind} must stand before a plain type")
        is_nested = self.text.count("{", 0, at) != self.text.count("}", 0, at)
        specifiers = read_specifiers(arguments)
        api = (match[1] or "").strip()
        found = Type(kind, match[2], match[3] or "", api, specifiers, self.line(at), is_nested)
        if kind == "UENUM":
            value = -1
            for item in split_list(self.text[start + 1 : end]):
                name, equals, given = item.partition("=")
                value = int(given) if equals else value + 1
                found.variants[name.strip()] = value
            return found
        if body := re.compile(r"\s*(GENERATED_BODY)\(\)").match(self.text, start + 1):
            found.body_line = self.line(body.start(1))
        self.read_members(found, start, end)
        return found

    def read_members(self, owner: Type, start: int, end: int) -> None:
        for macro, at, arguments, after in self.macros("UPROPERTY|UFUNCTION", start, end):
            specifiers, line = read_specifiers(arguments), self.line(at)
            if macro == "UFUNCTION":
                opening = self.text.index("(", after)
                head = read_variable(re.sub(r"\b(static|virtual)\b", "", self.text[after:opening]))
                listed = split_list(self.text[opening + 1 : closing(self.text, opening)])
                function = Function(
                    head.type, head.name, [*map(read_variable, listed)], specifiers, line
                )
                function.is_static = "static" in self.text[after:opening].split()
                function.conditions = self.conditions(at)
                owner.functions.append(function)
                continue
            member = read_variable(self.text[after : self.text.index(";", after)])
            labels = re.findall(r"\b(public|protected|private):", self.text[start:at])
            member.access = (
                labels[-1] if labels else "private" if owner.kind == "UCLASS" else "public"
            )
            member.specifiers, member.line, member.conditions = (
                specifiers,
                line,
                self.conditions(at),
            )
            owner.properties.append(member)


def read_header(path: Path, text: str) -> Header:
    reader = Reader(text)
    types = [reader.read_type(*use) for use in reader.macros("UCLASS|USTRUCT|UENUM", 0, len(text))]
    delegates = []
    for _, at, arguments, _ in reader.macros(r"DECLARE_DYNAMIC_\w+", 0, len(text)):
        name, *rest = split_list(arguments)
        parameters = [Variable(*pair, None) for pair in zip(rest[::2], rest[1::2], strict=True)]
        delegates.append(Function("void", name, parameters, {}, reader.line(at)))
    includes = re.findall(r'^#include\s+["<](.*)[">]', reader.text, re.M)
    return Header(path, includes, types, delegates)
