// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/mem-dump.h"

#include <string.h>

#include "cmd/script.h"

int mem_dump__run(const struct mem_dump *dump, struct profile_command *command,
		  struct terminal *terminal, const struct option_parser *parser)
{
	static const char applicable[] =
		" dump-raw-samples field-separator type type-profile phys-data data-page-size input "
		"force vmlinux kallsyms btf symfs modules demangle demangle-kernel comms dsos symbols "
		"pid tid cpu time hide-unresolved itrace skid-correction short-names verbose stdio ";
	const struct string_list *inputs = profile_command__inputs(command);
	struct script script = { .input = inputs->items[0],
				 .request = command->request,
				 .dump = dump,
				 .types.verbose = command->verbose };

	for (size_t i = 0; i < parser->nr_options; i++) {
		char *word __autofree = xasprintf(" %s ", parser->options[i].long_name);

		if (parser->given[i] && !strstr(applicable, word))
			return message__usage("--%s cannot be used with -D",
					      parser->options[i].long_name);
	}
	if (inputs->len > 1)
		return message__usage("-D reads one recording");
	return script__run(&script, terminal);
}
