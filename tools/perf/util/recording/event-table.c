// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/event-table.h"

#include "util/recording/event-name.h"

/* Sample fields of one word, by what they come before. */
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

/* Bit fields fill each byte from the other end under the other byte order. */
static void read_attr_flags(struct cursor *bytes, struct perf_event_attr *attr)
{
	u8 *flags = (u8 *)attr + ATTR_FLAGS_OFFSET;

	cursor__copy(bytes, flags, sizeof(u64));
	if (bytes->big_endian == (BYTE_ORDER == BIG_ENDIAN))
		return;
	for (size_t i = 0; i < sizeof(u64); i++)
		flags[i] = reverse_bits(flags[i]);
	/* The one field of several bits must keep their order. */
	attr->precise_ip = attr->precise_ip >> 1 | (attr->precise_ip & 1) << 1;
}

/* An old, short structure ends in zeros, as the cursor gives them. */
struct perf_event_attr event_attr__read(struct cursor bytes)
{
	struct perf_event_attr attr = { 0 };

	attr.type = cursor__u32(&bytes);
	attr.size = cursor__u32(&bytes);
	attr.config = cursor__u64(&bytes);
	attr.sample_period = cursor__u64(&bytes);
	attr.sample_type = cursor__u64(&bytes);
	attr.read_format = cursor__u64(&bytes);
	read_attr_flags(&bytes, &attr);
	attr.wakeup_events = cursor__u32(&bytes);
	attr.bp_type = cursor__u32(&bytes);
	attr.config1 = cursor__u64(&bytes);
	attr.config2 = cursor__u64(&bytes);
	attr.branch_sample_type = cursor__u64(&bytes);
	attr.sample_regs_user = cursor__u64(&bytes);
	attr.sample_stack_user = cursor__u32(&bytes);
	attr.clockid = (s32)cursor__u32(&bytes);
	attr.sample_regs_intr = cursor__u64(&bytes);
	attr.aux_watermark = cursor__u32(&bytes);
	attr.sample_max_stack = cursor__u16(&bytes);
	cursor__u16(&bytes);
	attr.aux_sample_size = cursor__u32(&bytes);
	cursor__u32(&bytes);
	attr.sig_data = cursor__u64(&bytes);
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
	if (attr->sample_id_all)
		reader->id_size = size_of_fields(fields & IN_TRAILER);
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
