/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A type view seen by owner: each member or variable that samples were traced to, and the types
 * that they touched. Tallies are those of the type view.
 */
#ifndef UTIL_VIEW_OWNERS_H
#define UTIL_VIEW_OWNERS_H

#include "util/view/type-view.h"

/* An owner's samples on one type. */
struct owned_type {
	const struct viewed_type *viewed;
	struct tally tally;
	u32 member; /* of its hottest instruction */
	bool is_behind;
};

struct viewed_owner {
	const struct owner *owner; /* of one of its entries that is behind it, if any is */
	const char *label;	   /* "Shop.prices", or for a local variable "buffer (parse)" */
	struct tally tally;
	struct tally behind;	      /* the part of that which is not in the owner itself */
	u64 guessed;		      /* samples whose owner is a guess */
	VEC(struct owned_type) types; /* hottest first */
	VEC(const struct profile_entry *) entries;
};

struct owner_view {
	struct type_view *types;
	/* Hottest first. It has "(unknown)", but nothing that is no data, such as stack operations.
	 */
	VEC(struct viewed_owner) owners;
	/* Structs that have no samples in them, but some behind a member, and pass the options. */
	VEC(struct viewed_type) untouched;
	struct u64map by_member;
};

/* It is empty unless the profile has PROFILE_OWNERS. The type view must outlive it. */
void owner_view__init(struct owner_view *view, struct type_view *types);
void owner_view__deinit(struct owner_view *view);

/* The owner that a member is, if any samples are behind it; else NULL. `view` may be NULL. */
const struct viewed_owner *owner_view__behind(const struct owner_view *view,
					      const struct data_type *type, u32 member);
/* A tally's percent of the profile, by weight. */
double owner_view__share(const struct owner_view *view, const struct tally *tally);
/* Whether it passes the options' percent limit and, as a member of such a type, their pattern. */
bool owner_view__shows(const struct owner_view *view, const struct viewed_owner *owner);
/* Whether enough lies behind owners that their list says more than the list of types. */
bool owner_view__is_telling(const struct owner_view *view);

/* Append "long int 40.10%, struct node 2.00% and 3 more", of the types behind an owner. */
void owner_view__describe_behind(const struct owner_view *view, const struct viewed_owner *owner,
				 struct textbuf *text);

/* Append the owner as `label` has it. */
void owner__add_label(const struct owner *owner, struct textbuf *text);

/* The samples of a profile whose owner is unknown for one reason. */
struct ownerless {
	const struct failure_text *failure;
	const struct profile_entry *busiest;
	u64 samples;
};

/* The commonest reasons, up to `limit`; returns how many. 0 if unknown types explain them all. */
size_t profile__find_ownerless(const struct profile *profile, struct ownerless *reasons,
			       size_t limit, u64 *total);

/*
 * Whether most samples that have a type have a scalar or a standard library's, so that owners would
 * say more. It goes by names, and costs no analysis.
 */
bool profile__wants_owners(const struct profile *profile);

#endif
