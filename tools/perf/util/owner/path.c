// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/path.h"

#include <string.h>

static const char *spell_member(struct trace *trace, const struct finding *found)
{
	struct textbuf text = { 0 };
	const char *spelled;

	holder__spell(found->holder, trace->rules, traced_function__enter(found->frame->function),
		      &text);
	if (!text.len)
		holder__name_member(found->holder, &text);
	spelled = arena__strdup(trace->frames.arena, text.items);
	textbuf__deinit(&text);
	return spelled;
}

/* What stands between an owner and a member of a struct that is reached through it. */
static const char *joint(const struct finding *up, const struct holder *holder)
{
	bool is_container = up->is_member ? type__size(type__element(up->holder->member->type)) >
						    2L * POINTER_SIZE :
					    up->is_container;

	if (!up->nr_pointers)
		return ".";
	if (up->is_indexed || holder->in_array || is_container || up->nr_pointers > 1)
		return up->nr_pointers > 1 && !is_container ? "[]->" : "[].";
	return "->";
}

static bool is_array(const struct holder *holder)
{
	return holder && holder->variable_is_array;
}

/* Each step is a trace of its own: for the owner of the pointer to the last step's struct. */
const char *path__spell(struct trace *trace, struct finding found)
{
	struct arena *arena = trace->frames.arena;
	const char *rest = found.nr_plain_pointers ? "[][]" : found.nr_pointers ? "[]" : "";
	const char *step, *last_step = "";

	if (!found.is_member)
		return arena__printf(arena, "%s%s%s", found.name,
				     is_array(found.holder) ? "[]" : "", rest);
	trace->is_for_path = true;
	step = spell_member(trace, &found);
	for (unsigned int i = 0;; i++) {
		const struct holder *holder = found.holder;
		const char *path;
		struct finding up = { .kind = FOUND_LOST };

		/* The first turns of a walk may be unrolled: `p->next->next`. */
		if (strcmp(step, last_step) != 0 || i < 2)
			path = arena__printf(arena, "%s%s", step, rest);
		else
			path = rest + strspn(rest, "[]->.");
		if (holder->variable)
			return arena__printf(arena, "%s%s.%s", holder->variable,
					     is_array(holder) ? "[]" : "", path);
		trace->passed_over = holder->outer;
		if (!holder->storage && i < MAX_PATH_STEPS)
			up = trace__pointer(trace, found.frame, &found.target);
		if (up.kind < FOUND_LIBRARY || up.kind == FOUND_CONFLICT ||
		    (!up.is_member && !up.nr_pointers))
			return arena__printf(
				arena, "%s%s%s",
				up.name && up.kind >= FOUND_LIBRARY ?
					up.name :
					arena__printf(arena, "(%s)",
						      type__qualified_name(holder->outer) ?:
							      type__qualified_name(holder->type)),
				holder->storage || up.kind == FOUND_OWNER ? "." : "->", path);
		if (!up.is_member)
			return arena__printf(arena, "%s%s%s", up.name, joint(&up, holder), path);
		/* A caller sees the same bytes, perhaps in a larger struct. */
		if (up.nr_pointers || !holder__same_member(up.holder, holder)) {
			rest = arena__printf(arena, "%s%s", joint(&up, holder), path);
			last_step = step;
		}
		step = spell_member(trace, &up);
		found = up;
	}
}
