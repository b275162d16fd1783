// SPDX-License-Identifier: GPL-2.0-only
#include "util/addresses/runs.h"

#include <string.h>

#define COLD_SUFFIX ".cold"

/* How control can come to an instruction, other than by a direct jump. */
enum arrival {
	ARRIVAL_NOT_FROM_ABOVE, /* by a return, or through a table */
	ARRIVAL_ALSO_FROM_ABOVE,
	ARRIVAL_ONLY_FROM_ABOVE,
};

struct insn_links {
	/* The last direct jump to it, and the one before it to its own target: each index + 1. */
	u32 last_jump, earlier_jump;
	u8 arrival; /* enum arrival */
};

struct function_runs {
	u64 *addresses;
	struct insn_links *links;
	u32 len;
};

struct parts {
	struct address_range items[MAX_FUNCTION_PARTS];
	size_t len;
	bool is_complete; /* no code outside them can jump back in */
};

void run_finder__deinit(struct run_finder *finder)
{
	flow__deinit(&finder->flow);
	arena__deinit(&finder->arena);
	u64map__deinit(&finder->functions);
}

/* Keeps them sorted. */
static void add_part(struct parts *parts, const struct symbol *symbol)
{
	size_t at = 0;

	while (at < parts->len && parts->items[at].low < symbol->address)
		at++;
	if (at < parts->len && parts->items[at].low == symbol->address)
		return;
	if (parts->len == ARRAY_SIZE(parts->items)) {
		parts->is_complete = false;
		return;
	}
	memmove(&parts->items[at + 1], &parts->items[at],
		(parts->len++ - at) * sizeof(*parts->items));
	parts->items[at] =
		(struct address_range){ symbol->address, symbol->address + symbol->size };
}

/* A cold part is found by its name, if only an exception leads there, or by a jump to it. */
static bool read_function(struct code *code, const struct symbol *function, struct parts *parts)
{
	char *cold_name __autofree = xasprintf("%s" COLD_SUFFIX, function->name);
	const struct symbol *cold = object__find_named(code->object, cold_name);
	size_t nr_read;

	add_part(parts, function);
	if (cold)
		add_part(parts, cold);
	do {
		nr_read = parts->len;
		if (code__read(code, parts->items, parts->len, function->address))
			return false;
		vec__for_each(call, &code->calls) {
			const struct insn *insn = &code->insns.items[call->insn];

			if (insn->class != INSN_JUMP || insn->flags & INSN_INDIRECT)
				continue;
			/* In a stripped file, a cold part has no symbol. */
			if (!call->symbol)
				parts->is_complete = false;
			else if (strstr(call->symbol->name, COLD_SUFFIX))
				add_part(parts, call->symbol);
		}
	} while (parts->len > nr_read);
	return true;
}

static bool is_indirect_jump(const struct insn *insn)
{
	return insn->class == INSN_JUMP && insn->flags & INSN_INDIRECT;
}

/*
 * Fill in `computed_jumps`. An indirect jump that has no table is as a rule a tail call. But if the
 * function also has code that nothing leads to, a table was missed, and this gives false.
 */
static bool follow_jump_tables(struct flow *flow)
{
	bool has_indirect = false, has_unfollowed = false, has_orphans = false;

	flow->computed_jumps.len = 0;
	vec__for_each(insn, &flow->code.insns)
		has_indirect |= is_indirect_jump(insn);
	if (!has_indirect)
		return true;
	flow__solve(flow);
	/* The dispatcher of no table: the flow has only guessed where a computed goto leads. */
	if (code__find_dispatcher(&flow->code, 0) != NO_INDEX)
		return false;
	for_each_edge(index, flow->cfg.order) {
		const struct block *block = &flow->cfg.blocks[*index];

		has_orphans |= block->is_orphan;
		has_unfollowed |= is_indirect_jump(&flow->code.insns.items[block->last]) &&
				  !block->successors.len;
	}
	return !has_unfollowed || !has_orphans;
}

static void note_other_way_to(struct function_runs *runs, u32 index)
{
	if (index < runs->len)
		runs->links[index].arrival =
			MIN(runs->links[index].arrival, ARRIVAL_ALSO_FROM_ABOVE);
}

static void find_runs(struct run_finder *finder, struct object *object,
		      const struct symbol *function, struct function_runs *runs)
{
	struct parts parts = { .is_complete = true };
	struct flow *flow = &finder->flow;
	struct code *code = &flow->code;

	if (code->object != object)
		flow__enter_object(flow, object);
	code->abi = code->arch->abi;
	if (!read_function(code, function, &parts))
		return;
	parts.is_complete &= follow_jump_tables(flow);
	runs->len = code->nr_decoded;
	runs->addresses = arena__array(&finder->arena, u64, runs->len);
	runs->links = arena__array(&finder->arena, struct insn_links, runs->len);
	for (u32 i = 0; i < runs->len; i++) {
		enum insn_class above = i ? code->insns.items[i - 1].class : INSN_INVALID;
		u32 target = code->places.items[i].target;

		runs->addresses[i] = code->insns.items[i].address;
		if (i && code__falls_through(code, i - 1) && above != INSN_CALL &&
		    above != INSN_SYSCALL)
			runs->links[i].arrival = parts.is_complete ? ARRIVAL_ONLY_FROM_ABOVE :
								     ARRIVAL_ALSO_FROM_ABOVE;
		if (target < runs->len) {
			runs->links[i].earlier_jump = runs->links[target].last_jump;
			runs->links[target].last_jump = i + 1;
		}
	}
	vec__for_each(jump, &flow->computed_jumps)
		note_other_way_to(runs, jump->to);
	note_other_way_to(runs, code->entry);
	note_other_way_to(runs, code__find(code, function->address + function->local_entry));
}

static struct run_before trace_back(const struct function_runs *runs, size_t index, size_t max)
{
	const struct insn_links *links = runs->links;
	struct run_before run = { 0 };

	if (links[index].arrival == ARRIVAL_NOT_FROM_ABOVE)
		return run;
	run.above = runs->addresses[index - 1];
	if (links[index].arrival != ARRIVAL_ONLY_FROM_ABOVE)
		return run;
	for (u32 jump = links[index].last_jump; jump; jump = links[jump - 1].earlier_jump) {
		if (run.nr_jumps == ARRAY_SIZE(run.jumps))
			return run;
		run.jumps[run.nr_jumps++] = runs->addresses[jump - 1];
	}
	for (run.len = 1; run.len < max; run.len++) {
		if (links[index - run.len].arrival != ARRIVAL_ONLY_FROM_ABOVE ||
		    links[index - run.len].last_jump)
			break;
	}
	run.addresses = &runs->addresses[index - run.len];
	return run;
}

/* The function that a symbol is, or is the cold part of. NULL if that cannot be found. */
static const struct symbol *whole_function(struct object *object, const struct symbol *symbol)
{
	const char *suffix = symbol ? strstr(symbol->name, COLD_SUFFIX) : NULL;
	char *name __autofree = suffix ? xstrndup(symbol->name, suffix - symbol->name) : NULL;

	return name ? object__find_named(object, name) : symbol;
}

struct run_before run_finder__before(struct run_finder *finder, struct object *object, u64 address,
				     size_t max)
{
	const struct symbol *function =
		whole_function(object, object__find_function(object, address));
	struct function_runs *runs = u64map__get_pointer(&finder->functions, (uintptr_t)function);
	size_t index;

	if (!function)
		return (struct run_before){ 0 };
	if (!runs) {
		runs = arena__new(&finder->arena, struct function_runs);
		u64map__set_pointer(&finder->functions, (uintptr_t)function, runs);
		find_runs(finder, object, function, runs);
	}
	index = sorted__count_up_to(runs->addresses, runs->len, sizeof(u64), 0, address);
	if (!index || runs->addresses[index - 1] != address)
		return (struct run_before){ 0 };
	return trace_back(runs, index - 1, max);
}
