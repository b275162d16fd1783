/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An address as an expression over what is fixed in a trail's loop, what steps, and what is loaded.
 * What an inner loop carries round counts as its first value.
 */
#ifndef UTIL_ADVICE_ORIGIN_H
#define UTIL_ADVICE_ORIGIN_H

#include "util/advice/trail.h"

/* How a loaded value gives the next address. */
enum link_form {
	LINK_POINTER, /* it is the address, but for a constant */
	LINK_INDEX,   /* scaled, and added to a fixed base */
	LINK_HASH,    /* by any other arithmetic */
};

struct supply_link {
	struct object_address load;
	enum link_form form;
	s64 scale;	    /* LINK_INDEX: bytes for each unit of the value */
	s64 offset;	    /* the constant that is added, in bytes */
	bool may_be_unused; /* some iterations do not use that address, so it may be invalid */
};

/* From the simplest on. A sum is of the later kind of its two parts. */
enum origin_kind {
	ORIGIN_FIXED,
	ORIGIN_STEPS,
	ORIGIN_AHEAD, /* loaded from where something steps, so it can be known iterations ahead */
	ORIGIN_UNKNOWN
};

struct origin {
	enum origin_kind kind;
	struct supply_link links[MAX_SUPPLY_LINKS];
	u32 nr_links;
	u32 frame, insn; /* of the first link */
	bool is_guess;
	bool is_carried;  /* it was loaded in the iteration before */
	bool is_constant; /* as the first value of an index often is */
};

/* Of a term in one of the frames. The trail must be at a loop. */
struct origin trail__origin_of(const struct trail *trail, u32 frame, struct term term);
/* Set `may_be_unused` in its last link, whose address this instruction of a frame uses. */
void origin__note_use(struct origin *origin, const struct trail *trail, u32 frame, u32 insn);

#endif
