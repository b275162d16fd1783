// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/allocators.h"

#include <string.h>

#define MAX_ALLOCATOR_FRAMES 16
#define GO_RUNTIME "runtime."

bool symbol__is_in_go_runtime(const struct symbol *function)
{
	return function && strncmp(function->name, GO_RUNTIME, strlen(GO_RUNTIME)) == 0;
}

/* The ways into marking, sweeping and the write barrier. */
static bool is_collector(const struct symbol *function)
{
	static const char *const starts[] = { "gc", "bgsweep", "bgscavenge", "bulkBarrier",
					      "wbBuf" };

	if (!symbol__is_in_go_runtime(function))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++) {
		if (strncmp(function->name + strlen(GO_RUNTIME), starts[i], strlen(starts[i])) == 0)
			return true;
	}
	return false;
}

static bool may_be_in_allocator(struct traced_function *function)
{
	const struct symbol *allocator;

	if (symbol__is_in_go_runtime(function->symbol))
		return true;
	allocator = object__find_named(function->object, "malloc");
	return allocator && !allocator->is_import &&
	       (!function->infer->function.prototype ||
		traced_function__home(function) != HOME_OWN);
}

/* By frame pointers, a chain from a leaf of the allocator starts at the call of the allocator. */
static struct allocator_work find_skipped(struct frames *frames, struct trace_frame *sampled)
{
	struct trace_frame *frame = arena__new(frames->arena, struct trace_frame);
	const struct failure_text *failure;
	struct call_place call = frames__recorded_call(frames, sampled, &failure);

	if (!call.frame)
		return (struct allocator_work){ .frame = NULL };
	*frame = (struct trace_frame){
		.chain = sampled->chain, .has_callers = true, .nr_callers = 1, .callers = { call }
	};
	return (struct allocator_work){ frame,
					call__allocation(call.frame->function->infer, call.insn),
					false };
}

struct allocator_work allocator_work__find(struct frames *frames, struct trace_frame *sampled)
{
	struct object *object = sampled->function->object;
	const struct symbol *symbol = sampled->function->symbol;
	struct allocator_work work = { sampled, sampled->function->allocation,
				       is_collector(symbol) };
	bool is_go = symbol__is_in_go_runtime(symbol);
	const struct call_frame *caller = sampled->chain;
	const struct return_place *place;
	enum failure failure;

	if (work.allocation || work.is_collector || !may_be_in_allocator(sampled->function))
		return work;
	frames->chain_used = MAX(frames->chain_used, 1);
	if (sampled->may_skip_caller && caller) {
		work = find_skipped(frames, sampled);
		if (work.allocation)
			return work;
	}
	for (u32 depth = 1; depth <= MAX_ALLOCATOR_FRAMES; depth++, caller = caller->caller) {
		frames->chain_used = MAX(frames->chain_used, depth);
		if (!caller || caller->object != object)
			break;
		place = function_cache__place(frames->cache, object, caller->return_address);
		symbol = place->symbol;
		work = (struct allocator_work){ NULL, place->allocation, is_collector(symbol) };
		if (work.allocation) {
			work.frame = arena__new(frames->arena, struct trace_frame);
			*work.frame = (struct trace_frame){ function_cache__find(
								    frames->cache, object,
								    symbol->address, &failure),
							    caller->caller, .depth = depth };
			work.allocation = work.frame->function ? work.allocation : NO_ALLOCATION;
		}
		if (work.frame || work.is_collector)
			return work;
		if (is_go && !symbol__is_in_go_runtime(symbol))
			break;
	}
	return (struct allocator_work){ .frame = NULL };
}
