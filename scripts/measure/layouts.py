# SPDX-License-Identifier: GPL-2.0-only
"""Struct layouts of a C program, read from the BTF that pahole makes of its DWARF."""
import re
import struct
from collections import defaultdict
from typing import Iterator, NamedTuple

INT, POINTER, ARRAY, STRUCT, UNION, ENUM, TYPEDEF = 1, 2, 3, 4, 5, 6, 8
VOLATILE, CONST, RESTRICT, PROTOTYPE, VARIABLE, SECTION = 9, 10, 11, 13, 14, 15
DECLARATION_TAG, TYPE_TAG, ENUM64 = 17, 18, 19
ALIASES = {TYPEDEF, VOLATILE, CONST, RESTRICT, TYPE_TAG}
BYTE_BUFFER = "<bytes>"  # stands among the covering names when the byte is in a char array
FIXED_TAIL = {INT: 4, ARRAY: 12, VARIABLE: 4, DECLARATION_TAG: 4}
TAIL_PER_ITEM = {STRUCT: 12, UNION: 12, ENUM: 8, PROTOTYPE: 8, SECTION: 12, ENUM64: 12}


class Type(NamedTuple):
    kind: int
    name: str
    size_or_target: int
    packs_bits: bool
    tail: tuple[int, ...]


class Layouts:
    def __init__(self, btf_path: str) -> None:
        with open(btf_path, "rb") as file:
            self.data = data = file.read()
        order = "<" if data[0] == 0x9F else ">"
        header, types, types_size, strings = struct.unpack_from(order + "4I", data, 4)
        self.strings = header + strings
        self.types = [Type(0, "void", 0, False, ())]
        self.by_name: dict[str, list[int]] = defaultdict(list)
        at = header + types
        while at < header + types + types_size:
            name, info, word = struct.unpack_from(order + "3I", data, at)
            kind = info >> 24 & 31
            size = FIXED_TAIL.get(kind, 0) + TAIL_PER_ITEM.get(kind, 0) * (info & 0xFFFF)
            tail = struct.unpack_from(f"{order}{size // 4}I", data, at + 12)
            if kind in (STRUCT, UNION, TYPEDEF):
                self.by_name[self.string(name)].append(len(self.types))
            self.types.append(Type(kind, self.string(name), word, bool(info >> 31), tail))
            at += 12 + size

    def string(self, offset: int) -> str:
        start = self.strings + offset
        return self.data[start:self.data.index(0, start)].decode()

    def resolve(self, index: int) -> Type:
        while self.types[index].kind in ALIASES:
            index = self.types[index].size_or_target
        return self.types[index]

    def size(self, type_: Type) -> int:
        if type_.kind == ARRAY:
            return type_.tail[2] * self.size(self.resolve(type_.tail[0]))
        return 8 if type_.kind == POINTER else type_.size_or_target

    def element(self, type_: Type) -> Type:
        while type_.kind == ARRAY:
            type_ = self.resolve(type_.tail[0])
        return type_

    def aggregates(self, spelling: str) -> list[Type]:
        """The structs and unions that a reported type name (`struct foo`, `foo_t[]`) can mean."""
        name = re.sub(r"\b(const|volatile|struct|union) |\[\d*\]", "", spelling).strip()
        found = [self.element(self.resolve(index)) for index in self.by_name.get(name, [])]
        return [type_ for type_ in found if type_.kind in (STRUCT, UNION)]

    def members(self, type_: Type) -> Iterator[tuple[str, Type, int, int]]:
        """(name, type, byte offset, bit width or 0) of each direct member."""
        for name, member, position in zip(*[iter(type_.tail)] * 3):
            bits = position >> 24 if type_.packs_bits else 0
            offset = (position & 0xFFFFFF if bits else position) // 8
            yield self.string(name), self.resolve(member), offset, bits

    def may_run_on(self, type_: Type) -> bool:
        """Whether it is an array or ends in one, which may be longer than it is declared."""
        if type_.kind not in (STRUCT, UNION):
            return type_.kind == ARRAY
        members = [member for _, member, _, _ in self.members(type_)]
        return any(map(self.may_run_on, members if type_.kind == UNION else members[-1:]))

    def covering(self, type_: Type, offset: int) -> set[str]:
        """Names of the members, at any depth and in any union arm, that hold byte `offset`."""
        names = set()
        members = list(self.members(type_))
        for position, (name, member, start, bits) in enumerate(members, 1):
            size = self.size(member)
            if bits:  # a bit field is reached through any byte of its storage unit
                start -= start % size
            is_last = position == len(members) or (type_.kind == UNION and not size)
            open_ended = is_last and self.may_run_on(member)
            if offset < start or (offset >= start + size and not open_ended):
                continue
            names.add(name)
            inner = self.element(member)
            if member.kind == ARRAY and inner.kind == INT and self.size(inner) == 1:
                names.add(BYTE_BUFFER)
            if member.kind in (STRUCT, UNION):
                names |= self.covering(member, offset - start)
            elif inner.kind in (STRUCT, UNION) and self.size(inner):
                names |= self.covering(inner, (offset - start) % self.size(inner))
        return names

    def holders(self) -> dict[str, set[str]]:
        """For each member name, the names of the aggregate types that a member so named has."""
        held = defaultdict(set)
        for type_ in self.types:
            if type_.kind in (STRUCT, UNION):
                for name, member, _, _ in self.members(type_):
                    if self.element(member).kind in (STRUCT, UNION):
                        held[name].add(self.element(member).name)
        return held
