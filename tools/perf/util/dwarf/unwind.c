// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/unwind.h"

#include <dwarf.h>

#include "util/dwarf/debug-info.h"
#include "util/object/dwarf-image.h"

#define EXPRESSION_DEPTH 8

struct register_rule {
	const Dwarf_Op *ops;
	size_t nr_ops;
	u8 number;
};

struct frame_rules {
	struct register_rule cfa; /* no operations: the frame has no caller that we can find */
	const struct register_rule *saved; /* the others keep their values */
	u8 nr_saved;
	u8 return_register;
	bool is_signal_frame;
};

struct frame_tables {
	Elf *elf;
	Dwarf_CFI *eh_frame;
	struct debug_info *debug_info;
	bool tried_debug_info;
	struct u64map rules; /* by address */
};

void unwinder__deinit(struct unwinder *unwinder)
{
	for (size_t i = 0; i < unwinder->objects.capacity; i++) {
		struct frame_tables *tables = (void *)(uintptr_t)unwinder->objects.entries[i].value;

		if (!tables)
			continue;
		if (tables->debug_info)
			debug_info__close(tables->debug_info);
		dwarf_cfi_end(tables->eh_frame);
		elf_end(tables->elf);
		u64map__deinit(&tables->rules);
	}
	u64map__deinit(&unwinder->objects);
	arena__deinit(&unwinder->arena);
}

static struct frame_tables *tables_of(struct unwinder *unwinder, struct object *object)
{
	struct frame_tables *tables = u64map__get_pointer(&unwinder->objects, (uintptr_t)object);
	const struct elf_file *binary = object__dwarf_images(object).binary;

	if (tables)
		return tables;
	tables = arena__new(&unwinder->arena, struct frame_tables);
	u64map__set_pointer(&unwinder->objects, (uintptr_t)object, tables);
	if (binary) {
		tables->elf = elf_memory((char *)binary->bytes, binary->size);
		tables->eh_frame = dwarf_getcfi_elf(tables->elf);
	}
	return tables;
}

/* To be freed; NULL if there is none. */
static Dwarf_Frame *find_frame(struct frame_tables *tables, struct object *object, u64 address)
{
	struct error ignored;
	Dwarf_Frame *frame;

	if (!dwarf_cfi_addrframe(tables->eh_frame, address, &frame))
		return frame;
	if (!tables->tried_debug_info)
		tables->debug_info = debug_info__open(object, 1, &ignored);
	tables->tried_debug_info = true;
	if (tables->debug_info &&
	    !dwarf_cfi_addrframe(dwarf_getcfi(debug_info__handle(tables->debug_info, 0)), address,
				 &frame))
		return frame;
	return NULL;
}

static struct register_rule keep_rule(struct arena *arena, const Dwarf_Op *ops, size_t nr_ops,
				      u8 number)
{
	return (struct register_rule){ arena__copy(arena, ops, nr_ops * sizeof(*ops)), nr_ops,
				       number };
}

static void read_rules(struct arena *arena, Dwarf_Frame *frame, struct frame_rules *rules)
{
	int return_register = dwarf_frame_info(frame, NULL, NULL, &rules->is_signal_frame);
	struct register_rule saved[UNWIND_REGISTERS];
	Dwarf_Op room[3], *ops;
	size_t nr_ops;

	if (return_register < 0 || return_register >= UNWIND_REGISTERS)
		return;
	for (u8 number = 0; number < UNWIND_REGISTERS; number++) {
		if (dwarf_frame_register(frame, number, room, &ops, &nr_ops))
			continue;
		if (nr_ops)
			saved[rules->nr_saved++] = keep_rule(arena, ops, nr_ops, number);
		else if (ops && number == return_register)
			return; /* "undefined" marks a thread's first function */
	}
	rules->return_register = return_register;
	rules->saved = arena__copy(arena, saved, rules->nr_saved * sizeof(*saved));
	if (!dwarf_frame_cfa(frame, &ops, &nr_ops) && nr_ops)
		rules->cfa = keep_rule(arena, ops, nr_ops, 0);
}

static const struct frame_rules *rules_at(struct unwinder *unwinder, struct object *object,
					  u64 address)
{
	struct frame_tables *tables = tables_of(unwinder, object);
	struct frame_rules *rules = u64map__get_pointer(&tables->rules, address);
	Dwarf_Frame *frame __autofree = NULL;

	if (rules)
		return rules;
	rules = arena__new(&unwinder->arena, struct frame_rules);
	u64map__set_pointer(&tables->rules, address, rules);
	frame = find_frame(tables, object, address);
	if (frame)
		read_rules(&unwinder->arena, frame, rules);
	return rules;
}

static bool read_stack(const struct unwind_frame *frame, u64 *word)
{
	struct cursor stack = frame->stack;

	cursor__seek(&stack, *word - frame->stack_start);
	*word = cursor__u64(&stack);
	return !stack.overrun;
}

/* The value that an operation pushes, if it takes none. */
static bool evaluate_operand(const Dwarf_Op *op, const struct unwind_frame *frame, u64 cfa,
			     u64 *value)
{
	if (op->atom == DW_OP_call_frame_cfa)
		*value = cfa;
	else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*value = op->atom - DW_OP_lit0;
	else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		*value = frame->registers[op->atom - DW_OP_breg0] + op->number;
	else if ((op->atom == DW_OP_bregx || op->atom == DW_OP_regx) &&
		 op->number < UNWIND_REGISTERS)
		*value = frame->registers[op->number] + (op->atom == DW_OP_bregx ? op->number2 : 0);
	else
		return false;
	return true;
}

static bool combine(u8 atom, u64 *left, u64 right)
{
	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_shl)
		*left <<= right % 64;
	else if (atom == DW_OP_ge)
		*left = (s64)*left >= (s64)right;
	else
		return false;
	return true;
}

/* These operations serve ordinary frames, realigned ones, signal frames and the PLT. */
static bool evaluate(const struct register_rule *rule, const struct unwind_frame *frame, u64 cfa,
		     u64 *result)
{
	u64 values[EXPRESSION_DEPTH + 1] = { 0 }, *top = values;

	for (const Dwarf_Op *op = rule->ops; op < rule->ops + rule->nr_ops; op++) {
		if (top < values + EXPRESSION_DEPTH && evaluate_operand(op, frame, cfa, top + 1))
			top++;
		else if (op->atom == DW_OP_plus_uconst)
			*top += op->number;
		else if (top > values + 1 && combine(op->atom, top - 1, *top))
			top--;
		else if (op->atom == DW_OP_deref ? !read_stack(frame, top) :
						   op->atom != DW_OP_stack_value)
			return false;
	}
	*result = *top;
	return true;
}

static bool restore(const struct register_rule *rule, const struct unwind_frame *frame, u64 cfa,
		    u64 *value)
{
	u8 last = rule->ops[rule->nr_ops - 1].atom;

	return evaluate(rule, frame, cfa, value) &&
	       (last == DW_OP_stack_value || last == DW_OP_regx || read_stack(frame, value));
}

bool unwinder__step(struct unwinder *unwinder, struct object *object, u64 address,
		    struct unwind_frame *frame)
{
	/* A call that never returns may be its function's last instruction. */
	const struct frame_rules *rules =
		rules_at(unwinder, object, address - !frame->was_interrupted);
	struct unwind_frame callee = *frame;
	u64 cfa;

	if (!rules->cfa.nr_ops || !evaluate(&rules->cfa, &callee, 0, &cfa))
		return false;
	frame->registers[frame->stack_pointer] = cfa;
	for (const struct register_rule *rule = rules->saved; rule < rules->saved + rules->nr_saved;
	     rule++) {
		u64 value;

		/* In an epilogue, a slot below the stack pointer has been restored from already. */
		if (restore(rule, &callee, cfa, &value))
			frame->registers[rule->number] = value;
		else if (rule->number == rules->return_register)
			return false;
	}
	frame->pc = frame->registers[rules->return_register];
	frame->was_interrupted = rules->is_signal_frame;
	return frame->pc &&
	       (frame->pc != callee.pc || cfa != callee.registers[frame->stack_pointer]);
}

struct frame_shape unwinder__shape(struct unwinder *unwinder, struct object *object, u64 address)
{
	const struct frame_rules *rules = rules_at(unwinder, object, address);
	struct frame_shape shape = { .return_address = RETURN_ADDRESS_IN_LINK_REGISTER };
	struct unwind_frame entry = { 0 };
	u64 cfa;

	if (!rules->cfa.nr_ops)
		return (struct frame_shape){ .return_address = RETURN_ADDRESS_UNKNOWN };
	/* With no frame, the canonical frame address is the stack pointer, whatever its value. */
	entry.registers[object__traits(object)->arch->stack_pointer] = 1;
	shape.has_frame = !evaluate(&rules->cfa, &entry, 0, &cfa) || cfa != 1;
	for (u8 i = 0; i < rules->nr_saved; i++) {
		const struct register_rule *rule = &rules->saved[i];

		if (rule->number == rules->return_register)
			shape.return_address = rule->ops[rule->nr_ops - 1].atom == DW_OP_regx ?
						       RETURN_ADDRESS_IN_OTHER_REGISTER :
						       RETURN_ADDRESS_ON_STACK;
	}
	return shape;
}
