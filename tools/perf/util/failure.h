/* SPDX-License-Identifier: GPL-2.0-only */
/* The reasons for which an access can be "(unknown)", each with its cause and remedy. */
#ifndef UTIL_FAILURE_H
#define UTIL_FAILURE_H

enum failure {
	FAILURE_NONE,
	FAILURE_NO_OBJECT, /* anonymous memory, or no mapping at all */
	FAILURE_KERNEL_NOT_MAPPED,
	FAILURE_OBJECT_MISSING,
	FAILURE_OBJECT_CHANGED,
	FAILURE_OBJECT_DAMAGED,
	FAILURE_ARCHITECTURE,
	FAILURE_NO_DEBUG_INFO,
	FAILURE_BAD_DEBUG_INFO,
	FAILURE_STALE_DEBUG_INFO,
	FAILURE_FOLDED,
	FAILURE_NO_UNIT,
	FAILURE_NO_TYPES,
	FAILURE_ONLY_BTF,
	FAILURE_NO_FUNCTION,
	FAILURE_FUNCTION_TOO_LARGE,
	FAILURE_BAD_INSTRUCTION,
	FAILURE_UNSUPPORTED_INSTRUCTION,
	FAILURE_FUNCTION_ENTRY,
	FAILURE_NO_VARIABLE,
	FAILURE_UNTYPED_POINTER,
	FAILURE_INCOMPLETE_TYPE,
	FAILURE_BAD_OFFSET,
	FAILURE_CONFLICT,
	FAILURE_UNKNOWN_GLOBAL,
	FAILURE_UNION_ARM,
	FAILURE_SHARED_SLOT,
	FAILURE_UNCONFIRMED_GUESS,
	FAILURE_LIMIT,
	NR_FAILURES,
};

struct failure_text {
	const char *name; /* stable, for statistics and JSON: "no_debug_info" */
	const char *cause;
	const char *remedy;
};

/* Static text. */
const struct failure_text *failure__text(enum failure failure);

#endif
