/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Cache lines that threads take from one another. Only data addresses can show that: two threads
 * that run the same code may well do so on objects of their own.
 */
#ifndef UTIL_ADVICE_SHARING_H
#define UTIL_ADVICE_SHARING_H

#include "util/view/affinity.h"

/* The details that a profile needs for this. */
#define SHARING_DETAILS (PROFILE_THREAD | PROFILE_COMM | PROFILE_DATA_SOURCE | PROFILE_ADDRESS_LOG)

enum sharing_kind {
	SHARING_FALSE, /* different bytes of one line */
	SHARING_TRUE,  /* the same bytes */
};

enum sharing_proof {
	PROOF_ADDRESSES, /* threads took turns on one line */
	PROOF_HITM,	 /* the line was seen to move between cores */
};

struct sharing_side {
	const struct viewed_type *viewed;
	u32 member;
	const char *variable; /* the global that it is in, or NULL */
	bool writes;
	VEC(const struct profile_entry *) threads; /* an entry of each, by thread id */
};

struct sharing {
	enum sharing_kind kind;
	enum sharing_proof proof;
	/* The first writes. Unless the sharing is false, the second is the same field's readers. */
	struct sharing_side sides[2];
	bool is_one_instance; /* false sharing within an instance, not between neighbours */
	bool is_on_one_cpu;   /* the threads were seen only to take turns on one CPU */
	bool is_costly;	      /* enough to be worth a change */
	bool is_guess;	      /* in the type or field of a side */
	u64 padding;	      /* bytes to put before the later field to part the two */
	double hitm_weight;   /* samples; an estimate if not all addresses were kept */
	u64 hitm;	      /* the same, rounded */
	double weight;
	const char *summary, *remedy; /* sentences */
};

struct sharings {
	struct sharing *items; /* hottest first */
	size_t len, capacity;
};

/*
 * Find the sharing in a view, with no text yet. `groups` has an item for each type of the view; a
 * type with none there is left out.
 */
void sharings__init(struct sharings *sharings, const struct type_view *view,
		    const struct affinity_groups *groups);
/* Free the findings. */
void sharings__deinit(struct sharings *sharings);

/* Set its summary and remedy, as text in `arena`. */
void sharing__put_in_words(struct sharing *sharing, u32 line_size, struct arena *arena);

#endif
