/* SPDX-License-Identifier: GPL-2.0-only */
/* One struct's layout today, a new one that is being worked out, and what that must respect. */
#ifndef UTIL_ADVICE_PROPOSAL_H
#define UTIL_ADVICE_PROPOSAL_H

#include "util/advice/line-cost.h"
#include "util/advice/sharing.h"
#include "util/view/footprint.h"

/* Scores that differ by less than this are equal. */
#define SCORE_ROUNDING_ERROR 1e-9

struct layout_kind;

struct piece_pair {
	u32 a, b;
};

struct proposal {
	const struct type_view *view;
	const struct viewed_type *viewed;
	const struct affinity_groups *groups;
	const struct sharings *sharings; /* of the whole profile */
	bool is_shared;			 /* one of those is costly, and on this type */
	bool has_threads;   /* one wrote an instance while another used one, perhaps not the same */
	bool has_processes; /* those were of different processes */
	u32 nr_header_members; /* that stay first, since other types start with them too */
	bool has_footprint;
	struct footprint footprint;
	struct pieces pieces;
	struct line_cost cost;
	VEC(struct piece_pair) apart; /* they may not come to share a cache line */
	struct u64map apart_set;      /* the same pairs, for looking one up */
	struct arrangement today, proposed;
	struct arrangement cold_half; /* what moves to a second struct; empty unless it is split */
	bool links_halves; /* the hot half points to the cold one, and is not its twin by index */

	const char *why_fixed;		  /* why its members cannot be moved; else NULL */
	const char *remedy;		  /* the kind of the first that serves it, or NULL */
	const char *why_no_remedy;	  /* NULL if it has one, or has no hot visit */
	bool is_edited;			  /* a remedy changes the type, so no other may */
	const struct layout_kind *layout; /* what made `proposed`, once that is the advice */
};

/* Start with today's layout, and no pairs apart. It must not move, and the arguments outlive it. */
void proposal__init(struct proposal *proposal, const struct type_view *view,
		    const struct viewed_type *viewed, const struct affinity_groups *groups,
		    const struct sharings *sharings);
/* Free what that allocated. */
void proposal__deinit(struct proposal *proposal);

/*
 * Whether a smaller instance could bring different threads' instances onto one line. An array with
 * one padded element for each thread looks like any other, unless its addresses show that it is
 * large.
 */
bool proposal__size_may_part_threads(const struct proposal *proposal);

/* Whether these are the samples whose type could not be found. */
static inline bool viewed_type__is_unknown(const struct viewed_type *viewed)
{
	return viewed->type->is_pseudo && viewed->sites.len && viewed->sites.items->access->failure;
}

/* The percent of the profile that so much of the type's weight is. */
static inline double proposal__percent_of_profile(const struct proposal *proposal, double weight)
{
	return type_view__share(proposal->view, proposal->viewed) *
	       viewed_type__share(proposal->viewed, &(struct tally){ .weight = weight }) / 100;
}

/* Whether a remedy may change its layout. */
static inline bool proposal__is_open(const struct proposal *proposal)
{
	return !proposal->why_fixed && !proposal->is_edited && !proposal->is_shared;
}

/* Whether it may become two structs: no piece must stay where it is, or apart from another. */
bool proposal__can_divide(const struct proposal *proposal);
/* Make `proposed` of the pieces that `is_hot` marks, and `cold_half` of the rest. */
void proposal__divide(struct proposal *proposal, const bool *is_hot);

/* The size of the new layout, or of its hot half with any pointer to the cold one. */
u64 proposal__size_after(const struct proposal *proposal);

/* The new layout as C or C++, in `arena`; NULL if it cannot be written. */
const char *proposal__declare(const struct proposal *proposal, struct arena *arena);

/* Whether the type of an access that makes a member hot, or of its sharing, is a guess. */
bool proposal__rests_on_guess(const struct proposal *proposal);

/*
 * Record that the pieces which hold two members must stay on different lines. False if they cannot
 * be parted: they are one piece, or one of them is the whole type.
 */
bool proposal__keep_apart(struct proposal *proposal, u32 member_a, u32 member_b);
/* Whether that was recorded for two pieces, in either order. */
bool proposal__must_be_apart(const struct proposal *proposal, u32 a, u32 b);

/*
 * A score for an arrangement; lower is better. It is infinite if the arrangement does harm: it is
 * larger, joins pieces that must be apart, or is worse than `today` in any of the three counts.
 */
double proposal__score(const struct proposal *proposal, struct lines_touched today,
		       const struct arrangement *arrangement);

/* The cache lines that an affinity group touches, as a weighted mean over the hot groups. */
double proposal__lines_per_group(const struct proposal *proposal,
				 const struct arrangement *arrangement);

/* The cache lines that the hot code touches for each element, when it walks an array. */
double proposal__lines_per_element(const struct proposal *proposal,
				   const struct arrangement *arrangement);

#endif
