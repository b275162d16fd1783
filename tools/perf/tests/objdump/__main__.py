# SPDX-License-Identifier: GPL-2.0-only
"""Compare a decoder with GNU objdump: length, control flow, memory operands, registers written.

Each distinct instruction is compared once.
Documentation/internals/instruction-sets.md explains the exceptions.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict

from . import arm64, execute, powerpc, x86
from .reading import Memory

# The reader, objdump's name for the machine, its ELF number, and the byte order.
TARGETS = {
    "x86_64": (x86, "i386:x86-64", 62, "little"),
    "aarch64": (arm64, "aarch64", 183, "little"),
    "powerpc64le": (powerpc, "powerpc:common64", 21, "little"),
    "powerpc64": (powerpc, "powerpc:common64", 21, "big"),
}
LINE = re.compile(r"^ *([0-9a-f]+):\t([0-9a-f ]+)\t(.*)(?:\n *[0-9a-f]+:\t([0-9a-f ]+)$)?", re.M)
FOLLOWING_BYTES = "00" * 8  # so that a decoder that reads too far is caught
EXAMPLES_SHOWN = 1


def disassemble(target, arguments):
    """(address, bytes in hex, text) of each instruction."""
    reader = TARGETS[target][0]
    command = [f"{target}-linux-gnu-objdump", *reader.OBJDUMP_FLAGS, *arguments]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [(address, code + more, text) for address, code, text, more in LINE.findall(listing)]


def disassemble_random(target, count):
    _, machine, _, order = TARGETS[target]
    with tempfile.NamedTemporaryFile() as file:
        file.write(random.Random(1).randbytes(4 * count))
        file.flush()
        return disassemble(target, ["-D", "-b", "binary", "-m", machine, f"--endian={order}",
                                    "--adjust-vma=0x10000000", file.name])


def decode(target, instructions):
    _, _, machine, order = TARGETS[target]
    lines = "".join(f"{address:x} {code.hex()}{FOLLOWING_BYTES}\n"
                    for address, code, _ in instructions)
    output = subprocess.run([f"{os.environ['PROBES']}/decode", str(machine), order], input=lines,
                            check=True, stdout=subprocess.PIPE, text=True).stdout
    return [line.split("\t") for line in output.splitlines()]


def parse_memory(operands, expected):
    """Ours, with no size where objdump's text has none."""
    result = []
    for i, operand in enumerate(operands.split(";")[:-1]):
        direction, size, base, index, scale, displacement = operand.split()
        size = None if i < len(expected) and expected[i].size is None else int(size)
        result.append(Memory(direction, size, base, index, int(scale), int(displacement)))
    return result


def comparable_text(reader, text, flow):
    text = reader.plain_text(text)
    if re.search(r" [0-9a-f]+$", flow):
        text = re.sub(r"(?<=[ ,])(0x)?([0-9a-f]+)$", r"0x\2", text)
    text = re.sub(r"\b0x[0-9a-f]+", lambda number: str(int(number[0], 16)), text)
    return re.sub("[ #]", "", text)


def differences(reader, length, text, expected, decoded):
    """(aspect, objdump's, ours) for each aspect."""
    our_length, flow, memory, written, our_text, _ = decoded
    yield "length", length, int(our_length)
    yield "flow", expected.flow, flow
    yield "memory", expected.memory, parse_memory(memory, expected.memory)
    yield "written", expected.written, set(written.split())
    if our_text and not reader.UNSPELLED.match(text):
        yield "text", *(comparable_text(reader, each, flow) for each in (text, our_text))


def compare(target, listing, nr_executed):
    """The number of distinct instructions that objdump knows, and the disagreements by kind."""
    reader = TARGETS[target][0]
    step = -1 if reader is arm64 else 1  # objdump shows arm64's bytes as one number
    distinct = {code: (address, text) for address, code, text in listing}
    instructions = [(int(address, 16), bytes.fromhex(code)[::step], " ".join(text.split()))
                    for code, (address, text) in distinct.items()]
    compared, found, runnable = 0, defaultdict(list), []
    for (address, code, text), decoded in zip(instructions, decode(target, instructions),
                                              strict=True):
        expected = reader.read(text, address + len(code))
        if expected is None:
            continue
        compared += 1
        if nr_executed and decoded[1:3] == ["plain", ""] and decoded[-1]:
            runnable.append(execute.Instruction(code, text, decoded[-1], decoded[3]))
        for aspect, theirs, ours in differences(reader, len(code), text, expected, decoded):
            if theirs != ours:
                found[aspect, text.split()[0]].append(f"{code.hex()} {text}: {theirs} != {ours}")
    for instruction, problem in execute.check(target, runnable, nr_executed) if nr_executed else ():
        found["result", instruction.text.split()[0]].append(f"{instruction.text}: {problem}")
    return compared, found


def main():
    parser = argparse.ArgumentParser(prog="python3 -m objdump", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--random", type=int, default=0, metavar="N", help="add N random words")
    parser.add_argument("--execute", type=int, default=0, metavar="N",
                        help="also run N instructions under qemu-user, to check their operations")
    args = parser.parse_intermixed_args()

    listing = disassemble(args.target, ["-d", *args.files]) if args.files else []
    if args.random:
        listing += disassemble_random(args.target, args.random)
    compared, found = compare(args.target, listing, args.execute)
    for (aspect, _), examples in sorted(found.items()):
        for example in examples[:EXAMPLES_SHOWN]:
            print(f"{aspect} ({len(examples)}): {example}")
    print(f"{args.target}: {len(listing)} instructions, {compared} distinct and valid, "
          f"{sum(map(len, found.values()))} disagreements")
    return 1 if found or not compared else 0


sys.exit(main())
