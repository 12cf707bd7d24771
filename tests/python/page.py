"""Reads the tables of PROTOCOL.md, so that what this client knows of the wire is what the page says."""
import re
from dataclasses import dataclass
from pathlib import Path

PATH = Path(__file__).parents[2] / "proto" / "PROTOCOL.md"
TEXT = PATH.read_text(encoding="utf-8")


@dataclass(frozen=True)
class Field:
    name: str
    kind: str  # unsigned, id, real, text or bytes
    low: float = 0
    high: float = 2**32 - 1
    steps: float = 1
    count: int = 0  # 0 where it is no array
    is_key: bool = False


@dataclass(frozen=True)
class Layout:
    type: int
    name: str
    fields: tuple[Field, ...]

    @property
    def holds_deltas(self) -> bool:
        return 16 <= self.type <= 31


def table(heading: str) -> list[list[str]]:
    """The rows of the first table under a heading, without its head."""
    section = re.split(rf"^#+ {heading}$", TEXT, flags=re.M)[1]
    lines = re.search(r"(^\|.*\n)+", section, flags=re.M)[0].splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def parse_range(text: str) -> tuple[float, float]:
    if text.startswith("±"):
        return -float(text[1:]), float(text[1:])
    low, high = text.split("..")
    return float(low), float(high)


def parse_field(text: str) -> Field:
    name, count, form, key = re.fullmatch(r"`(.+)`(?:\[(\d+)\])? ?(.*?)( \(key\))?", text).groups()
    common = {"count": int(count or 0), "is_key": bool(key)}
    form = {"fine": "±1000000 × 1000", "name": f"0..{2**20}", "": f"0..{2**32 - 1}"}.get(form, form)
    if form == "id":
        return Field(name, "id", **common)
    if form.endswith("bytes"):
        return Field(name, "text" if form.startswith("text") else "bytes", high=int(form.split()[-2]), **common)
    span, _, steps = form.partition(" × ")
    return Field(name, "real" if steps else "unsigned", *parse_range(span), float(steps or 1), **common)


def read_layouts() -> dict[str, Layout]:
    rows = {name.strip("`"): (int(number), fields) for number, name, _, fields in table("Records")}
    layouts = {}
    for name, (number, fields) in rows.items():
        if fields.startswith("as in "):
            fields = rows[fields.split("`")[1]][1]
        layouts[name] = Layout(number, name, tuple(parse_field(text) for text in fields.split(", ") if text))
    return layouts


LAYOUTS = read_layouts()
LAYOUTS_BY_TYPE = {layout.type: layout for layout in LAYOUTS.values()}
# As in NUMBERS["EarshotRole"]["host"].
NUMBERS = {enum.strip("`"): {name: int(number) for number, name in re.findall(r"(\d+) `(\w+)`", numbers)}
           for _, enum, numbers in table("Numbers")}
