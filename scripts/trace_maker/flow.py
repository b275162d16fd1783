# SPDX-License-Identifier: GPL-2.0-only
"""What a CPU did, in order, in terms that name no trace format."""

import enum
import functools
from typing import NamedTuple


class TraceError(Exception):
    """The program cannot be traced. The message says why, and what to do."""


class Kind(enum.Enum):
    PLAIN = enum.auto()
    BARRIER = enum.auto()  # isb, which ETM traces as if it were a branch
    CONDITIONAL = enum.auto()
    JUMP = enum.auto()
    INDIRECT_JUMP = enum.auto()
    CALL = enum.auto()
    INDIRECT_CALL = enum.auto()
    RETURN = enum.auto()
    SYSCALL = enum.auto()
    EXCEPTION_RETURN = enum.auto()


class Cause(enum.Enum):
    IRQ = enum.auto()
    INSTRUCTION_FAULT = enum.auto()
    DATA_FAULT = enum.auto()
    UNDEFINED = enum.auto()  # an instruction that the kernel emulates


class Insn(NamedTuple):
    """An instruction that ran. A branch went to the address of the next item."""
    address: int
    size: int
    kind: Kind
    stack: tuple[int, ...] = ()  # return addresses, the innermost first


class Interrupt(NamedTuple):
    """An exception, taken in place of the instruction at `address`."""
    address: int
    cause: Cause
    stack: tuple[int, ...] = ()


class Pause(NamedTuple):
    """Code that is not traced runs here: the kernel, in a trace of user space."""


class Overflow(NamedTuple):
    """The trace unit drops its packets from `address` on. The next item is where it recovers."""
    address: int


class Switch(NamedTuple):
    """What follows is this thread's, on this CPU."""
    tid: int
    cpu: int


Item = Insn | Interrupt | Pause | Overflow | Switch


class TrueStack:
    """The live calls, judged by the stack pointer. A trace decoder never sees that register."""

    def __init__(self) -> None:
        self.return_addresses: tuple[int, ...] = ()
        self.callers_sp: list[int] = []

    def push(self, return_address: int, sp: int) -> None:
        self.return_addresses = (return_address,) + self.return_addresses
        self.callers_sp.append(sp)

    def unwind(self, sp: int) -> None:
        """Drop the calls that were made at or below this stack pointer."""
        while self.callers_sp and self.callers_sp[-1] <= sp:
            self.callers_sp.pop()
            self.return_addresses = self.return_addresses[1:]


def write_stacks(flow: list[Item], path: str) -> None:
    """A line for each instruction: its address and its return addresses, in hexadecimal."""
    @functools.cache
    def text(stack: tuple[int, ...]) -> str:
        return "".join(f" {address:x}" for address in stack)

    with open(path, "w", encoding="ascii") as file:
        file.writelines(f"{item.address:x}{text(item.stack)}\n"
                        for item in flow if isinstance(item, Insn))
