// SPDX-License-Identifier: GPL-2.0-only
/* An answer's chain of evidence, or its reason for failing, in plain words. */
#include "util/infer/answer.h"

#include <inttypes.h>

#include "util/types/spelling.h"

static void append_insn(struct inference *infer, u32 index, struct textbuf *text)
{
	const struct insn *insn = &infer->flow.code.insns.items[index];
	struct insn_text_style style = { 0 };
	size_t available;

	textbuf__printf(text, "%#" PRIx64 " `", insn->address);
	infer->flow.code.arch->format(infer->flow.code.arch,
				      object__bytes(infer->object, insn->address, &available), insn,
				      &style, text);
	textbuf__add(text, "`");
}

static void append_type(struct inference *infer, struct type *type, struct textbuf *text)
{
	textbuf__truncate(&infer->text, 0);
	if (type->kind == TYPE_VTABLE) {
		textbuf__add(&infer->text, "the vtable of ");
		type = type->target;
	}
	type__append_name(type, &infer->text);
	textbuf__add(text, type_registry__intern(infer->registry, textbuf__text(&infer->text)));
}

static void append_origin(struct inference *infer, const struct claim *claim, struct textbuf *text)
{
	const struct origin_text *origin = &origins[claim->origin];

	textbuf__add(text, origin->reason);
	if (claim->name && origin->before_name)
		textbuf__printf(text, "%s '%s'", origin->before_name,
				type_registry__intern(infer->registry, claim->name));
	else
		textbuf__add(text, origin->no_name);
	if (claim->is_spread)
		textbuf__add(text, ", later on");
	else if (origin->has_place)
		textbuf__printf(text, " at %#" PRIx64,
				infer->flow.code.places.items[claim->insn].address);
}

static void append_claim(struct inference *infer, const struct claim *claim, struct textbuf *text)
{
	append_type(infer, claim->type, text);
	textbuf__printf(text, " %c%#" PRIx64, claim->offset < 0 ? '-' : '+',
			magnitude(claim->offset));
	if (claim->stride)
		textbuf__printf(text, " plus a multiple of %" PRId64, claim->stride);
	textbuf__add(text, claim->in_array ? " in an array, because " : ", because ");
	append_origin(infer, claim, text);
	textbuf__add(text, claim->trust == TRUST_ELSEWHERE ? " (on another path)\n" : "\n");
	if (claim->guess)
		textbuf__printf(text, "    that %s the guess %s: %s\n",
				claim->origin == ORIGIN_GUESS ? "is" : "rests on",
				claim->guess->name, claim->guess->habit);
}

void typed_access__explain_answer(const struct typed_access *answer, struct textbuf *text)
{
	textbuf__add(text, answer->type->name);
	if (!answer->type->is_pseudo)
		textbuf__printf(text, " +%#" PRIx64, answer->offset);
	if (answer->field)
		textbuf__printf(text, " (%s)", answer->field);
	textbuf__add(text, "\n");
}

void typed_access__explain_failure(const struct typed_access *answer, struct textbuf *text)
{
	const struct failure_text *failure = failure__text(answer->failure);

	if (answer->detail)
		textbuf__printf(text, "    reason: %s\n", answer->detail);
	else
		textbuf__printf(text, "    reason: %s\n    remedy: %s\n", failure->cause,
				failure->remedy);
}

/* The load that an untyped pointer comes from, so that the chain can go on to the cause. */
static u32 append_source(struct inference *infer, struct term address, struct textbuf *text)
{
	const struct value *value = infer__value(infer, address.value);

	while (value->kind == VALUE_SUM)
		value = infer__value(infer, value->a.value);
	if (value->kind == VALUE_ENTRY) {
		textbuf__printf(text, "    the pointer arrives in %s\n",
				infer->flow.code.arch->register_names[value->number]);
	} else if (value->kind == VALUE_MERGE) {
		textbuf__printf(text, "    the pointer is one of %u that meet at %#" PRIx64 "\n",
				value->nr_inputs,
				infer->flow.code.places.items[value->insn].address);
	} else if (value->kind >= VALUE_INHERITED) {
		textbuf__add(text, "    the pointer comes from ");
		append_insn(infer, value->insn, text);
		textbuf__add(text, "\n");
	}
	return value->kind == VALUE_LOAD ? value->insn : NO_INDEX;
}

/* Explain one instruction, and give the one that the evidence goes on to. */
static u32 explain_insn(struct inference *infer, u32 index, struct textbuf *text)
{
	struct choice choice = { .failure = FAILURE_NO_VARIABLE };
	const struct access *access = infer__access(infer, index);
	struct typed_access answer;
	struct claims claims;

	infer__answer_insn(infer, index, &answer, &choice);
	textbuf__add(text, "  ");
	append_insn(infer, index, text);
	textbuf__add(text, ": ");
	typed_access__explain_answer(&answer, text);
	if (!answer.type->is_pseudo) {
		textbuf__add(text, "    the address is ");
		append_claim(infer, &choice.claim, text);
		return choice.claim.origin == ORIGIN_MEMBER ? choice.claim.insn : NO_INDEX;
	}
	if (!answer.failure)
		return NO_INDEX;
	typed_access__explain_failure(&answer, text);
	if (!access)
		return NO_INDEX;
	infer__gather(infer, access->address, index, &claims);
	for (u32 i = 0; i < claims.len; i++) {
		if (claims.items[i].type) {
			textbuf__add(text, "    not taken: ");
			append_claim(infer, &claims.items[i], text);
		}
	}
	return append_source(infer, access->address, text);
}

void infer__explain(struct inference *infer, u64 address, enum sample_skid skid,
		    struct textbuf *text)
{
	struct typed_access answer;
	u32 index = infer__blame(infer, address, skid, &answer), previous = NO_INDEX;

	if (index == NO_INDEX) {
		textbuf__printf(text, "  %#" PRIx64 ": ", address);
		typed_access__explain_answer(&answer, text);
		if (answer.failure)
			typed_access__explain_failure(&answer, text);
		else
			textbuf__add(
				text,
				"    the sample is late, and a jump or a return ran just before it\n");
		return;
	}
	if (infer->flow.code.places.items[index].address != address)
		textbuf__add(
			text,
			"  the sample is late, so it goes to the instruction that ran before\n");
	for (int length = 0; index != NO_INDEX && index != previous && length < MAX_CHAIN_LENGTH;
	     length++) {
		previous = index;
		index = explain_insn(infer, index, text);
	}
}
