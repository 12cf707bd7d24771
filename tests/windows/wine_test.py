#!/usr/bin/env python3
"""The Windows programs, as a user would unpack and run them. Needs client-sdk/godot/build, which builds both."""
import json
import os
import re
import shutil
import signal
import subprocess
import unittest
import urllib.request
import wave
import zipfile
from concurrent.futures import ThreadPoolExecutor

from rig import BUILD, LINUX, PREFIX, ROOT, UNPACKED, WINDOWS, Case

PART_OF_WINDOWS = {"advapi32", "avrt", "bcrypt", "dbghelp", "gdi32", "iphlpapi", "kernel32", "msimg32", "msvcrt",
                   "ole32", "psapi", "shell32", "user32", "userenv", "winmm", "ws2_32"}
MODELS = ROOT / "tests/models"
FIREFIGHT = ROOT / "tests/scenes/firefight.json"
CTRL_C = signal.SIGINT  # as Wine passes it on


def get(server, path):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"http://127.0.0.1:{server.http_port}{path}", timeout=60) as answer:
        return answer.read().decode()


def needs_beyond_windows(file):
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True)
    needs = set(re.findall(r"dll name: (\S+)", headers.lower()))
    assert "kernel32.dll" in needs
    return needs - {f"{dll}.dll" for dll in PART_OF_WINDOWS}


class Zip(Case):
    def test_it_needs_only_what_windows_has(self):
        files = {file.name for file in (UNPACKED / "bin").iterdir()}
        self.assertLessEqual({"earshot.exe", "earshot-server.exe", "earshot-bots.exe", "earshot-server.dll"}, files)
        for name in files:
            self.assertEqual(needs_beyond_windows(UNPACKED / "bin" / name) - files, set(), name)

    def test_the_sdk_exports_just_its_functions(self):
        subprocess.run([ROOT / "tests/packaging/check_dll.sh", UNPACKED], check=True)

    def test_every_library_brings_its_licence(self):
        for recipe in (ROOT / "tools/windows/recipes").iterdir():
            self.assertIn(b"copyright", (UNPACKED / "licences" / f"{recipe.stem}.txt").read_bytes().lower())


class GodotAddon(Case):
    # As Godot opens an extension: its own folder is searched for what it needs.
    LOADER = b"""#include <windows.h>
        int wmain(int count, wchar_t **words) {
            DWORD folders = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
            HMODULE library = LoadLibraryExW(words[1], NULL, folders);
            return !library || !GetProcAddress(library, "earshot_godot_init");
        }"""

    def test_its_extension_loads_with_only_what_godot_would_export(self):
        with zipfile.ZipFile(ROOT / "build/godot/earshot-godot.zip") as archive:
            archive.extractall(self.folder, [name for name in archive.namelist() if "/bin/linux/" not in name])
        addon = self.folder / "addons/earshot"
        extension, *others = re.findall(r'"(bin/windows/[^"]+)"', (addon / "earshot.gdextension").read_text())
        needs = set().union(*(needs_beyond_windows(addon / file) for file in [extension, *others]))
        self.assertEqual({f"bin/windows/{name}" for name in needs}, set(others))
        loader = self.folder / "load.exe"
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-municode", "-xc", "-", "-o", loader], input=self.LOADER,
                       check=True)
        WINDOWS.run(loader, addon / extension)
        (addon / others[0]).unlink()
        WINDOWS.run(loader, addon / extension, status=1)


class Tools(Case):
    def test_every_scene_holds(self):
        scenes = [scene for scene in (ROOT / "tests/scenes").rglob("*.json") if "worlds" not in scene.parts]
        self.assertGreater(len(scenes), 100)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = {scene: pool.submit(WINDOWS.run, "earshot", "run", scene, "--quiet") for scene in scenes}
        for scene, run in runs.items():
            with self.subTest(scene.stem):
                run.result()

    def test_threads_do_not_change_the_digest(self):
        one, three = (WINDOWS.run("earshot", "run", FIREFIGHT, "--digest", "--threads", count) for count in (1, 3))
        self.assertIn("digest", one.stdout)
        self.assertEqual(one.stdout, three.stdout)

    def test_models_import_as_on_linux(self):
        for name in ("lodge.fbx", "lodge.obj", "gatehouse.gltf", "gatehouse_meshopt.glb", "tetrahedron_draco.glb"):
            with self.subTest(name):
                model = self.folder / f"é {name}"
                shutil.copy(MODELS / name, model)
                here, there = (system.json("earshot", "check", model.name, cwd=self.folder)
                               for system in (LINUX, WINDOWS))
                self.assertEqual(here, there)

    def test_an_error_names_the_file_in_utf8(self):
        self.assertIn("château 音", WINDOWS.run("earshot", "check", self.folder / "none.json", status=1).stderr)

    def test_bakes_are_kept_in_the_local_application_data(self):
        WINDOWS.run("earshot", "bake", "built-in")
        self.assertTrue(list(PREFIX.glob("drive_c/users/*/AppData/Local/earshot/*")))

    def test_a_map_is_drawn(self):
        for name, start in (("é.png", b"\x89PNG\r\n\x1a\n"), ("é.svg", b"<?xml")):
            WINDOWS.run("earshot", "map", "--seconds", 0, "--out", self.folder / name)
            self.assertTrue((self.folder / name).read_bytes().startswith(start))

    def test_a_scene_is_rendered_to_sound(self):
        path = self.folder / "é.wav"
        WINDOWS.run("earshot", "listen", FIREFIGHT, "--listener", "ada", "--out", path)
        with wave.open(str(path)) as sound:
            self.assertGreater(max(memoryview(sound.readframes(sound.getnframes())).cast("h")), 300)


class Matches(Case):
    def write_world(self, range_m):
        """Saved by renaming, as editors do."""
        draft = self.folder / "draft"
        draft.write_text(json.dumps({"version": 1, "archetypes": {"guard": {"sight": {"range_m": range_m}}}}))
        draft.rename(self.folder / "réglages.json")
        shutil.copy(MODELS / "gatehouse_godot.glb", self.folder / "é.glb")
        world = self.folder / "monde é.json"
        if not world.exists():
            world.write_text('{"version": 1, "include": ["réglages.json"], "mesh": {"file": "é.glb"}}')
        return world

    def play(self, system, server, *words):
        report = system.json("earshot-bots", "--port", server.port, "--http-port", server.http_port, "--bots", 6,
                             "--profile", "firefight", "--seconds", 2, "--max-silence", 60, "--quiet", *words)
        self.assertEqual((report["joined"], report["dropped"]), (6, 0))
        self.assertGreater(report["sounds_heard"], 0)
        self.assertGreater(report["server_memory_mb"]["peak"], 0)  # read over HTTP

    def test_the_windows_server_serves_linux_bots(self):
        recording = self.folder / "match é.earshot"
        server = self.serve(WINDOWS, self.write_world(40), "--npcs", 4, "--record", recording)
        self.play(LINUX, server)
        self.assertIn("earshot_ticks_total", get(server, "/metrics"))
        self.assertIn("<html", get(server, "/"))

        self.write_world(15)
        server.expect("changed archetypes.guard.sight.range_m: 40 -> 15")

        for option, port in (("--port", server.port), ("--http-port", server.http_port)):
            words = ["--port", 0, "--http-port", 0, option, port]
            self.assertIn("already in use", WINDOWS.run("earshot-server", *words, status=1).stderr)

        self.assertEqual(server.stop(CTRL_C), 0)
        server.expect('"stopping"')
        WINDOWS.run("earshot", "replay", recording, "--verify")
        self.assertEqual(LINUX.json("earshot", "replay", recording), WINDOWS.json("earshot", "replay", recording))

    def test_the_linux_server_serves_windows_bots(self):
        recording = self.folder / "match é.earshot"
        server = self.serve(LINUX, self.write_world(40), "--npcs", 4, "--record", recording)
        self.play(WINDOWS, server, "--host", "localhost", "--delay", 10)
        self.assertEqual(server.stop(CTRL_C), 0)
        self.assertEqual(LINUX.json("earshot", "replay", recording), WINDOWS.json("earshot", "replay", recording))


class Games(Case):
    def test_the_embedded_example_gets_a_reaction(self):
        self.assertIn("guard", WINDOWS.run("earshot-example-embedded").stdout)

    def test_the_client_examples_play_on_a_linux_server(self):
        server = self.serve(LINUX)
        for example in ("player", "host"):
            WINDOWS.run(f"earshot-example-{example}", server.port)

    def build_game(self):
        """For each system. That for Windows has only the zip to go by."""
        source, linux = ROOT / "tests/library/portable_game.c", BUILD / "lib"
        for command in (
                ["x86_64-w64-mingw32-gcc-posix", f"-L{UNPACKED}/lib", "-o", self.folder / "game.exe"],
                ["cc", f"-L{linux}", f"-Wl,-rpath,{linux}", "-o", self.folder / "game"]):
            subprocess.run([*command, f"-I{UNPACKED}/include", source, "-learshot-server", "-learshot"], check=True)
        for library in (UNPACKED / "bin").glob("*.dll"):
            shutil.copy(library, self.folder)
        return {WINDOWS: self.folder / "game.exe", LINUX: self.folder / "game"}

    def test_bakes_and_saves_carry_over_both_ways(self):
        games = self.build_game()
        for maker, taker in ((LINUX, WINDOWS), (WINDOWS, LINUX)):
            maker.run("earshot", "bake", ROOT / "tests/windows/yard.json", "--out", self.folder / "niveau é 音.baked")
            made = maker.run(games[maker], "save", cwd=self.folder)
            taken = taker.run(games[taker], "load", cwd=self.folder)
            self.assertEqual(made.stderr + taken.stderr, "")  # a bake that did not fit would be a warning
            self.assertEqual(made.stdout.splitlines(), taken.stdout.splitlines())
            alerts = [int(line.split()[1]) for line in taken.stdout.splitlines()]
            self.assertGreater(max(alerts), 0)


if __name__ == "__main__":
    unittest.main()
