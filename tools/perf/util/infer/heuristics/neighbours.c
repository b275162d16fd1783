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

void testimony__add(struct testimony *all, struct testimony one)
{
	if (!one.type)
		return;
	all->is_mixed |= one.is_mixed || (all->type && all->type != one.type);
	all->type = one.type;
	all->nr_witnesses++;
}

static struct testimony reply_of(struct inference *infer, const struct symbol *function,
				 const struct neighbour_question *question)
{
	const u64 words[] = { (uintptr_t)function, (uintptr_t)question->type,
			      (uintptr_t)question->ask, question->hash,
			      infer->reader->nr_clearings };
	u64 key = hash__add_bytes(0, words, sizeof(words));
	struct testimony *reply = u64map__get_pointer(&infer->replies.by_question, key);
	struct inference *other;

	if (reply)
		return *reply;
	other = may_answer(infer->object, function, question) ?
			infer__analyse_other(infer, symbol__described_address(function)) :
			NULL;
	reply = arena__new(&infer->replies.arena, struct testimony);
	if (other)
		*reply = question->ask(other, question->subject);
	u64map__set_pointer(&infer->replies.by_question, key, reply);
	return *reply;
}

static bool is_settled(const struct testimony *all, const struct neighbour_question *question)
{
	return all->is_mixed || (question->enough && all->nr_witnesses >= question->enough);
}

void infer__ask_neighbours(struct inference *infer, const struct neighbour_question *question,
			   struct testimony *all)
{
	size_t count;
	const struct symbol *functions = object__functions(infer->object, &count);
	size_t here = sorted__count_up_to(functions, count, sizeof(*functions),
					  offsetof(struct symbol, address), infer->function.entry) -
		      1;
	unsigned int asked = 0;

	for (size_t step = 2; step < 2ULL * MAX_NEIGHBOURS_SEEN &&
			      asked < MAX_NEIGHBOURS_ANALYSED && !is_settled(all, question);
	     step++) {
		size_t index = step % 2 ? here - step / 2 : here + step / 2;
		u64 address = index < count ? symbol__described_address(&functions[index]) : 0;
		struct type *prototype =
			address && debug_reader__is_in_unit(infer->reader, address) ?
				debug_reader__prototype_at(infer->reader, address) :
				NULL;

		if (!prototype || functions[index].size > MAX_NEIGHBOUR_BYTES ||
		    !is_given(prototype, question->type))
			continue;
		asked++;
		testimony__add(all, reply_of(infer, &functions[index], question));
	}
}
