// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/owners.h"

#include <string.h>

#include "util/type-names.h"

#define TELLING_PERCENT 10
#define MAX_TYPES_DESCRIBED 3
/* Fewer samples than this do not show what a program mostly touches. */
#define FEWEST_FOR_HINT 100

void owner__add_label(const struct owner *owner, struct textbuf *text)
{
	textbuf__add(text, owner->name);
	if (owner->function)
		textbuf__printf(text, " (%s)", owner->function);
}

static u64 member_key(const struct data_type *type, u32 member)
{
	return hash__add(hash__add(0, (uintptr_t)type), member);
}

static struct viewed_owner *find_owner(struct owner_view *view, struct u64map *known,
				       const struct owner *owner)
{
	u64 key = hash__add_string(hash__add_string((uintptr_t)owner->type, owner->name),
				   owner->function);
	struct textbuf label __cleanup(textbuf__deinit) = { 0 };

	if (!u64map__get(known, key)) {
		owner__add_label(owner, &label);
		vec__push(&view->owners,
			  (struct viewed_owner){ owner,
						 arena__strdup(&view->types->arena, label.items),
						 type_view__new_tally(view->types),
						 .behind = type_view__new_tally(view->types) });
		u64map__set(known, key, view->owners.len);
	}
	return &view->owners.items[u64map__get(known, key) - 1];
}

/* Entries come type by type, so an owner's parts for this type are its last ones. */
static struct owned_type *find_part(struct owner_view *view, struct viewed_owner *owner,
				    const struct viewed_type *viewed,
				    const struct typed_access *access)
{
	for (size_t i = owner->types.len; i-- && owner->types.items[i].viewed == viewed;) {
		if (owner->types.items[i].is_behind == access->owner->is_behind)
			return &owner->types.items[i];
	}
	return vec__push(&owner->types,
			 (struct owned_type){ viewed, type_view__new_tally(view->types),
					      access->member, access->owner->is_behind });
}

static void add_entry(struct owner_view *view, struct u64map *known,
		      const struct viewed_type *viewed, const struct profile_entry *entry)
{
	const struct owner *found = entry->access->owner;
	struct viewed_owner *owner;

	if (!found || (found->kind == OWNER_NONE && viewed->type->is_pseudo))
		return;
	owner = find_owner(view, known, found);
	type_view__add_entry(view->types, &owner->tally, entry);
	type_view__add_entry(view->types, &find_part(view, owner, viewed, entry->access)->tally,
			     entry);
	if (found->is_behind && !owner->owner->is_behind)
		owner->owner = found;
	if (found->is_behind)
		type_view__add_entry(view->types, &owner->behind, entry);
	owner->guessed += found->guess ? entry->counts.samples : 0;
	vec__push(&owner->entries, entry);
}

static int compare_parts(const void *left, const void *right)
{
	const struct owned_type *a = left, *b = right;

	return COMPARE(b->tally.weight, a->tally.weight) ?:
		       COMPARE(a->viewed, b->viewed)	 ?:
							   COMPARE(a->is_behind, b->is_behind);
}

static int compare_owners(const void *left, const void *right)
{
	const struct viewed_owner *a = left, *b = right;

	return COMPARE(b->tally.weight, a->tally.weight) ?:
		       strcmp(a->label, b->label)	 ?:
		       COMPARE(a->entries.items[0], b->entries.items[0]);
}

static void index_members(struct owner_view *view)
{
	struct u64map listed __cleanup(u64map__deinit) = { 0 };

	vec__for_each(viewed, &view->types->types)
		u64map__set(&listed, (uintptr_t)viewed->type, true);
	vec__for_each(each, &view->owners) {
		const struct data_type *type = each->owner->type;

		if (!type || each->behind.weight <= 0)
			continue;
		u64map__set_pointer(&view->by_member, member_key(type, each->owner->member), each);
		if (u64map__get(&listed, (uintptr_t)type) || !owner_view__shows(view, each))
			continue;
		u64map__set(&listed, (uintptr_t)type, true);
		vec__push(&view->untouched, type_view__untouched_type(view->types, type));
	}
}

void owner_view__init(struct owner_view *view, struct type_view *types)
{
	struct u64map known __cleanup(u64map__deinit) = { 0 };

	*view = (struct owner_view){ .types = types };
	vec__for_each(viewed, &types->types) {
		vec__for_each(site, &viewed->sites) {
			vec__for_each(entry, &site->entries)
				add_entry(view, &known, viewed, *entry);
		}
	}
	vec__for_each(owner, &view->owners)
		vec__sort(&owner->types, compare_parts);
	vec__sort(&view->owners, compare_owners);
	index_members(view);
}

void owner_view__deinit(struct owner_view *view)
{
	vec__for_each(owner, &view->owners) {
		vec__deinit(&owner->types);
		vec__deinit(&owner->entries);
	}
	vec__deinit(&view->owners);
	vec__deinit(&view->untouched);
	u64map__deinit(&view->by_member);
}

const struct viewed_owner *owner_view__behind(const struct owner_view *view,
					      const struct data_type *type, u32 member)
{
	return view ? u64map__get_pointer(&view->by_member, member_key(type, member)) : NULL;
}

double owner_view__share(const struct owner_view *view, const struct tally *tally)
{
	return type_view__share_of_tally(view->types, tally);
}

bool owner_view__shows(const struct owner_view *view, const struct viewed_owner *owner)
{
	const struct type_view_options *options = &view->types->options;

	if (options->pattern)
		return owner->owner->type &&
		       data_type__matches(owner->owner->type, options->pattern);
	return owner_view__share(view, &owner->tally) >= options->percent_limit;
}

bool owner_view__is_telling(const struct owner_view *view)
{
	double behind = 0, all = 0;

	vec__for_each(owner, &view->owners) {
		behind += owner->behind.weight;
		all += owner->tally.weight;
	}
	return behind > 0 && 100 * behind >= TELLING_PERCENT * all;
}

void owner_view__describe_behind(const struct owner_view *view, const struct viewed_owner *owner,
				 struct textbuf *text)
{
	size_t count = 0;

	vec__for_each(part, &owner->types) {
		if (part->is_behind && count++ < MAX_TYPES_DESCRIBED)
			textbuf__printf(text, "%s%s %.2f%%", count > 1 ? ", " : "",
					part->viewed->type->name,
					owner_view__share(view, &part->tally));
	}
	if (count > MAX_TYPES_DESCRIBED)
		textbuf__printf(text, " and %zu more", count - MAX_TYPES_DESCRIBED);
}

static int compare_reasons(const void *left, const void *right)
{
	const struct ownerless *a = left, *b = right;

	return COMPARE(b->samples, a->samples) ?: strcmp(a->failure->name, b->failure->name);
}

size_t profile__find_ownerless(const struct profile *profile, struct ownerless *reasons,
			       size_t limit, u64 *total)
{
	struct ownerless all[NR_FAILURES + NR_OWNER_FAILURES], *end = all;
	bool has_own_reason = false;

	*total = 0;
	vec__for_each(entry, &profile->entries) {
		const struct owner *owner = entry->access ? entry->access->owner : NULL;
		struct ownerless *reason = all;

		if (!owner || !owner->failure || entry->code->is_hidden)
			continue;
		while (reason < end && reason->failure != owner->failure)
			reason++;
		if (reason == end)
			*end++ = (struct ownerless){ owner->failure, entry, 0 };
		if (entry->counts.samples > reason->busiest->counts.samples)
			reason->busiest = entry;
		reason->samples += entry->counts.samples;
		*total += entry->counts.samples;
		has_own_reason |= owner->failure != failure__text(entry->access->failure);
	}
	qsort(all, end - all, sizeof(*all), compare_reasons);
	limit = has_own_reason ? MIN(limit, (size_t)(end - all)) : 0;
	memcpy(reasons, all, limit * sizeof(*all));
	return limit;
}

static bool says_little(const struct data_type *type)
{
	static const char *const scopes[] = { "std::",	     "__gnu_cxx::", "core::",  "alloc::",
					      "hashbrown::", "runtime.",    "bucket<", "hash<" };
	const char *name = type->name + strcspn(type->name, " <");

	if (type->nr_members == 1)
		return true;
	name = *name == ' ' ? name + 1 : type->name;
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		if (*name == *scopes[i] && strncmp(name, scopes[i], strlen(scopes[i])) == 0)
			return true;
	}
	return false;
}

bool profile__wants_owners(const struct profile *profile)
{
	u64 typed = 0, vague = 0;

	vec__for_each(entry, &profile->entries) {
		if (!entry->access || entry->access->type->is_pseudo || entry->code->is_hidden)
			continue;
		typed += entry->counts.samples;
		vague += says_little(entry->access->type) ? entry->counts.samples : 0;
	}
	return typed >= FEWEST_FOR_HINT && vague > typed / 2;
}
