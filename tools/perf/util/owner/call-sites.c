// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/call-sites.h"

#include <pthread.h>

#include "lib/vec.h"

struct reference {
	u64 target;
	u64 return_address; /* 0 if the target's address is taken */
};

struct call_sites {
	struct object *object;
	pthread_mutex_t lock; /* of the rest */
	VEC(struct reference) references;
	bool is_built;
};

struct call_sites *call_sites__create(struct object *object)
{
	struct call_sites *index = xcalloc(1, sizeof(*index));

	index->object = object;
	pthread_mutex_init(&index->lock, NULL);
	return index;
}

void call_sites__destroy(struct call_sites *index)
{
	if (!index)
		return;
	pthread_mutex_destroy(&index->lock);
	vec__deinit(&index->references);
	free(index);
}

static void add_reference(struct call_sites *index, u64 target, u64 return_address)
{
	const struct symbol *callee = object__find_function(index->object, target);

	if (callee &&
	    (target == callee->address || target == callee->address + callee->local_entry))
		vec__push(&index->references,
			  (struct reference){ callee->address, return_address });
}

static void add_insn(struct call_sites *index, const struct symbol *function,
		     const struct insn *insn)
{
	bool is_branch = insn->class == INSN_CALL || insn->class == INSN_JUMP;
	u64 end = insn->address + insn->length;
	struct slot_value slot;

	if (is_branch && !(insn->flags & INSN_INDIRECT) &&
	    (insn->class == INSN_CALL || insn->target - function->address >= function->size))
		add_reference(index, insn->target, end);
	/* Rust, and C under -fno-plt, call through the GOT. */
	if (insn->nr_mems && insn->mems[0].base == REG_PC &&
	    object__region(index->object, insn->mems[0].displacement) == REGION_GOT &&
	    object__read_slot(index->object, insn->mems[0].displacement, &slot) &&
	    slot.kind == SLOT_ADDRESS)
		add_reference(index, slot.value, is_branch ? end : 0);
	for (u8 i = 0; !is_branch && i < insn->nr_ops; i++) {
		if (insn->ops[i].kind == OP_ADDRESS)
			add_reference(index, insn->ops[i].imm, 0);
	}
}

static int compare_references(const void *left, const void *right)
{
	const struct reference *a = left, *b = right;

	return COMPARE(a->target, b->target) ?: COMPARE(a->return_address, b->return_address);
}

static void build(struct call_sites *index)
{
	const struct arch *arch = object__traits(index->object)->arch;
	size_t count, total = 0, available;
	const struct symbol *functions = object__functions(index->object, &count);
	struct insn insn;

	for (size_t i = 0; i < count; i++)
		total += functions[i].size;
	for (size_t i = 0; i < count && total <= MAX_INDEXED_CODE; i++) {
		const struct symbol *function = &functions[i];
		const u8 *bytes = object__bytes(index->object, function->address, &available);

		available = MIN(available, function->size);
		for (size_t done = 0; done < available; done += insn.length) {
			arch->decode(arch, bytes + done, available - done, function->address + done,
				     &insn);
			add_insn(index, function, &insn);
		}
	}
	vec__sort(&index->references, compare_references);
}

size_t call_sites__find(struct call_sites *index, const struct symbol *function,
			u64 *return_addresses, size_t limit)
{
	const struct reference *last;
	size_t count = 0;

	if (!object__traits(index->object)->is_program &&
	    (function->is_global || function->is_weak))
		return 0;
	pthread_mutex_lock(&index->lock);
	if (!index->is_built)
		build(index);
	index->is_built = true;
	pthread_mutex_unlock(&index->lock);

	last = sorted__floor(index->references.items, index->references.len, target,
			     function->address);
	for (size_t i = last ? last - index->references.items + 1 : 0;
	     i-- && index->references.items[i].target == function->address;) {
		if (count == limit || !index->references.items[i].return_address)
			return 0;
		return_addresses[count++] = index->references.items[i].return_address;
	}
	return count;
}
