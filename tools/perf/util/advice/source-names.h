/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the text of a loop calls its arrays, its index and its end. Debug info names a value by any
 * variable that holds it, which may be an inlined accessor's `this`, or a caller's. Code that is to
 * be pasted into the loop needs the loop's own words.
 *
 * This matches common shapes on one line, and is no parser. All text is in `arena`.
 */
#ifndef UTIL_ADVICE_SOURCE_NAMES_H
#define UTIL_ADVICE_SOURCE_NAMES_H

#include "lib/arena.h"
#include "lib/vec.h"

/* `prob->x[i]`: the array is "prob->x", and the index "i". */
struct subscript {
	const char *array, *index;
};

typedef VEC(struct subscript) subscript_list;

/* Append those of a line, from left to right. Of `rows[i][j]` only the first counts. */
void source__find_subscripts(const char *line, subscript_list *list, struct arena *arena);

/* What a loop's first line says. Each is NULL or 0 if it does not. */
struct loop_header {
	const char *index;
	const char *end;   /* the index stays below it */
	const char *range; /* the container that it takes the elements of */
	u16 step;	   /* of the index, if it is written as a number */
};

/* Of a `for` in C, C++, Go or Rust. */
struct loop_header source__read_loop(const char *line, struct arena *arena);

/* The length of the identifier that starts a text; 0 if none does. */
size_t source__name_length(const char *text);
/* The identifier that ends a text: "x" of "prob->x". It is "" if none does. */
const char *source__last_name(const char *text);
/* Where `words` stands in `text` and is no part of a longer identifier; else NULL. */
const char *source__mentions(const char *text, const char *words);

#endif
