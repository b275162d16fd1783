# SPDX-License-Identifier: GPL-2.0-only
"""What a line of objdump's text says an instruction does, in the decode probe's terms."""
import re
from typing import NamedTuple, Optional

NO_REGISTER = "-"
UNKNOWN_REGISTER = "?"


class Memory(NamedTuple):
    direction: str  # load, store, update or hint
    size: Optional[int]  # None where the text does not tell
    base: str
    index: str = NO_REGISTER
    scale: int = 1
    displacement: int = 0


class Reading(NamedTuple):
    flow: str  # the class, then "?" if conditional, then the target in hex or "*"
    memory: list[Memory]
    written: set[str]


def split_operands(text: str) -> list[str]:
    """Split at the commas that are outside all brackets."""
    return [each.strip() for each in re.findall(r"(?:\[.*?\]|\{.*?\}|[^,])+", text)]


def signed(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63
