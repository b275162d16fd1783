// SPDX-License-Identifier: GPL-2.0-only
/* Each loop around the access is tried, until one is found in which the address changes. */
#include "util/advice/supply.h"

/* In instructions. With more, too few misses fit in the CPU's window, and a prefetch pays well. */
#define SHORT_ITERATION 12
/* Runs are short if the loop around them adds this share to their time. */
#define LEAST_BETWEEN_RUNS 0.01
/*
 * With two nodes to a chain or more, a prefetch of the first was measured to cost time. With one or
 * fewer, the load of the head takes this share of the time of the nodes.
 */
#define LEAST_ON_HEADS 0.07
/* In iterations. */
#define LONGEST_SHORT_LOOP 32

static const struct access *access_at(const struct trail *trail, u32 frame, u32 insn)
{
	const struct flow *flow = trail->frames[frame].flow;

	return flow__access(flow, flow->first_access[insn]);
}

/* Leaves `trail` at the next loop in which an address changes. ORIGIN_FIXED if there is none. */
static struct origin find_loop(struct trail *trail, u32 frame, u32 insn)
{
	struct origin origin = { .kind = ORIGIN_FIXED };

	while (origin.kind == ORIGIN_FIXED && trail__next_loop(trail))
		origin = trail__origin_of(trail, frame, access_at(trail, frame, insn)->address);
	return origin;
}

static bool has_short_runs(const struct trail *outer, const struct iteration *inner)
{
	return (inner->count && inner->count <= LONGEST_SHORT_LOOP) ||
	       trail__iteration(outer).own_percent >= LEAST_BETWEEN_RUNS * inner->percent;
}

/* What is loaded from a node is no head: the first turn of the walk was taken out of its loop. */
static bool has_short_chains(const struct trail *trail, struct object_address head,
			     const struct iteration *inner)
{
	const struct type_view *view = trail->finder->view;
	double percent = 0;

	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites) {
			if (site->code.object == head.object &&
			    site->code.address == head.address && viewed->type != trail->type)
				percent += type_view__share_of_tally(view, &site->tally);
		}
	}
	return percent >= LEAST_ON_HEADS * inner->percent;
}

/* Whether each run starts where the last one ended, as the rows of a sparse matrix do. */
static bool is_adjacent(const struct trail *trail, const struct origin *start)
{
	const struct flow *flow = trail->frames[start->frame].flow;
	const struct access *load;

	if (start->nr_links != 1 || start->is_carried)
		return start->kind == ORIGIN_STEPS || (start->nr_links == 1 && start->is_carried);
	/* The start is an element of an array whose next element is read too, as the end. */
	load = access_at(trail, start->frame, start->insn);
	if (flow__motion_at(flow, load->address, load->insn).stride != (s32)load->size)
		return false;
	for_each_access(other, flow, load->address.value) {
		if (other->address.offset == wrapping_sum(load->address.offset, load->size))
			return true;
	}
	return false;
}

static struct loop_scope scope_of(const struct trail *trail)
{
	const struct trail_frame *frame = &trail->frames[trail->outermost];

	return loop_scope__find(trail->finder->view->profile, frame->flow, trail->loop,
				frame->insn);
}

/* What the loop around does to the array that `inner`, the trail's origin, steps through. */
static enum run_role role_of_array(struct trail trail, const struct origin *inner,
				   const struct iteration *iteration)
{
	struct source_line line = scope_of(&trail).line, outer;
	struct origin start = find_loop(&trail, inner->frame, inner->insn);

	if (start.kind == ORIGIN_FIXED)
		return RUN_NONE;
	/* A compiler may make two nested loops of one that has a `continue`. */
	outer = scope_of(&trail).line;
	if (outer.path == line.path && outer.number == line.number)
		return RUN_NONE;

	/* Runs that are given by index are in one array, and as a rule in order. */
	if (is_adjacent(&trail, &start) ||
	    (start.nr_links == 1 && start.links[0].form == LINK_INDEX))
		return RUN_ADJACENT;
	return start.kind == ORIGIN_AHEAD && has_short_runs(&trail, iteration) ? RUN_SHORT :
										 RUN_NONE;
}

/* `stall` is the percent of the profile on the access. */
static void take_links(struct supply *supply, const struct trail *trail, struct origin *origin,
		       double stall)
{
	const struct access *load = access_at(trail, origin->frame, origin->insn);
	s32 stride = flow__motion_at(trail->frames[origin->frame].flow, load->address, load->insn)
			     .stride;
	u32 nr_unrolled = 0;

	origin__note_use(origin, trail, 0, trail->frames[0].insn);
	for (; supply->nr_links < origin->nr_links; supply->nr_links++)
		supply->links[supply->nr_links] = origin->links[supply->nr_links];
	supply->is_guess = origin->is_guess || trail->is_guess;
	supply->goes_down = stride < 0;
	supply->iteration = trail__iteration(trail);
	supply->prefetches |= supply->iteration.prefetches;
	supply->loop = scope_of(trail);
	for_each_access(other, trail->frames[origin->frame].flow, load->address.value)
		nr_unrolled += other->size == load->size && other->flags & MEM_READ;
	nr_unrolled = MIN(nr_unrolled, magnitude(stride) / (load->size ?: 1));
	nr_unrolled = nr_unrolled ?: 1;
	supply->iteration.length /= nr_unrolled;
	if (supply->iteration.percent > 0)
		supply->stall_share = nr_unrolled * stall / supply->iteration.percent;
}

/* The trail is at a loop that takes a run. Look further out for one that supplies its start. */
static void find_start(struct supply *supply, struct trail *trail, enum run_role role, double stall)
{
	struct iteration inner = trail__iteration(trail);
	struct origin origin = { .kind = ORIGIN_UNKNOWN };

	/* Probing that wraps round the end of its table is two loops. */
	for (int level = 0; level < 2 && origin.kind == ORIGIN_UNKNOWN; level++)
		origin = find_loop(trail, 0, trail->frames[0].insn);
	if (origin.kind != ORIGIN_AHEAD || is_adjacent(trail, &origin))
		return;
	/* A table with no chains is kept so empty that the first probe is as a rule the last. */
	if (origin.links[origin.nr_links - 1].form == LINK_HASH &&
	    (origin.is_guess || role == RUN_OF_NODES))
		role = RUN_OF_PROBES;
	else if (role == RUN_OF_NODES ?
			 !has_short_chains(trail, origin.links[origin.nr_links - 1].load, &inner) :
			 !has_short_runs(trail, &inner))
		return;
	take_links(supply, trail, &origin, stall);
	supply->run = role;
}

struct supply supply__find(struct trail_finder *finder, const struct access_site *site)
{
	double stall = type_view__share_of_tally(finder->view, &site->tally);
	struct supply supply = { 0 };
	const struct access *access;
	struct iteration inner;
	const struct value *base;
	const struct flow *flow;
	struct origin origin;
	struct trail trail;

	if (!trail__start(&trail, finder, site) || !access_at(&trail, 0, trail.frames[0].insn))
		return supply;
	flow = trail.frames[0].flow;
	access = access_at(&trail, 0, trail.frames[0].insn);
	base = flow__value(flow, flow__before_reloads(flow, access->address).value);
	if (base->kind == VALUE_LOAD)
		supply.pointer_load = flow__place(flow, base->insn).address;
	origin = find_loop(&trail, 0, access->insn);
	if (origin.kind == ORIGIN_FIXED)
		return supply;
	inner = trail__iteration(&trail);
	supply.prefetches = inner.prefetches;
	if (origin.kind == ORIGIN_AHEAD) {
		take_links(&supply, &trail, &origin, stall);
		supply.run = role_of_array(trail, &origin, &inner);
	} else if (origin.kind == ORIGIN_UNKNOWN &&
		   flow__halves(trail.frames[trail.outermost].flow, trail.loop) &&
		   (trail.outermost || site->access->motion.kind == MOTION_COMPUTED)) {
		supply.is_search = true;
	} else {
		find_start(&supply, &trail,
			   origin.kind == ORIGIN_STEPS ? RUN_OF_ARRAY : RUN_OF_NODES, stall);
	}
	if (supply.iteration.count && supply.iteration.count <= LONGEST_SHORT_LOOP)
		supply.run = RUN_SHORT;
	return supply;
}

bool supply__shares_loop(const struct supply *a, const struct supply *b)
{
	return a->loop.line.number && a->loop.line.number == b->loop.line.number &&
	       a->loop.line.path == b->loop.line.path && a->goes_down == b->goes_down;
}

bool supply__runs_ahead(const struct supply *supply)
{
	return supply->nr_links && !supply__starts_run(supply) && supply->iteration.is_straight &&
	       supply->iteration.length <= SHORT_ITERATION;
}
