"""The page's "Encodings" and "Deltas": bytes to dictionaries of fields, and back."""
import math
from collections.abc import Iterator
from typing import Any

from page import LAYOUTS, LAYOUTS_BY_TYPE, Field, Layout

Fields = dict[str, Any]
WORD = 2**32
GONE = 3


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def signed(number: int) -> int:
    return (number + WORD // 2) % WORD - WORD // 2


def zigzag(number: int) -> bytes:
    return varint((signed(number) << 1) ^ (signed(number) >> 31))


def block(data: bytes) -> bytes:
    return varint(len(data)) + data


class Reader:
    def __init__(self, data: bytes) -> None:
        self.rest = data

    def take(self, count: int) -> bytes:
        if count > len(self.rest):
            raise ValueError("the message is cut short")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def varint(self) -> int:
        byte = self.take(1)[0]
        return byte if byte < 128 else byte & 127 | self.varint() << 7

    def zigzag(self) -> int:
        number = self.varint()
        return (number >> 1) ^ -(number & 1)

    def block(self) -> bytes:
        return self.take(self.varint())


def to_number(field: Field, value: Any) -> int:
    if field.kind == "id":
        return (value << 1 | value >> 31) % WORD
    return int(math.copysign(abs(value) * field.steps + 0.5, value))


def from_number(field: Field, number: int) -> float:
    if field.kind == "id":
        return (number >> 1 | number << 31) % WORD
    value = signed(number) / field.steps if field.kind == "real" else number
    if not field.low <= value <= field.high:
        raise ValueError(f"{field.name} is {value}, outside the page's range")
    return value


def values(layout: Layout, given: Fields) -> Iterator[tuple[Field, Any]]:
    """Every value of a record in order, with arrays laid flat and zeroes for what is not given."""
    if unknown := given.keys() - {field.name for field in layout.fields}:
        raise KeyError(f"{layout.name} has no {unknown}")
    for field in layout.fields:
        value = given.get(field.name, [0] * field.count or {"text": "", "bytes": b""}.get(field.kind, 0))
        yield from ((field, each) for each in (value if field.count else [value]))


def write_value(field: Field, value: Any) -> bytes:
    if field.kind in ("text", "bytes"):
        return block(value.encode() if field.kind == "text" else value)
    return (zigzag if field.kind == "real" else varint)(to_number(field, value))


def read_value(field: Field, reader: Reader) -> Any:
    if field.kind in ("text", "bytes"):
        data = reader.block() if reader.rest else b""
        return data.decode() if field.kind == "text" else data
    return from_number(field, (reader.zigzag if field.kind == "real" else reader.varint)() if reader.rest else 0)


def gather(layout: Layout, next_value) -> Fields:
    return {field.name: [next_value(field) for _ in range(field.count)] if field.count else next_value(field)
            for field in layout.fields}


def write_record(record: str, /, **given: Any) -> bytes:
    layout = LAYOUTS[record]
    return varint(layout.type) + block(b"".join(write_value(*each) for each in values(layout, given)))


def write_delta(record: str, /, keep: int = 0, **given: Any) -> bytes:
    """A record of one delta that starts from zeroes."""
    layout = LAYOUTS[record]
    row = [(field.is_key, to_number(field, value)) for field, value in values(layout, given)]
    key = b"".join(varint(number) for is_key, number in row if is_key)
    numbers = [number for is_key, number in row if not is_key]
    mask = sum(1 << bit for bit, number in enumerate(numbers) if number)
    changes = b"".join(zigzag(number) for number in numbers if number)
    return varint(layout.type) + block(key + varint(4 * keep + 8 * mask) + changes)


def split_records(data: bytes) -> Iterator[tuple[Layout, Reader]]:
    reader = Reader(data)
    while reader.rest:
        record_type, body = reader.varint(), reader.block()
        if record_type in LAYOUTS_BY_TYPE:
            yield LAYOUTS_BY_TYPE[record_type], Reader(body)


def read_fields(layout: Layout, reader: Reader) -> Fields:
    return gather(layout, lambda field: read_value(field, reader))


class Things:
    """All the things of one layout, as its deltas leave them."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.key_length = sum(field.is_key for field in layout.fields)
        self.row_length = sum(field.count or 1 for field in layout.fields if not field.is_key)
        self.latest: dict[tuple[int, ...], Fields] = {}
        self.slots: dict[tuple[int, ...], dict[int, list[int]]] = {}
        self.bases_used: set[int] = set()

    def __iter__(self) -> Iterator[Fields]:
        return iter(self.latest.values())

    def read_deltas(self, reader: Reader) -> None:
        while reader.rest:
            key = tuple(reader.varint() for _ in range(self.key_length))
            head = reader.varint()
            base, keep, mask = head & 3, head >> 2 & 1, head >> 3
            changes = {bit: reader.zigzag() for bit in range(mask.bit_length()) if mask >> bit & 1}
            self.bases_used.add(base)
            if base == GONE:
                self.latest.pop(key, None)
                self.slots.pop(key, None)
            else:
                self.change(key, base, keep, changes)

    def change(self, key: tuple[int, ...], base: int, keep: int, changes: dict[int, int]) -> None:
        slots = self.slots.setdefault(key, {})
        start = slots[base] if base else [0] * self.row_length
        row = [(number + changes.get(bit, 0)) % WORD for bit, number in enumerate(start)]
        if keep:
            slots[2 if base == 1 else 1] = row
        numbers = iter([*key, *row])
        self.latest[key] = gather(self.layout, lambda field: from_number(field, next(numbers)))
