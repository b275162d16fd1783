/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events stand side by side. Only util/view/report/rows.c includes this. */
#ifndef UTIL_VIEW_REPORT_TABLES_H
#define UTIL_VIEW_REPORT_TABLES_H

#include "util/view/report/rows.h"

/* Fill in `view->tables`, with no rows yet. No event is in two tables. */
void report_view__plan_tables(struct report_view *view);

#endif
