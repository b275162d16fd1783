// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/finding.h"

#include <string.h>

struct finding finding__lost(enum owner_failure failure)
{
	return (struct finding){ FOUND_LOST, .failure = owner_failure__text(failure) };
}

struct finding finding__none(const char *name)
{
	return (struct finding){ FOUND_NO_OWNER, .name = name };
}

/* Count the pointers that lead from the target to the bytes that were asked about. */
static struct finding counted(struct finding finding, const struct target *target)
{
	for (; target->then && finding.nr_pointers < UINT8_MAX; target = target->then) {
		finding.nr_plain_pointers += finding.nr_pointers && target->is_plain_pointer;
		finding.nr_pointers++;
	}
	return finding;
}

struct finding finding__in_holder(struct trace_frame *frame, const struct target *target,
				  const struct holder *holder, enum finding_kind kind,
				  bool is_member)
{
	struct finding found = {
		kind,
		.holder = holder,
		.name = is_member ? NULL : holder->variable,
		.function = is_member ? NULL : holder->function,
		.guess = is_member ? holder->guess : holder->variable_guess,
		.frame = frame,
		.target = *target,
		.is_member = is_member,
		.is_container = !is_member && type__is_aggregate(holder->variable_type),
	};

	found.target.then = NULL;
	return counted(found, target);
}

struct finding finding__in_closure(struct trace_frame *frame, const struct target *target,
				   const struct holder *holder)
{
	return counted((struct finding){ FOUND_POINTER, .name = holder->captured,
					 .function = "closure", .guess = holder->guess,
					 .frame = frame, .is_container = true },
		       target);
}

struct finding finding__behind_variable(struct trace_frame *frame, const struct target *target,
					const struct named_value *variable)
{
	struct finding found = { variable->home == HOME_OWN ? FOUND_POINTER : FOUND_LIBRARY,
				 .name = local__name(variable->location),
				 .function = variable->function,
				 .frame = frame,
				 .nr_pointers = 1,
				 .is_container = type__is_aggregate(variable->location->type) };

	return counted(found, target);
}

struct finding finding__guessed(struct finding finding, enum owner_habit habit)
{
	finding.guess = finding.guess ?: owner_habit__heuristic(habit);
	return finding;
}

static bool same_text(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "") == 0;
}

bool finding__same_owner(const struct finding *a, const struct finding *b)
{
	if (a->is_member || b->is_member)
		return a->is_member && b->is_member && holder__same_member(a->holder, b->holder);
	return same_text(a->name, b->name) && same_text(a->function, b->function);
}

struct finding finding__either(struct finding a, struct finding b)
{
	struct finding best = b.kind > a.kind ? b : a, other = b.kind > a.kind ? a : b;

	if (other.kind == FOUND_NOTHING_NEW || best.kind == FOUND_CONFLICT ||
	    best.kind <= FOUND_LOST) {
		best.is_indexed |= other.is_indexed;
		best.is_new |= other.is_new;
		return best;
	}
	/* A library's global is often only what it falls back on. */
	if (best.kind <= FOUND_LIBRARY && !best.is_member && !best.function &&
	    other.kind == FOUND_LOST)
		return other;
	if (other.kind != best.kind)
		return finding__guessed(best, HABIT_ONE_SOURCE);
	/* A library's local that points is only a name for what has no member. */
	if (best.kind == FOUND_LIBRARY && a.is_member != b.is_member && (a.function || b.function))
		return finding__guessed(a.is_member ? a : b, HABIT_ONE_SOURCE);
	if (!finding__same_owner(&a, &b))
		return (struct finding){ best.kind == FOUND_OWNER ? FOUND_CONFLICT : FOUND_LOST,
					 .failure = owner_failure__text(OWNER_PATHS_DIFFER) };
	/* A container's end is often in the container itself, and its elements are behind it. */
	best = b.nr_pointers && !a.nr_pointers ? b : a;
	best.guess = best.guess ?: a.guess ?: b.guess;
	best.is_indexed = a.is_indexed || b.is_indexed;
	return best;
}

bool finding__is_number(const struct finding *finding)
{
	return finding->is_member && finding->nr_pointers &&
	       type__element(finding->holder->member->type)->bare->kind == TYPE_INTEGER;
}
