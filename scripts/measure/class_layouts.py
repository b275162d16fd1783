# SPDX-License-Identifier: GPL-2.0-only
"""Class layouts of a C++ program, read from what readelf prints of its DWARF."""
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from subprocess import DEVNULL, PIPE, Popen
from typing import Iterator, NamedTuple

CLASS_TAGS = {"structure_type", "class_type", "union_type"}
ALIAS_TAGS = {"typedef", "const_type", "volatile_type", "restrict_type", "atomic_type"}
POINTER_TAGS = {"pointer_type", "reference_type", "rvalue_reference_type"}
ENTRY = re.compile(r" <(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)")
ATTRIBUTE = re.compile(r"    <[0-9a-f]+> +DW_AT_(name|type|byte_size|data_member_location"
                       r"|data_bit_offset|declaration|specification|count|upper_bound)"
                       r" *: (?:\(ind[^)]*\): )?(.*)")
# Bytes that hold a container's element.
STORAGE = re.compile(r"__gnu_cxx::__aligned_(mem)?buf(fer)?<.*>$")
POINTER, NUMBER, SCALAR = "*", "1", ""  # in place of a class name; SCALAR is either
UNBOUNDED = 1 << 40


class Member(NamedTuple):
    offset: int
    start: int  # of the bytes through which it is reached: for a bit field, its storage unit
    end: int
    type_: str  # its own or its elements': a class, POINTER or NUMBER
    stride: int  # 0 unless it is an array


@dataclass(slots=True)
class Die:
    tag: str
    parent: "Die | None"
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Die"] = field(default_factory=list)

    def number(self, name: str, default: int = 0) -> int:
        text = self.attributes.get(name, "").strip("<>")
        return int(text, 0) if re.fullmatch(r"\d+|0x[0-9a-f]+", text) else default


def tidy(name: str) -> str:
    """One spelling for what has two: GCC's `typedef fd_set fd_set`, and unnamed namespaces."""
    return re.sub(r"typedef \S+ ", "", name).replace("{anonymous}", "(anonymous namespace)")


class Dwarf:
    def __init__(self, binary: str) -> None:
        self.dies: dict[int, Die] = {}
        stack: list[Die] = []
        command = ["readelf", "--debug-dump=info,no-follow-links", binary]
        # It warns of clang's location lists.
        with Popen(command, stdout=PIPE, stderr=DEVNULL, encoding="latin-1") as readelf:
            for line in readelf.stdout or ():
                if match := ATTRIBUTE.match(line):
                    stack[-1].attributes[match[1]] = match[2].strip()
                elif match := ENTRY.match(line):
                    del stack[int(match[1]):]
                    die = Die(match[3], stack[-1] if stack else None)
                    self.dies[int(match[2], 16)] = die
                    if die.parent:
                        die.parent.children.append(die)
                    stack.append(die)
        for die in self.dies.values():  # typedef struct { ... } name;
            target = self.target(die)
            if die.tag == "typedef" and target and target.tag in CLASS_TAGS:
                target.attributes.setdefault("name", die.attributes["name"])

    def target(self, die: Die) -> Die | None:
        return self.dies.get(die.number("type"))

    def name(self, die: Die) -> str:
        die = self.dies.get(die.number("specification"), die)
        name = tidy(die.attributes.get("name", "{anonymous}" if die.tag == "namespace" else "?"))
        if die.parent and (die.parent.tag in CLASS_TAGS or die.parent.tag == "namespace"):
            return f"{self.name(die.parent)}::{name}"
        return name

    def element(self, die: Die) -> tuple[Die, int]:
        """The type of `die` without aliases and array bounds, and how many of it there are."""
        count = 1
        while target := self.target(die):
            die = target
            for bound in die.children if die.tag == "array_type" else ():
                count *= bound.number("count") or bound.number("upper_bound", UNBOUNDED) + 1
            if die.tag != "array_type" and die.tag not in ALIAS_TAGS:
                break
        return die, count

    def kind(self, type_: Die) -> str:
        if type_.tag in CLASS_TAGS:
            return self.name(type_)
        return NUMBER if type_.tag in ("base_type", "enumeration_type") else POINTER

    def members(self, class_: Die, sizes: dict[str, int]) -> Iterator[Member]:
        parts = [die for die in class_.children if die.tag in ("member", "inheritance")]
        parts = [die for die in parts if "declaration" not in die.attributes]
        if STORAGE.match(self.name(class_)):
            parts = [die for die in class_.children if die.tag == "template_type_param"] or parts
        offsets = [die.number("data_member_location", die.number("data_bit_offset") // 8)
                   for die in parts]
        for die, offset in zip(parts, offsets):
            if "DW_OP" in die.attributes.get("data_member_location", ""):  # a virtual base
                continue
            type_, count = self.element(die)
            name = self.kind(type_)
            end = min((at for at in offsets if at > offset), default=class_.number("byte_size"))
            assumed = 8 if type_.tag in POINTER_TAGS else sizes.get(name, end - offset)
            size = type_.number("byte_size", assumed)
            start = offset - offset % size if "data_bit_offset" in die.attributes else offset
            yield Member(offset, start, start + size * count, name, size if count > 1 else 0)


def save(binary: str) -> None:
    """Write BINARY.classes: the layouts of each class, and what each other name stands for."""
    dwarf = Dwarf(binary)
    classes = [(dwarf.name(die), die) for die in dwarf.dies.values() if die.tag in CLASS_TAGS]
    sizes = {name: die.number("byte_size") for name, die in classes
             if "byte_size" in die.attributes}
    layouts: dict[str, set[tuple[int, tuple[Member, ...]]]] = {name: set() for name, _ in classes}
    for name, die in classes:
        if "declaration" not in die.attributes:
            layouts[name].add((die.number("byte_size"), tuple(dwarf.members(die, sizes))))
    typedefs = defaultdict(set)
    for die in dwarf.dies.values():
        if die.tag in ("typedef", "base_type", "enumeration_type"):
            typedefs[dwarf.name(die)].add(dwarf.kind(dwarf.element(die)[0]))
    with open(binary + ".classes", "w", encoding="utf-8") as file:
        json.dump([layouts, typedefs], file, default=sorted)
