/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of the perf.data format that <linux/perf_event.h> leaves out, or gained after 6.1. */
#ifndef UTIL_RECORDING_FORMAT_H
#define UTIL_RECORDING_FORMAT_H

#include <linux/perf_event.h>

#include "lib/cursor.h"

#define MAGIC_SIZE 8
#define MAGIC_LITTLE_ENDIAN "PERFILE2"
#define MAGIC_BIG_ENDIAN "2ELIFREP"
#define MAGIC_BEFORE_3_4 "PERFFILE" /* in either byte order */
#define PIPE_HEADER_SIZE 16
#define RECORD_HEADER_SIZE 8
#define RECORD_MAX_SIZE UINT16_MAX
#define RECORD_ALIGNMENT 8

enum {
	RECORD_CALLCHAIN_DEFERRED = 22,
	RECORD_LAST_OF_KERNEL = RECORD_CALLCHAIN_DEFERRED,

	RECORD_FIRST_OF_TOOL = 64,
	RECORD_ATTR = RECORD_FIRST_OF_TOOL,
	RECORD_EVENT_TYPE,
	RECORD_TRACING_DATA,
	RECORD_BUILD_ID,
	RECORD_FINISHED_ROUND,
	RECORD_ID_INDEX,
	RECORD_AUXTRACE_INFO,
	RECORD_AUXTRACE,
	RECORD_AUXTRACE_ERROR,
	RECORD_THREAD_MAP,
	RECORD_CPU_MAP,
	RECORD_STAT_CONFIG,
	RECORD_STAT,
	RECORD_STAT_ROUND,
	RECORD_EVENT_UPDATE,
	RECORD_TIME_CONV,
	RECORD_FEATURE,
	RECORD_COMPRESSED,
	RECORD_FINISHED_INIT,
	RECORD_COMPRESSED2,
	RECORD_BPF_METADATA,
	RECORD_SCHEDSTAT_CPU,
	RECORD_SCHEDSTAT_DOMAIN,
	RECORD_LAST_OF_TOOL = RECORD_SCHEDSTAT_DOMAIN,
};

#define BUILD_ID_HAS_SIZE BIT(15)	  /* in a build id record's `misc` */
#define LOST_SAMPLES_BY_FILTER BIT(15)	  /* in `misc`: a BPF filter dropped them on purpose */
#define BRANCH_SAMPLE_COUNTERS BIT(19)	  /* in attr.branch_sample_type */
#define CONTEXT_USER_DEFERRED ((u64)-640) /* a cookie follows, in place of the user's frames */

struct record {
	u32 type;
	u16 misc;
	u16 size;
	const u8 *bytes; /* from its header on */
	bool big_endian;
};

/*
 * The record whose header is at `bytes`, where RECORD_HEADER_SIZE must be readable. Its size is not
 * checked.
 */
static __always_inline struct record record__at(const u8 *bytes, bool big_endian)
{
	struct cursor header = cursor__over(bytes, RECORD_HEADER_SIZE, big_endian);
	struct record record = { .bytes = bytes, .big_endian = big_endian };

	record.type = cursor__u32(&header);
	record.misc = cursor__u16(&header);
	record.size = cursor__u16(&header);
	return record;
}

/* The word at `offset`, or 0 if the record is too short. */
static __always_inline u64 record__word(const struct record *record, size_t offset)
{
	struct cursor word = cursor__over(record->bytes + MIN(offset, record->size), sizeof(u64),
					  record->big_endian);

	return offset + sizeof(u64) <= record->size ? cursor__u64(&word) : 0;
}

/* A cursor over what follows the header. The record must be whole. */
static inline struct cursor record__body(const struct record *record)
{
	return (struct cursor){ .start = record->bytes + RECORD_HEADER_SIZE,
				.next = record->bytes + RECORD_HEADER_SIZE,
				.end = record->bytes + record->size,
				.big_endian = record->big_endian };
}

/* Step over the next record, if it is whole. */
static inline bool cursor__record(struct cursor *cursor, struct record *record)
{
	if (cursor__left(cursor) < RECORD_HEADER_SIZE)
		return false;
	*record = record__at(cursor->next, cursor->big_endian);
	return cursor__take(cursor, record->size < RECORD_HEADER_SIZE ? UINT64_MAX : record->size);
}

/* How many bytes follow a record without being counted in its size. */
static inline u64 record__payload_size(const struct record *record)
{
	struct cursor body = record__body(record);

	if (record->type == RECORD_AUXTRACE)
		return cursor__u64(&body);
	return record->type == RECORD_TRACING_DATA ? cursor__u32(&body) : 0;
}

/* Whether this is a type of the kernel's or of perf's that is listed above. */
static inline bool record_type__is_known(u32 type)
{
	return (type >= PERF_RECORD_MMAP && type <= RECORD_LAST_OF_KERNEL) ||
	       (type >= RECORD_FIRST_OF_TOOL && type <= RECORD_LAST_OF_TOOL);
}

/* As cursor__slice(), for `count` items. A count that would overflow is an overrun. */
static inline struct cursor cursor__slice_array(struct cursor *cursor, u64 count, size_t item_size)
{
	return cursor__slice(cursor, count > UINT32_MAX ? UINT64_MAX : count * item_size);
}

#endif
