"""The zip, unpacked into a folder with an awkward name, and run under a Wine of its own beside the Linux build."""
import atexit
import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EARSHOT_BUILD", ROOT / "build")).resolve()  # for Linux
PATIENCE_S = 300
AWKWARD = "Zoë's château 音"  # no one legacy code page holds it

HOME = Path(tempfile.mkdtemp(prefix="earshot-wine-"))
SETTINGS = {name: value for name, value in os.environ.items() if not name.startswith(("EARSHOT_", "XDG_"))}
SETTINGS |= {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "LC_ALL": "C.UTF-8"}
PREFIX = Path(SETTINGS.setdefault("WINEPREFIX", str(HOME / "wine")))
IS_OUR_PREFIX = PREFIX.is_relative_to(HOME)


@atexit.register
def clean_up():
    if IS_OUR_PREFIX:
        subprocess.run(["wineserver", "--kill"], env=SETTINGS)
        subprocess.run(["wineserver", "--wait"], env=SETTINGS)
    shutil.rmtree(HOME)


def unpack():
    [path] = (ROOT / "build-windows").glob("earshot-*-windows-x64.zip")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(HOME / AWKWARD)
    return HOME / AWKWARD / path.stem


def start_wine():
    """Its services would otherwise start with the first program, and hold that one's pipes open."""
    PREFIX.mkdir(exist_ok=True)
    quiet = {"env": SETTINGS, "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", f"--persistent={PATIENCE_S}"], **quiet)
    subprocess.run(["wine", "wineboot"], check=True, timeout=PATIENCE_S, **quiet)


UNPACKED = unpack()
start_wine()


class System:
    def command(self, program, *words):
        return [*self.program(program), *(self.path(word) if isinstance(word, Path) else str(word) for word in words)]

    def run(self, program, *words, status=0, variables={}, cwd=HOME):
        done = subprocess.run(self.command(program, *words), env=self.settings | variables, cwd=cwd, timeout=PATIENCE_S,
                              stdin=subprocess.DEVNULL, capture_output=True)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == status, f"{done.args} gave {done.returncode}:\n{done.stdout}{done.stderr}"
        return done

    def json(self, program, *words, **options):
        return json.loads(self.run(program, *words, "--json", **options).stdout)


class Windows(System):
    settings = SETTINGS

    def program(self, name):
        folder = UNPACKED if "example" not in str(name) else ROOT / "build-windows"
        return ["wine", self.path(name if isinstance(name, Path) else folder / "bin" / f"{name}.exe")]

    def path(self, path):
        return "Z:" + str(path).replace("/", "\\")


class Linux(System):
    settings = SETTINGS | {"EARSHOT_CACHE_DIR": str(BUILD / "tests/cache")}

    def program(self, name):
        return [str(BUILD / "bin" / name)]  # or `name` itself, where that is a whole path

    def path(self, path):
        return str(path)


WINDOWS, LINUX = Windows(), Linux()


class Server:
    def __init__(self, system, *words):
        command = system.command("earshot-server", *words, "--port=0", "--http-port=0", "--log-format=json",
                                 f"--seconds={PATIENCE_S}")
        self.process = subprocess.Popen(command, env=system.settings, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.lines, self.log = queue.Queue(), []
        threading.Thread(target=self.read_log, daemon=True).start()

    def read_log(self):
        with self.process.stderr:
            for line in self.process.stderr:
                self.lines.put(line)
        self.lines.put(None)

    def expect(self, text):
        """The next entry of the log that holds it."""
        while line := self.lines.get(timeout=PATIENCE_S):
            self.log.append(line.decode())
            if text in self.log[-1]:
                return json.loads(line)
        raise AssertionError(f"the server ended without saying {text}:\n{''.join(self.log)}")

    def stop(self, signal):
        self.process.send_signal(signal)
        return self.process.wait(PATIENCE_S)


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = HOME / AWKWARD / self.id().rpartition(".")[2]
        self.folder.mkdir()

    def serve(self, system, *words):
        server = Server(system, *words)
        self.addCleanup(server.process.wait)
        self.addCleanup(server.process.kill)
        listening = server.expect('"listening"')
        server.port, server.http_port = listening["port"], listening["http_port"]
        server.expect('"ready"')
        return server
