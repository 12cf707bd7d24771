"""Writes the GDScript side of the Godot binding: enums, a class for each struct, and a method for each call."""

import os
import textwrap
from collections.abc import Iterator

from .calls import Use, owner_of, short_name, use_of
from .gdextension import bound, is_real
from .headers import Api, Enum, Function, Struct, Variable
from .layout import item_size, offsets, plain_type, size_of

HEAD = """\
@tool
class_name Earshot
## The C SDK, call for call: its enums, its structs and its four kinds of object.
##
## The nodes are built on this, and [member EarshotWorld.client] reaches whatever they leave out. A call that fills a
## struct in C returns it here, or null. generate_godot.py writes this file from the SDK's headers.

@warning_ignore_start("shadowed_variable", "shadowed_global_identifier", "enum_variable_without_default")

const Struct := preload("struct.gd")
const Handles := preload("handles.gd")
"""
# Godot's axes are Earshot's own, so it has no use for converting them.
FOR_OTHER_ENGINES = ("EarshotEngine", "EarshotQuaternion")
BUILT_IN = {"EarshotVec3": "Vector3"}
# Names that Godot has taken.
RENAMED = {"Curve": "LayerCurve", "Noise": "NoiseCommand", "connect": "connect_to", "disconnect": "disconnect_from",
           "match": "match_name"}
CODECS = {"uint8_t": "u8", "uint16_t": "u16", "uint32_t": "u32", "int32_t": "s32", "uint64_t": "u64", "float": "float",
          "double": "double"}
ARRAYS = {"uint8_t": "PackedByteArray", "uint32_t": "PackedInt32Array", "float": "PackedFloat32Array",
          "EarshotVec3": "PackedVector3Array"}


def named(name: str) -> str:
    name = name.removeprefix("Earshot")
    return RENAMED.get(name, name)


def comment(text: str, indent: str) -> list[str]:
    text = text.replace("[", "[lb]")
    return textwrap.wrap(text, 116, initial_indent=f"{indent}## ", subsequent_indent=f"{indent}## ")


def enum(declared: Enum) -> Iterator[str]:
    shared = os.path.commonprefix([constant.name for constant in declared.constants])
    yield from comment(declared.doc, "")
    yield f"enum {named(declared.name)} {{"
    for constant in declared.constants:
        yield from comment(constant.doc, "\t")
        yield f"\t{constant.name[shared.rindex('_') + 1:]} = {constant.value},"
    yield "}"


def type_of(api: Api, variable: Variable) -> str:
    if variable.type == "char":
        return "String"
    if variable.type in api.structs or variable.type in api.handles or variable.type == "EarshotStatus":
        return BUILT_IN.get(variable.type, named(variable.type))
    return named(variable.meaning) or ("float" if is_real(api, variable) else "int")


# ---- Structs ----

def reading(api: Api, member: Variable, at: str) -> str:
    kind = type_of(api, member)
    if member.type in BUILT_IN:
        return f"_get_{kind.lower()}({at})"
    if member.type in api.structs:
        return f"{kind}.new({{}}, self, {at})"
    number = f"_bytes.decode_{CODECS[plain_type(api, member)]}(_start + {at})"
    return number if kind in ("int", "float") else f"{number} != 0" if kind == "bool" else f"{number} as {kind}"


def writing(api: Api, member: Variable, start: int) -> str:
    kind = type_of(api, member)
    if member.type in api.structs:
        return f"_set_{kind.lower() if member.type in BUILT_IN else 'struct'}({start}, value)"
    value = "int(value)" if kind == "bool" else "value"
    return f"_bytes.encode_{CODECS[plain_type(api, member)]}(_start + {start}, {value})"


def accessors(api: Api, member: Variable, start: int) -> tuple[str, str, str]:
    """A field's type, the expression that reads it, and the statement that writes it."""
    kind, size = type_of(api, member), item_size(api, member)
    if member.type == "char":
        return kind, f"_get_text({start}, {member.length})", f"_set_text({start}, {member.length}, value)"
    if not member.length:
        return kind, reading(api, member, str(start)), writing(api, member, start)
    length = member.length * size
    if array := ARRAYS.get(plain_type(api, member)):
        element = array.removeprefix("Packed").removesuffix("Array").lower()
        unpacked, packed = ("", "") if size == 1 else (f".to_{element}_array()", ".to_byte_array()")
        return array, f"_get_bytes({start}, {length}){unpacked}", f"_set_bytes({start}, {length}, value{packed})"
    each = f"func(at: int) -> {kind}: return {reading(api, member, 'at')}"
    return "Array", f"range({start}, {start + length}, {size}).map({each})", ""


def fields(api: Api, struct: Struct, base: int = 0) -> Iterator[str]:
    for member, start in offsets(api, struct):
        if member.type in api.structs and api.structs[member.type].is_union:
            yield from fields(api, api.structs[member.type], start)
        elif not member.pointers and member.name not in ("size", "reserved"):
            kind, getter, setter = accessors(api, member, base + start)
            yield from comment(member.doc, "\t")
            yield f"\tvar {named(member.name)}: {kind}:"
            yield f"\t\tget: return {getter}"
            if setter:
                yield f"\t\tset(value): {setter}"


def struct_class(api: Api, struct: Struct) -> Iterator[str]:
    yield from comment(struct.doc, "")
    yield f"class {named(struct.name)} extends Struct:"
    yield from fields(api, struct)
    yield "\tfunc _init(fields: Dictionary = {}, within: Struct = null, at: int = 0) -> void:"
    yield f"\t\tsuper({size_of(api, struct)}, {str(struct.sized).lower()}, fields, within, at)"


# ---- Calls ----

def passing(api: Api, function: Function, parameter: Variable) -> tuple[str, str]:
    """A parameter's declaration, and its arguments to the extension. Either may be empty."""
    use, name, kind = use_of(api, function, parameter), named(parameter.name), type_of(api, parameter)
    if use == Use.ITEMS:
        array = ARRAYS.get(parameter.type, "PackedByteArray")  # of structs: their to_bytes(), end to end
        return f"{name}: {array}", name + ".to_byte_array()" * (array != "PackedByteArray")
    return {
        Use.HANDLE: (f"{name}: {kind}", f"{name}._native"),
        Use.NUMBER: (f"{name}: {kind}", f"int({name})" if kind == "bool" else name),
        Use.TEXT: (f"{name}: String", f"_text({name})"),
        Use.READS: (f"{name}: {kind}", f"_bytes_of({name}), _start_of({name})"),
        Use.CHANGES: (f"{name}: {kind}", f"_bytes_of({name}), _start_of({name})"),
        Use.FILLS: ("", "filled._bytes, 0"),
        Use.BUFFER: ("capacity: int = 0", "bytes"),
        Use.WRITTEN: ("", "length, 0"),
        Use.REASON: ("", "_reason, 0"),
    }.get(use, ("", ""))


def body(api: Api, function: Function, call: str) -> tuple[str, list[str]]:
    """What the method returns, and its statements."""
    by_use = {use_of(api, function, parameter): parameter for parameter in function.parameters}
    if Use.BUFFER in by_use:
        return "PackedByteArray", [
            f"return _written(capacity, func(bytes: PackedByteArray, length: PackedByteArray) -> int: return {call})"]
    if filled := by_use.get(Use.FILLS):
        kind = type_of(api, filled)
        return kind, [f"var filled := {kind}.new()", f"last_status = {call}", "return null if last_status else filled"]
    if function.result.type == "EarshotStatus":
        return "Status", [f"last_status = {call}", "return last_status as Status"]
    return ("void", [call]) if function.result.type == "void" else (type_of(api, function.result), [f"return {call}"])


def method(api: Api, function: Function) -> Iterator[str]:
    passed = [passing(api, function, parameter) for parameter in function.parameters]
    arguments = [f'&"{function.name}"', *(argument for _, argument in passed if argument)]
    result, statements = body(api, function, f"_native.call({', '.join(arguments)})")
    yield from comment(function.doc, "\t")
    declared = ", ".join(declaration for declaration, _ in passed if declaration)
    yield f"\tfunc {named(short_name(api, function))}({declared}) -> {result}:"
    yield from (f"\t\t{statement}" for statement in statements)


def is_wanted(function: Function) -> bool:
    return not any(parameter.meaning in FOR_OTHER_ENGINES for parameter in function.parameters)


def generate(api: Api) -> str:
    lines = [HEAD]
    lines += [f"const {constant.name.removeprefix('EARSHOT_')} := {constant.value}" for constant in api.constants]
    for declared in api.enums.values():
        lines += ["", *enum(declared)] if declared.name not in FOR_OTHER_ENGINES else []
    for struct in api.structs.values():
        if not struct.is_union and struct.name not in (*BUILT_IN, *FOR_OTHER_ENGINES):
            lines += ["", *struct_class(api, struct)]
    for owner in ["", *api.handles]:
        name = named(owner) or "Library"
        lines += ["", f"class {name} extends Handles.{name}Handle:"]
        for function in filter(is_wanted, bound(api)):
            lines += method(api, function) if owner_of(api, function) == owner else []
    return "\n".join([*lines, ""])
