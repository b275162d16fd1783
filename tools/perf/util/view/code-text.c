// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/code-text.h"

const char *insn_name(struct strpool *strings, struct object_address code)
{
	const struct arch *arch = code.object ? object__traits(code.object)->arch : NULL;
	size_t available = 0;
	const u8 *bytes = arch ? object__bytes(code.object, code.address, &available) : NULL;
	struct insn insn;

	if (!bytes || !available)
		return NULL;
	arch->decode(arch, bytes, available, code.address, &insn);
	return insn.class == INSN_INVALID ? NULL : insn__name(&insn, arch, bytes, strings);
}
