/* SPDX-License-Identifier: GPL-2.0-only */
/* Every powerpc64 instruction that touches memory, as data for both the decoder and the printer. */
#ifndef ARCH_POWERPC_MEMORY_FORMS_H
#define ARCH_POWERPC_MEMORY_FORMS_H

#include "arch/powerpc/annotate/powerpc.h"

/* What the RT field names. */
enum data_register {
	DATA_NONE,
	DATA_HINT,
	DATA_GPR,
	DATA_GPR_PAIR,
	DATA_GPR_TO_31, /* lmw, stmw */
	DATA_GPR_STRING,
	DATA_FPR,
	DATA_FPR_PAIR,
	DATA_VR,
	DATA_VSR,	   /* its sixth bit is bit 0 */
	DATA_VSR_DQ,	   /* bit 3 */
	DATA_VSR_PREFIXED, /* bit 26 */
	DATA_VSR_PAIR,
};

enum form_trait {
	FORM_UPDATE = 1 << 0,	/* RA takes the address */
	FORM_SIGNED = 1 << 1,	/* a load extends the sign */
	FORM_OPAQUE = 1 << 2,	/* the bytes are converted, reversed or moved to another lane */
	FORM_NO_INDEX = 1 << 3, /* RB is a length or a function, not part of the address */
	FORM_NATIVE = 1 << 4,	/* 16 bytes as one number: on little-endian, the halves swap */
};

struct memory_form {
	char name[11];
	u8 size;
	u8 flags;  /* enum mem_flag */
	u8 data;   /* enum data_register */
	u8 traits; /* enum form_trait */
};

struct memory_insn {
	const struct memory_form *form;
	s64 displacement;
	bool is_indexed; /* an X form, with RB in place of a displacement */
};

/* Look an instruction up, and fill in `*found`. False if the instruction touches no memory. */
bool ppc__find_memory_form(struct ppc_code code, struct memory_insn *found);

/* The number of the (first) data register: a general one's, or a vector-scalar one's. */
unsigned int memory_form__register(const struct memory_form *form, u32 word);

#endif
