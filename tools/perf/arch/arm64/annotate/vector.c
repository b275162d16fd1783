// SPDX-License-Identifier: GPL-2.0-only
/*
 * arm64: floating point, Advanced SIMD, SVE and SME. Of their arithmetic only the destination
 * matters, but compilers also park pointers in the low half of a vector register.
 */
#include "arch/arm64/annotate/arm64.h"

/* SVE's vector length is a multiple of this, and known only at run time. */
#define SVE_GRANULE 16
#define SVE_PREDICATE_GRANULE (SVE_GRANULE / 8)

static void writes_vector(u32 word, struct insn *insn)
{
	clobber_vectors(word, 1, insn);
}

static void writes_general(u32 word, struct insn *insn)
{
	insn__clobber(insn, reg_or_zero(word, RD));
}

static void writes_general_or_sp(u32 word, struct insn *insn)
{
	insn__clobber(insn, reg_or_sp(word, RD));
}

/* Flags and predicates are not tracked. */
static void writes_untracked(u32 word __maybe_unused, struct insn *insn __maybe_unused)
{
}

static void copy_to_general(u32 word, struct insn *insn)
{
	emit_copy(insn, reg_or_zero(word, RD), vector_reg(word, RN));
}

static void copy_to_vector(u32 word, struct insn *insn)
{
	emit_copy(insn, vector_reg(word, RD), reg_or_zero(word, RN));
}

static void copy_word_to_general(u32 word, struct insn *insn)
{
	emit_extend(insn, reg_or_zero(word, RD), vector_reg(word, RN), sizeof(u32), false);
}

static void copy_word_to_vector(u32 word, struct insn *insn)
{
	emit_extend(insn, vector_reg(word, RD), reg_or_zero(word, RN), sizeof(u32), false);
}

static void copy_vector(u32 word, struct insn *insn)
{
	emit_copy(insn, vector_reg(word, RD), vector_reg(word, RN));
}

static void keep_low_half(u32 word, struct insn *insn)
{
	emit_copy(insn, vector_reg(word, RD), vector_reg(word, RD));
}

static void clear_vector(u32 word, struct insn *insn)
{
	emit_constant(insn, vector_reg(word, RD), 0);
}

static void convert_integer(u32 word, struct insn *insn)
{
	emit_conversion(insn, vector_reg(word, RD), vector_reg(word, RN));
}

static void decode_vector_or(u32 word, struct insn *insn)
{
	if (vector_reg(word, RN) == vector_reg(word, RM))
		copy_vector(word, insn);
	else
		writes_vector(word, insn);
}

void arm64__decode_simd(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0xfffffc00, 0x9e660000, copy_to_general },	  /* fmov x, d */
		{ 0xfffffc00, 0x4e083c00, copy_to_general },	  /* mov x, v.d[0] */
		{ 0xfffffc00, 0x9e670000, copy_to_vector },	  /* fmov d, x */
		{ 0xffffec00, 0x4e080c00, copy_to_vector },	  /* dup v.2d, x; mov v.d[0], x */
		{ 0xfffffc00, 0x1e260000, copy_word_to_general }, /* fmov w, s */
		{ 0xfffffc00, 0x1e270000, copy_word_to_vector },  /* fmov s, w */
		{ 0xfffffc00, 0x1e604000, copy_vector },	  /* fmov d, d */
		{ 0xfffffc00, 0x4e181c00, keep_low_half },	  /* mov v.d[1], x */
		{ 0xbfe0fc00, 0x0ea01c00, decode_vector_or },
		{ 0xbfffffe0, 0x2f00e400, clear_vector }, /* movi v.2d, #0 */
		{ 0xbfffffe0, 0x0f000400, clear_vector }, /* movi v.4s, #0 */
		{ 0xdfbffc00, 0x5e21d800,
		  convert_integer }, /* scvtf, ucvtf of a scalar in a vector */
		{ 0x7f26fc00, 0x1e220000, writes_vector },    /* scvtf, ucvtf */
		{ 0x7f27fc00, 0x1e270000, writes_vector },    /* fmov from a general register */
		{ 0x7f20fc00, 0x1e200000, writes_general },   /* fcvt*, fmov to one */
		{ 0x7f3e0000, 0x1e180000, writes_general },   /* fcvtzs, fcvtzu to fixed point */
		{ 0xbfe0ec00, 0x0e002c00, writes_general },   /* smov, umov */
		{ 0xff203c00, 0x1e202000, writes_untracked }, /* fcmp */
		{ 0xff200c00, 0x1e200400, writes_untracked }, /* fccmp */
		{ 0, 0, writes_vector },
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}

/*
 * An SVE access is given as its first element, or its first structure. An offset in vector lengths
 * and a vector of indexes or addresses are each an unknown temporary.
 */
static struct mem_operand *sve_access(u32 word, unsigned int element_size, unsigned int nr_regs,
				      struct insn *insn)
{
	bool stores = matches(word, 0xe0000000, 0xe0000000);

	if (!stores)
		clobber_vectors(word, nr_regs, insn);
	return insn__add_memory(insn, reg_or_sp(word, RN), 0, element_size * nr_regs,
				(stores ? MEM_WRITE : MEM_READ) | MEM_FLOAT);
}

static void index_by(struct mem_operand *mem, u8 index, unsigned int scale)
{
	mem->index = index;
	mem->scale = scale;
}

static unsigned int sve_element_size(u32 word)
{
	return 1 << bit_field(word, 23, 2);
}

/* Both [Xn, Xm, lsl #size] and [Xn, #imm, mul vl]. */
static void sve_contiguous(u32 word, unsigned int element_size, unsigned int nr_regs,
			   bool has_index, struct insn *insn)
{
	struct mem_operand *mem = sve_access(word, element_size, nr_regs, insn);

	if (has_index)
		index_by(mem, reg_or_zero(word, RM), element_size);
	else if (bit_field(word, 16, 4))
		index_by(mem, REG_TMP0, mem->size);
}

static bool sve_has_index(u32 word)
{
	return bit_field(word, 13, 1) == 0 || bit_field(word, 15, 1) == 0;
}

/* ld1, ldff1, ldnf1 */
static void decode_sve_load(u32 word, struct insn *insn)
{
	unsigned int size_log2 = bit_field(word, 23, 2);

	/* An element larger than its lane marks a signed load, which counts sizes downward. */
	if (size_log2 > bit_field(word, 21, 2))
		size_log2 = 3 - size_log2;
	sve_contiguous(word, 1 << size_log2, 1, sve_has_index(word), insn);
}

static void decode_sve_store(u32 word, struct insn *insn)
{
	sve_contiguous(word, sve_element_size(word), 1, sve_has_index(word), insn);
}

/* ldnt1, ld2 to ld4, and their stores */
static void decode_sve_structures(u32 word, struct insn *insn)
{
	sve_contiguous(word, sve_element_size(word), bit_field(word, 21, 2) + 1,
		       sve_has_index(word), insn);
}

/* ld1rq, ld1ro */
static void decode_sve_replicate_block(u32 word, struct insn *insn)
{
	struct mem_operand *mem = sve_access(word, SVE_GRANULE << bit_field(word, 21, 1), 1, insn);

	if (bit_field(word, 13, 1))
		mem->displacement = signed_field(word, 16, 4) * mem->size;
	else
		index_by(mem, reg_or_zero(word, RM), sve_element_size(word));
}

/* ld1rb, ld1rh, ld1rw, ld1rd and their signed forms */
static void decode_sve_replicate(u32 word, struct insn *insn)
{
	unsigned int size_log2 = bit_field(word, 23, 2);

	if (size_log2 > bit_field(word, 13, 2))
		size_log2 = 3 - size_log2;
	sve_access(word, 1 << size_log2, 1, insn)->displacement = bit_field(word, 16, 6)
								  << size_log2;
}

/* ldr and str of a whole vector or predicate */
static void decode_sve_whole(u32 word, struct insn *insn)
{
	bool is_predicate = !bit_field(word, 14, 1);
	struct mem_operand *mem =
		sve_access(word, is_predicate ? SVE_PREDICATE_GRANULE : SVE_GRANULE, 1, insn);

	if (bit_field(word, 16, 6) || bit_field(word, 10, 3))
		index_by(mem, REG_TMP0, mem->size);
	if (is_predicate)
		insn->written = 0;
}

static void decode_sve_vector_index(u32 word, struct insn *insn)
{
	unsigned int size = sve_element_size(word);

	index_by(sve_access(word, size, 1, insn), REG_TMP0, bit_field(word, 21, 1) ? size : 1);
}

static void decode_sve_vector_base(u32 word, struct insn *insn)
{
	struct mem_operand *mem = sve_access(word, sve_element_size(word), 1, insn);

	mem->base = REG_TMP0;
	mem->displacement = (s64)bit_field(word, 16, 5) * mem->size;
}

/* ldnt1 and stnt1 with [Zn, Xm] */
static void decode_sve_vector_plus_scalar(u32 word, struct insn *insn)
{
	struct mem_operand *mem = sve_access(word, sve_element_size(word), 1, insn);

	mem->base = REG_TMP0;
	index_by(mem, reg_or_zero(word, RM), 1);
}

static void decode_sve_prefetch(u32 word, struct insn *insn)
{
	bool base_is_vector = matches(word, 0x0060e000, 0x0000e000);

	index_by(insn__add_memory(insn, base_is_vector ? REG_TMP1 : reg_or_sp(word, RN), 0, 1,
				  MEM_READ | MEM_PREFETCH),
		 REG_TMP0, 1);
}

/* incb, decw and their kin add a count of elements, often to a pointer or an index. */
static void decode_sve_increment(u32 word, struct insn *insn)
{
	u8 reg = reg_or_zero(word, RD);

	emit_scaled_add(insn, reg, reg, REG_TMP0, 1);
}

/* addvl */
static void decode_sve_add_lengths(u32 word, struct insn *insn)
{
	emit_scaled_add(insn, reg_or_sp(word, RD), reg_or_sp(word, RM), REG_TMP0,
			(s32)signed_field(word, 5, 6) * SVE_GRANULE);
}

void arm64__decode_sve(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0xfe00c000, 0xa4004000, decode_sve_load },
		{ 0xfe00e000, 0xa400a000, decode_sve_load },
		{ 0xfe00c000, 0xa400c000, decode_sve_structures },
		{ 0xfe40c000, 0xa4000000, decode_sve_replicate_block },
		{ 0xffc0a000, 0x85800000, decode_sve_whole },
		{ 0xffc0a000, 0xe5800000, decode_sve_whole },
		{ 0xfe00e000, 0xe4004000, decode_sve_store },
		{ 0xfe10e000, 0xe400e000, decode_sve_store },
		{ 0xfe00e000, 0xe4006000, decode_sve_structures },
		{ 0xfe10e000, 0xe410e000, decode_sve_structures },
		{ 0xfe40e000, 0xe440a000, decode_sve_vector_base },
		{ 0xfe00e000, 0xe4002000, decode_sve_vector_plus_scalar },
		{ 0xfe008000, 0xe4008000, decode_sve_vector_index },
		{ 0xffc08000, 0x85c00000, decode_sve_prefetch },
		{ 0xbfa08000, 0x84200000, decode_sve_prefetch },
		{ 0xffe08000, 0xc4608000, decode_sve_prefetch },
		{ 0xfe60c000, 0x8400c000, decode_sve_prefetch },
		{ 0xfe60e000, 0xc400e000, decode_sve_prefetch },
		{ 0xfe408000, 0x84408000, decode_sve_replicate },
		{ 0xbe608000, 0x84208000, decode_sve_vector_base },
		{ 0xbe608000, 0x84008000, decode_sve_vector_plus_scalar },
		{ 0xbe000000, 0x84000000, decode_sve_vector_index },
		{ 0xffe0f800, 0x04205000, decode_sve_add_lengths },
		{ 0xffa0f000, 0x04205000, writes_general_or_sp }, /* addpl */
		{ 0xffa0f000, 0x04a05000, writes_general },	  /* rdvl */
		{ 0xff30f800, 0x0430e000, decode_sve_increment },
		{ 0xff20e000, 0x0420e000, writes_general },   /* cntb, sqincb... */
		{ 0xff2ee000, 0x0520a000, writes_general },   /* lasta, clasta... */
		{ 0xff20e000, 0x05204000, writes_untracked }, /* predicate permutations */
		{ 0xff20c000, 0x2520c000, writes_vector },    /* with a wide immediate */
		{ 0xff38f800, 0x25288000, writes_vector },    /* incp z... */
		{ 0xff38f800, 0x25288800, writes_general },   /* incp x... */
		{ 0xff38c000, 0x25208000, writes_general },   /* cntp */
		{ 0xfe000000, 0x24000000, writes_untracked }, /* comparisons, predicates, while */
		{ 0xff204000, 0x65004000, writes_untracked }, /* fcmeq... */
		{ 0xff38e000, 0x65102000, writes_untracked }, /* fcmeq with zero... */
		{ 0xff20e000, 0x45208000, writes_untracked }, /* match, nmatch */
		{ 0x80000000, 0x00000000, writes_vector },
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}

static struct mem_operand *sme_access(u32 word, unsigned int size, struct insn *insn)
{
	return insn__add_memory(insn, reg_or_sp(word, RN), 0, size,
				(bit_field(word, 21, 1) ? MEM_WRITE : MEM_READ) | MEM_FLOAT);
}

/* ld1 and st1 of a slice of a tile */
static void decode_sme_slice(u32 word, struct insn *insn)
{
	unsigned int size = bit_field(word, 24, 1) ? SVE_GRANULE : 1 << bit_field(word, 22, 2);

	index_by(sme_access(word, size, insn), reg_or_zero(word, RM), size);
}

/* ldr and str of a vector of the matrix */
static void decode_sme_whole(u32 word, struct insn *insn)
{
	index_by(sme_access(word, SVE_GRANULE, insn), bit_field(word, 0, 4) ? REG_TMP0 : REG_NONE,
		 SVE_GRANULE);
}

void arm64__decode_sme(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0xffdf9c10, 0xe1000000, decode_sme_whole },
		{ 0xff000010, 0xe0000000, decode_sme_slice },
		{ 0xffc00010, 0xe1c00000, decode_sme_slice },
		{ 0xff3e0200, 0xc0020000, writes_vector }, /* mova from a tile */
		{ 0xff260000, 0xc0000000,
		  writes_untracked }, /* mova to a tile, zero, addha, addva */
		{ 0xde800000, 0x80800000, writes_untracked }, /* outer products */
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}
