# SPDX-License-Identifier: GPL-2.0-only
"""Reads objdump's powerpc64 text."""
import re

from .reading import NO_REGISTER, Memory, Reading, signed, split_operands

OBJDUMP_FLAGS = ["-M", "power10"]
TRACKED_VSRS = {**{n: f"f{n}" for n in (*range(14), *range(25, 32))},
                **{32 + n: f"v{n}" for n in (0, 1, 10, 11, 12, 13, 30, 31)}}
BRANCH = re.compile(r"b(?P<condition>c|dn?z[tf]?|lt|le|eq|ge|gt|nl|ne|ng|so|ns|un|nu|t|f)?"
                    r"(?P<through>lr|ctr|tar)?(?P<link>l)?a?[+-]?$")
NO_DESTINATION = re.compile(r"mt(?!vsr|fpr|vr[dw])|t[wd]|tlbi|slb(?!mf|fee)|msg|copy|paste|"
                            r"tabort|treclaim|tsr|hash|p?st|dcb|icb|ds[st]|cmp[lwdre]|cmpi?$")
NOT_DECODED = {"attn", "eciwx", "ecowx", "icswx", "icswx.", "pbt."}
# Traps are in Capstone's spelling, hints are numbers or left out, and see branch_target().
UNSPELLED = re.compile(r"t[wd]|[di]cb|b\w*(lr|ctr|tar)\S* (.*,)?\d$|b\w*a[+-]? .*0xf")
HINTS = {"miso", "yield", "mdoio", "mdoom", "exser", "cctpl", "cctpm", "cctph"}
SIZES = [(re.compile(pattern), size) for pattern, size in (
    (r"xvp", 32), (r"xvll?$|swx", 1), (r"q|fdp", 16), (r"(xsi|ve|xvr)b", 1), (r"(xsi|ve|xvr)h", 2),
    (r"(xsi|ve|xvr|fi)w|xssp|xvws|fs", 4), (r"xsd|xvds|xvrd|fd|d", 8), (r"x?v", 16), ("b", 1),
    ("h", 2), ("w", 4))]


def registers(operand, count=1):
    """The tracked ones of `count` registers from the one that an operand names."""
    kind, number = split_register(operand)
    if kind == "r":
        return {f"r{(number + i) % 32}" for i in range(count)}
    first, count = (4 * number, 4) if kind == "a" else (number + 32 * (kind == "v"), count)
    return {TRACKED_VSRS[n] for n in range(first, first + count) if kind and n in TRACKED_VSRS}


def split_register(operand):
    match = re.fullmatch(r"(r|f|v|vs|a)(\d+)", operand)
    return (match[1], int(match[2])) if match else ("", 0)


def branch_target(name, operand):
    """objdump cuts an absolute target to 32 bits."""
    target = int(operand, 16)
    is_negative = name.rstrip("+-").endswith("a") and target >> 31 == 1
    return target + (2**64 - 2**32) * is_negative


def read_branch(match, operands):
    condition, through = match["condition"] or "", match["through"]
    counts, is_conditional = condition.startswith("d"), bool(condition)
    if condition == "c":
        options = int(operands[0])
        counts, is_conditional = not options & 4, options & 20 != 20
    written = {name for name, is_set in (("ctr", counts), ("lr", match["link"])) if is_set}
    mark = "?" if is_conditional else ""
    if through == "lr" and not match["link"]:
        return Reading("return" + mark, [], written)
    target = "*" if through else f"{branch_target(match[0], operands[-1]):x}"
    return Reading(f"{'call' if match['link'] else 'jump'}{mark} {target}", [], written)


def indexed(first, second):
    return (second, NO_REGISTER) if first in ("0", "r0") else (first, second)


def access_size(stem, operands):
    if stem == "mw":
        return 4 * (32 - split_register(operands[0])[1])
    if stem == "swi":
        return int(operands[2])
    return next(size for pattern, size in SIZES if pattern.match(stem))


def read_access(name, operands, text):
    verb, stem = re.fullmatch(r"p?(l|st)(.*)", name).groups()
    size = access_size(stem, operands)
    is_atomic = stem in ("wat", "dat")
    if "#" in text:
        where = ("pc", NO_REGISTER, 1, signed(int(text.split("#")[1].split()[0], 16)))
    elif re.match(r"-?\d+(\(|$)", operands[1]) and (len(operands) == 2 or name[0] == "p"):
        displacement, _, base = operands[1].rstrip(")").partition("(")
        where = (NO_REGISTER if base in ("", "0", "r0") else base, NO_REGISTER, 1,
                 int(displacement))
    elif is_atomic or re.fullmatch("swi|xvll?", stem):
        where = (NO_REGISTER if operands[1] in ("0", "r0") else operands[1],)
    else:
        where = indexed(operands[1], operands[2])
    count = {"mw": size // 4, "swi": (size + 3) // 4, "swx": 32}.get(stem)
    count = count or (2 if re.match("q|fdp|xvp", stem) else 1)
    written = registers(operands[0], count) if verb == "l" else set()
    if re.search("ux?$", stem):
        written.add(where[0])
    direction = "update" if is_atomic else "load" if verb == "l" else "store"
    return Reading("plain", [Memory(direction, size, *where)], written)


def read_other(name, operands):
    if re.match(r"dcb|icb", name):
        kind = ("store", None) if name.startswith("dcbz") else ("hint", 1)
        where = operands[1:] if name == "icbt" else operands
        return Reading("plain", [Memory(*kind, *indexed(*where[:2]))], set())
    if name in ("sc", "scv"):
        changed = {"r0", "ctr", *(f"r{n}" for n in range(3, 13))}
        return Reading("syscall", [], changed | ({"lr"} if name == "scv" else set()))
    if re.fullmatch(r"[hu]?rf(id|scv|ebb)", name):
        return Reading("return", [], set())
    if re.fullmatch(r"trap|t[wd](l?[lg][te]|eq|ne|l?n[lg]|u)?i?", name):
        conditions = int(operands[0]) if re.fullmatch("t[wd]i?", name) else 1
        always = name == "trap" or "u" in name or conditions & 28 == 28 or conditions & 7 == 7
        return Reading("trap" if always else "trap?" if conditions else "plain", [], set())
    is_idle = operands[:1] == operands[1:2] and (
        name == "mr" or re.fullmatch("x?oris?", name) and operands[2] == "0")
    if name.endswith("nop") or name in HINTS or is_idle:
        return Reading("nop", [], set())
    if name in ("mtlr", "mtctr", "mttar"):
        return Reading("plain", [], {name[2:]})
    if NO_DESTINATION.match(name) or not operands:
        return Reading("plain", [], set())
    is_decimal_quad = re.fullmatch(r"d[a-z]+q\.?", name) and not re.match("dctfix|dxex", name)
    destination = operands[1] if re.match("xsrqp|dquai|drint|d..bcd|ddedpd", name) else operands[0]
    return Reading("plain", [], registers(destination, 2 if is_decimal_quad else 1))


def read(text, next_address):
    """None if objdump does not know the instruction."""
    name, _, rest = re.sub(r"\s*[#<].*", "", text).partition(" ")
    operands = split_operands(rest)
    if name.startswith(".") or name in NOT_DECODED:
        return None
    if match := BRANCH.match(name):
        reading = read_branch(match, operands)
        reads_pc = match["condition"] and reading.flow.endswith(f" {next_address:x}")
        return Reading("plain", [], {"lr"}) if reads_pc and reading.written == {"lr"} else reading
    if re.match(r"p?(l(?!is?$|vs[lr]|wsync|nia|a$|xvkq)|st(?!op|ncisync|cisync|sync))", name):
        return read_access(name, operands, text)
    return read_other(name, operands)


def plain_text(text):
    """Without the differences of spelling that Capstone has."""
    text = re.sub(r"# (0x)?", "# 0x", re.sub(r"\s*[<[].*", "", text))
    return text.replace("cr0,", "").removesuffix(" cr0")
