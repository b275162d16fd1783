/* SPDX-License-Identifier: GPL-2.0-only */
/* Files by build id from the servers of $DEBUGINFOD_URLS, through libdebuginfod. */
#ifndef UTIL_OBJECT_DEBUGINFOD_H
#define UTIL_OBJECT_DEBUGINFOD_H

#include "util/object/build-id.h"

/* Whether any server is named. If none is, nothing is ever asked. */
bool debuginfod__is_enabled(void);

/*
 * Fetch the "executable" or the "debuginfo" of a build, and give its path in the client's cache, to
 * be freed. NULL if there is none. `*failure` is set, to a cause and a remedy, only if a server did
 * not say whether it has the file.
 */
char *debuginfod__fetch(const char *kind, const struct build_id *id, struct error *failure);

#endif
