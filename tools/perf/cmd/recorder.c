// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Room for the samples that come while a refresh finds types. It is the most that Linux allows. */
#define PIPE_SIZE (1 << 20)

static int become_recorder(const struct recorder *recorder, struct perf_context context,
			   const struct string_list *arguments, int output, pid_t parent)
{
	static const char *const start[] = { "perf", "record", "-o", "-" };
	struct string_list words = { 0 };
	int status;

	/* It has no file to finish. If the parent died before this call, no signal will come. */
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		return EXIT_FAILURE;
	/* Ctrl-C and the keys are the parent's. */
	setsid();
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(recorder->messages, STDERR_FILENO);
	for (size_t i = 0; i < ARRAY_SIZE(start); i++)
		vec__push(&words, start[i]);
	vec__for_each(argument, arguments)
		vec__push(&words, *argument);
	vec__push(&words, NULL);
	context.command_line = (char **)words.items;
	context.command = context.command_line + 1;
	status = hand_over_to_system_perf(&context);
	vec__deinit(&words);
	return status;
}

int recorder__start(struct recorder *recorder, const struct perf_context *context,
		    const struct string_list *arguments, struct error *error)
{
	pid_t parent = getpid();
	int ends[2];

	recorder->messages = memfd_create("perf record", MFD_CLOEXEC);
	if (recorder->messages < 0 || pipe2(ends, O_CLOEXEC) || (recorder->pid = fork()) < 0)
		return error__set(error, "cannot start perf record: %m");
	if (!recorder->pid)
		_exit(become_recorder(recorder, *context, arguments, ends[1], parent));
	close(ends[1]);
	recorder->pipe = ends[0];
	fcntl(recorder->pipe, F_SETPIPE_SZ, PIPE_SIZE);
	return 0;
}

int recorder__stop(struct recorder *recorder, bool has_ended, struct error *error)
{
	char said[sizeof(error->message)] = "";
	int status = 0;

	/* With its session, in case "perf" is a script that runs the real one as a child. */
	if (!has_ended && kill(-recorder->pid, SIGKILL))
		kill(recorder->pid, SIGKILL);
	close(recorder->pipe);
	TEMP_FAILURE_RETRY(waitpid(recorder->pid, &status, 0));
	if (pread(recorder->messages, said, sizeof(said) - 1, 0) <= 0)
		snprintf(said, sizeof(said), "It did not say why.");
	close(recorder->messages);
	return has_ended && status ? error__set(error, "perf record failed:\n%s", said) : 0;
}
