// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/reader.h"

#include <string.h>

#include "lib/printable.h"
#include "util/btf/callers.h"
#include "util/btf/functions.h"
#include "util/btf/types.h"

#define COLD_SUFFIX ".cold"
/* BTF has no units. Work is shared out by so many bytes of code instead. */
#define BYTES_PER_UNIT (64 << 10)
/* Of the functions in a file that only the user vouches for, this percent must be in the object. */
#define LEAST_FUNCTIONS_FOUND 90

struct btf_reader {
	struct debug_reader base;
	struct btf_program *program;
	struct btf_types types;
	struct call_index calls;
	struct u64map unknown_functions; /* symbol -> its empty prototype */
	struct u64map symbols; /* the prototype of a function that was entered -> symbol */
};

struct btf_program {
	struct debug_program base;
	struct object *object;
	struct btf_file *file;
	bool owns_file; /* all but the kernel do */
	bool is_from_gcc;
	struct btf_functions functions;
	unsigned int nr_readers;
	struct btf_reader readers[];
};

#define btf_of(base) ((struct btf_reader *)(base))

static void close_program(struct debug_program *base)
{
	struct btf_program *program = (struct btf_program *)base;

	for (unsigned int i = 0; i < program->nr_readers; i++) {
		btf_types__deinit(&program->readers[i].types);
		call_index__deinit(&program->readers[i].calls);
		u64map__deinit(&program->readers[i].unknown_functions);
		u64map__deinit(&program->readers[i].symbols);
	}
	btf_functions__deinit(&program->functions);
	if (program->owns_file)
		btf_file__close(program->file);
	free(program);
}

static struct debug_reader *reader_of(struct debug_program *base, unsigned int worker)
{
	return &((struct btf_program *)base)->readers[worker].base;
}

static u64 unit_of(const struct debug_program *base __maybe_unused, u64 address)
{
	return address / BYTES_PER_UNIT + 1;
}

static struct type *prototype_of(struct btf_reader *reader, const struct symbol *symbol)
{
	u32 id = btf_functions__id_of(&reader->program->functions, symbol);
	struct type *prototype = id ? btf_types__get(&reader->types, id) : NULL;

	if (prototype && !symbol->is_global && !symbol->is_weak && !reader->program->is_from_gcc)
		prototype->has_custom_convention = true;
	return prototype;
}

/* GCC moves the unlikely blocks of `f` to `f.cold`. Gives the other of the two, or NULL. */
static const struct symbol *other_part(const struct btf_functions *functions,
				       const struct symbol *symbol)
{
	const char *suffix = strstr(symbol->name, COLD_SUFFIX);
	char *name __autofree = suffix ? xstrndup(symbol->name, suffix - symbol->name) :
					 xasprintf("%s" COLD_SUFFIX, symbol->name);
	const struct symbol *itself, *other;

	btf_functions__find(functions, symbol->name, &itself);
	btf_functions__find(functions, name, &other);
	return itself ? other : NULL;
}

static struct address_range range_of(const struct symbol *symbol)
{
	return (struct address_range){ symbol->address, symbol->address + symbol->size };
}

static enum failure enter(struct debug_reader *base, u64 address, struct debug_function *function)
{
	struct btf_reader *reader = btf_of(base);
	const struct symbol *symbol = object__find_function(reader->program->object, address);
	const struct symbol *other =
		symbol ? other_part(&reader->program->functions, symbol) : NULL;

	if (!symbol)
		return FAILURE_NO_UNIT;
	vec__push(&function->ranges,
		  range_of(other && other->address < symbol->address ? other : symbol));
	if (other)
		vec__push(&function->ranges,
			  range_of(other->address < symbol->address ? symbol : other));
	if (other && strstr(symbol->name, COLD_SUFFIX))
		symbol = other;
	function->entry = symbol->address;
	function->has_no_variables = function->keeps_convention = true;
	function->prototype =
		prototype_of(reader, symbol) ?:
			u64map__get_pointer(&reader->unknown_functions, (uintptr_t)symbol);
	if (!function->prototype) {
		function->prototype = btf_types__unknown_function(&reader->types);
		u64map__set_pointer(&reader->unknown_functions, (uintptr_t)symbol,
				    function->prototype);
	}
	u64map__set_pointer(&reader->symbols, (uintptr_t)function->prototype, symbol);
	return FAILURE_ONLY_BTF;
}

/* All of it was checked when it was opened. */
static int check(struct debug_reader *base __maybe_unused, struct error *error __maybe_unused)
{
	return 0;
}

/* BTF does not say what a function's source mentions. */
static void scopes(struct debug_reader *base __maybe_unused,
		   const struct debug_function *function __maybe_unused,
		   struct source_scopes *found __maybe_unused)
{
}

/* Nor where parameters are, so the prototype is all there is to go by. */
static bool parameters_at(struct debug_reader *base __maybe_unused, u64 address __maybe_unused,
			  struct debug_function *function __maybe_unused)
{
	return false;
}

/* Among all the structs of a program, one that fits would do so by chance. */
static void headers(struct debug_reader *base __maybe_unused,
		    struct embeddings *found __maybe_unused)
{
}

/* Likewise, an array somewhere in a program says nothing of this function. */
static bool has_array(struct debug_reader *base __maybe_unused, struct type *element __maybe_unused)
{
	return false;
}

/* The types of one function live on through the next, so any may be looked at. */
static bool is_in_unit(const struct debug_reader *base __maybe_unused, u64 address __maybe_unused)
{
	return true;
}

static size_t callers(struct debug_reader *base, struct type *prototype, u64 *return_addresses,
		      size_t limit)
{
	struct btf_reader *reader = btf_of(base);
	const struct symbol *symbol = u64map__get_pointer(&reader->symbols, (uintptr_t)prototype);

	return symbol ? call_index__find(&reader->calls, reader->program->object, symbol,
					 return_addresses, limit) :
			0;
}

static struct type *prototype_at(struct debug_reader *base, u64 address)
{
	return prototype_of(btf_of(base),
			    object__find_function(btf_of(base)->program->object, address));
}

static struct type *find_type(struct btf_reader *reader, u8 kind, const char *name)
{
	u32 id = btf_file__find(reader->program->file, kind, name);

	return id ? btf_types__get(&reader->types, id) : NULL;
}

static struct type *prototype_named(struct debug_reader *base, const char *name)
{
	const struct symbol *symbol;

	if (btf_functions__find(&btf_of(base)->program->functions, name, &symbol))
		return prototype_of(btf_of(base), symbol);
	return find_type(btf_of(base), BTF_KIND_FUNC, name);
}

static struct type *global_named(struct debug_reader *base, const char *name)
{
	struct type *type = find_type(btf_of(base), BTF_KIND_VAR, name);

	return type ? type__complete(type) : NULL;
}

/*
 * A variable is tied to its symbol by name. A kernel's BTF has only the per-CPU ones, so an
 * ordinary static variable that shares the name of one must not get its type.
 */
static bool global_at(struct debug_reader *base, u64 address, bool is_thread_local,
		      struct global_variable *global)
{
	struct object *object = btf_of(base)->program->object;
	const struct object_traits *traits = object__traits(object);
	const struct symbol *symbol = is_thread_local ? object__find_thread_local(object, address) :
							object__find_variable(object, address);
	struct type *type = symbol ? global_named(base, symbol->name) : NULL;

	if (!type || (!symbol->is_import &&
		      btf_file__is_per_cpu(btf_of(base)->program->file, symbol->name) !=
			      (address - traits->per_cpu_start < traits->per_cpu_size)))
		return false;
	*global = (struct global_variable){ symbol->address, symbol->name, type };
	return address - symbol->address < (u64)type__size(type) || type__is_open_ended(type);
}

static struct type *struct_named(struct debug_reader *base, const char *name)
{
	return find_type(btf_of(base), BTF_KIND_STRUCT, name);
}

/* With no units, these are the holders in the whole program. */
static void embeddings(struct debug_reader *base, struct type *inner, struct embeddings *found)
{
	struct btf_reader *reader = btf_of(base);
	struct btf_ids holders = { 0 };

	btf_file__referrers(reader->program->file, inner->bare->origin, BTF_HOLDS,
			    MAX_ENCLOSING_TYPES, &holders);
	vec__for_each(id, &holders) {
		struct type *outer = btf_types__get(&reader->types, *id);

		for_each_member(member, outer) {
			if (member->type->bare == inner->bare)
				vec__push(found, (struct embedding){ outer, member->offset });
		}
	}
	vec__deinit(&holders);
}

static const struct debuginfo_ops btf_ops = {
	.close = close_program,
	.reader = reader_of,
	.unit_of = unit_of,
	.enter = enter,
	.check = check,
	.scopes = scopes,
	.parameters_at = parameters_at,
	.headers = headers,
	.has_array = has_array,
	.is_in_unit = is_in_unit,
	.callers = callers,
	.prototype_at = prototype_at,
	.prototype_named = prototype_named,
	.global_at = global_at,
	.global_named = global_named,
	.visible_struct = struct_named,
	.struct_named = struct_named,
	.embeddings = embeddings,
};

static bool has_functions_of(const struct object *object, const struct btf_file *file)
{
	struct btf_functions functions;
	u64 listed = 0, found = 0;

	btf_functions__init(&functions, object, file);
	for (u32 id = 1; id < btf__type_cnt(file->btf); id++) {
		const struct btf_type *type = btf_file__type(file, id);
		const struct symbol *symbol;

		if (!btf_is_func(type) || btf_vlen(type) == BTF_FUNC_EXTERN)
			continue;
		listed++;
		found += btf_functions__find(&functions, btf_file__name(file, type->name_off),
					     &symbol);
	}
	btf_functions__deinit(&functions);
	return found && found * 100 >= listed * LEAST_FUNCTIONS_FOUND;
}

static const struct btf_file *kernel_file(struct kernel_btf *kernel, const struct object *asker);

/* NULL, with an empty message, if the object has none. */
static struct btf_file *open_file(const struct object *object, struct kernel_btf *kernel,
				  struct error *error)
{
	struct btf_bytes bytes __cleanup(btf_bytes__deinit) = { 0 };
	const struct btf_file *base = NULL;
	int found = object__find_btf(object, &bytes, error);
	struct btf_file *file;

	if (!found)
		error->message[0] = '\0';
	if (found <= 0)
		return NULL;
	if (object__traits(object)->kind == OBJECT_MODULE && btf_file__needs_base(&bytes)) {
		base = kernel_file(kernel, object);
		if (!base) {
			error__format(error, "its BTF builds on the kernel's: %s",
				      kernel->error.message[0] ?
					      kernel->error.message :
					      "that was not found; name it with --btf");
			return NULL;
		}
	}
	file = btf_file__open(&bytes, base, error);
	if (!file)
		error__format(error, "cannot read the BTF in %s: %s; rebuild or reinstall it",
			      bytes.path, error->message);
	if (!file || !bytes.is_unproven || has_functions_of(object, file))
		return file;
	error__format(error, "--btf %s describes other functions than it has", bytes.path);
	btf_file__close(file);
	return NULL;
}

/* `asker` is the kernel or one of its modules. */
static const struct btf_file *kernel_file(struct kernel_btf *kernel, const struct object *asker)
{
	struct object *opened = NULL;

	if (kernel->is_sought)
		return kernel->file;
	kernel->is_sought = true;
	if (!kernel->object)
		opened = object__open_kernel_of(asker);
	kernel->file = open_file(kernel->object ?: opened, kernel, &kernel->error);
	object__close(opened);
	return kernel->file;
}

void kernel_btf__deinit(struct kernel_btf *kernel)
{
	btf_file__close(kernel->file);
}

struct debug_program *btf_program__open(struct object *object, struct kernel_btf *kernel,
					unsigned int nr_workers, struct error *error)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };
	/* A second kernel, as in `diff`, has its own. So has one that a module asked for first. */
	bool shares = object == kernel->object && !kernel->is_sought;
	struct btf_program *program;
	struct btf_file *file;

	if (shares) {
		kernel_file(kernel, object);
		*error = kernel->error;
	}
	file = shares ? kernel->file : open_file(object, kernel, error);
	if (!file) {
		error__format(error, "%s", printable(&arena, error->message));
		return NULL;
	}
	program = xcalloc(1, sizeof(*program) + nr_workers * sizeof(program->readers[0]));
	*program = (struct btf_program){ { &btf_ops },
					 object,
					 file,
					 !shares,
					 object__is_from_gcc(object),
					 .nr_readers = nr_workers };
	btf_functions__init(&program->functions, object, file);
	for (unsigned int i = 0; i < nr_workers; i++)
		program->readers[i] = (struct btf_reader){ .base.ops = &btf_ops,
							   .program = program,
							   .types.file = file };
	return &program->base;
}
