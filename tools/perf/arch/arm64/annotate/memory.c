// SPDX-License-Identifier: GPL-2.0-only
/* arm64: loads, stores and atomics, but for those of SVE. */
#include "arch/arm64/annotate/arm64.h"

#define VECTOR_SIZE 16

/* What one register gives to memory or takes from it. */
struct transfer {
	unsigned int size;
	u8 flags; /* enum mem_flag */
	bool is_signed;
	bool into_w; /* a signed load stops at bit 31 */
};

/* Numbered as in the instructions. */
enum addressing {
	UNSCALED,
	POST_INDEX,
	OFFSET,
	PRE_INDEX,
};

static bool is_load(u32 word)
{
	return bit_field(word, 22, 1);
}

static bool is_vector(u32 word)
{
	return bit_field(word, 26, 1);
}

static u8 direction(u32 word)
{
	return is_load(word) ? MEM_READ : MEM_WRITE;
}

static unsigned int size_of(u32 word)
{
	return 1 << bit_field(word, 30, 2);
}

static void store_general(struct insn *insn, u8 reg, s64 offset, unsigned int size)
{
	if (reg == REG_NONE) {
		emit_constant(insn, REG_TMP0, 0);
		reg = REG_TMP0;
	}
	emit_store(insn, reg, offset, size);
}

/* Move the register in `field` to or from `offset` in the memory operand. */
static void move(u32 word, enum register_field field, struct transfer transfer, s64 offset,
		 struct insn *insn)
{
	u8 reg = transfer.flags & MEM_FLOAT ? vector_reg(word, field) : reg_or_zero(word, field);

	if (transfer.flags & MEM_WRITE) {
		store_general(insn, reg, offset, transfer.size);
	} else if (!(transfer.flags & MEM_PREFETCH)) {
		emit_load(insn, reg, offset, transfer.size, transfer.is_signed);
		if (transfer.into_w)
			emit_extend(insn, reg, reg, sizeof(u32), false);
	}
}

static struct mem_operand *access_base(u32 word, s64 displacement, unsigned int size, u8 flags,
				       struct insn *insn)
{
	return insn__add_memory(insn, reg_or_sp(word, RN), displacement, size, flags);
}

static void write_back(u32 word, enum addressing addressing, s64 offset, struct insn *insn)
{
	u8 base = reg_or_sp(word, RN);

	if (addressing == PRE_INDEX || addressing == POST_INDEX)
		emit_immediate(insn, OP_ADD, base, base, offset);
}

static const struct transfer prefetch = { .size = 1, .flags = MEM_READ | MEM_PREFETCH };

/* The size, V and opc fields, which all single-register forms share. */
static struct transfer single_transfer(u32 word)
{
	unsigned int size = size_of(word);

	if (!bit_field(word, 23, 1))
		return (struct transfer){
			.size = size, .flags = direction(word) | (is_vector(word) ? MEM_FLOAT : 0)
		};
	if (is_vector(word))
		return (struct transfer){ .size = VECTOR_SIZE,
					  .flags = direction(word) | MEM_FLOAT };
	if (size == sizeof(u64))
		return prefetch;
	return (struct transfer){
		.size = size, .flags = MEM_READ, .is_signed = true, .into_w = bit_field(word, 22, 1)
	};
}

/* What offsets and indexes are multiplied by. */
static unsigned int single_scale(u32 word)
{
	return is_vector(word) && bit_field(word, 23, 1) ? VECTOR_SIZE : size_of(word);
}

static void transfer_single(u32 word, struct transfer transfer, enum addressing addressing,
			    s64 offset, struct insn *insn)
{
	access_base(word, addressing == POST_INDEX ? 0 : offset, transfer.size, transfer.flags,
		    insn);
	move(word, RT, transfer, 0, insn);
	write_back(word, addressing, offset, insn);
}

static void decode_unsigned_offset(u32 word, struct insn *insn)
{
	transfer_single(word, single_transfer(word), OFFSET,
			(s64)bit_field(word, 10, 12) * single_scale(word), insn);
}

/* ldur, ldtr, ldapur, and ldr with write-back; likewise their stores. */
static void decode_signed_offset(u32 word, struct insn *insn)
{
	transfer_single(word, single_transfer(word), bit_field(word, 10, 2),
			signed_field(word, 12, 9), insn);
}

static void decode_register_offset(u32 word, struct insn *insn)
{
	struct transfer transfer = single_transfer(word);
	struct mem_operand *mem = access_base(word, 0, transfer.size, transfer.flags, insn);

	mem->index = reg_or_zero(word, RM);
	mem->scale = bit_field(word, 12, 1) ? single_scale(word) : 1;
	if (!bit_field(word, 13, 1)) /* sxtw, uxtw */
		mem->form = bit_field(word, 15, 1) ? ADDRESS_SIGNED_INDEX : ADDRESS_UNSIGNED_INDEX;
	move(word, RT, transfer, 0, insn);
}

/* ldraa, ldrab */
static void decode_authenticated_load(u32 word, struct insn *insn)
{
	s64 words = sign_extend(bit_field(word, 22, 1) << 9 | bit_field(word, 12, 9), 10);

	transfer_single(word, (struct transfer){ .size = sizeof(u64), .flags = MEM_READ },
			bit_field(word, 11, 1) ? PRE_INDEX : OFFSET, words * (s64)sizeof(u64),
			insn);
}

static void decode_literal(u32 word, struct insn *insn)
{
	enum {
		WORD,
		DOUBLE_WORD,
		SIGNED_WORD,
		PREFETCH
	} opc = bit_field(word, 30, 2);
	struct transfer transfer = { .size = sizeof(u32) << opc, .flags = MEM_READ };

	if (is_vector(word))
		transfer.flags |= MEM_FLOAT;
	else if (opc == SIGNED_WORD)
		transfer = (struct transfer){ sizeof(u32), MEM_READ, .is_signed = true };
	else if (opc == PREFETCH)
		transfer = prefetch;
	insn__add_memory(insn, REG_PC, insn->address + signed_field(word, 5, 19) * ARM64_INSN_SIZE,
			 transfer.size, transfer.flags);
	move(word, RT, transfer, 0, insn);
}

static void transfer_pair(u32 word, struct transfer each, s64 displacement, struct insn *insn)
{
	access_base(word, displacement, 2 * each.size, each.flags | MEM_PAIR, insn);
	move(word, RT, each, 0, insn);
	move(word, RT2, each, each.size, insn);
}

static void decode_pair(u32 word, struct insn *insn)
{
	enum {
		WORDS,
		SIGNED_WORDS_OR_TAGGED,
		DOUBLE_WORDS
	} opc = bit_field(word, 30, 2);
	struct transfer each = { .size = sizeof(u32) << opc, .flags = direction(word) };
	enum addressing addressing = bit_field(word, 23, 2);
	s64 offset = signed_field(word, 15, 7);

	if (is_vector(word))
		each.flags |= MEM_FLOAT;
	else if (opc == DOUBLE_WORDS)
		each.size = sizeof(u64);
	else if (opc == SIGNED_WORDS_OR_TAGGED && is_load(word))
		each = (struct transfer){ sizeof(u32), MEM_READ, .is_signed = true };
	else if (opc == SIGNED_WORDS_OR_TAGGED)
		offset *= TAG_GRANULE / sizeof(u64); /* stgp */
	offset *= each.size;
	transfer_pair(word, each, addressing == POST_INDEX ? 0 : offset, insn);
	write_back(word, addressing, offset, insn);
}

/* ldar, stlr, ldlar, stllr */
static void decode_ordered(u32 word, struct insn *insn)
{
	transfer_single(word, (struct transfer){ .size = size_of(word), .flags = direction(word) },
			OFFSET, 0, insn);
}

static void decode_ldapr(u32 word, struct insn *insn)
{
	transfer_single(word, (struct transfer){ .size = size_of(word), .flags = MEM_READ }, OFFSET,
			0, insn);
}

static void decode_exclusive(u32 word, struct insn *insn)
{
	struct transfer each = { .size = size_of(word), .flags = direction(word) | MEM_ATOMIC };

	if (bit_field(word, 21, 1))
		transfer_pair(word, each, 0, insn);
	else
		transfer_single(word, each, OFFSET, 0, insn);
	if (!is_load(word))
		insn__clobber(insn, reg_or_zero(word, RS));
}

#define MEM_UPDATE (MEM_READ | MEM_WRITE | MEM_ATOMIC)

static void decode_compare_and_swap(u32 word, struct insn *insn)
{
	access_base(word, 0, size_of(word), MEM_UPDATE, insn);
	emit_load(insn, reg_or_zero(word, RS), 0, size_of(word), false);
}

static void decode_compare_and_swap_pair(u32 word, struct insn *insn)
{
	unsigned int size = sizeof(u32) << bit_field(word, 30, 1);

	access_base(word, 0, 2 * size, MEM_UPDATE | MEM_PAIR, insn);
	emit_load(insn, reg_or_zero(word, RS), 0, size, false);
	emit_load(insn, reg_or_zero(word | 1 << RS, RS), size, size, false);
}

/* ldadd, ldclr, ldeor, ldset, ldsmax, ldsmin, ldumax, ldumin */
static void decode_atomic(u32 word, struct insn *insn)
{
	access_base(word, 0, size_of(word), MEM_UPDATE, insn);
	emit_load(insn, reg_or_zero(word, RT), 0, size_of(word), false);
}

static void decode_swap(u32 word, struct insn *insn)
{
	access_base(word, 0, size_of(word), MEM_UPDATE, insn);
	emit_load(insn, REG_TMP1, 0, size_of(word), false);
	store_general(insn, reg_or_zero(word, RS), 0, size_of(word));
	emit_copy(insn, reg_or_zero(word, RT), REG_TMP1);
}

/* ld64b, st64b, st64bv, st64bv0: eight registers at once. */
static void decode_64_bytes(u32 word, struct insn *insn)
{
	bool loads = bit_field(word, 14, 1);

	access_base(word, 0, 8 * sizeof(u64), loads ? MEM_READ : MEM_WRITE, insn);
	insn__clobber(insn, reg_or_zero(word, RS));
	if (loads)
		insn->written |= low_bits(8) << reg_or_sp(word, RT) & REG_RANGE(0, ARM64_LR);
}

static void access_structures(u32 word, unsigned int nr_regs, unsigned int size_each,
			      struct insn *insn)
{
	u8 base = reg_or_sp(word, RN), step = reg_or_zero(word, RM);
	unsigned int size = nr_regs * size_each;

	access_base(word, 0, size, direction(word) | MEM_FLOAT, insn);
	if (is_load(word))
		clobber_vectors(word, nr_regs, insn);
	if (!bit_field(word, 23, 1))
		return;
	if (step == REG_NONE)
		write_back(word, POST_INDEX, size, insn);
	else
		emit_scaled_add(insn, base, base, step, 1);
}

/* ld1 to ld4 and st1 to st4, of whole registers */
static void decode_multiple_structures(u32 word, struct insn *insn)
{
	static const u8 nr_regs_by_opcode[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };
	unsigned int nr_regs = nr_regs_by_opcode[bit_field(word, 12, 4)];

	if (nr_regs)
		access_structures(word, nr_regs, sizeof(u64) << bit_field(word, 30, 1), insn);
	else
		insn->class = INSN_INVALID;
}

/* The same, of one lane; and ld1r to ld4r. */
static void decode_single_structure(u32 word, struct insn *insn)
{
	enum {
		BYTE,
		HALF,
		WORD_OR_DOUBLE,
		REPLICATED
	} lane = bit_field(word, 14, 2);
	unsigned int nr_regs = (bit_field(word, 13, 1) << 1 | bit_field(word, 21, 1)) + 1;
	unsigned int size_log2 = lane;

	if (lane == REPLICATED)
		size_log2 = bit_field(word, 10, 2);
	else if (lane == WORD_OR_DOUBLE)
		size_log2 += bit_field(word, 10, 1);
	access_structures(word, nr_regs, 1 << size_log2, insn);
}

/* Memory tagging. Only stzg and stz2g touch the data as well as its tag. */
static void decode_tags(u32 word, struct insn *insn)
{
	enum addressing addressing = bit_field(word, 10, 2);
	s64 offset = signed_field(word, 12, 9) * TAG_GRANULE;
	s64 displacement = addressing == POST_INDEX ? 0 : offset;
	bool loads_or_zeroes = bit_field(word, 22, 1);

	if (addressing != UNSCALED && loads_or_zeroes)
		access_base(word, displacement, TAG_GRANULE << bit_field(word, 23, 1), MEM_WRITE,
			    insn);
	else
		access_base(word, displacement, prefetch.size, prefetch.flags, insn);
	if (addressing == UNSCALED && loads_or_zeroes)
		insn__clobber(insn, reg_or_zero(word, RT));
	write_back(word, addressing, offset, insn);
}

/* cpyp, cpym, cpye, setp, setm, sete and their variants. Rn counts the bytes. */
static void decode_copy_or_set(u32 word, struct insn *insn)
{
	enum {
		SET = 3
	};

	if (bit_field(word, 22, 2) != SET) {
		insn__add_memory(insn, reg_or_zero(word, RS), 0, 1, MEM_READ | MEM_REPEAT);
		insn__clobber(insn, reg_or_zero(word, RS));
	}
	insn__add_memory(insn, reg_or_zero(word, RD), 0, 1, MEM_WRITE | MEM_REPEAT);
	insn__clobber(insn, reg_or_zero(word, RD));
	insn__clobber(insn, reg_or_zero(word, RN));
}

void arm64__decode_memory(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0x3b000000, 0x39000000, decode_unsigned_offset },
		{ 0xba000000, 0x28000000, decode_pair },
		{ 0xfa000000, 0xa8000000, decode_pair },
		{ 0x3b200000, 0x38000000, decode_signed_offset },
		{ 0x3b204c00, 0x38204800, decode_register_offset },
		{ 0x3b000000, 0x18000000, decode_literal },
		{ 0x3fa00000, 0x08800000, decode_ordered },
		{ 0x3fa00000, 0x08a00000, decode_compare_and_swap },
		{ 0xbfa00000, 0x08200000, decode_compare_and_swap_pair },
		{ 0x3f800000, 0x08000000, decode_exclusive },
		{ 0x3f208c00, 0x38200000, decode_atomic },
		{ 0x3f20fc00, 0x38208000, decode_swap },
		{ 0x3fe0fc00, 0x38a0c000, decode_ldapr },
		{ 0xffe08c00, 0xf8208000, decode_64_bytes },
		{ 0xff200400, 0xf8200400, decode_authenticated_load },
		{ 0x3f200c00, 0x19000000, decode_signed_offset },
		{ 0xbf200000, 0x0c000000, decode_multiple_structures },
		{ 0xbf000000, 0x0d000000, decode_single_structure },
		{ 0xff200000, 0xd9200000, decode_tags },
		{ 0xfb200c00, 0x19000400, decode_copy_or_set },
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}
