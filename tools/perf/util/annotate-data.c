// SPDX-License-Identifier: GPL-2.0-only
/*
 * A query is answered from the sampled function's own code. Only where that leaves it unknown are
 * the caller and the data address asked.
 */
#include "util/annotate-data.h"

#include "lib/arena.h"
#include "lib/hash.h"
#include "lib/parallel.h"
#include "util/btf/reader.h"
#include "util/infer/batch.h"
#include "util/owner/call-sites.h"
#include "util/owner/pointer.h"
#include "util/owner/tracer.h"

struct known_object {
	struct object *object;
	struct debug_program *program;
	enum failure failure;
	const char *detail;
	bool is_from_btf;
	struct traced_object traced;
	u32 rank;
	struct u64map functions;	      /* symbol address -> struct function_accesses */
	struct u64map answers[SKID_TRAP + 1]; /* address -> struct typed_access */
};

struct type_engine {
	struct type_registry *registry;
	struct batch batch;
	struct arena arena;
	struct owner_rules owner_rules;
	struct function_caches function_caches;
	struct tracer **tracers;      /* one for each worker */
	struct u64map traced_objects; /* object -> its `traced` */
	struct u64map plain_owners;
	struct u64map by_object;
	VEC(struct known_object *) objects;
	struct kernel_btf kernel_btf;
};

/* What the batch's workers share. Each writes only its own queries' answers. */
struct request {
	struct type_engine *engine;
	const struct type_query *queries;
	struct typed_access *answers;
	u64 *skipped_callers; /* for each query, a function that its call chain may have left out */
	size_t count;
	u8 *arguments; /* for each query in a routine, the one that it goes through */
	bool has_callers, has_data, has_owners; /* in any query; set by ask_code() */
};

struct type_engine *type_engine__create(const struct type_engine_options *options)
{
	struct type_engine *engine = xcalloc(1, sizeof(*engine));
	struct batch *batch = &engine->batch;

	engine->registry = type_registry__create(!options->only_names);
	batch->nr_workers = options->nr_threads ?: parallel__nr_cpus();
	batch->progress = options->progress;
	batch->progress_context = options->progress_context;
	batch->workers = xcalloc(batch->nr_workers, sizeof(struct inference *));
	engine->tracers = xcalloc(batch->nr_workers, sizeof(struct tracer *));
	engine->owner_rules = (struct owner_rules){
		options->owner_rules.own ? arena__strdup(&engine->arena, options->owner_rules.own) :
					   NULL,
		arena__strdup(&engine->arena, options->owner_rules.library ?: "")
	};
	engine->function_caches = (struct function_caches){ engine->registry, &engine->owner_rules,
							    .objects = &engine->traced_objects };
	for (unsigned int i = 0; i < batch->nr_workers; i++) {
		batch->workers[i] = infer__create(engine->registry, &engine->arena);
		if (options->only_names)
			infer__leave_out_motion(batch->workers[i]);
		engine->tracers[i] = tracer__create(&engine->function_caches);
	}
	return engine;
}

void type_engine__destroy(struct type_engine *engine)
{
	for (unsigned int i = 0; i < engine->batch.nr_workers; i++) {
		tracer__destroy(engine->tracers[i]);
		infer__deinit(engine->batch.workers[i]);
	}
	vec__for_each(known, &engine->objects) {
		debug_program__close((*known)->program);
		call_sites__destroy((*known)->traced.calls);
		u64map__deinit(&(*known)->functions);
		for (size_t skid = 0; skid < ARRAY_SIZE((*known)->answers); skid++)
			u64map__deinit(&(*known)->answers[skid]);
	}
	kernel_btf__deinit(&engine->kernel_btf);
	free(engine->batch.workers);
	free(engine->tracers);
	vec__deinit(&engine->function_caches.all);
	u64map__deinit(&engine->traced_objects);
	u64map__deinit(&engine->plain_owners);
	vec__deinit(&engine->batch.objects);
	vec__deinit(&engine->batch.tasks);
	vec__deinit(&engine->objects);
	u64map__deinit(&engine->by_object);
	arena__deinit(&engine->arena);
	type_registry__destroy(engine->registry);
	free(engine);
}

/* For an object that has no DWARF. What is wrong with its BTF is said after that. */
static void open_btf(struct type_engine *engine, struct known_object *known)
{
	struct error error;

	known->program = btf_program__open(known->object, &engine->kernel_btf,
					   engine->batch.nr_workers, &error);
	if (known->program) {
		known->is_from_btf = true;
		known->failure = FAILURE_NONE;
		known->detail = NULL;
	} else if (error.message[0]) {
		error__format(&error, "%s. Nor can BTF be used: %s", known->detail, error.message);
		known->detail = type_registry__intern(engine->registry, error.message);
	}
}

static void open_debug_info(struct type_engine *engine, struct known_object *known)
{
	static const enum failure failure_of_problem[] = {
		[OBJECT_OK] = FAILURE_NONE,
		[OBJECT_MISSING] = FAILURE_OBJECT_MISSING,
		[OBJECT_CHANGED] = FAILURE_OBJECT_CHANGED,
		[OBJECT_DAMAGED] = FAILURE_OBJECT_DAMAGED,
		[OBJECT_NO_DEBUG_INFO] = FAILURE_NO_DEBUG_INFO,
		[OBJECT_BAD_DEBUG_INFO] = FAILURE_BAD_DEBUG_INFO,
	};
	bool has_decoder = object__traits(known->object)->arch != NULL;
	struct error error;

	known->failure = failure_of_problem[object__problem(known->object, &known->detail)];
	/* Debug info would not help such an object, so it is no remedy to ask for it. */
	if (!has_decoder && (!known->failure || (known->failure == FAILURE_NO_DEBUG_INFO &&
						 object__traits(known->object)->has_file))) {
		known->failure = FAILURE_ARCHITECTURE;
		error__format(&error, "%s: %s; %s", object__path(known->object),
			      failure__text(known->failure)->cause,
			      failure__text(known->failure)->remedy);
		known->detail = type_registry__intern(engine->registry, error.message);
	}
	if (object__traits(known->object)->kind == OBJECT_KERNEL &&
	    object__traits(known->object)->has_file && !engine->kernel_btf.object)
		engine->kernel_btf.object = known->object;
	if (known->failure == FAILURE_NO_DEBUG_INFO && object__traits(known->object)->has_file)
		return open_btf(engine, known);
	if (known->failure)
		return;
	known->program = debug_program__open(known->object, engine->batch.nr_workers, &error);
	if (!known->program) {
		known->failure = FAILURE_BAD_DEBUG_INFO;
		known->detail = type_registry__intern(engine->registry, error.message);
	}
}

static struct known_object *know(struct type_engine *engine, struct object *object)
{
	struct known_object *known = u64map__get_pointer(&engine->by_object, (uintptr_t)object);

	if (known)
		return known;
	known = arena__new(&engine->arena, struct known_object);
	known->object = object;
	known->rank = engine->objects.len;
	if (object)
		open_debug_info(engine, known);
	else
		known->failure = FAILURE_NO_OBJECT;
	for (unsigned int i = 0; known->program && i < engine->batch.nr_workers; i++)
		debug_program__reader(known->program, i)->object_rank =
			MIN(known->rank, UINT16_MAX);
	u64map__set_pointer(&engine->by_object, (uintptr_t)object, known);
	known->traced = (struct traced_object){ known->program,
						known->program ? call_sites__create(object) : NULL,
						known->failure };
	u64map__set_pointer(&engine->traced_objects, (uintptr_t)object, &known->traced);
	vec__push(&engine->batch.objects, (struct batch_object){ object, known->program });
	return *vec__push(&engine->objects, known);
}

static struct typed_access object_failure(const struct known_object *known, u64 address)
{
	/* With no object the address is a run-time one, and the kernel has the upper half. */
	bool in_kernel = !known->object && (s64)address < 0;

	return (struct typed_access){ .type = data_type__pseudo(PSEUDO_UNKNOWN),
				      .address = address,
				      .failure = in_kernel ? FAILURE_KERNEL_NOT_MAPPED :
							     known->failure,
				      .detail = known->detail };
}

static void run_tasks(struct request *request,
		      void (*answer)(void *, struct inference *, const struct assignment *))
{
	request->engine->batch.answer = answer;
	request->engine->batch.context = request;
	batch__run(&request->engine->batch);
}

/* For tasks whose functions have mostly been analysed. If those are kept, one worker has them all.
 */
static void run_later_tasks(struct request *request,
			    void (*answer)(void *, struct inference *, const struct assignment *))
{
	struct batch *batch = &request->engine->batch;
	unsigned int nr_workers = batch->nr_workers;

	batch->nr_workers = batch->analyse ? 1 : nr_workers;
	run_tasks(request, answer);
	batch->nr_workers = nr_workers;
}

static bool is_at_entry(const struct symbol *function, u64 address)
{
	return address == function->address || address == function->address + function->local_entry;
}

/* A stripped C library names none of the variants of its routines. */
static bool may_be_routine(const struct object *object)
{
	const struct symbol *routine = object ? object__find_named(object, "memcmp") : NULL;

	return routine && !routine->is_import;
}

bool type_query__uses_caller(const struct object *object, const struct symbol *function,
			     u64 address, enum sample_skid skid)
{
	struct routine routine;

	if (!function)
		return may_be_routine(object);
	return (skid != SKID_NONE && is_at_entry(function, address)) ||
	       routine__of_function(object, function, &routine);
}

static const struct symbol *sampled_function(const struct type_query *query)
{
	return query->code.object ? object__find_function(query->code.object, query->code.address) :
				    NULL;
}

static const struct owner *find_owner(struct tracer *tracer, const struct type_query *query,
				      struct textbuf *text)
{
	return tracer__find(tracer,
			    &(struct owner_question){ query->code.address, query->callers,
						      query->skid, query->owner,
						      query->may_skip_caller },
			    text);
}

static struct inference *analyse_and_keep(void *context, const struct assignment *task)
{
	const struct request *request = context;

	return tracer__analyse(request->engine->tracers[task->worker], task->object, task->address,
			       request->engine->batch.nr_workers == 1);
}

static void answer_from_code(void *context, struct inference *infer, const struct assignment *task)
{
	struct request *request = context;
	struct typed_access *answer = &request->answers[task->query];
	const struct type_query *query = &request->queries[task->query];
	struct typed_access found;

	/* Tasks are in order of address, and so lead all over these two arrays. */
	__builtin_prefetch(&request->queries[task->next_query].skid);
	__builtin_prefetch(&request->answers[task->next_query], true);
	infer__answer(infer, task->address, query->skid, &found);
	if (task->program)
		*answer = found;
	else if (found.failure && found.storage == STORAGE_UNKNOWN)
		answer->mem_flags = found.mem_flags;
	if (found.failure && found.mem_flags && query->caller.object)
		request->arguments[task->query] = pointer__argument_at(infer, found.address);
	if (query->owner)
		answer->owner = find_owner(request->engine->tracers[task->worker], query, NULL);
}

/*
 * Workers cannot open debug info, so all that a trace may come to is opened first. A sampled
 * function is often another's caller, so from now on analyses are kept.
 */
static void prepare_trace(struct type_engine *engine, const struct call_frame *frame)
{
	engine->batch.analyse = analyse_and_keep;
	engine->function_caches.has_chains |= frame != NULL;
	for (; frame; frame = frame->in_other_object)
		know(engine, frame->object);
}

static bool has_code(const struct known_object *known)
{
	return known->program ||
	       (known->failure == FAILURE_NO_DEBUG_INFO && object__traits(known->object)->arch);
}

static void unpack_new_objects(struct request *request)
{
	struct u64map seen __cleanup(u64map__deinit) = { 0 };
	VEC(struct object *) objects = { 0 };

	for (size_t i = 0; i < request->count; i++) {
		struct object *object = request->queries[i].code.object;

		if (!object || u64map__get(&seen, (uintptr_t)object))
			continue;
		u64map__set(&seen, (uintptr_t)object, true);
		if (!u64map__get(&request->engine->by_object, (uintptr_t)object))
			vec__push(&objects, object);
	}
	if (request->engine->batch.progress)
		request->engine->batch.progress(request->engine->batch.progress_context, 0, 0);
	objects__unpack(objects.items, objects.len, request->engine->batch.nr_workers);
	vec__deinit(&objects);
}

static void answer_owner(void *context, struct inference *infer __maybe_unused,
			 const struct assignment *task)
{
	struct request *request = context;

	__builtin_prefetch(request->queries[task->next_query].callers);
	request->answers[task->query].owner =
		find_owner(request->engine->tracers[0], &request->queries[task->query], NULL);
}

/* The owners that workers had to leave, as the way to them goes through other functions. */
static void ask_other_functions(struct request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		const struct type_query *query = &request->queries[i];
		const struct known_object *known =
			query->owner && !request->answers[i].owner ?
				know(request->engine, query->code.object) :
				NULL;

		if (known && has_code(known))
			batch__add(&request->engine->batch, known->rank, query->code.address, i);
	}
	run_later_tasks(request, answer_owner);
}

static void ask_code(struct request *request)
{
	/* The kernel comes first, since the BTF of its modules builds on its own. */
	for (size_t i = 0; i < request->count && !request->engine->kernel_btf.object; i++) {
		struct object *object = request->queries[i].code.object;

		if (object && object__traits(object)->kind == OBJECT_KERNEL)
			know(request->engine, object);
	}
	vec__reserve(&request->engine->batch.tasks, request->count);
	for (size_t i = 0; i < request->count; i++) {
		const struct type_query *query = &request->queries[i];
		const struct known_object *known = know(request->engine, query->code.object);

		request->has_callers |= query->caller.object != NULL;
		request->has_data |= query->data.object != NULL;
		request->has_owners |= query->owner != 0;
		if (!known->program)
			request->answers[i] = object_failure(known, query->code.address);
		if (query->owner)
			prepare_trace(request->engine, query->callers);
		/* Even without debug info, the code shows which argument a routine goes through. */
		if (has_code(known) &&
		    (known->program || query->owner ||
		     (query->caller.object &&
		      type_query__uses_caller(known->object, sampled_function(query),
					      query->code.address, query->skid))))
			batch__add(&request->engine->batch, known->rank, query->code.address, i);
	}
	run_tasks(request, answer_from_code);
	if (request->has_owners)
		ask_other_functions(request);
}

static bool make_call_question(const struct request *request, size_t index,
			       struct call_question *question)
{
	const struct type_query *query = &request->queries[index];
	const struct typed_access *answer = &request->answers[index];
	const struct symbol *function;

	if (!answer->failure || !query->caller.object)
		return false;
	function = sampled_function(query);
	*question = (struct call_question){ query->caller.address, function ? function->name : NULL,
					    .argument = CALL_ITSELF, .is_any_routine = !function,
					    .may_skip_caller = query->may_skip_caller };
	if (function && query->skid != SKID_NONE && is_at_entry(function, query->code.address)) {
		question->is_routine =
			routine__of_function(query->code.object, function, &question->routine);
		return true;
	}
	question->argument = request->arguments[index];
	/* A routine reads a few globals of its own, such as the size of the cache. */
	return answer->mem_flags && answer->storage == STORAGE_UNKNOWN &&
	       (function ? routine__of_function(query->code.object, function, &question->routine) :
			   may_be_routine(query->code.object));
}

static void answer_from_caller(void *context, struct inference *infer,
			       const struct assignment *task)
{
	struct request *request = context;
	struct typed_access *answer = &request->answers[task->query];
	u64 *skipped = &request->skipped_callers[task->query];
	const struct owner *owner = answer->owner;
	struct call_question question;

	if (!make_call_question(request, task->query, &question))
		return;
	if (*skipped)
		question.return_address = 0;
	if (!infer__answer_call(infer, &question, answer) && !*skipped &&
	    (question.argument != CALL_ITSELF || question.may_skip_caller))
		*skipped = infer__callee_before(infer, question.return_address);
	answer->owner = owner;
}

static void ask_callers(struct request *request)
{
	u64 *skipped __autofree = xcalloc(request->count, sizeof(*skipped));
	struct call_question question;

	request->skipped_callers = skipped;
	for (size_t i = 0; i < request->count; i++) {
		struct object_address caller = request->queries[i].caller;

		if (make_call_question(request, i, &question) &&
		    (question.argument == CALL_ITSELF ?
			     has_code(know(request->engine, caller.object)) :
			     know(request->engine, caller.object)->program != NULL))
			batch__add(&request->engine->batch,
				   know(request->engine, caller.object)->rank, caller.address - 1,
				   i);
	}
	run_later_tasks(request, answer_from_caller);
	/* With no frame, as in memcpy or at an entry, a chain skips to the next caller. */
	for (size_t i = 0; i < request->count; i++) {
		if (skipped[i])
			batch__add(&request->engine->batch,
				   know(request->engine, request->queries[i].caller.object)->rank,
				   skipped[i], i);
	}
	run_later_tasks(request, answer_from_caller);
	request->skipped_callers = NULL;
}

static void answer_from_data(void *context, struct inference *infer, const struct assignment *task)
{
	struct request *request = context;

	infer__answer_global(infer, request->queries[task->query].data.address,
			     &request->answers[task->query]);
}

/* A scalar such as `char` is what is left when code handles an object of any type. */
bool typed_access__uses_data_address(const struct typed_access *answer)
{
	return answer->failure || (!answer->type->is_pseudo && answer->type->nr_members == 1);
}

static bool data_address_may_help(const struct type_query *query, const struct typed_access *answer)
{
	return query->data.object && typed_access__uses_data_address(answer) &&
	       object__find_variable(query->data.object, query->data.address);
}

static void ask_data(struct request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		const struct type_query *query = &request->queries[i];
		const struct known_object *known =
			data_address_may_help(query, &request->answers[i]) ?
				know(request->engine, query->data.object) :
				NULL;

		/* The sampled function's unit is the likeliest to describe the variable. */
		if (known && known->program)
			batch__add(&request->engine->batch, known->rank,
				   query->data.object == query->code.object ? query->code.address :
									      0,
				   i);
	}
	run_later_tasks(request, answer_from_data);
}

/* These have only a name or a reason, and a stream of samples asks for them again and again. */
static const struct owner *keep_owner(struct type_engine *engine, const struct owner *owner)
{
	u64 key = owner->failure ? (uintptr_t)owner->failure : (uintptr_t)owner->name;

	if (!u64map__get(&engine->plain_owners, key))
		u64map__set_pointer(&engine->plain_owners, key,
				    arena__copy(&engine->arena, owner, sizeof(*owner)));
	return u64map__get_pointer(&engine->plain_owners, key);
}

/* Give an owner to what has no code to follow, and to what only a caller or an address explains. */
static void complete_owners(struct request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		struct typed_access *answer = &request->answers[i];
		struct object_address data = request->queries[i].data;
		struct owner owner;

		if (!request->queries[i].owner || (answer->owner && !answer->owner->failure))
			continue;
		if (answer->evidence == EVIDENCE_DATA_ADDRESS) {
			owner = owner__none(object__symbol_name(
				data.object, object__find_variable(data.object, data.address)));
			owner.kind = OWNER_VARIABLE;
		} else if (answer->type->is_pseudo && !answer->failure) {
			owner = owner__none(answer->type->name);
		} else if (!answer->owner) {
			owner = owner__unknown(failure__text(answer->failure));
		} else {
			continue;
		}
		answer->owner = keep_owner(request->engine, &owner);
	}
}

void type_engine__resolve(struct type_engine *engine, const struct type_query *queries,
			  size_t nr_queries, struct typed_access *answers)
{
	u8 *arguments __autofree = xcalloc(nr_queries, sizeof(*arguments));
	struct request request = { engine, queries, answers, .count = nr_queries,
				   .arguments = arguments };

	unpack_new_objects(&request);
	ask_code(&request);
	if (request.has_callers)
		ask_callers(&request);
	if (request.has_data)
		ask_data(&request);
	if (request.has_owners)
		complete_owners(&request);
}

static struct inference *analyse_here(struct type_engine *engine, const struct known_object *known,
				      u64 address)
{
	if (engine->batch.analyse)
		return tracer__analyse(engine->tracers[0], known->object, address, true);
	infer__analyse(engine->batch.workers[0], known->object,
		       known->program ? debug_program__reader(known->program, 0) : NULL, address);
	return engine->batch.workers[0];
}

/*
 * A stream of samples comes back to a function again and again, so all of it is answered at once.
 */
static void keep_answers(struct type_engine *engine, struct known_object *known, u64 address,
			 enum sample_skid skid)
{
	struct inference *infer = analyse_here(engine, known, address);
	u64 next = 0;

	for (bool more = true; more; address = next++) {
		struct typed_access *answer = arena__new(&engine->arena, struct typed_access);

		infer__answer(infer, address, skid, answer);
		u64map__set_pointer(&known->answers[skid], address, answer);
		more = infer__next_insn(infer, &next);
	}
}

void type_engine__resolve_one(struct type_engine *engine, const struct type_query *query,
			      struct typed_access *answer)
{
	struct known_object *known = know(engine, query->code.object);
	u8 argument = NO_ARGUMENT;
	struct request request = { engine, query, answer, .count = 1, .arguments = &argument };
	struct u64map *answers = &known->answers[query->skid];

	if (known->program) {
		if (!u64map__get(answers, query->code.address))
			keep_answers(engine, known, query->code.address, query->skid);
		*answer = *(const struct typed_access *)u64map__get_pointer(answers,
									    query->code.address);
	}
	/* What depends on the callers cannot be kept for the address. */
	if (!known->program || query->owner || (answer->failure && query->caller.object))
		ask_code(&request);
	if (query->caller.object)
		ask_callers(&request);
	if (query->data.object)
		ask_data(&request);
	complete_owners(&request);
}

struct function_accesses type_engine__function(struct type_engine *engine,
					       struct object_address code)
{
	struct known_object *known = know(engine, code.object);
	const struct symbol *symbol =
		known->program ? object__find_function(code.object, code.address) : NULL;
	u64 key = symbol ? symbol->address : code.address;
	struct function_accesses *accesses = u64map__get_pointer(&known->functions, key);
	VEC(struct typed_access) found = { 0 };
	struct typed_access answer;
	struct inference *infer;

	if (accesses || !known->program)
		return accesses ? *accesses : (struct function_accesses){ 0 };
	infer = analyse_here(engine, known, code.address);
	for (u64 address = 0; infer__next_insn(infer, &address); address++) {
		infer__answer(infer, address, SKID_NONE, &answer);
		if (answer.mem_flags)
			vec__push(&found, answer);
	}
	accesses = arena__new(&engine->arena, struct function_accesses);
	accesses->items = arena__copy(&engine->arena, found.items, found.len * sizeof(answer));
	accesses->len = found.len;
	vec__deinit(&found);
	u64map__set_pointer(&known->functions, key, accesses);
	return *accesses;
}

static void explain_type(struct type_engine *engine, const struct type_query *query,
			 struct textbuf *text)
{
	struct known_object *known = know(engine, query->code.object);
	struct typed_access answer = object_failure(known, query->code.address), from_code;

	if (known->program)
		infer__explain(analyse_here(engine, known, query->code.address),
			       query->code.address, query->skid, text);
	else
		typed_access__explain_failure(&answer, text);
	if (!query->caller.object && !query->data.object)
		return;
	type_engine__resolve_one(engine,
				 &(struct type_query){ .code = query->code, .skid = query->skid },
				 &from_code);
	type_engine__resolve_one(engine, query, &answer);
	if (answer.type != from_code.type) {
		textbuf__printf(text, "  but %s: ",
				evidence__text(answer.evidence == EVIDENCE_DATA_ADDRESS ?
						       EVIDENCE_DATA_ADDRESS :
						       EVIDENCE_CALLER)
					->description);
		typed_access__explain_answer(&answer, text);
	}
}

void type_engine__explain(struct type_engine *engine, const struct type_query *query,
			  struct textbuf *text)
{
	struct known_object *known = know(engine, query->code.object);

	explain_type(engine, query, text);
	if (!query->owner || !has_code(known))
		return;
	prepare_trace(engine, query->callers);
	analyse_here(engine, known, query->code.address);
	find_owner(engine->tracers[0], query, text);
}

const char *type_engine__find_declaration(struct type_engine *engine, const struct data_type *type,
					  unsigned int *line)
{
	return type_registry__find_declaration(engine->registry, type, line);
}

const struct owner_rules *type_engine__owner_rules(const struct type_engine *engine)
{
	return &engine->owner_rules;
}

const char *type_engine__next_btf_object(const struct type_engine *engine, size_t *position)
{
	while (engine && *position < engine->objects.len) {
		const struct known_object *known = engine->objects.items[(*position)++];

		if (known->is_from_btf)
			return basename(object__path(known->object));
	}
	return NULL;
}
