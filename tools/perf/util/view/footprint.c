// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/footprint.h"

#include "util/view/access-pattern.h"
#include "util/view/affinity.h"
#include "util/view/type-layout.h"

#define FEWEST_ADDRESSES 30
/* A group with less of the type's weight than this adds no lines to what an instance costs. */
#define SMALLEST_GROUP_SHARE 0.01

typedef VEC(struct sighting) sighting_list;

/* The samples of a type or of an owner. */
struct subject {
	const struct type_view *view;
	const struct profile_entry *const *entries;
	size_t nr_entries;
	const struct owned_type *types; /* all that they touch */
	size_t nr_types;
};

/*
 * One miss in an instance of several lines takes the samples of the others, so such instances are
 * counted whole. Small types, and long arrays within a type, are counted by the line.
 */
static bool counts_instances(const struct typed_access *access, u32 line_size)
{
	const struct data_member *array = data_type__array_around(access->type, access->member);

	return access->type->size > line_size && access->member &&
	       (!array || (array->size && array->size <= line_size && array->array_length > 1));
}

/* The bytes of the cache lines that the hot code touches in one instance, if that starts on one. */
static double bytes_per_instance(const struct type_view *view, const struct viewed_type *viewed)
{
	struct affinity_groups groups __cleanup(affinity_groups__deinit);
	struct u64map lines __cleanup(u64map__deinit) = { 0 };
	u32 line_size = view->profile->line_size;

	affinity_groups__init(&groups, view->profile->engine, viewed);
	vec__for_each(group, &groups) {
		if (group->weight < SMALLEST_GROUP_SHARE * viewed->members[0].tally.weight)
			break;
		vec__for_each(each, &group->accesses) {
			const struct typed_access *access = each->access;
			u64 end = access->offset + MAX(access->size, 1);

			for (u64 line = access->offset / line_size;
			     each->is_likely && counts_instances(access, line_size) &&
			     line * line_size < MIN(end, viewed->type->size);
			     line++)
				u64map__set(&lines, line, true);
		}
	}
	return (double)MIN(MAX(lines.len, 1) * line_size, viewed->type->size);
}

static void add_sightings(const struct profile *profile, const struct profile_entry *entry,
			  sighting_list *lines, sighting_list *instances)
{
	const struct typed_access *access = entry->access;
	bool is_instance = counts_instances(access, profile->line_size);
	bool is_element = !is_instance && data_type__array_around(access->type, access->member);

	vec__for_each(sample, entry->addresses) {
		const struct memory_region *region =
			&profile->address_log.regions.items[sample->region];

		vec__push(is_instance ? instances : lines,
			  (struct sighting){ region->space,
					     sample->address + region->bias -
						     (is_element ? 0 : access->offset),
					     is_element || access->in_array || region->variable });
	}
}

/* Add so many bytes for each unit that the list is a sample of, and free the list. */
static void add_population(struct estimate *bytes, sighting_list *list, u64 unit, double size)
{
	struct estimate units = population__estimate(list->items, list->len, unit);

	bytes->low += units.low * size;
	bytes->value += units.value * size;
	bytes->high += units.high * size;
	vec__deinit(list);
}

static struct estimate estimate_input(const struct subject *subject, u32 input)
{
	const struct profile *profile = subject->view->profile;
	sighting_list lines = { 0 }, instances = { 0 };
	struct estimate bytes = { 0 };

	for (size_t type = 0; type < subject->nr_types; type++) {
		const struct viewed_type *viewed = subject->types[type].viewed;

		for (size_t index = 0; index < subject->nr_entries; index++) {
			const struct profile_entry *entry = subject->entries[index];

			if (entry->addresses && entry->input == input &&
			    entry->access->type == viewed->type)
				add_sightings(profile, entry, &lines, &instances);
		}
		if (instances.len)
			add_population(&bytes, &instances, viewed->type->size,
				       bytes_per_instance(subject->view, viewed));
	}
	add_population(&bytes, &lines, profile->line_size, profile->line_size);
	return bytes;
}

/* Adds the entry's samples to `in`, by the kind of memory that they touched. */
static void add_kinds(const struct profile *profile, const struct profile_entry *entry, double *in)
{
	const struct address_reservoir *kept = entry->addresses;

	vec__for_each(sample, kept) {
		enum memory_kind kind = profile->address_log.regions.items[sample->region].kind;

		/* A thread's stack is anonymous memory like the heap, but the code can tell. */
		in[entry->access->storage == STORAGE_STACK ? MEMORY_STACK : kind] +=
			(double)kept->nr_seen / (double)kept->len;
	}
}

static bool estimate(struct footprint *footprint, const struct subject *subject)
{
	const struct profile *profile = subject->view->profile;
	u64 nr_addressed = 0, nr_samples = 0;

	*footprint = (struct footprint){ 0 };
	for (size_t index = 0; index < subject->nr_entries; index++) {
		const struct profile_entry *entry = subject->entries[index];

		nr_samples += entry->counts.samples;
		if (!entry->addresses)
			continue;
		nr_addressed += entry->addresses->nr_seen;
		add_kinds(profile, entry, footprint->percent_in);
	}
	footprint->percent_addressed = percent_of(nr_addressed, nr_samples);
	if (nr_addressed < FEWEST_ADDRESSES)
		return false;
	for (int kind = 0; kind < NR_MEMORY_KINDS; kind++)
		footprint->percent_in[kind] *= 100 / (double)nr_addressed;
	for (u32 input = 0; input < profile->inputs.len; input++) {
		struct estimate bytes = estimate_input(subject, input);

		if (bytes.value > footprint->bytes.value)
			footprint->bytes = bytes;
	}
	return true;
}

/*
 * A scan stalls at the same few places on every pass, such as the first line of each page, so its
 * samples repeat as those of a small set do. But it touches every line that it sweeps over.
 */
static void raise_to_sweep(struct estimate *bytes, const struct type_view *view,
			   const struct access_site *site)
{
	struct access_pattern pattern;

	if (site->access->motion.kind != MOTION_STEPS)
		return;
	pattern = access_site__pattern(view, site);
	if (pattern.kind != PATTERN_SEQUENTIAL)
		return;
	bytes->value = MAX(bytes->value, (double)pattern.sweep);
	bytes->high = MAX(bytes->high, bytes->value);
}

bool footprint__estimate(struct footprint *footprint, const struct type_view *view,
			 const struct viewed_type *viewed)
{
	VEC(const struct profile_entry *) entries = { 0 };
	bool is_known;

	vec__for_each(site, &viewed->sites) {
		vec__for_each(entry, &site->entries)
			vec__push(&entries, *entry);
	}
	is_known = estimate(footprint,
			    &(struct subject){ view, entries.items, entries.len,
					       &(struct owned_type){ .viewed = viewed }, 1 });
	vec__deinit(&entries);
	if (is_known)
		raise_to_sweep(&footprint->bytes, view, viewed->sites.items);
	return is_known;
}

bool footprint__of_owner(struct footprint *footprint, const struct type_view *view,
			 const struct viewed_owner *owner)
{
	return estimate(footprint,
			&(struct subject){ view, owner->entries.items, owner->entries.len,
					   owner->types.items, owner->types.len });
}

static const struct {
	const char *name, *words;
} memory_kinds[NR_MEMORY_KINDS] = {
	[MEMORY_UNKNOWN] = { "unknown",
			     "in memory whose mapping was not recorded (as a rule the heap)" },
	[MEMORY_HEAP] = { "heap", "on the heap" },
	[MEMORY_STACK] = { "stack", "on a stack" },
	[MEMORY_GLOBAL] = { "global", "in globals" },
	[MEMORY_MAPPING] = { "mapping", "in mapped files or shared memory" },
};

const char *memory_kind__name(enum memory_kind kind)
{
	return memory_kinds[kind].name;
}

/* With two or three digits: "640 bytes", "1.5 MiB", "64 MiB". */
static void add_size(double size, struct textbuf *text)
{
	static const char *const units[] = { "bytes", "KiB", "MiB", "GiB", "TiB" };
	size_t unit = 0;

	for (; size >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		size /= 1024;
	textbuf__printf(text, "%.*f %s", unit && size < 10, size, units[unit]);
}

/* The smallest cache that holds it, or else the largest that there is. */
static void add_cache(struct estimate bytes, const u64 *cache_sizes, struct textbuf *text)
{
	double size = 0;
	int level = -1;

	for (int next = 0; next < NR_CACHE_LEVELS; next++) {
		if (cache_sizes[next] && bytes.value > size) {
			size = (double)cache_sizes[next];
			level = next;
		}
	}
	if (level < 0)
		return;
	textbuf__printf(text, ", %s%s L%d (",
			bytes.low <= size && size < bytes.high ? "probably " : "",
			bytes.value > size ? "more than" : "within", level + 1);
	add_size(size, text);
	textbuf__add(text, ")");
}

void footprint__describe(const struct footprint *footprint, const struct profile *profile,
			 struct textbuf *text)
{
	const char *separator = "; ";

	textbuf__add(text, "about ");
	add_size(footprint->bytes.value, text);
	if (footprint->bytes.high > 1.1 * footprint->bytes.low) {
		textbuf__add(text, " (");
		add_size(footprint->bytes.low, text);
		textbuf__add(text, " to ");
		add_size(footprint->bytes.high, text);
		textbuf__add(text, ")");
	}
	add_cache(footprint->bytes, profile->cache_sizes, text);
	for (int kind = NR_MEMORY_KINDS; kind--;) {
		if (footprint->percent_in[kind] < 1)
			continue;
		textbuf__printf(text, "%s%.0f%% %s", separator, footprint->percent_in[kind],
				memory_kinds[kind].words);
		separator = ", ";
	}
	if (footprint->percent_addressed < MOST_ADDRESSED)
		textbuf__printf(text, "; from the %.0f%% of its samples that have an address",
				footprint->percent_addressed);
}
