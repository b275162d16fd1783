/* SPDX-License-Identifier: GPL-2.0-only */
/* What a reader should know before following advice on a type, or about what it could not tell. */
#ifndef UTIL_ADVICE_CAUTIONS_H
#define UTIL_ADVICE_CAUTIONS_H

#include "util/advice/proposal.h"

typedef VEC(const char *) caution_list;

/* Append those that apply, the weightiest first. Each is static, or in `arena`. */
void cautions__list(caution_list *cautions, const struct proposal *proposal, bool advises_change,
		    struct arena *arena);

#endif
