# SPDX-License-Identifier: GPL-2.0-only
"""The records of a recording's data section, and their bytes."""
import os
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Sequence

from .events import BRANCH_HW_INDEX, READ_GROUP, Event, Field, pack_bit_fields

CONTEXT_KERNEL, CONTEXT_USER, CONTEXT_USER_DEFERRED = (2**64 - n for n in (128, 512, 640))
REGS_ABI_64 = 2


class RecordType(IntEnum):
    MMAP, LOST, COMM, EXIT, THROTTLE, UNTHROTTLE, FORK, READ, SAMPLE, MMAP2, AUX, ITRACE_START, \
        LOST_SAMPLES, SWITCH, SWITCH_CPU_WIDE, NAMESPACES, KSYMBOL, BPF_EVENT, CGROUP, TEXT_POKE, \
        AUX_OUTPUT_HW_ID, CALLCHAIN_DEFERRED = range(1, 23)
    ATTR, EVENT_TYPE, TRACING_DATA, BUILD_ID, FINISHED_ROUND, ID_INDEX, AUXTRACE_INFO, \
        AUXTRACE = range(64, 72)
    TIME_CONV, FEATURE, COMPRESSED, FINISHED_INIT, COMPRESSED2 = range(79, 84)


class Misc(IntEnum):
    """Bits of a record header's `misc`. Their meaning depends on the record."""

    KERNEL, USER = 1, 2
    MMAP_DATA = COMM_EXEC = SWITCH_OUT = 1 << 13
    EXACT_IP = MMAP_BUILD_ID = 1 << 14
    BUILD_ID_SIZE = 1 << 15


class Feature(IntEnum):
    TRACING_DATA, BUILD_ID, HOSTNAME, OSRELEASE, VERSION, ARCH, NRCPUS, CPUDESC, CPUID, TOTAL_MEM, \
        CMDLINE, EVENT_DESC, CPU_TOPOLOGY, NUMA_TOPOLOGY, BRANCH_STACK, PMU_MAPPINGS, GROUP_DESC, \
        AUXTRACE, STAT, CACHE, SAMPLE_TIME, MEM_TOPOLOGY, CLOCKID, DIR_FORMAT, BPF_PROG_INFO, \
        BPF_BTF, COMPRESSED, CPU_PMU_CAPS = range(1, 29)


class Branch(NamedTuple):
    source: int
    target: int
    mispredicted: bool = False
    cycles: int = 0
    type: int = 0


def padded(text: str, multiple: int = 8) -> bytes:
    raw = os.fsencode(text)
    return raw.ljust(len(raw) // multiple * multiple + multiple, b"\0")


def pack_record(order: str, kind: int, misc: int, body: bytes) -> bytes:
    return struct.pack(order + "IHH", kind, misc, 8 + len(body)) + body


def words(order: str, *values: int) -> bytes:
    return struct.pack(f"{order}{len(values)}Q", *values)


@dataclass
class Origin:
    """Where and when a record of the kernel's was made."""

    event: Event
    time: int
    pid: int
    tid: int
    cpu: int

    def _pack_fields(self, order: str, wanted: Sequence[Field], more: dict[Field, int]) -> bytes:
        pairs = {Field.TID: (self.pid, self.tid), Field.CPU: (self.cpu, 0)}
        values = {Field.TIME: self.time, **more}
        return b"".join(struct.pack(order + "ii", *pairs[field]) if field in pairs else
                        words(order, values.get(field, self.event.id))
                        for field in wanted if field in self.event.fields)

    def pack_trailer(self, order: str) -> bytes:
        if "sample_id_all" not in self.event.flags:
            return b""
        return self._pack_fields(order, (Field.TID, Field.TIME, Field.ID, Field.STREAM_ID,
                                         Field.CPU, Field.IDENTIFIER), {})


@dataclass
class Record:
    """Any record but a sample. Those of the kernel have an origin; `payload` follows its size."""

    type: int
    misc: int
    body: bytes
    origin: Origin | None = None
    payload: bytes = b""

    def pack(self, order: str) -> bytes:
        trailer = self.origin.pack_trailer(order) if self.origin else b""
        return pack_record(order, self.type, self.misc, self.body + trailer) + self.payload


@dataclass
class Sample(Origin):
    ip: int
    misc: int
    period: int = 1
    addr: int | None = None
    counts: Sequence[tuple[Event, int]] | None = None  # the running totals, for leader sampling
    callchain: Sequence[int] | None = None  # as the kernel writes it, context markers and all
    raw: bytes | None = None
    branches: Sequence[Branch] | None = None
    hw_index: int = 0
    regs: dict[int, int] | None = None  # by perf's register number
    stack: bytes | None = None
    interrupt_regs: dict[int, int] | None = None
    weight: int | None = None
    instruction_latency: int | None = None
    data_src: int | None = None
    phys_addr: int | None = None
    data_page_size: int | None = None

    def fields_used(self) -> Field:
        given = {Field.ADDR: self.addr, Field.READ: self.counts, Field.CALLCHAIN: self.callchain,
                 Field.RAW: self.raw, Field.BRANCH_STACK: self.branches, Field.REGS_USER: self.regs,
                 Field.STACK_USER: self.stack, Field.WEIGHT: self.weight,
                 Field.WEIGHT_STRUCT: self.instruction_latency, Field.DATA_SRC: self.data_src,
                 Field.PHYS_ADDR: self.phys_addr, Field.REGS_INTR: self.interrupt_regs,
                 Field.DATA_PAGE_SIZE: self.data_page_size}
        return Field(sum(field for field, value in given.items() if value is not None))

    def _pack_counts(self, order: str) -> bytes:
        counts = self.counts or [(self.event, 0)]
        values = words(order, *(word for event, count in counts for word in (count, event.id)))
        return words(order, len(counts)) + values if self.event.read_format & READ_GROUP else values

    def _pack_raw(self, order: str) -> bytes:
        raw = self.raw or b""
        raw += bytes(-(len(raw) + 4) % 8)
        return struct.pack(order + "I", len(raw)) + raw

    def _pack_branches(self, order: str) -> bytes:
        values = [len(self.branches or ())]
        if self.event.branch_sample_type & BRANCH_HW_INDEX:
            values.append(self.hw_index)
        for branch in self.branches or ():
            flags = [(int(branch.mispredicted), 1), (int(not branch.mispredicted), 1), (0, 2),
                     (branch.cycles, 16), (branch.type, 4)]
            values += [branch.source, branch.target, pack_bit_fields(flags, order == ">")]
        return words(order, *values)

    @staticmethod
    def _regs_words(regs: dict[int, int] | None, mask: int) -> list[int]:
        if not regs:
            return [0]
        return [REGS_ABI_64, *(regs.get(number, 0) for number in range(64) if mask >> number & 1)]

    def _pack_regs(self, order: str) -> bytes:
        return words(order, *self._regs_words(self.regs, self.event.regs_user))

    def _pack_stack(self, order: str) -> bytes:
        if not self.stack:
            return words(order, 0)
        room = self.event.stack_user
        return words(order, room) + self.stack.ljust(room, b"\0") + words(order, len(self.stack))

    def _pack_callchain(self, order: str) -> bytes:
        context = CONTEXT_KERNEL if self.misc & Misc.KERNEL else CONTEXT_USER
        chain = [context, self.ip] if self.callchain is None else self.callchain
        return words(order, len(chain), *chain)

    def pack(self, order: str) -> bytes:
        fields = self.event.fields
        body = self._pack_fields(
            order, (Field.IDENTIFIER, Field.IP, Field.TID, Field.TIME, Field.ADDR, Field.ID,
                    Field.STREAM_ID, Field.CPU, Field.PERIOD),
            {Field.IP: self.ip, Field.ADDR: self.addr or 0, Field.PERIOD: self.period})
        for field, pack in ((Field.READ, self._pack_counts),
                            (Field.CALLCHAIN, self._pack_callchain),
                            (Field.RAW, self._pack_raw), (Field.BRANCH_STACK, self._pack_branches),
                            (Field.REGS_USER, self._pack_regs),
                            (Field.STACK_USER, self._pack_stack)):
            if field in fields:
                body += pack(order)
        last = {Field.WEIGHT: [self.weight or 0],
                Field.WEIGHT_STRUCT: [(self.weight or 0) | (self.instruction_latency or 0) << 32],
                Field.DATA_SRC: [self.data_src or 0],
                Field.REGS_INTR: self._regs_words(self.interrupt_regs, self.event.regs_intr),
                Field.PHYS_ADDR: [self.phys_addr or 0],
                Field.DATA_PAGE_SIZE: [self.data_page_size or 0]}
        body += b"".join(words(order, *values) for field, values in last.items() if field in fields)
        return pack_record(order, RecordType.SAMPLE, self.misc, body)
