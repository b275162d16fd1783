// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/routines.h"

#include <string.h>

#define COPIES(length)                                                                             \
	{                                                                                          \
		1, 0, length, NO_ARGUMENT, 0                                                       \
	}
#define SCANS(length)                                                                              \
	{                                                                                          \
		0, 0, length, NO_ARGUMENT, 0                                                       \
	}
#define COMPARES(length)                                                                           \
	{                                                                                          \
		0, 0, length, 1, 0                                                                 \
	}

static const struct {
	const char *name;
	struct routine routine;
} routines[] = {
	{ "memcpy", COPIES(2) },
	{ "memmove", COPIES(2) },
	{ "mempcpy", COPIES(2) },
	{ "strcpy", COPIES(NO_ARGUMENT) },
	{ "stpcpy", COPIES(NO_ARGUMENT) },
	{ "strncpy", COPIES(2) },
	{ "stpncpy", COPIES(2) },
	{ "memset", SCANS(2) },
	{ "memchr", SCANS(2) },
	{ "memrchr", SCANS(2) },
	{ "strlen", SCANS(NO_ARGUMENT) },
	{ "strnlen", SCANS(1) },
	{ "strchr", SCANS(NO_ARGUMENT) },
	{ "strchrnul", SCANS(NO_ARGUMENT) },
	{ "strrchr", SCANS(NO_ARGUMENT) },
	{ "memcmp", COMPARES(2) },
	{ "memcmpeq", COMPARES(2) },
	{ "bcmp", COMPARES(2) },
	{ "strcmp", COMPARES(NO_ARGUMENT) },
	{ "strncmp", COMPARES(2) },
	{ "strcasecmp", COMPARES(NO_ARGUMENT) },
	{ "strncasecmp", COMPARES(2) },
	{ "strstr", COMPARES(NO_ARGUMENT) },
	{ "strspn", COMPARES(NO_ARGUMENT) },
	{ "strcspn", COMPARES(NO_ARGUMENT) },
	{ "strpbrk", COMPARES(NO_ARGUMENT) },
};

/* The index of the routine whose name starts `name`, and what follows that; or NULL. */
static const char *match(const char *name, size_t *index)
{
	if (*name != 'b' && *name != 'm' && *name != 's')
		return NULL;
	for (*index = 0; *index < ARRAY_SIZE(routines); ++*index) {
		const char *known = routines[*index].name, *rest = name;

		while (*known && *known == *rest)
			known++, rest++;
		if (!*known && strchr("_@", *rest))
			return rest;
	}
	return NULL;
}

bool routine__find(const struct arch *arch, const char *name, struct routine *routine)
{
	/* _FORTIFY_SOURCE calls __memcpy_chk, with one more argument at the end. */
	bool is_reserved = strncmp(name, "__", 2) == 0;
	size_t index;
	const char *rest = match(name + (is_reserved ? 2 : 0), &index);

	if (rest && is_reserved && strncmp(rest, "_chk", strlen("_chk")) == 0)
		rest += strlen("_chk");
	if (rest && *rest != '_') {
		*routine = routines[index].routine;
		return true;
	}
	if (!arch || !arch->is_atomic_routine ||
	    !arch->is_atomic_routine(name, &routine->read, &routine->size))
		return false;
	routine->written = routine->read;
	routine->length = routine->compared = NO_ARGUMENT;
	return true;
}

/*
 * A variant, such as __memmove_avx_unaligned_erms or the kernel's memcpy_orig, is in the object
 * that defines the routine itself. Outside the kernel its name is one that C reserves.
 */
bool routine__of_function(const struct object *object, const struct symbol *function,
			  struct routine *routine)
{
	const struct object_traits *traits = object__traits(object);
	size_t underscores = strspn(function->name, "_"), index;
	const struct symbol *plain;

	if (routine__find(traits->arch, function->name, routine))
		return true;
	if (!match(function->name + underscores, &index) ||
	    (traits->kind == OBJECT_USER ? underscores < 2 : function->is_global))
		return false;
	plain = object__find_named(object, routines[index].name);
	*routine = routines[index].routine;
	return plain && !plain->is_import;
}
