// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses which of the objects that share a place on the stack is there at an instruction;
 * infer/frame.h shows the problem. An object is built just before its address is passed on, and is
 * then there until another is seen in its place.
 */
#include "util/infer/heuristics/heuristic.h"

/* How strongly one sign of an object speaks for it; later is stronger. */
enum sign {
	SIGN_NONE,
	SIGN_LATER,    /* it is seen further on */
	SIGN_VARIABLE, /* it is a variable in scope */
	SIGN_EARLIER,  /* it is seen on every path to here */
	SIGN_NEXT,     /* it is seen further on, with no call in between */
	SIGN_INLINED,  /* the instruction is of an inlined function that has a pointer to one */
	SIGN_LAST,     /* the last call was given it, and this reads what that left there */
};

struct candidate {
	const struct stack_object *object;
	enum sign sign;
	s64 nearness;
};

/* A number that grows along every path that takes no back edge. */
static s64 position_of(const struct inference *infer, u32 insn)
{
	return (s64)cfg__block(&infer->flow.cfg, insn)->rank * CODE_MAX_INSNS * 2 + insn;
}

static bool is_next(const struct inference *infer, u32 at, u32 later)
{
	if (later - at > MAX_BUILD_DISTANCE || !cfg__dominates(&infer->flow.cfg, at, later))
		return false;
	while (at < later && !code__call(&infer->flow.code, at))
		at++;
	return at == later;
}

/* Whether an instruction is of an inlined call that has a pointer to `type`. */
static bool has_inlined_mention(struct inference *infer, struct type *type, u32 at)
{
	const struct source_scopes *source = infer__scopes(infer);

	for (u32 index = infer->scope_of[at]; index; index = source->scopes.items[index].parent) {
		const struct source_scope *scope = &source->scopes.items[index];

		for (u32 number = scope->inlined ? scope->last_variable : 0; number;) {
			const struct source_variable *variable =
				&source->variables.items[number - 1];

			if (variable->is_pointer && variable->type == type)
				return true;
			number = variable->previous;
		}
	}
	return false;
}

static struct candidate weigh(struct inference *infer, const struct stack_object *object,
			      const struct access *access)
{
	u32 at = access->insn, first = object->span.first;
	s64 distance = position_of(infer, first) - position_of(infer, at);
	struct candidate candidate = { object, SIGN_NONE, -(s64)magnitude(distance) };

	if (object->is_variable && span__holds(object->span, at))
		candidate.sign = SIGN_VARIABLE;
	else if (!object->is_variable && access->flags & MEM_WRITE && is_next(infer, at, first))
		candidate.sign = SIGN_NEXT;
	else if (object->claim.origin == ORIGIN_ARGUMENT && !(access->flags & MEM_WRITE) &&
		 is_next(infer, first + 1, at))
		candidate.sign = SIGN_LAST;
	else if (!object->is_variable && cfg__dominates(&infer->flow.cfg, first, at))
		candidate.sign = SIGN_EARLIER;
	else if (!object->is_variable && cfg__dominates(&infer->flow.cfg, at, first))
		candidate.sign = SIGN_LATER;
	return candidate;
}

static int compare_depths(const struct stack_object *a, const struct stack_object *b)
{
	return a->is_variable && b->is_variable ? COMPARE(a->claim.depth, b->claim.depth) : 0;
}

static int compare_candidates(const struct candidate *a, const struct candidate *b)
{
	return COMPARE(a->sign, b->sign)		    ?:
		       COMPARE(a->nearness, b->nearness)    ?:
		       compare_depths(a->object, b->object) ?:
		       COMPARE(a->object->end - a->object->start.offset,
			       b->object->end - b->object->start.offset);
}

static bool find_nearest(const struct guess_site *site, const struct claim *region,
			 struct claim *guess)
{
	struct inference *infer = site->infer;
	struct term probe = term__of(region->region, region->offset);
	u32 at = site->access->insn;
	struct candidate best = { 0 };
	const struct stack_object *variable = infer__stack_variable(infer, probe, at);
	struct type *asked = NULL;
	bool is_mentioned = false;

	for_each_stack_object(object, infer, probe) {
		struct candidate candidate = weigh(infer, object, site->access);

		if (object->is_spill || (object->is_variable && candidate.sign && variable &&
					 !stack_objects__share_scope(object, variable)))
			continue;
		if (object->claim.type != asked)
			is_mentioned = has_inlined_mention(infer, asked = object->claim.type, at);
		if (is_mentioned && candidate.sign < SIGN_INLINED) {
			candidate.nearness += (s64)candidate.sign << 48;
			candidate.sign = SIGN_INLINED;
		}
		if (candidate.sign && (!best.object || compare_candidates(&candidate, &best) > 0))
			best = candidate;
	}
	/* With no scopes, only a call just before or after tells whose turn it is. */
	if (!best.object || (infer->function.has_no_variables && best.sign < SIGN_NEXT))
		return false;

	if (variable && stack_object__covers(variable, best.object))
		best.object = variable;
	*guess = stack_object__claim(best.object, region);
	guess->insn = at;
	return true;
}

bool guess_shared_slot(const struct guess_site *site, struct claim *guess)
{
	for (u32 i = 0; site->failure == FAILURE_SHARED_SLOT && i < site->claims.len; i++) {
		if (!site->claims.items[i].type)
			return find_nearest(site, &site->claims.items[i], guess);
	}
	return false;
}
