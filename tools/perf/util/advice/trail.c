// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/trail.h"

#include "util/advice/source-names.h"
#include "util/advice/source-scope.h"
#include "util/owner/call-sites.h"
#include "util/type-names.h"

/* A function is searched for calls through pointers if an instruction has this percent. */
#define SMALLEST_CALLER 0.1

struct analysed_function {
	const struct symbol *symbol;
	struct flow flow;
	bool is_solved;
};

const struct flow *trail_finder__flow(struct trail_finder *finder, struct object_address code)
{
	const struct symbol *symbol = object__find_function(code.object, code.address);
	struct analysed_function *function;
	struct flow *flow;

	if (!symbol)
		return NULL;
	vec__for_each(known, &finder->functions) {
		if ((*known)->symbol == symbol)
			return (*known)->is_solved ? &(*known)->flow : NULL;
	}
	function = *vec__push(&finder->functions, xcalloc(1, sizeof(*function)));
	function->symbol = symbol;
	flow = &function->flow;
	flow__enter_object(flow, code.object);
	flow->code.abi = profile__language_at(finder->view->profile, code) == LANGUAGE_GO ?
				 flow->code.arch->go_abi :
				 flow->code.arch->abi;
	if (code__read(&flow->code,
		       &(struct address_range){ symbol->address, symbol->address + symbol->size },
		       1, symbol->address))
		return NULL;
	flow__solve(flow);
	function->is_solved = true;
	return flow;
}

void trail_finder__deinit(struct trail_finder *finder)
{
	vec__for_each(function, &finder->functions) {
		flow__deinit(&(*function)->flow);
		free(*function);
	}
	vec__for_each(known, &finder->calls)
		call_sites__destroy(known->sites);
	vec__deinit(&finder->functions);
	vec__deinit(&finder->calls);
}

struct term flow__register_before(const struct flow *flow, u32 insn, u8 reg)
{
	struct term cells[MAX_CELLS];

	execution__replay_to(&flow->execution, insn, cells);
	return cells[reg];
}

const struct symbol *flow__function(const struct flow *flow)
{
	return object__find_function(flow->code.object,
				     flow__place(flow, flow->code.entry).address);
}

static double weight_in(const struct type_view *view, const struct symbol *function)
{
	double weight = 0;

	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites)
			weight += site->place->symbol == function ? site->tally.weight : 0;
	}
	return weight;
}

static struct call_sites *calls_of(struct trail_finder *finder, struct object *object)
{
	vec__for_each(known, &finder->calls) {
		if (known->object == object)
			return known->sites;
	}
	return vec__push(&finder->calls,
			 (struct object_calls){ object, call_sites__create(object) })
		->sites;
}

static bool is_in_any_loop(struct trail_frame frame)
{
	return cfg__block(&frame.flow->cfg, frame.insn)->loop != NO_INDEX;
}

/* The first call in the hottest caller, in a loop if one is. None if several are as hot. */
static struct trail_frame choose_direct_call(struct trail_finder *finder, struct object *object,
					     const u64 *returns, size_t count)
{
	const struct symbol *hottest = NULL;
	struct trail_frame best = { 0 };
	double most = -1;

	for (size_t index = 0; index < count; index++) {
		const struct symbol *caller = object__find_function(object, returns[index] - 1);
		double weight = weight_in(finder->view, caller);

		if (weight >= most && caller != hottest)
			hottest = weight > most ? caller : NULL;
		most = MAX(most, weight);
	}
	for (size_t index = 0; hottest && index < count; index++) {
		struct object_address code = { object, returns[index] - 1 };
		const struct flow *flow = object__find_function(object, code.address) == hottest ?
						  trail_finder__flow(finder, code) :
						  NULL;
		const struct call *call =
			flow ? code__call_before(&flow->code, returns[index]) : NULL;

		if (call && cfg__is_reached(&flow->cfg, call->insn) &&
		    (!best.flow || !is_in_any_loop(best)))
			best = (struct trail_frame){ flow, call->insn };
	}
	return best;
}

/* Whether "struct Shape*" or "std::unique_ptr<Shape, ...>" may point to a `type`, or its base. */
static bool may_point_to(const char *pointer, const struct data_type *type)
{
	for (u32 member = 0; member < type->nr_members; member++) {
		const char *name = member ? type->members[member].type_name : type->name;

		if ((!member || type->members[member].flags & DATA_MEMBER_BASE) &&
		    source__mentions(pointer, type_name__bare(name)))
			return true;
	}
	return false;
}

bool flow__halves(const struct flow *flow, u32 loop)
{
	for (u32 at = 0; at < flow->code.nr_decoded; at++) {
		const struct insn *insn = &flow->code.insns.items[at];

		for (u8 op = 0; op < insn->nr_ops; op++) {
			if (insn->ops[op].kind == OP_SHIFT_RIGHT && insn->ops[op].imm == 1 &&
			    cfg__is_reached(&flow->cfg, at) &&
			    cfg__is_in_loop(&flow->cfg, at, loop))
				return true;
		}
	}
	return false;
}

/* Whether a call is given a pointer to the trail's type, which its own loop has just loaded. */
static bool passes_instance(const struct trail *trail, struct trail_frame call)
{
	const struct flow *flow = call.flow;
	u32 loop = cfg__block(&flow->cfg, call.insn)->loop;

	for (u8 index = 0; index < flow->code.abi->nr_arguments; index++) {
		struct term term =
			flow__register_before(flow, call.insn, flow->code.abi->arguments[index]);
		const struct value *value =
			flow__value(flow, flow__before_reloads(flow, term).value);
		struct typed_access load;

		if (value->kind != VALUE_LOAD || !cfg__is_in_loop(&flow->cfg, value->insn, loop))
			continue;
		type_engine__resolve_one(
			trail->finder->view->profile->engine,
			&(struct type_query){ .code = flow__place(flow, value->insn) }, &load);
		if (may_point_to(load.member ? load.type->members[load.member].type_name :
					       load.type->name,
				 trail->type))
			return true;
	}
	return false;
}

/* A guess for a virtual function, a callback or a comparison: the one sampled loop that may call
 * it. */
static struct trail_frame choose_indirect_call(const struct trail *trail)
{
	const struct type_view *view = trail->finder->view;
	struct u64map seen __cleanup(u64map__deinit) = { 0 };
	struct trail_frame found = { 0 };

	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites) {
			const struct flow *flow;

			if (!site->code.object || !site->place->symbol ||
			    type_view__share_of_tally(view, &site->tally) < SMALLEST_CALLER ||
			    u64map__get(&seen, (uintptr_t)site->place->symbol))
				continue;
			u64map__set(&seen, (uintptr_t)site->place->symbol, true);
			flow = trail_finder__flow(trail->finder, site->code);
			for (size_t index = 0; flow && index < flow->code.calls.len; index++) {
				struct trail_frame call = { flow,
							    flow->code.calls.items[index].insn };

				if (flow->code.calls.items[index].name ||
				    !cfg__is_reached(&flow->cfg, call.insn) ||
				    !is_in_any_loop(call) ||
				    !(passes_instance(trail, call) ||
				      flow__halves(flow, cfg__block(&flow->cfg, call.insn)->loop)))
					continue;
				if (found.flow)
					return (struct trail_frame){ 0 };
				found = call;
			}
		}
	}
	return found;
}

static bool add_caller(struct trail *trail)
{
	const struct flow *callee = trail->frames[trail->outermost].flow;
	u64 returns[MAX_SUPPLY_CALLS];
	struct trail_frame caller;
	size_t count;

	if (trail->outermost == MAX_SUPPLY_CALLERS)
		return false;
	count = call_sites__find(calls_of(trail->finder, callee->code.object),
				 flow__function(callee), returns, ARRAY_SIZE(returns));
	caller = count ? choose_direct_call(trail->finder, callee->code.object, returns, count) :
			 choose_indirect_call(trail);
	if (!caller.flow)
		return false;
	trail->frames[++trail->outermost] = caller;
	trail->is_guess |= !count;
	return true;
}

bool trail__start(struct trail *trail, struct trail_finder *finder, const struct access_site *site)
{
	const struct flow *flow = trail_finder__flow(finder, site->code);
	u32 insn = flow ? code__find(&flow->code, site->code.address) : NO_INDEX;

	*trail = (struct trail){ finder, site->access->type, { { flow, insn } }, .loop = NO_INDEX };
	return insn != NO_INDEX && cfg__is_reached(&flow->cfg, insn);
}

bool trail__next_loop(struct trail *trail)
{
	do {
		const struct trail_frame *frame = &trail->frames[trail->outermost];

		trail->loop = trail->loop == NO_INDEX ?
				      cfg__block(&frame->flow->cfg, frame->insn)->loop :
				      frame->flow->cfg.blocks[trail->loop].outer_loop;
	} while (trail->loop == NO_INDEX && add_caller(trail));
	return trail->loop != NO_INDEX;
}
