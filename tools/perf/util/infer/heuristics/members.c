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
	struct expression expression;
	struct type *type;
	size_t nr_statements; /* of the function, when it was last searched */
	bool is_mixed;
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

/* An expression that is seen with two types settles the matter: there is no guess. */
static enum reply collect_sightings(struct inference *infer, void *context)
{
	enum reply reply = REPLY_NOTHING;
	struct sightings *seen = context;

	for (u32 id = NR_FIXED_VALUES; id < infer->flow.execution.values.len; id++) {
		struct type *type = infer->known[id].statements ? stated_type(infer, id) : NULL;
		struct expression expression;

		if (!type || !find_expression(infer, id, &expression) ||
		    expression.pointer != seen->expression.pointer ||
		    expression.offset != seen->expression.offset)
			continue;
		seen->is_mixed |= seen->type && seen->type != type;
		if (seen->is_mixed)
			return REPLY_SETTLED;
		seen->type = type;
		reply = REPLY_SOMETHING;
	}
	return reply;
}

/* A number for an expression's members within their struct; never 0. */
static u64 question_of(const struct expression *expression)
{
	return hash__add_string(
		       hash__add_string(expression->pointer->offset, expression->pointer->name),
		       expression->offset ? expression->offset->name : NULL) |
	       1;
}

static bool find_untyped_expression(const struct guess_site *site, struct expression *expression)
{
	struct type *pointee;

	if (site->anchor || !find_expression(site->infer, site->access->address.value, expression))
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
		seen->expression = *expression;
		u64map__set_pointer(&infer->searches, key, seen);
		if (collect_sightings(infer, seen) != REPLY_SETTLED && in_neighbours)
			infer__ask_neighbours(
				infer, &(struct neighbour_question){
					       expression->holder,
					       question_of(expression),
					       { expression->pointer,
						 expression->offset_holder == expression->holder ?
							 expression->offset :
							 NULL },
					       collect_sightings,
					       seen });
	} else if (!seen->type && !in_neighbours && seen->nr_statements != infer->statements.len) {
		/* Another heuristic may have typed one of its uses since. */
		collect_sightings(infer, seen);
	}
	seen->nr_statements = infer->statements.len;
	return seen->is_mixed ? NULL : seen->type;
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
