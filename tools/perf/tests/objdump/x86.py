# SPDX-License-Identifier: GPL-2.0-only
"""Reads objdump's x86-64 text, in Intel syntax, which spells out each operand's size."""
import re

from .reading import NO_REGISTER, UNKNOWN_REGISTER, Memory, Reading, signed, split_operands

OBJDUMP_FLAGS = ["-M", "intel", "--insn-width=15"]
UNSPELLED = re.compile("")  # AT&T text has a test of its own
PREFIXES = re.compile(r"((lock|rep[nz]*|bnd|notrack|data16|addr32|[c-gs]s|rex[.WRXB]*|"
                      r"xacquire|xrelease|\{e?vex\}) +)*")
SIZES = {"BYTE": 1, "WORD": 2, "DWORD": 4, "FWORD": 6, "QWORD": 8, "TBYTE": 10, "OWORD": 16,
         "XMMWORD": 16, "YMMWORD": 32, "ZMMWORD": 64}
GENERAL = {alias: f"%r{name}" for name in ("ax", "bx", "cx", "dx", "si", "di", "bp", "sp")
           for alias in (f"r{name}", f"e{name}", name, f"{name.rstrip('x')}l", f"{name[0]}h")
           if alias[1] != "h" or name[1] == "x"}
GENERAL |= {f"r{n}{size}": f"%r{n}" for n in range(8, 16) for size in ("", "d", "w", "b")}
READS_ONLY = re.compile(r"(cmps?|test|bt|push|call|jmp|i?div|mul|v?u?comis[sd]|v?ptest|vtestp.|"
                        r"v?pcmp[ei]str[im]|v?ldmxcsr|f(?!n?st|ist|xsave|bstp).*|xrstor.*|scas|"
                        r"wr[fg]sbase|incssp.)$")
STORES = re.compile(r"v?(mov|p?extr|p?scatter|p?compress|pmov|p?maskmov|cvtps2ph|stmxcsr)|"
                    r"set|stos|pop$|kmov|f|xsave")
STACK_NO_OP = re.compile(r"(add|sub|x?or) \w+ PTR \[rsp([+-]0x\w+)?\],0x0$")  # a fence
IMPLICIT = {name: set(registers.split()) for names, registers in (
    ("push pop pushf popf ret", "%rsp"), ("leave", "%rsp %rbp"), ("cbw cwde cdqe lahf", "%rax"),
    ("cwd cdq cqo", "%rdx"), ("cmpxchg xbegin xabort", "%rax"), ("syscall", "%rax %rcx %r11"),
    ("rdtsc xgetbv rdpkru cmpxchg8b cmpxchg16b", "%rax %rdx"), ("rdtscp", "%rax %rdx %rcx"),
    ("cpuid", "%rax %rbx %rcx %rdx"), ("movs cmps", "%rsi %rdi"), ("stos scas", "%rdi"),
    ("vzeroall", " ".join(f"%xmm{n}" for n in range(16))),
    ("lods", "%rsi"), ("pcmpistri pcmpestri vpcmpistri vpcmpestri", "%rcx"),
    ("pcmpistrm pcmpestrm vpcmpistrm vpcmpestrm", "%xmm0")) for name in names.split()}
FLOWS = [(re.compile(pattern + "$"), flow) for pattern, flow in (
    ("jmp", "jump {}"), ("j.*|loop.*|xbegin", "jump? {}"), ("call", "call {}"), ("ret", "return"),
    ("syscall", "syscall"), ("ud[012]|int3", "trap"), ("nop|endbr64", "nop"), (".*", "plain"))]


def register(operand):
    """The tracked register that an operand is, or None."""
    vector = re.match(r"[xyz]mm(\d+)", operand)
    if vector:
        return f"%xmm{vector[1]}" if int(vector[1]) < 16 else None
    return GENERAL.get(operand)


def address(operand, next_address):
    """Base, index, scale and displacement."""
    segment, terms = re.search(r"(?:([c-gs]s):)?\[?([^] ]*)\]?(\{.*)?$", operand).group(1, 2)
    base, index, scale, displacement = NO_REGISTER, NO_REGISTER, 1, 0
    for term in re.findall(r"-?[^+-]+", terms):
        name, _, factor = term.partition("*")
        if name == "rip":
            base, displacement = "pc", next_address
        elif "mm" in name:
            index = UNKNOWN_REGISTER
        elif factor and name in GENERAL:
            index, scale = GENERAL[name], int(factor)
        elif not factor and name in GENERAL:
            base = GENERAL[name]
        elif not factor:
            displacement += int(name, 16)
    return f"{segment}:" * (segment in ("fs", "gs")) + base, index, scale, signed(displacement)


def memory(name, operands, next_address):
    accesses = []
    for position, operand in enumerate(operands):
        if name == "lea" or not re.search(r"\[|s:", operand):
            continue
        size = SIZES.get(operand.split()[0])
        if re.match("prefetch|clflush|clwb", name):
            direction, size = "hint", 1
        elif name != "xchg" and (position or reads_only(name, operands)):
            direction = "load"
        else:
            direction = "store" if STORES.match(name) else "update"
        accesses.append(Memory(direction, size, *address(operand, next_address)))
    return accesses[::-1] if name == "movs" else accesses


def reads_only(name, operands):
    return READS_ONLY.match(name) or (name == "imul" and len(operands) == 1)


def written(name, operands, repeats):
    count = 0 if reads_only(name, operands) else 2 if name in ("xchg", "xadd", "mulx") else 1
    destinations = operands[:count] + (operands[2:] if "gather" in name else [])
    result = {register(operand) for operand in destinations} | IMPLICIT.get(name, set())
    if re.fullmatch("i?mul|i?div", name) and len(operands) == 1:
        is_byte = re.match(r"BYTE|.*[lhb]$", operands[0])
        result |= {"%rax"} if is_byte else {"%rax", "%rdx"}
    if repeats and name in ("movs", "cmps", "stos", "scas", "lods"):
        result.add("%rcx")
    return result - {None}


def read(text, next_address):
    """None if objdump does not know the instruction."""
    prefixes = PREFIXES.match(text)[0]
    name, _, rest = re.sub(r"\s*[#<].*", "", text[len(prefixes):]).partition(" ")
    operands = split_operands(rest)
    if "(bad)" in text or name.startswith("."):
        return None
    if name == "xchg" and operands == ["ax", "ax"]:
        name = "nop"
    flow = next(flow for pattern, flow in FLOWS if pattern.match(name))
    if flow == "nop":
        return Reading(flow, [], set())
    if "lock" in prefixes and STACK_NO_OP.match(f"{name} {rest.strip()}"):
        return Reading(flow, [], set())
    is_direct = operands and re.fullmatch("(0x)?[0-9a-f]+", operands[0])
    flow = flow.format(operands[0].removeprefix("0x") if is_direct else "*")
    changed = written(name, operands, "rep" in prefixes) if "jump" not in flow else set()
    return Reading(flow, memory(name, operands, next_address),
                   changed | IMPLICIT.get(name, set()))
