// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/event-attr.h"

#include <string.h>

/* Lists of names, by bit or by number, with a space after each. */
#define TYPES "HARDWARE SOFTWARE TRACEPOINT HW_CACHE RAW BREAKPOINT "
#define HARDWARE_EVENTS                                                                            \
	"CPU_CYCLES INSTRUCTIONS CACHE_REFERENCES CACHE_MISSES BRANCH_INSTRUCTIONS BRANCH_MISSES " \
	"BUS_CYCLES STALLED_CYCLES_FRONTEND STALLED_CYCLES_BACKEND REF_CPU_CYCLES "
#define SOFTWARE_EVENTS                                                                            \
	"CPU_CLOCK TASK_CLOCK PAGE_FAULTS CONTEXT_SWITCHES CPU_MIGRATIONS PAGE_FAULTS_MIN "        \
	"PAGE_FAULTS_MAJ ALIGNMENT_FAULTS EMULATION_FAULTS DUMMY BPF_OUTPUT CGROUP_SWITCHES "
#define SAMPLE_FIELDS                                                                              \
	"IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER "      \
	"STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP "        \
	"DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT "
#define READ_FIELDS "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST "
#define BRANCH_OPTIONS                                                                             \
	"USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK "    \
	"IND_JUMP CALL NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS "

/* Print the name with this index between `before` and `after`. False if there is none. */
static bool print_name(const char *list, u64 index, const char *before, const char *after,
		       FILE *out)
{
	for (; *list && index; index--)
		list = strchr(list, ' ') + 1;
	if (*list)
		fprintf(out, "%s%.*s%s", before, (int)strcspn(list, " "), list, after);
	return *list;
}

static void print_bits(const char *label, u64 bits, const char *list, FILE *out)
{
	const char *separator = "";

	if (bits)
		fprintf(out, ", %s = ", label);
	for_each_bit(bit, bits) {
		if (print_name(list, bit, separator, "", out))
			separator = "|";
	}
}

static void print_number(const char *label, unsigned long long value, bool in_hex, FILE *out)
{
	if (value)
		fprintf(out, in_hex ? ", %s = %#llx" : ", %s = %llu", label, value);
}

static void print_identity(const struct event *event, FILE *out)
{
	const struct perf_event_attr *attr = &event->attr;

	fprintf(out, ", type = %u", attr->type);
	if ((attr->type == PERF_TYPE_RAW && event->pmu) ||
	    (!print_name(TYPES, attr->type, " (PERF_TYPE_", ")", out) && event->pmu))
		fprintf(out, " (%s)", event->pmu);
	fprintf(out, ", size = %u, config = %#llx", attr->size, (unsigned long long)attr->config);
	if (attr->type == PERF_TYPE_HARDWARE)
		print_name(HARDWARE_EVENTS, attr->config & PERF_HW_EVENT_MASK, " (PERF_COUNT_HW_",
			   ")", out);
	else if (attr->type == PERF_TYPE_SOFTWARE)
		print_name(SOFTWARE_EVENTS, attr->config, " (PERF_COUNT_SW_", ")", out);
	else if (attr->type == PERF_TYPE_TRACEPOINT)
		fprintf(out, " (%s)", event->name);
}

#define FLAG(member)                                                                               \
	{                                                                                          \
#member, attr->member                                                              \
	}

static void print_flags(const struct perf_event_attr *attr, FILE *out)
{
	const struct {
		const char *name;
		unsigned int value;
	} flags[] = {
		FLAG(disabled),
		FLAG(inherit),
		FLAG(pinned),
		FLAG(exclusive),
		FLAG(exclude_user),
		FLAG(exclude_kernel),
		FLAG(exclude_hv),
		FLAG(exclude_idle),
		FLAG(mmap),
		FLAG(comm),
		FLAG(freq),
		FLAG(inherit_stat),
		FLAG(enable_on_exec),
		FLAG(task),
		FLAG(watermark),
		FLAG(precise_ip),
		FLAG(mmap_data),
		FLAG(sample_id_all),
		FLAG(exclude_host),
		FLAG(exclude_guest),
		FLAG(exclude_callchain_kernel),
		FLAG(exclude_callchain_user),
		FLAG(mmap2),
		FLAG(comm_exec),
		FLAG(use_clockid),
		FLAG(context_switch),
		FLAG(write_backward),
		FLAG(namespaces),
		FLAG(ksymbol),
		FLAG(bpf_event),
		FLAG(aux_output),
		FLAG(cgroup),
		FLAG(text_poke),
		FLAG(build_id),
		FLAG(inherit_thread),
		FLAG(remove_on_exec),
		FLAG(sigtrap),
	};

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		print_number(flags[i].name, flags[i].value, false, out);
}

void event__print_attr(const struct event *event, FILE *out)
{
	const struct perf_event_attr *attr = &event->attr;

	print_identity(event, out);
	print_number("{ sample_period, sample_freq }", attr->sample_period, false, out);
	print_bits("sample_type", attr->sample_type, SAMPLE_FIELDS, out);
	print_bits("read_format", attr->read_format, READ_FIELDS, out);
	print_flags(attr, out);
	print_number("{ wakeup_events, wakeup_watermark }", attr->wakeup_events, false, out);
	print_number("bp_type", attr->bp_type, false, out);
	print_number("{ bp_addr, config1 }", attr->config1, true, out);
	print_number("{ bp_len, config2 }", attr->config2, true, out);
	print_bits("branch_sample_type", attr->branch_sample_type, BRANCH_OPTIONS, out);
	print_number("sample_regs_user", attr->sample_regs_user, true, out);
	print_number("sample_stack_user", attr->sample_stack_user, false, out);
	print_number("clockid", (u32)attr->clockid, false, out);
	print_number("sample_regs_intr", attr->sample_regs_intr, true, out);
	print_number("aux_watermark", attr->aux_watermark, false, out);
	print_number("sample_max_stack", attr->sample_max_stack, false, out);
	print_number("aux_sample_size", attr->aux_sample_size, false, out);
}
