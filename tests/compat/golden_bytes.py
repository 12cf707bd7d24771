"""Writes a release's wire.txt with the Python client, which shares no code with the server or the SDK.

A line is a kind, the bytes in hexadecimal, and what they mean as NAME=VALUE.
"""
import base64
from itertools import count

from running import RELEASE

from client import CONTROL, KEY_PREFIX, MAGIC, STATE, TOKEN_PREFIX, keyed_hash, nonce_of, sodium, unwrap
from page import LAYOUTS, NUMBERS
from wire import GONE, block, varint, write_delta, write_record, zigzag

ISSUED_UNIX_S = 1_700_000_000
FOR_136_YEARS_S = 2**32 - 1
REVISION = 1


def line(kind, data, /, **meaning):
    def spell(value):
        if isinstance(value, list):
            return ",".join(map(spell, value))
        return value.hex() if isinstance(value, bytes) else value if isinstance(value, str) else f"{value:.12g}"
    return " ".join([kind, data.hex(), *(f"{name}={spell(value)}" for name, value in meaning.items())])


def counting(first, length):
    return bytes(range(first, first + length))


def value_of(field, sample, number):
    if field.kind in ("text", "bytes"):
        length = int(field.high) if sample == "highest" or field.kind == "bytes" else 3
        return counting(number, length) if field.kind == "bytes" else chr(ord("a") + number % 26) * length
    low, high = round(field.low * field.steps), round(field.high * field.steps)
    typical = 2**31 * (number % 2) + number if field.kind == "id" else 1 + number % high
    return {"lowest": low, "highest": high, "typical": typical}[sample] / (field.steps if field.kind == "real" else 1)


def samples(layout):
    """Neighbours differ, so that a swap shows. The ends of each range show that it has not narrowed."""
    for sample in ("typical", "lowest", "highest"):
        numbers = count(1)

        def value(field):
            found = value_of(field, sample, next(numbers))
            return int(found) if field.kind in ("id", "unsigned") else found
        yield {field.name: [value(field) for _ in range(field.count)] if field.count else value(field)
               for field in layout.fields}


def records():
    for name, layout in LAYOUTS.items():
        for fields in samples(layout):
            data = (write_delta if layout.holds_deltas else write_record)(name, **fields)
            yield line("record", data, is_a=name, **fields)


def deltas():
    """One actor's x, in centimetres, through both slots."""
    for base, keep, change, x in ((0, 1, 100, 1), (1, 1, 50, 1.5), (1, 0, -300, -2), (2, 1, 25, 1.75), (1, 0, 25, 2)):
        yield line("delta", varint(2 * 5) + varint(base + 4 * keep + 8) + zigzag(change), id=5, x=x)
    yield line("delta", varint(2 * 5) + varint(GONE), id=5, x="gone")


def connection():
    key = unwrap(next(text for text in (RELEASE / "earshot.key").open() if text.startswith(KEY_PREFIX)), KEY_PREFIX)
    secret, nonce = counting(1, 32), counting(33, 24)
    claims = (secret + varint(ISSUED_UNIX_S) + varint(NUMBERS["EarshotRole"]["player"]) + varint(3)
              + varint(FOR_136_YEARS_S) + block(b"ada") + block(b"finals"))
    ticket = nonce + sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(claims, TOKEN_PREFIX.encode(), nonce, key)
    text = TOKEN_PREFIX + base64.urlsafe_b64encode(secret + ticket).decode().rstrip("=")
    yield line("token", ticket, text=text, secret=secret, issued=ISSUED_UNIX_S, role=0, team=3,
               valid_s=FOR_136_YEARS_S, player="ada", match="finals")

    revisions = varint(REVISION) * 2
    hello = b"\1" + MAGIC + revisions + counting(64, 32) + block(ticket)
    challenge = b"\3" + varint(REVISION) + counting(96, 32)
    yield line("hello", hello, revision=REVISION, nonce=counting(64, 32))
    yield line("refusal", b"\2" + MAGIC + revisions + varint(46), revision=REVISION, status=46)
    yield line("challenge", challenge, revision=REVISION, nonce=counting(96, 32))

    shared = keyed_hash(keyed_hash(secret, hello), challenge)
    for side in ("client", "server"):
        for channel, sequence in ((CONTROL, 1), (CONTROL, 2), (STATE, 1), (STATE, 70000)):
            head, payload = b"\4" + varint(sequence), write_record("ack", newest=sequence, missing=channel)
            sealed = sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
                payload, head, nonce_of(channel, sequence), keyed_hash(shared, side.encode()))
            yield line("sealed", head + sealed, by=side, channel=channel, sequence=sequence, payload=payload)


def packs():
    def head(sequence):
        return b"\x45" + varint(1) + varint(987654321) + varint(sequence)
    yield line("tables_pack", head(0) + write_record("name", table=0, name=3, text="gunshot"))
    sound = {"sound.listener": 1, "sound.emitter": 7, "sound.kind": 3, "sound.game_id": 41}
    yield line("news_pack", head(1) + write_record("tick", time_ms=1000)
               + write_delta("hint", listener=1, emitter=7, importance=55, bucket=1)
               + write_record("sound", serial=1, **sound) + write_record("alert", npc=7, level=2),
               emitter=7, importance=55, kind="gunshot", game_id=41, level=2)


def text():
    return "".join(f"{each}\n" for part in (connection, records, deltas, packs) for each in part())
