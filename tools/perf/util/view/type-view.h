/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile seen by data type: each sampled type, the counts on each of its members, and the
 * instructions behind them. The text, the layout, the advice, JSON, HTML and the TUI all show this
 * one model, and add up nothing themselves.
 *
 * A view covers a run of the profile's events. Every `counts` in it is an array with one item for
 * each of them. A sample counts once: on one member, and so on that member's ancestors.
 */
#ifndef UTIL_VIEW_TYPE_VIEW_H
#define UTIL_VIEW_TYPE_VIEW_H

#include "lib/arena.h"
#include "util/profile/profile.h"

/* Declares `child`, the index of each member directly inside member `parent` in turn. */
#define for_each_inner_member(child, type, parent)                                                 \
	for (u32 child = (parent) + 1; (child) < (type)->members[parent].end;                      \
	     (child) = (type)->members[child].end)

struct access_counts {
	struct sample_counts all;
	/* These three add up to `all.samples`. A plain read-modify-write is a store. */
	u64 loads, stores, atomics;
};

/*
 * `weight` ranks things across events whose periods cannot be added. It is in samples: each event's
 * samples, shared out by period.
 */
struct tally {
	struct access_counts *counts;
	double weight;
};

/* One instruction, with one answer. */
struct access_site {
	const struct typed_access *access;
	struct object_address code;	   /* of the instruction that made the access */
	const struct profile_place *place; /* in the same function: its symbol and names */
	struct tally tally;
	VEC(const struct profile_entry *) entries;
};

struct viewed_member {
	struct tally tally; /* with its descendants */
	/*
	 * Samples that count on another member but touch this one too, or may: the rest of a pair
	 * or a wide copy, and the arms of a union that could not be told apart.
	 */
	struct tally also;
};

struct viewed_type {
	const struct data_type *type;
	struct viewed_member *members; /* as in `type`; member 0 has the type's totals */
	VEC(struct access_site) sites; /* hottest first */
	VEC(const char *) objects;     /* paths, of the hottest site first */
	bool is_shown;		       /* it passes the options, and is no pseudo type */
};

struct type_view_options {
	u32 first_event, nr_events;
	const char *pattern;  /* a name, tag, typedef or glob; NULL shows every type */
	double percent_limit; /* of the profile for a type, and of its type for a member */
	bool by_object;	      /* as upstream: a type once for each object, ranked by one event */
	bool skip_empty;      /* leave out events with no samples */
	bool unfolded;	      /* a layout lists every cold member */
};

struct type_view {
	struct profile *profile;
	struct type_view_options options;
	VEC(const struct profile_event *) events;
	VEC(struct viewed_type) types; /* all of them, hottest first */
	size_t nr_shown;
	size_t leading_event; /* in `events`: the one that ranks types under `by_object` */
	struct arena arena;
};

/* Sort the entries into types. The profile must have PROFILE_TYPES, and outlive the view. */
struct type_view *type_view__create(struct profile *profile,
				    const struct type_view_options *options);
/* Free it, with its tallies and hot spots. NULL is allowed. */
void type_view__destroy(struct type_view *view);

/* An empty tally that lives as long as the view. */
struct tally type_view__new_tally(struct type_view *view);
/* Add `more` to `sum`. Both must be this view's. */
void type_view__add_tally(const struct type_view *view, struct tally *sum,
			  const struct tally *more);

/* Add an entry of one of the view's events to a tally. */
void type_view__add_entry(const struct type_view *view, struct tally *sum,
			  const struct profile_entry *entry);
/* A type with no samples, to be laid out like one of the view's. It lives as long as the view. */
struct viewed_type type_view__untouched_type(struct type_view *view, const struct data_type *type);

/* A tally's percent of one of the view's events, by period. */
double type_view__percent_of_profile(const struct type_view *view, const struct tally *tally,
				     size_t event);
/* A tally's percent of its type in one of the view's events, by period. */
double viewed_type__percent(const struct viewed_type *viewed, const struct tally *tally,
			    size_t event);

/* A type's percent of the profile, by weight, so over all of the view's events. */
double type_view__share(const struct type_view *view, const struct viewed_type *viewed);
/* Likewise of any tally. */
double type_view__share_of_tally(const struct type_view *view, const struct tally *tally);
/* A tally's percent of its type, by weight. Only `tally->weight` is read. */
double viewed_type__share(const struct viewed_type *viewed, const struct tally *tally);

/* The sum over the view's events. Its period means nothing unless there is only one. */
struct access_counts type_view__sum(const struct type_view *view, const struct tally *tally);

/* The weight of an entry of one of the view's events. */
double type_view__weigh(const struct type_view *view, const struct profile_entry *entry);

/* Whether a member reaches the percent limit. Member 0 always does. */
bool type_view__shows_member(const struct type_view *view, const struct viewed_type *viewed,
			     u32 member);

/* Whether to list a member's children. An array's are listed only if they have samples. */
bool viewed_type__opens(const struct viewed_type *viewed, u32 member);

/*
 * Whether the code behind a member is worth listing: it has 1% of its type's samples, and they are
 * not just those of its children.
 */
bool viewed_type__is_hot_field(const struct viewed_type *viewed, u32 member);

/* Whether any of its samples has a latency or a data source. */
bool type_view__has_memory_events(const struct type_view *view);

/* In cycles, over the samples that have one; 0 if none has. */
static inline double sample_counts__mean_latency(const struct sample_counts *counts)
{
	return counts->with_latency ? (double)counts->latency / (double)counts->with_latency : 0;
}

/*
 * Append the share of the samples that went beyond L2: "4.0%", or nothing if none has a level.
 * Those that only missed L1 may have gone there or not, which makes it a range: "4-90%".
 */
void sample_counts__describe_beyond_l2(const struct sample_counts *counts, struct textbuf *text);

/* Whether no sampled access touches it. */
static inline bool viewed_member__is_cold(const struct viewed_member *member)
{
	return member->tally.weight == 0 && member->also.weight == 0;
}

/* Whether a site counts on a member or one of its descendants, or touches it besides. */
bool access_site__touches(const struct access_site *site, u32 member);

enum hot_spot_kind {
	HOT_FUNCTIONS,
	HOT_LINES,
	HOT_INSTRUCTIONS,
};

/* The sites of one function, source line or instruction. */
struct hot_spot {
	const char *name;		/* "walk", "list.c:12", "walk+0x1c" */
	const struct access_site *site; /* the hottest */
	struct tally tally;
};

struct hot_spots {
	struct hot_spot *items; /* hottest first; they live as long as the view */
	size_t len;
};

/* The code that touches a member. HOT_LINES leaves out code that has no line table. */
struct hot_spots type_view__hot_spots(struct type_view *view, const struct viewed_type *viewed,
				      u32 member, enum hot_spot_kind kind);

/* How many to show a reader: the first, and up to two more that each have 1% of the type. */
size_t hot_spots__count_notable(struct hot_spots spots, const struct viewed_type *viewed);

#endif
