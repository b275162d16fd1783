// SPDX-License-Identifier: GPL-2.0-only
/* The records that perf itself adds. They have no time, and take effect where they stand. */
#include "util/recording/session.h"

#define EVENT_UPDATE_NAME 2

static bool apply_attr(struct recording *recording, struct cursor body)
{
	struct cursor head = body;
	__maybe_unused u32 type = cursor__u32(&head);
	u32 size = cursor__u32(&head) ?: PERF_ATTR_SIZE_VER0;
	struct perf_event_attr attr = event_attr__read(cursor__slice(&body, size));

	if (body.overrun || size < PERF_ATTR_SIZE_VER0 ||
	    recording->events.events.len >= MAX_EVENTS)
		return false;
	event_table__add(&recording->events, &recording->arena, &attr, &body);
	if (recording->options)
		recording__describe_events(recording);
	return true;
}

static bool apply_event_update(struct recording *recording, struct cursor body)
{
	u64 what = cursor__u64(&body);
	struct event_reader *reader =
		u64map__get_pointer(&recording->events.by_id, cursor__u64(&body));

	if (what == EVENT_UPDATE_NAME && reader) {
		const char *name = cursor__string(&body);

		if (name)
			event_reader__set_name(reader, recording__keep_name(recording, name));
	}
	return !body.overrun;
}

static void apply_feature(struct recording *recording, u64 feature, struct cursor section)
{
	if (!recording__read_feature(recording, feature, section))
		recording->problems.lost_features = true;
	if (recording->options)
		recording__describe_events(recording);
}

/*
 * Deliver up to the latest time of the round before this one; order.h says why. A directory's files
 * are read one after another, so its rounds say nothing.
 */
static int finish_round(struct recording *recording)
{
	u64 safe_time = recording->round_time;

	if (recording->facts.is_directory)
		return 0;
	recording->round_time = recording->latest_time;
	return recording__flush(recording, safe_time);
}

int recording__apply_tool_record(struct recording *recording, struct source *source,
				 const struct record *record, struct cursor payload)
{
	struct cursor body = record__body(record);
	bool parsed = true;
	u64 feature;

	if (record->type == RECORD_FINISHED_ROUND)
		return finish_round(recording);
	/* The others can add an event, or a source of samples. */
	if (recording__flush_tally(recording))
		return -1;
	switch (record->type) {
	case RECORD_AUXTRACE_INFO:
		return recording__start_aux(recording, source, body);
	case RECORD_ATTR:
		parsed = apply_attr(recording, body);
		break;
	case RECORD_TRACING_DATA:
		apply_feature(recording, FEATURE_TRACING_DATA, payload);
		break;
	case RECORD_FEATURE:
		feature = cursor__u64(&body);
		apply_feature(recording, feature, body);
		break;
	case RECORD_BUILD_ID:
		parsed = recording__read_build_id(recording, record);
		break;
	case RECORD_EVENT_UPDATE:
		parsed = apply_event_update(recording, body);
		break;
	case RECORD_TIME_CONV:
		parsed = time_conversion__read(&recording->aux.trace.clock, body);
		break;
	}
	recording->counts.broken_records += !parsed;
	return 0;
}
