# SPDX-License-Identifier: GPL-2.0-only
"""Grades answers about a C++ program against its class layouts.

A field's name does not identify it in C++: every std::vector has an `_M_start`. So the truth is
a path, `Edge@8|std::vector<Node*>@0|...`: for each class from the outermost that the compiler
knows, its full name and the offset of the member or base class that the access is in.
"""
import json
import re
from collections import defaultdict
from typing import Iterator

from .class_layouts import NUMBER, POINTER, SCALAR, STORAGE, UNBOUNDED, Member, tidy

RAW_BYTES = re.compile(r"std::aligned_storage<.*>::type$")  # bytes that may hold anything

Step = tuple[str, int]
Path = tuple[Step, ...]


def parse(paths: str) -> list[Path]:
    paths = re.sub(r"\|\?@\d+", "", tidy(paths))  # the halves of a pointer to a method
    steps = [[step.rpartition("@") for step in path.split("|")]
             for path in paths.split(";") if path]
    return [tuple((name, int(offset)) for name, _, offset in path) for path in steps]


def has_names(paths: str) -> bool:
    """False for a lambda's captures, whose class no answer can name."""
    return bool(paths) and not any(path[0][0].endswith("?") for path in parse(paths))


def without_scope(name: str) -> str:
    depth = start = 0
    for match in re.finditer(r"[<(]|[>)]|::", name):
        depth += (match[0] in "<(") - (match[0] in ">)")
        if match[0] == "::" and not depth:
            start = match.end()
    return name[start:]


def agree(answer: Path, truth: Path) -> bool:
    """Whether both lead to one field, through the same members as far out as both go."""
    encloses = any(answer[at:at + len(truth)] == truth for at in range(len(answer)))
    return encloses or any(answer[:len(truth) - at] == truth[at:] for at in range(len(truth)))


class Classes:
    def __init__(self, path: str, truths: list[str]) -> None:
        with open(path, encoding="utf-8") as file:
            layouts, typedefs = json.load(file)
        self.layouts: dict[str, list[tuple[int, list[Member]]]] = {
            name: [(size, [Member(*row) for row in rows]) for size, rows in found]
            for name, found in layouts.items()}
        self.meanings: dict[str, set[str]] = defaultdict(set)
        for name, classes in [*typedefs.items(), *((name, [name]) for name in layouts)]:
            self.meanings[name].update(classes)
            self.meanings[without_scope(name)].update(classes)  # upstream prints no scopes
        # Of a class that the debug info only declares, the paths themselves show some members.
        self.hints: dict[str, set[Member]] = defaultdict(set)
        for steps in (steps for paths in set(truths) for steps in parse(paths)):
            for (name, offset), (inner, _) in zip(steps, steps[1:] + ((SCALAR, 0),)):
                end = UNBOUNDED if inner else offset + 1
                self.hints[name].add(Member(offset, offset, end, inner, 0))

    def members(self, name: str) -> list[Member]:
        defined = [member for _, members in self.layouts.get(name, []) for member in members]
        return defined or list(self.hints[name])

    def paths(self, name: str, offset: int) -> Iterator[Path]:
        """The paths to the scalars that hold byte `offset` of a type: several if it has unions."""
        if name in (POINTER, NUMBER, SCALAR):
            yield ()
        for member in self.members(name):
            if member.start <= offset < member.end:
                within = (offset - member.start) % (member.stride or UNBOUNDED)
                for rest in self.paths(member.type_, within):
                    yield ((name, member.offset), *rest)

    def own_types(self, name: str, offset: int | None = None) -> set[str]:
        """The type of a class's member, and the types inside that."""
        types = {member.type_ for member in self.members(name) if offset in (None, member.offset)}
        scalars = {POINTER, NUMBER} if SCALAR in types else set()
        return types.union(*map(self.own_types, types), scalars)

    def is_declared(self, name: str) -> bool:
        return name in self.layouts and not self.layouts[name]

    def is_in_declared_member(self, name: str, offset: int) -> bool:
        """Whether that byte of a class is in a member or base whose class is only declared."""
        return any(self.is_declared(member.type_) or self.is_in_declared_member(
                       member.type_, (offset - member.start) % (member.stride or UNBOUNDED))
                   for _, members in self.layouts.get(name, []) for member in members
                   if member.start <= offset < member.end)

    def hides_fields(self, name: str) -> bool:
        return not self.layouts.get(name) or bool(STORAGE.match(name))

    def grade(self, paths: str, spelling: str, offset: int, names_field: bool) -> str:
        """As for C, but a pointer for a number, or the reverse, is wrong and not vague. Inside a
        container's bytes or a declared class, an answer is right only if it prints the field.
        """
        bare = re.sub(r"^((const|volatile|struct|class|union|enum) )+", "", tidy(spelling))
        bare, arrays = re.subn(r"(\[\d*\])+$", "", bare)
        is_pointer = re.search(r"[*&][^>]*$", bare)
        candidates = {POINTER} if is_pointer else self.meanings.get(bare, {NUMBER})
        truths, result = parse(paths), "wrong"
        for name in candidates - {POINTER, NUMBER}:
            size = max((size for size, _ in self.layouts[name]), default=0)
            # The layouts leave out virtual bases, which come last. There a field goes by its name.
            own_end = max((member.end for member in self.members(name)), default=0)
            if own_end <= offset < size and names_field:
                return "right"
            # Nothing tells which classes are inside a declared one, such as a stream.
            if (self.is_in_declared_member(name, offset)
                    and any(not self.layouts.get(truth[0][0]) for truth in truths)):
                result = "vague"
            for answer in self.paths(name, offset % size if arrays and size else offset):
                if any(agree(answer, truth) for truth in truths):
                    if names_field or not any(self.hides_fields(class_) for class_, _ in answer):
                        return "right"
                    result = "vague"
                elif any(RAW_BYTES.match(class_) for class_, _ in answer):
                    result = "vague"
        is_own_type = any(candidates & self.own_types(*truth[-1]) for truth in truths)
        return "vague" if is_own_type else result
