# SPDX-License-Identifier: GPL-2.0-only
"""Runs register instructions under qemu-user, and checks that their neutral operations hold."""
import itertools
import random
import re
import struct
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

# As in arch/insn.h.
ADD, ADDRESS, MULTIPLY, AND, OR, SHIFT_RIGHT, EXTEND, SELECT, LOAD, STORE, COMPARE = range(11)
SHIFT_LEFT, REG_NONE = 12, 67
STATE = struct.Struct("<32Q")


class Instruction(NamedTuple):
    code: bytes
    text: str
    operations: str
    written: str


class Machine(NamedTuple):
    qemu: list[str]
    registers: list[int]  # the rest walk through the states
    prefix: str
    left_out: str  # what uses the rest, or changes only bits that the engine ignores
    start: str
    load: str
    store: str
    advance: str
    call: str
    finish: str


MACHINES = {
    "aarch64": Machine(
        ["qemu-aarch64"], list(range(30)), "x",
        r"sp|[wx]30|pac|aut|addg|subg|irg|^(inc|dec)|addvl|mrs",
        "adrp x0, states; add sp, x0, :lo12:states", "ldr x{0}, [sp, {1}]", "str x{0}, [sp, {1}]",
        f"add sp, sp, {STATE.size}; ret", "bl exchange",
        "adrp x1, states; add x1, x1, :lo12:states; sub x2, sp, x1; mov x0, 1; mov x8, 64; svc 0;"
        "mov x0, 0; mov x8, 93; svc 0"),
    "powerpc64le": Machine(
        ["qemu-ppc64le", "-cpu", "power10"], [0, *range(2, 32)], "r", r"\br1\b|^p|^cmp|tar",
        ".abiversion 2; lis 1, states@ha; addi 1, 1, states@l", "ld {0}, {1}(1)", "std {0}, {1}(1)",
        f"addi 1, 1, {STATE.size}; blr", "bl exchange",
        "lis 4, states@ha; addi 4, 4, states@l; subf 5, 4, 1; li 3, 1; li 0, 4; sc;"
        "li 3, 0; li 0, 1; sc"),
}


def low_bytes(value, size, is_signed):
    return int.from_bytes(value.to_bytes(8, "little")[:size], "little", signed=is_signed)


def evaluate(operations, before):
    """For each register, the values that it may now have. An empty set is an unknown value."""
    values = defaultdict(set, {reg: {value} for reg, value in before.items()} | {REG_NONE: {0}})
    assigned = set()
    for operation in operations.split(";")[:-1]:
        kind, dst, src, src2, scale, imm, size, is_signed = map(int, operation.split())
        results = {
            ADD: lambda a, b: [a + b * scale + imm], MULTIPLY: lambda a, b: [a * b],
            AND: lambda a, b: [a & (b + imm)], OR: lambda a, b: [a | (b + imm)],
            SELECT: lambda a, b: [a, b], SHIFT_LEFT: lambda a, b: [a << b + imm] if b < 64 else [],
            SHIFT_RIGHT: lambda a, b: [low_bytes(a, 8, is_signed) >> b + imm] * (b < 64),
            EXTEND: lambda a, b: [low_bytes(a, size, is_signed)],
        }.get(kind, lambda a, b: [])
        if kind != COMPARE:
            assigned.add(dst)
            values[dst] = {result % 2**64 for a, b in itertools.product(values[src], values[src2])
                           for result in results(a, b)}
    return {reg: values[reg] for reg in assigned}


def run(target, instructions, states):
    """The registers after each instruction."""
    machine = MACHINES[target]
    body = [f".byte {','.join(map(str, each.code))}; {machine.call}" for each in instructions]
    exchange = [*(machine.store.format(reg, 8 * reg) for reg in machine.registers),
                *(machine.load.format(reg, STATE.size + 8 * reg) for reg in machine.registers)]
    source = [".globl _start; _start:", machine.start, machine.call, *body, machine.finish,
              "exchange:", *exchange, machine.advance,
              '.data; .balign 16; states: .incbin "states"']
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "states").write_bytes(bytes(STATE.size) + states + bytes(STATE.size))
        Path(folder, "run.s").write_text("\n".join(source) + "\n")
        subprocess.run([f"{target}-linux-gnu-gcc", "-static", "-nostdlib", "-o", "run", "run.s"],
                       cwd=folder, check=True)
        with open(Path(folder, "results"), "wb") as results:
            subprocess.run([*machine.qemu, "./run"], cwd=folder, check=True, stdout=results)
        return list(STATE.iter_unpack(Path(folder, "results").read_bytes()))[1:]


def check(target, instructions, count):
    """(instruction, problem) for each wrong result. Every mnemonic has an equal turn."""
    machine, generator = MACHINES[target], random.Random(1)
    by_name = defaultdict(list)
    for each in instructions:
        has_reserved_bit = each.text.startswith("isel") and each.code[0] & 1  # objdump allows it
        if not re.search(machine.left_out, each.text) and not has_reserved_bit:
            by_name[each.text.split()[0]].append(each)
    chosen = [generator.choice(kind)
              for kind in itertools.islice(itertools.cycle(by_name.values()), count)]
    # Some small values, so that shifts by a register have a result.
    states = b"".join(STATE.pack(*(generator.getrandbits(64 if generator.random() < 0.7 else 6)
                                   for _ in range(32))) for _ in range(count))
    for each, before, after in zip(chosen, STATE.iter_unpack(states), run(target, chosen, states),
                                   strict=True):
        results = evaluate(each.operations, {reg: before[reg] for reg in machine.registers})
        for reg in machine.registers:
            is_written = f"{machine.prefix}{reg}" in each.written.split()
            expected = results.get(reg) if is_written else {before[reg]}
            # Under a mask that wraps round, the upper half is a copy that no compiler uses.
            is_word = is_written and each.text.startswith("rlwinm")
            if expected and after[reg] % 2**(32 if is_word else 64) not in expected:
                yield each, f"register {reg} is {after[reg]:#x}, not {min(expected):#x}"
