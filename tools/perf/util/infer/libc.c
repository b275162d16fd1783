// SPDX-License-Identifier: GPL-2.0-only
/* The C library's routines that touch only what their arguments point to. */
#include <string.h>

#include "util/infer/infer.h"

enum memory_function memory_function__kind(const char *symbol_name)
{
	static const struct {
		const char *name;
		enum memory_function kind;
	} functions[] = {
		{ "memcpy", MEMORY_FUNCTION_COPY },  { "memmove", MEMORY_FUNCTION_COPY },
		{ "mempcpy", MEMORY_FUNCTION_COPY }, { "strcpy", MEMORY_FUNCTION_COPY },
		{ "strncpy", MEMORY_FUNCTION_COPY }, { "stpcpy", MEMORY_FUNCTION_COPY },
		{ "memset", MEMORY_FUNCTION_SCAN },  { "memchr", MEMORY_FUNCTION_SCAN },
		{ "strlen", MEMORY_FUNCTION_SCAN },  { "strnlen", MEMORY_FUNCTION_SCAN },
		{ "strchr", MEMORY_FUNCTION_SCAN },
	};
	const char *name = symbol_name + strspn(symbol_name, "_");

	/* Libraries have one for each CPU: __memmove_avx_unaligned_erms. */
	for (size_t i = 0; (*name == 'm' || *name == 's') && i < ARRAY_SIZE(functions); i++) {
		size_t length = strlen(functions[i].name);

		if (strncmp(name, functions[i].name, length) == 0 && strchr("_@", name[length]))
			return functions[i].kind;
	}
	return MEMORY_FUNCTION_NONE;
}
