/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interactive views, as commands see them. Each takes over the terminal until the user leaves,
 * and gives the exit status.
 */
#ifndef UI_TUI_TUI_H
#define UI_TUI_TUI_H

#include "builtin.h"
#include "ui/code-options.h"
#include "util/profile/call-graph.h"
#include "util/profile/type-view.h"

/* In place of an exit status: the terminal was left alone, and the text output can say why. */
#define TUI_NOTHING_TO_SHOW (-1)

struct tui_request {
	struct profile *profile;
	struct code_options code; /* -n, --group and the like hold for all screens */
	bool in_color;
};

/*
 * Whether to use the TUI. By default it is used on a capable terminal, unless `config_key` is off
 * or the command was asked for something that only text has. Warns if `asked` cannot be met.
 */
bool tui__is_wanted(const struct perf_context *context, const char *config_key, bool asked,
		    bool wants_text);

/* `perf annotate`: the hottest function first. */
int tui__annotate_code(const struct tui_request *request);

/* `perf annotate --data-type`. `pattern` is as in `struct type_view_options`. */
int tui__annotate_types(const struct tui_request *request, const char *pattern);

/* `perf report` */
int tui__report(const struct tui_request *request, const struct report_format *format,
		const struct report_view_options *options,
		const struct call_graph_options *call_graph);

#endif
