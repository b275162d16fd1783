// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/mem-record.h"

#include <fnmatch.h>
#include <glob.h>

#include "lib/vec.h"

/* -d records the mappings that hold data, which tell heap, stack and shared memory apart. */
static const char *const timer_words[] = { "record",	  "-e", "cpu-clock",
					   "--user-regs", "-d", "--sample-cpu" };

struct words {
	char **items;
	size_t len, capacity;
};

/* Intel's and POWER's events, AMD's IBS or Arm's SPE. SYSFS_PATH is a variable of perf's own. */
static bool has_memory_events(void)
{
	char *pattern __autofree = xasprintf(
		"%s/bus/event_source/devices/{*/events/mem-{loads,stores},ibs_op,arm_spe*}",
		getenv("SYSFS_PATH") ?: "/sys");
	glob_t found;
	bool has_any = !glob(pattern, GLOB_BRACE, NULL, &found);

	globfree(&found);
	return has_any;
}

static bool matches(const char *word, const char *pattern)
{
	return !fnmatch(pattern, word, FNM_EXTMATCH);
}

/* Append what one of `perf mem`'s options is for `perf record`. False if it has no meaning there.
 */
static bool add_option(struct words *line, char *word)
{
	if (matches(word, "@(-[tep]*|--@(type|event|ldlat|phys-data|data-page-size)?(=*))"))
		return false;
	if (matches(word, "@(-K|--all-kernel)")) {
		vec__push(line, "--intr-regs");
		word = "--all-kernel";
	}
	vec__push(line, matches(word, "-U") ? "--all-user" : word);
	return true;
}

/* The workload starts at a word that is no option, and follows none whose value it could be. */
static bool is_option_or_value(char **word)
{
	return matches(*word, "-!(-)") || matches(word[-1], "@(-[!-]|--+([!=]))");
}

int mem_record__run(const struct perf_context *context, char **action)
{
	struct perf_context timer = *context;
	struct words line = { 0 };
	char **word;
	int status;

	if (has_memory_events() || (action[1] && matches(action[1], "@(-h|--help)")))
		return hand_over_to_system_perf(context);
	for (word = context->command_line; word < context->command; word++)
		vec__push(&line, *word);
	for (size_t i = 0; i < ARRAY_SIZE(timer_words); i++)
		vec__push(&line, (char *)timer_words[i]);
	for (word++;
	     *word && (word <= action || (!matches(*word, "--") && is_option_or_value(word)));
	     word++) {
		if (word != action && !add_option(&line, *word)) {
			vec__deinit(&line);
			return message__fail(
				"this machine has no memory events, which %s needs. Leave it out to record timer samples; put -- before the options of `perf record` or of your command",
				*word);
		}
	}
	/* As in `perf mem record -- -p PID`, options of `perf record` may follow the dashes. */
	if (*word && matches(*word, "--") && word[1] && word[1][0] == '-')
		word++;
	while (*vec__push(&line, *word))
		word++;
	message__note(
		"This machine has no memory events. Recording timer samples with registers, which give data addresses but no latencies or cache levels.");
	timer.command_line = line.items;
	timer.command = line.items + (context->command - context->command_line);
	status = hand_over_to_system_perf(&timer);
	vec__deinit(&line);
	return status;
}
