// SPDX-License-Identifier: GPL-2.0-only
/* From a member to the functions, source lines and instructions that touch it. */
#include <inttypes.h>
#include <string.h>

#include "lib/hash.h"
#include "util/view/type-view.h"

#define MAX_NOTABLE 3
#define NOTABLE_PERCENT 1.0

struct spot_key {
	const struct hot_spot *spots;
	const char *name;
};

static const char *name_of_site(struct type_view *view, const struct access_site *site,
				enum hot_spot_kind kind)
{
	const struct profile_place *place = site->place;

	if (kind == HOT_LINES)
		return site->code.object ? profile__source_line(view->profile, site->code) : NULL;
	/* The access may be in another part of the function than the sample was. */
	if (!place->symbol || site->code.address < place->symbol->address)
		return kind == HOT_FUNCTIONS && place->symbol ?
			       place->symbol_name :
			       arena__printf(&view->arena, "0x%" PRIx64, site->code.address);
	if (kind == HOT_FUNCTIONS)
		return place->symbol_name;
	return arena__printf(&view->arena, "%s+0x%" PRIx64, place->symbol_name,
			     site->code.address - place->symbol->address);
}

static bool spot_key__matches(const void *wanted, u32 id)
{
	const struct spot_key *key = wanted;

	return !strcmp(key->spots[id].name, key->name);
}

static int compare_spots(const void *left, const void *right)
{
	const struct hot_spot *a = left, *b = right;

	return COMPARE(b->tally.weight, a->tally.weight) ?: strcmp(a->name, b->name);
}

struct hot_spots type_view__hot_spots(struct type_view *view, const struct viewed_type *viewed,
				      u32 member, enum hot_spot_kind kind)
{
	struct hash_index index __cleanup(hash_index__deinit) = { 0 };
	VEC(struct hot_spot) spots = { 0 };
	struct hot_spots result;

	vec__for_each(site, &viewed->sites) {
		struct spot_key key = { spots.items, NULL };
		u64 hash;
		u32 id;

		if (access_site__touches(site, member))
			key.name = name_of_site(view, site, kind);
		if (!key.name)
			continue;
		hash = hash__add_string(0, key.name);
		id = hash_index__find(&index, hash, spot_key__matches, &key);
		if (id == HASH_INDEX_NONE) {
			id = spots.len;
			hash_index__add(&index, hash, id);
			vec__push(&spots,
				  (struct hot_spot){ key.name, site, type_view__new_tally(view) });
		}
		type_view__add_tally(view, &spots.items[id].tally, &site->tally);
	}
	vec__sort(&spots, compare_spots);
	result = (struct hot_spots){ arena__copy_vec(&view->arena, &spots), spots.len };
	vec__deinit(&spots);
	return result;
}

size_t hot_spots__count_notable(struct hot_spots spots, const struct viewed_type *viewed)
{
	size_t count = MIN(spots.len, MAX_NOTABLE);

	while (count > 1 &&
	       viewed_type__share(viewed, &spots.items[count - 1].tally) < NOTABLE_PERCENT)
		count--;
	return count;
}
