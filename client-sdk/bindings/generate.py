#!/usr/bin/python3
"""Brings the C# and Lua bindings up to date with the SDK's public headers."""

import argparse
import sys
from pathlib import Path

from generator import csharp, lua, unity
from generator.headers import Api, Unsupported, read_api

HERE = Path(__file__).resolve().parent
PACKAGE = HERE / "csharp"
INCLUDE = [HERE.parent.parent / part / "include" for part in ("client-sdk", "proto", "server")]


def sources(api: Api) -> dict[Path, str]:
    module = HERE / "lua" / "earshot.lua"
    files = {PACKAGE / "Runtime" / "Generated" / name: text for name, text in csharp.generate(api).items()}
    return files | {module: lua.generate(api, module.read_text(encoding="utf-8"))}


def refresh(files: dict[Path, str], checking: bool) -> list[Path]:
    stale = [path for path, text in files.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    if not checking:
        for path in stale:
            path.write_text(files[path], encoding="utf-8")
    return stale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if a file is out of date")
    checking = parser.parse_args().check
    try:
        stale = refresh(sources(read_api(INCLUDE)), checking) + refresh(unity.meta_files(PACKAGE), checking)
    except Unsupported as what:
        sys.exit(f"generate.py: cannot translate {what}")
    if checking and stale:
        sys.exit(f"Run {HERE / 'generate.py'}. Out of date: {', '.join(path.name for path in stale)}")


if __name__ == "__main__":
    main()
