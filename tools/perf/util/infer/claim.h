/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The terms of the inference.
 *
 * A claim is a sentence about one value of util/flow/: "it points `offset` bytes into a `type`".
 * Its evidence is where that sentence comes from: a variable, a member, a prototype. A claim is a
 * fact if it follows from the debug info and the meaning of the instructions. It is a guess if it
 * rests on a habit of programmers, such as "no other struct fits", or follows from a claim that
 * does.
 */
#ifndef UTIL_INFER_CLAIM_H
#define UTIL_INFER_CLAIM_H

#include "util/access.h"
#include "util/limits.h"
#include "util/types/field.h"

/* The evidence for a claim, in more detail than users see. */
enum origin {
	ORIGIN_VARIABLE,
	ORIGIN_PARAMETER, /* by the calling convention */
	ORIGIN_STACK_VARIABLE,
	ORIGIN_GLOBAL,
	ORIGIN_CURRENT,
	ORIGIN_MEMBER,
	ORIGIN_VIRTUAL_BASE,
	ORIGIN_RESULT,
	ORIGIN_ARGUMENT,
	ORIGIN_STORED,
	ORIGIN_RETURNED,
	ORIGIN_GUESS,
	NR_ORIGINS,
};

struct origin_text {
	u8 evidence;
	bool has_place; /* the explanation ends with the claim's instruction */
	/* An explanation is `reason`, then `before_name` and the claim's name, or else `no_name`.
	 */
	const char *reason, *before_name, *no_name;
};

extern const struct origin_text origins[NR_ORIGINS];

/* How far a claim can be relied on at one instruction. */
enum trust {
	TRUST_NONE,
	TRUST_ELSEWHERE, /* it is made on another path, which may be a cast to something else */
	TRUST_LATER,	 /* it is made at a place that is only reached from here */
	TRUST_EARLIER,	 /* it is made on every path to here, or where the value is defined */
	TRUST_LIVE,	 /* a variable holds the value right here */
};

/* A value points `offset` + n * `stride` bytes into a `type`, for some n. */
struct claim {
	struct type *type; /* NULL: into `region`, whose variables are looked up by offset */
	s64 offset;
	s64 stride;
	const char *name;	       /* of the variable or function that it comes from */
	const struct heuristic *guess; /* NULL for a fact; else the guess that it follows from */
	u32 region;		       /* a value */
	u32 insn;		       /* where it comes from */
	u16 depth;		       /* of the variable's scope */
	u8 origin;
	u8 trust;
	u8 support; /* how many other pieces of evidence say the same */
	u8 storage;
	bool is_unconfirmed; /* a guess from one field alone: nothing is derived from it */
	bool is_spill; /* it is about a slot that a variable shares with whatever else is spilled */
	bool is_one_arm;    /* it was loaded from a union of pointers to several types */
	bool may_be_number; /* it was loaded from a union, which may hold no pointer at all */
	bool is_choice;	    /* its stride is only the distance between two members: `c ? &a : &b` */
	bool is_either; /* and it is at `offset` or just one stride on: `c ? p->left : p->right` */
	bool is_spread; /* it was stated of a merge that the value flows into */
	bool in_array;	/* there are more of the type before and after */
	bool is_single; /* there are not: it is a variable */
};

struct claims {
	u32 len;
	struct claim items[MAX_CLAIMS];
};

/* How many of its bytes are in use. */
static inline size_t claims__size(const struct claims *claims)
{
	return offsetof(struct claims, items) + claims->len * sizeof(struct claim);
}

/* A claim that a value points to the start of a `pointee`, made at instruction `insn`. */
struct claim claim__to(struct type *pointee, enum origin origin, const char *name, u32 insn);
/* A claim that a value points to a variable of this type, or to the first element of an array. */
struct claim claim__of_variable(struct type *type, enum origin origin, const char *name);
/* Allow for some multiple of `stride` being added. Whole elements make it a claim about an array.
 */
void claim__add_stride(struct claim *claim, u64 stride);
/* False for a vtable, and for a function, of which ELFv1 code reads a descriptor. */
bool claim__is_data(const struct claim *claim);
/* Whether `inner` says nothing that `outer` does not: its type is `outer`'s, or a member of that.
 */
bool claim__covers(const struct claim *outer, const struct claim *inner);
/* Where in the claim's type an access of `size` bytes falls, and how well it fits there. */
enum fit claim__place(const struct claim *claim, u32 size, struct placement *placement);
/* Add a copy. Of two that say the same, the more trusted stays; of too many, the least trusted
 * goes. */
void claims__add(struct claims *claims, const struct claim *claim);

/* Whether it is about a struct or union. */
static inline bool claim__is_aggregate(const struct claim *claim)
{
	return claim->type && type__is_aggregate(claim->type);
}

/* Whether it is about an array, and its constant part leads out of the first element. */
static inline bool claim__is_in_other_element(const struct claim *claim)
{
	return claim->in_array && (u64)claim->offset >= (u64)type__size(claim->type);
}

/* Whether it is too weak to answer by itself, and is left for a heuristic to take up. */
static inline bool claim__is_doubtful(const struct claim *claim)
{
	return claim->is_one_arm || (claim->trust == TRUST_ELSEWHERE && claim__is_aggregate(claim));
}

#endif
