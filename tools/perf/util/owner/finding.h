/* SPDX-License-Identifier: GPL-2.0-only */
/* What a trace comes to, and what holds where several ways join. */
#ifndef UTIL_OWNER_FINDING_H
#define UTIL_OWNER_FINDING_H

#include "util/owner/frames.h"
#include "util/owner/holder.h"

/* Where paths join, the later of these goes before the earlier. */
enum finding_kind {
	FOUND_NOTHING_NEW, /* a null pointer, or a value that the trace has been through */
	FOUND_LOST,
	FOUND_NO_OWNER,
	FOUND_LIBRARY,	/* a library's member or variable */
	FOUND_POINTER,	/* the program's variable, which only points to what has no other owner */
	FOUND_OWNER,	/* the program's member, or its variable that is the container */
	FOUND_CONFLICT, /* several, or callers that may differ */
};

/* One line of an explanation. */
struct trace_note {
	const char *text;
	const struct trace_note *next;
};

struct finding {
	enum finding_kind kind;
	const struct holder *holder; /* of a member, or of a variable in memory */
	const char *name;	     /* of a variable; or the word in parentheses for no owner */
	const char *function;	     /* of a local variable */
	const struct failure_text *failure;
	const struct heuristic *guess;
	const struct trace_note *notes;

	struct trace_frame *frame; /* where the trace ended... */
	struct target target;	   /* ...and at what */
	u8 nr_pointers;		   /* between the owner and the bytes */
	u8 nr_plain_pointers;	   /* of those, the ones that are in no struct */
	bool is_indexed;	   /* an index or a loop is on the way */
	bool is_new;		   /* it is lost at a call of an allocator */
	bool is_member;
	bool is_container; /* it is a variable that is more than a pointer */
};

#define NOTHING_NEW ((struct finding){ .kind = FOUND_NOTHING_NEW })

/* A trace that is lost for this reason. */
struct finding finding__lost(enum owner_failure failure);
/* Bytes that have no owner. `name` is one of the rows in owner.h, or a pseudo type's. */
struct finding finding__none(const char *name);
/* The member or the variable of `holder`, which must last as long as the finding. */
struct finding finding__in_holder(struct trace_frame *frame, const struct target *target,
				  const struct holder *holder, enum finding_kind kind,
				  bool is_member);
/* The variable that the closure in `holder` has captured. */
struct finding finding__in_closure(struct trace_frame *frame, const struct target *target,
				   const struct holder *holder);
/* A variable that holds the pointer to the target. */
struct finding finding__behind_variable(struct trace_frame *frame, const struct target *target,
					const struct named_value *variable);

/* The same finding, resting on this habit unless it is a guess already. */
struct finding finding__guessed(struct finding finding, enum owner_habit habit);
/* What holds if the pointer is the one or the other. */
struct finding finding__either(struct finding a, struct finding b);
/* Whether both name one member or variable. */
bool finding__same_owner(const struct finding *a, const struct finding *b);

/* Whether it names a member or variable, of the program or of a library. */
static inline bool finding__has_owner(const struct finding *finding)
{
	return finding->kind >= FOUND_LIBRARY && finding->kind != FOUND_CONFLICT;
}

/* Whether it has no owner for this reason. */
static inline bool finding__failed(const struct finding *finding, enum owner_failure failure)
{
	return finding->failure == owner_failure__text(failure);
}

/* Whether the pointer that was followed turned out to be in a member that is a number. */
bool finding__is_number(const struct finding *finding);

#endif
