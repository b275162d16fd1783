// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/source-scope.h"

#include <string.h>

#include "util/advice/obstacles.h"

/* As a backtrace lists them: at least one, and the innermost first. */
static source_frames frames_at(struct profile *profile, struct object_address code)
{
	source_frames frames = { 0 };
	struct source_line line = { 0 };

	if (code.object && source_lines__find(&profile->lines, code.object, code.address, &line))
		source_lines__find_inlined(&profile->lines, code.object, code.address, &frames);
	if (!frames.len)
		vec__push(&frames, (struct source_frame){ .line = line });
	return frames;
}

static const struct source_frame *at_depth(const source_frames *frames, u32 depth)
{
	return &frames->items[frames->len - 1 - depth];
}

static bool is_own(const struct profile *profile, struct source_line line)
{
	const struct owner_rules *rules = type_engine__owner_rules(profile->engine);

	return line.number &&
	       (path__has_part(line.path, rules->own) ||
		!(path__has_part(line.path, rules->library) || obstacles__is_foreign(line.path)));
}

/* How deep, up to `limit`, two pieces of code are in the same inlined calls. */
static u32 shared_depth(const source_frames *a, const source_frames *b, u32 limit)
{
	u32 depth = 0;

	while (depth < limit && depth + 1 < MIN(a->len, b->len) &&
	       at_depth(a, depth)->line.number == at_depth(b, depth)->line.number &&
	       !strcmp(at_depth(a, depth + 1)->inlined->name,
		       at_depth(b, depth + 1)->inlined->name))
		depth++;
	return depth;
}

static bool leaves_loop(const struct cfg *cfg, const struct block *block, u32 loop)
{
	if (block->rank == NO_INDEX || !cfg__is_in_loop(cfg, block->last, loop))
		return false;
	for_each_edge(next, block->successors) {
		if (!cfg__is_in_loop(cfg, cfg->blocks[*next].first, loop))
			return true;
	}
	return false;
}

/* A container's loop that frees its elements has no body in the program's source. */
static bool destroys(const char *function)
{
	return strcasestr(function, "destr") || strstr(function, "drop_in_place");
}

/* The function that has the body and all ways out has the loop, and the first way out is its test.
 */
struct loop_scope loop_scope__find(struct profile *profile, const struct flow *flow, u32 loop,
				   u32 insn)
{
	struct object_address code = { flow->code.object, flow->code.insns.items[insn].address };
	struct loop_scope scope = { .code = code };
	source_frames body = frames_at(profile, code);
	VEC(source_frames) exits = { 0 };
	bool is_hidden = false;

	scope.depth = body.len - 1;
	for (u32 block = 0; block < flow->cfg.nr_blocks; block++) {
		if (!leaves_loop(&flow->cfg, &flow->cfg.blocks[block], loop))
			continue;
		code.address = flow->code.insns.items[flow->cfg.blocks[block].last].address;
		scope.depth = shared_depth(&body, vec__push(&exits, frames_at(profile, code)),
					   scope.depth);
	}
	/* An iterator's or an algorithm's loop is the library's: the line that calls it stands in.
	 */
	for (; scope.depth && !is_own(profile, at_depth(&body, scope.depth)->line); scope.depth--)
		is_hidden |= destroys(at_depth(&body, scope.depth)->inlined->name);
	vec__push(&exits, body);
	vec__for_each(exit, &exits) {
		struct source_line line = at_depth(exit, scope.depth)->line;

		if (!is_hidden && is_own(profile, line) &&
		    (!scope.line.number || line.number < scope.line.number))
			scope.line = line;
		vec__deinit(exit);
	}
	vec__deinit(&exits);
	return scope;
}

struct source_line loop_scope__line_of(const struct loop_scope *scope, struct profile *profile,
				       struct object_address code, const char **callee)
{
	source_frames frames = frames_at(profile, code), own = frames_at(profile, scope->code);
	struct source_line line = { 0 };

	*callee = NULL;
	if (object__find_function(code.object, code.address) ==
		    object__find_function(scope->code.object, scope->code.address) &&
	    shared_depth(&frames, &own, scope->depth) == scope->depth &&
	    at_depth(&frames, scope->depth)->line.path == scope->line.path) {
		line = at_depth(&frames, scope->depth)->line;
		if (scope->depth + 1 < frames.len)
			*callee = at_depth(&frames, scope->depth + 1)->inlined->name;
	}
	vec__deinit(&own);
	vec__deinit(&frames);
	return line;
}

struct source_line profile__own_line(struct profile *profile, struct object_address code)
{
	source_frames frames = frames_at(profile, code);
	struct source_line line = { 0 };

	vec__for_each(frame, &frames) {
		if (!line.number && is_own(profile, frame->line))
			line = frame->line;
	}
	vec__deinit(&frames);
	return line;
}

bool profile__is_in_library_table(struct profile *profile, struct object_address code)
{
	static const char *const paths[] = { "/bits/hashtable", "/__hash_table", "/hashbrown-",
					     "/src/runtime/" };
	source_frames frames = frames_at(profile, code);
	bool is_in = false;

	vec__for_each(frame, &frames) {
		for (size_t index = 0; frame->line.number && index < ARRAY_SIZE(paths); index++)
			is_in |= strstr(frame->line.path, paths[index]) != NULL;
	}
	vec__deinit(&frames);
	return is_in;
}

enum data_language profile__language_at(struct profile *profile, struct object_address code)
{
	source_frames frames = frames_at(profile, code);
	const char *ending = strrchr(at_depth(&frames, 0)->line.name ?: "", '.') ?: "";

	vec__deinit(&frames);
	return !strcmp(ending, ".go") ? LANGUAGE_GO :
	       !strcmp(ending, ".rs") ? LANGUAGE_RUST :
					LANGUAGE_C;
}
