# SPDX-License-Identifier: GPL-2.0-only
"""Upstream perf reads the same samples from generated recordings, and prints the same text."""
import os

from perfdata import data_source, spe

from . import formats, memory
from .support import Case, perf, save, start


class Same(Case):
    def outputs(self, data, *arguments, **how):
        path = save(data, **how)
        expected = perf(*arguments, "-i", path, command=os.environ["PERF_UPSTREAM"])
        self.assertTrue(expected.rows, expected.err)
        return perf(*arguments, "-i", path), expected

    def same(self, data, *arguments, **how):
        ours, theirs = self.outputs(data, *arguments, **how)
        self.assertEqual(ours.out, theirs.out)

    def same_words(self, data, *arguments):
        """Of a data source, without the number before them and the padding after."""
        ours, theirs = ([row.partition("|")[2] for row in each.rows]
                        for each in self.outputs(data, *arguments))
        self.assertEqual(ours, theirs)

    def test_pebs_and_ibs(self):
        for hardware in ("pebs", "ibs"):
            self.same(memory.of_every_kind(hardware), "script")
            self.same(memory.of_every_kind(hardware), "script", "-F", "+addr,+weight,+data_src")

    def test_spe(self):
        self.same(memory.of_every_kind("spe"), "script", "-F",
                  "comm,tid,cpu,time,event,addr,weight,data_src,ip,sym,dso", "--itrace=M")

    def test_spe_events(self):
        for letters in "fmta":
            self.same(memory.of_every_kind("spe"), "script", "-F", "event,addr,ip",
                      "--itrace=" + letters)

    def test_every_spe_data_source_and_subclass(self):
        for midr in (spe.NEOVERSE_N1, memory.OLYMPUS, memory.AMPERE_ONE, memory.HIP12):
            recording, image = memory.with_spe(midrs=[midr])
            at = image.at("get_id")
            spe.add_operations(recording, [
                *(spe.Operation(at, source=source) for source in range(32)),
                # Upstream does not mark atomic and exclusive accesses as locked.
                *(spe.Operation(at, subclass=bits) for bits in range(256) if bits & 0xe2 != 0x02)])
            self.same_words(recording, "script", "-F", "data_src", "--itrace=M")

    def test_every_field_of_a_data_source(self):
        """But for the level L0, the hops and the sets of TLB bits that upstream cannot print."""
        recording, event, image = start("cpu/mem-loads/P")
        fields = {0: range(32), 19: range(32), 24: range(4), 26: range(64), 38: range(4),
                  40: range(8), 43: range(5), 46: range(32)}
        sources = [data_source("load-l3") & (2**38 - 2**33 | 2**19 - 2**5) | value << shift
                   for shift, values in fields.items() for value in values]
        sources += [(result | level) << 5 | number << 33 | remote << 37
                    for result in (0, 1, 2, 4) for remote in (0, 1)
                    for level, number in (*((1 << bit, 15) for bit in range(3, 14)),
                                          *((0, number) for number in range(16) if number != 7))]
        for source in sources:
            recording.sample(event, image.at("get_id"), data_src=source)
        self.same_words(recording, "script", "-F", "data_src")

    def test_every_form(self):
        for how in ({}, {"form": "pipe"}, {"form": "directory"}, {"compressed": 1},
                    {"compressed": 2}):
            self.same(formats.with_every_field(), "script", "-G", **how)
        self.same(formats.with_every_field(big_endian=True), "script", "-G")

    def test_statistics(self):
        self.same(formats.with_every_field(), "report", "--stats")
