# SPDX-License-Identifier: GPL-2.0-only
"""The address that an instruction is about to use, from objdump's text and the registers then.

It shares nothing with perf's decoders, so it can judge them.
"""
import re

X86 = dict(zip("rax rbx rcx rdx rsi rdi rbp rsp".split(), range(8))) | {
    f"r{number}": number + 8 for number in range(8, 16)}
X86_IMPLICIT = {"push": ("rsp", -8), "call": ("rsp", -8), "pop": ("rsp", 0), "ret": ("rsp", 0),
                "leave": ("rbp", 0)}
UNKNOWN = -1  # it touches memory, at an address that the registers do not give


def x86(text, regs):
    words = [word for word in text.split() if not re.fullmatch(
        r"lock|rep\w*|notrack|bnd|data16|addr32|[cd]s", word)]
    operand = re.search(r"(-?0x\w+)?\((?:%(\w+))?(?:,%(\w+),(\d))?\)", text)
    absolute = re.search(r"[ ,*](0x\w+)(,|$)", text)
    if words[0] == "lea" or words[0].startswith("nop"):
        return None
    if re.search("%[fg]s:", text):
        return UNKNOWN
    if operand and operand[2] == "rip":
        return int(re.search(r"# (\w+)", text)[1], 16), True
    if "%ds:(%rsi)" in text:
        return regs[X86["rsi"]]
    if operand:
        base, index = (regs[X86[name]] if name else 0 for name in operand.group(2, 3))
        if re.fullmatch("bt[src]?", words[0]) and words[1].startswith("%"):
            return UNKNOWN
        return int(operand[1] or "0", 16) + base + index * int(operand[4] or 0)
    if absolute:
        return int(absolute[1], 16)
    if words[0] in X86_IMPLICIT:
        name, offset = X86_IMPLICIT[words[0]]
        return regs[X86[name]] + offset
    return None


def arm64(text, regs):
    def value(name):
        return 0 if name.endswith("zr") else regs[31 if name == "sp" else int(name[1:])]

    operand = re.search(r"\[(sp|x\d+)(?:, #(-?\w+)|, ([wx]\w+)(?:, (\w+)(?: #(\d))?)?)?\]", text)
    if operand:
        index = value(operand[3] or "xzr")
        if operand[4] in ("uxtw", "sxtw"):
            index = index % 2**32 - (index & 2**31) * 2 * (operand[4] == "sxtw")
        return (value(operand[1]) + int(operand[2] or "0", 0)
                + (index << int(operand[5] or 0))) % 2**56
    if text.startswith("dc "):
        return value(text.split()[-1])
    literal = re.match(r"ldr\w* \w+, (\w+) <", text)
    return (int(literal[1], 16), True) if literal else None


def powerpc(text, regs):
    def value(name):
        return regs[int(name[1:])] if name != "0" else 0

    name, _, operands = text.partition(" ")
    operand = re.search(r"(-?\d+)\((r\d+|0)\)", operands)
    if operand:
        return int(operand[1]) + value(operand[2])
    if name.startswith(("dcb", "icb")):
        return sum(map(value, operands.split(",")[:2]))
    if re.match(r"l(?!i$|is$|vs[lr]|wsync|nia)|st", name):
        return sum(map(value, operands.split(",")[1:3]))
    return None


def address_used(arch, text, regs, bias=0):
    """None if it touches no memory. `bias` is for the addresses that objdump has worked out."""
    found = {"x86_64": x86, "aarch64": arm64, "ppc64le": powerpc}[arch](text, regs)
    if isinstance(found, tuple):
        found = found[0] + bias
    return found if found in (None, UNKNOWN) else found % 2**64
