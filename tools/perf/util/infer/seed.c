// SPDX-License-Identifier: GPL-2.0-only
/*
 * Claims from variables. The debug info says which register or slot a variable is in over a range
 * of addresses; one sweep over the code says which value is there at each of them.
 */
#include "util/infer/propagate.h"

/* One location of a variable, and what the sweep has found there since it last changed. */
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

struct stated_span {
	u32 statement;
	u32 last;
	u32 next; /* that starts at the same instruction; index + 1 */
};

/* The pass over the instructions, in order of address. */
struct sweep {
	struct inference *infer;
	VEC(struct tracked) tracked;
	VEC(struct tracked *) active;
	VEC(struct stated_span) stated_spans;
	u32 *starting_at,
		*stated_from; /* for each instruction, index + 1 in `tracked`, `stated_spans` */
	u64 watched_registers;
	struct term cells[MAX_CELLS]; /* before the instruction that the sweep has reached */
	struct term body_stack_pointer, body_frame_pointer;
};

static bool span_of(const struct inference *infer, struct address_range range, struct span *span)
{
	const struct code *code = &infer->flow.code;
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
	block = cfg__block(&infer->flow.cfg, span->first);
	return code->places.items[span->first].address == range.low &&
	       (block->first != span->first || block->predecessors.len <= 1);
}

static struct term contents_of(const struct sweep *sweep, struct term address)
{
	const struct execution *execution = &sweep->infer->flow.execution;
	u32 cell = execution->values.items[address.value].is_stack ?
			   execution__find_slot(execution, address) :
			   NO_INDEX;

	return cell == NO_INDEX ? term__of(VALUE_NONE, 0) : sweep->cells[cell];
}

/* A range that the compiler did not list means the frame as it is after the prologue. */
static struct term base_of(const struct sweep *sweep, const struct location *location)
{
	const struct flow *flow = &sweep->infer->flow;
	const struct arch *arch = flow->code.arch;
	bool means_body = !location->is_listed && !location->is_value;

	if (location->base == BASE_FRAME)
		return term__of(VALUE_FRAME, arch->cfa_offset);
	if (location->base == BASE_ENTRY_REGISTER)
		return flow__entry_term(flow, location->reg);
	if (means_body && location->reg == arch->stack_pointer)
		return sweep->body_stack_pointer;
	if (means_body && location->reg == arch->frame_pointer &&
	    sweep->body_frame_pointer.value != VALUE_NONE)
		return sweep->body_frame_pointer;
	return sweep->cells[location->reg];
}

static void add_statement(struct sweep *sweep, struct term term, struct claim claim,
			  struct span span)
{
	u32 statement;

	claim.trust = TRUST_LIVE;
	if (infer__value(sweep->infer, term.value)->is_stack)
		return infer__sight_stack_object(sweep->infer, term, &claim, span);
	statement = infer__state(sweep->infer, term, claim);
	if (statement == NO_INDEX)
		return;
	vec__push(&sweep->stated_spans,
		  (struct stated_span){ statement, span.last, sweep->stated_from[span.first] });
	sweep->stated_from[span.first] = sweep->stated_spans.len;
	sweep->infer->statements.items[statement].nr_spans++; /* room for attach_spans() */
	if (claim.depth > sweep->infer->statements.items[statement].claim.depth)
		sweep->infer->statements.items[statement].claim.depth = claim.depth;
}

/* The variable is whatever is in memory at `address`, plus `addend`: so are loads from there. */
static void state_loads(struct sweep *sweep, const struct tracked *tracked, struct term address,
			s64 addend, struct span span)
{
	struct inference *infer = sweep->infer;
	unsigned int tried = 0;
	struct claim claim;

	if (!tracked->pointee)
		return;
	claim = claim__to(tracked->pointee, ORIGIN_VARIABLE, tracked->location->name, span.first);
	claim.depth = tracked->location->depth;
	for_each_access(access, &infer->flow, address.value) {
		if (access->loaded && access->size == POINTER_SIZE &&
		    term__equal(access->address, address) && access->insn >= span.first &&
		    access->insn <= span.last)
			add_statement(sweep, term__of(access->loaded, addend), claim,
				      (struct span){ access->insn, span.last });
		if (++tried == MAX_LOADS_OF_VARIABLE)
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
	if (infer__value(sweep->infer, tracked->place.value)->is_stack) {
		infer__add_stack_variable(sweep->infer, tracked->place, size, &claim, span,
					  location->is_listed &&
						  (location->piece_size || size <= POINTER_SIZE));
	} else if (location->piece_size || size == POINTER_SIZE) {
		state_loads(sweep, tracked, tracked->place, 0, span);
	} else if (claim.in_array || claim__is_aggregate(&claim)) {
		/* Passed by reference, or of variable length. */
		claim.origin = ORIGIN_VARIABLE;
		add_statement(sweep, tracked->place, claim, span);
	}
}

static void state_pointer(struct sweep *sweep, const struct tracked *tracked, struct span span)
{
	struct claim claim =
		claim__to(tracked->pointee, ORIGIN_VARIABLE, tracked->location->name, span.first);

	claim.depth = tracked->location->depth;
	add_statement(sweep, tracked->pointer, claim, span);
}

/* What was true of a variable has stopped being so after instruction `last`. */
static void close_spans(struct sweep *sweep, struct tracked *tracked, u32 last, bool place_too)
{
	last = MIN(last, tracked->span.last);
	if (tracked->pointee && tracked->pointer.value > VALUE_CLOBBERED)
		state_pointer(sweep, tracked, (struct span){ tracked->pointer_since, last });
	else if (tracked->is_pointer && tracked->pointer.value >= NR_FIXED_VALUES)
		sweep->infer->known[tracked->pointer.value].failure = FAILURE_UNTYPED_POINTER;
	if (place_too && tracked->location->is_value && tracked->source.value > VALUE_CLOBBERED)
		state_loads(sweep, tracked, tracked->source, tracked->location->addend,
			    (struct span){ tracked->place_since, last });
	if (place_too && !tracked->location->is_value && tracked->place.value > VALUE_CLOBBERED)
		state_place(sweep, tracked, (struct span){ tracked->place_since, last });
}

static void follow(struct sweep *sweep, struct tracked *tracked, u32 insn)
{
	const struct location *location = tracked->location;
	struct term place = term__plus(base_of(sweep, location), location->offset), pointer;
	struct term source = location->is_loaded ? place : term__of(VALUE_NONE, 0);
	bool has_moved;

	if (location->is_loaded)
		place = term__plus(contents_of(sweep, place), location->addend);
	pointer = location->is_value ? place :
		  tracked->pointee   ? contents_of(sweep, place) :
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
	struct inference *infer = sweep->infer;
	struct tracked tracked = { .location = location };

	tracked.is_pointer = location->type->bare->kind == TYPE_POINTER;
	if ((location->piece_size ?: type__size(location->type)) == POINTER_SIZE)
		tracked.pointee = type__pointee_at(location->type, location->piece_offset);
	if ((location->is_value && !tracked.pointee && !tracked.is_pointer) ||
	    !span_of(infer, location->code, &tracked.span))
		return;
	/* At the trap after a call that does not return, LLVM 14 names other arguments' registers.
	 */
	if (location->base == BASE_ENTRY_REGISTER &&
	    infer->flow.code.insns.items[tracked.span.first].class == INSN_TRAP)
		return;
	/* Unoptimized code has thousands of these at once, so they are kept out of the sweep. */
	if (location->base == BASE_FRAME && !location->is_loaded && !location->is_value) {
		tracked.place = term__plus(base_of(sweep, location), location->offset);
		if (!tracked.pointee ||
		    execution__find_slot(&infer->flow.execution, tracked.place) == NO_INDEX)
			return state_place(sweep, &tracked, tracked.span);
	}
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
	const struct code *code = &sweep->infer->flow.code;
	bool follows_call = insn && code->insns.items[insn - 1].class == INSN_CALL &&
			    code__falls_through(code, insn - 1) &&
			    code__call(code, insn - 1)->kind == CALLEE_ORDINARY;
	u64 clobbered = follows_call ?
				BIT(code->abi->results[0]) & code__call(code, insn - 1)->clobbers :
				0;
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
	struct inference *infer = sweep->infer;
	const struct block *block = &infer->flow.cfg.blocks[index];
	bool is_reached = block->rank != NO_INDEX, slots = is_reached;
	u64 registers = is_reached ? UINT64_MAX : 0;

	if (is_reached)
		execution__replay_block(&infer->flow.execution, index, sweep->cells);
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
			registers = execution__replay_step(&infer->flow.execution, insn,
							   sweep->cells, &slots);
	}
}

/* Give each statement its spans, sorted and without overlaps. */
static void attach_spans(struct sweep *sweep)
{
	struct inference *infer = sweep->infer;

	vec__for_each(statement, &infer->statements) {
		statement->first_span = infer->spans.len;
		infer->spans.len += statement->nr_spans;
		statement->nr_spans = 0;
	}
	vec__reserve(&infer->spans, infer->spans.len);
	for (u32 insn = 0; insn < infer->flow.code.insns.len; insn++) {
		for (u32 number = sweep->stated_from[insn]; number;
		     number = sweep->stated_spans.items[number - 1].next) {
			const struct stated_span *stated = &sweep->stated_spans.items[number - 1];
			struct statement *statement = &infer->statements.items[stated->statement];
			struct span *end =
				&infer->spans.items[statement->first_span + statement->nr_spans];

			if (!statement->nr_spans)
				statement->claim.insn = insn;
			if (statement->nr_spans && insn <= end[-1].last) {
				end[-1].last = MAX(end[-1].last, stated->last);
			} else {
				*end = (struct span){ insn, stated->last };
				statement->nr_spans++;
			}
		}
	}
}

void infer__seed_variables(struct inference *infer)
{
	struct sweep sweep = {
		.infer = infer,
		.starting_at = arena__array(&infer->flow.arena, u32, infer->flow.code.insns.len),
		.stated_from = arena__array(&infer->flow.arena, u32, infer->flow.code.insns.len)
	};
	const struct flow *flow = &infer->flow;
	const struct arch *arch = flow->code.arch;
	u64 bases = 0; /* of places that the compiler has given no range */

	vec__reserve(&sweep.tracked, infer->function.locations.len);
	vec__for_each(location, &infer->function.locations) {
		if (!infer->is_untracked[location - infer->function.locations.items])
			track(&sweep, location);
		if (location->base == BASE_REGISTER && !location->is_listed && !location->is_value)
			bases |= BIT(location->reg);
	}
	if (bases & BIT(arch->stack_pointer))
		sweep.body_stack_pointer = execution__body_frame(
			&flow->execution, arch->stack_pointer, flow->cfg.order.len);
	if (bases & BIT(arch->frame_pointer))
		sweep.body_frame_pointer = execution__body_frame(
			&flow->execution, arch->frame_pointer, flow->cfg.order.len);
	for (u32 block = 0; block < infer->flow.cfg.nr_blocks; block++)
		sweep_block(&sweep, block);
	refresh(&sweep, infer->flow.code.insns.len, 0, false);
	attach_spans(&sweep);

	vec__deinit(&sweep.tracked);
	vec__deinit(&sweep.active);
	vec__deinit(&sweep.stated_spans);
}
