// SPDX-License-Identifier: GPL-2.0-only
/* Which union arm or bit field an access means, going by what the code does with the data. */
#include "util/infer/narrow.h"

#include "util/infer/propagate.h"

/* The bits of the accessed word that a bit field has; 0 for any other field. */
static u64 bits_of(const struct inference *infer, const struct field *field, u32 access_size)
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
	       << (infer->flow.code.arch->big_endian ? width - high : low);
}

/* Whether the accesses through a value could be to a `pointee`. */
static bool accesses_fit(const struct inference *infer, struct term pointer, struct type *pointee)
{
	struct claim claim = { .type = pointee };
	struct placement placement;
	unsigned int tried = 0;

	for_each_access(access, &infer->flow, pointer.value) {
		claim.offset = wrapping_difference(access->address.offset, pointer.offset);
		if (claim__place(&claim, access->size, &placement) < FIT_SPAN)
			return false;
		if (++tried == MAX_ACCESSES_JUDGED)
			break;
	}
	return true;
}

/* The same for an access at the value plus an index. */
static bool index_fits(const struct inference *infer, struct term pointer, struct type *pointee)
{
	const struct access *access =
		flow__access(&infer->flow, infer->flow.usage[pointer.value].indexed);
	const struct value *index =
		infer__value(infer, infer__value(infer, access->address.value)->b.value);
	struct claim claim = { .type = pointee };
	struct placement placement;

	claim.offset = wrapping_sum(wrapping_difference(access->address.offset, pointer.offset),
				    index->residue);
	claim__add_stride(&claim, index->modulus);
	return claim__place(&claim, access->size, &placement) >=
	       (claim__is_aggregate(&claim) || access->size > POINTER_SIZE ? FIT_SPAN : FIT_EXACT);
}

enum verdict {
	AGAINST = -4,
	DOUBTFUL = -1,
	LIKELY = 2,
	CONFIRMED = 4,
	FIT_WEIGHT = 16, /* a better fit outweighs any verdict */
};

static bool is_fetched(const struct value *value)
{
	return value->kind == VALUE_LOAD || value->kind == VALUE_RESULT;
}

/*
 * How many of the claims derived for an access's data bear on its field. A loaded value's come from
 * that very field, and a copy out of a union may be of any arm. What is only derived for owners
 * must not make the field differ with them.
 */
static u32 nr_telling(const struct inference *infer, const struct access *access, u32 data)
{
	const struct value_claims *known = &infer->known[data];

	if (access->loaded || (known->is_only_passed && !is_fetched(infer__value(infer, data))))
		return 0;
	for (u32 i = 0; i < known->nr_derived; i++) {
		if (infer->derived.items[known->first_derived + i].may_be_number)
			return 0;
	}
	return known->nr_derived;
}

static int judge_as_pointer(struct inference *infer, struct term data, const struct access *access,
			    struct type *pointee)
{
	const struct value_claims *known = &infer->known[data.value];
	const struct usage *usage = &infer->flow.usage[data.value];
	struct claim expected = { .type = pointee }, claim;
	int verdict = 0;

	if (usage->is_called)
		return pointee && pointee->bare->kind == TYPE_FUNCTION ? CONFIRMED : DOUBTFUL;
	if (usage->accesses && pointee && pointee->bare->kind == TYPE_FUNCTION &&
	    !object__traits(infer->object)->has_descriptors)
		return AGAINST;
	for_each_statement(statement, infer, data.value) {
		claim = statement->claim;
		claim.offset = wrapping_sum(claim.offset, data.offset);
		if (!pointee || claim.guess ||
		    (claim.origin == ORIGIN_STORED && claim.insn == access->insn))
			continue;
		if (!claim.offset && type__same(claim.type, pointee))
			return CONFIRMED + LIKELY;
		if (claim__covers(&claim, &expected) || claim__covers(&expected, &claim))
			verdict = CONFIRMED;
		else if (!verdict && claim__is_aggregate(&claim) && !claim.offset)
			verdict = DOUBTFUL;
	}
	for (u32 i = 0; pointee && i < nr_telling(infer, access, data.value); i++) {
		claim = infer->derived.items[known->first_derived + i];
		if (claim.type && !wrapping_sum(claim.offset, data.offset) &&
		    type__same(claim.type, pointee))
			return CONFIRMED;
	}
	if (!verdict && usage->indexed && pointee && !pointee->bare->is_declaration)
		return index_fits(infer, data, pointee) ? 1 : DOUBTFUL;
	/* An arm that is too short may be cast to a longer struct, if no variable would show that.
	 */
	if (!verdict && usage->accesses && pointee &&
	    (infer->function.has_no_variables || accesses_fit(infer, data, pointee)))
		verdict = 1;
	return verdict;
}

int infer__judge_field(struct inference *infer, const struct access *access,
		       const struct field *field, struct type *owner)
{
	enum type_kind kind = field->type->bare->kind;
	struct term data = access->loaded ? term__of(access->loaded, 0) : access->stored;
	const struct value *value = infer__value(infer, data.value);
	const struct value_claims *known = &infer->known[data.value];
	const struct usage *usage = &infer->flow.usage[data.value];
	bool is_pointer, is_number;

	/* An integer may be loaded into such a register too, to be converted there. */
	if (access->flags & MEM_FLOAT && access->size <= POINTER_SIZE && kind == TYPE_FLOAT &&
	    !(access->loaded && usage->is_number))
		return LIKELY;
	if (data.value == VALUE_NONE || access->size != POINTER_SIZE || field->fit != FIT_EXACT)
		return kind == TYPE_FLOAT && !(access->flags & MEM_FLOAT) ? DOUBTFUL : 0;
	/* Nothing else has needed the type of a value that is only stored. */
	if (!access->loaded && !known->is_wanted && is_fetched(value))
		infer__derive(infer, data.value);
	/* `v = v->next` in a loop: the variable is known by the merge at its head. */
	if (data.value >= NR_FIXED_VALUES && !known->statements && !usage->accesses &&
	    usage->merged_into) {
		data.value = usage->merged_into;
		known = &infer->known[data.value];
		usage = &infer->flow.usage[data.value];
	}
	is_pointer = data.value == VALUE_IMAGE || value->is_stack ||
		     (data.value >= NR_FIXED_VALUES &&
		      (known->statements || usage->accesses || usage->indexed || usage->is_called ||
		       nr_telling(infer, access, data.value)));
	is_number =
		data.value == VALUE_ZERO ?
			data.offset != 0 && !infer__region_of(infer, data, &(struct claim){ 0 }) :
			usage->is_number || value__is_integer(value);
	if (kind != TYPE_POINTER)
		return is_pointer && !is_number ? AGAINST :
		       kind == TYPE_FLOAT	? DOUBTFUL :
						  is_number;
	if (is_number && !is_pointer)
		return AGAINST;
	return data.value < NR_FIXED_VALUES ?
		       0 :
		       judge_as_pointer(infer, data, access, field__pointee(field, owner));
}

/* Of a loaded value, a guess can only show that it is a pointer. */
bool infer__guesses_may_narrow(const struct inference *infer, const struct access *access)
{
	if (access->size != POINTER_SIZE)
		return false;
	if (!access->loaded)
		return access->stored.value >= NR_FIXED_VALUES;
	return !infer->flow.usage[access->loaded].accesses &&
	       !infer->known[access->loaded].statements;
}

/*
 * A Rust enum may keep its tag in a niche: the spare values of a field of one variant. That field
 * can be used only once the tag has been read, so a load there is of the tag, whichever variant it
 * finds. But a pointer's niche is null, and one load serves the test and the use: there the pointer
 * has the better name. A stored constant may be either.
 */
static int judge_as_tag(const struct access *access, const struct field_candidates *fields)
{
	for (unsigned int i = 0; i < fields->len; i++) {
		if (fields->items[i].type->bare->kind == TYPE_POINTER)
			return -1;
	}
	if (access->flags & MEM_READ)
		return FIT_WEIGHT / 2;
	return access->stored.value == VALUE_ZERO ? 0 : -1;
}

/*
 * One byte may be an element of an array of them, or all that is tested of a wider arm. A flexible
 * array lies under everything, and is no sign of either.
 */
static enum fit fit_of(const struct access *access, const struct field_candidates *fields,
		       const struct field *field)
{
	bool is_element = field->fit == FIT_BYTES && access->size == 1 && field->depth &&
			  field__leaf(field)->type->bare->length > 1;

	return is_element ? fields->best_fit : field->fit;
}

/*
 * A pointer that is used as one to another type is cast. That speaks no more for a `void *` arm
 * than for any other, and if there is none, the word may as well be an integer that is cast.
 */
static void allow_for_casts(const struct field_candidates *fields, int *verdicts)
{
	bool has_doubt = false, is_explained = false;

	for (unsigned int i = 0; i < fields->len; i++) {
		bool is_pointer = fields->items[i].type->bare->kind == TYPE_POINTER;

		if (verdicts[i] > 0)
			return;
		has_doubt |= is_pointer && verdicts[i] == DOUBTFUL;
		is_explained |= is_pointer && !verdicts[i];
	}
	for (unsigned int i = 0; has_doubt && i < fields->len; i++) {
		enum type_kind kind = fields->items[i].type->bare->kind;

		if (kind == TYPE_POINTER ? verdicts[i] == DOUBTFUL :
					   kind == TYPE_INTEGER && !is_explained)
			verdicts[i] = 0;
	}
}

void infer__narrow_fields(struct inference *infer, const struct access *access, struct type *owner,
			  struct field_candidates *fields)
{
	int scores[FIELD_MAX_CANDIDATES], best = INT32_MIN;
	unsigned int kept = 0;

	if (fields->len < 2)
		return;
	/* A full list may lack the very arm that the data speaks for. */
	for (unsigned int i = 0; i < fields->len; i++)
		scores[i] = fields->len == FIELD_MAX_CANDIDATES ?
				    0 :
				    infer__judge_field(infer, access, &fields->items[i], owner);
	allow_for_casts(fields, scores);
	for (unsigned int i = 0; i < fields->len; i++) {
		const struct field *field = &fields->items[i];
		u64 bits = bits_of(infer, field, access->size),
		    used = bits ? flow__bits_used(&infer->flow, access) : 0;

		scores[i] = fit_of(access, fields, field) * FIT_WEIGHT + 2 * scores[i];
		if (bits && used)
			scores[i] += bits & used ? FIT_WEIGHT : -FIT_WEIGHT;
		if (field->depth && field__leaf(field)->is_artificial)
			scores[i] += judge_as_tag(access, fields);
		best = MAX(best, scores[i]);
	}
	for (unsigned int i = 0; i < fields->len; i++) {
		if (scores[i] == best)
			fields->items[kept++] = fields->items[i];
	}
	fields->len = kept;
}

/*
 * A compiler narrows an access only to read an integer's low end or a long's high half, or to test
 * or change flags in one of its bytes. It never stores part of a pointer.
 */
bool infer__may_be_narrowed(const struct inference *infer, const struct access *access,
			    const struct field *field)
{
	s64 size = type__size(field->type);
	bool is_low_end = infer->flow.code.arch->big_endian ? field->within + access->size == size :
							      !field->within;

	if (size > POINTER_SIZE || field->within + access->size > size ||
	    access->flags & MEM_PREFETCH)
		return true;
	if (access->flags & MEM_READ && (is_low_end || access->flags & MEM_WRITE))
		return true;
	if (field->type->bare->kind == TYPE_POINTER)
		return false;
	if (access->flags & MEM_READ && access->size == sizeof(u32))
		return true;
	/* `x >> 8 & 0xff` is a plain load of one byte, but is seldom written of 64 bits. */
	return (access->size == 1 && (size < POINTER_SIZE || access->flags & MEM_WRITE)) ||
	       access->flags & MEM_ATOMIC || flow__is_masked(&infer->flow, access);
}

/* Whether this access to part of a field, or another through the same pointer, is no narrowing. */
static bool is_cut_up(const struct inference *infer, const struct access *access,
		      struct field field)
{
	s64 start = wrapping_difference(access->address.offset, field.within);
	unsigned int tried = 0;

	if (!infer__may_be_narrowed(infer, access, &field))
		return true;
	for_each_access(other, &infer->flow, access->address.value) {
		field.within = wrapping_difference(other->address.offset, start);
		if ((u64)field.within < (u64)type__size(field.type) &&
		    other->size < type__size(field.type) &&
		    !infer__may_be_narrowed(infer, other, &field))
			return true;
		if (++tried == MAX_ACCESSES_CHECKED)
			break;
	}
	return false;
}

bool infer__shows_cast(const struct inference *infer, const struct access *access,
		       const struct choice *choice)
{
	struct field_candidates fields;

	if (!claim__is_aggregate(&choice->claim))
		return false;
	/* A word that is followed as a pointer is not made of several smaller fields. */
	if (choice->fit == FIT_SPAN && access->size == POINTER_SIZE && access->loaded)
		return infer->flow.usage[access->loaded].accesses;
	if (choice->fit != FIT_PARTIAL)
		return false;
	choice__find_fields(choice, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		if (fields.items[i].fit != FIT_PARTIAL ||
		    !is_cut_up(infer, access, fields.items[i]))
			return false;
	}
	return true;
}
