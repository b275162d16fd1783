# SPDX-License-Identifier: GPL-2.0-only
"""Values of a memory sample's data_src, as each vendor's hardware gives them."""

OPERATIONS = {"load": 0x02, "store": 0x04, "prefetch": 0x08}
# The old bit for each level, and the newer number.
LEVELS = {"l1": (0x08, 0x1), "lfb": (0x10, 0xc), "l2": (0x20, 0x2), "l3": (0x40, 0x3),
          "hitm": (0x40, 0x3), "ram": (0x80, 0xd), "remote_ram": (0x100, 0xd)}
LEVEL_SHIFT, SNOOP_SHIFT, LOCK_SHIFT, TLB_SHIFT, NUMBER_SHIFT, REMOTE_SHIFT = 5, 19, 24, 26, 33, 37
BLOCKED_NA = 1 << 40
HIT, SNOOP_NONE, SNOOP_HITM, LOCKED = 0x02, 0x02, 0x10, 0x02
TLB_L1_HIT, TLB_L2, TLB_WALKED = 0x0a, 0x10, 0x24


def data_source(words: str, vendor: str = "intel") -> int:
    """OPERATION-LEVEL[-locked][-tlbmiss], as in "load-l1", "store-hitm" or "load-ram-tlbmiss".

    Intel's PEBS gives both encodings of the level; for "amd", IBS gives only the newer.
    """
    operation, level, *more = words.split("-")
    if operation not in OPERATIONS or level not in LEVELS or set(more) - {"locked", "tlbmiss"}:
        raise ValueError(f"{words} is not {'|'.join(OPERATIONS)}-{'|'.join(LEVELS)}"
                         "[-locked][-tlbmiss]")
    bit, number = LEVELS[level]
    is_intel = vendor == "intel"
    tlb = TLB_WALKED if "tlbmiss" in more else TLB_L1_HIT | (TLB_L2 if is_intel else 0)
    return (OPERATIONS[operation] | (HIT | (bit if is_intel else 0)) << LEVEL_SHIFT
            | (SNOOP_HITM if level == "hitm" else SNOOP_NONE) << SNOOP_SHIFT
            | (LOCKED if "locked" in more else 0) << LOCK_SHIFT | tlb << TLB_SHIFT
            | number << NUMBER_SHIFT | (level == "remote_ram") << REMOTE_SHIFT | BLOCKED_NA)
