/* SPDX-License-Identifier: GPL-2.0-only */
/* How every view tells a guessed type from one that follows from the debug info. */
#ifndef UI_GUESS_TEXT_H
#define UI_GUESS_TEXT_H

#include <stdio.h>

#include "util/profile/profile.h"

/* After the type of one access. */
#define GUESS_MARK " [guess]"

/*
 * If any of these samples is guessed, append "guessed" or "40% guessed" between `before` and
 * `after`.
 */
void guesses__add_share(const struct sample_counts *counts, const char *before, const char *after,
			struct textbuf *text);

/* The sum over all events of what passed the filters. */
struct sample_counts profile__total(const struct profile *profile);

/* The "# ..." line that closes text output, if any of these samples is guessed. */
void guesses__print_line(struct sample_counts counts, FILE *out);
/* The same for all samples of a profile. */
void profile__print_guesses(const struct profile *profile, FILE *out);

#endif
