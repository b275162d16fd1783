// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/folded.h"

/* The Itanium ABI gives a constructor or destructor several names: `..C1E..` and `..C2E..`. */
static bool are_variants(const char *a, const char *b)
{
	size_t at = 0;

	while (a[at] && a[at] == b[at])
		at++;
	return at > strlen("_Z") && !strncmp(a, "_Z", strlen("_Z")) && a[at] && b[at] &&
	       strchr("CD", a[at - 1]) && strchr("EIB", a[at + 1]) &&
	       !strcmp(a + at + 1, b + at + 1);
}

/* GCC folds within a unit, and leaves the duplicate its prototype and variables. */
static u64 types_in_unit(struct unit *unit, const struct symbol *symbol)
{
	for_each_linked_die(link, unit__prototypes(unit, symbol->name),
			    hash__add_string(0, symbol->name)) {
		/* A static inline function may have the name of a symbol that it is not. */
		if (symbol->is_global &&
		    !die__inherited(&link->die, DW_AT_external, &(Dwarf_Attribute){ 0 }))
			continue;
		/* In C, that is how another name for a function is given, with any prototype. */
		if (unit->language != LANGUAGE_C || !die__has(&link->die, DW_AT_declaration))
			return unit__hash_types(unit, &link->die, false);
	}
	return 0;
}

/* Take in the hash of one more function, or 0 if it is not described; false if it differs. */
static bool agrees(u64 *so_far, u64 hash)
{
	*so_far = *so_far ?: hash;
	return !hash || (hash == *so_far && hash != CATALOG_AMBIGUOUS);
}

static const struct symbol *find_aliases(struct catalog *catalog, u64 address, size_t *count)
{
	const struct symbol *all = catalog->aliases.items;
	size_t end = sorted__count_up_to(all, catalog->aliases.len, sizeof(*all),
					 offsetof(struct symbol, address), address);

	while (*count < end && all[end - *count - 1].address == address)
		++*count;
	return *count ? &all[end - *count] : NULL;
}

bool function__is_folded(struct catalog *catalog, struct unit_cache *cache,
			 const struct symbol *symbol)
{
	size_t count = 0;
	const struct symbol *aliases =
		symbol ? find_aliases(catalog, symbol->address, &count) : NULL;
	u64 in_unit = 0, in_program = 0;
	bool has_other = false;
	struct error ignored;
	struct unit *unit;
	Dwarf_Off offset;

	for (size_t i = 0; i < count; i++)
		has_other |= !are_variants(symbol->name, aliases[i].name) &&
			     !(aliases[i].is_global && !strcmp(symbol->name, aliases[i].name));
	offset = has_other ?
			 debug_info__find_unit(cache->info, symbol->address + symbol->size / 2) :
			 0;
	unit = offset ? unit_cache__open(cache, offset, &ignored) : NULL;
	if (!unit)
		return false;
	/* Rust has no way to give a function a second name, and LLVM keeps nothing of a duplicate.
	 */
	if (unit->language == LANGUAGE_RUST)
		return true;
	for (size_t i = 0; i <= count; i++) {
		const struct symbol *each = i < count ? &aliases[i] : symbol;

		if (!agrees(&in_unit, types_in_unit(unit, each)) ||
		    !agrees(&in_program, catalog__types_of_function(catalog, cache, each->name)))
			return true;
	}
	return false;
}
