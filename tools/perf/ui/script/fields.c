// SPDX-License-Identifier: GPL-2.0-only
#include "ui/script/fields.h"

#include <string.h>

#include "util/addresses/finder.h"

#define BRANCH_FIELDS (FIELD(BRSTACK) | FIELD(BRSTACKSYM) | FIELD(BRSTACKOFF))
#define ADDRESS_FIELDS (FIELD(IP) | FIELD(ADDR) | FIELD(CALLINDENT) | BRANCH_FIELDS)
#define TRACE_ONLY_FIELDS (FIELD(FLAGS) | FIELD(CALLINDENT))
#define ORIGIN_FIELDS (FIELD(COMM) | FIELD(TID) | FIELD(CPU) | FIELD(TIME) | FIELD(EVENT))
#define CODE_FIELDS (FIELD(IP) | FIELD(SYM) | FIELD(SYMOFF) | FIELD(DSO))
#define MEMORY_FIELDS                                                                              \
	(FIELD(ADDR) | FIELD(DATA_SRC) | FIELD(WEIGHT) | FIELD(INS_LAT) | FIELD(RETIRE_LAT) |      \
	 FIELD(PHYS_ADDR) | FIELD(DATA_PAGE_SIZE) | FIELD(CODE_PAGE_SIZE))

const struct field_rule field_rules[NR_SCRIPT_FIELDS] = {
	[FIELD_COMM] = { .name = "comm" },
	[FIELD_PID] = { "pid", PERF_SAMPLE_TID, NULL, 0 },
	[FIELD_TID] = { "tid", PERF_SAMPLE_TID, NULL, 0 },
	[FIELD_CPU] = { "cpu", PERF_SAMPLE_CPU, "--sample-cpu", 0 },
	[FIELD_MISC] = { .name = "misc" },
	[FIELD_TIME] = { "time", PERF_SAMPLE_TIME, "-T", 0 },
	[FIELD_PERIOD] = { .name = "period" },
	[FIELD_EVENT] = { .name = "event" },
	[FIELD_TRACE] = { .name = "trace" },
	[FIELD_ADDR] = { "addr", PERF_SAMPLE_ADDR, "-d or --user-regs", 0 },
	[FIELD_DATA_SRC] = { "data_src", PERF_SAMPLE_DATA_SRC, "-d", 0 },
	[FIELD_WEIGHT] = { "weight", PERF_SAMPLE_WEIGHT_TYPE, "-W", 0 },
	[FIELD_INS_LAT] = { "ins_lat", PERF_SAMPLE_WEIGHT_STRUCT, "-W", 0 },
	[FIELD_RETIRE_LAT] = { "retire_lat", PERF_SAMPLE_WEIGHT_STRUCT, "-W", 0 },
	[FIELD_IP] = { "ip", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_SYM] = { .name = "sym", .qualifies = ADDRESS_FIELDS },
	[FIELD_SYMOFF] = { .name = "symoff", .qualifies = FIELD(SYM) },
	[FIELD_DSO] = { .name = "dso", .qualifies = ADDRESS_FIELDS },
	[FIELD_DSOFF] = { .name = "dsoff", .qualifies = ADDRESS_FIELDS },
	[FIELD_SRCLINE] = { .name = "srcline", .qualifies = FIELD(IP) },
	[FIELD_IREGS] = { "iregs", PERF_SAMPLE_REGS_INTR, "-I", 0 },
	[FIELD_UREGS] = { "uregs", PERF_SAMPLE_REGS_USER, "--user-regs", 0 },
	[FIELD_BRSTACK] = { "brstack", PERF_SAMPLE_BRANCH_STACK, "-b", 0 },
	[FIELD_BRSTACKSYM] = { "brstacksym", PERF_SAMPLE_BRANCH_STACK, "-b", 0 },
	[FIELD_BRSTACKOFF] = { "brstackoff", PERF_SAMPLE_BRANCH_STACK, "-b", 0 },
	[FIELD_PHYS_ADDR] = { "phys_addr", PERF_SAMPLE_PHYS_ADDR, "--phys-data", 0 },
	[FIELD_DATA_PAGE_SIZE] = { "data_page_size", PERF_SAMPLE_DATA_PAGE_SIZE, "--data-page-size",
				   0 },
	[FIELD_CODE_PAGE_SIZE] = { "code_page_size", PERF_SAMPLE_CODE_PAGE_SIZE, "--code-page-size",
				   0 },
	[FIELD_FLAGS] = { .name = "flags" },
	[FIELD_CALLINDENT] = { .name = "callindent" },
	[FIELD_INSN] = { "insn", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_INSNLEN] = { "insnlen", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_DISASM] = { "disasm", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_TYPE] = { "type", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_TYPEOFF] = { "typeoff", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_OWNER] = { "owner", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_PATH] = { "path", PERF_SAMPLE_IP, NULL, 0 },
};

enum event_kind event__kind(const struct event *event)
{
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
		return KIND_HARDWARE;
	case PERF_TYPE_SOFTWARE:
		return KIND_SOFTWARE;
	case PERF_TYPE_TRACEPOINT:
		return KIND_TRACEPOINT;
	case PERF_TYPE_RAW:
		return KIND_RAW;
	case PERF_TYPE_BREAKPOINT:
		return KIND_BREAKPOINT;
	default:
		if (event->is_synthesized)
			return KIND_SYNTHESIZED;
		/* Each kind of core of a hybrid CPU has a type of its own for raw events. */
		return event->pmu && !strncmp(event->pmu, "cpu_", strlen("cpu_")) ? KIND_RAW :
										    KIND_OTHER;
	}
}

static u64 default_fields(enum event_kind kind, bool shows_call_chain)
{
	if (kind == KIND_TRACEPOINT)
		return ORIGIN_FIELDS | FIELD(TRACE) | (shows_call_chain ? CODE_FIELDS : 0);
	return ORIGIN_FIELDS | FIELD(PERIOD) | CODE_FIELDS | (kind == KIND_RAW ? MEMORY_FIELDS : 0);
}

u64 event__script_fields(const struct event *event)
{
	u64 fields = 0;

	for (size_t i = 0; i < ARRAY_SIZE(field_rules); i++) {
		if (!field_rules[i].sample_type || event__has(event, field_rules[i].sample_type))
			fields |= BIT(i);
	}
	if (event__has_computed_addresses(event))
		fields |= FIELD(ADDR);
	return event->is_synthesized ? fields : fields & ~TRACE_ONLY_FIELDS;
}

u64 field_choice__added(const struct field_choice *choice)
{
	u64 added = 0;

	for (size_t kind = 0; kind < NR_EVENT_KINDS; kind++)
		added |= choice->kinds[kind].added;
	return added;
}

u64 field_choice__for_event(const struct field_choice *choice, const struct event *event,
			    bool shows_call_chain)
{
	enum event_kind kind = event__kind(event);
	const struct field_edit *edit = &choice->kinds[kind];
	u64 fields = edit->replaces_defaults ? 0 : default_fields(kind, shows_call_chain);

	/* An address that must be computed is shown only to those who ask. */
	if (!event__has(event, PERF_SAMPLE_ADDR))
		fields &= ~FIELD(ADDR);
	/* A branch's target goes with its source, unless callindent already names it. */
	if (event__is_branches(event) && (fields & ~edit->removed & FIELD(IP)) &&
	    !(edit->added & FIELD(CALLINDENT)))
		fields |= FIELD(ADDR);
	/* --itrace=L gives branch stacks to samples that were recorded with none. */
	return (fields | edit->added) & ~edit->removed &
	       (event__script_fields(event) | BRANCH_FIELDS);
}
