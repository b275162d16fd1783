// SPDX-License-Identifier: GPL-2.0-only
#include "ui/guess-text.h"

#include <inttypes.h>

void guesses__add_share(const struct sample_counts *counts, const char *before, const char *after,
			struct textbuf *text)
{
	double percent = percent_of(counts->guessed, counts->samples);

	if (!counts->guessed)
		return;
	textbuf__add(text, before);
	/* Rounding must turn "some" into neither "none" nor "all". */
	if (counts->guessed < counts->samples)
		textbuf__printf(text, "%s%.0f%% ",
				percent < 1  ? "under " :
				percent > 99 ? "over " :
					       "",
				MAX(MIN(percent, 99), 1));
	textbuf__printf(text, "guessed%s", after);
}

struct sample_counts profile__total(const struct profile *profile)
{
	struct sample_counts total = { 0 };

	vec__for_each(event, &profile->events)
		sample_counts__add(&total, &event->total);
	return total;
}

static void print_line(const char *what, struct sample_counts counts, FILE *out)
{
	if (counts.guessed)
		fprintf(out,
			"# The %s is a guess for %" PRIu64 " of %" PRIu64
			" samples (%.1f%%); the sort key evidence shows which\n",
			what, counts.guessed, counts.samples,
			percent_of(counts.guessed, counts.samples));
}

void guesses__print_line(struct sample_counts counts, FILE *out)
{
	print_line("data type", counts, out);
}

void profile__print_guesses(const struct profile *profile, FILE *out)
{
	print_line(profile->details & PROFILE_OWNER_GUESSES ? "owner or data type" : "data type",
		   profile__total(profile), out);
}
