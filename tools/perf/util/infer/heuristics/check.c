// SPDX-License-Identifier: GPL-2.0-only
/* Tests a guess against all the accesses through the same pointer. */
#include "util/infer/heuristics/heuristic.h"
#include "util/infer/narrow.h"

static enum agreement check_access(struct inference *infer, struct claim claim,
				   const struct access *access)
{
	enum agreement best = CONTRADICTED;
	struct field_candidates fields;
	struct placement placement;

	if (claim__place(&claim, access->size, &placement) == FIT_NONE)
		return CONTRADICTED;
	type__find_fields(claim.type, placement, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		const struct field *field = &fields.items[i];
		bool is_inside = field->within + access->size <= type__size(field->type);
		int verdict = infer__judge_field(infer, access, field, claim.type);

		if ((field->fit == FIT_EXACT && verdict >= 0) ||
		    (field->fit == FIT_SPAN && access->size > POINTER_SIZE) ||
		    (field->fit == FIT_BYTES && access->size == 1))
			return EXACT;
		if (field->fit == FIT_PARTIAL && is_inside &&
		    field->type->bare->kind == TYPE_INTEGER)
			best = NARROW;
		else if (field->fit != FIT_PARTIAL || is_inside)
			best = MAX(best, POSSIBLE);
	}
	return best;
}

/* Accesses on other paths may be through another cast of the same pointer. */
enum agreement guess_site__check(const struct guess_site *site, const struct claim *guess)
{
	struct inference *infer = site->infer;
	enum agreement worst = check_access(infer, *guess, site->access);
	unsigned int tried = 0;

	for_each_access(access, &infer->flow, site->access->address.value) {
		struct claim claim = *guess;
		enum agreement agreement;

		if (worst == CONTRADICTED || ++tried > MAX_ACCESSES_CHECKED)
			break;
		claim.offset = (s64)((u64)guess->offset + access->address.offset -
				     site->access->address.offset);
		if (infer__trust_of_place(infer, access->insn, site->access->insn) ==
		    TRUST_ELSEWHERE)
			continue;
		agreement = check_access(infer, claim, access);
		/* The anchor's own fields fit every candidate equally well or badly. */
		if (!site->anchor.type || (u64)site->anchor.offset + access->address.offset -
							  site->access->address.offset >=
						  (u64)type__size(site->anchor.type))
			worst = MIN(worst, agreement);
	}
	return worst;
}
