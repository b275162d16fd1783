// SPDX-License-Identifier: GPL-2.0-only
/* Claims from prototypes: what the calling convention says of arguments and results. */
#include "util/infer/propagate.h"

#include <string.h>

#include "util/infer/arguments.h"

static void state_argument(struct inference *infer, struct term term,
			   const struct argument *argument, struct claim source)
{
	struct claim claim;

	if (!argument->pointee)
		return;
	claim = claim__to(argument->pointee, source.origin, source.name, source.insn);
	claim.guess = source.guess;
	claim.is_single = argument->is_object;
	infer__state(infer, term, claim);
}

/* Only a function that other objects can call is bound to its prototype. */
static const struct arguments *find_arguments(struct inference *infer, const struct symbol *callee,
					      struct type *prototype)
{
	u64 key = hash__add(hash__add(0, (uintptr_t)callee), (uintptr_t)prototype);
	struct arguments *arguments = u64map__get_pointer(&infer->callee_arguments, key);
	bool is_local;

	if (arguments)
		return arguments;
	arguments = arena__new(&infer->flow.arena, struct arguments);
	u64map__set_pointer(&infer->callee_arguments, key, arguments);
	is_local = callee && !callee->is_global && !callee->is_weak && !strchr(callee->name, '@');
	debug_function__reset(&infer->callee);
	if (is_local && debug_reader__parameters_at(
				infer->reader, symbol__described_address(callee), &infer->callee))
		arguments__by_locations(arguments, infer->object, &infer->callee,
					symbol__is_clone(callee));
	else if (!callee || !symbol__is_clone(callee))
		arguments__by_prototype(arguments, infer->object, prototype);
	return arguments;
}

void infer__state_arguments(struct inference *infer, u32 insn, struct type *prototype,
			    const struct heuristic *guess)
{
	const struct call *call = code__call(&infer->flow.code, insn);
	const struct arguments *arguments;

	if (!prototype || infer->function.language > LANGUAGE_CXX)
		return;
	arguments = find_arguments(infer, call->symbol, prototype);
	for_each_use(use, &infer->flow.execution, insn) {
		if (use->kind == USE_ARGUMENT)
			state_argument(infer, flow__before_reloads(&infer->flow, use->term),
				       &arguments->items[use->number],
				       (struct claim){ .origin = ORIGIN_ARGUMENT,
						       .name = call->name,
						       .insn = insn,
						       .guess = guess });
	}
}

static void state_parameters(struct inference *infer, const struct symbol *symbol)
{
	const struct abi *abi = infer->flow.code.abi;
	struct arguments arguments;

	if (symbol && !symbol->is_global && !symbol->is_weak)
		arguments__by_locations(&arguments, infer->object, &infer->function,
					symbol__is_clone(symbol));
	else
		arguments__by_prototype(&arguments, infer->object, infer->function.prototype);
	for (u8 i = 0; i <= abi->nr_arguments; i++) {
		const struct argument *argument = &arguments.items[i];

		if (argument->pointee)
			state_argument(infer,
				       flow__entry_term(&infer->flow, i < abi->nr_arguments ?
									      abi->arguments[i] :
									      abi->indirect_result),
				       argument,
				       (struct claim){ .origin = ORIGIN_PARAMETER,
						       .name = argument->name,
						       .insn = infer->flow.code.entry });
	}
}

static void state_fixed_value(struct inference *infer, enum value_kind value, const char *type_name)
{
	struct type *type = infer->flow.usage[value].accesses && infer->reader ?
				    debug_reader__struct_named(infer->reader, type_name) :
				    NULL;

	if (type)
		infer__state(infer, term__of(value, 0),
			     claim__to(type, ORIGIN_CURRENT, NULL, infer->flow.code.entry));
}

void infer__seed_conventions(struct inference *infer)
{
	struct type *prototype = infer->function.prototype, *returned = NULL;
	const struct symbol *symbol = object__find_function(infer->object, infer->function.entry);

	state_fixed_value(infer, VALUE_CURRENT,
			  infer->function.language == LANGUAGE_GO ? "runtime.g" : "task_struct");
	state_fixed_value(infer, VALUE_CPU_AREA, infer->flow.code.arch->cpu_area_type);
	if (prototype && infer->function.language <= LANGUAGE_CXX) {
		state_parameters(infer, symbol);
		/* If no caller uses the result, the compiler may have made it return nothing. */
		if (!symbol || (!symbol__is_clone(symbol) && !prototype->has_custom_convention))
			returned = type__pointee(prototype->target);
	}
	for (size_t i = 0; i < infer->prototypes.len; i++) {
		u32 insn = infer->flow.code.calls.items[i].insn;

		if (cfg__is_reached(&infer->flow.cfg, insn))
			infer__state_arguments(infer, insn, infer->prototypes.items[i], NULL);
	}
	vec__for_each(use, &infer->flow.execution.uses) {
		if (use->kind == USE_RETURN && returned)
			infer__state(infer, flow__before_reloads(&infer->flow, use->term),
				     claim__to(returned, ORIGIN_RETURNED, NULL, use->insn));
	}
}
