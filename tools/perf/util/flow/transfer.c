// SPDX-License-Identifier: GPL-2.0-only
/* The effect of one instruction on the registers and stack slots. */
#include "util/flow/execution.h"

static __always_inline void write_cell(struct execution *execution, u32 cell, struct term term)
{
	if (cell >= NR_REGS && cell < FIRST_SLOT) {
		execution->cells.terms[cell] =
			term; /* a temporary, or REG_NONE, which is never read */
		return;
	}
	if (cell < NR_REGS && execution->reserved & BIT(cell))
		return;
	cells__set(&execution->cells, cell, term);
	if (cell == execution->code->arch->stack_pointer && term.value >= NR_FIXED_VALUES)
		execution->values.items[term.value].is_stack = true;
	vec__push(&execution->writes, (struct cell_write){ term, cell });
}

static struct term unknown(struct execution *execution)
{
	return values__fresh(&execution->values, VALUE_OPAQUE);
}

static __always_inline struct term read_register(struct execution *execution, u8 reg)
{
	if (reg == REG_NONE)
		return term__of(VALUE_ZERO, 0);
	if (reg == REG_PC)
		return term__of(VALUE_IMAGE, 0);
	if (execution->cells.terms[reg].value == VALUE_NONE ||
	    execution->cells.terms[reg].value == VALUE_CLOBBERED)
		write_cell(execution, reg, unknown(execution));
	return execution->cells.terms[reg];
}

static struct term add_scaled(struct execution *execution, u8 base, u8 index, s32 scale, s64 addend)
{
	struct term sum = term__plus(read_register(execution, base), addend);

	if (index == REG_NONE)
		return sum;
	return values__add(
		&execution->values, sum,
		values__scale(&execution->values, read_register(execution, index), scale));
}

static struct term address_of(struct execution *execution, const struct mem_operand *operand)
{
	struct term address = add_scaled(execution, operand->base, operand->index, operand->scale,
					 operand->displacement);

	if (operand->segment == SEGMENT_NONE)
		return address;
	return values__add(
		&execution->values,
		term__of(operand->segment == SEGMENT_THREAD ? VALUE_THREAD : VALUE_CPU_OFFSET, 0),
		address);
}

static bool is_on_stack(const struct execution *execution, struct term address)
{
	return execution->values.items[address.value].is_stack;
}

u32 execution__find_slot(const struct execution *execution, struct term address)
{
	for (u32 slot = 0; slot < execution->nr_slots; slot++) {
		if (term__equal(execution->slots[slot], address))
			return FIRST_SLOT + slot;
	}
	return NO_INDEX;
}

static u32 slot_for(struct execution *execution, struct term address)
{
	u32 cell = execution__find_slot(execution, address);

	if (cell != NO_INDEX || execution->nr_slots == MAX_SLOTS)
		return cell;
	execution->slots[execution->nr_slots] = address;
	execution->slot_escapes[execution->nr_slots] =
		execution->slot_holds_canary[execution->nr_slots] = false;
	cell = FIRST_SLOT + execution->nr_slots++;
	cells__set(&execution->cells, cell, term__of(VALUE_NONE, 0));
	return cell;
}

static void forget_slot(struct execution *execution, u32 slot)
{
	if (execution->cells.terms[FIRST_SLOT + slot].value != VALUE_CLOBBERED)
		write_cell(execution, FIRST_SLOT + slot, term__of(VALUE_CLOBBERED, 0));
}

static void forget_overwritten_slots(struct execution *execution, struct term address, u64 size)
{
	for (u32 slot = 0; slot < execution->nr_slots; slot++) {
		u64 past_start =
			(u64)execution->slots[slot].offset + WORD_SIZE - 1 - address.offset;

		if (execution->slots[slot].value == address.value &&
		    past_start < size + WORD_SIZE - 1)
			forget_slot(execution, slot);
	}
}

/*
 * Once a slot's address is given away, any call may change it. After `struct path path = { 0 };
 * lookup(&path)` the second member is not null any more either, and an empty container no longer
 * points to itself. Any other pointer in the object is kept, as its type stays the same.
 */
static void note_escape(struct execution *execution, struct term term)
{
	for (u32 slot = 0; is_on_stack(execution, term) && slot < execution->nr_slots; slot++) {
		struct term held = execution->cells.terms[FIRST_SLOT + slot];
		u64 distance = wrapping_difference(execution->slots[slot].offset, term.offset);
		bool points_back = held.value == term.value &&
				   (u64)wrapping_difference(held.offset, term.offset) < distance;

		if (execution->slots[slot].value == term.value && distance < MAX_ESCAPED_BYTES)
			execution->slot_escapes[slot] |=
				!distance || held.value == VALUE_ZERO || points_back;
	}
}

bool execution__is_canary(const struct execution *execution, struct term address)
{
	s32 from_thread = execution->code->arch->canary_offset;
	const struct value *base = &execution->values.items[address.value];

	if (base->kind == VALUE_IMPORT)
		return symbol_name__is(base->name, CANARY_SYMBOL);
	if (address.value == VALUE_THREAD || address.value == VALUE_CPU_OFFSET) {
		if (from_thread && address.offset == from_thread)
			return true;
	}
	return (term__is_constant(address) || address.value == VALUE_CPU_OFFSET) &&
	       address_range__holds(execution->special->canary, address.offset);
}

static bool holds_cpu_offset(const struct execution *execution, struct term address)
{
	const struct special_addresses *special = execution->special;
	const struct value *base = &execution->values.items[address.value];

	if (base->kind == VALUE_SUM)
		base = &execution->values.items[base->a.value];
	if (base->kind == VALUE_CPU_AREA)
		return address.offset == special->cpu_offset_in_cpu_area;
	return (base->kind == VALUE_IMAGE || base->kind == VALUE_ZERO ||
		base->kind == VALUE_CPU_OFFSET || value__is_integer(base)) &&
	       (address_range__holds(special->cpu_offset, address.offset) ||
		address_range__holds(special->cpu_offsets, address.offset));
}

static bool read_got(struct execution *execution, struct term address, struct slot_value *slot)
{
	struct object *object = execution->code->object;

	return address.value == VALUE_IMAGE &&
	       object__region(object, address.offset) == REGION_GOT &&
	       object__read_slot(object, address.offset, slot);
}

/* What a load gives where the linker or the ABI fixes it; otherwise VALUE_NONE. */
static struct term known_contents(struct execution *execution, struct term address)
{
	struct slot_value slot;

	if (execution__is_canary(execution, address))
		return term__of(VALUE_CANARY, 0);
	if (holds_cpu_offset(execution, address))
		return term__of(VALUE_CPU_OFFSET, 0);
	/* Where the block lies below the thread pointer, that points to a copy of itself. */
	if (term__equal(address, term__of(VALUE_THREAD, 0)) &&
	    execution->code->arch->tls_layout == TLS_BELOW)
		return address;
	if (!read_got(execution, address, &slot))
		return term__of(VALUE_NONE, 0);
	if (slot.kind == SLOT_ADDRESS || slot.kind == SLOT_TLS_OFFSET)
		return term__of(slot.kind == SLOT_ADDRESS ? VALUE_IMAGE : VALUE_TLS_OFFSET,
				(s64)slot.value);
	if ((slot.kind == SLOT_IMPORT || slot.kind == SLOT_IMPORT_TLS_OFFSET) && slot.name)
		return term__plus(values__import(&execution->values, slot.name), slot.value);
	return term__of(VALUE_NONE, 0);
}

static struct term load(struct execution *execution, struct term address, const struct op *op)
{
	struct term held = { 0 }, loaded;
	u32 cell = NO_INDEX;
	struct value *value;

	if (op->size == WORD_SIZE && is_on_stack(execution, address))
		cell = slot_for(execution, address);
	else if (op->size == WORD_SIZE)
		held = known_contents(execution, address);
	if (cell != NO_INDEX && execution->cells.terms[cell].value != VALUE_CLOBBERED)
		held = execution->cells.terms[cell];
	if (held.value != VALUE_NONE &&
	    !(execution->separates_reloads && cell != NO_INDEX && held.value != VALUE_CANARY))
		return held;

	loaded = values__fresh(&execution->values, VALUE_LOAD);
	value = vec__last(&execution->values);
	value->a = address;
	value->b = held;
	value->size = op->size;
	value->is_signed = op->is_signed;
	if (cell != NO_INDEX && held.value == VALUE_NONE)
		write_cell(execution, cell, loaded);
	return loaded;
}

static __always_inline void add_use(struct execution *execution, enum use_kind kind,
				    struct term term, struct term address, u8 number)
{
	if (term.value != VALUE_NONE && term.value != VALUE_CLOBBERED)
		vec__push(&execution->uses,
			  (struct use){ term, address, execution->values.insn, kind, number });
}

static void store(struct execution *execution, struct term address, const struct op *op)
{
	struct term stored =
		op->src == REG_NONE ? unknown(execution) : read_register(execution, op->src);
	u32 cell = op->size == WORD_SIZE && is_on_stack(execution, address) ?
			   slot_for(execution, address) :
			   NO_INDEX;

	add_use(execution, USE_STORE, stored, address, op->size);
	if (cell == NO_INDEX) {
		note_escape(execution, stored);
		return;
	}
	write_cell(execution, cell, stored);
	execution->slot_holds_canary[cell - FIRST_SLOT] |= stored.value == VALUE_CANARY;
}

static struct term select_either(struct execution *execution, struct term a, struct term b)
{
	struct values *values = &execution->values;
	struct term merge;

	if (term__equal(a, b))
		return a;
	merge = values__fresh(values, VALUE_MERGE);
	vec__last(values)->first_input = values->inputs.len;
	vec__last(values)->nr_inputs = 2;
	vec__push(&values->inputs, (struct merge_input){ a, values->insn });
	vec__push(&values->inputs, (struct merge_input){ b, values->insn });
	return merge;
}

/* Only a constant mask or distance says anything of the result. */
static struct term mask_or_shift(struct execution *execution, const struct op *op,
				 struct term first)
{
	struct values *values = &execution->values;
	struct term second = op->src2 == REG_NONE ? term__of(VALUE_ZERO, op->imm) :
						    read_register(execution, op->src2);
	bool is_mask = op->kind == OP_AND || op->kind == OP_OR;
	enum value_kind kind = op->kind == OP_AND ? VALUE_AND : VALUE_OR;

	if (is_mask && term__is_constant(first) && !term__is_constant(second))
		return values__bitwise(values, kind, second, first.offset);
	if (!term__is_constant(second) || (!is_mask && (u64)second.offset >= 64))
		return unknown(execution);
	if (op->kind != OP_AND && !second.offset)
		return first;
	if (op->kind == OP_SHIFT_LEFT)
		return values__multiply(values, first,
					term__of(VALUE_ZERO, (s64)BIT(second.offset)));
	return values__bitwise(values, is_mask ? kind : VALUE_SHIFTED, first, second.offset);
}

static struct term compute(struct execution *execution, const struct step *step,
			   const struct op *op)
{
	static const u8 special_values[] = {
		[SPECIAL_THREAD_POINTER] = VALUE_THREAD,
		[SPECIAL_CPU_OFFSET] = VALUE_CPU_OFFSET,
		[SPECIAL_CURRENT_TASK] = VALUE_CURRENT,
	};
	struct values *values = &execution->values;
	struct term first;

	if (op->kind == OP_ADD)
		return add_scaled(execution, op->src, op->src2, op->scale, op->imm);
	if (op->kind == OP_LOAD)
		return load(execution, term__plus(step->addresses[op->operand], op->imm), op);
	if (op->kind == OP_ADDRESS)
		return term__of(VALUE_IMAGE, op->imm);
	if (op->kind == OP_SPECIAL)
		return term__of(special_values[op->imm], 0);

	first = read_register(execution, op->src);
	switch (op->kind) {
	case OP_MULTIPLY:
		return values__multiply(values, first, read_register(execution, op->src2));
	case OP_SELECT:
		return select_either(execution, first, read_register(execution, op->src2));
	case OP_EXTEND:
		return values__extend(values, first, op->size, op->is_signed);
	default:
		return mask_or_shift(execution, op, first);
	}
}

/* The thread-local that a call looks up, if `argument` is a TLS index or descriptor in the GOT. */
static struct term looked_up_thread_local(struct execution *execution, struct term argument,
					  enum value_kind base)
{
	struct slot_value slot;

	if (!read_got(execution, argument, &slot))
		return term__of(VALUE_NONE, 0);
	if (slot.kind == SLOT_IMPORT_TLS_INDEX && slot.name)
		return values__import(&execution->values, slot.name);
	return slot.kind == SLOT_TLS_INDEX ? term__of(base, (s64)slot.value) :
					     term__of(VALUE_NONE, 0);
}

static void note_arguments(struct execution *execution, const struct insn *insn)
{
	const struct abi *abi = execution->code->abi;
	struct term nowhere = { 0 };

	if (insn->flags & INSN_INDIRECT && insn->target_reg != REG_NONE)
		add_use(execution, USE_CALL_TARGET, execution->cells.terms[insn->target_reg],
			nowhere, 0);
	for (u8 i = 0; i < abi->nr_arguments; i++) {
		add_use(execution, USE_ARGUMENT, execution->cells.terms[abi->arguments[i]], nowhere,
			i);
		note_escape(execution, execution->cells.terms[abi->arguments[i]]);
	}
	if (abi->indirect_result != REG_NONE) {
		add_use(execution, USE_ARGUMENT, execution->cells.terms[abi->indirect_result],
			nowhere, abi->nr_arguments);
		note_escape(execution, execution->cells.terms[abi->indirect_result]);
	}
}

static void finish_call(struct execution *execution, const struct insn *insn,
			const struct call *call)
{
	const struct abi *abi = execution->code->abi;
	struct term result = { 0 };

	if (call->kind == CALLEE_TLS_LOOKUP) {
		result = looked_up_thread_local(
			execution, execution->cells.terms[abi->arguments[0]], VALUE_TLS_BLOCK);
	} else if (insn->flags & INSN_INDIRECT) {
		/*
		 * A TLS descriptor takes its own address in the result register, and keeps the
		 * rest.
		 */
		result = looked_up_thread_local(execution, execution->cells.terms[abi->results[0]],
						VALUE_TLS_OFFSET);
		if (result.value != VALUE_NONE) {
			write_cell(execution, abi->results[0], result);
			return;
		}
	}
	for_each_bit(reg, call->clobbers) {
		if (execution->cells.terms[reg].value != VALUE_CLOBBERED)
			write_cell(execution, reg, term__of(VALUE_CLOBBERED, 0));
	}
	for (u32 slot = 0; slot < execution->nr_slots; slot++) {
		if (execution->slot_escapes[slot])
			forget_slot(execution, slot);
	}
	for (size_t i = 0; i < ARRAY_SIZE(abi->results); i++) {
		if (!(call->clobbers & BIT(abi->results[i])))
			continue;
		if (i || result.value == VALUE_NONE) {
			result = values__fresh(&execution->values, VALUE_RESULT);
			vec__last(&execution->values)->number = (s64)i;
		}
		write_cell(execution, abi->results[i], result);
	}
}

static void forget_written_memory(struct execution *execution, const struct insn *insn,
				  const struct step *step)
{
	for (u8 i = 0; i < insn->nr_mems; i++) {
		const struct mem_operand *operand = &insn->mems[i];
		u64 size = operand->size;

		if (!(operand->flags & MEM_WRITE) || !is_on_stack(execution, step->addresses[i]))
			continue;
		if (operand->flags & MEM_REPEAT)
			size *= step->repeats ?: UINT16_MAX;
		forget_overwritten_slots(execution, step->addresses[i], size);
	}
}

static void run_operations(struct execution *execution, const struct insn *insn,
			   const struct step *step)
{
	u64 unexplained = insn->written;
	bool has_forgotten = false;

	for (u8 i = 0; i < insn->nr_ops; i++) {
		const struct op *op = &insn->ops[i];

		if (op->kind == OP_STORE) {
			/* Not sooner: an exchange loads what it overwrites. */
			if (!has_forgotten)
				forget_written_memory(execution, insn, step);
			has_forgotten = true;
			store(execution, term__plus(step->addresses[op->operand], op->imm), op);
		} else if (op->kind != OP_COMPARE) {
			write_cell(execution, op->dst, compute(execution, step, op));
			unexplained &= op->dst < NR_REGS ? ~BIT(op->dst) : ~0ULL;
		}
	}
	if (!has_forgotten && insn->nr_mems)
		forget_written_memory(execution, insn, step);
	for_each_bit(reg, unexplained) {
		write_cell(execution, reg, unknown(execution));
		/*
		 * Part of a register was masked or shifted: its bits are still those of the result.
		 */
		if (insn->nr_ops && insn->ops[insn->nr_ops - 1].dst == REG_TMP0 &&
		    insn->ops[insn->nr_ops - 1].kind != OP_LOAD)
			vec__last(&execution->values)->a = execution->cells.terms[REG_TMP0];
	}
}

static u32 known_repeats(const struct execution *execution, const struct insn *insn)
{
	struct term count;

	if (!insn->nr_mems || !(insn->mems[0].flags & MEM_REPEAT))
		return 0;
	count = execution->cells.terms[execution->code->arch->repeat_count];
	return count.value == VALUE_ZERO && count.offset > 0 && count.offset <= UINT16_MAX ?
		       count.offset :
		       0;
}

void execution__execute(struct execution *execution, u32 index)
{
	const struct insn *insn = &execution->code->insns.items[index];
	const struct call *call = code__call(execution->code, index);
	struct step *step = &execution->steps.items[index];
	struct term nowhere = { 0 };

	execution->values.insn = index;
	execution->cells.terms[REG_TMP0] = execution->cells.terms[REG_TMP1] = nowhere;
	step->first_write = execution->writes.len;
	step->first_use = execution->uses.len;
	step->repeats = known_repeats(execution, insn);
	for (u8 i = 0; i < insn->nr_mems; i++)
		step->addresses[i] = address_of(execution, &insn->mems[i]);

	run_operations(execution, insn, step);
	if (insn->class == INSN_RETURN)
		add_use(execution, USE_RETURN,
			execution->cells.terms[execution->code->abi->results[0]], nowhere, 0);
	if (call && call->kind != CALLEE_HOOK)
		note_arguments(execution, insn);
	if (call && (call->clobbers || call->kind != CALLEE_HOOK) && insn->class == INSN_CALL)
		finish_call(execution, insn, call);
	step->end_write = execution->writes.len;
}
