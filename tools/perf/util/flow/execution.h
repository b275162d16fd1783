/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Symbolic execution of a function to a fixpoint: which term is in each register and stack slot
 * before each instruction, and what each memory operand's address is.
 */
#ifndef UTIL_FLOW_EXECUTION_H
#define UTIL_FLOW_EXECUTION_H

#include "util/flow/cfg.h"
#include "util/flow/snapshot.h"

#define CANARY_SYMBOL "__stack_chk_guard"

/* Variables of the runtime or kernel whose contents are known without reading them. */
struct special_addresses {
	struct address_range canary;
	struct address_range cpu_offset, cpu_offsets; /* this_cpu_off, __per_cpu_offset[] */
	s64 cpu_offset_in_cpu_area;		      /* from VALUE_CPU_AREA, or -1 */
};

enum use_kind {
	USE_ARGUMENT,
	USE_CALL_TARGET,
	USE_STORE,
	USE_RETURN,
};

/* A value going somewhere that has a type of its own. */
struct use {
	struct term term;
	struct term address; /* of a store */
	u32 insn;
	u8 kind;
	/* Of a store, its size. Of an argument, its place in the ABI's list; past that,
	 * `indirect_result`. */
	u8 number;
};

struct cell_write {
	struct term term;
	u32 cell;
};

/* What one instruction did. */
struct step {
	struct term addresses[INSN_MAX_MEMS];
	u32 first_write, end_write;
	u32 first_use;
	u32 repeats; /* of a string instruction, if known */
};

struct block_state {
	struct snapshot before, after;
	struct snapshot
		arrival; /* of the entry block: before the merges of a loop that starts there */
	u64 varying[(MAX_CELLS + 63) / 64]; /* cells that a back edge was found to change */
	u32 first_merge, nr_merges;
	struct term null_if_equal; /* what its last jump compares with zero, or VALUE_NONE */
	u32 null_test; /* the nearest block, from it up its dominators, that only a null leads to */
};

struct execution {
	const struct code *code;
	const struct cfg *cfg;
	const struct special_addresses *special;
	/* With no optimizer, each load of a variable should take that variable's own type. */
	bool separates_reloads;
	u64 reserved; /* the registers that keep their values, whatever the code writes */

	struct values values;
	VEC(struct block_state) blocks;
	VEC(struct step) steps;
	VEC(struct cell_write) writes;
	VEC(struct use) uses;
	struct term slots[MAX_SLOTS]; /* their addresses */
	bool slot_escapes[MAX_SLOTS], slot_holds_canary[MAX_SLOTS];
	u32 nr_slots;
	struct cells cells;
	/* What orphan blocks are taken to find in the stack and frame pointers. */
	struct term body_stack_pointer, body_frame_pointer;
};

/*
 * Execute `code` over `cfg`, replacing the results of any earlier run. The first step makes one
 * pass, as if loops changed nothing, and the second goes on to the fixpoint.
 */
void execution__start(struct execution *execution);
void execution__finish(struct execution *execution);
/* What a snapshot has in a cell. */
static inline struct term execution__term(const struct execution *execution,
					  struct snapshot snapshot, u32 cell)
{
	return cells__get(&execution->cells, snapshot, cell);
}

/* Free what runs have allocated. */
void execution__deinit(struct execution *execution);

/*
 * The term that the stack or frame pointer `reg` has between prologue and epilogue, going by the
 * first `nr_ranks` blocks of the graph's order. VALUE_NONE if `reg` is not used as a frame pointer.
 */
struct term execution__body_frame(const struct execution *execution, u8 reg, u32 nr_ranks);

/* The cell of the slot at this address, or NO_INDEX. */
u32 execution__find_slot(const struct execution *execution, struct term address);

/* After a run, fill `cells` (MAX_CELLS of them) with what they hold when `block` starts. */
void execution__replay_block(const struct execution *execution, u32 block, struct term *cells);
/* Move `cells` past an instruction. Gives the registers written; `*wrote_slot` says if a slot was.
 */
u64 execution__replay_step(const struct execution *execution, u32 insn, struct term *cells,
			   bool *wrote_slot);
/* Fill all MAX_CELLS `cells` with what they hold just before an instruction that is reached. */
void execution__replay_to(const struct execution *execution, u32 insn, struct term *cells);

/* The uses that an instruction makes. */
#define for_each_use(each, execution, index)                                                       \
	for (const struct use *each =                                                              \
		     (execution)->uses.items + (execution)->steps.items[index].first_use;          \
	     (each) < (execution)->uses.items + (execution)->uses.len && (each)->insn == (index);  \
	     (each)++)

/* Apply one instruction to `execution->cells`, and record its step, writes and uses. */
void execution__execute(struct execution *execution, u32 index);
/* Whether the address is that of the stack protector's master copy of the canary. */
bool execution__is_canary(const struct execution *execution, struct term address);

/* After the last pass, note in each block's state which comparisons with zero guard it. */
void execution__find_null_tests(struct execution *execution);
/* Whether `term` must be zero when control goes from block `from` to block `to`. */
bool execution__is_null_on_edge(const struct execution *execution, u32 from, u32 to,
				struct term term);

/*
 * After a pass, append to `computed_jumps` the targets of indirect jumps that have none yet, and to
 * `code` their dispatchers. True if any were found; the graph must then be built and run again.
 */
bool execution__find_jump_tables(const struct execution *execution, struct code *code,
				 struct edges *computed_jumps);

/* The same, after a whole run, for jumps that have no table. */
bool execution__find_computed_gotos(const struct execution *execution, struct code *code,
				    struct edges *computed_jumps);

#endif
