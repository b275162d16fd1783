/* SPDX-License-Identifier: GPL-2.0-only */
/* Small queries on debugging information entries (DIEs). Only util/dwarf/ includes this. */
#ifndef UTIL_DWARF_AUX_H
#define UTIL_DWARF_AUX_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "lib/base.h"

/* The attributes that the engine reads. */
enum attribute {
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

/* libdw scans an entry from its start for each attribute asked for, so they are read in one go. */
struct attributes {
	u32 present;
	Dwarf_Attribute values[NR_ATTRIBUTES];
};

/* The entry's own attributes. A damaged entry has none. */
void die__read(Dwarf_Die *die, struct attributes *attributes);
/*
 * Also those that it inherits: an inlined copy from its abstract origin, a definition from its
 * declaration. It inherits all but where its code or data is.
 */
void die__read_inherited(Dwarf_Die *die, struct attributes *attributes);

/* Whether the attribute is there. */
static inline bool attributes__have(const struct attributes *attributes, enum attribute which)
{
	return attributes->present & BIT(which);
}

/* Each decodes one attribute. One that is absent or damaged gives NULL, false or `otherwise`. */
const char *attributes__string(struct attributes *attributes, enum attribute which);
bool attributes__flag(struct attributes *attributes, enum attribute which);
u64 attributes__number(struct attributes *attributes, enum attribute which, u64 otherwise);
bool attributes__die(struct attributes *attributes, enum attribute which, Dwarf_Die *die);

/* The name that the symbol table would have, or NULL. */
const char *attributes__symbol_name(struct attributes *attributes);

/* The entry that a reference leads to; false if it is damaged. */
bool attribute__follow(Dwarf_Attribute *reference, Dwarf_Die *to);
/* Follow the entry's own reference of this kind; false if it has none. `to` may be `die`. */
bool die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *to);
/* Step to the entry at the end of the chain of abstract origins and specifications. */
void die__go_to_origin(Dwarf_Die *die);
/* Step through typedefs and qualifiers, and from a stub to its type unit. False for void. */
bool die__go_to_bare_type(Dwarf_Die *die);
/* The same, and through pointers, references and arrays. */
bool die__go_to_innermost_type(Dwarf_Die *die);

/* Whether a function or scope has addresses, unlike a declaration or an abstract instance. */
static inline bool die__has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges);
}

/* False for a variable that has no location, or one in registers or the frame. */
bool die__may_be_static(Dwarf_Die *die);

/* Whether it is a struct, class or union. */
bool dwarf_tag__is_aggregate(int tag);
/* Whether it is a parameter of a template, of any kind, or a pack of them. */
bool dwarf_tag__is_template_parameter(int tag);
/* "const", "volatile" and so on, or NULL. */
const char *dwarf_tag__qualifier(int tag);

/*
 * Whether anything has failed to decode so far, in any file and on any thread. Until then there is
 * no need to look for damage. dwarf__note_failure() says that something has, and gives false.
 */
bool dwarf__has_failed(void);
bool dwarf__note_failure(void);

/* Whether dwarf_child() or dwarf_siblingof() found an entry. */
static inline bool die__was_found(int status)
{
	return status < 0 ? dwarf__note_failure() : !status;
}

/* Sets `child`, a Dwarf_Die of the caller's, to each child of `parent` in turn. */
#define for_each_child(child, parent)                                                              \
	for (bool child##_exists = die__was_found(dwarf_child(parent, &(child))); child##_exists;  \
	     child##_exists = die__was_found(dwarf_siblingof(&(child), &(child))))

#endif
