// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/summary.h"

#include "lib/cli/progress.h"
#include "ui/stdio/recording-summary.h"
#include "ui/stdio/tasks.h"

struct summary {
	struct progress progress;
	struct task_tree tasks;
};

static void show_progress(void *context, size_t done, size_t total)
{
	progress__update(&((struct summary *)context)->progress, done, total);
}

static void add_task_event(void *context, const struct task_event *event)
{
	task_tree__add(&((struct summary *)context)->tasks, event);
}

static int print_summary(const struct summary_options *options,
			 const struct profile_command *command, struct terminal *terminal,
			 struct recording *recording, struct error *error)
{
	bool lists_tasks = options->tasks || options->mmaps;
	struct summary summary = { 0 };
	const struct read_options read = {
		.skip_aux = true,
		.context = &summary,
		.progress = show_progress,
		.task_event = lists_tasks ? add_task_event : NULL,
	};
	int result;

	/* Read before the pager starts, since it takes the terminal that shows the progress. */
	progress__init(&summary.progress, command->quiet ? NULL : "Counting records");
	result = options->header_only ? 0 : recording__read(recording, &read, error);
	progress__deinit(&summary.progress);
	terminal__start_pager(terminal);
	if (options->header_only || options->header)
		recording__print_header(recording, stdout);
	if (options->stats && !result)
		recording__print_stats(recording, options->skip_empty, stdout);
	if (lists_tasks && !result) {
		task_tree__order(&summary.tasks);
		task_tree__print(&summary.tasks, options->mmaps, stdout);
	}
	task_tree__deinit(&summary.tasks);
	for (size_t i = 0; !command->quiet && i < recording__warnings(recording).len; i++)
		message__warning("%s", recording__warnings(recording).items[i]);
	return result;
}

int summary__run(const struct summary_options *options, struct profile_command *command,
		 struct terminal *terminal)
{
	const struct recording_options open = { .search = command->request.search,
						.force = command->request.force };

	vec__for_each(path, profile_command__inputs(command)) {
		struct error error;
		struct recording *recording = recording__open(*path, &open, &error);
		int result = recording ?
				     print_summary(options, command, terminal, recording, &error) :
				     -1;

		recording__close(recording);
		if (result)
			return message__fail("%s", error.message);
	}
	return EXIT_SUCCESS;
}
