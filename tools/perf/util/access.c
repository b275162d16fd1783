// SPDX-License-Identifier: GPL-2.0-only
#include "util/access.h"

/* Documentation/failures.md lists these; a test keeps the two in step. */
static const struct failure_text failures[NR_FAILURES] = {
	[FAILURE_NONE] = { "none", "the type is known", "none is needed" },
	[FAILURE_NO_OBJECT] = { "no_object",
				"the code is in no file: it was generated at run time, or its mapping was not recorded",
				"record the process from its start; generated code has no debug info" },
	[FAILURE_OBJECT_MISSING] = { "object_missing", "the binary is missing",
				     "put it back, or name a copy with --symfs, --vmlinux or --buildid-dir" },
	[FAILURE_OBJECT_CHANGED] = { "object_changed",
				     "the binary is not the one that was recorded",
				     "record again, or name the old binary with --symfs or --buildid-dir" },
	[FAILURE_OBJECT_DAMAGED] = { "object_damaged", "the binary is damaged",
				     "reinstall or rebuild it" },
	[FAILURE_ARCHITECTURE] = { "architecture",
				   "types are found only in x86-64, arm64 and 64-bit powerpc code",
				   "sort by sym or dso instead" },
	[FAILURE_NO_DEBUG_INFO] = { "no_debug_info", "the binary has no debug info",
				    "build with -g, or install its debug package" },
	[FAILURE_BAD_DEBUG_INFO] = { "bad_debug_info", "the debug info cannot be read",
				     "rebuild the binary, or reinstall its debug package" },
	[FAILURE_NO_UNIT] = { "no_unit",
			      "no debug info describes the function: it is assembly, or its file was built without -g",
			      "build that file with -g; for memcpy and its kin, record call chains with -g" },
	[FAILURE_NO_TYPES] = { "no_types",
			       "the debug info has lines but no types (-g1 or -gline-tables-only)",
			       "build with -g; for Rust's standard library, with -Zbuild-std" },
	[FAILURE_NO_FUNCTION] = { "no_function",
				  "neither a symbol nor the debug info has a function at the address",
				  "use the unstripped binary" },
	[FAILURE_FUNCTION_TOO_LARGE] = { "function_too_large",
					 "the function has more than 400,000 instructions",
					 "split it, or inline less into it" },
	[FAILURE_BAD_INSTRUCTION] = { "bad_instruction",
				      "no valid instruction starts at the address: the code was patched at run time, or the binary is another build",
				      "check that the binary is the one that was recorded" },
	[FAILURE_FUNCTION_ENTRY] = { "function_entry",
				     "a late sample at a function's entry belongs to a call that is not known",
				     "record call chains with --call-graph dwarf, or use a precise event" },
	[FAILURE_NO_VARIABLE] = { "no_variable",
				  "no variable, member or call gives the pointer a type",
				  "hold the pointer in a typed variable, or build that file with less optimization" },
	[FAILURE_UNTYPED_POINTER] = { "untyped_pointer",
				      "the pointer is a void * or an integer wherever the debug info shows it",
				      "assign it to a variable of its real type" },
	[FAILURE_INCOMPLETE_TYPE] = { "incomplete_type",
				      "the struct is only declared, and no unit has one definition of it",
				      "build the file that defines it with -g; with clang, add -fstandalone-debug" },
	[FAILURE_BAD_OFFSET] = { "bad_offset",
				 "the access is at no field of the pointer's type, and no one cast or index explains it",
				 "assign the cast pointer to a variable of its real type" },
	[FAILURE_CONFLICT] = { "conflict", "the pointer has different types on different paths",
			       "build with -fno-crossjumping and -fno-tree-tail-merge, so that paths share no code" },
	[FAILURE_UNKNOWN_GLOBAL] = { "unknown_global",
				     "no debug info describes the global at that address",
				     "build the file that defines it with -g" },
};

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
	[EVIDENCE_ENCLOSING_TYPE] = { "inferred",
				      "only one type fits the accesses through the pointer" },
	[EVIDENCE_CALLER] = { "caller", "the call chain names the call" },
	[EVIDENCE_DATA_ADDRESS] = { "data_address", "the sampled data address is in a global" },
	[EVIDENCE_INSTRUCTION] = { "instruction", "it touches no data of the program's own" },
};

const struct failure_text *failure__text(enum failure failure)
{
	return &failures[failure];
}

const struct evidence_text *evidence__text(enum evidence evidence)
{
	return &evidences[evidence];
}
