// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where the source mentions a type. A cast or a variable often leaves no location behind, but the
 * debug info still lists the variable, or the inlined function that took or returned the pointer.
 */
#include <string.h>

#include "util/infer/heuristics/heuristic.h"

const struct source_scopes *infer__scopes(struct inference *infer)
{
	const struct code *code = &infer->flow.code;
	struct source_scopes *source = &infer->source;

	if (infer->scope_of)
		return source;
	source->scopes.len = source->variables.len = source->ranges.len = 0;
	debug_reader__scopes(infer->reader, &infer->function, source);
	if (!source->scopes.len)
		vec__push(&source->scopes, (struct source_scope){ .end = 1 });
	infer->scope_of = arena__array(&infer->flow.arena, u32, code->insns.len);
	vec__for_each(range, &source->ranges) {
		u32 end = code__count_below(code, range->code.high);

		for (u32 insn = code__count_below(code, range->code.low); insn < end; insn++)
			infer->scope_of[insn] = range->scope;
	}
	return source;
}

bool infer__is_in_scope(const struct inference *infer, u32 insn, u32 scope)
{
	return scope <= infer->scope_of[insn] &&
	       infer->scope_of[insn] < infer->source.scopes.items[scope].end;
}

static int nearness(const struct inference *infer, u32 insn, u32 scope)
{
	while (!infer__is_in_scope(infer, insn, scope))
		scope = infer->source.scopes.items[scope].parent;
	return (int)scope + 1;
}

/* An `iterator<T>` points to the base class of all nodes, and means a `node<T>`. */
static bool share_arguments(const struct type *a, const struct type *b)
{
	const char *left = a->name && a->language != LANGUAGE_C ? strchr(a->name, '<') : NULL;
	const char *right = left && a != b && b->name ? strchr(b->name, '<') : NULL;

	return right && strcmp(left, right) == 0;
}

static bool is_claimed(const struct guess_site *site, struct type *type)
{
	for (u32 i = 0; i < site->claims.len; i++) {
		if (site->claims.items[i].type == type && !site->claims.items[i].guess)
			return true;
	}
	return false;
}

/* Whether a function is given a struct that points to its result: `type_of(object)`. */
static bool is_getter(struct type *function, struct type *result)
{
	for_each_member(parameter, function) {
		struct type *given = type__pointee(parameter->type);

		if (given && type__is_aggregate(given) && type__has_pointer_to(given, result))
			return true;
	}
	return false;
}

/* With `only_unexplained`, leave out the mentions that are of some other pointer. */
static int find_mention(struct inference *infer, struct type *type, u32 insn, bool only_unexplained)
{
	const struct source_scopes *source = infer__scopes(infer);
	bool is_template = type->name && strchr(type->name, '<');
	int nearest = 0;

	vec__for_each(variable, &source->variables) {
		if (variable->type == type ? only_unexplained && variable->has_location :
					     !is_template)
			continue;
		/* Another block's variable is for another case, but an inlined call may be part of
		 * this statement. */
		if (((variable->is_pointer && variable->type == type) ||
		     share_arguments(variable->type, type)) &&
		    (source->scopes.items[variable->scope].inlined ||
		     infer__is_in_scope(infer, insn, variable->scope)))
			nearest = MAX(nearest, nearness(infer, insn, variable->scope));
	}
	vec__for_each(scope, &source->scopes) {
		if (scope->result == type && !(only_unexplained && is_getter(scope->inlined, type)))
			nearest = MAX(nearest, nearness(infer, insn, scope->parent));
	}
	return nearest;
}

int infer__mention_of(struct inference *infer, struct type *type, u32 insn)
{
	return find_mention(infer, type, insn, false);
}

bool guess_site__may_be_mentioned(const struct guess_site *site, struct type *type)
{
	return is_claimed(site, type) || find_mention(site->infer, type, site->access->insn, true);
}
