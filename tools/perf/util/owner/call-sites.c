// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/call-sites.h"

#include <pthread.h>

#include "lib/cursor.h"
#include "lib/hash.h"
#include "lib/vec.h"

/* A short jump has no 32-bit word, and reaches only so many bytes. */
#define SHORT_REACH 128

/* `from` is a function whose code may name `target`. */
struct reference {
	u64 target;
	const struct symbol *from;
};

struct call_sites {
	struct object *object;
	pthread_mutex_t lock; /* of the rest */
	VEC(struct reference) references;
	bool is_built;
};

struct search {
	u64 *return_addresses;
	size_t count, limit;
	bool has_failed;
};

struct call_sites *call_sites__create(struct object *object)
{
	struct call_sites *sites = xcalloc(1, sizeof(*sites));

	sites->object = object;
	pthread_mutex_init(&sites->lock, NULL);
	return sites;
}

void call_sites__destroy(struct call_sites *sites)
{
	if (!sites)
		return;
	pthread_mutex_destroy(&sites->lock);
	vec__deinit(&sites->references);
	free(sites);
}

/* The function that an address is the start of, or is the GOT's slot for; else 0. */
static u64 function_named_by(struct object *object, u64 address)
{
	const struct symbol *function;
	struct slot_value slot;

	/* Rust, and C under -fno-plt, call through the GOT. */
	if (object__region(object, address) == REGION_GOT)
		address = object__read_slot(object, address, &slot) && slot.kind == SLOT_ADDRESS ?
				  slot.value :
				  0;
	function = object__find_function(object, address);
	return function && (address == function->address ||
			    address == function->address + function->local_entry) ?
		       function->address :
		       0;
}

/* The function that an instruction calls, jumps to or takes the address of; else 0. */
static u64 function_named_in(struct object *object, const struct symbol *function,
			     const struct insn *insn)
{
	if ((insn->class == INSN_CALL || insn->class == INSN_JUMP) &&
	    !(insn->flags & INSN_INDIRECT))
		return insn->class == INSN_CALL ||
				       insn->target - function->address >= function->size ?
			       function_named_by(object, insn->target) :
			       0;
	if (insn->nr_mems && insn->mems[0].base == REG_PC)
		return function_named_by(object, insn->mems[0].displacement);
	return insn->nr_ops && insn->ops[0].kind == OP_ADDRESS ?
		       function_named_by(object, insn->ops[0].imm) :
		       0;
}

static const u8 *code_of(const struct object *object, const struct symbol *function, size_t *size)
{
	const u8 *bytes = object__bytes(object, function->address, size);

	*size = MIN(*size, function->size);
	return bytes;
}

static void add_reference(struct call_sites *sites, u64 target, const struct symbol *from)
{
	if (target)
		vec__push(&sites->references, (struct reference){ target, from });
}

static void scan_instructions(struct call_sites *sites, const struct symbol *function)
{
	const struct arch *arch = object__traits(sites->object)->arch;
	size_t size;
	const u8 *bytes = code_of(sites->object, function, &size);
	struct insn insn;

	for (size_t done = 0; done < size; done += insn.length) {
		arch->decode(arch, bytes + done, size - done, function->address + done, &insn);
		add_reference(sites, function_named_in(sites->object, function, &insn), function);
	}
}

/* Decoding all code would take longer than the rest. Any word that would name a function will do.
 */
static void scan_words(struct call_sites *sites, const struct symbol *function,
		       const struct u64map *starts, u64 end_of_code)
{
	size_t size;
	const u8 *bytes = code_of(sites->object, function, &size);

	for (size_t at = 0; at + sizeof(s32) <= size; at++) {
		struct cursor word = cursor__over(bytes + at, sizeof(s32), false);
		u64 target = function->address + at + sizeof(s32) + (s32)cursor__u32(&word);

		if (target < end_of_code ?
			    u64map__get(starts, target) :
			    target % sizeof(u64) == 0 &&
				    object__region(sites->object, target) == REGION_GOT)
			add_reference(sites, function_named_by(sites->object, target), function);
	}
}

static int compare_references(const void *left, const void *right)
{
	const struct reference *a = left, *b = right;

	return COMPARE(a->target, b->target) ?: COMPARE(a->from, b->from);
}

static void build(struct call_sites *sites)
{
	struct u64map starts __cleanup(u64map__deinit) = { 0 };
	size_t count, total = 0;
	const struct symbol *functions = object__functions(sites->object, &count);

	for (size_t i = 0; i < count; i++) {
		total += functions[i].size;
		u64map__set(&starts, functions[i].address, true);
	}
	for (size_t i = 0; i < count && total <= MAX_INDEXED_CODE; i++) {
		const struct symbol *function = &functions[i];

		if (!object__traits(sites->object)->arch->has_relative_words) {
			scan_instructions(sites, function);
			continue;
		}
		scan_words(sites, function, &starts, functions[count - 1].address + 1);
		for (size_t near = i + 1;
		     near < count &&
		     functions[near].address < function->address + function->size + SHORT_REACH;
		     near++)
			add_reference(sites, functions[near].address, function);
		for (size_t near = i;
		     near-- && functions[near].address + SHORT_REACH > function->address;)
			add_reference(sites, functions[near].address, function);
	}
	vec__sort(&sites->references, compare_references);
}

static void search_function(struct object *object, const struct reference *reference,
			    struct search *search)
{
	const struct arch *arch = object__traits(object)->arch;
	size_t size;
	const u8 *bytes = code_of(object, reference->from, &size);
	struct insn insn;

	for (size_t done = 0; done < size && !search->has_failed; done += insn.length) {
		arch->decode(arch, bytes + done, size - done, reference->from->address + done,
			     &insn);
		if (function_named_in(object, reference->from, &insn) != reference->target)
			continue;
		search->has_failed = search->count == search->limit ||
				     (insn.class != INSN_CALL && insn.class != INSN_JUMP);
		if (!search->has_failed)
			search->return_addresses[search->count++] = insn.address + insn.length;
	}
}

size_t call_sites__find(struct call_sites *sites, const struct symbol *function,
			u64 *return_addresses, size_t limit)
{
	struct search search = { return_addresses, 0, limit, false };
	const struct reference *references, *last;
	size_t first, end;

	if (!object__traits(sites->object)->is_program &&
	    (function->is_global || function->is_weak))
		return 0;
	pthread_mutex_lock(&sites->lock);
	if (!sites->is_built)
		build(sites);
	sites->is_built = true;
	pthread_mutex_unlock(&sites->lock);

	references = sites->references.items;
	last = sorted__floor(references, sites->references.len, target, function->address);
	first = end = last ? last - references + 1 : 0;
	while (first && references[first - 1].target == function->address)
		first--;
	for (size_t i = first; i < end && !search.has_failed; i++) {
		if (i == first || references[i].from != references[i - 1].from)
			search_function(sites->object, &references[i], &search);
	}
	return search.has_failed ? 0 : search.count;
}
