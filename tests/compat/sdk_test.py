"""A game that was written against a release still builds, and one that was built against it still runs."""
import os
import re
import tempfile
import unittest

from running import BUILD, EMBEDDED, HEADER_FOLDERS, RELEASE, Server, play, play_game, prototypes

from c_facts import Headers, output

CC = os.environ.get("CC", "cc")
HEADERS = set(RELEASE.glob("include/earshot/*.h"))
SERVER_HEADERS = {path for path in HEADERS if path.stem in ("level", "server")}
HEADERS_OF = {"libearshot": HEADERS - SERVER_HEADERS, "libearshot-server": SERVER_HEADERS}
PROTOTYPES = prototypes(HEADERS)


def compile_with_todays_headers(source):
    output(CC, "-std=c11", "-xc", "-fsyntax-only", "-Werror", "-Wno-deprecated-declarations",
           *(f"-I{folder}" for folder in HEADER_FOLDERS), "-", text=source)


def may_differ(fact, then, now, today):
    """A struct with a `size` may grow at its end, also inside an event, which has a reserve for that."""
    kind, name = fact.split()
    struct, _, member = name.partition(".")
    if member == "reserved":
        return True
    if kind == "size":
        may_grow = f"offset {struct}.size" in today or struct == "EarshotSoundEvent"  # which ends in a hint
        return may_grow and now is not None and now > then
    return kind == "type" and struct in ("EarshotEventas", "EarshotSoundEvent") and now is not None


class Sdk(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.facts = Headers(CC, [RELEASE / "include"]).facts, Headers(CC, HEADER_FOLDERS).facts

    def test_structs_and_constants_are_as_they_were(self):
        then, today = self.facts
        self.assertIn("offset EarshotPose.at", then)
        for fact, value in then.items():
            if today.get(fact) != value and not may_differ(fact, value, today.get(fact), today):
                with self.subTest(fact):
                    self.fail(f"was {value}, and is {today.get(fact)}")

    def test_no_new_field_hides_in_what_was_padding(self):
        then, today = self.facts
        for fact in today.keys() - then.keys():
            struct = re.fullmatch(r"offset (\w+)\.\w+", fact)
            if struct and f"offset {struct[1]}.size" in then and f"offset {struct[1]}.reserved" not in then:
                self.assertGreaterEqual(today[fact], then[f"size {struct[1]}"], fact)

    def test_functions_are_declared_as_they_were(self):
        self.assertIn("earshot_create", PROTOTYPES)
        uses = "".join(f"__typeof__({name}) *use_{name};\n" for name in PROTOTYPES)
        top = "server" if SERVER_HEADERS else "earshot"
        compile_with_todays_headers(f"#include <earshot/{top}.h>\n" + uses + "\n".join(PROTOTYPES.values()))

    def test_the_shared_and_static_libraries_export_them_under_the_same_name(self):
        for soname in (RELEASE / "soname.txt").read_text().split():
            library = soname.partition(".")[0]
            shared, static = BUILD / f"lib/{library}.so", BUILD / f"lib/{library}.a"
            self.assertIn(f"soname: [{soname}]", output("readelf", "-d", shared))
            for words in (["--dynamic", shared], ["--extern-only", static]):
                exported = set(re.findall(r" T (\w+)", output("nm", "--defined-only", *words)))
                self.assertEqual(prototypes(HEADERS_OF[library]).keys() - exported, set())

    def test_the_games_build_with_todays_headers(self):
        for source in RELEASE.glob("*.c"):
            compile_with_todays_headers(source.read_text())

    def test_the_game_as_it_was_built_plays_with_todays_library_and_server(self):
        with Server() as server:
            self.assertEqual(play_game(server), "played\n")

    @unittest.skipUnless(SERVER_HEADERS, "this release had no server library")
    def test_the_embedded_game_as_it_was_built_plays_its_baked_level_with_todays_libraries(self):
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(play(EMBEDDED, folder), "played\n")


if __name__ == "__main__":
    unittest.main()
