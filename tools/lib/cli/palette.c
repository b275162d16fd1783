// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/palette.h"

#include <math.h>

#define HOT_PERCENT 5.0
#define WARM_PERCENT 0.5

const struct palette *palette__get(bool in_color)
{
	static const struct palette plain = { "", "", "", "", "", "", "", "", "" };
	static const struct palette colored = {
		.reset = "\033[m",
		.bold = "\033[1m",
		.dim = "\033[2m",
		.red = "\033[31m",
		.green = "\033[32m",
		.yellow = "\033[33m",
		.blue = "\033[34m",
		.magenta = "\033[35m",
		.cyan = "\033[36m",
	};

	return in_color ? &colored : &plain;
}

const char *palette__for_percent(const struct palette *palette, double percent)
{
	if (fabs(percent) >= HOT_PERCENT)
		return palette->red;
	return fabs(percent) > WARM_PERCENT ? palette->green : "";
}
