# SPDX-License-Identifier: GPL-2.0-only
"""Compile source lines that carry their answers, and check what the engine says of each.

Documentation/internals/testing.md has the syntax of a case.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .builds import COMPILERS, FIXTURES, build_library, builds_of
from .cases import Access, OwnedAccess, read_cases, selects

PROBES = Path(os.environ.get("PROBES", FIXTURES.parents[4] / "build/release/probes"))


def ask(*arguments):
    done = subprocess.run([PROBES / "accesses", *arguments], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"exit status {done.returncode} from accesses {arguments[0]}")
    return done.stdout


def symbol(build, case):
    return "main." * (build.compiler == "go") + case.function


def mode(build):
    return ["--owners"] * build.source.name.startswith("owners")


def check(build, args):
    """(case, its problems, its accesses) for each case."""
    cases = [case for case in read_cases(build.source, build.tags())
             if re.search(args.function, case.function)]
    if not cases:
        return []
    build.compile(args.keep)
    accesses = defaultdict(list)
    functions = [symbol(build, case) for case in cases]
    for line in ask(*mode(build), build.binary(args.keep), *functions).splitlines():
        access = (OwnedAccess if mode(build) else Access)(*line.split("\t"))
        accesses[access.function].append(access)
    return [(case, case.problems(accesses[symbol(build, case)]), accesses[symbol(build, case)])
            for case in cases]


def show_failure(failures, args):
    """One case: its problems in every build, and the answers in the first."""
    build, case, _, accesses = failures[0]
    by_problem = defaultdict(list)
    for each, _, problems, _ in failures:
        by_problem["; ".join(problems)].append(each.name())
    for problems, names in by_problem.items():
        where = " ".join(names) if len(names) <= 4 else f"{names[0]} and {len(names) - 1} more"
        print(f"{build.source.name}:{case.line}: {case.function}: {problems} [{where}]")
    if args.verbose > 1:
        print(ask("--explain", *mode(build), build.binary(args.keep), symbol(build, case)))
    elif args.verbose:
        for each in accesses:
            print(f"    {each.address}  {each.text:36} {' + '.join(each.names())} {each.reason}")


def run(args):
    sources = args.files or sorted(path for path in FIXTURES.iterdir() if path.suffix in COMPILERS)
    builds = [build for source in sources for build in builds_of(source.resolve())
              if selects(args.on, build.tags())]
    for target in {build.target for build in builds if build.compiler in ("gcc", "clang")}:
        build_library(target, args.keep)
    checked, failed = 0, defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for build, results in zip(builds, pool.map(lambda build: check(build, args), builds)):
            checked += len(results)
            for case, problems, accesses in results:
                if problems:
                    failed[build.source, case.line].append((build, case, problems, accesses))
    for _, failures in sorted(failed.items()):
        show_failure(failures, args)
    print(f"{checked} answers in {len(builds)} builds: "
          f"{sum(map(len, failed.values()))} failed, in {len(failed)} cases")
    return 1 if failed or not checked else 0


def main():
    parser = argparse.ArgumentParser(prog="python3 -m answers", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="by default, all in fixtures/answers")
    parser.add_argument("--on", default="", metavar="CONDITION", help="such as 'arm64 gcc O2'")
    parser.add_argument("-f", "--function", default="", metavar="REGEX")
    parser.add_argument("-v", "--verbose", action="count", default=0,
                        help="show a failing case's answers; twice, their evidence")
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), metavar="FOLDER",
                        help="keep the binaries here, and use them again")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        args.keep = args.keep or Path(scratch)
        args.keep.mkdir(parents=True, exist_ok=True)
        return run(args)


sys.exit(main())
