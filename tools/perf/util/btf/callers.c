// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/callers.h"

#include "util/limits.h"

/* Those of one function end with one whose return address is 0. */
struct direct_call {
	u64 target, return_address;
};

void call_index__deinit(struct call_index *index)
{
	u64map__deinit(&index->decoded);
	vec__deinit(&index->calls);
}

static const struct direct_call *calls_in(struct call_index *index, const struct object *object,
					  const struct symbol *function)
{
	const struct arch *arch = object__traits(object)->arch;
	size_t size = 0;
	const u8 *bytes;
	struct insn insn;

	if (!u64map__get(&index->decoded, function->address)) {
		u64map__set(&index->decoded, function->address, index->calls.len + 1);
		bytes = object__bytes(object, function->address, &size);
		size = bytes ? MIN(size, MIN(function->size, MAX_CALLER_DISTANCE)) : 0;
		for (size_t at = 0; at < size; at += insn.length) {
			arch->decode(arch, bytes + at, size - at, function->address + at, &insn);
			/* A jump out of the function is a tail call. */
			if (insn.target && (insn.class == INSN_CALL ||
					    insn.target - function->address >= function->size))
				vec__push(&index->calls,
					  (struct direct_call){ insn.target,
								insn.address + insn.length });
		}
		vec__push(&index->calls, (struct direct_call){ 0 });
	}
	return &index->calls.items[u64map__get(&index->decoded, function->address) - 1];
}

size_t call_index__find(struct call_index *index, const struct object *object,
			const struct symbol *callee, u64 *return_addresses, size_t limit)
{
	size_t nr_functions, count = 0;
	const struct symbol *functions = object__functions(object, &nr_functions);
	size_t after = sorted__count_up_to(functions, nr_functions, sizeof(*functions),
					   offsetof(struct symbol, address), callee->address);

	/* Compilers put a function before its callers. */
	for (size_t i = after; i < nr_functions && count < limit &&
			       functions[i].address - callee->address < MAX_CALLER_DISTANCE;
	     i++) {
		for (const struct direct_call *call = calls_in(index, object, &functions[i]);
		     call->return_address && count < limit; call++) {
			if (call->target - callee->address <= callee->local_entry)
				return_addresses[count++] = call->return_address;
		}
	}
	return count;
}
