// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs the shell tests and the unit tests, several at a time, or one workload. The build leaves
 * these beside the binary: workloads/, selftests/, and source, a link to the checkout.
 */
#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "builtin.h"
#include "lib/parallel.h"

#define EXIT_SKIP 2
#define TESTS "source/tools/perf/tests/"
#define USUAL_TESTS "{source/tools/testing/selftests/perf/*.c," TESTS "{shell,tooling}/*.sh}"

enum verdict {
	VERDICT_PENDING,
	VERDICT_OK,
	VERDICT_SKIP,
	VERDICT_FAILED,
	NR_VERDICTS,
};

struct test {
	size_t number;
	const char *name, *title;
	char *command[3];
	enum verdict verdict;
	FILE *output;
};

struct suite {
	struct arena arena;
	const char *folder; /* of this binary */
	const char *name;   /* a folder of tests that are run apart from the others, or NULL */
	VEC(struct test) tests;
	int verbose, title_width;
	const struct palette *palette;
	pthread_mutex_t lock;
	size_t nr_reported, counts[NR_VERDICTS];
};

/* Find FOLDER/PATTERN, whatever characters the folder's name has. The paths live in the arena. */
static struct string_list find_files(struct suite *suite, const char *pattern)
{
	struct string_list paths = { 0 };
	glob_t found;

	if (chdir(suite->folder) || glob(pattern, GLOB_BRACE, NULL, &found))
		return paths;
	for (size_t i = 0; i < found.gl_pathc; i++)
		vec__push(&paths,
			  arena__printf(&suite->arena, "%s/%s", suite->folder, found.gl_pathv[i]));
	globfree(&found);
	return paths;
}

static const char *name_of(struct suite *suite, const char *path)
{
	const char *name = strrchr(path, '/') + 1;

	return arena__printf(&suite->arena, "%.*s", (int)strcspn(name, "."), name);
}

/* A script's first comment, as in upstream perf. */
static const char *description_of(struct suite *suite, const char *path)
{
	FILE *script = fopen(path, "re");
	char line[LINE_MAX];
	bool found = false;

	while (script && !found && fgets(line, sizeof(line), script))
		found = line[0] == '#' && line[1] == ' ' && !strstr(line, "SPDX");
	if (script)
		fclose(script);
	return found ? arena__strdup(&suite->arena, strtok(line + strlen("# "), "\n") ?: "") : "";
}

static void add_tests(struct suite *suite)
{
	struct arena *arena = &suite->arena;
	char *run_unit = arena__printf(arena, "%s/" TESTS "shell/lib/run-unit.sh", suite->folder);
	struct string_list paths =
		find_files(suite, suite->name ? arena__printf(arena, TESTS "%s/*.sh", suite->name) :
						USUAL_TESTS);

	vec__for_each(path, &paths) {
		bool is_unit = !strcmp(strrchr(*path, '.'), ".c");
		struct test test = { .number = suite->tests.len + 1,
				     .name = name_of(suite, *path) };

		test.title = arena__printf(arena, "%s: %s", test.name,
					   is_unit ? "Unit tests" : description_of(suite, *path));
		test.command[0] = is_unit ? run_unit : arena__strdup(arena, *path);
		if (is_unit)
			test.command[1] =
				arena__printf(arena, "%s/selftests/%s", suite->folder, test.name);
		vec__push(&suite->tests, test);
	}
	vec__deinit(&paths);
}

static bool has_test_named(const struct suite *suite, const char *name)
{
	vec__for_each(test, &suite->tests) {
		if (!strcmp(test->name, name))
			return true;
	}
	return false;
}

/* A word is a number, a whole name, or else any part of a title. */
static bool matches(const struct suite *suite, const struct test *test, const char *word)
{
	char *end;
	size_t number = strtoul(word, &end, 10);

	if (isdigit((u8)*word) && !*end)
		return number == test->number;
	if (has_test_named(suite, word))
		return !strcmp(test->name, word);
	return strcasestr(test->title, word);
}

static int select_tests(struct suite *suite, int nr_words, char **words)
{
	bool *chosen __autofree = xcalloc(suite->tests.len, sizeof(*chosen));
	size_t kept = 0;

	for (int i = 0; i < nr_words; i++) {
		bool any = false;

		vec__for_each(test, &suite->tests) {
			if (matches(suite, test, words[i]))
				any = chosen[test->number - 1] = true;
		}
		if (!any)
			return message__fail("no test matches '%s'; see 'perf test list'",
					     words[i]);
	}
	vec__for_each(test, &suite->tests) {
		if (nr_words && !chosen[test->number - 1])
			continue;
		suite->title_width = MAX(suite->title_width, (int)strlen(test->title));
		suite->tests.items[kept++] = *test;
	}
	suite->tests.len = kept;
	return EXIT_SUCCESS;
}

static enum verdict execute(struct test *test)
{
	posix_spawn_file_actions_t actions;
	int status, error;
	pid_t child;

	test->output = tmpfile();
	if (!test->output)
		return VERDICT_FAILED;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, fileno(test->output), STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(test->output), STDERR_FILENO);
	error = posix_spawn(&child, test->command[0], &actions, NULL, test->command, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error)
		fprintf(test->output, "%s: %s\n", test->command[0], strerror(error));
	if (error || waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
		return VERDICT_FAILED;
	if (WEXITSTATUS(status) == EXIT_SKIP)
		return VERDICT_SKIP;
	return WEXITSTATUS(status) ? VERDICT_FAILED : VERDICT_OK;
}

static void print_output(FILE *output, bool last_line_only)
{
	char line[LINE_MAX] = "";

	rewind(output);
	while (fgets(line, sizeof(line), output)) {
		if (!last_line_only)
			printf("       %s", line);
	}
	if (last_line_only && *line)
		printf("       %s", line);
}

static void report(struct suite *suite, struct test *test)
{
	static const char *const words[NR_VERDICTS] = { "", "Ok", "Skip", "FAILED!" };
	const char *colors[NR_VERDICTS] = { "", "", suite->palette->yellow, suite->palette->red };
	bool in_full = suite->verbose > 1 || (suite->verbose && test->verdict != VERDICT_OK);

	suite->counts[test->verdict]++;
	printf("%3zu: %-*s : %s%s%s\n", test->number, suite->title_width, test->title,
	       colors[test->verdict], words[test->verdict], suite->palette->reset);
	if (test->output && (in_full || test->verdict != VERDICT_OK))
		print_output(test->output, !in_full);
	if (test->output)
		fclose(test->output);
	fflush(stdout);
}

/* Tests end in any order, and are reported in the order of their numbers. */
static void run_test(void *context, unsigned int worker __maybe_unused, size_t job)
{
	struct suite *suite = context;
	struct test *tests = suite->tests.items;
	enum verdict verdict = execute(&tests[job]);

	pthread_mutex_lock(&suite->lock);
	tests[job].verdict = verdict;
	while (suite->nr_reported < suite->tests.len && tests[suite->nr_reported].verdict)
		report(suite, &tests[suite->nr_reported++]);
	pthread_mutex_unlock(&suite->lock);
}

static int run_tests(struct suite *suite, unsigned int nr_jobs, int argc, char **argv)
{
	bool only_list = argc && !strcmp(argv[0], "list");

	add_tests(suite);
	if (!suite->tests.len && suite->name)
		return message__fail("no suite '%s'; a checkout has live and upstream",
				     suite->name);
	if (!suite->tests.len)
		return message__fail("the tests are not installed; run 'make check' in a checkout");
	if (select_tests(suite, argc - only_list, argv + only_list))
		return EXIT_FAILURE;
	if (only_list) {
		vec__for_each(test, &suite->tests)
			printf("%3zu: %s\n", test->number, test->title);
		return EXIT_SUCCESS;
	}
	parallel__run(nr_jobs ? nr_jobs : parallel__nr_cpus(), suite->tests.len, run_test, suite);
	printf("%zu passed, %zu failed, %zu skipped\n", suite->counts[VERDICT_OK],
	       suite->counts[VERDICT_FAILED], suite->counts[VERDICT_SKIP]);
	return suite->counts[VERDICT_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int list_workloads(struct suite *suite)
{
	struct string_list paths = find_files(suite, "workloads/*");

	vec__for_each(path, &paths)
		puts(name_of(suite, *path));
	vec__deinit(&paths);
	return EXIT_SUCCESS;
}

static int run_workload(struct suite *suite, const char *name, int argc, char **argv)
{
	char **command = arena__array(&suite->arena, char *, argc + 2);

	command[0] = arena__printf(&suite->arena, "%s/workloads/%s", suite->folder, name);
	memcpy(command + 1, argv, argc * sizeof(*argv));
	execv(command[0], command);
	return message__fail("%s: %m; see 'perf test --list-workloads'", command[0]);
}

int cmd_test(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = {
		.usage = "perf test [<options>] [list] [<name>|<number>...]\n"
			 "    or: perf test -w <workload> [<argument>...]",
		.lacking =
			"-s,--skip -F,--dont-fork -r,--runs-per-test --dso --objdump --failure-snippet-lines --record-ctl",
		.max_arguments = INT_MAX,
	};
	struct suite suite = { .lock = PTHREAD_MUTEX_INITIALIZER };
	bool wants_workloads = false, sequential = false;
	const char *workload = NULL;
	unsigned int nr_jobs = 0;
	const struct cli_option options[] = {
		OPT_COUNT('v', "verbose", &suite.verbose,
			  "show the output of tests that fail or skip; -vv of all"),
		OPT_UINT('j', "jobs", &nr_jobs, "n", "tests at a time (default: one for each CPU)"),
		OPT_BOOL('S', "sequential", &sequential, "run one test at a time"),
		OPT_STRING(0, "suite", &suite.name, "name", "run another suite: live or upstream"),
		OPT_STRING('w', "workload", &workload, "name", "run a bundled workload"),
		OPT_BOOL(0, "list-workloads", &wants_workloads, "list the bundled workloads"),
	};
	char *binary __autofree = realpath("/proc/self/exe", NULL);
	int status;

	option_parser__add(&parser, options, ARRAY_SIZE(options));
	argc = option_parser__parse(&parser, argc, argv);
	if (!binary)
		return message__fail("/proc/self/exe: %m; mount /proc");
	setenv("PERF", binary, true);
	suite.folder = dirname(binary);
	suite.palette = terminal__palette(&context->terminal);
	if (wants_workloads)
		status = list_workloads(&suite);
	else if (workload)
		status = run_workload(&suite, workload, argc, argv);
	else
		status = run_tests(&suite, sequential ? 1 : nr_jobs, argc, argv);
	vec__deinit(&suite.tests);
	arena__deinit(&suite.arena);
	return status;
}
