// SPDX-License-Identifier: GPL-2.0-only
/* Claims from prototypes: what the calling convention says of arguments and results. */
#include "util/infer/propagate.h"

#include <string.h>

#define MAX_RESULT_IN_REGISTERS (2 * POINTER_SIZE)

/* The parameter that each argument register holds, as far as that can be told. */
struct argument_map {
	const struct member *parameters[ABI_MAX_ARGUMENTS];
	struct type *result; /* if the first register holds the address of the result */
};

static bool is_one_integer_word(struct type *type)
{
	struct field_candidates fields;

	if (!type__is_aggregate(type))
		return type->bare->kind != TYPE_FLOAT && type__size(type) <= POINTER_SIZE;
	/* C++ passes an object that has a destructor by address, and DWARF may not say so. */
	if (type__size(type) > POINTER_SIZE || type->language != LANGUAGE_C)
		return false;
	type__find_fields(type, (struct placement){ .size = 1 }, &fields);
	return fields.len && fields.items[0].type->bare->kind != TYPE_FLOAT;
}

static void map_arguments(const struct abi *abi, struct type *prototype, struct argument_map *map)
{
	struct type *result = prototype->target;
	u8 next = 0;

	*map = (struct argument_map){ 0 };
	if (prototype->has_custom_convention)
		return;
	if (type__is_aggregate(result) && abi->indirect_result == REG_NONE) {
		if (type__size(result) > MAX_RESULT_IN_REGISTERS && !abi->floats_take_slots)
			map->result = result->bare;
		else if (result->language != LANGUAGE_C || abi->floats_take_slots)
			return;
		next = map->result != NULL;
	}
	for_each_member(parameter, prototype) {
		bool is_float = parameter->type->bare->kind == TYPE_FLOAT &&
				type__size(parameter->type) <= POINTER_SIZE;

		if (next == abi->nr_arguments ||
		    (!is_float && !is_one_integer_word(parameter->type)))
			break;
		if (!is_float || abi->floats_take_slots)
			map->parameters[next++] = parameter;
	}
}

static struct type *pointee_in_register(const struct argument_map *map, u8 number)
{
	if (!number && map->result)
		return map->result;
	return map->parameters[number] ? type__pointee_at(map->parameters[number]->type, 0) : NULL;
}

void infer__state_arguments(struct inference *infer, u32 insn, struct type *prototype)
{
	const struct call *call = code__call(&infer->flow.code, insn);
	struct argument_map map;

	/* Clones (.isra, .constprop, .part) drop and split their parameters. */
	if (!prototype || infer->function.language > LANGUAGE_CXX ||
	    (call->name && strchr(call->name, '.')))
		return;
	map_arguments(infer->flow.code.abi, prototype, &map);
	for_each_use(use, &infer->flow.execution, call->insn) {
		struct type *pointee =
			use->kind == USE_ARGUMENT ? pointee_in_register(&map, use->number) : NULL;

		if (pointee)
			infer__state(infer, flow__before_reloads(&infer->flow, use->term),
				     claim__to(pointee, ORIGIN_ARGUMENT, call->name, call->insn));
	}
}

static void state_parameters(struct inference *infer)
{
	const struct abi *abi = infer->flow.code.abi;
	struct argument_map map;

	map_arguments(abi, infer->function.prototype, &map);
	for (u8 i = 0; i < abi->nr_arguments; i++) {
		struct type *pointee = pointee_in_register(&map, i);

		if (pointee)
			infer__state(infer, flow__entry_term(&infer->flow, abi->arguments[i]),
				     claim__to(pointee, ORIGIN_PARAMETER,
					       map.parameters[i] ? map.parameters[i]->name : NULL,
					       infer->flow.code.entry));
	}
	if (abi->indirect_result != REG_NONE &&
	    type__is_aggregate(infer->function.prototype->target))
		infer__state(infer, flow__entry_term(&infer->flow, abi->indirect_result),
			     claim__to(infer->function.prototype->target->bare, ORIGIN_PARAMETER,
				       NULL, infer->flow.code.entry));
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

	state_fixed_value(infer, VALUE_CURRENT,
			  infer->function.language == LANGUAGE_GO ? "runtime.g" : "task_struct");
	state_fixed_value(infer, VALUE_CPU_AREA, infer->flow.code.arch->cpu_area_type);
	if (prototype && infer->function.language <= LANGUAGE_CXX && !infer__is_clone(infer)) {
		state_parameters(infer);
		returned = type__pointee(prototype->target);
	}
	for (size_t i = 0; i < infer->prototypes.len; i++) {
		u32 insn = infer->flow.code.calls.items[i].insn;

		if (cfg__is_reached(&infer->flow.cfg, insn))
			infer__state_arguments(infer, insn, infer->prototypes.items[i]);
	}
	vec__for_each(use, &infer->flow.execution.uses) {
		if (use->kind == USE_RETURN && returned)
			infer__state(infer, flow__before_reloads(&infer->flow, use->term),
				     claim__to(returned, ORIGIN_RETURNED, NULL, use->insn));
	}
}
