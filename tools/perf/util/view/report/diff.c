// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/report/diff.h"

#include <math.h>
#include <string.h>

static bool parse_weights(struct diff_options *options, const char *text)
{
	char *comma, *end;

	options->baseline_weight = strtoll(text, &comma, 10);
	if (*comma != ',')
		return false;
	options->weight = strtoll(comma + 1, &end, 10);
	return !*end && options->baseline_weight > 0 && options->weight > 0;
}

int diff_options__parse_method(struct diff_options *options, const char *text, struct error *error)
{
	static const char weighted[] = "wdiff:";

	if (!strcmp(text, "delta-abs"))
		options->method = DIFF_DELTA_ABS;
	else if (!strcmp(text, "delta"))
		options->method = DIFF_DELTA;
	else if (!strcmp(text, "ratio"))
		options->method = DIFF_RATIO;
	else if (!strcmp(text, "period"))
		options->method = DIFF_PERIOD;
	else if (!strncmp(text, weighted, strlen(weighted)) &&
		 parse_weights(options, text + strlen(weighted)))
		options->method = DIFF_WEIGHTED;
	else if (!strcmp(text, "cycles"))
		return error__set(
			error,
			"upstream's 'cycles' is left out here: rows are samples, not blocks of code; 'period' compares counts of events");
	else
		return error__set(
			error, "'%s' is not delta, delta-abs, ratio, period or wdiff:W1,W2", text);
	return 0;
}

bool diff_view__change(const struct diff_view *diff, const struct report_table *table,
		       const struct report_row *row, u32 slot, double *change)
{
	const struct sample_counts *before = &row->counts[0].self, *after = &row->counts[slot].self;
	const struct diff_options *options = &diff->options;

	switch (options->method) {
	case DIFF_RATIO:
		*change = (double)after->period / (double)MAX(before->period, 1);
		return before->period && after->samples;
	case DIFF_WEIGHTED:
		*change = (double)after->period * (double)options->weight -
			  (double)before->period * (double)options->baseline_weight;
		return before->samples && after->samples;
	case DIFF_PERIOD:
		*change = (double)after->period - (double)before->period;
		return true;
	default:
		*change = percent_of(after->period,
				     report_view__total(&diff->view, table, slot)->period) -
			  percent_of(before->period,
				     report_view__total(&diff->view, table, 0)->period);
		return after->samples;
	}
}

const struct profile_entry *diff_row__first_entry(const struct report_row *row, u32 slot)
{
	const struct profile_entry *first = NULL;

	for (const struct row_item *item = row->items; item; item = item->next) {
		if (item->slot == slot && (!first || !first->access ||
					   item->entry->access->offset <= first->access->offset))
			first = item->entry;
	}
	return first;
}

struct ranked_row {
	struct report_row *row;
	bool has_change, is_present;
	double change;
	u32 position; /* in the report's order, which is by the baseline */
};

static int compare_ranks(const void *left, const void *right)
{
	const struct ranked_row *a = left, *b = right;

	if (a->has_change != b->has_change)
		return COMPARE(b->has_change, a->has_change);
	if (!a->has_change && a->is_present != b->is_present)
		return COMPARE(b->is_present, a->is_present);
	if (a->has_change && a->change != b->change)
		return COMPARE(b->change, a->change);
	return COMPARE(a->position, b->position);
}

/* Whether the baseline and another input both have the row. */
static bool is_paired(const struct report_table *table, const struct report_row *row)
{
	for (u32 slot = 1; slot < table->nr_events; slot++) {
		if (row->counts[slot].self.samples)
			return row->counts[0].self.samples;
	}
	return false;
}

static void order_rows(const struct diff_view *diff, struct report_table *table)
{
	const struct diff_options *options = &diff->options;
	struct report_row *root = &table->root;
	VEC(struct ranked_row) ranked = { 0 };

	for (u32 i = 0; i < root->nr_rows; i++) {
		struct ranked_row rank = { .row = root->rows[i], .position = i };

		if (options->baseline_only && !is_paired(table, rank.row))
			continue;
		rank.is_present = rank.row->counts[options->order].self.samples;
		rank.has_change = options->order && diff_view__change(diff, table, rank.row,
								      options->order, &rank.change);
		if (options->method == DIFF_DELTA_ABS || options->method == DIFF_PERIOD)
			rank.change = fabs(rank.change);
		vec__push(&ranked, rank);
	}
	vec__sort(&ranked, compare_ranks);
	root->nr_rows = 0;
	vec__for_each(rank, &ranked)
		root->rows[root->nr_rows++] = rank->row;
	vec__deinit(&ranked);
}

static void describe_last_input(struct diff_view *diff, const struct report_table *table,
				struct report_row *row)
{
	u32 slot = table->nr_events - 1;

	while (!row->counts[slot].self.samples)
		slot--;
	row->source.entry = diff_row__first_entry(row, slot);
	row->source.code = row->source.entry->code;
	report_view__format_cells(&diff->view, row);
}

void diff_view__init(struct diff_view *diff, struct profile *profile,
		     const struct report_format *format, const struct diff_options *options)
{
	struct report_view_options view_options = {
		.grouping = GROUPING_BY_INPUT,
		.relative = options->relative,
		.verbose = options->verbose,
		.short_names = options->short_names,
	};

	diff->options = *options;
	report_view__init(&diff->view, profile, format, &view_options);
	vec__for_each(table, &diff->view.tables) {
		order_rows(diff, table);
		for (u32 i = 0; i < table->root.nr_rows; i++)
			describe_last_input(diff, table, table->root.rows[i]);
	}
}

void diff_view__deinit(struct diff_view *diff)
{
	report_view__deinit(&diff->view);
}
