// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/user-stack.h"

#include "util/recording/registers.h"

/* 0 if it was not recorded. */
static u64 value_of(const struct sample_regs *regs, unsigned int number)
{
	u64 value = 0;

	sample_regs__get(regs, number, &value);
	return value;
}

/* The one whose program counter is in code of that architecture: headers can be lost. */
static const struct arch *find_arch(const struct sample *sample)
{
	for (const struct arch *const *arch = architectures; *arch; arch++) {
		u64 pc = value_of(&sample->user_regs, (*arch)->sampled->pc);
		struct dso *dso = thread__place(sample->thread, CPUMODE_USER, pc).dso;

		if (dso && dso->kind == DSO_FILE && object__traits(dso__object(dso))->arch == *arch)
			return *arch;
	}
	return NULL;
}

static void load_frame(struct unwind_frame *frame, const struct arch *arch,
		       const struct sample_regs *regs)
{
	const struct sampled_registers *sampled = arch->sampled;

	for (u8 number = 0; number < UNWIND_REGISTERS; number++)
		if (number < sampled->nr_alike || sampled->of_dwarf[number])
			frame->registers[number] =
				value_of(regs, sampled->of_dwarf[number] ?: number);
	frame->pc = value_of(regs, sampled->pc);
	frame->stack_pointer = arch->stack_pointer;
	frame->stack_start = frame->registers[arch->stack_pointer];
}

static bool has_user_frames(const struct sample *sample)
{
	struct frame_walk walk = sample__frames(sample);
	struct frame frame;

	while (frame_walk__next(&walk, &frame)) {
		if (frame.cpumode == CPUMODE_USER)
			return true;
	}
	return false;
}

size_t sample__unwind(const struct sample *sample, struct unwinder *unwinder, bool big_endian,
		      u64 *chain)
{
	struct unwind_frame frame = {
		.was_interrupted = true,
		.stack = cursor__over(sample->user_stack, sample->user_stack_size, big_endian),
	};
	const struct arch *arch = NULL;
	size_t length = 0;

	if (has_user_frames(sample))
		return 0;
	if (sample->user_regs.abi == PERF_SAMPLE_REGS_ABI_64)
		arch = find_arch(sample);
	if (!arch && sample->cpumode != CPUMODE_USER)
		return 0;
	chain[length++] = PERF_CONTEXT_USER;
	if (arch)
		load_frame(&frame, arch, &sample->user_regs);
	chain[length++] = arch ? frame.pc : sample->ip;
	while (arch && length < MAX_UNWOUND_FRAMES) {
		struct place place = thread__place(sample->thread, CPUMODE_USER, frame.pc);
		struct object *object =
			place.dso && place.dso->kind == DSO_FILE ? dso__object(place.dso) : NULL;
		u64 address;

		if (!object || !object__address_of_offset(object, place.offset, &address) ||
		    !unwinder__step(unwinder, object, address, &frame))
			break;
		frame.pc &= ~arch->sampled->signature_bits;
		chain[length++] = frame.pc;
	}
	return length;
}
