# SPDX-License-Identifier: GPL-2.0-only
"""Damaged recordings and changed binaries: every whole sample, one warning, and no wrong field."""
import gzip
import os
import pathlib
import random
import shutil
import struct
import subprocess

from perfdata import Binary, Feature, Recording, RecordType

from .support import PERF, Case, perf, program, report, save, script, start

DATA_SECTION = slice(40, 56)
SAMPLE_SIZE = 56
BALANCE = ["1 struct account +0x8 (balance)"]


def numbered(count=100, cpus=1):
    recording, event, image = start()
    for number in range(count):
        recording.sample(event, image.at("get_balance"), period=number, cpu=number % cpus)
    return recording


def numbers(stop, *left_out):
    return [str(number) for number in range(stop) if number not in left_out]


def end_of_data(data):
    return sum(struct.unpack("<QQ", data[DATA_SECTION]))


class Recordings(Case):
    def test_killed_or_disk_full(self):
        data = bytearray(numbered().as_file())
        end = end_of_data(data)
        data[48:56] = bytes(8)
        self.expect(script(data[:end], "period"), numbers(100), "test.data: it is unfinished")
        self.expect(script(data[:end - 20], "period"), numbers(99), "it is unfinished")
        self.expect(report(data[:end], "typeoff"), ["100 struct account +0x8 (balance)"],
                    "it is unfinished")

    def test_killed_before_any_sample(self):
        data = bytearray(numbered(0).as_file())
        end = end_of_data(data)
        data[48:56] = bytes(8)
        self.refused(script(data[:end], "period"), "(?s)unfinished.*has no samples")
        self.refused(report(data[:end], "sym"), "(?s)unfinished.*has no samples")

    def test_last_ten_bytes_missing(self):
        self.expect(script(numbered().as_file()[:-10], "period"), numbers(100),
                    "This costs no samples")

    def test_second_half_missing(self):
        data = numbered().as_file()
        missing = end_of_data(data) - len(data) // 2
        self.expect(script(data[:len(data) // 2], "period"),
                    numbers(100 + missing // -SAMPLE_SIZE), f"the last {missing} of")

    def test_a_pipe_cut_short(self):
        self.expect(perf("script", "-F", "period", input=numbered().as_pipe()[:-9]), numbers(99),
                    "standard input: it is cut short")

    def test_header_cut_short(self):
        for data in (numbered().as_file()[:60], numbered().as_file()[:150],
                     numbered().as_pipe()[:30]):
            self.refused(script(data, "period"), "test.data: its header is damaged or cut short")

    def test_damage_in_the_middle(self):
        whole = numbered().as_file()
        at = end_of_data(whole) - 60 * SAMPLE_SIZE
        for damage, lost in ((bytes(3 * SAMPLE_SIZE - 5), (40, 41, 42)),
                             (random.Random(1).randbytes(SAMPLE_SIZE + 9), (40, 41)),
                             (struct.pack("<IHH", 9, 2, 3 * SAMPLE_SIZE), (40,)),
                             (struct.pack("<IHH", 9, 2, 60000), (40,)),
                             (struct.pack("<IHH", 9, 2, 16), (40,))):
            with self.subTest(damage=damage[:8]):
                data = whole[:at] + damage + whole[at + len(damage):]
                self.expect(script(data, "period"), numbers(100, *lost), f"first at offset {at:#x}")

    def test_a_call_chain_longer_than_its_sample(self):
        recording, event, image = start()
        for number in range(3):
            recording.sample(event, image.at("main"), period=number, callchain=[1])
        data = bytearray(recording.as_file())
        data[end_of_data(data) - 16:end_of_data(data) - 8] = struct.pack("<Q", 2**61 + 1)
        self.expect(script(data, "period"), numbers(2), "1 malformed record was skipped")

    def test_compressed_data_cut_short_or_damaged(self):
        whole = numbered(6000).as_pipe(2)
        cut = script(whole[:-100], "period")
        self.expect(cut, numbers(len(cut.rows)), "cut short")
        self.assertGreater(len(cut.rows), 4000)
        at = whole.index(b"\x28\xb5\x2f\xfd")
        self.refused(script(whole[:at] + b"\0" + whole[at + 1:], "period"),
                     "(?s)damaged compressed data.*has no samples")

    def test_decompression_bombs(self):
        def bomb(byte):
            """A frame of 131,072-byte runs that holds 2 GiB, in each of many records."""
            frame = b"\x28\xb5\x2f\xfd\x00\x38" + (b"\x02\x00\x10" + byte) * 16000
            recording = numbered(1)
            for _ in range(8):
                recording.record(RecordType.COMPRESSED, frame + b"\x01\x00\x00")
            return script(recording, "period")
        self.expect(bomb(b"\0"), ["0"], "damaged compressed data")
        self.refused(bomb(b"\xf0"), "expands more than 1000 times")

    def directory(self, change):
        recording = numbered(cpus=4)
        recording.features[Feature.SAMPLE_TIME] = recording.pack(
            "QQ", recording.records[2].time, recording.now)
        change(save(recording, "threads.data", form="directory"))
        return perf("script", "-i", "threads.data", "-F", "period")

    def test_a_file_of_a_directory_cut_short(self):
        size = 24 * SAMPLE_SIZE
        self.expect(self.directory(lambda path: os.truncate(path + "/data.2", size + 9)),
                    numbers(100, 98), "data.2 is cut short")
        self.expect(self.directory(lambda path: os.truncate(path + "/data.3", size)),
                    numbers(99), "one of them is cut short")

    def test_a_file_of_a_directory_missing(self):
        for cpu in (1, 3):
            self.expect(self.directory(lambda path: os.remove(f"{path}/data.{cpu}")),
                        numbers(100, *range(cpu, 100, 4)), rf"1 of its 4 files.*\(data.{cpu}\)")
        self.refused(self.directory(lambda path: os.remove(path + "/data")), "no file named `data`")

    def test_changed_while_it_is_read(self):
        """Its output is left unread, which holds perf in the middle of the file."""
        recording, event, image = start()
        for _ in range(20000):
            recording.sample(event, image.at("get_id"))
        whole = recording.as_pipe()
        noise = random.Random(1).randbytes(len(whole) + 100)
        for how in ({}, {"form": "pipe"}, {"form": "directory"}):
            for new, has_changed in ((lambda old: b"", True), (lambda old: old[:-5000], True),
                                     (lambda old: noise, True), (lambda old: old + old, False)):
                name = save(recording, **how)
                path = pathlib.Path(name, "data.0" if os.path.isdir(name) else "")
                with subprocess.Popen([PERF, "script", "-i", name], stdout=subprocess.PIPE,
                                      stderr=subprocess.PIPE, bufsize=0) as process:
                    process.stdout.read(1)
                    data = new(path.read_bytes())
                    with open(path, "r+b") as file:
                        file.write(data)
                        file.truncate()
                    out, err = process.communicate()
                self.assertEqual(process.returncode, has_changed, err)
                self.assertEqual(b"cut short or overwritten while" in err, has_changed, err)
                if not has_changed:
                    self.assertEqual(out.count(b"get_id"), 20000)

    def test_other_kinds_of_file(self):
        for data, message in ((gzip.compress(numbered().as_file()), "gzip. .*gunzip"),
                              (program().data, "an ELF file.*perf record"), (b"", "it is empty"),
                              (b"some text\n", "not a perf.data file")):
            self.refused(script(data, "ip"), "test.data: .*" + message)
            self.refused(report(data, "sym"), "test.data: .*" + message)
        self.refused(perf("script", "-i", "absent.data"), "absent.data: .*No such file")

    def test_another_users_file(self):
        # Only root can give a file away, so fakeroot pretends that we did.
        def read(*flags):
            pretend = 'chown 12345 theirs.data && exec "$@"'
            sanitizer = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
            return perf("sh", "-c", pretend, "sh", PERF, "script", "-i", "theirs.data", *flags,
                        command="fakeroot", env=os.environ | {"ASAN_OPTIONS": sanitizer})

        save(numbered(1), "theirs.data")
        self.refused(read(), "neither you nor root. Use -f")
        self.expect(read("-f", "-F", "period"), ["0"])


class Binaries(Case):
    def after(self, change, build_id="header"):
        """The report on a copy of the program, which is changed after it was recorded."""
        path = os.path.abspath(shutil.copy(program().path, "copy"))
        recording = Recording(program().arch)
        event = recording.add_event("cycles:pp")
        recording.sample(event, recording.map(Binary(path), build_id=build_id).at("get_balance"))
        os.utime(path, (1000, 1000))
        os.utime(save(recording), (2000, 2000))
        change(path)
        return perf("report", "-i", "test.data", "--stdio", "-F", "sample,typeoff", "-s", "typeoff")

    def unknown(self, result, cause):
        self.assertEqual(result.status, 0, result.err)
        self.assertRegex("\n".join(result.rows), r"^1 \(unknown\)[^\n]*$")
        self.assertRegex(result.err, "copy.*" + cause)

    def rebuild(self, path):
        shutil.copy(program("rebuilt", "-DREBUILT").path, path)

    def test_unchanged(self):
        self.expect(self.after(lambda path: None), BALANCE)

    def test_deleted(self):
        self.unknown(self.after(os.remove), "no such file")

    def test_stripped(self):
        self.unknown(self.after(lambda path: subprocess.run(["strip", path], check=True)), "debug")

    def test_truncated(self):
        self.unknown(self.after(lambda path: os.truncate(path, 6000)), "(cut short|truncated)")

    def test_rebuilt(self):
        for where in ("header", "mmap"):
            self.unknown(self.after(self.rebuild, where), "build id")

    def test_rebuilt_with_no_recorded_build_id(self):
        self.unknown(self.after(self.rebuild, "none"), "after the recording")

    def test_the_build_id_cache_still_has_it(self):
        digits = program().build_id.hex()
        folder = os.path.expanduser(f"~/.debug/.build-id/{digits[:2]}/{digits[2:]}")
        os.makedirs(folder)
        self.addCleanup(shutil.rmtree, folder)
        shutil.copy(program().path, folder + "/elf")
        for change in (os.remove, self.rebuild):
            self.expect(self.after(change), BALANCE)

    def test_the_kernel_of_another_machine(self):
        """It has this kernel's address and release, but not its host name or build id."""
        recording = Recording(os.uname().machine)
        recording.strings[Feature.OSRELEASE] = os.uname().release
        event, text = recording.add_event("cycles"), 0xffffffff81000000
        recording.mmap("[kernel.kallsyms]_text", text, 1 << 24, text, -1, build_id=bytes(range(20)))
        recording.sample(event, text + 0x101000)
        result = script(recording, "ip,sym,dso")
        self.assertEqual(result.rows, ["ffffffff81101000 [unknown] ([kernel.kallsyms])"])
        self.assertRegex(result.err, "have no symbol:\n.*no vmlinux was found")


class Text(Case):
    def test_paths_with_spaces_and_any_script(self):
        os.mkdir("два слова")
        binary = Binary(shutil.copy(program().path, "два слова/程序 1"))
        recording, event, image = start(binary=binary)
        recording.sample(event, image.at("get_id"))
        self.expect(script(recording, "comm,ip,dso,typeoff", path="два слова/記録.data"),
                    [f"程序 1 {image.at('get_id'):x} ({binary.path}) struct account +0 (id)"])

    def test_control_characters_in_names(self):
        with open("evil\x1b[2J", "wb") as file:
            file.write(program().data.replace(b"get_id\0", b"g\x1b[2Jd\0")
                       .replace(b"account\0", b"a\x1b]0;x\a\0"))
        recording, event, image = start("cyc\x1b[2Jles", Binary("evil\x1b[2J"))
        recording.strings[Feature.HOSTNAME] = "host\r\x1b[2J"
        recording.sample(event, image.at("g\x1b[2Jd"), exact=True)
        for result in (script(recording, "+typeoff", "--header"),
                       report(recording, "comm,dso,sym,type", "--header")):
            self.assertEqual(result.status, 0, result.err)
            self.assertNotRegex(result.out + result.err, "[\x1b\r\a]")
            for name in (r"evil\x1b[2J", r"g\x1b[2Jd", r"struct a\x1b]0;x\x07", r"cyc\x1b[2Jles"):
                self.assertIn(name, result.out)

    def test_a_full_disk_on_output(self):
        with open("/dev/full", "wb") as full:
            for command in ("script", "report"):
                done = subprocess.run([PERF, command, "-i", save(numbered())], stdout=full,
                                      stderr=subprocess.PIPE, text=True)
                self.assertEqual(done.returncode, 1)
                self.assertIn("the output is incomplete", done.stderr)

    def test_a_closed_pipe_on_output(self):
        with subprocess.Popen([PERF, "script", "-i", save(numbered(5000))], stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as child:
            self.assertIn(b"get_balance", child.stdout.readline())
            child.stdout.close()
            self.assertEqual(child.stderr.read(), b"")
            self.assertNotEqual(child.wait(), 0)
