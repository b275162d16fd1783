/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flow of values through one function, found with no regard to types: its code and graph, which
 * value each register holds, the memory that each instruction touches, and what is done with each
 * value. util/infer/ reads this and attaches types to the values.
 *
 * A zeroed `struct flow` is ready, and may be used for one function after another.
 */
#ifndef UTIL_FLOW_FLOW_H
#define UTIL_FLOW_FLOW_H

#include "util/flow/execution.h"

/* One memory operand, or half of a pair. */
struct access {
	struct term address;
	struct term stored; /* if that is known */
	u32 loaded;	    /* the value, or VALUE_NONE */
	u32 insn;
	u32 next; /* through the same value; index + 1 */
	u32 size;
	u8 flags; /* enum mem_flag */
};

/* What the code does with one value. */
struct usage {
	u64 used_bits;	  /* those that masks and shifts of it keep; 0 if there are none */
	u64 changed_bits; /* of a load: those that an AND clears or an OR sets */
	u32 accesses;	  /* the last one through it; index + 1 */
	u32 indexed;	  /* the last access at it plus an index; index + 1 */
	u32 merged_into;  /* some merge that it is an input of, or 0 */
	bool is_number;	  /* arithmetic that no pointer takes is done on it */
	bool is_called;
};

struct flow {
	struct arena arena; /* emptied for each function */
	struct code code;
	struct edges computed_jumps;
	struct cfg cfg;
	struct special_addresses special;
	struct execution execution;
	VEC(struct access) accesses; /* in the order of their instructions */
	u32 *first_access;	     /* for each instruction, index + 1 */
	struct usage *usage;	     /* for each value */
	bool is_packed;		     /* its tables are in `arena`, and must not grow */
};

/* Make `flow` ready for the functions of an object that has a decoder. */
void flow__enter_object(struct flow *flow, struct object *object);
/* After code__read() on `flow->code`, find all the rest. */
void flow__solve(struct flow *flow);
/* Free what it holds. */
void flow__deinit(struct flow *flow);

/*
 * For a zeroed flow that will hold just one function: take the tables and caches of `lender` before
 * code__read(), and give them back after flow__solve(), even if that was not reached.
 */
void flow__borrow(struct flow *flow, struct flow *lender);
void flow__pack(struct flow *flow, struct flow *lender);

/* The last two steps of flow__solve(): list the accesses and fill in `usage`; then its bits. */
void flow__index_accesses(struct flow *flow);
void flow__trace_bits(struct flow *flow);

/*
 * The bits of the word at `access` that the code reads or, if it writes the word back, changes.
 * 0 if no mask or shift tells.
 */
u64 flow__bits_used(const struct flow *flow, const struct access *access);
/* Whether that is some of its bits, and not all. */
bool flow__is_masked(const struct flow *flow, const struct access *access);

/* In unoptimized code, the term that a variable was given before it was loaded as this one. */
struct term flow__before_reloads(const struct flow *flow, struct term term);

/* The value with this number. */
static inline const struct value *flow__value(const struct flow *flow, u32 id)
{
	return &flow->execution.values.items[id];
}

/* What a register holds when the function is entered. */
static inline struct term flow__entry_term(const struct flow *flow, u8 reg)
{
	return execution__term(&flow->execution,
			       flow->execution.blocks.items[flow->cfg.order.items[0]].arrival, reg);
}

/* The access with this index + 1; NULL for 0. */
static inline const struct access *flow__access(const struct flow *flow, u32 number)
{
	return number ? &flow->accesses.items[number - 1] : NULL;
}

/* The access that an instruction makes at this address, or NULL. */
const struct access *flow__access_at(const struct flow *flow, u32 insn, struct term address);

/* The accesses whose address is value `id` plus a constant, last first. */
#define for_each_access(each, flow, id)                                                            \
	for (const struct access *each = flow__access(flow, (flow)->usage[id].accesses); each;     \
	     (each) = flow__access(flow, (each)->next))

#endif
