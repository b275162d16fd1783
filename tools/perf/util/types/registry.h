/* SPDX-License-Identifier: GPL-2.0-only */
/* The one `struct data_type` of each identity, shared by all threads and objects. */
#ifndef UTIL_TYPES_REGISTRY_H
#define UTIL_TYPES_REGISTRY_H

#include "util/types/field.h"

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
	NR_PSEUDO_TYPES,
};

struct type_registry;

struct type_registry *type_registry__create(void);
void type_registry__destroy(struct type_registry *registry);

const struct data_type *type_registry__publish(struct type_registry *registry, struct type *type);

/* A printable copy that lives as long as the registry. */
const char *type_registry__intern(struct type_registry *registry, const char *text);

const struct data_type *data_type__pseudo(enum pseudo_type pseudo);

/*
 * The index in `published` of the member reached by the first `depth` steps to a field of `type`.
 */
u32 data_type__member_index(const struct data_type *published, struct type *type,
			    const struct field *field, unsigned int depth);

/*
 * Only while no other thread is at work, since it reads through the handle of whichever published.
 */
const char *type_registry__find_declaration(struct type_registry *registry,
					    const struct data_type *published, unsigned int *line);

#endif
