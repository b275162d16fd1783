# SPDX-License-Identifier: GPL-2.0-only
"""Events and their attribute structures."""
import struct
from dataclasses import dataclass, field
from enum import IntFlag

HARDWARE, SOFTWARE, TRACEPOINT, RAW, BREAKPOINT = 0, 1, 2, 4, 5
KNOWN_EVENTS = {
    "cycles": (HARDWARE, 0), "instructions": (HARDWARE, 1), "cache-references": (HARDWARE, 2),
    "cache-misses": (HARDWARE, 3), "branches": (HARDWARE, 4), "branch-misses": (HARDWARE, 5),
    "cpu-clock": (SOFTWARE, 0), "task-clock": (SOFTWARE, 1), "page-faults": (SOFTWARE, 2),
    "dummy": (SOFTWARE, 9), "mem": (BREAKPOINT, 0),
}
# The bit fields of the attribute structure, in order. precise_ip has two bits.
FLAGS = """disabled inherit pinned exclusive exclude_user exclude_kernel exclude_hv exclude_idle
    mmap comm freq inherit_stat enable_on_exec task watermark precise_ip - mmap_data sample_id_all
    exclude_host exclude_guest exclude_callchain_kernel exclude_callchain_user mmap2 comm_exec
    use_clockid context_switch write_backward namespaces ksymbol bpf_event aux_output cgroup
    text_poke build_id inherit_thread remove_on_exec sigtrap""".split()
READ_ID, READ_GROUP = 1 << 2, 1 << 3
BRANCH_ANY, BRANCH_CALL_STACK, BRANCH_HW_INDEX = 1 << 3, 1 << 11, 1 << 17
BREAKPOINT_READ_WRITE = 3


class Field(IntFlag):
    """PERF_SAMPLE_*."""

    IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK, \
        REGS_USER, STACK_USER, WEIGHT, DATA_SRC, IDENTIFIER, TRANSACTION, REGS_INTR, PHYS_ADDR, \
        AUX, CGROUP, DATA_PAGE_SIZE, CODE_PAGE_SIZE, WEIGHT_STRUCT = (1 << n for n in range(25))


USUAL_FIELDS = Field.IP | Field.TID | Field.TIME | Field.CPU | Field.PERIOD | Field.IDENTIFIER


def pack_bit_fields(values: list[tuple[int, int]], big_endian: bool) -> int:
    """A word of C bit fields, each a (value, width). Big-endian ABIs fill it from the top."""
    word = position = 0
    for value, width in values:
        word |= value << (64 - position - width if big_endian else position)
        position += width
    return word


@dataclass(eq=False)
class Event:
    """Change any member before the recording is written. Samples add the fields that they use."""

    name: str
    id: int
    type: int = RAW
    config: int = 0
    fields: Field = USUAL_FIELDS
    precise_ip: int = 0
    period: int = 1
    flags: set[str] = field(default_factory=lambda: {"sample_id_all"})
    read_format: int = READ_ID
    config1: int = 0
    config2: int = 0
    branch_sample_type: int = 0
    regs_user: int = 0
    stack_user: int = 0
    regs_intr: int = 0
    other_ids: list[int] = field(default_factory=list)

    @classmethod
    def named(cls, name: str, id: int) -> "Event":
        """From perf's spelling: "cycles:pp", "cpu-clock:u", "cpu/mem-loads/P", "mem:0x1000"."""
        base, _, modifiers = name.rpartition("/") if "/" in name else name.partition(":")
        event = cls(name, id, *KNOWN_EVENTS.get(base, (RAW, id)))
        if event.type == BREAKPOINT:
            event.config1, event.config2 = int(modifiers.partition(":")[0] or "0", 0), 8
        elif set(modifiers) <= set("pPuk"):
            event.precise_ip = 3 if "P" in modifiers else modifiers.count("p")
            if "u" in modifiers:
                event.flags |= {"exclude_kernel", "exclude_hv"}
            elif "k" in modifiers:
                event.flags |= {"exclude_user", "exclude_hv"}
        return event

    @property
    def ids(self) -> list[int]:
        return [self.id, *self.other_ids]

    def pack(self, order: str, size: int) -> bytes:
        bits = [(self.precise_ip, 2) if name == "precise_ip" else (int(name in self.flags), 1)
                for name in FLAGS if name != "-"]
        breakpoint_type = BREAKPOINT_READ_WRITE if self.type == BREAKPOINT else 0
        attr = struct.pack(order + "IIQQQQQIIQQQQI4xQ", self.type, size, self.config, self.period,
                           self.fields, self.read_format, pack_bit_fields(bits, order == ">"), 0,
                           breakpoint_type, self.config1, self.config2, self.branch_sample_type,
                           self.regs_user, self.stack_user, self.regs_intr)
        return attr.ljust(size, b"\0")[:size]
