// SPDX-License-Identifier: GPL-2.0-only
#include "util/skid.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <string.h>

/* The level of `precise_ip` from which the hardware is asked for no skid at all. */
#define PRECISE_ZERO_SKID 2

bool attr__is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

bool attr__is_watchpoint(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_BREAKPOINT && attr->bp_type & HW_BREAKPOINT_RW;
}

/* PMUs that name the instruction itself, whatever `precise_ip` says. */
static bool pmu_is_exact(const char *pmu)
{
	static const char *const prefixes[] = { "ibs_", "arm_spe", "kprobe", "uprobe" };

	for (size_t i = 0; pmu && i < ARRAY_SIZE(prefixes); i++) {
		if (!strncmp(pmu, prefixes[i], strlen(prefixes[i])))
			return true;
	}
	return false;
}

enum sample_skid skid__of_event(const struct perf_event_attr *attr, const char *pmu,
				const struct object *object, enum skid_choice choice)
{
	const struct arch *arch = object ? object__traits(object)->arch : NULL;

	if (!arch || choice == SKID_CHOICE_OFF)
		return SKID_NONE;
	/* The architecture defines where a watchpoint's sample is, so there is nothing to measure.
	 */
	if (attr->type == PERF_TYPE_BREAKPOINT)
		return attr__is_watchpoint(attr) && arch->watchpoints_are_late ? SKID_TRAP :
										 SKID_NONE;
	if (choice == SKID_CHOICE_AUTO && !arch->timer_skid_is_measured)
		return SKID_NONE;
	switch (attr->type) {
	case PERF_TYPE_SOFTWARE:
		/* The kernel accepts cpu-clock:pp, which skids all the same. */
		return attr__is_clock(attr) ? SKID_TIMER : SKID_NONE;
	case PERF_TYPE_TRACEPOINT:
		return SKID_NONE;
	default:
		if (choice == SKID_CHOICE_AUTO && attr->precise_ip >= PRECISE_ZERO_SKID)
			return SKID_NONE;
		return pmu_is_exact(pmu) ? SKID_NONE : SKID_TIMER;
	}
}
