// SPDX-License-Identifier: GPL-2.0-only
#include "ui/pprof/pprof.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

#include "lib/cli/output-file.h"
#include "lib/printable.h"
#include "ui/pprof/protobuf.h"
#include "util/object/build-id.h"
#include "util/recording/recording.h"
#include "util/short-names.h"
#include "util/view/events.h"

/* Raised when a frame, label or sample type changes its meaning. */
#define FORMAT_COMMENT "perf-data-type pprof 1"
#define COMPRESSION_LEVEL 6
#define NSEC_PER_SEC 1000000000LL

/* The field numbers of profile.proto. */
enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE = 2,
	PPROF_MAPPING = 3,
	PPROF_LOCATION = 4,
	PPROF_FUNCTION = 5,
	PPROF_STRING_TABLE = 6,
	PPROF_TIME_NANOS = 9,
	PPROF_DURATION_NANOS = 10,
	PPROF_COMMENT = 13,
	PPROF_DEFAULT_SAMPLE_TYPE = 14,

	VALUE_TYPE_TYPE = 1,
	VALUE_TYPE_UNIT = 2,

	SAMPLE_LOCATION_ID = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,

	LABEL_KEY = 1,
	LABEL_STR = 2,

	MAPPING_ID = 1,
	MAPPING_MEMORY_LIMIT = 3,
	MAPPING_FILENAME = 5,
	MAPPING_BUILD_ID = 6,
	MAPPING_HAS_FUNCTIONS = 7,

	LOCATION_ID = 1,
	LOCATION_MAPPING_ID = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,

	LINE_FUNCTION_ID = 1,
	LINE_LINE = 2,

	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
	FUNCTION_FILENAME = 4,
};

/* Repeated fields may come in any order, so each thing is written when it is first needed. */
struct encoder {
	struct profile *profile;
	struct textbuf message;
	struct strpool strings;
	struct u64map string_ids; /* interned text -> its index + 1 */
	struct u64map function_ids, mapping_ids, code_location_ids, name_location_ids;
	struct u64map dsos; /* by the hash of their input and path */
	u64 nr_locations;
	bool short_names, has_latency;
	u32 *main_twins; /* by event */
	VEC(u32) summed; /* the main twins of those that have others */
};

static u64 string_id(struct encoder *encoder, const char *text)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };
	uintptr_t key;

	if (encoder->short_names) {
		textbuf__add(&name, text);
		short_names__apply(&name, 0);
		text = textbuf__text(&name);
	}
	key = (uintptr_t)strpool__intern(&encoder->strings, text);
	if (!u64map__get(&encoder->string_ids, key)) {
		protobuf__add_bytes(&encoder->message, PPROF_STRING_TABLE, text, strlen(text));
		u64map__set(&encoder->string_ids, key, encoder->string_ids.len + 1);
	}
	return u64map__get(&encoder->string_ids, key) - 1;
}

static u64 function_id(struct encoder *encoder, const char *name, const char *file)
{
	u64 name_id = string_id(encoder, name), file_id = string_id(encoder, file);
	u64 key = name_id << 32 | file_id, id = u64map__get(&encoder->function_ids, key);
	struct textbuf function = { 0 };

	if (id)
		return id;
	id = encoder->function_ids.len + 1;
	u64map__set(&encoder->function_ids, key, id);
	/* With no system name, pprof shows the name as it is and does not try to demangle it. */
	protobuf__add_number(&function, FUNCTION_ID, id);
	protobuf__add_number(&function, FUNCTION_NAME, name_id);
	protobuf__add_number(&function, FUNCTION_FILENAME, file_id);
	protobuf__move_in(&encoder->message, PPROF_FUNCTION, &function);
	return id;
}

/* Of several files with one path, the first counts. */
static void index_dsos(struct encoder *encoder)
{
	for (size_t input = 0; input < encoder->profile->recordings.len; input++) {
		const struct recording *recording = encoder->profile->recordings.items[input];

		for (size_t i = recording__nr_dsos(recording); i--;) {
			const struct dso *dso = recording__dso(recording, i);

			u64map__set_pointer(&encoder->dsos,
					    hash__add_string(hash__add(0, input), dso->long_name),
					    dso);
		}
	}
}

static const struct build_id *recorded_build_id(struct encoder *encoder, u32 input,
						const char *path)
{
	const struct dso *dso;

	if (!encoder->dsos.len)
		index_dsos(encoder);
	dso = u64map__get_pointer(&encoder->dsos, hash__add_string(hash__add(0, input), path));
	return dso ? dso__build_id(dso) : NULL;
}

/* One mapping stands for a whole file, since addresses are link-time ones. */
static u64 mapping_id(struct encoder *encoder, const struct profile_place *place, u32 input)
{
	u64 path_id = string_id(encoder, place->dso_path);
	u64 key = path_id << 32 | input, id = u64map__get(&encoder->mapping_ids, key);
	const struct build_id *build_id;
	struct textbuf mapping = { 0 };

	if (id)
		return id;
	id = encoder->mapping_ids.len + 1;
	u64map__set(&encoder->mapping_ids, key, id);
	protobuf__add_number(&mapping, MAPPING_ID, id);
	protobuf__add_number(&mapping, MAPPING_MEMORY_LIMIT, UINT64_MAX);
	protobuf__add_number(&mapping, MAPPING_FILENAME, path_id);
	build_id = recorded_build_id(encoder, input, place->dso_path);
	if (build_id && build_id->size)
		protobuf__add_number(&mapping, MAPPING_BUILD_ID,
				     string_id(encoder, build_id__text(build_id).hex));
	protobuf__add_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
	protobuf__move_in(&encoder->message, PPROF_MAPPING, &mapping);
	return id;
}

/* Complete a location with its function and line, write it and give its id. */
static u64 finish_location(struct encoder *encoder, struct textbuf *location, u64 function,
			   unsigned int line_number)
{
	struct textbuf line = { 0 };

	protobuf__add_number(location, LOCATION_ID, ++encoder->nr_locations);
	protobuf__add_number(&line, LINE_FUNCTION_ID, function);
	protobuf__add_number(&line, LINE_LINE, line_number);
	protobuf__move_in(location, LOCATION_LINE, &line);
	protobuf__move_in(&encoder->message, PPROF_LOCATION, location);
	return encoder->nr_locations;
}

static u64 name_location_id(struct encoder *encoder, const char *name)
{
	u64 function = function_id(encoder, name, "");

	if (!u64map__get(&encoder->name_location_ids, function))
		u64map__set(&encoder->name_location_ids, function,
			    finish_location(encoder, &(struct textbuf){ 0 }, function, 0));
	return u64map__get(&encoder->name_location_ids, function);
}

static u64 code_location_id(struct encoder *encoder, const struct profile_place *place, u32 input,
			    bool is_return_address)
{
	/* Places are aligned, which leaves the low bit free. */
	u64 key = (uintptr_t)place | is_return_address;
	u64 id = u64map__get(&encoder->code_location_ids, key);
	u64 address = place->address - is_return_address; /* pprof wants one inside the call */
	struct source_line line;
	struct textbuf location = { 0 };
	u64 function;

	if (id)
		return id;
	if (!place->object ||
	    !source_lines__find(&encoder->profile->lines, place->object, address, &line))
		line = (struct source_line){ .path = "" };
	function = function_id(encoder, place->symbol ? place->symbol_name : place->dso_name,
			       printable(&encoder->strings.arena, line.path));
	protobuf__add_number(&location, LOCATION_MAPPING_ID, mapping_id(encoder, place, input));
	protobuf__add_number(&location, LOCATION_ADDRESS, address);
	id = finish_location(encoder, &location, function, line.number);
	u64map__set(&encoder->code_location_ids, key, id);
	return id;
}

static void add_stack(struct encoder *encoder, const struct profile_entry *entry, const char *field,
		      struct textbuf *sample)
{
	const struct profile_frame *frame = entry->details->chain;
	struct textbuf ids = { 0 };

	if (field)
		protobuf__add_varint(&ids, name_location_id(encoder, field));
	protobuf__add_varint(&ids, name_location_id(encoder, entry->access->type->name));
	protobuf__add_varint(&ids, code_location_id(encoder, entry->code, entry->input, false));
	if (frame && frame->place == entry->code)
		frame = frame->caller;
	for (; frame; frame = frame->caller)
		protobuf__add_varint(&ids,
				     code_location_id(encoder, frame->place, entry->input, true));
	protobuf__move_in(sample, SAMPLE_LOCATION_ID, &ids);
}

static void add_label(struct encoder *encoder, struct textbuf *sample, const char *key,
		      const char *value)
{
	struct textbuf label = { 0 };

	protobuf__add_number(&label, LABEL_KEY, string_id(encoder, key));
	protobuf__add_number(&label, LABEL_STR, string_id(encoder, value));
	protobuf__move_in(sample, SAMPLE_LABEL, &label);
}

/* In the order of add_sample_types(). */
static void add_values(const struct encoder *encoder, const struct profile_entry *entry,
		       struct textbuf *sample)
{
	const struct profile *profile = encoder->profile;
	struct textbuf values = { 0 };

	protobuf__add_varint(&values, entry->counts.samples);
	for (u32 event = 0; event < profile->events.len; event++) {
		if (!profile->events.items[event].is_dummy)
			protobuf__add_varint(&values,
					     event == entry->event ? entry->counts.period : 0);
	}
	if (encoder->has_latency)
		protobuf__add_varint(&values, entry->counts.latency);
	vec__for_each(twin, &encoder->summed)
		protobuf__add_varint(&values, *twin == encoder->main_twins[entry->event] ?
						      entry->counts.period :
						      0);
	protobuf__move_in(sample, SAMPLE_VALUE, &values);
}

static void add_sample(struct encoder *encoder, const struct profile_entry *entry)
{
	const struct typed_access *access = entry->access;
	char *field __autofree =
		access->field ? xasprintf("%s.%s", access->type->name, access->field) : NULL;
	struct textbuf sample = { 0 };

	add_stack(encoder, entry, field, &sample);
	add_values(encoder, entry, &sample);
	add_label(encoder, &sample, "type", access->type->name);
	if (field)
		add_label(encoder, &sample, "field", field);
	if (access->guess)
		add_label(encoder, &sample, "guess", access->guess->name);
	if (access->owner->kind != OWNER_NONE)
		add_label(encoder, &sample, "owner", access->owner->name);
	if (access->owner->guess)
		add_label(encoder, &sample, "owner_guess", access->owner->guess->name);
	add_label(encoder, &sample, "comm", entry->details->comm);
	protobuf__move_in(&encoder->message, PPROF_SAMPLE, &sample);
}

static void add_sample_type(struct encoder *encoder, const char *name, const char *unit)
{
	struct textbuf type = { 0 };

	protobuf__add_number(&type, VALUE_TYPE_TYPE, string_id(encoder, name));
	protobuf__add_number(&type, VALUE_TYPE_UNIT, string_id(encoder, unit));
	protobuf__move_in(&encoder->message, PPROF_SAMPLE_TYPE, &type);
}

/* On a hybrid CPU no one event has the whole run, so each set of twins gets a type for its sum. */
static void add_sums_of_twins(struct encoder *encoder, const char **names)
{
	const struct profile *profile = encoder->profile;

	encoder->main_twins = xcalloc(profile->events.len, sizeof(u32));
	for (u32 i = 0; i < profile->events.len; i++) {
		u32 twin = encoder->main_twins[i] = profile__main_twin(profile, i);
		const struct profile_event *event = &profile->events.items[twin];

		if (twin == i || event->is_dummy || names[twin])
			continue;
		names[twin] = arena__printf(&encoder->strings.arena, "all/%s",
					    profile_event__without_pmu(event));
		add_sample_type(encoder, names[twin], "count");
		vec__push(&encoder->summed, twin);
	}
}

static void add_sample_types(struct encoder *encoder)
{
	const struct profile *profile = encoder->profile;
	const char **sum_names __autofree = xcalloc(profile->events.len, sizeof(*sum_names));

	add_sample_type(encoder, "samples", "count");
	vec__for_each(event, &profile->events) {
		if (!event->is_dummy)
			add_sample_type(encoder, event->name,
					event->is_clock ? "nanoseconds" : "count");
		encoder->has_latency |= event->total.with_latency != 0;
	}
	if (encoder->has_latency)
		add_sample_type(encoder, "latency", "cycles");
	add_sums_of_twins(encoder, sum_names);
	for (u32 i = 0; i < profile->events.len; i++) {
		const struct profile_event *event = &profile->events.items[i];

		if (event->total.samples) {
			protobuf__add_number(&encoder->message, PPROF_DEFAULT_SAMPLE_TYPE,
					     string_id(encoder, sum_names[encoder->main_twins[i]] ?:
									event->name));
			break;
		}
	}
}

/* pprof takes the first mapping for the program. */
static void add_main_mapping(struct encoder *encoder)
{
	const struct profile_entry *busiest = NULL;

	vec__for_each(entry, &encoder->profile->entries) {
		if (!busiest || entry->counts.samples > busiest->counts.samples)
			busiest = entry;
	}
	if (busiest)
		mapping_id(encoder, busiest->code, busiest->input);
}

static void add_times(struct encoder *encoder)
{
	const struct profile *profile = encoder->profile;
	u64 duration = 0;

	vec__for_each(recording, &profile->recordings)
		duration += recording__counts(*recording)->last_time -
			    recording__counts(*recording)->first_time;
	protobuf__add_number(&encoder->message, PPROF_TIME_NANOS,
			     (u64)recording__facts(profile->recordings.items[0])->recorded_at *
				     NSEC_PER_SEC);
	protobuf__add_number(&encoder->message, PPROF_DURATION_NANOS, duration);
}

/* libdeflate writes no comment into a gzip header, so the header and trailer of RFC 1952 are ours.
 */
static void compress_into(const struct textbuf *plain, struct textbuf *bytes)
{
	/* The magic number, deflate, "has a comment", no time, no hint, any system; the comment. */
	static const char header[] = "\x1f\x8b\x08\x10\0\0\0\0\0\xff" OUTPUT_SEAL;
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
	const u32 trailer[] = { htole32(libdeflate_crc32(0, plain->items, plain->len)),
				htole32(plain->len) };
	size_t bound = libdeflate_deflate_compress_bound(compressor, plain->len);
	char *packed __autofree = xmalloc(bound);

	textbuf__add_bytes(bytes, header, sizeof(header));
	textbuf__add_bytes(
		bytes, packed,
		libdeflate_deflate_compress(compressor, plain->items, plain->len, packed, bound));
	textbuf__add_bytes(bytes, (const char *)trailer, sizeof(trailer));
	libdeflate_free_compressor(compressor);
}

void pprof__encode(struct profile *profile, bool short_names, struct textbuf *bytes)
{
	struct encoder encoder = { .profile = profile, .short_names = short_names };

	string_id(&encoder, ""); /* the format requires string 0 to be empty */
	protobuf__add_number(&encoder.message, PPROF_COMMENT, string_id(&encoder, FORMAT_COMMENT));
	add_times(&encoder);
	add_sample_types(&encoder);
	add_main_mapping(&encoder);
	vec__for_each(entry, &profile->entries)
		add_sample(&encoder, entry);
	compress_into(&encoder.message, bytes);

	free(encoder.main_twins);
	vec__deinit(&encoder.summed);
	textbuf__deinit(&encoder.message);
	strpool__deinit(&encoder.strings);
	u64map__deinit(&encoder.dsos);
	u64map__deinit(&encoder.string_ids);
	u64map__deinit(&encoder.function_ids);
	u64map__deinit(&encoder.mapping_ids);
	u64map__deinit(&encoder.code_location_ids);
	u64map__deinit(&encoder.name_location_ids);
}
