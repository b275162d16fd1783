// SPDX-License-Identifier: GPL-2.0-only
/* Open an object, by the steps that internal.h lists, and close it. */
#include <stdio.h>

#include "lib/printable.h"
#include "util/object/kernel-code.h"
#include "util/object/dwarf-image.h"
#include "util/object/kernel.h"
#include "util/object/unpack.h"

static const char *keep(struct object *object, const char *text)
{
	return text && *text ? arena__strdup(&object->arena, text) : NULL;
}

static void keep_request(struct object *object, const struct object_request *request,
			 const struct object_search *search)
{
	const char *home = getenv("HOME"), *symfs = search->symfs ?: "";

	object->request = *request;
	object->request.path = keep(object, request->path) ?: "";
	object->request.kernel_release = keep(object, request->kernel_release);
	object->request.kcore = keep(object, request->kcore);
	object->request.machine = keep(object, request->machine);
	object->search.symfs = arena__printf(&object->arena, "%.*s",
					     symfs__parse(symfs, &object->symfs_is_flat), symfs);
	object->search.vmlinux = keep(object, search->vmlinux);
	object->search.kallsyms = keep(object, search->kallsyms);
	object->search.btf = keep(object, search->btf);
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
	}
	/* Last: where symbols point at function descriptors, those must be relocated by now. */
	if (!binary->is_memory)
		object__load_elf_symbols(object);
	if (object->request.kind == OBJECT_KERNEL)
		kernel_code__name_if_stripped(object);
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
	if (request->is_ksymbol) {
		object__load_ksymbol(object);
		return object;
	}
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
	if (object->cache->attachment)
		object->cache->attachment->release(object->cache->attachment);
	unpacking__destroy(object->dwz_unpacking);
	unpacking__destroy(object->unpacking);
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
	vec__deinit(&object->cache->watched);
	arena__deinit(&object->cache->arena);
	pthread_mutex_destroy(&object->cache->lock);
	arena__deinit(&object->arena);
	free(object);
}
