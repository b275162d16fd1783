// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fixpoint. Blocks are executed in reverse post-order. Where forward edges bring different
 * terms for a cell, it gets a merge (a phi node of SSA form). Back edges are first assumed to
 * change nothing; each cell for which that turns out false is marked as varying, and the pass is
 * made again.
 *
 *	1:	add 8(%rdi),%rax	pass 1: %rdi = v1 here, but v3 on the back edge
 *		mov (%rdi),%rdi		pass 2: %rdi = v4 here, a merge of v1 and the load
 *		cmp %rsi,%rdi		both passes: %rsi = v2, so it needs no merge
 *		jne 1b
 *
 * So a cell that a loop leaves alone keeps its value, and the number of passes is about the depth
 * of the loops.
 */
#include "util/flow/execution.h"

#include <string.h>

void execution__deinit(struct execution *execution)
{
	values__deinit(&execution->values);
	cells__deinit(&execution->cells);
	vec__deinit(&execution->blocks);
	vec__deinit(&execution->steps);
	vec__deinit(&execution->writes);
	vec__deinit(&execution->uses);
}

static bool is_cell(const struct execution *execution, u32 cell)
{
	return cell < execution->code->arch->nr_regs || cell - FIRST_SLOT < execution->nr_slots;
}

static inline struct term stack_pointer_in(const struct execution *execution,
					   struct snapshot snapshot)
{
	return execution__term(execution, snapshot, execution->code->arch->stack_pointer);
}

/* A dead register, or one that an orphan block inherits, cannot contradict another path's term. */
static bool is_undefined(const struct execution *execution, struct term term)
{
	return term.value == VALUE_NONE ||
	       execution->values.items[term.value].kind == VALUE_INHERITED;
}

/* An orphan inherits only the registers that it reads, since a function may have hundreds. */
static void start_root(struct execution *execution, const struct block *block)
{
	enum value_kind kind = block->rank ? VALUE_INHERITED : VALUE_ENTRY;
	const struct code *code = execution->code;
	const struct arch *arch = code->arch;
	const struct object_traits *traits = object__traits(code->object);
	struct cells *cells = &execution->cells;

	cells__restore(cells, (struct snapshot){ 0 });
	for_each_bit(reg, block->rank ? block->live : UINT64_MAX >> (NR_REGS - arch->nr_regs)) {
		cells__set(cells, reg, values__fresh(&execution->values, kind));
		vec__last(&execution->values)->number = (s64)reg;
	}
	cells__set(cells, arch->stack_pointer,
		   kind == VALUE_ENTRY ? term__of(VALUE_FRAME, 0) : execution->body_stack_pointer);
	if (kind != VALUE_ENTRY && execution->body_frame_pointer.value != VALUE_NONE)
		cells__set(cells, arch->frame_pointer, execution->body_frame_pointer);
	if (arch->thread_register != REG_NONE)
		cells__set(
			cells, arch->thread_register,
			term__of(traits->kind == OBJECT_USER ? VALUE_THREAD : VALUE_CPU_AREA, 0));
	if (arch->toc_register != REG_NONE && traits->toc)
		cells__set(cells, arch->toc_register, term__of(VALUE_IMAGE, (s64)traits->toc));
	if (code->abi->goroutine != REG_NONE)
		cells__set(cells, code->abi->goroutine, term__of(VALUE_CURRENT, 0));
}

/*
 * Whether an edge cannot be real, going by the stack pointer: it follows a call that does not
 * return although nothing says so, or comes from an orphan whose frame was guessed.
 */
static bool is_false_edge(const struct execution *execution, u32 from, const struct block *to,
			  struct term stack_pointer)
{
	const struct block *source = &execution->cfg->blocks[from];
	struct term brought = stack_pointer_in(execution, execution->blocks.items[from].after);
	u32 last = source->last;

	if (brought.value != stack_pointer.value || brought.offset == stack_pointer.offset)
		return false;
	while (last > source->first && execution->code->insns.items[last].class == INSN_NOP)
		last--;
	return execution->code->insns.items[last].class == INSN_CALL ||
	       (source->is_orphan && !to->is_orphan);
}

/* The earlier block whose state is taken first: one that does not end in a call, if possible. */
static u32 leading_predecessor(const struct execution *execution, const struct block *block)
{
	u32 leader = block->predecessors.items[0];

	for_each_edge(from, block->predecessors) {
		if (execution->cfg->blocks[*from].rank >= block->rank)
			break;
		if (is_false_edge(
			    execution, leader, block,
			    stack_pointer_in(execution, execution->blocks.items[*from].after)))
			leader = *from;
	}
	return leader;
}

static void mark_cell(u64 *cells, u32 cell)
{
	cells[cell / 64] |= BIT(cell % 64);
}

static bool is_marked(const u64 *cells, u32 cell)
{
	return cells[cell / 64] & BIT(cell % 64);
}

static void join_group(struct execution *execution, const struct term *brought, u32 group,
		       u64 *differing)
{
	for (u32 cell = group * GROUP_CELLS; cell < (group + 1) * GROUP_CELLS; cell++, brought++) {
		struct term held = execution->cells.terms[cell];

		if (term__equal(*brought, held) || is_undefined(execution, *brought))
			continue;
		if (is_undefined(execution, held))
			cells__set(&execution->cells, cell, *brought);
		else
			mark_cell(differing, cell);
	}
}

static void merge_cell(struct execution *execution, u32 index, u32 cell)
{
	if (cell < NR_REGS && !(execution->cfg->blocks[index].live & BIT(cell)))
		return cells__set(&execution->cells, cell, term__of(VALUE_NONE, 0));
	cells__set(&execution->cells, cell, values__fresh(&execution->values, VALUE_MERGE));
	vec__last(&execution->values)->number = cell;
	vec__last(&execution->values)->is_stack = cell == execution->code->arch->stack_pointer;
	execution->blocks.items[index].nr_merges++;
}

/* The cells have what `leader` left, or for a root NO_INDEX. Bring in the other earlier blocks. */
static void join_edges(struct execution *execution, u32 index, u32 leader)
{
	const struct block *block = &execution->cfg->blocks[index];
	struct block_state *states = execution->blocks.items;
	u64 differing[ARRAY_SIZE(states->varying)];
	struct cells *cells = &execution->cells;

	memcpy(differing, states[index].varying, sizeof(differing));
	for_each_edge(from, block->predecessors) {
		if (*from == leader || execution->cfg->blocks[*from].rank >= block->rank ||
		    is_false_edge(execution, *from, block,
				  cells->terms[execution->code->arch->stack_pointer]))
			continue;
		for_each_bit(group, cells__compare(cells, cells->last, states[*from].after))
			join_group(execution, cells__group(cells, states[*from].after, group),
				   group, differing);
	}
	for (u32 word = 0; word < ARRAY_SIZE(differing); word++) {
		for_each_bit(bit, differing[word])
			merge_cell(execution, index, word * 64 + bit);
	}
}

static void enter_block(struct execution *execution, u32 index)
{
	const struct block *block = &execution->cfg->blocks[index];
	struct block_state *state = &execution->blocks.items[index];
	u32 leader = NO_INDEX;

	execution->values.insn = block->first;
	if (block->predecessors.len &&
	    execution->cfg->blocks[block->predecessors.items[0]].rank < block->rank) {
		leader = leading_predecessor(execution, block);
		cells__restore(&execution->cells, execution->blocks.items[leader].after);
	} else {
		start_root(execution, block);
		state->arrival = cells__save(&execution->cells);
	}
	state->first_merge = execution->values.len;
	state->nr_merges = 0;
	if (leader == NO_INDEX || block->predecessors.len > 1)
		join_edges(execution, index, leader);
	state->before = cells__save(&execution->cells);
}

/* The terms that a stack or frame pointer has, and over how many instructions. */
struct frame_votes {
	struct frame_vote {
		struct term term;
		u32 weight;
	} seen[16], *usual;
};

static void add_votes(struct frame_votes *votes, const struct execution *execution,
		      struct term term, u32 nr_insns)
{
	struct frame_vote *vote = votes->seen;

	if (term__equal(term, term__of(VALUE_FRAME, 0)) ||
	    !execution->values.items[term.value].is_stack || !nr_insns)
		return;
	while (vote->weight && !term__equal(vote->term, term)) {
		if (++vote == votes->seen + ARRAY_SIZE(votes->seen))
			return;
	}
	*vote = (struct frame_vote){ term, vote->weight + nr_insns };
	if (vote->weight >= votes->usual->weight)
		votes->usual = vote;
}

/* A prologue and an epilogue are short, so the answer is the term that most instructions see. */
struct term execution__body_frame(const struct execution *execution, u8 reg, u32 nr_ranks)
{
	bool is_stack_pointer = reg == execution->code->arch->stack_pointer;
	struct frame_votes votes = { .usual = votes.seen };
	struct term on_entry = execution__term(
		execution, execution->blocks.items[execution->cfg->order.items[0]].arrival, reg);

	for (u32 rank = 0; rank < nr_ranks; rank++) {
		u32 index = execution->cfg->order.items[rank];
		const struct block *block = &execution->cfg->blocks[index];
		struct term current =
			execution__term(execution, execution->blocks.items[index].before, reg);
		u32 since = block->first;

		for (u32 insn = block->first; insn <= block->last; insn++) {
			const struct step *step = &execution->steps.items[insn];

			/* A frame pointer is the same at every call. Any other register may hold a
			 * local's address. */
			if (!is_stack_pointer && current.value != VALUE_NONE &&
			    !term__equal(current, on_entry) &&
			    !execution->values.items[current.value].is_stack &&
			    execution->code->insns.items[insn].class == INSN_CALL)
				return term__of(VALUE_NONE, 0);
			for (u32 write = step->first_write; write < step->end_write; write++) {
				if (execution->writes.items[write].cell != reg)
					continue;
				add_votes(&votes, execution, current, insn + 1 - since);
				current = execution->writes.items[write].term;
				since = insn + 1;
			}
		}
		add_votes(&votes, execution, current, block->last + 1 - since);
	}
	return votes.usual->weight || !is_stack_pointer ? votes.usual->term :
							  term__of(VALUE_FRAME, 0);
}

static void execute_block(struct execution *execution, u32 index)
{
	const struct block *block = &execution->cfg->blocks[index];

	enter_block(execution, index);
	for (u32 insn = block->first; insn <= block->last; insn++)
		execution__execute(execution, insn);
	execution->blocks.items[index].after = cells__save(&execution->cells);
}

static void make_pass(struct execution *execution)
{
	const struct cfg *cfg = execution->cfg;
	const struct arch *arch = execution->code->arch;
	bool knows_frame = false;

	cells__start(&execution->cells, arch->nr_regs, execution->nr_slots);
	values__reset(&execution->values);
	execution->writes.len = execution->uses.len = 0;
	for_each_edge(index, cfg->order) {
		const struct block *block = &cfg->blocks[*index];

		if (block->is_orphan && !knows_frame) {
			execution->body_stack_pointer =
				execution__body_frame(execution, arch->stack_pointer, block->rank);
			execution->body_frame_pointer =
				execution__body_frame(execution, arch->frame_pointer, block->rank);
			knows_frame = true;
		}
		execute_block(execution, *index);
	}
}

/* A cell that is empty when the loop starts is written before it is read. */
static bool breaks_assumption(const struct execution *execution, struct term brought,
			      struct term assumed)
{
	return !term__equal(brought, assumed) && !is_undefined(execution, brought) &&
	       assumed.value != VALUE_NONE;
}

static bool mark_varying_cells(struct execution *execution, u32 from, u32 to, bool mark_all)
{
	struct block_state *state = &execution->blocks.items[to];
	struct snapshot after = execution->blocks.items[from].after, before = state->before;
	const struct cells *cells = &execution->cells;
	bool found = false;

	if (is_false_edge(execution, from, &execution->cfg->blocks[to],
			  stack_pointer_in(execution, before)))
		return false;
	for_each_bit(group, mark_all ? cells->in_use : cells__compare(cells, after, before)) {
		const struct term *brought = cells__group(cells, after, group);
		const struct term *assumed = cells__group(cells, before, group);

		for (u32 i = 0, cell = group * GROUP_CELLS; i < GROUP_CELLS; i++, cell++) {
			bool varies = breaks_assumption(execution, brought[i], assumed[i]) ||
				      (mark_all && is_cell(execution, cell) &&
				       cell != execution->code->arch->stack_pointer);

			if (varies && !is_marked(state->varying, cell)) {
				mark_cell(state->varying, cell);
				found = true;
			}
		}
	}
	return found;
}

static bool check_back_edges(struct execution *execution, bool mark_all)
{
	const struct cfg *cfg = execution->cfg;
	bool found = false;

	for_each_edge(from, cfg->order) {
		for_each_edge(to, cfg->blocks[*from].successors) {
			if (cfg->blocks[*to].rank <= cfg->blocks[*from].rank)
				found |= mark_varying_cells(execution, *from, *to, mark_all);
		}
	}
	return found;
}

static void add_input(struct execution *execution, struct value *merge, struct term term, u32 insn)
{
	struct values *values = &execution->values;

	if (is_undefined(execution, term) ||
	    term__equal(term, term__of(merge - values->items, 0)) ||
	    (merge->nr_inputs && term__equal(term, vec__last(&values->inputs)->term)))
		return;
	vec__push(&values->inputs, (struct merge_input){ term, insn });
	merge->nr_inputs++;
}

static void connect_merges(struct execution *execution, u32 index)
{
	const struct block *block = &execution->cfg->blocks[index];
	const struct block_state *state = &execution->blocks.items[index];
	struct term stack_pointer = stack_pointer_in(execution, state->before);

	for (u32 i = 0; i < state->nr_merges; i++) {
		struct value *merge = &execution->values.items[state->first_merge + i];

		merge->first_input = execution->values.inputs.len;
		if (!block->rank)
			add_input(execution, merge,
				  execution__term(execution, state->arrival, merge->number),
				  block->first);
		for_each_edge(from, block->predecessors) {
			struct term term = execution__term(
				execution, execution->blocks.items[*from].after, merge->number);

			if (execution__is_null_on_edge(execution, *from, index, term))
				term = term__of(VALUE_ZERO, 0);
			if (!is_false_edge(execution, *from, block, stack_pointer))
				add_input(execution, merge, term,
					  execution->cfg->blocks[*from].last);
		}
	}
}

void execution__start(struct execution *execution)
{
	const struct code *code = execution->code;
	const struct cfg *cfg = execution->cfg;

	vec__reserve(&execution->blocks, cfg->nr_blocks);
	memset(execution->blocks.items, 0, cfg->nr_blocks * sizeof(struct block_state));
	vec__reserve(&execution->steps, execution->code->insns.len);
	execution->blocks.len = cfg->nr_blocks;
	execution->steps.len = execution->code->insns.len;
	execution->nr_slots = 0;
	/* Calls and prologues rebuild these in ways that only the linker or runtime can follow. */
	execution->reserved = 0;
	if (code->arch->toc_register != REG_NONE && object__traits(code->object)->toc)
		execution->reserved |= BIT(code->arch->toc_register);
	if (code->abi->goroutine != REG_NONE)
		execution->reserved |= BIT(code->abi->goroutine);
	make_pass(execution);
}

void execution__finish(struct execution *execution)
{
	const struct cfg *cfg = execution->cfg;

	for (unsigned int passes = 1; cfg->has_back_edges && passes <= MAX_PASSES &&
				      check_back_edges(execution, passes == MAX_PASSES);
	     passes++)
		make_pass(execution);
	execution__find_null_tests(execution);
	for_each_edge(index, cfg->order)
		connect_merges(execution, *index);
}

void execution__replay_block(const struct execution *execution, u32 block, struct term *cells)
{
	cells__copy_out(&execution->cells, execution->blocks.items[block].before, cells);
}

u64 execution__replay_step(const struct execution *execution, u32 insn, struct term *cells,
			   bool *wrote_slot)
{
	const struct step *step = &execution->steps.items[insn];
	u64 registers = 0;

	*wrote_slot = false;
	for (u32 i = step->first_write; i < step->end_write; i++) {
		const struct cell_write *write = &execution->writes.items[i];

		cells[write->cell] = write->term;
		if (write->cell < NR_REGS)
			registers |= BIT(write->cell);
		else
			*wrote_slot = true;
	}
	return registers;
}

void execution__replay_to(const struct execution *execution, u32 insn, struct term *cells)
{
	bool wrote_slot;

	execution__replay_block(execution, execution->cfg->block_of[insn], cells);
	for (u32 at = cfg__block(execution->cfg, insn)->first; at < insn; at++)
		execution__replay_step(execution, at, cells, &wrote_slot);
}
