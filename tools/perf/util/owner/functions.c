// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/functions.h"

#include "util/infer/answer.h"
#include "util/infer/propagate.h"
#include "util/object/unnamed-code.h"

/* Instructions. To analyse a larger function again would hold up the one worker that is left. */
#define LARGEST_DROPPED 8192

void function_cache__init(struct function_cache *cache, struct function_caches *shared)
{
	*cache = (struct function_cache){ shared, .worker = shared->all.len };
	vec__push(&shared->all, cache);
}

static void drop(struct traced_function *function)
{
	function->cache->nr_insns -= function->infer->flow.code.insns.len;
	function->cache->nr_kept--;
	infer__deinit(function->infer);
	arena__deinit(&function->arena);
	function->infer = NULL;
	u64map__deinit(&function->answers);
}

void function_cache__clear(struct function_cache *cache)
{
	vec__for_each(each, &cache->functions) {
		if ((*each)->reader)
			(*each)->reader->keeps_types = false;
		if ((*each)->infer)
			drop(*each);
		free(*each);
	}
	vec__deinit(&cache->functions);
	u64map__deinit(&cache->by_address);
	u64map__deinit(&cache->places);
	if (cache->spare)
		infer__deinit(cache->spare);
	arena__deinit(&cache->arena);
	cache->spare = NULL;
	cache->current = cache->passing = NULL;
	cache->was_cleared = true;
}

void function_cache__trim(struct function_cache *cache)
{
	if (cache->passing && !cache->is_alone && !cache->passing->untyped &&
	    cache->passing->infer->flow.code.insns.len < LARGEST_DROPPED)
		drop(cache->passing);
	cache->passing = NULL;
	if (cache->nr_insns > MAX_TRACED_INSNS || cache->nr_kept > MAX_TRACED_FUNCTIONS)
		function_cache__clear(cache);
	for (size_t i = 0; cache->is_alone && i < cache->shared->all.len; i++) {
		if (cache->shared->all.items[i]->was_cleared)
			u64map__deinit(&cache->places);
		cache->shared->all.items[i]->was_cleared = false;
	}
}

struct inference *traced_function__enter(const struct traced_function *function)
{
	struct inference *infer = function->infer;

	if (function->cache->current != function && infer->reader)
		debug_reader__return_to(infer->reader, &infer->function);
	function->cache->current = function;
	return infer;
}

/* What an analysis keeps only to speed up the next one goes from each function to the next. */
static void swap_caches(struct inference *a, struct inference *b)
{
	SWAP(a->other, b->other);
	SWAP(a->replies, b->replies);
}

static struct traced_function *analyse(struct function_cache *cache, struct object *object,
				       struct debug_program *program, u64 address)
{
	struct traced_function *function = xcalloc(1, sizeof(*function));
	struct debug_reader *reader =
		program ? debug_program__reader(program, cache->worker) : NULL;

	/* With chains none is dropped, so all may lie together in huge pages. */
	cache->arena.will_be_huge = cache->shared->has_chains;
	function->arena.source = cache->shared->has_chains ? &cache->arena : NULL;
	function->infer = infer__create(cache->shared->registry, &function->arena);
	function->infer->flow.arena.source = function->arena.source;
	cache->spare = cache->spare ?: infer__create(cache->shared->registry, &cache->arena);
	flow__borrow(&function->infer->flow, &cache->spare->flow);
	infer__begin(function->infer, object, reader, address);
	flow__pack(&function->infer->flow, &cache->spare->flow);
	swap_caches(function->infer, cache->spare);
	infer__make_claims(function->infer);
	swap_caches(function->infer, cache->spare);
	if (reader)
		reader->keeps_types = true;
	if (!function->infer->failure)
		infer__type_passed_values(function->infer);
	function->cache = cache;
	function->reader = reader;
	function->object = object;
	function->entry = function->infer->function.entry;
	function->symbol = object__find_function(object, function->entry);
	function->allocation =
		symbol_name__allocation(function->symbol ? function->symbol->name : NULL);
	cache->nr_insns += function->infer->flow.code.insns.len;
	cache->nr_kept++;
	cache->current = function;
	return *vec__push(&cache->functions, function);
}

static bool holds(const struct traced_function *function, u64 address)
{
	vec__for_each(range, &function->infer->function.ranges) {
		if (address_range__holds(*range, address))
			return true;
	}
	return false;
}

static struct traced_function *find_kept(const struct function_cache *cache, u64 key)
{
	struct traced_function *function = u64map__get_pointer(&cache->by_address, key);

	return function && function->infer ? function : NULL;
}

static struct traced_function *look_up(const struct function_cache *cache, u64 key)
{
	struct traced_function *function = find_kept(cache, key);

	for (size_t i = 0; !function && cache->is_alone && i < cache->shared->all.len; i++)
		function = find_kept(cache->shared->all.items[i], key);
	return function;
}

struct traced_function *function_cache__analyse(struct function_cache *cache, struct object *object,
						u64 address)
{
	const struct traced_object *known =
		u64map__get_pointer(cache->shared->objects, (uintptr_t)object);
	const struct symbol *symbol = object__find_function(object, address);
	u64 start = symbol ? symbol->address : address, end;
	struct traced_function *function;
	u64 key;

	if (!symbol && !object__find_unnamed_code(object, address, &start, &end))
		start = address;
	key = hash__add(hash__add(0, (uintptr_t)object), start);
	function = look_up(cache, key);
	if (function && !holds(function, address)) {
		key = hash__add(key, address);
		function = look_up(cache, key);
	}
	if (!function) {
		function = analyse(cache, object, known->program, address);
		u64map__set_pointer(&cache->by_address, key, function);
		cache->passing = cache->is_alone || cache->shared->has_chains ? NULL : function;
	}
	return function;
}

struct traced_function *traced_function__for_trace(struct traced_function *function)
{
	enum failure failure = function->infer->failure;

	if (!function->untyped && (failure == FAILURE_NO_TYPES || failure == FAILURE_FOLDED) &&
	    function->entry) {
		function->untyped =
			analyse(function->cache, function->object, NULL, function->entry);
		function->untyped->infer->debug_failure = failure;
	}
	return function->untyped ?: function;
}

struct traced_function *function_cache__find(struct function_cache *cache, struct object *object,
					     u64 address, enum failure *failure)
{
	const struct traced_object *known =
		u64map__get_pointer(cache->shared->objects, (uintptr_t)object);
	struct traced_function *function;

	*failure = known ? known->failure : FAILURE_NO_OBJECT;
	cache->needs_others |= !cache->is_alone;
	if (!cache->is_alone || !known || (*failure && *failure != FAILURE_NO_DEBUG_INFO) ||
	    !object__traits(object)->arch)
		return NULL;
	function = traced_function__for_trace(function_cache__analyse(cache, object, address));
	*failure = *failure ?: function->infer->failure;
	return function->infer->failure ? NULL : function;
}

struct return_place *function_cache__place(struct function_cache *cache, struct object *object,
					   u64 return_address)
{
	u64 key = hash__add(hash__add(0, (uintptr_t)object), return_address);
	struct return_place *place = u64map__get_pointer(&cache->places, key);

	if (place)
		return place;
	place = arena__new(&cache->arena, struct return_place);
	place->symbol = object ? object__find_function(object, return_address - 1) : NULL;
	place->allocation = symbol_name__allocation(place->symbol ? place->symbol->name : NULL);
	u64map__set_pointer(&cache->places, key, place);
	return place;
}

struct return_place *function_cache__find_call(struct function_cache *cache, struct object *object,
					       u64 return_address)
{
	struct return_place *place = function_cache__place(cache, object, return_address);
	const struct flow *flow;
	const struct call *call;

	if (place->function && cache->is_alone)
		return place;
	place->function = function_cache__find(cache, object, return_address - 1, &place->failure);
	flow = place->function ? &place->function->infer->flow : NULL;
	call = flow ? code__call_before(&flow->code, return_address) : NULL;
	place->call = call && cfg__is_reached(&flow->cfg, call->insn) ? call->insn : NO_INDEX;
	return place;
}
