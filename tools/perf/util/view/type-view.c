// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/type-view.h"

#include <string.h>

#include "lib/hash.h"
#include "util/type-names.h"
#include "util/view/events.h"

#define NOT_IN_VIEW UINT32_MAX
#define HOT_FIELD_PERCENT 1.0

/* What is needed only while entries are being sorted into types and sites. */
struct builder {
	struct type_view *view;
	u32 *columns; /* for each event of the profile, its place in the view */
	struct hash_index types, sites;
};

struct type_key {
	const struct type_view *view;
	const struct data_type *type;
	const char *object; /* NULL unless types are kept apart by object */
};

struct site_key {
	const struct viewed_type *viewed;
	const struct typed_access *access;
	struct object *object;
};

static void access_counts__add(struct access_counts *sum, const struct access_counts *more)
{
	sample_counts__add(&sum->all, &more->all);
	sum->loads += more->loads;
	sum->stores += more->stores;
	sum->atomics += more->atomics;
}

/* The hardware's word on an operation, where there is one, beats the instruction's. */
static struct access_counts counts_of(const struct profile_entry *entry)
{
	const struct sample_counts *all = &entry->counts;
	struct access_counts counts = { .all = *all };

	if (entry->access->mem_flags & MEM_ATOMIC) {
		counts.atomics = all->samples;
		return counts;
	}
	if (entry->access->mem_flags & MEM_WRITE)
		counts.stores = MAX(all->stores, all->samples - all->loads);
	else
		counts.stores = all->stores;
	counts.loads = all->samples - counts.stores;
	return counts;
}

struct tally type_view__new_tally(struct type_view *view)
{
	return (struct tally){ arena__array(&view->arena, struct access_counts, view->events.len),
			       0 };
}

void type_view__add_tally(const struct type_view *view, struct tally *sum, const struct tally *more)
{
	for (size_t event = 0; event < view->events.len; event++)
		access_counts__add(&sum->counts[event], &more->counts[event]);
	sum->weight += more->weight;
}

double type_view__weigh(const struct type_view *view, const struct profile_entry *entry)
{
	const struct sample_counts *total = &view->profile->events.items[entry->event].total;

	if (!total->period)
		return (double)entry->counts.samples;
	return (double)entry->counts.period / (double)total->period * (double)total->samples;
}

void type_view__add_entry(const struct type_view *view, struct tally *sum,
			  const struct profile_entry *entry)
{
	struct access_counts counts = counts_of(entry);
	size_t column = 0;

	while (view->events.items[column] != &view->profile->events.items[entry->event])
		column++;
	access_counts__add(&sum->counts[column], &counts);
	sum->weight += type_view__weigh(view, entry);
}

/* A sample at a function's entry may belong to the call, which is in the caller. */
static const struct profile_place *place_of_access(const struct profile_entry *entry)
{
	const struct symbol *symbol =
		entry->details->caller ? entry->details->caller->symbol : NULL;
	u64 address = entry->access->address;

	if (symbol && address != entry->code->address && address - symbol->address < symbol->size)
		return entry->details->caller;
	return entry->code;
}

static bool type_key__matches(const void *wanted, u32 id)
{
	const struct type_key *key = wanted;
	const struct viewed_type *viewed = &key->view->types.items[id];

	return viewed->type == key->type &&
	       (!key->object || !strcmp(key->object, viewed->sites.items[0].place->dso_path));
}

static struct viewed_type *find_type(struct builder *builder, const struct profile_entry *entry)
{
	struct type_view *view = builder->view;
	struct type_key key = { view, entry->access->type, NULL };
	u64 hash;
	u32 id;

	if (view->options.by_object)
		key.object = place_of_access(entry)->dso_path;
	hash = hash__add_string((uintptr_t)key.type, key.object);
	id = hash_index__find(&builder->types, hash, type_key__matches, &key);
	if (id != HASH_INDEX_NONE)
		return &view->types.items[id];
	hash_index__add(&builder->types, hash, view->types.len);
	return vec__push(&view->types, (struct viewed_type){ .type = key.type });
}

static bool site_key__matches(const void *wanted, u32 id)
{
	const struct site_key *key = wanted;
	const struct access_site *site;

	/* One index serves every type, so an id may be another type's. */
	if (id >= key->viewed->sites.len)
		return false;
	site = &key->viewed->sites.items[id];
	return site->code.object == key->object && site->code.address == key->access->address &&
	       site->access->member == key->access->member &&
	       site->access->last_member == key->access->last_member &&
	       site->access->offset == key->access->offset &&
	       site->access->guess == key->access->guess;
}

static struct access_site *find_site(struct builder *builder, struct viewed_type *viewed,
				     const struct profile_entry *entry)
{
	const struct profile_place *place = place_of_access(entry);
	struct site_key key = { viewed, entry->access, place->object };
	u64 hash = hash__add(hash__add((uintptr_t)viewed->type, (uintptr_t)place->object),
			     entry->access->address);
	u32 id = hash_index__find(&builder->sites, hash, site_key__matches, &key);

	if (id != HASH_INDEX_NONE)
		return &viewed->sites.items[id];
	hash_index__add(&builder->sites, hash, viewed->sites.len);
	return vec__push(&viewed->sites, (struct access_site){
						 .access = entry->access,
						 .code = { place->object, entry->access->address },
						 .place = place,
						 .tally = type_view__new_tally(builder->view),
					 });
}

static void add_entry(struct builder *builder, const struct profile_entry *entry)
{
	struct access_site *site = find_site(builder, find_type(builder, entry), entry);
	struct access_counts counts = counts_of(entry);

	access_counts__add(&site->tally.counts[builder->columns[entry->event]], &counts);
	site->tally.weight += type_view__weigh(builder->view, entry);
	vec__push(&site->entries, entry);
}

/* An array's children describe element 0, so fold an offset in a later element back into it. */
static u64 offset_in_first_elements(const struct data_type *type, u32 index, u64 offset)
{
	const struct data_member *member = &type->members[index];
	u64 element_size = member->array_length ? member->size / member->array_length : 0;

	if (index)
		offset = offset_in_first_elements(type, member->parent, offset);
	if (!element_size || offset < member->offset)
		return offset;
	return member->offset + (offset - member->offset) % element_size;
}

/* Whether an access touches, or may touch, a member that it does not count on. */
static bool touches_besides(const struct typed_access *access, u32 index)
{
	const struct data_member *members = access->type->members;
	u64 offset;

	if (index <= access->member || index >= members[access->last_member].end)
		return false;
	if (access->last_member != access->member)
		return true;
	offset = offset_in_first_elements(access->type, access->member, access->offset);
	return offset < members[index].offset + members[index].size &&
	       members[index].offset < offset + access->size;
}

bool access_site__touches(const struct access_site *site, u32 member)
{
	const struct typed_access *access = site->access;

	return (member <= access->member && access->member < access->type->members[member].end) ||
	       touches_besides(access, member);
}

/* Members with no samples, which are most, share one array of zeros. */
static void add_to_member(struct type_view *view, struct tally *sum, const struct tally *more,
			  const struct tally *zero)
{
	if (sum->counts == zero->counts)
		*sum = type_view__new_tally(view);
	type_view__add_tally(view, sum, more);
}

static void count_members(struct type_view *view, struct viewed_type *viewed)
{
	const struct data_type *type = viewed->type;
	struct tally zero = type_view__new_tally(view);

	viewed->members = arena__array(&view->arena, struct viewed_member, type->nr_members);
	for (u32 index = 0; index < type->nr_members; index++)
		viewed->members[index] = (struct viewed_member){ zero, zero };

	vec__for_each(site, &viewed->sites) {
		const struct typed_access *access = site->access;

		for (u32 index = access->member; index; index = type->members[index].parent)
			add_to_member(view, &viewed->members[index].tally, &site->tally, &zero);
		add_to_member(view, &viewed->members[0].tally, &site->tally, &zero);
		for (u32 index = access->member + 1; index < type->members[access->last_member].end;
		     index++) {
			if (touches_besides(access, index))
				add_to_member(view, &viewed->members[index].also, &site->tally,
					      &zero);
		}
	}
}

struct viewed_type type_view__untouched_type(struct type_view *view, const struct data_type *type)
{
	struct viewed_type viewed = { .type = type };

	count_members(view, &viewed);
	return viewed;
}

static void list_objects(struct viewed_type *viewed)
{
	vec__for_each(site, &viewed->sites) {
		size_t known = 0;

		while (known < viewed->objects.len &&
		       strcmp(viewed->objects.items[known], site->place->dso_path) != 0)
			known++;
		if (known == viewed->objects.len)
			vec__push(&viewed->objects, site->place->dso_path);
	}
}

static int compare_sites(const void *left, const void *right)
{
	const struct access_site *a = left, *b = right;

	/* Entries are in one array, in the order first sampled. */
	return COMPARE(b->tally.weight, a->tally.weight) ?:
		       COMPARE(a->entries.items[0], b->entries.items[0]);
}

static int compare_types(const void *left, const void *right, void *context)
{
	const struct viewed_type *a = left, *b = right;
	const struct tally *first = &a->members[0].tally, *second = &b->members[0].tally;
	const struct type_view *view = context;

	for (size_t turn = 0; view->options.by_object && turn < view->events.len; turn++) {
		size_t event = (view->leading_event + turn) % view->events.len;

		if (first->counts[event].all.period != second->counts[event].all.period)
			return COMPARE(second->counts[event].all.period,
				       first->counts[event].all.period);
	}
	if (first->weight != second->weight)
		return COMPARE(second->weight, first->weight);
	return strcmp(a->type->name, b->type->name) ?:
						      compare_sites(a->sites.items, b->sites.items);
}

/* A type that is asked for by name is shown however small its share. */
static bool passes_options(const struct type_view *view, const struct viewed_type *viewed)
{
	if (viewed->type->is_pseudo)
		return false;
	if (view->options.pattern)
		return data_type__matches(viewed->type, view->options.pattern);
	return type_view__share(view, viewed) >= view->options.percent_limit;
}

static void choose_events(struct builder *builder)
{
	struct type_view *view = builder->view;

	for (u32 index = 0; index < view->profile->events.len; index++) {
		const struct profile_event *event = &view->profile->events.items[index];

		builder->columns[index] = NOT_IN_VIEW;
		if (index - view->options.first_event >= view->options.nr_events ||
		    (view->options.skip_empty && !event->total.samples))
			continue;
		builder->columns[index] = view->events.len;
		vec__push(&view->events, event);
	}
	view->leading_event =
		profile__leading_event(view->profile, view->events.items, view->events.len);
}

struct type_view *type_view__create(struct profile *profile,
				    const struct type_view_options *options)
{
	struct type_view *view = xcalloc(1, sizeof(*view));
	u32 *columns __autofree = xcalloc(profile->events.len + 1, sizeof(*columns));
	struct builder builder = { .view = view, .columns = columns };

	view->profile = profile;
	view->options = *options;
	choose_events(&builder);
	vec__for_each(entry, &profile->entries) {
		if (columns[entry->event] != NOT_IN_VIEW)
			add_entry(&builder, entry);
	}
	hash_index__deinit(&builder.types);
	hash_index__deinit(&builder.sites);

	vec__for_each(viewed, &view->types) {
		vec__sort(&viewed->sites, compare_sites);
		count_members(view, viewed);
		list_objects(viewed);
		viewed->is_shown = passes_options(view, viewed);
		view->nr_shown += viewed->is_shown;
	}
	if (view->types.len)
		qsort_r(view->types.items, view->types.len, sizeof(*view->types.items),
			compare_types, view);
	return view;
}

void type_view__destroy(struct type_view *view)
{
	if (!view)
		return;
	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites)
			vec__deinit(&site->entries);
		vec__deinit(&viewed->sites);
		vec__deinit(&viewed->objects);
	}
	vec__deinit(&view->types);
	vec__deinit(&view->events);
	arena__deinit(&view->arena);
	free(view);
}

double type_view__percent_of_profile(const struct type_view *view, const struct tally *tally,
				     size_t event)
{
	return percent_of(tally->counts[event].all.period,
			  view->events.items[event]->unfiltered.period);
}

double viewed_type__percent(const struct viewed_type *viewed, const struct tally *tally,
			    size_t event)
{
	return percent_of(tally->counts[event].all.period,
			  viewed->members[0].tally.counts[event].all.period);
}

double type_view__share(const struct type_view *view, const struct viewed_type *viewed)
{
	return type_view__share_of_tally(view, &viewed->members[0].tally);
}

double type_view__share_of_tally(const struct type_view *view, const struct tally *tally)
{
	double share = 0, samples = 0;

	for (size_t event = 0; event < view->events.len; event++) {
		double in_event = (double)view->events.items[event]->unfiltered.samples;

		share += in_event * type_view__percent_of_profile(view, tally, event);
		samples += in_event;
	}
	return samples > 0 ? share / samples : 0;
}

double viewed_type__share(const struct viewed_type *viewed, const struct tally *tally)
{
	double whole = viewed->members[0].tally.weight;

	return whole > 0 ? 100 * (tally->weight / whole) : 0;
}

struct access_counts type_view__sum(const struct type_view *view, const struct tally *tally)
{
	struct access_counts sum = { 0 };

	for (size_t event = 0; event < view->events.len; event++)
		access_counts__add(&sum, &tally->counts[event]);
	return sum;
}

bool type_view__shows_member(const struct type_view *view, const struct viewed_type *viewed,
			     u32 member)
{
	const struct viewed_member *counted = &viewed->members[member];
	double share = viewed_type__share(viewed, &counted->tally) +
		       viewed_type__share(viewed, &counted->also);

	return !member || share >= view->options.percent_limit;
}

bool viewed_type__opens(const struct viewed_type *viewed, u32 member)
{
	const struct data_member *members = viewed->type->members;

	if (!(members[member].flags & DATA_MEMBER_ARRAY))
		return members[member].end > member + 1;
	for_each_inner_member(child, viewed->type, member) {
		if (!viewed_member__is_cold(&viewed->members[child]))
			return true;
	}
	return false;
}

static bool is_in_union(const struct data_type *type, u32 member)
{
	while (member) {
		member = type->members[member].parent;
		if (type->members[member].flags & DATA_MEMBER_UNION)
			return true;
	}
	return false;
}

bool viewed_type__is_hot_field(const struct viewed_type *viewed, u32 member)
{
	struct tally own = viewed->members[member].tally;

	for_each_inner_member(child, viewed->type, member)
		own.weight -= viewed->members[child].tally.weight;
	/* A union that could not be decided stands for its arms. */
	if (!viewed_type__opens(viewed, member) && !is_in_union(viewed->type, member))
		own.weight += viewed->members[member].also.weight;
	return viewed_type__share(viewed, &own) >= HOT_FIELD_PERCENT;
}

void sample_counts__describe_beyond_l2(const struct sample_counts *counts, struct textbuf *text)
{
	u64 known = counts->with_level + counts->missed_l1;
	double least = percent_of(counts->beyond_l2, known);
	double most = percent_of(counts->beyond_l2 + counts->missed_l1, known);

	if (!known)
		return;
	if (most - least < 1)
		textbuf__printf(text, "%.1f%%", least);
	else
		textbuf__printf(text, "%.0f-%.0f%%", least, most);
}

bool type_view__has_memory_events(const struct type_view *view)
{
	vec__for_each(event, &view->events) {
		if ((*event)->total.with_latency || (*event)->total.with_level ||
		    (*event)->total.missed_l1 || (*event)->total.hitm)
			return true;
	}
	return false;
}
