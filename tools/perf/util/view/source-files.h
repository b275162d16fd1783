/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of source files, each read once. A zeroed `struct source_files` is ready. */
#ifndef UTIL_VIEW_SOURCE_FILES_H
#define UTIL_VIEW_SOURCE_FILES_H

#include "lib/strpool.h"

#define SOURCE_FILE_NEWER "is newer than its binary, so the lines shown may be the wrong ones"

struct object;

struct source_file {
	const char *path;	 /* where it was looked for; printable */
	const char *problem;	 /* why it could not be read, or NULL */
	VEC(const char *) lines; /* as in the file, with no line ending; line 1 is item 0 */
	s64 modified_at;
	bool is_newer; /* than an object that it was opened for */
};

struct source_files {
	/* As objdump has them: drop that many leading folders, and put the prefix in front. */
	const char *prefix;
	unsigned int prefix_strip;

	VEC(struct source_file *) files; /* in the order first asked for */
	struct u64map by_path;
	struct strpool paths;
	struct arena arena;
};

/* Free every file that was opened. */
void source_files__deinit(struct source_files *files);

/* `path` is as the object's debug info has it. Never NULL: an unreadable file has no lines. */
const struct source_file *source_files__open(struct source_files *files,
					     const struct object *object, const char *path);

/* A line, printable and with its tabs expanded, in `arena`. NULL if there is no such line. */
const char *source_file__line(const struct source_file *file, unsigned int number,
			      struct arena *arena);

#endif
