/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The loops around an access, from the innermost outwards and on into its callers. A trail stands
 * at one of them, and has a frame for each function from the access out to that loop.
 */
#ifndef UTIL_ADVICE_TRAIL_H
#define UTIL_ADVICE_TRAIL_H

#include "util/flow/motion.h"
#include "util/view/type-view.h"

/* Analysed functions, kept from one trail to the next. Set `view`, and zero the rest. */
struct trail_finder {
	const struct type_view *view;
	VEC(struct analysed_function *) functions;
	VEC(struct object_calls {
		struct object *object;
		struct call_sites *sites;
	}) calls;
};

/* A function, and in it the access, or the call on the way to that. */
struct trail_frame {
	const struct flow *flow;
	u32 insn;
};

struct trail {
	struct trail_finder *finder;
	const struct data_type *type; /* of the access */
	struct trail_frame frames[MAX_SUPPLY_CALLERS + 1];
	u32 outermost; /* the frame that has the loop */
	u32 loop;      /* its head; NO_INDEX before the first step */
	bool is_guess; /* a call through a pointer is taken to be of the next frame's function */
};

/* Start inside the innermost loop. False if the site's code cannot be read. */
bool trail__start(struct trail *trail, struct trail_finder *finder, const struct access_site *site);
/* Go out to the next loop. False if there is none, or it is in a caller that is not known. */
bool trail__next_loop(struct trail *trail);

/* The solved flow of the function that holds `code`, or NULL. It lasts as long as the finder. */
const struct flow *trail_finder__flow(struct trail_finder *finder, struct object_address code);
/* Free the functions. */
void trail_finder__deinit(struct trail_finder *finder);

/* The function that a flow is of. */
const struct symbol *flow__function(const struct flow *flow);
/* Whether a loop halves a number. That tells a search from the probing of a hash table. */
bool flow__halves(const struct flow *flow, u32 loop);
/* What a register holds just before an instruction. */
struct term flow__register_before(const struct flow *flow, u32 insn, u8 reg);

/* How a term moves in the loops around an instruction. */
static inline struct motion flow__motion_at(const struct flow *flow, struct term term, u32 insn)
{
	return flow__motion(flow, &(struct access){ .address = term, .insn = insn });
}

/* The address of an instruction, with its object. */
static inline struct object_address flow__place(const struct flow *flow, u32 insn)
{
	return (struct object_address){ flow->code.object, flow->code.insns.items[insn].address };
}

#endif
