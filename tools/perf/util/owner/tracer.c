// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/tracer.h"

#include <string.h>

#include "util/infer/answer.h"
#include "util/owner/memo.h"
#include "util/owner/path.h"
#include "util/owner/pointer.h"

struct tracer {
	struct function_cache cache;
	struct traced_function *sampled;
	struct trace trace;
	struct arena scratch, owners;
	const struct trace_note *notes; /* of the last owner, in `scratch` */
	struct owner_memo of_samples, of_allocations;
	struct u64map put_off; /* the questions that only a tracer that is alone can answer */
};

struct tracer *tracer__create(struct function_caches *shared)
{
	struct tracer *tracer = xcalloc(1, sizeof(*tracer));

	function_cache__init(&tracer->cache, shared);
	tracer->trace =
		(struct trace){ { &tracer->cache, &tracer->scratch, 0 }, .rules = shared->rules };
	return tracer;
}

void tracer__destroy(struct tracer *tracer)
{
	function_cache__clear(&tracer->cache);
	u64map__deinit(&tracer->trace.seen);
	owner_memo__deinit(&tracer->of_samples);
	owner_memo__deinit(&tracer->of_allocations);
	u64map__deinit(&tracer->put_off);
	arena__deinit(&tracer->owners);
	free(tracer);
}

struct inference *tracer__analyse(struct tracer *tracer, struct object *object, u64 address,
				  bool is_alone)
{
	tracer->cache.is_alone = is_alone;
	function_cache__trim(&tracer->cache);
	tracer->sampled = function_cache__analyse(&tracer->cache, object, address);
	return traced_function__enter(tracer->sampled);
}

static const char *intern(struct tracer *tracer, const char *text)
{
	return type_registry__intern(tracer->cache.shared->registry, text);
}

/* The steps from the struct that has the member are the last ones of the holder's field. */
static void describe_member(struct tracer *tracer, const struct holder *holder, struct owner *owner)
{
	struct type *type = holder->outer;
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };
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
	owner->type = type_registry__publish(tracer->cache.shared->registry, holder->type);
	owner->member = data_type__member_index(owner->type, holder->type, &steps, steps.depth);
	textbuf__printf(&name, "%s.", type__qualified_name(holder->type));
	holder__name_member(holder, &name);
	owner->name = intern(tracer, name.items);
}

static void explain(const struct owner *owner, const struct trace_note *notes, struct textbuf *text)
{
	textbuf__printf(text, "  owner: %s", owner->name);
	if (owner->function)
		textbuf__printf(text, " (%s)", owner->function);
	if (strcmp(owner->path, owner->name) != 0)
		textbuf__printf(text, ", as %s", owner->path);
	textbuf__add(text, owner->is_library ? ", of a library\n" : "\n");
	for (const struct trace_note *note = notes; note; note = note->next)
		textbuf__printf(text, "    %s\n", note->text);
	if (owner->guess)
		textbuf__printf(text, "    a guess (%s): %s\n", owner->guess->name,
				owner->guess->habit);
	if (owner->failure)
		textbuf__printf(text, "    because %s\n    remedy: %s\n", owner->failure->cause,
				owner->failure->remedy);
}

static struct owner describe(struct tracer *tracer, const struct finding *found,
			     enum owner_detail detail, enum allocation allocation)
{
	static const char *const verbs[] = { [NO_ALLOCATION] = "",
					     [ALLOCATES] = "allocating ",
					     [COPIES] = "allocating ",
					     [RESIZES] = "allocating ",
					     [FREES] = "freeing " };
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
		owner.path =
			intern(tracer, arena__printf(&tracer->scratch, "%s%s", verbs[allocation],
						     path__spell(&tracer->trace, *found)));
	return owner;
}

/*
 * Code with no types of its own, such as a routine's, may read past what it was asked to. Go's nil
 * check reads an object's first byte, and is no use of the field there.
 */
static struct target target_of(const struct traced_function *function, const struct access *access)
{
	const struct code *code = &function->infer->flow.code;
	struct target target = { access->address, access->size, access->insn, .then = NULL };
	struct routine routine;

	if (code->abi->is_nil_check && code->abi->is_nil_check(&code->insns.items[access->insn]) &&
	    !access->address.offset)
		target.size = 0;
	if (access->address.value >= NR_FIXED_VALUES &&
	    (!function->symbol ||
	     routine__of_function(function->object, function->symbol, &routine) || !target.size))
		return target__indexed(target);
	return target;
}

/* Go's allocator and scheduler work on their own tables, and on any object at all. */
static bool ends_in_runtime(const struct finding *found)
{
	const struct trace_frame *frame = found->frame;

	if (!frame || (found->kind != FOUND_LOST && found->kind != FOUND_LIBRARY) ||
	    !symbol__is_in_go_runtime(frame->function->symbol))
		return false;
	/* An argument that cannot be followed may be the program's, unless the runtime passed it.
	 */
	return !frame->failure || frame->failure != found->failure ||
	       (frame->chain && frame->chain->object &&
		symbol__is_in_go_runtime(
			object__find_function(frame->chain->object, frame->chain->return_address)));
}

static bool has_made_frame(const struct inference *infer, u32 at)
{
	struct term frame = pointer__in_cell(infer, infer->flow.code.arch->frame_pointer, at);

	return infer__value(infer, frame.value)->is_stack;
}

/* A slot that no variable is described in may yet be where one is spilled. */
static struct finding find_spilled(struct tracer *tracer, struct trace_frame *frame,
				   const struct access *access)
{
	struct named_value variable;
	struct finding found;

	if (!traced_function__spilled(frame->function, access, &variable))
		return NOTHING_NEW;
	found = finding__behind_variable(frame, &(struct target){ .then = NULL }, &variable);
	found.nr_pointers = 0;
	return trace__noted(&tracer->trace, frame, access->insn, "spilled or reloaded", found);
}

/* The owner of the bytes that an instruction touches, whose type is in `answer`. */
static struct finding find_touched(struct tracer *tracer, struct trace_frame *frame,
				   const struct access *access, const struct typed_access *answer)
{
	const struct traced_function *function = frame->function;
	struct finding found, spilled;
	struct target target;

	if (!access || (!answer->failure && answer->type->is_pseudo)) {
		found = finding__none(answer->type->name);
	} else {
		target = target_of(function, access);
		found = trace__bytes(&tracer->trace, frame, &target);
	}
	if (found.name == owner__temporary ||
	    answer->type == data_type__pseudo(PSEUDO_STACK_OPERATION)) {
		spilled = access ? find_spilled(tracer, frame, access) : NOTHING_NEW;
		found = spilled.kind ? spilled : found;
	}
	/* Where the program's own code has no types, that is the cause that a user can remove. */
	if (function->infer->debug_failure && answer->failure && found.failure &&
	    found.frame == frame && !frame->failure &&
	    traced_function__home(frame->function) == HOME_OWN)
		found.failure = failure__text(answer->failure);
	if (ends_in_runtime(&found))
		found = (struct finding){ FOUND_NO_OWNER, .name = owner__runtime,
					  .notes = found.notes };
	return found;
}

static const struct owner *keep(struct tracer *tracer, struct owner owner)
{
	return arena__copy(&tracer->owners, &owner, sizeof(owner));
}

/* NULL if the trace has been cut short, as it needs functions that other workers may have. */
static const struct owner *conclude(struct tracer *tracer, const struct finding *found,
				    enum owner_detail detail, enum allocation allocation)
{
	struct owner owner;

	if (tracer->cache.needs_others)
		return NULL;
	owner = describe(tracer, found, detail, allocation);
	tracer->notes = found->notes;
	return tracer->cache.needs_others ? NULL : keep(tracer, owner);
}

/* The owner that an allocator works for, or NULL. It is the same wherever in there a sample is. */
static const struct owner *find_served(struct tracer *tracer, const struct allocator_work *work,
				       enum owner_detail detail)
{
	static const struct owner nobody;
	const struct trace_frame *frame = work->frame;
	u32 *chain_used = &tracer->trace.frames.chain_used, depth;
	const u64 words[] = { (uintptr_t)tracer->sampled->object,
			      frame->function ? frame->function->entry : 0,
			      work->allocation << 16 | detail << 8 | frame->may_skip_caller << 1 |
				      !frame->depth };
	u64 key = hash__add_bytes(0, words, sizeof(words));
	const struct owner *owner =
		owner_memo__find(&tracer->of_allocations, key, frame->chain, &depth);

	if (owner && !tracer->trace.explains) {
		*chain_used = MAX(*chain_used, frame->depth + depth);
	} else {
		struct finding found = trace__allocation(&tracer->trace, work);

		owner = finding__has_owner(&found) ?
				conclude(tracer, &found, detail, work->allocation) :
				&nobody;
		if (!tracer->cache.needs_others)
			owner_memo__add(&tracer->of_allocations, key, frame->chain,
					*chain_used - frame->depth, owner);
	}
	return owner == &nobody ? NULL : owner;
}

/* Of those two owners, the one that says more. */
static const struct owner *find_worked_for(struct tracer *tracer, struct trace_frame *frame,
					   const struct access *access,
					   const struct typed_access *answer,
					   enum owner_detail detail)
{
	struct allocator_work work = allocator_work__find(&tracer->trace.frames, frame);
	struct finding touched = NOTHING_NEW;
	const struct owner *served;

	if (work.is_collector)
		touched = finding__none(owner__collector);
	else if (!work.allocation || work.allocation == COPIES)
		touched = find_touched(tracer, frame, access, answer);
	if (work.allocation && !work.is_collector && !finding__has_owner(&touched)) {
		served = find_served(tracer, &work, detail);
		if (served || tracer->cache.needs_others)
			return served;
		if (!touched.kind)
			touched = find_touched(tracer, frame, access, answer);
	}
	return conclude(tracer, &touched, detail, NO_ALLOCATION);
}

static const struct owner *find_owner(struct tracer *tracer, const struct owner_question *question,
				      struct textbuf *text)
{
	struct trace_frame frame = { traced_function__for_trace(tracer->sampled),
				     .chain = question->callers };
	struct inference *infer = traced_function__enter(frame.function);
	struct typed_access answer;
	u32 insn = infer__blame(infer, question->address, question->skid, &answer);
	const struct access *access = insn == NO_INDEX ? NULL : infer__access(infer, insn);
	const struct owner *owner;
	struct choice choice;

	if (insn != NO_INDEX)
		infer__answer_insn(infer, insn, &answer, &choice);
	if (answer.failure && (!access || !answer.mem_flags))
		return keep(tracer, owner__unknown(failure__text(answer.failure)));
	if (!access && answer.type != data_type__pseudo(PSEUDO_STACK_OPERATION))
		return keep(tracer, owner__none(answer.type->name));
	frame.may_skip_caller =
		question->may_skip_caller &&
		!has_made_frame(infer, code__find(&infer->flow.code, question->address));
	tracer->trace.explains = text;
	tracer->trace.is_for_path = false;
	owner = find_worked_for(tracer, &frame, access, &answer, question->detail);
	if (text && owner && (answer.failure || owner->name != answer.type->name))
		explain(owner, tracer->notes, text);
	arena__deinit(&tracer->scratch);
	return owner;
}

const struct owner *tracer__find(struct tracer *tracer, const struct owner_question *question,
				 struct textbuf *text)
{
	struct object *object = tracer->sampled->object;
	u64 key =
		hash__add(hash__add(hash__add(0, (uintptr_t)object), question->address),
			  question->may_skip_caller << 16 | question->skid << 8 | question->detail);
	const struct owner *owner = NULL;
	u32 depth;

	/* Whatever the callers are, to put a sample off is never wrong. */
	if (tracer->cache.is_alone || !u64map__get(&tracer->put_off, key)) {
		owner = owner_memo__find(&tracer->of_samples, key, question->callers, &depth);
		if (owner && !text)
			return owner;
		tracer->trace.frames.chain_used = 0;
		tracer->cache.needs_others = false;
		owner = find_owner(tracer, question, text);
		traced_function__enter(tracer->sampled);
	}
	if (owner) {
		owner_memo__add(&tracer->of_samples, key, question->callers,
				tracer->trace.frames.chain_used, owner);
	} else {
		u64map__set(&tracer->put_off, key, true);
		tracer->cache.passing = NULL;
	}
	return owner;
}
