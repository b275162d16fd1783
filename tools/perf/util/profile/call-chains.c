// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/call-chains.h"

#include "util/profile/places.h"

/* A chain that ends at once is still a chain: it says that more of the stack is needed. */
static const struct call_frame no_frames;

void call_chains__deinit(struct call_chains *chains)
{
	u64map__deinit(&chains->frames);
}

static const struct call_frame *add_frame(struct call_chains *chains, struct place place,
					  const struct call_frame *caller)
{
	u64 key = hash__add(hash__add(hash__add(0, (uintptr_t)caller), (uintptr_t)place.dso),
			    place.offset);
	struct call_frame *frame = u64map__get_pointer(&chains->frames, key);
	struct location location;

	if (frame)
		return frame;
	location = place__locate(place);
	if (chains->profile && location.object)
		location.object = profile__shared_object(chains->profile, place.dso, location);
	frame = arena__new(chains->arena, struct call_frame);
	*frame = (struct call_frame){ location.object, location.address, caller };
	u64map__set_pointer(&chains->frames, key, frame);
	return frame;
}

const struct call_frame *call_chains__add(struct call_chains *chains, const struct sample *sample)
{
	struct place callers[MAX_OWNER_FRAMES];
	size_t count = sample__callers(sample, callers, ARRAY_SIZE(callers));
	const struct call_frame *chain = NULL;

	if (!count && sample->nr_callchain && sample->chain_kind != CHAIN_OF_BRANCHES)
		return &no_frames;
	while (count)
		chain = add_frame(chains, callers[--count], chain);
	return chain;
}
