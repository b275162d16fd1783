// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/report/rows.h"

#include <string.h>

#include "util/short-names.h"

/* Items lead all over the rows, so the rows of this many are fetched side by side. */
#define BATCH 16

/* What tells a row from all others. */
struct row_key {
	struct report_row *parent;
	u64 hash;
	size_t size; /* of the values in use */
	struct key_value values[REPORT_MAX_COLUMNS];
};

struct waiting_item {
	struct row_item item;
	struct key_source source;
	u32 depth;	    /* of the call chain that is shown for it */
	struct row_key key; /* at the first level */
};

/* The state of filling one table. */
struct table_builder {
	struct report_view *view;
	struct report_table *table;
	VEC(struct report_row *) rows; /* of every level; parents before their children */
	struct u64map by_hash;	       /* by a key's hash or, if that is taken, a number after it */
	VEC(const struct profile_frame *) frames; /* scratch */
	VEC(struct waiting_item) waiting;
};

static u32 keys_in_level(const struct report_format *format, u32 level)
{
	return format->level_starts[level + 1] - format->level_starts[level];
}

static void make_key(const struct report_view *view, struct report_row *parent, u32 level,
		     const struct key_source *source, struct row_key *key)
{
	const struct report_format *format = view->format;
	u32 nr_keys = keys_in_level(format, level);

	for (u32 i = 0; i < nr_keys; i++) {
		key->values[i] = format->keys[format->level_starts[level] + i]->value(source);
		if (view->options.grouping == GROUPING_BY_INPUT)
			key_value__keep_names(&key->values[i], source->profile);
	}
	key->parent = parent;
	key->size = nr_keys * sizeof(*key->values);
	key->hash = hash__add_bytes((uintptr_t)parent, key->values, key->size);
}

static struct report_row *find_row(struct table_builder *builder, const struct row_key *key,
				   u32 level, const struct key_source *source)
{
	struct arena *arena = &builder->view->arena;
	struct report_row *row;
	u64 hash = key->hash;

	for (; (row = u64map__get_pointer(&builder->by_hash, hash)); hash++) {
		if (row->parent == key->parent && !memcmp(row->values, key->values, key->size))
			return row;
	}
	row = arena__new(arena, struct report_row);
	*row = (struct report_row){
		.parent = key->parent,
		.level = level,
		.counts = arena__array(arena, struct row_counts, builder->table->nr_events),
		.values = arena__copy(arena, key->values, key->size),
		.source = *source,
	};
	key->parent->nr_rows++;
	u64map__set_pointer(&builder->by_hash, hash, row);
	vec__push(&builder->rows, row);
	return row;
}

/* Count an item in its row of every level. */
static void count_item(struct table_builder *builder, struct waiting_item *waiting)
{
	const struct profile_entry *entry = waiting->item.entry;
	struct report_row *row = NULL;
	struct row_item *item;

	for (u32 level = 0; level < builder->view->format->nr_levels; level++) {
		if (level)
			make_key(builder->view, row, level, &waiting->source, &waiting->key);
		row = find_row(builder, &waiting->key, level, &waiting->source);
		/* Under recursion a sample reaches a row several times, and counts once. */
		if (waiting->item.frame && row->items && row->items->entry == entry)
			continue;
		item = arena__take(&builder->view->item_arena, sizeof(*item));
		*item = waiting->item;
		item->next = row->items;
		row->items = item;
		row->depth = MAX(row->depth, waiting->depth);
		row->counts[item->slot].children_period += entry->counts.period;
		if (!item->frame)
			sample_counts__add(&row->counts[item->slot].self, &entry->counts);
	}
}

static void count_waiting_items(struct table_builder *builder)
{
	vec__for_each(waiting, &builder->waiting) {
		const char *row = u64map__get_pointer(&builder->by_hash, waiting->key.hash);
		size_t size =
			sizeof(struct report_row) + sizeof(struct row_counts) + waiting->key.size;

		/* Its counts and values follow it in the arena. */
		for (size_t at = 0; row && at < size; at += 64)
			__builtin_prefetch(row + at);
	}
	vec__for_each(waiting, &builder->waiting)
		count_item(builder, waiting);
	builder->waiting.len = 0;
}

static void add_item(struct table_builder *builder, struct row_item item, u32 depth)
{
	const struct report_view_options *options = &builder->view->options;
	struct key_source source = { builder->view->profile, item.entry,
				     item.frame ? item.frame->place : item.entry->code };
	struct waiting_item *waiting;

	if (source.code->is_hidden ||
	    (options->keeps && !options->keeps(&source, options->keeps_context)))
		return;
	waiting = vec__push_blank(&builder->waiting);
	waiting->item = item;
	waiting->source = source;
	waiting->depth = depth;
	make_key(builder->view, &builder->table->root, 0, &source, &waiting->key);
	u64map__prefetch(&builder->by_hash, waiting->key.hash);
	if (builder->waiting.len == BATCH)
		count_waiting_items(builder);
}

static void add_entry(struct table_builder *builder, const struct profile_entry *entry, u32 slot)
{
	bool innermost_first = builder->view->options.chains_start_at_callee;
	u32 depth;

	builder->frames.len = 0;
	if (builder->view->format->has_children) {
		for (const struct profile_frame *frame = entry->details->chain; frame;
		     frame = frame->caller)
			vec__push(&builder->frames, frame);
	}
	depth = builder->frames.len;
	add_item(builder, (struct row_item){ .entry = entry, .slot = slot }, depth);
	for (u32 i = 0; i < depth; i++) {
		const struct profile_frame *frame =
			builder->frames.items[innermost_first ? i : depth - 1 - i];

		if (frame->place != entry->code)
			add_item(builder, (struct row_item){ entry, frame, NULL, slot }, depth - i);
	}
}

static u32 sort_slot_of(const struct table_builder *builder)
{
	u32 slot = builder->view->options.sort_slot;

	return slot < builder->table->nr_events ? slot : 0;
}

static int compare_in_slot(const struct report_row *a, const struct report_row *b, u32 slot,
			   enum report_field field)
{
	u64 left = report_row__amount(a, slot, field), right = report_row__amount(b, slot, field);

	if (field < FIELD_WEIGHT1)
		return COMPARE(right, left);
	return COMPARE((double)right * (double)a->counts[slot].self.samples,
		       (double)left * (double)b->counts[slot].self.samples);
}

static int compare_amounts(const struct table_builder *builder, const struct report_row *a,
			   const struct report_row *b, enum report_field field)
{
	const struct report_view_options *options = &builder->view->options;
	u32 first = sort_slot_of(builder);
	int order;

	if (field >= FIELD_BREAKDOWN)
		return 0;
	order = compare_in_slot(a, b, first, field);
	for (u32 slot = 0; !order && slot < builder->table->nr_events; slot++)
		order = slot == first ? 0 : compare_in_slot(a, b, slot, field);
	if (order || field != FIELD_OVERHEAD_CHILDREN)
		return order;
	/* A caller stands above a callee that has all of its samples. */
	return options->chains_start_at_callee ? COMPARE(a->depth, b->depth) :
						 COMPARE(b->depth, a->depth);
}

static int compare_rows(const struct table_builder *builder, const struct report_row *a,
			const struct report_row *b)
{
	const struct report_format *format = builder->view->format;
	u32 first_key = format->level_starts[a->level];
	int order = 0;

	for (u32 i = 0; !order && i < format->order.len; i++) {
		struct report_column column = format->order.items[i];
		u32 key = column.index - first_key;

		if (!column.key)
			order = compare_amounts(builder, a, b, column.index);
		else if (key < keys_in_level(format, a->level))
			order = sort_key__compare(column.key, &a->values[key], &b->values[key]);
	}
	return order;
}

void report_view__format_cells(struct report_view *view, struct report_row *row)
{
	struct textbuf *text = &view->scratch;
	const struct sort_key *const *keys =
		&view->format->keys[view->format->level_starts[row->level]];
	struct key_style style = { view->options.verbose, view->options.nanoseconds,
				   row->counts[0].self.samples };
	u32 nr_keys = keys_in_level(view->format, row->level);

	row->cells = arena__array(&view->arena, const char *, nr_keys);
	for (u32 i = 0; i < nr_keys; i++) {
		textbuf__truncate(text, 0);
		keys[i]->format(&row->source, &row->values[i], &style, text);
		if (view->options.short_names)
			short_names__apply(text, 0);
		row->cells[i] = arena__strdup(&view->arena, textbuf__text(text));
	}
}

/* The usual order, by overhead and then by the first key, with those two copied out of the rows for
 * speed. */
struct sorted_row {
	u64 period;
	struct key_value value;
	struct report_row *row;
};

static bool has_usual_order(const struct table_builder *builder)
{
	const struct report_format *format = builder->view->format;
	const struct report_column *order = format->order.items;

	return builder->table->nr_events == 1 && !format->is_hierarchy && !order[0].key &&
	       order[0].index == FIELD_OVERHEAD && order[1].key == format->keys[0];
}

static int compare_sorted_rows(const void *left, const void *right, void *context)
{
	const struct sorted_row *a = left, *b = right;
	const struct table_builder *builder = context;
	int order = COMPARE(b->period, a->period);

	if (!order)
		order = sort_key__compare(builder->view->format->keys[0], &a->value, &b->value);
	return order ? order : compare_rows(builder, a->row, b->row);
}

static void sort_rows(struct table_builder *builder, struct report_row *parent)
{
	struct sorted_row *sorted __autofree = NULL;
	bool is_usual = has_usual_order(builder);

	if (parent->nr_rows < 2)
		return;
	sorted = xcalloc(parent->nr_rows, sizeof(*sorted));
	for (u32 i = 0; i < parent->nr_rows; i++) {
		struct report_row *row = parent->rows[i];

		sorted[i].row = row;
		if (is_usual) {
			sorted[i].period = row->counts[0].self.period;
			sorted[i].value = row->values[0];
		}
	}
	qsort_r(sorted, parent->nr_rows, sizeof(*sorted), compare_sorted_rows, builder);
	for (u32 i = 0; i < parent->nr_rows; i++)
		parent->rows[i] = sorted[i].row;
}

static void finish_rows(struct table_builder *builder)
{
	struct report_view *view = builder->view;
	u32 slot = sort_slot_of(builder);
	u64 total = report_view__total(view, builder->table, slot)->period;

	vec__for_each(each, &builder->rows) {
		struct report_row *row = *each, *parent = row->parent;

		if (!parent->rows) {
			parent->rows =
				arena__array(&view->arena, struct report_row *, parent->nr_rows);
			parent->nr_rows = 0;
		}
		parent->rows[parent->nr_rows++] = row;
		row->is_below_limit = percent_of(row->counts[slot].children_period, total) <
				      view->options.percent_limit;
		report_view__format_cells(view, row);
	}
	sort_rows(builder, &builder->table->root);
	vec__for_each(row, &builder->rows)
		sort_rows(builder, *row);
}

static void fill_table(struct report_view *view, struct report_table *table)
{
	u32 *slots __autofree = xcalloc(view->profile->events.len, sizeof(*slots)); /* + 1 */
	struct table_builder builder = { .view = view, .table = table };

	for (u32 slot = 0; slot < table->nr_events; slot++)
		slots[table->events[slot]] = slot + 1;
	vec__for_each(entry, &view->profile->entries) {
		if (slots[entry->event])
			add_entry(&builder, entry, slots[entry->event] - 1);
	}
	count_waiting_items(&builder);
	vec__deinit(&builder.waiting);
	u64map__deinit(&builder.by_hash);
	finish_rows(&builder);
	vec__deinit(&builder.rows);
	vec__deinit(&builder.frames);
}

void report_view__init(struct report_view *view, struct profile *profile,
		       const struct report_format *format,
		       const struct report_view_options *options)
{
	struct table_plan plan = { profile, options->grouping, options->keep_empty_events,
				   .arena = &view->arena };

	*view = (struct report_view){ .profile = profile, .format = format, .options = *options };
	table_plan__make(&plan);
	vec__for_each(each, &plan.tables)
		vec__push(&view->tables, (struct report_table){ .events = each->events,
								.nr_events = each->nr_events });
	vec__deinit(&plan.tables);
	vec__for_each(table, &view->tables)
		fill_table(view, table);
}

void report_view__deinit(struct report_view *view)
{
	vec__deinit(&view->tables);
	textbuf__deinit(&view->scratch);
	arena__deinit(&view->arena);
	arena__deinit(&view->item_arena);
}

const struct sample_counts *report_view__total(const struct report_view *view,
					       const struct report_table *table, u32 slot)
{
	const struct profile_event *event = &view->profile->events.items[table->events[slot]];

	return view->options.relative ? &event->total : &event->unfiltered;
}

static u64 entry_amount(const struct profile_entry *entry, enum report_field field)
{
	switch (field) {
	case FIELD_OVERHEAD_SYS:
		return entry->code->level == 'k' ? entry->counts.period : 0;
	case FIELD_OVERHEAD_US:
		return entry->code->level == '.' ? entry->counts.period : 0;
	case FIELD_WEIGHT2:
		return entry->details->instruction_latency * entry->counts.samples;
	default:
		return entry->details->weight3 * entry->counts.samples;
	}
}

u64 report_row__amount(const struct report_row *row, u32 slot, enum report_field field)
{
	u64 sum = 0;

	switch (field) {
	case FIELD_OVERHEAD:
	case FIELD_PERIOD:
		return row->counts[slot].self.period;
	case FIELD_OVERHEAD_CHILDREN:
		return row->counts[slot].children_period;
	case FIELD_SAMPLES:
		return row->counts[slot].self.samples;
	case FIELD_WEIGHT1:
		return row->counts[slot].self.latency;
	default:
		for (const struct row_item *item = row->items; item; item = item->next)
			sum += item->slot == slot && !item->frame ?
				       entry_amount(item->entry, field) :
				       0;
		return sum;
	}
}

void report_row__add_breakdown(const struct report_row *row, enum breakdown breakdown,
			       u64 periods[BREAKDOWN_MAX_COLUMNS])
{
	for (const struct row_item *item = row->items; item; item = item->next) {
		if (!item->frame)
			periods[data_source__column(item->entry->details->data_source,
						    breakdown)] += item->entry->counts.period;
	}
}
