/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the data that an access moves says about the place that it is in. A free list is threaded
 * through dead objects with no variable of the link's type:
 *
 *	((struct link *)item)->next = free_links;	stores a `struct link *` at offset 0
 *	free_links = (struct link *)item;		claims that `item` is a link, but only later
 *
 * The live variable `item` is trusted more. But the store fits the type of `link.next` alone.
 */
#ifndef UTIL_INFER_CHOOSE_H
#define UTIL_INFER_CHOOSE_H

#include "util/infer/weigh.h"

/* infer__weigh(), where the data and the other accesses tell which cast is in use. */
bool infer__choose(struct inference *infer, struct term address, u32 size, u32 at,
		   struct choice *choice);
/* Whether the facts' `choice` for an access is one that no guess could better. */
bool infer__is_settled(const struct inference *infer, const struct access *access,
		       const struct choice *choice);

/*
 * Call before the first guess. From then on infer__choose() repeats the choices that are settled,
 * so a guess about one pointer cannot spoil a fact about another that it is merged with.
 */
void infer__settle(struct inference *infer);

/* Whether `claim` puts an access on a pointer of the very type that its data is known to have. */
bool infer__data_confirms(struct inference *infer, const struct access *access,
			  const struct claim *claim);
/* The member that a value is loaded from, or NULL. `holder`, if given, is set to its struct. */
const struct member *infer__loaded_member(struct inference *infer, const struct value *load,
					  struct type **holder);

#endif
