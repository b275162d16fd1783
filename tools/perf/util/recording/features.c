// SPDX-License-Identifier: GPL-2.0-only
/* The optional sections of a recording's header. */
#include "util/recording/session.h"

#define NSEC_PER_SEC 1000000000ULL
#define BUILD_ID_FIELD_SIZE 24
#define MAX_CACHE_LINE_SIZE 4096

static const char *read_string(struct recording *recording, struct cursor *section)
{
	struct cursor bytes = cursor__slice(section, cursor__u32(section));
	char *text __autofree = xstrndup((const char *)bytes.next, cursor__left(&bytes));

	return *text ? recording__keep_name(recording, text) : NULL;
}

/* The length of a list whose items take at least four bytes each; 0 if they cannot fit. */
static u32 read_count(struct cursor *section)
{
	u32 count = cursor__u32(section);

	if (count <= cursor__left(section) / sizeof(u32))
		return count;
	section->overrun = true;
	return 0;
}

bool recording__read_build_id(struct recording *recording, const struct record *record)
{
	enum cpumode cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct build_id id = { .size = BUILD_ID_MAX };
	struct cursor body = record__body(record), field;
	const char *path;

	cursor__u32(&body); /* the virtual machine */
	field = cursor__slice(&body, BUILD_ID_FIELD_SIZE);
	cursor__copy(&field, id.bytes, BUILD_ID_MAX);
	if (record->misc & BUILD_ID_HAS_SIZE)
		id.size = cursor__u8(&field);
	path = cursor__string(&body);
	if (body.overrun || id.size > BUILD_ID_MAX)
		return false;
	if (cpumode != CPUMODE_GUEST_KERNEL && cpumode != CPUMODE_GUEST_USER)
		dso_table__add_build_id(&recording->machine.dsos, path, cpumode == CPUMODE_KERNEL,
					&id);
	return true;
}

static bool read_build_ids(struct recording *recording, struct cursor *section)
{
	struct record record;

	while (cursor__record(section, &record)) {
		if (!recording__read_build_id(recording, &record))
			return false;
	}
	return !section->overrun;
}

static void read_cmdline(struct recording *recording, struct cursor *section)
{
	u32 count = read_count(section);
	const char **words = arena__array(&recording->arena, const char *, count);

	for (u32 i = 0; i < count; i++)
		words[i] = read_string(recording, section) ?: "";
	recording->facts.cmdline = words;
	recording->facts.nr_cmdline = count;
}

static void read_event_names(struct recording *recording, struct cursor *section)
{
	struct event_table *table = &recording->events;
	u32 count = read_count(section), attr_size = cursor__u32(section);

	for (u32 i = 0; i < count && i < table->events.len && !section->overrun; i++) {
		struct event_reader *reader;
		struct cursor ids;
		const char *name;
		u32 nr_ids;

		cursor__take(section, attr_size);
		nr_ids = cursor__u32(section);
		name = read_string(recording, section);
		ids = cursor__slice_array(section, nr_ids, sizeof(u64));
		reader = u64map__get_pointer(&table->by_id, cursor__u64(&ids));
		event_reader__set_name(reader ?: table->events.items[i], name);
	}
}

static void read_pmus(struct recording *recording, struct cursor *section)
{
	u32 count = read_count(section);
	struct pmu_mapping *pmus = arena__array(&recording->arena, struct pmu_mapping, count);

	for (u32 i = 0; i < count; i++) {
		pmus[i].type = cursor__u32(section);
		pmus[i].name = read_string(recording, section) ?: "";
	}
	recording->facts.pmus = pmus;
	recording->facts.nr_pmus = count;
}

static void read_groups(struct recording *recording, struct cursor *section)
{
	for (u32 left = read_count(section); left && !section->overrun; left--) {
		const char *name = read_string(recording, section);
		u32 leader = cursor__u32(section);

		event_table__group(&recording->events, leader, cursor__u32(section), name);
	}
}

/* The section's first revision ends after its two lists of siblings. */
static void read_sockets(struct recording *recording, struct cursor *section)
{
	struct recording_facts *facts = &recording->facts;
	u32 count = facts->nr_cpus_available;
	s32 *sockets;

	for (int list = 0; list < 2; list++) {
		for (u32 left = read_count(section); left; left--)
			cursor__take(section, cursor__u32(section));
	}
	if (section->overrun || count > cursor__left(section) / (2 * sizeof(u32)))
		return;
	sockets = arena__array(&recording->arena, s32, count);
	for (u32 cpu = 0; cpu < count; cpu++) {
		cursor__u32(section); /* the core */
		sockets[cpu] = (s32)cursor__u32(section);
	}
	facts->sockets = sockets;
	facts->nr_cpus_with_sockets = count;
}

static void set_cache_line_size(struct recording_facts *facts, u32 size)
{
	if (size >= sizeof(u64) && size <= MAX_CACHE_LINE_SIZE && !(size & (size - 1)))
		facts->cache_line_size = size;
}

static void read_caches(struct recording *recording, struct cursor *section)
{
	struct recording_facts *facts = &recording->facts;

	cursor__u32(section); /* the version */
	for (u32 left = read_count(section); left && !section->overrun; left--) {
		u32 level = cursor__u32(section), line_size = cursor__u32(section);
		const char *type;
		u64 size;

		cursor__take(section, 2 * sizeof(u32)); /* sets and ways, which firmware may omit */
		type = read_string(recording, section);
		/* As sysfs gives it: "32K". */
		size = strtoull(read_string(recording, section) ?: "", NULL, 10) << 10;
		cursor__take(section, cursor__u32(section)); /* the CPUs that share it */
		if (!type || !strcmp(type, "Instruction") || !level || level > NR_CACHE_LEVELS)
			continue;
		if (level == 1 && !facts->cache_line_size)
			set_cache_line_size(facts, line_size);
		facts->cache_sizes[level - 1] = MAX(facts->cache_sizes[level - 1], size);
	}
}

static struct pmu_capabilities read_capabilities(struct recording *recording,
						 struct cursor *section)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	for (u32 left = read_count(section); left && !section->overrun; left--) {
		const char *name = read_string(recording, section) ?: "";
		const char *value = read_string(recording, section) ?: "";

		textbuf__printf(&text, "%s%s=%s", text.len ? ", " : "", name, value);
		if (!strcmp(name, "branches") && !recording->facts.max_branches)
			recording->facts.max_branches = strtoul(value, NULL, 10);
	}
	return (struct pmu_capabilities){ "cpu",
					  arena__strdup(&recording->arena, textbuf__text(&text)) };
}

static void read_pmu_capabilities(struct recording *recording, struct cursor *section)
{
	u32 count = read_count(section);
	struct pmu_capabilities *all =
		arena__array(&recording->arena, struct pmu_capabilities, count);

	for (u32 i = 0; i < count; i++) {
		all[i] = read_capabilities(recording, section);
		all[i].pmu = read_string(recording, section) ?: "";
	}
	recording->facts.capabilities = all;
	recording->facts.nr_capabilities = count;
}

/*
 * With `perf record -k`, the header ties the samples' clock to the wall clock. That tells when the
 * recording ended better than the file's time, which copying changes.
 */
static void read_clock_data(struct recording_facts *facts, struct cursor *section)
{
	u64 duration;

	cursor__u32(section); /* the version */
	facts->clock_id = cursor__u32(section);
	facts->reference_wall_time = cursor__u64(section);
	facts->reference_time = cursor__u64(section);
	duration = facts->last_sample_time - facts->reference_time;
	if (!section->overrun && facts->last_sample_time > facts->reference_time)
		facts->recorded_at =
			(s64)((facts->reference_wall_time + duration) / NSEC_PER_SEC) + 1;
}

static const char **string_fact(struct recording_facts *facts, u64 feature)
{
	switch (feature) {
	case FEATURE_HOSTNAME:
		return &facts->hostname;
	case FEATURE_OSRELEASE:
		return &facts->kernel_release;
	case FEATURE_VERSION:
		return &facts->perf_version;
	case FEATURE_ARCH:
		return &facts->arch;
	case FEATURE_CPUDESC:
		return &facts->cpu_description;
	case FEATURE_CPUID:
		return &facts->cpu_id;
	default:
		return NULL;
	}
}

static void read_numbers(struct recording_facts *facts, u64 feature, struct cursor *section)
{
	switch (feature) {
	case FEATURE_NRCPUS:
		facts->nr_cpus_available = cursor__u32(section);
		facts->nr_cpus_online = cursor__u32(section);
		break;
	case FEATURE_TOTAL_MEM:
		facts->total_memory_kb = cursor__u64(section);
		break;
	case FEATURE_SAMPLE_TIME:
		facts->first_sample_time = cursor__u64(section);
		facts->last_sample_time = cursor__u64(section);
		break;
	case FEATURE_CLOCKID:
		facts->clock_resolution = cursor__u64(section);
		break;
	case FEATURE_CLOCK_DATA:
		read_clock_data(facts, section);
		break;
	case FEATURE_DIR_FORMAT:
		facts->directory_version = cursor__u64(section);
		break;
	case FEATURE_COMPRESSED:
		cursor__take(section, 2 * sizeof(u32)); /* the version and the method */
		facts->compression_level = cursor__u32(section);
		facts->compression_ratio = cursor__u32(section);
		break;
	case FEATURE_E_MACHINE:
		facts->elf_machine = cursor__u32(section);
		facts->elf_flags = cursor__u32(section);
		break;
	case FEATURE_CLN_SIZE:
		set_cache_line_size(facts, cursor__u32(section));
		break;
	}
}

bool recording__read_feature(struct recording *recording, u64 feature, struct cursor section)
{
	struct recording_facts *facts = &recording->facts;
	const char **string = string_fact(facts, feature);

	/*
	 * perf ends a pipe's features with an empty one, whose number is one past the last that it
	 * knew. That may be a feature that we know, so an empty section is not noted as present.
	 */
	if (feature >= NR_FEATURES || (feature > FEATURE_STAT && !cursor__left(&section)))
		return true;
	facts->features |= BIT(feature);
	if (!cursor__left(&section))
		return true;
	switch (feature) {
	case FEATURE_TRACING_DATA:
		return tracepoints__read(&recording->tracepoints, section);
	case FEATURE_BUILD_ID:
		return read_build_ids(recording, &section);
	case FEATURE_CMDLINE:
		read_cmdline(recording, &section);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(recording, &section);
		break;
	case FEATURE_PMU_MAPPINGS:
		read_pmus(recording, &section);
		break;
	case FEATURE_GROUP_DESC:
		read_groups(recording, &section);
		break;
	case FEATURE_CPU_TOPOLOGY:
		read_sockets(recording, &section);
		break;
	case FEATURE_CACHE:
		read_caches(recording, &section);
		break;
	case FEATURE_CPU_PMU_CAPS:
		facts->cpu_capabilities = read_capabilities(recording, &section);
		break;
	case FEATURE_PMU_CAPS:
		read_pmu_capabilities(recording, &section);
		break;
	default:
		if (string)
			*string = read_string(recording, &section);
		else
			read_numbers(facts, feature, &section);
	}
	return !section.overrun;
}

static const char *pmu_name(const struct recording_facts *facts, const struct perf_event_attr *attr)
{
	u32 type = attr->type;

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE)
		type = attr->config >> PERF_PMU_TYPE_SHIFT ?: PERF_TYPE_RAW;
	for (size_t i = 0; i < facts->nr_pmus; i++) {
		if (facts->pmus[i].type == type)
			return facts->pmus[i].name;
	}
	return NULL;
}

static bool fills_aux_area(const char *pmu)
{
	static const char *const prefixes[] = { "intel_pt", "intel_bts", "cs_etm", "arm_spe" };

	for (size_t i = 0; pmu && i < ARRAY_SIZE(prefixes); i++) {
		if (!strncmp(pmu, prefixes[i], strlen(prefixes[i])))
			return true;
	}
	return false;
}

static bool is_precise_on(const char *vendor, const struct recording_facts *facts,
			  const struct perf_event_attr *attr)
{
	return attr->precise_ip && attr->type != PERF_TYPE_SOFTWARE &&
	       attr->type != PERF_TYPE_TRACEPOINT && attr->type != PERF_TYPE_BREAKPOINT &&
	       facts->cpu_id && !strncmp(facts->cpu_id, vendor, strlen(vendor));
}

static bool is_cpu_event(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE ||
	       attr->type == PERF_TYPE_RAW;
}

/*
 * POWER follows one instruction only for a marked event, or a group that has one. For any other,
 * the address is that of whichever access last missed the cache or the TLB.
 */
static bool has_stray_addresses(const struct recording *recording, const struct event *event)
{
	const struct recording_facts *facts = &recording->facts;
	const struct arch *arch = arch__for_uname(facts->arch);

	if (!event__has(event, PERF_SAMPLE_ADDR) || !is_cpu_event(&event->attr) || !facts->cpu_id ||
	    !arch || !arch->marked_event_bit)
		return false;
	for (u32 i = 0; i < event->leader->nr_members; i++) {
		const struct event *member =
			&recording->events.events.items[event->leader->index + i]->event;

		if (member->attr.type == PERF_TYPE_RAW &&
		    member->attr.config & arch->marked_event_bit)
			return false;
	}
	return true;
}

void recording__describe_events(struct recording *recording)
{
	vec__for_each(reader, &recording->events.events) {
		struct event *event = &(*reader)->event;

		if (event->is_synthesized)
			continue;
		event->pmu = pmu_name(&recording->facts, &event->attr);
		event->uses_pebs = is_precise_on("GenuineIntel", &recording->facts, &event->attr);
		event->uses_ibs = (event->pmu && !strcmp(event->pmu, "ibs_op")) ||
				  (is_cpu_event(&event->attr) &&
				   is_precise_on("AuthenticAMD", &recording->facts, &event->attr));
		event->has_stray_addresses = has_stray_addresses(recording, event);
		if (event->has_stray_addresses)
			recording__warn(
				recording,
				"the data addresses of %s are not used, since on POWER only a marked event ties them to its instructions. Record with `perf mem record`.",
				event->name);
		event->is_auxiliary |= fills_aux_area(event->pmu);
		if (event->attr.type != PERF_TYPE_TRACEPOINT || event->tracepoint)
			continue;
		event->tracepoint = tracepoints__find(&recording->tracepoints, event->attr.config);
		if (event->tracepoint && !(*reader)->is_named)
			event_reader__set_name(*reader, tracepoint__name(event->tracepoint));
	}
}
