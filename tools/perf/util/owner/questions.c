// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/questions.h"

#include <string.h>

enum question {
	ASK_HOME,
	ASK_EXITS,
	ASK_READERS,
	ASK_STORES,
	ASK_HOLDER,
	ASK_CELL,
	ASK_NODE,
	ASK_USES,
	ASK_SCOPE,
	ASK_VARIABLE,
	ASK_DECLARED,
};

static u64 key_of(enum question question, u64 first, u64 second)
{
	return hash__add(hash__add(hash__add(0, question), first), second);
}

/* The answer for a key. If `*is_new`, it is zeroed and the caller fills it in. */
static void *answer_of(struct traced_function *function, u64 key, size_t size, bool *is_new)
{
	void *answer = u64map__get_pointer(&function->answers, key);

	*is_new = !answer;
	if (!answer) {
		answer = arena__alloc(&function->cache->arena, size);
		u64map__set_pointer(&function->answers, key, answer);
	}
	return answer;
}

enum home traced_function__home(struct traced_function *function)
{
	bool is_new;
	enum home *home = answer_of(function, key_of(ASK_HOME, 0, 0), sizeof(*home), &is_new);

	if (is_new)
		*home = home__of_function(function->cache->shared->rules,
					  traced_function__enter(function));
	return *home;
}

const struct insn_list *traced_function__exits(struct traced_function *function)
{
	bool is_new;
	struct insn_list *exits =
		answer_of(function, key_of(ASK_EXITS, 0, 0), sizeof(*exits), &is_new);

	if (is_new)
		*exits = uses__find_exits(function->infer, &function->cache->arena);
	return exits;
}

const struct insn_list *traced_function__readers(struct traced_function *function,
						 struct term place, u32 after)
{
	bool is_new;
	struct insn_list *readers = answer_of(
		function, key_of(ASK_READERS, (u64)place.value << 32 | after, place.offset),
		sizeof(*readers), &is_new);

	if (is_new)
		*readers =
			uses__find_readers(function->infer, place, after, &function->cache->arena);
	return readers;
}

const struct access_list *traced_function__stores(struct traced_function *function,
						  struct term place)
{
	bool is_new;
	struct access_list *stores = answer_of(
		function, key_of(ASK_STORES, place.value, place.offset), sizeof(*stores), &is_new);

	if (is_new)
		*stores = uses__find_stores(function->infer, place, &function->cache->arena);
	return stores;
}

const struct holder *traced_function__holder(struct traced_function *function,
					     const struct target *target)
{
	u64 key = key_of(ASK_HOLDER, (u64)target->address.value << 32 | target->at,
			 target->address.offset);
	bool is_new;
	struct holder *holder = answer_of(
		function,
		hash__add(key, (u64)target->size << 2 | target->is_indexed << 1 | !target->then),
		sizeof(*holder), &is_new);

	if (is_new)
		holder__find(holder, function->cache->shared->rules,
			     traced_function__enter(function), target);
	return holder;
}

struct term traced_function__in_cell(struct traced_function *function, u32 cell, u32 at)
{
	bool is_new;
	struct term *term = answer_of(function, key_of(ASK_CELL, cell, at), sizeof(*term), &is_new);

	if (is_new)
		*term = pointer__in_cell(function->infer, cell, at);
	return *term;
}

bool traced_function__is_node(struct traced_function *function, u32 value)
{
	bool is_new;
	bool *is_node = answer_of(function, key_of(ASK_NODE, value, 0), sizeof(bool), &is_new);

	if (is_new)
		*is_node = pointer__is_to_node(traced_function__enter(function), value,
					       infer__value(function->infer, value)->insn);
	return *is_node;
}

const struct pointer_uses *traced_function__uses(struct traced_function *function, u32 value)
{
	bool is_new;
	struct pointer_uses *uses =
		answer_of(function, key_of(ASK_USES, value, 0), sizeof(*uses), &is_new);

	if (is_new)
		*uses = uses__of_pointer(function->infer, value, &function->cache->arena);
	return uses;
}

/* False for a standard library's variable, and for one that the compiler made. */
static bool name(struct traced_function *function, const struct location *location,
		 struct named_value *variable)
{
	bool is_new;
	struct named_value *of_scope;

	if (local__is_made_up(location))
		return false;
	of_scope = answer_of(function, key_of(ASK_SCOPE, (uintptr_t)location->scope, 0),
			     sizeof(*of_scope), &is_new);
	if (is_new)
		of_scope->home = home__of_local(function->cache->shared->rules,
						traced_function__enter(function), location,
						&of_scope->function);
	*variable = (struct named_value){ location, of_scope->function, of_scope->home, false };
	return variable->home != HOME_STANDARD;
}

/* rustc calls the iterator of each `for` loop `iter`. */
static int rank(const struct named_value *variable)
{
	const struct location *location = variable->location;

	if (location->type->language == LANGUAGE_RUST && strcmp(location->name, "iter") == 0)
		return 0;
	return type__size(location->type) > POINTER_SIZE ? 2 : 1;
}

/* A container names its memory better than a pointer into it; then the outer variable does. */
static bool names_better(const struct named_value *a, const struct named_value *b)
{
	return (COMPARE(a->home, b->home)				?:
			COMPARE(b->is_moved, a->is_moved)		?:
			COMPARE(rank(a), rank(b))			?:
			COMPARE(b->location->depth, a->location->depth) ?:
			COMPARE(type__size(a->location->type), type__size(b->location->type))) > 0;
}

/* An untracked variable is in its register only at some time: a parameter, at the start. */
static bool is_tracked(const struct traced_function *function, const struct location *location)
{
	return !function->infer->is_untracked[location - function->infer->function.locations.items];
}

/* Claims will not do for this: of two variables with one value and type, they keep only one. */
static void list_variables(struct traced_function *function)
{
	struct named_value each, *known;
	bool is_new;

	vec__for_each(location, &function->infer->function.locations) {
		struct term held = (location->is_parameter || is_tracked(function, location)) &&
						   location__pointer(location) &&
						   name(function, location, &each) ?
					   location__first_term(function->infer, location) :
					   term__of(VALUE_NONE, 0);

		if (held.value < NR_FIXED_VALUES)
			continue;
		each.is_moved = held.offset;
		known = answer_of(function, key_of(ASK_VARIABLE, held.value, 0), sizeof(*known),
				  &is_new);
		if (is_new || names_better(&each, known))
			*known = each;
	}
}

const struct named_value *traced_function__variable(struct traced_function *function, u32 value)
{
	if (!function->has_variables)
		list_variables(function);
	function->has_variables = true;
	return u64map__get_pointer(&function->answers, key_of(ASK_VARIABLE, value, 0));
}

const struct named_value *traced_function__declared_at(struct traced_function *function, u32 insn)
{
	bool is_new;
	struct named_value *variable =
		answer_of(function, key_of(ASK_DECLARED, insn, 0), sizeof(*variable), &is_new);
	struct location location;

	if (is_new && traced_function__home(function) == HOME_OWN &&
	    local__declared_at(traced_function__enter(function), insn, &location))
		name(function, arena__copy(&function->cache->arena, &location, sizeof(location)),
		     variable);
	return variable->home == HOME_OWN ? variable : NULL;
}

bool traced_function__spilled(struct traced_function *function, const struct access *access,
			      struct named_value *variable)
{
	const struct flow *flow = &function->infer->flow;
	const struct insn *insn = &flow->code.insns.items[access->insn];
	bool is_store = access->flags & MEM_WRITE;
	u8 reg = REG_NONE;
	struct named_value each;

	if (access->flags & (MEM_STACK | MEM_PAIR) || access->size > POINTER_SIZE ||
	    !flow__value(flow, access->address.value)->is_stack)
		return false;
	if (insn->nr_ops == 1 && insn->ops[0].kind == (is_store ? OP_STORE : OP_LOAD))
		reg = is_store ? insn->ops[0].src : insn->ops[0].dst;
	*variable = (struct named_value){ .location = NULL };
	vec__for_each(location, &function->infer->function.locations) {
		if (location->is_value && location->base == BASE_REGISTER && location->reg == reg &&
		    !location->offset && !location->is_loaded && is_tracked(function, location) &&
		    address_range__holds(location->code,
					 insn->address + (is_store ? 0 : insn->length)) &&
		    name(function, location, &each) &&
		    (!variable->location || names_better(&each, variable)))
			*variable = each;
	}
	return variable->location;
}
