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
from running import BUILD, CHECKOUT, HEADER_FOLDERS, RELEASE, Server, parse_commented, play_game, run
from topics import TOPICS


def keys_in(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            for name in (f"{path}.{key}".lstrip("."), f"{path}.*"):
                yield name
                yield from keys_in(inner, name)
    for inner in value if isinstance(value, list) else []:
        yield from keys_in(inner, f"{path}[{inner.get('do', '') if isinstance(inner, dict) else ''}]")


def unused():
    """What the files that people write do not yet use. An NPC's or a prop's keys may be used by its kind."""
    for topic, name in (("world", "world.json"), ("scene", "scene.json"), ("settings", "server.json")):
        used = set(keys_in(parse_commented((RELEASE / name).read_text())))
        for key in TOPICS[topic]():
            by_kind = key.replace("npcs[]", "archetypes.*").replace("props[]", "prop_kinds.*")
            if not re.search(r" |\]$|^script\[\]|^include$|\$schema", key) and not {key, by_kind} & used:
                yield f"{name} does not use {key}"
    game = (RELEASE / "game.c").read_text()
    for header in RELEASE.glob("include/earshot/*.h"):
        for function in re.findall(r"^EARSHOT_API [^(]*?(\w+)\(", header.read_text(), re.M):
            if f"{function}(" not in game:
                yield f"game.c does not call {function}"


def record_the_game():
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(RELEASE, Path(scratch, "copy"))
        with Server("--record", "new.earshot", folder=folder) as server:
            world = folder / "world.json"
            world.write_text(re.sub(r'("ambient_light": )[\d.]+', r"\g<1>0.75", world.read_text()))
            server.wait_for("tuning")
            play_game(server)
            server.process.send_signal(signal.SIGINT)
            server.wait_for("stopped")
        shutil.copy(folder / "new.earshot", RELEASE / "match.earshot")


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
    subprocess.run(["cmake", "--build", BUILD, "--target", f"game-{RELEASE.name}"], check=True)
    if missing := list(unused()):
        sys.exit("\n".join(missing))

    (RELEASE / "soname.txt").write_text(f"{(BUILD / 'lib/libearshot.so').readlink()}\n")
    (RELEASE / "wire.txt").write_text(golden_bytes.text())
    record_the_game()
    subprocess.run([BUILD / "tests/bin/stored_save_test", "--write", RELEASE], check=True)
    summarise("world.summary.json", "check", "world.json")
    summarise("match.summary.json", "replay", "match.earshot")
    (RELEASE / "promises").mkdir(exist_ok=True)
    for topic, find in TOPICS.items():
        promises.write(RELEASE / "promises" / f"{topic}.txt", find())
    files = sorted(path for path in RELEASE.rglob("*") if path.is_file())
    (RELEASE / "SHA256SUMS").write_text("".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(RELEASE)}\n" for path in files))


if __name__ == "__main__":
    main()
