// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the comparison with objdump cannot see of the arm64 and powerpc decoders: what loads and
 * stores move, the form that operations take, the ABI tables, and instructions that are cut short.
 */
#include "unit-test.h"

#include <endian.h>
#include <inttypes.h>

#include "arch/arch.h"

#define ADDRESS 0x10000
#define PPC_WORD_SIZE 4

struct example {
	u32 words[2];
	const char *text; /* NULL where it is Capstone's, which changes between versions */
	const char *operations;
};

static const char *name_of(const struct arch *arch, u8 reg)
{
	if (reg < NR_REGS)
		return arch->register_names[reg];
	return reg == REG_NONE ? "0" : reg == REG_TMP0 ? "t0" : "t1";
}

static void describe_sum(const struct arch *arch, const struct op *op, struct textbuf *text)
{
	textbuf__add(text, name_of(arch, op->src));
	if (op->src2 != REG_NONE)
		textbuf__printf(text, "+%s*%d", name_of(arch, op->src2), op->scale);
	if (op->imm)
		textbuf__printf(text, "%+" PRId64, op->imm);
}

static void describe_op(const struct arch *arch, const struct op *op, struct textbuf *text)
{
	static const char *const operators[] = {
		[OP_MULTIPLY] = "*",	 [OP_AND] = "&",     [OP_OR] = "|",
		[OP_SHIFT_RIGHT] = ">>", [OP_SELECT] = "?",  [OP_COMPARE] = "<>",
		[OP_ADDRESS] = "@",	 [OP_SPECIAL] = "$", [OP_SHIFT_LEFT] = "<<",
	};
	const char *src = name_of(arch, op->src), *sign = op->is_signed ? "s" : "u";

	if (op->kind != OP_STORE && op->kind != OP_COMPARE)
		textbuf__printf(text, "%s=", name_of(arch, op->dst));
	if (op->kind == OP_ADD)
		describe_sum(arch, op, text);
	else if (op->kind == OP_EXTEND)
		textbuf__printf(text, "%s%u(%s)", sign, op->size, src);
	else if (op->kind == OP_LOAD)
		textbuf__printf(text, "%s%u[%" PRId64 "]", sign, op->size, op->imm);
	else if (op->kind == OP_STORE)
		textbuf__printf(text, "%u[%" PRId64 "]=%s", op->size, op->imm, src);
	else if (op->src2 != REG_NONE)
		textbuf__printf(text, "%s%s%s", src, operators[op->kind], name_of(arch, op->src2));
	else
		textbuf__printf(text, "%s%s%" PRIx64, src, operators[op->kind], op->imm);
}

static void describe(const struct arch *arch, const struct insn *insn, struct textbuf *text)
{
	for (u8 i = 0; i < insn->nr_ops; i++) {
		textbuf__add(text, text->len ? " " : "");
		describe_op(arch, &insn->ops[i], text);
	}
	if (insn->flags & INSN_INDIRECT)
		textbuf__printf(text, "%s->%s", text->len ? " " : "",
				name_of(arch, insn->target_reg));
}

static void check(struct __test_metadata *_metadata, const struct arch *arch,
		  const struct example *example)
{
	struct textbuf operations __cleanup(textbuf__deinit) = { 0 };
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	u32 words[ARRAY_SIZE(example->words)];
	struct insn insn;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] =
			arch->big_endian ? htobe32(example->words[i]) : htole32(example->words[i]);
	arch->decode(arch, (const u8 *)words, sizeof(words), ADDRESS, &insn);
	arch->format(arch, (const u8 *)words, &insn, &(struct insn_text_style){ 0 }, &text);
	describe(arch, &insn, &operations);
	if (example->text)
		EXPECT_STREQ(example->text, textbuf__text(&text));
	EXPECT_STREQ(example->operations, textbuf__text(&operations));
}

TEST(arm64_operations)
{
	static const struct example examples[] = {
		{ { 0xa9c10801 }, NULL, "x1=u8[0] x2=u8[8] x0=x0+16" }, /* ldp x1, x2, [x0, #16]! */
		{ { 0x69400801 }, NULL, "x1=s4[0] x2=s4[4]" },		/* ldpsw x1, x2, [x0] */
		{ { 0xa88207ff },
		  NULL,
		  "t0=0 8[0]=t0 8[8]=x1 sp=sp+32" }, /* stp xzr, x1, [sp], #32 */
		{ { 0x38dff401 }, "ldrsb w1, [x0], #-1", "x1=s1[0] x1=u4(x1) x0=x0-1" },
		{ { 0x3dc00000 }, NULL, "d0=u8[0]" }, /* ldr q0, [x0] */
		{ { 0xf8e18002 }, "swpal x1, x2, [x0]", "t1=u8[0] 8[0]=x1 x2=t1" },
		{ { 0x38210002 }, "ldaddb w1, w2, [x0]", "x2=u1[0]" },
		{ { 0x48227c04 }, "casp x2, x3, x4, x5, [x0]", "x2=u8[0] x3=u8[8]" },
		{ { 0x4cc37800 }, NULL, "x0=x0+x3*1" }, /* ld1 {v0.4s}, [x0], x3 */
		{ { 0xf2a00240 },
		  NULL,
		  "x0=x0&ffffffff0000ffff x0=x0|120000" },	  /* movk x0, #0x12, lsl #16 */
		{ { 0x937d7c20 }, NULL, "t0=s4(x1) x0=0+t0*8" },  /* sbfiz x0, x1, #3, #32 */
		{ { 0x8b224820 }, NULL, "t0=u4(x2) x0=x1+t0*4" }, /* add x0, x1, w2, uxtw #2 */
		{ { 0x53041820 }, NULL, "t0=x1>>4 x0=t0&7" },	  /* ubfx w0, w1, #4, #3 */
		{ { 0x331c0820 }, NULL, "t0=x0&ffffff8f" },	  /* bfi w0, w1, #4, #3 */
		{ { 0xf27d001f }, NULL, "t0=x0&8" },		  /* tst x0, #8 */
		{ { 0x36280040 }, "tbz w0, #5, 0x10008", "t0=x0&20" },
		{ { 0xf1001420 }, NULL, "x1<>5 x0=x1-5" }, /* subs x0, x1, #5 */
		{ { 0x90000000 }, NULL, "x0=0@10000" },	   /* adrp x0, . */
		{ { 0xd53bd040 }, NULL, "x0=0$0" },	   /* mrs x0, tpidr_el0 */
		{ { 0xd53cd040 }, NULL, "x0=0$1" },	   /* mrs x0, tpidr_el2 */
		{ { 0xd5384100 }, NULL, "x0=0$2" },	   /* mrs x0, sp_el0 */
		{ { 0xd50323bf }, "autiasp", "x30=x30" },
		{ { 0xd73f083f }, "blraa x1, sp", "->x1" },
		{ { 0xd63f03c0 }, NULL, "t0=x30 ->t0" }, /* blr x30 */
		{ { 0x04215040 }, "addvl x0, x1, #2", "x0=x1+t0*32" },
		{ { 0x25a21c20 }, "whilelo p0.s, x1, x2", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)
		check(_metadata, &arch_arm64, &examples[i]);
}

TEST(powerpc_operations)
{
	static const struct example examples[] = {
		{ { 0xf821ffe1 }, "stdu r1, -32(r1)", "8[0]=r1 r1=r1-32" },
		{ { 0x7c83206a }, "ldux r4, r3, r4", "r3=r3+r4*1 r4=u8[0]" },
		{ { 0xe8830006 }, "lwa r4, 4(r3)", "r4=s4[0]" },
		{ { 0x7c801c2c }, "lwbrx r4, 0, r3", "" },
		{ { 0x04000000, 0xe5230008 }, "pld r9, 8(r3)", "r9=u8[0]" },
		{ { 0x06100000, 0x39200010 }, "pla r9, 16 # 0x10010", "r9=0@10010" },
		{ { 0x06000001, 0x392386a0 }, "paddi r9, r3, 100000", "r9=r3+100000" },
		{ { 0x4d200005 }, "addpcis r9, 1", "r9=0@20004" },
		{ { 0x429f0005 }, "bcl 20, 4*cr7+so, 0x10004", "lr=0@10004" },
		{ { 0x7d2903a6 }, NULL, "ctr=r9" }, /* mtctr r9 */
		{ { 0x4e800420 }, "bctr", "->ctr" },
		{ { 0x4e800421 }, "bctrl", "->ctr" },
		{ { 0x4e800460 }, "btar", "->tar" },
		{ { 0x4e800021 }, "blrl", "t0=lr ->t0" },
		{ { 0x4cfe0020 }, "bnelr+ cr7", "" },
		{ { 0x78841f48 }, NULL, "t0=u4(r4) r4=0+t0*8" }, /* rldic r4, r4, 3, 29 */
		{ { 0x7ca41ef4 }, "extswsli r4, r5, 3", "t0=s4(r5) r4=0+t0*8" },
		{ { 0x5483e77e }, NULL, "t0=r4>>4 r3=t0&7" },	    /* rlwinm r3, r4, 28, 29, 31 */
		{ { 0x7883266c }, NULL, "t0=r3&ffffffffffffff8f" }, /* rldimi r3, r4, 4, 57 */
		{ { 0x106429b3 }, "maddld r3, r4, r5, r6", "t0=r4*r5 r3=r6+t0*1" },
		{ { 0x2803ffff }, NULL, "r3<>ffff" }, /* cmplwi r3, 65535 */
		{ { 0x7fe30166 }, "mtvsrd vs31, r3", "f31=r3" },
		{ { 0x7e830066 }, "mfvsrd r3, vs20", "r3=t1" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(examples); i++) {
		check(_metadata, &arch_ppc64le, &examples[i]);
		check(_metadata, &arch_ppc64, &examples[i]);
	}
}

TEST(powerpc_quadwords_follow_the_byte_order)
{
	check(_metadata, &arch_ppc64,
	      &(struct example){ { 0xf4030011 }, "lxv vs0, 16(r3)", "f0=u8[0]" });
	check(_metadata, &arch_ppc64le,
	      &(struct example){ { 0xf4030011 }, "lxv vs0, 16(r3)", "f0=u8[8]" });
	check(_metadata, &arch_ppc64,
	      &(struct example){ { 0xe0830000 }, "lq r4, 0(r3)", "r4=u8[0] r5=u8[8]" });
	check(_metadata, &arch_ppc64le,
	      &(struct example){ { 0xe0830000 }, "lq r4, 0(r3)", "r4=u8[8] r5=u8[0]" });
}

TEST(an_instruction_cut_short_is_invalid)
{
	static const u8 pld[] = { 0x00, 0x00, 0x00, 0x04, 0x08, 0x00, 0x23, 0xe5 };
	struct insn insn;

	arch_ppc64le.decode(&arch_ppc64le, pld, sizeof(pld), ADDRESS, &insn);
	EXPECT_EQ(INSN_PLAIN, insn.class);
	EXPECT_EQ(sizeof(pld), insn.length);
	arch_ppc64le.decode(&arch_ppc64le, pld, sizeof(pld) - 1, ADDRESS, &insn);
	EXPECT_EQ(INSN_INVALID, insn.class);
	EXPECT_EQ(PPC_WORD_SIZE, insn.length);
	arch_ppc64le.decode(&arch_ppc64le, pld, 2, ADDRESS, &insn);
	EXPECT_EQ(INSN_INVALID, insn.class);
	EXPECT_EQ(2, insn.length);
	arch_arm64.decode(&arch_arm64, pld, 3, ADDRESS, &insn);
	EXPECT_EQ(INSN_INVALID, insn.class);
	EXPECT_EQ(3, insn.length);
}

TEST(names_that_begin_with_b_are_not_all_branches)
{
	/* brinc, bcdadd., bpermd and brd, each on registers 3, 4 and 5 */
	static const u32 words[] = { 0x10642a0f, 0x10642c01, 0x7c8329f8, 0x7c830176 };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		u32 word = htobe32(words[i]);
		struct insn insn;

		arch_ppc64.decode(&arch_ppc64, (const u8 *)&word, sizeof(word), ADDRESS, &insn);
		EXPECT_EQ(INSN_PLAIN, insn.class);
		EXPECT_EQ(PPC_WORD_SIZE, insn.length);
	}
}

static bool is_caller_saved(const struct arch *arch, u64 dwarf_number)
{
	return arch->abi->caller_saved & BIT(arch->dwarf_register(dwarf_number));
}

TEST(calls_keep_what_the_abis_say)
{
	EXPECT_TRUE(is_caller_saved(&arch_arm64, 17));
	EXPECT_FALSE(is_caller_saved(&arch_arm64, 19));
	EXPECT_TRUE(is_caller_saved(&arch_arm64, 64 + 7));
	EXPECT_FALSE(is_caller_saved(&arch_arm64, 64 + 8));
	EXPECT_TRUE(is_caller_saved(&arch_ppc64, 12));
	EXPECT_FALSE(is_caller_saved(&arch_ppc64, 14));
	EXPECT_TRUE(is_caller_saved(&arch_ppc64, 32 + 13));
	EXPECT_FALSE(is_caller_saved(&arch_ppc64, 32 + 31));
	EXPECT_STREQ("f31", name_of(&arch_ppc64, arch_ppc64.dwarf_register(32 + 31)));
	EXPECT_STREQ("v12", name_of(&arch_ppc64, arch_ppc64.dwarf_register(1124 + 12)));
	EXPECT_EQ(REG_NONE, arch_ppc64.dwarf_register(32 + 14));
	EXPECT_EQ(REG_NONE, arch_arm64.dwarf_register(UINT64_MAX));
}

TEST_HARNESS_MAIN
