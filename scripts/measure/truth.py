# SPDX-License-Identifier: GPL-2.0-only
"""Grades a perf's answers against what the compiler knows that each instruction touches."""
import re
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

from perfdata import Binary
from perfdata.binary import Symbol

from .classes import Classes
from .corpus import Command, run
from .layouts import BYTE_BUFFER, Layouts
from .samples import report_flags, write_samples

ROW = re.compile(r"\[.\] (\S+)\+0x([0-9a-f]+)\s+(.*?)\s*$")
TYPE_OFFSET = re.compile(r"(.*?)(?: \+(0x[0-9a-f]+|0)\b(.*))?")
NO_TYPE = re.compile(r"\((?!anonymous namespace\))")
# Upstream cuts long rows unless it is given widths.
CXX_FLAGS = ["--no-demangle", "-w", "10,2000,4000"]
GRADES = ("right", "wrong", "vague", "unknown")


class Truth(NamedTuple):
    fields: set[str]
    expression: str
    paths: str = ""  # only for C++


class Answer(NamedTuple):
    type: str
    offset: int
    field: str


class Graded(NamedTuple):
    address: int
    truth: Truth
    answer: Answer
    grade: str
    evidence: str  # empty unless it was asked for


def unambiguous_functions(binary: Binary) -> dict[str, Symbol]:
    """A report names a function, so leave out those that share a name."""
    functions = {(name, symbol) for name, symbol in binary.all_symbols() if symbol.is_function}
    uses = Counter(name for name, _ in functions)
    shared = {symbol.address for name, symbol in functions if uses[name] > 1}
    return {name: symbol for name, symbol in functions if symbol.address not in shared}


def load_truth(binary: Binary) -> dict[int, Truth]:
    with open(binary.path + ".truth", encoding="utf-8") as file:
        rows = {int(address, 16): Truth(set(fields.split(",")), *rest)
                for address, fields, *rest in (row.rstrip().split("\t") for row in file)}
    return {address: rows[address] for start, size, _ in unambiguous_functions(binary).values()
            for address in range(start, start + size) if address in rows}


def names_field(truth: Truth, answer: Answer) -> bool:
    return bool(truth.fields & set(re.findall(r"\w+", answer.field)))


def names_other_arm(access: Graded) -> bool:
    """Right by its bytes, but with a list of arms or bit fields that lacks the source's."""
    return (access.grade == "right" and not access.truth.paths and ".." not in access.answer.field
            and not names_field(access.truth, access.answer))


def grade_c(layouts: Layouts, holders: dict[str, set[str]], truth: Truth, answer: Answer) -> str:
    candidates, covering = layouts.aggregates(answer.type), set()
    for each in candidates:
        period = max(layouts.size(each), 1)
        covering |= layouts.covering(each, answer.offset % period if "[" in answer.type
                                     else answer.offset)
    if truth.fields & covering:
        return "right"
    # A struct with no name cannot be looked up, so it goes by the field that the answer prints.
    if answer.type.startswith("typeof(") and names_field(truth, answer):
        return "right"
    is_own_type = any(each.name in holders.get(field, ())
                      for each in candidates for field in truth.fields)
    is_cast_buffer = BYTE_BUFFER in covering and truth.expression.startswith("MEM")
    return "wrong" if candidates and not is_own_type and not is_cast_buffer else "vague"


def grade_cxx(classes: Classes, truth: Truth, answer: Answer) -> str:
    return classes.grade(truth.paths, answer.type, answer.offset, names_field(truth, answer))


def is_cxx(path: Path) -> bool:
    return Path(f"{path}.classes").exists()


def grader(path: Path, truths: dict[int, Truth]) -> Callable[[Truth, Answer], str]:
    """In C a field is known by its name; in C++ by its classes and offsets."""
    if is_cxx(path):
        paths = [truth.paths for truth in truths.values()]
        return partial(grade_cxx, Classes(f"{path}.classes", paths))
    layouts = Layouts(f"{path}.btf")
    return partial(grade_c, layouts, layouts.holders())


def ask(report: Command, key: str, binary: Binary) -> dict[int, str]:
    """What the column of a sort key says of each address."""
    functions = unambiguous_functions(binary)
    rows = map(ROW.search, run([*report, "-s", f"symoff,{key}"]).splitlines())
    return {functions[row[1]].address + int(row[2], 16): row[3]
            for row in rows if row and row[1] in functions}


def parse_answer(column: str) -> Answer:
    parts = TYPE_OFFSET.fullmatch(column)
    assert parts
    return Answer(parts[1], int(parts[2] or "0", 16), parts[3] or "")


def grade_program(perf: Path, flags: Command, path: Path, with_evidence: bool) -> Iterator[Graded]:
    """Put one exact sample on each field access."""
    binary = Binary(str(path))
    truths = load_truth(binary)
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "perf.data")
        write_samples(recording, binary, sorted(truths))
        report: Command = [perf, "report", "-i", recording, "--stdio", *flags, *report_flags(path),
                           *(CXX_FLAGS if is_cxx(path) else ())]
        answers = ask(report, "typeoff", binary)
        evidence = ask(report, "evidence", binary) if with_evidence else {}
    grade = grader(path, truths)
    for address, truth in sorted(truths.items()):
        answer = parse_answer(answers.get(address, "(no row)"))
        result = "unknown" if NO_TYPE.match(answer.type) else grade(truth, answer)
        yield Graded(address, truth, answer, result, evidence.get(address, ""))
