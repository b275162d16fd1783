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

static bool may_load(const struct insn *insn, const struct member *member)
{
	const struct mem_operand *operand = insn->mems;

	return insn->nr_mems && operand->flags & MEM_READ &&
	       (u64)wrapping_difference(member->offset, operand->displacement) < operand->size;
}

/* Decoding a function takes a tenth of the time of its analysis. */
static bool may_answer(const struct object *object, const struct symbol *function,
		       const struct neighbour_question *question)
{
	const struct member *first = question->loaded[0], *second = question->loaded[1];
	struct insn insn;

	for (u64 done = 0; first || second; done += insn.length) {
		if (done >= function->size ||
		    !object__decode(object, function->address + done, &insn))
			return false;
		first = first && may_load(&insn, first) ? NULL : first;
		second = second && may_load(&insn, second) ? NULL : second;
	}
	return true;
}

bool infer__ask_neighbours(struct inference *infer, const struct neighbour_question *question)
{
	struct type *type = question->type;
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
		u64 key = hash__add(hash__add(question->hash, type__identity(type)),
				    (uintptr_t)functions + index);
		struct inference *other;
		enum reply reply;

		if (!prototype || functions[index].size > MAX_NEIGHBOUR_BYTES ||
		    !is_given(prototype, type))
			continue;
		analysed++;
		if (u64map__get(&infer->silent_neighbours, key))
			continue;
		other = may_answer(infer->object, &functions[index], question) ?
				infer__analyse_other(infer, address) :
				NULL;
		reply = other ? question->ask(other, question->context) : REPLY_NOTHING;
		if (reply == REPLY_SETTLED)
			return true;
		if (reply == REPLY_NOTHING)
			u64map__set(&infer->silent_neighbours, key, true);
	}
	return false;
}
