// SPDX-License-Identifier: GPL-2.0-only
#include <stdarg.h>
#include <stdio.h>

#include "lib/printable.h"
#include "util/object/dwarf-image.h"
#include "util/object/internal.h"
#include "util/object/kernel.h"

/* Keep out the rest of libiberty, which declares some of the same names as lib/. */
#define LIBIBERTY_H
#include <libiberty/demangle.h>

/* Indexing the names costs about as much as this many searches through all of them. */
#define LOOKUPS_PER_INDEX 32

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

static const char *keep(struct object *object, const char *text)
{
	return text && *text ? arena__strdup(&object->arena, text) : NULL;
}

static void keep_request(struct object *object, const struct object_request *request,
			 const struct object_search *search)
{
	const char *home = getenv("HOME");

	object->request = *request;
	object->request.path = keep(object, request->path) ?: "";
	object->request.kernel_release = keep(object, request->kernel_release);
	object->request.machine = keep(object, request->machine);
	object->search.symfs = keep(object, search->symfs) ?: "";
	object->search.vmlinux = keep(object, search->vmlinux);
	object->search.buildid_dir = keep(object, search->buildid_dir);
	if (!object->search.buildid_dir && home)
		object->search.buildid_dir = arena__printf(&object->arena, "%s/.debug", home);
	object->shown_path = request->kind == OBJECT_KERNEL ?
				     KERNEL_NAME :
				     printable(&object->arena, object->request.path);
	object->traits.kind = request->kind;
}

static bool is_jit_map(const char *path)
{
	int length = 0;

	sscanf(path, "/tmp/perf-%*[0-9].map%n", &length);
	return length && !path[length];
}

static void load_binary(struct object *object)
{
	static const struct linking unknown;
	const struct elf_file *binary = object->binary;

	if (binary->pointer_size == sizeof(u64))
		object->traits.arch = arch__for_elf(binary->header.e_machine, binary->big_endian);
	object->linking = object->traits.arch ? object->traits.arch->linking : &unknown;
	object->traits.has_file = true;
	object->traits.position_independent = binary->header.e_type == ET_DYN;
	if (binary->header.e_type == ET_REL) {
		object__load_module(object);
	} else {
		object__load_regions(object);
		object__load_slots(object);
		object__load_elf_symbols(object);
	}
	if (object->request.kind == OBJECT_USER)
		object__load_stubs(object);
	else
		object__load_patch_sites(object);
}

struct object *object__open(const struct object_request *request,
			    const struct object_search *search)
{
	struct object *object = xcalloc(1, sizeof(*object));

	object->cache = arena__new(&object->arena, struct object_cache);
	object->cache->symbols = &object->symbols;
	pthread_mutex_init(&object->cache->lock, NULL);
	keep_request(object, request, search ?: &(struct object_search){ 0 });
	if (is_jit_map(object->request.path)) {
		object__load_jit_map(object);
		return object;
	}
	object__find_binary(object);
	if (object->binary)
		load_binary(object);
	else if (request->kind != OBJECT_USER)
		kernel__load_kallsyms(object);
	if (request->kind == OBJECT_KERNEL)
		kernel__find_anchor(object);
	return object;
}

void object__close(struct object *object)
{
	if (!object)
		return;
	elf_file__close(object->unpacked_dwz);
	elf_file__close(object->unpacked);
	elf_file__close(object->mini_debug_info);
	elf_file__close(object->dwz_file);
	elf_file__close(object->debug_file);
	elf_file__close(object->binary);
	vec__deinit(&object->ranges);
	vec__deinit(&object->slots);
	vec__deinit(&object->patch_sites);
	symbol_table__deinit(&object->symbols);
	u64map__deinit(&object->cache->shown_names);
	arena__deinit(&object->cache->arena);
	pthread_mutex_destroy(&object->cache->lock);
	arena__deinit(&object->arena);
	free(object);
}

const char *object__path(const struct object *object)
{
	return object->shown_path;
}

const struct object_traits *object__traits(const struct object *object)
{
	return &object->traits;
}

enum object_problem object__problem(struct object *object, const char **message)
{
	pthread_mutex_lock(&object->cache->lock);
	if (!object->problem && !object->dwarf_sought) {
		object->dwarf_sought = true;
		object__load_dwarf(object);
	}
	pthread_mutex_unlock(&object->cache->lock);
	if (message)
		*message = object->message;
	return object->problem;
}

const char *object__why_no_file(const struct object *object)
{
	return object->binary ? NULL : object->message;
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

static const char *demangle(struct arena *arena, const char *name)
{
	const char *suffix = strchrnul(name, '@');
	char *mangled __autofree = xstrndup(name, suffix - name);
	/* Rust first: its older names are also well-formed C++ ones. */
	char *plain __autofree =
		rust_demangle(mangled, DMGL_NO_OPTS) ?: cplus_demangle_v3(mangled, DMGL_NO_OPTS);

	return plain ? printable(arena, arena__printf(arena, "%s%s", plain, suffix)) : name;
}

const char *object__symbol_name(struct object *object, const struct symbol *symbol)
{
	struct object_cache *cache = object->cache;
	const char *name = symbol->name;

	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return name;
	pthread_mutex_lock(&cache->lock);
	name = u64map__get_pointer(&cache->shown_names, (uintptr_t)symbol);
	if (!name) {
		name = demangle(&cache->arena, symbol->name);
		u64map__set_pointer(&cache->shown_names, (uintptr_t)symbol, name);
	}
	pthread_mutex_unlock(&cache->lock);
	return name;
}
