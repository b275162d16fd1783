# SPDX-License-Identifier: GPL-2.0-only
"""What these tests share: a program to sample, and running perf on a recording."""
import functools
import os
import shutil
import subprocess
import unittest
from typing import NamedTuple

from perfdata import Binary, Recording

PERF = os.environ["PERF"]
SOURCE = os.environ["TESTS"] + "/fixtures/recording/program.c"


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        """Each line that is not empty or a comment, with single spaces."""
        return [" ".join(line.split()) for line in self.out.splitlines()
                if line.strip() and not line.startswith("#")]


@functools.cache
def program(name="program", *flags):
    subprocess.run(["cc", "-O2", "-g", "-fcf-protection=none" if os.uname().machine == "x86_64"
                    else "-w", "-Wl,--build-id", *flags, SOURCE, "-o", name], check=True)
    return Binary(name)


def start(event="cycles:pp", binary=None, **options):
    """A recording with one event, in which the program is mapped."""
    binary = binary or program()
    recording = Recording(binary.arch, **options)
    return recording, recording.add_event(event), recording.map(binary)


def perf(*arguments, command=PERF, **options):
    done = subprocess.run([command, *arguments], capture_output=True, **options)
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def save(data, path="test.data", **how):
    if os.path.isdir(path):
        shutil.rmtree(path)
    elif os.path.exists(path):
        os.remove(path)
    if isinstance(data, Recording):
        data.write(path, **how)
    else:
        with open(path, "wb") as file:
            file.write(data)
    return path


def script(data, fields, *arguments, **how):
    """`data` is a Recording or bytes."""
    return perf("script", "-i", save(data, **how), "-F", fields, *arguments)


def report(data, keys, *arguments, **how):
    return perf("report", "-i", save(data, **how), "--stdio", "-F", "sample," + keys, "-s", keys,
                *arguments)


class Case(unittest.TestCase):
    maxDiff = None

    def expect(self, result, rows, warning=None):
        """Success with these rows, and one warning that matches or else an empty stderr."""
        self.assertEqual(result.status, 0, result.err)
        self.assertEqual(result.rows, rows, result.err)
        if warning:
            self.assertRegex(result.err, warning)
            self.assertEqual(result.err.count("Warning:"), 1, result.err)
        else:
            self.assertEqual(result.err, "")

    def refused(self, result, message, status=1):
        self.assertEqual((result.status, result.rows), (status, []), result.err)
        self.assertRegex(result.err, message)
