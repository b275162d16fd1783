# SPDX-License-Identifier: GPL-2.0-only
"""One CPU's ETMv4 or ETE packets, and the frames that a CoreSight sink wraps them in."""

from perfdata.recording import is_kernel_address

from .flow import Cause, Insn, Interrupt, Item, Kind, Overflow

A_SYNC = bytes(11) + b"\x80"
TRACE_INFO = b"\x01\x01\x00"
OVERFLOW = b"\x00\x05"
TIMESTAMP, TRACE_ON, EXCEPTION, EXCEPTION_RETURN = 0x02, 0x04, 0x06, 0x07
ADDRESS_WITH_CONTEXT, SHORT_ADDRESS, LONG_ADDRESS = 0x85, 0x95, 0x9d
ATOMS = {1: 0xf6, 2: 0xd8, 3: 0xf8}  # by how many the packet holds
SHORT_ADDRESS_BITS = 17
CONTEXT_64_BIT, CONTEXT_NON_SECURE, CONTEXT_HAS_ID = 1 << 4, 1 << 5, 1 << 7
RETURN_ADDRESS_FOLLOWS, RETURN_ADDRESS_IS_TARGET = 1 << 0, 1 << 6
SUPERVISOR_CALL = 0x2
EXCEPTION_TYPES = {Cause.UNDEFINED: 0x3, Cause.INSTRUCTION_FAULT: 0xb, Cause.DATA_FAULT: 0xc,
                   Cause.IRQ: 0xe}
INDIRECT = (Kind.INDIRECT_JUMP, Kind.INDIRECT_CALL, Kind.RETURN, Kind.EXCEPTION_RETURN)

SYNC_PERIOD = 4096  # bytes
TIMESTAMP_PERIOD = 256  # ticks
FRAME_SIZE = 16


def long_address(address: int) -> bytes:
    return bytes([address >> 2 & 0x7f, address >> 9 & 0x7f]) + (address >> 16).to_bytes(6, "little")


def frames(data: bytes, trace_id: int) -> bytes:
    """A frame has its source in byte 0, and the low bits of its even bytes in byte 15."""
    output = bytearray()
    for start in range(0, len(data), FRAME_SIZE - 2):
        frame = bytearray([trace_id << 1 | 1]) + data[start:start + FRAME_SIZE - 2]
        used, low_bits = len(frame), 0
        frame += bytes(FRAME_SIZE - 1 - used)
        # Source 0 pads the last frame. A change of source that is flagged applies a byte late.
        change_at = used & ~1 if used < FRAME_SIZE - 1 else FRAME_SIZE - 1
        if change_at < used and change_at < FRAME_SIZE - 1:
            frame[used] = frame[change_at]
            low_bits |= 1 << change_at // 2
        for at in range(2, change_at, 2):
            low_bits |= (frame[at] & 1) << at // 2
            frame[at] &= ~1
        if change_at < FRAME_SIZE - 1:
            frame[change_at] = 1
        output += frame + bytes([low_bits])
    return bytes(output)


class Encoder:
    def __init__(self, timed: bool, trace_id: int | None) -> None:
        """With no `trace_id` this is ETE, writing to a buffer of its own (TRBE) with no frames."""
        self.data = bytearray()
        self.is_tracing = False
        self.timed = timed
        self.trace_id = trace_id
        self.last_time = self.last_address = self.next_sync = 0
        self.context = (False, 0)
        self.owes_address = False
        self.atoms: list[bool] = []

    def flush(self) -> None:
        if self.atoms:
            bits = sum(taken << at for at, taken in enumerate(self.atoms))
            self.data.append(ATOMS[len(self.atoms)] | bits)
            self.atoms.clear()

    def packet(self, header: int, payload: bytes = b"") -> None:
        self.flush()
        self.data += bytes([header]) + payload

    def atom(self, taken: bool) -> None:
        self.atoms.append(taken)
        if len(self.atoms) == max(ATOMS):
            self.flush()

    def address(self, address: int) -> None:
        if (address ^ self.last_address) >> SHORT_ADDRESS_BITS:
            self.packet(LONG_ADDRESS, long_address(address))
        else:
            self.packet(SHORT_ADDRESS, bytes([0x80 | address >> 2 & 0x7f, address >> 9 & 0xff]))
        self.last_address = address

    def address_with_context(self, address: int, tid: int) -> None:
        context = is_kernel_address(address) | CONTEXT_64_BIT | CONTEXT_NON_SECURE | CONTEXT_HAS_ID
        self.packet(ADDRESS_WITH_CONTEXT,
                    long_address(address) + bytes([context]) + tid.to_bytes(4, "little"))
        self.last_address, self.context = address, (is_kernel_address(address), tid)

    def timestamp(self, time: int) -> None:
        if self.timed:
            self.packet(TIMESTAMP, bytes(0x80 | time >> at & 0x7f for at in range(0, 56, 7)) +
                        bytes([time >> 56]))
        self.last_time = time

    def synchronize(self) -> None:
        self.flush()
        self.data += A_SYNC + TRACE_INFO
        self.next_sync = len(self.data) + SYNC_PERIOD

    def arrive(self, address: int, time: int, tid: int) -> None:
        """Trace an address that the decoder cannot work out."""
        due = len(self.data) >= self.next_sync
        if due:
            self.synchronize()
        if not self.is_tracing:
            self.packet(TRACE_ON)
        if due or not self.is_tracing or self.context != (is_kernel_address(address), tid):
            self.address_with_context(address, tid)
        else:
            self.address(address)
        if not self.is_tracing or time - self.last_time >= TIMESTAMP_PERIOD:
            self.timestamp(time)
        self.is_tracing, self.owes_address = True, False

    def exception(self, exception_type: int, return_address: int) -> None:
        where = RETURN_ADDRESS_IS_TARGET if self.owes_address else RETURN_ADDRESS_FOLLOWS
        self.packet(EXCEPTION, bytes([exception_type << 1 | where]))
        self.address(return_address)
        self.owes_address = True

    def retire(self, insn: Insn, target: int | None) -> None:
        after = insn.address + insn.size
        if insn.kind is Kind.SYSCALL:
            self.exception(SUPERVISOR_CALL, after)
            return
        self.atom(insn.kind is not Kind.CONDITIONAL or target != after)
        if insn.kind is Kind.EXCEPTION_RETURN and self.trace_id is not None:
            self.packet(EXCEPTION_RETURN)
        self.owes_address = insn.kind in INDIRECT

    def add(self, item: Item, target: int | None, time: int, tid: int) -> None:
        """`target` is where execution went next, or None if that is not traced."""
        if isinstance(item, Insn):
            if self.owes_address or not self.is_tracing or self.context[1] != tid:
                self.arrive(item.address, time, tid)
            if item.kind is not Kind.PLAIN:
                self.retire(item, target)
        elif isinstance(item, Interrupt):
            if not self.is_tracing or self.context != (is_kernel_address(item.address), tid):
                self.arrive(item.address, time, tid)
            self.exception(EXCEPTION_TYPES[item.cause], item.address)
        elif isinstance(item, Overflow):
            self.flush()
            self.data += OVERFLOW
            self.next_sync = 0
        if target is None and self.is_tracing and not isinstance(item, Overflow):
            self.timestamp(time)
        self.is_tracing = self.is_tracing and target is not None and not isinstance(item, Overflow)

    def take(self) -> bytes:
        """The packets since the last call. The next ones start a new trace."""
        self.flush()
        data = bytes(self.data)
        self.data.clear()
        self.next_sync = 0
        return data if self.trace_id is None else frames(data, self.trace_id)
