# SPDX-License-Identifier: GPL-2.0-only
"""Put a flow's packets in a recording, among the records that the kernel and perf would write."""

from dataclasses import dataclass

from perfdata import Binary, Feature, Field, Misc, Recording, RecordType
from perfdata.recording import PID

from . import etm, pt
from .flow import Insn, Interrupt, Item, Overflow, Pause, Switch

AUX_INTEL_PT, AUX_CORESIGHT = 1, 3
PMU_TYPE = 8
AUX_TRUNCATED, AUX_RAW_FORMAT = 0x1, 0x100
SWITCH_TIME = 100  # nanoseconds; an instruction takes one
NR_CPUS = 2

PT_TSC, PT_NORETCOMP, PT_MTC, PT_MTC_PERIOD, PT_CYC = 0x400, 0x800, 0x200, 0x3c000, 0x2
PT_TASK_SWITCHES, PT_CPU_WIDE_SWITCHES = 2, 3

ETM_INFO_VERSION = 2
ETM_CONFIG_TIMED = 1 << 14 | 1 << 28  # in the event: context ids and timestamps
CONFIGR_TIMED = 1 << 6 | 1 << 11  # the same, in the trace unit
FIRST_TRACE_ID = 0x10
ETMV4_MAGIC, ETE_MAGIC = 0x4040404040404040, 0x5050505050505050
ETMV4_REGISTERS = (0x28000ea1, 0x4100f403, 0x488, 0, 0xcc)  # IDR0, IDR1, IDR2, IDR8, AUTHSTATUS
ETE_REGISTERS = (0x28000ea1, 0x4100fff0, 0x488, 0, 0xcc, 0x47705a13)  # and DEVARCH


@dataclass
class Setup:
    format: str  # "pt", "etm" or "ete"
    per_thread: bool = False  # with no timestamps, as `perf record --per-thread`
    system_wide: bool = False
    levels: str = "u"  # "u", "k" or "uk"
    buffer_size: int = 1 << 20  # Intel PT's trace is cut into buffers of this size
    snapshots: bool = False
    has_kernel_time: bool = True  # CoreSight's timestamps are of perf's clock


@dataclass
class Area:
    """One AUX area."""
    index: int
    encoder: pt.Encoder | etm.Encoder
    offset: int = 0


class TraceRecording(Recording):
    """Map what else ran, call add_flow(), and write()."""

    def __init__(self, setup: Setup, program: Binary) -> None:
        super().__init__(program.arch)
        self.setup = setup
        self.nr_cpus = NR_CPUS
        self.areas: dict[int, Area] = {}
        self.running = Switch(PID, 0)
        self.processes: set[int] = set()
        self.time_conversion()
        if setup.format == "pt":
            self._describe_pt()
        else:
            self._describe_coresight()
        self.image = self.map(program, bias=0)

    def _add_traced_event(self, pmu: str, timed_config: int) -> None:
        levels = "" if self.setup.levels == "uk" else self.setup.levels
        event = self.add_event(f"{pmu}//{levels}", pmu, type=PMU_TYPE,
                               config=0 if self.setup.per_thread else timed_config)
        if self.setup.per_thread:
            event.fields &= ~(Field.TIME | Field.CPU)
        else:
            event.flags.add("context_switch")

    def _describe_pt(self) -> None:
        self._add_traced_event("intel_pt", PT_TSC)
        self.strings[Feature.CPUID] = "GenuineIntel,6,143,8"
        switches = PT_CPU_WIDE_SWITCHES if self.setup.system_wide else PT_TASK_SWITCHES
        per_cpu = not self.setup.per_thread
        self.aux_info(AUX_INTEL_PT, PMU_TYPE, 0, 1, 0, 1, PT_TSC, PT_NORETCOMP, switches * per_cpu,
                      self.setup.snapshots, per_cpu, PT_MTC, PT_MTC_PERIOD, 0, 0, PT_CYC, 0, 0)

    def _describe_coresight(self) -> None:
        self._add_traced_event("cs_etm", ETM_CONFIG_TIMED)
        is_ete = self.setup.format == "ete"
        words = [ETM_INFO_VERSION, PMU_TYPE << 32 | NR_CPUS, 0]
        for cpu in range(NR_CPUS):
            unit = [0 if self.setup.per_thread else CONFIGR_TIMED, FIRST_TRACE_ID + 2 * cpu,
                    *(ETE_REGISTERS if is_ete else ETMV4_REGISTERS), self.setup.has_kernel_time]
            words += [ETE_MAGIC if is_ete else ETMV4_MAGIC, cpu, len(unit), *unit]
        self.aux_info(AUX_CORESIGHT, *words)

    def pid_of(self, tid: int) -> int:
        """A thread is the program's, unless it is one of `processes`."""
        return tid if not tid or tid in self.processes else PID

    def _note(self, kind: RecordType, body: bytes = b"", misc: int = 0) -> None:
        tid, cpu = self.running
        self.record(kind, body, misc, pid=self.pid_of(tid), tid=tid, cpu=cpu, time=self.now + 1)

    def area(self) -> Area:
        """The running thread's or CPU's."""
        tid, cpu = self.running
        owner, timed = tid if self.setup.per_thread else cpu, not self.setup.per_thread
        if owner not in self.areas:
            trace_id = FIRST_TRACE_ID + 2 * cpu if self.setup.format == "etm" else None
            self.areas[owner] = Area(len(self.areas), pt.Encoder(timed) if self.setup.format == "pt"
                                     else etm.Encoder(timed, trace_id))
            self._note(RecordType.ITRACE_START, self.pack("ii", self.pid_of(tid), tid))
        return self.areas[owner]

    def save(self, data: bytes, flags: int = 0) -> None:
        """Add to the running thread's or CPU's AUX area."""
        area, (tid, cpu) = self.area(), self.running
        if self.setup.format == "ete":
            flags |= AUX_RAW_FORMAT
        self._note(RecordType.AUX, self.pack("QQQ", area.offset, len(data), flags))
        step = self.setup.buffer_size if self.setup.format == "pt" else len(data)
        for start in range(0, len(data), step):
            self.aux_data(data[start:start + step], area.index,
                          -1 if self.setup.system_wide else tid if self.setup.per_thread else PID,
                          -1 if self.setup.per_thread else cpu, area.offset + start, self.now + 1)
        area.offset += len(data)

    def take(self) -> bytes:
        """The packets that have been made since the last time."""
        return self.area().encoder.take()

    def stop(self, flags: int = 0) -> bytes:
        """Take and save."""
        data = self.take()
        if data:
            self.save(data, flags)
        if flags & AUX_TRUNCATED:
            self.area().encoder.next_sync = 0
        return data

    def _switch(self, to: Switch) -> None:
        before = self.running
        if not (self.setup.system_wide and to.cpu == before.cpu):
            self.stop()
        self.now += SWITCH_TIME
        for is_out, thread, other in ((True, before, to), (False, to, before)):
            self.running = thread
            misc = Misc.SWITCH_OUT if is_out else 0
            if not self.setup.system_wide:
                self._note(RecordType.SWITCH, misc=misc)
            elif to.cpu == before.cpu or not is_out:
                self._note(RecordType.SWITCH_CPU_WIDE,
                           self.pack("ii", self.pid_of(other.tid), other.tid), misc)
        self.now += SWITCH_TIME

    def add_flow(self, flow: list[Item]) -> None:
        """Encode it. Nothing is saved until a context switch, or stop()."""
        for tid in sorted({item.tid for item in flow if isinstance(item, Switch)}):
            if tid and tid not in self._named:
                self.fork(PID, tid)
        encoder = self.area().encoder
        for item, target in zip(flow, targets(flow)):
            if isinstance(item, Switch):
                self._switch(item)
                encoder = self.area().encoder
            else:
                self.now += 1
                encoder.add(item, target, self.now, self.running.tid)


def targets(flow: list[Item]) -> list[int | None]:
    """For each item, the address that comes next, or None if tracing ends there."""
    found: list[int | None] = []
    following = None
    for item in reversed(flow):
        found.append(following)
        if isinstance(item, (Insn, Interrupt, Overflow)):
            following = item.address
        elif isinstance(item, Pause):
            following = None
    return found[::-1]
