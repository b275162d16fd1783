/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps the process alive when a file is cut short under its mapping, as `cp NEW FILE` does.
 *
 * Touching a mapped page past a file's end raises SIGBUS. A handler puts zeros in place of the
 * whole mapping and marks its guard, so the reader runs on to its next check.
 *
 * The process may be another program's, with us as a library. So the handler is installed only
 * while a guard exists, and passes every other SIGBUS on. Safe on any thread.
 */
#ifndef LIB_MAP_GUARD_H
#define LIB_MAP_GUARD_H

#include <sys/queue.h>

#include "lib/base.h"

struct map_guard {
	void *bytes;
	size_t size;
	bool has_faulted;
	LIST_ENTRY(map_guard) others;
};

/* Guard a private mapping of a file. The guard must not move until it is ended. */
void map_guard__init(struct map_guard *guard, void *bytes, size_t size);
/* End it, before the bytes are unmapped. Nothing happens to one that is zeroed or has ended. */
void map_guard__deinit(struct map_guard *guard);
/* Whether its bytes have been replaced by zeros. It remembers that after it has ended. */
bool map_guard__has_faulted(const struct map_guard *guard);

#endif
