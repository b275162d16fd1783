// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/session.h"

#include <inttypes.h>

#include "ui/event-text.h"
#include "ui/guess-text.h"
#include "ui/stdio/data-type.h"
#include "util/view/events.h"

#define COUNT_WIDTH 8
#define PERIOD_WIDTH 13

void tui__drop_views(struct tui *tui)
{
	code_profile__deinit(&tui->code);
	advice__destroy(tui->advice);
	tui->advice = NULL;
	owner_view__deinit(&tui->owners);
	if (tui->types)
		type_view__destroy(tui->types);
	tui->types = NULL;
}

const struct advice *tui__advice(struct tui *tui)
{
	if (!tui->advice)
		tui->advice = advice__create(tui->types);
	return tui->advice;
}

static void print_remedies(const void *remedies, FILE *out)
{
	remedies__print(remedies, out);
}

void tui__show_remedies(struct tui *tui)
{
	browse_printed(tui->screen, "Remedies (q goes on to the data)", print_remedies,
		       &tui__advice(tui)->remedies);
}

static bool has_samples(const struct profile *profile, u32 first, u32 count)
{
	for (u32 i = first; i < first + count; i++) {
		if (profile->events.items[i].total.samples)
			return true;
	}
	return false;
}

void tui__show_events(struct tui *tui, u32 first, u32 count)
{
	/* A report has a table even for events that the filters have emptied. */
	bool skip_empty = tui->options.skip_empty && has_samples(tui->profile, first, count);
	const struct type_view_options type_options = {
		.first_event = first,
		.nr_events = count,
		.pattern = tui->type_pattern,
		.percent_limit = tui->options.percent_limit,
		.skip_empty = skip_empty,
	};

	tui__drop_views(tui);
	tui->first_event = first;
	tui->nr_events = count;
	code_profile__init(&tui->code, tui->profile, first, count, skip_empty);
	if (tui->profile->details & PROFILE_TYPES)
		tui->types = type_view__create(tui->profile, &type_options);
	if (tui->types)
		owner_view__init(&tui->owners, tui->types);
}

static event_runs sampled_runs(const struct tui *tui)
{
	event_runs runs = profile__event_runs(tui->profile, tui->options.group);
	size_t nr_kept = 0;

	vec__for_each(run, &runs) {
		if (has_samples(tui->profile, run->first, run->count))
			runs.items[nr_kept++] = *run;
	}
	runs.len = nr_kept;
	return runs;
}

bool tui__switch_events(struct tui *tui, bool backwards)
{
	event_runs runs = sampled_runs(tui);
	size_t next = 0;
	bool switches;

	for (size_t i = 0; tui->nr_events && i < runs.len; i++) {
		if (runs.items[i].first == tui->first_event)
			next = (i + (backwards ? runs.len - 1 : 1)) % runs.len;
	}
	switches = runs.len > !!tui->nr_events;
	if (switches)
		tui__show_events(tui, runs.items[next].first, runs.items[next].count);
	vec__deinit(&runs);
	return switches;
}

void tui__init(struct tui *tui, const struct tui_request *request, const char *type_pattern,
	       field_browser *open_fields)
{
	*tui = (struct tui){
		.profile = request->profile,
		.options = *request->code,
		.reader = code_options__reader(request->code),
		.type_pattern = type_pattern,
		.open_fields = open_fields,
	};
	tui->options.show_types |= request->profile->details & PROFILE_TYPES;
	tui__switch_events(tui, false);
}

void tui__deinit(struct tui *tui)
{
	if (tui->screen)
		screen__destroy(tui->screen);
	tui__drop_views(tui);
	source_files__deinit(&tui->reader.files);
}

int tui__start(struct tui *tui, const struct tui_request *request)
{
	struct error error;

	tui->screen = screen__create(*terminal__palette(request->terminal)->reset,
				     tui->options.short_names, &error);
	return tui->screen ? 0 : message__fail("%s", error.message);
}

static bool corrects_skid(const struct tui *tui)
{
	vec__for_each(event, &tui->code.events) {
		if (tui->types && (*event)->nr_skid_corrected)
			return true;
	}
	return false;
}

size_t tui__nr_notes(const struct tui *tui)
{
	size_t position = 0;

	return corrects_skid(tui) + !!type_engine__next_btf_object(tui->profile->engine, &position);
}

void tui__add_note(const struct tui *tui, size_t index, struct styled_line *line)
{
	char *btf_note __autofree = profile__btf_note(tui->profile);
	struct textbuf *text = styled_line__in(line, STYLE_DIM);

	if (btf_note && !index)
		textbuf__add(text, btf_note);
	else
		textbuf__printf(text, "Skid correction: types are of the instruction before%s",
				tui->code.events.items[0]->is_clock ? "; this is time, not misses" :
								      "");
}

void tui__add_list_title(const struct tui *tui, size_t index, struct styled_line *line)
{
	if (index)
		tui__add_note(tui, index - 1, line);
	else
		events__add_summary(tui->types->events.items, tui->types->events.len,
				    styled_line__in(line, STYLE_TITLE));
}

void tui__cycle_counts(struct tui *tui)
{
	bool shows_percent = !tui->options.show_period && !tui->options.show_samples;

	tui->options.show_samples = tui->options.show_period;
	tui->options.show_period = shows_percent;
}

struct field_focus tui__find_field(const struct tui *tui, const struct typed_access *access)
{
	for (size_t i = 0; access && tui->types && i < tui->types->types.len; i++) {
		if (tui->types->types.items[i].type == access->type)
			return (struct field_focus){ &tui->types->types.items[i], access->member };
	}
	return (struct field_focus){ 0 };
}

static int tally_width(const struct tui *tui)
{
	return tui->options.show_period ? PERIOD_WIDTH : COUNT_WIDTH;
}

void tui__add_tally(const struct tui *tui, const struct tally *tally, size_t event, double percent,
		    struct styled_line *line)
{
	const struct sample_counts *counts = &tally->counts[event].all;
	struct textbuf *text =
		styled_line__in(line, counts->samples ? style_for_percent(percent) : STYLE_DIM);

	if (tui->options.show_period || tui->options.show_samples)
		textbuf__printf(text, " %*" PRIu64, tally_width(tui) - 1,
				tui->options.show_period ? counts->period : counts->samples);
	else
		textbuf__printf(text, "%*.2f", tally_width(tui), percent);
	styled_line__in(line, STYLE_PLAIN);
}

void tui__add_tally_title(const struct tui *tui, struct styled_line *line)
{
	textbuf__printf(styled_line__in(line, STYLE_TITLE), "%*s",
			tally_width(tui) * (int)tui->types->events.len,
			code_options__count_title(&tui->options));
}

void tui__add_guesses(const struct tui *tui, const struct tally *tally, struct styled_line *line)
{
	const struct access_counts sum = type_view__sum(tui->types, tally);

	guesses__add_share(&sum.all, " [", "]", styled_line__in(line, STYLE_TYPE));
}

void tui__explain(struct tui *tui, const struct type_query *query)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	type_engine__explain(tui->profile->engine, query, &text);
	browse_text(tui->screen, "Evidence", textbuf__text(&text));
}
