#!/usr/bin/python3 -B
"""Completes a new release's folder from today's build. README.md has the steps."""
import hashlib
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import golden_bytes
import promises
from running import (BUILD, CHECKOUT, EMBEDDED, GAME, HEADER_FOLDERS, RELEASE, Server, parse_commented, play, play_game,
                     prototypes, run)
from topics import TOPICS

TARGETS = (GAME.name, EMBEDDED.name, "earshot_cli", "earshot-server", "earshot-bots", "stored_save_test")
# Keys that are those of another place, where they may be used instead.
SHARED_KEYS = {r"^parts\.\*\.(?=\w+[.[])": "", r"^mix_presets\.\*\.(?!like)": "mix.", r"^npcs\[\]": "archetypes.*",
               r"^props\[\]": "prop_kinds.*"}


def keys_in(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            for name in (f"{path}.{key}".lstrip("."), f"{path}.*"):
                yield name
                yield from keys_in(inner, name)
    for inner in value if isinstance(value, list) else []:
        yield from keys_in(inner, f"{path}[{inner.get('do', '') if isinstance(inner, dict) else ''}]")


def spellings(key):
    yield key
    for pattern, other in SHARED_KEYS.items():
        yield (key := re.sub(pattern, other, key))


def unused():
    """What the files that people write do not yet use."""
    for topic, name in (("world", "world.json"), ("scene", "scene.json"), ("settings", "server.json")):
        used = set(keys_in(parse_commented((RELEASE / name).read_text())))
        for key in TOPICS[topic]():
            if not re.search(r" |\]$|^script\[\]|^include$|\$schema", key) and used.isdisjoint(spellings(key)):
                yield f"{name} does not use {key}"
    games = "".join(source.read_text() for source in RELEASE.glob("*.c"))
    for function in prototypes(RELEASE.glob("include/earshot/*.h")):
        if re.sub(r"_\d+_\d+$", "", function) + "(" not in games:  # a macro adds the version
            yield f"neither game.c nor embedded.c calls {function}"


def record_the_game():
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(RELEASE, Path(scratch, "copy"))
        with Server("--record", "new.earshot", folder=folder) as server:
            world = folder / "world.json"
            brighter = re.sub(r'("ambient_light": )[\d.]+', r"\g<1>0.75", world.read_text())
            box = '{"min": [-9, 0, -9], "max": [-8.5, 1, -8.5]}'
            world.write_text(brighter.replace('"boxes": [', f'"boxes": [{box},', 1))
            server.wait_for("tuning")
            play_game(server)
            server.process.send_signal(signal.SIGINT)
            server.wait_for("stopped")
        shutil.copy(folder / "new.earshot", RELEASE / "match.earshot")


def record_a_loaded_match():
    with tempfile.TemporaryDirectory() as scratch:
        play(EMBEDDED, scratch)
        shutil.copy(Path(scratch, "match.2.earshot"), RELEASE / "loaded.earshot")


def summarise(name, *words):
    summary = json.loads(run("earshot", *words, "--json"))
    summary.pop("warnings", None)  # whose wording may change
    (RELEASE / name).write_text(json.dumps(summary) + "\n")


def main():
    if (RELEASE / "SHA256SUMS").exists():
        sys.exit(f"{RELEASE.name} is frozen. Start a new folder.")
    for folder in HEADER_FOLDERS:
        shutil.copytree(folder, RELEASE / "include", dirs_exist_ok=True)
    subprocess.run(["cmake", CHECKOUT, "-B", BUILD, "--log-level=WARNING"], check=True)
    subprocess.run(["cmake", "--build", BUILD, "--target", *TARGETS], check=True)
    if missing := list(unused()):
        sys.exit("\n".join(missing))

    (RELEASE / "soname.txt").write_text("".join(
        f"{(BUILD / 'lib' / name).readlink()}\n" for name in ("libearshot.so", "libearshot-server.so")))
    (RELEASE / "wire.txt").write_text(golden_bytes.text())
    run("earshot", "bake", "level.json", "--out", "level.baked")
    record_the_game()
    record_a_loaded_match()
    subprocess.run([BUILD / "tests/bin/stored_save_test", "--write", RELEASE], check=True)
    summarise("world.summary.json", "check", "world.json")
    for path in RELEASE.glob("*.earshot"):
        summarise(f"{path.stem}.summary.json", "replay", path.name)
    (RELEASE / "promises").mkdir(exist_ok=True)
    for topic, find in TOPICS.items():
        promises.write(RELEASE / "promises" / f"{topic}.txt", find())
    files = sorted(path for path in RELEASE.rglob("*") if path.is_file())
    (RELEASE / "SHA256SUMS").write_text("".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(RELEASE)}\n" for path in files))


if __name__ == "__main__":
    main()
