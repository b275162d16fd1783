// SPDX-License-Identifier: GPL-2.0-only
#include "ui/json/document.h"

#include <inttypes.h>
#include <math.h>

#include "util/short-names.h"

/* Enough for any rounded figure, and few enough that 0.1 prints as 0.1. */
#define SIGNIFICANT_DIGITS 15

json_t *json_document__create(const char *command)
{
	return json_pack("{s:s, s:i, s:s}", "schema", "perf-data-type", "version",
			 JSON_SCHEMA_VERSION, "command", command);
}

static void shorten_strings(json_t *value)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	for (size_t i = 0; i < json_array_size(value); i++)
		shorten_strings(json_array_get(value, i));
	for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
		shorten_strings(json_object_iter_value(at));
	if (!json_is_string(value))
		return;
	textbuf__add(&text, json_string_value(value));
	short_names__apply(&text, 0);
	json_string_set(value, textbuf__text(&text));
}

void json_document__finish(json_t *document, bool short_names, FILE *out)
{
	if (short_names)
		shorten_strings(document);
	json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
	fputc('\n', out);
	json_decref(document);
}

void json__add_inputs(json_t *object, const struct profile *profile)
{
	json_t *inputs = json_array(), *caches = json_array();
	json_t *from_btf = json_array();
	size_t position = 0;

	vec__for_each(input, &profile->inputs)
		json_array_append_new(inputs, json__text(*input));
	json_object_set_new(object, "inputs", inputs);
	for (const char *name; (name = type_engine__next_btf_object(profile->engine, &position));)
		json_array_append_new(from_btf, json__text(name));
	json_object_set_new(object, "types_from_btf", from_btf);
	json_object_set_new(object, "cache_line_size", json__u64(profile->line_size));
	for (int level = 0; level < NR_CACHE_LEVELS; level++)
		json_array_append_new(caches, profile->cache_sizes[level] ?
						      json__u64(profile->cache_sizes[level]) :
						      json_null());
	json_object_set_new(object, "cache_sizes", caches);
}

json_t *json__event(const struct profile_event *event)
{
	return json_pack(
		"{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name", json__text(event->name), "samples",
		json__u64(event->total.samples), "period", json__u64(event->total.period),
		"unfiltered_period", json__u64(event->unfiltered.period), "skid_corrected",
		json__u64(event->nr_skid_corrected), "guessed", json__u64(event->total.guessed),
		"computed_addresses", json__u64(event->nr_computed_addresses));
}

json_t *json__counts(const struct sample_counts *counts)
{
	json_t *object =
		json_pack("{s:o, s:o, s:o, s:o}", "samples", json__u64(counts->samples), "period",
			  json__u64(counts->period), "guessed", json__u64(counts->guessed),
			  "guessed_period", json__u64(counts->guessed_period));

	if (counts->with_latency) {
		json_object_set_new(object, "latency", json__u64(counts->latency));
		json_object_set_new(object, "with_latency", json__u64(counts->with_latency));
	}
	if (counts->with_level || counts->missed_l1 || counts->hitm) {
		json_object_set_new(object, "with_level", json__u64(counts->with_level));
		json_object_set_new(object, "beyond_l2", json__u64(counts->beyond_l2));
		json_object_set_new(object, "missed_l1", json__u64(counts->missed_l1));
		json_object_set_new(object, "hitm", json__u64(counts->hitm));
	}
	return object;
}

json_t *json__u64(u64 value)
{
	/* Jansson's integers are signed. */
	return value > INT64_MAX ? json_real((double)value) : json_integer((json_int_t)value);
}

json_t *json__address(u64 address)
{
	return json_sprintf("0x%" PRIx64, address);
}

json_t *json__text(const char *text)
{
	return text ? json_string(text) : json_null();
}

json_t *json__decimal(double value)
{
	return json_real(round(value * 100) / 100);
}
