// SPDX-License-Identifier: GPL-2.0-only
/* arm64: relocations, the PLT, the boot image, and what the kernel patches. */
#include "arch/arm64/annotate/arm64.h"

#define BTI_C 0xd503245f
#define ADRP_X16 0x90000010
#define ADRP_MASK 0x9f00001f
#define LDR_X17_X16 0xf9400211
#define LDR_MASK 0xffc003ff
#define BR_X17 0xd61f0220

static const struct relocation_rule rules[] = {
	/* type, relative_to, offset, size, from, width, to, bias */
	{ R_AARCH64_ABS32, TO_ZERO, 0, 4, 0, 32, 0, 0 },
	{ R_AARCH64_ABS64, TO_ZERO, 0, 8, 0, 64, 0, 0 },
	{ R_AARCH64_PREL32, TO_PLACE, 0, 4, 0, 32, 0, 0 },
	{ R_AARCH64_PREL64, TO_PLACE, 0, 8, 0, 64, 0, 0 },
	{ R_AARCH64_CALL26, TO_CALL, 0, 4, 2, 26, 0, 0 },
	{ R_AARCH64_JUMP26, TO_CALL, 0, 4, 2, 26, 0, 0 },
	{ R_AARCH64_CONDBR19, TO_CALL, 0, 4, 2, 19, 5, 0 },
	{ R_AARCH64_TSTBR14, TO_CALL, 0, 4, 2, 14, 5, 0 },
	{ R_AARCH64_LD_PREL_LO19, TO_PLACE, 0, 4, 2, 19, 5, 0 },
	{ R_AARCH64_ADR_PREL_LO21, TO_PLACE, 0, 4, 0, 2, 29, 0 },
	{ R_AARCH64_ADR_PREL_LO21, TO_PLACE, 0, 4, 2, 19, 5, 0 },
	{ R_AARCH64_ADR_PREL_PG_HI21, TO_PAGE, 0, 4, 12, 2, 29, 0 },
	{ R_AARCH64_ADR_PREL_PG_HI21, TO_PAGE, 0, 4, 14, 19, 5, 0 },
	{ R_AARCH64_ADR_PREL_PG_HI21_NC, TO_PAGE, 0, 4, 12, 2, 29, 0 },
	{ R_AARCH64_ADR_PREL_PG_HI21_NC, TO_PAGE, 0, 4, 14, 19, 5, 0 },
	{ R_AARCH64_ADD_ABS_LO12_NC, TO_ZERO, 0, 4, 0, 12, 10, 0 },
	{ R_AARCH64_LDST8_ABS_LO12_NC, TO_ZERO, 0, 4, 0, 12, 10, 0 },
	{ R_AARCH64_LDST16_ABS_LO12_NC, TO_ZERO, 0, 4, 1, 11, 10, 0 },
	{ R_AARCH64_LDST32_ABS_LO12_NC, TO_ZERO, 0, 4, 2, 10, 10, 0 },
	{ R_AARCH64_LDST64_ABS_LO12_NC, TO_ZERO, 0, 4, 3, 9, 10, 0 },
	{ R_AARCH64_LDST128_ABS_LO12_NC, TO_ZERO, 0, 4, 4, 8, 10, 0 },
	{ R_AARCH64_MOVW_UABS_G0_NC, TO_ZERO, 0, 4, 0, 16, 5, 0 },
	{ R_AARCH64_MOVW_UABS_G1_NC, TO_ZERO, 0, 4, 16, 16, 5, 0 },
	{ R_AARCH64_MOVW_UABS_G2_NC, TO_ZERO, 0, 4, 32, 16, 5, 0 },
	{ R_AARCH64_MOVW_UABS_G3, TO_ZERO, 0, 4, 48, 16, 5, 0 },
	{ 0 },
};

/* [bti c]; adrp x16, page; ldr x17, [x16, offset]; ...; br x17. It is recognised at the adrp. */
static struct stub read_stub(const struct stub_section *section, u64 at)
{
	u64 start = at, last = at + ARM64_INSN_SIZE, page;
	u32 adrp = stub_section__word(section, at), ldr = stub_section__word(section, last);

	if (!matches(adrp, ADRP_MASK, ADRP_X16) || !matches(ldr, LDR_MASK, LDR_X17_X16))
		return (struct stub){ 0 };
	page = at / ADRP_PAGE + signed_field(adrp, 5, 19) * 4 + bit_field(adrp, 29, 2);
	if (stub_section__word(section, at - ARM64_INSN_SIZE) == BTI_C)
		start -= ARM64_INSN_SIZE;
	for (int i = 0; i < MAX_STUB_TAIL && stub_section__word(section, last) != BR_X17; i++)
		last += ARM64_INSN_SIZE;
	return (struct stub){ start, last + ARM64_INSN_SIZE - start,
			      page * ADRP_PAGE + bit_field(ldr, 10, 12) * sizeof(u64) };
}

const struct linking arm64__linking = {
	.rules = rules,
	.dynamic_types[MEANS_ADDRESS] = { R_AARCH64_RELATIVE, R_AARCH64_ABS64, R_AARCH64_GLOB_DAT,
					  R_AARCH64_JUMP_SLOT },
	.dynamic_types[MEANS_IFUNC] = { R_AARCH64_IRELATIVE },
	.dynamic_types[MEANS_TLS_OFFSET] = { R_AARCH64_TLS_TPREL },
	.dynamic_types[MEANS_TLS_MODULE] = { R_AARCH64_TLS_DTPMOD },
	.dynamic_types[MEANS_TLS_DESCRIPTOR] = { R_AARCH64_TLSDESC },
	.read_stub = read_stub,
	.raw_image = { "ARM\x64", 0x38, 0x10000, "__init_begin" },
	.alternative_sizes = { 12 },
};
