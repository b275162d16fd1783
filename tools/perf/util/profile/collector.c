// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/collector.h"

#include <string.h>

#include "lib/parallel.h"
#include "lib/printable.h"
#include "util/profile/call-chains.h"
#include "util/profile/data-hints.h"
#include "util/recording/data-source.h"
#include "util/recording/recording.h"
#include "util/trace/trace.h"

#define DEFAULT_LINE_SIZE 64

#define DEFAULT_TIME_QUANTUM 100000000 /* 100 ms, as upstream */

struct collector {
	struct profile *profile;
	const struct profile_request *request;
	struct recording *recording;
	struct sample_filter filter;
	bool has_filters;
	struct place_table places;
	struct call_chains chains;
	struct address_finder *address_finder;
	struct hash_index entry_index;
	struct data_hints data_hints;
	VEC(u32) event_ids; /* the profile's index for each event of the recording */
	/* Consecutive samples mostly have one data source, and decoding it is slow. */
	u64 last_data_source;
	const struct event *last_event;
	struct sample_counts last_source_counts;
};

struct wanted_entry {
	const struct profile *profile;
	const struct profile_entry *entry;
};

static bool is_event_taken(const struct collector *collector, u32 id)
{
	vec__for_each(taken, &collector->event_ids) {
		if (*taken == id)
			return true;
	}
	return false;
}

static u32 add_event(struct collector *collector, const struct event *event)
{
	struct profile *profile = collector->profile;
	u32 id = profile->events.len;
	struct profile_event added = {
		.name = event->name,
		.input = profile->recordings.len - 1,
		.leader = id,
		.nr_members = 1,
		.group_name = event->group_name,
		.is_clock = attr__is_clock(&event->attr),
		.frequency = event->attr.freq ? event->attr.sample_freq : 0,
		.is_dummy = event->is_auxiliary,
	};

	if (event->leader->index < event->index) {
		u32 leader = collector->event_ids.items[event->leader->index];

		/* Members must follow their leader, which an earlier recording can prevent. */
		if (leader + profile->events.items[leader].nr_members == id) {
			profile->events.items[leader].nr_members++;
			added.leader = leader;
			added.nr_members = 0;
		}
	}
	vec__push(&profile->events, added);
	return id;
}

/* An earlier recording's event of the same name, or a new one. */
static u32 match_event(struct collector *collector, const struct event *event)
{
	const struct profile *profile = collector->profile;

	if (profile->recordings.len == 1 || collector->request->keep_events_apart)
		return add_event(collector, event);
	for (u32 id = 0; id < profile->events.len; id++) {
		if (!strcmp(profile->events.items[id].name, event->name) &&
		    !is_event_taken(collector, id))
			return id;
	}
	return add_event(collector, event);
}

static void match_new_events(struct collector *collector)
{
	while (collector->event_ids.len < recording__nr_events(collector->recording)) {
		const struct event *event =
			recording__event(collector->recording, collector->event_ids.len);
		u32 id = match_event(collector, event);

		collector->profile->events.items[id].is_memory |=
			event__has(event, PERF_SAMPLE_DATA_SRC);
		collector->profile->events.items[id].has_useless_registers |=
			event__has_useless_registers(event);
		vec__push(&collector->event_ids, id);
	}
}

static const struct sample_counts *counts_of_source(struct collector *collector,
						    const struct sample *sample)
{
	u64 source = sample->data_src;

	if (source != collector->last_data_source || sample->event != collector->last_event) {
		enum service service = event__service(sample->event, source);

		collector->last_data_source = source;
		collector->last_event = sample->event;
		collector->last_source_counts = (struct sample_counts){
			.loads = data_source__is_load(source),
			.stores = data_source__is_store(source),
			.with_level = service != SERVICE_UNKNOWN && service != SERVICE_MISSED_L1,
			.beyond_l2 = service == SERVICE_BEYOND_L2,
			.missed_l1 = service == SERVICE_MISSED_L1,
			.hitm = data_source__is_hitm(source),
		};
	}
	return &collector->last_source_counts;
}

static void count_sample(struct collector *collector, const struct sample *sample,
			 struct sample_counts *counts)
{
	counts->samples += 1 + sample->nr_merged;
	counts->period +=
		collector->request->weigh_by_latency ? MAX(sample->weight, 1) : sample->period;
	counts->latency += sample->weight;
	counts->with_latency += sample__has_latency(sample);
	if (sample->data_src)
		sample_counts__add(counts, counts_of_source(collector, sample));
}

/* The caller and the global variable, where either can change the type. */
static void describe_type_hints(struct collector *collector, const struct sample *sample,
				struct known_place *code, struct profile_entry *key)
{
	unsigned int details = collector->request->details;
	struct place_table *places = &collector->places;
	struct place place;
	u64 return_address;

	if ((sample->nr_callchain || sample->user_regs.abi | sample->interrupt_regs.abi) &&
	    known_place__uses_caller(code, key->skid) &&
	    sample__caller(sample, &place, &return_address))
		key->details->caller =
			&place_table__code(places, place, sample->cpumode, return_address)->place;
	if (!key->details->data)
		key->details->data =
			data_hints__find(&collector->data_hints, places, sample, code, key->skid);
	if (details & PROFILE_OWNERS) {
		key->details->callers = call_chains__add(&collector->chains, sample);
		key->owner_detail =
			details & PROFILE_OWNER_PATHS ? OWNER_AND_PATH_WANTED : OWNER_WANTED;
	}
	if (key->details->caller || key->details->callers)
		key->may_skip_caller = sample__may_skip_caller(sample);
}

static u64 shared_line_of(const struct sample *sample, u64 address, u32 line_size)
{
	u64 id, offset;

	return thread__shared_place(sample->thread, address, &id, &offset) ?
		       hash__add(hash__add(0, id), offset / line_size) :
		       0;
}

static void describe_memory(struct collector *collector, const struct sample *sample,
			    struct profile_entry *key)
{
	unsigned int details = collector->request->details;
	u64 address = sample__data_address(sample);

	if (details & PROFILE_DATA_SOURCE)
		key->details->data_source = sample->data_src;
	if (details & PROFILE_DATA_ADDRESS) {
		key->details->data_address = address;
		key->details->shared_line =
			shared_line_of(sample, address, collector->profile->line_size);
		key->details->data = place_table__data(&collector->places,
						       thread__place_data(sample->thread, address),
						       sample->cpumode, address);
	}
	if (details & PROFILE_PHYSICAL_ADDRESS)
		key->details->physical_address = sample->phys_addr;
	if (details & PROFILE_PAGE_SIZE)
		key->details->page_size = sample->data_page_size;
	if (details & PROFILE_WEIGHT) {
		key->details->weight = sample->weight;
		key->details->instruction_latency = sample->instruction_latency;
		key->details->weight3 = sample->weight3;
	}
}

static void describe_details(struct collector *collector, const struct sample *sample,
			     struct profile_entry *key)
{
	unsigned int details = collector->request->details;

	if (details & PROFILE_THREAD) {
		key->details->pid = sample->pid;
		key->details->tid = sample->tid;
	}
	if (details & PROFILE_COMM)
		key->details->comm = sample->thread->comm;
	if (details & PROFILE_TIME_SLICE)
		key->details->time_slice =
			sample->time -
			sample->time % (collector->request->time_quantum ?: DEFAULT_TIME_QUANTUM);
	if (details & PROFILE_CPU)
		key->details->cpu = sample->cpu;
	if (details & PROFILE_CALL_CHAIN)
		key->details->chain = place_table__chain(&collector->places, sample);
	describe_memory(collector, sample, key);
}

static bool same_details(const struct entry_details *a, const struct entry_details *b)
{
	return !memcmp(a, b, sizeof(*a));
}

static bool same_key(const struct profile_entry *a, const struct profile_entry *b)
{
	return a->code == b->code && a->event == b->event && a->skid == b->skid &&
	       same_details(a->details, b->details);
}

static u64 hash_key(const struct profile_entry *key)
{
	const u64 words[] = {
		(uintptr_t)key->code,
		(uintptr_t)key->details->chain + (uintptr_t)key->details->callers,
		(uintptr_t)key->details->comm,
		(uintptr_t)key->details->caller ^ (uintptr_t)key->details->data,
		(u64)key->event << 32 | (u32)key->details->tid,
		(u64)key->details->cpu << 32 | (u32)key->details->instruction_latency << 16 |
			key->details->weight3,
		key->details->data_address,
		key->details->data_source,
		key->details->physical_address,
		key->details->weight ^ key->details->time_slice,
	};

	return hash__add_bytes(0, words, sizeof(words));
}

static bool is_wanted_entry(const void *context, u32 id)
{
	const struct wanted_entry *wanted = context;

	return same_key(&wanted->profile->entries.items[id], wanted->entry);
}

static struct profile_entry *find_entry(struct collector *collector, struct known_place *code,
					const struct profile_entry *key)
{
	struct profile *profile = collector->profile;
	u32 id = code->last_entry;

	/* With few details, an instruction has only one entry, and that needs no index. */
	if (id != HASH_INDEX_NONE && same_key(&profile->entries.items[id], key))
		return &profile->entries.items[id];
	if (id != HASH_INDEX_NONE) {
		u64 hash = hash_key(key);

		if (!code->place.has_several_entries)
			hash_index__add(&collector->entry_index,
					hash_key(&profile->entries.items[id]), id);
		code->place.has_several_entries = true;
		id = hash_index__find(&collector->entry_index, hash, is_wanted_entry,
				      &(struct wanted_entry){ profile, key });
		if (id == HASH_INDEX_NONE)
			hash_index__add(&collector->entry_index, hash, profile->entries.len);
	}
	if (id == HASH_INDEX_NONE) {
		id = profile->entries.len;
		vec__push(&profile->entries, *key)->details =
			same_details(key->details, &profile->no_details) ?
				&profile->no_details :
				arena__copy(&profile->arena, key->details, sizeof(*key->details));
	}
	code->last_entry = id;
	return &profile->entries.items[id];
}

static struct profile_event *event_of(struct collector *collector, const struct sample *sample)
{
	if (sample->event->index >= collector->event_ids.len)
		match_new_events(collector);
	return &collector->profile->events.items[collector->event_ids.items[sample->event->index]];
}

/* NULL, after counting the sample towards its event's 100%, if the filters hide its code. */
static struct profile_entry *entry_of(struct collector *collector, const struct sample *sample)
{
	const struct profile_request *request = collector->request;
	struct profile_event *event = event_of(collector, sample);
	struct known_place *code =
		place_table__code(&collector->places, sample->place, sample->cpumode, sample->ip);
	struct entry_details details = { 0 };
	struct profile_entry key = {
		.event = event - collector->profile->events.items,
		.input = collector->profile->recordings.len - 1,
		.code = &code->place,
		.details = &details,
		.first_time = sample->time,
	};

	if (sample->upcoming_ip) {
		struct place upcoming = sample->place; /* most often in the same map */

		upcoming.offset += sample->upcoming_ip - sample->ip;
		place_table__expect(&collector->places, upcoming);
	}
	/* It may have been a caller first, in a process that has the file at another address. */
	if (!code->is_sampled)
		code->place.runtime_address = sample->ip;
	code->is_sampled = true;
	event->has_call_chains |= sample->nr_callchain != 0;
	if (code->place.is_hidden && !(request->details & PROFILE_HIDDEN_CALLEES)) {
		count_sample(collector, sample, &event->unfiltered);
		return NULL;
	}
	describe_details(collector, sample, &key);
	if (request->details & PROFILE_TYPES) {
		key.skid = sample__skid(sample, code->place.object, request->skid_choice);
		describe_type_hints(collector, sample, code, &key);
	}
	return find_entry(collector, code, &key);
}

static void count_in_entry(struct collector *collector, const struct sample *sample)
{
	struct profile_entry *entry = entry_of(collector, sample);
	u64 address = sample__data_address(sample);

	if (!entry)
		return;
	count_sample(collector, sample, &entry->counts);
	if (address && collector->request->details & PROFILE_ADDRESS_LOG)
		address_log__add(&collector->profile->address_log, &entry->addresses, sample,
				 address);
	entry->first_time = MIN(entry->first_time, sample->time);
	entry->last_time = MAX(entry->last_time, sample->time + sample->merged_span);
}

static const struct sample *with_address(struct collector *collector, const struct sample *sample)
{
	const struct profile_request *request = collector->request;

	if (!(request->details & (PROFILE_TYPES | PROFILE_DATA_ADDRESS | PROFILE_ADDRESS_LOG)))
		return sample;
	sample = sample__compute_address(sample, &collector->address_finder, request->skid_choice);
	if (sample->touches_memory) {
		struct profile_event *event = event_of(collector, sample);

		event->nr_touching++;
		event->nr_computed_addresses += sample->addr_is_computed;
	}
	return sample;
}

static int collect_sample(void *context, const struct sample *sample)
{
	struct collector *collector = context;

	if (collector->has_filters && !sample_filter__covers(&collector->filter, sample))
		return 0;
	if (collector->has_filters &&
	    !sample_filter__accepts_thread(&collector->filter, sample->thread)) {
		count_sample(collector, sample, &event_of(collector, sample)->unfiltered);
		return 0;
	}
	if (sample->user_regs.abi | sample->interrupt_regs.abi)
		sample = with_address(collector, sample);
	count_in_entry(collector, sample);
	return 0;
}

static void report_progress(void *context, size_t done, size_t total)
{
	const struct profile_request *request = ((struct collector *)context)->request;

	request->progress(request->progress_context, "Reading samples", done, total);
}

static int wait_for_input(void *context, int fd)
{
	struct collector *collector = context;

	match_new_events(collector);
	return collector->request->wait(collector->request->wait_context, collector->profile, fd);
}

static void add_losses(struct collector *collector)
{
	struct recording_warnings warnings = recording__warnings(collector->recording);
	struct profile *profile = collector->profile;

	for (size_t i = 0; i < warnings.len; i++)
		vec__push(&profile->warnings, warnings.items[i]);
	for (size_t i = 0; i < collector->event_ids.len; i++)
		profile->events.items[collector->event_ids.items[i]].nr_lost +=
			recording__event(collector->recording, i)->nr_lost_samples;
}

/* Add the events and entries of the last of `profile->recordings`. */
static int read_recording(struct profile *profile, const struct profile_request *request,
			  struct error *error)
{
	const struct profile_filters *typed = &request->filters;
	struct collector collector = {
		.profile = profile,
		.request = request,
		.recording = *vec__last(&profile->recordings),
		.has_filters = typed->comms || typed->pids || typed->tids || typed->cpus ||
			       typed->time || typed->loads_only || typed->stores_only,
		.chains = { &profile->arena, .profile = request->nr_inputs > 1 ? profile : NULL },
		.places = { .profile = profile, .request = request, .filter = &collector.filter },
	};
	struct read_options options = {
		.order = ORDER_SIDEBAND,
		.context = &collector,
		.sample = collect_sample,
		.progress = request->progress ? report_progress : NULL,
		.wait = request->wait ? wait_for_input : NULL,
		.may_use_thread = (request->nr_threads ?: parallel__nr_cpus()) > 1,
		.skip_aux = request->skip_aux,
		.unwind = request->details & (PROFILE_CALL_CHAIN | PROFILE_TYPES),
		.merges_samples = !(request->details & (PROFILE_CPU | PROFILE_TIME_SLICE)) &&
				  !typed->cpus && !typed->time && !request->weigh_by_latency &&
				  !request->wait,
	};
	int result;

	if (sample_filter__init(&collector.filter, typed, collector.recording,
				profile->recordings.len - 1, error))
		return -1;
	result = trace__read_recording(collector.recording, &options, &request->itrace, error);
	if (!result && request->wait)
		result = wait_for_input(&collector, -1);
	match_new_events(&collector);
	add_losses(&collector);

	vec__deinit(&collector.event_ids);
	data_hints__deinit(&collector.data_hints);
	hash_index__deinit(&collector.entry_index);
	place_table__deinit(&collector.places);
	call_chains__deinit(&collector.chains);
	address_finder__destroy(collector.address_finder);
	sample_filter__deinit(&collector.filter);
	return result;
}

static unsigned int line_size_of(const struct recording_facts *facts)
{
	const struct arch *arch = arch__for_uname(facts->arch);

	return facts->cache_line_size ?: (arch ? arch->cache_line_size : 0) ?: DEFAULT_LINE_SIZE;
}

static int add_input(struct profile *profile, const struct profile_request *request,
		     const char *path, struct error *error)
{
	struct recording_options options = { .search = request->search, .force = request->force };
	struct recording *recording = recording__open(path, &options, error);

	if (!recording)
		return -1;
	vec__push(&profile->recordings, recording);
	vec__push(&profile->inputs, printable(&profile->arena, path));
	if (!profile->cache_sizes)
		profile->cache_sizes = recording__facts(recording)->cache_sizes;
	if (!profile->line_size)
		profile->line_size = line_size_of(recording__facts(recording));
	return read_recording(profile, request, error);
}

/* The engine outlives the request, whose callback it may call only while collecting. */
struct engine_progress {
	const struct profile_request *request;
};

static void report_engine_progress(void *context, size_t done, size_t total)
{
	const struct profile_request *request = ((struct engine_progress *)context)->request;

	if (request && request->progress)
		request->progress(request->progress_context,
				  total ? "Finding data types" : "Reading debug info", done, total);
}

struct profile *profile__collect(const struct profile_request *request, struct error *error)
{
	struct profile *profile = xcalloc(1, sizeof(*profile));
	struct engine_progress *progress = arena__new(&profile->arena, struct engine_progress);

	profile->details = request->details;
	profile->line_size = request->line_size;
	profile->engine = type_engine__create(&(struct type_engine_options){
		request->nr_threads, report_engine_progress, progress, request->owner_rules,
		request->only_names });
	for (size_t i = 0; i < request->nr_inputs; i++) {
		if (add_input(profile, request, request->inputs[i], error)) {
			profile__destroy(profile);
			return NULL;
		}
	}
	progress->request = request;
	profile__finish(profile);
	progress->request = NULL;
	return profile;
}
