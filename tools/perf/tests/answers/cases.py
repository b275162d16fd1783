# SPDX-License-Identifier: GPL-2.0-only
"""Reads the expectations in a source file, and judges a function's accesses by them."""
import re
from typing import NamedTuple

FUNCTION = re.compile(r"(?=\w)(?:[^(]*?[\s*&:])?(\w+)\(")
EXPECT = re.compile(r"/\* expect(?: on ([^:]+))?: (.*?) \*/")
DIRECTIONS = {"load": ["load"], "store": ["store"], "update": ["load", "store"], "may": []}
VERBS = (*DIRECTIONS, "never", "fact", "guess", "path", "lost")


class Access(NamedTuple):
    function: str
    address: str
    direction: str
    type: str
    field: str
    reason: str  # of an unknown type, or the heuristic of a guess
    text: str

    def is_member(self):
        return self.field

    def names(self):
        """One for each field of a pair, and for each end of a range."""
        return [f"{self.type}.{field}" if field else self.type
                for field in re.split(r", |(?<![|.])\.\.", self.field)]


class OwnedAccess(Access):
    """Its `type` is the owner, and its `field` the path."""

    def is_member(self):
        return "." in self.type

    def names(self):
        return [self.type]


class Clause(NamedTuple):
    verb: str
    pattern: str

    def matches(self, name):
        return any(re.fullmatch(".*".join(map(re.escape, choice.split("*"))), name)
                   for choice in self.pattern.split(" or "))

    def is_met(self, accesses):
        if self.verb == "path":
            return any(self.matches(each.field) for each in accesses)
        if self.verb == "lost":
            return any(each.type == "(unknown)" and self.matches(each.reason) for each in accesses)
        named = [each for each in accesses if any(map(self.matches, each.names()))]
        directions = {each.direction for each in named}
        if self.verb in ("fact", "guess"):
            return {bool(each.reason) for each in named} == {self.verb == "guess"}
        if self.verb == "never":
            return not directions
        return "update" in directions or directions.issuperset(DIRECTIONS[self.verb])


class Case(NamedTuple):
    function: str
    line: int
    clauses: list[Clause]

    def problems(self, accesses):
        allowed = [clause for clause in self.clauses
                   if clause.verb not in ("never", "path", "lost")]
        wrong = {name for access in accesses if access.is_member()
                 for name in access.names()
                 if not any(clause.matches(name) for clause in allowed)}
        return ([f"WRONG {name}" for name in sorted(wrong)] +
                [f"unmet: {clause.verb} {clause.pattern}" for clause in self.clauses
                 if not clause.is_met(accesses)])


def selects(condition, tags):
    """A condition is words that must all hold. `a|b` is either tag, and `!a` is not that tag."""
    return all(tags.isdisjoint(word[1:].split("|")) if word[0] == "!" else
               not tags.isdisjoint(word.split("|")) for word in condition.split())


def parse_clause(text, where):
    verb, _, pattern = text.partition(" ")
    if not pattern or verb not in VERBS:
        raise SystemExit(f"{where}: '{text}' is not one of {', '.join(VERBS)}, and a name")
    return Clause(verb, pattern)


def read_cases(path, tags):
    """An expectation belongs to the last function that began in the first column."""
    cases, function = {}, None
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if start := FUNCTION.match(line):
            function = Case(start[1], number, [])
        for condition, clauses in EXPECT.findall(line):
            if selects(condition, tags):
                cases.setdefault(function.function, function).clauses.extend(
                    parse_clause(each, f"{path}:{number}") for each in clauses.split("; "))
    return list(cases.values())


def read_variants(path):
    """The (condition, flags) of each `/* build on CONDITION: FLAGS */`; by default, one of all."""
    found = re.findall(r"/\* build(?: on ([^:]+))?:(.*?) \*/", path.read_text())
    return [(condition, flags.split()) for condition, flags in found] or [("", [])]
