/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The store of claims: stating one, and gathering those about a term.
 *
 * An address in the object, its thread-local block or the stack is first only a claim about a
 * region, with no type. It is resolved to a variable as late as possible, because code reaches
 * several variables from one base and adds their offsets last.
 */
#ifndef UTIL_INFER_STATEMENTS_H
#define UTIL_INFER_STATEMENTS_H

#include "util/infer/frame.h"

/* State that `term` is as `claim` says. Gives the statement's index, or NO_INDEX if it is dropped.
 */
u32 infer__state(struct inference *infer, struct term term, struct claim claim);
/* Replace `claims` by those about a term, trusted as at instruction `at`. Regions stay unresolved.
 */
void infer__gather(struct inference *infer, struct term term, u32 at, struct claims *claims);
/* The same with regions resolved, and only claims within whose type the term may point. */
void infer__gather_reaching(struct inference *infer, struct term term, u32 at,
			    struct claims *claims);

/* Whether a term is an address in a region; if so, `region` is set to that claim. */
bool infer__region_of(const struct inference *infer, struct term term, struct claim *region);
/* Add to `claims` the variables that a region's address is in at instruction `at`. */
void infer__resolve_region(struct inference *infer, const struct claim *region, u32 at,
			   struct claims *claims);
/* The statements about a value, latest first. */
#define for_each_statement(each, infer, id)                                                        \
	for (struct statement *each =                                                              \
		     (infer)->known[id].statements ?                                               \
			     &(infer)->statements.items[(infer)->known[id].statements - 1] :       \
			     NULL;                                                                 \
	     each; (each) = (each)->next ? &(infer)->statements.items[(each)->next - 1] : NULL)

#endif
