// SPDX-License-Identifier: GPL-2.0-only
/* From the claims to the answer for one instruction. */
#include "util/infer/answer.h"

#include <string.h>

#include "util/flow/motion.h"
#include "util/infer/heuristics/heuristic.h"
#include "util/infer/narrow.h"
#include "util/infer/propagate.h"

static void answer_pseudo(struct typed_access *answer, enum pseudo_type pseudo)
{
	answer->type = data_type__pseudo(pseudo);
	answer->field = NULL;
	answer->offset = answer->member = answer->last_member = 0;
	answer->evidence = EVIDENCE_INSTRUCTION;
	answer->guess = NULL;
	answer->failure = FAILURE_NONE;
}

static void answer_failure(struct inference *infer, struct typed_access *answer,
			   enum failure failure)
{
	answer->type = data_type__pseudo(PSEUDO_UNKNOWN);
	/* What the debug info seems to lack may have been lost to damage. */
	if (failure >= FAILURE_STALE_DEBUG_INFO && infer->reader &&
	    debug_reader__check(infer->reader, &infer->function.error))
		failure = FAILURE_BAD_DEBUG_INFO;
	answer->failure = failure;
	if (failure == FAILURE_BAD_DEBUG_INFO)
		answer->detail =
			type_registry__intern(infer->registry, infer->function.error.message);
}

static bool is_bit_field(const struct field *field)
{
	return field->depth && field__leaf(field)->bit_size;
}

static bool have_same_leaf(const struct field *a, const struct field *b)
{
	const struct member *left = field__leaf(a), *right = field__leaf(b);

	return left && right && left->name && right->name && strcmp(left->name, right->name) == 0;
}

/* Append the candidates' names, and give the member that holds them all. */
static u32 name_fields(struct inference *infer, const struct data_type *published,
		       struct type *type, const struct field_candidates *fields, u32 *last_member)
{
	const struct field *first = &fields->items[0];
	unsigned int common = first->depth, named = 0;

	*last_member = 0;
	for (const struct field *field = first; field < first + fields->len; field++) {
		unsigned int shared = 0;

		/* Arms that start with the same header hold one field, not several. */
		if (field > first && have_same_leaf(first, field) &&
		    first->offset == field->offset && first->depth > 1 &&
		    first->path[first->depth - 1]->offset ==
			    field->path[field->depth - 1]->offset &&
		    type__same(first->type, field->type))
			continue;
		while (shared < MIN(common, field->depth) &&
		       field->path[shared] == first->path[shared])
			shared++;
		common = shared;
		if (named++ < MAX_CANDIDATES_NAMED) {
			textbuf__add(&infer->text, field > first ? "|" : "");
			field__append_name(field, &infer->text);
		} else if (named == MAX_CANDIDATES_NAMED + 1) {
			textbuf__add(&infer->text, "|...");
		}
	}
	*last_member = data_type__member_index(published, type, first, common);
	/* Bit fields that are read together have no common parent, so the first takes the count. */
	if (named > 1 && !(published->members[*last_member].flags & DATA_MEMBER_UNION)) {
		*last_member = data_type__member_index(published, type, first + fields->len - 1,
						       first[fields->len - 1].depth);
		return data_type__member_index(published, type, first, first->depth);
	}
	return *last_member;
}

/* What is guessed of the data may help to tell the arms of a union apart. */
static void narrow_fields(struct inference *infer, const struct access *access, struct type *owner,
			  struct field_candidates *fields)
{
	if (fields->len > 1 && infer__guesses_may_narrow(infer, access))
		infer__guess(infer);
	infer__narrow_fields(infer, access, owner, fields);
}

/* Add the field where an access that spans several ends. `second` is the other half of a pair. */
static void name_last_field(struct inference *infer, const struct choice *choice,
			    const struct access *second, struct typed_access *answer)
{
	struct choice end = *choice;
	struct field_candidates fields = { .len = 0 };
	s64 start = (s64)answer->offset, limit = start + answer->size;
	size_t length = infer->text.len;
	u32 last;

	if (!type__is_open_ended(end.claim.type))
		limit = MIN(limit, type__size(end.claim.type));
	end.placement = (struct placement){ second ? start + second->size : limit - 1, 0,
					    second ? second->size : 1 };
	/* A copy may end in padding. */
	for (int tries = second ? 1 : POINTER_SIZE;
	     !fields.len && tries-- && end.placement.offset > start; end.placement.offset--)
		choice__find_fields(&end, &fields);
	if (!fields.len)
		return;
	if (second)
		narrow_fields(infer, second, end.claim.type, &fields);
	else if (is_bit_field(&fields.items[0]))
		fields.items[0] = fields.items[fields.len - 1];
	fields.len = second ? fields.len : 1;
	textbuf__add(&infer->text, second ? ", " : "..");
	name_fields(infer, answer->type, end.claim.type, &fields, &last);
	if (last > answer->last_member && last >= answer->type->members[answer->member].end)
		answer->last_member = last;
	else
		textbuf__truncate(&infer->text, length);
}

/* What name_access() has given. */
struct field_name {
	const char *field;
	u64 offset;
	u32 member, last_member;
};

/* Gives whether the name follows from the place and the size alone. */
static bool name_access(struct inference *infer, const struct choice *choice,
			const struct access *access, struct typed_access *answer)
{
	struct type *type = choice->claim.type;
	struct field_candidates fields;
	bool is_plain;

	choice__find_fields(choice, &fields);
	is_plain = fields.len == 1;
	if (access)
		narrow_fields(infer, access, type, &fields);
	if (!fields.len)
		return false;
	/* A copy of a whole union is of no one arm. */
	if (fields.items[0].fit == FIT_SPAN && answer->size > POINTER_SIZE)
		fields.len = 1;
	answer->offset = fields.items[0].offset;
	textbuf__truncate(&infer->text, 0);
	answer->member = name_fields(infer, answer->type, type, &fields, &answer->last_member);
	if (access && access->flags & MEM_PAIR && access->size <= POINTER_SIZE)
		name_last_field(infer, choice, access + 1, answer);
	else if (fields.items[0].within + answer->size > type__size(fields.items[0].type) &&
		 !is_bit_field(&fields.items[0]))
		name_last_field(infer, choice, NULL, answer);
	if (infer->text.len)
		answer->field = type_registry__intern(infer->registry, infer->text.items);
	return is_plain;
}

/* Many instructions touch each field, so a worker names it once. */
static void name_once(struct inference *infer, const struct choice *choice,
		      const struct access *access, struct typed_access *answer)
{
	const u64 words[] = { (uintptr_t)answer->type, type__size(choice->claim.type),
			      choice->placement.offset, choice->placement.stride,
			      (u64)choice->placement.size << 32 | answer->size };
	bool is_usual = !choice->claim.is_either && choice->inner == choice->claim.type &&
			!(access && access->flags & MEM_PAIR);
	struct lasting_results *names = &infer->field_names;
	u64 key = hash__add_bytes(0, words, sizeof(words));
	struct field_name *known = is_usual ? u64map__get_pointer(&names->by_question, key) : NULL;

	if (known) {
		answer->field = known->field;
		answer->offset = known->offset;
		answer->member = known->member;
		answer->last_member = known->last_member;
	} else if (name_access(infer, choice, access, answer) && is_usual) {
		known = arena__new(&names->arena, struct field_name);
		*known = (struct field_name){ answer->field, answer->offset, answer->member,
					      answer->last_member };
		u64map__set_pointer(&names->by_question, key, known);
	}
}

void infer__answer_choice(struct inference *infer, const struct choice *choice,
			  const struct access *access, struct typed_access *answer)
{
	const struct claim *claim = &choice->claim;

	answer->type = type_registry__publish(infer->registry, claim->type);
	answer->failure = FAILURE_NONE;
	answer->evidence = claim->is_spread ? EVIDENCE_LATER_USE : origins[claim->origin].evidence;
	answer->guess = claim->guess;
	if (claim->guess)
		answer->evidence = EVIDENCE_GUESS;
	answer->in_array = claim->in_array;
	answer->storage = claim->storage;
	answer->offset = choice->placement.offset;
	answer->member = answer->last_member = 0;
	answer->field = NULL;
	if (claim__is_aggregate(claim))
		name_once(infer, choice, access, answer);
}

/* The kernel keeps the canary in the task, or in the CPU's own area. */
static bool is_kernel_canary(const struct arch *arch, const struct access *access,
			     const struct typed_access *answer)
{
	if (!answer->field || access->flags & MEM_WRITE)
		return false;
	if (access->address.value == VALUE_CURRENT)
		return strcmp(answer->field, "stack_canary") == 0;
	return access->address.value == VALUE_CPU_AREA &&
	       strcmp(answer->field, arch->canary_member) == 0;
}

static bool is_canary(struct inference *infer, const struct access *access)
{
	const struct execution *execution = &infer->flow.execution;
	u32 slot;

	if (execution__is_canary(execution, access->address))
		return true;
	slot = infer__value(infer, access->address.value)->is_stack ?
		       execution__find_slot(execution, access->address) :
		       NO_INDEX;
	return slot != NO_INDEX && execution->slot_holds_canary[slot - FIRST_SLOT];
}

/* A kallsyms may list no variables, and a kernel keeps its `__ro_after_init` ones with constants.
 */
static bool may_lack_symbols(const struct inference *infer)
{
	return object__traits(infer->object)->kind != OBJECT_USER &&
	       infer->debug_failure == FAILURE_ONLY_BTF;
}

/* What an address with no variable is, going by where it points. */
static enum pseudo_type pseudo_type_of_region(struct inference *infer, const struct access *access)
{
	struct claims claims;

	infer__gather(infer, access->address, access->insn, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		enum region region;

		if (claim->type)
			continue;
		if (infer__value(infer, claim->region)->is_stack)
			return claim->stride ? PSEUDO_UNKNOWN : PSEUDO_STACK_OPERATION;
		region = claim->region == VALUE_IMAGE ?
				 object__region(infer->object, claim->offset) :
				 REGION_NONE;
		if (region == REGION_GOT)
			return PSEUDO_GOT;
		if (region == REGION_READ_ONLY || region == REGION_CODE) {
			const struct symbol *symbol =
				object__find_variable(infer->object, claim->offset);

			if (!symbol)
				return may_lack_symbols(infer) ? PSEUDO_UNKNOWN :
								 PSEUDO_LITERAL_POOL;
			if (strncmp(symbol->name, "CSWTCH.", strlen("CSWTCH.")) == 0)
				return PSEUDO_JUMP_TABLE;
		}
	}
	return PSEUDO_UNKNOWN;
}

/* Accesses to one instance share a base value and the instance's place from it. */
static void describe_instance(const struct inference *infer, const struct access *access,
			      const struct choice *choice, struct typed_access *answer)
{
	const struct block *block = cfg__block(&infer->flow.cfg, access->insn);
	struct term start = flow__before_reloads(
		&infer->flow, term__plus(access->address, -(u64)choice->placement.offset));
	const struct value *base = infer__value(infer, start.value);

	/* An index into a member array does not make another instance. */
	while (choice->placement.stride && base->kind == VALUE_SUM) {
		start.value = base->a.value;
		base = infer__value(infer, start.value);
	}
	if (!infer->leaves_out_motion)
		answer->motion = flow__motion(&infer->flow, access);
	answer->pointer = (u32)hash__add(start.value, start.offset) ?: 1;
	answer->is_invariant = block->loop != NO_INDEX &&
			       (start.value < NR_FIXED_VALUES || base->kind == VALUE_ENTRY ||
				!cfg__is_in_loop(&infer->flow.cfg, base->insn, block->loop));
}

void infer__make_claims(struct inference *infer)
{
	if (infer->failure)
		return;
	if (!infer->has_claims)
		infer__find_facts(infer);
	infer__guess(infer);
}

/* Guesses take a quarter of an analysis, so they wait for an access that the facts leave open. */
static bool choose(struct inference *infer, const struct access *access, struct choice *choice)
{
	if (!infer->has_claims)
		infer__find_facts(infer);
	infer__choose(infer, access->address, access->size, access->insn, choice);
	if (!infer->settled && !infer__is_settled(infer, access, choice)) {
		infer__guess(infer);
		infer__choose(infer, access->address, access->size, access->insn, choice);
	}
	return !choice->failure;
}

void infer__answer_insn(struct inference *infer, u32 index, struct typed_access *answer,
			struct choice *choice)
{
	const struct insn *insn = &infer->flow.code.insns.items[index];
	const struct block *block = cfg__block(&infer->flow.cfg, index);
	const struct access *access = infer__access(infer, index);
	enum pseudo_type pseudo;

	*answer = (struct typed_access){ .address = insn->address,
					 .block = infer->flow.cfg.block_of[index],
					 .loop = block->loop + 1 };
	if (insn->class == INSN_INVALID)
		return answer_failure(infer, answer, FAILURE_BAD_INSTRUCTION);
	if (insn->flags & INSN_UNSUPPORTED)
		return answer_failure(infer, answer, FAILURE_UNSUPPORTED_INSTRUCTION);
	if (!access)
		return answer_pseudo(answer,
				     insn->flags & INSN_FENCE ? PSEUDO_FENCE : PSEUDO_NO_MEMORY);
	answer->mem_flags = access->flags;
	answer->size =
		insn->mems[0].size * MAX(infer->flow.execution.steps.items[index].repeats, 1);
	if (access->flags & MEM_STACK)
		return answer_pseudo(answer, PSEUDO_STACK_OPERATION);
	if (is_canary(infer, access))
		return answer_pseudo(answer, PSEUDO_STACK_CANARY);

	if (!choose(infer, access, choice) &&
	    !infer__choose_foreign_struct(infer, access, choice)) {
		pseudo = infer->flow.code.places.items[index].reads_jump_table ?
				 PSEUDO_JUMP_TABLE :
				 pseudo_type_of_region(infer, access);
		if (pseudo != PSEUDO_UNKNOWN &&
		    (choice->failure == FAILURE_NO_VARIABLE ||
		     choice->failure == FAILURE_UNKNOWN_GLOBAL || pseudo == PSEUDO_JUMP_TABLE))
			return answer_pseudo(answer, pseudo);
		if (access->address.value == VALUE_IMAGE)
			answer->storage = STORAGE_GLOBAL;
		if (choice->failure == FAILURE_NO_VARIABLE &&
		    (infer->is_past_limit ||
		     (infer->are_guesses_past_limit && !infer__is_settled(infer, access, choice))))
			choice->failure = FAILURE_LIMIT;
		return answer_failure(infer, answer, infer->debug_failure ?: choice->failure);
	}
	if (!claim__is_data(&choice->claim))
		return answer_pseudo(answer, choice->claim.type->kind == TYPE_VTABLE ?
						     PSEUDO_VTABLE :
						     PSEUDO_DESCRIPTOR);
	if (infer__shows_cast(infer, access, choice))
		return answer_failure(infer, answer, FAILURE_BAD_OFFSET);
	infer__answer_choice(infer, choice, access, answer);
	describe_instance(infer, access, choice, answer);
	/* It fetches the object's first line, but is no use of the field that happens to lie there.
	 */
	if (answer->field && infer->flow.code.abi->is_nil_check &&
	    infer->flow.code.abi->is_nil_check(insn)) {
		answer->field = "nil check";
		answer->member = answer->last_member = 0;
	}
	if (is_kernel_canary(infer->flow.code.arch, access, answer))
		answer_pseudo(answer, PSEUDO_STACK_CANARY);
}

/* What a call by name or a return touches. */
static enum pseudo_type pseudo_type_of_link(const struct inference *infer)
{
	return infer->flow.code.arch->link_register == REG_NONE ? PSEUDO_STACK_OPERATION :
								  PSEUDO_NO_MEMORY;
}

/* Only x86 can take a call's target from memory, such as a table of methods, and Go never does. */
static bool calls_may_read_data(const struct inference *infer)
{
	return infer->flow.code.arch->link_register == REG_NONE &&
	       infer->function.language != LANGUAGE_GO;
}

/* The instruction that ran before `index`; at a join, the one that falls through to it. */
static u32 find_previous(struct inference *infer, u32 index, struct typed_access *answer)
{
	const struct block *block = cfg__block(&infer->flow.cfg, index);
	const struct symbol *function = object__find_function(infer->object, infer->function.entry);
	u64 from_entry = infer->flow.code.places.items[index].address - infer->function.entry;

	if (!from_entry || (function && from_entry == function->local_entry)) {
		if (calls_may_read_data(infer))
			answer_failure(infer, answer, FAILURE_FUNCTION_ENTRY);
		else
			answer_pseudo(answer, pseudo_type_of_link(infer));
		return NO_INDEX;
	}
	if (index && code__falls_through(&infer->flow.code, index - 1) &&
	    cfg__is_reached(&infer->flow.cfg, index - 1)) {
		if (infer->flow.code.insns.items[index - 1].class != INSN_CALL)
			return index - 1;
		/* It was the callee's return that ran last, not the call. */
		answer_pseudo(answer, pseudo_type_of_link(infer));
		return NO_INDEX;
	}
	while (block->predecessors.len == 1) {
		block = &infer->flow.cfg.blocks[block->predecessors.items[0]];
		if (block->last < infer->flow.code.nr_decoded)
			return block->last;
	}
	answer_pseudo(answer, PSEUDO_NO_MEMORY);
	return NO_INDEX;
}

/* At boot the kernel rewrites calls to thunks, and padding, as shorter instructions. */
static bool is_in_patched_branch(const struct inference *infer, u64 address)
{
	u32 before = code__count_below(&infer->flow.code, address);

	return before && object__traits(infer->object)->kind != OBJECT_USER &&
	       infer->flow.code.insns.items[before - 1].class != INSN_PLAIN;
}

u32 infer__blame(struct inference *infer, u64 address, enum sample_skid skid,
		 struct typed_access *answer)
{
	u32 index = infer->failure ? NO_INDEX : code__find(&infer->flow.code, address);
	const struct insn *insn;

	*answer = (struct typed_access){ .address = address };
	if (index == NO_INDEX) {
		if (!infer->failure && is_in_patched_branch(infer, address))
			answer_pseudo(answer, PSEUDO_NO_MEMORY);
		else
			answer_failure(infer, answer, infer->failure ?: FAILURE_BAD_INSTRUCTION);
		return NO_INDEX;
	}
	insn = &infer->flow.code.insns.items[index];
	/* A string instruction is interrupted between its repeats, with its own address. */
	if (skid == SKID_NONE || (insn->nr_mems && insn->mems[0].flags & MEM_REPEAT))
		return index;
	return find_previous(infer, index, answer);
}

void infer__answer(struct inference *infer, u64 address, enum sample_skid skid,
		   struct typed_access *answer)
{
	u32 index = infer__blame(infer, address, skid, answer);
	struct choice choice;

	if (index != NO_INDEX)
		infer__answer_insn(infer, index, answer, &choice);
}
