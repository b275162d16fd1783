// SPDX-License-Identifier: GPL-2.0-only
/*
 * An address is an expression over values. Those from outside the loop are fixed, and each that the
 * loop carries round is a merge, whose input from the back edge tells how it moves:
 *
 *	i = merge(0, i + 1)		steps by 1, so `a + i * 8` steps by 8
 *	p = merge(head, load(p + 16))	chases
 */
#include "util/flow/motion.h"

struct walk {
	const struct flow *flow;
	u32 loop;
	u32 nr_values; /* looked at so far */
};

struct change {
	enum motion_kind kind;
	s64 stride; /* 0 if it is no constant */
};

/* Without what keeps its number the same: reloads, and widening from 32 bits. */
static struct term plain(const struct flow *flow, struct term term)
{
	for (int depth = 0; depth < MAX_INDEX_DEPTH; depth++) {
		const struct value *value;

		term = flow__before_reloads(flow, term);
		value = flow__value(flow, term.value);
		if (value->kind != VALUE_EXTENDED || value->size < sizeof(u32))
			break;
		term = term__plus(value->a, term.offset);
	}
	return term;
}

static bool is_outside(const struct walk *walk, u32 id)
{
	const struct value *value = flow__value(walk->flow, id);

	return id < NR_FIXED_VALUES || value->kind == VALUE_ENTRY || value->kind == VALUE_IMPORT ||
	       !cfg__is_in_loop(&walk->flow->cfg, value->insn, walk->loop);
}

static bool is_spent(struct walk *walk)
{
	return ++walk->nr_values > MAX_MOTION_VALUES;
}

/* Whether `term` is made from `merge` with a load in between, or `was_loaded` already. */
static bool is_loaded_through(struct walk *walk, struct term term, u32 merge, bool was_loaded)
{
	u32 id = plain(walk->flow, term).value;
	const struct value *value = flow__value(walk->flow, id);

	if (id == merge)
		return was_loaded;
	if (is_outside(walk, id) || is_spent(walk))
		return false;
	for_each_input(input, &walk->flow->execution.values, value) {
		if (is_loaded_through(walk, input->term, merge, was_loaded))
			return true;
	}
	if (value->kind == VALUE_SUM && is_loaded_through(walk, value->b, merge, was_loaded))
		return true;
	return (value->kind == VALUE_LOAD || value->kind == VALUE_SUM ||
		value->kind == VALUE_SCALED || value->kind == VALUE_AND ||
		value->kind == VALUE_EXTENDED) &&
	       is_loaded_through(walk, value->a, merge, was_loaded || value->kind == VALUE_LOAD);
}

static bool adds_fixed_amount(const struct walk *walk, u32 sum, u32 merge)
{
	const struct value *value = flow__value(walk->flow, sum);
	u32 a = plain(walk->flow, value->a).value, b = plain(walk->flow, value->b).value;

	return value->kind == VALUE_SUM &&
	       ((a == merge && is_outside(walk, b)) || (b == merge && is_outside(walk, a)));
}

static struct change change_of_merge(struct walk *walk, u32 merge)
{
	struct change result = { MOTION_UNKNOWN, 0 };

	for_each_input(input, &walk->flow->execution.values, flow__value(walk->flow, merge)) {
		struct term next = plain(walk->flow, input->term);
		struct change own = { MOTION_COMPUTED, 0 };

		if (is_outside(walk, next.value) || (next.value == merge && !next.offset))
			continue;
		if (next.value == merge)
			own = (struct change){ MOTION_STEPS, next.offset };
		else if (adds_fixed_amount(walk, next.value, merge))
			own.kind = MOTION_STEPS;
		else if (is_loaded_through(walk, next, merge, false))
			own.kind = MOTION_CHASE;
		/* Paths that step by different amounts, as a parser's do, have no stride. */
		if (result.kind == MOTION_STEPS && own.kind == MOTION_STEPS &&
		    result.stride != own.stride)
			own.kind = MOTION_COMPUTED;
		if (own.kind > result.kind)
			result = own;
	}
	return result.kind == MOTION_UNKNOWN ? (struct change){ MOTION_COMPUTED, 0 } : result;
}

static bool is_stored_in_loop(struct walk *walk, struct term address)
{
	for_each_access(other, walk->flow, address.value) {
		if (other->flags & MEM_WRITE && other->address.offset == address.offset &&
		    cfg__is_in_loop(&walk->flow->cfg, other->insn, walk->loop))
			return true;
	}
	return false;
}

static struct change sum_of(struct change a, struct change b)
{
	if (a.kind == MOTION_UNKNOWN || b.kind == MOTION_UNKNOWN)
		return (struct change){ MOTION_UNKNOWN, 0 };
	if (a.kind == MOTION_STEPS && b.kind == MOTION_STEPS)
		a.stride = a.stride && b.stride ? wrapping_sum(a.stride, b.stride) : 0;
	return b.kind > a.kind ? b : a;
}

static struct change change_of(struct walk *walk, struct term term)
{
	u32 id = plain(walk->flow, term).value;
	const struct value *value = flow__value(walk->flow, id);
	struct change a, b;

	if (is_outside(walk, id))
		return (struct change){ MOTION_FIXED, 0 };
	if (is_spent(walk))
		return (struct change){ MOTION_UNKNOWN, 0 };
	if (value->kind == VALUE_MERGE)
		return change_of_merge(walk, id);
	if (value->kind == VALUE_OPAQUE || value->kind == VALUE_RESULT ||
	    value->kind == VALUE_INHERITED)
		return (struct change){ MOTION_COMPUTED, 0 };
	a = change_of(walk, value->a);
	switch (value->kind) {
	case VALUE_LOAD:
		if (a.kind == MOTION_FIXED || a.kind == MOTION_RELOADED)
			a.kind = is_stored_in_loop(walk, value->a) ? MOTION_COMPUTED :
								     MOTION_RELOADED;
		else if (a.kind != MOTION_UNKNOWN)
			a.kind = MAX(a.kind, MOTION_INDIRECT);
		return (struct change){ a.kind, 0 };
	case VALUE_SUM:
		return sum_of(a, change_of(walk, value->b));
	case VALUE_SCALED:
		return (struct change){ a.kind, (s64)((u64)a.stride * value->number) };
	case VALUE_PRODUCT:
		b = change_of(walk, value->b);
		return (struct change){ a.kind == MOTION_STEPS && b.kind == MOTION_STEPS ?
						MOTION_COMPUTED :
						sum_of(a, b).kind,
					0 };
	default: /* masks and shifts */
		return (struct change){ a.kind == MOTION_STEPS ? MOTION_COMPUTED : a.kind, 0 };
	}
}

struct motion flow__motion(const struct flow *flow, const struct access *access)
{
	struct term address = flow__before_reloads(flow, access->address);
	struct walk walk = { flow, cfg__block(&flow->cfg, access->insn)->loop, 0 };
	struct change change = { MOTION_UNKNOWN, 0 };

	for (; walk.loop != NO_INDEX; walk.loop = flow->cfg.blocks[walk.loop].outer_loop) {
		change = change_of(&walk, address);
		if (change.kind != MOTION_FIXED && change.kind != MOTION_RELOADED)
			break;
	}
	return (struct motion){
		.base = address.value,
		.displacement = (s32)address.offset,
		.stride = change.kind == MOTION_STEPS && change.stride == (s32)change.stride ?
				  (s32)change.stride :
				  0,
		.kind = change.kind,
	};
}
