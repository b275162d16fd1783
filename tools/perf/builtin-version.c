// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "builtin.h"
#include "version.h"

/* A macro that the Makefile defines reads "1" here; any other reads as its own name. */
#define EXPANSION(macro) #macro
#define PRINT_OPTIONAL(name, macro) print_feature(name, !strcmp(EXPANSION(macro), "1"), #macro)

static void print_feature(const char *name, bool is_on, const char *note)
{
	printf("%22s: [ %s ]  # %s\n", name, is_on ? "on " : "OFF", note);
}

static void print_build_options(void)
{
	static const char *const required[] = {
		"dwarf", "libelf", "zydis",   "libcapstone",   "libdeflate",
		"zstd",	 "lzma",   "jansson", "libtraceevent", "ncurses",
	};

	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		print_feature(required[i], true, "required");
	PRINT_OPTIONAL("libipt", HAVE_LIBIPT_SUPPORT);
	PRINT_OPTIONAL("libopencsd", HAVE_CSTRACE_SUPPORT);
	PRINT_OPTIONAL("libbfd", HAVE_LIBBFD_SUPPORT);
}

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
	puts("perf version " PERF_VERSION " (perf-datatype)");
	if (build_options)
		print_build_options();
	return EXIT_SUCCESS;
}
