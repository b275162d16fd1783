/* SPDX-License-Identifier: GPL-2.0-only */
/* One thing that was sampled: "cycles:P", "sched:sched_switch", "cpu/mem-loads,ldlat=30/". */
#ifndef UTIL_RECORDING_EVENT_H
#define UTIL_RECORDING_EVENT_H

#include <linux/perf_event.h>

#include "lib/base.h"
#include "util/limits.h"

struct tracepoint;

struct event {
	u32 index; /* dense, in the order of the recording */
	const char *name;
	const char *pmu; /* "cpu", "cpu_atom", "ibs_op", "arm_spe_0"; NULL if not recorded */
	struct perf_event_attr attr; /* in this host's byte order and size */

	/* A group's members follow its leader. An event in no group leads itself. */
	const struct event *leader;
	u32 nr_members;		/* of a leader, itself included; 0 for the others */
	const char *group_name; /* of a leader of several; "anon group" if it was given none */

	bool uses_pebs; /* it is a precise event of an Intel CPU */
	bool uses_ibs;	/* it is ibs_op, or a precise event of an AMD CPU, which IBS serves */
	bool has_stray_addresses; /* its data addresses are not those of its instructions */
	bool is_synthesized;	  /* its samples are decoded from AUX data */
	/* It gives no samples of its own: a dummy event, or one that only fills the AUX area. */
	bool is_auxiliary;
	struct tracepoint *tracepoint; /* its format, or NULL */

	const u64 *ids;
	size_t nr_ids;

	/* So far. */
	u64 nr_samples, total_period, nr_lost_samples;
};

/* Whether its samples are a trace's branches, from `ip` to `addr`. */
static inline bool event__is_branches(const struct event *event)
{
	return event->is_synthesized && event->attr.type == PERF_TYPE_HARDWARE &&
	       event->attr.config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
}

/* Whether its samples carry any of these PERF_SAMPLE_* fields. */
static inline bool event__has(const struct event *event, u64 sample_type_bits)
{
	return event->attr.sample_type & sample_type_bits;
}

#endif
