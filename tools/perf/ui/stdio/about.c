// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/about.h"

#include <stdio.h>
#include <string.h>

#include "version.h"

/* A macro that the Makefile defines reads "1" here; any other reads as its own name. */
#define EXPANSION(macro) #macro
#define PRINT_OPTIONAL(name, macro) print_feature(name, !strcmp(EXPANSION(macro), "1"), #macro)

static void print_feature(const char *name, bool is_on, const char *note)
{
	printf("%22s: [ %s ]  # %s\n", name, is_on ? "on " : "OFF", note);
}

void about__print_version(bool with_build_options)
{
	static const char *const required[] = {
		"dwarf", "libelf",  "zydis",	     "libcapstone", "libdeflate", "zstd",
		"lzma",	 "jansson", "libtraceevent", "ncurses",	    "libbpf",
	};

	puts("perf version " PERF_VERSION " (perf-datatype)");
	if (!with_build_options)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		print_feature(required[i], true, "required");
	PRINT_OPTIONAL("libipt", HAVE_LIBIPT_SUPPORT);
	PRINT_OPTIONAL("libopencsd", HAVE_CSTRACE_SUPPORT);
	PRINT_OPTIONAL("libbfd", HAVE_LIBBFD_SUPPORT);
}

void about__print_names(const struct command *commands)
{
	for (; commands->name; commands++)
		printf("%s ", commands->name);
	putchar('\n');
}

void about__print_commands(const struct command *commands)
{
	puts(" The commands are:");
	for (; commands->name; commands++)
		printf("   %-10s %s\n", commands->name, commands->summary);
	puts("\n Any other, such as record or stat, runs in the distribution's perf.\n"
	     " See 'perf COMMAND --help' for a command's options.\n");
}
