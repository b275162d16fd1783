// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/benchmark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cmd/child.h"
#include "lib/cli/progress.h"
#include "lib/printable.h"

/* By default: at least so many pairs, and more of a short command, to fill so many seconds. */
#define LEAST_PAIRS 10
#define MOST_PAIRS 200
#define SECONDS_TO_FILL 5
#define EXIT_NOT_FOUND 127

struct run {
	double seconds;
	struct rusage usage;
	int status; /* of wait() */
};

/* Append the words that run a command. Those of -N are cut out of `*copy`, which the caller frees.
 */
static void add_words(struct string_list *words, const char *command, bool no_shell, char **copy)
{
	if (!no_shell) {
		vec__push(words, "/bin/sh");
		vec__push(words, "-c");
		vec__push(words, command);
		return;
	}
	*copy = xstrdup(command);
	for (char *rest = *copy, *word; (word = strtok_r(rest, " \t\n", &rest));)
		vec__push(words, word);
}

/* It frees the list. The input is opened anew, so that each run reads all of it. */
static int run_words(struct string_list *words, const char *input, struct child_setup setup,
		     struct run *run, struct error *error)
{
	struct timespec start, end;
	int result = 0;
	pid_t pid;

	*run = (struct run){ 0 };
	setup.input = input ? open(input, O_RDONLY | O_CLOEXEC) : -1;
	clock_gettime(CLOCK_MONOTONIC, &start);
	if (input && setup.input < 0)
		result = error__set(error, "%s: %m", input);
	else if ((pid = child__start(words, &setup)) < 0 ||
		 TEMP_FAILURE_RETRY(wait4(pid, &run->status, 0, &run->usage)) < 0)
		result = error__set(error, "cannot run a command: %m");
	clock_gettime(CLOCK_MONOTONIC, &end);
	run->seconds =
		(double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
	if (setup.input >= 0)
		close(setup.input);
	vec__deinit(words);
	return result;
}

static int check_status(const char *command, int status, bool ignores_failure, struct error *error)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };

	command = printable(&arena, command);
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NOT_FOUND)
		return error__set(
			error,
			"'%s' was not found; a program in this folder needs ./ before its name",
			command);
	if (!status || ignores_failure)
		return 0;
	if (WIFSIGNALED(status))
		return error__set(
			error,
			"'%s' was ended by a signal (%s); --show-output shows what it printed",
			command, strsignal(WTERMSIG(status)));
	return error__set(
		error,
		"'%s' failed with exit status %d; --show-output shows what it printed, and -i times it anyway",
		command, WEXITSTATUS(status));
}

static int run_command(const struct benchmark *benchmark, const char *command, const char *input,
		       struct run *run, struct error *error)
{
	/* Never stdout, which has the result. */
	int output = benchmark->shows_output ? STDERR_FILENO : -1;
	struct string_list words = { 0 };
	char *copy __autofree = NULL;

	add_words(&words, command, benchmark->no_shell, &copy);
	return run_words(&words, input, (struct child_setup){ .output = output, .errors = output },
			 run, error);
}

static int prepare(const struct benchmark *benchmark, size_t side, struct error *error)
{
	const struct string_list *commands = &benchmark->prepare;
	const char *command = commands->len ? commands->items[MIN(side, commands->len - 1)] : NULL;
	struct run run;

	return command ? run_command(benchmark, command, NULL, &run, error) ?:
			 check_status(command, run.status, false, error) :
			 0;
}

/* The side that runs first changes from pair to pair, in case the second finds the caches warm. */
static int run_pair(const struct benchmark *benchmark, size_t number, struct run runs[NR_SIDES],
		    struct error *error)
{
	for (size_t i = 0; i < NR_SIDES; i++) {
		size_t side = (number + i) % NR_SIDES;
		const char *command = benchmark->commands[side];

		if (prepare(benchmark, side, error) ||
		    run_command(benchmark, command, benchmark->input, &runs[side], error) ||
		    check_status(command, runs[side].status, benchmark->ignores_failure, error))
			return -1;
	}
	return 0;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void count_run(struct timed_command *side, const struct run *run)
{
	vec__push(&side->seconds, run->seconds);
	moments__add(&side->wall, run->seconds);
	moments__add(&side->user, seconds_of(run->usage.ru_utime));
	moments__add(&side->system, seconds_of(run->usage.ru_stime));
}

/* It is settled before the result is known: stopping once that looks good would bias it. */
static size_t pairs_worth_running(const struct run runs[NR_SIDES])
{
	double fitting = SECONDS_TO_FILL / (runs[SIDE_OLD].seconds + runs[SIDE_NEW].seconds);

	return (size_t)MAX(MIN(fitting, MOST_PAIRS), LEAST_PAIRS) / 2 * 2;
}

int benchmark__time(const struct benchmark *benchmark, struct timing *timing, struct error *error)
{
	struct progress progress __cleanup(progress__deinit);
	size_t nr_pairs = benchmark->nr_pairs, nr_warmups = benchmark->nr_warmups;

	progress__init(&progress, "Timing");
	for (size_t done = 0; !nr_pairs || done < nr_warmups + nr_pairs; done++) {
		struct run runs[NR_SIDES];

		if (!benchmark->quiet && !benchmark->shows_output)
			progress__update(&progress, done, nr_warmups + (nr_pairs ?: LEAST_PAIRS));
		if (run_pair(benchmark, done, runs, error))
			return -1;
		if (done < nr_warmups)
			continue;
		nr_pairs = nr_pairs ?: pairs_worth_running(runs);
		count_run(&timing->sides[SIDE_OLD], &runs[SIDE_OLD]);
		count_run(&timing->sides[SIDE_NEW], &runs[SIDE_NEW]);
	}
	timing->ratio = time_ratio__of_pairs(timing->sides[SIDE_OLD].seconds.items,
					     timing->sides[SIDE_NEW].seconds.items, nr_pairs);
	return 0;
}

enum record_result benchmark__record(const struct benchmark *benchmark, size_t side,
				     const struct perf_context *context,
				     const struct string_list *flags, int fd, struct error *error)
{
	char *path __autofree = xasprintf("/proc/self/fd/%d", fd), *copy __autofree = NULL;
	/* The shell keeps the command's messages apart from those of perf record. */
	const char *const ours[] = { "perf", "record", "-o", path }, *const wrapper[] = {
		"--", "/bin/sh", "-c", "exec \"$@\" 2>/dev/null", "sh"
	};
	struct child_setup setup = { .output = -1, .perf = context };
	enum record_result result = RECORD_FAILED;
	struct string_list words = { 0 };
	struct run run;

	if (prepare(benchmark, side, error))
		return RECORD_FAILED;
	for (size_t i = 0; i < ARRAY_SIZE(ours); i++)
		vec__push(&words, ours[i]);
	vec__for_each(flag, flags)
		vec__push(&words, *flag);
	for (size_t i = 0; i < ARRAY_SIZE(wrapper); i++)
		vec__push(&words, wrapper[i]);
	add_words(&words, benchmark->commands[side], benchmark->no_shell, &copy);
	setup.errors = memfd_create("perf record", MFD_CLOEXEC);
	if (!run_words(&words, benchmark->input, setup, &run, error)) {
		/* perf record passes on the command's status, so only its file tells whose failure
		 * it was. */
		if (lseek(fd, 0, SEEK_END) <= 0) {
			child__quote_errors(setup.errors, "perf record failed", error);
			result = RECORD_UNAVAILABLE;
		} else if (!check_status(benchmark->commands[side], run.status,
					 benchmark->ignores_failure, error)) {
			result = RECORD_DONE;
		}
	}
	close(setup.errors);
	return result;
}
