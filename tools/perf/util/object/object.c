// SPDX-License-Identifier: GPL-2.0-only
/* Lookups in an open object. */
#include <stdarg.h>
#include <stdio.h>

#include "lib/printable.h"
#include "util/object/demangle.h"
#include "util/object/dwarf-image.h"
#include "util/object/internal.h"

/* Indexing the names costs about as much as this many searches through all of them. */
#define LOOKUPS_PER_INDEX 8

void object__set_problem(struct object *object, enum object_problem problem, const char *format,
			 ...)
{
	struct error text;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text.message, sizeof(text.message), format, arguments);
	va_end(arguments);
	object->problem = problem;
	object->message =
		printable(&object->arena, arena__printf(&object->arena, "%s: %s",
							object->shown_path, text.message));
}

const char *object__path(const struct object *object)
{
	return object->shown_path;
}

const struct object_traits *object__traits(const struct object *object)
{
	return &object->traits;
}

const char *object__why_no_file(const struct object *object)
{
	return object->binary ? NULL : object->message;
}

const char *object__process_root(const struct object *object)
{
	return object->process_root;
}

s64 object__modified_at(const struct object *object)
{
	return object->binary ? object->binary->status.st_mtime : 0;
}

struct dwarf_images object__dwarf_images(const struct object *object)
{
	return (struct dwarf_images){
		.dwarf = object->unpacked	    ?:
				 object->debug_file ?:
						      object->binary,
		.dwz = object->unpacked_dwz ?: object->dwz_file,
		.binary = object->binary,
		.debug_file = object->debug_file,
		.object = object,
		.request = &object->request,
		.symfs = object->search.symfs,
		.process_root = object->process_root,
	};
}

const struct symbol *object__find_function(const struct object *object, u64 address)
{
	return symbol_table__find(&object->symbols, SYMBOL_STUB, address) ?:
		       symbol_table__find(&object->symbols, SYMBOL_FUNCTION, address);
}

const struct symbol *object__find_variable(const struct object *object, u64 address)
{
	return symbol_table__find(&object->symbols, SYMBOL_VARIABLE, address);
}

const struct symbol *object__find_thread_local(const struct object *object, u64 offset)
{
	return symbol_table__find(&object->symbols, SYMBOL_THREAD_LOCAL, offset);
}

const struct symbol *object__find_named(const struct object *object, const char *name)
{
	const struct symbol *symbol, *function;

	pthread_mutex_lock(&object->cache->lock);
	if (++object->cache->nr_name_lookups > LOOKUPS_PER_INDEX)
		symbol_table__index_names(object->cache->symbols);
	symbol = symbol_table__find_named(&object->symbols, name);
	pthread_mutex_unlock(&object->cache->lock);
	if (!symbol || symbol == object__find_thread_local(object, symbol->address))
		return symbol;
	function = object__find_function(object, symbol->address);
	return function && function->address == symbol->address ? function : symbol;
}

const struct symbol *object__functions(const struct object *object, size_t *count)
{
	*count = object->symbols.lists[SYMBOL_FUNCTION].len;
	return object->symbols.lists[SYMBOL_FUNCTION].items;
}

const struct symbol *object__other_symbols(const struct object *object, size_t *count)
{
	*count = object->symbols.lists[SYMBOL_MARK].len;
	return object->symbols.lists[SYMBOL_MARK].items;
}

struct object_attachment **object__attachment(struct object *object)
{
	return &object->cache->attachment;
}

/* A stub's name ends in "@plt". */
static const char *demangle_symbol(struct arena *arena, const char *name)
{
	const char *suffix = strchrnul(name, '@');
	char *mangled __autofree = xstrndup(name, suffix - name);
	struct textbuf plain __cleanup(textbuf__deinit) = { 0 };

	return demangle(mangled, &plain) ?
		       printable(arena,
				 arena__printf(arena, "%s%s", textbuf__text(&plain), suffix)) :
		       name;
}

const char *object__symbol_name(struct object *object, const struct symbol *symbol)
{
	struct object_cache *cache = object->cache;
	const char *name = symbol->name;

	if (!is_mangled(name))
		return name;
	pthread_mutex_lock(&cache->lock);
	name = u64map__get_pointer(&cache->shown_names, (uintptr_t)symbol);
	if (!name) {
		name = demangle_symbol(&cache->arena, symbol->name);
		u64map__set_pointer(&cache->shown_names, (uintptr_t)symbol, name);
	}
	pthread_mutex_unlock(&cache->lock);
	return name;
}
