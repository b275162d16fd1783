// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/compare.h"

#include <sys/mman.h>
#include <unistd.h>

#include "cmd/lacking.h"
#include "lib/cli/progress.h"
#include "lib/printable.h"
#include "ui/guess-text.h"
#include "ui/json/report.h"
#include "ui/stdio/sides.h"

/* The rate is set for about so many samples a recording, however long the command runs. */
#define WANTED_SAMPLES 4000
#define LOWEST_FREQUENCY 10
#define HIGHEST_FREQUENCY 10000
/* Below this, starting the process is much of what is timed. */
#define SHORT_SECONDS 0.005

static const char *const default_sorts[] = { "typeoff", "owner" };

struct comparison {
	struct compare_command *command;
	struct perf_context *context;
	struct timing timing;
	struct report_format formats[ARRAY_SIZE(default_sorts)];
	struct sides_view views[ARRAY_SIZE(default_sorts)];
	size_t nr_formats, nr_views;
	VEC(int) recordings; /* files in memory, so that no ending leaves one behind */
	struct profile *profile;
	struct arena arena;
};

static int plan_tables(struct comparison *run, struct error *error)
{
	const char *sort = run->command->sort;

	for (; run->nr_formats < (sort ? 1 : ARRAY_SIZE(default_sorts)); run->nr_formats++) {
		const struct report_format_options options = {
			.default_sort = default_sorts[run->nr_formats], .sort = sort
		};
		struct report_format *format = &run->formats[run->nr_formats];

		if (report_format__init_or_explain(format, &options, error))
			return -1;
		if (format->columns.len != format->nr_keys + 1)
			return error__set(error, "--sort takes only keys here");
		run->command->profile.request.details |= format->details;
	}
	return 0;
}

static struct string_list record_flags(struct comparison *run)
{
	const struct timed_command *old = &run->timing.sides[SIDE_OLD];
	double frequency = WANTED_SAMPLES / MAX(old->user.mean, SHORT_SECONDS);
	struct string_list flags = { 0 };

	vec__push(&flags, arena__printf(&run->arena, "--event=%s", run->command->event));
	vec__push(&flags, arena__printf(&run->arena, "--freq=%.0f",
					MAX(MIN(frequency, HIGHEST_FREQUENCY), LOWEST_FREQUENCY)));
	/* An owner is often in a caller. A small copy of the stack reaches the nearest few. */
	vec__push(&flags, "--call-graph=dwarf,1024");
	/* A command that prepares may rebuild the program, and only then is a copy of it needed. */
	if (!run->command->benchmark.prepare.len)
		vec__push(&flags, "--no-buildid-cache");
	return flags;
}

/* The sides take turns here too, but the old ones' recordings stand first in the list. */
static enum record_result record_sides(struct comparison *run, struct error *error)
{
	struct progress progress __cleanup(progress__deinit);
	size_t count = run->command->nr_recordings;
	struct string_list flags = record_flags(run);
	enum record_result result = RECORD_DONE;

	for (size_t i = 0; i < count * NR_SIDES; i++) {
		int fd = *vec__push(&run->recordings, memfd_create("perf.data", 0));

		vec__push(&run->command->profile.inputs,
			  arena__printf(&run->arena, "/proc/self/fd/%d", fd));
	}
	progress__init(&progress, "Recording");
	for (size_t i = 0; result == RECORD_DONE && i < count * NR_SIDES; i++) {
		size_t pair = i / NR_SIDES, side = (pair + i) % NR_SIDES;

		if (!run->command->profile.quiet)
			progress__update(&progress, i, count * NR_SIDES);
		result = benchmark__record(&run->command->benchmark, side, run->context, &flags,
					   run->recordings.items[side * count + pair], error);
	}
	vec__deinit(&flags);
	return result;
}

/* The times stand without a profile, so only a command's own failure is one here. */
static int make_views(struct comparison *run, struct error *error)
{
	struct compare_command *command = run->command;
	const struct diff_options options = { .short_names = command->profile.short_names,
					      .verbose =
						      command->profile.verbose && !command->json };
	enum record_result result = record_sides(run, error);

	if (result == RECORD_FAILED)
		return -1;
	command->profile.request.keep_events_apart = true;
	if (result == RECORD_DONE)
		run->profile = profile_command__try_collect(&command->profile, error);
	if (!run->profile && !command->profile.quiet)
		message__warning(
			"there are times but no profile, which --no-profile leaves out: %s",
			error->message);
	for (; run->profile && run->nr_views < run->nr_formats; run->nr_views++)
		sides_view__init(&run->views[run->nr_views], run->profile,
				 &run->formats[run->nr_views], &options, command->nr_recordings);
	return 0;
}

static void print_views(const struct comparison *run)
{
	const struct table_style style = { .aligns_all = true,
					   .quiet = run->command->profile.quiet,
					   .palette = terminal__palette(&run->context->terminal) };

	for (size_t i = 0; i < run->nr_views; i++)
		sides_view__print(&run->views[i], &style, run->command->max_rows, stdout);
	if (run->profile && !style.quiet)
		profile__print_guesses(run->profile, stdout);
}

static int compare(struct comparison *run, struct error *error)
{
	struct compare_command *command = run->command;
	struct timed_command *sides = run->timing.sides;

	for (size_t side = 0; side < NR_SIDES; side++)
		sides[side].text = printable(&run->arena, command->benchmark.commands[side]);
	if (benchmark__time(&command->benchmark, &run->timing, error))
		return -1;
	if (!command->json)
		timing__print(&run->timing, terminal__palette(&run->context->terminal), stdout);
	if (!command->profile.quiet &&
	    MIN(sides[SIDE_OLD].wall.mean, sides[SIDE_NEW].wall.mean) < SHORT_SECONDS)
		message__warning(
			"a run takes under %g ms, so starting it is much of its time; give it more work",
			SHORT_SECONDS * 1000);
	if (command->profiles && make_views(run, error))
		return -1;
	if (command->json)
		timing__print_json(&run->timing, run->views, run->nr_views, stdout);
	else
		print_views(run);
	if (run->profile)
		profile_command__print_notes(&command->profile, run->profile);
	return 0;
}

int compare_command__run(struct compare_command *command, struct perf_context *context)
{
	struct comparison run = { .command = command, .context = context };
	struct error error;
	int status;

	if (plan_tables(&run, &error))
		return message__usage("%s", error.message);
	command->benchmark.quiet = command->profile.quiet;
	status = compare(&run, &error) ? message__fail("%s", error.message) : EXIT_SUCCESS;
	for (size_t i = 0; i < run.nr_views; i++)
		diff_view__deinit(&run.views[i].diff);
	profile__destroy(run.profile);
	vec__for_each(fd, &run.recordings)
		close(*fd);
	vec__deinit(&run.recordings);
	for (size_t side = 0; side < NR_SIDES; side++)
		vec__deinit(&run.timing.sides[side].seconds);
	arena__deinit(&run.arena);
	return status;
}
