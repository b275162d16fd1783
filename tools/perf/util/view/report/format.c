// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/report/format.h"

#include <string.h>

static const char *const field_names[NR_REPORT_FIELDS] = {
	[FIELD_OVERHEAD] = "overhead",
	[FIELD_OVERHEAD_SYS] = "overhead_sys",
	[FIELD_OVERHEAD_US] = "overhead_us",
	[FIELD_OVERHEAD_CHILDREN] = "overhead_children",
	[FIELD_SAMPLES] = "sample",
	[FIELD_PERIOD] = "period",
	[FIELD_WEIGHT1] = "weight1",
	[FIELD_WEIGHT2] = "weight2",
	[FIELD_WEIGHT3] = "weight3",
	[FIELD_BREAKDOWN + BREAKDOWN_OP] = "op",
	[FIELD_BREAKDOWN + BREAKDOWN_CACHE] = "cache",
	[FIELD_BREAKDOWN + BREAKDOWN_MEMORY] = "memory",
	[FIELD_BREAKDOWN + BREAKDOWN_SNOOP] = "snoop",
	[FIELD_BREAKDOWN + BREAKDOWN_DTLB] = "dtlb",
};

/* The state of reading one list. */
struct list_parser {
	struct report_format *format;
	struct report_columns *list;
	bool is_sort;	  /* so "snoop" is the key; in --fields it is the breakdown */
	bool joins_level; /* inside braces, which make one level of several keys */
};

static int find_field(const char *name)
{
	for (int field = 0; field < NR_REPORT_FIELDS; field++) {
		if (!strncasecmp(field_names[field], name, strlen(name)))
			return field;
	}
	return -1;
}

static bool has_column(const struct report_columns *list, struct report_column column)
{
	for (u32 i = 0; i < list->len; i++) {
		if (list->items[i].key == column.key && list->items[i].index == column.index)
			return true;
	}
	return false;
}

/* There is room for every key and field once. */
static void add_column(struct report_columns *list, struct report_column column)
{
	if (!has_column(list, column))
		list->items[list->len++] = column;
}

static void add_columns(struct report_columns *list, const struct report_columns *more)
{
	for (u32 i = 0; i < more->len; i++)
		add_column(list, more->items[i]);
}

static void add_field(struct report_columns *list, enum report_field field)
{
	add_column(list, (struct report_column){ NULL, field });
}

static void add_key(struct list_parser *parser, const struct sort_key *key)
{
	struct report_format *format = parser->format;
	int index = report_format__find_key(format, key->name);

	if (index < 0) {
		index = (int)format->nr_keys++;
		format->keys[index] = key;
		format->details |= key->details;
		if (!format->nr_levels || (format->is_hierarchy && !parser->joins_level))
			format->nr_levels++;
		format->level_starts[format->nr_levels] = format->nr_keys;
	}
	add_column(parser->list, (struct report_column){ key, index });
}

static int refuse_name(const struct list_parser *parser, const char *name, struct error *error)
{
	struct textbuf known __cleanup(textbuf__deinit) = { 0 };

	for (size_t i = 0; sort_key__at(i); i++)
		textbuf__printf(&known, " %s", sort_key__at(i)->name);
	textbuf__add(&known, "\nand the figures");
	for (size_t i = 0; i < ARRAY_SIZE(field_names); i++)
		textbuf__printf(&known, " %s", field_names[i]);
	return error__set(error, "--%s has no key '%s'.\nThis perf has the keys%s",
			  parser->is_sort ? "sort" : "fields", name, textbuf__text(&known));
}

/* In --fields, these keys stand for a mean or a breakdown, unless --sort has them. Else -1. */
static int find_alias(const struct list_parser *parser, const struct sort_key *key)
{
	static const struct {
		const char *key;
		enum report_field field;
	} aliases[] = {
		{ "weight", FIELD_WEIGHT1 },
		{ "ins_lat", FIELD_WEIGHT2 },
		{ "retire_lat", FIELD_WEIGHT3 },
		{ "p_stage_cyc", FIELD_WEIGHT3 },
		{ "mem", FIELD_BREAKDOWN + BREAKDOWN_MEMORY },
	};

	if (parser->is_sort || !key || report_format__find_key(parser->format, key->name) >= 0)
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++) {
		if (!strcmp(aliases[i].key, key->name))
			return aliases[i].field;
	}
	return -1;
}

static int add_name(struct list_parser *parser, const char *name, struct error *error)
{
	const struct sort_key *key = sort_key__find(name);
	int field = find_field(name), alias = find_alias(parser, key);

	if (alias >= 0)
		add_field(parser->list, alias);
	else if (key && (parser->is_sort || field < 0 || strcasecmp(field_names[field], name) != 0))
		add_key(parser, key);
	else if (field >= 0)
		add_field(parser->list, field);
	else
		return refuse_name(parser, name, error);
	return 0;
}

static int parse_list(struct list_parser *parser, const char *text, struct error *error)
{
	bool is_in_braces = false;

	while (*text) {
		size_t length = strcspn(text, "{}, ");
		char *name __autofree = xstrndup(text, length);

		if (length && add_name(parser, name, error))
			return -1;
		if (*text == '{' || *text == '}')
			is_in_braces = *text == '{';
		parser->joins_level = is_in_braces && (length || parser->joins_level);
		text += MAX(length, 1);
	}
	return 0;
}

static bool replaces_default(const char *list)
{
	return list && *list != '+';
}

static const char *without_plus(const char *list)
{
	return list ? list + (*list == '+') : "";
}

static int parse_sort(struct report_format *format, const struct report_format_options *options,
		      struct report_columns *sort, struct error *error)
{
	struct list_parser parser = { format, sort, true, false };
	bool wants_default = options->sort ? !replaces_default(options->sort) :
					     !replaces_default(options->fields);

	if (wants_default && parse_list(&parser, options->default_sort, error))
		return -1;
	return parse_list(&parser, without_plus(options->sort), error);
}

static void add_default_fields(struct report_columns *columns,
			       const struct report_format_options *options)
{
	if (options->children)
		add_field(columns, FIELD_OVERHEAD_CHILDREN);
	add_field(columns, FIELD_OVERHEAD);
	if (options->show_cpu_modes) {
		add_field(columns, FIELD_OVERHEAD_SYS);
		add_field(columns, FIELD_OVERHEAD_US);
	}
	if (options->show_samples)
		add_field(columns, FIELD_SAMPLES);
	if (options->show_period)
		add_field(columns, FIELD_PERIOD);
}

static void note_needs(struct report_format *format)
{
	for (u32 i = 0; i < format->columns.len; i++) {
		struct report_column column = format->columns.items[i];

		if (column.key)
			continue;
		if (column.index >= FIELD_BREAKDOWN)
			format->details |= PROFILE_DATA_SOURCE;
		if (column.index == FIELD_WEIGHT2 || column.index == FIELD_WEIGHT3)
			format->details |= PROFILE_WEIGHT;
		format->has_children |= column.index == FIELD_OVERHEAD_CHILDREN;
	}
	if (format->has_children)
		format->details |= PROFILE_CALL_CHAIN | PROFILE_HIDDEN_CALLEES;
}

int report_format__init(struct report_format *format, const struct report_format_options *options,
			struct error *error)
{
	struct list_parser fields = { format, &format->columns, false, false };
	struct report_columns sort = { 0 };

	*format = (struct report_format){ .is_hierarchy = options->hierarchy };
	if (!replaces_default(options->fields))
		add_default_fields(&format->columns, options);
	if (parse_sort(format, options, &sort, error) ||
	    parse_list(&fields, without_plus(options->fields), error))
		return -1;
	if (!format->columns.len && !sort.len)
		return error__set(error, "there is no column to show; name one, as in -F sym");
	/* With no key, all samples are one row. */
	format->nr_levels = MAX(format->nr_levels, 1);

	/* As upstream has it, explicit fields leave the order to the keys alone. */
	if ((!replaces_default(options->fields) || options->hierarchy) &&
	    !has_column(&sort, (struct report_column){ NULL, FIELD_OVERHEAD })) {
		if (options->children)
			add_field(&format->order, FIELD_OVERHEAD_CHILDREN);
		add_field(&format->order, FIELD_OVERHEAD);
	}
	add_columns(&format->order, &sort);
	add_columns(&format->columns, &sort);
	add_columns(&format->order, &format->columns);
	note_needs(format);
	return 0;
}

int report_format__find_key(const struct report_format *format, const char *name)
{
	for (u32 i = 0; i < format->nr_keys; i++) {
		if (!strcmp(format->keys[i]->name, name))
			return (int)i;
	}
	return -1;
}

bool report_format__has_field(const struct report_format *format, enum report_field field)
{
	return has_column(&format->columns, (struct report_column){ NULL, field });
}
