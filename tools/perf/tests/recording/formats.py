# SPDX-License-Identifier: GPL-2.0-only
"""Every form that perf writes gives the same samples."""
import random
import struct
import subprocess

from perfdata import Binary, Branch, Feature, Field, Misc, Recording, RecordType
from perfdata.events import TRACEPOINT
from perfdata.records import CONTEXT_KERNEL, CONTEXT_USER_DEFERRED, padded

from .support import SOURCE, Case, perf, program, report, save, script, start

KERNEL_TEXT, STACK = 0xffffffff81000000, 0x7ffc00000000
FORMAT = """name: paid
ID: 77
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;
\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;

\tfield:int amount;\toffset:8;\tsize:4;\tsigned:1;
\tfield:__data_loc char[] payee;\toffset:12;\tsize:4;\tsigned:1;

print fmt: "amount=%d payee=%s", REC->amount, __get_str(payee)
"""


def tracepoint_recording(text=FORMAT, big_endian=False, payee=b"bob\0", where=16):
    recording = Recording(big_endian=big_endian)
    pack = recording.pack
    recording.features[Feature.TRACING_DATA] = (
        b"\x17\x08Dtracing0.6\0" + pack("BB", big_endian, 8) + pack("I", 4096)
        + b"header_page\0" + pack("Q", 0) + b"header_event\0" + pack("Q", 0) + pack("II", 0, 1)
        + b"bank\0" + pack("IQ", 1, len(text)) + text.encode() + pack("IIQ", 0, 0, 0))
    event = recording.add_event("", type=TRACEPOINT, config=77)
    recording.sample(event, KERNEL_TEXT,
                     raw=pack("HHiiI", 77, 0, 1, -5, len(payee) << 16 | where) + payee)
    return recording


def with_every_field(big_endian=False):
    recording, event, image = start(big_endian=big_endian)
    second = recording.add_event("cache-misses:u")
    for turn in range(300):
        recording.sample(event, image.at("get_id"), cpu=turn % 3, period=turn, addr=0x1000 + turn,
                         callers=[image.at("main+4")], raw=b"abc", regs={0: 5, 8: turn},
                         branches=[Branch(1, 2, True, 9, 4)], stack=bytes(24), weight=7,
                         instruction_latency=3, data_src=0x142, phys_addr=0x77)
        recording.sample(second, image.at("get_balance"), cpu=turn % 2)
        if turn % 100 == 0:
            recording.finish_round()
    return recording


class Forms(Case):
    FIELDS = "comm,cpu,time,period,event,addr,weight,ins_lat,ip,sym,uregs,brstack,phys_addr"

    def test_files_pipes_and_directories_in_both_byte_orders(self):
        plain = script(with_every_field(), self.FIELDS)
        self.assertEqual(len(plain.rows), 300 * 5)
        self.assertEqual(plain.rows[5], "program [001] 1.000005: 1 cycles:pp: 1001 7 3")
        self.assertRegex(plain.rows[8], r"^ABI:2 \w+:0x5 \w+:0x1 0x1/0x2/M/-/-/9/CALL/- 77$")
        for big_endian in (False, True):
            recording = with_every_field(big_endian)
            for form in ("file", "pipe", "directory"):
                for compressed in (0, 1, 2):
                    with self.subTest(big_endian=big_endian, form=form, compressed=compressed):
                        self.expect(script(recording, self.FIELDS, form=form,
                                           compressed=compressed), plain.rows)

    def test_standard_input(self):
        recording = with_every_field()
        rows = script(recording, self.FIELDS).rows
        for data in (recording.as_pipe(), recording.as_pipe(2), recording.as_file()):
            self.expect(perf("script", "-i", "-", "-F", self.FIELDS, input=data), rows)
        self.expect(perf("script", "-F", self.FIELDS, input=recording.as_pipe()), rows)

    def test_attributes_of_a_big_endian_host(self):
        recording, _, _ = start("cycles:ppu", big_endian=True)
        self.assertRegex(perf("script", "--header-only", "-i", save(recording)).out,
                         "exclude_kernel = 1, exclude_hv = 1, mmap = 1, comm = 1, task = 1, "
                         "precise_ip = 2, sample_id_all = 1, mmap2 = 1, comm_exec = 1\n")

    def test_features_of_a_32_bit_big_endian_host(self):
        recording = Recording("ppc", big_endian=True)
        recording.add_event("cycles")
        data = bytearray(recording.as_file())
        data[72:80] = data[76:80] + data[72:76]
        self.assertIn("# arch : ppc\n", perf("script", "--header-only", "-i", save(data)).out)

    def test_the_magic_number_before_linux_3_4(self):
        for big_endian in (False, True):
            recording, event, image = start(big_endian=big_endian)
            recording.sample(event, image.at("get_id"), period=5)
            self.expect(script(b"PERFFILE" + recording.as_file()[8:], "period"), ["5"])

    def test_old_and_future_attribute_sizes(self):
        for size in (64, 72, 96, 200):
            for form in ("file", "pipe"):
                recording, event, image = start()
                recording.attr_size = size
                recording.sample(event, image.at("get_id"))
                self.assertEqual(script(recording, "event,typeoff", form=form).rows,
                                 ["cycles:pp: struct account +0 (id)"])

    def test_unknown_records_features_and_sample_fields(self):
        recording, event, image = start()
        recording.features[60] = recording.features[200] = b"from the future!"
        for kind in (40, 120, 70000):
            recording.record(kind, bytes(range(200, 248)))
            recording.sample(event, image.at("get_id"), period=kind)
        for form in ("file", "pipe"):
            self.expect(script(recording, "period", form=form), ["40", "120", "70000"],
                        "3 records were of an unknown kind")


class Events(Case):
    def test_told_apart_by_id_or_identifier(self):
        for field in (Field.ID, Field.IDENTIFIER):
            fields = Field.IP | Field.TID | Field.TIME | Field.CPU | Field.STREAM_ID | field
            recording = Recording(program().arch)
            core = recording.add_event("cpu_core/cycles/", fields=fields, period=5)
            atom = recording.add_event("cpu_atom/cycles/", fields=fields, period=7)
            image = recording.map(program())
            for event in (atom, core, atom):
                recording.sample(event, image.at("get_id"))
            self.expect(script(recording, "period,event,comm"), [
                "program 7 cpu_atom/cycles/:", "program 5 cpu_core/cycles/:",
                "program 7 cpu_atom/cycles/:"])

    def test_leader_sampling(self):
        recording, leader, image = start("cycles")
        member = recording.add_event("cache-misses")
        recording.group(leader, member)
        for cycles, misses in ((100, 3), (250, 3), (300, 10)):
            recording.sample(leader, image.at("get_id"),
                             counts=[(leader, cycles), (member, misses)])
        self.expect(script(recording, "period,event"), [
            "100 cycles:", "3 cache-misses:", "150 cycles:", "50 cycles:", "7 cache-misses:"])
        self.assertIn("# group: {cycles,cache-misses}\n",
                      perf("report", "--header-only", "-i", save(recording)).out)

    def test_losses_are_reported_once(self):
        recording, event, image = start()
        recording.sample(event, image.at("get_id"))
        recording.record(RecordType.LOST, recording.pack("QQ", event.id, 3))
        recording.record(RecordType.LOST_SAMPLES, recording.pack("Q", 3), time=0)
        self.expect(script(recording, "tid"), ["4242"], r"3 samples were lost.*75.00%.*-m")
        stats = perf("report", "--stats", "-i", save(recording)).rows
        self.assertIn("LOST events: 1 (20.0%)", stats)
        self.assertEqual(stats[-3:], ["cycles:pp stats:", "SAMPLE events: 1",
                                      "LOST_SAMPLES events: 3"])

    def test_throttling_is_reported(self):
        recording, event, image = start()
        recording.sample(event, image.at("get_id"))
        for kind in (RecordType.THROTTLE, RecordType.UNTHROTTLE) * 2:
            recording.record(kind, bytes(24))
        self.expect(report(recording, "dso"), ["1 program"], "2 busy spells were throttled.*-F")

    def test_deferred_user_call_chains(self):
        recording, event, image = start()
        for cookie in (7, 7, 8):
            recording.sample(event, KERNEL_TEXT,
                             callchain=[CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER_DEFERRED, cookie])
        recording.record(RecordType.CALLCHAIN_DEFERRED,
                         recording.pack("4Q", 7, 2, image.at("inner"), image.at("outer+1")))
        self.assertEqual([row.split()[1] for row in script(recording, "ip,sym").rows],
                         ["[unknown]", "inner", "outer"] * 2 + ["[unknown]"])


class Stacks(Case):
    """At the entry of inner(), called from outer(). Every saved return address is in main()."""

    def unwind(self, compiler, pc, stack_pointer, link_register=None):
        subprocess.run([compiler, "-O0", "-g", SOURCE, "-o", "stacks"], check=True)
        binary = Binary("stacks")
        recording, event, image = start(binary=binary)
        in_outer, in_main = (image.instructions(name)[10] for name in ("outer", "main"))
        stack = [in_main] * 64
        regs = dict.fromkeys(range(32), STACK) | {pc: image.at("inner"), stack_pointer: STACK}
        if link_register:
            regs |= {link_register: in_outer}
        else:
            stack[0] = in_outer
        recording.sample(event, image.at("inner"), callchain=[], regs=regs,
                         stack=recording.pack("64Q", *stack))
        self.assertEqual([row.split()[1] for row in script(recording, "ip,sym").rows[:3]],
                         ["inner", "outer", "main"])

    def test_x86(self):
        self.unwind("x86_64-linux-gnu-gcc", pc=8, stack_pointer=7)

    def test_arm64(self):
        self.unwind("aarch64-linux-gnu-gcc", pc=32, stack_pointer=31, link_register=30)

    def test_powerpc(self):
        for compiler in ("powerpc64le-linux-gnu-gcc", "powerpc64-linux-gnu-gcc"):
            self.unwind(compiler, pc=32, stack_pointer=1, link_register=36)


class Tracepoints(Case):
    def test_names_and_fields(self):
        for big_endian in (False, True):
            for form in ("file", "pipe"):
                self.expect(script(tracepoint_recording(big_endian=big_endian), "event,trace",
                                   form=form), ["bank:paid: amount=-5 payee=bob"])

    def test_fields_stay_text(self):
        self.expect(script(tracepoint_recording(payee=b"\x1b[2J\0"), "trace"),
                    [r"amount=-5 payee=\x1b[2J"])

    def damaged(self, recording, rows):
        result = script(recording, "trace")
        self.assertEqual((result.status, result.rows), (1, rows), result.err)
        self.assertRegex(result.err, "test.data: the fields of .* cannot be printed.*-F -trace")
        self.assertEqual(script(recording, "event").status, 0)

    def with_amounts(self, arguments, *amounts):
        recording = tracepoint_recording(FORMAT[:FORMAT.index('"amount')] + arguments + "\n")
        first = recording.records.pop()
        for amount in amounts:
            recording.sample(first.event, KERNEL_TEXT,
                             raw=first.raw[:8] + recording.pack("i", amount) + first.raw[12:])
        return recording

    def test_a_string_outside_its_sample(self):
        self.damaged(tracepoint_recording(where=60000), ["[damaged fields]"])

    def test_a_later_sample_that_crashes_libtraceevent(self):
        self.damaged(self.with_amounts('"%s", __print_hex(REC->common_type, REC->amount)',
                                       1, 9000, 2), ["4d", "[damaged fields]", "4d 00"])
        if program().arch != "x86_64":
            return  # a division by zero does not trap
        self.damaged(self.with_amounts('"%d", 6 / REC->amount', 3, 0, 2),
                     ["2", "[damaged fields]", "3"])
        self.damaged(self.with_amounts('"%d", REC->amount ? 1 : 6 % REC->amount', 3, 0),
                     ["1", "[damaged fields]"])

    def test_a_format_that_always_crashes_it_is_given_up(self):
        self.damaged(self.with_amounts('"%s", __print_hex(REC->common_type, 9000)', *range(40)),
                     ["[damaged fields]"] * 31 + ["[damaged format]"] * 9)

    def test_any_damage_to_a_format_or_its_samples_ends_with_no_signal(self):
        choose = random.Random(1)
        arguments = ('"%s %s %lu %s", __get_str(payee), REC->amount & 1 ? "odd" : "even", '
                     '(long)REC->amount << 2, __print_flags(REC->amount, "|", { 2, "two" })')
        for _ in range(100):
            recording = self.with_amounts(arguments, 0, 1, -1, 1 << 30)
            data = bytearray(recording.features[Feature.TRACING_DATA])
            for at in choose.sample(range(data.index(b"format:"), len(data) - 16), 2):
                data[at] = choose.choice(b'0189sp%*/[]()?:,"')
            recording.features[Feature.TRACING_DATA] = bytes(data)
            result = script(recording, "event,trace")
            self.assertIn(result.status, (0, 1), result.err)
            self.assertEqual(len(result.rows), 4)


class Kernel(Case):
    def test_modules_and_generated_code(self):
        recording = Recording()
        event = recording.add_event("cycles")
        module, bpf = KERNEL_TEXT + (1 << 30), KERNEL_TEXT + (1 << 29)
        recording.mmap("[kernel.kallsyms]_text", KERNEL_TEXT, 0x1000, KERNEL_TEXT, pid=-1)
        recording.mmap("/nowhere/snd-pcm.ko.xz", module, 0x1000, pid=-1)
        for flags in (0, 1):
            recording.record(RecordType.KSYMBOL, recording.pack("QIHH", bpf, 64, 1, flags)
                             + padded("bpf_prog_1_filter"), Misc.KERNEL)
            recording.sample(event, bpf + 8)
        recording.sample(event, module + 8)
        recording.sample(event, KERNEL_TEXT + 8)
        self.assertCountEqual(report(recording, "dso").rows, [
            "1 bpf_prog_1_filter", "1 [unknown]", "1 [snd_pcm]", "1 [kernel.kallsyms]"])
        self.assertEqual(script(recording, "ip,sym,symoff").rows[0].split()[1],
                         "bpf_prog_1_filter+0x8")

    def test_kaslr(self):
        kernel = program("vmlinux", "-no-pie")
        recording = Recording()
        event = recording.add_event("cycles:pp")
        image = recording.map_kernel(kernel, slide=KERNEL_TEXT + 0x200000)
        recording.sample(event, image.at("get_balance"))
        self.expect(script(recording, "ip,sym,typeoff", "-k", "vmlinux"),
                    [f"{image.at('get_balance'):x} get_balance struct account +0x8 (balance)"])

    def test_old_mmap_records_with_no_sample_id(self):
        recording = Recording(program().arch)
        event = recording.add_event("cycles")
        event.flags.remove("sample_id_all")
        for name in ("/first", "/second"):
            recording.record(RecordType.MMAP, struct.pack("<iiQQQ", 4242, 4242, 0x1000, 0x1000, 0)
                             + padded(name), Misc.USER)
            recording.sample(event, 0x1000)
        self.expect(script(recording, "ip,dso"), ["1000 (/first)", "1000 (/second)"])
