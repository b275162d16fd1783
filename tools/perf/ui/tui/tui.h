/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interactive views, as commands see them. Each takes over the terminal until the user leaves,
 * and returns the exit status. What the user looks at next is not known beforehand, so the TUI
 * takes a whole profile, and asks util/view/ for each view when a key calls for it.
 */
#ifndef UI_TUI_TUI_H
#define UI_TUI_TUI_H

#include "lib/cli/message.h"
#include "lib/cli/terminal.h"
#include "ui/code-options.h"
#include "util/advice/sharing.h"
#include "util/view/report/rows.h"
#include "util/view/type-view.h"

/* In place of an exit status: the terminal was left alone, and the text output can say why. */
#define TUI_NOTHING_TO_SHOW (-1)

struct tui_request {
	struct profile *profile;
	const struct code_options *code; /* -n, --group and the like hold for all screens */
	const struct terminal *terminal;
};

/* What the profile needs for zooming into a thread, and for advice. */
#define TUI_DETAILS SHARING_DETAILS

/* `perf annotate`: each function, or each that is named `symbol`, the hottest first. */
int tui__annotate_code(const struct tui_request *request, const char *symbol);

/* `perf annotate --data-type`. `pattern` is as in `struct type_view_options`. */
int tui__annotate_types(const struct tui_request *request, const char *pattern);

/* `perf report`. The profile must have the format's details and TUI_DETAILS. */
int tui__report(const struct tui_request *request, const struct report_format *format,
		const struct report_view_options *options,
		const struct call_graph_options *call_graph);

#endif
