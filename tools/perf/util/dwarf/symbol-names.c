// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/symbol-names.h"

#include <pthread.h>

#include "lib/printable.h"
#include "lib/strpool.h"
#include "util/dwarf/subprograms.h"
#include "util/object/demangle.h"
#include "util/object/dwarf-image.h"

/* What is kept with an object once one of its names has been looked for. */
struct symbol_names {
	struct object_attachment attachment;
	struct unit_cache cache; /* its `info` is NULL if there is no DWARF */
	struct u64map by_symbol;
	struct strpool strings;
};

static void free_names(struct object_attachment *attachment)
{
	struct symbol_names *names = (struct symbol_names *)attachment;

	unit_cache__deinit(&names->cache);
	debug_info__close(names->cache.info);
	u64map__deinit(&names->by_symbol);
	strpool__deinit(&names->strings);
	free(names);
}

static struct symbol_names *names_of(struct object *object)
{
	struct object_attachment **slot = object__attachment(object);
	struct symbol_names *names = (struct symbol_names *)*slot;
	struct error ignored;

	if (names)
		return names;
	names = xcalloc(1, sizeof(*names));
	names->attachment.release = free_names;
	names->cache.object = object;
	names->cache.info = debug_info__open(object, 1, &ignored);
	*slot = &names->attachment;
	return names;
}

/* NULL if the debug info has no function of this symbol. */
static const char *read_name(struct symbol_names *names, const struct symbol *symbol)
{
	struct unit_cache *cache = &names->cache;
	u64 address = symbol->address + symbol->size / 2;
	Dwarf_Off offset = cache->info ? debug_info__find_unit(cache->info, address) : 0;
	bool is_contradicted = false;
	struct addressed_die *found;
	struct error ignored;
	struct unit *unit;
	const char *name;
	struct die die;

	if (cache->units.len > MAX_NAMING_UNITS)
		unit_cache__clear(cache);
	unit = offset ? unit_cache__open(cache, offset, &ignored) : NULL;
	found = unit ? unit__find_function(unit, address, &is_contradicted) : NULL;
	if (!found)
		return NULL;
	die = found->die;
	die__go_to_origin(&die);
	name = unit__qualified_name(unit_cache__unit_of(cache, &die), &die);
	return name ? strpool__intern(&names->strings, printable(&cache->arena, name)) : NULL;
}

const char *symbol__display_name(struct object *object, const struct symbol *symbol)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	const char *name = object__symbol_name(object, symbol);
	struct symbol_names *names;

	if (!is_mangled(name))
		return name;
	pthread_mutex_lock(&lock);
	names = names_of(object);
	if (!u64map__get(&names->by_symbol, (uintptr_t)symbol))
		u64map__set_pointer(&names->by_symbol, (uintptr_t)symbol,
				    read_name(names, symbol) ?: name);
	name = u64map__get_pointer(&names->by_symbol, (uintptr_t)symbol);
	pthread_mutex_unlock(&lock);
	return name;
}
