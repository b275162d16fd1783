# SPDX-License-Identifier: GPL-2.0-only
"""Upstream perf reads the same samples from generated recordings, and prints the same text."""
import os

from . import formats, memory
from .support import Case, perf, save


class Same(Case):
    def same(self, data, *arguments, **how):
        path = save(data, **how)
        expected = perf(*arguments, "-i", path, command=os.environ["PERF_UPSTREAM"])
        self.assertTrue(expected.rows, expected.err)
        self.assertEqual(perf(*arguments, "-i", path).out, expected.out)

    def test_pebs_and_ibs(self):
        for hardware in ("pebs", "ibs"):
            self.same(memory.of_every_kind(hardware), "script")
            self.same(memory.of_every_kind(hardware), "script", "-F", "+addr,+weight,+data_src")

    def test_spe(self):
        self.same(memory.of_every_kind("spe"), "script", "-F",
                  "comm,tid,cpu,time,event,addr,weight,data_src,ip,sym,dso", "--itrace=M")

    def test_every_form(self):
        for how in ({}, {"form": "pipe"}, {"form": "directory"}, {"compressed": 1},
                    {"compressed": 2}):
            self.same(formats.with_every_field(), "script", "-G", **how)
        self.same(formats.with_every_field(big_endian=True), "script", "-G")

    def test_statistics(self):
        self.same(formats.with_every_field(), "report", "--stats")
