// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/call-chains.h"

#include "util/profile/places.h"

/* Most frames only ever have one callee, so a frame enters the table when it gets a sibling. */
struct chain_frame {
	struct call_frame frame;
	u64 key;
	struct chain_frame *last_callee;
};

/* A chain that ends at once is still a chain: it says that more of the stack is needed. */
static const struct call_frame no_frames;

void call_chains__deinit(struct call_chains *chains)
{
	u64map__deinit(&chains->frames);
}

/* `last` is the callee that `caller` had last, or NULL if it has had none. */
static struct chain_frame *add_frame(struct call_chains *chains, struct place place,
				     const struct call_frame *caller, struct chain_frame *last)
{
	u64 key = hash__add(hash__add(hash__add(0, (uintptr_t)caller), (uintptr_t)place.dso),
			    place.offset);
	struct chain_frame *known = last;
	struct location location;

	if (last && last->key != key) {
		u64map__set_pointer(&chains->frames, last->key, last);
		known = u64map__get_pointer(&chains->frames, key);
	}
	if (known)
		return known;
	location = place__address(place);
	if (chains->profile && location.object)
		location.object = profile__shared_object(chains->profile, place.dso, location);
	known = arena__new(chains->arena, struct chain_frame);
	known->frame = call_frame__of(location.object, location.address, caller);
	known->key = key;
	return known;
}

const struct call_frame *call_chains__add(struct call_chains *chains, const struct sample *sample)
{
	struct place callers[MAX_OWNER_FRAMES];
	size_t count = sample__callers(sample, callers, ARRAY_SIZE(callers));
	struct chain_frame **last = &chains->last_outermost;
	const struct call_frame *chain = NULL;

	if (!count && sample->nr_callchain && sample->chain_kind != CHAIN_OF_BRANCHES)
		return &no_frames;
	while (count) {
		*last = add_frame(chains, callers[--count], chain, *last);
		chain = &(*last)->frame;
		last = &(*last)->last_callee;
	}
	return chain;
}
