"""The alert rules, and a real Prometheus that watches a real server by them.

The rule for late ticks waits 30 s before it fires. Set EARSHOT_UNTIL_FIRING=1 to wait for that too.
"""
import contextlib
import json
import os
import re
import tempfile
import unittest
import urllib.parse
from pathlib import Path

import yaml
from running import BUILD, CHECKOUT, DEPLOY, background, fetch, output_of, server, wait_for

RULES = DEPLOY / "prometheus/alerts.yml"
RULE_TESTS = CHECKOUT / "tests/deploy/alerts_test.yml"
SERVER, BOTS = BUILD / "bin/earshot-server", BUILD / "bin/earshot-bots"


def rules():
    return yaml.safe_load(RULES.read_text())["groups"][0]["rules"]


@contextlib.contextmanager
def prometheus(target_port):
    """Yields a function that evaluates a query. The settings are those shipped, but for the port and the pace."""
    settings = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    settings["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    settings["rule_files"] = [str(RULES)]
    settings["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{target_port}"]}]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "settings.yml").write_text(yaml.safe_dump(settings))
        with background("prometheus", "--config.file=settings.yml", "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:0", cwd=folder) as logged:
            port, = logged(r'"Listening on" address=127\.0\.0\.1:(\d+)')
            logged("ready to receive")
            yield lambda query: json.loads(
                fetch(port, "/api/v1/query?query=" + urllib.parse.quote(query)))["data"]["result"]


class Monitoring(unittest.TestCase):
    def test_promtool_accepts_the_settings_and_the_rules(self):
        output_of("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
        output_of("promtool", "check", "rules", "--lint=all", "--lint-fatal", RULES)

    def test_each_rule_fires_when_it_should(self):
        output_of("promtool", "test", "rules", RULE_TESTS)
        tested = {case["alertname"] for test in yaml.safe_load(RULE_TESTS.read_text())["tests"]
                  for case in test["alert_rule_test"] if case["exp_alerts"]}
        self.assertEqual(tested, {rule["alert"] for rule in rules()})

    def test_metrics_pass_promtool_and_hold_all_that_the_rules_name(self):
        with server(SERVER, "--max-clients", "2") as (port, http_port):
            with background(BOTS, "--port", port, "--bots", "3", "--seconds", "30"):
                wait_for("a refusal", lambda: re.search(r'"server_full"} [1-9]', fetch(http_port, "/metrics")))
            metrics = fetch(http_port, "/metrics")
        output_of("promtool", "check", "metrics", input=metrics)
        for name in re.findall(r"earshot_\w+", RULES.read_text()):
            self.assertRegex(metrics, rf"(?m)^{name}[ {{]")

    def test_overload_sets_off_the_rule_for_late_ticks(self):
        too_much = ["--npcs", "3000", "--tick-hz", "128", "--threads", "1", "--no-shedding"]
        with contextlib.ExitStack() as match:
            port, http_port = match.enter_context(server("nice", SERVER, *too_much))
            with prometheus(http_port) as query:
                match.enter_context(background(BOTS, "--port", port, "--bots", "20", "--profile", "firefight",
                                               "--seconds", "200"))
                wait_for("a scrape under load", lambda: query("earshot_clients == 20 and earshot_sounds_total > 0"))
                wait_for("the rule to hold", lambda: query('ALERTS{alertname="EarshotLateTicks"}'))
                match.close()  # what has been scraped stays in the rule's window
                if os.environ.get("EARSHOT_UNTIL_FIRING"):
                    print(wait_for("the rule to fire",
                                   lambda: query('ALERTS{alertname="EarshotLateTicks", alertstate="firing"}')))
