// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/filter.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/lines.h"
#include "util/recording/data-source.h"
#include "util/recording/recording.h"

#define FILE_PREFIX "file://"
#define NSEC_PER_SEC 1000000000ULL
#define BLANKS " \t\r\n"

static void add_name(struct sample_filter *filter, name_list *names, const char *text,
		     size_t length)
{
	while (length && strchr(BLANKS, *text))
		text++, length--;
	while (length && strchr(BLANKS, text[length - 1]))
		length--;
	if (length)
		vec__push(names, arena__printf(&filter->arena, "%.*s", (int)length, text));
}

/* Up to a comma, but for those that the demangler writes, as in "map<int, long>::find". */
static size_t first_name_length(const char *text)
{
	size_t length = 0, depth = 0;

	for (; text[length]; length++) {
		if (strchr("<(", text[length]))
			depth++;
		else if (depth && strchr(">)", text[length]))
			depth--;
		else if (text[length] == ',' && !(depth && text[length + 1] == ' '))
			break;
	}
	return length;
}

static bool names_a_file(const char *text)
{
	return !strncmp(text, FILE_PREFIX, strlen(FILE_PREFIX));
}

bool names__are_one(const char *names)
{
	return names && !names[first_name_length(names)] && !names_a_file(names);
}

void profile_filters__describe(const struct profile_filters *typed, struct textbuf *text)
{
	const char *const options[][2] = {
		{ "comms", typed->comms }, { "dsos", typed->dsos }, { "symbols", typed->symbols },
		{ "pid", typed->pids },	   { "tid", typed->tids },  { "cpu", typed->cpus },
		{ "time", typed->time },
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		if (options[i][1])
			textbuf__printf(text, " --%s '%s'", options[i][0], options[i][1]);
	}
}

int profile_filters__check_inputs(const struct profile_filters *typed, size_t nr_inputs,
				  struct error *error)
{
	size_t nr_parts = 1;

	for (const char *next = typed->time ?: ""; *next; next++)
		nr_parts += *next == ':';
	if (nr_parts == 1 || nr_parts == nr_inputs)
		return 0;
	return error__set(
		error,
		"--time %s has %zu parts between colons; give one, or one for each recording",
		typed->time, nr_parts);
}

static int read_names(struct sample_filter *filter, name_list *names, const char *path,
		      struct error *error)
{
	struct line_reader lines = { .file = fopen(path, "re") };
	size_t before = names->len;
	struct error cause;

	if (!lines.file)
		return error__set(error, "%s: cannot read this list of names: %m", path);
	for (const char *line; (line = line_reader__next(&lines));)
		add_name(filter, names, line, strlen(line));
	if (line_reader__close(&lines, &cause))
		return error__set(error, "%s: cannot read this list of names: %s", path,
				  cause.message);
	return names->len > before ? 0 : error__set(error, "%s: it lists no names", path);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int parse_names(struct sample_filter *filter, name_list *names, const char *option,
		       const char *text, struct error *error)
{
	if (!text)
		return 0;
	while (*text) {
		size_t length = first_name_length(text);

		if (!names_a_file(text))
			add_name(filter, names, text, length);
		else if (read_names(filter, names,
				    arena__printf(&filter->arena, "%.*s", (int)length, text) +
					    strlen(FILE_PREFIX),
				    error))
			return -1;
		text += length + (text[length] == ',');
	}
	vec__sort(names, compare_names);
	return names->len ? 0 : error__set(error, "%s needs at least one name", option);
}

static bool take_char(const char **text, char wanted)
{
	return **text == wanted && ++*text;
}

static bool take_number(const char **text, u64 *number)
{
	char *end;

	if (!isdigit((u8) * *text))
		return false;
	errno = 0;
	*number = strtoull(*text, &end, 10);
	*text = end;
	return !errno;
}

static int parse_numbers(range_list *ranges, const char *option, const char *text,
			 struct error *error)
{
	const char *next = text;
	struct number_range range;

	if (!text)
		return 0;
	while (take_number(&next, &range.first)) {
		range.last = range.first;
		if (take_char(&next, '-') &&
		    (!take_number(&next, &range.last) || range.last < range.first))
			break;
		vec__push(ranges, range);
		if (!*next)
			return 0;
		if (!take_char(&next, ','))
			break;
	}
	return error__set(error, "%s %s: expected numbers and ranges, as in 0,2-5", option, text);
}

/* Seconds with up to nine decimals. Leaves `nanoseconds` alone if there is no number. */
static bool take_time(const char **text, u64 *nanoseconds)
{
	u64 seconds;

	if (!isdigit((u8) * *text))
		return true;
	if (!take_number(text, &seconds) || seconds >= UINT64_MAX / NSEC_PER_SEC)
		return false;
	*nanoseconds = seconds * NSEC_PER_SEC;
	if (take_char(text, '.')) {
		for (u64 unit = NSEC_PER_SEC / 10; unit && isdigit((u8) * *text); unit /= 10)
			*nanoseconds += unit * (*(*text)++ - '0');
	}
	return true;
}

static bool parse_absolute_times(range_list *ranges, const char *text)
{
	do {
		struct number_range range = { 0, UINT64_MAX };

		if (!*text || !take_time(&text, &range.first) ||
		    (take_char(&text, ',') && !take_time(&text, &range.last)) ||
		    range.last < range.first)
			return false;
		vec__push(ranges, range);
	} while (take_char(&text, ' '));
	return !*text;
}

static bool take_share(const char **text, double *share)
{
	char *end;

	if (!isdigit((u8) * *text))
		return false;
	*share = strtod(*text, &end) / 100;
	*text = end;
	return take_char(text, '%');
}

/* "10%/2" is the second tenth, "10%" the first, and "5%-20%" what it says. */
static bool take_slice(const char **text, double *from, double *to)
{
	u64 nth = 1;

	if (!take_share(text, from))
		return false;
	if (take_char(text, '-'))
		return take_share(text, to);
	if (take_char(text, '/') && (!take_number(text, &nth) || !nth))
		return false;
	*to = *from * (double)nth;
	*from *= (double)(nth - 1);
	return true;
}

static bool parse_relative_times(range_list *ranges, const char *text, u64 start, u64 end)
{
	const double rounding = 1e-9;
	double from, to, length = (double)(end - start);

	do {
		if (!take_slice(&text, &from, &to) || from >= to || to > 1 + rounding)
			return false;
		/* Neighbouring slices share no sample, and the last one holds the last sample. */
		vec__push(ranges, (struct number_range){ start + (u64)(from * length),
							 to > 1 - rounding ?
								 end :
								 start + (u64)(to * length) - 1 });
	} while (take_char(&text, ','));
	return !*text;
}

static int parse_times(range_list *ranges, const char *text, const struct recording *recording,
		       struct error *error)
{
	const struct recording_facts *facts = recording__facts(recording);
	bool is_relative;

	if (!text)
		return 0;
	is_relative = strchr(text, '%');
	if (is_relative && facts->last_sample_time <= facts->first_sample_time)
		return error__set(
			error,
			"%s: its header has no first and last sample time, which --time %s needs; give START,STOP in seconds",
			recording__path(recording), text);
	if (is_relative ? parse_relative_times(ranges, text, facts->first_sample_time,
					       facts->last_sample_time) :
			  parse_absolute_times(ranges, text))
		return 0;
	return error__set(
		error,
		"--time %s: expected START,STOP in seconds, or a slice such as 10%%/2 or 0%%-10%%",
		text);
}

/* With colons, --time has a part for each input, and an empty part keeps all of that. */
static int parse_own_times(struct sample_filter *filter, const char *text, size_t input,
			   const struct recording *recording, struct error *error)
{
	const char *part = text;

	if (!text || !strchr(text, ':'))
		return parse_times(&filter->times, text, recording, error);
	for (; input && strchr(part, ':'); input--)
		part = strchr(part, ':') + 1;
	part = arena__printf(&filter->arena, "%.*s", (int)strcspn(part, ":"), part);
	return parse_times(&filter->times, *part ? part : NULL, recording, error);
}

static int require_sample_field(const struct recording *recording, u64 field, const char *option,
				const char *record_option, struct error *error)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		if (event__has(recording__event(recording, i), field))
			return 0;
	}
	return error__set(error, "%s: its samples lack what %s selects by; record with %s",
			  recording__path(recording), option, record_option);
}

int sample_filter__init(struct sample_filter *filter, const struct profile_filters *typed,
			const struct recording *recording, size_t input, struct error *error)
{
	*filter = (struct sample_filter){ .loads_only = typed->loads_only,
					  .stores_only = typed->stores_only };
	if (parse_names(filter, &filter->comms, "--comms", typed->comms, error) ||
	    parse_names(filter, &filter->dsos, "--dsos", typed->dsos, error) ||
	    parse_names(filter, &filter->symbols, "--symbols", typed->symbols, error) ||
	    parse_numbers(&filter->pids, "--pid", typed->pids, error) ||
	    parse_numbers(&filter->tids, "--tid", typed->tids, error) ||
	    parse_numbers(&filter->cpus, "--cpu", typed->cpus, error) ||
	    parse_own_times(filter, typed->time, input, recording, error) ||
	    (typed->cpus &&
	     require_sample_field(recording, PERF_SAMPLE_CPU, "--cpu", "--sample-cpu", error)) ||
	    (typed->time &&
	     require_sample_field(recording, PERF_SAMPLE_TIME, "--time", "--timestamp", error))) {
		sample_filter__deinit(filter);
		return -1;
	}
	return 0;
}

void sample_filter__deinit(struct sample_filter *filter)
{
	vec__deinit(&filter->comms);
	vec__deinit(&filter->dsos);
	vec__deinit(&filter->symbols);
	vec__deinit(&filter->pids);
	vec__deinit(&filter->tids);
	vec__deinit(&filter->cpus);
	vec__deinit(&filter->times);
	arena__deinit(&filter->arena);
}

static bool has_number(const range_list *ranges, u64 number)
{
	vec__for_each(range, ranges) {
		if (number >= range->first && number <= range->last)
			return true;
	}
	return !ranges->len;
}

/* A comm is cut to 15 characters, of which the last may be a space. Listed names end in none. */
static int compare_with_listed(const void *key, const void *item)
{
	const char *wanted = key, *name = *(const char *const *)item;
	size_t length = strlen(wanted);

	while (length && wanted[length - 1] == ' ')
		length--;
	return strncmp(wanted, name, length) ?: -(name[length] != '\0');
}

static bool has_name(const name_list *names, const char *wanted)
{
	return !names->len || (wanted && bsearch(wanted, names->items, names->len,
						 sizeof(*names->items), compare_with_listed));
}

bool sample_filter__covers(const struct sample_filter *filter, const struct sample *sample)
{
	return has_number(&filter->cpus, sample->cpu) && has_number(&filter->times, sample->time) &&
	       (!filter->loads_only || data_source__is_load(sample->data_src)) &&
	       (!filter->stores_only || data_source__is_store(sample->data_src));
}

bool sample_filter__accepts_thread(const struct sample_filter *filter, const struct thread *thread)
{
	return has_number(&filter->pids, thread->pid) && has_number(&filter->tids, thread->tid) &&
	       has_name(&filter->comms, thread->comm);
}

bool sample_filter__accepts_code(const struct sample_filter *filter, const char *dso_name,
				 const char *dso_path, const char *symbol)
{
	return (has_name(&filter->dsos, dso_name) || has_name(&filter->dsos, dso_path)) &&
	       has_name(&filter->symbols, symbol);
}
