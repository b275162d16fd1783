/* SPDX-License-Identifier: GPL-2.0-only */
/* The call graph under a row of a report, in upstream's text. */
#ifndef UI_STDIO_CALL_GRAPH_H
#define UI_STDIO_CALL_GRAPH_H

#include "ui/stdio/table-line.h"
#include "util/view/report/rows.h"

/* Print the row's graph for the table's first event, in the style and to the file of `line`. */
void call_graph__print(const struct report_view *view, const struct report_table *table,
		       const struct report_row *row, const struct call_graph_options *options,
		       struct table_line *line);

#endif
