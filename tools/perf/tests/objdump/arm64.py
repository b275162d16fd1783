# SPDX-License-Identifier: GPL-2.0-only
"""Reads objdump's arm64 text."""
import re

from .reading import NO_REGISTER, UNKNOWN_REGISTER, Memory, Reading, signed, split_operands

OBJDUMP_FLAGS = []
SIZES = {"b": 1, "h": 2, "w": 4, "s": 4, "x": 8, "d": 8, "q": 16}
OPERATIONS = "(add|clr|eor|set|[su]max|[su]min)"
ATOMIC = re.compile(rf"(ld{OPERATIONS}a?|st{OPERATIONS}|swpa?|casp?a?)l?[bh]?$")
PAIR = re.compile(r"(ld|st)(n?p|[al]?xp|psw|gp)$|casp")
TAG_ONLY = re.compile(r"(ldg|st2?g|stzgm|stgm|ldgm)$")
STRING = re.compile(r"(cpyf?|setg?)[pme]")
NO_DESTINATION = re.compile(r"(cmpp?|cmn|tst|f?ccm[pn]e?|fcmpe?|msr|sys|dc|ic|at|tlbi|rmif|"
                            r"setf8|setf16|cterm..|wf[ei]t|cfp|dvp|cpp|brb|trcit|prf.*)$")
# Capstone 4 lacks these, or refuses forms whose result is unpredictable.
UNSPELLED = re.compile(r".*\bza|dc |ic |tcancel|(ldn?p|lda?xp|ldpsw) (\w+), \2,|"
                       r"(ld|st)\w+ (.*, )?[wx](\d+),.*\[x\5\b(.*!|\], )")
FLOWS = [(re.compile(pattern + "$"), flow) for pattern, flow in (
    (r"bc?(\.al|\.nv)?", "jump {}"), (r"bc?\...|[ct]bn?z", "jump? {}"), ("bl", "call {}"),
    (r"br(a[ab]z?)?", "jump *"), (r"blr(a[ab]z?)?", "call *"), (r"e?ret(a[ab])?|drps", "return"),
    ("svc|hvc|smc", "syscall"), (r"(brk|hlt|udf|dcps.|tcancel)", "trap"), ("nop|bti", "nop"))]


def registers(operand):
    """The tracked registers that an operand names. SVE's z registers hold the v registers."""
    if operand in ("sp", "wsp"):
        return ["sp"]
    numbers = [int(number) for number in re.findall(r"\b[bhsdqvz](\d+)", operand)]
    if "-" in operand and numbers:
        numbers = [(numbers[0] + i) % 32 for i in range((numbers[1] - numbers[0]) % 32 + 1)]
    general = re.fullmatch(r"\[?[wx](\d+)\]?!?", operand)
    return [f"x{general[1]}"] if general else [f"d{number}" for number in numbers]


def list_size(name, operand):
    count = 1 if operand.startswith("{za") else len(registers(operand))
    if operand.startswith("{z"):
        block = {"ld1rq": 16, "ld1ro": 32}.get(name[:5])
        return block or SIZES[name[-1]] * count
    lanes, lane = re.search(r"\.(\d*)([bhsd])", operand).groups()
    return count * SIZES[lane] * (1 if name.endswith("r") or not lanes else int(lanes))


def access_size(name, operands):
    data = operands[1 if re.match(r"stl?x[rp]", name) else 0]
    if data.startswith("{"):
        return list_size(name, data)
    if data[0] in "zp":
        return 16 if data[0] == "z" else 2
    fixed = {"stzg": 16, "stz2g": 32}.get(name) or (64 if "64b" in name else 0)
    suffix = re.search(r"(?<!ldra)[bh]$|(?<=s)w$", name)
    return fixed or SIZES[suffix[0] if suffix else data[0]] * (2 if PAIR.match(name) else 1)


def address(operand):
    """Base, index, scale and displacement."""
    base, *rest = [part.strip() for part in operand.strip("[]!").split(",")]
    base = UNKNOWN_REGISTER if base[0] == "z" else base
    if not rest:
        return base, NO_REGISTER, 1, 0
    if rest[0][0] == "z" or rest[-1] == "mul vl":
        return base, UNKNOWN_REGISTER, 1, 0
    if rest[0][0] == "#":
        return base, NO_REGISTER, 1, int(rest[0][1:], 0)
    if not registers(rest[0]):
        return base, NO_REGISTER, 1, 0
    return base, registers(rest[0])[0], 1 << int(rest[-1].partition("#")[2] or 0), 0


def memory(name, operands):
    if STRING.match(name):
        source = [Memory("load", 1, registers(operands[1])[0])] if name[0] == "c" else []
        return source + [Memory("store", 1, registers(operands[0])[0])]
    if name in ("dc", "ic") and "va" in operands[0]:
        base = (registers(operands[1]) or [NO_REGISTER])[0]
        return [Memory("store", None, base) if "zva" in operands[0] else Memory("hint", 1, base)]
    if not re.match("ld|st|cas|swp|prf", name):
        return []
    bracketed = [operand for operand in operands if operand[0] == "["]
    where = (address(bracketed[0]) if bracketed else
             ("pc", NO_REGISTER, 1, signed(int(operands[-1], 16))))
    if re.fullmatch("prf[bhwd]", name):  # which elements is not worked out
        return [Memory("hint", 1, where[0], UNKNOWN_REGISTER)]
    if name.startswith("prf") or TAG_ONLY.match(name):
        return [Memory("hint", 1, *where)]
    direction = "update" if ATOMIC.match(name) else "load" if name[0] == "l" else "store"
    return [Memory(direction, access_size(name, operands), *where)]


def destinations(name, operands):
    if STRING.match(name):
        return operands[:3 if name[0] == "c" else 2]
    if name == "ld64b":
        return [f"x{int(operands[0][1:]) + i}" for i in range(8)]
    if name.startswith("st"):
        return operands[:1] if re.match(r"stl?x[rp]|st64bv", name) else []
    if ATOMIC.match(name) and not name.startswith("cas"):
        return operands[1:2]
    if re.fullmatch(r"(pac|aut)i[ab](sp|z|1716)|xpaclri", name):
        return ["x17" if name.endswith("1716") else "x30"]
    return [] if NO_DESTINATION.match(name) else operands[:2 if PAIR.match(name) else 1]


def read(text, _next_address):
    """None if objdump does not know the instruction."""
    name, _, rest = re.sub(r"\s*(//|<).*", "", text).partition(" ")
    operands = split_operands(rest)
    if name.startswith("."):
        return None
    for pattern, flow in FLOWS:
        if pattern.match(name):
            written = {"x30"} if flow.startswith("call") else {"x0"} if name == "svc" else set()
            if name in ("hvc", "smc"):
                written = {f"x{number}" for number in range(18)}
            return Reading(flow.format(operands and operands[-1].removeprefix("0x")), [], written)
    accesses = memory(name, operands)
    written = {each for operand in destinations(name, operands) for each in registers(operand)}
    if accesses and len(operands) > 1 and ("]!" in rest or operands[-2][0] == "["):
        written.add(accesses[-1].base)
    return Reading("plain", accesses, written)


def plain_text(text):
    """Without the differences of spelling that Capstone has."""
    text = re.sub(r"\s*(//|<).*", "", text).replace(".cs", ".hs").replace(".cc", ".lo")
    name, _, rest = text.partition(" ")
    operands = split_operands(rest)
    if name.startswith("prf"):
        operands = operands[1:]
    for i, operand in enumerate(operands):
        if operand.startswith("{"):
            lanes = set(re.findall(r"\.\w+", operand))
            lanes |= {str(int(lane, 0)) for lane in re.findall(r"\[(\w+)\]", operand)}
            operands[i] = ",".join(registers(operand) + sorted(lanes))
    return name + " " + ",".join(operands).replace(",#0]", "]")
