# SPDX-License-Identifier: GPL-2.0-only
"""Each sample sees the threads and maps of its own time."""
import os
import random
import subprocess
import tempfile
from collections import Counter

from perfdata import Recording

from .support import PERF, Case, perf, program, report, save, script, start

BASE = 0x10000


def bare():
    recording = Recording()
    return recording, recording.add_event("cycles")


class Sums(Case):
    """Plain samples are summed before they are placed, unless a key needs each one's CPU."""

    def random_recording(self, seed):
        rng = random.Random(seed)
        recording = Recording(rng.choice(("x86_64", "ppc64")))
        events = [recording.add_event(name) for name in ("cycles", "instructions")[:1 + seed % 2]]
        expected, files = Counter(), {}
        for number in range(rng.choice((300, 3000))):
            pid, event = rng.choice((10, 20)), rng.choice(events)
            if pid not in files or rng.random() < 0.01:
                files[pid] = f"file{number}"
                recording.mmap("/" + files[pid], BASE, 0x1000, pid=pid)
            for _ in range(rng.choice((1, 1, 40))):
                period = rng.randrange(1, 1000)
                callers = [] if seed % 3 == 0 and event is not events[0] else None
                recording.sample(event, BASE + rng.randrange(400), pid, pid + rng.randrange(2),
                                 period=period, callers=callers)
                expected[files[pid]] += period
            if rng.random() < 0.02:
                recording.finish_round()
        return recording, expected

    def test_same_as_one_by_one(self):
        for seed in range(6):
            recording, expected = self.random_recording(seed)
            periods, path = Counter(), save(recording)
            summed, single = (
                perf("report", "-i", path, "--stdio", "-g", "none", "--no-children", "-F",
                     "period,sample,dso,pid,sym", "-s", "dso,pid,sym", *more).rows
                for more in ([], ["--cpu", "0"]))
            self.assertEqual(summed, single)
            for period, _, name, *_ in map(str.split, summed):
                periods[name] += int(period)
            self.assertEqual(periods, expected)

    def test_more_addresses_than_are_summed_at_once(self):
        recording, event = bare()
        recording.mmap("/file", BASE, 0x10000)
        for offset in [*range(40_000), *range(40_000)]:
            recording.sample(event, BASE + offset)
        self.expect(report(recording, "dso"), ["80000 file"])


class Order(Case):
    def shuffled_cpus(self, with_rounds):
        """Four CPUs emptied in turn, while one of them keeps mapping a new file at one address."""
        recording, event = bare()
        rng, expected, rounds = random.Random(1), [], []
        for turn in range(20):
            start_of_round = len(recording.records)
            recording.mmap(f"/file{turn}", BASE, 0x1000, cpu=3)
            for _ in range(50):
                recording.sample(event, BASE, cpu=rng.randrange(4), period=len(expected))
                expected.append(f"{len(expected)} {BASE:x} (/file{turn})")
            rounds.append(recording.records[start_of_round:])
        recording.records = []
        # CPU 3 is always one round behind, which is as late as FINISHED_ROUND allows.
        for earlier, current in zip([[]] + rounds, rounds + [[]]):
            for cpu, records in enumerate((current, current, current, earlier)):
                recording.records += [record for record in records
                                      if getattr(record, "origin", record).cpu == cpu]
            if with_rounds:
                recording.finish_round()
        return recording, expected

    def test_across_cpus(self):
        for with_rounds, form in ((True, "file"), (False, "file"), (True, "pipe"),
                                  (False, "directory")):
            recording, expected = self.shuffled_cpus(with_rounds)
            self.expect(script(recording, "period,ip,dso", form=form), expected)
            self.assertCountEqual(report(recording, "dso", form=form).rows,
                                  [f"50 file{turn}" for turn in range(20)])

    def test_equal_times_keep_the_order_of_the_file(self):
        recording, event = bare()
        for name in "abc":
            recording.mmap("/" + name, BASE, 0x1000, time=5)
            recording.sample(event, BASE, time=5)
        self.expect(script(recording, "ip,dso"), [f"{BASE:x} (/{name})" for name in "abc"])


class Memory(Case):
    """With no FINISHED_ROUND, the mapping that every sample needs is the last record."""

    PIECE = 1000

    def peak_mib(self, nr_pieces, **how):
        recording, event = bare()
        sample = recording.sample(event, BASE, time=9, raw=os.urandom(100) + bytes(896))
        recording.records = []
        recording.record(40, time=1)
        recording.records[0].pack = lambda order: sample.pack(order) * self.PIECE * nr_pieces
        recording.mmap("/late", BASE, 0x1000, time=2)
        done = subprocess.run(["time", "-f", "%M", PERF, "report", "--stdio", "-F", "sample,dso",
                               "-s", "dso", "-i", save(recording, **how)],
                              capture_output=True, text=True, check=True,
                              env=os.environ | {"TMPDIR": "."})
        self.assertRegex(done.stdout, rf"\n +{self.PIECE * nr_pieces} +late")
        return int(done.stderr.split()[-1]) / 1024

    def test_it_does_not_follow_the_size_of_the_file(self):
        for how in ({}, {"form": "directory", "compressed": 1}):
            self.assertLess(self.peak_mib(120, **how), self.peak_mib(50, **how) + 25)

    def test_forks_share_the_maps_of_their_parent(self):
        """Copies would take 3,000 times 3,000 maps: some hundreds of MiB."""
        recording, event = bare()
        for turn in range(3000):
            recording.mmap("/old", (1 << 40) - turn * 0x2000, 0x1000)
        for pid in range(5000, 8000):
            recording.fork(pid)
            recording.mmap("/new", BASE, 0x1000, pid=pid)
            recording.sample(event, 1 << 40, pid=pid)
        done = subprocess.run(["time", "-f", "%M", PERF, "report", "--stdio", "-F", "sample,dso",
                               "-s", "dso", "-i", save(recording)],
                              capture_output=True, text=True, check=True)
        self.assertRegex(done.stdout, r"\n +3000 +old")
        self.assertLess(int(done.stderr.split()[-1]) / 1024, self.peak_mib(1) + 100)

    def test_samples_in_no_order_at_all(self):
        recording, event = bare()
        recording.mmap("/only", BASE, 0x1000, time=1)
        pair = b"".join(recording.sample(event, BASE, time=time).pack("<") for time in (3, 4))
        recording.records[1].pack = lambda order: pair * 300000
        self.expect(report(recording, "dso"), ["600001 only"])


class Maps(Case):
    def test_overlapping(self):
        recording, event = bare()
        recording.mmap("/wide", BASE, 0x5000, 0x100000)
        recording.mmap("/inside", BASE + 0x1000, 0x1000)
        recording.mmap("/gone", BASE + 0x4000, 0x800)
        recording.mmap("/over", BASE + 0x4000, 0x2000)
        for page in range(7):
            recording.sample(event, BASE + page * 0x1000)
        self.assertEqual([row.split()[1] for row in script(recording, "ip,dsoff").rows], [
            "(/wide+0x100000)", "(/inside+0x0)", "(/wide+0x102000)", "(/wide+0x103000)",
            "(/over+0x0)", "(/over+0x1000)", "([unknown])"])

    def test_any_order_of_maps_and_forks_against_a_model(self):
        recording, event = bare()
        rng, pages, expected = random.Random(1), {4242: {}}, []
        for turn in range(3000):
            pid, first = rng.choice(list(pages)), rng.randrange(300)
            if turn % 100 == 99:
                recording.fork(5000 + turn, parent=pid)
                pages[5000 + turn] = dict(pages[pid])
                continue
            count = rng.choice((1, 1, 2, 5, 40))
            recording.mmap(f"/f{turn}", BASE + (first << 12), count << 12, 1 << 20, pid=pid)
            pages[pid] |= {first + n: (turn, (1 << 20) + (n << 12)) for n in range(count)}
            pid, page = rng.choice(list(pages)), rng.randrange(340)
            recording.sample(event, BASE + (page << 12), pid=pid)
            expected.append("f{} {:#x}".format(*pages[pid][page]) if page in pages[pid] else
                            f"[unknown] {BASE + (page << 12):#x}")
        rows = (row.split() for row in report(recording, "dso,sym").rows)
        self.assertCountEqual([f"{dso} {int(symbol, 16):#x}" for count, dso, _, symbol in rows
                               for _ in range(int(count))], expected)

    def test_fork_thread_exec_and_reused_ids(self):
        recording, event = bare()

        def sample(pid, tid=None):
            recording.sample(event, BASE, pid, tid)
        recording.comm("parent")
        recording.mmap("/old", BASE, 0x1000)
        recording.fork(10)
        recording.fork(4242, tid=11)
        recording.mmap("/new", BASE, 0x1000)
        sample(10)
        sample(4242, 11)
        recording.comm("child", 10, is_exec=True)
        recording.mmap("/elsewhere", 2 * BASE, 0x1000, pid=10)
        sample(10)
        recording.mmap("/execed", BASE, 0x1000, pid=10)
        recording.exit(10)
        sample(10)
        recording.fork(10)
        sample(10)
        sample(99)
        self.expect(script(recording, "comm,pid,tid,ip,dso"), [
            "parent 10/10 10000 (/old)", "parent 4242/11 10000 (/new)",
            "child 10/10 10000 ([unknown])", "child 10/10 10000 (/execed)",
            "parent 10/10 10000 (/new)", ":99 99/99 10000 ([unknown])"])

    def test_a_thread_has_the_name_that_it_ends_with(self):
        recording, event = bare()
        for name in ("shell", "program"):
            recording.comm(name, is_exec=True)
            recording.sample(event, BASE)
        self.expect(report(recording, "pid"), ["2 4242:program"])

    def test_the_caller_of_exec_is_in_the_old_program(self):
        recording, event, image = start()
        recording.comm("next", is_exec=True)
        recording.sample(event, 2**64 - 0x100000, callers=[image.at("main+1")])
        self.assertEqual(script(recording, "ip,sym").rows[1].split()[1], "main")

    def test_data_addresses_with_and_without_data_maps(self):
        for binary in (program(), program("fixed", "-no-pie")):
            for with_data in (False, True):
                recording = Recording(binary.arch)
                event = recording.add_event("page-faults")
                image = recording.map(binary, with_data=with_data)
                for address in (image.at("in_data+8"), image.at("in_bss"), image.at(1 << 28)):
                    recording.sample(event, image.at("get_anything"), addr=address)
                rows = script(recording, "addr,sym,symoff").rows
                self.assertEqual([row.split()[1] for row in rows],
                                 ["in_data+0x8", "in_bss+0x0", "[unknown]"])

    def test_generated_code(self):
        with tempfile.NamedTemporaryFile("w", dir="/tmp", prefix="placeholder") as unique:
            # No process has so high an id, and no other run of this test has this inode.
            pid = 2**30 + os.fstat(unique.fileno()).st_ino % 2**29
            path = f"/tmp/perf-{pid}.map"
            with open(path, "x", encoding="ascii") as file:
                self.addCleanup(os.remove, path)
                file.write(f"{BASE + 0x20:x} 10 Ljava/lang/String;::hashCode (int)\r\n")
        recording, event = bare()
        recording.mmap("//anon", BASE, 0x1000, BASE, pid)
        recording.sample(event, BASE + 0x24, pid)
        self.expect(script(recording, "ip,sym,symoff,dso"),
                    [f"10024 Ljava/lang/String;::hashCode (int)+0x4 ({path})"])
        self.expect(report(recording, "dso"), [f"1 [JIT] tid {pid}"])
