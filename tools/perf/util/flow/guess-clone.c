// SPDX-License-Identifier: GPL-2.0-only
/*
 * An .isra clone is passed members of a parameter in place of the parameter, and nothing describes
 * those arguments. But its callers are in the same unit, and know what they pass.
 */
#include "util/flow/guess.h"

#define MAX_CALLERS_TRIED 3

static bool find_passed_claim(const struct puzzle *puzzle, struct flow *caller,
			      const struct call *call, u8 reg, struct claim *guess)
{
	struct claims claims;

	for_each_use(use, &caller->execution, call->insn) {
		if (use->kind != USE_ARGUMENT || caller->code.abi->arguments[use->number] != reg)
			continue;
		flow__gather_reaching(caller, term__plus(use->term, puzzle->access->address.offset),
				      call->insn, &claims);
		for (const struct claim *claim = claims.items; claim < claims.items + claims.len;
		     claim++) {
			if (claim__is_aggregate(claim) && claim->trust >= TRUST_EARLIER &&
			    puzzle__check(puzzle, claim) >= NARROW) {
				*guess = claim__to(claim->type, ORIGIN_PASSED, NULL,
						   puzzle->flow->code.entry);
				guess->offset = claim->offset;
				guess->stride = claim->stride;
				return true;
			}
		}
	}
	return false;
}

bool puzzle__guess_passed(struct puzzle *puzzle, struct claim *guess)
{
	struct flow *flow = puzzle->flow;
	const struct value *argument = flow__value(flow, puzzle->access->address.value);
	struct knowledge *known = &flow->known[puzzle->access->address.value];
	u64 return_addresses[MAX_CALLERS_TRIED];
	size_t nr_callers;

	if (argument->kind != VALUE_ENTRY || known->facts || known->is_untyped ||
	    known->has_asked_callers || flow->is_caller || !flow->function.prototype ||
	    !flow__is_clone(flow))
		return false;
	known->has_asked_callers = true;
	nr_callers = debug_reader__callers(flow->reader, flow->function.prototype, return_addresses,
					   MAX_CALLERS_TRIED);
	for (size_t i = 0; i < nr_callers; i++) {
		struct flow *caller = flow__analyse_caller(flow, return_addresses[i] - 1);
		const struct call *call =
			caller ? flow__call_before(caller, return_addresses[i]) : NULL;

		/* The other clones of the function are listed too. */
		if (call && cfg__block(&caller->cfg, call->insn)->rank != NO_INDEX &&
		    object__find_function(flow->object,
					  caller->code.insns.items[call->insn].target) ==
			    object__find_function(flow->object, flow->function.entry) &&
		    find_passed_claim(puzzle, caller, call, argument->number, guess))
			return true;
	}
	return false;
}
