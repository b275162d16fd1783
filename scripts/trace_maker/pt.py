# SPDX-License-Identifier: GPL-2.0-only
"""One CPU's or thread's Intel PT packets, chosen as the hardware would and encoded by libipt."""

import collections
import ctypes
import struct

from .flow import Insn, Interrupt, Item, Kind, Overflow, TraceError

# enum pt_packet_type, and enum pt_ip_compression with the low bits that each form carries.
PSB, PSBEND, FUP, TIP, TIP_PGE, TIP_PGD, TNT_8 = range(3, 10)
MODE, TSC, OVF = 11, 15, 20
IP_SUPPRESSED, IP_SIGN_EXTENDED = 0, 3
IP_UPDATES = ((1, 16), (2, 32))
# struct pt_packet_mode: a leaf, then its bits.
MODE_64_BIT = 1 << 32
MODE_IN_TRANSACTION, MODE_ABORTED = 0x20 | 1 << 32, 0x20 | 2 << 32

MAX_TNT_BITS = 6
RETURN_STACK_SIZE = 64
PSB_PERIOD = 2048  # bytes
TSC_PERIOD = 256  # ticks
MAX_PACKET_SIZE = 16


class Libipt:
    def __init__(self) -> None:
        try:
            self.library = ctypes.CDLL("libipt.so.2")
        except OSError:
            raise TraceError("libipt is missing: install libipt-dev") from None
        self.library.pt_alloc_encoder.restype = ctypes.c_void_p
        self.buffer = ctypes.create_string_buffer(MAX_PACKET_SIZE)
        begin = ctypes.addressof(self.buffer)
        config = struct.pack("QQQ", struct.calcsize("QQQ"), begin, begin + MAX_PACKET_SIZE)
        self.encoder = ctypes.c_void_p(self.library.pt_alloc_encoder(config))

    def encode(self, packet_type: int, first: int, second: int) -> bytes:
        """`first` and `second` are the words of struct pt_packet's payload."""
        self.library.pt_enc_sync_set(self.encoder, ctypes.c_uint64(0))
        size = self.library.pt_enc_next(self.encoder, struct.pack("IQQQ", packet_type, first,
                                                                  second, 0))
        if size < 0:
            raise TraceError(f"libipt cannot encode a packet of type {packet_type}")
        return self.buffer.raw[:size]


class Encoder:
    def __init__(self, timed: bool) -> None:
        self.data = bytearray()
        self.is_tracing = False
        self.libipt = Libipt()
        self.timed = timed
        self.last_tsc = self.last_ip = 0
        self.next_sync = 0
        self.overflowed = False
        self.outcomes: list[bool] = []
        self.deferred: list[int] = []  # targets that wait for the outcomes to fill their packet
        self.returns: collections.deque[int] = collections.deque(maxlen=RETURN_STACK_SIZE)

    def flush(self) -> None:
        if self.outcomes:
            bits = sum(taken << at for at, taken in enumerate(reversed(self.outcomes)))
            self.data += self.libipt.encode(TNT_8, len(self.outcomes), bits)
            self.outcomes.clear()
        deferred, self.deferred = self.deferred, []
        for target in deferred:
            self.ip_packet(TIP, target)

    def packet(self, packet_type: int, first: int = 0, second: int = 0) -> None:
        self.flush()
        self.data += self.libipt.encode(packet_type, first, second)

    def ip_packet(self, packet_type: int, ip: int) -> None:
        self.flush()
        form, bits = next((each for each in IP_UPDATES if (ip ^ self.last_ip) >> each[1] == 0),
                          (IP_SIGN_EXTENDED, 48))
        self.packet(packet_type, form, ip & (1 << bits) - 1)
        self.last_ip = ip

    def outcome(self, taken: bool) -> None:
        self.outcomes.append(taken)
        if len(self.outcomes) == MAX_TNT_BITS:
            self.flush()

    def timestamp(self, time: int) -> None:
        if self.timed:
            self.packet(TSC, time)
        self.last_tsc = time

    def synchronize(self, ip: int, time: int) -> None:
        self.packet(PSB)
        self.last_ip = 0
        self.returns.clear()
        self.timestamp(time)
        self.packet(MODE, MODE_64_BIT)
        if self.is_tracing:
            self.ip_packet(FUP, ip)
        self.packet(PSBEND)
        self.next_sync = len(self.data) + PSB_PERIOD

    def arrive(self, address: int, time: int) -> None:
        if self.overflowed:
            self.timestamp(time)
            self.ip_packet(FUP, address)
            self.overflowed, self.is_tracing = False, True
        if len(self.data) >= self.next_sync:
            self.synchronize(address, time)
        if not self.is_tracing:
            self.timestamp(time)
            self.packet(MODE, MODE_64_BIT)
            self.ip_packet(TIP_PGE, address)
            self.is_tracing = True

    def go_to(self, target: int | None, time: int, interrupted: int | None = None) -> None:
        if time - self.last_tsc >= TSC_PERIOD or target is None:
            self.timestamp(time)
        if interrupted is not None:
            self.ip_packet(FUP, interrupted)
        if target is None:
            self.packet(TIP_PGD, IP_SUPPRESSED)
            self.is_tracing = False
        else:
            self.ip_packet(TIP, target)

    def branch(self, insn: Insn, target: int | None, time: int) -> None:
        after = insn.address + insn.size
        if insn.kind in (Kind.CALL, Kind.INDIRECT_CALL) and target != after:
            self.returns.append(after)
        if insn.kind is Kind.CONDITIONAL:
            if time - self.last_tsc >= TSC_PERIOD:
                self.timestamp(time)
            self.outcome(target != after)
        elif insn.kind is Kind.RETURN and self.returns and self.returns.pop() == target:
            self.outcome(True)
        elif insn.kind in (Kind.INDIRECT_JUMP, Kind.INDIRECT_CALL) and self.outcomes and target:
            self.deferred.append(target)
        elif insn.kind not in (Kind.JUMP, Kind.CALL):
            self.go_to(target, time)

    def add(self, item: Item, target: int | None, time: int, tid: int) -> None:
        """`target` is where execution went next, or None if that is not traced."""
        if isinstance(item, Insn):
            self.arrive(item.address, time)
            if item.kind is not Kind.PLAIN:
                self.branch(item, target, time)
        elif isinstance(item, Interrupt):
            self.arrive(item.address, time)
            self.go_to(target, time, item.address)
        elif isinstance(item, Overflow):
            self.packet(OVF)
            self.last_ip = 0
            self.returns.clear()
            self.overflowed = True

    def take(self) -> bytes:
        """The packets since the last call."""
        self.flush()
        data = bytes(self.data)
        self.next_sync -= len(data)
        self.data.clear()
        return data
