# SPDX-License-Identifier: GPL-2.0-only
"""Run an arm64 program under qemu-user, and follow its log of translated blocks."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator

from .flow import Cause, Insn, Interrupt, Item, Kind, Pause, TraceError, TrueStack

INSN_SIZE = 4
BR_X30 = 0xd61f03c0  # how longjmp returns
ID_REGISTER_MASK, ID_REGISTER_READ = 0xfffff000, 0xd5380000  # mrs, which Linux emulates

# Mask, value and kind. Indirect branches include their pointer-authentication forms.
ENCODINGS = [
    (0xfc000000, 0x14000000, Kind.JUMP),
    (0xfc000000, 0x94000000, Kind.CALL),
    (0xff000000, 0x54000000, Kind.CONDITIONAL),  # b.cond
    (0x7c000000, 0x34000000, Kind.CONDITIONAL),  # cbz, cbnz, tbz, tbnz
    (0xfeff0000, 0xd61f0000, Kind.INDIRECT_JUMP),
    (0xfeff0000, 0xd63f0000, Kind.INDIRECT_CALL),
    (0xffff0000, 0xd65f0000, Kind.RETURN),
    (0xffff0000, 0xd69f0000, Kind.EXCEPTION_RETURN),
    (0xffe0001f, 0xd4000001, Kind.SYSCALL),
    (0xfffff0ff, 0xd50330df, Kind.BARRIER),
]

LOG_ENTRY = re.compile(rb"^(?:IN:.*\n((?:0x.*\n)+)| PC=(\w+) .*\n(?:.*\n){9}.* SP=(\w+)\n)", re.M)
LISTED_INSN = re.compile(rb"^0x(\w+): +(\w{8}) ", re.M)

Block = list[tuple[int, int, Kind]]  # the address, encoding and kind of each instruction


def classify(word: int) -> Kind:
    return next((kind for mask, value, kind in ENCODINGS if word & mask == value), Kind.PLAIN)


def blocks_run(log: Iterable[bytes]) -> Iterator[tuple[Block, int]]:
    """Each block as it is entered, with the stack pointer then."""
    blocks: dict[int, Block] = {}
    text = b""
    for piece in log:
        text += piece
        done = text.rfind(b"\nPSTATE=") + 1
        for listing, address, sp in LOG_ENTRY.findall(text, 0, done):
            if listing:
                block = [(int(at, 16), int(word, 16), classify(int(word, 16)))
                         for at, word in LISTED_INSN.findall(listing)]
                blocks[block[0][0]] = block
            else:
                yield blocks[int(address, 16)], int(sp, 16)
        text = text[done:]


def follow_branch(stack: TrueStack, last: tuple[int, int, Kind], sp_before: int, target: int,
                  sp: int) -> None:
    address, word, kind = last
    after = address + INSN_SIZE
    if kind in (Kind.CALL, Kind.INDIRECT_CALL):
        if target != after:
            stack.push(after, sp)
    elif kind is Kind.RETURN or word == BR_X30:
        stack.unwind(sp)
    elif kind is Kind.INDIRECT_JUMP:
        stack.unwind(sp - 1)  # a tail call has its caller's stack pointer
    elif kind is Kind.SYSCALL and target != after:
        if sp < sp_before:
            stack.push(after, sp + 1)  # a signal handler, which is live until sigreturn
        else:
            stack.unwind(sp)
    elif kind is Kind.PLAIN and target != after:
        raise TraceError(f"a signal or a fault came near {address:#x}: under qemu, only "
                         "signals that come at a system call can be traced")


def follow(log: Iterable[bytes]) -> list[Item]:
    flow: list[Item] = []
    stack = TrueStack()
    previous: tuple[Block, int] | None = None
    for block, sp in blocks_run(log):
        if previous:
            follow_branch(stack, previous[0][-1], previous[1], block[0][0], sp)
        for address, word, kind in block:
            if word & ID_REGISTER_MASK == ID_REGISTER_READ:
                flow += [Interrupt(address, Cause.UNDEFINED, stack.return_addresses), Pause()]
            else:
                flow.append(Insn(address, INSN_SIZE, kind, stack.return_addresses))
        if block[-1][2] is Kind.SYSCALL:
            flow.append(Pause())
        previous = block, sp
    return flow


def run(command: list[str]) -> list[Item]:
    if not shutil.which("qemu-aarch64"):
        raise TraceError("qemu-aarch64 is missing: install qemu-user")
    reader, writer = os.pipe()
    qemu = ["qemu-aarch64", "-cpu", "cortex-a76", "-d", "in_asm,cpu,nochain",
            "-D", f"/dev/fd/{writer}"]
    with subprocess.Popen(qemu + command, pass_fds=[writer]), open(reader, "rb") as log:
        os.close(writer)
        flow = follow(iter(lambda: log.read(1 << 16), b""))
    if not flow:
        raise TraceError(f"qemu-aarch64 did not run {command[0]}")
    return flow
