// SPDX-License-Identifier: GPL-2.0-only
/*
 * Location lists and expressions.
 *
 * These are parsed here, not by dwarf_getlocations(): that drops the rest of a list at an opcode
 * that it does not know, and keeps every expression in a tree for as long as the file is open.
 */
#include "util/dwarf/location.h"

#include "util/limits.h"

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
		return push_constant(
			expression,
			unit_tables__indexed_address(expression->tables, cursor__uleb128(bytes)));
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
		cursor__take(bytes, expression->tables->version == 2 ?
					    POINTER_SIZE :
					    expression->tables->offset_size);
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
		       const struct location *frame_base, const struct location *variable,
		       const struct address_range *listed, struct debug_function *function)
{
	enum type_kind kind = variable->type->bare->kind;
	struct expression expression;
	u64 piece_size, piece_offset = 0;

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
			struct location *location = vec__push_blank(&function->locations);

			*location = *variable;
			if (listed)
				location->code = *listed;
			location->is_listed = listed;
			location->base = result->place.base;
			location->reg = result->place.reg;
			location->offset = result->place.offset;
			location->addend = result->place.addend;
			location->is_loaded = result->place.is_loaded;
			location->is_value = expression.is_value;
			location->piece_offset = piece_offset;
			location->piece_size = piece_size;
		}
		piece_offset += piece_size;
	}
}

/* The bytes of the attribute's expression. False if it has a list in place of one. */
static bool single_expression(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			      struct cursor *bytes)
{
	Dwarf_Block block;

	if (attribute__is_list(attribute) || dwarf_formblock(attribute, &block))
		return false;
	*bytes = cursor__over(block.data, block.length, tables->arch->big_endian);
	return true;
}

void location__read_local(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			  const struct location *frame_base, const struct location *variable,
			  struct debug_function *function)
{
	struct address_range code;
	struct list_reader list;
	struct cursor bytes;

	if (single_expression(tables, attribute, &bytes)) {
		add_pieces(tables, bytes, frame_base, variable, NULL, function);
		return;
	}
	if (!attribute__is_list(attribute))
		return;
	list = unit_tables__locations(tables, attribute);
	while (function->locations.len < MAX_FUNCTION_LOCATIONS &&
	       list_reader__next_location(&list, &code, &bytes))
		add_pieces(tables, bytes, frame_base, variable, &code, function);
}

static bool read_place(const struct unit_tables *tables, struct cursor bytes,
		       struct location *place)
{
	struct expression expression = { .tables = tables, .bytes = bytes };
	u64 piece_size;

	if (!run_piece(&expression, &piece_size) || expression.depth != 1 ||
	    expression.stack[0].is_constant)
		return false;
	*place = expression.stack[0].place;
	return true;
}

/*
 * DWARF 2 cannot name the CFA, so GCC lists how to reach the frame base after each push: rsp + 8,
 * then rsp + 16, and so on. All of those are one address, and the one at the entry, where the
 * stack pointer is at a known distance from the CFA, says which.
 */
static bool read_listed_frame_base(struct list_reader list, u64 entry, struct location *base)
{
	const struct arch *arch = list.tables->arch;
	struct address_range code;
	struct cursor bytes;

	while (list_reader__next_location(&list, &code, &bytes)) {
		if (code.low != entry)
			continue;
		if (!read_place(list.tables, bytes, base) || base->base != BASE_REGISTER ||
		    base->reg != arch->stack_pointer || base->is_loaded)
			return false;
		*base = (struct location){ .base = BASE_FRAME,
					   .offset = (s64)((u64)base->offset - arch->cfa_offset) };
		return true;
	}
	return false;
}

bool location__read_frame_base(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			       u64 entry, struct location *base)
{
	struct cursor bytes;

	if (attribute__is_list(attribute))
		return read_listed_frame_base(unit_tables__locations(tables, attribute), entry,
					      base);
	return single_expression(tables, attribute, &bytes) && read_place(tables, bytes, base);
}

/* Whether a variable is the thread-local at this offset. Its symbol may be mangled or numbered. */
static bool is_thread_local_at(const struct object *object, struct die variable, u64 offset)
{
	const struct symbol *symbol = object__find_thread_local(object, offset);
	const char *name = die__name(&variable);

	return symbol && name && symbol->address == offset &&
	       (strstr(symbol->name, name) || object__find_named(object, name) == symbol);
}

/* Correct the offset that a thread-local is given. False if the variable is not there. */
static bool place_thread_local(const struct unit_tables *tables, const struct die *die, u64 *offset)
{
	u64 from_image = *offset - object__traits(tables->object)->tls_address;

	/* With -gsplit-dwarf, GCC gives the address in the image in place of the offset. */
	if (tables->is_split && is_thread_local_at(tables->object, *die, from_image))
		*offset = from_image;
	/* A linker that drops the variable leaves it at 0, where another one really is. */
	return *offset || is_thread_local_at(tables->object, *die, 0);
}

/* clang may split a static struct into pieces, each with a symbol and an address of its own. */
void location__read_static(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			   const struct die *die, struct address_index *globals,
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
		if (expression.is_thread_local && !place_thread_local(tables, die, &address))
			continue;
		vec__push(index, (struct addressed_die){
					 address, piece_size ? address + piece_size : UINT64_MAX,
					 *die, piece_offset });
	}
}
