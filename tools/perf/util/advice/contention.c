// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/contention.h"

u32 contention__thread(struct contention *contention, u64 key, const struct profile_entry *entry)
{
	vec__for_each(thread, &contention->threads) {
		if (thread->key == key)
			return thread - contention->threads.items;
	}
	if (contention->threads.len == MAX_CONTENDERS)
		return NO_CONTENDER;
	vec__push(&contention->threads, (struct contender){ entry, key, .first_time = UINT64_MAX });
	return contention->threads.len - 1;
}

struct contended_field *contention__use(struct contention *contention,
					const struct contended_field *wanted,
					const struct typed_access *access, u32 thread, u32 group)
{
	u64 key = hash__add(hash__add(hash__add(0, (uintptr_t)wanted->viewed), wanted->member),
			    wanted->position);
	struct contended_field *field;

	if (!u64map__get(&contention->field_ids, key)) {
		vec__push(&contention->fields, *wanted)->is_guess = true;
		u64map__set(&contention->field_ids, key, contention->fields.len);
	}
	field = &contention->fields.items[u64map__get(&contention->field_ids, key) - 1];
	field->users |= BIT(thread);
	field->writers |= access->mem_flags & MEM_WRITE ? BIT(thread) : 0;
	field->groups |= BIT(group);
	field->is_shared |= wanted->is_shared;
	field->is_guess &= access->guess != NULL;
	return field;
}

void contention__deinit(struct contention *contention)
{
	vec__deinit(&contention->threads);
	vec__deinit(&contention->fields);
	u64map__deinit(&contention->field_ids);
}

u64 contention__against_writers(const struct contention *contention,
				const struct contended_field *field)
{
	u64 threads = 0;

	for_each_bit(thread, field->writers)
		threads |= contention->threads.items[thread].concurrent;
	return threads;
}

bool contention__is_true_sharing(const struct contention *contention,
				 const struct contended_field *field)
{
	return contention__against_writers(contention, field) & field->users;
}

static bool are_used_together(const struct contended_field *a, const struct contended_field *b)
{
	return a->viewed == b->viewed && (a->groups & b->groups);
}

/* A lock, say, that both sides write as they use their fields. The line would move anyway. */
static bool are_tied_by_third(const struct contention *contention, const struct contended_field *a,
			      const struct contended_field *b)
{
	vec__for_each(third, &contention->fields) {
		if (third != a && third != b && contention__is_true_sharing(contention, third) &&
		    !((a->writers | b->users) & ~third->writers) && are_used_together(third, a) &&
		    are_used_together(third, b))
			return true;
	}
	return false;
}

bool contention__is_false_sharing(const struct contention *contention,
				  const struct contended_field *written,
				  const struct contended_field *other)
{
	u64 victims = contention__against_writers(contention, written) & other->users;
	/* They never use the written field; or they only read it, and write the other. */
	u64 unconcerned = ~written->users | (other->writers & ~written->writers);

	if (written->position < other->position + other->size &&
	    other->position < written->position + written->size)
		return false;
	/* Every thread bumps a counter here, and reads a setting there. */
	if (!other->writers && !are_used_together(written, other))
		unconcerned = UINT64_MAX;
	return (victims & unconcerned) && !are_tied_by_third(contention, written, other);
}

bool contention__must_stay_apart(const struct contention *contention,
				 const struct contended_field *written,
				 const struct contended_field *other)
{
	bool same_threads = written->users == other->users &&
			    (!other->writers || other->writers == written->writers);

	if (!(contention__against_writers(contention, written) & other->users))
		return false;
	return !same_threads || !are_used_together(written, other) ||
	       (written->is_shared && (other->groups & ~written->groups));
}
