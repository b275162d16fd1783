# SPDX-License-Identifier: GPL-2.0-only
"""Run a program of any architecture one instruction at a time, through qemu-user's gdb stub."""
import os
import re
import socket
import struct
import subprocess
import time
from typing import NamedTuple

from perfdata import Binary


class Machine(NamedTuple):
    target: str
    qemu: str
    registers: dict[int, int]  # perf's number for each, and its offset in the stub's answer
    pc: int
    call: str
    ret: str


def in_order(numbers):
    return {number: 8 * position for position, number in enumerate(numbers)}


MACHINES = {
    "x86_64": Machine("x86_64-linux-gnu", "qemu-x86_64",
                      in_order([*range(8), *range(16, 24), 8, 9]), 8, r"call", r"ret"),
    "aarch64": Machine("aarch64-linux-gnu", "qemu-aarch64", in_order(range(33)), 32,
                       r"bl |blr", r"ret"),
    # After the general registers come nip, msr, 4 bytes of cr, lr and ctr.
    "ppc64le": Machine("powerpc64le-linux-gnu", "qemu-ppc64le",
                       in_order(range(32)) | {32: 256, 36: 276, 35: 284}, 32,
                       r"bl |bctrl", r"b\w*lr"),
}


class State(NamedTuple):
    """Just before an instruction runs."""
    pc: int
    text: str  # as objdump prints it
    regs: dict[int, int]
    callers: tuple[int, ...]  # the return addresses of the calls that have not returned


def build(arch, source, *flags, compiler=None):
    """A static program with no C library, so that every step is in the source."""
    target = MACHINES[arch].target
    command = [compiler, "--target=" + target, "-fuse-ld=lld"] if compiler else [target + "-gcc"]
    subprocess.run([*command, "-g", "-static", "-nostdlib", "-Wl,--build-id", *flags, source,
                    "-o", "stepped"], check=True)
    return Binary("stepped")


def disassemble(binary):
    """The text of each instruction, by its address."""
    listing = subprocess.check_output([MACHINES[binary.arch].target + "-objdump", "-d",
                                       "--no-show-raw-insn", binary.path], text=True)
    return {int(address, 16): " ".join(text.split())
            for address, text in re.findall(r"^ *([0-9a-f]+):\t(.*)", listing, re.M)}


class Stepper:
    """`with Stepper(binary) as stepper`, iterate over it, and call word() at any state."""

    def __init__(self, binary):
        self.machine = MACHINES[binary.arch]
        self.texts = disassemble(binary)
        self.qemu = subprocess.Popen([self.machine.qemu, "-g", "stub", binary.path])
        self.socket = socket.socket(socket.AF_UNIX)
        while self.socket.connect_ex("stub"):
            assert self.qemu.poll() is None, "qemu did not start"
            time.sleep(0.01)
        os.remove("stub")
        self.ask("qXfer:features:read:target.xml:0,1")  # POWER's stub aborts without this

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.qemu.kill()
        self.qemu.wait()
        self.socket.close()

    def ask(self, request):
        self.socket.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        answer = b""
        while answer[-3:-2] != b"#":
            more = self.socket.recv(4096)
            assert more, "qemu has gone"
            answer += more
        if not answer.startswith(b"+$W"):
            self.socket.sendall(b"+")
        return answer[answer.index(b"$") + 1:-3].decode()

    def word(self, address):
        """None if nothing is mapped there."""
        answer = self.ask(f"m{address:x},8")
        return int.from_bytes(bytes.fromhex(answer), "little") if len(answer) == 16 else None

    def __iter__(self):
        callers, before, addresses = (), State(0, "", {}, ()), sorted(self.texts)
        following = dict(zip(addresses, addresses[1:]))
        while True:
            raw = bytes.fromhex(self.ask("g"))
            regs = {number: struct.unpack_from("<Q", raw, offset)[0]
                    for number, offset in self.machine.registers.items()}
            pc = regs[self.machine.pc]
            if re.match(self.machine.call, before.text):
                callers = (following[before.pc], *callers)
            elif re.match(self.machine.ret, before.text) and callers[:1] == (pc,):
                callers = callers[1:]
            before = State(pc, self.texts[pc], regs, callers)
            yield before
            if not self.ask("s").startswith("T05"):
                return
