"""Runs today's programs on loopback, and ends them again."""
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
BUILD = Path(os.environ.get("EARSHOT_BUILD", CHECKOUT / "build")).resolve()
RELEASE = HERE / os.environ["EARSHOT_RELEASE"]
GAME = BUILD / "tests/bin" / f"game-{RELEASE.name}"
EMBEDDED = GAME.with_name(f"embedded-{RELEASE.name}")
HEADER_FOLDERS = [CHECKOUT / part / "include" for part in ("client-sdk", "proto", "server")]
PATIENCE_S = 120

sys.path += [str(CHECKOUT / "tests/bindings"), str(CHECKOUT / "tests/python")]


def attempt(program, *words, variables=None, text=None):
    return subprocess.run([BUILD / "bin" / program, *map(str, words)], capture_output=True, text=True, cwd=RELEASE,
                          input=text, env=os.environ | (variables or {}), timeout=PATIENCE_S)


def run(program, *words, **options):
    done = attempt(program, *words, **options)
    assert done.returncode == 0, f"{program} {words} ended with {done.returncode}:\n{done.stderr}"
    return done.stdout


def parse_commented(text):
    return json.loads(re.sub(r",(\s*[]}])", r"\1", re.sub(r"(^|\s)//.*", "", text)))


def token(name):
    return re.search(rf"^token \S+ text=(\S+) .*player={name} ", (RELEASE / "wire.txt").read_text(), re.M)[1]


def play(program, where, variables=None):
    return run(program, where, (RELEASE / "earshot.key").read_text(), token("ada"), variables=variables)


def play_game(server, variables=None):
    return play(GAME, server.port, variables)


def prototypes(headers):
    text = "".join(path.read_text() for path in sorted(headers))
    return {name: whole for whole, name in re.findall(r"^(EARSHOT_API [^(]*?(\w+)\([^;]*;)", text, re.M)}


class Server:
    """Serves the frozen world with the frozen key, from `folder`."""

    def __init__(self, *words, folder=RELEASE, variables=None, build=BUILD):
        self.log = tempfile.NamedTemporaryFile("a")
        self.process = subprocess.Popen(
            [build / "bin/earshot-server", "world.json", "--key-file", "earshot.key", "--match", "finals",
             "--port", "0", "--http-port", "0", "--seconds", "250", "--log-format", "json", "--log-level", "debug",
             *words], cwd=folder, stderr=self.log, env=os.environ | (variables or {}))

    def __enter__(self):
        try:
            listening = self.wait_for("listening")
            self.port, self.http_port = listening["port"], listening["http_port"]
            self.wait_for("ready")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.log.close()

    def lines(self):
        return [json.loads(line) for line in Path(self.log.name).read_text().split("\n")[:-1]]

    def wait_for(self, event):
        deadline = time.monotonic() + PATIENCE_S
        while True:
            has_ended = self.process.poll() is not None
            if found := [line for line in self.lines() if line["event"] == event]:
                return found[0]
            assert not has_ended and time.monotonic() < deadline, f'"{event}" was never logged:\n{self.lines()}'
            time.sleep(0.02)

    def fetch(self, path):
        """The status, the media type and the body."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            answer = opener.open(f"http://127.0.0.1:{self.http_port}{path}", timeout=PATIENCE_S)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.headers.get_content_type(), answer.read().decode()
