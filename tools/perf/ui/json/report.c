// SPDX-License-Identifier: GPL-2.0-only
#include "ui/json/report.h"

#include <string.h>

#include "ui/json/owners.h"

struct json_writer {
	const struct report_view *view;
	const struct report_table *table;
	const struct call_graph_options *call_graph;
};

static json_t *keys_of(const struct report_format *format)
{
	json_t *keys = json_array();

	for (u32 i = 0; i < format->nr_keys; i++)
		json_array_append_new(keys, json_string(format->keys[i]->name));
	return keys;
}

static json_t *create_document(const char *command, const struct report_view *view)
{
	json_t *document = json_document__create(command);

	json__add_inputs(document, view->profile);
	json_object_set_new(document, "sort", keys_of(view->format));
	return document;
}

static json_t *events_of(const struct report_view *view, const struct report_table *table)
{
	json_t *events = json_array();

	for (u32 slot = 0; slot < table->nr_events; slot++)
		json_array_append_new(
			events, json__event(&view->profile->events.items[table->events[slot]]));
	return events;
}

/* What a key's text says, as separate values, so that no reader has to parse it. */
static void add_parts(json_t *object, const struct sort_key *key, const struct key_value *value,
		      const struct key_source *source)
{
	const struct typed_access *access = source->entry->access;

	if (key->details & PROFILE_OWNERS) {
		json_object_set_new(object, "owned_by", json__owner(access->owner));
	} else if (key->details & PROFILE_TYPES) {
		json_object_set_new(object, "type", json__text(access->type->name));
		json_object_set_new(object, "type_size", json__u64(access->type->size));
	}
	if (!strcmp(key->name, "typeoff")) {
		json_object_set_new(object, "offset",
				    access->type->is_pseudo ? json_null() :
							      json__u64(access->offset));
		json_object_set_new(object, "field", json__text(access->field));
	} else if (!strcmp(key->name, "typecln")) {
		json_object_set_new(object, "cache_line", json__u64(value->number));
	} else if (!strcmp(key->name, "symbol") || !strcmp(key->name, "symoff")) {
		json_object_set_new(object, "symbol", json__text(source->code->symbol_name));
	}
	if (!strcmp(key->name, "symoff"))
		json_object_set_new(object, "address", json__address(source->code->address));
}

static json_t *create_row(const struct report_view *view, const struct report_row *row,
			  const struct key_source *source)
{
	const struct report_format *format = view->format;
	json_t *cells = json_object(), *object = json_pack("{s:o}", "keys", cells);
	u32 first = format->level_starts[row->level];

	for (u32 i = 0; first + i < format->level_starts[row->level + 1]; i++) {
		const struct sort_key *key = format->keys[first + i];

		json_object_set_new(cells, key->name,
				    json__text(row->cells[i] + strspn(row->cells[i], " ")));
		add_parts(object, key, &row->values[i], source);
	}
	return object;
}

static json_t *call_paths_of(const struct json_writer *writer, const struct report_row *row,
			     u32 slot)
{
	const struct call_graph_options *options = writer->call_graph;
	u64 total = report_view__total(writer->view, writer->table, slot)->period;
	json_t *paths = json_array();
	struct call_weight rest = { 0 };
	struct call_graph graph;

	for (const struct row_item *item = row->items; item; item = item->next) {
		rest.samples += item->slot == slot ? item->entry->counts.samples : 0;
		rest.period += item->slot == slot ? item->entry->counts.period : 0;
	}
	call_graph__init(&graph, row->source.profile, row->items, slot, options,
			 (u64)((double)total * options->threshold / 100));
	vec__for_each(end, &graph.path_ends) {
		json_t *frames;

		if (percent_of((*end)->self.period, total) < options->threshold ||
		    (options->print_limit && json_array_size(paths) == options->print_limit))
			break;
		frames = json_array();
		for (const struct call_node *node = *end; node->name; node = node->parent)
			json_array_insert_new(frames, 0, json__text(node->name));
		json_array_append_new(paths, json_pack("{s:o, s:o, s:o}", "frames", frames,
						       "samples", json__u64((*end)->self.samples),
						       "period", json__u64((*end)->self.period)));
		rest.samples -= (*end)->self.samples;
		rest.period -= (*end)->self.period;
	}
	/* The lighter paths, and samples with no call chain, so that the list adds up to the row.
	 */
	if (rest.samples)
		json_array_append_new(paths, json_pack("{s:[], s:o, s:o, s:b}", "frames", "samples",
						       json__u64(rest.samples), "period",
						       json__u64(rest.period), "is_rest", true));
	call_graph__deinit(&graph);
	return paths;
}

static json_t *counts_of(const struct report_view *view, const struct report_table *table,
			 const struct report_row *row, u32 slot)
{
	const struct row_counts *counts = &row->counts[slot];
	u64 total = report_view__total(view, table, slot)->period;
	json_t *object = json__counts(&counts->self);

	json_object_set_new(object, "percent",
			    json__decimal(percent_of(counts->self.period, total)));
	if (view->format->has_children)
		json_object_set_new(object, "children_period", json__u64(counts->children_period));
	return object;
}

static json_t *rows_of(const struct json_writer *writer, const struct report_row *parent)
{
	json_t *rows = json_array();

	for (u32 i = 0; i < parent->nr_rows; i++) {
		const struct report_row *row = parent->rows[i];
		json_t *object, *all_counts;

		if (row->is_below_limit)
			continue;
		object = create_row(writer->view, row, &row->source);
		all_counts = json_array();
		for (u32 slot = 0; slot < writer->table->nr_events; slot++) {
			json_t *counts = counts_of(writer->view, writer->table, row, slot);

			if (writer->call_graph->style != CALL_GRAPH_NONE && !row->nr_rows)
				json_object_set_new(counts, "call_paths",
						    call_paths_of(writer, row, slot));
			json_array_append_new(all_counts, counts);
		}
		json_object_set_new(object, "counts", all_counts);
		if (row->nr_rows)
			json_object_set_new(object, "rows", rows_of(writer, row));
		json_array_append_new(rows, object);
	}
	return rows;
}

void report_view__print_json(const struct report_view *view,
			     const struct call_graph_options *call_graph, FILE *out)
{
	struct json_writer writer = { view, &view->tables.items[0], call_graph };
	json_t *document = create_document("report", view);

	json_object_set_new(document, "events", events_of(view, writer.table));
	json_object_set_new(document, "rows", rows_of(&writer, &writer.table->root));
	json_document__finish(document, view->options.short_names, out);
}

static json_t *diff_row_of(const struct report_view *view, const struct report_table *table,
			   const struct report_row *row)
{
	bool has_offsets = report_format__find_key(view->format, "typeoff") >= 0;
	json_t *object = create_row(view, row, &row->source), *all_counts = json_array();

	for (u32 slot = 0; slot < table->nr_events; slot++) {
		const struct profile_entry *entry = diff_row__first_entry(row, slot);
		json_t *counts = counts_of(view, table, row, slot);

		if (has_offsets && entry && !entry->access->type->is_pseudo)
			json_object_set_new(counts, "offset", json__u64(entry->access->offset));
		json_array_append_new(all_counts, counts);
	}
	json_object_set_new(object, "counts", all_counts);
	return object;
}

static json_t *change_of(const struct sides_view *sides, const struct report_table *table,
			 const struct report_row *row)
{
	struct side_change change = sides_view__change(sides, table, row);

	return json_pack("{s:o, s:o, s:o, s:b}", "old", json__decimal(change.old), "new",
			 json__decimal(change.new), "margin", json__decimal(change.margin),
			 "is_noise", change.is_noise);
}

/* `sides` is NULL, or the view that holds `diff`. */
static json_t *comparisons_of(const struct diff_view *diff, const struct sides_view *sides)
{
	json_t *comparisons = json_array();

	vec__for_each(table, &diff->view.tables) {
		json_t *rows = json_array();
		json_t *comparison = json_pack("{s:o, s:o}", "events",
					       events_of(&diff->view, table), "rows", rows);

		for (u32 i = 0; i < table->root.nr_rows; i++) {
			json_t *row = diff_row_of(&diff->view, table, table->root.rows[i]);

			if (sides)
				json_object_set_new(row, "change",
						    change_of(sides, table, table->root.rows[i]));
			json_array_append_new(rows, row);
		}
		if (sides) {
			json_object_set_new(comparison, "nr_old", json__u64(sides->nr_old));
			json_object_set_new(comparison, "change", change_of(sides, table, NULL));
		}
		json_array_append_new(comparisons, comparison);
	}
	return comparisons;
}

void diff_view__print_json(const struct diff_view *diff, const struct sides_view *sides, FILE *out)
{
	json_t *document = create_document("diff", &diff->view);

	json_object_set_new(document, "comparisons", comparisons_of(diff, sides));
	json_document__finish(document, diff->options.short_names, out);
}

static json_t *times_of(const struct timed_command *side)
{
	json_t *seconds = json_array();

	vec__for_each(each, &side->seconds)
		json_array_append_new(seconds, json_real(*each));
	return json_pack("{s:o, s:o, s:f, s:f, s:f}", "command", json__text(side->text), "seconds",
			 seconds, "mean", side->wall.mean, "user", side->user.mean, "system",
			 side->system.mean);
}

void timing__print_json(const struct timing *timing, const struct sides_view *views,
			size_t nr_views, FILE *out)
{
	static const char *const verdicts[] = {
		[VERDICT_UNDECIDED] = "undecided",
		[VERDICT_FASTER] = "faster",
		[VERDICT_SLOWER] = "slower",
	};
	const struct time_ratio *ratio = &timing->ratio;
	json_t *document = json_document__create("compare"), *profiles = json_array();

	for (const struct sides_view *sides = views; sides < views + nr_views; sides++)
		json_array_append_new(
			profiles, json_pack("{s:o, s:o}", "sort", keys_of(sides->diff.view.format),
					    "comparisons", comparisons_of(&sides->diff, sides)));
	json_object_update_new(document,
			       json_pack("{s:s, s:f, s:f, s:f, s:o, s:o, s:o}", "verdict",
					 verdicts[ratio->verdict], "ratio", ratio->ratio,
					 "ratio_low", ratio->low, "ratio_high", ratio->high, "old",
					 times_of(&timing->sides[SIDE_OLD]), "new",
					 times_of(&timing->sides[SIDE_NEW]), "profiles", profiles));
	json_document__finish(document, nr_views && views->diff.options.short_names, out);
}
