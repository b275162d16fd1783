// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/chain-repair.h"

#include <string.h>

#include "util/recording/registers.h"

/* With no symbols, two addresses of one file that are this close are taken to be of one function.
 */
#define NEARBY_BYTES 256
/* A precise sample's interrupt comes within some dozens of instructions, so few calls deeper. */
#define SKID_FRAMES 4

/* One address in code. */
struct code_site {
	struct place place;
	struct location location;
	const struct arch *arch; /* NULL if its code cannot be read */
	u64 function;		 /* see symbol__function_id() */
};

/* The part of a chain that follows a marker: the kernel's frames, or the user's. */
struct chain_part {
	struct sample *sample;
	struct chain_repairer *repairer;
	enum cpumode cpumode;
	u64 *frames;
	size_t len;
};

void chain_repairer__deinit(struct chain_repairer *repairer)
{
	u64map__deinit(&repairer->sites);
	arena__deinit(&repairer->arena);
}

u64 symbol__function_id(const struct symbol *symbol, const struct dso *dso)
{
	const char *name = symbol ? symbol->name : NULL,
		   *cold = name ? strstr(name, ".cold") : NULL;

	if (!name)
		return 0;
	return hash__add_bytes(dso->index, name, cold ? (size_t)(cold - name) : strlen(name)) | 1;
}

static const struct code_site *site_at(const struct chain_part *part, u64 address)
{
	static const struct code_site nowhere;
	struct place place = thread__place(part->sample->thread, part->cpumode, address);
	struct code_site *site;
	u64 key;

	if (!place.dso)
		return &nowhere;
	key = hash__add(hash__add(0, place.dso->index), place.offset);
	site = u64map__get_pointer(&part->repairer->sites, key);
	if (site)
		return site;
	site = arena__new(&part->repairer->arena, struct code_site);
	site->place = place;
	site->location = place__locate(place);
	site->arch = site->location.object ? object__traits(site->location.object)->arch : NULL;
	site->function = symbol__function_id(site->location.symbol, place.dso);
	u64map__set_pointer(&part->repairer->sites, key, site);
	return site;
}

/* A return address may be just past the end of its function, if the call never returns. */
static const struct code_site *call_before(const struct chain_part *part, u64 return_address)
{
	return site_at(part, return_address - 1);
}

static bool in_one_function(const struct code_site *a, const struct code_site *b)
{
	if (a->function || b->function)
		return a->function == b->function;
	return a->place.dso == b->place.dso &&
	       a->place.offset - b->place.offset + NEARBY_BYTES <= 2ULL * NEARBY_BYTES;
}

/* Replace `nr_old` entries at `at` by `nr_new`, which the caller then fills in. */
static void splice(struct chain_part *part, u64 *at, size_t nr_old, size_t nr_new)
{
	struct sample *sample = part->sample;

	memmove(at + nr_new, at + nr_old,
		(sample->callchain + sample->nr_callchain - (at + nr_old)) * sizeof(*at));
	sample->nr_callchain += nr_new - nr_old;
	part->len += nr_new - nr_old;
}

/* False if the chain has no frames of that mode. */
static bool find_part(struct chain_part *part, u64 *chain)
{
	u64 marker = part->cpumode == CPUMODE_KERNEL ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
	u64 *end = chain + part->sample->nr_callchain;

	for (part->frames = chain; part->frames < end && *part->frames++ != marker;)
		;
	for (part->len = 0; part->frames + part->len < end; part->len++) {
		if (part->frames[part->len] >= (u64)PERF_CONTEXT_MAX)
			break;
	}
	return part->len;
}

/*
 * Whether the link register still holds the return address of the function at `here`. Once that
 * function has made a call, the register points back into the function itself, and is stale. In
 * recursion a live one looks the same, so call frame information has the first word.
 */
static bool link_is_live(const struct chain_part *part, const struct code_site *here,
			 struct frame_shape shape, u64 link)
{
	const struct code_site *call = call_before(part, link);
	struct insn insn;

	if (shape.return_address == RETURN_ADDRESS_IN_LINK_REGISTER)
		return link;
	if (!here->function || in_one_function(here, call))
		return false;
	/* With its value saved, the register may hold anything. Calls are one word long here. */
	return !call->arch ? call->place.dso != NULL :
			     object__decode(call->location.object,
					    call->location.address + 1 - sizeof(u32), &insn) &&
				     insn.class == INSN_CALL;
}

/*
 * On arm64 the chain is the list of frame records. A function that has made none, because it is a
 * leaf or is in its prologue, is not in that list, so its caller is skipped. With main -> mid ->
 * leaf:
 *
 *	sampled in		the chain	the link register
 *	leaf			leaf, main	into mid: add it
 *	mid, before its call	mid, main	into main: it is there already
 *	mid, after its call	mid, main	into mid: stale
 */
static void add_link(struct chain_part *part, const struct code_site *here,
		     struct frame_shape shape, u64 link)
{
	if ((shape.return_address != RETURN_ADDRESS_IN_LINK_REGISTER && part->len > 1 &&
	     part->frames[1] == link) ||
	    !link_is_live(part, here, shape, link))
		return;
	splice(part, part->frames + 1, 0, 1);
	part->frames[1] = link;
}

/*
 * On POWER the kernel cannot tell whether the return address has been saved, so it gives both: the
 * link register, and then the save slot of the frame above the top one.
 *
 *	sampled in			the chain		what is wrong
 *	leaf, which has no frame	leaf, mid, main		nothing
 *	mid, before its call		mid, main, main		the link register is a duplicate
 *	mid, after its call		mid, mid, main		it is stale
 *	a leaf with a frame		leaf, mid, ?, main	the slot was never written
 */
static void drop_link_or_slot(struct chain_part *part, const struct code_site *here,
			      struct frame_shape shape)
{
	bool is_live = link_is_live(part, here, shape, part->frames[1]);
	bool drops_link = !is_live, drops_slot = false;

	if (shape.return_address == RETURN_ADDRESS_UNKNOWN)
		drops_link = (here->function && !is_live) || !part->frames[1] ||
			     (part->len > 2 && part->frames[1] == part->frames[2]);
	else if (shape.has_frame && shape.return_address == RETURN_ADDRESS_ON_STACK)
		drops_link = part->len > 2 || !is_live;
	else if (!here->function && shape.return_address != RETURN_ADDRESS_IN_LINK_REGISTER)
		drops_link = in_one_function(here, call_before(part, part->frames[1]));
	if (shape.has_frame && !drops_link)
		drops_slot = true;
	/* In its own frames, the kernel writes 0 for a slot that holds no address of its code. */
	if (part->len > 2 && (drops_slot || !part->frames[2]))
		splice(part, part->frames + 2, 1, 0);
	if (drops_link)
		splice(part, part->frames + 1, 1, 0);
}

static void repair_part(struct chain_part *part, struct unwinder *unwinder)
{
	const struct code_site *here = site_at(part, part->frames[0]);
	const struct sampled_registers *sampled;
	struct frame_shape shape;
	u64 link = 0;

	if (!here->arch || here->arch->link_register == REG_NONE)
		return;
	sampled = here->arch->sampled;
	if (sampled->chain_has_link ?
		    part->len < 2 :
		    !sample_regs__get(sample__regs_of(part->sample, part->cpumode), sampled->link,
				      &link))
		return;
	shape = unwinder__shape(unwinder, here->location.object, here->location.address);
	if (sampled->chain_has_link)
		drop_link_or_slot(part, here, shape);
	else
		add_link(part, here, shape, arch__strip_signature(here->arch, link));
}

void sample__repair_link(struct sample *sample, u64 *chain, struct chain_repairer *repairer,
			 struct unwinder *unwinder)
{
	static const enum cpumode modes[] = { CPUMODE_KERNEL, CPUMODE_USER };

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		struct chain_part part = { sample, repairer, .cpumode = modes[i] };

		if (find_part(&part, chain))
			repair_part(&part, unwinder);
	}
}

/* Whether a return can lead to this address: its function has a call before it. */
static bool may_follow_return(const struct code_site *site)
{
	const struct symbol *function = site->location.symbol;
	struct insn insn;

	if (!function || site->location.address - function->address > NEARBY_BYTES)
		return true;
	for (u64 at = function->address; at < site->location.address; at += insn.length) {
		if (!object__decode(site->location.object, at, &insn) || insn.class == INSN_CALL)
			return true;
	}
	return false;
}

/*
 * PEBS and IBS note the instruction at once, and interrupt a little later. The chain is of that
 * later moment. With main -> mid -> leaf, and the sample in mid:
 *
 *	by the interrupt, mid has	the chain		the sample takes the place of
 *	run on				mid, main		mid
 *	called leaf			leaf, mid, main		leaf, mid
 *	and leaf has no frame yet	leaf, main		leaf
 *	returned			main			nothing
 *
 * Gives how many frames that is.
 */
static size_t count_later_frames(const struct chain_part *part)
{
	const struct code_site *sampled = site_at(part, part->sample->ip);
	const struct code_site *first = site_at(part, part->frames[0]);

	if (in_one_function(sampled, first))
		return 1;
	for (size_t i = 1; i < MIN(part->len, SKID_FRAMES); i++) {
		if (sampled->function &&
		    sampled->function == call_before(part, part->frames[i])->function)
			return i + 1;
	}
	return !may_follow_return(first);
}

void sample__repair_start(struct sample *sample, u64 *chain, struct chain_repairer *repairer)
{
	struct chain_part part = { sample, repairer, .cpumode = sample->cpumode };

	if (sample->cpumode != CPUMODE_USER && sample->cpumode != CPUMODE_KERNEL)
		return;
	if (!find_part(&part, chain))
		return;
	/* The thread has entered the kernel since: those frames are no callers of the sample. */
	if (part.frames > chain + 1) {
		splice(&part, chain, part.frames - 1 - chain, 0);
		find_part(&part, chain);
	}
	if (part.frames[0] == sample->ip)
		return;
	splice(&part, part.frames, count_later_frames(&part), 1);
	part.frames[0] = sample->ip;
}
