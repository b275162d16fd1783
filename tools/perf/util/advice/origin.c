// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/origin.h"

#include "util/advice/iteration.h"

struct search {
	const struct trail *trail;
	u32 nr_values; /* looked at so far */
};

static const struct origin unknown = { .kind = ORIGIN_UNKNOWN };

static struct origin origin_of(struct search *search, u32 frame, struct term term);

static struct supply_link *last_link(struct origin *origin)
{
	return &origin->links[origin->nr_links - 1];
}

static struct origin reshaped(struct origin origin, enum link_form form)
{
	if (origin.nr_links)
		last_link(&origin)->form = MAX(last_link(&origin)->form, form);
	return origin;
}

static struct origin scaled(struct origin origin, u64 factor)
{
	if (origin.nr_links) {
		last_link(&origin)->scale = (s64)(last_link(&origin)->scale * factor);
		last_link(&origin)->offset = (s64)(last_link(&origin)->offset * factor);
	}
	return reshaped(origin, LINK_INDEX);
}

static bool end_alike(struct origin *a, struct origin *b)
{
	return a->nr_links && a->nr_links == b->nr_links &&
	       last_link(a)->load.address == last_link(b)->load.address;
}

static struct origin combined(struct origin a, struct origin b, enum link_form form)
{
	if (b.kind > a.kind || (b.kind == a.kind && b.nr_links > a.nr_links))
		return combined(b, a, form);
	/* A compiler multiplies an index by 24 as (i + i * 2) * 8. */
	if (end_alike(&a, &b)) {
		last_link(&a)->scale = wrapping_sum(last_link(&a)->scale, last_link(&b)->scale);
		last_link(&a)->offset = wrapping_sum(last_link(&a)->offset, last_link(&b)->offset);
		return reshaped(a, MAX(form, last_link(&b)->form));
	}
	a.is_constant &= b.is_constant;
	if (b.kind == ORIGIN_FIXED || a.kind != ORIGIN_AHEAD)
		return b.is_constant && form == LINK_INDEX ? a : reshaped(a, form);
	/* Two parts of one key make a hash. Anything else takes more than one line of loads. */
	return a.nr_links == 1 && b.nr_links == 1 ? reshaped(a, LINK_HASH) : unknown;
}

void origin__note_use(struct origin *origin, const struct trail *trail, u32 frame, u32 insn)
{
	u32 since = origin->frame == trail->outermost ? origin->insn :
							trail->frames[trail->outermost].insn;

	last_link(origin)->may_be_unused = trail__may_skip(trail, frame, insn, since);
}

static struct origin origin_of_load(struct search *search, u32 frame, struct term address, u32 insn)
{
	struct origin origin = origin_of(search, frame, address);

	if (origin.kind == ORIGIN_FIXED || origin.kind == ORIGIN_UNKNOWN)
		return (struct origin){ .kind = origin.kind };
	if (origin.nr_links == MAX_SUPPLY_LINKS)
		return unknown;
	if (origin.nr_links) {
		origin__note_use(&origin, search->trail, frame, insn);
	} else {
		origin.frame = frame;
		origin.insn = insn;
	}
	origin.kind = ORIGIN_AHEAD;
	origin.links[origin.nr_links++] =
		(struct supply_link){ flow__place(search->trail->frames[frame].flow, insn),
				      LINK_POINTER, .scale = 1 };
	return origin;
}

static struct origin hash_of(struct origin origin)
{
	origin.is_guess = true;
	return origin.kind == ORIGIN_AHEAD ? reshaped(origin, LINK_HASH) : unknown;
}

static struct origin origin_of_register(struct search *search, u32 frame, u32 insn, u8 reg)
{
	return origin_of(search, frame,
			 flow__register_before(search->trail->frames[frame].flow, insn, reg));
}

/*
 * The flow does not follow `xor`, a rotation or a division, of which hashes are made. Such an
 * instruction as a rule works on its operands, and on what the registers that it writes held.
 */
static struct origin origin_of_opaque(struct search *search, u32 frame, u32 at)
{
	const struct flow *flow = search->trail->frames[frame].flow;
	const struct insn *insn = &flow->code.insns.items[at];
	const struct access *access = flow__access(flow, flow->first_access[at]);
	struct origin origin = { .kind = ORIGIN_FIXED };

	if (insn->class != INSN_PLAIN)
		return unknown;
	for_each_bit(reg, insn->written) {
		origin = origin_of_register(search, frame, at, reg);
		if (origin.kind == ORIGIN_AHEAD)
			break;
	}
	if (access)
		origin = combined(origin, origin_of_load(search, frame, access->address, at),
				  LINK_HASH);
	if (insn->second_operand)
		origin = combined(origin,
				  origin_of_register(search, frame, at, insn->second_operand - 1),
				  LINK_HASH);
	return hash_of(origin);
}

/* Whether a function may be called once more, and early: it changes nothing, and calls nothing. */
static bool is_pure(const struct flow *flow)
{
	vec__for_each(access, &flow->accesses) {
		if (access->flags & MEM_WRITE &&
		    !flow__value(flow, access->address.value)->is_stack)
			return false;
	}
	vec__for_each(call, &flow->code.calls) {
		if (call->kind == CALLEE_ORDINARY)
			return false;
	}
	return true;
}

/* A hash function that was not inlined. One that reads a table would itself have to wait. */
static struct origin origin_of_result(struct search *search, u32 frame, u32 at)
{
	const struct flow *flow = search->trail->frames[frame].flow, *callee;
	const struct call *call = code__call(&flow->code, at);
	struct origin origin = { .kind = ORIGIN_FIXED };

	if (!call || !call->symbol)
		return unknown;
	callee = trail_finder__flow(
		search->trail->finder,
		(struct object_address){ flow->code.object, call->symbol->address });
	if (!callee || !is_pure(callee))
		return unknown;
	vec__for_each(access, &callee->accesses) {
		enum motion_kind motion = flow__motion(callee, access).kind;
		enum value_kind base = flow__value(callee, access->address.value)->kind;

		if (motion > MOTION_STEPS || (motion != MOTION_STEPS && base > VALUE_ENTRY))
			return unknown;
	}
	/* The key is the first argument, or follows the table or a seed. */
	for (u8 index = 0; index < 2 && origin.kind == ORIGIN_FIXED; index++)
		origin = origin_of_register(search, frame, at, flow->code.abi->arguments[index]);
	return hash_of(origin);
}

/* Whether a term is `counter` plus constants, by whichever path. `seen` has the merges so far. */
static bool counts_on(const struct flow *flow, struct term term, u32 counter, struct u64map *seen)
{
	u32 id = flow__before_reloads(flow, term).value;
	const struct value *value = flow__value(flow, id);

	if (id == counter || u64map__get(seen, id))
		return true;
	if (value->kind == VALUE_EXTENDED)
		return value->size >= sizeof(u32) && counts_on(flow, value->a, counter, seen);
	if (value->kind != VALUE_MERGE || seen->len > MAX_MOTION_VALUES)
		return false;
	u64map__set(seen, id, true);
	for_each_input(input, &flow->execution.values, value) {
		if (!counts_on(flow, input->term, counter, seen))
			return false;
	}
	return true;
}

/* An index that some paths leave alone, as when an element is removed, still tells what is next. */
static bool steps(const struct flow *flow, u32 counter, u32 loop)
{
	const struct value *merge = flow__value(flow, counter);
	struct u64map seen __cleanup(u64map__deinit) = { 0 };

	if (flow__motion_at(flow, term__of(counter, 0), merge->insn).kind == MOTION_STEPS)
		return true;
	for_each_input(input, &flow->execution.values, merge) {
		if (cfg__is_in_loop(&flow->cfg, input->insn, loop) &&
		    !counts_on(flow, input->term, counter, &seen))
			return false;
	}
	return true;
}

/* The origin that a merge's inputs agree on: those inside `loop`, or those outside it. */
static struct origin origin_of_inputs(struct search *search, u32 frame, const struct value *merge,
				      u32 loop, bool inside)
{
	const struct flow *flow = search->trail->frames[frame].flow;
	struct origin result = unknown;

	for_each_input(input, &flow->execution.values, merge) {
		struct origin origin;

		if ((loop != NO_INDEX && cfg__is_in_loop(&flow->cfg, input->insn, loop)) != inside)
			continue;
		origin = origin_of(search, frame, input->term);
		if (origin.kind == ORIGIN_UNKNOWN)
			return unknown;
		if (result.kind == ORIGIN_UNKNOWN)
			result = origin;
		else if (end_alike(&result, &origin))
			result = reshaped(result, last_link(&origin)->form);
		else if (result.kind != origin.kind || origin.kind == ORIGIN_AHEAD ||
			 (origin.kind == ORIGIN_FIXED && loop == NO_INDEX))
			return unknown;
	}
	return result;
}

static struct origin origin_of_merge(struct search *search, u32 frame, u32 id)
{
	const struct trail *trail = search->trail;
	const struct flow *flow = trail->frames[frame].flow;
	const struct value *merge = flow__value(flow, id);
	u32 block = flow->cfg.block_of[merge->insn];
	bool is_carried = false;
	struct origin origin;

	for_each_input(input, &flow->execution.values, merge)
		is_carried |= flow->cfg.blocks[block].loop == block &&
			      !cfg__is_in_loop(&flow->cfg, input->insn, block);
	if (!is_carried)
		return origin_of_inputs(search, frame, merge, NO_INDEX, false);
	/* Past an inner loop, its last value is not known ahead. */
	if (frame != trail->outermost || block != trail->loop)
		return cfg__is_in_loop(&flow->cfg, trail->frames[frame].insn, block) ?
			       origin_of_inputs(search, frame, merge, block, false) :
			       unknown;
	if (steps(flow, id, block))
		return (struct origin){ .kind = ORIGIN_STEPS };
	/* An element that was read in the iteration before: `for (p = all; *p; p++) use(*p)`. */
	origin = origin_of_inputs(search, frame, merge, block, true);
	origin.is_carried = true;
	return origin.nr_links == 1 ? origin : unknown;
}

static struct origin origin_of_value(struct search *search, u32 frame, u32 id)
{
	const struct trail *trail = search->trail;
	const struct flow *flow = trail->frames[frame].flow;
	const struct value *value = flow__value(flow, id);
	bool has_loop = frame == trail->outermost;

	if (id <= VALUE_CLOBBERED || ++search->nr_values > MAX_MOTION_VALUES)
		return unknown;
	if (value->kind == VALUE_ENTRY && !has_loop)
		return origin_of_register(search, frame + 1, trail->frames[frame + 1].insn,
					  value->number);
	if (id < NR_FIXED_VALUES || value->kind == VALUE_ENTRY || value->kind == VALUE_IMPORT ||
	    (has_loop && !cfg__is_in_loop(&flow->cfg, value->insn, trail->loop)))
		return (struct origin){ .kind = ORIGIN_FIXED, .is_constant = id == VALUE_ZERO };
	switch (value->kind) {
	case VALUE_MERGE:
		return origin_of_merge(search, frame, id);
	case VALUE_LOAD:
		return origin_of_load(search, frame, value->a, value->insn);
	case VALUE_EXTENDED:
		return origin_of(search, frame, value->a);
	case VALUE_SCALED:
		return scaled(origin_of(search, frame, value->a), value->number);
	case VALUE_SUM:
	case VALUE_PRODUCT:
		return combined(origin_of(search, frame, value->a),
				origin_of(search, frame, value->b),
				value->kind == VALUE_SUM ? LINK_INDEX : LINK_HASH);
	case VALUE_AND:
	case VALUE_OR:
	case VALUE_SHIFTED:
		return reshaped(origin_of(search, frame, value->a), LINK_HASH);
	case VALUE_OPAQUE:
		return origin_of_opaque(search, frame, value->insn);
	case VALUE_RESULT:
		return origin_of_result(search, frame, value->insn);
	default:
		return unknown;
	}
}

static struct origin origin_of(struct search *search, u32 frame, struct term term)
{
	struct origin origin;

	term = flow__before_reloads(search->trail->frames[frame].flow, term);
	origin = origin_of_value(search, frame, term.value);
	if (origin.nr_links)
		last_link(&origin)->offset = wrapping_sum(last_link(&origin)->offset, term.offset);
	return origin;
}

struct origin trail__origin_of(const struct trail *trail, u32 frame, struct term term)
{
	return origin_of(&(struct search){ .trail = trail }, frame, term);
}
