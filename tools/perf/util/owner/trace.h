/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Following an address back to its owner. util/flow/ has recorded where each value came from, and
 * util/infer/ says which field each load was of. For `shop.big.find(key)->second`:
 *
 *	the access	v9 + 40		in a tree's node, a library's type: go on to v9
 *	v9		v7 or v8	a loop; v8 is loaded through v9 itself, and adds nothing
 *	v7		load v1 + 16	in a std::map, a library's type: go on to v1
 *	v1		an argument	go on in the caller, which passes its v3 + 48
 *	v3 + 48 + 16			in `struct Shop`, the program's own: the owner is Shop.big
 *
 * Nothing here knows any container. The same steps lead through indexes, through callees that
 * return a pointer, and through iterators and closures that carry one on the stack.
 */
#ifndef UTIL_OWNER_TRACE_H
#define UTIL_OWNER_TRACE_H

#include "util/owner/frames.h"
#include "util/owner/holder.h"

#define RUNTIME_OWNER "(runtime)"

/* What a trace came to. Where paths join, the later of these goes before the earlier. */
enum finding_kind {
	FOUND_NOTHING_NEW, /* a null pointer, or a value that the trace has been through */
	FOUND_LOST,
	FOUND_NO_OWNER,
	FOUND_LIBRARY,	/* a library's member or global */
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
	bool is_member;
	bool is_container; /* it is a variable that is more than a pointer */
};

/* Set `frames` and `rules`, and zero the rest. */
struct trace {
	struct frames frames;
	const struct owner_rules *rules;
	bool explains;	  /* findings have notes */
	bool is_for_path; /* any variable ends the trace, and a walk's own steps are left out */
	struct type *passed_over; /* for a path: the struct whose pointer is being followed */
	struct u64map seen;	  /* frames and values */
	struct finding
		library_member; /* the first that was passed, for a trace that finds only nulls */
	unsigned int nr_steps;
};

/* The owner of some bytes. All that it points to is in the arena of `frames`. */
struct finding trace__bytes(struct trace *trace, struct trace_frame *frame,
			    const struct target *target);
/* The same, leaving aside what the bytes are in: the owner of the pointer to them. */
struct finding trace__pointer(struct trace *trace, struct trace_frame *frame,
			      const struct target *target);

#endif
