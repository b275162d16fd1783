// SPDX-License-Identifier: GPL-2.0-only
/* Answers for samples that were taken outside the analysed function: in a callee, or anywhere. */
#include "util/infer/answer.h"

#define LENGTH_ARGUMENT 2

static bool answer_argument(struct inference *infer, u32 insn, int number,
			    struct typed_access *answer)
{
	struct typed_access found = { .address = answer->address,
				      .mem_flags = answer->mem_flags,
				      .size = 1 };
	struct term pointer = { 0 };
	struct choice choice;

	for_each_use(use, &infer->flow.execution, insn) {
		if (use->kind == USE_ARGUMENT && use->number == number)
			pointer = use->term;
		else if (use->kind == USE_ARGUMENT && use->number == LENGTH_ARGUMENT &&
			 use->term.value == VALUE_ZERO && use->term.offset > 0)
			found.size = MIN(use->term.offset, UINT32_MAX);
	}
	if (!infer__choose(infer, pointer, 1, insn, &choice) || !claim__is_data(&choice.claim))
		return false;
	/* With no known length, a pointer to the start of a struct stands for all of it. */
	if (found.size == 1 && choice.placement.offset == 0)
		found.size = MIN(type__size(choice.claim.type), UINT32_MAX);
	infer__answer_choice(infer, &choice, NULL, &found);
	found.evidence = EVIDENCE_CALLER;
	*answer = found;
	return true;
}

static bool calls_same_kind(const struct call *call, const char *callee)
{
	return call->name && memory_function__kind(call->name) == memory_function__kind(callee);
}

static const struct call *find_call(const struct inference *infer,
				    const struct call_question *question)
{
	const struct call *found = NULL;

	if (question->return_address)
		return code__call_before(&infer->flow.code, question->return_address);
	vec__for_each(call, &infer->flow.code.calls) {
		if (calls_same_kind(call, question->callee) && found)
			return NULL;
		if (calls_same_kind(call, question->callee))
			found = call;
	}
	return found;
}

bool infer__answer_call(struct inference *infer, const struct call_question *question,
			struct typed_access *answer)
{
	const struct call *call = infer->failure ? NULL : find_call(infer, question);
	struct typed_access found;
	struct choice choice;

	if (!call || !cfg__is_reached(&infer->flow.cfg, call->insn))
		return false;
	if (question->argument != CALL_ITSELF)
		return calls_same_kind(call, question->callee) &&
		       answer_argument(infer, call->insn, question->argument, answer);
	/* A frame-pointer chain skips the caller of a function that has made no frame yet. */
	if (call->name ? !symbol_name__is(call->name, question->callee) :
			 !(infer->flow.code.insns.items[call->insn].flags & INSN_INDIRECT))
		return false;
	infer__answer_insn(infer, call->insn, &found, &choice);
	/* The instruction may be in another object than the sample. */
	found.address = answer->address;
	found.pointer = found.loop = found.block = 0;
	found.evidence = found.type->is_pseudo ? found.evidence : EVIDENCE_CALLER;
	*answer = found;
	return true;
}

u64 infer__callee_before(const struct inference *infer, u64 return_address)
{
	const struct call *call =
		infer->failure ? NULL : code__call_before(&infer->flow.code, return_address);
	const struct insn *insn = call ? &infer->flow.code.insns.items[call->insn] : NULL;

	return insn && !(insn->flags & INSN_INDIRECT) ? insn->target : 0;
}

bool infer__answer_global(struct inference *infer, u64 address, struct typed_access *answer)
{
	struct global_variable global;
	struct choice choice;

	if (!debug_reader__global_at(infer->reader, address, false, &global))
		return false;
	choice.claim = claim__of_variable(global.type, ORIGIN_GLOBAL, global.name);
	choice.claim.offset = (s64)(address - global.address);
	choice.claim.storage = STORAGE_GLOBAL;
	choice.inner = choice.claim;
	answer->size = MAX(answer->size, 1);
	if (claim__place(&choice.claim, answer->size, &choice.placement) == FIT_NONE)
		return false;
	infer__answer_choice(infer, &choice, NULL, answer);
	answer->evidence = EVIDENCE_DATA_ADDRESS;
	answer->detail = NULL;
	return true;
}
