// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64, ELFv1 and ELFv2: relocations, call stubs, the TOC and function descriptors. */
#include "arch/powerpc/annotate/powerpc.h"

#ifndef R_PPC64_REL24_NOTOC
#define R_PPC64_REL24_NOTOC 116
#define R_PPC64_PCREL34 132
#endif

/* An address's low half is added as a signed number, so its high half (@ha) is rounded. */
#define HIGH_ADJUSTMENT 0x8000

/* These are compared with an instruction's upper half: its opcode and two registers. */
#define STD_R2_R1 0xf841
#define ADDIS_R11_R2 0x3d62
#define ADDIS_R12_R2 0x3d82
#define LD_R12_R2 0xe982
#define LD_R12_R11 0xe98b
#define LD_R12_R12 0xe98c
#define PLD_R12 0xe580

#define PCREL_PREFIX 0x04100000
#define PREFIX_OFFSET_MASK 0x3ffff
#define MTCTR_R12 0x7d8903a6
#define BCTR 0x4e800420
#define BRANCH 0x48000000
#define BRANCH_MASK 0xfc000003

static const struct relocation_rule rules[] = {
	/* type, relative_to, offset, size, from, width, to, bias */
	{ R_PPC64_ADDR32, TO_ZERO, 0, 4, 0, 32, 0, 0 },
	{ R_PPC64_ADDR64, TO_ZERO, 0, 8, 0, 64, 0, 0 },
	{ R_PPC64_REL32, TO_PLACE, 0, 4, 0, 32, 0, 0 },
	{ R_PPC64_REL64, TO_PLACE, 0, 8, 0, 64, 0, 0 },
	{ R_PPC64_REL24, TO_CALL, 0, 4, 2, 24, 2, 0 },
	{ R_PPC64_REL24_NOTOC, TO_CALL, 0, 4, 2, 24, 2, 0 },
	{ R_PPC64_REL14, TO_CALL, 0, 4, 2, 14, 2, 0 },
	{ R_PPC64_REL16_LO, TO_PLACE, 0, 2, 0, 16, 0, 0 },
	{ R_PPC64_REL16_HA, TO_PLACE, 0, 2, 16, 16, 0, HIGH_ADJUSTMENT },
	{ R_PPC64_TOC, IS_TOC, 0, 8, 0, 64, 0, 0 },
	{ R_PPC64_TOC16, TO_TOC, 0, 2, 0, 16, 0, 0 },
	{ R_PPC64_TOC16_LO, TO_TOC, 0, 2, 0, 16, 0, 0 },
	{ R_PPC64_TOC16_DS, TO_TOC, 0, 2, 2, 14, 2, 0 },
	{ R_PPC64_TOC16_LO_DS, TO_TOC, 0, 2, 2, 14, 2, 0 },
	{ R_PPC64_TOC16_HA, TO_TOC, 0, 2, 16, 16, 0, HIGH_ADJUSTMENT },
	{ R_PPC64_PCREL34, TO_PLACE, 0, 4, 16, 18, 0, 0 },
	{ R_PPC64_PCREL34, TO_PLACE, 4, 4, 0, 16, 0, 0 },
	{ 0 },
};

/* Follow the load of r12 back from `*start`, where it is moved to ctr. Gives the slot, or 0. */
static u64 slot_before(const struct stub_section *section, u64 *start)
{
	u32 load = stub_section__word(section, *start -= PPC_WORD_SIZE);
	u64 slot = section->toc + (s16)load;
	u32 first;

	if (load >> 16 == LD_R12_R2)
		return slot;
	first = stub_section__word(section, *start -= PPC_WORD_SIZE);
	if ((load >> 16 == LD_R12_R12 && first >> 16 == ADDIS_R12_R2) ||
	    (load >> 16 == LD_R12_R11 && first >> 16 == ADDIS_R11_R2))
		return slot + (s32)(first << 16);
	if (load >> 16 == PLD_R12 && (first & ~PREFIX_OFFSET_MASK) == PCREL_PREFIX)
		return *start + prefixed_immediate((struct ppc_code){ first, load });
	return 0;
}

/*
 * [std r2, N(r1)]; load r12 from the slot; mtctr r12; ...; bctr, or under ELFv1 a plain branch. It
 * is recognised at the mtctr.
 */
static struct stub read_stub(const struct stub_section *section, u64 at)
{
	u64 start = at;
	u64 slot = stub_section__word(section, at) == MTCTR_R12 ? slot_before(section, &start) : 0;

	if (slot && stub_section__word(section, start - PPC_WORD_SIZE) >> 16 == STD_R2_R1)
		start -= PPC_WORD_SIZE;
	for (int i = 0; slot && i < MAX_STUB_TAIL; i++, at += PPC_WORD_SIZE) {
		u32 word = stub_section__word(section, at);

		if (word == BCTR || (word & BRANCH_MASK) == BRANCH)
			return (struct stub){ start, at + PPC_WORD_SIZE - start, slot };
	}
	return (struct stub){ 0 };
}

/* GNU ld names a stub for f "00000017.plt_call.f"; lld, "__plt_f" or "__plt_pcrel_f". */
static const char *stub_callee(const char *symbol)
{
	static const char *const labels[] = { ".plt_call.", "__plt_pcrel_", "__plt_" };

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		const char *label = strstr(symbol, labels[i]);

		if (label && (label == symbol || *label == '.'))
			return label + strlen(labels[i]);
	}
	return NULL;
}

/* Under ELFv2, a call within the object skips the instructions that set up r2. */
static u8 local_entry(u8 st_other)
{
	return PPC64_LOCAL_ENTRY_OFFSET(st_other);
}

const struct linking ppc__linking = {
	.rules = rules,
	.dynamic_types[MEANS_ADDRESS] = { R_PPC64_RELATIVE, R_PPC64_ADDR64, R_PPC64_GLOB_DAT,
					  R_PPC64_JMP_SLOT },
	.dynamic_types[MEANS_IFUNC] = { R_PPC64_IRELATIVE, R_PPC64_JMP_IREL },
	.dynamic_types[MEANS_TLS_OFFSET] = { R_PPC64_TPREL64 },
	.dynamic_types[MEANS_TLS_MODULE] = { R_PPC64_DTPMOD64 },
	/* With these two, signed 16-bit offsets reach 64 KiB. */
	.tls_bias = 0x8000,
	.toc_bias = 0x8000,
	.read_stub = read_stub,
	.stubs_lie_among_functions = true,
	.stub_callee = stub_callee,
	.descriptor_section = ".opd", /* ELFv1 */
	.local_entry = local_entry,
};
