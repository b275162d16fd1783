// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/user-stack.h"

/* How perf's register numbers become DWARF's. */
static const struct register_layout {
	const char *arch;
	u8 pc;		  /* perf's number */
	u8 stack_pointer; /* DWARF's */
	u8 nr_alike;	  /* the first so many have one number in both */
	u8 others[16][2];
	u64 address_mask; /* pointer authentication signs a return address in its top bits */
} layouts[] = {
	{ "x86",
	  8,
	  7,
	  1,
	  { { 1, 3 },
	    { 2, 2 },
	    { 3, 1 },
	    { 4, 4 },
	    { 5, 5 },
	    { 6, 6 },
	    { 7, 7 },
	    { 8, 16 },
	    { 16, 8 },
	    { 17, 9 },
	    { 18, 10 },
	    { 19, 11 },
	    { 20, 12 },
	    { 21, 13 },
	    { 22, 14 },
	    { 23, 15 } },
	  UINT64_MAX },
	{ "arm64", 32, 31, 32, { { 0 } }, BIT(48) - 1 },
	{ "powerpc", 32, 1, 32, { { 36, 65 } }, UINT64_MAX },
};

static u64 value_of(const struct sample_regs *regs, unsigned int number)
{
	return regs->mask & BIT(number) ?
		       regs->values[__builtin_popcountll(regs->mask & (BIT(number) - 1))] :
		       0;
}

/* The one whose program counter is in code of its architecture: headers can be lost. */
static const struct register_layout *find_layout(const struct sample *sample)
{
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		u64 pc = value_of(&sample->user_regs, layouts[i].pc);
		struct dso *dso = thread__place(sample->thread, CPUMODE_USER, pc).dso;
		const struct arch *arch = dso && dso->kind == DSO_FILE ?
						  object__traits(dso__object(dso))->arch :
						  NULL;

		if (arch && !strcmp(arch->name, layouts[i].arch))
			return &layouts[i];
	}
	return NULL;
}

static void load_frame(struct unwind_frame *frame, const struct register_layout *layout,
		       const struct sample_regs *regs)
{
	for (u8 number = 0; number < layout->nr_alike; number++)
		frame->registers[number] = value_of(regs, number);
	for (size_t i = 0; i < ARRAY_SIZE(layout->others) && layout->others[i][0]; i++)
		frame->registers[layout->others[i][1]] = value_of(regs, layout->others[i][0]);
	frame->pc = value_of(regs, layout->pc);
	frame->stack_pointer = layout->stack_pointer;
	frame->stack_start = frame->registers[layout->stack_pointer];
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
	const struct register_layout *layout = NULL;
	size_t length = 0;

	if (has_user_frames(sample))
		return 0;
	if (sample->user_regs.abi == PERF_SAMPLE_REGS_ABI_64)
		layout = find_layout(sample);
	if (!layout && sample->cpumode != CPUMODE_USER)
		return 0;
	chain[length++] = PERF_CONTEXT_USER;
	if (layout)
		load_frame(&frame, layout, &sample->user_regs);
	/* A precise event's address is an instruction or so before that of the registers. */
	chain[length++] = sample->cpumode == CPUMODE_USER ? sample->ip : frame.pc;
	while (layout && length < MAX_UNWOUND_FRAMES) {
		struct place place = thread__place(sample->thread, CPUMODE_USER, frame.pc);
		struct object *object =
			place.dso && place.dso->kind == DSO_FILE ? dso__object(place.dso) : NULL;
		u64 address;

		if (!object || !object__address_of_offset(object, place.offset, &address) ||
		    !unwinder__step(unwinder, object, address, &frame))
			break;
		frame.pc &= layout->address_mask;
		chain[length++] = frame.pc;
	}
	return length;
}
