// SPDX-License-Identifier: GPL-2.0-only
/* The stages of one function's analysis, in order. */
#include "util/flow/analysis.h"

#include <string.h>

/* A switch inside a case of a switch is found in the second round, and so on. */
#define MAX_JUMP_TABLE_ROUNDS 5
/* One guess can type a load, whose result needs another. */
#define MAX_INFERENCE_ROUNDS 3

struct flow *flow__create(struct type_registry *registry)
{
	struct flow *flow = xcalloc(1, sizeof(*flow));

	flow->registry = registry;
	flow->execution.code = &flow->code;
	flow->execution.cfg = &flow->cfg;
	flow->execution.landmarks = &flow->landmarks;
	return flow;
}

void flow__destroy(struct flow *flow)
{
	if (flow->caller)
		flow__destroy(flow->caller);
	debug_function__deinit(&flow->function);
	arena__deinit(&flow->arena);
	code__deinit(&flow->code);
	execution__deinit(&flow->execution);
	vec__deinit(&flow->computed_jumps);
	vec__deinit(&flow->accesses);
	vec__deinit(&flow->facts);
	vec__deinit(&flow->spans);
	vec__deinit(&flow->derived);
	vec__deinit(&flow->stack_variables);
	vec__deinit(&flow->stack_hints);
	textbuf__deinit(&flow->text);
	free(flow);
}

enum memory_function memory_function__kind(const char *symbol_name)
{
	static const struct {
		const char *name;
		enum memory_function kind;
	} functions[] = {
		{ "memcpy", MEMORY_FUNCTION_COPY },  { "memmove", MEMORY_FUNCTION_COPY },
		{ "mempcpy", MEMORY_FUNCTION_COPY }, { "strcpy", MEMORY_FUNCTION_COPY },
		{ "strncpy", MEMORY_FUNCTION_COPY }, { "stpcpy", MEMORY_FUNCTION_COPY },
		{ "memset", MEMORY_FUNCTION_SCAN },  { "memchr", MEMORY_FUNCTION_SCAN },
		{ "strlen", MEMORY_FUNCTION_SCAN },  { "strnlen", MEMORY_FUNCTION_SCAN },
		{ "strchr", MEMORY_FUNCTION_SCAN },
	};
	const char *name = symbol_name + strspn(symbol_name, "_");

	/* Libraries have one for each CPU: __memmove_avx_unaligned_erms. */
	for (size_t i = 0; (*name == 'm' || *name == 's') && i < ARRAY_SIZE(functions); i++) {
		size_t length = strlen(functions[i].name);

		if (strncmp(name, functions[i].name, length) == 0 && strchr("_@", name[length]))
			return functions[i].kind;
	}
	return MEMORY_FUNCTION_NONE;
}

static struct address_range range_of_symbol(struct object *object, const char *name)
{
	const struct symbol *symbol = object__find_named(object, name);

	return symbol ?
		       (struct address_range){ symbol->address,
					       symbol->address + MAX(symbol->size, POINTER_SIZE) } :
		       (struct address_range){ 0 };
}

static void find_landmarks(struct flow *flow)
{
	const struct object_traits *traits = object__traits(flow->object);
	struct landmarks *landmarks = &flow->landmarks;
	struct type *cpu_area;

	*landmarks = (struct landmarks){ .cpu_offset_in_cpu_area = -1 };
	if (!traits->arch->canary_offset || traits->kind != OBJECT_USER)
		landmarks->canary = range_of_symbol(flow->object, CANARY_SYMBOL);
	if (traits->kind == OBJECT_USER)
		return;
	if (!landmarks->canary.high)
		landmarks->canary = range_of_symbol(flow->object, "__ref_stack_chk_guard");
	landmarks->cpu_offset = range_of_symbol(flow->object, "this_cpu_off");
	landmarks->cpu_offsets = range_of_symbol(flow->object, "__per_cpu_offset");
	cpu_area = traits->arch->thread_register == REG_NONE || !flow->reader ?
			   NULL :
			   debug_reader__struct_named(flow->reader, "paca_struct");
	if (!cpu_area)
		return;
	for_each_member(member, cpu_area) {
		if (member->name && strcmp(member->name, "data_offset") == 0)
			landmarks->cpu_offset_in_cpu_area = member->offset;
	}
}

static enum failure enter_function(struct flow *flow, u64 address)
{
	debug_function__reset(&flow->function);
	return flow->reader ? debug_reader__enter(flow->reader, address, &flow->function) :
			      FAILURE_NO_DEBUG_INFO;
}

/* With -fpatchable-function-entry, the debug info starts a function after its leading nops. */
static void extend_to_symbol(struct flow *flow)
{
	struct debug_function *function = &flow->function;
	const struct symbol *symbol = object__find_function(flow->object, function->entry);

	vec__for_each(range, &function->ranges) {
		if (symbol && range->low == function->entry &&
		    function->entry - symbol->address <= MAX_PATCHABLE_BYTES)
			function->entry = range->low = symbol->address;
	}
}

/* Code with no debug info still has stack operations and globals. */
static enum failure find_function(struct flow *flow, u64 address)
{
	const struct symbol *symbol = object__find_function(flow->object, address);
	struct debug_function *function = &flow->function;

	flow->debug_failure = enter_function(flow, address);
	if (!function->ranges.len && symbol && address - symbol->address < MAX_PATCHABLE_BYTES)
		flow->debug_failure = enter_function(flow, symbol__described_address(symbol));
	if (function->ranges.len) {
		extend_to_symbol(flow);
		return flow->debug_failure == FAILURE_NO_UNIT ? FAILURE_NONE : flow->debug_failure;
	}
	function->entry = symbol ? symbol->address : address;
	vec__push(&function->ranges,
		  (struct address_range){ function->entry,
					  symbol ? symbol->address + symbol->size : address + 1 });
	if (flow->debug_failure == FAILURE_BAD_DEBUG_INFO)
		return flow->debug_failure;
	/* Of a function that the compiler found equal to another, only the prototype is left. */
	if (symbol && flow->reader)
		function->prototype = debug_reader__prototype_named(flow->reader, symbol->name);
	return symbol ? FAILURE_NONE : FAILURE_NO_FUNCTION;
}

static bool is_unoptimized(const struct debug_function *function)
{
	vec__for_each(location, &function->locations) {
		if (location->is_listed || location->is_value)
			return false;
	}
	return function->locations.len;
}

static void find_values(struct flow *flow)
{
	unsigned int rounds = 0;

	flow->computed_jumps.len = 0;
	flow->execution.separates_reloads = is_unoptimized(&flow->function);
	do {
		arena__deinit(&flow->arena);
		cfg__build(&flow->cfg, &flow->arena, &flow->code, &flow->computed_jumps);
		cfg__find_dominators(&flow->cfg, &flow->arena);
		execution__run(&flow->execution);
	} while (++rounds < MAX_JUMP_TABLE_ROUNDS &&
		 execution__find_jump_tables(&flow->execution, &flow->code, &flow->computed_jumps));
	cfg__find_loops(&flow->cfg, &flow->arena);
	values__find_strides(&flow->execution.values);
}

static void find_types(struct flow *flow)
{
	flow->known = arena__array(&flow->arena, struct knowledge, flow->execution.values.len);
	flow->accesses.len = flow->facts.len = flow->spans.len = flow->derived.len = 0;
	flow->stack_variables.len = flow->stack_hints.len = 0;
	flow->clock = flow->uses_stated_at = 0;
	flow__index_accesses(flow);
	flow__seed_variables(flow);
	flow__seed_conventions(flow);
	flow__propagate(flow);
	for (int round = 0; round < MAX_INFERENCE_ROUNDS && flow__infer(flow); round++)
		flow__propagate(flow);
}

void flow__analyse(struct flow *flow, struct object *object, struct debug_reader *reader,
		   u64 address)
{
	bool is_new_object = flow->object != object;

	/* Questions often come one at a time about the same function. */
	if (!is_new_object && !flow->failure && code__find(&flow->code, address) != NO_INDEX)
		return;
	flow->object = object;
	flow->reader = reader;
	if (is_new_object)
		find_landmarks(flow);
	flow->failure = find_function(flow, address);
	if (!flow->failure)
		flow->failure = code__read(&flow->code, object, reader, &flow->function);
	if (flow->failure)
		return;
	find_values(flow);
	find_types(flow);
}

bool flow__is_clone(const struct flow *flow)
{
	const struct symbol *symbol = object__find_function(flow->object, flow->function.entry);

	/* clang changes a function's arguments under its old name. */
	return flow->function.prototype->has_custom_convention ||
	       (symbol && strchr(symbol->name, '.'));
}

struct flow *flow__analyse_caller(struct flow *flow, u64 address)
{
	/* Entering another unit could end the life of this function's types. */
	if (!debug_reader__is_in_unit(flow->reader, address))
		return NULL;
	if (!flow->caller) {
		flow->caller = flow__create(flow->registry);
		flow->caller->is_caller = true;
	}
	flow->caller->object = NULL;
	flow__analyse(flow->caller, flow->object, flow->reader, address);
	return flow->caller->failure ? NULL : flow->caller;
}

const struct address_range *flow__ranges(const struct flow *flow, size_t *count)
{
	*count = flow->function.ranges.len;
	return flow->function.ranges.items;
}

bool flow__next_insn(const struct flow *flow, u64 *address)
{
	u32 index = flow->failure ? NO_INDEX : code__count_below(&flow->code, *address);

	if (index >= flow->code.nr_decoded)
		return false;
	*address = flow->code.places.items[index].address;
	return true;
}
