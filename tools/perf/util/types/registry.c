// SPDX-License-Identifier: GPL-2.0-only
#include "util/types/registry.h"

#include <pthread.h>
#include <string.h>

#include "lib/printable.h"
#include "lib/strpool.h"
#include "util/types/spelling.h"

struct registered_type {
	struct data_type type;
	struct data_member *members;
	VEC(const char *) aliases;
	u64 origin;
	struct type_locator locator;
};

struct type_registry {
	pthread_mutex_t lock;
	struct arena arena;
	struct strpool strings;
	struct u64map by_identity;
	VEC(struct registered_type *) types;
	bool spells_members;
};

/* A type's graph of members on its way to becoming a flat list. */
struct flattening {
	struct type_registry *registry;
	VEC(struct data_member) members;
	struct u64map first_items; /* struct member -> index in `members` + 1 */
	struct textbuf text;
	bool is_truncated;
};

#define PSEUDO(id, text)                                                                           \
	[id] = { .name = (text),                                                                   \
		 .identity = (id) + 1,                                                             \
		 .members =                                                                        \
			 &(const struct data_member){                                              \
				 .name = "", .type_name = (text), .alignment = 1, .end = 1 },      \
		 .nr_members = 1,                                                                  \
		 .is_pseudo = true }

static const struct data_type pseudo_types[NR_PSEUDO_TYPES] = {
	PSEUDO(PSEUDO_UNKNOWN, "(unknown)"),
	PSEUDO(PSEUDO_STACK_OPERATION, "(stack operation)"),
	PSEUDO(PSEUDO_STACK_CANARY, "(stack canary)"),
	PSEUDO(PSEUDO_NO_MEMORY, "(no memory access)"),
	PSEUDO(PSEUDO_LITERAL_POOL, "(literal pool)"),
	PSEUDO(PSEUDO_JUMP_TABLE, "(jump table)"),
	PSEUDO(PSEUDO_GOT, "(global offset table)"),
	PSEUDO(PSEUDO_VTABLE, "(virtual table)"),
	PSEUDO(PSEUDO_DESCRIPTOR, "(function descriptor)"),
	PSEUDO(PSEUDO_FENCE, "(fence)"),
};

const struct data_type *data_type__pseudo(enum pseudo_type pseudo)
{
	return &pseudo_types[pseudo];
}

struct type_registry *type_registry__create(bool spells_members)
{
	struct type_registry *registry = xcalloc(1, sizeof(*registry));

	/* It is held often but briefly, so to spin is cheaper than to sleep. */
	registry->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
	registry->spells_members = spells_members;
	return registry;
}

void type_registry__destroy(struct type_registry *registry)
{
	vec__for_each(registered, &registry->types)
		vec__deinit(&(*registered)->aliases);
	vec__deinit(&registry->types);
	u64map__deinit(&registry->by_identity);
	strpool__deinit(&registry->strings);
	arena__deinit(&registry->arena);
	pthread_mutex_destroy(&registry->lock);
	free(registry);
}

static const char *intern(struct type_registry *registry, const char *text)
{
	return strpool__intern(&registry->strings, printable(&registry->arena, text));
}

const char *type_registry__intern(struct type_registry *registry, const char *text)
{
	pthread_mutex_lock(&registry->lock);
	text = intern(registry, text);
	pthread_mutex_unlock(&registry->lock);
	return text;
}

static const char *take_text(struct flattening *flat)
{
	const char *text = type_registry__intern(flat->registry, textbuf__text(&flat->text));

	textbuf__truncate(&flat->text, 0);
	return text;
}

static void describe_shape(struct data_member *flat_member, struct type *type)
{
	struct type *bare = type->bare;

	if (bare->kind == TYPE_ARRAY) {
		flat_member->flags |= DATA_MEMBER_ARRAY | (bare->length ? 0 : DATA_MEMBER_FLEXIBLE);
		flat_member->array_length = 1;
	}
	for (; bare->kind == TYPE_ARRAY; bare = bare->target->bare)
		flat_member->array_length *= bare->length;
	if (bare->kind == TYPE_STRUCT)
		flat_member->flags |= DATA_MEMBER_STRUCT;
	else if (bare->kind == TYPE_UNION)
		flat_member->flags |= DATA_MEMBER_UNION;
	else if (bare->kind == TYPE_POINTER)
		flat_member->flags |= DATA_MEMBER_POINTER;
	if (type->bare->is_opaque)
		flat_member->flags |= DATA_MEMBER_OPAQUE;
	flat_member->alignment = type__natural_alignment(type);
}

static u32 requested_alignment(const struct member *member)
{
	u32 alignment = member->alignment;

	for (struct type *type = member->type;; type = type->target) {
		alignment = MAX(alignment, type->alignment);
		if (type == type->bare && type->kind != TYPE_ARRAY)
			return alignment;
	}
}

/* Whether a C++ class has nothing in it but other such classes. */
static bool is_empty_class(struct type *type, unsigned int depth)
{
	if (type->bare->kind != TYPE_STRUCT || type->bare->is_opaque || type__size(type) != 1 ||
	    depth > TYPE_MAX_DEPTH)
		return false;
	return !type__members(type)->nr_members ||
	       (type->bare->nr_members == 1 &&
		is_empty_class(type->bare->members->type, depth + 1));
}

/*
 * The debug info does not record [[no_unique_address]]. An empty member that has it lies at offset
 * 0, where a member that holds something is too.
 */
static bool takes_no_room(struct type *outer, const struct member *member)
{
	if (member->offset || member->is_base || outer->bare->kind != TYPE_STRUCT ||
	    outer->bare->language != LANGUAGE_CXX || !is_empty_class(member->type, 0))
		return false;
	for_each_member(other, outer) {
		if (!other->offset && type__size(other->type) && !is_empty_class(other->type, 0))
			return true;
	}
	return false;
}

/* A large struct has the same lists and locks in it many times over, and they are spelled once. */
static void spell(struct flattening *flat, const struct member *member, struct data_member *item)
{
	u64 first = u64map__get(&flat->first_items, (uintptr_t)member);

	if (first) {
		item->name = flat->members.items[first - 1].name;
		item->type_name = flat->members.items[first - 1].type_name;
		item->declaration = flat->members.items[first - 1].declaration;
		return;
	}
	u64map__set(&flat->first_items, (uintptr_t)member, flat->members.len + 1);
	item->name = type_registry__intern(flat->registry,
					   member->name && !member->is_base ? member->name : "");
	item->type_name = "";
	if (!flat->registry->spells_members)
		return;
	type__append_name(member->type, &flat->text);
	item->type_name = take_text(flat);
	if (type__append_declaration(member->type, item->name, &flat->text))
		item->declaration = take_text(flat);
	textbuf__truncate(&flat->text, 0);
}

/* Append a member and, after it, all the members inside it. `base` is its parent's offset. */
static void flatten(struct flattening *flat, const struct member *member, u32 parent, u64 base,
		    u16 depth)
{
	struct type *element = type__element(member->type);
	u32 index = flat->members.len, requested = requested_alignment(member);
	struct data_member item = {
		.offset = base + member->offset,
		.size = type__size(member->type),
		.parent = parent,
		.bit_offset = member->bit_offset,
		.bit_size = member->bit_size,
		.depth = depth,
		.flags = (member->is_base ? DATA_MEMBER_BASE : 0) |
			 (member->is_artificial ? DATA_MEMBER_ARTIFICIAL : 0),
	};

	spell(flat, member, &item);
	describe_shape(&item, member->type);
	vec__push(&flat->members, item);

	if (type__is_aggregate(element)) {
		for_each_member(child, element) {
			u32 child_index = flat->members.len;

			if (depth == TYPE_MAX_DEPTH || child_index == TYPE_MAX_MEMBERS) {
				flat->is_truncated = true;
				break;
			}
			flatten(flat, child, index, item.offset, depth + 1);
			if (takes_no_room(element, child))
				flat->members.items[child_index].flags |= DATA_MEMBER_NO_ROOM;
		}
		if (element->has_virtual_bases)
			item.flags |= DATA_MEMBER_VIRTUAL_BASES;
	}
	if (requested > item.alignment) {
		item.alignment = requested;
		item.flags |= DATA_MEMBER_OVERALIGNED;
	}
	item.end = flat->members.len;
	flat->members.items[index] = item;
}

static void take_members(struct type_registry *registry, struct registered_type *registered,
			 struct type *type, const struct flattening *flat)
{
	const struct data_member *members = flat->members.items;

	if (!registered->members) {
		registered->members = arena__copy_vec(&registry->arena, &flat->members);
		registered->type.size = type__size(type);
		registered->type.members = registered->members;
		registered->type.nr_members = flat->members.len;
		registered->type.is_truncated = flat->is_truncated;
	} else if (flat->members.len == registered->type.nr_members) {
		/* Other threads are following `end`, so only the spelling may change. */
		for (size_t i = 0; i < flat->members.len; i++) {
			registered->members[i].type_name = members[i].type_name;
			registered->members[i].declaration = members[i].declaration;
		}
	}
	registered->type.name = registered->members[0].type_name;
	registered->type.language = type->language;
	registered->origin = type->origin;
	type->source->locate(type->bare, &registered->locator);
}

/* Units may spell members' types differently: the first unit wins, whichever thread has it. */
static bool wants_members_of(const struct registered_type *registered, const struct type *type)
{
	return !registered->members || type->origin < registered->origin;
}

/*
 * Describe a type for the first time, or respell its members from a unit that comes earlier. The
 * caller holds the lock, which is let go meanwhile.
 */
static void fill_in(struct type_registry *registry, struct registered_type *registered,
		    struct type *type, const char *name)
{
	struct flattening flat = { .registry = registry };

	pthread_mutex_unlock(&registry->lock);
	flatten(&flat, &(struct member){ .type = type }, 0, 0, 0);
	pthread_mutex_lock(&registry->lock);
	flat.members.items[0].type_name = intern(registry, name);
	if (wants_members_of(registered, type))
		take_members(registry, registered, type, &flat);
	vec__deinit(&flat.members);
	u64map__deinit(&flat.first_items);
	textbuf__deinit(&flat.text);
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_alias(struct type_registry *registry, struct registered_type *registered,
		      const char *alias)
{
	if (!alias)
		return;
	alias = intern(registry, alias);
	vec__for_each(known, &registered->aliases) {
		if (*known == alias)
			return;
	}
	vec__push(&registered->aliases, alias);
	vec__sort(&registered->aliases, compare_strings);
	registered->type.aliases = registered->aliases.items;
	registered->type.nr_aliases = registered->aliases.len;
}

const struct data_type *type_registry__publish(struct type_registry *registry, struct type *type)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };
	struct textbuf user __cleanup(textbuf__deinit) = { 0 };
	struct registered_type *registered;
	const char *tag;
	u64 identity;

	type = type->bare->whole ?: type;
	if (type->published)
		return type->published;
	tag = type__qualified_name(type);
	/* A struct with no tag or typedef is known by a variable or member that has it. */
	if (!tag && type__is_aggregate(type) && type->source->spell_user(type->bare, &user)) {
		textbuf__printf(&name, "typeof(%s)", user.items);
	} else {
		textbuf__deinit(&user);
		type__append_name(type, &name);
	}
	/* `class` and `struct` are one, and only aggregates have a keyword before their tag. */
	identity = hash__add_string(type__identity(type),
				    type__is_aggregate(type) && tag ? tag : textbuf__text(&name));

	pthread_mutex_lock(&registry->lock);
	registered = u64map__get_pointer(&registry->by_identity, identity);
	if (!registered) {
		registered = arena__new(&registry->arena, struct registered_type);
		registered->type.identity = identity;
		u64map__set_pointer(&registry->by_identity, identity, registered);
		vec__push(&registry->types, registered);
	}
	if (wants_members_of(registered, type))
		fill_in(registry, registered, type, textbuf__text(&name));
	add_alias(registry, registered, user.items);
	add_alias(registry, registered, tag);
	for (u32 i = 0; i < type->nr_typedef_names; i++)
		add_alias(registry, registered, type->typedef_names[i]);
	pthread_mutex_unlock(&registry->lock);

	type->published = &registered->type;
	return type->published;
}

const char *type_registry__find_declaration(struct type_registry *registry,
					    const struct data_type *published, unsigned int *line)
{
	struct registered_type *registered =
		u64map__get_pointer(&registry->by_identity, published->identity);
	const char *path = registered && registered->locator.find ?
				   registered->locator.find(&registered->locator, line) :
				   NULL;

	return path ? type_registry__intern(registry, path) : NULL;
}

u32 data_type__member_index(const struct data_type *published, struct type *type,
			    const struct field *field, unsigned int depth)
{
	u32 index = 0;

	for (unsigned int i = 0; i < depth; i++) {
		u32 child = index + 1, end = published->members[index].end;

		for (const struct member *member = type->bare->members;
		     member != field->path[i] && child < end; member++)
			child = published->members[child].end;
		if (child >= end)
			break;
		index = child;
		type = type__element(field->path[i]->type);
	}
	return index;
}
