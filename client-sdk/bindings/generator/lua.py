"""Writes the second half of earshot.lua: C's declarations, the constants, and a typed wrapper for each call."""

import textwrap
from collections.abc import Iterator

from .calls import BY_HAND, Use, owner_of, short_name, use_of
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
    if variable.type in api.structs or variable.type in api.handles:
        element = f"earshot.{variable.type.removeprefix('Earshot')}"
    elif variable.type == "uint64_t":
        element = "(integer|ffi.cdata*)"
    elif variable.pointers:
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


def passing(api: Api, function: Function, parameter: Variable) -> tuple[str, str, str]:
    """A parameter's annotation, the statement that prepares it, and its argument to C. Each may be empty."""
    use, name, kind = use_of(api, function, parameter), parameter.name, type_of(api, parameter)
    if use == Use.ITEMS and parameter.type == "uint8_t":
        return "string", "", f"{name}, #{name}"
    if use == Use.ITEMS:
        return ("(table|ffi.cdata*)? a list, or an array from ffi.new",
                f'local {name}_array, {name}_count = array("{parameter.type}", {name})', f"{name}_array, {name}_count")
    return {
        Use.SELF: ("", "", "self.handle"),
        Use.HANDLE: (kind, "", f"{name}.handle"),
        Use.TEXT: ("string?", "", name),
        Use.READS: (f"table? an {kind}, or its fields", "", f"struct({kind}, {name})"),
        Use.FILLS: (f"{kind}? to fill, in place of a new one", f"{name} = {name} or {kind}()", name),
        Use.BUFFER: ("", "", "bytes, capacity, length"),
        Use.COUNT: ("", "", ""),
        Use.WRITTEN: ("", "", ""),
        Use.REASON: ("", "local reason = earshot.Reason()", "reason"),
    }.get(use, ("boolean" if parameter.meaning == "bool" else kind, "", name))


def returning(api: Api, function: Function, call: str) -> tuple[str, str]:
    """The annotation of what the wrapper gives, and its expression."""
    by_use = {use_of(api, function, parameter): parameter for parameter in function.parameters}
    failure, reason = "?, string? why, integer? status", ", reason" * (Use.REASON in by_use)
    if Use.BUFFER in by_use:
        return f"string{failure}", f"written(function(bytes, capacity, length) return {call} end{reason})"
    if filled := by_use.get(Use.FILLS):
        if function.result.type == "EarshotStatus":
            return type_of(api, filled) + failure, f"outcome({call}, {filled.name})"
    elif function.result.type == "EarshotStatus":
        return f"true{failure}", f"outcome({call}, true{reason})"
    result = type_of(api, function.result)
    return ("string?", f"optional_text({call})") if result == "string" else (result, call)


def wrapper(api: Api, function: Function) -> Iterator[str]:
    names, statements, arguments = [], [], []
    yield from wrap(function.doc, "---", "---")
    for parameter in function.parameters:
        annotation, statement, argument = passing(api, function, parameter)
        if annotation:
            names.append(parameter.name)
            yield f"---@param {parameter.name} {annotation}"
        statements += [statement] * bool(statement)
        arguments += [argument] * bool(argument)

    library = "S" if function.in_server else "C"
    result, expression = returning(api, function, f"{library}.{function.name}({', '.join(arguments)})")
    if function.result.type != "void":
        yield f"---@return {result}"
    owner = owner_of(api, function).removeprefix("Earshot")
    yield f"function {owner + ':' if owner else 'earshot.'}{short_name(api, function)}({', '.join(names)})"
    for statement in [*statements, f"return {expression}"]:
        yield from wrap(statement, "    ", "        ")
    yield "end"
