// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/memo.h"

#include "util/limits.h"

void owner_memo__deinit(struct owner_memo *memo)
{
	u64map__deinit(&memo->answers);
	u64map__deinit(&memo->depths);
}

static u64 add_frame(u64 key, const struct call_frame **frame)
{
	key = hash__add(hash__add(key, *frame ? (uintptr_t)(*frame)->object : 1),
			*frame ? (*frame)->return_address : 0);
	*frame = *frame ? (*frame)->caller : NULL;
	return key;
}

/* The last bit stands for all that are deeper too. */
static u64 bit_of(u32 depth)
{
	return BIT(MIN(depth, 63));
}

void owner_memo__add(struct owner_memo *memo, u64 question, const struct call_frame *chain,
		     u32 depth, const struct owner *owner)
{
	u64map__set(&memo->depths, question, u64map__get(&memo->depths, question) | bit_of(depth));
	while (depth--)
		question = add_frame(question, &chain);
	u64map__set_pointer(&memo->answers, question, owner);
}

const struct owner *owner_memo__find(const struct owner_memo *memo, u64 question,
				     const struct call_frame *chain, u32 *depth)
{
	u64 depths = u64map__get(&memo->depths, question);

	for (*depth = 0; *depth <= MAX_OWNER_FRAMES + 1 && depths >= bit_of(*depth); ++*depth) {
		const struct owner *known = depths & bit_of(*depth) ?
						    u64map__get_pointer(&memo->answers, question) :
						    NULL;

		if (known)
			return known;
		question = add_frame(question, &chain);
	}
	return NULL;
}
