# SPDX-License-Identifier: GPL-2.0-only
"""Memory events of Intel PEBS, AMD IBS and Arm SPE, from generated recordings."""
from collections import Counter

from perfdata import Recording, RecordType, data_source, spe
from perfdata.records import Feature

from .support import Case, perf, program, report, save, script, start

KERNEL_TEXT = 0xffff800008000000
AMPERE_ONE, OTHER_CORE = 0xc00fac40, 0x480fd010
COBALT, OLYMPUS, HIP12 = 0x6d0fd490, 0x4e0f0100, 0x480fd060
KINDS = ["load-l1", "load-l2", "load-l3", "load-hitm", "load-ram-tlbmiss", "load-remote_ram",
         "store-l1"]


def with_spe(**options):
    recording = Recording(program().arch)
    spe.add_event(recording, **options)
    return recording, recording.map(program())


def of_every_kind(hardware):
    if hardware == "spe":
        recording, image = with_spe()
        spe.add_operations(recording, [spe.Operation(image.at("get_id"), kind, 0x1000 + n, 10 * n)
                                       for n, kind in enumerate(KINDS)])
        return recording
    recording, event, image = start("ibs_op//" if hardware == "ibs" else "cpu/mem-loads/P")
    if hardware == "ibs":
        event.type = recording.pmus["ibs_op"] = 11
    for n, kind in enumerate(KINDS):
        recording.sample(event, image.at("get_id"), exact=True, addr=0x1000 + n, weight=10 * n,
                         data_src=data_source(kind, "amd" if hardware == "ibs" else "intel"))
    return recording


def parts(result, *names):
    """Of each row's data source, the words after each of these names."""
    return [" / ".join(part.partition(" ")[2].strip() for part in row.split("|")
                       if part.split()[0] in names)
            for row in result.rows]


class Hardware(Case):
    def test_pebs_and_ibs(self):
        for hardware in ("pebs", "ibs"):
            result = script(of_every_kind(hardware), "data_src")
            self.assertEqual(parts(result, "OP", "LVL", "SNP"), [
                "LOAD / L1 hit / None", "LOAD / L2 hit / None", "LOAD / L3 hit / None",
                "LOAD / L3 hit / HitM", "LOAD / RAM hit / None", "LOAD / Remote RAM hit / None",
                "STORE / L1 hit / None"])

    def test_one_sample_each_with_its_address_latency_and_field(self):
        for hardware in ("pebs", "ibs", "spe"):
            self.expect(script(of_every_kind(hardware), "addr,weight,typeoff"),
                        [f"{0x1000 + n:x} {10 * n} struct account +0 (id)" for n in range(7)])

    def test_a_precise_event_of_an_amd_cpu_is_ibs(self):
        """A load with no weight is then a hit, which counts in the mean latency."""
        for cpu_id, mean in (("AuthenticAMD,25,17,1", 100), ("GenuineIntel,6,143,8", 400)):
            recording, event, image = start("cycles:pp")
            recording.strings[Feature.CPUID] = cpu_id
            for kind, weight in (("load-ram", 400), *[("load-l1", 0)] * 3):
                recording.sample(event, image.at("get_id"), weight=weight,
                                 data_src=data_source(kind, "amd"))
            result = perf("annotate", "--show-memory", "--stdio", "-i", save(recording))
            self.assertRegex(next(row for row in result.rows if row.endswith(" id;")),
                             rf" {mean}(\.0)? ")

    def test_a_precise_sample_that_is_not_flagged_exact_is_late(self):
        for cpu_id in ("AuthenticAMD,25,17,1", "GenuineIntel,6,26,5"):
            recording, event, image = start("cycles:pp")
            recording.strings[Feature.CPUID] = cpu_id
            load, after = image.instructions("get_balance")[:2]
            recording.sample(event, load)
            recording.sample(event, after, exact=False)
            self.expect(report(recording, "typeoff"), ["2 struct account +0x8 (balance)"])

    def test_power_ties_addresses_only_to_marked_events(self):
        for config, address, warning in ((0x401e0, "0x0000000000005000", None),
                                         (0x1e, 16 * "0", "only a marked event")):
            recording = Recording("ppc64le")
            recording.strings[Feature.CPUID] = "0x004e1202"
            recording.sample(recording.add_event("raw", type=4, config=config), 0x1000, addr=0x5000)
            self.expect(report(recording, "symbol_daddr"), [f"1 [.] {address}"], warning)


class Spe(Case):
    def test_each_operation_is_one_sample_of_one_event(self):
        recording, image = with_spe()
        spe.add_operations(recording, [spe.Operation(image.at("get_id"), kind) for kind in (
            "load-ram-tlbmiss", "branch", "other", "store-l1")])
        for how in ({}, {"form": "pipe"}):
            self.expect(script(recording, "event", **how),
                        ["memory:", "branch:", "other:", "memory:"])
        self.expect(script(recording, "event", "--itrace=M"), ["memory:"] * 2)
        self.refused(script(recording, "event", "--no-itrace"), "has no samples")

    def test_events_chosen_by_letters(self):
        recording = of_every_kind("spe")
        self.expect(script(recording, "event,addr", "--itrace=a"), ["remote-access: 1005"])
        for letters, counts in (("f", {"l1d-miss:": 5, "l1d-access:": 7}),
                                ("mt", {"llc-miss:": 2, "llc-access:": 3, "tlb-miss:": 1,
                                        "tlb-access:": 7}),
                                ("aM", {"remote-access:": 1, "memory:": 7})):
            self.assertEqual(Counter(script(recording, "event", "--itrace=" + letters).rows),
                             counts)

    def test_a_store_has_no_level_on_cores_with_data_sources(self):
        for midr in (spe.NEOVERSE_N1, COBALT, AMPERE_ONE, HIP12, OTHER_CORE):
            recording, image = with_spe(midrs=[midr])
            spe.add_operations(recording, [spe.Operation(image.at("get_id"), "store-l1")])
            self.assertEqual(parts(script(recording, "data_src"), "LVL"),
                             ["L1 hit" if midr == OTHER_CORE else "N/A"])

    def test_data_sources_follow_the_core(self):
        for midrs, expected in (
                ([spe.NEOVERSE_N1], ["L1 hit / None", "L2 hit / None", "L3 hit / Hit",
                                     "L2 hit / N/A or Peer", "RAM hit / None"]),
                (None, ["L1 hit / None", "L2 hit / None", "L3 hit / Hit", "L2 hit / N/A or Peer",
                        "RAM hit / None"]),
                ([OTHER_CORE], ["L1 hit / N/A", "L1 miss / N/A", "L3 hit / N/A", "L1 miss / N/A",
                                "L3 miss / N/A"]),
                ([COBALT], ["L1 hit / None", "L2 hit / None"]),
                ([OLYMPUS], ["L1 hit / None", "L2 hit / None"]),
                ([HIP12], ["L2 hit / N/A or Peer", "RAM hit / None"]),
                ([AMPERE_ONE], ["L2 hit / N/A or Peer", "L1 hit / None"])):
            recording, image = with_spe(midrs=midrs)
            spe.add_operations(recording, [spe.Operation(image.at("get_id"), kind)
                                           for kind in KINDS[:len(expected)]])
            self.assertEqual(parts(script(recording, "data_src"), "LVL", "SNP"), expected)

    def test_levels_from_the_events_of_newer_cores(self):
        modified, recent, snooped, l2_access = (1 << bit for bit in (21, 22, 23, 19))
        recording, image = with_spe(midrs=[OTHER_CORE])
        spe.add_operations(recording, [
            spe.Operation(image.at("get_id"), more_events=events) for events in (
                modified, recent, l2_access | recent, l2_access | snooped,
                l2_access | snooped | modified)])
        self.assertEqual(parts(script(recording, "data_src"), "LVL", "SNP"), [
            "L1 hit / N/A", "LFB/MAB hit / N/A", "LFB/MAB hit / N/A", "L2 hit / Hit",
            "L2 hit / HitM"])

    def test_subclasses(self):
        """Bits that mean "atomic" in one subclass mean a vector's length or a copy in others."""
        recording, image = with_spe()
        accesses = {0x00: "LOAD / No", 0x05: "STORE / No", 0x06: "LOAD / Yes", 0x0b: "STORE / Yes",
                    0x12: "LOAD / No", 0x0c: "LOAD / No", 0xfd: "STORE / No", 0x14: "LOAD / No",
                    0x20: "LOAD / No", 0x25: "STORE / No", 0x44: "LOAD / No"}
        spe.add_operations(recording, [spe.Operation(image.at("get_id"), subclass=subclass)
                                       for subclass in accesses])
        self.assertEqual(parts(script(recording, "data_src"), "OP", "LCK"), [*accesses.values()])
        recording, image = with_spe()
        spe.add_operations(recording, [spe.Operation(image.at("get_id"), "branch", subclass=bits)
                                       for bits in (0x00, 0x01, 0x08, 0x12, 0x1a)])
        self.expect(script(recording, "flags"), ["jmp", "jcc", "call", "return", "jmp"])

    def test_addresses(self):
        recording, image = with_spe()
        spe.add_operations(recording, [
            spe.Operation(KERNEL_TEXT, addr=0xf3ff000012345678),
            spe.Operation(image.at("get_id"), addr=0x0b00aaaa00001000)])
        self.expect(script(recording, "misc,addr,ip"), [
            f"K ffff000012345678 {KERNEL_TEXT:x}", f"U aaaa00001000 {image.at('get_id'):x}"])

    def test_cpus_are_merged_in_time_with_switches_and_maps(self):
        recording, _ = with_spe()
        recording.mmap("/first", 0x1000, 0x1000)
        recording.fork(7, time=2_000_000_000)
        recording.record(RecordType.SWITCH, pid=4242, cpu=1, time=2_000_000_000)
        recording.record(RecordType.SWITCH, pid=7, cpu=1, time=4_000_000_000)
        recording.mmap("/second", 0x1000, 0x1000, time=6_000_000_000)
        recording.finish_round()
        recording.finish_round()
        for cpu, tid, seconds in ((0, 4242, (4, 7)), (1, None, (3, 5))):
            recording.aux_data(b"".join(spe.Operation(0x1000, tid=tid, time=second * 10**9).pack()
                                        for second in seconds), cpu, cpu=cpu)
        self.assertEqual(script(recording, "tid,cpu,time,ip,dso").rows, [
            "4242 [001] 3.000000: 1000 (/first)",
            "4242 [000] 4.000000: 1000 (/first)", "7 [001] 5.000000: 1000 (/first)",
            "4242 [000] 7.000000: 1000 (/second)"])

    def test_a_thread_with_no_timestamps(self):
        recording, image = with_spe(per_cpu=False)
        spe.add_operations(recording, [spe.Operation(image.at("get_balance"))] * 3, cpu=-1)
        recording.exit()
        self.expect(report(recording, "comm,typeoff"), ["3 program struct account +0x8 (balance)"])

    def test_padding_newer_packets_and_damage(self):
        recording, image = with_spe()
        good = spe.Operation(image.at("get_id"), latency=5, tid=4242, time=2 * 10**9).pack()
        newer = bytes(3) + b"\x21\x00" + b"\x21\xb0" + bytes(range(8)) + b"\x9e\x01\x02"
        recording.aux_data(good + newer + good + b"\x07" + good + good + good[:12], cpu=0)
        self.expect(script(recording, "weight"), ["5"] * 3, "2 of its SPE records are damaged")

    def test_buffers_after_a_damaged_record(self):
        recording, image = with_spe()
        recording.record(RecordType.THROTTLE, b"damage!!" * 3)
        spe.add_operations(recording, [spe.Operation(image.at("get_id"))])
        data = recording.as_file()
        at = data.index(b"damage!!")
        self.expect(script(data[:at - 8] + bytes(8) + data[at:], "event"), ["memory:"],
                    "is damaged")
