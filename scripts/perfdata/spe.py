# SPDX-License-Identifier: GPL-2.0-only
"""Arm's Statistical Profiling Extension: one record of packets for each sampled operation."""
from dataclasses import dataclass
from typing import Sequence

from .events import Event, Field
from .recording import PID, Recording
from .records import Feature, Misc, RecordType

AUX_ARM_SPE, PMU_TYPE, TIMESTAMPS_ENABLED = 4, 8, 1
NEOVERSE_N1 = 0x410fd0c0
INFO_VERSION, INFO_HEADER_WORDS, CPU_MAGIC, CPU_WORDS = 2, 4, 0x1010101010101010, 3
PC, BRANCH_TARGET, DATA_ADDRESS, PHYSICAL_ADDRESS = 0xb0, 0xb1, 0xb2, 0xb3
TOTAL_LATENCY, ISSUE_LATENCY, CONTEXT, OPERATION = 0x98, 0x99, 0x64, 0x48
EVENTS, WIDE_EVENTS, DATA_SOURCE, TIMESTAMP, END = 0x52, 0x62, 0x43, 0x71, 0x01
RETIRED, L1_ACCESS, L1_REFILL, TLB_ACCESS, TLB_WALK, NOT_TAKEN, MISPREDICTED, LLC_ACCESS, \
    LLC_MISS, REMOTE_ACCESS = (1 << bit for bit in range(1, 11))
ADDRESS_MASK, NON_SECURE, EL1 = 2**56 - 1, 1 << 63, 1 << 61
# The events of each level that memory.data_source() knows, and Neoverse's code for it.
LEVELS = {"l1": (0, 0x0), "lfb": (L1_REFILL, 0x8), "l2": (L1_REFILL, 0x8),
          "hitm": (L1_REFILL, 0x9), "l3": (L1_REFILL | LLC_ACCESS, 0xb),
          "ram": (L1_REFILL | LLC_ACCESS | LLC_MISS, 0xe),
          "remote_ram": (L1_REFILL | LLC_ACCESS | LLC_MISS | REMOTE_ACCESS, 0xd)}


def packet(header: int, payload: int) -> bytes:
    """Bits 4 and 5 of a header give the size of its payload."""
    return bytes([header]) + payload.to_bytes(1 << (header >> 4 & 3), "little")


@dataclass
class Operation:
    pc: int
    kind: str = "load-l1"  # as for memory.data_source(), or "branch" or "other"
    addr: int = 0  # of the data, or a branch's target
    latency: int = 0
    tid: int | None = None  # as a CONTEXTIDR packet gives it
    time: int | None = None
    subclass: int = 0  # more bits for the operation packet
    more_events: int = 0
    source: int | None = None  # of a load, in place of Neoverse's code for its level

    def _pack_access(self) -> bytes:
        operation, level, *more = self.kind.split("-")
        events, source = LEVELS[level]
        source = source if self.source is None else self.source
        events |= RETIRED | L1_ACCESS | TLB_ACCESS | (TLB_WALK if "tlbmiss" in more else 0)
        subclass = (operation == "store") | (0x06 if "locked" in more else 0)
        return (packet(OPERATION | 1, subclass | self.subclass)
                + packet(WIDE_EVENTS if self.more_events else EVENTS, events | self.more_events)
                + packet(DATA_ADDRESS, self.addr)
                + (packet(DATA_SOURCE, source) if operation == "load" else b""))

    def pack(self) -> bytes:
        data = packet(PC, self.pc & ADDRESS_MASK | NON_SECURE | (EL1 if self.pc >> 63 else 0))
        if self.tid is not None:
            data += packet(CONTEXT, self.tid)
        if self.kind == "branch":
            data += packet(OPERATION | 2, self.subclass) + packet(EVENTS, RETIRED)
            data += packet(BRANCH_TARGET, self.addr & ADDRESS_MASK | NON_SECURE)
        elif self.kind == "other":
            data += packet(OPERATION, 0) + packet(EVENTS, RETIRED)
        else:
            data += self._pack_access()
        data += packet(TOTAL_LATENCY, self.latency) + packet(ISSUE_LATENCY, self.latency // 4)
        return data + (bytes([END]) if self.time is None else packet(TIMESTAMP, self.time))


def add_event(recording: Recording, per_cpu: bool = True,
              midrs: Sequence[int] | None = (NEOVERSE_N1,) * 8) -> Event:
    """Set an empty recording up for SPE, with a counter that counts perf's nanoseconds.

    `midrs` identify each CPU. With None they are left out, as before Linux 6.13.
    """
    event = recording.add_event("arm_spe_0/ts_enable=1/" if per_cpu else "arm_spe_0//",
                                "arm_spe_0", type=PMU_TYPE, config=TIMESTAMPS_ENABLED * per_cpu,
                                period=1024)
    if not per_cpu:
        event.fields &= ~(Field.TIME | Field.CPU)
    recording.strings[Feature.CPUID] = f"{NEOVERSE_N1:#018x}"
    recording.time_conversion()
    if midrs is None:
        recording.aux_info(AUX_ARM_SPE, PMU_TYPE, per_cpu)
    else:
        recording.aux_info(AUX_ARM_SPE, INFO_VERSION, INFO_HEADER_WORDS, PMU_TYPE, len(midrs), *(
            word for cpu, midr in enumerate(midrs)
            for word in (CPU_MAGIC, cpu, CPU_WORDS, midr, PMU_TYPE, event.period)))
    return event


def add_operations(recording: Recording, operations: list[Operation], cpu: int = 0,
                   pid: int = PID, offset: int = 0) -> int:
    """One buffer, of process `pid` on `cpu` (-1: of that thread, untimed). Gives its size."""
    if cpu >= 0:
        recording.record(RecordType.ITRACE_START, recording.pack("ii", pid, pid), pid=pid, cpu=cpu)
        for operation in operations:
            operation.tid = pid if operation.tid is None else operation.tid
            if operation.time is None:
                operation.time = recording.now = recording.now + 1000
    data = b"".join(operation.pack() for operation in operations)
    data += bytes(-len(data) % 8)
    recording.record(RecordType.AUX, recording.pack("QQQ", offset, len(data), 0), Misc.USER,
                     pid=pid, cpu=max(cpu, 0))
    recording.aux_data(data, max(cpu, 0), pid if cpu < 0 else -1, cpu, offset)
    return len(data)
