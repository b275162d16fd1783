/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which threads use which fields of one piece of memory, and what that means for a pair of fields.
 * The memory is a cache line, known from data addresses (sharing.c), or else any instance of a type
 * (thread-use.c).
 */
#ifndef UTIL_ADVICE_CONTENTION_H
#define UTIL_ADVICE_CONTENTION_H

#include "util/view/type-view.h"

#define NO_CONTENDER UINT32_MAX

/* A thread. A set of threads is a u64 with a bit for each index in `threads`. */
struct contender {
	const struct profile_entry *entry; /* any of its own: for its ids and name */
	u64 key;
	u64 first_time, last_time;
	u64 concurrent; /* the other threads that used this memory at about the same time */
};

struct contended_field {
	const struct viewed_type *viewed;
	u32 member;
	u64 position, size;   /* in the line, or else in the type */
	u64 instance;	      /* where its instance starts, likewise; it may wrap below 0 */
	const char *variable; /* the global that it is in, or NULL */
	u64 users, writers;   /* sets of threads; writers are users too */
	u64 groups;	      /* the set of its type's affinity groups that use it */
	double weight, hitm;
	bool is_shared; /* its threads are known or likely to use the same instance */
	bool is_guess;	/* only guesses say that it is used */
};

/* A zeroed one is empty. */
struct contention {
	VEC(struct contender) threads;
	VEC(struct contended_field) fields;
	struct u64map field_ids;
};

/* The index of the thread with this key, added if it is new. NO_CONTENDER if there are too many. */
u32 contention__thread(struct contention *contention, u64 key, const struct profile_entry *entry);

/*
 * Count an access by a thread, in affinity group number `group`. Its field is the one with the
 * type, member and position of `wanted`, added if it is new. The pointer holds until the next call.
 */
struct contended_field *contention__use(struct contention *contention,
					const struct contended_field *wanted,
					const struct typed_access *access, u32 thread, u32 group);

/* Free its lists. */
void contention__deinit(struct contention *contention);

/* The threads that were concurrent with one that writes the field. */
u64 contention__against_writers(const struct contention *contention,
				const struct contended_field *field);

/* Whether one thread writes the field while another uses it. */
bool contention__is_true_sharing(const struct contention *contention,
				 const struct contended_field *field);

/* Whether writes to `written` take the line from a thread that wants only `other`. */
bool contention__is_false_sharing(const struct contention *contention,
				  const struct contended_field *written,
				  const struct contended_field *other);

/* Whether putting the two on one line might start false sharing. This errs towards yes. */
bool contention__must_stay_apart(const struct contention *contention,
				 const struct contended_field *written,
				 const struct contended_field *other);

#endif
