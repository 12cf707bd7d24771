#!/usr/bin/python3
"""Writes the generated parts of the Godot addon. client-sdk/godot/build runs it, so none of them is committed."""

import argparse
import json
import sys
from pathlib import Path

from generate import HERE, INCLUDE
from generator import gdextension, gdscript, godot_settings
from generator.headers import Unsupported, read_api

CONTENT = HERE.parent.parent / "server" / "content"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addon", type=Path, help="the addon's folder, for the GDScript")
    parser.add_argument("source", type=Path, help="the C file to write")
    arguments = parser.parse_args()
    schema = json.loads((CONTENT / "world.schema.json").read_text(encoding="utf-8"))
    try:
        api = read_api(INCLUDE)
        files = {arguments.source: gdextension.generate(api)}
        files[arguments.addon / "sdk" / "earshot.gd"] = gdscript.generate(api)
        settings = godot_settings.generate(schema, (CONTENT / "SETTINGS.md").read_text(encoding="utf-8"))
    except Unsupported as what:
        sys.exit(f"generate_godot.py: cannot translate {what}")
    for path, text in (files | {arguments.addon / "settings" / name: text for name, text in settings.items()}).items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
