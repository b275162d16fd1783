// SPDX-License-Identifier: GPL-2.0-only
/*
 * What each value is a multiple of: a congruence analysis. `p + i` is an array access only if `i`
 * moves in whole elements, and after strength reduction nothing else shows that it does:
 *
 *		mov $8,%eax		the constant 8
 *	1:	mov (%rdi,%rax),%rdx	v2 = merge(8, v2 + 48)
 *		add $48,%rax
 *		jmp 1b
 *
 * The first round knows only the input 8, so v2 is exactly 8. The second sees 8 and 56, whose
 * difference is 48, so v2 is 8 plus a multiple of 48, and a third changes nothing. The residue
 * stays the loop's first value, which tells which array or member the loop runs through.
 */
#include "util/flow/value.h"

#define NOT_YET_KNOWN UINT32_MAX

struct congruence {
	u64 modulus; /* 0: exactly the residue */
	s64 residue;
};

static const struct congruence anything = { 1, 0 }, undecided = { NOT_YET_KNOWN, 0 };

u64 greatest_common_divisor(u64 a, u64 b)
{
	while (b > 1) {
		u64 remainder = a % b;

		a = b;
		b = remainder;
	}
	return b ? 1 : a;
}

static struct congruence of_term(const struct values *values, struct term term)
{
	const struct value *value = &values->items[term.value];

	return (struct congruence){ value->modulus, wrapping_sum(value->residue, term.offset) };
}

static u64 divisor_of(struct congruence known)
{
	return greatest_common_divisor(known.modulus, magnitude(known.residue));
}

static struct congruence of_merge(const struct values *values, const struct value *merge)
{
	struct congruence result = { merge->modulus, merge->residue };

	for (u32 i = 0; i < merge->nr_inputs && result.modulus != 1; i++) {
		struct term term = values->inputs.items[merge->first_input + i].term;
		struct congruence input = of_term(values, term);

		if (input.modulus == NOT_YET_KNOWN)
			continue;
		if (result.modulus == NOT_YET_KNOWN)
			result = input;
		result.modulus = greatest_common_divisor(
			greatest_common_divisor(result.modulus, input.modulus),
			magnitude(wrapping_difference(result.residue, input.residue)));
	}
	return result;
}

static struct congruence of_arithmetic(const struct values *values, const struct value *value)
{
	struct congruence a = of_term(values, value->a), b = of_term(values, value->b);
	u64 divisor;

	if (a.modulus == NOT_YET_KNOWN || b.modulus == NOT_YET_KNOWN)
		return undecided;
	switch (value->kind) {
	case VALUE_SUM:
		return (struct congruence){ greatest_common_divisor(a.modulus, b.modulus),
					    wrapping_sum(a.residue, b.residue) };
	case VALUE_SCALED:
		/* A huge factor is the inverse in an exact division: only its power of 2 counts. */
		if (magnitude(value->number) > MAX_MODULUS)
			return (struct congruence){ value->number & -(u64)value->number, 0 };
		return (struct congruence){ a.modulus * magnitude(value->number),
					    (s64)((u64)a.residue * value->number) };
	case VALUE_PRODUCT:
		return (struct congruence){ divisor_of(a) * divisor_of(b) ?: 1, 0 };
	case VALUE_AND:
		divisor = divisor_of(a);
		return (struct congruence){
			MAX(divisor & -divisor, value->number & -(u64)value->number), 0
		};
	case VALUE_EXTENDED:
		/* A byte that is cut from a counter does not start where the counter does. */
		if (value->size < sizeof(u32) && magnitude(a.residue) >= BIT(value->size * 8))
			return (struct congruence){ divisor_of(a) & -divisor_of(a), 0 };
		return a;
	default:
		return anything;
	}
}

static bool update(struct values *values, struct value *value)
{
	struct congruence known = anything;

	if (value->kind == VALUE_MERGE)
		known = of_merge(values, value);
	else if (value->kind >= VALUE_SUM)
		known = of_arithmetic(values, value);
	if (known.modulus > MAX_MODULUS && known.modulus != NOT_YET_KNOWN)
		known = anything;

	if (known.modulus == value->modulus && known.residue == value->residue)
		return false;
	value->modulus = known.modulus;
	value->residue = known.residue;
	return true;
}

/* A merge's modulus only ever falls to a divisor of itself, so this ends. */
void values__find_strides(struct values *values)
{
	bool changed = true;

	vec__for_each(value, values)
		value->modulus =
			value->kind >= VALUE_MERGE ? NOT_YET_KNOWN : value->kind != VALUE_ZERO;
	while (changed) {
		changed = false;
		vec__for_each(value, values) {
			if (value->modulus != 1 && value->kind >= VALUE_MERGE)
				changed |= update(values, value);
		}
	}
	vec__for_each(value, values) {
		if (value->modulus == NOT_YET_KNOWN)
			value->modulus = 1;
	}
}
