# SPDX-License-Identifier: GPL-2.0-only
"""Grades a perf's answers against what GCC knows that each instruction touches."""
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from perfdata import Binary
from perfdata.binary import Symbol

from .corpus import Command, run
from .layouts import BYTE_BUFFER, Layouts
from .samples import report_flags, write_samples

ROW = re.compile(r"\[.\] (\S+)\+0x([0-9a-f]+)\s+(.*?)(?: \+(0x[0-9a-f]+|0)\b.*)?\s*$")
GRADES = ("right", "wrong", "vague", "unknown")


class Truth(NamedTuple):
    fields: set[str]
    expression: str


class Answer(NamedTuple):
    type: str
    offset: int


class Graded(NamedTuple):
    address: int
    truth: Truth
    answer: Answer
    grade: str


def unambiguous_functions(binary: Binary) -> dict[str, Symbol]:
    """A report names a function, so leave out those that share a name."""
    functions = {(name, symbol) for name, symbol in binary.all_symbols() if symbol.is_function}
    uses = Counter(name for name, _ in functions)
    shared = {symbol.address for name, symbol in functions if uses[name] > 1}
    return {name: symbol for name, symbol in functions if symbol.address not in shared}


def load_truth(binary: Binary) -> dict[int, Truth]:
    with open(binary.path + ".truth", encoding="utf-8") as file:
        rows = {int(address, 16): Truth(set(fields.split(",")), expression)
                for address, fields, expression in (row.rstrip().split("\t") for row in file)}
    return {address: rows[address] for start, size, _ in unambiguous_functions(binary).values()
            for address in range(start, start + size) if address in rows}


def grade(layouts: Layouts, holders: dict[str, set[str]], truth: Truth, answer: Answer) -> str:
    if answer.type.startswith("("):
        return "unknown"
    candidates, covering = layouts.aggregates(answer.type), set()
    for each in candidates:
        period = max(layouts.size(each), 1)
        covering |= layouts.covering(each, answer.offset % period if "[" in answer.type
                                     else answer.offset)
    if truth.fields & covering:
        return "right"
    is_own_type = any(each.name in holders.get(field, ())
                      for each in candidates for field in truth.fields)
    is_cast_buffer = BYTE_BUFFER in covering and truth.expression.startswith("MEM")
    return "wrong" if candidates and not is_own_type and not is_cast_buffer else "vague"


def ask(perf: Path, flags: Command, binary: Binary, addresses: list[int]) -> dict[int, Answer]:
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "perf.data")
        write_samples(recording, binary, addresses)
        report = run([perf, "report", "-i", recording, "--stdio", "-s", "symoff,typeoff",
                      *flags, *report_flags(Path(binary.path))])
    functions = unambiguous_functions(binary)
    return {functions[row[1]].address + int(row[2], 16): Answer(row[3], int(row[4] or "0", 16))
            for row in map(ROW.search, report.splitlines()) if row and row[1] in functions}


def grade_program(perf: Path, flags: Command, path: Path) -> list[Graded]:
    """Put one exact sample on each field access."""
    binary, layouts = Binary(str(path)), Layouts(f"{path}.btf")
    truths, holders = load_truth(binary), layouts.holders()
    answers = ask(perf, flags, binary, sorted(truths))
    graded = []
    for address, truth in sorted(truths.items()):
        answer = answers.get(address, Answer("(no row)", 0))
        graded.append(Graded(address, truth, answer, grade(layouts, holders, truth, answer)))
    return graded
