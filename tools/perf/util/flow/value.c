// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/value.h"

void values__reset(struct values *values)
{
	values->len = values->inputs.len = 0;
	values->insn = 0;
	u64map__clear(&values->computed);
	for (enum value_kind kind = 0; kind < NR_FIXED_VALUES; kind++)
		values__fresh(values, kind);
	values->items[VALUE_FRAME].is_stack = true;
	vec__reserve(&values->inputs, 1);
}

void values__deinit(struct values *values)
{
	vec__deinit(values);
	vec__deinit(&values->inputs);
	u64map__deinit(&values->computed);
}

static u64 key_of(enum value_kind kind, struct term a, struct term b, s64 number)
{
	u64 key = hash__add(hash__add((u64)kind << 32 | a.value, a.offset), b.value);

	return hash__add(hash__add(key, b.offset), number);
}

/* The value of this operation on these operands, or VALUE_NONE if the code has not computed it. */
static u32 find_computed(const struct values *values, enum value_kind kind, struct term a,
			 struct term b, s64 number)
{
	u32 id = u64map__get(&values->computed, key_of(kind, a, b, number));
	const struct value *value = &values->items[id];

	return value->kind == kind && term__equal(value->a, a) && term__equal(value->b, b) &&
			       value->number == number ?
		       id :
		       VALUE_NONE;
}

/* The same, made now if it is new (value numbering). */
static struct term computed(struct values *values, enum value_kind kind, struct term a,
			    struct term b, s64 number)
{
	u32 id = find_computed(values, kind, a, b, number);

	if (id == VALUE_NONE) {
		id = values__fresh(values, kind).value;
		values->items[id].a = a;
		values->items[id].b = b;
		values->items[id].number = number;
		u64map__set(&values->computed, key_of(kind, a, b, number), id);
	}
	return term__of(id, 0);
}

struct term values__import(struct values *values, const char *name)
{
	struct term none = { 0 };

	return computed(values, VALUE_IMPORT, none, none, (intptr_t)name);
}

bool value__is_integer(const struct value *value)
{
	switch (value->kind) {
	case VALUE_SCALED:
	case VALUE_PRODUCT:
	case VALUE_SHIFTED:
	case VALUE_EXTENDED:
		return true;
	case VALUE_LOAD:
		return value->size < WORD_SIZE;
	case VALUE_AND:
		return value->number >= 0;
	default:
		return false;
	}
}

/* A value as `factor` times the value `base`. */
struct multiple {
	u32 base;
	u64 factor;
};

/*
 * A compiler that needs both `i = x >> 1` and `i * 2` makes the second as `x & ~1`. If a mask is
 * such a multiple of a shift that the code has made, give that shift's value; else VALUE_NONE.
 */
static u32 shift_behind_mask(const struct values *values, const struct value *mask)
{
	const struct value *operand = &values->items[mask->a.value];
	u64 high_bits = mask->number ? (u64)mask->number >> __builtin_ctzll(mask->number) : 0;
	struct term shifted = mask->a, none = { 0 };
	s64 distance;

	if (high_bits < UINT16_MAX || high_bits & (high_bits + 1))
		return VALUE_NONE;
	distance = __builtin_ctzll(mask->number);
	if (!shifted.offset && operand->kind == VALUE_SHIFTED) {
		shifted = operand->a;
		distance += operand->number;
	} else if (!shifted.offset && operand->kind == VALUE_SCALED &&
		   __builtin_popcountll(operand->number) == 1) {
		shifted = operand->a;
		distance -= __builtin_ctzll(operand->number);
	}
	return find_computed(values, VALUE_SHIFTED, shifted, none, distance);
}

/* Compilers build `i * 56` as `(i * 8 - i) * 8`, in 32 or 64 bits. */
static struct multiple as_multiple(const struct values *values, u32 id)
{
	u64 factor = 1;

	for (int depth = 0; depth < MAX_INDEX_DEPTH; depth++) {
		const struct value *value = &values->items[id];

		if (value->kind == VALUE_AND && shift_behind_mask(values, value))
			return (struct multiple){ shift_behind_mask(values, value),
						  factor << __builtin_ctzll(value->number) };
		if (value->kind == VALUE_SCALED)
			factor *= value->number;
		else if (value->kind != VALUE_EXTENDED || value->size < sizeof(u32) ||
			 value->a.offset)
			break;
		id = value->a.value;
	}
	return (struct multiple){ id, factor };
}

struct term values__scale(struct values *values, struct term a, s64 factor)
{
	u64 offset = (u64)a.offset * factor;
	const struct value *value = &values->items[a.value];
	struct term none = { 0 };

	if (factor == 1)
		return a;
	if (a.value == VALUE_ZERO || !factor)
		return term__of(VALUE_ZERO, (s64)offset);
	if (value->kind == VALUE_SCALED)
		return term__plus(
			values__scale(values, value->a, (s64)((u64)value->number * factor)),
			offset);
	return term__plus(computed(values, VALUE_SCALED, term__of(a.value, 0), none, factor),
			  offset);
}

/* The sum of a base such as the thread pointer and another value, where that has a plain form. */
static bool add_to_base(struct values *values, u32 base, u32 other, u64 offset, struct term *sum)
{
	const struct value *value = &values->items[other];

	if (base == VALUE_THREAD && other == VALUE_TLS_OFFSET)
		*sum = term__of(VALUE_TLS_BLOCK, 0);
	else if (base == VALUE_CPU_OFFSET && value__is_integer(value))
		*sum = values__add(values, term__of(VALUE_IMAGE, 0), term__of(other, 0));
	else if (base == VALUE_ZERO || base == VALUE_CPU_OFFSET ||
		 (base == VALUE_THREAD && value->kind == VALUE_IMPORT))
		*sum = term__of(other, 0);
	else
		return false;
	*sum = term__plus(*sum, offset);
	return true;
}

struct term values__add(struct values *values, struct term a, struct term b)
{
	u64 offset = (u64)a.offset + b.offset;
	struct multiple left, right;
	struct value first;
	struct term sum;

	if (b.value == VALUE_ZERO)
		return term__of(a.value, (s64)offset);
	if (add_to_base(values, a.value, b.value, offset, &sum) ||
	    add_to_base(values, b.value, a.value, offset, &sum))
		return sum;

	left = as_multiple(values, a.value);
	right = as_multiple(values, b.value);
	if (left.base == right.base)
		return term__plus(values__scale(values, term__of(left.base, 0),
						(s64)(left.factor + right.factor)),
				  offset);
	first = values->items[a.value];
	if (first.kind == VALUE_SUM && as_multiple(values, first.b.value).base == right.base &&
	    value__is_integer(&values->items[b.value]))
		return term__plus(values__add(values, first.a,
					      values__add(values, first.b, term__of(b.value, 0))),
				  offset);
	/* The index goes second, so that both orders are one value. */
	if (value__is_integer(&first) && !value__is_integer(&values->items[b.value]))
		sum = computed(values, VALUE_SUM, term__of(b.value, 0), term__of(a.value, 0), 0);
	else
		sum = computed(values, VALUE_SUM, term__of(a.value, 0), term__of(b.value, 0), 0);
	return term__plus(sum, offset);
}

struct term values__multiply(struct values *values, struct term a, struct term b)
{
	if (a.value == VALUE_ZERO)
		return values__scale(values, b, a.offset);
	if (b.value == VALUE_ZERO)
		return values__scale(values, a, b.offset);
	return computed(values, VALUE_PRODUCT, a, b, 0);
}

struct term values__bitwise(struct values *values, enum value_kind kind, struct term a, u64 number)
{
	struct term none = { 0 };
	u64 constant = a.offset;

	if (a.value != VALUE_ZERO)
		return computed(values, kind, a, none, (s64)number);
	if (kind == VALUE_SHIFTED)
		return term__of(VALUE_ZERO, (s64)(constant >> number % 64));
	return term__of(VALUE_ZERO,
			(s64)(kind == VALUE_AND ? constant & number : constant | number));
}

struct term values__extend(struct values *values, struct term a, u8 size, bool is_signed)
{
	struct term none = { 0 }, result;

	if (size >= sizeof(u64))
		return a;
	if (a.value == VALUE_ZERO)
		return term__of(VALUE_ZERO, is_signed ? sign_extend(a.offset, size * 8) :
							(s64)(a.offset & (BIT(size * 8) - 1)));
	result = computed(values, VALUE_EXTENDED, a, none, is_signed ? -size : size);
	values->items[result.value].size = size;
	values->items[result.value].is_signed = is_signed;
	return result;
}
