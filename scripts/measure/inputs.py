# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark's recordings. Each function gives the arguments of `perf report` that read one."""
import random
import re
import shlex
from pathlib import Path

from perfdata import Binary

from . import corpus
from .corpus import SCRIPTS, TESTS, Command, cached, run
from .samples import report_flags, write_samples
from .truth import load_truth

WORKLOADS = SCRIPTS / "measure/workloads"
SAMPLES_BEFORE_REPEATING = 1_000_000
LUA_WORK = """for round = 1, 12 do local t = {}
    for i = 1, 40000 do t['k' .. i] = {i, tostring(i):rep(3)} end
    local keys = {} for k in pairs(t) do keys[#keys + 1] = k end table.sort(keys) end"""
JAVASCRIPT_WORK = """for (var round = 0; round < 6; round++) { var t = {};
    for (var i = 0; i < 20000; i++) t['k' + i] = [i, String(i).toUpperCase()];
    JSON.parse(JSON.stringify(t)); }"""


def field_accesses(name: str, count: int = 0) -> Command:
    """One sample on each field access of a program, then Zipf-weighted ones up to `count`."""
    program = corpus.program(name)

    def make(path: Path) -> None:
        binary, generator = Binary(str(program)), random.Random(1)
        addresses = sorted(load_truth(binary))
        generator.shuffle(addresses)
        weights = [1 / rank for rank in range(1, len(addresses) + 1)]
        more = SAMPLES_BEFORE_REPEATING - len(addresses) if count else 0
        addresses += generator.choices(addresses, weights, k=more)
        write_samples(path, binary, addresses, count)

    return ["-i", cached(f"{name}-{count or 'each'}.data", make), *report_flags(program)]


def debian_kernel(perf: Path, count: int) -> Command:
    """Samples drawn from those that a real recording has in vmlinux."""
    folder = corpus.debian_kernel()
    vmlinux = next(folder.glob("root/usr/lib/debug/boot/vmlinux-*"))

    def make(path: Path) -> None:
        binary = Binary(str(vmlinux))
        report = run([perf, "report", "-i", folder / "perf.data", "--symfs", folder / "root",
                      "--stdio", "-F", "sample,symoff", "-s", "symoff"])
        rows = re.findall(r"^\s*(\d+)\s+\[k\] (\S+)\+(0x[0-9a-f]+)", report, re.MULTILINE)
        addresses = [binary.address(f"{name}+{offset}") for samples, name, offset in sorted(rows)
                     if name in binary.symbols for _ in range(int(samples))]
        write_samples(path, binary, random.Random(1).sample(addresses, count))

    return ["-i", cached(f"debian-kernel-{count}.data", make), *report_flags(vmlinux)]


def processes(perf: Path, *record_flags: str) -> Command:
    """A live recording, with call chains, of four Lua and four Duktape interpreters at once."""
    interpreters = [shlex.join([str(corpus.program(name)), "-e", work]) for name, work in
                    (("lua-x86_64", LUA_WORK), ("duktape-x86_64", JAVASCRIPT_WORK))]
    script = " & ".join(interpreters * 4) + " & wait"
    return ["-i", cached(f"processes{''.join(record_flags)}.data", lambda path: run(
        [perf, "record", "-N", "-g", "-e", "cpu-clock:u", "-F", "10000", *record_flags, "-o", path,
         "sh", "-c", script]))]


def live(perf: Path, name: str, command: Command) -> Command:
    """A recording of an installed program. It is made again once that has been upgraded."""
    version = int(Path(command[0]).stat().st_mtime)
    return ["-i", cached(f"{name}-{version}.data", lambda path: run(
        [perf, "record", "-N", "-e", "cpu-clock:u", "-o", path, *command]))]


def cpython(perf: Path) -> Command:
    return live(perf, "cpython", ["/usr/bin/python3.11", WORKLOADS / "interpreter.py"])


def jvm(perf: Path) -> Command:
    java = next(Path("/usr/lib/jvm").glob("java-17-openjdk-*/bin/java"))
    # The default collector depends on the size of the machine.
    return live(perf, "jvm", [java, "-XX:+UseG1GC", "-Xmx256m", WORKLOADS / "Busy.java"])


def interpreter_source(nr_cases: int) -> str:
    """One function like an interpreter's loop: a jump table, joins, inner loops and calls."""
    generator = random.Random(1)
    cases = []
    for case in range(nr_cases):
        a, b, c = (generator.randrange(16) for _ in range(3))
        cases.append(f"""case {case}: {{
            struct node *n = pc[1] & {case} ? top->child[{a}] : &state->nodes[pc[2]];
            while (n->value[{b}] > {case})
                n = n->child[{c}];
            if (n->value[{a}] == state->limit)
                top = step(state, n, {case});
            top->value[{c}] += n->value[{b}];
            break; }}""")
    return f"""struct node {{ long value[16]; struct node *child[16]; }};
        struct state {{ long limit; struct node *nodes; }};
        __attribute__((weak)) struct node *step(struct state *s, struct node *n, int c) {{
            return n; }}
        void interpret(struct state *state, struct node *top, const int *pc) {{
            for (;; pc += 3) switch (*pc) {{ {" ".join(cases)} default: return; }} }}
        int main(void) {{ return 0; }}"""


def large_function(nr_cases: int) -> tuple[Command, int]:
    """200 samples spread over one generated function, and its size in bytes."""
    source = cached(f"function-{nr_cases}.c",
                    lambda path: path.write_text(interpreter_source(nr_cases)))
    binary = Binary(str(cached(f"function-{nr_cases}", lambda path: run(
        ["gcc", "-O2", "-g", "-o", path, source]))))
    recording = cached(f"function-{nr_cases}.data", lambda path: write_samples(
        path, binary, random.Random(1).sample(binary.instructions("interpret"), 200)))
    return ["-i", recording], binary.symbol("interpret").size


def trace(kind: str, repeat: int) -> Command:
    """A generated "pt" or "etm" trace that holds one run of a small program many times over."""
    triplet = "x86_64-linux-gnu" if kind == "pt" else "aarch64-linux-gnu"
    program = cached(f"walk-{triplet}", lambda path: run(
        [f"{triplet}-gcc", "-O2", "-g", "-static", "-o", path, TESTS / "fixtures/trace/walk.c"]))
    return ["-i", cached(f"{kind}-{repeat}.data", lambda path: run(
        [SCRIPTS / "make-trace", "--repeat", str(repeat), kind, path, "--", program, "17"]))]
