// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/die.h"

#include <gelf.h>

void die_units__deinit(struct die_units *units)
{
	for (size_t i = 0; i < units->tables.capacity; i++) {
		if (units->tables.entries[i].value)
			abbreviations__clear((void *)(uintptr_t)units->tables.entries[i].value);
	}
	u64map__deinit(&units->tables);
	u64map__deinit(&units->sections);
	u64map__deinit(&units->source_files);
	u64map__deinit(&units->by_cu);
	arena__deinit(&units->arena);
}

void die_unit__trim(const struct die_unit *unit)
{
	if (!unit->abbreviations->is_shared)
		abbreviations__clear(unit->abbreviations);
}

static struct cursor find_section(Elf *elf, const char *name)
{
	bool big_endian = elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB;
	Elf_Scn *section = NULL;
	size_t names;

	while (elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section))) {
		GElf_Shdr header;
		/* libdw passes over the sections in groups, which only an unlinked file has. */
		const char *found =
			gelf_getshdr(section, &header) && !(header.sh_flags & SHF_GROUP) ?
				elf_strptr(elf, names, header.sh_name) :
				NULL;
		Elf_Data *data =
			found && strcmp(found, name) == 0 ? elf_getdata(section, NULL) : NULL;

		if (data && data->d_size)
			return cursor__over(data->d_buf, data->d_size, big_endian);
	}
	return cursor__over(NULL, 0, big_endian);
}

struct cursor die_unit__section(const struct die_unit *unit, const char *name)
{
	Dwarf *file = dwarf_cu_getdwarf(unit->cu);
	u64 key = hash__add_string(hash__add(0, (uintptr_t)file), name);
	struct cursor *section = u64map__get_pointer(&unit->all->sections, key);

	if (!section) {
		section = arena__new(&unit->all->arena, struct cursor);
		*section = find_section(dwarf_getelf(file), name);
		u64map__set_pointer(&unit->all->sections, key, section);
	}
	return *section;
}

/* dwz and some linkers let many units share a table. */
static struct abbreviations *find_table(struct die_units *units, struct cursor section,
					Dwarf_Off offset, struct unit_encoding encoding)
{
	u64 key = hash__add_bytes(hash__add((uintptr_t)section.start, offset), &encoding,
				  sizeof(encoding));
	struct abbreviations *table = u64map__get_pointer(&units->tables, key);

	if (table) {
		table->is_shared = true;
		return table;
	}
	table = arena__new(&units->arena, struct abbreviations);
	cursor__seek(&section, offset);
	table->bytes = cursor__slice(&section, MIN(cursor__left(&section), UINT32_MAX));
	table->encoding = encoding;
	u64map__set_pointer(&units->tables, key, table);
	return table;
}

/* A unit that claims to be longer than its section is cut there, as by libdw. */
static const u8 *find_end(struct cursor section, Dwarf_Off offset)
{
	u64 length;

	cursor__seek(&section, offset);
	length = cursor__u32(&section);
	cursor__take(&section, length == DWARF64_MARK ? cursor__u64(&section) : length);
	return section.next;
}

const struct die_unit *die_units__find(struct die_units *units, Dwarf_CU *cu)
{
	static const char *const names[][2] = { { ".debug_info", ".debug_abbrev" },
						{ ".debug_info.dwo", ".debug_abbrev.dwo" },
						{ ".debug_types", ".debug_abbrev" },
						{ ".debug_types.dwo", ".debug_abbrev.dwo" } };
	struct die_unit *unit = u64map__get_pointer(&units->by_cu, (uintptr_t)cu);
	struct cursor table = cursor__over(NULL, 0, false);
	struct unit_encoding encoding;
	Dwarf_Off table_offset;
	Dwarf_Die top;

	if (unit)
		return unit;
	dwarf_cu_die(cu, &top, &encoding.version, &table_offset, &encoding.address_size,
		     &encoding.offset_size, NULL, NULL);
	unit = arena__new(&units->arena, struct die_unit);
	*unit = (struct die_unit){ .start = (const u8 *)top.addr - dwarf_cuoffset(&top),
				   .offset = dwarf_dieoffset(&top) - dwarf_cuoffset(&top),
				   .cu = cu,
				   .all = units };
	unit->end = unit->start;
	for (size_t i = 0; i < ARRAY_SIZE(names) && unit->end == unit->start; i++) {
		struct cursor section = die_unit__section(unit, names[i][0]);

		if ((uintptr_t)section.start + unit->offset == (uintptr_t)unit->start) {
			unit->end = find_end(section, unit->offset);
			table = die_unit__section(unit, names[i][1]);
		}
	}
	unit->strings = die_unit__section(unit, ".debug_str");
	if (cursor__left(&unit->strings) && unit->strings.end[-1])
		unit->strings.end = unit->strings.start;
	unit->abbreviations = find_table(units, table, table_offset, encoding);
	u64map__set_pointer(&units->by_cu, (uintptr_t)cu, unit);
	return unit;
}

struct die die__top(const struct die *die)
{
	Dwarf_Die top;

	dwarf_cu_die(die->unit->cu, &top, NULL, NULL, NULL, NULL, NULL, NULL);
	return (struct die){ top.addr, die->unit };
}

const struct abbreviation *die__decode_any(const struct die *die, const u8 **values)
{
	const struct abbreviation *abbreviation;
	struct cursor bytes;

	*values = NULL;
	if (!die->unit || die->addr >= die->unit->end)
		return NULL;
	bytes = cursor__over(die->addr, die->unit->end - die->addr, false);
	abbreviation = abbreviations__find(die->unit->abbreviations, cursor__uleb128(&bytes));
	*values = bytes.next;
	return bytes.overrun ? NULL : abbreviation;
}

static __always_inline void skip_value(struct cursor *values, u64 form)
{
	switch (form) {
	case DW_FORM_string:
		cursor__string(values);
		break;
	case DW_FORM_exprloc:
	case DW_FORM_block:
		cursor__take(values, cursor__uleb128(values));
		break;
	case DW_FORM_block1:
		cursor__take(values, cursor__u8(values));
		break;
	case DW_FORM_block2:
		cursor__take(values, cursor__u16(values));
		break;
	case DW_FORM_block4:
		cursor__take(values, cursor__u32(values));
		break;
	case DW_FORM_sdata:
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_addrx:
	case DW_FORM_strx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		cursor__uleb128(values);
		break;
	default:
		cursor__take(values, UINT64_MAX);
	}
}

u64 die_unit__measure(const struct die_unit *unit, Dwarf_Attribute *attribute)
{
	struct cursor value = { attribute->valp, attribute->valp, unit->end,
				unit->abbreviations->bytes.big_endian, false };
	u8 size = SIZE_VARIES;

	if (attribute->form == DW_FORM_indirect) {
		attribute->form = cursor__uleb128(&value);
		attribute->valp = (u8 *)value.next;
		if (attribute->form != DW_FORM_implicit_const)
			size = form__size(attribute->form, unit->abbreviations->encoding);
	}
	if (size == SIZE_VARIES)
		skip_value(&value, attribute->form);
	else
		cursor__take(&value, size);
	return value.overrun ? UINT64_MAX : cursor__offset(&value);
}

Dwarf_Attribute *die__attribute(const struct die *die, unsigned int name, Dwarf_Attribute *found)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);
	struct attribute_reader reader;

	if (!abbreviation || !abbreviation__may_have(abbreviation, name))
		return NULL;
	/* Go straight to it, or to the last value before it whose place is known. */
	reader = abbreviation__attributes(abbreviation, die->unit, values);
	while (reader.end - reader.next > 1 && reader.next->name != name &&
	       reader.next[1].at != SIZE_VARIES)
		reader.next++;
	if (reader.next == reader.end || reader.next->at > die->unit->end - values)
		return NULL;
	reader.value += reader.next->at;
	while (attribute_reader__next(&reader, found)) {
		if (found->code == name)
			return found;
	}
	return NULL;
}

bool die_unit__follow_any(const struct die_unit *near, Dwarf_Attribute *reference, struct die *to)
{
	Dwarf_Die found;

	if (!dwarf_formref_die(reference, &found))
		return false;
	*to = found.cu == near->cu ? (struct die){ found.addr, near } :
				     die__from_libdw(near->all, &found);
	return true;
}

static const u8 *skip_varying_values(const struct die_unit *unit,
				     const struct abbreviation *abbreviation, const u8 *values)
{
	struct attribute_reader reader = abbreviation__attributes(abbreviation, unit, values);
	Dwarf_Attribute attribute;

	while (attribute_reader__next(&reader, &attribute))
		;
	return reader.value;
}

/* Where an entry's values end; NULL if that is past its unit. */
static __always_inline const u8 *
skip_values(const struct die_unit *unit, const struct abbreviation *abbreviation, const u8 *values)
{
	if (abbreviation->size == SIZE_VARIES)
		return skip_varying_values(unit, abbreviation, values);
	return abbreviation->size <= unit->end - values ? values + abbreviation->size : NULL;
}

/* Where the DW_AT_sibling of an entry that has one leads; NULL if that is not ahead in its unit. */
static __always_inline const u8 *
find_sibling(const struct die *die, const struct abbreviation *abbreviation, const u8 *values)
{
	Dwarf_Attribute reference;
	struct die sibling;
	bool is_found;

	if (abbreviation->sibling_at != SIZE_VARIES)
		is_found =
			die_unit__follow_at(die->unit, values, abbreviation->sibling_at, &sibling);
	else
		is_found = die__attribute(die, DW_AT_sibling, &reference) &&
			   die_unit__follow(die->unit, &reference, &sibling);
	return is_found && sibling.unit == die->unit && sibling.addr > values ? sibling.addr : NULL;
}

enum walk_step die__first_child(const struct die *parent, struct die *child)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(parent, &values);

	if (!abbreviation)
		return WALK_DAMAGED;
	*child = (struct die){ NULL, parent->unit };
	if (!abbreviation->has_children)
		return WALK_ENDED;
	values = skip_values(child->unit, abbreviation, values);
	return values ? die__arrive(child, values) : WALK_DAMAGED;
}

enum walk_step die__next_sibling_any(struct die *die)
{
	const struct die_unit *unit = die->unit;
	const u8 *at = die->addr;
	size_t depth = 0;

	if (unit && at == unit->all->walked)
		return die__arrive(die, unit->all->walked_to + 1);
	do {
		struct die entry = { at, unit };
		const u8 *values;
		const struct abbreviation *abbreviation = die__decode(&entry, &values);

		if (!abbreviation)
			return WALK_DAMAGED;
		if (abbreviation->names[0] & BIT(DW_AT_sibling)) {
			at = find_sibling(&entry, abbreviation, values);
		} else {
			at = skip_values(unit, abbreviation, values);
			depth += abbreviation->has_children;
		}
		if (!at)
			return WALK_DAMAGED;
		for (; depth && at < unit->end && !*at; at++)
			depth--;
		/* Some producers leave out the marks at the end of a unit. */
	} while (depth && at < unit->end);
	return die__arrive(die, at);
}
