// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/inlined.h"

#include "lib/printable.h"
#include "util/recording/recording.h"

/* The places that stand for one address, the outermost first; none if nothing is inlined there. */
struct expansion {
	size_t len;
	struct profile_place places[];
};

struct expander {
	struct profile *profile;
	enum inline_choice choice;
	bool keep_mangled;
	const struct event *event; /* whose choice holds for the input at hand */
	struct u64map expansions;  /* by place, plus 1 for a return address */
	struct u64map copies; /* by frame, plus 1 for a caller: the innermost that replaces it */
	source_frames found;  /* scratch */
	VEC(const struct profile_frame *) pending; /* scratch */
};

bool inline_choice__covers(enum inline_choice choice, const struct event *event, bool is_user)
{
	return choice == INLINE_ALL ||
	       (choice == INLINE_UNWOUND && is_user && event__has(event, PERF_SAMPLE_STACK_USER));
}

static const char *intern_owned(struct expander *expander, char *text)
{
	const char *interned = strpool__intern(&expander->profile->names, text);

	free(text);
	return interned;
}

static struct profile_place place_of(struct expander *expander, struct profile_place place,
				     const struct source_frame *frame)
{
	if (frame->line.number)
		place.source_line = intern_owned(
			expander,
			xasprintf("%s:%u",
				  expander->profile->shows_source_folders ?
					  printable(&expander->profile->arena, frame->line.path) :
					  frame->line.name,
				  frame->line.number));
	place.is_inlined = frame->inlined;
	if (place.is_inlined)
		place.symbol_name = intern_owned(
			expander,
			xasprintf("%s" INLINED_SUFFIX,
				  expander->keep_mangled ?
					  frame->inlined->name :
					  object__symbol_name(place.object, frame->inlined)));
	return place;
}

static const struct expansion *expand(struct expander *expander, const struct profile_place *place,
				      bool is_return_address)
{
	u64 key = (uintptr_t)place + is_return_address;
	struct expansion *expansion = u64map__get_pointer(&expander->expansions, key);
	source_frames *found = &expander->found;

	if (expansion)
		return expansion;
	/* A return address may be past the end of the inlined code that made the call. */
	source_lines__find_inlined(&expander->profile->lines, place->object,
				   place->address - is_return_address, found);
	expansion = arena__alloc(&expander->profile->arena,
				 sizeof(*expansion) + found->len * sizeof(*place));
	for (expansion->len = 0; found->len; expansion->len++)
		expansion->places[expansion->len] = place_of(expander, *place, &vec__pop(found));
	u64map__set_pointer(&expander->expansions, key, expansion);
	return expansion;
}

/* What replaces one frame, under the caller's replacement. Returns the innermost. */
static const struct profile_frame *copy_frame(struct expander *expander, struct profile_frame frame,
					      bool is_caller)
{
	const struct profile_place *place = frame.place;
	struct arena *arena = &expander->profile->arena;
	const struct expansion *expansion = NULL;

	if (place->object && place->symbol && !frame.branch.is_branch &&
	    inline_choice__covers(expander->choice, expander->event, place->level == '.'))
		expansion = expand(expander, place, is_caller);
	if (!expansion || !expansion->len)
		return arena__copy(arena, &frame, sizeof(frame));
	for (size_t i = 0; i < expansion->len; i++) {
		frame.place = &expansion->places[i];
		frame.caller = arena__copy(arena, &frame, sizeof(frame));
	}
	return frame.caller;
}

/* Chains share their outer frames, and so do their copies. */
static const struct profile_frame *copy_chain(struct expander *expander,
					      const struct profile_frame *chain)
{
	const struct profile_frame *frame = chain, *copy = NULL;

	while (frame && !(copy = u64map__get_pointer(&expander->copies,
						     (uintptr_t)frame + (frame != chain)))) {
		vec__push(&expander->pending, frame);
		frame = frame->caller;
	}
	while (expander->pending.len) {
		struct profile_frame changed;

		frame = vec__pop(&expander->pending);
		changed = *frame;
		changed.caller = copy;
		copy = copy_frame(expander, changed, frame != chain);
		u64map__set_pointer(&expander->copies, (uintptr_t)frame + (frame != chain), copy);
	}
	return copy;
}

/* An event of the recording that the choice covers, or NULL. */
static const struct event *find_covered(const struct recording *recording,
					enum inline_choice choice)
{
	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		if (inline_choice__covers(choice, recording__event(recording, i), true))
			return recording__event(recording, i);
	}
	return NULL;
}

void profile__add_inlined_frames(struct profile *profile, enum inline_choice choice,
				 bool keep_mangled)
{
	struct expander expander = { .profile = profile,
				     .choice = choice,
				     .keep_mangled = keep_mangled };
	u32 input = UINT32_MAX;
	bool has_chains = false;

	vec__for_each(event, &profile->events)
		has_chains |= event->has_call_chains;
	if (!has_chains)
		return;
	vec__for_each(entry, &profile->entries) {
		if (entry->input != input)
			expander.event =
				find_covered(profile->recordings.items[entry->input], choice);
		input = entry->input;
		if (expander.event)
			entry->details->chain = copy_chain(&expander, entry->details->chain);
	}
	u64map__deinit(&expander.expansions);
	u64map__deinit(&expander.copies);
	vec__deinit(&expander.found);
	vec__deinit(&expander.pending);
}
