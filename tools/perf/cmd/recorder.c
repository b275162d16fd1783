// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cmd/child.h"

/* Room for the samples that come while a refresh finds types. It is the most that Linux allows. */
#define PIPE_SIZE (1 << 20)

int recorder__start(struct recorder *recorder, const struct perf_context *context,
		    const struct string_list *arguments, struct error *error)
{
	static const char *const start[] = { "perf", "record", "-o", "-" };
	struct string_list words = { 0 };
	int ends[2];

	recorder->messages = memfd_create("perf record", MFD_CLOEXEC);
	if (recorder->messages < 0 || pipe2(ends, O_CLOEXEC))
		return error__set(error, "cannot start perf record: %m");
	for (size_t i = 0; i < ARRAY_SIZE(start); i++)
		vec__push(&words, start[i]);
	vec__for_each(argument, arguments)
		vec__push(&words, *argument);
	/* It has no file to finish, and Ctrl-C and the keys are ours. */
	recorder->pid = child__start(
		&words, &(struct child_setup){ -1, ends[1], recorder->messages, context, true });
	vec__deinit(&words);
	if (recorder->pid < 0)
		return error__set(error, "cannot start perf record: %m");
	close(ends[1]);
	recorder->pipe = ends[0];
	fcntl(recorder->pipe, F_SETPIPE_SZ, PIPE_SIZE);
	return 0;
}

int recorder__stop(struct recorder *recorder, bool has_ended, struct error *error)
{
	int status = 0, result;

	/* With its session, in case "perf" is a script that runs the real one as a child. */
	if (!has_ended && kill(-recorder->pid, SIGKILL))
		kill(recorder->pid, SIGKILL);
	close(recorder->pipe);
	TEMP_FAILURE_RETRY(waitpid(recorder->pid, &status, 0));
	result = has_ended && status ?
			 child__quote_errors(recorder->messages, "perf record failed", error) :
			 0;
	close(recorder->messages);
	return result;
}
