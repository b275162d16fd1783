// SPDX-License-Identifier: GPL-2.0-only
/* perf mem report: a report on memory events, weighed by latency. Recording is not ours. */
#include <string.h>

#include "builtin.h"
#include "cmd/mem-dump.h"
#include "cmd/mem-record.h"
#include "cmd/report.h"

#define USAGE "perf mem [<options>] {record|report}"
#define TYPE_PROFILE_SORT "mem,snoop,tlb,type"
#define STORE_SORT "mem,sym,dso,symbol_daddr,dso_daddr,tlb,locked"

static int set_operations(void *target, const char *text, struct error *error)
{
	struct profile_filters *filters = target;

	filters->loads_only = !strcmp(text, "load");
	filters->stores_only = !strcmp(text, "store");
	if (filters->loads_only || filters->stores_only || !strcmp(text, "load,store") ||
	    !strcmp(text, "store,load") || !strcmp(text, "ldst"))
		return 0;
	return error__set(error, "'%s' is not load, store or load,store", text);
}

static const char *default_sort(bool by_type, bool stores_only)
{
	if (by_type)
		return TYPE_PROFILE_SORT;
	return stores_only ? STORE_SORT : REPORT_MEMORY_SORT;
}

static int mem_report(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf mem report [<options>]",
					.letters = REPORT_LETTERS };
	struct report_command command __cleanup(report_command__deinit);
	struct profile_request *request = &command.profile.request;
	struct textbuf sort __cleanup(textbuf__deinit) = { 0 };
	bool by_type = false, by_physical_address = false, by_page_size = false, dumps = false;
	const struct cli_option options[] = {
		OPT_BOOL('T', "type-profile", &by_type, "add the data type to the sort keys"),
		OPT_BOOL('p', "phys-data", &by_physical_address,
			 "add the data's physical address to the sort keys"),
		OPT_BOOL(0, "data-page-size", &by_page_size,
			 "add the size of the data's page to the sort keys"),
		OPT_CALLBACK('t', "type", &request->filters, "type",
			     "keep load, store or load,store (default)", set_operations),
		OPT_BOOL('D', "dump-raw-samples", &dumps,
			 "print a line for each sample, in place of rows"),
		OPT_SEPARATOR('x', &command.style.table.separator),
	};

	report_command__init(&command, context, &parser);
	parser.config_keys = REPORT_CONFIG_KEYS;
	request->weigh_by_latency = true;
	command.format.show_samples = true;
	option_parser__add(&parser, options, ARRAY_SIZE(options));
	option_parser__parse(&parser, argc, argv);
	if (dumps)
		return mem_dump__run(
			&(struct mem_dump){ .separator = command.style.table.separator ?: " ",
					    .shows_physical_address = by_physical_address,
					    .shows_page_size = by_page_size,
					    .shows_type = by_type,
					    .short_names = command.profile.short_names },
			&command.profile, &context->terminal, &parser);

	textbuf__add(&sort,
		     command.format.sort ?: default_sort(by_type, request->filters.stores_only));
	textbuf__printf(&sort, "%s%s%s", by_type && command.format.sort ? ",type" : "",
			by_physical_address ? ",phys_daddr" : "",
			by_page_size ? ",data_page_size" : "");
	if (command.format.sort) {
		command.format.sort = sort.items;
		command.format.default_sort = default_sort(false, request->filters.stores_only);
	} else {
		command.format.default_sort = sort.items;
	}
	return report_command__run(&command, context, &parser);
}

/* Upstream accepts "rec" for record and "rep" for report. */
static bool names_action(const char *word, const char *action)
{
	return strlen(word) >= strlen("rec") && !strncmp(action, word, strlen(word));
}

int cmd_mem(struct perf_context *context, int argc, char **argv)
{
	/* Options may stand before the action too. */
	for (int i = 1; i < argc; i++) {
		if (names_action(argv[i], "record"))
			return mem_record__run(context, &context->command[i]);
		if (names_action(argv[i], "report")) {
			memmove(&argv[i], &argv[i + 1], (argc - i) * sizeof(*argv));
			return mem_report(context, argc - 1, argv);
		}
	}
	if (argc > 1 && (!strcmp(argv[1], "-h") || !strcmp(argv[1], "--help") ||
			 !strcmp(argv[1], "--list-opts")))
		return mem_report(context, argc, argv);
	return message__usage("say what to do\n\n Usage: " USAGE);
}
