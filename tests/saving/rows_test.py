#!/usr/bin/env python3
"""Every member of a struct that is saved has a row, if only to say that it is not. See server/save/fields.h."""
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TABLE = re.compile(r"\b(\w+)(?: \{[^{}]*\})? Self;\s*static const SavedField ROWS\[\] = \{(.*?)\};(.*?)\n\}", re.S)
ROW = re.compile(r'\bSAVED_AS\("[^"]*", ([\w.]+)|\bSAVED_LIST\(([\w.]+), ([\w.]+)|SAVED\w*\(([\w.]+)')


def code_of(path):
    return re.sub(r"//.*|^#.*|^ +[A-Z]+\(X\)$", "", path.read_text(), flags=re.M)


def body_of(name, code):
    """What lies between the struct's braces, without the insides of anything nested."""
    found = re.search(r"\bstruct " + name + r" \{((?:[^{}]|\{[^{}]*\})*)\}", code)
    return found and re.sub(r"\{[^{}]*\}", " ", found[1])


def members_of(body):
    """Pairs of a type's last word and a name."""
    for declaration in re.sub(r"\[[^]]*\]|(?<=ARRAY|.LIST)\([^)]*\)|(?<=\))\([^)]*\)", " ", body).split(";")[:-1]:
        first, *others = (re.findall(r"\w+", part) for part in declaration.split(","))
        yield from ((first[-2], words[-1]) for words in [first, *others])


def without_rows(body, rows, code, prefix=""):
    for type_name, name in members_of(body):
        path = prefix + name
        if path not in rows and any(row.startswith(path + ".") for row in rows):
            yield from without_rows(body_of(type_name, code), rows, code, path + ".")
        elif path not in rows:
            yield path


def check(source, headers):
    """For each table, its struct's name and the members that it lacks."""
    for table in TABLE.finditer(source):
        if "ARCHIVE_FIELDS(archive, ROWS," in table[3]:
            rows = {member for row in ROW.findall(table[2]) for member in row}
            body = body_of(table[1], table[0] + source + headers) if table[1] != "Self" else table[0].split("}")[0][6:]
            if table[1] == "Sim":  # each part of it has a table of its own
                body = re.sub(r"struct \w+ \*\w+;", "", body)
            yield table[1], list(without_rows(body, rows, source + headers))


class Rows(unittest.TestCase):
    def test_no_member_is_forgotten(self):
        headers = "".join(code_of(path) for path in sorted(ROOT.glob("server/**/*.h")))
        tables = 0
        for path in ROOT.glob("server/**/*.c"):
            source = code_of(path)
            checked = list(check(source, headers))
            self.assertEqual(len(checked), source.count("ARCHIVE_FIELDS("), f"{path} has a table of another form")
            tables += len(checked)
            for struct, missing in checked:
                with self.subTest(file=str(path.relative_to(ROOT)), struct=struct):
                    self.assertEqual(missing, [], "these members have no row")
        self.assertGreater(tables, 40)

    def test_one_that_is_forgotten_is_found(self):
        source = """
typedef struct Inner { float x, y; } Inner;
typedef struct Outer { bool a, b; Inner inner; ARRAY(const char *) words; int counts[2 * N]; void (*hook)(int); } Outer;
void archive_outer(Archive *archive, void *outer)
{
    typedef Outer Self;
    static const SavedField ROWS[] = {SAVED(a, AS_FLAG), SAVED_AS("x", inner.x, AS_NUMBER), NOT_SAVED(words)};
    ARCHIVE_FIELDS(archive, ROWS, outer);
}"""
        self.assertEqual(list(check(source, "")), [("Outer", ["b", "inner.y", "counts", "hook"])])


if __name__ == "__main__":
    unittest.main()
