// SPDX-License-Identifier: GPL-2.0-only
#include "ui/json/owners.h"

#include "util/type-names.h"

json_t *json__owner(const struct owner *owner)
{
	static const char *const kinds[] = {
		[OWNER_UNKNOWN] = "unknown",
		[OWNER_MEMBER] = "member",
		[OWNER_VARIABLE] = "variable",
		[OWNER_NONE] = "none",
	};
	struct arena arena __cleanup(arena__deinit) = { 0 };
	const struct data_type *type = owner->type;

	return json_pack("{s:s, s:s, s:s?, s:s?, s:s?, s:b}", "name", owner->name, "kind",
			 kinds[owner->kind], "type", type ? type->name : NULL, "member",
			 type ? data_type__path(type, owner->member, &arena) : NULL, "function",
			 owner->function, "is_library", owner->is_library);
}
