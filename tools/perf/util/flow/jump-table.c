// SPDX-License-Identifier: GPL-2.0-only
/*
 * The targets of indirect jumps. No instruction pattern is matched: the jump's target is some
 * arithmetic on one indexed load from the object, so it is evaluated for each entry in turn.
 *
 *	lea table(%rip),%rdx
 *	movslq (%rdx,%rax,4),%rax	v2 = load table + v1 * 4
 *	add %rdx,%rax			v3 = v2 + table
 *	jmp *%rax			v3 is evaluated with each word of the table as v2
 */
#include "util/flow/execution.h"

#include "lib/cursor.h"

struct jump_table {
	const struct execution *execution;
	const struct value *load;
	u64 start;
	u64 entry; /* the one being tried */
};

static const struct value *find_load(const struct values *values, u32 id, unsigned int depth)
{
	const struct value *value = &values->items[id];

	if (value->kind == VALUE_LOAD)
		return value;
	if (depth == MAX_EXPRESSION_DEPTH)
		return NULL;
	/* Compilers merge the jumps of a threaded interpreter, all of which use one table. */
	if (value->kind == VALUE_MERGE && value->nr_inputs)
		return find_load(values, values->inputs.items[value->first_input].term.value,
				 depth + 1);
	if (value->kind < VALUE_SUM)
		return NULL;
	return find_load(values, value->a.value, depth + 1) ?:
		       find_load(values, value->b.value, depth + 1);
}

static bool evaluate(const struct jump_table *table, struct term term, unsigned int depth,
		     u64 *result)
{
	const struct values *values = &table->execution->values;
	const struct value *value = &values->items[term.value];
	u64 a = 0, b = 0;

	if (depth++ > MAX_EXPRESSION_DEPTH)
		return false;
	if (value == table->load) {
		a = table->entry;
	} else if (value->kind == VALUE_MERGE) {
		if (!value->nr_inputs ||
		    !evaluate(table, values->inputs.items[value->first_input].term, depth, &a))
			return false;
	} else if (!term__is_constant(term)) {
		if (value->kind != VALUE_SUM && value->kind != VALUE_SCALED &&
		    value->kind != VALUE_EXTENDED)
			return false;
		if (!evaluate(table, value->a, depth, &a) ||
		    (value->kind == VALUE_SUM && !evaluate(table, value->b, depth, &b)))
			return false;
		if (value->kind == VALUE_SCALED)
			a *= value->number;
		if (value->kind == VALUE_EXTENDED)
			a = value->is_signed ? (u64)sign_extend(a, value->size * 8) :
					       a & (BIT(value->size * 8) - 1);
	}
	*result = a + b + term.offset;
	return true;
}

/*
 * Where the table starts. For `switch (c)` with cases from 'a', the load's address term also holds
 * the -'a' that was added to the index, so the start is read from the operand's own registers.
 */
static bool find_start(const struct execution *execution, struct jump_table *table)
{
	u32 index = table->load->insn;
	const struct mem_operand *operand = &execution->code->insns.items[index].mems[0];
	struct term base = term__of(VALUE_ZERO, 0), other = base, cells[MAX_CELLS];

	if (term__is_constant(table->load->a))
		return false;
	execution__replay_to(execution, index, cells);
	if (operand->base < NR_REGS)
		base = cells[operand->base];
	if (operand->index < NR_REGS && operand->scale == 1)
		other = cells[operand->index];
	if (term__is_constant(base))
		table->start = (u64)base.offset + operand->displacement;
	else if (other.value == VALUE_IMAGE)
		table->start = (u64)other.offset + operand->displacement;
	else
		table->start = table->load->a.offset;
	return object__region(execution->code->object, table->start) != REGION_NONE;
}

/* Whether one is arithmetic on the other, or both are arithmetic on a third. */
static bool are_related(const struct values *values, u32 one, u32 other, unsigned int depth)
{
	const struct value *later = &values->items[MAX(one, other)];

	if (MIN(one, other) < NR_FIXED_VALUES)
		return false;
	if (one == other || depth == MAX_EXPRESSION_DEPTH)
		return true;
	return later->kind >= VALUE_SUM &&
	       (are_related(values, later->a.value, MIN(one, other), depth + 1) ||
		are_related(values, later->b.value, MIN(one, other), depth + 1));
}

/*
 * The number of entries that a comparison lets through. A switch that covers every value has no
 * guard, and a comparison before it, as in `if (n > 2) switch (kind)`, is of something else.
 */
static u64 entries_allowed_by(const struct jump_table *table, u32 index, const struct op *compare)
{
	struct term cells[MAX_CELLS];

	if (compare->src2 != REG_NONE || compare->imm <= 1 || compare->imm >= MAX_TABLE_ENTRIES)
		return MAX_TABLE_ENTRIES;
	execution__replay_to(table->execution, index, cells);
	if (compare->src < NR_REGS &&
	    !are_related(&table->execution->values, cells[compare->src].value, table->load->a.value,
			 0))
		return MAX_TABLE_ENTRIES;
	return compare->imm + 1;
}

/* From the comparison that guards the jump; MAX_TABLE_ENTRIES if there is none. */
static u64 count_entries(const struct jump_table *table, u32 jump)
{
	const struct execution *execution = table->execution;
	const struct block *block = cfg__block(execution->cfg, jump), *guard;

	if (!block->predecessors.len)
		return MAX_TABLE_ENTRIES;
	guard = &execution->cfg->blocks[block->predecessors.items[0]];
	if (!(execution->code->insns.items[guard->last].flags & INSN_CONDITIONAL))
		return MAX_TABLE_ENTRIES;
	for (u32 index = guard->last + 1; index-- > guard->first;) {
		const struct insn *insn = &execution->code->insns.items[index];

		for (u8 i = 0; i < insn->nr_ops; i++) {
			const struct op *op = &insn->ops[i];

			if (op->kind == OP_COMPARE)
				return entries_allowed_by(table, index, op);
		}
	}
	return MAX_TABLE_ENTRIES;
}

static bool read_entry(struct jump_table *table, u64 number)
{
	const struct code *code = table->execution->code;
	u8 size = table->load->size;
	u64 address = table->start + number * size;
	struct slot_value slot;
	struct cursor bytes;
	size_t available;
	const u8 *start;

	if (size == WORD_SIZE && object__read_slot(code->object, address, &slot)) {
		table->entry = slot.value;
		return slot.kind == SLOT_ADDRESS;
	}
	start = object__bytes(code->object, address, &available);
	bytes = cursor__over(start, start ? available : 0, code->arch->big_endian);
	table->entry = cursor__uint(&bytes, size);
	if (table->load->is_signed)
		table->entry = sign_extend(table->entry, size * 8);
	return !bytes.overrun;
}

/* Gives the table's new dispatcher, or NO_INDEX if no entry leads into the function. */
static u32 add_table(struct jump_table *table, struct code *code, const struct use *jump,
		     struct edges *computed_jumps)
{
	u64 nr_entries = count_entries(table, jump->insn), target;
	struct u64map seen __cleanup(u64map__deinit) = { 0 };
	u32 dispatcher = NO_INDEX;

	for (u64 i = 0; i < nr_entries && computed_jumps->len < MAX_COMPUTED_JUMPS &&
			read_entry(table, i) && evaluate(table, jump->term, 0, &target);
	     i++) {
		u32 insn = code__find(code, target);

		/* With a known length, an entry may be for a case that cannot happen. */
		if (insn == NO_INDEX && nr_entries == MAX_TABLE_ENTRIES)
			break;
		if (insn == NO_INDEX || insn == code->entry || u64map__get(&seen, insn))
			continue;
		if (dispatcher == NO_INDEX)
			dispatcher = code__add_dispatcher(code, table->start);
		u64map__set(&seen, insn, true);
		vec__push(computed_jumps, (struct edge){ dispatcher, insn });
	}
	return dispatcher;
}

static void follow_jump(const struct execution *execution, struct code *code,
			const struct use *jump, struct edges *computed_jumps)
{
	struct jump_table table = { execution, find_load(&execution->values, jump->term.value, 0),
				    0, 0 };
	u32 dispatcher;

	if (!table.load || !find_start(execution, &table))
		return;
	dispatcher = code__find_dispatcher(code, table.start);
	if (dispatcher == NO_INDEX)
		dispatcher = add_table(&table, code, jump, computed_jumps);
	if (dispatcher == NO_INDEX)
		return;
	vec__push(computed_jumps, (struct edge){ jump->insn, dispatcher });
	code->places.items[table.load->insn].reads_jump_table = true;
}

static bool is_unresolved(const struct execution *execution, const struct use *use)
{
	return use->kind == USE_CALL_TARGET &&
	       execution->code->insns.items[use->insn].class == INSN_JUMP &&
	       !cfg__block(execution->cfg, use->insn)->successors.len;
}

/* A tail call takes the frame down first. With no orphan blocks, there is nowhere to go. */
static bool is_computed_goto(const struct execution *execution, const struct use *use)
{
	const struct cfg *cfg = execution->cfg;
	struct snapshot after = execution->blocks.items[cfg->block_of[use->insn]].after;

	return is_unresolved(execution, use) &&
	       cfg->blocks[cfg->order.items[cfg->order.len - 1]].is_orphan &&
	       term__equal(execution__term(execution, after, execution->code->arch->stack_pointer),
			   execution->body_stack_pointer);
}

/*
 * A directly threaded interpreter ends each case with `goto *op->label`, where no table is in
 * sight. Such a jump may go to any block that nothing else leads to.
 */
bool execution__find_computed_gotos(const struct execution *execution, struct code *code,
				    struct edges *computed_jumps)
{
	u32 dispatcher = code__find_dispatcher(code, 0);
	size_t known = computed_jumps->len;

	vec__for_each(use, &execution->uses) {
		if (!is_computed_goto(execution, use))
			continue;
		if (dispatcher == NO_INDEX) {
			dispatcher = code__add_dispatcher(code, 0);
			for_each_edge(index, execution->cfg->order) {
				const struct block *block = &execution->cfg->blocks[*index];

				if (block->is_orphan && !block->predecessors.len)
					vec__push(computed_jumps,
						  (struct edge){ dispatcher, block->first });
			}
		}
		vec__push(computed_jumps, (struct edge){ use->insn, dispatcher });
	}
	return computed_jumps->len > known;
}

bool execution__find_jump_tables(const struct execution *execution, struct code *code,
				 struct edges *computed_jumps)
{
	size_t known = computed_jumps->len;

	vec__for_each(use, &execution->uses) {
		if (is_unresolved(execution, use))
			follow_jump(execution, code, use, computed_jumps);
	}
	return computed_jumps->len > known;
}
