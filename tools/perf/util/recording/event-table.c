// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/event-table.h"

#include "util/recording/event-name.h"

/* Sample fields of one word, by what they come before. */
#define PLAIN_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define PLAIN_OPTIONS                                                                              \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |       \
	 PERF_SAMPLE_PERIOD)
#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_TRAILING_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define IN_TRAILER                                                                                 \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | AFTER_TRAILING_ID |                 \
	 PERF_SAMPLE_IDENTIFIER)
#define ONE_WORD                                                                                   \
	(BEFORE_ID | IN_TRAILER | PERF_SAMPLE_PERIOD | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | \
	 PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP |                    \
	 PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE | PERF_SAMPLE_WEIGHT_STRUCT)

#define ATTR_FLAGS_OFFSET (offsetof(struct perf_event_attr, read_format) + sizeof(u64))

void event_table__deinit(struct event_table *table)
{
	vec__deinit(&table->events);
	u64map__deinit(&table->by_id);
}

static u8 reverse_bits(u8 byte)
{
	u8 reversed = 0;

	for_each_bit(bit, byte)
		reversed |= 0x80 >> bit;
	return reversed;
}

static void reverse_bytes(u8 *first, size_t size)
{
	for (u8 *last = first + size - 1; first < last; first++, last--) {
		u8 byte = *first;

		*first = *last;
		*last = byte;
	}
}

#define MEMBER(name)                                                                               \
	{                                                                                          \
		offsetof(struct perf_event_attr, name), sizeof(attr->name)                         \
	}

static void swap_attr(struct perf_event_attr *attr)
{
	static const struct {
		u8 offset, size;
	} numbers[] = {
		MEMBER(type),
		MEMBER(size),
		MEMBER(config),
		MEMBER(sample_period),
		MEMBER(sample_type),
		MEMBER(read_format),
		MEMBER(wakeup_events),
		MEMBER(bp_type),
		MEMBER(config1),
		MEMBER(config2),
		MEMBER(branch_sample_type),
		MEMBER(sample_regs_user),
		MEMBER(sample_stack_user),
		MEMBER(clockid),
		MEMBER(sample_regs_intr),
		MEMBER(aux_watermark),
		MEMBER(sample_max_stack),
		MEMBER(aux_sample_size),
		MEMBER(sig_data),
	};
	u8 *flags = (u8 *)attr + ATTR_FLAGS_OFFSET;

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		reverse_bytes((u8 *)attr + numbers[i].offset, numbers[i].size);
	/*
	 * The flags are C bit fields, which the other byte order packs from the other end of each
	 * byte. Reversing each byte puts them right, but also reverses the two bits of precise_ip.
	 */
	for (size_t i = 0; i < sizeof(u64); i++)
		flags[i] = reverse_bits(flags[i]);
	attr->precise_ip = attr->precise_ip >> 1 | (attr->precise_ip & 1) << 1;
}

struct perf_event_attr event_attr__read(struct cursor bytes)
{
	struct perf_event_attr attr = { 0 };

	cursor__copy(&bytes, &attr, MIN(sizeof(attr), cursor__left(&bytes)));
	if (bytes.big_endian != (BYTE_ORDER == BIG_ENDIAN))
		swap_attr(&attr);
	return attr;
}

static u16 size_of_fields(u64 fields)
{
	return sizeof(u64) * __builtin_popcountll(fields);
}

static void lay_out_records(struct event_reader *reader)
{
	const struct perf_event_attr *attr = &reader->event.attr;
	u64 fields = attr->sample_type;

	if (fields & PERF_SAMPLE_TIME)
		reader->time_offset = RECORD_HEADER_SIZE + size_of_fields(fields & BEFORE_TIME);
	if (!(fields & ~ONE_WORD))
		reader->fixed_size = RECORD_HEADER_SIZE + size_of_fields(fields);
	reader->is_plain = (fields & ~PLAIN_OPTIONS) == PLAIN_FIELDS;
	if (reader->is_plain && fields & PERF_SAMPLE_PERIOD)
		reader->period_offset = reader->fixed_size - sizeof(u64);
	if (attr->sample_id_all)
		reader->trailer_fields = fields & IN_TRAILER;
	reader->sample = (struct sample){
		.event = &reader->event,
		.period = attr->freq || !attr->sample_period ? 1 : attr->sample_period,
		.pid = -1,
		.tid = -1,
		.cpu = -1,
		.branch_hw_index = UINT64_MAX,
	};
}

/* perf sees to it that all the events of a recording have their id in one place. */
static void locate_ids(struct event_table *table)
{
	const struct perf_event_attr *attr = &table->events.items[0]->event.attr;
	u64 fields = attr->sample_type;

	if (fields & PERF_SAMPLE_IDENTIFIER) {
		table->sample_id_offset = RECORD_HEADER_SIZE;
		table->trailing_id_offset = sizeof(u64);
	} else if (fields & PERF_SAMPLE_ID) {
		table->sample_id_offset = RECORD_HEADER_SIZE + size_of_fields(fields & BEFORE_ID);
		table->trailing_id_offset =
			sizeof(u64) + size_of_fields(fields & AFTER_TRAILING_ID);
	}
	table->usual_trailer_fields = table->events.items[0]->trailer_fields;
	if (!attr->sample_id_all)
		table->trailing_id_offset = 0;
}

static void read_ids(struct event_table *table, struct arena *arena, struct event_reader *reader,
		     struct cursor *bytes)
{
	size_t nr_ids = cursor__left(bytes) / sizeof(u64);
	u64 *ids = arena__array(arena, u64, nr_ids);

	for (size_t i = 0; i < nr_ids; i++) {
		ids[i] = cursor__u64(bytes);
		u64map__set_pointer(&table->by_id, ids[i], reader);
	}
	reader->event.ids = ids;
	reader->event.nr_ids = nr_ids;
}

struct event_reader *event_table__add(struct event_table *table, struct arena *arena,
				      const struct perf_event_attr *attr, struct cursor *ids)
{
	struct event_reader *reader = arena__new(arena, struct event_reader);

	reader->event = (struct event){
		.index = table->events.len,
		.name = event_attr__name(attr, arena),
		.attr = *attr,
		.leader = &reader->event,
		.nr_members = 1,
		.is_synthesized = !ids,
		.is_auxiliary =
			attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY,
	};
	lay_out_records(reader);
	vec__push(&table->events, reader);
	if (ids) {
		read_ids(table, arena, reader, ids);
		if (++table->nr_recorded > 1)
			locate_ids(table);
	}
	return reader;
}

void event_reader__set_name(struct event_reader *reader, const char *name)
{
	if (name && *name) {
		reader->event.name = name;
		reader->is_named = true;
	}
}

void event_table__group(struct event_table *table, u32 leader, u32 nr_members, const char *name)
{
	struct event_reader **members;

	if (nr_members < 2 || (u64)leader + nr_members > table->events.len)
		return;
	members = &table->events.items[leader];
	for (u32 i = 0; i < nr_members; i++) {
		if (members[i]->event.nr_members != 1)
			return;
	}
	for (u32 i = 0; i < nr_members; i++) {
		members[i]->event.leader = &members[0]->event;
		members[i]->event.nr_members = i ? 0 : nr_members;
	}
	members[0]->event.group_name = name && strcmp(name, "{anon_group}") ? name : "anon group";
}
