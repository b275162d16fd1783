/* SPDX-License-Identifier: GPL-2.0-only */
/* Names from a binary or a recording must reach a terminal as text, never as commands to it. */
#ifndef LIB_PRINTABLE_H
#define LIB_PRINTABLE_H

#include "lib/arena.h"

/*
 * `text` itself if it is well-formed UTF-8 with no control character; otherwise a copy in `arena`
 * with each offending byte written as \xNN. Names pass through here once, where they are read.
 */
const char *printable(struct arena *arena, const char *text);

#endif
