// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/live.h"

#define ONE 256	       /* in the fixed point of the fading counts */
#define FADE_DIVISOR 8 /* upstream's: each refresh takes an eighth away */
/* An entry is dropped below this many samples, which a single one reaches after 21 refreshes. */
#define FAINTEST (ONE / 16)

/* Every member of the counts is a sum, so all fade alike. */
union count_words {
	struct sample_counts counts;
	u64 words[sizeof(struct sample_counts) / sizeof(u64)];
};

void fading_counts__deinit(struct fading_counts *counts)
{
	vec__deinit(&counts->by_entry);
}

/* Fade `kept`, move `fresh` into it, and return it in whole numbers; all 0 if it is too faint. */
static struct sample_counts fade(struct sample_counts *kept, struct sample_counts *fresh)
{
	union count_words sum = { *kept }, added = { *fresh }, rounded = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(sum.words); i++) {
		sum.words[i] += added.words[i] * ONE - sum.words[i] / FADE_DIVISOR;
		rounded.words[i] = (sum.words[i] + ONE / 2) / ONE;
	}
	*fresh = (struct sample_counts){ 0 };
	*kept = sum.counts.samples < FAINTEST ? *fresh : sum.counts;
	rounded.counts.samples = MAX(rounded.counts.samples, 1);
	return kept->samples ? rounded.counts : *kept;
}

struct profile *fading_counts__snapshot(struct fading_counts *counts, struct profile *so_far,
					bool forget, unsigned int nr_threads)
{
	struct profile *snapshot = xcalloc(1, sizeof(*snapshot));

	snapshot->details = so_far->details;
	snapshot->line_size = so_far->line_size;
	snapshot->engine =
		type_engine__create(&(struct type_engine_options){ .nr_threads = nr_threads });
	vec__push(&snapshot->inputs, so_far->inputs.items[0]);
	vec__push(&snapshot->recordings, so_far->recordings.items[0]);
	/* What the filters hid does not fade, so it is left out of the 100%. */
	vec__for_each(event, &so_far->events)
		vec__push(&snapshot->events, *event)->unfiltered = (struct sample_counts){ 0 };

	if (forget)
		counts->by_entry.len = 0;
	while (counts->by_entry.len < so_far->entries.len)
		vec__push(&counts->by_entry, (struct sample_counts){ 0 });
	for (size_t i = 0; i < so_far->entries.len; i++) {
		struct profile_entry entry = so_far->entries.items[i];

		entry.counts = fade(&counts->by_entry.items[i], &so_far->entries.items[i].counts);
		if (!entry.counts.samples)
			continue;
		/* The collector still looks entries up by theirs, and a snapshot's are changed. */
		entry.details =
			arena__copy(&snapshot->arena, entry.details, sizeof(*entry.details));
		vec__push(&snapshot->entries, entry);
	}
	profile__finish(snapshot);
	return snapshot;
}

void snapshot__destroy(struct profile *snapshot)
{
	if (snapshot)
		snapshot->recordings.len = 0; /* it only borrowed this */
	profile__destroy(snapshot);
}
