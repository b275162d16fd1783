// SPDX-License-Identifier: GPL-2.0-only
/* A flow that is to be kept is solved in borrowed tables, and then gets copies of just its size. */
#include "util/flow/flow.h"

#define FOR_EACH_TABLE(step)                                                                       \
	(step(code.insns), step(code.places), step(code.calls), step(code.counts),                 \
	 step(computed_jumps), step(accesses), step(execution.values),                             \
	 step(execution.values.inputs), step(execution.blocks), step(execution.steps),             \
	 step(execution.writes), step(execution.uses), step(execution.cells.copies),               \
	 step(execution.cells.lists))

static void swap_maps(struct flow *a, struct flow *b)
{
	SWAP(a->code.clobbers, b->code.clobbers);
	SWAP(a->execution.values.computed, b->execution.values.computed);
}

#define BORROW(table)                                                                              \
	(flow->table.items = lender->table.items, flow->table.capacity = lender->table.capacity)

void flow__borrow(struct flow *flow, struct flow *lender)
{
	FOR_EACH_TABLE(BORROW);
	swap_maps(flow, lender);
}

#define PACK(table)                                                                                \
	(lender->table.items = flow->table.items, lender->table.capacity = flow->table.capacity,   \
	 flow->table.items = arena__copy_vec(&flow->arena, &flow->table),                          \
	 flow->table.capacity = flow->table.len)

void flow__pack(struct flow *flow, struct flow *lender)
{
	FOR_EACH_TABLE(PACK);
	swap_maps(flow, lender);
	flow->is_packed = true;
}
