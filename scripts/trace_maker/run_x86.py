# SPDX-License-Identifier: GPL-2.0-only
"""Run an x86-64 program one instruction at a time, with ptrace."""

import ctypes
import os
import platform
import signal
import subprocess
from typing import BinaryIO

from .flow import Cause, Insn, Interrupt, Item, Kind, Pause, TraceError, TrueStack

PTRACE_TRACEME, PTRACE_SINGLESTEP, PTRACE_GETREGS = 0, 9, 12
NR_REGISTERS, RIP, RSP = 27, 16, 19  # in struct user_regs_struct
MAX_INSN_SIZE = 15
HANDLER_FRAME_SIZE = 1024  # the least that the kernel puts on the stack for a signal handler
PREFIXES = bytes([0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3,
                  *range(0x40, 0x50)])

libc = ctypes.CDLL(None, use_errno=True)
libc.ptrace.argtypes = [ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p]


def modrm_size(operand: bytes) -> int:
    mod, rm = operand[0] >> 6, operand[0] & 7
    if mod == 3:
        return 1
    base = operand[1] & 7 if rm == 4 else rm
    displacement = (4 if base == 5 else 0, 1, 4)[mod]
    return 1 + (rm == 4) + displacement


def classify(code: bytes) -> tuple[Kind, int]:
    """The kind of the instruction that `code` starts with, and its size if it is a branch."""
    body = code.lstrip(PREFIXES)
    opcode, second = body[0], body[1]
    if 0x70 <= opcode <= 0x7f or 0xe0 <= opcode <= 0xe3:
        kind, size = Kind.CONDITIONAL, 2
    elif opcode == 0x0f and 0x80 <= second <= 0x8f:
        kind, size = Kind.CONDITIONAL, 6
    elif opcode == 0x0f and second == 0x05:
        kind, size = Kind.SYSCALL, 2
    elif opcode == 0xff and second >> 3 & 7 in (2, 4):
        kind = Kind.INDIRECT_CALL if second >> 3 & 7 == 2 else Kind.INDIRECT_JUMP
        size = 1 + modrm_size(body[1:])
    else:
        kind, size = {0xe8: (Kind.CALL, 5), 0xe9: (Kind.JUMP, 5), 0xeb: (Kind.JUMP, 2),
                      0xc3: (Kind.RETURN, 1), 0xc2: (Kind.RETURN, 3),
                      0xcf: (Kind.EXCEPTION_RETURN, 1)}.get(opcode, (Kind.PLAIN, 0))
    return kind, len(code) - len(body) + size


class Stepper:
    def __init__(self, pid: int, memory: BinaryIO) -> None:
        self.pid = pid
        self.memory = memory
        self.registers = (ctypes.c_uint64 * NR_REGISTERS)()
        self.classes: dict[int, tuple[Kind, int]] = {}
        self.stack = TrueStack()
        self.flow: list[Item] = []

    def step(self, deliver: int = 0) -> int:
        """Gives the signal that stopped the program, or 0 if it has ended."""
        libc.ptrace(PTRACE_SINGLESTEP, self.pid, None, deliver)
        status = os.waitpid(self.pid, 0)[1]
        return os.WSTOPSIG(status) if os.WIFSTOPPED(status) else 0

    def position(self) -> tuple[int, int]:
        libc.ptrace(PTRACE_GETREGS, self.pid, None, self.registers)
        address = self.registers[RIP]
        if address not in self.classes:
            code = os.pread(self.memory.fileno(), MAX_INSN_SIZE, address)
            self.classes[address] = classify(code + bytes(MAX_INSN_SIZE))
        return address, self.registers[RSP]

    def retire(self, address: int, sp: int, next_address: int, next_sp: int) -> None:
        kind, size = self.classes[address]
        if kind is Kind.PLAIN:
            # A rep string instruction stops after each element, and is traced once.
            if next_address != address:
                self.flow.append(Insn(address, next_address - address, kind,
                                      self.stack.return_addresses))
            return
        self.flow.append(Insn(address, size, kind, self.stack.return_addresses))
        if kind is Kind.SYSCALL:
            self.flow.append(Pause())
        if kind not in (Kind.CALL, Kind.INDIRECT_CALL):
            self.stack.unwind(next_sp)
        elif next_address != address + size:
            self.stack.push(address + size, sp)

    def run(self) -> list[Item]:
        address, sp = self.position()
        stop = self.step()
        while stop:
            if stop == signal.SIGTRAP:
                next_address, next_sp = self.position()
                self.retire(address, sp, next_address, next_sp)
            else:
                if not isinstance(self.flow[-1], Pause):
                    self.flow += [Interrupt(address, Cause.IRQ, self.stack.return_addresses),
                                  Pause()]
                stop = self.step(deliver=stop)
                if not stop:
                    return self.flow
                next_address, next_sp = self.position()
                if sp - next_sp < HANDLER_FRAME_SIZE:
                    self.retire(address, sp, next_address, next_sp)  # the signal was ignored
                else:
                    self.stack.push(address, sp)
            address, sp = next_address, next_sp
            stop = self.step()
        self.retire(address, sp, address, sp)
        return self.flow


def run(command: list[str]) -> list[Item]:
    if platform.machine() != "x86_64":
        raise TraceError("an Intel PT trace can be made only on an x86-64 machine")

    def ask_to_be_traced() -> None:
        if libc.ptrace(PTRACE_TRACEME, 0, None, None):
            raise OSError(ctypes.get_errno(), "ptrace")

    try:
        program = subprocess.Popen(command, preexec_fn=ask_to_be_traced)
    except subprocess.SubprocessError:
        raise TraceError("ptrace is not permitted here") from None
    os.waitpid(program.pid, 0)
    try:
        with open(f"/proc/{program.pid}/mem", "rb", buffering=0) as memory:
            return Stepper(program.pid, memory).run()
    finally:
        program.kill()
