// SPDX-License-Identifier: GPL-2.0-only
/* Answers for samples that were taken outside the analysed function: in a callee, or anywhere. */
#include "util/infer/answer.h"

#include <string.h>

static bool answer_argument(struct inference *infer, u32 insn, const struct routine *routine,
			    int argument, struct typed_access *answer)
{
	struct typed_access found = { .address = answer->address,
				      .mem_flags = answer->mem_flags,
				      .size = routine->size ?: 1 };
	struct term pointer = { 0 };
	struct choice choice;

	infer__make_claims(infer);
	for_each_use(use, &infer->flow.execution, insn) {
		if (use->kind == USE_ARGUMENT && use->number == argument)
			pointer = use->term;
		else if (use->kind == USE_ARGUMENT && use->number == routine->length &&
			 use->term.value == VALUE_ZERO && use->term.offset > 0)
			found.size = MIN(use->term.offset, UINT32_MAX);
	}
	if (!infer__choose(infer, pointer, routine->size ?: 1, insn, &choice) ||
	    !claim__is_data(&choice.claim))
		return false;
	/* With no known length, a pointer to the start of a struct stands for all of it. */
	if (found.size == 1 && !routine->size && choice.placement.offset == 0)
		found.size = MIN(type__size(choice.claim.type), UINT32_MAX);
	infer__answer_choice(infer, &choice, NULL, &found);
	found.evidence = found.guess ? EVIDENCE_GUESS : EVIDENCE_CALLER;
	*answer = found;
	return true;
}

/* Where the callee's code does not show which of two pointers it reads, they have to agree. */
static bool answer_routine(struct inference *infer, const struct call *call,
			   const struct call_question *question, struct typed_access *answer)
{
	struct typed_access first = *answer, second = *answer;
	struct routine routine;

	if (!call->name || !routine__find(infer->flow.code.arch, call->name, &routine))
		return false;
	if (routine.compared == NO_ARGUMENT)
		return answer_argument(
			infer, call->insn, &routine,
			answer->mem_flags & MEM_WRITE ? routine.written : routine.read, answer);
	if (question->argument == routine.read || question->argument == routine.compared)
		return answer_argument(infer, call->insn, &routine, question->argument, answer);
	if (!answer_argument(infer, call->insn, &routine, routine.read, &first) ||
	    !answer_argument(infer, call->insn, &routine, routine.compared, &second) ||
	    first.type != second.type || first.offset != second.offset)
		return false;
	*answer = first;
	return true;
}

/* Routines that use their arguments alike share code: a call of memcpy runs __memmove_avx. */
static bool calls_routine(const struct inference *infer, const struct call *call,
			  const struct routine *sampled)
{
	struct routine called;

	return call->name && routine__find(infer->flow.code.arch, call->name, &called) &&
	       memcmp(&called, sampled, sizeof(called)) == 0;
}

static bool calls_sampled(const struct inference *infer, const struct call *call,
			  const struct call_question *question)
{
	return call->name &&
	       (symbol_name__is(call->name, question->callee) ||
		(question->is_routine && calls_routine(infer, call, &question->routine)));
}

/* Calls by one name all touch the same, so any will do. A jump would leave no frame. */
static const struct call *find_any_call(const struct inference *infer,
					const struct call_question *question)
{
	vec__for_each(call, &infer->flow.code.calls) {
		if (infer->flow.code.insns.items[call->insn].class == INSN_CALL &&
		    calls_sampled(infer, call, question))
			return call;
	}
	return NULL;
}

/* Two calls of a routine may pass different pointers. */
static const struct call *find_only_call(const struct inference *infer,
					 const struct routine *routine)
{
	const struct call *found = NULL;

	vec__for_each(call, &infer->flow.code.calls) {
		if (!calls_routine(infer, call, routine))
			continue;
		if (found)
			return NULL;
		found = call;
	}
	return found;
}

static const struct call *find_call(const struct inference *infer,
				    const struct call_question *question)
{
	if (question->return_address)
		return code__call_before(&infer->flow.code, question->return_address);
	if (question->is_any_routine)
		return NULL;
	return question->argument == CALL_ITSELF ? find_any_call(infer, question) :
						   find_only_call(infer, &question->routine);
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
		return (question->is_any_routine ||
			calls_routine(infer, call, &question->routine)) &&
		       answer_routine(infer, call, question, answer);
	/* A frame-pointer chain skips the caller of a function that has made no frame yet. */
	if (call->name ? !calls_sampled(infer, call, question) :
			 question->may_skip_caller ||
				 !(infer->flow.code.insns.items[call->insn].flags & INSN_INDIRECT))
		return false;
	infer__answer_insn(infer, call->insn, &found, &choice);
	/* The instruction may be in another object than the sample. */
	found.address = answer->address;
	found.pointer = found.loop = found.block = 0;
	found.evidence = found.type->is_pseudo || found.guess ? found.evidence : EVIDENCE_CALLER;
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

	infer__make_claims(infer);
	if (!debug_reader__global_at(infer->reader, address, false, &global))
		return false;
	choice.claim = claim__of_variable(global.type, ORIGIN_GLOBAL, global.name);
	choice.claim.offset = (s64)(address - global.address);
	choice.claim.storage = STORAGE_GLOBAL;
	choice.inner = choice.claim.type;
	answer->size = MAX(answer->size, 1);
	if (claim__place(&choice.claim, answer->size, &choice.placement) == FIT_NONE)
		return false;
	infer__answer_choice(infer, &choice, NULL, answer);
	answer->evidence = EVIDENCE_DATA_ADDRESS;
	answer->detail = NULL;
	return true;
}
