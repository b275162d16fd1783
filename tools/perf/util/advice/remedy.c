// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/remedy.h"

#include <string.h>

#include "util/advice/declaration.h"
#include "util/type-names.h"

#define MAX_LINES_LISTED 4

void remedy__describe_gain(const struct remedy *remedy, bool is_time, struct textbuf *text)
{
	if (is_time)
		textbuf__printf(text,
				"%.0f%% to %.0f%% of the sampled time, out of %.0f%% at stake.",
				remedy->gain_low, remedy->gain_high, remedy->percent);
	else
		textbuf__printf(
			text,
			"%.0f%% of the samples are at stake. They are not time; for a prediction, record cycles or cpu-clock.",
			remedy->percent);
	if (remedy->is_guess)
		textbuf__add(text,
			     " This rests on a guess at a type, or at how an address is made.");
}

void no_remedy__describe(const struct no_remedy *declined, struct textbuf *text)
{
	if (declined->type)
		textbuf__printf(text, "No remedy for '%s' (%.0f%%): %s.", declined->type->name,
				declined->percent, declined->text);
	else
		textbuf__printf(text, "No remedy for %.0f%% of the profile: %s.", declined->percent,
				declined->text);
}

static void add_once(text_list *texts, const char *text)
{
	vec__for_each(known, texts) {
		if (!strcmp(*known, text))
			return;
	}
	vec__push(texts, text);
}

double visit_list__percent(const visit_list *visits)
{
	double percent = 0;

	vec__for_each(visit, visits)
		percent += (*visit)->percent;
	return percent;
}

const char *survey__own_line(const struct survey *survey, struct object_address code)
{
	struct source_line line = profile__own_line(survey->view->profile, code);

	return line.number ? arena__printf(survey->arena, "%s:%u", line.name, line.number) : NULL;
}

struct remedy *survey__add(struct survey *survey, const char *kind, const visit_list *visits,
			   struct yield yield)
{
	double percent = visit_list__percent(visits);
	struct remedy *remedy =
		vec__push(&survey->remedies->ranked,
			  (struct remedy){ kind, visits->items[0]->site->access->type,
					   .percent = percent, .gain_low = percent * yield.low,
					   .gain_high = percent * yield.high });

	vec__for_each(visit, visits) {
		const char *line = survey__own_line(survey, (*visit)->site->code);

		if (line && remedy->lines.len < MAX_LINES_LISTED)
			add_once(&remedy->lines, line);
		remedy->is_guess |= (*visit)->site->access->guess != NULL;
		(*visit)->proposal->remedy = (*visit)->proposal->remedy ?: kind;
	}
	return remedy;
}

void remedy__add_field(struct remedy *remedy, const struct data_type *type, u32 member,
		       struct arena *arena)
{
	if (member)
		add_once(&remedy->fields, data_type__path(type, member, arena));
}

void remedy__add_used_fields(struct remedy *remedy, const struct visit *visit, struct arena *arena)
{
	vec__for_each(each, &visit->group->accesses) {
		if (each->is_likely)
			remedy__add_field(remedy, each->access->type, each->access->member, arena);
	}
}

const char *visit__function(const struct visit *visit)
{
	return visit->site->place->symbol_name ?: "[unknown]";
}

const char *survey__size_of(const struct survey *survey, const struct visit *visit)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct footprint size = { visit->footprint.bytes, .percent_addressed = 100 };

	if (!size.bytes.value)
		return "an amount of memory that the samples do not show";
	footprint__describe(&size, survey->view->profile, &text);
	return arena__strdup(survey->arena, textbuf__text(&text));
}

const char *survey__join(const struct survey *survey, const text_list *texts)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	for (size_t index = 0; index < texts->len; index++) {
		if (index)
			textbuf__add(&text, index + 1 == texts->len ? " and " : ", ");
		textbuf__add(&text, texts->items[index]);
	}
	return arena__strdup(survey->arena, textbuf__text(&text));
}

const char *survey__list_members(const struct survey *survey, const struct arrangement *arrangement)
{
	const struct data_member *members = arrangement->pieces->type->members;
	text_list names = { 0 };
	const char *text;

	for (size_t at = 0; at < arrangement->len; at++) {
		const struct piece *piece = &arrangement->pieces->items[arrangement->order[at]];

		for (u32 member = piece->first; member < piece->end; member = members[member].end)
			vec__push(&names, data_member__name(&members[member]));
	}
	text = survey__join(survey, &names);
	vec__deinit(&names);
	return text;
}

void survey__adopt_layout(struct survey *survey, struct remedy *remedy, struct proposal *proposal,
			  const struct layout_kind *layout)
{
	proposal->layout = layout;
	proposal->is_edited = true;
	remedy->code = proposal__declare(proposal, survey->arena);
	if (!remedy->code && !proposal->cold_half.len)
		remedy->edit = arena__printf(survey->arena, "%s The order is %s.", remedy->edit,
					     survey__list_members(survey, &proposal->proposed));
	if (proposal->viewed->type->language == LANGUAGE_RUST && !proposal->cold_half.len)
		remedy->edit = arena__printf(
			survey->arena, "%s Rust keeps to it only under #[repr(C)].", remedy->edit);
}
