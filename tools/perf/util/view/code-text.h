/* SPDX-License-Identifier: GPL-2.0-only */
/* Naming the instruction at an address of an object. */
#ifndef UTIL_VIEW_CODE_TEXT_H
#define UTIL_VIEW_CODE_TEXT_H

#include "arch/insn-text.h"
#include "util/annotate-data.h"

/* As insn__name() has it, or NULL if the instruction cannot be read or decoded. */
const char *insn_name(struct strpool *strings, struct object_address code);

#endif
