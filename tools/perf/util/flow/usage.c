// SPDX-License-Identifier: GPL-2.0-only
/* What the code does with each value, and what that says about the field it was loaded from. */
#include "util/flow/analysis.h"

#define MAX_MASK_LAYERS 4
#define MAX_ACCESSES_TRIED 8
/* How far apart the load and the store of one update of a bit field can be. */
#define MAX_UPDATE_DISTANCE 8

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

static void note_data(struct flow *flow, u32 insn, struct term address, struct term data)
{
	for (u32 i = flow->first_access[insn] - 1;
	     i < flow->accesses.len && flow->accesses.items[i].insn == insn; i++) {
		if (term__equal(flow->accesses.items[i].address, address) &&
		    flow->accesses.items[i].data.value == VALUE_NONE)
			flow->accesses.items[i].data = data;
	}
}

/* Credit a mask to the load that it is applied to, undoing the shifts in between. */
static void note_mask(struct flow *flow, const struct value *operation)
{
	const struct value *operand = operation;
	u64 mask = operation->number;

	if (operation->kind == VALUE_SHIFTED)
		mask = UINT64_MAX << operation->number % 64;
	for (int layer = 0; layer < MAX_MASK_LAYERS && !operand->a.offset; layer++) {
		struct knowledge *known = &flow->known[operand->a.value];

		operand = flow__value(flow, operand->a.value);
		if (operand->kind == VALUE_LOAD) {
			if (operation->kind == VALUE_SHIFTED)
				known->shifted_bits |= mask;
			else if (operation->kind == VALUE_AND)
				known->kept_bits |= mask;
			else
				known->set_bits |= mask;
			return;
		}
		if (operand->kind == VALUE_SHIFTED)
			mask <<= operand->number % 64;
		else if (operand->kind != VALUE_EXTENDED &&
			 !(operand->kind == VALUE_AND && operation->kind == VALUE_OR))
			return;
	}
}

static void note_operands(struct flow *flow, u32 id)
{
	const struct value *value = flow__value(flow, id);

	if (value->kind == VALUE_LOAD)
		note_data(flow, value->insn, value->a, term__of(id, 0));
	if (value->kind == VALUE_AND || value->kind == VALUE_OR || value->kind == VALUE_SHIFTED)
		note_mask(flow, value);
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

		if (use->kind == USE_CALL_TARGET ||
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
			note_data(flow, use->insn, use->address, use->term);
		else if (use->kind == USE_CALL_TARGET)
			flow->known[use->term.value].is_called = true;
	}
	for (u32 id = NR_FIXED_VALUES; id < flow->execution.values.len; id++)
		note_operands(flow, id);
	mark_wanted(flow);
}

/* Whether the accesses through a value could be to a `pointee`. */
static bool accesses_fit(const struct flow *flow, struct term pointer, struct type *pointee)
{
	struct claim claim = { .type = pointee };
	struct placement placement;
	unsigned int tried = 0;

	for_each_access(access, flow, pointer.value) {
		claim.offset = (s64)((u64)access->address.offset - pointer.offset);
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
	for_each_fact(fact, flow, data.value) {
		claim = fact->claim;
		claim.offset = (s64)((u64)claim.offset + data.offset);
		if (!pointee || claim.origin >= ORIGIN_ENCLOSING ||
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
	for (u32 i = 0; pointee && access->flags & MEM_WRITE && i < known->nr_derived; i++) {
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
	struct term data = access->data;
	const struct value *value = flow__value(flow, data.value);
	const struct knowledge *known = &flow->known[data.value];
	bool is_pointer, is_number;

	if (access->flags & MEM_FLOAT && access->size <= POINTER_SIZE && kind == TYPE_FLOAT)
		return LIKELY;
	if (data.value == VALUE_NONE || access->size != POINTER_SIZE || field->fit != FIT_EXACT)
		return kind == TYPE_FLOAT && !(access->flags & MEM_FLOAT) ? DOUBTFUL : 0;
	/* `v = v->next` in a loop: the variable is known by the merge at its head. */
	if (!known->facts && !known->accesses && known->merged_into) {
		data.value = known->merged_into;
		known = &flow->known[data.value];
	}
	is_pointer = data.value == VALUE_IMAGE || value->is_stack ||
		     (data.value >= NR_FIXED_VALUES &&
		      (known->facts || known->accesses || known->is_called));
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

/* The other half of a read-modify-write: the store after a load, or the load before a store. */
static const struct access *find_partner(const struct flow *flow, const struct access *access)
{
	bool is_store = access->flags & MEM_WRITE;
	const struct access *other = access;

	if (is_store && access->flags & MEM_READ)
		return access;
	for (int step = 0; step < MAX_UPDATE_DISTANCE; step++) {
		if (other == (is_store ? flow->accesses.items : vec__last(&flow->accesses)))
			break;
		other += is_store ? -1 : 1;
		if (term__equal(other->address, access->address) && other->size == access->size &&
		    other->flags & (is_store ? MEM_READ : MEM_WRITE))
			return other;
	}
	return NULL;
}

static u64 bits_of(const struct flow *flow, const struct field *field, u32 access_size)
{
	const struct member *leaf = field__leaf(field);
	s64 width = (s64)MIN(access_size, sizeof(u64)) * 8, low, high;

	if (!leaf || !leaf->bit_size)
		return 0;
	low = leaf->bit_offset - field->within * 8;
	high = MIN(low + leaf->bit_size, width);
	low = MAX(low, 0);
	if (low >= high)
		return 0;
	return (UINT64_MAX >> (64 - (high - low)))
	       << (flow->code.arch->big_endian ? width - high : low);
}

/* The bits that the code reads or changes, or 0 if no mask shows it. */
static u64 bits_used(const struct flow *flow, const struct access *access)
{
	const struct access *partner = find_partner(flow, access);
	const struct access *load = access->flags & MEM_READ ? access : partner;
	u64 all = access->size >= sizeof(u64) ? UINT64_MAX : BIT(access->size * 8) - 1, changed;
	const struct knowledge *known;

	if (!load)
		return 0;
	known = &flow->known[load->data.value];
	changed = ((known->kept_bits ? ~known->kept_bits : 0) | known->set_bits) & all;
	if (partner && changed)
		return changed;
	return (known->kept_bits ?: known->shifted_bits) & all;
}

void flow__narrow_fields(struct flow *flow, const struct access *access, struct type *owner,
			 struct field_candidates *fields)
{
	enum {
		FIT_WEIGHT = 16
	};
	int scores[FIELD_MAX_CANDIDATES], best = INT32_MIN;
	unsigned int kept = 0;
	u64 used;

	if (fields->len < 2)
		return;
	used = bits_used(flow, access);
	for (unsigned int i = 0; i < fields->len; i++) {
		const struct field *field = &fields->items[i];
		u64 bits = bits_of(flow, field, access->size);

		scores[i] =
			field->fit * FIT_WEIGHT + 2 * flow__judge_field(flow, access, field, owner);
		if (bits && used)
			scores[i] += bits & used ? LIKELY : -2 * FIT_WEIGHT;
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
