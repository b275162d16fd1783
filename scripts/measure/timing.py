# SPDX-License-Identifier: GPL-2.0-only
"""Runs commands in turn, and takes the medians of their wall time and peak memory."""
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .corpus import Command, run

MOST_RUNS = 7
SECONDS_FOR_EACH = 10  # a command that has used this much is not run again
REPORT_ROW = re.compile(r"^\s+\d+\.\d+%", re.MULTILINE)


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    runs: int = 1


def run_once(command: Command) -> Cost:
    # A child of this script would start with the script's own peak, so GNU time stands between.
    with tempfile.NamedTemporaryFile() as peak:
        is_report, began = "report" in command, time.perf_counter()
        report = run(["/usr/bin/time", "-f", "%M", "-o", peak.name, *command], not is_report)
        seconds = time.perf_counter() - began
        if is_report and not REPORT_ROW.search(report):
            sys.exit(f"{' '.join(map(str, command))}: the report has no rows")
        return Cost(seconds, int(peak.read()) / 1024)


def warm(command: Command) -> None:
    """Bring the files that it names into the page cache, so that no run waits for the disk."""
    for path in command:
        if isinstance(path, Path) and path.is_file():
            with open(path, "rb") as file:
                while file.read(1 << 20):
                    pass


def measure(*commands: Command) -> list[Cost]:
    runs: list[list[Cost]] = [[] for _ in commands]
    for command in commands:
        warm(command)
    for _ in range(MOST_RUNS):
        for command, costs in zip(commands, runs):
            if sum(cost.seconds for cost in costs) < SECONDS_FOR_EACH:
                costs.append(run_once(command))
    return [Cost(median(cost.seconds for cost in costs), median(cost.mebibytes for cost in costs),
                 len(costs)) for costs in runs]
