// SPDX-License-Identifier: GPL-2.0-only
/* The engines, objects and questions of perf-datatype.h: a thin layer that remembers answers. */
#include <string.h>

#include "lib/strpool.h"
#include "library/handles.h"
#include "util/annotate-data.h"
#include "util/object/in-use.h"
#include "util/skid.h"
#include "util/type-names.h"
#include "util/types/registry.h"

struct answered_query {
	struct type_query query;
	const struct perf_dt_access *access;
};

struct perf_dt_engine {
	struct type_engine *inner;
	struct object_search search;
	struct arena arena;
	struct strpool strings;
	VEC(struct object *) objects;
	struct u64map types;		 /* struct data_type -> struct perf_dt_type */
	struct u64map function_accesses; /* struct typed_access -> struct perf_dt_access */
	struct u64map frames;		 /* hash of a call chain -> struct call_frame */
	struct u64map owners;		 /* struct owner -> struct perf_dt_owner */
	VEC(struct answered_query) answered;
	struct hash_index answered_index;
};

/*
 * The caller may have been built against another version of the header, so its struct, which starts
 * with its own size, may be shorter or longer than ours. Members that it lacks become zero.
 */
static void copy_input(void *copy, size_t size, const void *given)
{
	memset(copy, 0, size);
	if (given)
		memcpy(copy, given, MIN(*(const size_t *)given, size));
}

_Static_assert((int)PERF_DT_KERNEL == OBJECT_KERNEL && (int)PERF_DT_MODULE == OBJECT_MODULE &&
		       (int)PERF_DT_SKID_TIMER == SKID_TIMER && (int)PERF_DT_SKID_TRAP == SKID_TRAP,
	       "the public enums are converted by value");

static const char *keep(struct perf_dt_engine *engine, const char *text)
{
	return text ? strpool__intern(&engine->strings, text) : NULL;
}

struct perf_dt_engine *perf_dt_engine__create(const struct perf_dt_options *options)
{
	struct perf_dt_options given;
	struct perf_dt_engine *engine = xcalloc(1, sizeof(*engine));

	copy_input(&given, sizeof(given), options);
	engine->inner = type_engine__create(&(struct type_engine_options){
		.nr_threads = 1, .owner_rules = { given.own_code, given.library_code } });
	engine->search.symfs = keep(engine, given.symfs);
	engine->search.buildid_dir = keep(engine, given.buildid_dir);
	engine->search.vmlinux = keep(engine, given.vmlinux);
	return engine;
}

void perf_dt_engine__destroy(struct perf_dt_engine *engine)
{
	if (!engine)
		return;
	type_engine__destroy(engine->inner);
	vec__for_each(object, &engine->objects)
		object__close(*object);
	vec__deinit(&engine->objects);
	vec__deinit(&engine->answered);
	hash_index__deinit(&engine->answered_index);
	u64map__deinit(&engine->function_accesses);
	u64map__deinit(&engine->frames);
	u64map__deinit(&engine->owners);
	u64map__deinit(&engine->types);
	strpool__deinit(&engine->strings);
	arena__deinit(&engine->arena);
	free(engine);
}

struct perf_dt_object *perf_dt_engine__open(struct perf_dt_engine *engine,
					    const struct perf_dt_file *file)
{
	struct perf_dt_file given;
	struct object_request request;

	copy_input(&given, sizeof(given), file);
	request = (struct object_request){
		.path = keep(engine, given.path ? given.path : ""),
		.kind = (enum object_kind)given.kind,
		.kernel_release = keep(engine, given.kernel_release),
		.machine = keep(engine, given.machine),
	};
	if (given.build_id) {
		request.build_id.size = MIN(given.build_id_size, BUILD_ID_MAX);
		memcpy(request.build_id.bytes, given.build_id, request.build_id.size);
	}
	return (void *)*vec__push(&engine->objects, object__open(&request, &engine->search));
}

const char *perf_dt_object__problem(struct perf_dt_object *object)
{
	const char *message;

	if (object__problem((void *)object, &message) == OBJECT_OK)
		message = NULL;
	return object__change((void *)object) ?: message;
}

bool perf_dt_object__address_in_mapping(const struct perf_dt_object *object, uint64_t start,
					uint64_t file_offset, uint64_t run_time, uint64_t *address)
{
	return object__address_in_mapping((const void *)object, start, file_offset, run_time,
					  address);
}

bool perf_dt_object__address_of_symbol(const struct perf_dt_object *object, const char *name,
				       uint64_t *address)
{
	const struct symbol *symbol = object__find_named((const void *)object, name);

	if (symbol)
		*address = symbol->address;
	return symbol;
}

enum perf_dt_skid perf_dt_object__skid(const struct perf_dt_object *object,
				       const struct perf_event_attr *attr, const char *pmu)
{
	return (enum perf_dt_skid)skid__of_event(attr, pmu, (const void *)object, SKID_CHOICE_AUTO);
}

static const struct perf_dt_type *publish_type(struct perf_dt_engine *engine,
					       const struct data_type *inner)
{
	struct perf_dt_type *type = u64map__get_pointer(&engine->types, (uintptr_t)inner);

	if (type)
		return type;
	type = arena__alloc(&engine->arena,
			    sizeof(*type) + inner->nr_members * sizeof(type->members[0]));
	type->inner = inner;
	for (u32 i = 0; i < inner->nr_members; i++) {
		const struct data_member *member = &inner->members[i];

		type->members[i] = (struct perf_dt_member){
			.name = member->name,
			.type_name = member->type_name,
			.offset = member->offset,
			.size = member->size,
			.parent = member->parent,
			.depth = member->depth,
			.bit_size = member->bit_size,
			.bit_offset = member->bit_offset,
		};
	}
	u64map__set_pointer(&engine->types, (uintptr_t)inner, type);
	return type;
}

static const char *remedy_of(struct perf_dt_engine *engine, const struct typed_access *inner)
{
	const struct failure_text *failure = failure__text(inner->failure);
	char *remedy __autofree = xasprintf("%s; %s", failure->cause, failure->remedy);

	return keep(engine, inner->detail ? inner->detail : remedy);
}

static const struct perf_dt_access *publish_access(struct perf_dt_engine *engine,
						   const struct typed_access *inner)
{
	struct perf_dt_access *access = arena__new(&engine->arena, struct perf_dt_access);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	typed_access__add_typeoff(inner, &text);
	access->inner = *inner;
	access->type = publish_type(engine, inner->type);
	access->text = keep(engine, textbuf__text(&text));
	access->remedy = inner->failure ? remedy_of(engine, inner) : NULL;
	return access;
}

/*
 * Samples of one instruction differ in their callers and data addresses, which seldom change the
 * answer. Drop those that cannot, so that such samples share one remembered query.
 */
static struct type_query inner_query(const struct perf_dt_query *query)
{
	struct perf_dt_query given;
	const struct symbol *function = NULL;
	struct type_query inner;

	copy_input(&given, sizeof(given), query);
	inner = (struct type_query){
		.code = { (void *)given.object, given.object ? given.address : 0 },
		.skid = (enum sample_skid)given.skid,
	};
	if (given.object && given.caller_object)
		function = object__find_function(inner.code.object, given.address);
	if (function &&
	    type_query__uses_caller(inner.code.object, function, given.address, inner.skid))
		inner.caller = (struct object_address){ (void *)given.caller_object,
							given.caller_address };
	if (given.data_object &&
	    object__find_variable((void *)given.data_object, given.data_address))
		inner.data =
			(struct object_address){ (void *)given.data_object, given.data_address };
	return inner;
}

struct wanted_query {
	const struct perf_dt_engine *engine;
	struct type_query query;
};

static bool is_same_place(struct object_address a, struct object_address b)
{
	return a.object == b.object && a.address == b.address;
}

static bool is_wanted_query(const void *context, u32 id)
{
	const struct wanted_query *wanted = context;
	const struct type_query *a = &wanted->query, *b = &wanted->engine->answered.items[id].query;

	return is_same_place(a->code, b->code) && is_same_place(a->caller, b->caller) &&
	       is_same_place(a->data, b->data) && a->skid == b->skid;
}

/* What object__change() says of the first of a query's objects that has changed, or NULL. */
static const char *find_change(const struct type_query *query)
{
	const struct object *objects[] = { query->code.object, query->caller.object,
					   query->data.object };
	const char *change = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(objects) && !change; i++)
		change = objects[i] ? object__change(objects[i]) : NULL;
	return change;
}

const struct perf_dt_access *perf_dt_engine__resolve(struct perf_dt_engine *engine,
						     const struct perf_dt_query *query)
{
	struct wanted_query wanted = { engine, inner_query(query) };
	u64 hash = hash__add(hash__add(wanted.query.code.address, wanted.query.caller.address),
			     wanted.query.data.address);
	u32 id = hash_index__find(&engine->answered_index, hash, is_wanted_query, &wanted);
	struct answered_query answered = { .query = wanted.query };
	struct typed_access inner;
	const char *change;

	if (id != HASH_INDEX_NONE)
		return engine->answered.items[id].access;
	type_engine__resolve_one(engine->inner, &wanted.query, &inner);
	change = find_change(&wanted.query);
	if (change)
		inner = (struct typed_access){ .type = data_type__pseudo(PSEUDO_UNKNOWN),
					       .address = wanted.query.code.address,
					       .failure = FAILURE_OBJECT_CHANGED,
					       .detail = change };
	answered.access = publish_access(engine, &inner);
	hash_index__add(&engine->answered_index, hash, engine->answered.len);
	return vec__push(&engine->answered, answered)->access;
}

static const struct call_frame *keep_chain(struct perf_dt_engine *engine,
					   const struct perf_dt_frame *callers, size_t count)
{
	const struct call_frame *chain = NULL;

	for (size_t i = MIN(count, MAX_OWNER_FRAMES); i--;) {
		struct call_frame frame =
			call_frame__of((void *)callers[i].object, callers[i].return_address, chain);
		u64 key = hash__add_bytes(0, &frame, sizeof(frame));

		if (!u64map__get(&engine->frames, key))
			u64map__set_pointer(&engine->frames, key,
					    arena__copy(&engine->arena, &frame, sizeof(frame)));
		chain = u64map__get_pointer(&engine->frames, key);
	}
	return chain;
}

const struct perf_dt_owner *perf_dt_engine__owner(struct perf_dt_engine *engine,
						  const struct perf_dt_query *query,
						  const struct perf_dt_frame *callers,
						  size_t nr_callers, bool by_frame_pointers)
{
	struct type_query inner = inner_query(query);
	struct perf_dt_owner *published;
	const struct owner *owner;
	struct typed_access access;

	inner.callers = keep_chain(engine, callers, nr_callers);
	inner.owner = OWNER_AND_PATH_WANTED;
	inner.may_skip_caller = by_frame_pointers;
	type_engine__resolve_one(engine->inner, &inner, &access);
	owner = access.owner;
	published = u64map__get_pointer(&engine->owners, (uintptr_t)owner);
	if (published)
		return published;
	published = arena__new(&engine->arena, struct perf_dt_owner);
	*published = (struct perf_dt_owner){
		.name = owner->name,
		.path = owner->path,
		.function = owner->function,
		.type = owner->type ? publish_type(engine, owner->type) : NULL,
		.member = owner->member,
		.guess = owner->guess ? owner->guess->name : NULL,
		.failure = owner->failure ? owner->failure->name : NULL,
		.remedy = owner->failure ? owner->failure->remedy : NULL,
		.is_behind = owner->is_behind,
		.is_library = owner->is_library,
	};
	u64map__set_pointer(&engine->owners, (uintptr_t)owner, published);
	return published;
}

char *perf_dt_engine__explain(struct perf_dt_engine *engine, const struct perf_dt_query *query)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct type_query inner = inner_query(query);
	const char *change;

	type_engine__explain(engine->inner, &inner, &text);
	change = find_change(&inner);
	return change ? xasprintf("%s\n", change) : xstrdup(textbuf__text(&text));
}

const struct perf_dt_access *perf_dt_engine__function_access(struct perf_dt_engine *engine,
							     struct perf_dt_object *object,
							     uint64_t address, size_t index)
{
	struct object_address code = { (void *)object, address };
	struct function_accesses accesses = type_engine__function(engine->inner, code);
	uintptr_t key;

	if (index >= accesses.len || object__change(code.object))
		return NULL;
	key = (uintptr_t)&accesses.items[index];
	if (!u64map__get(&engine->function_accesses, key))
		u64map__set_pointer(&engine->function_accesses, key,
				    publish_access(engine, &accesses.items[index]));
	return u64map__get_pointer(&engine->function_accesses, key);
}
