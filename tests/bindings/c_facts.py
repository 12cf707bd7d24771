"""What the C compiler makes of the public headers. It shares nothing with the generator, which it has to catch out."""

import re
import subprocess
import tempfile
from pathlib import Path


def output(*command, text=None):
    return subprocess.run(command, input=text, check=True, stdout=subprocess.PIPE, text=True, timeout=200).stdout


class Headers:
    """`facts` maps such keys as "offset EarshotPose.at" to values, and `enums` gives each enum's members."""

    def __init__(self, compiler, folders):
        cc = [compiler, "-std=c11", "-xc", *(f"-I{folder}" for folder in folders)]
        source = "".join(f"#include <earshot/{header.name}>\n" for f in folders for header in f.glob("earshot/*.h"))
        self.facts, self.enums = {}, {}

        for name, value in re.findall(r"#define (EARSHOT_\w+) (\d\w*)", output(*cc, "-dM", "-E", "-", text=source)):
            self.facts[f"constant {name}"] = int(value.rstrip("U"), 0)
        for name in set(re.findall(r"\b(earshot_\w+) *\(", output(*cc, "-E", "-", text=source))):
            source += f"__typeof__({name}) *probe_{name};\n"
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.o")
            output(*cc, "-gdwarf-4", "-fno-eliminate-unused-debug-types", "-c", "-", "-o", probe, text=source)
            self.entries = read_dwarf(output("readelf", "--debug-dump=info", probe))
        for entry in self.entries.values():
            self.note(entry, entry.get("name", ""))

    def note(self, entry, name):
        if entry["tag"] == "structure_type" and name.startswith("Earshot") and entry["children"]:
            self.note_struct(entry, name)
        elif entry["tag"] == "enumeration_type":
            members = {m["name"]: int(m["const_value"], 0) for m in entry["children"] if "EARSHOT_" in m["name"]}
            self.enums.setdefault(name, []).extend(members)
            self.facts |= {f"constant {member}": value for member, value in members.items()}
        elif name.startswith("probe_"):
            name, function = name.removeprefix("probe_"), self.type_of(self.type_of(entry))
            kinds = [self.kind(self.type_of(part)) for part in [function, *function["children"]]]
            self.facts |= {f"function {name}": "callable", f"signature {name}": " ".join(kinds)}

    def note_struct(self, struct, name):
        self.facts[f"size {name}"] = self.size(struct)
        for member in (child for child in struct["children"] if child["tag"] == "member"):  # clang nests types too
            field, kind = f"{name}.{member['name']}", self.type_of(member)
            self.facts[f"offset {field}"] = int(member.get("data_member_location", "0"), 0)
            self.facts[f"type {field}"] = self.kind(kind)
            if kind["tag"] == "union_type":
                self.note_struct(kind, name + member["name"])

    def type_of(self, entry):
        found = self.entries[int(entry["type"].strip("<>"), 16)] if "type" in entry else None
        return self.type_of(found) if found and found["tag"] in ("typedef", "const_type") else found

    def size(self, entry):
        if entry["tag"] != "array_type":
            return int(entry["byte_size"], 0)
        bounds = entry["children"][0]
        count = int(bounds["count"], 0) if "count" in bounds else int(bounds["upper_bound"], 0) + 1
        return count * self.size(self.type_of(entry))

    def kind(self, entry):
        if not entry or entry["tag"] == "pointer_type":
            return "pointer" if entry else "void"
        family = re.search(r"\((\w+)", entry["encoding"])[1] if entry["tag"] == "base_type" else "bytes"
        return f"{family}{self.size(entry)}"


def read_dwarf(dump):
    entries, parents = {}, []
    for line in dump.splitlines():
        if match := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = entries[int(match[2], 16)] = {"tag": match[3], "children": []}
            parents[int(match[1]):] = [entry]
            if len(parents) > 1:
                parents[-2]["children"].append(entry)
        elif match := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:\(.*\): )?(.*)", line):
            entry[match[1]] = match[2].strip()
    return entries
