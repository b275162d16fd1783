# SPDX-License-Identifier: GPL-2.0-only
"""python3 -m measure.extract BINARY: move the answers out of a binary built through assembler/as.

Writes BINARY.truth (address, field names, source expression) and BINARY.btf (layouts), and blanks
the .debug_truth section, so that the binary that a profiler sees holds no answers.
"""
import re
import subprocess
import sys

from perfdata import Binary
from perfdata.binary import PF_X

ANSWER = re.compile(rb"(.{8})([^\0]*)\0", re.DOTALL)
LEAF_FIELD = re.compile(r"(?:->|\.)([A-Za-z_]\w*)(?:\[[^\[\]]*\](?:\{[^{}]*\})?)*$")


def extract(path: str) -> None:
    binary = Binary(path)
    section = binary.section(".debug_truth")
    code = next(segment for segment in binary.loads if segment.flags & PF_X)
    rows = {}
    for match in ANSWER.finditer(binary.data, section.offset, section.offset + section.size):
        address = int.from_bytes(match[1], "big" if binary.big_endian else "little")
        text = match[2].decode("latin-1")
        leaves = [LEAF_FIELD.search(expression) for expression in text.split(";")]
        if all(leaves) and 0 <= address - code.address < code.file_size:
            rows[address] = f"{address:x}\t{','.join(leaf[1] for leaf in leaves if leaf)}\t{text}\n"
    if not rows:
        sys.exit(f"{path}: no field accesses are recorded; were they extracted already?")
    with open(path + ".truth", "w", encoding="utf-8") as file:
        file.writelines(rows[address] for address in sorted(rows))
    with open(path, "r+b") as image:
        image.seek(section.offset)
        image.write(bytes(section.size))
    subprocess.run(["pahole", "--skip_encoding_btf_vars", f"--btf_encode_detached={path}.btf",
                    path], check=True)
    print(f"{path}: {len(rows)} field accesses")


if __name__ == "__main__":
    extract(sys.argv[1])
