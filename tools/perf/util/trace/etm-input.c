// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/etm-input.h"

#include "lib/hash.h"

#define LATEST_INFO_VERSION 2
#define ETMV4_MAGIC 0x4040404040404040
#define ETE_MAGIC 0x5050505050505050
#define NR_VERSION_0_WORDS 7
#define VIRTUAL_TIMESTAMPS 1

#define FRAME_SIZE 16
#define NR_TRACE_IDS 128
#define BARRIER "\xff\xff\xff\x7f\xff\xff\xff\x7f\xff\xff\xff\x7f\xff\xff\xff\x7f"

/* A unit's words in AUXTRACE_INFO. ETMv4 has no DEVARCH, and its timestamp source comes sooner. */
enum unit_word {
	WORD_CONFIGR,
	WORD_TRACEIDR,
	WORD_IDR0,
	WORD_IDR1,
	WORD_IDR2,
	WORD_IDR8,
	WORD_AUTHSTATUS,
	WORD_DEVARCH,
	WORD_TIMESTAMP_SOURCE,
	NR_UNIT_WORDS,
};

struct sorter {
	const struct aux_trace *aux;
	struct etm_recording *etm;
	VEC(struct etm_unit) units;
	VEC(const struct aux_buffer *) buffers; /* by owner, then offset */
	struct u64map source_of;		/* from a key to an index + 1 */
};

void etm_unpacker__init(struct etm_unpacker *unpacker, const struct etm_fragment *fragment,
			u8 trace_id)
{
	*unpacker = (struct etm_unpacker){
		.rest = cursor__over(fragment->bytes, fragment->size, false),
		.is_framed = fragment->is_framed,
		.wanted_id = trace_id,
	};
}

/*
 * An even byte with its low bit set changes the ID; any other byte is data. The last byte has a bit
 * for each even one: the data's low bit, or that the change applies only after the next byte.
 */
static size_t unpack_frame(struct etm_unpacker *unpacker, const u8 *frame, u8 *packets)
{
	size_t len = 0;

	for (size_t at = 0; at < FRAME_SIZE; at += 2) {
		u8 flag = frame[FRAME_SIZE - 1] >> at / 2 & 1, owner = unpacker->current_id;

		if (frame[at] & 1) {
			unpacker->current_id = frame[at] >> 1;
			owner = flag ? owner : unpacker->current_id;
		} else if (owner == unpacker->wanted_id) {
			packets[len++] = frame[at] | flag;
		}
		if (owner == unpacker->wanted_id && at + 2 < FRAME_SIZE)
			packets[len++] = frame[at + 1];
	}
	return len;
}

size_t etm_unpacker__read(struct etm_unpacker *unpacker, u8 *packets, size_t capacity,
			  bool *wrapped)
{
	size_t len = 0;

	*wrapped = false;
	if (!unpacker->is_framed) {
		len = MIN(capacity, cursor__left(&unpacker->rest));
		cursor__copy(&unpacker->rest, packets, len);
		return len;
	}
	while (len + FRAME_SIZE <= capacity && !*wrapped) {
		const u8 *frame = cursor__take(&unpacker->rest, FRAME_SIZE);

		if (!frame)
			break;
		*wrapped = !memcmp(frame, BARRIER, FRAME_SIZE);
		if (*wrapped)
			unpacker->current_id = 0;
		else
			len += unpack_frame(unpacker, frame, packets + len);
	}
	return len;
}

/* Gives NULL, or what is wrong. */
static const char *read_unit(struct sorter *sorter, struct cursor *info, u64 version)
{
	u64 magic = cursor__u64(info), cpu = cursor__u64(info);
	u64 nr_words = version ? cursor__u64(info) : NR_VERSION_0_WORDS;
	struct cursor own = cursor__slice(info, MIN(nr_words, UINT32_MAX) * sizeof(u64));
	bool is_ete = magic == ETE_MAGIC;
	u64 words[NR_UNIT_WORDS];

	if (magic != ETMV4_MAGIC && !is_ete)
		return "is of neither ETMv4 nor ETE";
	if (own.overrun || nr_words < NR_VERSION_0_WORDS)
		return "has a damaged description";
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = i == WORD_DEVARCH && !is_ete ? 0 : cursor__u64(&own);
	vec__push(&sorter->units,
		  (struct etm_unit){
			  .cpu = (s32)cpu,
			  .trace_id = words[WORD_TRACEIDR] % NR_TRACE_IDS,
			  .configr = words[WORD_CONFIGR],
			  .idr0 = words[WORD_IDR0],
			  .idr1 = words[WORD_IDR1],
			  .idr2 = words[WORD_IDR2],
			  .idr8 = words[WORD_IDR8],
			  .devarch = words[WORD_DEVARCH],
			  .is_ete = is_ete,
			  .counts_kernel_time = words[WORD_TIMESTAMP_SOURCE] == VIRTUAL_TIMESTAMPS,
		  });
	return NULL;
}

static const char *read_info(struct sorter *sorter)
{
	struct cursor info = sorter->aux->info;
	u64 version = cursor__u64(&info), type_and_count = cursor__u64(&info);
	const char *problem = NULL;

	cursor__u64(&info); /* whether it is of snapshots, which each AUX record says too */
	if (version > LATEST_INFO_VERSION)
		return "is from a newer perf";
	sorter->etm->pmu_type = type_and_count >> 32;
	for (u32 i = 0; i < (u32)type_and_count && !problem; i++)
		problem = read_unit(sorter, &info, version);
	return problem ?: sorter->units.len ? NULL : "has a damaged description";
}

static struct etm_unit *unit_of(struct sorter *sorter, s32 cpu)
{
	vec__for_each(unit, &sorter->units) {
		if (unit->cpu == cpu)
			return unit;
	}
	return NULL;
}

/*
 * Newer kernels hand out trace IDs as tracing starts, and say so in a record. A CPU that has no
 * such record has not traced, and the ID in its description may be another's.
 */
static void assign_trace_ids(struct sorter *sorter)
{
	bool is_first = true;

	for (size_t i = 0; i < sorter->aux->nr_records; i++) {
		const struct sideband *record = &sorter->aux->records[i];
		struct cursor body = record->body;
		u64 hardware_id = cursor__u64(&body);
		struct etm_unit *unit;

		if (record->type != PERF_RECORD_AUX_OUTPUT_HW_ID ||
		    !(unit = unit_of(sorter, record->cpu)))
			continue;
		for (size_t other = 0; is_first && other < sorter->units.len; other++)
			sorter->units.items[other].trace_id = 0;
		is_first = false;
		unit->trace_id = hardware_id % NR_TRACE_IDS;
		unit->sink = hardware_id >> 8;
	}
}

static void give_fragment(struct sorter *sorter, u64 key, const struct etm_unit *unit,
			  const struct etm_fragment *fragment)
{
	u64 number = u64map__get(&sorter->source_of, key);

	if (!number) {
		vec__push(&sorter->etm->sources, (struct etm_source){ .unit = *unit });
		number = sorter->etm->sources.len;
		u64map__set(&sorter->source_of, key, number);
	}
	vec__push(&sorter->etm->sources.items[number - 1].fragments, *fragment);
}

static void distribute_fragment(struct sorter *sorter, const struct aux_buffer *buffer,
				const struct etm_fragment *fragment)
{
	const struct etm_unit *own = unit_of(sorter, buffer->cpu);
	bool is_present[NR_TRACE_IDS] = { 0 };

	if (!fragment->is_framed) {
		struct etm_unit unit = own ? *own : sorter->units.items[0];

		unit.cpu = buffer->cpu;
		give_fragment(sorter, BIT(32) | buffer->queue, &unit, fragment);
		return;
	}
	for (u64 at = 0; at < fragment->size; at += 2) {
		if (fragment->bytes[at] & 1)
			is_present[fragment->bytes[at] >> 1] = true;
	}
	vec__for_each(unit, &sorter->units) {
		if (unit->trace_id && is_present[unit->trace_id] &&
		    (!own || own->sink == unit->sink))
			give_fragment(sorter, (u32)unit->cpu, unit, fragment);
	}
}

static int compare_buffers(const void *left, const void *right)
{
	const struct aux_buffer *a = *(const struct aux_buffer *const *)left;
	const struct aux_buffer *b = *(const struct aux_buffer *const *)right;

	return COMPARE(a->cpu, b->cpu)				  ?:
		       (a->cpu < 0 ? COMPARE(a->tid, b->tid) : 0) ?:
								    COMPARE(a->offset, b->offset);
}

/* The buffer that holds the byte at `offset` of a record's AUX area, or NULL. */
static const struct aux_buffer *find_buffer(const struct sorter *sorter,
					    const struct sideband *record, u64 offset)
{
	bool per_cpu = sorter->buffers.len && sorter->buffers.items[0]->cpu >= 0;
	struct aux_buffer wanted = { .cpu = per_cpu ? record->cpu : -1,
				     .tid = record->tid,
				     .offset = offset };
	const struct aux_buffer *key = &wanted, *found;
	size_t low = 0, high = sorter->buffers.len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_buffers(&sorter->buffers.items[middle], &key) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	found = low ? sorter->buffers.items[low - 1] : NULL;
	if (!found || found->cpu != wanted.cpu || (!per_cpu && found->tid != wanted.tid))
		return NULL;
	return offset - found->offset < found->size ? found : NULL;
}

static void add_fragment(struct sorter *sorter, const struct sideband *record)
{
	struct cursor body = record->body;
	u64 offset = cursor__u64(&body), size = cursor__u64(&body), flags = cursor__u64(&body);
	/* A snapshot's record gives the offset of its end, and may be of more than was saved. */
	u64 end = flags & PERF_AUX_FLAG_OVERWRITE ? offset : offset + size;
	const struct aux_buffer *buffer = size ? find_buffer(sorter, record, end - 1) : NULL;

	if (!buffer)
		return;

	u64 saved = MIN(size, end - buffer->offset);

	distribute_fragment(
		sorter, buffer,
		&(struct etm_fragment){
			.bytes = buffer->bytes + (end - buffer->offset - saved),
			.size = saved,
			.time = MIN(record->time, UINT64_MAX - 1) ?:
					(u64)(record - sorter->aux->records),
			.pid = record->pid,
			.tid = record->tid,
			.is_framed = !(flags & PERF_AUX_FLAG_CORESIGHT_FORMAT_RAW),
			.is_truncated = saved < size ||
					(flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL)),
			.is_one_thread = buffer->cpu < 0,
		});
}

static void sort_fragments(struct sorter *sorter)
{
	const struct aux_trace *aux = sorter->aux;

	assign_trace_ids(sorter);
	for (size_t i = 0; i < aux->nr_buffers; i++)
		vec__push(&sorter->buffers, &aux->buffers[i]);
	vec__sort(&sorter->buffers, compare_buffers);
	for (size_t i = 0; i < aux->nr_records; i++) {
		if (aux->records[i].type == PERF_RECORD_AUX)
			add_fragment(sorter, &aux->records[i]);
	}
}

int etm_recording__init(struct etm_recording *etm, struct recording *recording,
			const struct aux_trace *aux, struct error *error)
{
	struct sorter sorter = { .aux = aux, .etm = etm };
	const char *problem;

	*etm = (struct etm_recording){ 0 };
	problem = read_info(&sorter);
	if (!problem)
		sort_fragments(&sorter);
	if (!problem && aux->nr_buffers && !etm->sources.len)
		recording__warn(
			recording,
			"its CoreSight trace is left out, since no AUX record says which CPU wrote it");
	vec__deinit(&sorter.units);
	vec__deinit(&sorter.buffers);
	u64map__deinit(&sorter.source_of);
	if (problem)
		return error__set(error, "%s: its CoreSight trace %s; --no-itrace reads the rest",
				  recording__path(recording), problem);
	return 0;
}
