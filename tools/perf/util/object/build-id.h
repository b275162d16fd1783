/* SPDX-License-Identifier: GPL-2.0-only */
/* Build ids: what ties a recording to a binary, and a binary to its debug file. */
#ifndef UTIL_OBJECT_BUILD_ID_H
#define UTIL_OBJECT_BUILD_ID_H

#include "lib/cursor.h"
#include "util/object/object.h"

struct build_id_text {
	char hex[2 * BUILD_ID_MAX + 1];
};

/* An id with these bytes. A longer one is cut to BUILD_ID_MAX, as perf records it. */
struct build_id build_id__of_bytes(const void *bytes, size_t size);
/* The id among ELF notes, or one of size 0. */
struct build_id build_id__of_notes(struct cursor notes);
/* Whether two ids are the same. Old recordings pad short ids with zeros, so those do not count. */
bool build_id__equal(const struct build_id *a, const struct build_id *b);
/* In hex; "none" for an id of size 0. */
struct build_id_text build_id__text(const struct build_id *id);

#endif
