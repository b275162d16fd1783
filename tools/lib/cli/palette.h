/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The escape sequences for colour. Without colour each is "", so that printing needs no branch:
 *
 *	printf("%s%6.2f%s", palette__for_percent(palette, percent), percent, palette->reset);
 */
#ifndef LIB_CLI_PALETTE_H
#define LIB_CLI_PALETTE_H

#include "lib/base.h"

struct palette {
	const char *reset, *bold, *dim, *red, *green, *yellow, *blue, *magenta, *cyan;
};

/* One of two static tables. */
const struct palette *palette__get(bool in_color);
/* As perf marks overheads: red from 5%, green above 0.5%. */
const char *palette__for_percent(const struct palette *palette, double percent);

#endif
