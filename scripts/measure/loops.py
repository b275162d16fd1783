# SPDX-License-Identifier: GPL-2.0-only
"""Grades a perf on live timer samples of programs whose slow field is known."""
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from .corpus import TESTS, Command, run

LOOPS = TESTS / "workloads/loops"
ROW = re.compile(r"\s*(\d+)\s+\[\.\] ([^\s(]+).*?\s{2,}(.*)")


class Share(NamedTuple):
    function: str
    percent_right: float
    top_answer: str


def report_on(perf: Path, source: Path, compiler: Command) -> str:
    with tempfile.TemporaryDirectory() as folder:
        binary, recording = Path(folder, source.stem), Path(folder, "perf.data")
        run([*compiler, "-o", binary, source])
        run([perf, "record", "-N", "-e", "cpu-clock:u", "-o", recording, binary])
        return run([perf, "report", "-i", recording, "--stdio", "-F", "sample,sym,typeoff",
                    "-s", "sym,typeoff"])


def grade_loops(perf: Path, language: str, compiler: Command) -> list[Share]:
    """The share of each listed function's samples that are put on its slow field."""
    table = [line.split("\t") for line in (LOOPS / "expected.tsv").read_text().splitlines()]
    cases = [row[1:] for row in table if row[0] == language]
    reports = {source: report_on(perf, LOOPS / source, compiler)
               for source in {source for source, _, _ in cases}}
    shares = []
    for source, function, pattern in cases:
        rows = [(int(row[1]), row[3].strip())
                for row in map(ROW.match, reports[source].splitlines())
                if row and row[2] == function]
        right = sum(count for count, answer in rows if re.search(pattern, answer))
        shares.append(Share(function, 100 * right / max(sum(count for count, _ in rows), 1),
                            max(rows, default=(0, "(no samples)"))[1]))
    return shares
