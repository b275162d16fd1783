// SPDX-License-Identifier: GPL-2.0-only
/* Which bits of a loaded word the code reads or changes. That tells one bit field from another. */
#include "util/flow/flow.h"

static u64 bytes_mask(u32 size)
{
	return size >= sizeof(u64) ? UINT64_MAX : BIT(size * 8) - 1;
}

/* The bits of its operand that make up the bits `used` of a value; 0 if it is no bit operation. */
static u64 bits_of_operand(const struct value *value, u64 used)
{
	u64 number = value->number;

	switch (value->kind) {
	case VALUE_AND:
		return used & number;
	case VALUE_SHIFTED:
		return used << number % 64;
	case VALUE_SCALED:
		return number && !(number & (number - 1)) ? used >> __builtin_ctzll(number) : 0;
	case VALUE_EXTENDED:
		return used & bytes_mask(value->size);
	case VALUE_OPAQUE:
		return used;
	default:
		return 0;
	}
}

static void note_changed_bits(struct flow *flow, const struct value *operation)
{
	u64 changed =
		operation->kind == VALUE_AND ? ~(u64)operation->number : (u64)operation->number;
	const struct value *operand = operation;

	for (int depth = 0; depth < MAX_MASK_DEPTH && !operand->a.offset; depth++) {
		u32 id = operand->a.value;

		operand = flow__value(flow, id);
		if (operand->kind == VALUE_LOAD)
			flow->usage[id].changed_bits |= changed;
		if (operand->kind != VALUE_EXTENDED && operand->kind != VALUE_AND &&
		    operand->kind != VALUE_OPAQUE)
			return;
	}
}

/* Backward, so that each value's users come first. One that nothing masks is used whole. */
void flow__trace_bits(struct flow *flow)
{
	for (u32 id = flow->execution.values.len; id-- > NR_FIXED_VALUES;) {
		const struct value *value = flow__value(flow, id);

		if (!value->a.offset)
			flow->usage[value->a.value].used_bits |=
				bits_of_operand(value, flow->usage[id].used_bits ?: UINT64_MAX);
		if (value->kind == VALUE_AND || value->kind == VALUE_OR)
			note_changed_bits(flow, value);
	}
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

u64 flow__bits_used(const struct flow *flow, const struct access *access)
{
	const struct access *partner = find_partner(flow, access);
	const struct access *load = access->flags & MEM_READ ? access : partner;
	u64 mask = bytes_mask(access->size);

	if (!load || !load->loaded)
		return 0;
	return (partner ? flow->usage[load->loaded].changed_bits & mask : 0) ?:
		       flow->usage[load->loaded].used_bits & mask;
}

bool flow__is_masked(const struct flow *flow, const struct access *access)
{
	u64 used = flow__bits_used(flow, access);

	return used && used != bytes_mask(access->size);
}
