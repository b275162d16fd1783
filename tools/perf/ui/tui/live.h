/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The report's screen for `perf top`. The command owns the loop: it brings new profiles, and asks
 * for keys to be handled when there are some.
 */
#ifndef UI_TUI_LIVE_H
#define UI_TUI_LIVE_H

#include "ui/tui/tui.h"

struct tui_live;

/* What the user has asked of the command. */
struct live_controls {
	bool is_paused; /* bring no new profile */
	bool forgets;	/* show only the samples since the last one */
	bool has_quit;
	bool has_ended; /* set by the command: no new profile will come */
};

/*
 * Take the terminal, and show the request's profile. The format, and the options that the request
 * points to, must outlive the result. NULL, after saying why, on failure.
 */
struct tui_live *tui_live__create(const struct tui_request *request,
				  const struct report_format *format,
				  const struct report_view_options *options,
				  const struct call_graph_options *call_graph);
/* Give the terminal back. NULL is allowed. */
void tui_live__destroy(struct tui_live *live);

/*
 * Show a new profile, with the cursor on the row that it was on. The last profile must still exist
 * during the call, unless tui_live__drop_profile() came since.
 */
void tui_live__show(struct tui_live *live, struct profile *profile,
		    const struct report_view_options *options);
/* Let go of the profile and of any zoom into it. Only the two functions above may follow. */
void tui_live__drop_profile(struct tui_live *live);

/*
 * Draw a new profile; or else wait as screen__wait() does, and handle any keys. While the user is
 * on another screen, it does not return. Returns poll()'s events for `fd`.
 */
int tui_live__wait(struct tui_live *live, int fd, int timeout_ms, struct live_controls *controls);

#endif
