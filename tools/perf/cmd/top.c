// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/top.h"

#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cmd/lacking.h"
#include "cmd/recorder.h"
#include "lib/lines.h"
#include "ui/tui/live.h"
#include "util/profile/collector.h"
#include "util/profile/live.h"
#include "util/recording/recording.h"

/*
 * The reader keeps every thread, mapping and binary that it has seen, long after their programs
 * have exited. So the memory in use after the first refreshes counts as needed, and with this much
 * more, both the reader and the recorder are started afresh.
 */
#define MAX_GROWTH (32 << 20)
#define REFRESHES_TO_SETTLE 5
/* Each refresh goes through all entries. */
#define MAX_KEPT 200000
/* Without frame pointers, nearly every sample has a new and long chain of stray addresses. */
#define MAX_KEPT_WITH_CHAINS 30000
/* Such chains may each have over 100 frames, so their bytes are limited between refreshes too. */
#define MAX_KEPT_BYTES (32 << 20)
/* Lost records may have been mappings, which a new recorder lists again; but not all the time. */
#define SECONDS_BEFORE_RENEWAL 10

enum ending {
	ENDING_ERROR, /* the collector failed, and has said why */
	ENDING_RENEWAL,
	ENDING_RECORDER,
	ENDING_NO_SAMPLES, /* the recorder ended before there was anything to show */
	ENDING_QUIT,
	ENDING_NO_SCREEN,
};

struct top {
	struct top_command *command;
	struct terminal *terminal;
	struct report_format format;
	struct live_controls controls;
	bool has_printed_samples, has_shown;
	struct tui_live *tui; /* NULL with --stdio, and before the first refresh */

	/* Of the recorder that is running. */
	struct fading_counts counts;
	struct profile *snapshot; /* the one on the TUI's screen */
	unsigned int nr_refreshes;
	size_t memory, settled_memory; /* after the last refresh, and after the first few */
	double started_at, next_refresh;
	enum ending ending;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool is_young(const struct top *top)
{
	return now() < top->started_at + SECONDS_BEFORE_RENEWAL;
}

/* Give free memory back to the system, and return the bytes that stay, other than those of files.
 */
static size_t trim_memory(void)
{
	struct line_reader lines = { .file = fopen("/proc/self/status", "re") };
	struct error ignored;
	size_t kilobytes = 0;

	if (!lines.file)
		return 0;
	malloc_trim(0);
	for (const char *line; (line = line_reader__next(&lines));) {
		if (!strncmp(line, "RssAnon:", strlen("RssAnon:")))
			kilobytes = strtoul(line + strlen("RssAnon:"), NULL, 10);
	}
	line_reader__close(&lines, &ignored);
	return kilobytes << 10;
}

static bool needs_renewal(const struct top *top, const struct profile *so_far)
{
	if (!top->nr_refreshes)
		return false;
	if (top->memory > top->settled_memory + MAX_GROWTH)
		return true;
	return !is_young(top) &&
	       (so_far->entries.len >
			(so_far->details & PROFILE_CALL_CHAIN ? MAX_KEPT_WITH_CHAINS : MAX_KEPT) ||
		recording__counts(so_far->recordings.items[0])->lost_records);
}

static bool keeps_sample(const struct key_source *source, const void *context)
{
	const struct top_command *command = context;

	return source->code->level == 'k' ? !command->hides_kernel : !command->hides_user;
}

static void print(struct top *top)
{
	struct report_view view;

	report_view__init(&view, top->snapshot, &top->format, &top->command->report.view);
	report_view__print_live(&view, &top->command->report.style, top->terminal->is_interactive,
				stdout);
	report_view__deinit(&view);
	/* Why samples are unknown: with each table where that replaces the last, and else once. */
	if (top->terminal->is_interactive || !top->has_printed_samples)
		profile_command__print_notes(&top->command->report.profile, top->snapshot);
	top->has_printed_samples |= top->snapshot->entries.len != 0;
	snapshot__destroy(top->snapshot);
	top->snapshot = NULL;
}

/* Returns -1 if there is nowhere to show it. */
static int refresh(struct top *top, struct profile *so_far)
{
	struct top_command *command = top->command;
	struct profile *last = top->snapshot;

	top->snapshot = fading_counts__snapshot(&top->counts, so_far, top->controls.forgets,
						command->report.profile.request.nr_threads);
	profile_command__add_callers(&command->report.profile, top->snapshot);
	/* An idle target still gets its titles. */
	command->report.view.keep_empty_events = !top->snapshot->entries.len;
	if (!command->report.code.tui)
		print(top);
	else if (top->tui)
		tui_live__show(top->tui, top->snapshot, &command->report.view);
	else
		top->tui = tui_live__create(
			&(struct tui_request){ top->snapshot, &command->report.code,
					       top->terminal },
			&top->format, &command->report.view, &command->report.style.call_graph);
	snapshot__destroy(last);
	top->has_shown = true;
	top->memory = trim_memory();
	if (!top->nr_refreshes++ || (top->nr_refreshes <= REFRESHES_TO_SETTLE && is_young(top)))
		top->settled_memory = top->memory;
	top->next_refresh = now() + command->delay;
	return (command->report.code.tui ? !top->tui : ferror(stdout)) ? -1 : 0;
}

static int end(struct top *top, enum ending ending)
{
	top->ending = ending;
	return -1;
}

/* Returns poll()'s events for `fd`, which may be -1 on a screen, to wait for the keys alone. */
static int wait_and_handle_keys(struct top *top, int fd, int timeout_ms)
{
	struct pollfd input = { fd, POLLIN, 0 };

	if (top->tui && top->snapshot)
		return tui_live__wait(top->tui, fd, timeout_ms, &top->controls);
	poll(&input, 1, timeout_ms);
	return input.revents;
}

/* The target has exited. What it left stays on the screen. */
static int finish(struct top *top, struct profile *so_far)
{
	if (!top->has_shown && !so_far->entries.len)
		return end(top, ENDING_NO_SAMPLES);
	if (refresh(top, so_far))
		return end(top, ENDING_NO_SCREEN);
	top->controls.has_ended = true;
	while (top->tui && !top->controls.has_quit)
		wait_and_handle_keys(top, -1, -1);
	return end(top, ENDING_RECORDER);
}

/* Even if every recorder ends before its first refresh, its samples are shown and the keys work. */
static int renew_early(struct top *top, struct profile *so_far)
{
	if (!top->nr_refreshes && refresh(top, so_far))
		return end(top, ENDING_NO_SCREEN);
	wait_and_handle_keys(top, -1, 0);
	return end(top, top->controls.has_quit ? ENDING_QUIT : ENDING_RENEWAL);
}

static int refresh_or_renew(struct top *top, struct profile *so_far)
{
	struct error ignored;

	/*
	 * A file that was overwritten in place must be opened again. Otherwise, text is printed
	 * first, since it outlasts the profile; a screen would be left with no keys.
	 */
	if (profile__check_files(so_far, &ignored) || (top->tui && needs_renewal(top, so_far)))
		return end(top, ENDING_RENEWAL);
	if (refresh(top, so_far))
		return end(top, ENDING_NO_SCREEN);
	return !top->tui && needs_renewal(top, so_far) ? end(top, ENDING_RENEWAL) : 0;
}

static int wait_for_samples(void *context, struct profile *so_far, int fd)
{
	struct top *top = context;

	if (fd < 0)
		return finish(top, so_far);
	while (!top->controls.has_quit) {
		bool is_paused = top->controls.is_paused;
		double left = top->next_refresh - now();
		int events;

		/* A busy machine passes this limit many times over in one delay, so do not wait. */
		if (!is_paused && so_far->arena.total > MAX_KEPT_BYTES)
			return renew_early(top, so_far);
		if (!is_paused && left <= 0 && so_far->events.len) {
			if (refresh_or_renew(top, so_far))
				return -1;
			continue;
		}
		/* A pause can last for hours, so nothing is read: the kernel drops what does not
		 * fit. */
		events = wait_and_handle_keys(top, is_paused ? -1 : fd,
					      is_paused || left <= 0 ? -1 : (int)ceil(left * 1000));
		if (events)
			return 0;
	}
	return end(top, ENDING_QUIT);
}

/* One recorder's life. Returns -1, with the error set, if it or the collector failed. */
static int record_and_show(struct top *top, const struct perf_context *context, struct error *error)
{
	struct profile_request *request = &top->command->report.profile.request;
	struct recorder recorder;
	struct pollfd output;

	if (recorder__start(&recorder, context, &top->command->record_arguments, error))
		return -1;
	dup2(recorder.pipe, STDIN_FILENO); /* the TUI then takes its keys from /dev/tty */
	top->started_at = now();
	top->nr_refreshes = 0;
	/* A screen has no keys until its first refresh, so that comes soon; so does the first text.
	 */
	top->next_refresh =
		top->started_at +
		(top->has_shown && !top->tui ? top->command->delay : MIN(top->command->delay, 1));
	top->ending = ENDING_ERROR;
	output = (struct pollfd){ recorder.pipe, POLLIN, 0 };

	profile__destroy(profile__collect(request, error));
	if (top->tui)
		tui_live__drop_profile(top->tui);
	snapshot__destroy(top->snapshot);
	top->snapshot = NULL;
	fading_counts__deinit(&top->counts);
	malloc_trim(0);
	poll(&output, 1, 0);
	if (recorder__stop(&recorder, output.revents & POLLHUP, error))
		return -1;
	if (top->ending == ENDING_NO_SAMPLES)
		return error__set(
			error,
			"the target ended before it had any samples; to profile a short run, use perf record");
	return top->ending == ENDING_ERROR ? -1 : 0;
}

/* Have the recorder sample what the keys and columns need. */
static void ask_for_details(struct string_list *arguments, unsigned int details)
{
	static const struct {
		unsigned int details;
		const char *flag;
	} flags[] = {
		{ PROFILE_CPU, "--sample-cpu" },
		{ PROFILE_DATA_SOURCE | PROFILE_DATA_ADDRESS, "--data" },
		{ PROFILE_DATA_SOURCE | PROFILE_WEIGHT, "--weight" },
		{ PROFILE_PHYSICAL_ADDRESS, "--phys-data" },
		{ PROFILE_PAGE_SIZE, "--data-page-size" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		if (details & flags[i].details)
			vec__push(arguments, flags[i].flag);
	}
}

int top_command__run(struct top_command *command, struct perf_context *context)
{
	static const char *const standard_input[] = { "-" };
	struct top top = { .command = command,
			   .terminal = &context->terminal,
			   .controls.forgets = command->zero };
	struct profile_request *request = &command->report.profile.request;
	struct error error;
	int result;

	if (report_format__init_or_explain(&top.format, &command->report.format, &error))
		return message__usage("%s", error.message);
	if (top.format.details & PROFILE_CALL_CHAIN && !command->has_call_chains)
		return message__usage("--children and the key parent need call chains; add -g");
	ask_for_details(&command->record_arguments,
			top.format.details | (report_format__has_field(&top.format, FIELD_WEIGHT1) ?
						      PROFILE_WEIGHT :
						      0));
	request->details = top.format.details |
			   (command->has_call_chains ? PROFILE_CALL_CHAIN : 0) |
			   (command->report.code.tui ? PROFILE_THREAD | PROFILE_COMM : 0);
	profile_command__warn_of_unused_rules(&command->report.profile);
	request->inputs = standard_input;
	request->nr_inputs = 1;
	request->wait = wait_for_samples;
	request->wait_context = &top;
	command->report.view.keeps = keeps_sample;
	command->report.view.keeps_context = command;
	command->report.view.short_names = command->report.code.short_names;
	command->report.view.verbose = command->report.profile.verbose;
	command->report.style.filters = &request->filters;
	command->report.style.table.quiet = command->report.profile.quiet;
	command->report.style.table.palette = terminal__palette(top.terminal);
	command->report.style.table.aligns_all = true;
	do
		result = record_and_show(&top, context, &error);
	while (!result && top.ending == ENDING_RENEWAL);
	tui_live__destroy(top.tui);
	if (result)
		return message__fail("%s", error.message);
	return top.ending == ENDING_NO_SCREEN ? EXIT_FAILURE : EXIT_SUCCESS;
}
