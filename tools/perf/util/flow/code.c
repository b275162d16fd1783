// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/code.h"

#include <string.h>

static const struct {
	const char *name; /* a prefix, if it ends in '*' */
	enum callee_kind kind;
} known_callees[] = {
	{ "__fentry__", CALLEE_HOOK },
	{ "mcount", CALLEE_HOOK },
	{ "_mcount", CALLEE_HOOK },
	{ "_savegpr*", CALLEE_HOOK },
	{ "__SCT__preempt_schedule*", CALLEE_HOOK },
	{ "preempt_schedule_thunk", CALLEE_HOOK },
	{ "preempt_schedule_notrace_thunk", CALLEE_HOOK },
	{ "runtime.gcWriteBarrier*", CALLEE_HOOK },
	{ "__tls_get_addr*", CALLEE_TLS_LOOKUP },
	/* Compilers call these on their own, and so describe them nowhere. */
	{ "__stack_chk_fail", CALLEE_NEVER_RETURNS },
	{ "_Unwind_Resume", CALLEE_NEVER_RETURNS },
	{ "__cxa_throw*", CALLEE_NEVER_RETURNS },
	{ "__cxa_rethrow", CALLEE_NEVER_RETURNS },
	{ "__clang_call_terminate", CALLEE_NEVER_RETURNS },
	{ "_ZSt9terminatev", CALLEE_NEVER_RETURNS },
	{ "abort", CALLEE_NEVER_RETURNS },
	{ "exit", CALLEE_NEVER_RETURNS },
	{ "__assert_fail", CALLEE_NEVER_RETURNS },
	{ "runtime.panicIndex*", CALLEE_NEVER_RETURNS },
	{ "runtime.panicSlice*", CALLEE_NEVER_RETURNS },
	{ "runtime.panicBounds*", CALLEE_NEVER_RETURNS },
	{ "runtime.panicdivide", CALLEE_NEVER_RETURNS },
	{ "runtime.panicshift", CALLEE_NEVER_RETURNS },
	{ "runtime.panicdottype*", CALLEE_NEVER_RETURNS },
	{ "runtime.gopanic", CALLEE_NEVER_RETURNS },
	{ "runtime.throw", CALLEE_NEVER_RETURNS },
};

void code__deinit(struct code *code)
{
	vec__deinit(&code->insns);
	vec__deinit(&code->places);
	vec__deinit(&code->calls);
	vec__deinit(&code->counts);
	u64map__deinit(&code->clobbers);
}

u32 code__find(const struct code *code, u64 address)
{
	u32 index = code__count_below(code, address);

	return index < code->nr_decoded && code->places.items[index].address == address ? index :
											  NO_INDEX;
}

const struct call *code__call_before(const struct code *code, u64 return_address)
{
	u32 index = code__count_below(code, return_address) - 1;
	const struct insn *insn = index == NO_INDEX ? NULL : &code->insns.items[index];

	return insn && insn->address + insn->length == return_address ? code__call(code, index) :
									NULL;
}

u32 code__add_dispatcher(struct code *code, u64 table)
{
	u64 address = code->places.items[code->entry].address;

	vec__push(&code->insns, (struct insn){ .address = address,
					       .target = table,
					       .class = INSN_JUMP,
					       .flags = INSN_INDIRECT,
					       .target_reg = REG_NONE });
	vec__push(&code->places, (struct code_place){ address, NO_INDEX, NO_INDEX, false });
	return code->insns.len - 1;
}

u32 code__find_dispatcher(const struct code *code, u64 table)
{
	for (u32 index = code->nr_decoded; index < code->insns.len; index++) {
		if (code->insns.items[index].target == table)
			return index;
	}
	return NO_INDEX;
}

bool symbol_name__is(const char *name, const char *plain)
{
	size_t length = strcspn(name, "@");

	return strncmp(name, plain, length) == 0 && (plain[length] == '\0' || plain[length] == '@');
}

static enum callee_kind callee_kind_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_callees); i++) {
		const char *known = known_callees[i].name, *next = name;

		while (*known && *known == *next)
			known++, next++;
		if (*known == '*' || (!*known && (!*next || *next == '@')))
			return known_callees[i].kind;
	}
	return CALLEE_ORDINARY;
}

/* The function that a call goes to, directly or through a slot of the GOT. */
static const struct symbol *find_callee(const struct code *code, const struct insn *insn,
					const char **name)
{
	const struct mem_operand *operand = &insn->mems[0];
	const struct symbol *symbol;
	struct slot_value slot = { .kind = SLOT_ADDRESS, .value = insn->target };

	*name = NULL;
	if (insn->flags & INSN_INDIRECT) {
		if (!insn->nr_mems || operand->base != REG_PC ||
		    object__region(code->object, operand->displacement) != REGION_GOT ||
		    !object__read_slot(code->object, operand->displacement, &slot))
			return NULL;
		if (slot.kind != SLOT_ADDRESS) {
			*name = slot.name;
			return NULL;
		}
	}
	symbol = object__find_function(code->object, slot.value);
	*name = symbol ? symbol->name : NULL;
	return symbol;
}

static void add_call(struct code *code, u32 index)
{
	struct insn *insn = &code->insns.items[index];
	struct call call = { .insn = index };

	call.symbol = find_callee(code, insn, &call.name);
	if (call.name && code->arch->linking->undo_thunk &&
	    code->arch->linking->undo_thunk(call.name, insn))
		call = (struct call){ .insn = index };
	if (insn->class == INSN_RETURN)
		return;
	call.kind = call.name ? callee_kind_of(call.name) : CALLEE_ORDINARY;
	call.clobbers = code__clobbers(code, &call);
	code->places.items[index].call = code->calls.len;
	vec__push(&code->calls, call);
}

/* The instructions from `first` on are those of one range of `size` bytes. */
static void count_bytes(struct code *code, u32 first, size_t size)
{
	enum {
		STRETCH = 16
	}; /* no instruction is longer, and a loop of fixed length is quick */
	u32 *next;

	vec__reserve(&code->counts, size + 1 + STRETCH);
	code->counts.len = size + 1;
	code->counted_from = code->places.items[first].address;
	next = code->counts.items;
	*next++ = first;
	for (u32 index = first; index < code->insns.len;
	     next += code->insns.items[index++].length) {
		for (int i = 0; i < STRETCH; i++)
			next[i] = index + 1;
	}
}

static enum failure decode_range(struct code *code, struct address_range range)
{
	u32 first = code->insns.len;
	size_t available;
	const u8 *bytes = object__bytes(code->object, range.low, &available);

	if (!bytes)
		return FAILURE_BAD_INSTRUCTION;
	available = MIN(available, range.high - range.low);
	for (size_t done = 0; done < available; done += vec__last(&code->insns)->length) {
		if (code->insns.len == CODE_MAX_INSNS)
			return FAILURE_FUNCTION_TOO_LARGE;
		vec__reserve(&code->insns, code->insns.len + 1);
		code->arch->decode(code->arch, bytes + done, available - done, range.low + done,
				   &code->insns.items[code->insns.len++]);
		object__patch_insn(code->object, vec__last(&code->insns));
		vec__push(&code->places,
			  (struct code_place){ range.low + done, NO_INDEX, NO_INDEX, false });
	}
	if (available > code->counts.len)
		count_bytes(code, first, available);
	return FAILURE_NONE;
}

enum failure code__read(struct code *code, const struct address_range *ranges, size_t nr_ranges,
			u64 entry)
{
	u64 end = 0;

	code->insns.len = code->places.len = code->calls.len = code->counts.len = 0;
	for (const struct address_range *range = ranges; range < ranges + nr_ranges; range++) {
		enum failure failure = range->low < end ? FAILURE_NONE : decode_range(code, *range);

		if (failure)
			return failure;
		end = MAX(end, range->high);
	}
	code->nr_decoded = code->insns.len;
	code->entry = code__find(code, entry);
	if (code->entry == NO_INDEX)
		return FAILURE_BAD_INSTRUCTION;

	for (u32 i = 0; i < code->insns.len; i++) {
		const struct insn *insn = &code->insns.items[i];

		if (insn->class == INSN_JUMP && !(insn->flags & INSN_INDIRECT))
			code->places.items[i].target = code__find(code, insn->target);
		if (insn->class == INSN_CALL ||
		    (insn->class == INSN_JUMP && code->places.items[i].target == NO_INDEX))
			add_call(code, i);
	}
	return FAILURE_NONE;
}
