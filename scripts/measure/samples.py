# SPDX-License-Identifier: GPL-2.0-only
"""Recordings whose samples are exactly the given addresses, of any length."""
import itertools
from array import array
from pathlib import Path
from typing import Sequence

from perfdata import Binary, Field, Recording, RecordType
from perfdata.records import Record

from .corpus import Command

SAMPLES_IN_ROUND = 10_000


def is_kernel(binary: Binary) -> bool:
    return Path(binary.path).name.startswith("vmlinux")


def report_flags(binary: Path) -> Command:
    return ["--vmlinux", binary] if binary.name.startswith("vmlinux") else []


def write_samples(path: Path, binary: Binary, addresses: Sequence[int], count: int = 0) -> None:
    """One exact `cycles` sample at each address, round and round until there are `count`."""
    recording = Recording(binary.arch)
    event = recording.add_event("cycles:pp",
                                fields=Field.IP | Field.TID | Field.TIME | Field.PERIOD)
    image = recording.map_kernel(binary) if is_kernel(binary) else recording.map(binary)
    first = recording.sample(event, image.at(addresses[0]))
    recording.records.pop()

    # Python packs a sample in microseconds, so copy one and fill in two columns of words.
    model = array("Q", first.pack("="))
    ip_column, time_column = model.index(first.ip), model.index(first.time)
    end_of_round = Record(RecordType.FINISHED_ROUND, 0, b"").pack("=")
    count = count or len(addresses)
    starts = range(0, count, SAMPLES_IN_ROUND)
    head, tail = recording.around(count * len(model.tobytes()) + len(starts) * len(end_of_round))
    ips = itertools.cycle([image.bias + address for address in addresses])
    with open(path, "wb") as file:
        file.write(head)
        for start in starts:
            length, time = min(SAMPLES_IN_ROUND, count - start), first.time + start
            words = model * length
            words[ip_column::len(model)] = array("Q", itertools.islice(ips, length))
            words[time_column::len(model)] = array("Q", range(time, time + length))
            file.write(words.tobytes() + end_of_round)
        file.write(tail)
