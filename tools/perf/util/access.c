// SPDX-License-Identifier: GPL-2.0-only
#include "util/access.h"

static const struct evidence_text evidences[NR_EVIDENCE_KINDS] = {
	[EVIDENCE_NONE] = { "none", "no type was found" },
	[EVIDENCE_VARIABLE] = { "variable", "a variable or parameter holds the pointer" },
	[EVIDENCE_STACK_VARIABLE] = { "stack_variable", "a local variable is at the address" },
	[EVIDENCE_GLOBAL] = { "global",
			      "a global, thread-local or per-CPU variable is at the address" },
	[EVIDENCE_MEMBER] = { "member", "the pointer is loaded from a typed member or variable" },
	[EVIDENCE_CALL_RESULT] = { "call_result", "a call returns the pointer" },
	[EVIDENCE_LATER_USE] = { "later_use",
				 "the pointer is passed, stored or returned as that type" },
	[EVIDENCE_GUESS] = { "inferred", "a guess: it rests on a habit of programmers" },
	[EVIDENCE_CALLER] = { "caller", "the call chain names the call" },
	[EVIDENCE_DATA_ADDRESS] = { "data_address", "the sampled data address is in a global" },
	[EVIDENCE_INSTRUCTION] = { "instruction", "it touches no data of the program's own" },
};

const struct evidence_text *evidence__text(enum evidence evidence)
{
	return &evidences[evidence];
}
