// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/functions.h"

#include "util/object/dwarf-image.h"

static void add_name(struct btf_functions *functions, const char *name, size_t index)
{
	u64 key = hash__add_string(0, name), known = u64map__get(&functions->by_name, key);

	u64map__set(&functions->by_name, key, known && known != index + 1 ? UINT64_MAX : index + 1);
}

/* The index of the function that has another name here, or `count`. */
static size_t index_of_alias(const struct btf_functions *functions, const struct symbol *alias)
{
	const struct symbol *symbol = alias->is_label ?
					      NULL :
					      sorted__floor(functions->symbols, functions->count,
							    address, alias->address);

	return symbol && symbol->address == alias->address ? (size_t)(symbol - functions->symbols) :
							     functions->count;
}

static u32 id_of_name(const struct btf_functions *functions, const struct btf_file *file,
		      const char *name)
{
	const struct symbol *symbol;

	btf_functions__find(functions, name, &symbol);
	return symbol ? btf_file__find(file, BTF_KIND_FUNC, name) : 0;
}

void btf_functions__init(struct btf_functions *functions, const struct object *object,
			 const struct btf_file *file)
{
	size_t nr_aliases;
	const struct symbol *aliases = object__other_symbols(object, &nr_aliases);
	u32 first_own = file->base ? btf__type_cnt(file->base->btf) : 0;
	bool *is_folded __autofree = NULL;

	*functions = (struct btf_functions){ 0 };
	functions->symbols = object__functions(object, &functions->count);
	functions->ids = xcalloc(functions->count + 1, sizeof(*functions->ids));
	is_folded = xcalloc(functions->count + 1, sizeof(*is_folded));
	for (size_t i = 0; i < functions->count; i++)
		add_name(functions, functions->symbols[i].name, i);
	for (size_t i = 0; i < nr_aliases; i++) {
		if (index_of_alias(functions, &aliases[i]) < functions->count)
			add_name(functions, aliases[i].name,
				 index_of_alias(functions, &aliases[i]));
	}
	for (size_t i = 0; i < functions->count; i++)
		functions->ids[i] = id_of_name(functions, file, functions->symbols[i].name);
	for (size_t i = 0; i < nr_aliases; i++) {
		size_t index = index_of_alias(functions, &aliases[i]);
		u32 id =
			index < functions->count ? id_of_name(functions, file, aliases[i].name) : 0;

		functions->ids[index] = functions->ids[index] ?: id;
		is_folded[index] |=
			id && !btf_file__have_same_prototype(file, id, functions->ids[index]);
	}
	/* A module's own function may have the name of another one in the kernel. */
	for (size_t i = 0; i < functions->count; i++) {
		if (is_folded[i] ||
		    (functions->ids[i] < first_own && !functions->symbols[i].is_import))
			functions->ids[i] = 0;
	}
}

void btf_functions__deinit(struct btf_functions *functions)
{
	free(functions->ids);
	u64map__deinit(&functions->by_name);
}

u32 btf_functions__id_of(const struct btf_functions *functions, const struct symbol *symbol)
{
	const struct symbol *own = symbol ? sorted__floor(functions->symbols, functions->count,
							  address, symbol->address) :
					    NULL;

	return own && own == symbol ? functions->ids[own - functions->symbols] : 0;
}

bool btf_functions__find(const struct btf_functions *functions, const char *name,
			 const struct symbol **symbol)
{
	u64 number = u64map__get(&functions->by_name, hash__add_string(0, name));

	*symbol = number && number <= functions->count ? &functions->symbols[number - 1] : NULL;
	return number;
}
