/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events stand side by side. Only util/profile/report-view.c includes this. */
#ifndef UTIL_PROFILE_REPORT_TABLES_H
#define UTIL_PROFILE_REPORT_TABLES_H

#include "util/profile/report-view.h"

/* Fill in `view->tables`, with no rows yet. No event is in two tables. */
void report_view__plan_tables(struct report_view *view);

#endif
