# SPDX-License-Identifier: GPL-2.0-only
"""Data addresses that are computed from a timer sample's registers."""
import json
import os
import subprocess

from perfdata import Binary, Recording
from perfdata.records import Feature

from .operands import X86, address_used
from .stepper import MACHINES, Stepper, build, disassemble
from .support import Case, perf, report, save, script

SOURCE = os.environ["TESTS"] + "/fixtures/recording/addresses.c"
KERNEL_TEXT, SLIDE, MODULE_TEXT = 0xffffffff81000000, 0x5400000, 0xffffffffc0400000
RIP, FLAGS = 8, 9


def addresses(recording, *arguments):
    result = script(recording, "addr", *arguments)
    assert result.status == 0, result.err
    return [int(row, 16) for row in result.rows]


class EveryStep(Case):
    """A sample at each instruction of a run. Each address is the true one, or there is none."""

    def check(self, arch, *flags, compiler=None):
        binary = build(arch, SOURCE, "-fno-stack-protector", *flags, compiler=compiler)
        with Stepper(binary) as stepper:
            states = list(stepper)
        recording = Recording(arch)
        event = recording.add_event("cpu-clock:u")
        recording.map(binary)
        for state in states[1:]:
            recording.sample(event, state.pc, regs=state.regs)
        late = [state if state.text.startswith("rep") else before
                for before, state in zip(states, states[1:])]
        for flag, blamed, least in (("--no-skid-correction", states[1:], 0.99),
                                    ("--skid-correction", late, 0.5)):
            found = wanted = 0
            for state, ours in zip(blamed, addresses(recording, flag), strict=True):
                true = address_used(arch, state.text, state.regs)
                self.assertIn(ours, (0, true), (flags, flag, hex(state.pc), state.text))
                found += ours != 0
                wanted += true is not None and not state.text.startswith(("call", "ret"))
            self.assertGreater(found, least * wanted, (flags, flag))

    def test_gcc(self):
        for arch in MACHINES:
            for level in ("-O0", "-O2"):
                self.check(arch, level)

    def test_pebs(self):
        """It names an instruction, and has the registers from after it."""
        binary = build("x86_64", SOURCE, "-fno-stack-protector", "-O2")
        with Stepper(binary) as stepper:
            states = list(stepper)

        def computed(vendor, *kinds):
            recording = Recording("x86_64")
            recording.strings[Feature.CPUID] = vendor + ",6,85,4"
            event = recording.add_event("cycles:pp")
            recording.map(binary)
            for state, after in zip(states, states[1:]):
                saved = {"interrupt_regs": after.regs | {RIP: state.pc},
                         "regs": registers(state.pc)}
                recording.sample(event, state.pc, addr=0, **{kind: saved[kind] for kind in kinds})
            return addresses(recording)

        true = [address_used("x86_64", state.text, state.regs) for state in states[:-1]]
        ours = computed("GenuineIntel", "interrupt_regs", "regs")
        for state, found, wanted in zip(states[:-1], ours, true, strict=True):
            self.assertIn(found, (0, wanted), state.text)
        self.assertGreater(sum(map(bool, ours)), 0.5 * sum(map(bool, true)))
        self.assertFalse(any(computed("GenuineIntel", "regs")))
        self.assertFalse(any(computed("AuthenticAMD", "interrupt_regs")))

    def test_clang(self):
        for arch in ("x86_64", "aarch64"):
            self.check(arch, "-O2", compiler="clang")


def assemble(name, text, *flags):
    """An x86-64 function f(), with a label `sampled`, and a variable `table`."""
    source = (".globl f, _text; .type f, @function; _text: f: " + text + "; ret; .size f, . - f\n"
              ".data; .type table, @object; table: .zero 64; .size table, 64\n")
    subprocess.run(["x86_64-linux-gnu-gcc", "-nostdlib", "-Wl,-e,f,--build-id", *flags,
                    "-x", "assembler", "-", "-o", name], input=source, text=True, check=True)
    return Binary(name)


def registers(pc, **values):
    return dict.fromkeys(X86.values(), 0x7000) | {X86[name]: value
                                                  for name, value in values.items()} | {RIP: pc}


class Rules(Case):
    def sampled(self, text, event="cpu-clock:u", **values):
        recording = Recording()
        event = recording.add_event(event)
        image = recording.map(assemble("user", text, "-static-pie"))
        sample = recording.sample(event, image.at("sampled"),
                                  regs=registers(image.at("sampled"), **values))
        return recording, sample, image

    def address(self, text, **values):
        return addresses(self.sampled(text, **values)[0])[0]

    def test_an_overwritten_register_is_recovered_from_the_others(self):
        load = "; mov 8(%rax), %rax; sampled:"
        self.assertEqual(self.address("nop" + load), 0)
        self.assertEqual(self.address("mov %rax, %rdx" + load, rdx=0x500), 0x508)
        self.assertEqual(self.address("lea (%rbx,%rcx,8), %rax; inc %rcx" + load, rbx=0x500, rcx=3),
                         0x518)
        self.assertEqual(self.address("mov %rbx, %rax; call f" + load), 0)
        self.assertEqual(self.address("mov %rbx, %rax; mov (%rdi), %rbx" + load), 0)

    def test_no_address_where_control_may_have_come_from_elsewhere(self):
        load = "mov 8(%rdi), %rax; sampled: nop; "
        self.assertEqual(self.address(load + "jz 1f; jmp *%rsi; 1:"), 0x7008)
        self.assertEqual(self.address(load + "jz sampled"), 0)
        self.assertEqual(self.address(load + "jmp *%rsi; inc %rax"), 0)

    def test_the_flags_can_show_that_a_jump_was_not_taken(self):
        """Each condition, in both encodings, under all the flags that it reads."""
        carry, parity, zero, sign, overflow = (1 << bit for bit in (0, 2, 6, 7, 11))
        states = (0, carry, parity, zero, sign, overflow, sign | overflow)
        for name, taken in (("o", "0000011"), ("c", "0100000"), ("z", "0001000"), ("be", "0101000"),
                            ("s", "0000101"), ("p", "0010000"), ("l", "0000110"),
                            ("le", "0001110")):
            for jump, wanted in (("j" + name, "0"), ("{disp32} jn" + name, "1")):
                recording, first, _ = self.sampled(jump + " sampled; incl (%rdi); sampled:")
                recording.records.pop()
                for flags in states:
                    recording.sample(first.event, first.ip, regs=first.regs | {FLAGS: flags})
                self.assertEqual(addresses(recording), [0x7000 * (bit == wanted) for bit in taken])

    def test_the_link_register_names_the_caller_where_no_call_chain_is_shown(self):
        with open("count.c", "w") as source:
            source.write("struct stats { long hits, misses; } all;"
                         "__attribute__((noipa)) void miss(struct stats *stats)"
                         "{ __atomic_fetch_add(&stats->misses, 1, __ATOMIC_RELAXED); }"
                         "int main(void) { miss(&all); }")
        subprocess.run(["aarch64-linux-gnu-gcc", "-O2", "-g", "-moutline-atomics", "count.c",
                        "-o", "count"], check=True)
        binary = Binary("count")
        texts = disassemble(binary)
        atomic = next(at for at in binary.instructions("__aarch64_ldadd8_relax")
                      if texts[at].startswith("ldadd"))
        call = next(at for at in binary.instructions("miss") if texts[at].startswith("bl "))
        recording = Recording("aarch64")
        event = recording.add_event("cpu-clock:u")
        image = recording.map(binary)
        recording.sample(event, image.at(atomic), regs={30: image.at(call + 4)})
        self.expect(report(recording, "typeoff"), ["1 struct stats +0x8 (misses)"])
        recording.records.pop()
        recording.sample(event, image.at(atomic), regs={30: image.at(call + 4)},
                         callers=[image.at("main+16")])
        self.expect(script(recording, "typeoff", "-G"), ["struct stats +0x8 (misses)"])

    def test_a_global_in_a_relocated_program(self):
        recording, _, image = self.sampled("mov table+8(%rip), %rax; sampled:")
        self.assertEqual(addresses(recording), [image.at("table+8")])
        result = perf("report", "-i", save(recording), "--stdio", "-s", "symbol_daddr")
        self.assertIn("table+0x8", result.out)
        self.assertIn("# Data addresses are computed from registers, for 100.0% of", result.out)
        result = perf("report", "-i", save(recording), "--json", "-s", "type")
        self.assertEqual(json.loads(result.out)["events"][0]["computed_addresses"], 1)

    def test_registers_that_are_missing_or_of_another_moment(self):
        text = "mov 8(%rdi), %rax; sampled:"
        recording, sample, _ = self.sampled(text)
        recording.events[0].regs_user &= ~(1 << X86["rdi"])
        self.assertEqual(addresses(recording), [0])
        recording, sample, _ = self.sampled(text, "cycles")
        self.assertEqual(addresses(recording), [0x7008])
        sample.regs[RIP] += 1
        self.assertEqual(addresses(recording), [0])
        self.refused(script(self.sampled(text, "cycles:pp")[0], "addr"), "no 'addr' field")
        self.assertEqual(self.address("mov %fs:8(%rdi), %rax; sampled:"), 0)

    def test_the_header_says_why_a_precise_event_has_no_addresses(self):
        for event, is_said in (("cycles:pp", True), ("cycles", False)):
            recording = self.sampled("mov 8(%rdi), %rax; sampled:", event)[0]
            result = perf("report", "-i", save(recording), "--stdio", "-s", "type")
            self.assertEqual("# No data addresses: a precise event" in result.out, is_said)

    def test_a_recorded_address_is_kept(self):
        recording, sample, _ = self.sampled("mov 8(%rdi), %rax; sampled:", "cycles")
        recording.sample(sample.event, sample.ip, regs=sample.regs, addr=0x123)
        self.assertEqual(addresses(recording), [0x7008, 0x123])

    def test_the_kernel_moves_its_absolute_addresses(self):
        for operand, expected in (("8(%rdi)", 0x7008), ("table(,%rcx,8)", "table+16"),
                                  ("table(%rip)", "table"), ("-0x70000000(%rdi)", 0)):
            kernel = assemble("vmlinux", f"mov {operand}, %rax; sampled:", "-static", "-no-pie",
                              f"-Wl,-Ttext={KERNEL_TEXT:#x}")
            recording = Recording()
            event = recording.add_event("cpu-clock")
            image = recording.map_kernel(kernel, SLIDE)
            regs = registers(image.at("sampled"), rcx=2)
            recording.sample(event, image.at("sampled"), interrupt_regs=regs)
            recording.sample(event, image.at("sampled"), regs=regs)  # which are the user's
            self.assertEqual(addresses(recording, "-k", "vmlinux"),
                             [image.at(expected) if isinstance(expected, str) else expected, 0])

    def test_a_module_has_none_for_its_own_data(self):
        for operand, expected in (("0x100(%rdi)", 0x7100), ("table(%rdi)", 0)):
            assemble("toy.ko", f"mov {operand}, %rax; nop", "-c")
            recording = Recording()
            event = recording.add_event("cpu-clock")
            recording.mmap(os.path.abspath("toy.ko"), MODULE_TEXT, 0x1000, pid=-1)
            recording.sample(event, MODULE_TEXT + 7, interrupt_regs=registers(MODULE_TEXT + 7))
            self.assertEqual(addresses(recording), [expected])
