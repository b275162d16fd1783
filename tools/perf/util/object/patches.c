// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel rewrites its own code, so the file does not show all the paths that run. A static key
 * or an alternative turns a nop into a jump, or a jump into a nop. A recording does not say which
 * way each was set, so we present them as conditional jumps.
 */
#include <fnmatch.h>

#include "util/object/internal.h"

/* struct jump_entry: two self-relative addresses, the code and its target, then the key. */
#define JUMP_ENTRY_SIZE 16

struct table {
	struct cursor bytes;
	u64 address;
};

static struct table table_in_section(const struct object *object, const char *name)
{
	const struct elf_section *section = elf_file__section(object->binary, name);

	return (struct table){ elf_file__cursor(object->binary, section),
			       section ? section->header.sh_addr : 0 };
}

/* A module has a section for them; a kernel has them within its constants. */
static struct table jump_entries(const struct object *object)
{
	const struct symbol *start = object__find_named(object, "__start___jump_table");
	const struct symbol *stop = object__find_named(object, "__stop___jump_table");
	const u8 *bytes;
	size_t available;

	if (!start || !stop)
		return table_in_section(object, "__jump_table");
	bytes = object__bytes(object, start->address, &available);
	return (struct table){ cursor__over(bytes, MIN(available, stop->address - start->address),
					    object->binary->big_endian),
			       start->address };
}

static u64 read_relative(struct table *table)
{
	u64 place = table->address + cursor__offset(&table->bytes);

	return place + (s32)cursor__u32(&table->bytes);
}

/* Older kernels lay these tables out otherwise, and then entries do not point at code. */
static bool has_entries_of_size(const struct object *object, struct table table, size_t size)
{
	while (cursor__left(&table.bytes)) {
		if (object__region(object, read_relative(&table)) != REGION_CODE)
			return false;
		cursor__take(&table.bytes, size - sizeof(s32));
	}
	return size && !table.bytes.overrun;
}

static void add_static_keys(struct object *object)
{
	struct table table = jump_entries(object);

	if (!has_entries_of_size(object, table, JUMP_ENTRY_SIZE))
		return;
	while (cursor__left(&table.bytes)) {
		struct patch_site site = { .address = read_relative(&table) };

		site.target = read_relative(&table);
		cursor__take(&table.bytes, JUMP_ENTRY_SIZE - 2 * sizeof(s32));
		vec__push(&object->patch_sites, site);
	}
}

/*
 * A struct alt_instr has two self-relative addresses, the code and its replacement, and in its last
 * byte the replacement's length. What lies between depends on the architecture and the release.
 */
static void add_alternatives(struct object *object)
{
	struct table table = table_in_section(object, ".altinstructions");
	const u8 *sizes = object->linking->alternative_sizes;
	size_t size = has_entries_of_size(object, table, sizes[0]) ? sizes[0] : sizes[1];

	if (!has_entries_of_size(object, table, size))
		return;
	while (cursor__left(&table.bytes)) {
		struct patch_site site = { .address = read_relative(&table) };
		u64 replacement = read_relative(&table);

		cursor__take(&table.bytes, size - 2 * sizeof(s32) - sizeof(u8));
		if (cursor__u8(&table.bytes))
			site.replacement = replacement;
		vec__push(&object->patch_sites, site);
	}
}

static int compare_sites(const void *left, const void *right)
{
	const struct patch_site *a = left, *b = right;

	return COMPARE(a->address, b->address) ?: COMPARE(a->replacement, b->replacement);
}

void object__load_patch_sites(struct object *object)
{
	if (!object->traits.arch)
		return;
	add_static_keys(object);
	add_alternatives(object);
	vec__sort(&object->patch_sites, compare_sites);
}

static bool is_plain_jump(const struct insn *insn)
{
	return insn->class == INSN_JUMP && !(insn->flags & (INSN_CONDITIONAL | INSN_INDIRECT));
}

/* Where the code at a site jumps once it is patched, or 0. */
static u64 target_of(const struct object *object, const struct patch_site *site)
{
	struct insn insn;

	if (!site->replacement || !object__decode(object, site->replacement, &insn))
		return site->target;
	return is_plain_jump(&insn) ? insn.target : 0;
}

static void patch_jump(const struct object *object, struct insn *insn)
{
	const struct patch_site *sites = object->patch_sites.items;
	size_t next = sorted__count_up_to(sites, object->patch_sites.len, sizeof(*sites),
					  offsetof(struct patch_site, address), insn->address);

	/* A site has one entry for each of its alternatives. */
	while (next-- && sites[next].address == insn->address) {
		u64 target = target_of(object, &sites[next]);

		if (target) {
			insn->class = INSN_JUMP;
			insn->target = target;
		}
		if (insn->class == INSN_JUMP)
			insn->flags |= INSN_CONDITIONAL;
	}
}

/* Each `call *pv_ops+N` is replaced at boot, with a direct call or the native instruction. */
static void patch_paravirt_call(const struct object *object, struct insn *insn)
{
	const struct mem_operand *operand = &insn->mems[0];
	const struct symbol *variable, *callee;
	struct slot_value slot;

	if ((operand->base != REG_PC && operand->base != REG_NONE) || operand->index != REG_NONE)
		return;
	variable = object__find_variable(object, operand->displacement);
	if (!variable || strcmp(variable->name, object->linking->paravirt_table) != 0)
		return;
	insn->nr_mems = insn->nr_ops = 0;
	insn->flags &= ~INSN_INDIRECT;
	insn->target = object__read_slot(object, operand->displacement, &slot) ? slot.value : 0;
	callee = object__find_function(object, insn->target);
	if (callee && !fnmatch(object->linking->inlined_at_boot, callee->name, FNM_EXTMATCH)) {
		insn->class = INSN_PLAIN;
		insn->written = BIT(object->traits.arch->abi->results[0]);
	}
}

void object__patch_insn(const struct object *object, struct insn *insn)
{
	if (object->request.kind == OBJECT_USER)
		return;
	if (insn->class == INSN_NOP || is_plain_jump(insn))
		patch_jump(object, insn);
	else if (insn->class == INSN_CALL && insn->flags & INSN_INDIRECT && insn->nr_mems &&
		 object->linking->paravirt_table)
		patch_paravirt_call(object, insn);
}
