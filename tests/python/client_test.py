"""The page is enough: a client written from it plays against a real server that has a key."""
import math
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import STATE, Client, Refused, make_token
from page import NUMBERS
from wire import write_delta

PROGRAMS = Path(os.environ["EARSHOT_PROGRAMS"])
SELF = 1
ROLE, STATUS, LEVEL = NUMBERS["EarshotRole"], NUMBERS["EarshotStatus"], NUMBERS["EarshotAlertLevel"]


def earshot(*arguments):
    return subprocess.check_output([PROGRAMS / "earshot", *arguments], text=True, timeout=60)


def name_in(client, table, text):
    return client.wait_for_record("name", table=NUMBERS["EarshotTable"][table], text=text)["name"]


def stand(client, at):
    """Poses are unreliable, so this one goes in every state message until the server has acknowledged one."""
    client.pose = write_delta("pose", actor=SELF, at=at, facing=[1, 0, 0])
    before = client.sent[STATE]
    client.wait_for("an acknowledgement", lambda: any(ack["newest"] > before for ack in client.records["ack"]))


class AgainstAServer(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.key_file = Path(folder.name) / "earshot.key"
        earshot("token", "--new-key", self.key_file)
        self.key = self.key_file.read_text()
        self.start_server()

    def start_server(self):
        server = subprocess.Popen(
            [PROGRAMS / "earshot-server", Path(__file__).with_name("yard.json"), "--port", "0", "--http-port", "0",
             "--key-file", self.key_file, "--match", "finals", "--seconds", "250"], stderr=subprocess.PIPE, text=True)
        self.addCleanup(server.communicate)
        self.addCleanup(server.kill)
        self.port = int(re.search(r"UDP port (\d+)", server.stderr.readline())[1])
        self.assertTrue(any("ready" in line for line in server.stderr))

    def token(self, role="player", **claims):
        return make_token(self.key, "ada", ROLE[role], **{"match": "finals", **claims})

    def refusal(self, token, **options):
        with self.assertRaises(Refused) as caught:
            Client(self.port, token, **options).join()
        return caught.exception

    def test_a_player_makes_a_sound_and_gets_a_reaction_and_a_hint(self):
        client = Client(self.port, earshot(
            "token", "--key-file", self.key_file, "--match", "finals", "--player", "ada", "--team", "3"))
        connected = client.join()
        self.assertEqual((connected["role"], connected["team"], connected["tick_hz"]), (ROLE["player"], 3, 30))
        stand(client, [0, 0, 0])
        guard = client.wait_for_record("actor", name=name_in(client, "npcs", "guard"))
        self.assertEqual((guard["at"], guard["alert"]), ([8, 0, 0], LEVEL["idle"]))

        client.command("impact", game_id=7, at=[6, 0, -3], loudness=NUMBERS["EarshotLoudness"]["loud"])
        alert = client.wait_for_record("alert", npc=guard["id"])
        self.assertEqual((alert["previous"], alert["cause"]), (LEVEL["idle"], NUMBERS["EarshotCause"]["sound"]))
        self.assertGreater(alert["level"], LEVEL["idle"])

        # It comes to look, and its steps and words come with a hint that follows it.
        client.wait_for("a nearer guard", lambda: client.wait_for_record("actor", id=guard["id"])["at"][0] < 7)
        client.wait_for_record("sound", **{"sound.emitter": guard["id"]})
        hint = client.wait_for_record("hint", listener=SELF, emitter=guard["id"])
        self.assertEqual(hint["relation"], NUMBERS["EarshotRelation"]["enemy"])
        self.assertLess(hint["bucket"], NUMBERS["EarshotBucket"]["none"])
        spreading_db = 20 * math.log10(math.dist(hint["acoustics.apparent_at"], [0, 1.6, 0]))
        self.assertAlmostEqual(hint["acoustics.loss_db"], spreading_db, delta=1.5)
        self.assertEqual(client.records["rejected"], [])

    def test_a_host_that_loses_messages_still_follows_the_deltas(self):
        client = Client(self.port, self.token("host"))
        client.loses = lambda sequence: sequence % 3 == 0
        self.assertEqual(client.join()["role"], ROLE["host"])
        client.command("spawn", actor=5, kind=NUMBERS["EarshotKind"]["npc"], at=[-8, 0, 4], facing=[0, 0, 1])
        client.command("set_post", npc=5, at=[-8, 0, 7], facing=[0, 0, 1])
        client.wait_for("its arrival", lambda: math.dist(client.wait_for_record("actor", id=5)["at"], [-8, 0, 7]) < 0.6)
        client.command("remove", actor=5)
        client.wait_for("its removal", lambda: all(actor["id"] != 5 for actor in client.things["actor"]))
        self.assertEqual(client.things["actor"].bases_used, {0, 1, 2, 3})

    def test_a_command_beyond_the_role_is_rejected(self):
        client = Client(self.port, self.token())
        client.join(role=ROLE["host"])
        client.command("spawn", actor=5)
        self.assertEqual(client.wait_for_record("rejected", command="spawn")["reason"], STATUS["beyond_role"])

    def test_a_player_resumes_with_its_identity(self):
        token = self.token()
        first = Client(self.port, token)
        self.assertEqual(first.join()["resumed"], 0)
        stand(first, [-3, 0, 2.5])
        first.leave(STATUS["connection_lost"])
        connected = Client(self.port, token, identity=first.identity).join()
        self.assertEqual((connected["resumed"], connected["at"]), (1, [-3, 0, 2.5]))

    def test_refusals_give_their_reasons(self):
        self.assertEqual(self.refusal("").status, STATUS["token_missing"])
        self.assertEqual(self.refusal(self.token(age_s=1000)).status, STATUS["token_expired"])
        self.assertEqual(self.refusal(self.token(match="heats")).status, STATUS["token_for_another_match"])
        refusal = self.refusal(self.token(), revisions=(900, 901))
        self.assertEqual((refusal.status, refusal.revisions[0]), (STATUS["wrong_revision"], 1))


if __name__ == "__main__":
    unittest.main()
