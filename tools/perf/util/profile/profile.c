// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/profile.h"

#include "lib/printable.h"
#include "util/recording/recording.h"

static void sum_entries(struct profile *profile)
{
	vec__for_each(entry, &profile->entries) {
		struct profile_event *event = &profile->events.items[entry->event];

		if (entry->access && profile_entry__guess(profile, entry)) {
			entry->counts.guessed = entry->counts.samples;
			entry->counts.guessed_period = entry->counts.period;
		}
		/* Each recording has its own copy of a name. */
		if (entry->details->comm)
			entry->details->comm =
				strpool__intern(&profile->names, entry->details->comm);
		sample_counts__add(&event->unfiltered, &entry->counts);
		if (entry->code->is_hidden)
			continue;
		sample_counts__add(&event->total, &entry->counts);
		if (entry->skid != SKID_NONE) {
			event->skid = entry->skid;
			event->nr_skid_corrected += entry->counts.samples;
		}
	}
}

static u64 thread_key(u32 input, s32 tid)
{
	return (u64)(input + 1) << 32 | (u32)tid;
}

static void find_last_entries(struct profile *profile)
{
	vec__for_each(entry, &profile->entries) {
		u64 key = thread_key(entry->input, entry->details->tid);
		const struct profile_entry *last = u64map__get_pointer(&profile->last_entries, key);

		if (!last || entry->last_time >= last->last_time)
			u64map__set_pointer(&profile->last_entries, key, entry);
	}
}

const char *profile__last_comm(const struct profile *profile, const struct profile_entry *entry,
			       s32 tid)
{
	const struct profile_entry *last =
		u64map__get_pointer(&profile->last_entries, thread_key(entry->input, tid));

	return (last ?: entry)->details->comm;
}

s32 profile__socket(const struct profile *profile, const struct profile_entry *entry)
{
	const struct recording_facts *facts =
		recording__facts(profile->recordings.items[entry->input]);

	return (u32)entry->details->cpu < facts->nr_cpus_with_sockets ?
		       facts->sockets[entry->details->cpu] :
		       -1;
}

static struct object_address place__object_address(const struct profile_place *place)
{
	return place ? (struct object_address){ place->object, place->address } :
		       (struct object_address){ 0 };
}

struct type_query profile_entry__query(const struct profile_entry *entry)
{
	return (struct type_query){
		.code = place__object_address(entry->code),
		.caller = place__object_address(entry->details->caller),
		.data = place__object_address(entry->details->data && entry->details->data->symbol ?
						      entry->details->data :
						      NULL),
		.callers = entry->details->callers,
		.skid = entry->skid,
		.owner = entry->owner_detail,
		.may_skip_caller = entry->may_skip_caller,
	};
}

const struct heuristic *profile_entry__guess(const struct profile *profile,
					     const struct profile_entry *entry)
{
	const struct typed_access *access = entry->access;

	return access->guess					?:
		       profile->details & PROFILE_OWNER_GUESSES ? access->owner->guess :
								  NULL;
}

/* The distinct questions of a profile: entries that differ only in thread, say, ask the same. */
struct questions {
	VEC(struct type_query) queries;
	struct hash_index index;
	struct type_query wanted;
};

static bool same_address(struct object_address a, struct object_address b)
{
	return a.object == b.object && a.address == b.address;
}

static bool is_wanted_query(const void *context, u32 id)
{
	const struct questions *questions = context;
	const struct type_query *a = &questions->queries.items[id], *b = &questions->wanted;

	return same_address(a->code, b->code) && same_address(a->caller, b->caller) &&
	       same_address(a->data, b->data) && a->skid == b->skid && a->callers == b->callers &&
	       a->may_skip_caller == b->may_skip_caller;
}

static u32 questions__add(struct questions *questions, struct type_query query)
{
	const u64 words[] = { (uintptr_t)query.code.object, query.code.address,
			      query.caller.address ^ (uintptr_t)query.caller.object,
			      query.data.address ^ (uintptr_t)query.callers };
	u64 hash = hash__add_bytes(0, words, sizeof(words));
	u32 id;

	questions->wanted = query;
	id = hash_index__find(&questions->index, hash, is_wanted_query, questions);
	if (id != HASH_INDEX_NONE)
		return id;
	hash_index__add(&questions->index, hash, questions->queries.len);
	vec__push(&questions->queries, query);
	return questions->queries.len - 1;
}

static void find_types(struct profile *profile)
{
	struct questions questions = { 0 };
	/* There may be fewer, and the pages that are left over are never touched. */
	struct typed_access *answers =
		arena__take(&profile->arena, profile->entries.len * sizeof(*answers));

	vec__reserve(&questions.queries, profile->entries.len);
	vec__for_each(entry, &profile->entries) {
		u32 id = questions.queries.len;

		if (entry->code->has_several_entries || profile->recordings.len > 1)
			id = questions__add(&questions, profile_entry__query(entry));
		else
			*vec__push_blank(&questions.queries) = profile_entry__query(entry);
		entry->access = &answers[id];
	}
	hash_index__deinit(&questions.index);
	type_engine__resolve(profile->engine, questions.queries.items, questions.queries.len,
			     answers);
	vec__deinit(&questions.queries);
}

void profile__finish(struct profile *profile)
{
	if (profile->details & PROFILE_TYPES)
		find_types(profile);
	if (profile->details & PROFILE_THREAD)
		find_last_entries(profile);
	sum_entries(profile);
}

int profile__check_files(const struct profile *profile, struct error *error)
{
	vec__for_each(recording, &profile->recordings) {
		if (recording__check_files(*recording, error))
			return -1;
	}
	return 0;
}

void profile__destroy(struct profile *profile)
{
	if (!profile)
		return;
	type_engine__destroy(profile->engine);
	address_log__deinit(&profile->address_log);
	source_lines__deinit(&profile->lines);
	vec__for_each(recording, &profile->recordings)
		recording__close(*recording);
	vec__deinit(&profile->recordings);
	vec__deinit(&profile->inputs);
	vec__deinit(&profile->events);
	vec__deinit(&profile->entries);
	vec__deinit(&profile->warnings);
	u64map__deinit(&profile->objects);
	u64map__deinit(&profile->last_entries);
	strpool__deinit(&profile->names);
	arena__deinit(&profile->arena);
	free(profile);
}

const char *profile__source_line(struct profile *profile, struct object_address code)
{
	struct arena scratch __cleanup(arena__deinit) = { 0 };
	struct source_line line;
	char *text __autofree = NULL;

	if (!code.object || !source_lines__find(&profile->lines, code.object, code.address, &line))
		return NULL;
	text = xasprintf("%s:%u",
			 profile->shows_source_folders ? printable(&scratch, line.path) : line.name,
			 line.number);
	return strpool__intern(&profile->names, text);
}
