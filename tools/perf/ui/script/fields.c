// SPDX-License-Identifier: GPL-2.0-only
#include "ui/script/fields.h"

#include <string.h>

#include "lib/textbuf.h"

#define BRANCH_FIELDS (FIELD(BRSTACK) | FIELD(BRSTACKSYM) | FIELD(BRSTACKOFF))
#define ADDRESS_FIELDS (FIELD(IP) | FIELD(ADDR) | FIELD(CALLINDENT) | BRANCH_FIELDS)
#define TRACE_ONLY_FIELDS (FIELD(FLAGS) | FIELD(CALLINDENT) | FIELD(INSNLEN))
#define ORIGIN_FIELDS (FIELD(COMM) | FIELD(TID) | FIELD(CPU) | FIELD(TIME) | FIELD(EVENT))
#define CODE_FIELDS (FIELD(IP) | FIELD(SYM) | FIELD(SYMOFF) | FIELD(DSO))
#define MEMORY_FIELDS                                                                              \
	(FIELD(ADDR) | FIELD(DATA_SRC) | FIELD(WEIGHT) | FIELD(INS_LAT) | FIELD(RETIRE_LAT) |      \
	 FIELD(PHYS_ADDR) | FIELD(DATA_PAGE_SIZE) | FIELD(CODE_PAGE_SIZE))

static const struct field_rule {
	const char *name;
	u64 sample_type;	 /* an event must record one of these, if any */
	const char *record_with; /* the option of `perf record` that gives it */
	u64 qualifies;		 /* it is printed as a part of one of these fields, if any */
} rules[NR_SCRIPT_FIELDS] = {
	[FIELD_COMM] = { .name = "comm" },
	[FIELD_PID] = { "pid", PERF_SAMPLE_TID, NULL, 0 },
	[FIELD_TID] = { "tid", PERF_SAMPLE_TID, NULL, 0 },
	[FIELD_CPU] = { "cpu", PERF_SAMPLE_CPU, "--sample-cpu", 0 },
	[FIELD_MISC] = { .name = "misc" },
	[FIELD_TIME] = { "time", PERF_SAMPLE_TIME, "-T", 0 },
	[FIELD_PERIOD] = { .name = "period" },
	[FIELD_EVENT] = { .name = "event" },
	[FIELD_TRACE] = { .name = "trace" },
	[FIELD_ADDR] = { "addr", PERF_SAMPLE_ADDR, "-d", 0 },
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
	[FIELD_INSNLEN] = { .name = "insnlen" },
	[FIELD_DISASM] = { "disasm", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_TYPE] = { "type", PERF_SAMPLE_IP, NULL, 0 },
	[FIELD_TYPEOFF] = { "typeoff", PERF_SAMPLE_IP, NULL, 0 },
};

static const char *const kind_names[KIND_OTHER] = { "hw", "sw", "trace", "raw", "break", "synth" };

static int refuse_field(const char *name, struct error *error)
{
	struct textbuf known __cleanup(textbuf__deinit) = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		textbuf__printf(&known, "%s%s", i ? ", " : "", rules[i].name);
	return error__set(error, "there is no field '%s' here; the fields are %s", name,
			  textbuf__text(&known));
}

static int parse_list(const char *list, struct field_edit *edit, struct error *error)
{
	char *copy __autofree = xstrdup(list), *rest = copy, *word;
	bool has_signs = false;

	edit->replaces_defaults = !*list;
	while ((word = strtok_r(rest, ", ", &rest))) {
		bool is_signed = *word == '+' || *word == '-';
		size_t field = 0;

		while (field < ARRAY_SIZE(rules) &&
		       strcmp(rules[field].name, word + is_signed) != 0)
			field++;
		if (field == ARRAY_SIZE(rules))
			return refuse_field(word + is_signed, error);
		*(*word == '-' ? &edit->removed : &edit->added) |= BIT(field);
		has_signs |= is_signed;
		edit->replaces_defaults |= !is_signed;
	}
	if (has_signs && edit->replaces_defaults)
		return error__set(error, "give either a list of fields, or each with + or -");
	return 0;
}

static void apply_edit(struct field_edit *so_far, const struct field_edit *edit)
{
	if (edit->replaces_defaults) {
		*so_far = *edit;
		return;
	}
	so_far->added = (so_far->added | edit->added) & ~edit->removed;
	so_far->removed = (so_far->removed & ~edit->added) | edit->removed;
}

int field_choice__parse(void *target, const char *text, struct error *error)
{
	const char *colon = strchr(text, ':');
	struct field_choice *choice = target;
	struct field_edit edit = { 0 };

	if (!*text)
		return error__set(error, "name at least one field");
	if (parse_list(colon ? colon + 1 : text, &edit, error))
		return -1;
	for (size_t kind = 0; kind < NR_EVENT_KINDS; kind++) {
		if (!colon) {
			apply_edit(&choice->kinds[kind], &edit);
		} else if (kind < ARRAY_SIZE(kind_names) &&
			   strlen(kind_names[kind]) == (size_t)(colon - text) &&
			   !strncmp(kind_names[kind], text, colon - text)) {
			apply_edit(&choice->kinds[kind], &edit);
			return 0;
		}
	}
	return colon ? error__set(error, "before a colon goes hw, sw, trace, raw, break or synth") :
		       0;
}

static enum event_kind kind_of(const struct event *event)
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

static u64 recorded_fields(const struct event *event)
{
	u64 fields = 0;

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		if (!rules[i].sample_type || event__has(event, rules[i].sample_type))
			fields |= BIT(i);
	}
	return event->is_synthesized ? fields : fields & ~TRACE_ONLY_FIELDS;
}

u64 field_choice__for_event(const struct field_choice *choice, const struct event *event,
			    bool shows_call_chain)
{
	enum event_kind kind = kind_of(event);
	const struct field_edit *edit = &choice->kinds[kind];
	u64 fields = edit->replaces_defaults ? 0 : default_fields(kind, shows_call_chain);

	/* A branch's target goes with its source, unless callindent already names it. */
	if (event__is_branches(event) && (fields & ~edit->removed & FIELD(IP)) &&
	    !(edit->added & FIELD(CALLINDENT)))
		fields |= FIELD(ADDR);
	/* --itrace=L gives branch stacks to samples that were recorded with none. */
	return (fields | edit->added) & ~edit->removed & (recorded_fields(event) | BRANCH_FIELDS);
}

static int check_qualifiers(const struct field_edit *edit, struct error *error)
{
	for_each_bit(field, edit->replaces_defaults ? edit->added : 0) {
		u64 hosts = rules[field].qualifies;

		if (hosts && !(edit->added & hosts))
			return error__set(
				error, "-F %s describes another field; add %s to the list",
				rules[field].name,
				hosts & FIELD(IP) ? "ip" : rules[__builtin_ctzll(hosts)].name);
	}
	return 0;
}

int field_choice__check(const struct field_choice *choice, const struct recording *recording,
			struct error *error)
{
	u64 wanted = 0, recorded = 0;

	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const struct event *event = recording__event(recording, i);
		const struct field_edit *edit = &choice->kinds[kind_of(event)];

		if (check_qualifiers(edit, error))
			return -1;
		wanted |= edit->added;
		/* What a hardware trace gives is not known until it is decoded. */
		recorded |= event->is_auxiliary && event->attr.type != PERF_TYPE_SOFTWARE ?
				    UINT64_MAX :
				    recorded_fields(event);
	}
	for_each_bit(field, wanted & ~recorded)
		return error__set(error,
				  "%s: its samples have no '%s' field; leave that out of -F%s%s",
				  recording__path(recording), rules[field].name,
				  rules[field].record_with ? ", or record with " : "",
				  rules[field].record_with ?: "");
	return 0;
}
