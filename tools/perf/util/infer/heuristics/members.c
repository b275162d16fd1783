// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses that a pointer with no type of its own has the type that the same expression has
 * elsewhere. The expression is a `void *` member, as in `sb->s_fs_info`, or a member that points to
 * bytes plus one that is an offset, as in `skb->head + skb->end`.
 */
#include "util/infer/heuristics/heuristic.h"

struct expression {
	struct type *holder, *offset_holder;   /* of the two members */
	const struct member *pointer, *offset; /* the second may be NULL */
};

/* The structs that an expression is seen to point to. */
struct sightings {
	struct testimony all;
	size_t nr_statements; /* of the function, when it was last searched */
};

static bool find_expression(struct inference *infer, u32 id, struct expression *expression)
{
	const struct value *pointer = infer__value(infer, id), *offset = NULL;

	if (pointer->kind == VALUE_SUM) {
		offset = infer__value(infer, pointer->b.value);
		pointer = infer__value(infer, pointer->a.value);
		if (offset->kind == VALUE_EXTENDED)
			offset = infer__value(infer, offset->a.value);
	}
	expression->offset_holder = NULL;
	expression->pointer = pointer->size == POINTER_SIZE ?
				      infer__loaded_member(infer, pointer, &expression->holder) :
				      NULL;
	expression->offset =
		expression->pointer && offset ?
			infer__loaded_member(infer, offset, &expression->offset_holder) :
			NULL;
	return expression->pointer && (!offset || expression->offset);
}

/* The one struct that a value is stated to point to, or NULL. */
static struct type *stated_type(const struct inference *infer, u32 id)
{
	const struct claim *found = NULL;

	for_each_statement(statement, infer, id) {
		if (statement->claim.offset || !claim__is_aggregate(&statement->claim) ||
		    (statement->claim.guess &&
		     statement->claim.insn != infer__value(infer, id)->insn))
			continue;
		if (!found || claim__covers(&statement->claim, found))
			found = &statement->claim;
		else if (!claim__covers(found, &statement->claim))
			return NULL;
	}
	return found ? found->type : NULL;
}

static struct testimony collect_sightings(struct inference *infer, const void *subject)
{
	const struct expression *wanted = subject;
	struct testimony seen = { 0 };

	for (u32 id = NR_FIXED_VALUES; id < infer->flow.execution.values.len && !seen.is_mixed;
	     id++) {
		struct type *type = infer->known[id].statements ? stated_type(infer, id) : NULL;
		struct expression expression;

		if (type && find_expression(infer, id, &expression) &&
		    expression.pointer == wanted->pointer && expression.offset == wanted->offset)
			testimony__add(&seen, (struct testimony){ .type = type });
	}
	return seen;
}

static void ask_neighbours(struct inference *infer, const struct expression *expression,
			   struct testimony *all)
{
	struct neighbour_question question = {
		.type = expression->holder,
		.loaded = { expression->pointer, expression->offset_holder == expression->holder ?
							 expression->offset :
							 NULL },
		.ask = collect_sightings,
		.subject = expression,
		.hash = hash__add((uintptr_t)expression->pointer,
				  hash__add(0, (uintptr_t)expression->offset)),
	};

	infer__ask_neighbours(infer, &question, all);
}

static bool find_untyped_expression(const struct guess_site *site, struct expression *expression)
{
	struct type *pointee;

	if (site->anchor || !find_expression(site->infer, site->access->address.value, expression))
		return false;
	/* A `func` of Go points to a closure, which has no struct. */
	if (expression->pointer->type->bare->kind == TYPE_FUNCTION)
		return false;
	/* What is seen of a union's typed pointers says nothing of its other arms. */
	for_each_member(arm, expression->holder) {
		if (expression->holder->kind == TYPE_UNION && type__pointee(arm->type))
			return false;
	}
	pointee = type__pointee(expression->pointer->type);
	return !pointee || (expression->offset && type__size(pointee) == 1);
}

/* A search's result is kept, since a function has many accesses through one expression. */
static struct type *find_type(struct inference *infer, const struct expression *expression,
			      bool in_neighbours)
{
	u64 key = hash__add((uintptr_t)expression->pointer + in_neighbours,
			    (uintptr_t)expression->offset);
	struct sightings *seen = u64map__get_pointer(&infer->searches, key);

	if (!seen) {
		seen = arena__new(&infer->flow.arena, struct sightings);
		u64map__set_pointer(&infer->searches, key, seen);
		testimony__add(&seen->all, collect_sightings(infer, expression));
		if (in_neighbours)
			ask_neighbours(infer, expression, &seen->all);
	} else if (!seen->all.type && !in_neighbours &&
		   seen->nr_statements != infer->statements.len) {
		/* Another heuristic may have typed one of its uses since. */
		testimony__add(&seen->all, collect_sightings(infer, expression));
	}
	seen->nr_statements = infer->statements.len;
	return seen->all.is_mixed ? NULL : seen->all.type;
}

static bool guess_by_expression(const struct guess_site *site, bool in_neighbours,
				struct claim *guess)
{
	struct expression expression;
	struct type *type = find_untyped_expression(site, &expression) ?
				    find_type(site->infer, &expression, in_neighbours) :
				    NULL;

	if (!type)
		return false;
	*guess = claim__to(type, ORIGIN_GUESS, expression.pointer->name, site->access->insn);
	guess->offset = site->access->address.offset;
	return guess_site__check(site, guess) >= NARROW;
}

bool guess_same_member(const struct guess_site *site, struct claim *guess)
{
	return guess_by_expression(site, false, guess);
}

bool guess_member_nearby(const struct guess_site *site, struct claim *guess)
{
	return guess_by_expression(site, true, guess);
}
