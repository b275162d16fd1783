# SPDX-License-Identifier: GPL-2.0-only
"""The section in which a compiler's answers travel through the assembler and the linker.

Each entry is an instruction's address, then a string: its source expressions and, after a tab,
their paths through classes (see classes.py). Several of either are joined by ";".
"""
import re
from typing import Iterator

SECTION = ".debug_truth"
ENTRY = re.compile(rb"(.{8})([^\0]*)\0", re.DOTALL)


def labelled(instruction: str, number: int, expressions: str, paths: str) -> str:
    """A line of assembly, with its entry. "?" drops that along with a duplicate inline function."""
    text = "\\t".join(part.replace('"', "'").replace("\\", "") for part in (expressions, paths))
    return (f'.Ltruth{number}:\n\t.pushsection {SECTION},"?",%progbits\n'
            f'\t.8byte .Ltruth{number}\n\t.asciz "{text}"\n\t.popsection\n{instruction}')


def entries(section: bytes, big_endian: bool) -> Iterator[tuple[int, str, str]]:
    """The address, expressions and paths of each."""
    for address, text in ENTRY.findall(section):
        expressions, _, paths = text.decode("latin-1").partition("\t")
        yield int.from_bytes(address, "big" if big_endian else "little"), expressions, paths
