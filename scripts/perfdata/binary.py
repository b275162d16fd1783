# SPDX-License-Identifier: GPL-2.0-only
"""The little of ELF that it takes to map a program and name its addresses."""
import os
import re
import struct
import subprocess
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

ARCHITECTURES = {3: "i686", 20: "ppc", 21: "ppc64", 22: "s390x", 40: "armv7l", 62: "x86_64",
                 183: "aarch64", 243: "riscv64"}
ET_DYN, PT_LOAD, PT_NOTE, PF_X = 3, 1, 4, 1
SHT_SYMTAB, SHT_DYNSYM, STT_FUNC, NT_GNU_BUILD_ID = 2, 11, 2, 3
POWERPC_PREFIX_OPCODE = 1


class Segment(NamedTuple):
    type: int
    flags: int
    offset: int
    address: int
    file_size: int
    size: int


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int


class Symbol(NamedTuple):
    address: int
    size: int
    is_function: bool


class Binary:
    """A linked ELF file of either class and byte order. Addresses are link-time ones."""

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        with open(path, "rb") as file:
            self.data = file.read()
        if self.data[:4] != b"\x7fELF":
            raise ValueError(f"{path} is not an ELF file")
        self.is_64_bit, self.big_endian = self.data[4] == 2, self.data[5] == 2
        kind, machine, _, _, programs, sections, _, _, program_size, nr_programs, section_size, \
            nr_sections, self._section_names = self._unpack("HHIWWWIHHHHHH", 16)
        self.is_position_independent = kind == ET_DYN
        self.arch = ARCHITECTURES.get(machine, f"machine{machine}")
        if self.arch == "ppc64" and not self.big_endian:
            self.arch = "ppc64le"
        self.segments = [self._segment(programs + i * program_size) for i in range(nr_programs)]
        self.sections = [Section(*self._unpack("IIWWWWI", sections + i * section_size))
                         for i in range(nr_sections)]
        self.loads = [segment for segment in self.segments if segment.type == PT_LOAD]

    def _unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        """As struct.unpack_from, with W for a word of this file's class."""
        layout = layout.replace("W", "Q" if self.is_64_bit else "I")
        return struct.unpack_from((">" if self.big_endian else "<") + layout, self.data, offset)

    def _segment(self, at: int) -> Segment:
        if self.is_64_bit:
            kind, flags, offset, address, _, file_size, size = self._unpack("IIQQQQQ", at)
        else:
            kind, offset, address, _, file_size, size, flags = self._unpack("IIIIIII", at)
        return Segment(kind, flags, offset, address, file_size, size)

    def _segment_of(self, address: int) -> Segment:
        return next(each for each in self.loads if 0 <= address - each.address < each.size)

    def _read(self, layout: str, address: int) -> int:
        segment = self._segment_of(address)
        return self._unpack(layout, address - segment.address + segment.offset)[0]

    def _symbol(self, at: int, names: int) -> tuple[str, Symbol | None]:
        if self.is_64_bit:
            name, info, _, section, address, size = self._unpack("IBBHQQ", at)
        else:
            name, address, size, info, _, section = self._unpack("IIIBBH", at)
        text = os.fsdecode(self.data[names + name:self.data.index(0, names + name)])
        is_function = info & 0xf == STT_FUNC
        if section and is_function and self.arch == "ppc64":
            if not self._segment_of(address).flags & PF_X:
                address = self._read("Q", address)  # an ELFv1 function descriptor
        return text, Symbol(address, size, is_function) if section else None

    def all_symbols(self) -> list[tuple[str, Symbol]]:
        """Those that it defines. Static ones can share a name."""
        entry_size = 24 if self.is_64_bit else 16
        found = (self._symbol(at, self.sections[table.link].offset)
                 for table in self.sections if table.type in (SHT_DYNSYM, SHT_SYMTAB)
                 for at in range(table.offset, table.offset + table.size, entry_size))
        return [(name, symbol) for name, symbol in found if symbol]

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        return dict(self.all_symbols())

    def section(self, name: str) -> Section:
        names = self.sections[self._section_names].offset
        for section in self.sections:
            if self.data.startswith(name.encode() + b"\0", names + section.name):
                return section
        raise ValueError(f"{self.path} has no section {name}")

    @cached_property
    def build_id(self) -> bytes:
        for segment in self.segments:
            at = segment.offset
            while segment.type == PT_NOTE and at < segment.offset + segment.file_size:
                name_size, size, kind = self._unpack("III", at)
                start = at + 12 + (name_size + 3) // 4 * 4
                if kind == NT_GNU_BUILD_ID and self.data[at + 12:start] == b"GNU\0":
                    return self.data[start:start + size]
                at = start + (size + 3) // 4 * 4
        return b""

    def symbol(self, name: str) -> Symbol:
        if name not in self.symbols:
            raise ValueError(f"{self.path} has no symbol {name}")
        return self.symbols[name]

    def address(self, where: str | int) -> int:
        """Of a number, "0x1234", "symbol" or "symbol+0x10"."""
        if isinstance(where, int):
            return where
        if where[:1].isdigit():
            return int(where, 0)
        name, _, offset = where.partition("+")
        return self.symbol(name).address + int(offset or "0", 0)

    def instructions(self, function: str) -> list[int]:
        start, size, _ = self.symbol(function)
        if self.arch in ("x86_64", "i686"):
            return [at for at in self._x86_instructions if start <= at < start + size]
        addresses, at = [], start
        while at < start + size:
            addresses.append(at)
            is_prefix = "ppc64" in self.arch and self._read("I", at) >> 26 == POWERPC_PREFIX_OPCODE
            at += 8 if is_prefix else 4
        return addresses

    @cached_property
    def _x86_instructions(self) -> list[int]:
        listing = subprocess.run(["objdump", "-d", "--no-show-raw-insn", self.path],
                                 check=True, stdout=subprocess.PIPE).stdout
        return [int(at, 16) for at in re.findall(rb"^ *([0-9a-f]+):\t", listing, re.MULTILINE)]


@dataclass(frozen=True)
class Image:
    """A binary as a recording has mapped it. Addresses are run-time ones."""

    binary: Binary
    bias: int

    def at(self, where: str | int) -> int:
        return self.bias + self.binary.address(where)

    def instructions(self, function: str) -> list[int]:
        return [self.bias + address for address in self.binary.instructions(function)]
