// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/code.h"

#include <string.h>

#include "util/recording/address-space.h"
#include "util/recording/chain-repair.h"

/* A longer run with no branch is cut into blocks, so that a poke has few to look at. */
#define MAX_BLOCK_SIZE 255
#define MAX_INSN_LENGTH 15

struct dso_code {
	struct u64map blocks, functions;
	bool was_examined, is_rewritten;
};

void code_cache__deinit(struct code_cache *cache)
{
	vec__for_each(dso, &cache->dsos) {
		u64map__deinit(&dso->blocks);
		u64map__deinit(&dso->functions);
	}
	vec__deinit(&cache->dsos);
	arena__deinit(&cache->arena);
	kernel_code__deinit(&cache->kernel);
}

const struct map *code_reader__map(struct code_reader *reader, u64 address)
{
	if (address < reader->map.start || address >= reader->map.end) {
		enum cpumode mode = is_kernel_address(address) ? CPUMODE_KERNEL : CPUMODE_USER;
		const struct map *map = thread__find_map(reader->thread, mode, address);

		if (!map)
			return NULL;
		reader->map = *map;
	}
	return &reader->map;
}

static struct dso_code *code_of(struct code_cache *cache, const struct dso *dso)
{
	while (cache->dsos.len <= dso->index)
		vec__push(&cache->dsos, (struct dso_code){ 0 });
	return &cache->dsos.items[dso->index];
}

static const u8 *bytes_in_file(struct code_cache *cache, struct place place, size_t *size)
{
	struct dso_code *known = code_of(cache, place.dso);
	struct location location = place__locate(place);

	if (!known->was_examined)
		known->is_rewritten = dso__is_rewritten(place.dso);
	known->was_examined = true;
	return location.object && !known->is_rewritten ?
		       object__bytes(location.object, location.address, size) :
		       NULL;
}

static bool find_bytes(struct code_reader *reader, u64 address)
{
	const struct map *map = code_reader__map(reader, address);
	const u8 *bytes = NULL;
	size_t size = 0;

	if (map)
		bytes = kernel_code__bytes(&reader->cache->kernel, address, &size) ?:
				bytes_in_file(reader->cache, map__place(map, address), &size);
	if (!bytes || !size)
		return false;
	reader->bytes = bytes;
	reader->bytes_start = address;
	reader->nr_bytes = MIN(size, map->end - address);
	return true;
}

const u8 *code_reader__bytes(struct code_reader *reader, u64 address, size_t *available)
{
	if (address - reader->bytes_start >= reader->nr_bytes && !find_bytes(reader, address))
		return NULL;
	*available = reader->nr_bytes - (address - reader->bytes_start);
	return reader->bytes + (address - reader->bytes_start);
}

#define NOT_SPECIAL UINT32_MAX

/*
 * The instructions that Intel PT treats otherwise than a control-flow graph does: far transfers,
 * which are all traced as indirect, and those of transactions, which are no branches.
 */
static u32 special_flags(const u8 *bytes, size_t length)
{
	static const char prefixes[] = "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3";
	static const struct {
		const char *opcode;
		u32 flags;
	} specials[] = {
		{ "\x0f\x05", SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_SYSCALL },	/* syscall */
		{ "\x0f\x34", SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_SYSCALL },	/* sysenter */
		{ "\x0f\x07", SAMPLE_BRANCH | SAMPLE_RETURN | SAMPLE_SYSCALL }, /* sysret */
		{ "\x0f\x35", SAMPLE_BRANCH | SAMPLE_RETURN | SAMPLE_SYSCALL }, /* sysexit */
		{ "\xcc", SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_INTERRUPT },	/* int3 */
		{ "\xcd", SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_INTERRUPT },	/* int */
		{ "\xf1", SAMPLE_BRANCH | SAMPLE_CALL | SAMPLE_INTERRUPT },	/* int1 */
		{ "\xcf", SAMPLE_BRANCH | SAMPLE_RETURN | SAMPLE_INTERRUPT },	/* iret */
		{ "\x0f\x01\xca",
		  SAMPLE_BRANCH | SAMPLE_RETURN | SAMPLE_INTERRUPT }, /* erets, eretu */
		{ "\xca", SAMPLE_BRANCH | SAMPLE_RETURN },	      /* lret */
		{ "\xcb", SAMPLE_BRANCH | SAMPLE_RETURN },	      /* lret */
		{ "\x0f\x01\xc2", SAMPLE_BRANCH | SAMPLE_VM_ENTRY },  /* vmlaunch */
		{ "\x0f\x01\xc3", SAMPLE_BRANCH | SAMPLE_VM_ENTRY },  /* vmresume */
		{ "\xc7\xf8", 0 },				      /* xbegin */
		{ "\xc6\xf8", 0 },				      /* xabort */
	};
	const u8 rex = 0x40, rex_mask = 0xf0;
	size_t at = 0;

	/* With no prefix, the opcode of erets is clac. */
	if (length == 3 && !memcmp(bytes, "\x0f\x01\xca", length))
		return 0;
	while (at < length &&
	       ((bytes[at] & rex_mask) == rex || memchr(prefixes, bytes[at], sizeof(prefixes) - 1)))
		at++;
	/* lcall: its opcode goes on in three bits of the next byte. */
	if (length - at >= 2 && bytes[at] == 0xff && (bytes[at + 1] >> 3 & 7) == 3)
		return SAMPLE_BRANCH | SAMPLE_CALL;
	for (size_t i = 0; i < ARRAY_SIZE(specials); i++) {
		size_t size = strlen(specials[i].opcode);

		if (size <= length - at && !memcmp(bytes + at, specials[i].opcode, size))
			return specials[i].flags;
	}
	return NOT_SPECIAL;
}

static void classify(struct code_block *block, const struct insn *insn, const u8 *bytes)
{
	block->flags = special_flags(bytes, insn->length);
	if (block->flags != NOT_SPECIAL) {
		block->is_indirect = block->is_far = block->flags;
		return;
	}
	block->flags = insn->class == INSN_CALL	  ? SAMPLE_BRANCH | SAMPLE_CALL :
		       insn->class == INSN_RETURN ? SAMPLE_BRANCH | SAMPLE_RETURN :
		       insn->class == INSN_JUMP	  ? SAMPLE_BRANCH :
						    0;
	if (!block->flags)
		return;
	if (insn->flags & INSN_CONDITIONAL)
		block->flags |= SAMPLE_CONDITIONAL;
	block->is_indirect = insn->class == INSN_RETURN || (insn->flags & INSN_INDIRECT);
	block->displacement = insn->target - (insn->address + insn->length);
}

static struct code_block *decode_block(struct code_reader *reader, u64 address)
{
	struct code_block head = { 0 }, *block;
	u8 lengths[MAX_BLOCK_SIZE];
	size_t available;
	const u8 *bytes = code_reader__bytes(reader, address, &available);

	while (bytes && !head.flags && head.size + MAX_INSN_LENGTH <= MAX_BLOCK_SIZE &&
	       head.size < available) {
		struct insn insn;

		arch_x86_64.decode(&arch_x86_64, bytes + head.size, available - head.size,
				   address + head.size, &insn);
		if (insn.class == INSN_INVALID)
			break;
		classify(&head, &insn, bytes + head.size);
		lengths[head.nr_insns++] = insn.length;
		head.size += insn.length;
	}
	if (!head.nr_insns)
		return NULL;
	block = arena__alloc(&reader->cache->arena, sizeof(*block) + head.nr_insns);
	*block = head;
	memcpy(block->lengths, lengths, head.nr_insns);
	return block;
}

const struct code_block *code_reader__x86_block(struct code_reader *reader, u64 address)
{
	const struct map *map = code_reader__map(reader, address);

	if (!map)
		return NULL;

	struct u64map *blocks = &code_of(reader->cache, map->dso)->blocks;
	u64 offset = map__place(map, address).offset;
	const struct code_block *block = u64map__get_pointer(blocks, offset);

	if (!block || !block->nr_insns) {
		block = decode_block(reader, address);
		if (block)
			u64map__set_pointer(blocks, offset, block);
	}
	return block;
}

/* Forget each block that holds any of `size` bytes of the kernel's from `address` on. */
static void forget_blocks(struct code_reader *reader, u64 address, size_t size)
{
	const struct map *map = code_reader__map(reader, address);
	const struct u64map *blocks = map ? &code_of(reader->cache, map->dso)->blocks : NULL;
	u64 first = map__place(map, address).offset;

	for (u64 at = first - MIN(first, MAX_BLOCK_SIZE); blocks && at < first + size; at++) {
		struct code_block *block = u64map__get_pointer(blocks, at);

		if (block && at + block->size > first)
			block->nr_insns = 0;
	}
}

void code_reader__poke(struct code_reader *reader, struct cursor body)
{
	u64 address = cursor__u64(&body);
	u16 old_size = cursor__u16(&body), new_size = cursor__u16(&body);
	size_t available = 0;
	u8 *bytes = kernel_code__bytes(&reader->cache->kernel, address, &available);

	cursor__take(&body, old_size);
	if (!bytes || new_size > MIN(available, cursor__left(&body)))
		return;
	cursor__copy(&body, bytes, new_size);
	forget_blocks(reader, address, new_size);
}

static struct code_function describe_function(struct place place)
{
	struct location location = place__locate(place);

	if (!location.symbol)
		return (struct code_function){ 0 };

	const char *name = location.symbol->name;
	const char *cold = strstr(name, ".cold");

	return (struct code_function){
		.id = symbol__function_id(location.symbol, place.dso),
		.is_entry = !cold && location.address == location.symbol->address,
		.unwinds = strstr(name, "longjmp") || strstr(name, "_Unwind_"),
		.ends_caller =
			!strcmp(name, "_Unwind_Resume") || !strcmp(name, "_Unwind_Resume@plt"),
	};
}

struct code_function code_reader__function(void *context, u64 address)
{
	struct code_reader *reader = context;
	const struct map *map = code_reader__map(reader, address);

	if (!map)
		return (struct code_function){ 0 };

	struct u64map *functions = &code_of(reader->cache, map->dso)->functions;
	struct place place = map__place(map, address);
	struct code_function *function = u64map__get_pointer(functions, place.offset);

	if (!function) {
		function = arena__new(&reader->cache->arena, struct code_function);
		*function = describe_function(place);
		u64map__set_pointer(functions, place.offset, function);
	}
	return *function;
}
