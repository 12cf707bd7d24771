"""What today's programs take and give, as promises: flags, JSON output, routes, metrics and the log."""
import json
import re
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from shutil import copytree

from running import CHECKOUT, RELEASE, Server, attempt, run

BRIEFLY = ("--seconds", "0.2", "--json")
SENSELESS = "archetypes.guard.hearing.enabled=false;archetypes.guard.sight.enabled=false"
OUTPUTS = {
    "check": ("check", "world.json", "--json"),
    "probe": ("probe", "world.json", "--pairs", "pairs.txt", "--json"),
    "replay": ("replay", "match.earshot", "--json"),
    "replay --set": ("replay", "match.earshot", "--set", SENSELESS, "--json"),
    "soak": ("soak", "world.json", "--npcs", "2", "--minutes", "0.1", "--json"),
    "bench paths": ("bench", "paths", "world.json", "--pairs", "pairs.txt", *BRIEFLY),
    "bench tick": ("bench", "tick", "world.json", "--players", "2", "--npcs", "2", "--warm-up", "0", *BRIEFLY),
    "bench net": ("bench", "net", "world.json", "--clients", "2", *BRIEFLY),
}
# Whether these appear depends on what the guards do, or on how fast the machine is.
BY_BEHAVIOUR = re.compile(r"replay --set: changes\[\]\.(replayed_s|cause)|earshot-bots: broken\[")
# The phases of a tick and the kinds of shed work follow the code.
LASTING_LABELS = ("state", "reason")


def arguments_of(command):
    program, *words = command.split()
    usage = run(program, *words, "--help")
    needed = re.sub(r"\[.*?\]", "", usage.splitlines()[0].removeprefix(f"usage: {command}"))
    found = {command: {"needs": re.findall(r"(--\S+) \S+", needed) + re.sub(r"--\S+ \S+", "", needed).split()}}
    for flag, value in re.findall(r"^  (--\S+)( [A-Z]\S*)?", usage, re.M):
        found[f"{command} {flag}"] = {"takes_value": bool(value)}
    for place, _ in enumerate(re.findall(r"^  [A-Z]+  ", usage, re.M)):
        found[f"{command} word {place + 1}"] = {}
    return found


def flags():
    subcommands = re.findall(r"^  (\w+(?: \w+)?)  ", run("earshot", "--help"), re.M)
    commands = ["earshot-server", "earshot-bots", *(f"earshot {name}" for name in subcommands)]
    with ThreadPoolExecutor(2) as pool:
        return {name: terms for found in pool.map(arguments_of, commands) for name, terms in found.items()}


def fields_of(value, path):
    kinds = {dict: "object", list: "array", str: "text", bool: "flag", type(None): "null"}
    yield path, {"holds": kinds.get(type(value), "number")}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields_of(inner, path + (" " if path.endswith(":") else ".") + key)
    for inner in value if isinstance(value, list) else []:
        yield from fields_of(inner, f"{path}[]")


def lasting(found):
    return {name: terms for name, terms in found.items() if not BY_BEHAVIOUR.match(name)}


def report_of(*command):
    """Its verdict does not matter here, and may depend on defaults or on how busy the machine is."""
    done = attempt(*command)
    assert done.stdout, f"{command} ended with {done.returncode}:\n{done.stderr}"
    return done.stdout


def outputs():
    found = {}
    for name, words in OUTPUTS.items():
        for line in report_of("earshot", *words).splitlines():
            found.update(fields_of(json.loads(line), f"{name}:"))
    # The reference has the other events.
    for line in report_of("earshot", "run", "scene.json", "--state", "--digest", "--only=npc,belief").splitlines():
        event = json.loads(line)
        found.update(fields_of(event, f"run {event['event']}:"))
    with tempfile.TemporaryDirectory() as folder:
        run("earshot", "replay", "match.earshot", "--record", Path(folder, "today.earshot"))
        verdict = run("earshot", "replay", Path(folder, "today.earshot"), "--verify", "--json")
    found.update(fields_of(json.loads(verdict), "replay --verify:"))
    return lasting(found)


def metrics_in(text):
    found = {f"metric {name}": {"type": kind} for name, kind in re.findall(r"^# TYPE (\w+) (\w+)", text, re.M)}
    for name, labels in re.findall(r"^(\w+)\{(.*)\} ", text, re.M):
        for label, value in re.findall(r'(\w+)="(.*?)"', labels):
            terms = found.setdefault(f"metric {name}{{{label}}}", {"allows": []})
            terms["allows"] += [value] if label in LASTING_LABELS else []
    return found


def log_events_in_source():
    """For those that a short run does not bring about, such as overload."""
    found = {}
    for path in sorted(CHECKOUT.glob("server/**/*.c")):
        for event, rest in re.findall(r'\b(?:LOG|log_to)\([^";]*"(\w+)",(.*?)\);\n', path.read_text(), re.S):
            found[f"log {event}"] = {}
            for field, kind in re.findall(r'\{"(\w+)",\s+\.(text|number)', rest):
                found[f"log {event}: {field}"] = {"holds": kind}
    return found


def visit(served):
    """Bots come and go, and are turned away. Their report is a promise too."""
    bots = ("earshot-bots", "--port", served.port, "--bots", "2", "--quiet", "--seconds", "0.3")
    report = report_of(*bots, "--http-port", served.http_port, "--json", "--key-file=earshot.key", "--match=finals")
    served.wait_for("left")
    assert attempt(*bots).returncode == 1
    served.wait_for("refused")
    return lasting(dict(fields_of(json.loads(report), "earshot-bots:")))


def server():
    found = log_events_in_source()
    with tempfile.TemporaryDirectory() as scratch:
        with Server("--record", "new.earshot", folder=copytree(RELEASE, Path(scratch, "copy"))) as served:
            found |= visit(served)
            for path in ("/", "/healthz", "/readyz", "/metrics"):
                status, media_type, body = served.fetch(path)
                found[f"route {path}"] = {"status": status, "type": media_type}
            found |= metrics_in(body)
            for sent, event in ((signal.SIGHUP, "keys_read"), (signal.SIGUSR1, "recorded"),
                                (signal.SIGTERM, "stopped")):
                served.process.send_signal(sent)
                served.wait_for(event)
            found["exit after SIGTERM"] = {"status": served.process.wait()}
            for line in served.lines():
                if line["event"] in ("ready", "joined", "left", "refused"):
                    found.update(fields_of(line, f"log {line['event']}:"))
    found["exit for wrong usage"] = {"status": attempt("earshot-server", "--no-such-flag").returncode}
    found["exit for bad input"] = {"status": attempt("earshot", "check", "absent.json").returncode}
    return found
