# SPDX-License-Identifier: GPL-2.0-only
"""Keeps CPython busy in many of its parts: bytecode, containers, strings, parsers, collector."""
import json
import random
import re
from collections import Counter
from fractions import Fraction
from typing import Iterator, Optional

ROUNDS = 12


class Node:
    def __init__(self, key: int) -> None:
        self.key = key
        self.children: list[Optional[Node]] = [None, None]

    def insert(self, key: int) -> None:
        side = int(key > self.key)
        child = self.children[side]
        if child:
            child.insert(key)
        else:
            self.children[side] = Node(key)

    def __iter__(self) -> Iterator[int]:
        left, right = self.children
        yield from left or ()
        yield self.key
        yield from right or ()


def work(generator: random.Random) -> int:
    records = [{"id": i, "name": f"item{generator.randrange(5000)}", "price": generator.random(),
                "tags": [str(i % 7), str(i % 11)]} for i in range(30_000)]
    text = json.dumps(records)
    by_name = sorted(json.loads(text), key=lambda record: (record["name"], -record["price"]))
    words = Counter(word.upper() for word in re.findall(r"[a-z]+\d*", text))
    tree = Node(0)
    for key in {generator.randrange(-10**6, 10**6) for _ in range(20_000)}:
        tree.insert(hash(str(key)))
    harmonic = sum(Fraction(1, n) for n in range(1, 2000))
    source = "\n".join(f"def f{i}(x): return [y * {i} for y in x if y]" for i in range(500))
    return (len(by_name) + len(words) + sum(tree) + harmonic.denominator.bit_length()
            + len(compile(source, "generated", "exec").co_consts))


if __name__ == "__main__":
    print(sum(work(random.Random(seed)) for seed in range(ROUNDS)) % 1000)
