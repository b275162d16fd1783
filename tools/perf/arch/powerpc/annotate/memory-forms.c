// SPDX-License-Identifier: GPL-2.0-only
#include "arch/powerpc/annotate/memory-forms.h"

#define LOAD MEM_READ
#define STORE MEM_WRITE
#define HINT (MEM_READ | MEM_PREFETCH)
#define UPDATE (MEM_READ | MEM_WRITE | MEM_ATOMIC)

#define NR_PRIMARY_OPCODES 64
#define NR_EXTENDED_OPCODES 1024

/* By primary opcode. */
static const struct memory_form d_forms[NR_PRIMARY_OPCODES] = {
	[32] = { "lwz", 4, LOAD, DATA_GPR, 0 },
	[33] = { "lwzu", 4, LOAD, DATA_GPR, FORM_UPDATE },
	[34] = { "lbz", 1, LOAD, DATA_GPR, 0 },
	[35] = { "lbzu", 1, LOAD, DATA_GPR, FORM_UPDATE },
	[36] = { "stw", 4, STORE, DATA_GPR, 0 },
	[37] = { "stwu", 4, STORE, DATA_GPR, FORM_UPDATE },
	[38] = { "stb", 1, STORE, DATA_GPR, 0 },
	[39] = { "stbu", 1, STORE, DATA_GPR, FORM_UPDATE },
	[40] = { "lhz", 2, LOAD, DATA_GPR, 0 },
	[41] = { "lhzu", 2, LOAD, DATA_GPR, FORM_UPDATE },
	[42] = { "lha", 2, LOAD, DATA_GPR, FORM_SIGNED },
	[43] = { "lhau", 2, LOAD, DATA_GPR, FORM_UPDATE | FORM_SIGNED },
	[44] = { "sth", 2, STORE, DATA_GPR, 0 },
	[45] = { "sthu", 2, STORE, DATA_GPR, FORM_UPDATE },
	[46] = { "lmw", 4, LOAD, DATA_GPR_TO_31, FORM_OPAQUE },
	[47] = { "stmw", 4, STORE, DATA_GPR_TO_31, FORM_OPAQUE },
	[48] = { "lfs", 4, LOAD, DATA_FPR, FORM_OPAQUE },
	[49] = { "lfsu", 4, LOAD, DATA_FPR, FORM_UPDATE | FORM_OPAQUE },
	[50] = { "lfd", 8, LOAD, DATA_FPR, 0 },
	[51] = { "lfdu", 8, LOAD, DATA_FPR, FORM_UPDATE },
	[52] = { "stfs", 4, STORE, DATA_FPR, FORM_OPAQUE },
	[53] = { "stfsu", 4, STORE, DATA_FPR, FORM_UPDATE | FORM_OPAQUE },
	[54] = { "stfd", 8, STORE, DATA_FPR, 0 },
	[55] = { "stfdu", 8, STORE, DATA_FPR, FORM_UPDATE },
};

/* DS and DQ forms: the displacement's low bits are 0, and their place holds more of the opcode. */
static const struct {
	u8 opcode, low_mask, low_bits, alignment;
	struct memory_form form;
} aligned_forms[] = {
	{ 58, 3, 0, 4, { "ld", 8, LOAD, DATA_GPR, 0 } },
	{ 58, 3, 1, 4, { "ldu", 8, LOAD, DATA_GPR, FORM_UPDATE } },
	{ 58, 3, 2, 4, { "lwa", 4, LOAD, DATA_GPR, FORM_SIGNED } },
	{ 62, 3, 0, 4, { "std", 8, STORE, DATA_GPR, 0 } },
	{ 62, 3, 1, 4, { "stdu", 8, STORE, DATA_GPR, FORM_UPDATE } },
	{ 62, 3, 2, 4, { "stq", 16, STORE, DATA_GPR_PAIR, FORM_NATIVE } },
	{ 56, 0, 0, 16, { "lq", 16, LOAD, DATA_GPR_PAIR, FORM_NATIVE } },
	{ 57, 3, 0, 4, { "lfdp", 16, LOAD, DATA_FPR_PAIR, FORM_OPAQUE } },
	{ 57, 3, 2, 4, { "lxsd", 8, LOAD, DATA_VR, 0 } },
	{ 57, 3, 3, 4, { "lxssp", 4, LOAD, DATA_VR, FORM_OPAQUE } },
	{ 61, 3, 0, 4, { "stfdp", 16, STORE, DATA_FPR_PAIR, FORM_OPAQUE } },
	{ 61, 3, 2, 4, { "stxsd", 8, STORE, DATA_VR, 0 } },
	{ 61, 3, 3, 4, { "stxssp", 4, STORE, DATA_VR, FORM_OPAQUE } },
	{ 61, 7, 1, 16, { "lxv", 16, LOAD, DATA_VSR_DQ, FORM_NATIVE } },
	{ 61, 7, 5, 16, { "stxv", 16, STORE, DATA_VSR_DQ, FORM_NATIVE } },
	{ 6, 15, 0, 16, { "lxvp", 32, LOAD, DATA_VSR_PAIR, FORM_OPAQUE } },
	{ 6, 15, 1, 16, { "stxvp", 32, STORE, DATA_VSR_PAIR, FORM_OPAQUE } },
};

/* After a "modified load/store" prefix, by primary opcode. */
static const struct memory_form mls_forms[NR_PRIMARY_OPCODES] = {
	[32] = { "plwz", 4, LOAD, DATA_GPR, 0 },
	[34] = { "plbz", 1, LOAD, DATA_GPR, 0 },
	[36] = { "pstw", 4, STORE, DATA_GPR, 0 },
	[38] = { "pstb", 1, STORE, DATA_GPR, 0 },
	[40] = { "plhz", 2, LOAD, DATA_GPR, 0 },
	[42] = { "plha", 2, LOAD, DATA_GPR, FORM_SIGNED },
	[44] = { "psth", 2, STORE, DATA_GPR, 0 },
	[48] = { "plfs", 4, LOAD, DATA_FPR, FORM_OPAQUE },
	[50] = { "plfd", 8, LOAD, DATA_FPR, 0 },
	[52] = { "pstfs", 4, STORE, DATA_FPR, FORM_OPAQUE },
	[54] = { "pstfd", 8, STORE, DATA_FPR, 0 },
};

/* After an "eight-byte load/store" prefix, by primary opcode. */
static const struct memory_form eight_byte_forms[NR_PRIMARY_OPCODES] = {
	[41] = { "plwa", 4, LOAD, DATA_GPR, FORM_SIGNED },
	[42] = { "plxsd", 8, LOAD, DATA_VR, 0 },
	[43] = { "plxssp", 4, LOAD, DATA_VR, FORM_OPAQUE },
	[46] = { "pstxsd", 8, STORE, DATA_VR, 0 },
	[47] = { "pstxssp", 4, STORE, DATA_VR, FORM_OPAQUE },
	[50] = { "plxv", 16, LOAD, DATA_VSR_PREFIXED, FORM_NATIVE },
	[51] = { "plxv", 16, LOAD, DATA_VSR_PREFIXED, FORM_NATIVE },
	[54] = { "pstxv", 16, STORE, DATA_VSR_PREFIXED, FORM_NATIVE },
	[55] = { "pstxv", 16, STORE, DATA_VSR_PREFIXED, FORM_NATIVE },
	[56] = { "plq", 16, LOAD, DATA_GPR_PAIR, FORM_NATIVE },
	[57] = { "pld", 8, LOAD, DATA_GPR, 0 },
	[58] = { "plxvp", 32, LOAD, DATA_VSR_PAIR, FORM_OPAQUE },
	[60] = { "pstq", 16, STORE, DATA_GPR_PAIR, FORM_NATIVE },
	[61] = { "pstd", 8, STORE, DATA_GPR, 0 },
	[62] = { "pstxvp", 32, STORE, DATA_VSR_PAIR, FORM_OPAQUE },
};

/* By extended opcode. Where only a register knows the length, the size is 1. */
static const struct memory_form x_forms[NR_EXTENDED_OPCODES] = {
	[87] = { "lbzx", 1, LOAD, DATA_GPR, 0 },
	[119] = { "lbzux", 1, LOAD, DATA_GPR, FORM_UPDATE },
	[279] = { "lhzx", 2, LOAD, DATA_GPR, 0 },
	[311] = { "lhzux", 2, LOAD, DATA_GPR, FORM_UPDATE },
	[343] = { "lhax", 2, LOAD, DATA_GPR, FORM_SIGNED },
	[375] = { "lhaux", 2, LOAD, DATA_GPR, FORM_UPDATE | FORM_SIGNED },
	[23] = { "lwzx", 4, LOAD, DATA_GPR, 0 },
	[55] = { "lwzux", 4, LOAD, DATA_GPR, FORM_UPDATE },
	[341] = { "lwax", 4, LOAD, DATA_GPR, FORM_SIGNED },
	[373] = { "lwaux", 4, LOAD, DATA_GPR, FORM_UPDATE | FORM_SIGNED },
	[21] = { "ldx", 8, LOAD, DATA_GPR, 0 },
	[53] = { "ldux", 8, LOAD, DATA_GPR, FORM_UPDATE },
	[215] = { "stbx", 1, STORE, DATA_GPR, 0 },
	[247] = { "stbux", 1, STORE, DATA_GPR, FORM_UPDATE },
	[407] = { "sthx", 2, STORE, DATA_GPR, 0 },
	[439] = { "sthux", 2, STORE, DATA_GPR, FORM_UPDATE },
	[151] = { "stwx", 4, STORE, DATA_GPR, 0 },
	[183] = { "stwux", 4, STORE, DATA_GPR, FORM_UPDATE },
	[149] = { "stdx", 8, STORE, DATA_GPR, 0 },
	[181] = { "stdux", 8, STORE, DATA_GPR, FORM_UPDATE },
	[790] = { "lhbrx", 2, LOAD, DATA_GPR, FORM_OPAQUE },
	[534] = { "lwbrx", 4, LOAD, DATA_GPR, FORM_OPAQUE },
	[532] = { "ldbrx", 8, LOAD, DATA_GPR, FORM_OPAQUE },
	[918] = { "sthbrx", 2, STORE, DATA_GPR, FORM_OPAQUE },
	[662] = { "stwbrx", 4, STORE, DATA_GPR, FORM_OPAQUE },
	[660] = { "stdbrx", 8, STORE, DATA_GPR, FORM_OPAQUE },
	[853] = { "lbzcix", 1, LOAD, DATA_GPR, 0 },
	[821] = { "lhzcix", 2, LOAD, DATA_GPR, 0 },
	[789] = { "lwzcix", 4, LOAD, DATA_GPR, 0 },
	[885] = { "ldcix", 8, LOAD, DATA_GPR, 0 },
	[981] = { "stbcix", 1, STORE, DATA_GPR, 0 },
	[949] = { "sthcix", 2, STORE, DATA_GPR, 0 },
	[917] = { "stwcix", 4, STORE, DATA_GPR, 0 },
	[1013] = { "stdcix", 8, STORE, DATA_GPR, 0 },
	[597] = { "lswi", 1, LOAD, DATA_GPR_STRING, FORM_OPAQUE | FORM_NO_INDEX },
	[533] = { "lswx", 1, LOAD, DATA_GPR_STRING, FORM_OPAQUE },
	[725] = { "stswi", 1, STORE, DATA_GPR_STRING, FORM_OPAQUE | FORM_NO_INDEX },
	[661] = { "stswx", 1, STORE, DATA_GPR_STRING, FORM_OPAQUE },
	[52] = { "lbarx", 1, LOAD | MEM_ATOMIC, DATA_GPR, 0 },
	[116] = { "lharx", 2, LOAD | MEM_ATOMIC, DATA_GPR, 0 },
	[20] = { "lwarx", 4, LOAD | MEM_ATOMIC, DATA_GPR, 0 },
	[84] = { "ldarx", 8, LOAD | MEM_ATOMIC, DATA_GPR, 0 },
	[276] = { "lqarx", 16, LOAD | MEM_ATOMIC, DATA_GPR_PAIR, FORM_NATIVE },
	[694] = { "stbcx.", 1, STORE | MEM_ATOMIC, DATA_GPR, 0 },
	[726] = { "sthcx.", 2, STORE | MEM_ATOMIC, DATA_GPR, 0 },
	[150] = { "stwcx.", 4, STORE | MEM_ATOMIC, DATA_GPR, 0 },
	[214] = { "stdcx.", 8, STORE | MEM_ATOMIC, DATA_GPR, 0 },
	[182] = { "stqcx.", 16, STORE | MEM_ATOMIC, DATA_GPR_PAIR, FORM_NATIVE },
	[582] = { "lwat", 4, UPDATE, DATA_GPR, FORM_NO_INDEX },
	[614] = { "ldat", 8, UPDATE, DATA_GPR, FORM_NO_INDEX },
	[710] = { "stwat", 4, UPDATE, DATA_GPR, FORM_OPAQUE | FORM_NO_INDEX },
	[742] = { "stdat", 8, UPDATE, DATA_GPR, FORM_OPAQUE | FORM_NO_INDEX },
	[535] = { "lfsx", 4, LOAD, DATA_FPR, FORM_OPAQUE },
	[567] = { "lfsux", 4, LOAD, DATA_FPR, FORM_UPDATE | FORM_OPAQUE },
	[599] = { "lfdx", 8, LOAD, DATA_FPR, 0 },
	[631] = { "lfdux", 8, LOAD, DATA_FPR, FORM_UPDATE },
	[855] = { "lfiwax", 4, LOAD, DATA_FPR, FORM_SIGNED },
	[887] = { "lfiwzx", 4, LOAD, DATA_FPR, 0 },
	[791] = { "lfdpx", 16, LOAD, DATA_FPR_PAIR, FORM_OPAQUE },
	[663] = { "stfsx", 4, STORE, DATA_FPR, FORM_OPAQUE },
	[695] = { "stfsux", 4, STORE, DATA_FPR, FORM_UPDATE | FORM_OPAQUE },
	[727] = { "stfdx", 8, STORE, DATA_FPR, 0 },
	[759] = { "stfdux", 8, STORE, DATA_FPR, FORM_UPDATE },
	[983] = { "stfiwx", 4, STORE, DATA_FPR, 0 },
	[919] = { "stfdpx", 16, STORE, DATA_FPR_PAIR, FORM_OPAQUE },
	[7] = { "lvebx", 1, LOAD, DATA_VR, FORM_OPAQUE },
	[39] = { "lvehx", 2, LOAD, DATA_VR, FORM_OPAQUE },
	[71] = { "lvewx", 4, LOAD, DATA_VR, FORM_OPAQUE },
	[103] = { "lvx", 16, LOAD, DATA_VR, FORM_NATIVE },
	[359] = { "lvxl", 16, LOAD, DATA_VR, FORM_NATIVE },
	[135] = { "stvebx", 1, STORE, DATA_VR, FORM_OPAQUE },
	[167] = { "stvehx", 2, STORE, DATA_VR, FORM_OPAQUE },
	[199] = { "stvewx", 4, STORE, DATA_VR, FORM_OPAQUE },
	[231] = { "stvx", 16, STORE, DATA_VR, FORM_NATIVE },
	[487] = { "stvxl", 16, STORE, DATA_VR, FORM_NATIVE },
	[781] = { "lxsibzx", 1, LOAD, DATA_VSR, 0 },
	[813] = { "lxsihzx", 2, LOAD, DATA_VSR, 0 },
	[12] = { "lxsiwzx", 4, LOAD, DATA_VSR, 0 },
	[76] = { "lxsiwax", 4, LOAD, DATA_VSR, FORM_SIGNED },
	[524] = { "lxsspx", 4, LOAD, DATA_VSR, FORM_OPAQUE },
	[588] = { "lxsdx", 8, LOAD, DATA_VSR, 0 },
	[909] = { "stxsibx", 1, STORE, DATA_VSR, 0 },
	[941] = { "stxsihx", 2, STORE, DATA_VSR, 0 },
	[140] = { "stxsiwx", 4, STORE, DATA_VSR, 0 },
	[652] = { "stxsspx", 4, STORE, DATA_VSR, FORM_OPAQUE },
	[716] = { "stxsdx", 8, STORE, DATA_VSR, 0 },
	[268] = { "lxvx", 16, LOAD, DATA_VSR, FORM_NATIVE },
	[844] = { "lxvd2x", 16, LOAD, DATA_VSR, 0 },
	[780] = { "lxvw4x", 16, LOAD, DATA_VSR, FORM_OPAQUE },
	[812] = { "lxvh8x", 16, LOAD, DATA_VSR, FORM_OPAQUE },
	[876] = { "lxvb16x", 16, LOAD, DATA_VSR, FORM_OPAQUE },
	[332] = { "lxvdsx", 8, LOAD, DATA_VSR, 0 },
	[364] = { "lxvwsx", 4, LOAD, DATA_VSR, FORM_OPAQUE },
	[269] = { "lxvl", 1, LOAD, DATA_VSR, FORM_OPAQUE | FORM_NO_INDEX },
	[301] = { "lxvll", 1, LOAD, DATA_VSR, FORM_OPAQUE | FORM_NO_INDEX },
	[13] = { "lxvrbx", 1, LOAD, DATA_VSR, FORM_OPAQUE },
	[45] = { "lxvrhx", 2, LOAD, DATA_VSR, FORM_OPAQUE },
	[77] = { "lxvrwx", 4, LOAD, DATA_VSR, FORM_OPAQUE },
	[109] = { "lxvrdx", 8, LOAD, DATA_VSR, FORM_OPAQUE },
	[333] = { "lxvpx", 32, LOAD, DATA_VSR_PAIR, FORM_OPAQUE },
	[396] = { "stxvx", 16, STORE, DATA_VSR, FORM_NATIVE },
	[972] = { "stxvd2x", 16, STORE, DATA_VSR, 0 },
	[908] = { "stxvw4x", 16, STORE, DATA_VSR, FORM_OPAQUE },
	[940] = { "stxvh8x", 16, STORE, DATA_VSR, FORM_OPAQUE },
	[1004] = { "stxvb16x", 16, STORE, DATA_VSR, FORM_OPAQUE },
	[397] = { "stxvl", 1, STORE, DATA_VSR, FORM_OPAQUE | FORM_NO_INDEX },
	[429] = { "stxvll", 1, STORE, DATA_VSR, FORM_OPAQUE | FORM_NO_INDEX },
	[141] = { "stxvrbx", 1, STORE, DATA_VSR, FORM_OPAQUE },
	[173] = { "stxvrhx", 2, STORE, DATA_VSR, FORM_OPAQUE },
	[205] = { "stxvrwx", 4, STORE, DATA_VSR, FORM_OPAQUE },
	[237] = { "stxvrdx", 8, STORE, DATA_VSR, FORM_OPAQUE },
	[461] = { "stxvpx", 32, STORE, DATA_VSR_PAIR, FORM_OPAQUE },
	[278] = { "dcbt", 1, HINT, DATA_HINT, 0 },
	[246] = { "dcbtst", 1, HINT, DATA_HINT, 0 },
	[86] = { "dcbf", 1, HINT, DATA_HINT, 0 },
	[54] = { "dcbst", 1, HINT, DATA_NONE, 0 },
	[982] = { "icbi", 1, HINT, DATA_NONE, 0 },
	[22] = { "icbt", 1, HINT, DATA_HINT, 0 },
	[1014] = { "dcbz", 128, STORE, DATA_NONE, 0 },
};

static struct memory_insn find_prefixed(struct ppc_code code)
{
	struct memory_insn found = { .displacement = prefixed_immediate(code) };

	if (prefix_type(code) == PREFIX_EIGHT_BYTE_LOAD_STORE)
		found.form = &eight_byte_forms[primary_opcode(code.word)];
	else if (prefix_type(code) == PREFIX_MODIFIED_LOAD_STORE)
		found.form = &mls_forms[primary_opcode(code.word)];
	return found;
}

static struct memory_insn find_with_displacement(u32 word)
{
	struct memory_insn found = { &d_forms[primary_opcode(word)], .displacement = (s16)word };

	for (size_t i = 0; i < ARRAY_SIZE(aligned_forms) && !found.form->size; i++) {
		if (aligned_forms[i].opcode == primary_opcode(word) &&
		    (word & aligned_forms[i].low_mask) == aligned_forms[i].low_bits) {
			found.form = &aligned_forms[i].form;
			found.displacement &= -(s64)aligned_forms[i].alignment;
		}
	}
	return found;
}

bool ppc__find_memory_form(struct ppc_code code, struct memory_insn *found)
{
	if (code.prefix)
		*found = find_prefixed(code);
	else if (primary_opcode(code.word) == OPCODE_X_FORM)
		*found = (struct memory_insn){ &x_forms[extended_opcode(code.word)],
					       .is_indexed = true };
	else
		*found = find_with_displacement(code.word);
	return found->form && found->form->size;
}

unsigned int memory_form__register(const struct memory_form *form, u32 word)
{
	switch (form->data) {
	case DATA_VR:
		return VSR_OF_V0 + gpr(word, RT);
	case DATA_VSR:
		return vsr_number(word, RT, 0);
	case DATA_VSR_DQ:
		return vsr_number(word, RT, 3);
	case DATA_VSR_PREFIXED:
		return vsr_number(word, RT, 26);
	case DATA_VSR_PAIR:
		return vsr_number(word, RT, RT) & ~1U;
	default:
		return gpr(word, RT);
	}
}
