// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/tracer.h"

#include <string.h>

#include "util/infer/answer.h"
#include "util/owner/pointer.h"
#include "util/owner/trace.h"
#include "util/type-names.h"

struct tracer {
	struct function_cache cache;
	struct traced_function *sampled;
	struct trace trace;
	struct arena scratch, owners;
	/* By the question and only those frames of its chain that the answer depended on. */
	struct u64map answers;
};

struct tracer *tracer__create(const struct function_cache *setup)
{
	struct tracer *tracer = xcalloc(1, sizeof(*tracer));

	tracer->cache = *setup;
	tracer->trace =
		(struct trace){ { &tracer->cache, &tracer->scratch, 0 }, .rules = setup->rules };
	return tracer;
}

void tracer__destroy(struct tracer *tracer)
{
	function_cache__clear(&tracer->cache);
	u64map__deinit(&tracer->trace.seen);
	u64map__deinit(&tracer->answers);
	arena__deinit(&tracer->owners);
	free(tracer);
}

struct inference *tracer__analyse(struct tracer *tracer, struct object *object, u64 address)
{
	function_cache__trim(&tracer->cache);
	tracer->sampled = function_cache__analyse(&tracer->cache, object, address);
	return function_cache__enter(&tracer->cache, tracer->sampled);
}

static const char *intern(struct tracer *tracer, const char *text)
{
	return type_registry__intern(tracer->cache.registry, text);
}

static const char *member_name(struct tracer *tracer, const struct member *member)
{
	if (member->is_base)
		return type_name__without_scope(type__qualified_name(member->type->bare) ?:
											   "(base)");
	return member->name ?:
			      arena__printf(&tracer->scratch, "(union at %lld)",
					    (long long)member->offset);
}

/* The steps from the struct that has the member are the last ones of the holder's field. */
static void describe_member(struct tracer *tracer, const struct holder *holder, struct owner *owner)
{
	struct type *type = holder->outer;
	struct field steps = { .depth = 0 };

	for (u8 i = 0; i < holder->field.depth; i++) {
		if (type__whole(type) == holder->type)
			steps.depth = 0;
		steps.path[steps.depth++] = holder->field.path[i];
		type = type__element(holder->field.path[i]->type);
	}
	/* A base has members of its own, apart from those of the whole class. */
	for_each_member(member, holder->type) {
		if (steps.depth && member->position == steps.path[0]->position &&
		    member->offset == steps.path[0]->offset && member->name == steps.path[0]->name)
			steps.path[0] = member;
	}
	owner->kind = OWNER_MEMBER;
	owner->type = type_registry__publish(tracer->cache.registry, holder->type);
	owner->member = data_type__member_index(owner->type, holder->type, &steps, steps.depth);
	owner->name = arena__printf(&tracer->scratch, "%s.%s", type__qualified_name(holder->type),
				    member_name(tracer, holder->member));
}

static const char *spell_member(struct tracer *tracer, const struct finding *found)
{
	struct textbuf text = { 0 };
	const char *spelled;

	holder__spell(found->holder, tracer->trace.rules,
		      function_cache__enter(&tracer->cache, found->frame->function), &text);
	spelled = arena__strdup(&tracer->scratch,
				text.len ? text.items : member_name(tracer, found->holder->member));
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
static const char *spell_path(struct tracer *tracer, struct finding found)
{
	struct arena *arena = &tracer->scratch;
	const char *rest = found.nr_plain_pointers ? "[][]" : found.nr_pointers ? "[]" : "";
	const char *step, *last_step = "";

	if (!found.is_member)
		return arena__printf(arena, "%s%s%s", found.name,
				     is_array(found.holder) ? "[]" : "", rest);
	tracer->trace.is_for_path = true;
	step = spell_member(tracer, &found);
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
		tracer->trace.passed_over = holder->outer;
		if (!holder->storage && i < MAX_PATH_STEPS)
			up = trace__pointer(&tracer->trace, found.frame, &found.target);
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
		step = spell_member(tracer, &up);
		found = up;
	}
}

static void explain(const struct owner *owner, const struct finding *found, struct textbuf *text)
{
	textbuf__printf(text, "  owner: %s", owner->name);
	if (owner->function)
		textbuf__printf(text, " (%s)", owner->function);
	if (strcmp(owner->path, owner->name) != 0)
		textbuf__printf(text, ", as %s", owner->path);
	textbuf__add(text, owner->is_library ? ", of a library\n" : "\n");
	for (const struct trace_note *note = found->notes; note; note = note->next)
		textbuf__printf(text, "    %s\n", note->text);
	if (owner->guess)
		textbuf__printf(text, "    a guess (%s): %s\n", owner->guess->name,
				owner->guess->habit);
	if (owner->failure)
		textbuf__printf(text, "    because %s\n    remedy: %s\n", owner->failure->cause,
				owner->failure->remedy);
}

static struct owner describe(struct tracer *tracer, const struct finding *found,
			     enum owner_detail detail)
{
	struct owner owner = { found->name ?: "",
			       found->function ? intern(tracer, found->function) : NULL,
			       .guess = found->guess,
			       .kind = OWNER_VARIABLE,
			       .is_behind = found->nr_pointers,
			       .is_library = found->kind == FOUND_LIBRARY };

	if (found->failure)
		return owner__unknown(found->failure);
	if (found->kind == FOUND_NO_OWNER)
		return owner__none(found->name);
	if (found->is_member)
		describe_member(tracer, found->holder, &owner);
	owner.path = owner.name = intern(tracer, owner.name);
	if (detail == OWNER_AND_PATH_WANTED)
		owner.path = intern(tracer, spell_path(tracer, *found));
	return owner;
}

/* Code with no types of its own, such as a routine's, may read past what it was asked to. */
static struct target target_of(const struct inference *infer, const struct access *access)
{
	const struct symbol *symbol = object__find_function(infer->object, infer->function.entry);
	struct target target = { access->address, access->size, access->insn, .then = NULL };
	struct routine routine;

	if (access->address.value >= NR_FIXED_VALUES &&
	    (!symbol || routine__of_function(infer->object, symbol, &routine))) {
		target.address.offset = 0;
		target.is_indexed = true;
	}
	return target;
}

static bool is_in_runtime(const struct object *object, u64 address)
{
	const struct symbol *symbol = object ? object__find_function(object, address) : NULL;

	return symbol && strncmp(symbol->name, "runtime.", strlen("runtime.")) == 0;
}

/* Go's allocator, collector and scheduler work on their own tables, and on any object at all. */
static bool ends_in_runtime(const struct finding *found)
{
	const struct trace_frame *frame = found->frame;

	if (!frame || (found->kind != FOUND_LOST && found->kind != FOUND_LIBRARY) ||
	    !is_in_runtime(frame->function->object, frame->function->entry))
		return false;
	/* An argument that cannot be followed may be the program's, unless the runtime passed it.
	 */
	return !frame->failure || frame->failure != found->failure ||
	       (frame->chain && is_in_runtime(frame->chain->object, frame->chain->return_address));
}

static bool has_made_frame(const struct inference *infer, u32 at)
{
	struct term frame = pointer__in_cell(infer, infer->flow.code.arch->frame_pointer, at);

	return infer__value(infer, frame.value)->is_stack;
}

static struct owner find_owner(struct tracer *tracer, const struct owner_question *question,
			       struct textbuf *text)
{
	struct trace_frame frame = { function_cache__for_trace(&tracer->cache, tracer->sampled),
				     .chain = question->callers };
	struct inference *infer = function_cache__enter(&tracer->cache, frame.function);
	struct typed_access answer;
	u32 insn = infer__blame(infer, question->address, question->skid, &answer);
	const struct access *access = insn == NO_INDEX ? NULL : infer__access(infer, insn);
	struct finding found;
	struct choice choice;
	struct target target;
	struct owner owner;

	if (insn != NO_INDEX)
		infer__answer_insn(infer, insn, &answer, &choice);
	if (!answer.failure && answer.type->is_pseudo)
		return owner__none(answer.type->name);
	if (!access || !answer.mem_flags)
		return owner__unknown(failure__text(answer.failure));
	frame.may_skip_caller = question->may_skip_caller && !has_made_frame(infer, insn);
	target = target_of(infer, access);
	tracer->trace.explains = text;
	tracer->trace.is_for_path = false;
	found = trace__bytes(&tracer->trace, &frame, &target);
	/* Where the program's own code has no types, that is the cause that a user can remove. */
	if (infer->debug_failure && answer.failure && found.failure && found.frame == &frame &&
	    !frame.failure && home__of_function(tracer->trace.rules, infer) == HOME_OWN)
		found.failure = failure__text(answer.failure);
	if (ends_in_runtime(&found))
		found = (struct finding){ FOUND_NO_OWNER, .name = RUNTIME_OWNER,
					  .notes = found.notes };
	owner = describe(tracer, &found, question->detail);
	if (text)
		explain(&owner, &found, text);
	arena__deinit(&tracer->scratch);
	return owner;
}

static u64 add_frame(u64 key, const struct call_frame **frame)
{
	key = hash__add(hash__add(key, *frame ? (uintptr_t)(*frame)->object : 1),
			*frame ? (*frame)->return_address : 0);
	*frame = *frame ? (*frame)->caller : NULL;
	return key;
}

const struct owner *tracer__find(struct tracer *tracer, const struct owner_question *question,
				 struct textbuf *text)
{
	struct inference *infer = tracer->sampled->infer;
	u64 start = hash__add(hash__add(hash__add(0, (uintptr_t)infer->object), question->address),
			      question->may_skip_caller << 16 | question->skid << 8 |
				      question->detail),
	    key = start;
	const struct call_frame *frame = question->callers;
	const struct owner *known = u64map__get_pointer(&tracer->answers, key);
	struct owner owner;

	for (bool more = true; !known && more;) {
		more = frame;
		key = add_frame(key, &frame);
		known = u64map__get_pointer(&tracer->answers, key);
	}
	if (known && !text)
		return known;
	tracer->trace.frames.chain_used = 0;
	owner = find_owner(tracer, question, text);
	function_cache__enter(&tracer->cache, tracer->sampled);
	known = arena__copy(&tracer->owners, &owner, sizeof(owner));
	frame = question->callers;
	key = start;
	for (u32 i = 0; i < tracer->trace.frames.chain_used; i++)
		key = add_frame(key, &frame);
	u64map__set_pointer(&tracer->answers, key, known);
	return known;
}
