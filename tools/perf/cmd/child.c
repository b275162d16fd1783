// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/child.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define EXIT_CANNOT_RUN 127 /* as in a shell */

/* Returns only on failure. */
static void become(char **argv, const struct child_setup *setup, pid_t parent)
{
	const int descriptors[] = { setup->input, setup->output, setup->errors };

	/* If the parent died before this call, no signal will come. */
	if (prctl(PR_SET_PDEATHSIG, setup->is_detached ? SIGKILL : SIGTERM) || getppid() != parent)
		return;
	if (setup->is_detached)
		setsid();
	for (int fd = 0; fd < (int)ARRAY_SIZE(descriptors); fd++)
		dup2(descriptors[fd] < 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : descriptors[fd],
		     fd);
	if (setup->perf) {
		struct perf_context context = *setup->perf;

		context.command_line = argv;
		context.command = argv + 1;
		hand_over_to_system_perf(&context);
	} else {
		execvp(argv[0], argv);
	}
}

pid_t child__start(const struct string_list *words, const struct child_setup *setup)
{
	char **argv __autofree = xcalloc(words->len + 1, sizeof(*argv));
	pid_t parent = getpid(), pid;

	memcpy(argv, words->items, words->len * sizeof(*argv));
	fflush(stdout);
	pid = fork();
	if (pid)
		return pid;
	become(argv, setup, parent);
	_exit(EXIT_CANNOT_RUN);
}

int child__quote_errors(int fd, const char *what, struct error *error)
{
	char said[sizeof(error->message)] = "";
	ssize_t size = pread(fd, said, sizeof(said) - 1, 0);

	while (size > 0 && said[size - 1] == '\n')
		said[--size] = '\0';
	return error__set(error, "%s%s%s", what, size > 0 ? ":\n" : ", and did not say why", said);
}
