// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/recording-summary.h"

#include <inttypes.h>
#include <time.h>

#include "ui/stdio/event-attr.h"
#include "util/recording/format.h"

#define NSEC_PER_SEC 1000000000ULL
#define NSEC_PER_USEC 1000

static const char *const feature_names[NR_FEATURES] = {
	NULL,
	"TRACING_DATA",
	"BUILD_ID",
	"HOSTNAME",
	"OSRELEASE",
	"VERSION",
	"ARCH",
	"NRCPUS",
	"CPUDESC",
	"CPUID",
	"TOTAL_MEM",
	"CMDLINE",
	"EVENT_DESC",
	"CPU_TOPOLOGY",
	"NUMA_TOPOLOGY",
	"BRANCH_STACK",
	"PMU_MAPPINGS",
	"GROUP_DESC",
	"AUXTRACE",
	"STAT",
	"CACHE",
	"SAMPLE_TIME",
	"MEM_TOPOLOGY",
	"CLOCKID",
	"DIR_FORMAT",
	"BPF_PROG_INFO",
	"BPF_BTF",
	"COMPRESSED",
	"CPU_PMU_CAPS",
	"CLOCK_DATA",
	"HYBRID_TOPOLOGY",
	"PMU_CAPS",
	"CPU_DOMAIN_INFO",
	"E_MACHINE",
	"CLN_SIZE",
};

static const char *const kernel_record_names[RECORD_LAST_OF_KERNEL + 1] = {
	NULL,
	"MMAP",
	"LOST",
	"COMM",
	"EXIT",
	"THROTTLE",
	"UNTHROTTLE",
	"FORK",
	"READ",
	"SAMPLE",
	"MMAP2",
	"AUX",
	"ITRACE_START",
	"LOST_SAMPLES",
	"SWITCH",
	"SWITCH_CPU_WIDE",
	"NAMESPACES",
	"KSYMBOL",
	"BPF_EVENT",
	"CGROUP",
	"TEXT_POKE",
	"AUX_OUTPUT_HW_ID",
	"CALLCHAIN_DEFERRED",
};

static const char *const tool_record_names[RECORD_LAST_OF_TOOL + 1 - RECORD_FIRST_OF_TOOL] = {
	"ATTR",		  "EVENT_TYPE",	   "TRACING_DATA",     "BUILD_ID",
	"FINISHED_ROUND", "ID_INDEX",	   "AUXTRACE_INFO",    "AUXTRACE",
	"AUXTRACE_ERROR", "THREAD_MAP",	   "CPU_MAP",	       "STAT_CONFIG",
	"STAT",		  "STAT_ROUND",	   "EVENT_UPDATE",     "TIME_CONV",
	"FEATURE",	  "COMPRESSED",	   "FINISHED_INIT",    "COMPRESSED2",
	"BPF_METADATA",	  "SCHEDSTAT_CPU", "SCHEDSTAT_DOMAIN",
};

static void print_fact(const char *label, const char *text, FILE *out)
{
	if (text)
		fprintf(out, "# %s : %s\n", label, text);
}

static void print_machine(const struct recording_facts *facts, FILE *out)
{
	print_fact("hostname", facts->hostname, out);
	print_fact("os release", facts->kernel_release, out);
	print_fact("perf version", facts->perf_version, out);
	print_fact("arch", facts->arch, out);
	if (facts->features & BIT(FEATURE_NRCPUS))
		fprintf(out, "# nrcpus online : %u\n# nrcpus avail : %u\n", facts->nr_cpus_online,
			facts->nr_cpus_available);
	print_fact("cpudesc", facts->cpu_description, out);
	print_fact("cpuid", facts->cpu_id, out);
	if (facts->total_memory_kb)
		fprintf(out, "# total memory : %" PRIu64 " kB\n", facts->total_memory_kb);
	if (!facts->nr_cmdline)
		return;
	fputs("# cmdline : ", out);
	for (size_t i = 0; i < facts->nr_cmdline; i++)
		fprintf(out, "%s ", facts->cmdline[i]);
	fputc('\n', out);
}

static void print_events(const struct recording *recording, FILE *out)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const struct event *event = recording__event(recording, i);

		if (event->is_synthesized)
			continue;
		fprintf(out, "# event : name = %s, ", event->name);
		for (size_t id = 0; id < event->nr_ids; id++)
			fprintf(out, "%s %" PRIu64, id ? "," : ", id = {", event->ids[id]);
		if (event->nr_ids)
			fputs(" }", out);
		event__print_attr(event, out);
		fputc('\n', out);
	}
}

static void print_pmus(const struct recording_facts *facts, FILE *out)
{
	for (size_t i = 0; i < facts->nr_pmus; i++)
		fprintf(out, "%s%s = %u", i ? ", " : "# pmu mappings: ", facts->pmus[i].name,
			facts->pmus[i].type);
	if (facts->nr_pmus)
		fputc('\n', out);
}

static void print_groups(const struct recording *recording, FILE *out)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const struct event *event = recording__event(recording, i), *leader = event->leader;

		if (leader->nr_members < 2)
			continue;
		if (event == leader)
			fprintf(out, "# group: %s{",
				strcmp(leader->group_name, "anon group") ? leader->group_name : "");
		fprintf(out, "%s%s", event->name,
			i + 1 < leader->index + leader->nr_members ? "," : "}\n");
	}
}

static void print_sample_times(const struct recording_facts *facts, FILE *out)
{
	const u64 times[] = { facts->first_sample_time, facts->last_sample_time };

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		fprintf(out, "# time of %s sample : %llu.%06llu\n", i ? "last" : "first",
			times[i] / NSEC_PER_SEC, times[i] % NSEC_PER_SEC / NSEC_PER_USEC);
	fprintf(out, "# sample duration : %10.3f ms\n", (double)(times[1] - times[0]) / 1e6);
}

static void print_clock(const struct recording_facts *facts, FILE *out)
{
	static const char *const names[] = {
		[CLOCK_REALTIME] = "realtime",
		[CLOCK_MONOTONIC] = "monotonic",
		[CLOCK_MONOTONIC_RAW] = "monotonic_raw",
		[CLOCK_BOOTTIME] = "boottime",
		[CLOCK_TAI] = "tai",
	};
	const char *name = (facts->clock_id < ARRAY_SIZE(names) ? names[facts->clock_id] : NULL) ?:
				   "(not found)";
	time_t seconds = (time_t)(facts->reference_wall_time / NSEC_PER_SEC);
	u64 microseconds = facts->reference_wall_time % NSEC_PER_SEC / NSEC_PER_USEC;
	char date[64] = "";
	struct tm local;

	if (localtime_r(&seconds, &local))
		strftime(date, sizeof(date), "%F %T", &local);
	fprintf(out, "# clockid: %s (%u)\n", name, facts->clock_id);
	fprintf(out,
		"# reference time: %s.%06" PRIu64 " = %lld.%06" PRIu64
		" (TOD) = %llu.%09llu (%s)\n",
		date, microseconds, (long long)seconds, microseconds,
		facts->reference_time / NSEC_PER_SEC, facts->reference_time % NSEC_PER_SEC, name);
}

static void print_capabilities(const struct pmu_capabilities *each, size_t count, FILE *out)
{
	for (; count; count--, each++)
		fprintf(out, "# %s pmu capabilities: %s\n", each->pmu,
			*each->text ? each->text : "not available");
}

static void print_feature(const struct recording *recording, enum feature feature, FILE *out)
{
	const struct recording_facts *facts = recording__facts(recording);

	switch (feature) {
	case FEATURE_BRANCH_STACK:
		fputs("# contains samples with branch stack\n", out);
		break;
	case FEATURE_PMU_MAPPINGS:
		print_pmus(facts, out);
		break;
	case FEATURE_GROUP_DESC:
		print_groups(recording, out);
		break;
	case FEATURE_AUXTRACE:
		fputs("# contains AUX area data (e.g. instruction trace)\n", out);
		break;
	case FEATURE_STAT:
		fputs("# contains stat data\n", out);
		break;
	case FEATURE_SAMPLE_TIME:
		print_sample_times(facts, out);
		break;
	case FEATURE_CLOCKID:
		fprintf(out, "# clockid frequency: %" PRIu64 " MHz\n",
			facts->clock_resolution ? NSEC_PER_USEC / facts->clock_resolution : 0);
		break;
	case FEATURE_DIR_FORMAT:
		fprintf(out, "# directory data version : %" PRIu64 "\n", facts->directory_version);
		break;
	case FEATURE_COMPRESSED:
		fprintf(out, "# compressed : Zstd, level = %u, ratio = %u\n",
			facts->compression_level, facts->compression_ratio);
		break;
	case FEATURE_CPU_PMU_CAPS:
		print_capabilities(&facts->cpu_capabilities, !!facts->cpu_capabilities.pmu, out);
		break;
	case FEATURE_CLOCK_DATA:
		print_clock(facts, out);
		break;
	case FEATURE_PMU_CAPS:
		print_capabilities(facts->capabilities, facts->nr_capabilities, out);
		break;
	case FEATURE_E_MACHINE:
		fprintf(out, "# e_machine : %u\n#   e_flags : %u\n", facts->elf_machine,
			facts->elf_flags);
		break;
	default:
		break;
	}
}

void recording__print_header(const struct recording *recording, FILE *out)
{
	const struct recording_facts *facts = recording__facts(recording);
	time_t modified = facts->modified_at ?: time(NULL);
	char date[64];

	fprintf(out, "# ========\n# captured on    : %s", ctime_r(&modified, date) ?: "\n");
	fprintf(out, "# header version : 1\n# data offset    : %" PRIu64 "\n", facts->data_offset);
	fprintf(out, "# data size      : %" PRIu64 "\n", facts->data_size);
	fprintf(out, "# feat offset    : %" PRIu64 "\n", facts->data_offset + facts->data_size);
	print_machine(facts, out);
	print_events(recording, out);
	for_each_bit(feature, facts->features)
		print_feature(recording, feature, out);
	if (facts->cache_line_size)
		fprintf(out, "# cacheline size: %u\n", facts->cache_line_size);
	fputs("# missing features: ", out);
	for (int feature = 1; feature < NR_FEATURES; feature++) {
		if (!(facts->features & BIT(feature)))
			fprintf(out, "%s ", feature_names[feature]);
	}
	fputs("\n# ========\n#\n", out);
}

static void print_count(const char *name, u64 count, u64 total, FILE *out)
{
	fprintf(out, "%20s events: %10" PRIu64, name, count);
	if (total)
		fprintf(out, "  (%4.1f%%)", 100.0 * (double)count / (double)total);
	fputc('\n', out);
}

void recording__print_stats(const struct recording *recording, bool skip_empty, FILE *out)
{
	const struct recording_counts *counts = recording__counts(recording);

	fputs("\nAggregated stats:\n", out);
	print_count("TOTAL", counts->total_records, 0, out);
	for (u32 type = 0; type < NR_RECORD_TYPES; type++) {
		if (record_type__is_known(type) && (counts->records[type] || !skip_empty))
			print_count(type < RECORD_FIRST_OF_TOOL ?
					    kernel_record_names[type] :
					    tool_record_names[type - RECORD_FIRST_OF_TOOL],
				    counts->records[type],
				    counts->records[type] ? counts->total_records : 0, out);
	}
	if (counts->unknown_records)
		print_count("UNKNOWN", counts->unknown_records, counts->total_records, out);
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const struct event *event = recording__event(recording, i);

		if (skip_empty && !event->nr_samples && !event->nr_lost_samples)
			continue;
		fprintf(out, "%s stats:\n", event->name);
		if (event->nr_samples || !skip_empty)
			print_count("SAMPLE", event->nr_samples, 0, out);
		if (event->nr_lost_samples)
			print_count("LOST_SAMPLES", event->nr_lost_samples, 0, out);
	}
}
