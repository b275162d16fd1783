/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The interactive views, as commands see them. Each takes over the terminal until the user leaves,
 * and gives the exit status.
 */
#ifndef UI_TUI_TUI_H
#define UI_TUI_TUI_H

#include "builtin.h"
#include "ui/code-options.h"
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
#define TUI_DETAILS (PROFILE_THREAD | PROFILE_COMM)

/*
 * Settle `*use_tui`, which comes as --tui left it. By default the TUI is used on a capable
 * terminal, unless `config_key` is off or one of `text_flags` (which end in NULL) was given. Gives
 * 0, or an exit status after saying that one of those does not go with --tui.
 */
int tui__choose(const struct perf_context *context, const struct option_parser *parser,
		const char *config_key, const char *const *text_flags, bool *use_tui);

/* `perf annotate`: each function, or each that is named `symbol`, the hottest first. */
int tui__annotate_code(const struct tui_request *request, const char *symbol);

/* `perf annotate --data-type`. `pattern` is as in `struct type_view_options`. */
int tui__annotate_types(const struct tui_request *request, const char *pattern);

/* `perf report` */
int tui__report(const struct tui_request *request, const struct report_format *format,
		const struct report_view_options *options,
		const struct call_graph_options *call_graph);

#endif
