# SPDX-License-Identifier: GPL-2.0-only
"""Write perf.data files for any architecture and event, with no PMU.

    recording = Recording("aarch64")
    loads = recording.add_event("cpu/mem-loads/P")
    program = recording.map(Binary("./a.out"))
    for ip in program.instructions("walk"):
        recording.sample(loads, ip, addr=program.at("table+8"), weight=200,
                         data_src=data_source("load-ram"))
    recording.write("perf.data")

scripts/make-recording does the common cases from a shell.
"""
from .binary import Binary, Image
from .events import Event, Field
from .memory import data_source
from .recording import Recording
from .records import Branch, Feature, Misc, RecordType, Sample

__all__ = ["Binary", "Branch", "Event", "Feature", "Field", "Image", "Misc", "RecordType",
           "Recording", "Sample", "data_source"]
