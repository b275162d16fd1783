// SPDX-License-Identifier: GPL-2.0-only
/*
 * Telling records from damage, and finding where they start again. They have no checksums, but each
 * header has a type and a size, and the size leads to the next header:
 *
 *	[SAMPLE 56] [SAMPLE 56] [0x7f3a 0] xxxxxxxx [SAMPLE 56] [MMAP2 120] [SAMPLE 56] [SAMPLE 56]
 *
 * The third has no known type and no possible size. Any bytes may look like one header by chance,
 * but hardly like four that lead to one another. So each later offset is tried, and reading goes on
 * at the first from which four do.
 */
#include "util/recording/session.h"

/* After damage, so many records in a row must look right. */
#define RESYNC_RECORDS 4

/* Whether a whole record needs no second look. */
static bool looks_right(const struct recording *recording, const struct record *record)
{
	const struct event_reader *owner;

	if (record->type >= RECORD_FIRST_OF_TOOL)
		return record_type__is_known(record->type) &&
		       (record->type != RECORD_FINISHED_ROUND ||
			record->size == RECORD_HEADER_SIZE);
	if (!record_type__is_known(record->type) || record->size % sizeof(u32))
		return false;
	if (record->type != PERF_RECORD_SAMPLE)
		return record->size > RECORD_HEADER_SIZE || record->type == PERF_RECORD_SWITCH;
	owner = event_table__owner(&recording->events, record);
	return owner && (owner->fixed_size ? record->size == owner->fixed_size :
					     record->size >= owner->time_offset + sizeof(u64));
}

static bool starts_good_records(const struct recording *recording, const u8 *at, const u8 *end)
{
	for (int found = 0; found < RESYNC_RECORDS; found++) {
		struct record record;

		if (end - at < RECORD_HEADER_SIZE)
			return found;
		record = record__at(at, recording->facts.big_endian);
		if (record.size > end - at)
			return found && record_type__is_known(record.type);
		if (record.size < RECORD_HEADER_SIZE || !looks_right(recording, &record))
			return false;
		if (record__payload_size(&record))
			return found;
		at += record.size;
	}
	return true;
}

/* How far on the records start again, looking no further than `limit`. */
static size_t find_good_records(const struct recording *recording, const u8 *at, const u8 *end,
				size_t limit)
{
	size_t offset = 1;

	/* Compressed records leave the others at any alignment. */
	while (offset < limit && !starts_good_records(recording, at + offset, end))
		offset++;
	return offset;
}

/*
 * A record that looks wrong may be damage, or a type from a newer perf. It is taken as damage if
 * good records start inside it.
 */
size_t recording__measure_damage(const struct recording *recording, const u8 *at, const u8 *end)
{
	struct record record = record__at(at, recording->facts.big_endian);
	size_t left = end - at, reach = MIN(record.size, left), damage;
	size_t search_limit = MIN(left - RECORD_HEADER_SIZE + 1, BLOCK_SIZE);

	if (record.size < RECORD_HEADER_SIZE)
		return find_good_records(recording, at, end, search_limit);
	if (record.size <= left && looks_right(recording, &record))
		return 0;
	damage = find_good_records(recording, at, end, reach);
	if (damage < reach)
		return damage;
	/* A known type with no good record after it: its size is wrong, so search on past it. */
	if (record_type__is_known(record.type) && left - reach >= RECORD_HEADER_SIZE &&
	    !starts_good_records(recording, at + reach, end))
		return find_good_records(recording, at, end, search_limit);
	return 0;
}
