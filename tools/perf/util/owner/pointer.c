// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/pointer.h"

#include "util/infer/choose.h"

#define MAX_LOOK_BACK 64 /* values */

enum likeness {
	LIKE_NUMBER,
	LIKE_EITHER,
	LIKE_POINTER,
};

struct addends {
	u32 added[MAX_ADDENDS], subtracted[MAX_ADDENDS];
	unsigned int nr_added, nr_subtracted;
};

/* The place in the ABI's list of the argument that a VALUE_ENTRY is, or NO_ARGUMENT. */
static u8 argument_number(const struct inference *infer, u32 entry)
{
	const struct abi *abi = infer->flow.code.abi;
	s64 reg = infer__value(infer, entry)->number;

	for (u8 i = 0; i < abi->nr_arguments; i++) {
		if (abi->arguments[i] == reg)
			return i;
	}
	return reg == abi->indirect_result ? abi->nr_arguments : NO_ARGUMENT;
}

/* Routines are written in assembly, so only their names say which arguments are pointers. */
static enum likeness likeness_of_argument(const struct inference *infer, u32 id)
{
	const struct symbol *symbol = object__find_function(infer->object, infer->function.entry);
	u8 argument = argument_number(infer, id);
	struct routine routine;

	if (!symbol || !routine__of_function(infer->object, symbol, &routine))
		return argument == NO_ARGUMENT ? LIKE_NUMBER : LIKE_EITHER;
	return argument == routine.read || argument == routine.written ||
			       (argument == routine.compared && argument != NO_ARGUMENT) ?
		       LIKE_POINTER :
		       LIKE_NUMBER;
}

/* A container's length is `end - begin`, two pointers that lie side by side. */
static bool is_length(const struct inference *infer, u32 end, u32 begin)
{
	const struct value *first = infer__value(infer, begin), *second = infer__value(infer, end);

	return first->kind == VALUE_LOAD && second->kind == VALUE_LOAD &&
	       term__equal(term__plus(first->a, POINTER_SIZE), second->a);
}

static bool is_only_length(const struct inference *infer, const struct value *value,
			   unsigned int *budget)
{
	if (value->kind == VALUE_SUM)
		return value__is_negated(infer__value(infer, value->b.value)) &&
		       is_length(infer, value->a.value,
				 infer__value(infer, value->b.value)->a.value);
	for_each_input(input, &infer->flow.execution.values, value) {
		if (!*budget)
			return false;
		--*budget;
		if (!is_only_length(infer, infer__value(infer, input->term.value), budget))
			return false;
	}
	return value->nr_inputs;
}

static enum likeness likeness_of(struct inference *infer, u32 id, u32 at, unsigned int *budget)
{
	const struct value *value = infer__value(infer, id);
	enum likeness best = LIKE_NUMBER;
	const struct member *member;
	struct claims claims;
	unsigned int nr_merges = MAX_ADDENDS;

	if (id == VALUE_ZERO || value__is_integer(value) || !*budget ||
	    is_only_length(infer, value, &nr_merges))
		return LIKE_NUMBER;
	--*budget;
	infer__gather(infer, term__of(id, 0), at, &claims);
	if (claims.len || infer->flow.usage[id].accesses)
		return LIKE_POINTER;
	switch (value->kind) {
	case VALUE_ENTRY:
		return likeness_of_argument(infer, id);
	case VALUE_LOAD:
		member = infer__loaded_member(infer, value, NULL);
		if (!member || type__is_aggregate(member->type))
			return LIKE_EITHER;
		return type__element(member->type)->bare->kind == TYPE_POINTER ? LIKE_POINTER :
										 LIKE_NUMBER;
	case VALUE_SUM:
		best = likeness_of(infer, value->b.value, at, budget);
		/* fallthrough */
	case VALUE_AND:
	case VALUE_OR:
		return best == LIKE_POINTER ?
			       best :
			       MAX(best, likeness_of(infer, value->a.value, at, budget));
	case VALUE_MERGE:
		/* What a loop starts from decides: a counter starts from a number. */
		for_each_input(input, &infer->flow.execution.values, value) {
			enum likeness each =
				input->term.value < id ?
					likeness_of(infer, input->term.value, at, budget) :
					LIKE_NUMBER;

			best = MAX(best, each);
		}
		return best;
	case VALUE_RESULT:
		return LIKE_EITHER;
	default:
		return LIKE_NUMBER;
	}
}

static void list_addends(const struct inference *infer, u32 id, bool is_subtracted,
			 unsigned int depth, struct addends *addends)
{
	const struct value *value = infer__value(infer, id);

	if (value->kind == VALUE_SUM && depth < MAX_ADDENDS) {
		list_addends(infer, value->a.value, is_subtracted, depth + 1, addends);
		list_addends(infer, value->b.value, is_subtracted, depth + 1, addends);
	} else if (value__is_negated(value) && depth < MAX_ADDENDS) {
		list_addends(infer, value->a.value, !is_subtracted, depth + 1, addends);
	} else if (is_subtracted && addends->nr_subtracted < MAX_ADDENDS) {
		addends->subtracted[addends->nr_subtracted++] = id;
	} else if (!is_subtracted && addends->nr_added < MAX_ADDENDS) {
		addends->added[addends->nr_added++] = id;
	}
}

/* The value that this one starts from, before it is aligned or a loop moves it. */
static u32 start_of(const struct inference *infer, u32 id)
{
	for (unsigned int i = 0; i < MAX_LOOK_BACK; i++) {
		const struct value *value = infer__value(infer, id);
		u32 next =
			value->kind == VALUE_AND || value->kind == VALUE_OR ? value->a.value : id;

		for_each_input(input, &infer->flow.execution.values, value) {
			if (input->term.value >= NR_FIXED_VALUES)
				next = MIN(next, input->term.value);
		}
		if (next == id)
			break;
		id = next;
	}
	return id;
}

/* A loop over two arrays often moves one pointer, and reaches the other as `a + (b - a)`. */
static bool cancel(const struct inference *infer, u32 added, struct addends *addends)
{
	for (unsigned int i = 0; i < addends->nr_subtracted; i++) {
		if (start_of(infer, addends->subtracted[i]) == start_of(infer, added)) {
			addends->subtracted[i] = addends->subtracted[--addends->nr_subtracted];
			return true;
		}
	}
	return false;
}

static bool cancel_length(const struct inference *infer, u32 added, struct addends *addends)
{
	for (unsigned int i = 0; i < addends->nr_subtracted; i++) {
		if (is_length(infer, added, addends->subtracted[i])) {
			addends->subtracted[i] = addends->subtracted[--addends->nr_subtracted];
			return true;
		}
	}
	return false;
}

struct sum_pointers pointer__in_sum(struct inference *infer, u32 sum, u32 at)
{
	struct addends addends = { 0 };
	enum likeness best = LIKE_NUMBER;
	struct sum_pointers found = { 0 };

	list_addends(infer, sum, false, 0, &addends);
	for (unsigned int i = 0; i < addends.nr_added; i++) {
		unsigned int budget = MAX_LOOK_BACK;
		enum likeness each =
			cancel(infer, addends.added[i], &addends) ||
					(addends.nr_added > 1 &&
					 cancel_length(infer, addends.added[i], &addends)) ?
				LIKE_NUMBER :
				likeness_of(infer, addends.added[i], at, &budget);

		if (each > best)
			found.len = 0;
		if (each >= best && each != LIKE_NUMBER)
			found.items[found.len++] = addends.added[i];
		best = MAX(best, each);
	}
	return found;
}

static bool comes_from(const struct inference *infer, u32 id, u32 source, unsigned int *budget)
{
	const struct value *value = infer__value(infer, id);

	if (id <= source || !*budget)
		return id == source;
	--*budget;
	for_each_input(input, &infer->flow.execution.values, value) {
		if (input->term.value < id && comes_from(infer, input->term.value, source, budget))
			return true;
	}
	if (value->kind == VALUE_RESULT)
		return comes_from(infer, pointer__passed(infer, value->insn, 0).value, source,
				  budget);
	return !value__is_integer(value) && (comes_from(infer, value->a.value, source, budget) ||
					     comes_from(infer, value->b.value, source, budget));
}

bool pointer__comes_from(const struct inference *infer, u32 value, u32 source)
{
	unsigned int budget = MAX_LOOK_BACK;

	return comes_from(infer, value, source, &budget);
}

static bool starts_with_link(struct type *type)
{
	/* A red-black tree's node has its colour first. */
	for (s64 offset = 0; offset <= POINTER_SIZE; offset += POINTER_SIZE) {
		struct type *pointer = type__pointer_at(type, offset);
		struct type *other = pointer ? type__pointee(pointer) : NULL;

		if (other && type__is_aggregate(other) &&
		    (type__contains(type, 0, other) || type__contains(other, 0, type)))
			return true;
	}
	return false;
}

bool pointer__is_to_node(struct inference *infer, u32 value, u32 at)
{
	struct claims claims;

	infer__gather(infer, term__of(value, 0), at, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		if (claim__is_aggregate(claim) && !claim->offset && starts_with_link(claim->type))
			return true;
	}
	return false;
}

/* A bit for each argument that the value may be, and bit NO_ARGUMENT % 64 for anything else. */
static u64 arguments_of(struct inference *infer, u32 id, u32 at, struct u64map *seen)
{
	const struct value *value = infer__value(infer, id);
	u64 found = 0;

	if (u64map__get(seen, id))
		return 0;
	u64map__set(seen, id, true);
	if (value->kind == VALUE_ENTRY)
		return BIT(argument_number(infer, id) % 64);
	if (value->kind == VALUE_SUM) {
		struct sum_pointers pointers = pointer__in_sum(infer, id, at);

		return arguments_of(infer, pointers.len == 1 ? pointers.items[0] : VALUE_NONE, at,
				    seen);
	}
	if (value->kind == VALUE_AND || value->kind == VALUE_OR)
		return arguments_of(infer, value->a.value, at, seen);
	if (value->kind != VALUE_MERGE || seen->len > MAX_OWNER_STEPS)
		return BIT(NO_ARGUMENT % 64);
	for_each_input(input, &infer->flow.execution.values, value)
		found |= arguments_of(infer, input->term.value, input->insn, seen);
	return found;
}

u8 pointer__argument_at(struct inference *infer, u64 address)
{
	u32 at = code__find(&infer->flow.code, address);
	const struct access *access = at == NO_INDEX ? NULL : infer__access(infer, at);
	struct u64map seen = { 0 };
	u64 found = access ? arguments_of(infer, access->address.value, at, &seen) : 0;

	u64map__deinit(&seen);
	for (u8 i = 0; i < ABI_MAX_ARGUMENTS; i++) {
		if (found == BIT(i))
			return i;
	}
	return NO_ARGUMENT;
}

struct term pointer__passed(const struct inference *infer, u32 call, u8 argument)
{
	for_each_use(use, &infer->flow.execution, call) {
		if (use->kind == USE_ARGUMENT && use->number == argument)
			return use->term;
	}
	return term__of(VALUE_NONE, 0);
}

struct term pointer__in_cell(const struct inference *infer, u32 cell, u32 at)
{
	const struct flow *flow = &infer->flow;
	struct term cells[MAX_CELLS];

	if (cell == NO_INDEX || at >= flow->code.insns.len || !cfg__is_reached(&flow->cfg, at))
		return term__of(VALUE_NONE, 0);
	execution__replay_to(&flow->execution, at, cells);
	return cells[cell].value == VALUE_CLOBBERED ? term__of(VALUE_NONE, 0) : cells[cell];
}

u32 pointer__received(const struct inference *infer, u8 argument)
{
	const struct abi *abi = infer->flow.code.abi;
	u8 reg = argument < abi->nr_arguments ? abi->arguments[argument] : abi->indirect_result;

	return reg == REG_NONE ? VALUE_NONE : flow__entry_term(&infer->flow, reg).value;
}

u32 pointer__result(const struct inference *infer, u32 call, u8 number)
{
	const struct execution *execution = &infer->flow.execution;
	const struct step *step = &execution->steps.items[call];

	for (u32 i = step->end_write; i-- > step->first_write;) {
		if (execution->writes.items[i].cell == infer->flow.code.abi->results[number])
			return execution->writes.items[i].term.value;
	}
	return VALUE_NONE;
}

struct type *type__pointer_at(struct type *type, s64 offset)
{
	struct field_candidates fields;

	type__find_fields(type, (struct placement){ offset, 0, POINTER_SIZE }, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		if (fields.items[i].type->bare->kind == TYPE_POINTER)
			return fields.items[i].type;
	}
	return NULL;
}

struct type *location__pointer(const struct location *location)
{
	if ((location->piece_size ?: type__size(location->type)) != POINTER_SIZE)
		return NULL;
	return type__pointer_at(location->type, location->piece_offset);
}

struct term location__first_term(const struct inference *infer, const struct location *location)
{
	const struct flow *flow = &infer->flow;
	struct term place =
		term__plus(term__of(VALUE_FRAME, flow->code.arch->cfa_offset), location->offset);
	u32 at = code__count_below(&flow->code, location->code.low);

	if (location->is_loaded)
		return term__of(VALUE_NONE, 0);
	if (location->is_value && location->base == BASE_ENTRY_REGISTER)
		return flow__entry_term(flow, location->reg);
	if (location->is_value && location->base == BASE_REGISTER)
		return pointer__in_cell(infer, location->reg, at);
	if (!location->is_value && location->base == BASE_FRAME && location->is_listed)
		return pointer__in_cell(infer, execution__find_slot(&flow->execution, place), at);
	return term__of(VALUE_NONE, 0);
}
