/* SPDX-License-Identifier: GPL-2.0-only */
/* Small queries on DWARF entries. Only util/dwarf/ includes this. */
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
	ATTR_UPPER_BOUND,
	ATTR_LOCATION,
	ATTR_FRAME_BASE,
	ATTR_LOW_PC,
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

void die__read(Dwarf_Die *die, struct attributes *attributes);
/*
 * Also take what the entry inherits from its origins, which is all but where its code or data is.
 */
void die__read_inherited(Dwarf_Die *die, struct attributes *attributes);

static inline bool attributes__have(const struct attributes *attributes, enum attribute which)
{
	return attributes->present & BIT(which);
}

const char *attributes__string(struct attributes *attributes, enum attribute which);
bool attributes__flag(struct attributes *attributes, enum attribute which);
u64 attributes__number(struct attributes *attributes, enum attribute which, u64 otherwise);
bool attributes__address(struct attributes *attributes, enum attribute which, u64 *address);
bool attributes__die(struct attributes *attributes, enum attribute which, Dwarf_Die *die);

/* Of a call site, in DWARF 5's form or in GNU's. */
bool attributes__return_address(struct attributes *attributes, u64 *address);
/* The name in the symbol table. */
const char *attributes__symbol_name(struct attributes *attributes);

/* Follow one reference, without inheritance. `to` may be `die`. */
bool die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *to);
/* Step to the entry at the end of the chain of abstract origins and specifications. */
void die__go_to_origin(Dwarf_Die *die);
/* Step through typedefs and qualifiers, and from a stub to its type unit. False for void. */
bool die__go_to_bare_type(Dwarf_Die *die);

/* False for a variable that has no location, or one in registers or the frame. */
bool die__may_be_static(Dwarf_Die *die);

bool dwarf_tag__is_aggregate(int tag);
/* "const", "volatile" and so on, or NULL. */
const char *dwarf_tag__qualifier(int tag);

#define for_each_child(child, parent)                                                              \
	for (bool child##_exists = dwarf_child(parent, &(child)) == 0; child##_exists;             \
	     child##_exists = dwarf_siblingof(&(child), &(child)) == 0)

#endif
