"""Writes the second half of earshot.lua: C's declarations, the constants, and a typed wrapper for each call."""

import textwrap
from collections.abc import Iterator

from .calls import BY_HAND, Use, owner_of, use_of
from .headers import Api, Function, Struct, Variable

MARK = "-- ---- generate.py writes all that follows from the C headers. ----\n"


def generate(api: Api, present: str) -> str:
    lines = [*declarations(api), "", *constants(api)]
    for struct in api.structs.values():
        lines += ["", *annotate(api, struct)]
    for function in api.functions:
        if function.name not in BY_HAND:
            lines += ["", *wrapper(api, function)]
    return present[: present.index(MARK)] + "\n".join([MARK, *lines, "", "return earshot", ""])


def wrap(text: str, first: str, rest: str) -> list[str]:
    return textwrap.wrap(text, 120, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def in_c(variable: Variable) -> str:
    const, array = "const " * variable.const, f"[{variable.length}]" * bool(variable.length)
    return variable.callback or f"{const}{variable.type} {'*' * variable.pointers}{variable.name}{array}"


def declarations(api: Api) -> Iterator[str]:
    statements = [f"typedef {meaning} {name};" for name, meaning in api.aliases.items()]
    statements += [f"typedef struct {name} {name};" for name in api.handles]
    for struct in api.structs.values():
        fields = " ".join(f"{in_c(member)};" for member in struct.fields)
        statements.append(f"typedef {'union' if struct.is_union else 'struct'} {{ {fields} }} {struct.name};")
    for function in api.functions:
        statements.append(f"{in_c(function.result)}({', '.join(map(in_c, function.parameters)) or 'void'});")
    yield "declare [["
    for statement in statements:
        yield from wrap(statement, "", "    ")
    yield "]]"


def constants(api: Api) -> Iterator[str]:
    for constant in api.all_constants():
        yield f"earshot.{constant.name.removeprefix('EARSHOT_')} = {constant.value}"


def type_of(api: Api, variable: Variable) -> str:
    if variable.type == "char":
        return "earshot.Text" if variable.length else "string"
    if variable.type in api.structs:
        element = f"earshot.{variable.type.removeprefix('Earshot')}"
    elif variable.pointers or variable.type == "uint64_t":
        element = "ffi.cdata*"
    else:
        element = "number" if variable.type in ("float", "double") else "integer"
    return element + "[]" * bool(variable.length)


def annotate(api: Api, struct: Struct) -> Iterator[str]:
    name = struct.name.removeprefix("Earshot")
    yield from wrap(struct.doc, "---", "---")
    yield f"---@class earshot.{name}"
    for member in struct.fields:
        yield f"---@field {member.name} {type_of(api, member)}"
    yield ""
    yield f"---@type fun(fields: table?): earshot.{name}"
    yield f'earshot.{name} = constructor("{struct.name}"{", SIZED" * struct.sized})'


def wrapper(api: Api, function: Function) -> Iterator[str]:
    names, arguments, filled = [], [], None
    yield from wrap(function.doc, "---", "---")
    for parameter in function.parameters:
        use, name, kind = use_of(api, function, parameter), parameter.name, type_of(api, parameter)
        if use == Use.HANDLE:
            arguments.append("self.handle")
            continue
        names.append(name)
        arguments.append(f"struct({kind}, {name})" if use == Use.READS else name)
        filled = parameter if use == Use.FILLS else filled
        kinds = {Use.READS: f"table? an {kind}, or its fields", Use.FILLS: f"{kind}? to fill, in place of a new one",
                 Use.TEXT: "string?"}
        yield f"---@param {name} {'boolean' if parameter.meaning == 'bool' else kinds.get(use, kind)}"

    call = f"C.{function.name}({', '.join(arguments)})"
    result = type_of(api, function.result)
    if function.result.type == "EarshotStatus":
        result = f"{type_of(api, filled) if filled else 'true'}?, string? why, integer? status"
        call = f"outcome({call}, {filled.name if filled else 'true'})"
    elif result == "string":
        result, call = "string?", f"optional_text({call})"
    if function.result.type != "void":
        yield f"---@return {result}"

    owner = owner_of(api, function).removeprefix("Earshot")
    yield f"function {owner + ':' if owner else 'earshot.'}{function.name.removeprefix('earshot_')}({', '.join(names)})"
    if filled:
        yield f"    {filled.name} = {filled.name} or {type_of(api, filled)}()"
    yield from wrap(f"return {call}", "    ", "        ")
    yield "end"
