"""Reads the SDK's public headers, comments included. It knows just the C that they are written in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


class Unsupported(Exception):
    """The headers hold something that the generator has to be taught."""


@dataclass
class Variable:
    """A field, a parameter or a function's result."""

    name: str
    type: str
    const: bool = False
    pointers: int = 0
    length: int = 0  # of an array
    doc: str = ""
    meaning: str = ""  # of a uint32_t: the name of an enum, or "bool"
    callback: str = ""  # the whole declaration of a pointer to a function


@dataclass
class Constant:
    name: str
    value: int
    doc: str
    unsigned: bool = False


@dataclass
class Enum:
    name: str
    constants: list[Constant]
    doc: str


@dataclass
class Struct:
    name: str
    fields: list[Variable]
    doc: str
    is_union: bool = False

    @property
    def sized(self) -> bool:
        return self.fields[0].name == "size"


@dataclass
class Function:
    name: str
    result: Variable
    parameters: list[Variable]
    doc: str
    in_server: bool = False  # libearshot-server has it


@dataclass
class Api:
    constants: list[Constant] = field(default_factory=list)  # those outside any named enum
    enums: dict[str, Enum] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    handles: list[str] = field(default_factory=list)
    structs: dict[str, Struct] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)

    def all_constants(self) -> list[Constant]:
        return self.constants + [constant for enum in self.enums.values() for constant in enum.constants]

    def number(self, text: str) -> int:
        for constant in self.all_constants():
            if constant.name == text:
                return constant.value
        if not re.fullmatch(r"(-?\d+|0x[0-9A-F]+)U?", text):
            raise Unsupported(f"the number {text}")
        return int(text.rstrip("U"), 0)


def read_api(folders: list[Path]) -> Api:
    paths = {path.name: path for folder in folders for path in sorted(folder.glob("earshot/*.h"))}
    api = Api()

    def read(name: str) -> None:
        if name in paths:
            path = paths.pop(name)
            text = path.read_text(encoding="utf-8")
            for included in re.findall(r"^#include <earshot/(.+)>", text, re.M):
                read(included)
            known = len(api.functions)
            read_header(api, text)
            for function in api.functions[known:]:
                function.in_server = path.parents[2].name == "server"

    for name in ["earshot.h", *paths]:
        read(name)
    find_meanings(api)
    return api


def read_header(api: Api, text: str) -> None:
    if statuses := re.findall(r'X\((\d+), (\w+),[\s\\]+"(.*?)"\)', text):
        constants = [Constant(f"EARSHOT_{name}", int(number), doc) for number, name, doc in statuses]
        api.enums["EarshotStatus"] = Enum("EarshotStatus", constants, "How a call, a connection or a command ended.")
    for name, value in re.findall(r"^#define (\w+) (\d\w*)", text, re.M):
        api.constants.append(Constant(name, api.number(value), "", value.endswith("U")))
    text = re.sub(r"^#(.*\\\n)*.*$|EARSHOT_STATUSES\(\w+\) ", "", text, flags=re.M)
    for code, doc in items(text, ";"):
        read_statement(api, code, doc)


def items(text: str, terminator: str) -> Iterator[tuple[str, str]]:
    """Splits code at the outermost level, and gives each piece the comments directly above and beside it."""
    code, depth = "", 0
    comments: list[str] = []
    for line in text.splitlines():
        bare, _, comment = (part.strip() for part in line.partition("//"))
        inside = depth > 0
        depth += bare.count("{") - bare.count("}")
        if not line.strip() and not code:
            comments = []
        elif comment and not inside:
            comments.append(comment)
        if bare or inside:
            code += (line if inside else bare) + "\n"
        if code and depth == 0 and bare.endswith(terminator):
            yield code.strip().removesuffix(terminator), " ".join(comments)
            code, comments = "", []
    if code:
        yield code.strip(), " ".join(comments)


def read_statement(api: Api, code: str, doc: str) -> None:
    if match := re.fullmatch(r"enum (\w*) ?\{(.*)\}", code, re.S):
        constants = [] if match[1] else api.constants
        for entry, entry_doc in items(match[2], ","):
            name, _, value = entry.partition(" = ")
            constants.append(Constant(name, api.number(value), entry_doc))
        if match[1]:
            api.enums[match[1]] = Enum(match[1], constants, doc)
    elif match := re.fullmatch(r"typedef struct (\w+) \{(.*)\} \1", code, re.S):
        api.structs[match[1]] = Struct(match[1], read_fields(api, match[1], match[2]), doc)
    elif match := re.fullmatch(r"typedef struct (\w+) \1", code):
        api.handles.append(match[1])
    elif match := re.fullmatch(r"typedef (\w+) (\w+)", code):
        api.aliases[match[2]] = match[1]
    elif match := re.fullmatch(r"EARSHOT_API ([^(]+)\((.*)\)", code, re.S):
        result = read_variable(api, match[1])
        parameters = [read_variable(api, part) for part in match[2].split(",") if part != "void"]
        api.functions.append(Function(result.name, result, parameters, doc))
    else:
        raise Unsupported(f"the declaration {code}")


def read_fields(api: Api, owner: str, body: str) -> list[Variable]:
    fields = []
    for code, doc in items(body, ";"):
        if match := re.fullmatch(r"union \{(.*)\} (\w+)", code, re.S):
            name = owner + match[2].title()
            api.structs[name] = Struct(name, read_fields(api, name, match[1]), doc, is_union=True)
            fields.append(Variable(match[2], name))
        elif match := re.search(r"\(\*(\w+)\)\(", code):
            fields.append(Variable(match[1], "void", pointers=1, doc=doc, callback=" ".join(code.split())))
        else:
            first, *others = code.split(",")
            fields.append(read_variable(api, first, doc))
            fields += [read_variable(api, f"{fields[-1].type} {other}", doc) for other in others]
    return fields


def read_variable(api: Api, code: str, doc: str = "") -> Variable:
    match = re.fullmatch(r"(const )?(\w+)\s+(\**)(\w+)(?:\[(\w+)\])?", code.strip())
    if not match:
        raise Unsupported(f"the field or parameter {code.strip()}")
    return Variable(match[4], match[2], bool(match[1]), len(match[3]), api.number(match[5] or "0"), doc)


# For those whose comments do not say.
MEANINGS = {"category": "EarshotCategory", "sound_flags": "EarshotSoundFlag", "engine": "EarshotEngine",
            "role": "EarshotRole"} | dict.fromkeys(["on", "locked", "derived", "placed", "again", "started"], "bool")


def find_meanings(api: Api) -> None:
    """The C API keeps enums and truths in uint32_t, so that their width is fixed, and names them in comments."""
    for struct in api.structs.values():
        for member in struct.fields:
            if member.type == "uint32_t" and not member.length:
                member.meaning = meaning_of(api, struct, member)

    # What one comment says of a parameter holds for all of that name.
    said = dict(re.findall(r"`(\w+)` is an (Earshot\w+)", " ".join(function.doc for function in api.functions)))
    for function in api.functions:
        for parameter in function.parameters:
            if parameter.type == "uint32_t":
                parameter.meaning = (MEANINGS | said).get(parameter.name, "")


def meaning_of(api: Api, struct: Struct, member: Variable) -> str:
    if enums := [word for word in re.findall(r"Earshot\w+", member.doc) if word in api.enums]:
        sharers = [other for other in struct.fields if other.doc == member.doc]  # as in `uint32_t gait, stance;`
        return str(enums[sharers.index(member) if len(enums) == len(sharers) else 0])
    if constant := re.match(r"EARSHOT_\w+", member.doc):
        return enum_with(api, constant[0])
    return "bool" if "1 or 0" in member.doc else MEANINGS.get(member.name, "")


def enum_with(api: Api, name: str) -> str:
    return next((enum.name for enum in api.enums.values() if any(c.name == name for c in enum.constants)), "")
