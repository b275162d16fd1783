/* SPDX-License-Identifier: GPL-2.0-only */
/* Which fields `perf script` prints for each event: the defaults, and what -F makes of them. */
#ifndef UI_SCRIPT_FIELDS_H
#define UI_SCRIPT_FIELDS_H

#include "util/recording/recording.h"

enum script_field {
	FIELD_COMM,
	FIELD_PID,
	FIELD_TID,
	FIELD_CPU,
	FIELD_MISC,
	FIELD_TIME,
	FIELD_PERIOD,
	FIELD_EVENT,
	FIELD_TRACE,
	FIELD_ADDR,
	FIELD_DATA_SRC,
	FIELD_WEIGHT,
	FIELD_INS_LAT,
	FIELD_RETIRE_LAT,
	FIELD_IP,
	FIELD_SYM,
	FIELD_SYMOFF,
	FIELD_DSO,
	FIELD_DSOFF,
	FIELD_SRCLINE,
	FIELD_IREGS,
	FIELD_UREGS,
	FIELD_BRSTACK,
	FIELD_BRSTACKSYM,
	FIELD_BRSTACKOFF,
	FIELD_PHYS_ADDR,
	FIELD_DATA_PAGE_SIZE,
	FIELD_CODE_PAGE_SIZE,
	FIELD_FLAGS,
	FIELD_CALLINDENT,
	FIELD_INSN,
	FIELD_INSNLEN,
	FIELD_DISASM,
	FIELD_TYPE,
	FIELD_TYPEOFF,
	FIELD_OWNER,
	FIELD_PATH,
	NR_SCRIPT_FIELDS,
};

/* A set of fields is a u64 of these. */
#define FIELD(name) BIT(FIELD_##name)
#define OWNER_FIELDS (FIELD(OWNER) | FIELD(PATH))
#define TYPE_FIELDS (FIELD(TYPE) | FIELD(TYPEOFF) | OWNER_FIELDS)

/* What "-F KIND:..." can name, and the rest. */
enum event_kind {
	KIND_HARDWARE,
	KIND_SOFTWARE,
	KIND_TRACEPOINT,
	KIND_RAW,
	KIND_BREAKPOINT,
	KIND_SYNTHESIZED,
	KIND_OTHER,
	NR_EVENT_KINDS,
};

/* A zeroed one gives the defaults. */
struct field_choice {
	struct field_edit {
		u64 added, removed;
		bool replaces_defaults;
	} kinds[NR_EVENT_KINDS];
};

struct field_rule {
	const char *name;
	u64 sample_type;	 /* an event must record one of these, if any */
	const char *record_with; /* the option of `perf record` that gives it */
	u64 qualifies;		 /* it is printed as a part of one of these fields, if any */
};

extern const struct field_rule field_rules[NR_SCRIPT_FIELDS];

/* Which "-F KIND:..." applies to an event. */
enum event_kind event__kind(const struct event *event);
/* The fields that an event's samples have data for. */
u64 event__script_fields(const struct event *event);

/* The fields to print for an event. Those that it does not record are left out. */
u64 field_choice__for_event(const struct field_choice *choice, const struct event *event,
			    bool shows_call_chain);
/* The fields that -F names for any kind of event. */
u64 field_choice__added(const struct field_choice *choice);

#endif
