#!/usr/bin/python3
"""Struct drift: each binding's sizes, offsets, constants and functions are C's. Usage: drift.py LIBRARY COMPILER"""

import json
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from c_facts import Headers, output

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
INCLUDE = [ROOT / "client-sdk/include", ROOT / "proto/include", ROOT / "server/include"]
LIBRARY, COMPILER = sys.argv[1:3]


def plain(name):
    return name.lower().replace(" earshot", " ").replace("_", "")


def read(description):
    return dict(line.split(" = ") for line in description.splitlines())


def with_full_names(facts, headers):
    """C# calls EARSHOT_GAIT_RUN EarshotGait.Run, and gives a set of flags a None."""
    renamed = {}
    for key, value in facts.items():
        if key.startswith("constant") and "." in key:
            enum, member = key.split()[1].split(".")
            names = [name for name in headers.enums.get(enum, headers.enums[""]) if plain(name).endswith(plain(member))]
            if not names and (member, value) == ("None", "0"):
                continue
            key = f"constant {min(names, key=len)}" if names else key
        renamed[key] = value
    return renamed


def differences(headers, facts, without=()):
    ours = {plain(key): str(value) for key, value in headers.facts.items() if key.split()[0] not in without}
    theirs = {plain(key): value for key, value in with_full_names(facts, headers).items()}
    return {key: f"C has {ours.get(key)}, the binding {theirs.get(key)}"
            for key in ours.keys() | theirs.keys() if ours.get(key) != theirs.get(key)}


class Drift(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.headers = Headers(COMPILER, INCLUDE)
        cls.csharp = read(output(HERE / "csharp/on_mono.sh", LIBRARY, "describe"))
        cls.lua = read(output("luajit", HERE / "lua/describe.lua", LIBRARY))

    def each_binding(self, headers):
        # LuaJIT reads C's own words for types, and cannot be asked for them.
        return differences(headers, self.csharp), differences(headers, self.lua, without=("type", "signature"))

    def after_editing(self, header, old, new):
        with tempfile.TemporaryDirectory() as folder:
            for source in INCLUDE:
                shutil.copytree(source, folder, dirs_exist_ok=True)
            path = Path(folder, "earshot", header)
            self.assertIn(old, path.read_text())
            path.write_text(path.read_text().replace(old, new, 1))
            return self.each_binding(Headers(COMPILER, [Path(folder)]))

    def test_the_bindings_equal_c(self):
        self.assertEqual(self.each_binding(self.headers), ({}, {}))

    def test_a_header_that_grows_is_noticed(self):
        for header, old, added, symptom in [
            ("commands.h", "} EarshotPose;", "float lean;", "offset pose.lean"),
            ("commands.h", "} EarshotShot;", "float spread;", "size shot"),
            ("events.h", "uint32_t reserved[95];", "EarshotVec3 place;", "offset eventas.place"),
            ("state.h", "EARSHOT_GAIT_WALK =", "EARSHOT_GAIT_SWIM = 99,", "constant gaitswim"),
            ("earshot.h", "EARSHOT_API", "EARSHOT_API void earshot_dance(void);", "function dance"),
        ]:
            for found in self.after_editing(header, old, f"{added} {old}"):
                self.assertIn(symptom, found)

    def test_a_changed_type_is_noticed(self):
        self.assertIn("type meter.awareness", self.after_editing("state.h", "float awareness", "int32_t awareness")[0])

    def test_the_unity_package_is_whole(self):
        package = ROOT / "client-sdk/bindings/csharp"
        manifest = json.loads((package / "package.json").read_text())
        self.assertIn(f"project(Earshot VERSION {manifest['version']} ", (ROOT / "CMakeLists.txt").read_text())
        self.assertTrue(all(list((package / sample["path"]).glob("*.cs")) for sample in manifest["samples"]))
        self.assertTrue(json.loads((package / "Runtime/Earshot.asmdef").read_text())["allowUnsafeCode"])
        self.assertEqual([meta for meta in package.rglob("*.meta") if not meta.with_suffix("").exists()], [])


unittest.main(argv=sys.argv[:1])
