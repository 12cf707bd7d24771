"""Where a 64-bit C compiler puts each field. The Godot extension checks every answer as it compiles."""

from .headers import Api, Struct, Variable

SIZES = {"char": 1, "uint8_t": 1, "uint16_t": 2, "uint32_t": 4, "int32_t": 4, "float": 4, "uint64_t": 8, "double": 8}


def plain_type(api: Api, variable: Variable) -> str:
    return api.aliases.get(variable.type, variable.type)


def item_size(api: Api, variable: Variable) -> int:
    if variable.pointers:
        return 8
    struct = api.structs.get(variable.type)
    return size_of(api, struct) if struct else SIZES[plain_type(api, variable)]


def alignment(api: Api, variable: Variable) -> int:
    if variable.type in api.structs and not variable.pointers:
        return max(alignment(api, member) for member in api.structs[variable.type].fields)
    return item_size(api, variable)


def offsets(api: Api, struct: Struct) -> list[tuple[Variable, int]]:
    placed, end = [], 0
    for member in struct.fields:
        start = 0 if struct.is_union else end + -end % alignment(api, member)
        placed.append((member, start))
        end = start + item_size(api, member) * (member.length or 1)
    return placed


def size_of(api: Api, struct: Struct) -> int:
    end = max(start + item_size(api, member) * (member.length or 1) for member, start in offsets(api, struct))
    return end + -end % max(alignment(api, member) for member in struct.fields)
