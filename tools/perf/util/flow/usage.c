// SPDX-License-Identifier: GPL-2.0-only
/* What the code does with each value, and what that says about the field it was loaded from. */
#include "util/flow/analysis.h"

#define MAX_ACCESSES_TRIED 8

static void add_access(struct flow *flow, struct access access)
{
	access.next = flow->known[access.address.value].accesses;
	vec__push(&flow->accesses, access);
	flow->known[access.address.value].accesses = flow->accesses.len;
}

static void index_insn(struct flow *flow, u32 index)
{
	const struct insn *insn = &flow->code.insns.items[index];
	const struct step *step = &flow->execution.steps.items[index];

	for (u8 i = 0; i < insn->nr_mems; i++) {
		const struct mem_operand *operand = &insn->mems[i];
		bool is_pair = operand->flags & MEM_PAIR;
		struct access access = { .address = step->addresses[i],
					 .insn = index,
					 .size = MAX(operand->size >> is_pair, 1),
					 .flags = operand->flags };

		if (!i)
			flow->first_access[index] = flow->accesses.len + 1;
		add_access(flow, access);
		if (is_pair) {
			access.address = term__plus(access.address, access.size);
			add_access(flow, access);
		}
	}
}

static struct access *find_access(struct flow *flow, u32 insn, struct term address)
{
	struct access *access = &flow->accesses.items[flow->first_access[insn] - 1];

	while (!term__equal(access->address, address) && access < vec__last(&flow->accesses) &&
	       access[1].insn == insn)
		access++;
	return access;
}

static void note_operands(struct flow *flow, u32 id)
{
	const struct value *value = flow__value(flow, id);

	if (value->kind == VALUE_LOAD)
		find_access(flow, value->insn, value->a)->loaded = id;

	if (value->kind == VALUE_SCALED ?
		    value->number != -1 :
		    value->kind == VALUE_PRODUCT || value->kind == VALUE_SHIFTED)
		flow->known[value->a.value].is_number = true;
	if (value->kind == VALUE_MERGE) {
		for (u32 i = 0; i < value->nr_inputs; i++) {
			struct term input =
				flow->execution.values.inputs.items[value->first_input + i].term;

			if (!input.offset && input.value != id)
				flow->known[input.value].merged_into = id;
		}
	}
}

static void want(struct flow *flow, u32 id, u32 *pending, u32 *nr_pending)
{
	if (!flow->known[id].is_wanted) {
		flow->known[id].is_wanted = true;
		pending[(*nr_pending)++] = id;
	}
}

/* Most values are numbers; only those that lead to an address are worth typing. */
static void mark_wanted(struct flow *flow)
{
	u32 *pending = arena__array(&flow->arena, u32, flow->execution.values.len), nr_pending = 0;

	vec__for_each(access, &flow->accesses)
		want(flow, access->address.value, pending, &nr_pending);
	vec__for_each(use, &flow->execution.uses) {
		const struct call *call =
			use->kind == USE_ARGUMENT ? code__call(&flow->code, use->insn) : NULL;

		if (use->kind == USE_CALL_TARGET || (call && flow->is_caller) ||
		    (call && use->number < 2 && call->name && memory_function__kind(call->name)))
			want(flow, use->term.value, pending, &nr_pending);
	}
	while (nr_pending) {
		const struct value *value = flow__value(flow, pending[--nr_pending]);

		if (value->kind == VALUE_LOAD || value->kind == VALUE_SUM ||
		    (value->kind == VALUE_SCALED && value->number == -1)) {
			want(flow, value->a.value, pending, &nr_pending);
			want(flow, value->b.value, pending, &nr_pending);
		}
		for (u32 i = 0; i < value->nr_inputs; i++)
			want(flow,
			     flow->execution.values.inputs.items[value->first_input + i].term.value,
			     pending, &nr_pending);
	}
}

void flow__index_accesses(struct flow *flow)
{
	flow->first_access = arena__array(&flow->arena, u32, flow->code.insns.len);
	for (u32 insn = 0; insn < flow->code.insns.len; insn++) {
		if (cfg__block(&flow->cfg, insn)->rank != NO_INDEX)
			index_insn(flow, insn);
	}
	vec__for_each(use, &flow->execution.uses) {
		if (use->kind == USE_STORE)
			find_access(flow, use->insn, use->address)->stored = use->term;
		else if (use->kind == USE_CALL_TARGET)
			flow->known[use->term.value].is_called = true;
	}
	for (u32 id = NR_FIXED_VALUES; id < flow->execution.values.len; id++)
		note_operands(flow, id);
	mark_wanted(flow);
	flow__trace_bits(flow);
}

/* Whether the accesses through a value could be to a `pointee`. */
static bool accesses_fit(const struct flow *flow, struct term pointer, struct type *pointee)
{
	struct claim claim = { .type = pointee };
	struct placement placement;
	unsigned int tried = 0;

	for_each_access(access, flow, pointer.value) {
		claim.offset = wrapping_difference(access->address.offset, pointer.offset);
		if (claim__place(&claim, access->size, &placement) < FIT_SPAN)
			return false;
		if (++tried == MAX_ACCESSES_TRIED)
			break;
	}
	return true;
}

enum verdict {
	AGAINST = -4,
	DOUBTFUL = -1,
	LIKELY = 2,
	CONFIRMED = 4,
};

static int judge_as_pointer(struct flow *flow, struct term data, const struct access *access,
			    struct type *pointee)
{
	const struct knowledge *known = &flow->known[data.value];
	struct claim expected = { .type = pointee }, claim;
	int verdict = 0;

	if (known->is_called)
		return pointee && pointee->bare->kind == TYPE_FUNCTION ? CONFIRMED : DOUBTFUL;
	if (known->accesses && pointee && pointee->bare->kind == TYPE_FUNCTION &&
	    flow->code.arch->toc_register == REG_NONE)
		return AGAINST;
	for_each_fact(fact, flow, data.value) {
		claim = fact->claim;
		claim.offset = wrapping_sum(claim.offset, data.offset);
		if (!pointee || claim.origin >= ORIGIN_INLINED_RESULT ||
		    (claim.origin == ORIGIN_STORED && claim.insn == access->insn))
			continue;
		if (!claim.offset && type__same(claim.type, pointee))
			return CONFIRMED + LIKELY;
		if (claim__covers(&claim, &expected) || claim__covers(&expected, &claim))
			verdict = CONFIRMED;
		else if (!verdict && claim__is_aggregate(&claim) && !claim.offset)
			verdict = DOUBTFUL;
	}
	/* A loaded value's derived claims come from this very field. */
	for (u32 i = 0; pointee && !access->loaded && i < known->nr_derived; i++) {
		claim = flow->derived.items[known->first_derived + i];
		if (claim.type && claim.offset + data.offset == 0 &&
		    type__same(claim.type, pointee))
			return CONFIRMED;
	}
	if (!verdict && known->accesses && pointee && accesses_fit(flow, data, pointee))
		verdict = 1;
	return verdict;
}

int flow__judge_field(struct flow *flow, const struct access *access, const struct field *field,
		      struct type *owner)
{
	enum type_kind kind = field->type->bare->kind;
	struct term data = access->loaded ? term__of(access->loaded, 0) : access->stored;
	const struct value *value = flow__value(flow, data.value);
	const struct knowledge *known = &flow->known[data.value];
	bool is_pointer, is_number;

	if (access->flags & MEM_FLOAT && access->size <= POINTER_SIZE && kind == TYPE_FLOAT)
		return LIKELY;
	if (data.value == VALUE_NONE || access->size != POINTER_SIZE || field->fit != FIT_EXACT)
		return kind == TYPE_FLOAT && !(access->flags & MEM_FLOAT) ? DOUBTFUL : 0;
	/* Nothing else has needed the type of a value that is only stored. */
	if (!access->loaded && !known->is_wanted &&
	    (value->kind == VALUE_LOAD || value->kind == VALUE_RESULT))
		flow__derive(flow, data.value);
	/* `v = v->next` in a loop: the variable is known by the merge at its head. */
	if (!known->facts && !known->accesses && known->merged_into) {
		data.value = known->merged_into;
		known = &flow->known[data.value];
	}
	is_pointer = data.value == VALUE_IMAGE || value->is_stack ||
		     (data.value >= NR_FIXED_VALUES &&
		      (known->facts || known->accesses || known->is_called ||
		       (!access->loaded && known->nr_derived)));
	is_number = data.value == VALUE_ZERO ?
			    data.offset != 0 && !flow__region_of(flow, data, &(struct claim){ 0 }) :
			    known->is_number || value__is_integer(value);
	if (kind != TYPE_POINTER)
		return is_pointer && !is_number ? AGAINST :
		       kind == TYPE_FLOAT	? DOUBTFUL :
						  is_number;
	if (is_number && !is_pointer)
		return AGAINST;
	return data.value < NR_FIXED_VALUES ?
		       0 :
		       judge_as_pointer(flow, data, access, field__pointee(field, owner));
}

void flow__narrow_fields(struct flow *flow, const struct access *access, struct type *owner,
			 struct field_candidates *fields)
{
	enum {
		FIT_WEIGHT = 16
	};
	int scores[FIELD_MAX_CANDIDATES], best = INT32_MIN;
	unsigned int kept = 0;

	if (fields->len < 2)
		return;
	for (unsigned int i = 0; i < fields->len; i++) {
		const struct field *field = &fields->items[i];

		scores[i] =
			field->fit * FIT_WEIGHT + 2 * flow__judge_field(flow, access, field, owner);
		scores[i] += flow__judge_bits(flow, access, field) * FIT_WEIGHT;
		/* Where a niche and its data are the same bytes, the data has the better name. */
		if (field->depth && field__leaf(field)->is_artificial)
			scores[i]--;
		best = MAX(best, scores[i]);
	}
	for (unsigned int i = 0; i < fields->len; i++) {
		if (scores[i] == best)
			fields->items[kept++] = fields->items[i];
	}
	fields->len = kept;
}
