// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/receiver.h"

#include <string.h>

#include "util/owner/pointer.h"

#define LARGEST_SEARCHED 64 /* bytes of a container, for its first pointer */

static bool is_const(const struct type *type)
{
	for (; type != type->bare; type = type->target) {
		if (type->kind == TYPE_QUALIFIER && strcmp(type->name, "const") == 0)
			return true;
	}
	return false;
}

/* A function that only reads through a parameter, as clone() does, has memory for its result. */
static bool may_write_through(const struct location *parameter, const struct type *pointer,
			      enum data_language language)
{
	if (language == LANGUAGE_RUST)
		return parameter->type->name &&
		       strncmp(parameter->type->name, "&mut ", strlen("&mut ")) == 0;
	if (language == LANGUAGE_GO)
		return parameter->type->bare->kind == TYPE_POINTER;
	return !is_const(pointer->bare->target);
}

bool receiver__may_write(const struct inference *infer, u32 value)
{
	vec__for_each(parameter, &infer->function.locations) {
		struct type *pointer =
			parameter->is_parameter ? location__pointer(parameter) : NULL;

		if (pointer && location__first_term(infer, parameter).value == value)
			return may_write_through(parameter, pointer, infer->function.language);
	}
	return false;
}

static bool is_receiver(const struct location *parameter)
{
	return parameter->name &&
	       (strcmp(parameter->name, "this") == 0 || strcmp(parameter->name, "self") == 0);
}

/* A pointer to a container stands for its first pointer, and an iterator for any element. */
static struct target target_of(struct trace *trace, struct inference *infer,
			       const struct location *parameter, struct term passed)
{
	struct type *container = type__pointee(parameter->type);
	struct target target = { passed, POINTER_SIZE, infer->flow.code.entry, .then = NULL };

	if (!container || !type__is_aggregate(container) ||
	    home__of_type(trace->rules, infer, container) != HOME_STANDARD)
		return target__indexed(target);
	for (s64 offset = 0; offset < MIN(type__size(container), LARGEST_SEARCHED);
	     offset += POINTER_SIZE) {
		if (type__pointer_at(container, offset))
			return target__moved(&target, term__of(passed.value, offset), target.at);
	}
	return target;
}

struct finding receiver__follow(struct trace *trace, struct trace_frame *frame,
				struct finding otherwise)
{
	const struct inference *infer = frame->function->infer;
	const struct debug_function *function = &infer->function;
	const struct location *last = NULL;

	if (!function->prototype || traced_function__home(frame->function) != HOME_STANDARD)
		return otherwise;
	vec__for_each(parameter, &function->locations) {
		struct type *pointer =
			parameter->is_parameter ? location__pointer(parameter) : NULL;
		struct finding found;
		struct term passed;

		if (!pointer || (last && last->name == parameter->name))
			continue;
		last = parameter;
		passed = location__first_term(infer, parameter);
		if (infer__value(infer, passed.value)->kind != VALUE_ENTRY ||
		    !may_write_through(parameter, pointer, function->language) ||
		    (!is_receiver(parameter) &&
		     function->prototype->target->bare->kind != TYPE_VOID))
			break;
		found = trace->follow(trace, frame,
				      target_of(trace, traced_function__enter(frame->function),
						parameter, passed));
		if (finding__has_owner(&found)) {
			found.nr_pointers = MAX(found.nr_pointers, 1);
			found.is_indexed = true;
			return trace__noted(trace, frame, infer->flow.code.entry,
					    "in the work of the function",
					    finding__guessed(found, HABIT_CALLED_ON));
		}
		/* Go's runtime is given a type's description first. */
		if (function->language != LANGUAGE_GO || found.kind != FOUND_NO_OWNER)
			return finding__failed(&found, OWNER_NEEDS_CHAIN) ? found : otherwise;
	}
	return otherwise;
}
