/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The owner of an access: the nearest member or variable of the program's own code through which
 * the address was reached. A node of a std::map is owned by the member that is the map, the bytes
 * of a string by the member that points to them, and a field of the program's own struct by itself.
 *
 * This is what leaves the engine. trace.h says how it is found.
 */
#ifndef UTIL_OWNER_OWNER_H
#define UTIL_OWNER_OWNER_H

#include "util/access.h"
#include "util/object/object.h"

enum owner_kind {
	OWNER_UNKNOWN,
	OWNER_MEMBER,
	OWNER_VARIABLE,
	OWNER_NONE, /* no data of the program: "(stack operation)", "(temporary)" */
};

struct owner {
	const char *name;     /* "Shop.prices", "hits", or a word in parentheses; never NULL */
	const char *function; /* of a local variable; else NULL */
	const char *path;     /* "shop->orders[].name[]" if it was asked for, else as `name` */
	const struct data_type *type;	    /* of a member: its struct; else NULL */
	const struct heuristic *guess;	    /* NULL for a fact */
	const struct failure_text *failure; /* why it is unknown; else NULL */
	u32 member;			    /* index in `type` */
	u8 kind;
	bool is_behind;	 /* the bytes are not in the owner, but reached through its pointers */
	bool is_library; /* nothing of the program's own was found, so this is a library's */
};

/* What a query asks for. Each includes those before it. */
enum owner_detail {
	OWNER_NOT_WANTED,
	OWNER_WANTED,
	OWNER_AND_PATH_WANTED,
};

/* A call chain, from the sampled function's caller outwards. */
struct call_frame {
	struct object *object; /* NULL: none */
	u64 return_address;
	const struct call_frame *caller;	  /* NULL at the outermost */
	const struct call_frame *in_other_object; /* the nearest caller that is, or NULL */
};

/* The frame of a call from `return_address`, in a function that `caller` called. */
static inline struct call_frame call_frame__of(struct object *object, u64 return_address,
					       const struct call_frame *caller)
{
	return (struct call_frame){ object, return_address, caller,
				    caller && caller->object == object ? caller->in_other_object :
									 caller };
}

/*
 * Which code is the program's own. Each is NULL or a list of parts of paths, split by commas. They
 * go before the built-in list of libraries' folders, and `own` goes before `library`.
 */
struct owner_rules {
	const char *own, *library;
};

/* Whether a path, which may be NULL, has one of the parts in such a list. */
bool path__has_part(const char *path, const char *parts);

/* The reasons for an unknown owner, beyond those for an unknown type. */
enum owner_failure {
	OWNER_NEEDS_CHAIN,
	OWNER_CHAIN_ENDS,
	OWNER_OTHER_CALLEE,
	OWNER_PATHS_DIFFER,
	OWNER_UNNAMED_RESULT,
	OWNER_LIBRARY_STACK,
	OWNER_COMPUTED,
	OWNER_TOO_FAR,
	NR_OWNER_FAILURES,
};

/* The habits on which a guessed owner may rest, beyond those of a guessed type. */
enum owner_habit {
	HABIT_DIRECT_CALLS,
	HABIT_INDIRECT_CALL,
	HABIT_ONE_SOURCE,
	HABIT_LAST_STORE,
	HABIT_SAME_STRUCTURE,
	HABIT_CALLED_ON,
	HABIT_DECLARED_HERE,
	NR_OWNER_HABITS,
};

/* The names of what has no owner, beyond the pseudo types. */
extern const char owner__temporary[], owner__runtime[], owner__collector[];

/* Static text. */
const struct failure_text *owner_failure__text(enum owner_failure failure);
const struct heuristic *owner_habit__heuristic(enum owner_habit habit);

/* An unknown owner, with this reason. */
struct owner owner__unknown(const struct failure_text *failure);
/* No owner. `name` is in parentheses, and is kept. */
struct owner owner__none(const char *name);

#endif
