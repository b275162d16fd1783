/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files behind reader.h share. */
#ifndef UTIL_DWARF_INTERNAL_H
#define UTIL_DWARF_INTERNAL_H

#include <pthread.h>

#include "lib/arena.h"
#include "lib/cursor.h"
#include "lib/hash.h"
#include "util/dwarf-aux.h"
#include "util/dwarf/debug-info.h"
#include "util/dwarf/reader.h"

/* Lists can be shared, so a small damaged file could otherwise fill all memory. */
#define FUNCTION_MAX_LOCATIONS (4u << 20)

struct dies {
	Dwarf_Die *items;
	size_t len, capacity;
};

/* A function's code, or a variable's storage. */
struct addressed_die {
	u64 low, high;
	Dwarf_Die die;
	u64 piece_offset; /* of `low` in a variable */
};

struct address_index {
	struct addressed_die *items;
	size_t len, capacity;
};

/* Several entries for one key; walk them with for_each_linked_die(). */
struct die_multimap {
	struct u64map first;
	VEC(struct linked_die {
		Dwarf_Die die;
		u32 next;
	}) links;
};

/* A namespace or class, as the span of the entries inside it. */
struct scope {
	u64 start, end;
	Dwarf_Die die;
	u32 parent; /* index + 1, or 0 */
	const char *qualified_name;
};

enum unit_part {
	UNIT_ENTRIES = 1 << 0,
	UNIT_LOCAL_ENTRIES = 1 << 1, /* also those declared inside functions */
	UNIT_FUNCTIONS = 1 << 2,
	UNIT_VARIABLES = 1 << 3,
	UNIT_PROTOTYPES = 1 << 4,
	UNIT_TYPEDEFS = 1 << 5,
	UNIT_HOLDERS = 1 << 6,
	UNIT_SECTIONS = 1 << 7,
	UNIT_DECLARED_SYMBOLS = 1 << 8, /* needs UNIT_VARIABLES */
	UNIT_STRUCTS = 1 << 9,
	UNIT_CALL_SITES = 1 << 10,
};

/* Indexes of one unit. Each is built when first needed. */
struct unit {
	struct dwarf_reader *reader;
	Dwarf_Die die;
	Dwarf_Die skeleton; /* the same, unless the unit is split */
	enum data_language language;
	unsigned int built; /* enum unit_part */
	u64 visible_since;  /* the reader's `generation` when it last became visible */

	struct dies subprograms, variables, aggregates, typedefs, imports;
	size_t nr_outer_subprograms; /* those that are in no function come first */
	VEC(struct scope) scopes;
	bool has_types; /* false under -g1 */

	struct address_index functions, globals, thread_locals;
	struct die_multimap variables_by_name, prototypes_by_name;
	struct die_multimap variables_by_symbol, structs_by_name, call_sites_by_callee;
	struct die_multimap typedefs_by_target, holders_by_member_type;

	/* For location lists. */
	struct cursor lists, addresses;
	u64 base_address, lists_base;
	u16 version;
	u8 offset_size;
	bool is_split;
};

#define IN_TYPES_SECTION 0

/* Where a definition is, in a form that any worker's handle can follow. */
struct definition {
	Dwarf_Off unit; /* or IN_TYPES_SECTION */
	Dwarf_Off die;
	u64 size;
	bool is_ambiguous;
};

enum catalog_stage {
	CATALOG_INFO_SECTION,
	CATALOG_TYPES_SECTION, /* where DWARF 4 keeps type units */
	CATALOG_COMPLETE,
};

/* Definitions of the whole program, found by scanning only as many units as it takes. */
struct catalog {
	pthread_mutex_t lock;
	Dwarf_Off next_unit;
	enum catalog_stage stage;
	VEC(struct definition) definitions;
	struct u64map structs, globals, thread_locals; /* name hash or address -> index + 1 */
};

struct dwarf_reader {
	struct debug_reader base;
	struct dwarf_program *program;
	struct object *object;
	const struct arch *arch;
	unsigned int worker;

	struct arena arena;
	struct u64map types; /* by entry address */
	struct u64map units_by_cu;
	VEC(struct unit *) units;
	struct type *void_type;
	unsigned int member_depth; /* of nested calls that load members */

	/* The function's unit, then those that its declarations came from: by LTO, or by dwz. */
	VEC(struct unit *) visible;
	u64 generation; /* counts functions entered */
	Dwarf_Off entered_unit;

	/* Type units belong to no one unit, so this is of whole files, and is never forgotten. */
	struct die_multimap holders_in_type_units;
	struct u64map files_with_holders;
};

struct dwarf_program {
	struct debug_program base;
	struct debug_info *info;
	struct catalog catalog;
	struct dwarf_reader *readers;
	unsigned int nr_readers;
};

static inline Dwarf *dwarf_reader__handle(struct dwarf_reader *reader)
{
	return debug_info__handle(reader->program->info, reader->worker);
}

#define for_each_linked_die(link, map, key)                                                        \
	for (struct linked_die *link = die_multimap__link(map, u64map__get(&(map)->first, key));   \
	     link; (link) = die_multimap__link(map, (link)->next))

static inline struct linked_die *die_multimap__link(struct die_multimap *map, u64 number)
{
	return number ? &map->links.items[number - 1] : NULL;
}

/* unit.c */
void die_multimap__deinit(struct die_multimap *map);
void dwarf_reader__index_type_units(struct dwarf_reader *reader, Dwarf *file);
void unit__init(struct unit *unit, struct dwarf_reader *reader, Dwarf_Die *skeleton,
		Dwarf_Die *die);
void unit__deinit(struct unit *unit);
/* Build these parts if they are not built yet, and return the unit. */
struct unit *unit__with(struct unit *unit, unsigned int parts);
struct addressed_die *address_index__find(struct address_index *index, u64 address);
/* `name` after the names of the namespaces and classes that hold `die`. */
const char *unit__qualify(struct unit *unit, Dwarf_Die *die, const char *name);

/* reader.c */
struct unit *dwarf_reader__unit_of(struct dwarf_reader *reader, Dwarf_Die *die);
struct unit *dwarf_reader__open_unit(struct dwarf_reader *reader, Dwarf_Off offset,
				     struct error *error);
struct type *dwarf_reader__definition(struct dwarf_reader *reader, const char *name,
				      bool is_unique);

/* type-reader.c */
struct type *dwarf_reader__type(struct dwarf_reader *reader, Dwarf_Die *die);
/* The type that an entry's attributes name; void if none. */
struct type *dwarf_reader__type_of(struct dwarf_reader *reader, struct attributes *attributes);
struct type *dwarf_reader__vtable_of(struct dwarf_reader *reader, struct type *class);

struct dwarf_type {
	struct type type;
	struct dwarf_reader *reader;
	Dwarf_Die die;
};

/* members.c */
void dwarf_type__load_members(struct type *type);
struct type *dwarf_type__find_virtual(struct type *type, s64 vtable_offset);

/* location.c */
void unit__find_sections(struct unit *unit);
/* A single expression has no range of its own: it gets `is_listed` false and an empty one. */
void unit__read_locations(struct unit *unit, Dwarf_Attribute *attribute,
			  const struct location *frame_base, struct location variable,
			  struct debug_function *function);
bool unit__read_frame_base(struct unit *unit, Dwarf_Attribute *attribute, struct location *base);
void unit__index_static_variable(struct unit *unit, Dwarf_Attribute *attribute,
				 const Dwarf_Die *die);

/* function.c */
void unit__read_function(struct unit *unit, Dwarf_Die *die, struct debug_function *function);

/* catalog.c */
void catalog__init(struct catalog *catalog);
void catalog__deinit(struct catalog *catalog);
/* With `scan_all`, every unit is read first, so that `is_ambiguous` can be trusted. */
bool catalog__find(struct dwarf_reader *reader, const struct u64map *table, u64 key, bool scan_all,
		   struct definition *found);

#endif
