"""What deploy/package made, and `cmake --install`, unpacked outside the checkout."""
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from running import BUILD, CHECKOUT, output_of, server

PACKAGES = CHECKOUT / "build/packages"
# Runs a command where the checkout is an empty folder.
WITHOUT_CHECKOUT = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"',
                    CHECKOUT]


def package(pattern):
    found, = PACKAGES.glob(pattern)
    return found


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


def packages_needed_by(binary):
    needed = re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "--dynamic", binary))
    return {"earshot-sdk" if name.startswith("libearshot") else
            output_of("dpkg-query", "--search", f"*-linux-gnu/{name}").split(":")[0] for name in needed}


class Packages(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def unpack_debs(self, pattern="*.deb"):
        for deb in PACKAGES.glob(pattern):
            output_of("dpkg-deb", "--extract", deb, self.scratch / "deb")
        return self.scratch / "deb/usr"

    def unpack_archive(self):
        (self.scratch / "tar").mkdir()
        output_of("tar", "-xf", package("*.tar.gz"), "--strip-components=1", "-C", self.scratch / "tar")
        return self.scratch / "tar"

    def install(self):
        for component in "programs", "sdk", "library":  # each on its own, so that a file in none shows
            output_of("cmake", "--install", BUILD, "--prefix", self.scratch / "first", "--component", component)
        return (self.scratch / "first").rename(self.scratch / "moved")

    def plays(self, prefix, *world):
        hidden = WITHOUT_CHECKOUT
        if subprocess.run([*hidden, "true"]).returncode != 0:
            print("This system allows no mount namespace, so the checkout stays in sight.")
            hidden = []
        alone = {"cwd": self.scratch, "env": {"PATH": "/usr/bin:/bin", "EARSHOT_CACHE_DIR": self.scratch / "cache"}}
        output_of(*hidden, prefix / "bin/earshot", "token", "--new-key", "key", **alone)
        with server(*hidden, prefix / "bin/earshot-server", *world, "--key-file", "key", **alone) as (port, _):
            report = json.loads(output_of(*hidden, prefix / "bin/earshot-bots", "--port", port, "--key-file", "key",
                                          "--bots", "8", "--profile", "firefight", "--seconds", "3", "--json", **alone))
        self.assertEqual(report["joined"], 8)
        self.assertGreater(report["sounds_heard"], 0)
        self.assertGreater(sum(report["hints"].values()), 0)
        self.assertGreater(report["alerts_seen"], 0)

    def test_what_ships_has_no_assertions(self):
        prefix = self.unpack_archive()
        for binary in prefix / "bin/earshot-server", next(prefix.rglob("libearshot.so")):
            self.assertNotIn("__assert_fail", output_of("nm", "--dynamic", binary))

    def test_the_deb_plays_a_gltf_level(self):
        shutil.copy(CHECKOUT / "tests/models/lodge.glb", self.scratch)
        world = {"version": 1, "mesh": {"file": "lodge.glb", "ignore": ["SkyDome"]}}
        (self.scratch / "lodge.json").write_text(json.dumps(world))
        self.plays(self.unpack_debs("earshot_*.deb"), "lodge.json", "--npcs", "4")

    def test_an_install_that_was_moved_plays_the_built_in_world(self):
        self.plays(self.install())

    def test_all_three_hold_the_same_files(self):
        installed = files_in(self.install())
        self.assertIn(Path("include/earshot/earshot.h"), installed)
        self.assertEqual(files_in(self.unpack_debs()), installed)
        self.assertEqual(files_in(self.unpack_archive()), installed)

    def test_each_deb_depends_on_the_libraries_that_it_loads(self):
        prefix = self.unpack_debs()
        for deb, binaries in [("earshot_*.deb", "bin/*"), ("earshot-sdk_*.deb", "**/libearshot.so"),
                              ("earshot-library_*.deb", "**/libearshot-server.so")]:
            depends = {entry.split()[0] for entry in output_of("dpkg-deb", "-f", package(deb), "Depends").split(",")}
            needed = set().union(*map(packages_needed_by, prefix.glob(binaries)))
            self.assertEqual({name for name in depends if not name.endswith("-dev")}, needed)

    def test_systemd_accepts_the_unit_and_finds_it_hardened(self):
        prefix = self.unpack_archive()
        unit = self.scratch / "earshot@match.service"
        text = (prefix / "lib/systemd/system/earshot@.service").read_text()
        unit.write_text(text.replace("ExecStart=", f"ExecStart={prefix}/bin/"))
        # It only warns of a key or a value that it does not know.
        verified = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, timeout=60)
        self.assertEqual((verified.returncode, verified.stderr), (0, ""))
        output_of("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)
