"""Writes the C side of the Godot binding: a method that unpacks the arguments of each call. See godot/native/call.h."""

from collections.abc import Iterator

from .calls import BY_HAND, Use, before, use_of
from .headers import Api, Function, Variable
from .layout import offsets, plain_type, size_of

# A link's hooks cannot be written in GDScript, which has earshot_connect_carried() for the same job.
LEFT_OUT = BY_HAND - {"earshot_pack"} | {"earshot_connect_link"}


def bound(api: Api) -> list[Function]:
    return [function for function in api.functions if function.name not in LEFT_OUT]


def is_real(api: Api, variable: Variable) -> bool:
    return plain_type(api, variable) in ("float", "double")


def unpack(api: Api, function: Function, parameter: Variable, index: int) -> tuple[str, int]:
    """The statements that declare a parameter, and how many of GDScript's arguments they take."""
    use, kind, name = use_of(api, function, parameter), parameter.type, parameter.name
    handle = "HANDLE_" + kind.removeprefix("Earshot").upper()
    if use == Use.SELF:
        return f"{kind} *{name} = call_self(call, {handle});", 0
    if use == Use.HANDLE:
        return f"{kind} *{name} = call_handle(call, {index}, {handle});", 1
    if use == Use.NUMBER:
        return f"{kind} {name} = ({kind})call_{'real' if is_real(api, parameter) else 'integer'}(call, {index});", 1
    if use == Use.TEXT:
        return f"const char *{name} = call_text(call, {index});", 1
    if use in (Use.ITEMS, Use.BUFFER):
        return f"uint32_t {name}_items; {kind} *{name} = call_items(call, {index}, sizeof({kind}), &{name}_items);", 1
    if use == Use.COUNT:
        return f"uint32_t {name} = {before(function, parameter).name}_items;", 0
    return f"{kind} *{name} = call_struct(call, {index}, sizeof({kind}));", 2


def method(api: Api, function: Function) -> Iterator[str]:
    yield f"static void run_{function.name}(Call *call)"
    yield "{"
    index = 0
    for parameter in function.parameters:
        statements, taken = unpack(api, function, parameter, index)
        index += taken
        yield f"    {statements}"
    invocation = f"{function.name}({', '.join(parameter.name for parameter in function.parameters)})"
    if function.result.type != "void":
        kind = "text" if function.result.pointers else "real" if is_real(api, function.result) else "integer"
        invocation = f"call_return_{kind}(call, {invocation})"
    yield f"    if (!call_failed(call)) {{ {invocation}; }}"
    yield "}"


def layout_checks(api: Api) -> Iterator[str]:
    for struct in api.structs.values():
        if not struct.is_union:
            facts = [f"offsetof({struct.name}, {member.name}) == {start}" for member, start in offsets(api, struct)]
            facts.append(f"sizeof({struct.name}) == {size_of(api, struct)}")
            yield f'_Static_assert({" && ".join(facts)}, "GDScript has another layout for {struct.name}");'


def generate(api: Api) -> str:
    lines = ["// generate_godot.py wrote this from the SDK's headers.", '#include "call.h"', *layout_checks(api)]
    for function in bound(api):
        lines += ["", *method(api, function)]
    rows = [f'    {{"{function.name}", run_{function.name}}},' for function in bound(api)]
    return "\n".join([*lines, "", "const Method SDK_METHODS[] = {", *rows, "    {NULL, NULL},", "};", ""])
