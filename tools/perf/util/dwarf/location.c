// SPDX-License-Identifier: GPL-2.0-only
/*
 * Location lists and expressions.
 *
 * These are parsed here, not by dwarf_getlocations(): that drops the rest of a list at an opcode
 * that it does not know, and keeps every expression in a tree for as long as the file is open.
 */
#include "util/dwarf/internal.h"

#include <elfutils/version.h>
#include <gelf.h>

#define EXPRESSION_STACK_SIZE 4
#define LISTS_HEADER_SIZE(offset_size) ((offset_size) == 4 ? 12 : 20)

struct operand {
	struct location place; /* only where it is */
	bool is_constant;      /* then it is `place.offset` */
};

struct expression {
	struct unit *unit;
	const struct location *frame_base;
	struct cursor bytes;
	struct operand stack[EXPRESSION_STACK_SIZE];
	unsigned int depth;
	bool is_value, is_thread_local;
};

static struct cursor section_named(struct unit *unit, Dwarf_Die *die, const char *name)
{
	Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(die->cu));
	bool big_endian = unit->reader->arch->big_endian;
	Elf_Scn *section = NULL;
	size_t names;

	while (elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section))) {
		GElf_Shdr header;
		const char *found = gelf_getshdr(section, &header) ?
					    elf_strptr(elf, names, header.sh_name) :
					    NULL;
		Elf_Data *data =
			found && strcmp(found, name) == 0 ? elf_getdata(section, NULL) : NULL;

		if (data)
			return cursor__over(data->d_buf, data->d_size, big_endian);
	}
	return cursor__over(NULL, 0, big_endian);
}

static u64 read_offset(struct unit *unit, Dwarf_Attribute *attribute)
{
	struct cursor value =
		cursor__over(attribute->valp, unit->offset_size, unit->reader->arch->big_endian);

	return cursor__uint(&value, attribute->form == DW_FORM_data4 ? 4 : unit->offset_size);
}

static u64 skeleton_offset(struct unit *unit, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(&unit->skeleton, name, &attribute) &&
			       attribute.form == DW_FORM_sec_offset ?
		       read_offset(unit, &attribute) :
		       0;
}

static struct cursor rest_from(struct cursor section, u64 offset)
{
	cursor__seek(&section, offset);
	return cursor__slice(&section, cursor__left(&section));
}

void unit__find_sections(struct unit *unit)
{
	static const char *const list_sections[2][2] = {
		{ ".debug_loc", ".debug_loc.dwo" },
		{ ".debug_loclists", ".debug_loclists.dwo" },
	};
	Dwarf_Off in_package = 0;

	unit->offset_size = 4;
	dwarf_cu_info(unit->die.cu, &unit->version, NULL, NULL, NULL, NULL, NULL,
		      &unit->offset_size);
	unit->is_split = unit->die.cu != unit->skeleton.cu;
#if _ELFUTILS_PREREQ(0, 191)
	dwarf_cu_dwp_section_info(unit->die.cu, DW_SECT_LOCLISTS, &in_package, NULL);
#endif
	unit->lists = rest_from(
		section_named(unit, &unit->die, list_sections[unit->version >= 5][unit->is_split]),
		in_package);
	unit->addresses = rest_from(
		section_named(unit, &unit->skeleton, ".debug_addr"),
		skeleton_offset(unit, unit->version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base));
	unit->lists_base = unit->is_split ? LISTS_HEADER_SIZE(unit->offset_size) :
					    skeleton_offset(unit, DW_AT_loclists_base);
	if (dwarf_lowpc(&unit->skeleton, &unit->base_address))
		unit->base_address = 0;
}

static u64 read_indexed_address(struct unit *unit, struct cursor *bytes)
{
	struct cursor addresses = unit->addresses;

	cursor__seek(&addresses, cursor__uleb128(bytes) * POINTER_SIZE);
	return cursor__u64(&addresses);
}

static bool push(struct expression *expression, struct operand operand)
{
	if (expression->depth == EXPRESSION_STACK_SIZE)
		return false;
	expression->stack[expression->depth++] = operand;
	return true;
}

static bool push_constant(struct expression *expression, u64 value)
{
	return push(expression, (struct operand){ .place.offset = value, .is_constant = true });
}

static bool push_register(struct expression *expression, enum location_base base, u64 number,
			  s64 offset)
{
	u8 reg = expression->unit->reader->arch->dwarf_register(number);

	return push(expression,
		    (struct operand){ .place = { .base = base, .reg = reg, .offset = offset } });
}

static bool add_to_top(struct expression *expression, u64 amount)
{
	struct location *top;

	if (!expression->depth)
		return false;
	top = &expression->stack[expression->depth - 1].place;
	if (top->is_loaded)
		top->addend = top->addend + amount;
	else
		top->offset = top->offset + amount;
	return true;
}

static bool add_constant_operand(struct expression *expression, bool subtract)
{
	const struct operand *top;

	if (!expression->depth)
		return false;
	top = &expression->stack[--expression->depth];
	return top->is_constant &&
	       add_to_top(expression, subtract ? -(u64)top->place.offset : (u64)top->place.offset);
}

static bool dereference(struct expression *expression)
{
	struct operand *top;

	if (!expression->depth)
		return false;
	top = &expression->stack[expression->depth - 1];
	if (top->is_constant || top->place.is_loaded)
		return false;
	top->place.is_loaded = true;
	return true;
}

static bool push_entry_value(struct expression *expression)
{
	struct cursor inner =
		cursor__slice(&expression->bytes, cursor__uleb128(&expression->bytes));
	u8 opcode = cursor__u8(&inner);

	return opcode >= DW_OP_reg0 && opcode <= DW_OP_reg31 &&
	       push_register(expression, BASE_ENTRY_REGISTER, opcode - DW_OP_reg0, 0);
}

/* A piece with no place of its own: the pieces after it may still have one. */
static bool skip_operand(struct expression *expression, u64 size)
{
	expression->depth = 0;
	return cursor__take(&expression->bytes, size) != NULL;
}

/* Run one operation. False if it computes anything but a register or address plus a constant. */
static bool step(struct expression *expression, u8 opcode)
{
	struct cursor *bytes = &expression->bytes;
	u64 number;

	switch (opcode) {
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		expression->is_value = true;
		number = opcode == DW_OP_regx ? cursor__uleb128(bytes) : (u64)opcode - DW_OP_reg0;
		return push_register(expression, BASE_REGISTER, number, 0);
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_bregx:
		number = opcode == DW_OP_bregx ? cursor__uleb128(bytes) : (u64)opcode - DW_OP_breg0;
		return push_register(expression, BASE_REGISTER, number, cursor__sleb128(bytes));
	case DW_OP_fbreg:
		return expression->frame_base &&
		       push(expression, (struct operand){ .place = *expression->frame_base }) &&
		       add_to_top(expression, cursor__sleb128(bytes));
	case DW_OP_call_frame_cfa:
		return push(expression, (struct operand){ .place.base = BASE_FRAME });
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return push_entry_value(expression);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push_constant(expression, opcode - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_const8s:
		number = BIT((opcode - DW_OP_const1u) / 2);
		if ((opcode - DW_OP_const1u) % 2)
			return push_constant(expression,
					     sign_extend(cursor__uint(bytes, number), number * 8));
		return push_constant(expression, cursor__uint(bytes, number));
	case DW_OP_constu:
		return push_constant(expression, cursor__uleb128(bytes));
	case DW_OP_consts:
		return push_constant(expression, cursor__sleb128(bytes));
	case DW_OP_addr:
		return push_constant(expression, cursor__u64(bytes));
	case DW_OP_addrx:
	case DW_OP_constx:
	case DW_OP_GNU_addr_index:
	case DW_OP_GNU_const_index:
		return push_constant(expression, read_indexed_address(expression->unit, bytes));
	case DW_OP_plus_uconst:
		return add_to_top(expression, cursor__uleb128(bytes));
	case DW_OP_plus:
	case DW_OP_minus:
		return add_constant_operand(expression, opcode == DW_OP_minus);
	case DW_OP_deref:
		return dereference(expression);
	case DW_OP_stack_value:
		expression->is_value = true;
		return true;
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		expression->is_thread_local = true;
		return true;
	case DW_OP_GNU_uninit:
		return true;
	case DW_OP_implicit_value:
		return skip_operand(expression, cursor__uleb128(bytes));
	case DW_OP_implicit_pointer:
	case DW_OP_GNU_implicit_pointer:
		/* Its target is a variable with a location of its own. */
		number = skip_operand(expression, expression->unit->offset_size);
		cursor__sleb128(bytes);
		return number;
	default:
		return false;
	}
}

/* Run up to the end of the next piece, whose size is 0 if it is the whole variable. */
static bool run_piece(struct expression *expression, u64 *piece_size)
{
	expression->depth = 0;
	expression->is_value = false;
	*piece_size = 0;
	while (cursor__left(&expression->bytes)) {
		u8 opcode = cursor__u8(&expression->bytes);

		if (opcode == DW_OP_piece) {
			*piece_size = cursor__uleb128(&expression->bytes);
			break;
		}
		if (!step(expression, opcode))
			return false;
	}
	return !expression->bytes.overrun;
}

static void start_expression(struct expression *expression, struct unit *unit,
			     const struct location *frame_base, struct cursor bytes)
{
	/* Not an initializer: there are millions, and the stack needs no clearing. */
	expression->unit = unit;
	expression->frame_base = frame_base;
	expression->bytes = bytes;
	expression->is_thread_local = false;
}

static void add_pieces(struct unit *unit, struct cursor bytes, const struct location *frame_base,
		       struct location location, struct debug_function *function)
{
	enum type_kind kind = location.type->bare->kind;
	struct expression expression;
	u64 piece_size;

	start_expression(&expression, unit, frame_base, bytes);
	while (cursor__left(&expression.bytes) && run_piece(&expression, &piece_size)) {
		const struct operand *result = &expression.stack[0];
		/* An integer matters only where it is in memory. */
		bool is_useful =
			!expression.is_value || (kind != TYPE_INTEGER && kind != TYPE_FLOAT);

		if (expression.depth == 1 && !result->is_constant &&
		    result->place.reg != REG_NONE && is_useful) {
			location.base = result->place.base;
			location.reg = result->place.reg;
			location.offset = result->place.offset;
			location.addend = result->place.addend;
			location.is_loaded = result->place.is_loaded;
			location.is_value = expression.is_value;
			location.piece_size = piece_size;
			vec__push(&function->locations, location);
		}
		location.piece_offset += piece_size;
	}
}

struct list_reader {
	struct unit *unit;
	struct cursor bytes;
	u64 base;
};

enum list_entry {
	LIST_END,
	LIST_RANGE,
	LIST_BASE
};

static enum list_entry read_dwarf4_entry(struct list_reader *list, struct address_range *range)
{
	u64 low = cursor__u64(&list->bytes), high = cursor__u64(&list->bytes);

	if (low == UINT64_MAX) {
		list->base = high;
		return LIST_BASE;
	}
	*range = (struct address_range){ list->base + low, list->base + high };
	return low || high ? LIST_RANGE : LIST_END;
}

/* Split DWARF 4 has the first four kinds, but for the width of a length. */
static enum list_entry read_dwarf5_entry(struct list_reader *list, struct address_range *range)
{
	struct cursor *bytes = &list->bytes;

	switch (cursor__u8(bytes)) {
	case DW_LLE_base_addressx:
		list->base = read_indexed_address(list->unit, bytes);
		return LIST_BASE;
	case DW_LLE_base_address:
		list->base = cursor__u64(bytes);
		return LIST_BASE;
	case DW_LLE_startx_endx:
		range->low = read_indexed_address(list->unit, bytes);
		range->high = read_indexed_address(list->unit, bytes);
		return LIST_RANGE;
	case DW_LLE_startx_length:
		range->low = read_indexed_address(list->unit, bytes);
		range->high = range->low + (list->unit->version >= 5 ? cursor__uleb128(bytes) :
								       cursor__u32(bytes));
		return LIST_RANGE;
	case DW_LLE_offset_pair:
		range->low = list->base + cursor__uleb128(bytes);
		range->high = list->base + cursor__uleb128(bytes);
		return LIST_RANGE;
	case DW_LLE_start_end:
		range->low = cursor__u64(bytes);
		range->high = cursor__u64(bytes);
		return LIST_RANGE;
	case DW_LLE_start_length:
		range->low = cursor__u64(bytes);
		range->high = range->low + cursor__uleb128(bytes);
		return LIST_RANGE;
	default:
		return LIST_END;
	}
}

static bool open_list(struct unit *unit, Dwarf_Attribute *attribute, struct list_reader *list)
{
	Dwarf_Word index;

	*list = (struct list_reader){ unit, unit->lists, unit->base_address };
	if (attribute->form == DW_FORM_sec_offset || attribute->form == DW_FORM_data4) {
		cursor__seek(&list->bytes, read_offset(unit, attribute));
		return true;
	}
	if (attribute->form != DW_FORM_loclistx || dwarf_formudata(attribute, &index))
		return false;
	cursor__seek(&list->bytes, unit->lists_base + index * unit->offset_size);
	cursor__seek(&list->bytes,
		     unit->lists_base + cursor__uint(&list->bytes, unit->offset_size));
	return true;
}

static bool single_expression(struct unit *unit, Dwarf_Attribute *attribute, struct cursor *bytes)
{
	Dwarf_Block block;

	unit__with(unit, UNIT_SECTIONS);
	if (attribute->form == DW_FORM_sec_offset || attribute->form == DW_FORM_loclistx ||
	    dwarf_formblock(attribute, &block))
		return false;
	*bytes = cursor__over(block.data, block.length, unit->reader->arch->big_endian);
	return true;
}

void unit__read_locations(struct unit *unit, Dwarf_Attribute *attribute,
			  const struct location *frame_base, struct location variable,
			  struct debug_function *function)
{
	struct list_reader list;
	struct cursor bytes;

	if (single_expression(unit, attribute, &bytes)) {
		add_pieces(unit, bytes, frame_base, variable, function);
		return;
	}
	if (!open_list(unit, attribute, &list))
		return;
	variable.is_listed = true;
	while (!list.bytes.overrun && function->locations.len < FUNCTION_MAX_LOCATIONS) {
		enum list_entry entry = unit->version >= 5 || unit->is_split ?
						read_dwarf5_entry(&list, &variable.code) :
						read_dwarf4_entry(&list, &variable.code);

		if (entry == LIST_END)
			break;
		if (entry == LIST_BASE)
			continue;
		bytes = cursor__slice(&list.bytes, unit->version >= 5 ?
							   cursor__uleb128(&list.bytes) :
							   cursor__u16(&list.bytes));
		add_pieces(unit, bytes, frame_base, variable, function);
	}
}

bool unit__read_frame_base(struct unit *unit, Dwarf_Attribute *attribute, struct location *base)
{
	struct expression expression;
	struct cursor bytes;
	u64 piece_size;

	if (!single_expression(unit, attribute, &bytes))
		return false;
	start_expression(&expression, unit, NULL, bytes);
	if (!run_piece(&expression, &piece_size) || expression.depth != 1 ||
	    expression.stack[0].is_constant)
		return false;
	*base = expression.stack[0].place;
	return true;
}

/* With -gsplit-dwarf, GCC gives a thread-local's address in the image in place of its offset. */
static u64 thread_local_offset(struct unit *unit, const Dwarf_Die *die, u64 given)
{
	const struct object *object = unit->reader->object;
	const struct symbol *symbol =
		object__find_thread_local(object, given - object__traits(object)->tls_address);
	Dwarf_Die variable = *die;
	const char *name = dwarf_diename(&variable);

	/* The name may be mangled, or numbered. */
	if (symbol && name && symbol->address == given - object__traits(object)->tls_address &&
	    strstr(symbol->name, name))
		return symbol->address;
	return given;
}

/* clang splits a static struct into pieces, each with a symbol of its own. */
void unit__index_static_variable(struct unit *unit, Dwarf_Attribute *attribute,
				 const Dwarf_Die *die)
{
	struct expression expression;
	u64 piece_offset = 0, piece_size;
	struct cursor bytes;

	if (!single_expression(unit, attribute, &bytes))
		return;
	start_expression(&expression, unit, NULL, bytes);
	for (; cursor__left(&expression.bytes) && run_piece(&expression, &piece_size);
	     piece_offset += piece_size) {
		struct address_index *index =
			expression.is_thread_local ? &unit->thread_locals : &unit->globals;
		u64 address;

		if (expression.depth != 1 || !expression.stack[0].is_constant ||
		    expression.is_value)
			continue;
		address = expression.stack[0].place.offset;
		if (expression.is_thread_local && unit->is_split)
			address = thread_local_offset(unit, die, address);
		vec__push(index, (struct addressed_die){
					 address, piece_size ? address + piece_size : UINT64_MAX,
					 *die, piece_offset });
	}
}
