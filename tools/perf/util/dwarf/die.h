/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Walking debugging information entries (DIEs), and finding their attributes.
 *
 * libdw finds the units and decodes the values. It could walk too, but for each entry it takes a
 * lock, searches a hash table and parses the abbreviation again. A large C++ program has tens of
 * millions of entries, and that took half of the time of a report.
 */
#ifndef UTIL_DWARF_DIE_H
#define UTIL_DWARF_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "lib/arena.h"
#include "util/dwarf/abbreviations.h"

#define DWARF64_MARK 0xffffffff /* in place of a length of four bytes: one of eight follows */

/* The units that one thread has met, in any file of an object. A zeroed one is empty. */
struct die_units {
	struct arena arena;
	struct u64map by_cu;
	struct u64map sections;	    /* hash of a Dwarf and a name -> struct cursor */
	struct u64map tables;	    /* hash of a place and an encoding -> struct abbreviations */
	struct u64map source_files; /* by the line table; see source-files.h */
	/*
	 * The last entry whose children were walked, and their end mark. LLVM gives no
	 * DW_AT_sibling, so a recursive walk would otherwise pass over each entry again for every
	 * scope around it.
	 */
	const u8 *walked, *walked_to;
};

struct die_unit {
	struct abbreviations *abbreviations;
	const u8 *start, *end; /* its header, and the end of its entries */
	Dwarf_Off offset;      /* of `start` in its section */
	Dwarf_CU *cu;
	struct cursor strings; /* .debug_str; empty unless it ends in a NUL */
	struct die_units *all;
};

/* An entry. It is valid for as long as its `struct die_units`. A zeroed one has no tag or child. */
struct die {
	const u8 *addr;
	const struct die_unit *unit;
};

/* Free the units and their tables. */
void die_units__deinit(struct die_units *units);
/* Free the unit's parsed abbreviations, unless others share them. Its entries stay valid. */
void die_unit__trim(const struct die_unit *unit);
/* The unit that libdw knows by this handle. */
const struct die_unit *die_units__find(struct die_units *units, Dwarf_CU *cu);

/* An entry that libdw has found. */
static inline struct die die__from_libdw(struct die_units *units, const Dwarf_Die *found)
{
	return (struct die){ found->addr, die_units__find(units, found->cu) };
}

/* An entry as libdw's functions take it. */
static inline Dwarf_Die die__for_libdw(const struct die *die)
{
	return (Dwarf_Die){ .addr = (void *)die->addr, .cu = die->unit->cu };
}

/* The bytes of a section of the file that a unit is in; empty if it has none of this name. */
struct cursor die_unit__section(const struct die_unit *unit, const char *name);

/* The entry's place in its section. */
static inline Dwarf_Off die__offset(const struct die *die)
{
	return die->unit->offset + (die->addr - die->unit->start);
}

/* The top entry of the unit that it is in. */
struct die die__top(const struct die *die);

/* The slow path of die__decode(). */
const struct abbreviation *die__decode_any(const struct die *die, const u8 **values);

/*
 * The entry's abbreviation, with `*values` set to the bytes after its code. NULL if it is damaged,
 * or is the mark that ends a list of children.
 */
static __always_inline const struct abbreviation *die__decode(const struct die *die,
							      const u8 **values)
{
	const struct die_unit *unit = die->unit;

	if (!unit || die->addr >= unit->end || *die->addr - 1U >= unit->abbreviations->nr_short)
		return die__decode_any(die, values);
	*values = die->addr + 1;
	return &unit->abbreviations->parsed.items[*die->addr - 1];
}

/* A DW_TAG_ constant; 0 if it is damaged. */
static inline int die__tag(const struct die *die)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);

	return abbreviation ? abbreviation->tag : 0;
}

/* A place among an entry's attributes. No other entry may be decoded while it is in use. */
struct attribute_reader {
	const u8 *value; /* NULL if the entry is damaged */
	const struct attribute_spec *next, *end;
	const struct die_unit *unit;
};

/* Start at the first attribute of an entry, for which die__decode() has given these. */
static __always_inline struct attribute_reader
abbreviation__attributes(const struct abbreviation *abbreviation, const struct die_unit *unit,
			 const u8 *values)
{
	const struct attribute_spec *first =
		unit->abbreviations->specs.items + abbreviation->first_spec;

	return (struct attribute_reader){ values, first, first + abbreviation->nr_specs, unit };
}

/* Start at the entry's first attribute. */
static __always_inline struct attribute_reader die__attributes(const struct die *die)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);

	return abbreviation ? abbreviation__attributes(abbreviation, die->unit, values) :
			      (struct attribute_reader){ 0 };
}

/*
 * For attribute_reader__next(): the size of a value at `valp` whose form has no fixed one, or more
 * than the unit has left. DW_FORM_indirect is replaced by the real form, and its size is counted.
 */
u64 die_unit__measure(const struct die_unit *unit, Dwarf_Attribute *attribute);

/* An attribute whose value starts at `value`, as libdw takes it. */
static __always_inline Dwarf_Attribute die_unit__attribute(const struct die_unit *unit,
							   const struct attribute_spec *spec,
							   const u8 *value)
{
	if (spec->form == DW_FORM_implicit_const)
		value = unit->abbreviations->bytes.start + spec->constant_at;
	return (Dwarf_Attribute){ spec->name, spec->form, (u8 *)value, unit->cu };
}

/* The next attribute, for libdw to decode. False after the last, and at damage. */
static __always_inline bool attribute_reader__next(struct attribute_reader *reader,
						   Dwarf_Attribute *attribute)
{
	const struct attribute_spec *spec = reader->next;
	const struct die_unit *unit = reader->unit;
	const u8 *value = reader->value;
	u64 size;

	if (spec == reader->end)
		return false;
	reader->next++;
	*attribute = die_unit__attribute(unit, spec, value);
	size = spec->size == SIZE_VARIES ? die_unit__measure(unit, attribute) : spec->size;
	if (size > (u64)(unit->end - value)) {
		*reader = (struct attribute_reader){ 0 };
		return false;
	}
	reader->value = value + size;
	return true;
}

/* The entry's own attribute with this DW_AT_ name, in `found`, which is returned; or NULL. */
Dwarf_Attribute *die__attribute(const struct die *die, unsigned int name, Dwarf_Attribute *found);

/* Whether the entry itself has an attribute with this name. */
static inline bool die__has(const struct die *die, unsigned int name)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);
	Dwarf_Attribute found;

	if (name / 64 >= ARRAY_SIZE(abbreviation->names))
		return die__attribute(die, name, &found);
	return abbreviation && abbreviation->names[name / 64] & BIT(name % 64);
}

/* A value of four bytes in a unit. */
static __always_inline u32 die_unit__u32(const struct die_unit *unit, const u8 *value)
{
	struct cursor bytes = { value, value, value + sizeof(u32), unit->strings.big_endian,
				false };

	return cursor__u32(&bytes);
}

/* The entry that a DW_FORM_ref4 leads to; false if that is outside the unit. */
static __always_inline bool die_unit__follow_ref4(const struct die_unit *unit, const u8 *value,
						  struct die *to)
{
	u32 offset = die_unit__u32(unit, value);

	if (offset >= unit->end - unit->start)
		return false;
	*to = (struct die){ unit->start + offset, unit };
	return true;
}

/* The same for one at an offset among an entry's values; false too if that is SIZE_VARIES. */
static __always_inline bool die_unit__follow_at(const struct die_unit *unit, const u8 *values,
						u8 at, struct die *to)
{
	return at != SIZE_VARIES && (size_t)(unit->end - values) >= at + sizeof(u32) &&
	       die_unit__follow_ref4(unit, values + at, to);
}

/* The slow path of die_unit__follow(). */
bool die_unit__follow_any(const struct die_unit *near, Dwarf_Attribute *reference, struct die *to);

/* The entry that a reference leads to; false if it is damaged. `near` is any unit of the thread. */
static __always_inline bool die_unit__follow(const struct die_unit *near,
					     Dwarf_Attribute *reference, struct die *to)
{
	return reference->form == DW_FORM_ref4 && reference->cu == near->cu ?
		       die_unit__follow_ref4(near, reference->valp, to) :
		       die_unit__follow_any(near, reference, to);
}

/* The text of an attribute, or NULL if it is damaged. `near` is any unit of the thread. */
static inline const char *die_unit__string(const struct die_unit *near, Dwarf_Attribute *attribute)
{
	if (attribute->form == DW_FORM_strp && attribute->cu == near->cu &&
	    near->abbreviations->encoding.offset_size == sizeof(u32) &&
	    die_unit__u32(near, attribute->valp) < cursor__left(&near->strings))
		return (const char *)near->strings.start + die_unit__u32(near, attribute->valp);
	return dwarf_formstring(attribute);
}

enum walk_step {
	WALK_DAMAGED = -1,
	WALK_FOUND,
	WALK_ENDED, /* the entry is then at the list's end mark, or the unit's end, if it has either
		     */
};

/* Set `child`, which may be `parent`, to the first child. */
enum walk_step die__first_child(const struct die *parent, struct die *child);

/* For the steps of a walk: go to a place in the entry's unit, which may be the end of a list. */
static __always_inline enum walk_step die__arrive(struct die *die, const u8 *at)
{
	die->addr = at;
	return at < die->unit->end && *at ? WALK_FOUND : WALK_ENDED;
}

/* The slow path of die__next_sibling(). */
enum walk_step die__next_sibling_any(struct die *die);

/* Move past an entry and all below it. */
static __always_inline enum walk_step die__next_sibling(struct die *die)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);

	if (abbreviation && abbreviation->is_plain && abbreviation->size <= die->unit->end - values)
		return die__arrive(die, values + abbreviation->size);
	return die__next_sibling_any(die);
}

/* Note that the children of the entry at `parent` have ended with WALK_ENDED, at `mark`. */
static inline void die__note_walked(const u8 *parent, const struct die *mark)
{
	if (mark->addr < mark->unit->end) {
		mark->unit->all->walked = parent;
		mark->unit->all->walked_to = mark->addr;
	}
}

#endif
