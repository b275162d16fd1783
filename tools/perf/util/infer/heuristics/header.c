// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses for an access just before the bytes that a pointer points to. A string library hands out
 * the address of a flexible array, `struct text { u16 length, room; char bytes[]; }`, and steps
 * back from it to read the length.
 */
#include "util/infer/heuristics/heuristic.h"

#define LARGEST_HEADER 256 /* a struct with more before its array is an object of its own */

/* Whether the pointer is to the start of some bytes, as far as anything says. */
static bool points_to_bytes(const struct guess_site *site)
{
	struct term address = site->access->address;
	bool is_computed = infer__value(site->infer, address.value)->kind == VALUE_SUM;

	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *claim = &site->claims.items[i];

		if (claim->guess || claim__is_doubtful(claim))
			continue;
		if (!claim->type || type__size(claim->type) != 1)
			return false;
		/* `p[length - 2]` is in the bytes, and so is `p[-2]` in a loop that steps `p`. */
		if (claim->offset == address.offset)
			is_computed = claim->in_array &&
				      (claim->origin != ORIGIN_VARIABLE || !is_computed);
	}
	return !is_computed;
}

/* 2 if the access is a field of the header, 1 if it is the first bytes of one, else 0. */
static int fit_in_header(const struct guess_site *site, const struct embedding *header, s64 offset,
			 struct claim *guess)
{
	const struct member *tail = &header->outer->members[header->outer->nr_members - 1];
	struct field_candidates fields;

	if (tail->type->bare->kind != TYPE_ARRAY || header->offset > LARGEST_HEADER ||
	    type__size(type__element(tail->type)) != 1 || header->offset + offset < 0)
		return 0;
	*guess = claim__to(header->outer, ORIGIN_GUESS, tail->name, site->access->insn);
	guess->offset = header->offset + offset;
	type__find_fields(header->outer, (struct placement){ guess->offset, 0, site->access->size },
			  &fields);
	if (!fields.len || fields.items[0].within || field__leaf(&fields.items[0])->bit_size)
		return 0;
	return fields.best_fit == FIT_EXACT ?
		       2 :
		       fields.best_fit == FIT_PARTIAL && site->access->size > 1;
}

/* `s[-1]` alone is as likely the character before; a wider access shows that there is a header. */
static bool has_wide_access_before(const struct guess_site *site)
{
	unsigned int tried = 0;

	for_each_access(access, &site->infer->flow, site->access->address.value) {
		if (access->size > 1 && access->address.offset < 0)
			return true;
		if (++tried == MAX_ACCESSES_CHECKED)
			break;
	}
	return false;
}

bool guess_header(const struct guess_site *site, struct claim *guess)
{
	s64 offset = site->access->address.offset;
	struct shortlist shortlist;
	struct embeddings headers = { 0 };

	shortlist__init(&shortlist);
	if (offset >= 0 || !points_to_bytes(site) || !has_wide_access_before(site))
		return false;
	debug_reader__headers(site->infer->reader, &headers);
	vec__for_each(header, &headers) {
		int fit = fit_in_header(site, header, offset, guess);

		if (fit)
			shortlist__add(&shortlist, guess, fit);
	}
	vec__deinit(&headers);
	return shortlist__take(&shortlist, guess) && guess_site__check(site, guess) >= NARROW;
}
