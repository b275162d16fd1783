// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/functions.h"

#include "util/infer/propagate.h"
#include "util/object/unnamed-code.h"
#include "util/owner/pointer.h"

void function_cache__clear(struct function_cache *cache)
{
	vec__for_each(each, &cache->functions) {
		if ((*each)->infer->reader)
			(*each)->infer->reader->keeps_types = false;
		infer__destroy((*each)->infer);
		u64map__deinit(&(*each)->variables);
		free(*each);
	}
	vec__deinit(&cache->functions);
	u64map__deinit(&cache->by_address);
	cache->nr_insns = 0;
	cache->current = NULL;
}

void function_cache__trim(struct function_cache *cache)
{
	if (cache->nr_insns > MAX_TRACED_INSNS || cache->functions.len > MAX_TRACED_FUNCTIONS)
		function_cache__clear(cache);
}

struct inference *function_cache__enter(struct function_cache *cache,
					const struct traced_function *function)
{
	struct inference *infer = function->infer;

	if (cache->current != function && infer->reader)
		debug_reader__return_to(infer->reader, &infer->function);
	cache->current = function;
	return infer;
}

static struct traced_function *analyse(struct function_cache *cache, struct object *object,
				       struct debug_program *program, u64 address)
{
	struct traced_function *function = xcalloc(1, sizeof(*function));
	struct debug_reader *reader =
		program ? debug_program__reader(program, cache->worker) : NULL;

	function->infer = infer__create(cache->registry);
	infer__analyse(function->infer, object, reader, address);
	if (reader)
		reader->keeps_types = true;
	if (!function->infer->failure)
		infer__type_passed_values(function->infer);
	/* Heuristics leave a neighbour's analysis behind, which is as large again. */
	if (function->infer->other)
		infer__destroy(function->infer->other);
	function->infer->other = NULL;
	function->object = object;
	function->entry = function->infer->function.entry;
	cache->nr_insns += function->infer->flow.code.insns.len;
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

struct traced_function *function_cache__analyse(struct function_cache *cache, struct object *object,
						u64 address)
{
	const struct traced_object *known = u64map__get_pointer(cache->objects, (uintptr_t)object);
	const struct symbol *symbol = object__find_function(object, address);
	u64 start = symbol ? symbol->address : address, end;
	struct traced_function *function;
	u64 key;

	if (!symbol && !object__find_unnamed_code(object, address, &start, &end))
		start = address;
	key = hash__add(hash__add(0, (uintptr_t)object), start);
	function = u64map__get_pointer(&cache->by_address, key);
	if (function && !holds(function, address)) {
		key = hash__add(key, address);
		function = u64map__get_pointer(&cache->by_address, key);
	}
	if (!function) {
		function = analyse(cache, object, known->program, address);
		u64map__set_pointer(&cache->by_address, key, function);
	}
	return function;
}

struct traced_function *function_cache__for_trace(struct function_cache *cache,
						  struct traced_function *function)
{
	enum failure failure = function->infer->failure;

	if (!function->untyped && (failure == FAILURE_NO_TYPES || failure == FAILURE_FOLDED) &&
	    function->entry) {
		function->untyped = analyse(cache, function->object, NULL, function->entry);
		function->untyped->infer->debug_failure = failure;
	}
	return function->untyped ?: function;
}

struct traced_function *function_cache__find(struct function_cache *cache, struct object *object,
					     u64 address, enum failure *failure)
{
	const struct traced_object *known = u64map__get_pointer(cache->objects, (uintptr_t)object);
	struct traced_function *function;

	*failure = known ? known->failure : FAILURE_NO_OBJECT;
	if (!known || (*failure && *failure != FAILURE_NO_DEBUG_INFO) ||
	    !object__traits(object)->arch)
		return NULL;
	function =
		function_cache__for_trace(cache, function_cache__analyse(cache, object, address));
	*failure = *failure ?: function->infer->failure;
	return function->infer->failure ? NULL : function;
}

static bool holds_pointer(const struct location *location)
{
	struct field_candidates fields;

	if ((location->piece_size ?: type__size(location->type)) != POINTER_SIZE)
		return false;
	type__find_fields(location->type,
			  (struct placement){ location->piece_offset, 0, POINTER_SIZE }, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		if (fields.items[i].type->bare->kind == TYPE_POINTER)
			return true;
	}
	return false;
}

/* The larger is the container, and not an iterator or a pointer into it; then the outer one. */
static bool names_better(const struct location *a, const struct location *b)
{
	return (COMPARE(type__size(a->type), type__size(b->type)) ?: COMPARE(b->depth, a->depth)) >
	       0;
}

static u32 value_at_start(const struct inference *infer, const struct location *location)
{
	const struct flow *flow = &infer->flow;
	struct term place =
		term__plus(term__of(VALUE_FRAME, flow->code.arch->cfa_offset), location->offset);
	u32 at = code__count_below(&flow->code, location->code.low);

	if (location->is_loaded)
		return VALUE_NONE;
	if (location->is_value && location->base == BASE_ENTRY_REGISTER)
		return flow__entry_term(flow, location->reg).value;
	if (location->is_value && location->base == BASE_REGISTER)
		return pointer__in_cell(infer, location->reg, at).value;
	if (!location->is_value && location->base == BASE_FRAME && location->is_listed)
		return pointer__in_cell(infer, execution__find_slot(&flow->execution, place), at)
			.value;
	return VALUE_NONE;
}

/* Claims will not do for this: of two variables with one value and type, they keep only one. */
static void find_variables(struct traced_function *function, const struct owner_rules *rules)
{
	struct inference *infer = function->infer;
	const struct location *locations = infer->function.locations.items, *last = NULL;
	bool is_wanted = false;
	const char *declarer;

	vec__for_each(location, &infer->function.locations) {
		u32 value;
		u64 known;

		if (!last || last->name != location->name || last->scope != location->scope)
			is_wanted = home__of_local(rules, infer, location, &declarer) == HOME_OWN;
		last = location;
		value = is_wanted && holds_pointer(location) ? value_at_start(infer, location) :
							       VALUE_NONE;
		known = u64map__get(&function->variables, value);
		if (value >= NR_FIXED_VALUES &&
		    (!known || names_better(location, &locations[known - 1])))
			u64map__set(&function->variables, value, location - locations + 1);
	}
}

const struct location *traced_function__variable(struct traced_function *function,
						 const struct owner_rules *rules, u32 value)
{
	u64 known;

	if (!function->has_variables)
		find_variables(function, rules);
	function->has_variables = true;
	known = u64map__get(&function->variables, value);
	return known ? &function->infer->function.locations.items[known - 1] : NULL;
}
