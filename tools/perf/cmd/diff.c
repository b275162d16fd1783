// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/diff.h"

#include "cmd/lacking.h"
#include "ui/guess-text.h"
#include "ui/json/report.h"
#include "ui/stdio/sides.h"

/* Without --vs, only `sides->diff` is set. */
static void print_diff(struct diff_command *command, struct terminal *terminal,
		       const struct sides_view *sides)
{
	const struct profile *profile = sides->diff.view.profile;

	terminal__start_pager(terminal);
	if (command->json)
		diff_view__print_json(&sides->diff, command->nr_old ? sides : NULL, stdout);
	else if (command->nr_old)
		sides_view__print(sides, &command->style.table, 0, stdout);
	else
		diff_view__print(&sides->diff, &command->style, stdout);
	if (command->nr_old && !command->json && !command->profile.quiet)
		profile__print_guesses(profile, stdout);
	profile_command__print_notes(&command->profile, profile);
}

static int show_diff(struct diff_command *command, struct terminal *terminal,
		     struct profile *profile, const struct report_format *format)
{
	struct progress progress;
	struct sides_view sides;
	struct diff_view *diff = &sides.diff;
	int status = EXIT_SUCCESS;

	profile_command__start_progress(&command->profile, &progress, "Making rows");
	if (command->nr_old)
		sides_view__init(&sides, profile, format, &command->diff, command->nr_old);
	else
		diff_view__init(diff, profile, format, &command->diff);
	progress__deinit(&progress);
	if (diff->view.tables.len)
		print_diff(command, terminal, &sides);
	else
		status = message__fail(
			"the recordings have no sampled event in common; `perf report --stats` lists each one's");
	diff_view__deinit(diff);
	return status;
}

/* People change a layout to save time, and shares hide that: compare periods unless told not to. */
static void prefer_periods(struct diff_command *command, const struct option_parser *parser)
{
	if (!option_parser__given(parser, "compute") &&
	    !config__find(parser->config, "diff.compute"))
		command->diff.method = DIFF_PERIOD;
	if (!option_parser__given(parser, "period"))
		command->style.show_periods = true;
}

int diff_command__run(struct diff_command *command, struct terminal *terminal,
		      const struct option_parser *parser)
{
	struct report_format format;
	struct profile *profile;
	struct error error;
	int status;

	if (report_format__init_or_explain(&format, &command->format, &error))
		return message__usage("%s", error.message);
	if (format.columns.len != format.nr_keys + 1)
		return message__usage(
			"--sort takes only keys here; -c, -p and -F choose the figures");
	if (command->diff.order >= command->profile.inputs.len)
		return message__usage("--order must be below the number of recordings");
	if (command->json && (command->style.table.separator || command->style.show_formula))
		return message__usage("-t and -F cannot be used with --json");
	if (format.details & PROFILE_TYPES)
		prefer_periods(command, parser);
	command->profile.request.details = format.details;
	command->diff.short_names = command->profile.short_names;
	command->diff.verbose = command->profile.verbose && !command->json;
	command->style.table.quiet = command->profile.quiet;
	command->style.table.palette = terminal__palette(terminal);

	profile = profile_command__collect(&command->profile);
	if (!profile)
		return EXIT_FAILURE;
	if (!profile_command__explain(&command->profile, profile, &status))
		status = show_diff(command, terminal, profile, &format);
	return profile_command__finish(profile, status);
}
