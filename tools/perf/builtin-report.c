// SPDX-License-Identifier: GPL-2.0-only
/* perf report: a profile's samples, grouped by data type, field, symbol or any other keys. */
#include <string.h>
#include <unistd.h>

#include "builtin.h"
#include "cmd/report.h"

int cmd_report(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf report [<options>] [<part of a symbol>]",
					.letters = REPORT_LETTERS " p=parent x=exclude-other",
					.max_arguments = 1 };
	struct report_command command __cleanup(report_command__deinit);

	report_command__init(&command, context, &parser);
	if (option_parser__parse(&parser, argc, argv)) {
		/* `perf report old.data` would otherwise just find no such function. */
		if (command.symbol_part || (strchr(argv[0], '.') && !access(argv[0], F_OK)))
			return message__usage(
				"'%s' would be taken for a part of a function's name; give a recording with -i, and one filter with --symbol-filter",
				argv[0]);
		command.symbol_part = argv[0];
	}
	return report_command__run(&command, context, &parser);
}
