/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which threads use which fields of one piece of memory, and what that means for a pair of fields.
 * The memory is a cache line if samples have data addresses, and otherwise "the" instance of a
 * type.
 */
#ifndef UTIL_ADVICE_CONTENTION_H
#define UTIL_ADVICE_CONTENTION_H

#include "util/advice/affinity.h"

struct contender {
	const struct profile_entry *entry; /* any of its own: for its ids and name */
	u64 first_time, last_time;
	u64 rivals;   /* the other threads that could reach this memory at the same time */
	u64 siblings; /* those of them in its process, which in user code is all */
};

struct contended_field {
	const struct viewed_type *viewed;
	u32 member;
	u64 position, size; /* a data address, or else an offset in the type */
	u64 users, writers; /* sets of threads; writers are users too */
	u64 groups;	    /* the set of its type's groups that use it */
	u64 hitm;
	double weight;
	bool is_shared; /* its threads are likely to use the same instance */
};

struct contention {
	VEC(struct contender) threads;
	VEC(struct contended_field) fields;
};

/* One thread's use of one field. */
struct field_use {
	const struct profile_entry *entry;
	const struct viewed_type *viewed;
	const struct typed_access *access;
	u64 position;
	u32 group;
	bool writes;
	bool is_sampled; /* `entry` counts on this access, not just on its group */
	double weight;
};

/* Count a use. Start from a zeroed `contention`. */
void contention__add(struct contention *contention, const struct field_use *use);
/*
 * After the last use, work out which threads ran at the same time. A HITM proves that they did,
 * whatever their samples' times.
 */
void contention__finish(struct contention *contention);
/* Free its lists. */
void contention__deinit(struct contention *contention);

/* A finished contention for one type, from the code that each thread ran: it needs no addresses. */
void contention__init_from_groups(struct contention *contention, const struct type_view *view,
				  const struct viewed_type *viewed,
				  const struct affinity_groups *groups);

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

/* Entries with the same value can reach the same memory at the same address. */
u64 profile_entry__address_space(const struct profile_entry *entry);

#endif
