// SPDX-License-Identifier: GPL-2.0-only
/* Finds the function to analyse in the debug info, and the prototypes of what it calls. */
#include <string.h>

#include "util/infer/arguments.h"
#include "util/infer/inference.h"
#include "util/object/unnamed-code.h"

u64 symbol__described_address(const struct symbol *function)
{
	return function->address + MIN(MAX(function->size, 1) - 1, MAX_PATCHABLE_BYTES);
}

static enum failure enter_function(struct inference *infer, u64 address)
{
	debug_function__reset(&infer->function);
	return infer->reader ? debug_reader__enter(infer->reader, address, &infer->function) :
			       FAILURE_NO_DEBUG_INFO;
}

/* With -fpatchable-function-entry, the debug info starts a function after its leading nops. */
static void extend_to_symbol(struct inference *infer)
{
	struct debug_function *function = &infer->function;
	const struct symbol *symbol = object__find_function(infer->object, function->entry);

	vec__for_each(range, &function->ranges) {
		if (symbol && range->low == function->entry &&
		    function->entry - symbol->address <= MAX_PATCHABLE_BYTES)
			function->entry = range->low = symbol->address;
	}
}

/*
 * Prefer the debug info's ranges, which include a .cold part. With none, a symbol's will do: such
 * code still has stack operations and globals.
 */
static enum failure find_function(struct inference *infer, u64 address)
{
	const struct symbol *symbol = object__find_function(infer->object, address);
	struct debug_function *function = &infer->function;
	struct address_range code;

	infer->debug_failure = enter_function(infer, address);
	if (infer->debug_failure == FAILURE_NO_UNIT && !function->ranges.len && symbol &&
	    address - symbol->address < MAX_PATCHABLE_BYTES)
		infer->debug_failure = enter_function(infer, symbol__described_address(symbol));
	if (function->ranges.len) {
		extend_to_symbol(infer);
		return infer->debug_failure == FAILURE_NO_UNIT ||
				       infer->debug_failure == FAILURE_ONLY_BTF ?
			       FAILURE_NONE :
			       infer->debug_failure;
	}
	if (!symbol && !infer->reader &&
	    object__find_unnamed_code(infer->object, address, &code.low, &code.high)) {
		function->entry = vec__push(&function->ranges, code)->low;
		return FAILURE_NONE;
	}
	function->entry = symbol ? symbol->address : address;
	vec__push(&function->ranges,
		  (struct address_range){ function->entry,
					  symbol ? symbol->address + symbol->size : address + 1 });
	if (infer->debug_failure == FAILURE_BAD_DEBUG_INFO ||
	    infer->debug_failure == FAILURE_STALE_DEBUG_INFO)
		return infer->debug_failure;
	/* When GCC merges identical functions, the duplicate keeps a prototype but no ranges. */
	if (symbol && infer->reader)
		function->prototype = debug_reader__prototype_named(infer->reader, symbol->name);
	return symbol ? FAILURE_NONE : FAILURE_NO_FUNCTION;
}

/*
 * Assembly may have one function's symbol within another's. Each address belongs to the inner one,
 * and must get the same answer whichever was asked about first. So the outer one is cut around it.
 */
static void leave_out_nested_symbols(struct inference *infer)
{
	struct debug_function *function = &infer->function;
	size_t count, nr_ranges = function->ranges.len;
	const struct symbol *symbols = object__functions(infer->object, &count);

	for (size_t i = 0; i < nr_ranges; i++) {
		struct address_range rest = function->ranges.items[i];
		size_t next = sorted__count_up_to(symbols, count, sizeof(*symbols),
						  offsetof(struct symbol, address), rest.low);

		for (; next < count && symbols[next].address < rest.high; next++) {
			if (symbols[next].size && symbols[next].address > rest.low)
				vec__push(
					&function->ranges,
					(struct address_range){ rest.low, symbols[next].address });
			if (symbols[next].size)
				rest.low =
					MAX(rest.low, symbols[next].address + symbols[next].size);
		}
		if (rest.low < rest.high)
			vec__push(&function->ranges, rest);
	}
	function->ranges.len -= nr_ranges;
	memmove(function->ranges.items, function->ranges.items + nr_ranges,
		function->ranges.len * sizeof(struct address_range));
}

static struct type *find_prototype(const struct code *code, struct debug_reader *reader,
				   const struct symbol *symbol, const char *name)
{
	char *plain __autofree = NULL;
	struct type *prototype;

	if (symbol && !symbol->is_import && !strchr(name, '@'))
		return debug_reader__prototype_named(reader, name) ?:
			       debug_reader__prototype_at(reader,
							  symbol__described_address(symbol));
	plain = xstrndup(name, strcspn(name, "@"));
	prototype = debug_reader__prototype_named(reader, plain);
	/* A library calls its own exported functions through the PLT too. */
	symbol = prototype ? NULL : object__find_named(code->object, plain);
	return symbol ? debug_reader__prototype_at(reader, symbol__described_address(symbol)) :
			prototype;
}

/* A kernel that keeps a pointer to its per-CPU area in a register has the CPU's offset in there. */
void infer__enter_object(struct inference *infer)
{
	const struct object_traits *traits = object__traits(infer->object);
	struct type *cpu_area = NULL;

	flow__enter_object(&infer->flow, infer->object);
	if (traits->kind != OBJECT_USER && traits->arch->cpu_area_type && infer->reader)
		cpu_area = debug_reader__struct_named(infer->reader, traits->arch->cpu_area_type);
	if (!cpu_area)
		return;
	for_each_member(member, cpu_area) {
		if (member->name && strcmp(member->name, traits->arch->cpu_offset_member) == 0)
			infer->flow.special.cpu_offset_in_cpu_area = member->offset;
	}
}

/* A call that does not return ends its block, so prototypes are needed before the graph is built.
 */
static void describe_call(struct inference *infer, struct call *call)
{
	const struct debug_function *function = &infer->function;
	const struct insn *insn = &infer->flow.code.insns.items[call->insn];
	u64 return_address = insn->address + insn->length;
	const struct call_site *site = sorted__floor(function->calls.items, function->calls.len,
						     return_address, return_address);
	struct type *prototype = NULL;

	if (site && site->return_address == return_address)
		prototype = site->callee;
	else if (call->name && call->kind == CALLEE_ORDINARY && function->prototype)
		prototype =
			find_prototype(&infer->flow.code, infer->reader, call->symbol, call->name);
	if (prototype && prototype->never_returns)
		call->kind = CALLEE_NEVER_RETURNS;
	vec__push(&infer->prototypes, prototype);
}

enum failure infer__load_function(struct inference *infer, u64 address)
{
	const struct debug_function *function = &infer->function;
	struct code *code = &infer->flow.code;
	enum failure failure = find_function(infer, address);

	if (!failure && infer->debug_failure)
		leave_out_nested_symbols(infer);
	code->abi = function->language == LANGUAGE_GO ? code->arch->go_abi : code->arch->abi;
	failure = failure ?:
			    code__read(code, function->ranges.items, function->ranges.len,
				       function->entry);
	if (failure)
		return failure;
	infer->prototypes.len = 0;
	vec__for_each(call, &code->calls)
		describe_call(infer, call);
	infer->flow.execution.separates_reloads = debug_function__is_unoptimized(function);
	flow__solve(&infer->flow);
	return FAILURE_NONE;
}

/* GCC names its clones f.isra.0, f.constprop.0 and f.part.0. */
bool symbol__is_clone(const struct symbol *function)
{
	return strchr(function->name, '.');
}
