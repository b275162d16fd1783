// SPDX-License-Identifier: GPL-2.0-only
/* The quick decoder of common x86-64 instructions says just what the one that asks Zydis does. */
#include "unit-test.h"

#include "arch/x86/annotate/x86.h"
#include "lib/hash.h"

#define ADDRESS 0x1000
#define ROOM 24
#define NO_REX 0x3f

static bool are_same_ops(const struct op *a, const struct op *b)
{
	return a->imm == b->imm && a->scale == b->scale && a->kind == b->kind && a->dst == b->dst &&
	       a->src == b->src && a->src2 == b->src2 && a->operand == b->operand &&
	       a->size == b->size && a->is_signed == b->is_signed;
}

static bool are_same(const struct insn *a, const struct insn *b)
{
	if (memcmp(a, b, offsetof(struct insn, mems) + a->nr_mems * sizeof(*a->mems)) != 0)
		return false;
	for (u8 i = 0; i < a->nr_ops; i++) {
		if (!are_same_ops(&a->ops[i], &b->ops[i]))
			return false;
	}
	return true;
}

struct sweep {
	u64 random;
	size_t nr_taken, nr_different, nr_overruns;
};

/* `bytes` starts with `size` given ones. The rest, a SIB byte and any constants, are random. */
static void compare(struct sweep *sweep, u8 *bytes, size_t size)
{
	struct insn quick, full;

	while (size < ROOM)
		bytes[size++] = sweep->random = hash__add(sweep->random, 0);
	if (!x86__decode_common(bytes, ROOM, ADDRESS, &quick))
		return;
	x86__decode_any(bytes, ROOM, ADDRESS, &full);
	sweep->nr_taken++;
	if (!are_same(&quick, &full) && sweep->nr_different++ < 20)
		printf("# they differ on %02x %02x %02x %02x %02x %02x\n", bytes[0], bytes[1],
		       bytes[2], bytes[3], bytes[4], bytes[5]);
	sweep->nr_overruns += x86__decode_common(bytes, full.length - 1, ADDRESS, &quick);
}

static void compare_opcodes(struct sweep *sweep, bool is_narrowed, u8 rex)
{
	for (unsigned int opcode = 0; opcode < 0x200; opcode++) {
		for (unsigned int modrm = 0; modrm <= UINT8_MAX; modrm++) {
			u8 bytes[ROOM], *next = bytes;

			if (is_narrowed)
				*next++ = 0x66;
			if (rex != NO_REX)
				*next++ = rex;
			if (opcode > UINT8_MAX)
				*next++ = 0x0f;
			*next++ = opcode;
			*next++ = modrm;
			compare(sweep, bytes, next - bytes);
		}
	}
}

TEST(every_prefix_opcode_and_modrm)
{
	struct sweep sweep = { 0 };

	for (u8 rex = NO_REX; rex <= 0x4f; rex++) {
		compare_opcodes(&sweep, false, rex);
		compare_opcodes(&sweep, true, rex);
	}
	EXPECT_GT(sweep.nr_taken, 1000000);
	EXPECT_EQ(0, sweep.nr_different);
	EXPECT_EQ(0, sweep.nr_overruns);
}

TEST_HARNESS_MAIN
