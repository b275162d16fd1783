# SPDX-License-Identifier: GPL-2.0-only
"""python3 -m measure.extract BINARY: move the answers out of a binary built by with-answers.

Writes BINARY.truth (address, field names, source expression and, for C++, paths) and the layouts
(BINARY.btf for C, BINARY.classes for C++). Then blanks the section that held the answers, so that
a profiler cannot see them.
"""
import re
import subprocess
import sys

from perfdata import Binary
from perfdata.binary import PF_X

from . import class_layouts, classes, labels

LEAF_FIELD = re.compile(r"(?:->|\.)([A-Za-z_]\w*)(?:\[[^\[\]]*\](?:\{[^{}]*\})?)*$")


def is_cxx(binary: Binary) -> bool:
    return any(name.startswith("_Z") for name in binary.symbols)


def read_rows(binary: Binary, data: bytes) -> dict[int, str]:
    code, cxx = next(each for each in binary.loads if each.flags & PF_X), is_cxx(binary)
    rows = {}
    for address, expressions, paths in labels.entries(data, binary.big_endian):
        leaves = [LEAF_FIELD.search(expression) for expression in expressions.split(";")]
        if (all(leaves) and 0 <= address - code.address < code.file_size
                and (not cxx or classes.has_names(paths))):
            columns = [f"{address:x}", ",".join(leaf[1] for leaf in leaves if leaf), expressions]
            rows[address] = "\t".join(columns + [paths] * cxx) + "\n"
    return rows


def extract(path: str) -> None:
    binary = Binary(path)
    try:
        section = binary.section(labels.SECTION)
    except ValueError as error:
        sys.exit(f"{error}; build it under scripts/with-answers, and do not strip it")
    rows = read_rows(binary, binary.data[section.offset:][:section.size])
    if not rows:
        sys.exit(f"{path}: it holds no answers; link it again, under scripts/with-answers")
    if is_cxx(binary):
        class_layouts.save(path)
    else:
        subprocess.run(["pahole", "--skip_encoding_btf_vars", f"--btf_encode_detached={path}.btf",
                        path], check=True)
    with open(path, "r+b") as image:
        image.seek(section.offset)
        image.write(bytes(section.size))
    # Last, since a .truth file that is newer than its binary says that all is done.
    with open(path + ".truth", "w", encoding="utf-8") as file:
        file.writelines(rows[address] for address in sorted(rows))


if __name__ == "__main__":
    extract(sys.argv[1])
