/* SPDX-License-Identifier: GPL-2.0-only */
/* Small queries on debugging information entries (DIEs). Only util/dwarf/ includes this. */
#ifndef UTIL_DWARF_AUX_H
#define UTIL_DWARF_AUX_H

#include "util/dwarf/die.h"

/* The attributes that the engine reads. */
enum attribute {
	ATTR_OTHER, /* never present */
	ATTR_NAME,
	ATTR_LINKAGE_NAME,
	ATTR_TYPE,
	ATTR_ORIGIN, /* abstract origin, specification or call origin */
	ATTR_SIGNATURE,
	ATTR_DECLARATION,
	ATTR_ARTIFICIAL,
	ATTR_BYTE_SIZE,
	ATTR_BIT_SIZE,
	ATTR_BIT_OFFSET,
	ATTR_DATA_BIT_OFFSET,
	ATTR_MEMBER_LOCATION,
	ATTR_ALIGNMENT,
	ATTR_ENCODING,
	ATTR_COUNT,
	ATTR_LOWER_BOUND,
	ATTR_UPPER_BOUND,
	ATTR_DATA_LOCATION,
	ATTR_LOCATION,
	ATTR_FRAME_BASE,
	ATTR_LOW_PC,
	ATTR_HIGH_PC,
	ATTR_RANGES,
	ATTR_RETURN_PC,
	ATTR_NORETURN,
	ATTR_CALLING_CONVENTION,
	ATTR_VTABLE_SLOT,
	ATTR_IS_RESULT,
	NR_ATTRIBUTES,
};

/* Finding an attribute scans its entry from the start, so they are read in one go. */
struct attributes {
	u32 present;
	const struct die_unit *unit; /* of the entry */
	Dwarf_Attribute values[NR_ATTRIBUTES];
};

/* The entry's own attributes. A damaged entry has none. */
void die__read(struct die *die, struct attributes *attributes);
/*
 * Also those that it inherits: an inlined copy from its abstract origin, a definition from its
 * declaration. It inherits all but where its code or data is.
 */
void die__read_inherited(struct die *die, struct attributes *attributes);

/* Whether the attribute is there. */
static inline bool attributes__have(const struct attributes *attributes, enum attribute which)
{
	return attributes->present & BIT(which);
}

/* Each decodes one attribute. One that is absent or damaged gives NULL, false or `otherwise`. */
const char *attributes__string(struct attributes *attributes, enum attribute which);
bool attributes__flag(struct attributes *attributes, enum attribute which);
u64 attributes__number(struct attributes *attributes, enum attribute which, u64 otherwise);

/* The name that the symbol table would have, or NULL. */
const char *attributes__symbol_name(struct attributes *attributes);

/* The slow path of attribute__follow(): to a type unit in another part of a package. */
bool attribute__follow_elsewhere(const struct die_unit *near, Dwarf_Attribute *reference,
				 struct die *to);

/* The entry that a reference leads to; false if it is damaged. `near` is any unit of the thread. */
static inline bool attribute__follow(const struct die_unit *near, Dwarf_Attribute *reference,
				     struct die *to)
{
	return die_unit__follow(near, reference, to) ||
	       attribute__follow_elsewhere(near, reference, to);
}

/* The same for an attribute that has been read; false too if it is absent. */
static inline bool attributes__die(struct attributes *attributes, enum attribute which,
				   struct die *die)
{
	return attributes__have(attributes, which) &&
	       attribute__follow(attributes->unit, &attributes->values[which], die);
}

/* The slow path of die__follow(). */
bool die__follow_any(const struct die *die, unsigned int attribute, struct die *to);

/* Follow the entry's own reference of this kind; false if it has none. `to` may be `die`. */
static __always_inline bool die__follow(const struct die *die, unsigned int attribute,
					struct die *to)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);

	if (!abbreviation || !abbreviation__may_have(abbreviation, attribute))
		return false;
	return (attribute == DW_AT_type &&
		die_unit__follow_at(die->unit, values, abbreviation->type_at, to)) ||
	       die__follow_any(die, attribute, to);
}

/* As die__attribute(), or else that of its abstract origin or declaration. */
Dwarf_Attribute *die__inherited(const struct die *die, unsigned int name, Dwarf_Attribute *found);
/* Its name, which it may inherit; or NULL. */
const char *die__name(const struct die *die);
/* The value of an attribute of its own that is a constant, or `otherwise`. */
u64 die__number(const struct die *die, unsigned int name, u64 otherwise);
/* The DW_LANG_ constant of a unit's top entry, or -1. */
int die__language(const struct die *top);
/* Step to the entry at the end of the chain of abstract origins and specifications. */
void die__go_to_origin(struct die *die);
/* Step through typedefs and qualifiers, and from a stub to its type unit. False for void. */
bool die__go_to_bare_type(struct die *die);
/* The same, and through pointers, references and arrays. */
bool die__go_to_innermost_type(struct die *die);

/* Whether a function or scope has addresses, unlike a declaration or an abstract instance. */
static inline bool die__has_code(const struct die *die)
{
	return die__has(die, DW_AT_low_pc) || die__has(die, DW_AT_ranges);
}

/* False for a variable that has no location, or one in registers or the frame. */
bool die__may_be_static(struct die *die);

/* Whether it is a struct, class or union. */
static inline bool dwarf_tag__is_aggregate(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* Whether it is a parameter of a template, of any kind, or a pack of them. */
static inline bool dwarf_tag__is_template_parameter(int tag)
{
	return tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
	       tag == DW_TAG_GNU_template_template_param ||
	       tag == DW_TAG_GNU_template_parameter_pack;
}

/* "const", "volatile" and so on, or NULL. */
const char *dwarf_tag__qualifier(int tag);

/*
 * Whether anything has failed to decode so far, in any file and on any thread. Until then there is
 * no need to look for damage. dwarf__note_failure() says that something has, and gives false.
 */
bool dwarf__has_failed(void);
bool dwarf__note_failure(void);

/* For for_each_child(): `parent`, if a step among its children has found one; else NULL. */
static __always_inline const u8 *die__after_step(const u8 *parent, const struct die *child,
						 enum walk_step step)
{
	if (step == WALK_FOUND)
		return parent;
	if (step == WALK_DAMAGED)
		dwarf__note_failure();
	else if (child->addr)
		die__note_walked(parent, child);
	return NULL;
}

/*
 * Sets `child`, a `struct die` of the caller's, to each child of another, `parent`, in turn. It is
 * left at their end mark, or with no `addr` if the parent can have none.
 */
#define for_each_child(child, parent)                                                              \
	for (const u8 *child##_of = die__after_step((parent)->addr, &(child),                      \
						    die__first_child(parent, &(child)));           \
	     child##_of;                                                                           \
	     child##_of = die__after_step(child##_of, &(child), die__next_sibling(&(child))))

#endif
