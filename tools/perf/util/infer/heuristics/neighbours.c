// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions next to this one in the object are next to it in the source too, and use the same
 * types in the same ways.
 */
#include "util/infer/heuristics/heuristic.h"

/* Whether a function is given a pointer to `type`, or to a struct that has one. */
static bool is_given(struct type *prototype, struct type *type)
{
	for_each_member(parameter, prototype) {
		struct type *pointee = type__pointee(parameter->type);

		if (pointee == type ||
		    (pointee && type__is_aggregate(pointee) && type__has_pointer_to(pointee, type)))
			return true;
	}
	return false;
}

bool infer__ask_neighbours(struct inference *infer, struct type *type, u64 question,
			   enum reply (*ask)(struct inference *other, void *context), void *context)
{
	size_t count;
	const struct symbol *functions = object__functions(infer->object, &count);
	size_t here = sorted__count_up_to(functions, count, sizeof(*functions),
					  offsetof(struct symbol, address), infer->function.entry) -
		      1;
	unsigned int analysed = 0;

	for (size_t step = 2;
	     step < 2ULL * MAX_NEIGHBOURS_SEEN && analysed < MAX_NEIGHBOURS_ANALYSED; step++) {
		size_t index = step % 2 ? here - step / 2 : here + step / 2;
		u64 address = index < count ? symbol__described_address(&functions[index]) : 0;
		struct type *prototype =
			address && debug_reader__is_in_unit(infer->reader, address) ?
				debug_reader__prototype_at(infer->reader, address) :
				NULL;
		u64 key = hash__add(hash__add(question, type__identity(type)),
				    (uintptr_t)functions + index);
		struct inference *other;
		enum reply reply;

		if (!prototype || functions[index].size > MAX_NEIGHBOUR_BYTES ||
		    !is_given(prototype, type))
			continue;
		analysed++;
		if (u64map__get(&infer->silent_neighbours, key))
			continue;
		other = infer__analyse_other(infer, address);
		reply = other ? ask(other, context) : REPLY_NOTHING;
		if (reply == REPLY_SETTLED)
			return true;
		if (reply == REPLY_NOTHING)
			u64map__set(&infer->silent_neighbours, key, true);
	}
	return false;
}
