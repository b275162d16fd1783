// SPDX-License-Identifier: GPL-2.0-only
#include "ui/code-options.h"

u32 code_options__run_length(const struct code_options *options, const struct profile *profile,
			     u32 first)
{
	bool has_groups = false;

	vec__for_each(event, &profile->events)
		has_groups |= event->nr_members > 1;
	if (options->group && !has_groups)
		return profile->events.len - first;
	return MAX(profile->events.items[first].nr_members, 1);
}

const char *code_options__count_title(const struct code_options *options)
{
	if (options->show_period)
		return "Period";
	return options->show_samples ? "Samples" : "Percent";
}

struct code_reader code_options__reader(const struct code_options *options)
{
	return (struct code_reader){
		.style.intel_syntax = options->intel_syntax,
		.files = { .prefix = options->prefix, .prefix_strip = options->prefix_strip },
	};
}
