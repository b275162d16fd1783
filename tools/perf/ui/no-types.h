/* SPDX-License-Identifier: GPL-2.0-only */
/* What `annotate --data-type` says when it has nothing to show. */
#ifndef UI_NO_TYPES_H
#define UI_NO_TYPES_H

#include "util/view/type-view.h"

/* Print why the view shows no type, and give a failing exit status. */
int type_view__explain_empty(const struct type_view *view);

#endif
