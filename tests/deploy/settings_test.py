"""The settings in deploy/ are ones that the server takes. It ignores a variable that it does not know."""
import json
import re
import tempfile
import unittest
from pathlib import Path

import yaml
from running import BUILD, DEPLOY, output_of

SERVER = BUILD / "bin/earshot-server"
POD_NAME = "earshot-7qv2x-k9d4m"


def without_comments(text):
    return json.loads(re.sub(r"(?m)(^|\s)//.*", "", text))


def load(path):
    return yaml.safe_load((DEPLOY / path).read_text())


def image_variables():
    line, = re.findall(r"(?m)^ENV (.*)", (DEPLOY / "docker/Dockerfile").read_text())
    return dict(pair.split("=") for pair in line.split())


class Settings(unittest.TestCase):
    def taken(self, arguments, variables):
        """The settings that a server would run with. Each variable must have had its effect."""
        settings = without_comments(output_of(SERVER, *arguments, "--print-config", env=variables))
        for name, value in variables.items():
            if name != "EARSHOT_CACHE_DIR":
                self.assertEqual(str(settings[name.removeprefix("EARSHOT_").lower()]), value)
        with tempfile.TemporaryDirectory() as folder:
            key = Path(folder, "key")
            output_of(BUILD / "bin/earshot", "token", "--new-key", key)
            output_of(SERVER, *arguments, "--key-file", key, "--check-config",
                      env=variables | {"EARSHOT_CACHE_DIR": folder})
        self.assertEqual(settings["listen"], "0.0.0.0")
        return settings

    def test_systemd(self):
        settings = self.taken(["--config", DEPLOY / "systemd/match.json"], {})
        self.assertIsNotNone(settings["key_file"])

    def test_compose(self):
        service = load("docker/compose.yaml")["services"]["match"]
        settings = self.taken([], image_variables() | service["environment"])
        self.assertEqual(settings["key_file"], f"/run/secrets/{service['secrets'][0]}")
        self.assertLess(settings["drain_seconds"], int(service["stop_grace_period"].removesuffix("s")))
        self.assertTrue(service["ports"][0].endswith(f":{settings['port']}/udp"))

    def test_agones(self):
        fleet = load("agones/fleet.yaml")
        game_server = fleet["spec"]["template"]["spec"]
        pod = game_server["template"]["spec"]
        container, = pod["containers"]
        variables = {entry["name"]: entry.get("value", POD_NAME) for entry in container["env"]}
        settings = self.taken(container["args"], image_variables() | variables)
        self.assertTrue(settings["agones"])
        self.assertEqual(Path(settings["key_file"]).parent, Path(container["volumeMounts"][0]["mountPath"]))
        self.assertLess(settings["drain_seconds"], pod["terminationGracePeriodSeconds"])
        self.assertEqual(settings["port"], game_server["ports"][0]["containerPort"])
        self.assertEqual(settings["max_clients"], game_server["counters"]["players"]["capacity"])
        self.assertEqual(load("agones/autoscaler.yaml")["spec"]["fleetName"], fleet["metadata"]["name"])
