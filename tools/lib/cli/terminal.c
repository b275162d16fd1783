// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lib/cli/message.h"

#define DEFAULT_PAGER "exec \"$(command -v pager || command -v less || echo cat)\""
/* Quit if it fits on one screen, pass colour, cut long lines, leave the text on the screen. */
#define DEFAULT_LESS_FLAGS "FRSX"

int option__set_color_mode(void *target, const char *text, struct error *error)
{
	enum color_mode *mode = target;
	bool is_on = true;

	if (!text || !strcasecmp(text, "always"))
		*mode = COLOR_MODE_ALWAYS;
	else if (!strcasecmp(text, "never"))
		*mode = COLOR_MODE_NEVER;
	else if (!strcasecmp(text, "auto") || parse_bool(text, &is_on))
		*mode = is_on ? COLOR_MODE_AUTO : COLOR_MODE_NEVER;
	else
		return error__set(error, "'%s' is not always, never or auto", text);
	return 0;
}

void terminal__init(struct terminal *terminal, const struct config *config)
{
	const struct config_entry *color = config__find(config, "color.ui");
	const char *pager = getenv("PERF_PAGER");
	struct error error;

	if (!pager)
		pager = getenv("PAGER");
	*terminal = (struct terminal){
		.is_interactive = isatty(STDOUT_FILENO),
		.wants_pager = true,
		.pager_command = pager ? pager : DEFAULT_PAGER,
	};
	if (color && option__set_color_mode(&terminal->color_mode, color->value, &error))
		message__warning("%s: skipped; %s", color->origin, error.message);
}

static void stop_pager(struct terminal *terminal)
{
	/* The pager sees the end of its input only when no copy of the pipe is left. */
	close(STDOUT_FILENO);
	if (terminal->saved_stderr) {
		dup2(terminal->saved_stderr, STDERR_FILENO);
		close(terminal->saved_stderr);
	}
	/* Ctrl-C is the pager's now; ending before it would leave the terminal in its hands. */
	signal(SIGINT, SIG_IGN);
	if (pclose(terminal->pager) > 0)
		message__warning(
			"the pager failed; change $PERF_PAGER or $PAGER, or use --no-pager");
}

/* stdio drops what it could not write, and the cause with it: one more write tells the cause. */
static int flush_output(void)
{
	if (ferror(stdout))
		putchar('\n');
	return fflush(stdout) ? errno : 0;
}

int terminal__deinit(struct terminal *terminal, int status)
{
	int cause = flush_output();
	bool failed = ferror(stdout);

	if (terminal->pager) {
		stop_pager(terminal);
		return status;
	}
	if (!failed)
		return status;
	if (cause == EPIPE)
		return EXIT_FAILURE;
	return message__fail("the output is incomplete: %s; write it somewhere else",
			     cause ? strerror(cause) : "a write failed");
}

void terminal__start_pager(struct terminal *terminal)
{
	if (terminal->pager || !terminal->is_interactive || !terminal->wants_pager ||
	    !*terminal->pager_command)
		return;
	setenv("LESS", DEFAULT_LESS_FLAGS, false);
	fflush(stdout);
	/* NOLINTNEXTLINE(cert-env33-c): $PAGER is a shell command by convention */
	terminal->pager = popen(terminal->pager_command, "we");
	if (!terminal->pager)
		return;
	dup2(fileno(terminal->pager), STDOUT_FILENO);
	if (isatty(STDERR_FILENO)) {
		terminal->saved_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO);
		dup2(STDOUT_FILENO, STDERR_FILENO);
	}
}

static bool shows_color(const struct terminal *terminal)
{
	const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");

	if (terminal->color_mode != COLOR_MODE_AUTO)
		return terminal->color_mode == COLOR_MODE_ALWAYS;
	return terminal->is_interactive && !(no_color && *no_color) && term &&
	       strcmp(term, "dumb") != 0;
}

const struct palette *terminal__palette(const struct terminal *terminal)
{
	return palette__get(shows_color(terminal));
}
