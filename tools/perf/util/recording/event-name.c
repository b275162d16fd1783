// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/event-name.h"

#include <inttypes.h>
#include <linux/hw_breakpoint.h>

#include "lib/textbuf.h"

static const char *const hardware_names[] = {
	"cycles",
	"instructions",
	"cache-references",
	"cache-misses",
	"branches",
	"branch-misses",
	"bus-cycles",
	"stalled-cycles-frontend",
	"stalled-cycles-backend",
	"ref-cycles",
};

static const char *const software_names[] = {
	"cpu-clock",	"task-clock",	"page-faults",	    "context-switches", "cpu-migrations",
	"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
};

static bool add_cache_name(u32 config, struct textbuf *name)
{
	static const char *const caches[] = { "L1-dcache", "L1-icache", "LLC", "dTLB",
					      "iTLB",	   "branch",	"node" };
	static const char *const accesses[][2] = { { "loads", "load-misses" },
						   { "stores", "store-misses" },
						   { "prefetches", "prefetch-misses" } };
	u8 cache = config, operation = config >> 8, result = config >> 16;

	if (cache >= ARRAY_SIZE(caches) || operation >= ARRAY_SIZE(accesses) ||
	    result >= ARRAY_SIZE(accesses[0]))
		return false;
	textbuf__printf(name, "%s-%s", caches[cache], accesses[operation][result]);
	return true;
}

static void add_base_name(const struct perf_event_attr *attr, struct textbuf *name)
{
	u32 generic = attr->config & PERF_HW_EVENT_MASK; /* the rest picks a hybrid CPU's PMU */
	u64 config = attr->config;

	if (attr->type == PERF_TYPE_HARDWARE && generic < ARRAY_SIZE(hardware_names))
		textbuf__add(name, hardware_names[generic]);
	else if (attr->type == PERF_TYPE_SOFTWARE && config < ARRAY_SIZE(software_names))
		textbuf__add(name, software_names[config]);
	else if (attr->type == PERF_TYPE_RAW)
		textbuf__printf(name, "raw 0x%" PRIx64, config);
	else if (attr->type == PERF_TYPE_BREAKPOINT)
		textbuf__printf(name, "mem:0x%" PRIx64 ":%s%s%s", (u64)attr->bp_addr,
				attr->bp_type & HW_BREAKPOINT_R ? "r" : "",
				attr->bp_type & HW_BREAKPOINT_W ? "w" : "",
				attr->bp_type & HW_BREAKPOINT_X ? "x" : "");
	else if (attr->type == PERF_TYPE_TRACEPOINT)
		textbuf__printf(name, "tracepoint %" PRIu64, config);
	else if (attr->type != PERF_TYPE_HW_CACHE || !add_cache_name(generic, name))
		textbuf__printf(name, "type %u config 0x%" PRIx64, attr->type, config);
}

static void add_modifiers(const struct perf_event_attr *attr, struct textbuf *name)
{
	size_t bare = name->len;

	textbuf__add(name, ":");
	if (attr->exclude_kernel || attr->exclude_user || attr->exclude_hv)
		textbuf__printf(name, "%s%s%s", attr->exclude_kernel ? "" : "k",
				attr->exclude_user ? "" : "u", attr->exclude_hv ? "" : "h");
	textbuf__add_bytes(name, "ppp", attr->precise_ip);
	if (attr->exclude_host != attr->exclude_guest)
		textbuf__add(name, attr->exclude_host ? "G" : "H");
	if (name->len == bare + 1)
		textbuf__truncate(name, bare);
}

const char *event_attr__name(const struct perf_event_attr *attr, struct arena *arena)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };

	add_base_name(attr, &name);
	add_modifiers(attr, &name);
	return arena__strdup(arena, textbuf__text(&name));
}
