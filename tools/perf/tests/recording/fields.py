# SPDX-License-Identifier: GPL-2.0-only
"""The options and the text of perf script."""
from perfdata import Branch, data_source

from .support import Case, perf, program, save, script, start


def two_samples(event="cycles:pp", **fields):
    recording, event, image = start(event)
    recording.fork(4242, tid=7)
    recording.sample(event, image.at("get_id"), time=2 * 10**9 + 1500, period=10, **fields)
    recording.sample(event, image.at("get_balance"), tid=7, cpu=1, time=3 * 10**9, **fields)
    return recording, image


class Text(Case):
    def first_line(self, recording, *arguments):
        return perf("script", "-i", save(recording), *arguments).out.split("\n")[0]

    def test_default(self):
        recording, image = two_samples()
        self.assertEqual(self.first_line(recording),
                         "         program    4242 [000]     2.000001:         10 cycles:pp:  "
                         f"{image.at('get_id'):16x} get_id+0x0 ({program().path})")

    def test_memory_events_show_their_access(self):
        recording, _ = two_samples("cpu/mem-loads/P", addr=0x1234, weight=90,
                                   data_src=data_source("load-l1"))
        self.assertIn("cpu/mem-loads/P:             1234     10268100142 |OP LOAD|LVL L1 hit|SNP "
                      "None|TLB L1 or L2 hit|LCK No|BLK  N/A              90 ",
                      self.first_line(recording))

    def test_call_chains(self):
        recording, event, image = start()
        ip, caller = image.at("get_id"), image.at("main+4")
        recording.sample(event, ip, callers=[caller])
        self.assertEqual(script(recording, "comm,ip,sym,type").out,
                         f"program  struct account\n\t{ip:16x} get_id\n\t{caller:16x} main\n\n")
        self.assertEqual(script(recording, "comm,ip", "-G").out, f"{'program':>16}  {ip:16x}\n")
        self.expect(script(recording, "ip", "--max-stack", "1"), [f"{ip:x}"])

    def test_branches(self):
        recording, event, image = start()
        call = Branch(image.at("main+4"), image.at("inner"), cycles=3)
        recording.sample(event, 1, branches=[call])
        self.expect(script(recording, "brstacksym"), ["main+0x4/inner+0x0/P/-/-/3//-"])

    def test_source_lines(self):
        self.assertRegex(script(two_samples()[0], "ip,srcline").rows[1], r"^program\.c:\d+$")

    def test_times(self):
        recording, _ = two_samples()
        self.expect(script(recording, "time", "--ns"), ["2.000001500:", "3.000000000:"])
        for option in ("--reltime", "--deltatime"):
            self.expect(script(recording, "time", option), ["0.000000:", "0.999998:"])


class Choice(Case):
    def test_adding_and_removing(self):
        recording, _ = two_samples()
        self.expect(script(recording, "-ip,-time,+pid", "-F", "-comm,+typeoff"), [
            "4242/4242 [000] 10 cycles:pp: struct account +0 (id)",
            "4242/7 [001] 1 cycles:pp: struct account +0x8 (balance)"])

    def test_by_kind_of_event(self):
        recording, image = two_samples()
        recording.sample(recording.add_event("cpu-clock"), image.at("main"), period=99)
        self.expect(script(recording, "hw:tid", "-F", "sw:period"), ["4242", "7", "99"])
        self.expect(script(recording, "hw:", "-F", "sw:period"), ["99"])

    def test_mistakes(self):
        recording, _ = two_samples()
        self.refused(script(recording, "colour"), "no field 'colour'.*typeoff", 129)
        self.refused(script(recording, "+ip,sym"), "either a list", 129)
        self.refused(script(recording, "hard:ip"), "hw, sw", 129)
        self.refused(script(recording, "sym"), "add ip")
        self.refused(script(recording, "ip,addr"), "no 'addr' field.*record with -d")

    def test_filters(self):
        recording, _ = two_samples()
        for option in (("--tid", "7"), ("-C", "1"), ("-S", "get_balance"), ("--time", "2.5,")):
            self.expect(script(recording, "tid", *option), ["7"])
        self.refused(script(recording, "tid", "-c", "other"), "none of the samples")


class Types(Case):
    def test_timer_samples_are_one_instruction_late(self):
        recording, event, image = start("cpu-clock")
        recording.sample(event, image.instructions("get_balance")[1])
        self.expect(script(recording, "typeoff"), ["struct account +0x8 (balance)"])
        self.assertNotIn("account", script(recording, "typeoff", "--no-skid-correction").out)

    def test_unknown_types_are_explained(self):
        recording, event, image = start(binary=program("bare", "-g0"))
        recording.sample(event, image.at("get_id"))
        result = script(recording, "type")
        self.assertEqual(result.rows, ["(unknown)"])
        self.assertRegex(result.err, r"1 of 1 samples.*\n +100.0% .*bare.*-g")
