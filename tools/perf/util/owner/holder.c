// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/holder.h"

#include <string.h>

#include "util/infer/narrow.h"
#include "util/type-names.h"

#define MAX_MAKING_STORES 4

static bool is_pointer(const struct field *field)
{
	return field->type->bare->kind == TYPE_POINTER;
}

/* Rust names the fields of all variants `__0`, `__1` and so on. */
static bool is_positional(const char *name)
{
	return strncmp(name, "__", 2) == 0 && name[2] >= '0' && name[2] <= '9';
}

/* Arms that overlay one layout, as `folio` does `page`, hold one field and not several. */
static bool is_same_leaf(const struct field *a, const struct field *b)
{
	const struct member *left = field__leaf(a), *right = field__leaf(b);

	return left && right && left->name && right->name && strcmp(left->name, right->name) == 0 &&
	       !is_positional(left->name) && type__same(a->type, b->type);
}

/* Note the first named member of each candidate past the steps that they share. */
static void find_arms(struct holder *holder, const struct field_candidates *fields)
{
	unsigned int len = 0;

	for (const struct field *each = fields->items;
	     each < fields->items + fields->len && len < MAX_ARMS_NAMED; each++) {
		u8 step = holder->field.depth;

		while (step < each->depth && !each->path[step]->name)
			step++;
		if (step < each->depth && (!len || holder->arms[len - 1] != each->path[step]))
			holder->arms[len++] = each->path[step];
	}
}

/* The steps that all arms of a union share, of those that the access can be to. */
static bool find_field(struct inference *infer, const struct choice *choice,
		       const struct target *target, struct holder *holder)
{
	struct field *field = &holder->field;
	const struct access *access = infer__access(infer, target->at);
	struct field_candidates fields;
	const struct field *first = NULL;
	bool wants_pointer = false;

	choice__find_fields(choice, &fields);
	if (access && term__equal(access->address, target->address))
		infer__narrow_fields(infer, access, choice->claim.type, &fields);
	for (unsigned int i = 0; target->then && i < fields.len; i++)
		wants_pointer |= is_pointer(&fields.items[i]);
	for (const struct field *each = fields.items; each < fields.items + fields.len; each++) {
		u8 shared = 0;

		if ((wants_pointer && !is_pointer(each)) || (first && is_same_leaf(first, each)))
			continue;
		if (!first)
			*field = *(first = each);
		while (shared < MIN(field->depth, each->depth) &&
		       field->path[shared] == each->path[shared])
			shared++;
		/* Bit fields that are read together count on the first, as they do for a type. */
		if (!field__leaf(each) || !field__leaf(each)->bit_size)
			field->depth = shared;
	}
	if (first)
		find_arms(holder, &fields);
	return first;
}

/* With an index, a pointer to the start of a struct stands for all of it, or for an array of them.
 */
static bool is_in_array(const struct field *field)
{
	for (unsigned int i = 0; i < field->depth; i++) {
		if (field->path[i]->type->bare->kind == TYPE_ARRAY)
			return true;
	}
	return false;
}

static void find_member(struct holder *holder, const struct owner_rules *rules,
			struct inference *infer)
{
	struct type *type = holder->outer;
	enum home home = HOME_STANDARD;
	bool is_in_anonymous = false, has_named_member = false;
	u8 depth = 0;

	for (u8 i = 0; i < holder->field.depth; i++) {
		const struct member *member = holder->field.path[i];

		holder->captured =
			closure__captured(rules, infer, type, member) ?: holder->captured;
		/* What the compiler adds to a struct counts on the member that the struct is. */
		if (member->is_artificial && has_named_member)
			break;
		holder->is_vtable_pointer = member->is_artificial && type->language == LANGUAGE_CXX;
		if (type__qualified_name(type) || !i) {
			home = i && type__is_link(type, true) ? HOME_STANDARD :
								home__of_type(rules, infer, type);
			is_in_anonymous = false;
			/* Of a library's members the outermost is nearest to the program. */
			if (home == HOME_OWN ||
			    (home == HOME_LIBRARY && (!holder->member || (holder->member->is_base &&
									  holder->home == home)))) {
				holder->type = type__whole(type);
				holder->home = home;
				is_in_anonymous = true;
			}
		}
		/* The members of an anonymous union count as those of the struct around it. */
		if (is_in_anonymous) {
			holder->member = member;
			depth = i + 1;
			has_named_member =
				member->name && !member->is_base && holder->home == HOME_OWN;
			is_in_anonymous = !member->name && !member->is_base;
		}
		type = type__element(member->type);
	}
	holder->field.depth = depth;
}

static const struct location *find_location(const struct inference *infer,
					    const struct claim *claim, u32 at)
{
	u64 address = infer->flow.code.insns.items[at].address;

	vec__for_each(location, &infer->function.locations) {
		if (location->name == claim->name && location->depth == claim->depth &&
		    address_range__holds(location->code, address))
			return location;
	}
	return NULL;
}

/* The largest variable in scope there. Claims may be about a pointer to it, or a member of it. */
static void find_local(struct holder *holder, const struct owner_rules *rules,
		       struct inference *infer, struct term address, u32 at)
{
	s64 size = -1;

	holder->storage = STORAGE_STACK;
	for_each_stack_object(object, infer, address) {
		const struct location *location =
			(object->is_variable || object->claim.origin == ORIGIN_VARIABLE) &&
					span__holds(object->span, at) ?
				find_location(infer, &object->claim, at) :
				NULL;
		const char *function;
		enum home home = location ? home__of_local(rules, infer, location, &function) :
					    HOME_STANDARD;

		if (home == HOME_STANDARD || home < holder->variable_home)
			continue;
		/* An object with no name of its own goes by that of a pointer to it. */
		if (home == holder->variable_home &&
		    (!object->is_variable || object->end - object->start.offset <= size))
			continue;
		/* A temporary may have the slot before the variable's life begins. */
		if (holder->outer && !object->is_spill && type__is_aggregate(holder->outer) &&
		    claim__is_aggregate(&object->claim) &&
		    type__size(holder->outer) >= type__size(object->claim.type) &&
		    !type__same(holder->outer, object->claim.type))
			continue;
		size = object->is_variable ? object->end - object->start.offset : 0;
		holder->variable = local__name(location);
		holder->variable_type = object->is_variable ? location->type : object->claim.type;
		holder->variable_is_array = location->type->bare->kind == TYPE_ARRAY;
		holder->variable_home = home;
		holder->function = function;
		holder->is_parameter = location->is_parameter;
	}
}

/* Go gives no location to a map or slice that it keeps in the frame, but clears it on its line. */
static void find_unplaced_local(struct holder *holder, const struct owner_rules *rules,
				struct inference *infer)
{
	unsigned int nr_stores = 0;
	struct location location;

	vec__for_each(access, &infer->flow.accesses) {
		u64 within = wrapping_difference(holder->place.offset, access->address.offset);

		if (!(access->flags & MEM_WRITE) || access->address.value != holder->place.value ||
		    within >= access->size)
			continue;
		if (++nr_stores > MAX_MAKING_STORES)
			return;
		if (!local__declared_at(infer, access->insn, &location) ||
		    home__of_local(rules, infer, &location, &holder->function) != HOME_OWN)
			continue;
		holder->variable = local__name(&location);
		holder->variable_type = location.type;
		holder->variable_home = HOME_OWN;
		holder->variable_guess = owner_habit__heuristic(HABIT_DECLARED_HERE);
		return;
	}
}

static void find_global(struct holder *holder, const struct owner_rules *rules,
			struct inference *infer, const struct claim *region, u32 at)
{
	struct claims claims;

	claims.len = 0;
	holder->storage = STORAGE_GLOBAL;
	infer__resolve_region(infer, region, at, &claims);
	if (!claims.len || !claims.items[0].name)
		return;
	holder->variable = global__name(infer, claims.items[0].name, holder->place);
	holder->variable_type = claims.items[0].type;
	holder->variable_is_array = claims.items[0].in_array;
	holder->variable_home = home__of_global(rules, infer, holder->variable, holder->place);
}

static void find_variable(struct holder *holder, const struct owner_rules *rules,
			  struct inference *infer, const struct target *target)
{
	struct claims claims;

	infer__gather(infer, target->address, target->at, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		if (claim->type || claim__is_doubtful(claim))
			continue;
		holder->place = term__of(claim->region, claim->offset);
		if (!infer__value(infer, claim->region)->is_stack)
			return find_global(holder, rules, infer, claim, target->at);
		find_local(holder, rules, infer, holder->place, target->at);
		if (!holder->variable && infer->function.language == LANGUAGE_GO &&
		    home__of_function(rules, infer) == HOME_OWN)
			find_unplaced_local(holder, rules, infer);
		return;
	}
}

/*
 * clang only declares a class that the unit never constructs. What is inside such a member then has
 * a claim of its own, which outweighs the struct that it is a member of.
 */
static void find_opaque_member(struct holder *holder, const struct owner_rules *rules,
			       struct inference *infer, const struct target *target)
{
	struct field_candidates fields;
	struct placement placement;
	struct claims claims;

	infer__gather_reaching(infer, target->address, target->at, &claims);
	for (const struct claim *claim = claims.items;
	     !holder->member && claim < claims.items + claims.len; claim++) {
		if (!claim__is_aggregate(claim) || claim__is_doubtful(claim) ||
		    claim__place(claim, 1, &placement) != FIT_BYTES)
			continue;
		type__find_fields(claim->type, placement, &fields);
		if (fields.len != 1 || !fields.items[0].type->bare->is_opaque)
			continue;
		holder->outer = claim->type;
		holder->field = fields.items[0];
		holder->guess = claim->guess;
		find_member(holder, rules, infer);
	}
}

void holder__find(struct holder *holder, const struct owner_rules *rules, struct inference *infer,
		  const struct target *target)
{
	struct choice choice;

	memset(holder, 0, sizeof(*holder));
	if (infer__choose(infer, target->address, target->is_indexed ? 1 : target->size, target->at,
			  &choice) &&
	    claim__is_data(&choice.claim)) {
		holder->outer = choice.claim.type;
		holder->in_array = choice.claim.in_array;
		holder->guess = choice.claim.guess;
		if (claim__is_aggregate(&choice.claim) &&
		    find_field(infer, &choice, target, holder) &&
		    (!target->is_indexed || choice.placement.offset ||
		     (target->size && is_in_array(&holder->field))))
			find_member(holder, rules, infer);
		if (!holder->member && !target->is_indexed &&
		    infer->function.language == LANGUAGE_CXX)
			find_opaque_member(holder, rules, infer, target);
	}
	find_variable(holder, rules, infer, target);
}

void holder__spell(const struct holder *holder, const struct owner_rules *rules,
		   struct inference *infer, struct textbuf *text)
{
	struct type *type = holder->outer;
	bool is_shown = false;
	size_t start = text->len;

	for (unsigned int i = 0; i < holder->field.depth; i++) {
		const struct member *member = holder->field.path[i];

		if (type__qualified_name(type) || !i)
			is_shown = home__of_type(rules, infer, type) != HOME_STANDARD;
		if (is_shown && member->name && !member->is_base)
			textbuf__printf(text, "%s%s", text->len > start ? "." : "", member->name);
		if (text->len > start && member->type->bare->kind == TYPE_ARRAY)
			textbuf__add(text, "[]");
		type = type__element(member->type);
	}
}

void holder__name_member(const struct holder *holder, struct textbuf *text)
{
	const struct member *member = holder->member;

	if (member->is_base)
		return textbuf__add(text,
				    type_name__without_scope(
					    type__qualified_name(member->type->bare) ?: "(base)"));
	if (member->name || !holder->arms[0])
		return textbuf__add(text, member->name ?: "(anonymous)");
	for (size_t i = 0; i < MAX_ARMS_NAMED && holder->arms[i]; i++)
		textbuf__printf(text, "%s%s", i ? "|" : "", holder->arms[i]->name);
}

bool holder__same_member(const struct holder *a, const struct holder *b)
{
	return a->member == b->member ||
	       (type__same(a->type, b->type) && a->member->offset == b->member->offset &&
		a->member->position == b->member->position);
}
