/* SPDX-License-Identifier: GPL-2.0-only */
/* What `annotate --data-type` says when it has nothing to show. */
#ifndef CMD_NO_TYPES_H
#define CMD_NO_TYPES_H

#include "util/view/type-view.h"

/* Say why the view shows no type, and return a failing exit status. */
int type_view__explain_empty(const struct type_view *view);

#endif
