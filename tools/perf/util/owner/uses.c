// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/uses.h"

#include "util/owner/pointer.h"

/* How far into a temporary a pointer may lie, from the address that a callee is given. */
#define LARGEST_TEMPORARY 256
#define MAX_SEARCHED_BLOCKS 64 /* after a temporary is filled, for what reads it */
#define MAX_READERS 8

enum carrying {
	CARRIES_NOT,
	CARRIES_MOVED,
	CARRIES_COPY,
};

static enum carrying carrying_of(const struct inference *infer, u32 id, const u8 *carries)
{
	const struct value *value = infer__value(infer, id);
	enum carrying best = CARRIES_NOT;

	/* A pointer less another is a length. */
	if (value->kind == VALUE_SUM)
		return (carries[value->a.value] || carries[value->b.value]) &&
		       !value__is_negated(infer__value(infer, value->a.value)) &&
		       !value__is_negated(infer__value(infer, value->b.value));
	if (value->kind == VALUE_AND || value->kind == VALUE_OR)
		return carries[value->a.value] && !value__is_integer(value);
	for_each_input(input, &infer->flow.execution.values, value)
		best = MAX(best, carries[input->term.value]);
	return best;
}

static u8 find_result(const struct inference *infer, const u8 *carries)
{
	const struct code *code = &infer->flow.code;

	for (size_t number = 0; number < ARRAY_SIZE(code->abi->results); number++) {
		/* C leaves anything in its second result register. */
		if (number && infer->function.language <= LANGUAGE_CXX)
			break;
		for (u32 insn = 0; insn < code->nr_decoded; insn++) {
			if (code->insns.items[insn].class == INSN_RETURN &&
			    carries[pointer__in_cell(infer, code->abi->results[number], insn)
					    .value])
				return number;
		}
	}
	return NO_ARGUMENT;
}

/* Go stores a pointer by a call while its collector runs. */
static bool keeps(const struct inference *infer, const struct pointer_uses *uses,
		  const struct block *block, u32 first)
{
	for (const struct use *use = uses->items; use < uses->items + uses->len; use++) {
		if (use->kind == USE_STORE && use->insn >= first && use->insn <= block->last &&
		    !infer__value(infer, use->address.value)->is_stack)
			return true;
	}
	for (u32 insn = first; infer->function.language == LANGUAGE_GO && insn <= block->last;
	     insn++) {
		const struct call *call = code__call(&infer->flow.code, insn);

		if (call && call->kind == CALLEE_HOOK)
			return true;
	}
	return false;
}

static bool is_always_stored(const struct inference *infer, u32 value,
			     const struct pointer_uses *uses)
{
	const struct cfg *cfg = &infer->flow.cfg;
	u32 made_at = infer__value(infer, value)->insn, len = 0;
	u32 *pending __autofree = xcalloc(cfg->nr_blocks + 1, sizeof(*pending));
	bool *is_queued __autofree = xcalloc(cfg->nr_blocks, sizeof(*is_queued));

	for (pending[len++] = made_at; len;) {
		u32 first = pending[--len];
		const struct block *block = cfg__block(cfg, first);

		if (keeps(infer, uses, block, first))
			continue;
		if (infer->flow.code.insns.items[block->last].class == INSN_RETURN)
			return false;
		for_each_edge(to, block->successors) {
			if (is_queued[*to] ||
			    execution__is_null_on_edge(&infer->flow.execution, cfg->block_of[first],
						       *to, term__of(value, 0)))
				continue;
			is_queued[*to] = true;
			pending[len++] = cfg->blocks[*to].first;
		}
	}
	return true;
}

struct pointer_uses uses__of_pointer(const struct inference *infer, u32 value, struct arena *arena)
{
	const struct execution *execution = &infer->flow.execution;
	u8 *carries __autofree = xcalloc(execution->values.len, 1);
	VEC(struct use) found = { 0 };
	VEC(u32) copies = { 0 };
	struct pointer_uses uses;

	carries[value] = CARRIES_COPY;
	vec__push(&copies, value);
	/* The second pass brings in the merges at the heads of loops. */
	for (int pass = 0; pass < 2; pass++) {
		for (u32 id = pass ? NR_FIXED_VALUES : value; id < execution->values.len; id++) {
			if (carries[id])
				continue;
			carries[id] = carrying_of(infer, id, carries);
			if (carries[id] == CARRIES_COPY)
				vec__push(&copies, id);
		}
	}
	vec__for_each(use, &execution->uses) {
		if (carries[use->term.value] &&
		    (use->kind == USE_ARGUMENT ||
		     (use->kind == USE_STORE && use->number >= POINTER_SIZE &&
		      !carries[use->address.value])))
			vec__push(&found, *use);
	}
	uses = (struct pointer_uses){ arena__copy_vec(arena, &found),
				      arena__copy_vec(arena, &copies), found.len, copies.len,
				      .result = find_result(infer, carries) };
	uses.is_always_stored = uses.result == NO_ARGUMENT || is_always_stored(infer, value, &uses);
	vec__deinit(&found);
	vec__deinit(&copies);
	return uses;
}

bool access__covers_pointer(const struct access *access, struct term address)
{
	u64 within = wrapping_difference(address.offset, access->address.offset);

	return access->address.value == address.value && within < access->size &&
	       access->size - within >= POINTER_SIZE;
}

u8 uses__argument_around(const struct inference *infer, u32 call, struct term address, s64 *within)
{
	u8 argument = NO_ARGUMENT;

	*within = LARGEST_TEMPORARY;
	for_each_use(use, &infer->flow.execution, call) {
		struct term passed = flow__before_reloads(&infer->flow, use->term);
		u64 distance = wrapping_difference(address.offset, passed.offset);

		if (use->kind == USE_ARGUMENT && passed.value == address.value &&
		    distance < (u64)*within) {
			argument = use->number;
			*within = (s64)distance;
		}
	}
	return argument;
}

struct readers {
	u32 items[MAX_READERS], len;
};

/* Add the readers in a block, from `insn` on. False if the path ends there. */
static bool add_readers(const struct inference *infer, struct term place, u32 insn,
			struct readers *readers)
{
	const struct flow *flow = &infer->flow;
	s64 within;

	for (u32 last = cfg__block(&flow->cfg, insn)->last; insn <= last; insn++) {
		bool reads = code__call(&flow->code, insn) &&
			     uses__argument_around(infer, insn, place, &within) != NO_ARGUMENT &&
			     within % POINTER_SIZE == 0;

		for_each_access_of_insn(access, flow, insn) {
			if (access->flags & MEM_WRITE && access__covers_pointer(access, place))
				return false;
			reads |= access->loaded && access__covers_pointer(access, place);
		}
		if (reads && readers->len < MAX_READERS)
			readers->items[readers->len++] = insn;
	}
	return true;
}

struct insn_list uses__find_readers(const struct inference *infer, struct term place, u32 after,
				    struct arena *arena)
{
	const struct code *code = &infer->flow.code;
	const struct cfg *cfg = &infer->flow.cfg;
	u32 starts[MAX_SEARCHED_BLOCKS], len = 0;
	struct readers readers = { .len = 0 };

	if (after == NO_INDEX || code__falls_through(code, after))
		starts[len++] = after == NO_INDEX ? code->entry : after + 1;
	for (u32 done = 0; done < len; done++) {
		if (!cfg__is_reached(cfg, starts[done]) ||
		    !add_readers(infer, place, starts[done], &readers))
			continue;
		for_each_edge(to, cfg__block(cfg, starts[done])->successors) {
			u32 known = 0;

			while (known < len && starts[known] != cfg->blocks[*to].first)
				known++;
			if (known == len && len < MAX_SEARCHED_BLOCKS)
				starts[len++] = cfg->blocks[*to].first;
		}
	}
	return (struct insn_list){ arena__copy(arena, readers.items, readers.len * sizeof(u32)),
				   readers.len };
}

bool access__stores_pointer(const struct access *access, struct term address)
{
	return access->flags & MEM_WRITE && access__covers_pointer(access, address);
}

struct access_list uses__find_stores(const struct inference *infer, struct term place,
				     struct arena *arena)
{
	VEC(struct access) found = { 0 };
	struct access_list stores;

	vec__for_each(each, &infer->flow.accesses) {
		struct access access = *each;

		access.address = flow__before_reloads(&infer->flow, each->address);
		if (access__stores_pointer(&access, place))
			vec__push(&found, access);
	}
	stores = (struct access_list){ arena__copy_vec(arena, &found), found.len };
	vec__deinit(&found);
	return stores;
}

struct insn_list uses__find_exits(const struct inference *infer, struct arena *arena)
{
	const struct code *code = &infer->flow.code;
	VEC(u32) exits = { 0 };
	struct insn_list list;

	for (u32 insn = 0; insn < code->nr_decoded; insn++) {
		u8 class = code->insns.items[insn].class;

		if ((class == INSN_RETURN || (class == INSN_JUMP && code__call(code, insn))) &&
		    cfg__is_reached(&infer->flow.cfg, insn))
			vec__push(&exits, insn);
	}
	list = (struct insn_list){ arena__copy_vec(arena, &exits), exits.len };
	vec__deinit(&exits);
	return list;
}
