# SPDX-License-Identifier: GPL-2.0-only
"""Call chains as the kernel would take them at every instruction of a run, against the truth."""
import os

from perfdata import Recording
from perfdata.records import CONTEXT_KERNEL, CONTEXT_USER

from .stepper import Stepper, build
from .support import Case, script

SOURCE = os.environ["TESTS"] + "/fixtures/recording/frames.c"
KERNEL_TEXT = 0xffff800008000000
RBP, X29, X30, R1, LINK = 6, 29, 30, 1, 36


def frame_records(stepper, pointer):
    """x86-64 and arm64: each holds the next, and a return address."""
    while pointer:
        yield stepper.word(pointer + 8)
        pointer = stepper.word(pointer)


def back_chain(stepper, regs):
    """POWER: the link register, then the save slot of each frame but the top one."""
    yield regs[LINK]
    pointer = stepper.word(regs[R1])
    while pointer:
        yield stepper.word(pointer + 16)
        pointer = stepper.word(pointer)


def run(arch, *flags):
    """The program, and each state inside run() with the kernel's chain."""
    binary = build(arch, SOURCE, "-fno-omit-frame-pointer", "-fno-stack-protector", *flags)
    with Stepper(binary) as stepper:
        return binary, [(state, [state.pc, *(
            back_chain(stepper, state.regs) if arch == "ppc64le" else
            frame_records(stepper, state.regs[X29 if arch == "aarch64" else RBP]))])
            for state in stepper if state.callers]


def chains_of(recording):
    result = script(recording, "ip")
    return [[int(frame, 16) for frame in sample.split()]
            for sample in result.out.split("\n\n")[:-1]]


def functions(binary, addresses):
    return [max((symbol.address, name.removesuffix(".cold"))
                for name, symbol in binary.symbols.items()
                if symbol.is_function and symbol.address <= address)[1] for address in addresses]


def with_event(binary, name="cycles"):
    recording = Recording(binary.arch)
    event = recording.add_event(name)
    recording.map(binary)
    return recording, event


class LinkRegister(Case):
    def without_caller(self, arch, *flags):
        """The states whose chain lacks its first caller. No other fault is allowed."""
        binary, steps = run(arch, *flags)
        recording, event = with_event(binary)
        for state, chain in steps:
            recording.sample(event, state.pc, callchain=[CONTEXT_USER, *chain],
                             regs={X30: state.regs[X30]} if arch == "aarch64" else None)
        chains = chains_of(recording)
        self.assertEqual(len(chains), len(steps))
        self.assertGreater(sum(chain[1:] != list(state.callers) for state, chain in steps), 40)
        for (state, recorded), ours in zip(steps, chains):
            if ours != [state.pc, *state.callers]:
                self.assertEqual(ours, [state.pc, *state.callers[1:]], state)
                yield binary, state, recorded

    def test_arm64(self):
        """In a prologue that has saved the register, recursion looks like a stale one."""
        for flags in (["-O0"], ["-O2"], ["-O2", "-freorder-blocks-and-partition"]):
            for binary, state, _ in self.without_caller("aarch64", *flags):
                self.assertEqual(*functions(binary, (state.pc, state.callers[0])))
                self.assertEqual(state.regs[X30], state.callers[0])

    def test_power(self):
        """Likewise. And in an epilogue, the kernel's chain has the caller in neither place."""
        for flags in (["-O0"], ["-O2"]):
            for binary, state, recorded in self.without_caller("ppc64le", *flags):
                if state.regs[LINK] == state.callers[0]:
                    self.assertEqual(*functions(binary, (state.pc, state.callers[0])))
                else:
                    self.assertEqual(recorded[2:], list(state.callers[1:]))

    def test_a_signed_link_register_and_a_sample_in_the_kernel(self):
        binary, steps = run("aarch64", "-O2")
        state, chain = next(step for step in steps if step[0].pc == binary.address("leaf"))
        recording, event = with_event(binary)
        recording.sample(event, KERNEL_TEXT, regs={X30: state.regs[X30] | 0x3a << 48},
                         callchain=[CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER, *chain])
        self.assertEqual(chains_of(recording), [[KERNEL_TEXT, state.pc, *state.callers]])


class PreciseSamples(Case):
    def test_the_interrupt_comes_a_few_instructions_later(self):
        binary, steps = run("x86_64", "-O2")
        for skid in (1, 2, 5):
            recording, event = with_event(binary, "cycles:P")
            for (state, _), (_, later) in zip(steps, steps[skid:]):
                recording.sample(event, state.pc, callchain=[CONTEXT_USER, *later])
            chains = chains_of(recording)
            self.assertEqual(len(chains), len(steps) - skid)
            for (state, _), (then, later), ours in zip(steps, steps[skid:], chains):
                self.assertEqual(ours[0], state.pc)
                # Frame pointers skip a caller now and then, but none may be made up.
                callers = iter(functions(binary, state.callers))
                self.assertTrue(all(name in callers for name in functions(binary, ours[1:])), state)
                if later[1:] == list(then.callers) == list(state.callers):
                    self.assertEqual(ours[1:], later[1:])

    def test_the_thread_has_entered_the_kernel_by_then(self):
        binary, steps = run("x86_64", "-O0")
        state, chain = next(step for step in steps if step[1][1:] == list(step[0].callers))
        recording, event = with_event(binary, "cycles:P")
        recording.sample(event, state.pc,
                         callchain=[CONTEXT_KERNEL, KERNEL_TEXT, CONTEXT_USER, *chain])
        self.assertEqual(chains_of(recording), [chain])
