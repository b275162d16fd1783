// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/calls.h"

#include <string.h>

static const struct {
	const char *name;
	enum allocation allocation;
	bool is_start; /* of the names of a family, such as the overloads of `new` */
} allocators[] = {
	{ "malloc", ALLOCATES, false },
	{ "calloc", ALLOCATES, false },
	{ "aligned_alloc", ALLOCATES, false },
	{ "memalign", ALLOCATES, false },
	{ "realloc", RESIZES, false },
	{ "free", FREES, false },
	{ "cfree", FREES, false },
	{ "_Znwm", ALLOCATES, true },
	{ "_Znam", ALLOCATES, true },
	{ "_ZdlPv", FREES, true },
	{ "_ZdaPv", FREES, true },
	{ "__rust_alloc", ALLOCATES, false },
	{ "__rust_alloc_zeroed", ALLOCATES, false },
	{ "__rust_realloc", RESIZES, false },
	{ "__rust_dealloc", FREES, false },
	{ "runtime.mallocgc", ALLOCATES, true },
	{ "runtime.newobject", ALLOCATES, false },
	{ "runtime.makeslice", ALLOCATES, false },
	{ "runtime.growslice", COPIES, false },
	{ "runtime.concatstring", COPIES, true },
	{ "runtime.convT", COPIES, true },
	{ "runtime.slicebytetostring", COPIES, false },
	{ "runtime.stringtoslicebyte", COPIES, false },
};

enum allocation symbol_name__allocation(const char *name)
{
	/* Newer versions of Rust mangle theirs. */
	const char *rust = name && strncmp(name, "_R", 2) == 0 ? strstr(name, "___rust_") : NULL;

	name = rust ? rust + 1 : name;
	for (size_t i = 0; name && i < ARRAY_SIZE(allocators); i++) {
		const char *known = allocators[i].name;

		if (*known == *name &&
		    (allocators[i].is_start ? strncmp(name, known, strlen(known)) == 0 :
					      symbol_name__is(name, known)))
			return allocators[i].allocation;
	}
	return NO_ALLOCATION;
}

struct term call__target(const struct inference *infer, u32 call)
{
	if (code__call(&infer->flow.code, call)->symbol)
		return term__of(VALUE_NONE, 0);
	for_each_use(use, &infer->flow.execution, call) {
		if (use->kind == USE_CALL_TARGET)
			return use->term;
	}
	return term__of(VALUE_NONE, 0);
}

/* A loop may load a function's address once, and call it through a register. */
const char *call__name(const struct inference *infer, u32 call)
{
	struct term target = call__target(infer, call);
	const struct symbol *symbol = target.value == VALUE_IMAGE ?
					      object__find_function(infer->object, target.offset) :
					      NULL;

	if (infer__value(infer, target.value)->kind == VALUE_IMPORT)
		return infer__value(infer, target.value)->name;
	return symbol ? symbol->name : code__call(&infer->flow.code, call)->name;
}

const struct symbol *call__callee_in(const struct inference *infer, u32 call,
				     const struct object *object)
{
	const struct symbol *symbol = code__call(&infer->flow.code, call)->symbol;
	struct term target = call__target(infer, call);
	char *plain __autofree = NULL;
	const char *name;

	if (symbol && !symbol->is_import && !strchr(symbol->name, '@'))
		return object == infer->object ? symbol : NULL;
	if (target.value == VALUE_IMAGE)
		return object == infer->object ? object__find_function(object, target.offset) :
						 NULL;
	name = call__name(infer, call);
	if (!name)
		return NULL;
	plain = xstrndup(name, strcspn(name, "@"));
	symbol = object__find_named(object, plain);
	return symbol && !symbol->is_import ? symbol : NULL;
}

enum allocation call__allocation(const struct inference *infer, u32 call)
{
	return symbol_name__allocation(call__name(infer, call));
}

bool call__is_routine(const struct inference *infer, u32 call, struct routine *routine)
{
	const char *name = call__name(infer, call);

	return name && routine__find(infer->flow.code.arch, name, routine);
}

bool call__imports_from_std(const struct inference *infer, u32 call)
{
	const char *name = call__name(infer, call);

	return name && (strncmp(name, "_ZSt", 4) == 0 || strncmp(name, "_ZNSt", 5) == 0) &&
	       !call__callee_in(infer, call, infer->object);
}
