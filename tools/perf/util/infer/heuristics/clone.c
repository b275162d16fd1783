// SPDX-License-Identifier: GPL-2.0-only
/*
 * An .isra clone is passed members of a parameter in place of the parameter, and nothing describes
 * those arguments. But its callers are in the same unit, and know what they pass.
 */
#include "util/infer/heuristics/heuristic.h"

static bool find_passed_claim(const struct guess_site *site, struct inference *caller,
			      const struct call *call, u8 reg, struct claim *guess)
{
	struct claims claims;

	for_each_use(use, &caller->flow.execution, call->insn) {
		if (use->kind != USE_ARGUMENT ||
		    use->number == caller->flow.code.abi->nr_arguments ||
		    caller->flow.code.abi->arguments[use->number] != reg)
			continue;
		infer__gather_reaching(caller, term__plus(use->term, site->access->address.offset),
				       call->insn, &claims);
		for (const struct claim *claim = claims.items; claim < claims.items + claims.len;
		     claim++) {
			if (claim__is_aggregate(claim) && claim->trust >= TRUST_EARLIER &&
			    guess_site__check(site, claim) >= NARROW) {
				*guess = claim__to(claim->type, ORIGIN_GUESS, NULL,
						   site->infer->flow.code.entry);
				guess->offset = claim->offset;
				guess->stride = claim->stride;
				return true;
			}
		}
	}
	return false;
}

bool guess_passed(const struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	const struct value *argument = infer__value(infer, site->access->address.value);
	struct value_claims *known = &infer->known[site->access->address.value];
	u64 return_addresses[MAX_CALLERS_TRIED];
	const struct symbol *symbol = object__find_function(infer->object, infer->function.entry);
	struct shortlist shortlist;
	size_t nr_callers;

	shortlist__init(&shortlist);
	if (argument->kind != VALUE_ENTRY || known->statements || known->failure ||
	    known->has_asked_callers || !infer->function.prototype || !symbol || symbol->is_global)
		return false;
	known->has_asked_callers = true;
	nr_callers = debug_reader__callers(infer->reader, infer->function.prototype,
					   return_addresses, MAX_CALLERS_TRIED);
	for (size_t i = 0; i < nr_callers; i++) {
		struct inference *caller = infer__analyse_other(infer, return_addresses[i] - 1);
		const struct call *call =
			caller ? code__call_before(&caller->flow.code, return_addresses[i]) : NULL;

		/* The other clones of the function are listed too. */
		if (call && cfg__is_reached(&caller->flow.cfg, call->insn) &&
		    object__find_function(infer->object,
					  caller->flow.code.insns.items[call->insn].target) ==
			    symbol &&
		    find_passed_claim(site, caller, call, argument->number, guess))
			shortlist__add(&shortlist, guess, 0);
	}
	return shortlist__take(&shortlist, guess);
}
