"""The page's numbers are the headers', and its worked examples are what its rules give."""
import os
import re
import unittest

import page
from wire import write_delta, write_record

HEADERS = "".join(path.read_text() for path in sorted((page.PATH.parent / "include" / "earshot").glob("*.h")))


def constants_of(enum):
    if enum == "EarshotStatus":
        return re.findall(r"\bX\((\d+), (\w+),", HEADERS)
    body = re.search(rf"^enum {enum} {{(.*?)^}}", HEADERS, flags=re.M | re.S)[1]
    return [(number, name) for name, number in re.findall(r"^ +(\w+) = (\d+)", body, flags=re.M)]


def row_for(fields, enum):
    constants = constants_of(enum.strip("`"))
    prefix = os.path.commonprefix([name for _, name in constants]).rfind("_") + 1
    numbers = ", ".join(f"{number} `{name[prefix:].lower()}`" for number, name in constants)
    return f"| {fields} | {enum} | {numbers} |"


class Page(unittest.TestCase):
    def test_its_numbers_are_those_of_the_headers(self):
        current = page.TEXT
        for fields, enum, _ in page.table("Numbers"):
            current = re.sub(rf"^\|.*\| {enum} \|.*$", row_for(fields, enum), current, flags=re.M)
        if os.environ.get("EARSHOT_UPDATE"):
            page.PATH.write_text(current, encoding="utf-8")
        else:
            self.assertEqual(page.TEXT.splitlines(), current.splitlines(), "run: EARSHOT_UPDATE=1 ctest -R python/page")

    def test_its_examples_follow_from_its_rules(self):
        impact, pose = map(bytes.fromhex, re.findall(r"^    ([0-9a-f ]+)$", page.TEXT, flags=re.M)[:2])
        loud = page.NUMBERS["EarshotLoudness"]["loud"]
        self.assertEqual(impact, write_record("impact", game_id=7, at=[2, 0, -3], loudness=loud))
        self.assertEqual(pose, write_delta("pose", keep=1, actor=1, at=[2, 0, -3]))


if __name__ == "__main__":
    unittest.main()
