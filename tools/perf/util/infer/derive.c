// SPDX-License-Identifier: GPL-2.0-only
/* The claims about a value that follow from how it is computed. */
#include "util/infer/arguments.h"
#include "util/infer/propagate.h"

/* What a vtable or a function descriptor holds at the chosen place. */
static struct type *function_at(const struct choice *choice)
{
	struct type *type = choice->claim.type;

	if (type->kind != TYPE_VTABLE)
		return choice->placement.offset ? NULL : type;
	if (choice->placement.offset < 0 || choice->placement.stride)
		return NULL;
	return type->source->find_virtual(type->target, choice->placement.offset);
}

static void add_loaded(struct type *pointee, const struct choice *from, u32 load,
		       struct claims *claims)
{
	struct claim claim;

	if (!pointee)
		return;
	claim = claim__to(pointee, ORIGIN_MEMBER, NULL, load);
	claim.trust = MIN(from->claim.trust, TRUST_EARLIER);
	claim.guess = from->claim.guess;
	claims__add(claims, &claim);
}

/* The claims about the pointer at `address`. Gives why that address has no type, if so. */
static enum failure load_claims(struct inference *infer, struct term address, u32 at, u32 load,
				struct claims *claims)
{
	struct field_candidates fields;
	struct choice choice;
	u32 nr_arms = 0;

	if (!infer__choose(infer, address, POINTER_SIZE, at, &choice))
		return choice.failure;
	if (choice.claim.is_unconfirmed)
		return FAILURE_UNCONFIRMED_GUESS;
	if (!claim__is_data(&choice.claim)) {
		add_loaded(function_at(&choice), &choice, load, claims);
		return FAILURE_NONE;
	}
	choice__find_fields(&choice, &fields);
	if (fields.len == FIELD_MAX_CANDIDATES)
		return FAILURE_UNION_ARM;
	for (unsigned int i = 0; i < fields.len; i++) {
		if (fields.items[i].fit == FIT_EXACT)
			add_loaded(field__pointee(&fields.items[i], choice.claim.type), &choice,
				   load, claims);
	}
	for (u32 i = 0; i < claims->len; i++) {
		claims->items[i].may_be_number = fields.len > 1;
		nr_arms += claim__is_data(&claims->items[i]);
	}
	/* Of a union's several pointers to data, any may be the one in use. */
	for (u32 i = 0; nr_arms > 1 && i < claims->len; i++) {
		claims->items[i].trust = MIN(claims->items[i].trust, TRUST_LATER);
		claims->items[i].is_one_arm = true;
	}
	return FAILURE_NONE;
}

/* `*(c ? &p->next : &q->first)` is of no one field, but what it loads has one type. */
static void derive_load_of_either(struct inference *infer, const struct value *load,
				  struct claims *derived)
{
	const struct value *merge = infer__value(infer, load->a.value);
	struct claims claims;

	for_each_input(input, &infer->flow.execution.values, merge) {
		claims.len = 0;
		load_claims(infer, term__plus(input->term, load->a.offset), input->insn, load->insn,
			    &claims);
		if (claims.len != 1 ||
		    (derived->len && !type__same(claims.items[0].type, derived->items[0].type))) {
			derived->len = 0;
			return;
		}
		claims__add(derived, &claims.items[0]);
	}
}

static void derive_load(struct inference *infer, u32 id, struct claims *derived)
{
	const struct value *load = infer__value(infer, id);
	enum failure failure;

	if (load->size != POINTER_SIZE)
		return;
	failure = load_claims(infer, load->a, load->insn, load->insn, derived);
	if (failure)
		derive_load_of_either(infer, load, derived);
	/* A pointer that is loaded from an unknown place is unknown for the same reason. */
	if (!derived->len && !failure)
		infer->known[id].failure = FAILURE_UNTYPED_POINTER;
	else if (!derived->len && !infer->known[id].failure && failure != FAILURE_CONFLICT)
		infer->known[id].failure = failure;
	/* A `void *` or `char *` variable passes on what it was given. */
	if (load->b.value != VALUE_NONE && infer->known[load->b.value].is_wanted &&
	    (!derived->len || type__size(derived->items[0].type) == 1))
		infer__gather(infer, load->b, load->insn, derived);
}

struct type *infer__prototype_of_call(struct inference *infer, u32 insn,
				      const struct heuristic **guess)
{
	struct type *prototype = infer->prototypes.items[infer->flow.code.places.items[insn].call];
	struct claims claims;

	*guess = NULL;
	if (prototype)
		return prototype;
	for_each_use(use, &infer->flow.execution, insn) {
		if (use->kind != USE_CALL_TARGET)
			continue;
		infer__gather(infer, use->term, insn, &claims);
		for (u32 i = 0; i < claims.len; i++) {
			struct type *type =
				claims.items[i].type ? claims.items[i].type->bare : NULL;

			if (!type || type->kind != TYPE_FUNCTION || type == prototype)
				continue;
			if (prototype && !type__same(prototype->target, type->target))
				return NULL;
			prototype = type;
			*guess = claims.items[i].guess;
		}
	}
	return prototype;
}

static void derive_result(struct inference *infer, u32 id, struct claims *derived)
{
	const struct value *value = infer__value(infer, id);
	const struct heuristic *guess;
	struct type *prototype = infer__prototype_of_call(infer, value->insn, &guess), *pointee;
	struct claim claim;

	if (!prototype)
		return;
	pointee = result__pointee(infer->object, prototype, value->number);
	if (!pointee && !value->number && prototype->target->bare->kind == TYPE_POINTER)
		infer->known[id].failure = FAILURE_UNTYPED_POINTER;
	if (!pointee)
		return;
	claim = claim__to(pointee, ORIGIN_RESULT, code__call(&infer->flow.code, value->insn)->name,
			  value->insn);
	claim.guess = guess;
	claims__add(derived, &claim);
}

/* What is only said on other paths is passed on only if there is nothing better. */
static void keep_most_trusted(struct claims *claims)
{
	enum trust needed = TRUST_NONE;
	u32 kept = 0;

	for (u32 i = 0; i < claims->len; i++) {
		if (!claims->items[i].type || claim__is_aggregate(&claims->items[i]))
			needed = MAX(needed, MIN(claims->items[i].trust, TRUST_EARLIER));
	}
	for (u32 i = 0; i < claims->len; i++) {
		if (claims->items[i].trust >= needed)
			claims->items[kept++] = claims->items[i];
	}
	claims->len = kept;
}

/* `&zone->lock` plus an index is no element of an array of locks. */
static void drop_members(struct claims *claims)
{
	for (u32 i = claims->len; i--;) {
		const struct claim *inner = &claims->items[i];

		for (const struct claim *outer = claims->items;
		     inner->type && outer < claims->items + claims->len; outer++) {
			if (outer->type && type__size(outer->type) > type__size(inner->type) &&
			    claim__covers(outer, inner)) {
				claims->items[i] = claims->items[--claims->len];
				break;
			}
		}
	}
}

static bool points_somewhere(const struct claims *claims)
{
	for (u32 i = 0; i < claims->len; i++) {
		if (!claims->items[i].type || claim__is_aggregate(&claims->items[i]))
			return true;
	}
	return false;
}

/* Before a vtable's methods lie its type's information and the offset to the top; then the bases.
 */
#define NEAREST_VIRTUAL_BASE (-3 * POINTER_SIZE)

static bool is_base_offset(const struct inference *infer, const struct value *value)
{
	enum value_kind vptr = infer__value(infer, value->a.value)->kind;

	return value->kind == VALUE_LOAD && value->size == POINTER_SIZE &&
	       value->a.offset <= NEAREST_VIRTUAL_BASE &&
	       (vptr == VALUE_LOAD || vptr == VALUE_MERGE);
}

/* The load `vptr[-n]` that a value is, or NULL. Code repeats it after each call, so paths merge it.
 */
static const struct value *find_base_offset(const struct inference *infer,
					    const struct value *value)
{
	for (int depth = 0; depth < MAX_INDEX_DEPTH && value->nr_inputs; depth++) {
		const struct value *merge = value;

		for_each_input(input, &infer->flow.execution.values, merge) {
			const struct value *source = infer__value(infer, input->term.value);

			if (input->term.offset)
				return NULL;
			if (is_base_offset(infer, source))
				return source;
			if (value == merge)
				value = source;
		}
	}
	return is_base_offset(infer, value) ? value : NULL;
}

/* `this + vptr[-n]` is a virtual base. It is no index into `this`, even if the base is not known.
 */
static bool derive_virtual_base(struct inference *infer, const struct value *sum,
				struct term object, struct term distance, struct claims *derived)
{
	const struct value *load = find_base_offset(infer, infer__value(infer, distance.value)),
			   *vptr;
	struct type *class, *base;
	struct choice choice;
	struct claim claim;

	if (!load)
		return false;
	if (!infer__choose(infer, load->a, POINTER_SIZE, load->insn, &choice))
		return !infer->known[distance.value].statements;
	if (choice.claim.type->kind != TYPE_VTABLE)
		return false;
	class = choice.claim.type->target;
	base = class->source->find_virtual(class, choice.placement.offset);
	if (!base)
		return true;
	vptr = infer__value(infer, load->a.value);
	claim = claim__to(type__element(base), ORIGIN_VIRTUAL_BASE, NULL, sum->insn);
	claim.guess = choice.claim.guess;
	claim.offset = vptr->a.value == object.value ? (s64)(0 - (u64)vptr->a.offset) : 0;
	claims__add(derived, &claim);
	return true;
}

/* The constants that an index is one of. */
struct constants {
	s64 least, greatest;
	u32 count; /* 0 if it is no choice of constants */
};

static struct constants find_constants(const struct inference *infer, const struct value *value)
{
	struct constants found = { INT64_MAX, INT64_MIN, 0 };
	u64 factor = 1, addend = 0;

	while (value->kind == VALUE_SCALED || value->kind == VALUE_EXTENDED ||
	       value->kind == VALUE_OPAQUE) {
		factor *= value->kind == VALUE_SCALED ? value->number : 1;
		addend += factor * value->a.offset;
		value = infer__value(infer, value->a.value);
	}
	for_each_input(input, &infer->flow.execution.values, value) {
		s64 constant = wrapping_sum(factor * input->term.offset, addend);

		if (input->term.value != VALUE_ZERO)
			return (struct constants){ 0 };
		found = (struct constants){ MIN(found.least, constant),
					    MAX(found.greatest, constant), found.count + 1 };
	}
	return found;
}

static void add_index(const struct inference *infer, struct claim *claim, const struct value *index)
{
	struct constants constants = find_constants(infer, index);
	bool is_either = constants.count == 2 && !claim->stride;

	claim->offset = wrapping_sum(claim->offset, is_either ? constants.least : index->residue);
	claim__add_stride(
		claim, is_either ? (u64)wrapping_difference(constants.greatest, constants.least) :
				   index->modulus);
	claim->is_choice |= constants.count > 0;
	claim->is_either = is_either && claim->stride;
}

/* Take over an operand's reason for having no type. Not a conflict, which is final for a merge. */
static void inherit_failure(struct inference *infer, u32 id, u32 operand)
{
	enum failure failure = infer->known[operand].failure;

	if (failure && failure != FAILURE_CONFLICT &&
	    infer->known[id].failure != FAILURE_UNTYPED_POINTER)
		infer->known[id].failure = failure;
}

static void derive_sum(struct inference *infer, u32 id, struct claims *derived)
{
	const struct value *sum = infer__value(infer, id),
			   *index = infer__value(infer, sum->b.value);
	struct claims other;

	inherit_failure(infer, id, sum->b.value);
	inherit_failure(infer, id, sum->a.value);
	if (infer->function.language == LANGUAGE_CXX &&
	    (derive_virtual_base(infer, sum, sum->a, sum->b, derived) ||
	     derive_virtual_base(infer, sum, sum->b, sum->a, derived)))
		return;
	/* Subtracting a pointer leaves a number. */
	infer__gather(infer, index->kind == VALUE_SCALED && index->number == -1 ? index->a : sum->b,
		      sum->insn, &other);
	if (index->kind == VALUE_SCALED && index->number == -1 && other.len)
		return;
	infer__gather(infer, sum->a, sum->insn, derived);
	if (points_somewhere(derived) && points_somewhere(&other)) {
		if (other.items[0].may_be_number && !derived->items[0].may_be_number)
			other.len = 0;
		else if (derived->items[0].may_be_number && !other.items[0].may_be_number)
			derived->len = 0;
		else
			derived->len = other.len = 0;
	}
	if (!value__is_integer(index) && other.len && (!derived->len || points_somewhere(&other))) {
		*derived = other;
		index = infer__value(infer, sum->a.value);
	}
	keep_most_trusted(derived);
	drop_members(derived);
	for (u32 i = 0; i < derived->len; i++)
		add_index(infer, &derived->items[i], index);
}

/* What both say, allowing that the value moves between the two places in one type. */
static void intersect_one(const struct claim *claim, const struct claims *input, bool is_back_edge,
			  struct claims *common)
{
	const struct claim *same = NULL;
	struct claim merged = *claim;

	for (const struct claim *other = input->items; other < input->items + input->len; other++) {
		if (type__same(claim->type, other->type)) {
			if (!same || other->offset == claim->offset)
				same = other;
		} else if (claim__covers(claim, other) || claim__covers(other, claim)) {
			bool is_outer = claim__covers(claim, other);
			struct claim inner = is_outer ? *other : *claim,
				     outer = is_outer ? *claim : *other;

			inner.trust = MIN(claim->trust, other->trust);
			inner.guess = claim->guess ?: other->guess;
			claims__add(common, &inner);
			/* A link that is loaded or returned may be in any struct, as a list's head
			 * and nodes are. */
			outer.trust = TRUST_ELSEWHERE;
			if (claim__is_aggregate(&inner) && inner.origin != ORIGIN_MEMBER &&
			    inner.origin != ORIGIN_RESULT)
				claims__add(common, &outer);
		}
	}
	if (!same)
		return;
	merged.trust = MIN(claim->trust, same->trust);
	merged.guess = claim->guess ?: same->guess;
	merged.is_unconfirmed |= same->is_unconfirmed;
	merged.is_single &= same->is_single;
	merged.in_array |= same->in_array;
	merged.storage = claim->storage == same->storage ? claim->storage : STORAGE_UNKNOWN;
	claim__add_stride(&merged, same->stride);
	claim__add_stride(&merged, magnitude(wrapping_difference(claim->offset, same->offset)));
	if (!is_back_edge && merged.stride != claim->stride && claim->offset != same->offset) {
		merged.offset = MIN(claim->offset, same->offset);
		merged.is_choice = true;
	}
	claims__add(common, &merged);
}

static void gather_input(struct inference *infer, const struct merge_input *input, bool resolves,
			 struct claims *claims)
{
	infer__gather(infer, input->term, input->insn, claims);
	for (u32 i = claims->len; i--;) {
		struct claim region = claims->items[i];

		if (!region.type && resolves) {
			claims->items[i] = claims->items[--claims->len];
			infer__resolve_region(infer, &region, input->insn, claims);
		}
	}
	keep_most_trusted(claims);
	for (u32 i = 0; i < claims->len; i++)
		claims->items[i].trust = MIN(claims->items[i].trust, TRUST_EARLIER);
}

/* A value that only comes back round a loop must not become evidence for itself. */
static bool is_independent(const struct inference *infer, u32 id, struct term input)
{
	enum value_kind kind = infer__value(infer, input.value)->kind;

	return input.value < id || kind == VALUE_LOAD || kind == VALUE_RESULT ||
	       (kind == VALUE_MERGE && !input.offset);
}

/* Whether anything is claimed on the path in question, and not only on others. */
static bool is_sure(const struct claims *claims)
{
	for (u32 i = 0; i < claims->len; i++) {
		if (claims->items[i].trust > TRUST_ELSEWHERE)
			return true;
	}
	return false;
}

static void derive_merge(struct inference *infer, u32 id, struct claims *derived)
{
	const struct value *merge = infer__value(infer, id);
	struct value_claims *known = &infer->known[id];
	struct claims claims, common;
	bool has_untyped_source = false;
	u32 nr_sources = 0;
	u64 stride = 0;

	/*
	 * `p = a - 1; while (++p < end)` starts outside `a`. So with one source, a region stays
	 * unresolved until the access has added its own offset.
	 */
	for_each_input(input, &infer->flow.execution.values, merge)
		nr_sources += input->term.value != id;
	for_each_input(input, &infer->flow.execution.values, merge) {
		if (known->failure == FAILURE_CONFLICT)
			break;
		if (input->term.value == id) {
			stride = greatest_common_divisor(stride, magnitude(input->term.offset));
			continue;
		}
		inherit_failure(infer, id, input->term.value);
		gather_input(infer, input, nr_sources > 1, &claims);
		has_untyped_source |= !is_sure(&claims) && input->term.value < id &&
				      input->term.value >= NR_FIXED_VALUES;
		if (!claims.len || (is_sure(derived) && !is_sure(&claims)))
			continue;
		if (!derived->len || (!points_somewhere(derived) && points_somewhere(&claims)) ||
		    (!is_sure(derived) && is_sure(&claims))) {
			if (is_independent(infer, id, input->term))
				*derived = claims;
			continue;
		}
		common.len = 0;
		for (u32 j = 0; j < derived->len; j++)
			intersect_one(&derived->items[j], &claims, input->term.value > id, &common);
		/* `char *` is how C moves any pointer by bytes, and contradicts nothing. */
		if (!common.len && claims.len == 1 && type__size(claims.items[0].type) == 1)
			continue;
		if (!common.len)
			known->failure = FAILURE_CONFLICT;
		*derived = common;
	}
	if (stride)
		drop_members(derived);
	for (u32 i = 0; i < derived->len; i++) {
		claim__add_stride(&derived->items[i], stride);
		/* The compiler may have shared this code with a path that brings another type. */
		if (has_untyped_source)
			derived->items[i].trust = TRUST_ELSEWHERE;
	}
}

static bool claims_differ(const struct claim *a, const struct claim *b)
{
	return a->type != b->type || a->region != b->region || a->offset != b->offset ||
	       a->stride != b->stride || a->trust != b->trust || a->in_array != b->in_array ||
	       a->guess != b->guess || a->is_unconfirmed != b->is_unconfirmed ||
	       a->is_one_arm != b->is_one_arm || a->is_single != b->is_single ||
	       a->is_either != b->is_either;
}

void infer__derive(struct inference *infer, u32 id)
{
	struct value_claims *known = &infer->known[id];
	enum value_kind kind = infer__value(infer, id)->kind;
	struct claims derived;
	bool changed;

	derived.len = 0;
	if (kind == VALUE_LOAD)
		derive_load(infer, id, &derived);
	else if (kind == VALUE_RESULT)
		derive_result(infer, id, &derived);
	else if (kind == VALUE_SUM)
		derive_sum(infer, id, &derived);
	else
		derive_merge(infer, id, &derived);
	derived.len = MIN(derived.len, MAX_DERIVED);

	changed = derived.len != known->nr_derived;
	for (u32 i = 0; i < derived.len; i++) {
		derived.items[i].trust = MIN(derived.items[i].trust, TRUST_EARLIER);
		derived.items[i].support = 0;
		changed = changed || claims_differ(&derived.items[i],
						   &infer->derived.items[known->first_derived + i]);
	}
	known->derived_at = ++infer->clock;
	if (!changed)
		return;
	known->changed_at = infer->clock;
	infer->nr_changes++;
	if (derived.len > known->nr_derived) {
		known->first_derived = infer->derived.len;
		vec__reserve(&infer->derived, infer->derived.len + derived.len);
		infer->derived.len += derived.len;
	}
	known->nr_derived = derived.len;
	for (u32 i = 0; i < derived.len; i++)
		infer->derived.items[known->first_derived + i] = derived.items[i];
}
