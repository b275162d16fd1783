/* SPDX-License-Identifier: GPL-2.0-only */
/* The way to an owner as source would spell it: `shop->orders[].customer->name[]`. */
#ifndef UTIL_OWNER_PATH_H
#define UTIL_OWNER_PATH_H

#include "util/owner/trace.h"

/* Of a finding that has an owner. It takes further traces, and is in their arena. */
const char *path__spell(struct trace *trace, struct finding found);

#endif
