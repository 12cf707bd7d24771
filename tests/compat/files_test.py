"""What users stored with a release opens whole. Nothing here depends on how the guards behave."""
import hashlib
import json
import math
import tempfile
import unittest
from pathlib import Path

import formats
import promises
from running import RELEASE, attempt, parse_commented, run

RECORDINGS = sorted(RELEASE.glob("*.earshot"))


def frozen(name):
    return parse_commented((RELEASE / name).read_text())


class Files(unittest.TestCase):
    def assert_contains(self, today, then):
        found = dict(formats.leaves(today))
        for path, value in formats.leaves(then):
            self.assertEqual(found.get(path, "absent"), value, path)

    def test_the_release_has_not_been_edited(self):
        for line in (RELEASE / "SHA256SUMS").read_text().splitlines():
            digest, name = line.split("  ")
            self.assertEqual(hashlib.sha256((RELEASE / name).read_bytes()).hexdigest(), digest, name)

    def test_the_world_has_all_that_it_had(self):
        today, then = json.loads(run("earshot", "check", "world.json", "--json")), frozen("world.summary.json")
        for corner in ("min", "max"):  # whose last bits follow the maths library
            self.assertLess(math.dist(today[corner], then.pop(corner)), 0.001)
        self.assert_contains(today, then)

    def test_the_scene_plays_to_its_end(self):
        """Its verdict does not count, because its expectations rest on that release's defaults."""
        done = attempt("earshot", "run", "scene.json", "--digest")
        events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
        self.assertEqual(events[-1:], ["digest"], done.stderr)
        self.assertIn("removed", events)  # its last command

    def test_the_settings_mean_what_they_did_as_a_file_and_as_variables(self):
        settings = frozen("server.json")
        del settings["version"]
        run("earshot-server", "--config", "server.json", "--check-config")
        variables = {f"EARSHOT_{key.upper()}": value if isinstance(value, str) else json.dumps(value)
                     for key, value in settings.items() if value is not None}
        for given in ({"EARSHOT_CONFIG": "server.json"}, variables):
            printed = run("earshot-server", "--print-config", variables=given).replace(f"{RELEASE}/", "")
            self.assert_contains(parse_commented(printed), settings)

    def test_the_recordings_have_all_that_they_had(self):
        for path in RECORDINGS:
            summary = json.loads(run("earshot", "replay", path.name, "--json"))
            self.assert_contains(summary, frozen(f"{path.stem}.summary.json"))
        lost = promises.broken(formats.dictionary_of(RELEASE / "match.earshot"), formats.todays_dictionary())
        self.assertEqual(list(lost), [])

    def test_the_recordings_commands_are_all_still_obeyed(self):
        for path in RECORDINGS:
            done = attempt("earshot", "replay", path.name, "--why", "sentry")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertNotIn("skipped", done.stderr)

    def test_a_later_version_is_refused_by_name(self):
        recording = (RELEASE / "match.earshot").read_bytes()
        cases = [(("earshot", "check"), b'{"version": 999, "novelty": 1}'),
                 (("earshot", "run"), b'{"version": 999, "novelty": 1}'),
                 (("earshot-server", "--check-config", "--config"), b'{"version": 999, "novelty": 1}'),
                 (("earshot-server", "--check-config", "--key-file"), b"earshot-key-999:AAAA"),
                 (("earshot", "replay"), recording[:12] + (999).to_bytes(4, "little") + recording[16:])]
        for command, contents in cases:
            with self.subTest(command), tempfile.TemporaryDirectory() as folder:
                Path(folder, "later.json").write_bytes(contents)
                done = attempt(*command, Path(folder, "later.json"))
                self.assertEqual(done.returncode, 1)
                self.assertIn("use a newer Earshot", done.stderr)


if __name__ == "__main__":
    unittest.main()
