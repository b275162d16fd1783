/* SPDX-License-Identifier: GPL-2.0-only */
/* The one `struct data_type` of each identity, shared by all threads and objects. */
#ifndef UTIL_TYPES_REGISTRY_H
#define UTIL_TYPES_REGISTRY_H

#include "util/types/field.h"

/* What an access is given in place of a type, if it touches no variable of the program. */
enum pseudo_type {
	PSEUDO_UNKNOWN,
	PSEUDO_STACK_OPERATION,
	PSEUDO_STACK_CANARY,
	PSEUDO_NO_MEMORY,
	PSEUDO_LITERAL_POOL,
	PSEUDO_JUMP_TABLE,
	PSEUDO_GOT,
	PSEUDO_VTABLE,
	PSEUDO_DESCRIPTOR,
	PSEUDO_FENCE,
	NR_PSEUDO_TYPES,
};

struct type_registry;

/* Never NULL. Unless it `spells_members`, they have "" for a `type_name` and no `declaration`. */
struct type_registry *type_registry__create(bool spells_members);
/* Frees every type and string that the registry has given out. */
void type_registry__destroy(struct type_registry *registry);

/* The lasting form of a type, which the registry owns; never NULL. From any thread. */
const struct data_type *type_registry__publish(struct type_registry *registry, struct type *type);

/* A printable copy that lives as long as the registry. */
const char *type_registry__intern(struct type_registry *registry, const char *text);

/* A static object, the same for all registries. */
const struct data_type *data_type__pseudo(enum pseudo_type pseudo);

/*
 * The index in `published` of the member reached by the first `depth` steps to a field of `type`.
 */
u32 data_type__member_index(const struct data_type *published, struct type *type,
			    const struct field *field, unsigned int depth);

/*
 * The path and line of a type's declaration, or NULL. Call it only while no other thread is at
 * work, since it reads through the debug info handle of the thread that published the type.
 */
const char *type_registry__find_declaration(struct type_registry *registry,
					    const struct data_type *published, unsigned int *line);

#endif
