// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/holders.h"

#include <string.h>

#include "util/advice/visits.h"

/* What libstdc++, libc++, Rust and Go call a member on the way to the pointer. */
static const struct {
	const char *name;
	enum holder_kind holder;
} insides[] = {
	{ "_M_start", HOLDER_SEQUENCE },  { "_M_p", HOLDER_SEQUENCE },
	{ "__begin_", HOLDER_SEQUENCE },  { "buf", HOLDER_SEQUENCE },
	{ "data_ptr", HOLDER_SEQUENCE },  { "array", HOLDER_SEQUENCE },
	{ "_M_head_impl", HOLDER_SMART }, { "_M_ptr", HOLDER_SMART },
	{ "__ptr_", HOLDER_SMART },	  { "ptr", HOLDER_SMART },
};

static bool starts_with_any(const char *text, const char *const *starts)
{
	while (*starts && strncmp(text, *starts, strlen(*starts)) != 0)
		starts++;
	return *starts;
}

/* Whether source cannot name the members of a type. */
static bool is_closed(const char *type_name)
{
	static const char *const tags[] = { "struct ", "class ", "enum ", NULL };
	static const char *const closed[] = { "std::", "core::", "alloc::", "runtime.",
					      "[]",    "&",	 NULL };
	static const char *const open[] = { "std::pair<", NULL };

	if (starts_with_any(type_name, tags))
		type_name = strchr(type_name, ' ') + 1;
	return starts_with_any(type_name, closed) && !starts_with_any(type_name, open);
}

/* The outermost name that is known decides: a vector's `buf` has a `ptr`. */
static enum holder_kind holder_of(const struct data_type *type, u32 holder, u32 leaf)
{
	const char *type_name = holder ? type->members[holder].type_name : type->name;
	enum holder_kind kind = HOLDER_OPAQUE;

	/* To follow a raw pointer of Rust takes `unsafe`, and a reason to believe it valid. */
	if (holder == leaf && type->language == LANGUAGE_RUST && *type_name == '*')
		return HOLDER_OPAQUE;
	if (holder == leaf)
		return *type_name && type_name[strlen(type_name) - 1] == '&' ? HOLDER_REFERENCE :
									       HOLDER_POINTER;
	for (u32 member = leaf; member && member != holder; member = type->members[member].parent) {
		for (size_t index = 0; index < ARRAY_SIZE(insides); index++) {
			if (!strcmp(type->members[member].name, insides[index].name))
				kind = insides[index].holder;
		}
	}
	return type->members[holder].flags & DATA_MEMBER_UNION ? HOLDER_OPAQUE : kind;
}

struct named_access type_view__named_access(const struct type_view *view,
					    struct object_address code)
{
	struct typed_access access = type_view__access_at(view, code);
	const struct data_member *members = access.type->members;
	u32 leaf = access.member;

	if (access.owner && access.owner->type == access.type && !access.owner->is_behind)
		access.member = access.owner->member;
	for (u32 member = access.member; member; member = members[member].parent) {
		u32 parent = members[member].parent;

		if (is_closed(parent ? members[parent].type_name : access.type->name))
			access.member = parent;
	}
	return (struct named_access){ access,
				      access.member ? members[access.member].type_name :
						      access.type->name,
				      holder_of(access.type, access.member, leaf),
				      members[leaf].flags & DATA_MEMBER_POINTER };
}
