# SPDX-License-Identifier: GPL-2.0-only
"""Every way in which a file of cases is compiled."""
import itertools
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from .cases import read_variants, selects

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures" / "answers"
SUPPORT = FIXTURES / "support"


class Target(NamedTuple):
    name: str
    family: str
    triple: str
    flags: tuple[str, ...] = ()
    goarch: str = ""


TARGETS = [
    Target("x86_64", "x86", "x86_64-linux-gnu", goarch="amd64"),
    Target("arm64", "arm64", "aarch64-linux-gnu", ("-mno-outline-atomics",), "arm64"),
    Target("ppc64le", "powerpc", "powerpc64le-linux-gnu", goarch="ppc64le"),
    Target("ppc64v1", "powerpc", "powerpc64-linux-gnu", ("-mabi=elfv1",)),
    Target("ppc64v2", "powerpc", "powerpc64-linux-gnu", ("-mabi=elfv2",)),
]
COMPILERS = {".c": ("gcc", "clang"), ".cc": ("gcc", "clang"), ".rs": ("rustc",), ".go": ("go",)}
# Debian has Rust's standard library for the host alone. Go is built for each target with a goarch.
ONLY_FOR = {"rustc": "x86_64", "go": "x86_64|arm64|ppc64le"}
LEVELS = ("O0", "O2")


def compile_with(command, folder, **settings):
    """Run it in `folder`, where clang leaves its .dwo files."""
    folder.mkdir(exist_ok=True)
    try:
        done = subprocess.run(command, capture_output=True, text=True, cwd=folder,
                              env=os.environ | settings)
    except FileNotFoundError:
        raise SystemExit(f"{command[0]} is not installed; make check installs it") from None
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))}:\n{done.stderr}")


def build_library(target, folder):
    """What the cases import. Big-endian ELFv2 has no C library, so no target uses one."""
    library = folder / f"lib{target.name}.so"
    if not library.exists():
        compile_with([f"{target.triple}-gcc", *target.flags, "-w", "-shared", "-fPIC", "-nostdlib",
                      "-o", library, SUPPORT / "library.c"], folder)
    return library


class Build(NamedTuple):
    source: Path
    target: Target
    compiler: str
    level: str
    flags: tuple[str, ...]

    def tags(self):
        return {self.target.name, self.target.family, self.compiler, self.level, *self.flags}

    def name(self):
        flags = [flag for flag in self.flags if flag[0] == "-"]
        return "_".join([self.target.name, self.compiler, self.level, *flags])

    def driver(self):
        is_cxx = self.source.suffix == ".cc"
        if self.compiler == "gcc":
            # Folding would leave one of two equal functions with no debug info.
            return [f"{self.target.triple}-{'g++' if is_cxx else 'gcc'}", "-fno-ipa-icf"]
        if "-stdlib=libc++" in self.flags:
            # Debian installs one version of libc++ at a time, and each needs a clang as new.
            return ["clang++-19"]
        if self.compiler == "clang":
            return ["clang++" if is_cxx else "clang", f"--target={self.target.triple}"]
        return [self.compiler]

    def binary(self, folder):
        return folder / f"{self.source.stem}_{self.name()}"

    def compile(self, folder):
        """Unless the folder has it from an earlier run."""
        binary = self.binary(folder)
        changed = max(path.stat().st_mtime for path in (self.source, *SUPPORT.iterdir()))
        if binary.exists() and binary.stat().st_mtime > changed:
            return
        work = binary.with_name(binary.name + ".work")
        if self.compiler == "rustc":
            compile_with(["rustc", "-g", f"-Copt-level={self.level[1]}", "--crate-type=cdylib",
                          "--crate-name=cases", "-Cprefer-dynamic", "-Awarnings", "-o", binary,
                          self.source], work)
        elif self.compiler == "go":
            compile_with(["go", "build", f"-gcflags=-l {'-N' * (self.level == 'O0')}", "-o", binary,
                          self.source], work, GOARCH=self.target.goarch, CGO_ENABLED="0")
            binary.touch()
        else:
            flags = [SUPPORT / flag if (SUPPORT / flag).is_file() else flag for flag in self.flags]
            libraries = [] if "-lstdc++" in self.flags else [
                "-nostdlib", build_library(self.target, folder)]
            compile_with([*self.driver(), *self.target.flags, f"-{self.level}", "-g", "-I", SUPPORT,
                          "-Werror=implicit-function-declaration", "-Wl,-e,0", "-o", binary,
                          self.source, *flags, *libraries], work)


def builds_of(source):
    for target, compiler, level, (condition, flags) in itertools.product(
            TARGETS, COMPILERS[source.suffix], LEVELS, read_variants(source)):
        build = Build(source, target, compiler, level, tuple(flags))
        if selects(f"{condition} {ONLY_FOR.get(compiler, '')}", build.tags()):
            yield build
