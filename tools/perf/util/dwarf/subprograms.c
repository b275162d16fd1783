// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/subprograms.h"

/*
 * Whether a range of a function can be the code of `symbol`. It is not if the linker dropped the
 * function and left its range counting from 0, as gold does, or if a tool has moved the code since.
 */
static bool is_code_of(struct addressed_die *range, const struct symbol *symbol)
{
	u64 end = symbol->address + symbol->size;
	struct attributes attributes;
	const char *name;

	if (range->low - symbol->address > MAX_PATCHABLE_BYTES || range->high > end)
		return false;
	if (range->high == end)
		return true;
	/* A symbol may take in padding or a table after the code. Then the name must agree. */
	die__read_inherited(&range->die, &attributes);
	name = attributes__symbol_name(&attributes);
	return name && strstr(symbol->name, name);
}

static struct addressed_die *find_function(struct address_index *index, u64 address,
					   const struct symbol *symbol, bool *is_contradicted)
{
	struct addressed_die *range;
	bool overlaps = false;

	/* A label has no size of its own to compare. */
	if (!symbol || symbol->is_label)
		return address_index__find(index, address);
	range = sorted__floor(index->items, index->len, low, symbol->address + symbol->size - 1);
	for (size_t left = range ? range - index->items + 1 : 0; left--;) {
		range = &index->items[left];
		if (is_code_of(range, symbol)) {
			*is_contradicted = false;
			return range->low <= address && address < range->high ? range : NULL;
		}
		overlaps |= range->high > symbol->address;
		if (range->low < symbol->address)
			break;
	}
	*is_contradicted = overlaps;
	return NULL;
}

/* Nested functions take a walk of the whole unit to find, so they are tried last. */
struct addressed_die *unit__find_function(struct unit *unit, u64 address, bool *is_contradicted)
{
	const struct symbol *symbol = object__find_function(unit->cache->object, address);

	return find_function(&unit__with(unit, UNIT_FUNCTIONS)->functions, address, symbol, is_contradicted) ?:
		       find_function(
			       &unit__with(unit, UNIT_LOCAL_ENTRIES | UNIT_FUNCTIONS)->functions,
			       address, symbol, is_contradicted);
}

/* Of the type at the end of any pointers and arrays; if that has no name, of its typedef. */
static u64 hash_type_of(struct unit *unit, struct die *die)
{
	struct attributes attributes;
	struct die type, innermost;

	die__read_inherited(die, &attributes);
	if (!attributes__die(&attributes, ATTR_TYPE, &type))
		return 0;
	innermost = type;
	if (!die__go_to_innermost_type(&innermost))
		return 0;
	if (die__name(&innermost))
		type = innermost;
	for (int i = 0; i < TYPE_MAX_DEPTH && !die__name(&type); i++)
		die__follow(&type, DW_AT_type, &type);
	return hash__add_string(0, unit__qualified_name(unit, &type));
}

/* A sum, so that it does not matter how the variables are divided among blocks. */
static u64 hash_variables(struct unit *unit, struct die *scope, bool with_inlined,
			  unsigned int depth)
{
	u64 hash = 0, nr_parameters = 0;
	struct die child;

	for_each_child(child, scope) {
		int tag = die__tag(&child);

		if (tag == DW_TAG_formal_parameter || tag == DW_TAG_variable)
			hash += hash__add(tag == DW_TAG_variable ? 0 : ++nr_parameters,
					  hash_type_of(unit, &child));
		else if (depth < MAX_FUNCTION_SCOPE_DEPTH &&
			 (tag == DW_TAG_lexical_block ||
			  (with_inlined && tag == DW_TAG_inlined_subroutine)))
			hash += hash_variables(unit, &child, with_inlined, depth + 1);
	}
	return hash;
}

u64 unit__hash_types(struct unit *unit, struct die *function, bool with_inlined)
{
	return hash__add(hash_type_of(unit, function),
			 hash_variables(unit, function, with_inlined, 0)) |
	       2;
}
