// SPDX-License-Identifier: GPL-2.0-only
/* perf version */
#include "builtin.h"
#include "ui/stdio/about.h"

int cmd_version(struct perf_context *context __maybe_unused, int argc, char **argv)
{
	struct option_parser parser = { .usage = "perf version [<options>]" };
	bool build_options = false;
	const struct cli_option options[] = {
		OPT_BOOL(0, "build-options", &build_options,
			 "list the libraries that are built in"),
	};

	option_parser__add(&parser, options, ARRAY_SIZE(options));
	option_parser__parse(&parser, argc, argv);
	about__print_version(build_options);
	return EXIT_SUCCESS;
}
