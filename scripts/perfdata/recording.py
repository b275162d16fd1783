# SPDX-License-Identifier: GPL-2.0-only
"""A recording under construction. Records keep the order in which they are added."""
import os
import struct
from typing import Any, Sequence

from . import container
from .binary import PF_X, Binary, Image
from .events import BRANCH_ANY, READ_GROUP, SOFTWARE, Event, Field
from .records import (CONTEXT_KERNEL, CONTEXT_USER, Misc, Origin, Record, RecordType, Sample,
                      padded)

PID = 4242
FIRST_LOAD_ADDRESS, LOAD_SPACING, PAGE_SIZE = 0x555555400000, 1 << 32, 4096
PROT_READ, PROT_WRITE, PROT_EXEC, MAP_SHARED, MAP_PRIVATE = 1, 2, 4, 1, 2
START_TIME, TIME_STEP = 1_000_000_000, 1000


def is_kernel_address(address: int) -> bool:
    return address >= 1 << 63


class Recording(container.Contents):
    """Wherever `pid`, `tid`, `cpu` and `time` can be given, they default to process 4242 on CPU 0,
    a microsecond after the last record."""

    def __init__(self, arch: str = "x86_64", big_endian: bool | None = None) -> None:
        super().__init__(arch, arch in ("ppc64", "s390x") if big_endian is None else big_endian)
        self.now = START_TIME
        self._next_load_address = FIRST_LOAD_ADDRESS
        self._named: set[int] = set()

    def add_event(self, name: str, pmu: str | None = None, **attributes: Any) -> Event:
        """`attributes` are members of Event. Naming a `pmu` lists it under the event's type."""
        event = Event.named(name, id=100 * (len(self.events) + 1))
        for key, value in attributes.items():
            getattr(event, key)
            setattr(event, key, value)
        if not self.events:
            event.flags |= {"mmap", "mmap2", "comm", "comm_exec", "task"}
        if pmu:
            self.pmus[pmu] = event.type
        self.events.append(event)
        return event

    def group(self, *members: Event) -> None:
        """The members must have been added one after another."""
        self.groups.append((self.events.index(members[0]), len(members)))

    def pack(self, layout: str, *values: int | bytes) -> bytes:
        """As struct.pack, in the recording's byte order."""
        return struct.pack(self.order + layout, *values)

    def _origin(self, event: Event | None = None, pid: int = PID, tid: int | None = None,
                cpu: int = 0, time: int | None = None) -> Origin:
        if not self.events:
            raise ValueError("add an event before any record")
        time = self.now + TIME_STEP if time is None else time
        self.now = max(self.now, time)
        self.nr_cpus = max(self.nr_cpus, cpu + 1)
        return Origin(event or self.events[0], time, pid, pid if tid is None else tid, cpu)

    def record(self, kind: int, body: bytes = b"", misc: int = 0, **origin: Any) -> None:
        """Any record. One of the kernel's gets its trailing sample id."""
        where = self._origin(**origin) if kind < RecordType.ATTR else None
        self.records.append(Record(kind, misc, body, where))

    def finish_round(self) -> None:
        self.record(RecordType.FINISHED_ROUND)

    def comm(self, name: str, pid: int = PID, tid: int | None = None, is_exec: bool = False,
             **origin: Any) -> None:
        tid = pid if tid is None else tid
        self._named.add(tid)
        self.record(RecordType.COMM, self.pack("ii", pid, tid) + padded(name),
                    Misc.COMM_EXEC if is_exec else 0, pid=pid, tid=tid, **origin)

    def fork(self, pid: int, tid: int | None = None, parent: int = PID, **origin: Any) -> None:
        """A new process; or with `tid`, a new thread of process `pid`."""
        parent, tid = (parent, pid) if tid is None else (pid, tid)
        self._named.add(tid)
        self.record(RecordType.FORK, self.pack("iiiiQ", pid, parent, tid, parent, self.now),
                    pid=parent, **origin)

    def exit(self, pid: int = PID, tid: int | None = None, **origin: Any) -> None:
        tid = pid if tid is None else tid
        self.record(RecordType.EXIT, self.pack("iiiiQ", pid, pid, tid, tid, self.now),
                    pid=pid, tid=tid, **origin)

    def mmap(self, path: str, start: int, size: int, offset: int = 0, pid: int = PID,
             executable: bool = True, inode: int = 0, build_id: bytes = b"", shared: bool = False,
             **origin: Any) -> None:
        """With `pid` -1, a mapping of the kernel's."""
        misc = (Misc.KERNEL if pid == -1 else Misc.USER) | (0 if executable else Misc.MMAP_DATA)
        identity = self.pack("QQQ", 0, inode, 0)
        if build_id:
            misc |= Misc.MMAP_BUILD_ID
            identity = self.pack("B3x20s", len(build_id), build_id)
        protection = PROT_READ | (PROT_EXEC if executable else PROT_WRITE)
        self.record(RecordType.MMAP2, self.pack("iiQQQ", pid, max(pid, 0), start, size, offset)
                    + identity + self.pack("II", protection, MAP_SHARED if shared else MAP_PRIVATE)
                    + padded(path), misc, pid=pid, **origin)

    def map(self, binary: Binary, pid: int = PID, bias: int | None = None, path: str | None = None,
            build_id: str = "header", with_data: bool = False, **origin: Any) -> Image:
        """Map a program or library. The first in a process gives the process its name.

        `build_id` says where that goes: "header", "mmap" or "none".
        """
        path = path or binary.path
        if bias is None:
            bias = self._next_load_address if binary.is_position_independent else 0
            self._next_load_address += LOAD_SPACING
        if pid not in self._named:
            self.comm(os.path.basename(path)[:15], pid, is_exec=True, **origin)
        if build_id == "header" and binary.build_id:
            self.build_ids[path] = (binary.build_id, Misc.USER)
        for segment in binary.loads:
            slack = segment.address % PAGE_SIZE
            if segment.flags & PF_X or with_data:
                self.mmap(path, bias + segment.address - slack,
                          -(-(segment.file_size + slack) // PAGE_SIZE) * PAGE_SIZE,
                          segment.offset - slack, pid, bool(segment.flags & PF_X),
                          build_id=binary.build_id if build_id == "mmap" else b"", **origin)
        return Image(binary, bias)

    def map_kernel(self, binary: Binary, slide: int = 0, with_build_id: bool = True) -> Image:
        """`slide` is how far KASLR has moved it. Read the recording with --vmlinux."""
        anchor = "_text" if "_text" in binary.symbols else "_stext"
        text = binary.address(anchor)
        end = max(each.address + each.size for each in binary.loads if each.flags & PF_X)
        self.mmap("[kernel.kallsyms]" + anchor, text + slide, end - text, text + slide, -1, time=0)
        if with_build_id and binary.build_id:
            self.build_ids["[kernel.kallsyms]"] = (binary.build_id, Misc.KERNEL)
        return Image(binary, slide)

    def sample(self, event: Event, ip: int, pid: int = PID, tid: int | None = None, cpu: int = 0,
               time: int | None = None, exact: bool | None = None, kernel: bool | None = None,
               callers: Sequence[int] | None = None, **fields: Any) -> Sample:
        """`callers` are return addresses, innermost first. `fields` are members of Sample."""
        kernel = is_kernel_address(ip) if kernel is None else kernel
        if exact is None:
            exact = event.precise_ip >= 2 and event.type != SOFTWARE
        if callers is not None:
            frames = [ip, *callers]
            in_kernel = [at for at in frames if is_kernel_address(at)]
            in_user = [at for at in frames if not is_kernel_address(at)]
            fields["callchain"] = (([CONTEXT_KERNEL, *in_kernel] if in_kernel else [])
                                   + ([CONTEXT_USER, *in_user] if in_user else []))
        misc = (Misc.KERNEL if kernel else Misc.USER) | (Misc.EXACT_IP if exact else 0)
        sample = Sample(**vars(self._origin(event, pid, tid, cpu, time)), ip=ip, misc=misc,
                        **fields)
        self._make_room(event, sample)
        self.records.append(sample)
        return sample

    @staticmethod
    def _make_room(event: Event, sample: Sample) -> None:
        event.fields |= sample.fields_used()
        if Field.WEIGHT_STRUCT in event.fields:
            event.fields &= ~Field.WEIGHT
        if sample.branches is not None:
            event.branch_sample_type = event.branch_sample_type or BRANCH_ANY
        for member, _ in sample.counts or ():
            member.fields |= event.fields
            member.read_format |= READ_GROUP
        event.regs_user |= sum(1 << number for number in sample.regs or ())
        event.regs_intr |= sum(1 << number for number in sample.interrupt_regs or ())
        event.stack_user = max(event.stack_user, -(-len(sample.stack or b"") // 8) * 8)

    def aux_info(self, kind: int, *private: int) -> None:
        self.record(RecordType.AUXTRACE_INFO, self.pack(f"II{len(private)}Q", kind, 0, *private))

    def time_conversion(self, shift: int = 0, mult: int = 1, zero: int = 0) -> None:
        self.record(RecordType.TIME_CONV, self.pack("5QB7x", shift, mult, zero, 0, 0, 1))

    def aux_data(self, data: bytes, queue: int = 0, tid: int = -1, cpu: int = -1, offset: int = 0,
                 reference: int = 0) -> None:
        data += bytes(-len(data) % 8)
        body = self.pack("QQQIiiI", len(data), offset, reference, queue, tid, cpu, 0)
        self.records.append(Record(RecordType.AUXTRACE, 0, body, payload=data))
