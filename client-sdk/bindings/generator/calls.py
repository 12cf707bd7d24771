"""What a function does with each parameter, which decides how both bindings present it."""

from enum import Enum, auto

from .headers import Api, Function, Unsupported, Variable

# These do not fit a pattern, so each binding wraps them by hand.
BY_HAND = {"earshot_create", "earshot_create_0_2", "earshot_destroy", "earshot_make_token", "earshot_pack",
           *(f"earshot_{what}_{end}" for what in ("level", "server", "probe") for end in ("create", "destroy"))}


class Use(Enum):
    SELF = auto()  # the handle that it is a method of
    HANDLE = auto()  # another
    NUMBER = auto()
    TEXT = auto()
    READS = auto()  # a struct
    FILLS = auto()
    CHANGES = auto()
    ITEMS = auto()  # an array that it reads
    BUFFER = auto()  # bytes that it writes
    COUNT = auto()  # of the items, or the buffer, before it
    WRITTEN = auto()  # how much of the buffer
    REASON = auto()


def use_of(api: Api, function: Function, parameter: Variable) -> Use:
    place = function.parameters.index(parameter)
    following = function.parameters[place + 1:place + 2]
    if any(is_count(other) for other in following) and parameter.pointers == 1 and parameter.type not in api.handles:
        return Use.ITEMS if parameter.const else Use.BUFFER
    if is_count(parameter) and use_of(api, function, function.parameters[place - 1]) in (Use.ITEMS, Use.BUFFER):
        return Use.COUNT
    if parameter.pointers == 0 and parameter.type not in api.structs:
        return Use.NUMBER
    if parameter.pointers == 1 and parameter.type in api.handles:
        return Use.HANDLE if place else Use.SELF
    if parameter.pointers == 1 and parameter.type == "char" and parameter.const:
        return Use.TEXT
    if parameter.pointers == 1 and parameter.name == "length":
        return Use.WRITTEN
    if parameter.pointers == 1 and parameter.type == "EarshotReason":
        return Use.REASON
    if parameter.pointers == 1 and parameter.type in api.structs:
        if parameter.const:
            return Use.READS
        return Use.FILLS if parameter is function.parameters[-1] else Use.CHANGES
    raise Unsupported(f"the parameter {parameter.name} of {function.name}")


def is_count(parameter: Variable) -> bool:
    return not parameter.pointers and (parameter.name in ("length", "capacity") or parameter.name.endswith("_count"))


def before(function: Function, parameter: Variable) -> Variable:
    return function.parameters[function.parameters.index(parameter) - 1]


def owner_of(api: Api, function: Function) -> str:
    """The handle that it is a method of, if any."""
    first = function.parameters[0].type if function.parameters else ""
    return first if first in api.handles else ""


def short_name(api: Api, function: Function) -> str:
    """earshot_level_bake is a level's `bake`."""
    owner = owner_of(api, function).removeprefix("Earshot").lower()
    return function.name.removeprefix("earshot_").removeprefix(f"{owner}_")
