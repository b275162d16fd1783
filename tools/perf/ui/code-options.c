// SPDX-License-Identifier: GPL-2.0-only
#include "ui/code-options.h"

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
		.keeps_mangled = options->keeps_mangled,
		.files = { .prefix = options->prefix, .prefix_strip = options->prefix_strip },
	};
}
