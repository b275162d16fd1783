// SPDX-License-Identifier: GPL-2.0-only
/* perf report: a profile's samples, grouped by data type, field, symbol or any other keys. */
#include "builtin.h"
#include "cmd/report.h"

int cmd_report(struct perf_context *context, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf report [<options>]",
					.letters = REPORT_LETTERS " p=parent x=exclude-other" };
	struct report_command command __cleanup(report_command__deinit);

	report_command__init(&command, context, &parser);
	option_parser__parse(&parser, argc, argv);
	return report_command__run(&command, context, &parser);
}
