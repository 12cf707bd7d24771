"""A client that shares nothing with the SDK: the page's "Transport", "Handshake" and "The state channel"."""
import base64
import os
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import enet
from nacl import bindings as sodium

from page import LAYOUTS
from wire import Fields, Reader, Things, block, read_fields, split_records, varint, write_record

CONTROL, STATE = 0, 1
HELLO, REFUSAL, CHALLENGE, SEALED = 1, 2, 3, 4
MAGIC = b"earshot"
KEY_PREFIX = "earshot-key-1:"
TOKEN_PREFIX = "earshot-token-1:"
MAX_MESSAGE_BYTES = 1140
PATIENCE_S = 60


class Refused(Exception):
    def __init__(self, reader: Reader) -> None:
        assert reader.take(len(MAGIC)) == MAGIC
        self.revisions = (reader.varint(), reader.varint())
        self.status = reader.varint()
        super().__init__(f"refused with status {self.status}")


def unwrap(text: str, prefix: str) -> bytes:
    assert text.startswith(prefix)
    return base64.urlsafe_b64decode(text.strip()[len(prefix):] + "==")


def make_token(key: str, player: str, role: int, team: int = 0, match: str = "", age_s: int = 0) -> str:
    """As a game's backend would."""
    secret, nonce = os.urandom(32), os.urandom(24)
    claims = (secret + varint(int(time.time()) - age_s) + varint(role) + varint(team) + varint(120)
              + block(player.encode()) + block(match.encode()))
    sealed = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(
        claims, TOKEN_PREFIX.encode(), nonce, unwrap(key, KEY_PREFIX))
    return TOKEN_PREFIX + base64.urlsafe_b64encode(secret + nonce + sealed).decode().rstrip("=")


def keyed_hash(key: bytes, data: bytes) -> bytes:
    return sodium.crypto_generichash_blake2b_salt_personal(data, digest_size=32, key=key)


def nonce_of(channel: int, sequence: int) -> bytes:
    return bytes([channel, 0, 0, 0]) + sequence.to_bytes(4, "little") + bytes(4)


class Client:
    """Keeps each record that it is sent in `records`, and the present state in `things`, by the record's name."""

    def __init__(self, port: int, token: str, identity: bytes = b"", revisions: tuple[int, int] = (1, 1)) -> None:
        self.host = enet.Host(None, 1, 2, 0, 0)
        self.peer = self.host.connect(enet.Address(b"127.0.0.1", port), 2)
        self.is_linked = False
        self.identity = identity or os.urandom(16)
        contents = unwrap(token, TOKEN_PREFIX) if token else bytes(32)
        self.secret, ticket = contents[:32], contents[32:]
        self.hello = varint(HELLO) + MAGIC + b"".join(map(varint, revisions)) + os.urandom(32) + block(ticket)
        self.client_key = self.server_key = b""
        self.sent = [0, 0]
        self.accepted = [0, 0]
        self.arrived: set[int] = set()
        self.pose = b""  # a record that goes with each acknowledgement
        self.loses: Callable[[int], bool] = lambda sequence: False
        self.records: dict[str, list[Fields]] = defaultdict(list)
        self.things = {name: Things(layout) for name, layout in LAYOUTS.items() if layout.holds_deltas}

    def join(self, **fields: Any) -> Fields:
        self.wait_for("the link", lambda: self.is_linked)
        self.transmit(CONTROL, self.hello)
        self.wait_for("the challenge", lambda: self.client_key)
        self.command("join", identity=self.identity, **fields)
        return self.wait_for_record("connected")

    def leave(self, status: int) -> None:
        self.peer.disconnect_now(status)
        self.is_linked = False

    def command(self, record: str, /, **fields: Any) -> None:
        self.send(CONTROL, write_record(record, **fields))

    def wait_for(self, what: str, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{what} never came; rejected: {self.records['rejected']}")
            self.service()
        return result

    def wait_for_record(self, record: str, /, **wanted: Any) -> Fields:
        """The first record, or the present thing, that has these fields."""
        source = self.things[record] if record in self.things else self.records[record]
        return self.wait_for(f"{record} with {wanted}", lambda: next(
            (each for each in source if all(each[name] == value for name, value in wanted.items())), None))

    def service(self) -> None:
        event = self.host.service(5)
        if event.type == enet.EVENT_TYPE_CONNECT:
            self.is_linked = True
        elif event.type == enet.EVENT_TYPE_DISCONNECT:
            raise ConnectionError("the server disconnected")
        elif event.type == enet.EVENT_TYPE_RECEIVE:
            self.receive(event.channelID, event.packet.data)

    def transmit(self, channel: int, message: bytes) -> None:
        assert len(message) <= MAX_MESSAGE_BYTES
        self.peer.send(channel, enet.Packet(message, enet.PACKET_FLAG_RELIABLE if channel == CONTROL else 0))

    def send(self, channel: int, records: bytes) -> None:
        self.sent[channel] += 1
        head = varint(SEALED) + varint(self.sent[channel])
        self.transmit(channel, head + sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
            records, head, nonce_of(channel, self.sent[channel]), self.client_key))

    def receive(self, channel: int, message: bytes) -> None:
        assert len(message) <= MAX_MESSAGE_BYTES
        reader = Reader(message)
        kind = reader.varint()
        if kind == REFUSAL:
            raise Refused(reader)
        if kind == CHALLENGE:
            shared = keyed_hash(keyed_hash(self.secret, self.hello), message)
            self.client_key, self.server_key = keyed_hash(shared, b"client"), keyed_hash(shared, b"server")
        elif kind == SEALED:
            sequence = reader.varint()
            self.receive_sealed(channel, sequence, message[:-len(reader.rest)], reader.rest)

    def receive_sealed(self, channel: int, sequence: int, head: bytes, ciphertext: bytes) -> None:
        if channel == CONTROL:
            assert sequence == self.accepted[CONTROL] + 1
        elif sequence <= self.accepted[STATE] or not self.records["connected"] or self.loses(sequence):
            return
        records = sodium.crypto_aead_chacha20poly1305_ietf_decrypt(
            ciphertext, head, nonce_of(channel, sequence), self.server_key)
        self.accepted[channel] = sequence
        for layout, reader in split_records(records):
            if layout.holds_deltas:
                self.things[layout.name].read_deltas(reader)
            else:
                self.records[layout.name].append(read_fields(layout, reader))
        if channel == STATE:
            self.acknowledge(sequence)

    def acknowledge(self, newest: int) -> None:
        self.arrived.add(newest)
        missing = sum(1 << bit for bit in range(32) if newest - 1 - bit not in self.arrived)
        self.send(STATE, write_record("ack", newest=newest, missing=missing) + self.pose)
