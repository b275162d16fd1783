/* SPDX-License-Identifier: GPL-2.0-only */
/* A prefetch as source code, in the language and the names of its loop. */
#ifndef UTIL_ADVICE_REMEDIES_PREFETCH_CODE_H
#define UTIL_ADVICE_REMEDIES_PREFETCH_CODE_H

#include "util/advice/remedy.h"

/* Whether source can follow the visit's links. It cannot go inside a library's map, for one. */
bool prefetch__can_write(const struct survey *survey, const struct visit *visit);

/* Set the remedy's code, edit and risk, for such visits of one loop. */
void prefetch__write(const struct survey *survey, const visit_list *visits, struct remedy *remedy);

#endif
