/* SPDX-License-Identifier: GPL-2.0-only */
/* Where each function of an object is called from, for samples that have no call chain. */
#ifndef UTIL_OWNER_CALL_SITES_H
#define UTIL_OWNER_CALL_SITES_H

#include "util/object/object.h"

struct call_sites;

/* The code is read only at the first question. The object must outlive the result. */
struct call_sites *call_sites__create(struct object *object);
/* Takes NULL. */
void call_sites__destroy(struct call_sites *sites);

/*
 * Store the ends of all calls and tail calls of a function, and return how many. 0 if there are
 * more than `limit`, or if it may be called in other ways. From any thread.
 */
size_t call_sites__find(struct call_sites *sites, const struct symbol *function,
			u64 *return_addresses, size_t limit);

#endif
