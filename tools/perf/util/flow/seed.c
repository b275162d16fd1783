// SPDX-License-Identifier: GPL-2.0-only
/*
 * Claims from variables. The debug info says which register or slot a variable is in over a range
 * of addresses; one sweep over the code says which value is there at each of them.
 */
#include "util/flow/analysis.h"

/* Keeps the time linear in a function's size. */
#define MAX_ACCESSES_TRIED 256

struct tracked {
	const struct location *location;
	struct type *pointee; /* NULL for a variable in memory that holds no single pointer */
	struct span span;
	u32 next;	     /* that starts at the same instruction; index + 1 */
	struct term source;  /* where a location that is loaded is loaded from now */
	struct term place;   /* what the location gives now */
	struct term pointer; /* the variable's value now */
	u32 place_since, pointer_since;
	bool is_pointer;
};

struct fact_span {
	u32 fact;
	struct span span;
};

struct sweep {
	struct flow *flow;
	VEC(struct tracked) tracked;
	VEC(struct tracked *) active;
	VEC(struct fact_span) fact_spans;
	u32 *starting_at; /* for each instruction, index + 1 */
	u64 watched_registers;
};

static bool span_of(const struct flow *flow, struct address_range range, struct span *span)
{
	const struct code *code = &flow->code;
	const struct block *block;

	span->first = code__count_below(code, range.low);
	if (span->first == code->nr_decoded)
		return false;
	if (range.low < range.high) {
		span->last = code__count_below(code, range.high) - 1;
		return span->first <= span->last && span->last != NO_INDEX;
	}
	/* An empty range at a join may belong to the end of any one path into it. */
	span->last = span->first;
	block = cfg__block(&flow->cfg, span->first);
	return code->places.items[span->first].address == range.low &&
	       (block->first != span->first || block->predecessors.len <= 1);
}

static struct term contents_of(const struct execution *execution, struct term address)
{
	u32 cell = execution->values.items[address.value].is_stack ?
			   execution__find_slot(execution, address) :
			   NO_INDEX;

	return cell == NO_INDEX ? term__of(VALUE_NONE, 0) : execution->cells[cell];
}

/* A range that the compiler did not list means the frame as it is after the prologue. */
static struct term base_of(const struct flow *flow, const struct location *location)
{
	const struct execution *execution = &flow->execution;
	const struct arch *arch = flow->code.arch;
	bool means_body = !location->is_listed && !location->is_value;

	if (location->base == BASE_FRAME)
		return term__of(VALUE_FRAME, arch->cfa_offset);
	if (location->base == BASE_ENTRY_REGISTER)
		return execution->blocks.items[flow->cfg.order.items[0]]
			.arrival.terms[location->reg];
	if (means_body && location->reg == arch->stack_pointer)
		return execution->body_stack_pointer;
	if (means_body && location->reg == arch->frame_pointer &&
	    execution->body_frame_pointer.value != VALUE_NONE)
		return execution->body_frame_pointer;
	return execution->cells[location->reg];
}

static void add_fact(struct sweep *sweep, struct term term, struct claim claim, struct span span)
{
	u32 fact;

	claim.trust = TRUST_LIVE;
	fact = flow__state(sweep->flow, term, claim);
	if (fact == NO_INDEX)
		return;
	vec__push(&sweep->fact_spans, (struct fact_span){ fact, span });
	if (claim.depth > sweep->flow->facts.items[fact].claim.depth)
		sweep->flow->facts.items[fact].claim.depth = claim.depth;
}

/* The variable is whatever is in memory at `address`, plus `addend`: so are loads from there. */
static void state_loads(struct sweep *sweep, const struct tracked *tracked, struct term address,
			s64 addend, struct span span)
{
	struct flow *flow = sweep->flow;
	unsigned int tried = 0;
	struct claim claim;

	if (!tracked->pointee)
		return;
	claim = claim__to(tracked->pointee, ORIGIN_VARIABLE, tracked->location->name, span.first);
	claim.depth = tracked->location->depth;
	for_each_access(access, flow, address.value) {
		if (access->loaded && access->size == POINTER_SIZE &&
		    term__equal(access->address, address) && access->insn >= span.first &&
		    access->insn <= span.last)
			add_fact(sweep, term__of(access->loaded, addend), claim,
				 (struct span){ access->insn, span.last });
		if (++tried == MAX_ACCESSES_TRIED)
			break;
	}
}

static void state_place(struct sweep *sweep, const struct tracked *tracked, struct span span)
{
	const struct location *location = tracked->location;
	struct claim claim =
		claim__of_variable(location->type, ORIGIN_STACK_VARIABLE, location->name);
	s64 size = location->piece_size ?: type__size(location->type);

	/* An array of variable length reaches as far as the code takes it. */
	if (!size && claim.in_array)
		size = UINT32_MAX;
	claim.offset = location->piece_offset;
	claim.depth = location->depth;
	claim.insn = span.first;
	claim.trust = TRUST_LIVE;
	if (flow__value(sweep->flow, tracked->place.value)->is_stack) {
		flow__add_stack_variable(sweep->flow, tracked->place, size, &claim, span,
					 location->is_listed &&
						 (location->piece_size || size <= POINTER_SIZE));
	} else if (location->piece_size || size == POINTER_SIZE) {
		state_loads(sweep, tracked, tracked->place, 0, span);
	} else if (claim.in_array || claim__is_aggregate(&claim)) {
		/* Passed by reference, or of variable length. */
		claim.origin = ORIGIN_VARIABLE;
		add_fact(sweep, tracked->place, claim, span);
	}
}

static void state_pointer(struct sweep *sweep, const struct tracked *tracked, struct span span)
{
	struct claim claim =
		claim__to(tracked->pointee, ORIGIN_VARIABLE, tracked->location->name, span.first);

	claim.depth = tracked->location->depth;
	add_fact(sweep, tracked->pointer, claim, span);
}

/* What was true of a variable has stopped being so after instruction `last`. */
static void close_spans(struct sweep *sweep, struct tracked *tracked, u32 last, bool place_too)
{
	last = MIN(last, tracked->span.last);
	if (tracked->pointee && tracked->pointer.value > VALUE_CLOBBERED)
		state_pointer(sweep, tracked, (struct span){ tracked->pointer_since, last });
	else if (tracked->is_pointer)
		sweep->flow->known[tracked->pointer.value].is_untyped = true;
	if (place_too && tracked->location->is_value && tracked->source.value > VALUE_CLOBBERED)
		state_loads(sweep, tracked, tracked->source, tracked->location->addend,
			    (struct span){ tracked->place_since, last });
	if (place_too && !tracked->location->is_value && tracked->place.value > VALUE_CLOBBERED)
		state_place(sweep, tracked, (struct span){ tracked->place_since, last });
}

static void follow(struct sweep *sweep, struct tracked *tracked, u32 insn)
{
	const struct location *location = tracked->location;
	const struct execution *execution = &sweep->flow->execution;
	struct term place = term__plus(base_of(sweep->flow, location), location->offset), pointer;
	struct term source = location->is_loaded ? place : term__of(VALUE_NONE, 0);
	bool has_moved;

	if (location->is_loaded)
		place = term__plus(contents_of(execution, place), location->addend);
	pointer = location->is_value ? place :
		  tracked->pointee   ? contents_of(execution, place) :
				       term__of(VALUE_NONE, 0);
	has_moved = !term__equal(place, tracked->place) || !term__equal(source, tracked->source);
	if (!has_moved && term__equal(pointer, tracked->pointer))
		return;
	close_spans(sweep, tracked, insn - 1, has_moved);
	tracked->pointer = pointer;
	tracked->pointer_since = insn;
	if (has_moved) {
		tracked->source = source;
		tracked->place = place;
		tracked->place_since = insn;
	}
}

static void track(struct sweep *sweep, const struct location *location)
{
	struct flow *flow = sweep->flow;
	struct tracked tracked = { .location = location };

	tracked.is_pointer = location->type->bare->kind == TYPE_POINTER;
	if ((location->piece_size ?: type__size(location->type)) == POINTER_SIZE)
		tracked.pointee = type__pointee_at(location->type, location->piece_offset);
	if ((location->is_value && !tracked.pointee && !tracked.is_pointer) ||
	    !span_of(flow, location->code, &tracked.span))
		return;
	tracked.next = sweep->starting_at[tracked.span.first];
	vec__push(&sweep->tracked, tracked);
	sweep->starting_at[tracked.span.first] = sweep->tracked.len;
}

static u64 register_of(const struct tracked *tracked)
{
	return tracked->location->base == BASE_REGISTER ? BIT(tracked->location->reg) : 0;
}

static bool reads_slot(const struct tracked *tracked)
{
	return tracked->location->is_loaded || (!tracked->location->is_value && tracked->pointee);
}

/* Look again at the variables that these changes may concern, and drop those that have ended. */
static void refresh(struct sweep *sweep, u32 insn, u64 registers, bool slots)
{
	const struct code *code = &sweep->flow->code;
	bool follows_call = insn && code->insns.items[insn - 1].class == INSN_CALL &&
			    code__falls_through(code, insn - 1) &&
			    code__call(code, insn - 1)->kind == CALLEE_ORDINARY;
	u64 clobbered = follows_call ? BIT(code->abi->results[0]) : 0;
	size_t kept = 0;

	sweep->watched_registers = 0;
	vec__for_each(each, &sweep->active) {
		struct tracked *tracked = *each;

		/* clang lets a range run on past a call that overwrites its register. */
		if (clobbered & register_of(tracked))
			tracked->span.last = MIN(tracked->span.last, insn - 1);
		if (tracked->span.last < insn) {
			close_spans(sweep, tracked, insn - 1, true);
			continue;
		}
		if ((registers & register_of(tracked)) || (slots && reads_slot(tracked)))
			follow(sweep, tracked, insn);
		sweep->watched_registers |= register_of(tracked);
		sweep->active.items[kept++] = tracked;
	}
	sweep->active.len = kept;
}

static void sweep_block(struct sweep *sweep, u32 index)
{
	struct flow *flow = sweep->flow;
	const struct block *block = &flow->cfg.blocks[index];
	bool is_reached = block->rank != NO_INDEX, slots = is_reached;
	u64 registers = is_reached ? UINT64_MAX : 0;

	if (is_reached)
		execution__replay_block(&flow->execution, index);
	for (u32 insn = block->first; insn <= block->last; insn++) {
		if (slots || (registers & sweep->watched_registers))
			refresh(sweep, insn, registers, slots);
		for (u32 number = sweep->starting_at[insn]; number;
		     number = sweep->tracked.items[number - 1].next) {
			struct tracked *tracked = &sweep->tracked.items[number - 1];

			if (is_reached)
				follow(sweep, tracked, insn);
			sweep->watched_registers |= register_of(tracked);
			vec__push(&sweep->active, tracked);
		}
		if (is_reached)
			registers = execution__replay_step(&flow->execution, insn, &slots);
	}
}

static int compare_fact_spans(const void *left, const void *right)
{
	const struct fact_span *a = left, *b = right;

	return COMPARE(a->fact, b->fact) ?: COMPARE(a->span.first, b->span.first);
}

/* Give each fact its spans, sorted and without overlaps. */
static void attach_spans(struct sweep *sweep)
{
	struct flow *flow = sweep->flow;

	vec__sort(&sweep->fact_spans, compare_fact_spans);
	vec__for_each(each, &sweep->fact_spans) {
		struct fact *fact = &flow->facts.items[each->fact];

		if (!fact->nr_spans) {
			fact->first_span = flow->spans.len;
			fact->claim.insn = each->span.first;
		}
		if (fact->nr_spans && each->span.first <= vec__last(&flow->spans)->last) {
			vec__last(&flow->spans)->last =
				MAX(vec__last(&flow->spans)->last, each->span.last);
		} else {
			vec__push(&flow->spans, each->span);
			fact->nr_spans++;
		}
	}
}

void flow__seed_variables(struct flow *flow)
{
	struct sweep sweep = { .flow = flow,
			       .starting_at =
				       arena__array(&flow->arena, u32, flow->code.insns.len) };
	bool needs_frame = false;

	vec__reserve(&sweep.tracked, flow->function.locations.len);
	vec__for_each(location, &flow->function.locations) {
		track(&sweep, location);
		needs_frame |= location->base == BASE_REGISTER && !location->is_listed &&
			       !location->is_value;
	}
	if (needs_frame)
		execution__find_body_frame(&flow->execution);
	for (u32 block = 0; block < flow->cfg.nr_blocks; block++)
		sweep_block(&sweep, block);
	refresh(&sweep, flow->code.insns.len, 0, false);
	attach_spans(&sweep);
	flow__sort_stack_variables(flow);
	vec__deinit(&sweep.tracked);
	vec__deinit(&sweep.active);
	vec__deinit(&sweep.fact_spans);
}
