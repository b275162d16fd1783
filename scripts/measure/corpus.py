# SPDX-License-Identifier: GPL-2.0-only
"""The folder of inputs. Each is made the first time that it is needed, and kept."""
import os
import subprocess
import sys
from pathlib import Path
from typing import Callable

SCRIPTS = Path(__file__).resolve().parent.parent
TESTS = SCRIPTS.parent / "tools/perf/tests"
DEFAULT_PERF = SCRIPTS.parent / "tools/perf/perf"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
CORPUS = Path(os.environ.get("PERF_CORPUS", CACHE / "perf-corpus")).resolve()

Command = list[str | Path]


def environment() -> dict[str, str]:
    """With no downloads of debug info and no settings of the user's."""
    return {**os.environ, "DEBUGINFOD_URLS": "", "PERF_CONFIG": os.devnull}


def run(command: Command, discard: bool = False) -> str:
    """Its standard output, unless that is discarded. Ends the script if the command fails."""
    try:
        done = subprocess.run(command, stdout=subprocess.DEVNULL if discard else subprocess.PIPE,
                              stderr=subprocess.PIPE, text=True, errors="replace",
                              env=environment())
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))}: exit status {done.returncode}\n{done.stderr}")
    return done.stdout or ""


def announce(path: Path) -> None:
    print(f"Making {path}, once", file=sys.stderr)


def made_by(name: str, command: Command) -> Path:
    path = CORPUS / name
    if not path.exists():
        announce(path)
        run(command)
    return path


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """An input of the benchmark's own. `make` writes it, under a name that is not yet its own."""
    path = CORPUS / "bench" / name
    if not path.exists():
        announce(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(name + ".partial")
        partial.unlink(missing_ok=True)
        make(partial)
        partial.rename(path)
    return path


def program(name: str) -> Path:
    """One of the binaries that build-corpus makes, with its answers beside it."""
    made_by(name + ".truth", [SCRIPTS / "build-corpus", CORPUS, name])
    return CORPUS / name


def upstream_perf() -> Path:
    if "PERF_UPSTREAM" in os.environ:
        return Path(os.environ["PERF_UPSTREAM"])
    return made_by("upstream/perf", [SCRIPTS / "build-corpus", CORPUS, "upstream"])


def debian_kernel() -> Path:
    """The folder that scripts/record-debian-kernel leaves."""
    command: Command = [SCRIPTS / "record-debian-kernel", CORPUS / "debian-kernel"]
    return made_by("debian-kernel/perf.data", command).parent
