// SPDX-License-Identifier: GPL-2.0-only
/*
 * Location lists and expressions.
 *
 * These are parsed here, not by dwarf_getlocations(): that drops the rest of a list at an opcode
 * that it does not know, and keeps every expression in a tree for as long as the file is open.
 */
#include "util/dwarf/location.h"

#include <elfutils/version.h>
#include <gelf.h>

#include "util/limits.h"

#define LISTS_HEADER_SIZE(offset_size) ((offset_size) == 4 ? 12 : 20)

struct operand {
	struct location place; /* only the members that say where it is */
	bool is_constant;      /* its value is then `place.offset` */
};

struct expression {
	const struct unit_tables *tables;
	const struct location *frame_base;
	struct cursor bytes;
	struct operand stack[MAX_LOCATION_OPERANDS];
	unsigned int depth;
	bool is_value, is_thread_local;
};

static struct cursor section_named(const struct unit_tables *tables, Dwarf_Die *die,
				   const char *name)
{
	Elf *elf = dwarf_getelf(dwarf_cu_getdwarf(die->cu));
	bool big_endian = tables->arch->big_endian;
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

/*
 * The value of an attribute that points into a section. Not dwarf_formudata(), which refuses an
 * offset into a section that a .dwo file does not have.
 */
static u64 read_offset(const struct unit_tables *tables, Dwarf_Attribute *attribute)
{
	struct cursor value =
		cursor__over(attribute->valp, tables->offset_size, tables->arch->big_endian);

	return cursor__uint(&value, attribute->form == DW_FORM_data4 ? 4 : tables->offset_size);
}

static u64 skeleton_offset(const struct unit_tables *tables, Dwarf_Die *skeleton, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(skeleton, name, &attribute) && attribute.form == DW_FORM_sec_offset ?
		       read_offset(tables, &attribute) :
		       0;
}

static struct cursor rest_from(struct cursor section, u64 offset)
{
	cursor__seek(&section, offset);
	return cursor__slice(&section, cursor__left(&section));
}

void unit_tables__init(struct unit_tables *tables, const struct object *object, Dwarf_Die *skeleton,
		       Dwarf_Die *die)
{
	static const char *const list_sections[2][2] = {
		{ ".debug_loc", ".debug_loc.dwo" },
		{ ".debug_loclists", ".debug_loclists.dwo" },
	};
	Dwarf_Off in_package = 0;

	*tables = (struct unit_tables){ object, object__traits(object)->arch, .offset_size = 4 };
	dwarf_cu_info(die->cu, &tables->version, NULL, NULL, NULL, NULL, NULL,
		      &tables->offset_size);
	tables->is_split = die->cu != skeleton->cu;
#if _ELFUTILS_PREREQ(0, 191)
	dwarf_cu_dwp_section_info(die->cu, DW_SECT_LOCLISTS, &in_package, NULL);
#endif
	tables->lists = rest_from(
		section_named(tables, die, list_sections[tables->version >= 5][tables->is_split]),
		in_package);
	tables->addresses = rest_from(
		section_named(tables, skeleton, ".debug_addr"),
		skeleton_offset(tables, skeleton,
				tables->version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base));
	tables->lists_base = tables->is_split ?
				     LISTS_HEADER_SIZE(tables->offset_size) :
				     skeleton_offset(tables, skeleton, DW_AT_loclists_base);
	dwarf_lowpc(skeleton, &tables->base_address);
}

static u64 read_indexed_address(const struct unit_tables *tables, struct cursor *bytes)
{
	struct cursor addresses = tables->addresses;

	cursor__seek(&addresses, cursor__uleb128(bytes) * POINTER_SIZE);
	return cursor__u64(&addresses);
}

static bool push(struct expression *expression, struct operand operand)
{
	if (expression->depth == MAX_LOCATION_OPERANDS)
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
	u8 reg = expression->tables->arch->dwarf_register(number);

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
		return push_constant(expression, read_indexed_address(expression->tables, bytes));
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
		/* A piece that is nowhere; those after it may still have a place. */
		expression->depth = 0;
		return cursor__take(bytes, cursor__uleb128(bytes));
	case DW_OP_implicit_pointer:
	case DW_OP_GNU_implicit_pointer:
		/* Its target is a variable with a location of its own. */
		expression->depth = 0;
		cursor__take(bytes, expression->tables->offset_size);
		cursor__sleb128(bytes);
		return true;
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

/*
 * Append a location for each piece of an expression that has a place. A struct of two words that is
 * kept in two registers is `reg3; piece 8; reg6; piece 8`, and gives two locations.
 */
static void add_pieces(const struct unit_tables *tables, struct cursor bytes,
		       const struct location *frame_base, struct location location,
		       struct debug_function *function)
{
	enum type_kind kind = location.type->bare->kind;
	struct expression expression;
	u64 piece_size;

	/* An initializer would also clear the stack, for each of millions of expressions. */
	expression.tables = tables;
	expression.frame_base = frame_base;
	expression.bytes = bytes;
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
	const struct unit_tables *tables;
	struct cursor bytes;
	u64 base;
};

/* Each of these two reads up to the next entry's expression, and is false at the end of the list.
 */
static bool read_dwarf4_range(struct list_reader *list, struct address_range *range)
{
	u64 low, high;

	while ((low = cursor__u64(&list->bytes)) == UINT64_MAX)
		list->base = cursor__u64(&list->bytes);
	high = cursor__u64(&list->bytes);
	*range = (struct address_range){ list->base + low, list->base + high };
	return low || high;
}

/* The kinds of entry whose names have an "x" give an index in place of an address. */
static u64 read_list_address(struct list_reader *list, u8 kind)
{
	return kind <= DW_LLE_startx_length ? read_indexed_address(list->tables, &list->bytes) :
					      cursor__u64(&list->bytes);
}

/* Split DWARF 4 has the first four kinds of entry too, but with a length of 4 bytes. */
static bool read_dwarf5_range(struct list_reader *list, struct address_range *range)
{
	struct cursor *bytes = &list->bytes;
	u8 kind;

	while ((kind = cursor__u8(bytes)) == DW_LLE_base_addressx || kind == DW_LLE_base_address)
		list->base = read_list_address(list, kind);
	if (kind == DW_LLE_offset_pair) {
		range->low = list->base + cursor__uleb128(bytes);
		range->high = list->base + cursor__uleb128(bytes);
	} else if (kind == DW_LLE_startx_endx || kind == DW_LLE_start_end) {
		range->low = read_list_address(list, kind);
		range->high = read_list_address(list, kind);
	} else if (kind == DW_LLE_startx_length || kind == DW_LLE_start_length) {
		range->low = read_list_address(list, kind);
		range->high = range->low + (list->tables->version >= 5 ? cursor__uleb128(bytes) :
									 cursor__u32(bytes));
	} else {
		return false;
	}
	return true;
}

static bool open_list(const struct unit_tables *tables, Dwarf_Attribute *attribute,
		      struct list_reader *list)
{
	Dwarf_Word index;

	*list = (struct list_reader){ tables, tables->lists, tables->base_address };
	if (attribute->form == DW_FORM_sec_offset || attribute->form == DW_FORM_data4) {
		cursor__seek(&list->bytes, read_offset(tables, attribute));
		return true;
	}
	if (attribute->form != DW_FORM_loclistx || dwarf_formudata(attribute, &index))
		return false;
	cursor__seek(&list->bytes, tables->lists_base + index * tables->offset_size);
	cursor__seek(&list->bytes,
		     tables->lists_base + cursor__uint(&list->bytes, tables->offset_size));
	return true;
}

/* The bytes of the attribute's expression. False if it has a list in place of one. */
static bool single_expression(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			      struct cursor *bytes)
{
	Dwarf_Block block;

	if (attribute->form == DW_FORM_sec_offset || attribute->form == DW_FORM_loclistx ||
	    dwarf_formblock(attribute, &block))
		return false;
	*bytes = cursor__over(block.data, block.length, tables->arch->big_endian);
	return true;
}

void location__read_local(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			  const struct location *frame_base, struct location variable,
			  struct debug_function *function)
{
	struct list_reader list;
	struct cursor bytes;

	if (single_expression(tables, attribute, &bytes)) {
		add_pieces(tables, bytes, frame_base, variable, function);
		return;
	}
	if (!open_list(tables, attribute, &list))
		return;
	variable.is_listed = true;
	while (function->locations.len < MAX_FUNCTION_LOCATIONS &&
	       (tables->version >= 5 || tables->is_split ?
			read_dwarf5_range(&list, &variable.code) :
			read_dwarf4_range(&list, &variable.code))) {
		bytes = cursor__slice(&list.bytes, tables->version >= 5 ?
							   cursor__uleb128(&list.bytes) :
							   cursor__u16(&list.bytes));
		add_pieces(tables, bytes, frame_base, variable, function);
	}
}

bool location__read_frame_base(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			       struct location *base)
{
	struct expression expression = { .tables = tables };
	u64 piece_size;

	if (!single_expression(tables, attribute, &expression.bytes) ||
	    !run_piece(&expression, &piece_size) || expression.depth != 1 ||
	    expression.stack[0].is_constant)
		return false;
	*base = expression.stack[0].place;
	return true;
}

/* With -gsplit-dwarf, GCC gives a thread-local's address in the image in place of its offset. */
static u64 thread_local_offset(const struct unit_tables *tables, const Dwarf_Die *die, u64 given)
{
	u64 offset = given - object__traits(tables->object)->tls_address;
	const struct symbol *symbol = object__find_thread_local(tables->object, offset);
	Dwarf_Die variable = *die;
	const char *name = dwarf_diename(&variable);

	/* The symbol may have the name mangled, or with a number after it. */
	return symbol && name && symbol->address == offset && strstr(symbol->name, name) ? offset :
											   given;
}

/* clang may split a static struct into pieces, each with a symbol and an address of its own. */
void location__read_static(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			   const Dwarf_Die *die, struct address_index *globals,
			   struct address_index *thread_locals)
{
	struct expression expression = { .tables = tables };
	u64 piece_offset = 0, piece_size;

	if (!single_expression(tables, attribute, &expression.bytes))
		return;
	for (; cursor__left(&expression.bytes) && run_piece(&expression, &piece_size);
	     piece_offset += piece_size) {
		struct address_index *index = expression.is_thread_local ? thread_locals : globals;
		u64 address;

		if (expression.depth != 1 || !expression.stack[0].is_constant ||
		    expression.is_value)
			continue;
		address = expression.stack[0].place.offset;
		if (expression.is_thread_local && tables->is_split)
			address = thread_local_offset(tables, die, address);
		vec__push(index, (struct addressed_die){
					 address, piece_size ? address + piece_size : UINT64_MAX,
					 *die, piece_offset });
	}
}
