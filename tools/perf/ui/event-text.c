// SPDX-License-Identifier: GPL-2.0-only
#include "ui/event-text.h"

#include <inttypes.h>

#define THOUSAND 1000

void events__add_name(const struct profile_event *const *events, size_t count, struct textbuf *text)
{
	const char *group = count > 1 ? events[0]->group_name : NULL;

	if (group)
		textbuf__printf(text, "%s { ", group);
	for (size_t i = 0; i < count; i++)
		textbuf__printf(text, "%s%s", i ? ", " : "", events[i]->name);
	if (group)
		textbuf__add(text, " }");
}

static void add_short_number(u64 number, struct textbuf *text)
{
	const char *unit = " KMG";

	for (; number > THOUSAND && unit[1]; unit++)
		number /= THOUSAND;
	textbuf__printf(text, "%" PRIu64 "%c", number, *unit);
}

void events__add_title(const struct profile_event *const *events, size_t count, u64 nr_samples,
		       struct textbuf *text)
{
	textbuf__add(text, "Samples: ");
	add_short_number(nr_samples, text);
	textbuf__printf(text, " of event%s '", count > 1 || events[0]->nr_members > 1 ? "s" : "");
	events__add_name(events, count, text);
	textbuf__add(text, "'");
}

void events__add_summary(const struct profile_event *const *events, size_t count,
			 struct textbuf *text)
{
	struct sample_counts total = { 0 };

	for (size_t i = 0; i < count; i++)
		sample_counts__add(&total, &events[i]->total);
	events__add_title(events, count, total.samples, text);
	textbuf__add(text, ", ");
	if (events[0]->frequency)
		textbuf__printf(text, "%" PRIu64 " Hz, ", events[0]->frequency);
	textbuf__printf(text, "Event count (approx.): %" PRIu64, total.period);
}

#define FROM_BTF "are from BTF, which has no local variables or source lines"

/* A kernel may have dozens of modules, and this must fit a title. JSON lists them all. */
char *profile__btf_note(const struct profile *profile)
{
	size_t position = 0, count = 0;
	const char *first = type_engine__next_btf_object(profile->engine, &position),
		   *second = NULL;

	if (!first)
		return NULL;
	for (const char *name; (name = type_engine__next_btf_object(profile->engine, &position));) {
		second = name;
		count++;
	}
	if (count > 1)
		return xasprintf("The types of %s and %zu more files " FROM_BTF, first, count);
	return xasprintf("The types of %s%s%s " FROM_BTF, first, second ? " and " : "",
			 second ?: "");
}

void events__print_notes(const struct profile *profile, u32 first_event, u32 nr_events, FILE *out)
{
	bool is_corrected = false, is_time = false;
	struct profile_event sum = { 0 };
	char *btf_note __autofree = profile__btf_note(profile);

	if (btf_note)
		fprintf(out, "# %s\n", btf_note);
	for (u32 i = first_event; i < first_event + nr_events; i++) {
		const struct profile_event *event = &profile->events.items[i];

		is_corrected |= event->nr_skid_corrected != 0;
		is_time |= event->nr_skid_corrected && event->is_clock;
		sum.has_useless_registers |= event->has_useless_registers;
		sum.nr_touching += event->nr_touching;
		sum.nr_computed_addresses += event->nr_computed_addresses;
	}
	if (is_corrected)
		fputs("# Skid correction is on: types are those of the instruction before each sample (--no-skid-correction)\n",
		      out);
	if (is_time)
		fputs("# These figures are time, not cache misses\n", out);
	if (sum.has_useless_registers)
		fputs("# No data addresses: a precise event saves its registers too late; record with -e cpu-clock --user-regs\n",
		      out);
	if (sum.nr_touching)
		fprintf(out, "# " COMPUTED_ADDRESSES_NOTE "\n",
			percent_of(sum.nr_computed_addresses, sum.nr_touching));
}
