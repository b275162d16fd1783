// SPDX-License-Identifier: GPL-2.0-only
#include "util/types/field.h"

/*
 * A descent from a type to the scalars that lie under an access. Take
 *
 *	struct table { long count; struct { int key, value; } slots[8]; };
 *
 * and 4 bytes at offset 12 + n * 8. Offset 12 is 4 bytes into `slots`. That array's elements are 8
 * bytes long, so it explains the stride, and the descent goes on with no stride at offset 4 of an
 * element: the field is `slots[].value`. A stride that reaches a scalar unexplained finds nothing.
 */
struct descent {
	struct field field;		/* the path so far */
	struct field_candidates *found; /* NULL if only the fit is wanted */
	enum fit best_fit;
	s64 size;
	unsigned int steps;
};

static void enter_type(struct descent *descent, struct type *type, s64 within, s64 stride);

static void add_candidate(struct descent *descent, struct type *type, s64 within, enum fit fit)
{
	struct field_candidates *found = descent->found;

	descent->field.type = type;
	descent->field.within = within;
	descent->field.fit = fit;
	if (found && found->len < FIELD_MAX_CANDIDATES)
		found->items[found->len++] = descent->field;
	else if (found && fit > descent->best_fit)
		found->items[found->len - 1] = descent->field;
	descent->best_fit = MAX(descent->best_fit, fit);
}

static enum fit scalar_fit(s64 scalar_size, s64 within, s64 access_size)
{
	if (within || access_size < scalar_size)
		return FIT_PARTIAL;
	return access_size == scalar_size ? FIT_EXACT : FIT_SPAN;
}

static void enter_array(struct descent *descent, struct type *array, s64 within, s64 stride)
{
	struct type *element = array->target;
	s64 size = type__size(element), skipped;

	if (!size)
		return;
	skipped = stride ? within - within % size : 0;
	descent->field.offset -= skipped;
	if (size == 1 && element->bare->kind == TYPE_INTEGER)
		add_candidate(descent, element, 0, FIT_BYTES);
	else
		enter_type(descent, element, within % size, stride % size ? stride : 0);
	descent->field.offset += skipped;
}

static void enter_bit_field(struct descent *descent, const struct member *member, s64 within)
{
	s64 first_bit = within * 8, end_bit = (within + descent->size) * 8;

	if (member->bit_offset < end_bit && member->bit_offset + member->bit_size > first_bit)
		add_candidate(descent, member->type, within, FIT_EXACT);
}

/* In a struct of C or Go only bit fields overlap, so most members can be ruled out by a binary
 * search. */
static u32 first_to_reach(const struct type *type, s64 offset)
{
	const struct member *members = type->members;
	u32 first = 0;

	if (type->kind != TYPE_STRUCT ||
	    (type->language != LANGUAGE_C && type->language != LANGUAGE_GO))
		return 0;
	for (u32 len = type->nr_members, half; len > 1; len -= half) {
		const struct member *middle = &members[first + (half = len / 2)];

		first += middle->offset + middle->bit_offset / 8 <= offset ? half : 0;
	}
	while (first && members[first].bit_size | members[first - 1].bit_size)
		first--;
	return first;
}

/* The rest are all tried: bit fields, empty bases and reused tail padding overlap. */
static void enter_members(struct descent *descent, struct type *type, s64 offset, s64 stride)
{
	if (descent->field.depth == FIELD_MAX_DEPTH)
		return;
	for (u32 i = first_to_reach(type__members(type), offset); i < type->nr_members; i++) {
		const struct member *member = &type->members[i];
		s64 within = offset - member->offset;
		bool may_overrun = type->is_open_ended &&
				   (type->kind == TYPE_UNION || i + 1 == type->nr_members);

		if (within <= -descent->size || (within < 0 && !member->bit_size))
			break;
		if (within >= type__size(member->type) && !member->bit_size &&
		    !(may_overrun && type__is_open_ended(member->type)))
			continue;
		descent->field.path[descent->field.depth++] = member;
		if (!member->bit_size)
			enter_type(descent, member->type, within, stride);
		else if (!stride)
			enter_bit_field(descent, member, within);
		descent->field.depth--;
	}
}

static void enter_type(struct descent *descent, struct type *type, s64 within, s64 stride)
{
	struct type *bare = type->bare;

	if (++descent->steps > MAX_FIELD_STEPS)
		return;
	if (bare->is_opaque)
		add_candidate(descent, type, within, FIT_BYTES);
	else if (bare->kind == TYPE_ARRAY)
		enter_array(descent, bare, within, stride);
	else if (type__is_aggregate(bare))
		enter_members(descent, bare, within, stride);
	else if (!stride && within < bare->size)
		add_candidate(descent, type, within, scalar_fit(bare->size, within, descent->size));
}

static enum fit descend(struct type *type, struct placement placement,
			struct field_candidates *found)
{
	struct descent descent;

	/* An initializer would clear the path, which costs more than most descents. */
	descent.field.depth = 0;
	descent.field.offset = placement.offset;
	descent.found = found;
	descent.best_fit = FIT_NONE;
	descent.size = placement.size;
	descent.steps = 0;
	if (placement.offset >= 0)
		enter_type(&descent, type, placement.offset, placement.stride);
	return descent.best_fit;
}

void type__find_fields(struct type *type, struct placement placement,
		       struct field_candidates *found)
{
	found->len = 0;
	found->best_fit = descend(type, placement, found);
}

enum fit type__fit(struct type *type, struct placement placement)
{
	return descend(type, placement, NULL);
}

struct type *field__pointee(const struct field *field, struct type *owner)
{
	struct type *pointee = type__pointee(field->type), *class = owner;

	if (!pointee)
		return NULL;
	if (owner->bare->buffer_element)
		return type__element(owner->bare->buffer_element);
	for (unsigned int i = 0; i < field->depth; i++) {
		const struct member *member = field->path[i];

		if (member->type->bare->buffer_element)
			return type__element(member->type->bare->buffer_element);
		/*
		 * A vtable pointer at the start of a class is that class's, not its first base's.
		 */
		if (i + 1 < field->depth && (!member->is_base || member->offset))
			class = type__element(member->type);
	}
	if (field->depth && field__leaf(field)->is_artificial && class->bare->vtable)
		return class->bare->vtable;
	return pointee;
}

struct type *type__pointee_at(struct type *type, s64 offset)
{
	struct field_candidates fields;

	if (!type__is_aggregate(type))
		return offset ? NULL : type__pointee(type);
	type__find_fields(type, (struct placement){ .offset = offset, .size = POINTER_SIZE },
			  &fields);
	/*
	 * A C union may hold any of its arms; a Rust `Option` has only its niche beside the
	 * pointer.
	 */
	if (fields.len > (type->language == LANGUAGE_RUST ? 2 : 1))
		return NULL;
	for (unsigned int i = 0; i < fields.len; i++) {
		struct type *pointee = fields.items[i].fit == FIT_EXACT ?
					       field__pointee(&fields.items[i], type) :
					       NULL;

		if (pointee)
			return pointee;
	}
	return NULL;
}

void field__append_name(const struct field *field, struct textbuf *text)
{
	const char *separator = "";

	for (unsigned int i = 0; i < field->depth; i++) {
		const struct member *member = field->path[i];
		const char *name = member->is_base ? NULL : member->name;

		/* Of a base that is only declared, the class's name is all that is known. */
		if (member->is_base && member->type->bare->is_opaque)
			name = type__qualified_name(member->type);
		if (!name)
			continue;
		textbuf__add(text, separator);
		textbuf__add(text, name);
		if (member->type->bare->kind == TYPE_ARRAY && i + 1 < field->depth)
			textbuf__add(text, "[]");
		separator = ".";
	}
}
