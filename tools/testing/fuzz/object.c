// SPDX-License-Identifier: GPL-2.0-only
/*
 * Any bytes as a program, a kernel and a module: ELF, decompression, relocation and DWARF, through
 * the engine. `scripts/make-object-seeds FOLDER` writes small files of each kind to start from.
 */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/annotate-data.h"
#include "util/dwarf/lines.h"

#define MAX_FUNCTIONS 16
#define WINDOW_SIZE 24
#define RESIZE_ONE_IN 16

/* What util/access.h and util/types/data-type.h promise the views. */
static void check_access(const struct typed_access *access)
{
	const struct data_type *type = access->type;

	assert(type->nr_members && type->name);
	assert(access->member < type->nr_members && access->last_member < type->nr_members);
	for (u32 i = 0; i < type->nr_members; i++) {
		const struct data_member *member = &type->members[i];

		assert(member->name && member->type_name);
		assert(member->end > i && member->end <= type->nr_members);
		assert(i ? member->parent < i : !member->parent);
	}
}

static void analyse(struct type_engine *engine, struct object *object,
		    const struct symbol *function)
{
	struct object_address code = { object, function->address };
	struct function_accesses accesses = type_engine__function(engine, code);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct type_query query = { .code = code };
	struct typed_access answer;
	unsigned int line;

	assert(object__symbol_name(object, function));
	for (size_t i = 0; i < accesses.len; i++)
		check_access(&accesses.items[i]);
	if (accesses.len)
		query.code.address = accesses.items[accesses.len - 1].address;
	type_engine__explain(engine, &query, &text);
	query.skid = SKID_TIMER;
	type_engine__resolve_one(engine, &query, &answer);
	check_access(&answer);
	type_engine__find_declaration(engine, answer.type, &line);
}

static void read_as(const char *path, enum object_kind kind)
{
	struct object *object = object__open(&(struct object_request){ .path = path, .kind = kind },
					     &(struct object_search){ .vmlinux = path });
	struct type_engine *engine =
		type_engine__create(&(struct type_engine_options){ .nr_threads = 1 });
	struct source_lines lines = { 0 };
	size_t count;
	const struct symbol *functions = object__functions(object, &count);
	struct source_line line;

	for (size_t i = 0; i < MIN(count, MAX_FUNCTIONS); i++) {
		analyse(engine, object, &functions[i]);
		source_lines__find(&lines, object, functions[i].address, &line);
	}
	type_engine__destroy(engine);
	source_lines__deinit(&lines);
	object__close(object);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = memfd_create("input", 0);
	char *path __autofree = xasprintf("/proc/self/fd/%d", fd);
	ssize_t written = write(fd, data, size);

	assert(written == (ssize_t)size);
	read_as(path, hash__add_bytes(0, data, size) % 2 ? OBJECT_KERNEL : OBJECT_USER);
	read_as(path, OBJECT_MODULE);
	close(fd);
	return 0;
}

size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t max_size);

/* Moving a file's bytes breaks every offset in it, so mostly change a few where they are. */
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t max_size, unsigned int seed)
{
	if (size <= WINDOW_SIZE || seed % RESIZE_ONE_IN == 0)
		return LLVMFuzzerMutate(data, size, max_size);
	LLVMFuzzerMutate(data + seed / RESIZE_ONE_IN % (size - WINDOW_SIZE), WINDOW_SIZE,
			 WINDOW_SIZE);
	return size;
}
