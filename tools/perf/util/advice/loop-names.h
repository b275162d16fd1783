/* SPDX-License-Identifier: GPL-2.0-only */
/* The names that code inside a loop can use: from its source if that is there, else debug info. */
#ifndef UTIL_ADVICE_LOOP_NAMES_H
#define UTIL_ADVICE_LOOP_NAMES_H

#include "util/advice/remedy.h"
#include "util/advice/source-names.h"
#include "util/view/source-files.h"

struct loop_names {
	const struct survey *survey;
	const struct loop_scope *scope;
	enum data_language language;
	struct source_files files;
	const struct source_file *file;	    /* the loop's; NULL if it is missing or has changed */
	unsigned int first_line, last_line; /* of its function */
	struct loop_header header;
	const char *stepped; /* the array that the loop steps through, once it has been named */
	bool is_by_pointer;  /* that is the header's index itself: a pointer, or an iterator */
	VEC(struct stepped_load {
		u64 address;
		unsigned int line;
	}) loads;		/* in the order first asked for */
	text_list placeholders; /* what ARRAY1, ARRAY2 ... stand for */
};

/* The arguments must outlive it. All text is in the survey's arena. */
void loop_names__init(struct loop_names *names, const struct survey *survey,
		      const struct loop_scope *scope, enum data_language language);
/* Free the source. */
void loop_names__deinit(struct loop_names *names);

/*
 * The array that an instruction indexes, or a placeholder. `path` is what debug info calls it, or
 * NULL. With `is_stepped`, it is the one that the loop steps through.
 */
const char *loop_names__array(struct loop_names *names, struct object_address code,
			      const char *path, bool is_stepped);

/* The subscript of such a stepped array, if the index were `ahead`: "3 * (i + 8) + 1". */
const char *loop_names__subscript(struct loop_names *names, struct object_address code,
				  const char *array, const char *ahead);

#endif
