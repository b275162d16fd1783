// SPDX-License-Identifier: GPL-2.0-only
/* Claims from typed uses, and the iteration that carries claims forward and backward. */
#include "util/flow/analysis.h"

/* Claims settle in two or three rounds; this stops the few that chase each other round a loop. */
#define MAX_ROUNDS 8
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

static void state_arguments(struct flow *flow, const struct call *call, struct type *prototype)
{
	struct argument_map map;

	if (!call->keeps_convention || !prototype)
		return;
	map_arguments(flow->code.abi, prototype, &map);
	for_each_use(use, &flow->execution, call->insn) {
		struct type *pointee =
			use->kind == USE_ARGUMENT ? pointee_in_register(&map, use->number) : NULL;

		if (pointee)
			flow__state(flow, flow__before_reloads(flow, use->term),
				    claim__to(pointee, ORIGIN_ARGUMENT, call->name, call->insn));
	}
}

static void state_parameters(struct flow *flow)
{
	const struct term *arrival =
		flow->execution.blocks.items[flow->cfg.order.items[0]].arrival.terms;
	const struct abi *abi = flow->code.abi;
	struct argument_map map;

	map_arguments(abi, flow->function.prototype, &map);
	for (u8 i = 0; i < abi->nr_arguments; i++) {
		struct type *pointee = pointee_in_register(&map, i);

		if (pointee)
			flow__state(flow, arrival[abi->arguments[i]],
				    claim__to(pointee, ORIGIN_PARAMETER,
					      map.parameters[i] ? map.parameters[i]->name : NULL,
					      flow->code.entry));
	}
	if (abi->indirect_result != REG_NONE &&
	    type__is_aggregate(flow->function.prototype->target))
		flow__state(flow, arrival[abi->indirect_result],
			    claim__to(flow->function.prototype->target->bare, ORIGIN_PARAMETER,
				      NULL, flow->code.entry));
}

static void state_fixed_value(struct flow *flow, enum value_kind value, const char *type_name)
{
	bool is_used = false;
	struct type *type;

	vec__for_each(access, &flow->accesses)
		is_used |= access->address.value == value;
	type = is_used && flow->reader ? debug_reader__struct_named(flow->reader, type_name) : NULL;
	if (type)
		flow__state(flow, term__of(value, 0),
			    claim__to(type, ORIGIN_CURRENT, NULL, flow->code.entry));
}

void flow__seed_conventions(struct flow *flow)
{
	struct type *prototype = flow->function.prototype, *returned = NULL;

	state_fixed_value(flow, VALUE_CURRENT,
			  flow->function.language == LANGUAGE_GO ? "runtime.g" : "task_struct");
	state_fixed_value(flow, VALUE_CPU_AREA, "paca_struct");
	if (prototype && flow->function.language <= LANGUAGE_CXX && !flow__is_clone(flow)) {
		state_parameters(flow);
		returned = type__pointee(prototype->target);
	}
	vec__for_each(call, &flow->code.calls) {
		if (cfg__block(&flow->cfg, call->insn)->rank != NO_INDEX)
			state_arguments(flow, call, call->prototype);
	}
	vec__for_each(use, &flow->execution.uses) {
		if (use->kind == USE_RETURN && returned)
			flow__state(flow, flow__before_reloads(flow, use->term),
				    claim__to(returned, ORIGIN_RETURNED, NULL, use->insn));
	}
}

static bool changed_since(const struct flow *flow, u32 id, u32 time)
{
	return flow->known[id].changed_at >= time;
}

static bool operands_changed(const struct flow *flow, u32 id)
{
	const struct value *value = flow__value(flow, id);
	u32 time = flow->known[id].derived_at;

	if (value->kind == VALUE_RESULT) {
		for_each_use(use, &flow->execution, value->insn) {
			if (use->kind == USE_CALL_TARGET &&
			    changed_since(flow, use->term.value, time))
				return true;
		}
	}
	for (u32 i = 0; i < value->nr_inputs; i++) {
		u32 input = flow->execution.values.inputs.items[value->first_input + i].term.value;

		if (input != id && changed_since(flow, input, time))
			return true;
	}
	return changed_since(flow, value->a.value, time) ||
	       changed_since(flow, value->b.value, time);
}

static void derive_all(struct flow *flow)
{
	for (u32 id = NR_FIXED_VALUES; id < flow->execution.values.len; id++) {
		const struct value *value = flow__value(flow, id);

		if (value->kind >= VALUE_LOAD && value->kind <= VALUE_SUM &&
		    flow->known[id].is_wanted && !value->is_stack && operands_changed(flow, id))
			flow__derive(flow, id);
	}
}

static void state_stored(struct flow *flow, const struct use *store)
{
	struct field_candidates fields;
	struct type *pointee;
	struct choice choice;
	struct claim claim;

	if (!flow__choose(flow, store->address, POINTER_SIZE, store->insn, &choice) ||
	    choice.claim.trust < TRUST_LATER || choice.fit != FIT_EXACT)
		return;
	choice__find_fields(&choice, &fields);
	pointee = fields.len == 1 ? field__pointee(&fields.items[0], choice.claim.type) : NULL;
	if (!pointee || pointee->kind == TYPE_VTABLE)
		return;
	claim = claim__to(pointee, ORIGIN_STORED,
			  fields.items[0].depth ? field__leaf(&fields.items[0])->name :
						  choice.claim.name,
			  store->insn);
	claim.trust = MIN(claim.trust, choice.claim.trust);
	flow__state(flow, flow__before_reloads(flow, store->term), claim);
}

static void state_uses(struct flow *flow, u32 since)
{
	vec__for_each(use, &flow->execution.uses) {
		if (use->kind == USE_STORE && use->number == POINTER_SIZE &&
		    flow->known[flow__before_reloads(flow, use->term).value].is_wanted &&
		    !term__is_constant(use->term) && changed_since(flow, use->address.value, since))
			state_stored(flow, use);
		else if (use->kind == USE_CALL_TARGET &&
			 changed_since(flow, use->term.value, since))
			state_arguments(flow, code__call(&flow->code, use->insn),
					flow__prototype_of_call(flow, use->insn));
	}
}

/* What is stated of a merge was already so of its inputs. */
static void spread_to_inputs(struct flow *flow, u32 id)
{
	const struct value *merge = flow__value(flow, id);
	u32 number = flow->known[id].facts, newest = number;

	for (; number > flow->known[id].spread_facts; number = flow->facts.items[number - 1].next) {
		struct claim claim = flow->facts.items[number - 1].claim;
		bool is_certain = flow->cfg.block_of[claim.insn] == flow->cfg.block_of[merge->insn];

		claim.trust = MIN(claim.trust, is_certain ? TRUST_LATER : TRUST_ELSEWHERE);
		claim.is_spread = true;
		for (u32 i = 0; i < merge->nr_inputs && claim__is_aggregate(&claim); i++) {
			const struct merge_input *input =
				&flow->execution.values.inputs.items[merge->first_input + i];

			claim.insn = input->insn;
			if (input->term.value != id && flow->known[input->term.value].is_wanted &&
			    !flow__value(flow, input->term.value)->is_stack &&
			    (!input->term.offset || input->term.value < id ||
			     flow__value(flow, input->term.value)->kind != VALUE_MERGE))
				flow__state(flow, input->term, claim);
		}
	}
	flow->known[id].spread_facts = newest;
}

void flow__propagate(struct flow *flow)
{
	for (unsigned int round = 0; round < MAX_ROUNDS; round++) {
		u32 since = flow->uses_stated_at, changes = flow->nr_changes;

		derive_all(flow);
		flow->uses_stated_at = ++flow->clock;
		state_uses(flow, since);
		for (u32 id = flow->execution.values.len; id-- > NR_FIXED_VALUES;) {
			if (flow__value(flow, id)->kind == VALUE_MERGE)
				spread_to_inputs(flow, id);
		}
		if (changes == flow->nr_changes)
			break;
	}
}
