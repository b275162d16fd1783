// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each loop around the access is tried, from the innermost outwards and on into the callers, until
 * one is found in which the address changes. The address is then an expression over what is fixed
 * in that loop, what steps, and what is loaded.
 */
#include "util/advice/supply.h"

#include "util/flow/motion.h"
#include "util/owner/call-sites.h"

/* A CPU looks a few hundred instructions ahead: enough for the misses of 8 such iterations. */
#define SHORT_ITERATION 32
/* In blocks, from a seeming exit of a loop to its head. */
#define LONGEST_WAY_BACK 4

struct supplying_function {
	const struct symbol *symbol;
	struct flow flow;
	bool is_solved;
};

/* A function, and in it the access, or the call on the way to that. */
struct frame {
	const struct flow *flow;
	u32 insn;
};

struct trail {
	struct frame frames[MAX_SUPPLY_CALLERS + 1];
	u32 outermost; /* the frame that has the loop */
	u32 loop;
	u32 nr_values; /* looked at so far */
};

/* From the simplest on. A sum is of the later kind of its two parts. */
enum source_kind {
	SOURCE_FIXED,
	SOURCE_STEPS,
	SOURCE_AHEAD,
	SOURCE_UNKNOWN
};

struct source {
	enum source_kind kind;
	struct supply_link links[MAX_SUPPLY_LINKS];
	u32 nr_links;
	u32 nr_unrolled; /* elements that one iteration takes from the array */
	bool is_guess;
};

static const struct flow *flow_at(struct supply_finder *finder, struct object_address code,
				  bool is_go)
{
	const struct symbol *symbol = object__find_function(code.object, code.address);
	struct supplying_function *function;
	struct flow *flow;

	if (!symbol)
		return NULL;
	vec__for_each(known, &finder->functions) {
		if ((*known)->symbol == symbol)
			return (*known)->is_solved ? &(*known)->flow : NULL;
	}
	function = *vec__push(&finder->functions, xcalloc(1, sizeof(*function)));
	function->symbol = symbol;
	flow = &function->flow;
	flow__enter_object(flow, code.object);
	flow->code.abi = is_go ? flow->code.arch->go_abi : flow->code.arch->abi;
	if (code__read(&flow->code,
		       &(struct address_range){ symbol->address, symbol->address + symbol->size },
		       1, symbol->address))
		return NULL;
	flow__solve(flow);
	function->is_solved = true;
	return flow;
}

static struct term register_before(const struct flow *flow, u32 insn, u8 reg)
{
	struct term cells[MAX_CELLS];

	execution__replay_to(&flow->execution, insn, cells);
	return cells[reg];
}

static struct motion motion_at(const struct flow *flow, struct term term, u32 insn)
{
	return flow__motion(flow, &(struct access){ .address = term, .insn = insn });
}

static struct source source_of(struct trail *trail, u32 frame, struct term term);

static struct source reshaped(struct source source, enum link_form form)
{
	if (source.kind == SOURCE_AHEAD && source.links[source.nr_links - 1].form < form)
		source.links[source.nr_links - 1].form = form;
	return source;
}

static struct source combined(struct source a, struct source b, enum link_form form)
{
	if (b.kind > a.kind || (b.kind == a.kind && b.nr_links > a.nr_links))
		return combined(b, a, form);
	if (b.kind == SOURCE_FIXED || a.kind != SOURCE_AHEAD)
		return reshaped(a, form);
	/* Two parts of one key make a hash. Anything else takes more than one line of loads. */
	return a.nr_links == 1 && b.nr_links == 1 ? reshaped(a, LINK_HASH) :
						    (struct source){ .kind = SOURCE_UNKNOWN };
}

static struct source source_of_load(struct trail *trail, u32 frame, const struct value *load)
{
	const struct flow *flow = trail->frames[frame].flow;
	struct source source = source_of(trail, frame, load->a);

	if (source.kind == SOURCE_FIXED || source.kind == SOURCE_UNKNOWN)
		return source;
	if (source.nr_links == MAX_SUPPLY_LINKS)
		return (struct source){ .kind = SOURCE_UNKNOWN };
	if (source.kind == SOURCE_STEPS)
		source.nr_unrolled =
			magnitude(motion_at(flow, load->a, load->insn).stride) / MAX(load->size, 1);
	source.kind = SOURCE_AHEAD;
	source.links[source.nr_links++] = (struct supply_link){
		{ flow->code.object, flow->code.insns.items[load->insn].address }, LINK_POINTER
	};
	return source;
}

/*
 * The flow does not follow `xor`, a rotation or a division, of which hashes are made. Such an
 * instruction as a rule works on what the registers that it writes held before.
 */
static struct source source_of_opaque(struct trail *trail, u32 frame, const struct value *value)
{
	const struct flow *flow = trail->frames[frame].flow;
	const struct insn *insn = &flow->code.insns.items[value->insn];

	for_each_bit(reg, insn->class == INSN_PLAIN && !insn->nr_mems ? insn->written : 0) {
		struct source source =
			source_of(trail, frame, register_before(flow, value->insn, reg));

		if (source.kind == SOURCE_AHEAD) {
			source.is_guess = true;
			return reshaped(source, LINK_HASH);
		}
	}
	return (struct source){ .kind = SOURCE_UNKNOWN };
}

static struct source source_of(struct trail *trail, u32 frame, struct term term)
{
	const struct flow *flow = trail->frames[frame].flow;
	const struct value *value = flow__value(flow, term.value);
	bool has_loop = frame == trail->outermost;

	if (term.value <= VALUE_CLOBBERED || ++trail->nr_values > MAX_MOTION_VALUES)
		return (struct source){ .kind = SOURCE_UNKNOWN };
	if (value->kind == VALUE_ENTRY && !has_loop)
		return source_of(trail, frame + 1,
				 register_before(trail->frames[frame + 1].flow,
						 trail->frames[frame + 1].insn, value->number));
	if (term.value < NR_FIXED_VALUES || value->kind == VALUE_ENTRY ||
	    value->kind == VALUE_IMPORT ||
	    (has_loop && !cfg__is_in_loop(&flow->cfg, value->insn, trail->loop)))
		return (struct source){ .kind = SOURCE_FIXED };
	switch (value->kind) {
	case VALUE_MERGE:
		if (has_loop && flow->cfg.block_of[value->insn] == trail->loop &&
		    motion_at(flow, term, value->insn).kind == MOTION_STEPS)
			return (struct source){ .kind = SOURCE_STEPS };
		return (struct source){ .kind = SOURCE_UNKNOWN };
	case VALUE_LOAD:
		return source_of_load(trail, frame, value);
	case VALUE_EXTENDED:
		return source_of(trail, frame, value->a);
	case VALUE_SCALED:
		return reshaped(source_of(trail, frame, value->a), LINK_INDEX);
	case VALUE_SUM: {
		struct source a = source_of(trail, frame, value->a);
		struct source b = source_of(trail, frame, value->b);

		/* A compiler multiplies an index by 24 as (i + i * 2) * 8. */
		if (a.nr_links && a.nr_links == b.nr_links &&
		    a.links[a.nr_links - 1].load.address == b.links[b.nr_links - 1].load.address)
			return reshaped(reshaped(a, b.links[b.nr_links - 1].form), LINK_INDEX);
		return combined(a, b, LINK_INDEX);
	}
	case VALUE_PRODUCT:
		return combined(source_of(trail, frame, value->a),
				source_of(trail, frame, value->b), LINK_HASH);
	case VALUE_AND:
	case VALUE_OR:
	case VALUE_SHIFTED:
		return reshaped(source_of(trail, frame, value->a), LINK_HASH);
	case VALUE_OPAQUE:
		return source_of_opaque(trail, frame, value);
	default:
		return (struct source){ .kind = SOURCE_UNKNOWN };
	}
}

static bool is_in_iteration(const struct trail *trail, u32 frame, u32 insn)
{
	const struct cfg *cfg = &trail->frames[frame].flow->cfg;

	return cfg__is_reached(cfg, insn) &&
	       (frame < trail->outermost || cfg__is_in_loop(cfg, insn, trail->loop));
}

/* A loop with two entries is no natural loop, so some of its blocks seem to lie outside it. */
static bool comes_back(const struct cfg *cfg, u32 block, u32 head, int steps)
{
	if (block == head || !steps || block == cfg->blocks[head].dominator)
		return block == head;
	for_each_edge(next, cfg->blocks[block].successors) {
		if (cfg->blocks[block].successors.len <= 2 &&
		    comes_back(cfg, *next, head, steps - 1))
			return true;
	}
	return false;
}

/* A branch that may be mispredicted. One that leaves the loop, as a bounds check does, is not. */
static bool forks(const struct trail *trail, u32 frame, u32 insn)
{
	const struct cfg *cfg = &trail->frames[frame].flow->cfg;
	const struct block *block = cfg__block(cfg, insn);
	u32 nr_ways = 0;

	if (insn != block->last)
		return false;
	for_each_edge(next, block->successors)
		nr_ways += is_in_iteration(trail, frame, cfg->blocks[*next].first) ||
			   (frame == trail->outermost &&
			    comes_back(cfg, *next, trail->loop, LONGEST_WAY_BACK));
	return nr_ways > 1;
}

static void describe_loop(const struct trail *trail, u32 nr_unrolled, struct supply *supply)
{
	const struct flow *flow = NULL;
	bool is_straight = true;
	u32 length = 0;

	for (u32 frame = 0; frame <= trail->outermost; frame++) {
		flow = trail->frames[frame].flow;
		for (u32 at = 0; at < flow->code.nr_decoded; at++) {
			const struct insn *insn = &flow->code.insns.items[at];

			if (!is_in_iteration(trail, frame, at))
				continue;
			length++;
			supply->prefetches |= insn->nr_mems && insn->mems[0].flags & MEM_PREFETCH;
			if (forks(trail, frame, at) ||
			    (insn->class == INSN_CALL && at != trail->frames[frame].insn))
				is_straight = false;
		}
	}
	supply->loop = flow->code.insns.items[flow->cfg.blocks[trail->loop].first].address;
	supply->runs_ahead = is_straight && length <= SHORT_ITERATION * MAX(nr_unrolled, 1);
}

/* Halving tells a search from the probing of a hash table, which ends after a step or two. */
static bool halves(const struct flow *flow, u32 loop)
{
	for (u32 at = 0; at < flow->code.nr_decoded; at++) {
		const struct insn *insn = &flow->code.insns.items[at];

		for (u8 op = 0; op < insn->nr_ops; op++) {
			if (insn->ops[op].kind == OP_SHIFT_RIGHT && insn->ops[op].imm == 1 &&
			    cfg__is_reached(&flow->cfg, at) &&
			    cfg__is_in_loop(&flow->cfg, at, loop))
				return true;
		}
	}
	return false;
}

static double weight_in(const struct type_view *view, const struct symbol *function)
{
	double weight = 0;

	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites)
			weight += site->place->symbol == function ? site->tally.weight : 0;
	}
	return weight;
}

static struct call_sites *calls_of(struct supply_finder *finder, struct object *object)
{
	vec__for_each(known, &finder->calls) {
		if (known->object == object)
			return known->sites;
	}
	return vec__push(&finder->calls,
			 (struct object_calls){ object, call_sites__create(object) })
		->sites;
}

/* Go out to the only call of the function, or else the only one in its hottest caller. */
static bool add_caller(struct supply_finder *finder, struct trail *trail)
{
	const struct code *code = &trail->frames[trail->outermost].flow->code;
	const struct symbol *callee =
		object__find_function(code->object, code->insns.items[code->entry].address);
	u64 returns[MAX_SUPPLY_CALLS], best = 0;
	size_t count = call_sites__find(calls_of(finder, code->object), callee, returns,
					ARRAY_SIZE(returns));
	const struct flow *flow;
	const struct call *call;
	double most = -1;

	for (size_t index = 0; index < count; index++) {
		double weight = weight_in(finder->view,
					  object__find_function(code->object, returns[index] - 1));

		best = weight > most ? returns[index] : weight < most ? best : 0;
		most = MAX(most, weight);
	}
	if (!best || trail->outermost == MAX_SUPPLY_CALLERS)
		return false;
	flow = flow_at(finder, (struct object_address){ code->object, best - 1 },
		       code->abi != code->arch->abi);
	call = flow ? code__call_before(&flow->code, best) : NULL;
	if (!call || !cfg__is_reached(&flow->cfg, call->insn))
		return false;
	trail->frames[++trail->outermost] = (struct frame){ flow, call->insn };
	return true;
}

/* Leaves `trail` at the loop in which the address changes. SOURCE_FIXED if there is none. */
static struct source find_loop(struct supply_finder *finder, struct trail *trail,
			       struct term address)
{
	do {
		const struct frame *frame = &trail->frames[trail->outermost];

		for (trail->loop = cfg__block(&frame->flow->cfg, frame->insn)->loop;
		     trail->loop != NO_INDEX;
		     trail->loop = frame->flow->cfg.blocks[trail->loop].outer_loop) {
			struct source source;

			trail->nr_values = 0;
			source = source_of(trail, 0, address);
			if (source.kind != SOURCE_FIXED)
				return source;
		}
	} while (add_caller(finder, trail));
	return (struct source){ .kind = SOURCE_FIXED };
}

struct supply supply_finder__find(struct supply_finder *finder, const struct access_site *site)
{
	const struct flow *flow =
		flow_at(finder, site->code, site->access->type->language == LANGUAGE_GO);
	u32 insn = flow ? code__find(&flow->code, site->code.address) : NO_INDEX;
	const struct access *access =
		insn != NO_INDEX ? flow__access(flow, flow->first_access[insn]) : NULL;
	struct trail trail = { .frames = { { flow, insn } } };
	struct supply supply = { 0 };
	const struct value *base;
	struct source source;

	if (!access)
		return supply;
	base = flow__value(flow, access->address.value);
	if (base->kind == VALUE_LOAD)
		supply.pointer_load = flow->code.insns.items[base->insn].address;
	source = find_loop(finder, &trail, access->address);
	if (source.kind == SOURCE_FIXED)
		return supply;
	describe_loop(&trail, source.nr_unrolled, &supply);
	supply.is_search = !trail.outermost && site->access->motion.kind == MOTION_COMPUTED &&
			   halves(flow, trail.loop);
	supply.is_guess = source.is_guess;
	for (; supply.nr_links < source.nr_links; supply.nr_links++)
		supply.links[supply.nr_links] = source.links[supply.nr_links];
	return supply;
}

void supply_finder__deinit(struct supply_finder *finder)
{
	vec__for_each(function, &finder->functions) {
		flow__deinit(&(*function)->flow);
		free(*function);
	}
	vec__for_each(known, &finder->calls)
		call_sites__destroy(known->sites);
	vec__deinit(&finder->functions);
	vec__deinit(&finder->calls);
}
