"""Writes Godot resources for a world's settings, from its schema: one for the world, and one for each kind of entry."""

import json
import re
from collections.abc import Iterator
from typing import Any

from .gdscript import comment
from .headers import Unsupported

Schema = dict[str, Any]

# The scene supplies these.
FROM_THE_SCENE = ("$schema", "version", "include", "mesh", "boxes", "doors", "parts", "placed", "npcs", "props",
                  "lights", "zones", "spawns")
CLASS_NAMES = {"sounds": "SoundKind", "footwear": "Footwear", "lines": "DialogueLine", "zones": "HearingZone",
               "layers": "RecipeLayer", "curves": "RecipeCurve", "links": "WalkLink", "areas": "WalkArea"}
UNITS = {"_m_per_s": "m/s", "_deg_per_s": "°/s", "_per_s": "/s", "_per_m": "/m", "_db": "dB", "_deg": "°", "_hz": "Hz",
         "_kg": "kg", "_ms": "ms", "_m": "m", "_s": "s", "_n": "N"}
FIRST = ("name", "like")
NAME = {"type": "string", "description": "Its name in the world. The name of a built-in entry changes that one."}


def built_in_entries(manual: str) -> dict[str, dict[str, Any]]:
    """The schema has each key's default, and the reference page has how the built-in entries differ."""
    sections = re.findall(r"^## (\w+)$(.*?)(?=^## |\Z)", manual, re.M | re.S)
    return {key: {name: json.loads(text) for name, text in re.findall(r"^\| `(\w+)` \| `(\{.*\})` \|$", body, re.M)}
            for key, body in sections}


def class_name(key: str) -> str:
    return "Earshot" + CLASS_NAMES.get(key, key.removesuffix("s").title().replace("_", ""))


def entry_schema(schema: Schema) -> Schema | None:
    """What a catalogue, or a list of objects, is made of."""
    inner = schema.get("additionalProperties") or schema.get("items") or {}
    return next((form for form in inner.get("anyOf", [inner]) if "properties" in form), None)


def range_hint(key: str, schema: Schema) -> str:
    low, high = schema["minimum"], schema["maximum"]
    step = 1 if schema["type"] == "integer" else min(0.001, low) if low > 0 else 0.001
    unit = next((f', "suffix:{unit}"' for ending, unit in UNITS.items() if key.endswith(ending)), "")
    return f"@export_range({low}, {high}, {step}{unit})"


def annotation(key: str, schema: Schema) -> tuple[str, str, Any]:
    """How a value is exported, its type, and what it holds while it has no default."""
    kind = schema.get("type", "string")
    if "enum" in schema:
        return f"@export_enum({json.dumps(schema['enum'])[1:-1]})", "String", ""
    if "examples" in schema:
        return f'@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "{",".join(schema["examples"])}")', "String", ""
    if kind in ("number", "integer"):
        return range_hint(key, schema), "float" if kind == "number" else "int", 0
    if kind == "array" and schema["items"].get("type") in ("number", "integer"):
        return range_hint(key, schema["items"]), "PackedFloat64Array", [0] * schema.get("minItems", 0)
    if kind == "array":
        return "@export", "PackedStringArray", []
    if kind in ("boolean", "string", ["string", "null"]):
        return ("@export", "bool", False) if kind == "boolean" else ("@export", "String", "")
    raise Unsupported(f"the setting {key}")


def setting(path: list[str], schema: Schema) -> Iterator[str]:
    name, key = "_".join(path), "/".join(path)
    if entry_schema(schema):
        empty = ""
        if schema.get("default"):
            empty = f" Leave it empty for USUAL_{name.upper()}."
            yield f"const USUAL_{name.upper()} := {json.dumps(schema['default'])}"
        yield from comment(schema["description"] + empty, "")
        yield f"@export var {name}: Array[{class_name(path[-1])}] = []"
        return
    export, kind, blank = annotation(path[-1], schema)
    default = schema.get("default")
    yield from comment(schema["description"], "")
    yield f"{export} var {name}: {kind}:"
    yield f'\tget: return _read("{key}", {json.dumps(blank if default is None else default)})'
    yield f'\tset(value): _write("{key}", value, {json.dumps(default)})'


def settings_of(schema: Schema, path: list[str]) -> Iterator[tuple[list[str], Schema]]:
    """Plain values come first, since a group in the editor lasts until the next."""
    ordered = sorted(schema["properties"].items(), key=lambda item: ("properties" in item[1], item[0] not in FIRST))
    for key, inner in ordered:
        if "properties" in inner:
            yield from settings_of(inner, [*path, key])
        else:
            yield [*path, key], inner


def exports(settings: list[tuple[list[str], Schema]]) -> Iterator[str]:
    group: list[str] = []
    for path, schema in settings:
        if path[:1] != group[:1] and len(path) > 1:
            yield f'@export_group("{path[0].capitalize()}", "{path[0]}_")'
        if path[:-1] != group and len(path) > 2:
            yield f'@export_subgroup("{" ".join(path[1:-1]).replace("_", " ").title()}", "{"_".join(path[:-1])}_")'
        group = path[:-1]
        yield from setting(path, schema)


def resource(name: str, about: str, schema: Schema, built_in: dict[str, Any], presets: dict[str, Any]) -> str:
    settings = list(settings_of(schema, []))
    lists = {"_".join(path): ["/".join(path), "items" not in inner] for path, inner in settings if entry_schema(inner)}
    return "\n".join([
        "@tool", f"class_name {name}", "extends EarshotResource", *comment(about, ""), "##",
        "## generate_godot.py writes this file from the tables that read a world's settings.", "",
        '@warning_ignore_start("shadowed_global_identifier") # keys such as "min"', "",
        f"const BUILT_IN := {json.dumps(built_in)}", "", *exports(settings), "", "",
        "func _init() -> void:", "\t_built_in = BUILT_IN", f"\t_lists = {json.dumps(lists)}",
        *([f"\t_presets = {json.dumps(presets)}"] if presets else []), ""])


def entries(schema: Schema, built_in: dict[str, dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for path, inner in settings_of(schema, []):
        if entry := entry_schema(inner):
            known = built_in.get("/".join(path), {})
            if "like" in entry["properties"]:
                like = entry["properties"]["like"] | {"examples": list(known)}
                entry = entry | {"properties": {"name": NAME} | entry["properties"] | {"like": like}}
            about = f"One of the {'.'.join(path)}. {inner['description']}"
            yield class_name(path[-1]), resource(class_name(path[-1]), about, entry, known, {})
            yield from entries(entry, {})


def generate(schema: Schema, manual: str) -> dict[str, str]:
    world = {"properties": {key: inner for key, inner in schema["properties"].items() if key not in FROM_THE_SCENE}}
    built_in = built_in_entries(manual)
    about = "The settings of an EarshotWorld."
    classes = dict(entries(world, built_in))
    classes["EarshotSettings"] = resource("EarshotSettings", about, world, {}, built_in["mix_presets"])
    return {re.sub(r"(?<!^)([A-Z])", r"_\1", name).lower() + ".gd": text for name, text in classes.items()}
