/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The compilation units that one thread has opened, and indexes of their entries (DIEs). DWARF
 * offers a unit only as a tree to be walked, so each index is built when it is first needed.
 */
#ifndef UTIL_DWARF_UNIT_H
#define UTIL_DWARF_UNIT_H

#include "lib/arena.h"
#include "lib/hash.h"
#include "util/dwarf/debug-info.h"
#include "util/dwarf/location.h"

/* Several entries for one key, the last one added first. Walk them with for_each_linked_die(). */
struct die_multimap {
	struct u64map first; /* key -> index in `links` + 1 */
	VEC(struct linked_die {
		struct die die;
		u32 next; /* index + 1, or 0 */
	}) links;
};

/* A name's key is its hash. An entry's or a symbol's key is its address in memory. */
enum unit_map {
	MAP_DECLARED_VARIABLES, /* symbol name -> variable that has no location */
	MAP_DECLARED_SYMBOLS,	/* struct symbol -> the same */
	MAP_PROTOTYPES,		/* symbol name -> function; read it through unit__prototypes() */
	MAP_METHODS,		/* the same for those in classes */
	MAP_STRUCTS,		/* qualified name -> struct, class or union that is defined here */
	MAP_TYPEDEFS,		/* type -> typedef of it */
	MAP_HOLDERS,		/* struct -> struct that has it as a member or base */
	MAP_CALL_SITES,		/* function -> call to it */
	MAP_USERS,   /* type with no name -> variable, or struct with a member, that has it */
	MAP_HEADERS, /* structs whose last member is an array, all under the key 0 */
	NR_UNIT_MAPS,
};

/* What unit__with() can build. The bits below these stand for the maps. */
enum unit_part {
	UNIT_LOCAL_ENTRIES =
		1 << NR_UNIT_MAPS, /* the two below then take in those inside functions */
	UNIT_FUNCTIONS = UNIT_LOCAL_ENTRIES << 1, /* `functions` */
	UNIT_VARIABLES = UNIT_LOCAL_ENTRIES << 2, /* `globals` and `thread_locals` */
};

struct unit {
	struct unit_cache *cache;
	struct die die;
	struct die skeleton; /* the same, unless the unit is split */
	enum data_language language;
	unsigned int built;		 /* enum unit_part */
	bool knows_producer, is_by_llvm; /* for unit__is_by_llvm() */
	u64 visible_in; /* the cache's `generation` when it was last made visible */

	const struct outline *outline; /* read it through unit__outline() */
	struct entry_list local_functions, local_variables;
	struct address_index functions, globals, thread_locals; /* sorted */
	struct die_multimap maps[NR_UNIT_MAPS];
	struct u64map embeddings;  /* struct type -> struct embeddings, in the arena */
	struct unit_tables tables; /* read it through unit__tables() */
};

/* One thread's units. To start one, set the first three members and zero the rest. */
struct unit_cache {
	struct debug_info *info;
	struct object *object;
	unsigned int worker;

	struct arena arena; /* of the units, and of the names and types read from them */
	struct u64map by_unit, by_offset;
	struct u64map names;	   /* entry -> its name with template arguments */
	struct u64map scope_names; /* entry -> its qualified name */
	unsigned int name_depth;   /* of nested calls that make such names */
	VEC(struct unit *) units;

	/*
	 * The units whose declarations the current function sees: its own first, then those that
	 * LTO or dwz moved declarations to.
	 */
	VEC(struct unit *) visible;
	u64 generation; /* raised whenever `visible` starts afresh */

	/* A type unit belongs to no one unit, so their maps are made for a whole file at once. */
	struct u64map type_unit_maps; /* Dwarf + enum unit_map -> struct die_multimap */
};

/* The link with this index + 1; NULL for 0. */
static inline struct linked_die *die_multimap__link(struct die_multimap *map, u64 number)
{
	return number ? &map->links.items[number - 1] : NULL;
}

/* Declares `link`, for each entry with this key. `map` is evaluated at every step. */
#define for_each_linked_die(link, map, key)                                                        \
	for (struct linked_die *link = die_multimap__link(map, u64map__get(&(map)->first, key));   \
	     link; (link) = die_multimap__link(map, (link)->next))

/* Sets `each`, a `struct die` of the caller's, to the entries in one list of a unit's outline. */
#define for_each_outlined(each, unit, which)                                                       \
	for_each_entry(each, &unit__outline(unit)->lists[which], &(unit)->die)

/* The item that holds `address`, or NULL. */
struct addressed_die *address_index__find(struct address_index *index, u64 address);

/* Free every unit and all that is in the arena. The cache stays usable. */
void unit_cache__clear(struct unit_cache *cache);
/* The same, for good. */
void unit_cache__deinit(struct unit_cache *cache);
/* The unit at an offset from debug_info__find_unit(). NULL if it cannot be read, with why. */
struct unit *unit_cache__open(struct unit_cache *cache, Dwarf_Off offset, struct error *error);
/* The unit that an entry is in; never NULL. */
struct unit *unit_cache__unit_of(struct unit_cache *cache, struct die *die);
/* If `die` is in a type unit, MAP_HOLDERS or MAP_USERS of all in its file together; else NULL. */
struct die_multimap *unit_cache__type_unit_map(struct unit_cache *cache, struct die *die,
					       enum unit_map which);

/* Set up a unit that the cache does not keep, to be read once and freed with unit__deinit(). */
void unit__init(struct unit *unit, struct unit_cache *cache, struct die *skeleton, struct die *die);
void unit__deinit(struct unit *unit);
/* Whether clang or rustc has compiled it. */
bool unit__is_by_llvm(struct unit *unit);
/* The unit's outline, found if need be. */
const struct outline *unit__outline(struct unit *unit);
/* Build these parts if they are not built yet. Returns the unit. */
struct unit *unit__with(struct unit *unit, unsigned int parts);
/* One of the unit's maps, built if need be. */
struct die_multimap *unit__map(struct unit *unit, enum unit_map which);
/* The map in which to look for a function by the name of its symbol. */
struct die_multimap *unit__prototypes(struct unit *unit, const char *name);
/* The unit's tables, found if need be. */
const struct unit_tables *unit__tables(struct unit *unit);
/* An entry's name, with a template's arguments; or NULL. It lives at least as long as the arena. */
const char *unit__name(struct unit *unit, struct die *die);
/* The same, after those of the namespaces and classes that hold the entry. */
const char *unit__qualified_name(struct unit *unit, struct die *die);
/* The same for a struct, class or union; NULL if it is only declared. */
const char *unit__defined_name(struct unit *unit, struct die *aggregate);

#endif
