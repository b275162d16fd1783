// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/sample-parser.h"

size_t words__read(u64 *words, struct cursor *bytes, u64 count)
{
	struct cursor array = cursor__slice_array(bytes, count, sizeof(u64));
	size_t got = cursor__left(&array) / sizeof(u64);

	if (array.big_endian == (BYTE_ORDER == BIG_ENDIAN)) {
		memcpy(words, array.next, got * sizeof(u64));
		return got;
	}
	for (size_t i = 0; i < got; i++)
		words[i] = cursor__u64(&array);
	return got;
}

static void skip_times(struct cursor *body, u64 format)
{
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		cursor__u64(body);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		cursor__u64(body);
}

static void parse_counters(struct cursor *body, u64 format, struct sample_arrays *arrays)
{
	bool is_group = format & PERF_FORMAT_GROUP;
	u64 count = is_group ? cursor__u64(body) : 1;

	if (is_group)
		skip_times(body, format);
	arrays->nr_counters = 0;
	for (u64 i = 0; i < count; i++) {
		struct counter_value counter = { .value = cursor__u64(body) };

		if (!is_group)
			skip_times(body, format);
		if (format & PERF_FORMAT_ID)
			counter.id = cursor__u64(body);
		if (format & PERF_FORMAT_LOST)
			cursor__u64(body);
		if (body->overrun)
			return;
		arrays->counters[arrays->nr_counters++] = counter;
	}
}

/* The next `width` bits of a word of C bit fields, which big-endian ABIs fill from the top. */
static u64 take_bit_field(u64 *word, unsigned int width, bool big_endian)
{
	u64 value = big_endian ? *word >> (64 - width) : *word & (BIT(width) - 1);

	*word = big_endian ? *word << width : *word >> width;
	return value;
}

static struct branch_entry parse_branch(struct cursor *entries)
{
	bool big_endian = entries->big_endian;
	struct branch_entry branch;
	u64 flags;

	branch.from = cursor__u64(entries);
	branch.to = cursor__u64(entries);
	flags = cursor__u64(entries);
	branch.mispredicted = take_bit_field(&flags, 1, big_endian);
	branch.predicted = take_bit_field(&flags, 1, big_endian);
	branch.in_transaction = take_bit_field(&flags, 1, big_endian);
	branch.aborted = take_bit_field(&flags, 1, big_endian);
	branch.cycles = take_bit_field(&flags, 16, big_endian);
	branch.type = take_bit_field(&flags, 4, big_endian);
	branch.speculation = take_bit_field(&flags, 2, big_endian);
	branch.new_type = take_bit_field(&flags, 4, big_endian);
	return branch;
}

static void parse_branches(struct cursor *body, struct sample *sample, struct sample_arrays *arrays)
{
	u64 options = sample->event->attr.branch_sample_type;
	u64 count = cursor__u64(body);
	struct cursor entries;

	if (options & PERF_SAMPLE_BRANCH_HW_INDEX)
		sample->branch_hw_index = cursor__u64(body);
	entries = cursor__slice_array(body, count, BRANCH_ENTRY_WORDS * sizeof(u64));
	sample->branches = arrays->branches;
	sample->nr_branches = 0;
	while (cursor__left(&entries))
		arrays->branches[sample->nr_branches++] = parse_branch(&entries);
	if (options & BRANCH_SAMPLE_COUNTERS)
		cursor__slice_array(body, count, sizeof(u64));
}

static struct sample_regs parse_regs(struct cursor *body, u64 mask, u64 *values)
{
	u64 abi = cursor__u64(body);

	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return (struct sample_regs){ 0 };
	words__read(values, body, __builtin_popcountll(mask));
	return (struct sample_regs){ abi, mask, values };
}

static void parse_user_stack(struct cursor *body, struct sample *sample)
{
	u64 room = cursor__u64(body), filled;

	sample->user_stack = cursor__take(body, room);
	filled = room ? cursor__u64(body) : 0;
	sample->user_stack_size = MIN(filled, room);
}

static void parse_weight_struct(struct cursor *body, struct sample *sample)
{
	u64 word = cursor__u64(body);

	sample->weight = (u32)word;
	sample->instruction_latency = word >> 32;
	sample->weight3 = word >> 48;
}

bool sample__parse_later_fields(struct sample *sample, struct cursor rest,
				struct sample_arrays *arrays)
{
	const struct perf_event_attr *attr = &sample->event->attr;
	u64 fields = attr->sample_type;
	struct cursor *body = &rest;

	if (fields & PERF_SAMPLE_READ)
		parse_counters(body, attr->read_format, arrays);
	if (fields & PERF_SAMPLE_CALLCHAIN) {
		sample->callchain = arrays->callchain;
		sample->nr_callchain = words__read(arrays->callchain, body, cursor__u64(body));
	}
	if (fields & PERF_SAMPLE_RAW) {
		sample->raw_size = cursor__u32(body);
		sample->raw = cursor__take(body, sample->raw_size);
	}
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		parse_branches(body, sample, arrays);
	if (fields & PERF_SAMPLE_REGS_USER)
		sample->user_regs = parse_regs(body, attr->sample_regs_user, arrays->user_regs);
	if (fields & PERF_SAMPLE_STACK_USER)
		parse_user_stack(body, sample);
	if (fields & PERF_SAMPLE_WEIGHT_STRUCT)
		parse_weight_struct(body, sample);
	else if (fields & PERF_SAMPLE_WEIGHT)
		sample->weight = cursor__u64(body);
	if (fields & PERF_SAMPLE_DATA_SRC)
		sample->data_src = cursor__u64(body);
	if (fields & PERF_SAMPLE_TRANSACTION)
		sample->transaction = cursor__u64(body);
	if (fields & PERF_SAMPLE_REGS_INTR)
		sample->interrupt_regs =
			parse_regs(body, attr->sample_regs_intr, arrays->interrupt_regs);
	if (fields & PERF_SAMPLE_PHYS_ADDR)
		sample->phys_addr = cursor__u64(body);
	if (fields & PERF_SAMPLE_CGROUP)
		sample->cgroup = cursor__u64(body);
	if (fields & PERF_SAMPLE_DATA_PAGE_SIZE)
		sample->data_page_size = cursor__u64(body);
	if (fields & PERF_SAMPLE_CODE_PAGE_SIZE)
		sample->code_page_size = cursor__u64(body);
	return !body->overrun;
}

bool sideband__parse(struct sideband *sideband, const struct event_table *events,
		     const struct record *record)
{
	const struct event_reader *owner = event_table__owner(events, record);
	u64 fields = owner ? owner->trailer_fields : events->usual_trailer_fields;
	size_t trailer_size = sizeof(u64) * __builtin_popcountll(fields);
	struct cursor rest = record__body(record);

	*sideband = (struct sideband){
		.type = record->type,
		.misc = record->misc,
		.body = cursor__slice(&rest, cursor__left(&rest) - trailer_size),
		.event = owner ? &owner->event : NULL,
		.pid = -1,
		.tid = -1,
		.cpu = -1,
	};
	if (fields & PERF_SAMPLE_TID) {
		sideband->pid = (s32)cursor__u32(&rest);
		sideband->tid = (s32)cursor__u32(&rest);
	}
	if (fields & PERF_SAMPLE_TIME)
		sideband->time = cursor__u64(&rest);
	if (fields & PERF_SAMPLE_ID)
		cursor__u64(&rest);
	if (fields & PERF_SAMPLE_STREAM_ID)
		cursor__u64(&rest);
	if (fields & PERF_SAMPLE_CPU)
		sideband->cpu = (s32)cursor__u32(&rest);
	return !rest.overrun;
}
