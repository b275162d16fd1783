// SPDX-License-Identifier: GPL-2.0-only
/*
 * Addresses in the object, its thread-local block and the stack, and the variables that they are
 * in.
 */
#include "util/infer/statements.h"

/* Below this, a constant in an object with fixed addresses is taken for a number. */
#define LOWEST_ADDRESS 0x10000
/* And below this for an offset, if what it is added to may be a pointer. */
#define LARGEST_FIELD_OFFSET 0x100000

static bool is_fixed_address(const struct inference *infer, struct term term)
{
	const struct value *value = infer__value(infer, term.value);
	u64 lowest = term.value == VALUE_ZERO || value__is_integer(value) ? LOWEST_ADDRESS :
									    LARGEST_FIELD_OFFSET;

	return magnitude(term.offset) >= lowest &&
	       !object__traits(infer->object)->position_independent &&
	       object__region(infer->object, term__plus(term, value->residue).offset) !=
		       REGION_NONE;
}

/* From the thread pointer to the executable's thread-local block. */
static s64 tls_block_offset(const struct inference *infer)
{
	const struct object_traits *traits = object__traits(infer->object);
	const struct arch *arch = infer->flow.code.arch;
	u64 align = MAX(traits->tls_align, 1);

	if (arch->tls_layout == TLS_BELOW)
		return (s64)-ROUND_UP(traits->tls_size, align);
	return arch->tls_offset > 0 ? (s64)ROUND_UP((u64)arch->tls_offset, align) :
				      arch->tls_offset;
}

bool infer__region_of(const struct inference *infer, struct term term, struct claim *region)
{
	const struct value *value = infer__value(infer, term.value);
	struct claim found = { .region = term.value,
			       .offset = term.offset,
			       .trust = TRUST_EARLIER };

	if (term.value == VALUE_THREAD) {
		/* Only the program's block is at a fixed distance, so in a library this is libc's
		 * own. */
		if (!object__traits(infer->object)->is_program)
			return false;
		found.region = VALUE_TLS_BLOCK;
		found.offset = (s64)((u64)term.offset - tls_block_offset(infer));
	} else if (term.value == VALUE_CPU_OFFSET) {
		found.region = VALUE_IMAGE;
	} else if (term.value != VALUE_IMAGE && term.value != VALUE_TLS_BLOCK && !value->is_stack &&
		   value->kind != VALUE_IMPORT) {
		/* A constant, perhaps with an index added. */
		if (!is_fixed_address(infer, term))
			return false;
		found.region = VALUE_IMAGE;
		found.offset = wrapping_sum(found.offset, value->residue);
		found.stride = value->modulus;
	}
	*region = found;
	return true;
}

static bool is_per_cpu(const struct inference *infer, u64 address)
{
	const struct object_traits *traits = object__traits(infer->object);

	return address - traits->per_cpu_start < traits->per_cpu_size;
}

static void add_global(struct inference *infer, const struct claim *region, s64 probe,
		       struct claims *claims)
{
	const struct value *base = infer__value(infer, region->region);
	bool is_thread_local = region->region == VALUE_TLS_BLOCK;
	struct global_variable global = { .name = base->name };
	struct claim claim;

	if (!infer->reader)
		return;
	if (base->kind == VALUE_IMPORT)
		global.type = debug_reader__global_named(infer->reader, base->name);
	else if (!debug_reader__global_at(infer->reader, probe, is_thread_local, &global))
		return;
	if (!global.type || global.type->bare->kind == TYPE_VOID)
		return;
	claim = claim__of_variable(global.type, ORIGIN_GLOBAL, global.name);
	claim.storage =
		is_thread_local || (base->kind != VALUE_IMPORT && is_per_cpu(infer, probe)) ?
			STORAGE_THREAD :
			STORAGE_GLOBAL;
	claim.offset = wrapping_difference(region->offset, global.address);
	claim.trust = region->trust;
	claim__add_stride(&claim, region->stride);
	claims__add(claims, &claim);
}

static void add_variables_at(struct inference *infer, const struct claim *region, s64 probe, u32 at,
			     struct claims *claims)
{
	if (infer__value(infer, region->region)->is_stack)
		infer__add_stack_objects(infer, region, probe, at, claims);
	else
		add_global(infer, region, probe, claims);
}

static bool explains_stride(const struct claims *claims)
{
	struct placement placement;

	for (u32 i = 0; i < claims->len; i++) {
		if (claim__place(&claims->items[i], 1, &placement) != FIT_NONE)
			return true;
	}
	return false;
}

/* Whether `next` is another variable than `here`, and is reached in its first element. */
static bool starts_next(const struct claims *here, const struct claims *next, s64 stride)
{
	return next->items[0].offset < 0 &&
	       (!here->len || here->items[0].offset >= stride || !explains_stride(here));
}

void infer__resolve_region(struct inference *infer, const struct claim *region, u32 at,
			   struct claims *claims)
{
	struct claims here, next;
	const struct claims *found = &here;

	here.len = next.len = 0;
	add_variables_at(infer, region, region->offset, at, &here);
	/* `g[i - 1]` has its constant part at the very end of whatever lies before `g`. */
	if (region->stride)
		add_variables_at(infer, region, wrapping_sum(region->offset, region->stride), at,
				 &next);
	if (next.len && starts_next(&here, &next, region->stride) && explains_stride(&next))
		found = &next;
	for (u32 i = 0; i < found->len; i++)
		claims__add(claims, &found->items[i]);
}
