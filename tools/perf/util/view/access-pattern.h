/* SPDX-License-Identifier: GPL-2.0-only */
/* In what order an instruction walks memory, from its code and its sampled addresses together. */
#ifndef UTIL_VIEW_ACCESS_PATTERN_H
#define UTIL_VIEW_ACCESS_PATTERN_H

#include "util/view/type-view.h"

/* For a recording that does not give it. */
#define USUAL_L2_SIZE (1 << 20)

enum pattern_kind {
	PATTERN_UNKNOWN,
	PATTERN_FIXED,
	PATTERN_SEQUENTIAL, /* it skips no cache line */
	PATTERN_STRIDED,
	PATTERN_INDEXED,
	PATTERN_CHASE,
	PATTERN_RANDOM,
};

struct access_pattern {
	enum pattern_kind kind;
	s32 stride;	  /* bytes in one iteration; 0 if that is not known */
	bool is_ordered;  /* the sampled addresses rise, or fall, as time goes on */
	bool is_steady;	  /* they advance at one speed, though they go round too often to be ordered
			   */
	bool stays_close; /* most are within half of L2's size of the one before */
	u64 sweep;	  /* bytes: the farthest that they went one way in a row, if ordered */
	/* The percent of each fetched line that one iteration or call may use; 0 if none is
	 * fetched. */
	double line_use;
};

/* Without PROFILE_ADDRESS_LOG or addresses, only the code speaks. It analyses the function. */
struct access_pattern access_site__pattern(const struct type_view *view,
					   const struct access_site *site);

/* Its stable name: "sequential", "pointer_chase". */
const char *pattern_kind__name(enum pattern_kind kind);

/* Append "strided by 256 bytes, using 12% of each line"; nothing if the pattern is unknown. */
void access_pattern__describe(const struct access_pattern *pattern, struct textbuf *text);

#endif
