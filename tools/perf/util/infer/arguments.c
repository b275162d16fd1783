// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/arguments.h"

#include <string.h>

#include "util/types/field.h"

/* Collects what the conventions ask of a type, from its scalars. */
struct classifier {
	struct abi_value value;
	s64 float_size; /* of the floats so far, or -1 if they differ or there is an integer */
	unsigned int steps;
	bool is_nontrivial;
	bool is_unclear;      /* it has a member that is only declared */
	bool has_wide_scalar; /* a vector, a complex number or a long double */
};

static bool follows_c_convention(enum data_language language)
{
	return language == LANGUAGE_C || language == LANGUAGE_CXX;
}

static void add_scalar(struct classifier *self, struct type *type, s64 offset, s64 size)
{
	struct abi_value *value = &self->value;
	bool is_float = type->kind == TYPE_FLOAT;
	u8 words = 0;

	for (s64 word = offset / POINTER_SIZE; word < 2 && word * POINTER_SIZE < offset + size;
	     word++)
		words |= BIT(word);
	*(is_float ? &value->float_words : &value->integer_words) |= words;
	self->has_wide_scalar |=
		type->is_vector || (is_float && (size > POINTER_SIZE ||
						 (type->name && strstr(type->name, "complex"))));
	self->float_size = is_float && (!self->float_size || self->float_size == size) ? size : -1;
}

/* Gives how many bytes its scalars take: less than its size if it has padding. */
static s64 add_type(struct classifier *self, struct type *type, s64 offset)
{
	struct abi_value *value = &self->value;
	s64 size = type__size(type = type->bare), filled = 0;

	if (type->is_declaration || ++self->steps > MAX_CLASSIFY_STEPS) {
		self->is_unclear = true;
	} else if (type->kind == TYPE_ARRAY && !type->is_vector) {
		/* Past the first two words, one element says all that the rest would. */
		for (u64 i = 0; i < type->length &&
				(!i || (s64)i * type__size(type->target) < 2 * POINTER_SIZE) &&
				i < 2 * POINTER_SIZE;
		     i++)
			filled = (s64)type->length *
				 add_type(self, type->target,
					  offset + (s64)i * type__size(type->target));
	} else if (type__is_aggregate(type)) {
		self->is_nontrivial = self->is_nontrivial || (type->language == LANGUAGE_CXX &&
							      type->source->is_nontrivial(type));
		for_each_member(member, type) {
			s64 in_member = 0;
			if (member->bit_size)
				add_scalar(self, member->type->bare,
					   offset + member->offset + member->bit_offset / 8, 1);
			else if (!self->is_nontrivial)
				in_member = add_type(self, member->type, offset + member->offset);
			filled = type->kind == TYPE_UNION ? MAX(filled, in_member) :
							    filled + in_member;
		}
	} else if (size) {
		s64 alignment = type->is_member_pointer ? POINTER_SIZE : size;

		value->is_misaligned |= offset % alignment != 0;
		add_scalar(self, type, offset, size);
		filled = size;
	}
	return filled;
}

enum passing {
	PASSING_UNKNOWN,
	PASSING_BY_VALUE,
	PASSING_BY_ADDRESS, /* a C++ class whose copies must be made by its own code */
};

static enum passing classify(struct type *type, struct abi_value *value)
{
	struct classifier self = { .value = { type__size(type),
					      .is_aggregate = type__is_aggregate(type) } };

	s64 filled = add_type(&self, type, 0);

	*value = self.value;
	value->alignment = type__alignment(type);
	value->member_alignment = type__natural_alignment(type);
	if (self.is_nontrivial)
		return PASSING_BY_ADDRESS;
	if (self.float_size > 0 && filled == type__size(type))
		value->nr_floats = MIN(value->size / self.float_size, UINT8_MAX);
	/* No convention has registers for more than eight vectors. */
	return self.is_unclear || (self.has_wide_scalar && value->size <= 8ULL * 16) ?
		       PASSING_UNKNOWN :
		       PASSING_BY_VALUE;
}

/* False if it cannot be told whether the result is indirect, which shifts all arguments. */
static bool place_result(const struct object *object, struct type *result, struct abi_place *place)
{
	const struct object_traits *traits = object__traits(object);
	struct abi_value value;
	enum passing passing = classify(result, &value);

	*place = (struct abi_place){ .is_indirect = passing == PASSING_BY_ADDRESS };
	if (passing == PASSING_BY_VALUE)
		*place = traits->arch->abi->place_result(&value, traits->has_descriptors);
	/* A long double or a vector of 16 bytes is returned in a register of its own kind. */
	return passing != PASSING_UNKNOWN ||
	       (!value.is_aggregate && value.size <= 2ULL * POINTER_SIZE);
}

/* Gives false at a parameter that cannot be placed, and so ends the list. */
static bool add_parameter(struct arguments *arguments, const struct abi *abi,
			  const struct member *parameter, struct abi_taken *taken)
{
	static const struct abi_value pointer = { .size = POINTER_SIZE, .integer_words = 1 };
	struct type *type = type__complete(parameter->type);
	struct abi_value value;
	enum passing passing = classify(type, &value);
	struct abi_place place;

	if (passing == PASSING_UNKNOWN)
		return false;
	place = abi->place_argument(passing == PASSING_BY_VALUE ? &value : &pointer, taken);
	place.is_indirect |= passing == PASSING_BY_ADDRESS;
	for_each_bit(word, place.words) {
		arguments->items[place.first++] =
			(struct argument){ place.is_indirect ?
						   type->bare :
						   type__pointee_at(type, (s64)word * POINTER_SIZE),
					   parameter->name, place.is_indirect };
	}
	return true;
}

void arguments__by_prototype(struct arguments *arguments, const struct object *object,
			     struct type *prototype)
{
	const struct abi *abi = object__traits(object)->arch->abi;
	struct type *result = type__complete(prototype->target);
	bool shifts = abi->indirect_result == REG_NONE;
	struct abi_taken taken = { 0 };
	struct abi_place place;

	*arguments = (struct arguments){ 0 };
	if (prototype->has_custom_convention || !follows_c_convention(prototype->language) ||
	    (!place_result(object, result, &place) && shifts))
		return;
	if (place.is_indirect)
		arguments->items[shifts ? taken.integers++ : abi->nr_arguments] =
			(struct argument){ result->bare, NULL, true };
	for_each_member(parameter, prototype) {
		if (!add_parameter(arguments, abi, parameter, &taken))
			break;
	}
}

bool debug_function__is_unoptimized(const struct debug_function *function)
{
	vec__for_each(location, &function->locations) {
		if (location->is_listed || location->is_value)
			return false;
	}
	return function->locations.len;
}

/* The argument that a location shows, and its place in the ABI's list; -1 if it shows none. */
static int locate_argument(const struct abi *abi, const struct debug_function *function,
			   const struct location *location, struct argument *argument)
{
	struct address_range code = location->code;

	if (!location->is_parameter || location->base != BASE_REGISTER || location->offset ||
	    location->is_loaded ||
	    (code.low != function->entry && !address_range__holds(code, function->entry)))
		return -1;
	*argument = (struct argument){ location->type->bare, location->name, true };
	if (location->is_value)
		*argument =
			(struct argument){ type__pointee_at(location->type, location->piece_offset),
					   location->name, false };
	else if (location->piece_size || !type__is_aggregate(location->type))
		return -1;
	for (int number = 0; number < abi->nr_arguments; number++) {
		if (abi->arguments[number] == location->reg)
			return number;
	}
	return -1;
}

/*
 * Arguments are only ever dropped or split, which moves the later ones. So one that is where the
 * prototype puts it vouches for those before it.
 */
void arguments__by_locations(struct arguments *arguments, const struct object *object,
			     const struct debug_function *function, bool is_clone)
{
	const struct abi *abi = object__traits(object)->arch->abi;
	struct arguments located = { 0 };
	struct argument argument;
	int vouched = -1;

	arguments__by_prototype(arguments, object, function->prototype);
	if ((function->keeps_convention || debug_function__is_unoptimized(function)) && !is_clone)
		return;
	vec__for_each(location, &function->locations) {
		int number = locate_argument(abi, function, location, &argument);
		const char *expected = number < 0 ? NULL : arguments->items[number].name;

		if (number >= 0)
			located.items[number] = argument;
		if (expected && argument.name && strcmp(expected, argument.name) == 0)
			vouched = MAX(vouched, number);
	}
	for (int number = 0; number < abi->nr_arguments; number++) {
		bool is_result =
			arguments->items[number].is_object && !arguments->items[number].name;
		/* A result's address has no location. Only a clone is likely to have lost it. */
		bool holds = is_result ? !is_clone || vouched > 0 : !is_clone && number <= vouched;

		if (located.items[number].name || !holds)
			arguments->items[number] = located.items[number];
	}
}

struct type *result__pointee(const struct object *object, struct type *prototype,
			     unsigned int number)
{
	struct type *result = type__complete(prototype->target);
	struct abi_place place;

	if (!type__is_aggregate(result))
		return number ? NULL : type__pointee(result);
	if (result->bare->language == LANGUAGE_GO ||
	    (result->bare->language == LANGUAGE_RUST && type__size(result) == POINTER_SIZE))
		return type__pointee_at(result, (s64)number * POINTER_SIZE);
	if (!follows_c_convention(result->bare->language) || prototype->has_custom_convention ||
	    !place_result(object, result, &place) || place.is_indirect)
		return NULL;
	for_each_bit(word, place.words) {
		if (!number--)
			return type__pointee_at(result, (s64)word * POINTER_SIZE);
	}
	return NULL;
}
