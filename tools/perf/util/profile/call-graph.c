// SPDX-License-Identifier: GPL-2.0-only
/*
 * The options of -g, and then the tree. Each entry of a row has one call chain, which becomes a
 * path from the root; chains that begin alike share their first nodes.
 */
#include "util/profile/call-graph.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "util/profile/inlined.h"

/* The words of -g, each list in the order of its enum. */
static const char *const style_words[] = { "none", "graph", "fractal", "flat", "folded", NULL };
static const char *const order_words[] = { "", "caller", "callee", NULL };
static const char *const key_words[] = { "function", "address", "srcline", NULL };
static const char *const value_words[] = { "percent", "period", "count", NULL };

/* Any beginning of a word will do, as upstream has it. */
static int find_word(const char *const *words, const char *typed)
{
	for (int i = 0; words[i]; i++) {
		if (!strncmp(words[i], typed, strlen(typed)))
			return i;
	}
	return -1;
}

static bool parse_word(struct call_graph_options *options, const char *word)
{
	if (find_word(style_words, word) >= 0)
		options->style = find_word(style_words, word);
	else if (find_word(order_words, word) >= 0)
		options->order = find_word(order_words, word);
	else if (find_word(key_words, word) >= 0)
		options->key = find_word(key_words, word);
	else if (find_word(value_words, word) >= 0)
		options->value = find_word(value_words, word);
	else
		return false;
	return true;
}

/* The first number is the threshold, and the second the print limit. */
static bool parse_number(struct call_graph_options *options, const char *word, int position)
{
	char *end;
	double number = strtod(word, &end);

	if (*end || position > 1 || number > (position ? INT_MAX : 100))
		return false;
	if (position)
		options->print_limit = (unsigned int)number;
	else
		options->threshold = number;
	return true;
}

int call_graph_options__parse(struct call_graph_options *options, const char *text,
			      struct error *error)
{
	char *words __autofree = xstrdup(text);
	int nr_numbers = 0;

	for (char *rest = words, *word; (word = strsep(&rest, ","));) {
		bool is_number = isdigit((u8)*word) || *word == '.';

		if (!strcmp(word, "branch"))
			return error__set(error, "for upstream's 'branch', give --branch-history");
		if (*word && !(is_number ? parse_number(options, word, nr_numbers++) :
					   parse_word(options, word)))
			return error__set(
				error,
				"cannot use '%s'; expected graph|fractal|flat|folded|none, a threshold in percent, a print limit, caller|callee, function|address|srcline or percent|period|count",
				word);
	}
	return 0;
}

struct path_step {
	const struct profile_place *place;
	bool is_return_address;
};

/* An entry's call chain, on its way into the tree. */
struct path {
	const struct profile_entry *entry;
	struct call_node *node; /* that it has reached */
	size_t next;		/* in the builder's `frames` */
	size_t nr_left;
};

/* What tells a node from all others. */
struct node_key {
	const struct call_node *parent;
	const char *name, *dso_name;
	u64 address;
};

struct keyed_node {
	struct node_key key;
	struct call_node *node;
};

struct graph_builder {
	struct call_graph *graph;
	struct profile *profile;
	const struct call_graph_options *options;
	VEC(struct keyed_node) nodes;
	struct hash_index index;
	VEC(struct path) paths;
	VEC(const struct profile_frame *) frames; /* of each path, the innermost first */
	struct node_key wanted;
};

static const char *source_line_of(struct graph_builder *builder, struct path_step step)
{
	/* A return address may be on the line after its call. */
	struct object_address code = { step.place->object,
				       step.place->address - step.is_return_address };

	return step.place->source_line ?: profile__source_line(builder->profile, code);
}

static struct node_key key_of(struct graph_builder *builder, const struct call_node *parent,
			      struct path_step step)
{
	const struct profile_place *place = step.place;
	struct node_key key = { parent, place->symbol_name, place->dso_name, place->address };

	if (place->symbol && builder->options->key == CALL_KEY_FUNCTION) {
		key.address = place->symbol->address;
	} else if (place->symbol && builder->options->key == CALL_KEY_SOURCE_LINE) {
		const char *line = source_line_of(builder, step);

		key.address = line ? (uintptr_t)line : place->address;
	}
	return key;
}

static const char *name_of(struct graph_builder *builder, struct path_step step)
{
	const struct profile_place *place = step.place;
	struct arena *arena = &builder->graph->arena;
	const char *line;

	if (!place->symbol)
		return arena__printf(arena, "%#" PRIx64, place->runtime_address);
	if (builder->options->key == CALL_KEY_FUNCTION)
		return place->symbol_name;
	line = source_line_of(builder, step);
	if (line && place->is_inlined)
		return arena__printf(arena, "%.*s %s" INLINED_SUFFIX,
				     (int)(strlen(place->symbol_name) - strlen(INLINED_SUFFIX)),
				     place->symbol_name, line);
	if (line)
		return arena__printf(arena, "%s %s", place->symbol_name, line);
	return arena__printf(arena, "%s +%" PRIu64, place->symbol_name,
			     place->address - place->symbol->address);
}

static bool is_wanted_node(const void *context, u32 id)
{
	const struct graph_builder *builder = context;

	return !memcmp(&builder->nodes.items[id].key, &builder->wanted, sizeof(builder->wanted));
}

static struct call_node *find_child(struct graph_builder *builder, struct call_node *parent,
				    struct path_step step)
{
	struct call_node *node;
	u64 hash;
	u32 id;

	builder->wanted = key_of(builder, parent, step);
	hash = hash__add(hash__add(0, (uintptr_t)parent), builder->wanted.address);
	id = hash_index__find(&builder->index, hash, is_wanted_node, builder);
	if (id != HASH_INDEX_NONE)
		return builder->nodes.items[id].node;
	node = arena__new(&builder->graph->arena, struct call_node);
	*node = (struct call_node){ name_of(builder, step), step.place, .parent = parent };
	parent->nr_children++;
	hash_index__add(&builder->index, hash, builder->nodes.len);
	vec__push(&builder->nodes, (struct keyed_node){ builder->wanted, node });
	return node;
}

/* A caller's row shows the part of the chain that lies ahead of it in the chosen order. */
static void gather_path(struct graph_builder *builder, const struct row_item *item)
{
	bool from_callee = builder->options->order == CALL_ORDER_CALLEE;
	const struct profile_frame *frame =
		from_callee && item->frame ? item->frame : item->entry->details->chain;
	struct path path = { item->entry, builder->graph->root, builder->frames.len, 0 };

	for (; frame; frame = frame->caller) {
		vec__push(&builder->frames, frame);
		path.nr_left++;
		if (!from_callee && frame == item->frame)
			break;
	}
	if (!path.nr_left)
		return;
	if (!from_callee)
		path.next += path.nr_left - 1;
	vec__push(&builder->paths, path);
}

static void add_weight(struct call_weight *weight, const struct sample_counts *counts)
{
	weight->samples += counts->samples;
	weight->period += counts->period;
}

static void add_branch(struct branch_counts *counts, struct frame_branch branch, u64 samples)
{
	counts->predicted += branch.predicted * samples;
	counts->mispredicted += branch.mispredicted * samples;
	counts->aborted += branch.aborted * samples;
	counts->cycles += branch.cycles * samples;
}

/* "main +4 (predicted:77.1% cycles:3)" */
static void name_branch_counts(struct call_graph *graph, struct call_node *node)
{
	const struct branch_counts *counts = &node->branches;
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	if (counts->mispredicted)
		textbuf__printf(
			&text, " predicted:%.1f%%",
			percent_of(counts->predicted, counts->predicted + counts->mispredicted));
	if (counts->aborted)
		textbuf__printf(&text, " abort:%.1f%%",
				percent_of(counts->aborted, node->total.samples));
	if (counts->cycles >= node->total.samples)
		textbuf__printf(&text, " cycles:%" PRIu64, counts->cycles / node->total.samples);
	if (text.len)
		node->name = arena__printf(&graph->arena, "%s (%s)", node->name, text.items + 1);
}

static void advance_path(struct graph_builder *builder, struct path *path)
{
	const struct profile_frame *frame = builder->frames.items[path->next];
	const struct sample_counts *counts = &path->entry->counts;
	struct path_step step = { frame->place, frame != path->entry->details->chain &&
							!frame->branch.is_branch };
	struct call_node *node = find_child(builder, path->node, step);

	add_branch(&node->branches, frame->branch, counts->samples);
	add_weight(&node->total, counts);
	path->node = node;
	path->next += builder->options->order == CALL_ORDER_CALLEE ? 1 : -1;
	if (--path->nr_left)
		return;
	if (!node->self.samples)
		vec__push(&builder->graph->path_ends, node);
	add_weight(&node->self, counts);
}

/*
 * Grow the tree a level at a time, so that a branch is dropped once it is known to be light. With
 * the chains main>a>x (90%), main>a>y (9.9%) and main>b>z (0.1%), the second round gives `b` its
 * whole weight, which is under the threshold, so `z` and all below it are never made.
 */
static void follow_paths(struct graph_builder *builder, u64 least_period)
{
	vec__for_each(path, &builder->paths)
		add_weight(&builder->graph->root->total, &path->entry->counts);
	while (builder->paths.len) {
		size_t nr_kept = 0;

		vec__for_each(path, &builder->paths)
			advance_path(builder, path);
		vec__for_each(path, &builder->paths) {
			if (path->nr_left && path->node->total.period >= least_period)
				builder->paths.items[nr_kept++] = *path;
		}
		builder->paths.len = nr_kept;
	}
}

static int compare_names(const struct call_node *a, const struct call_node *b)
{
	int order = 0;

	for (; !order && a->name && b->name; a = a->parent, b = b->parent)
		order = strcmp(a->name, b->name);
	return order ? order : COMPARE(!b->name, !a->name);
}

static int compare_totals(const void *left, const void *right)
{
	const struct call_node *a = *(struct call_node *const *)left;
	const struct call_node *b = *(struct call_node *const *)right;

	return a->total.period != b->total.period ? COMPARE(b->total.period, a->total.period) :
						    compare_names(a, b);
}

static int compare_selves(const void *left, const void *right)
{
	const struct call_node *a = *(struct call_node *const *)left;
	const struct call_node *b = *(struct call_node *const *)right;

	return a->self.period != b->self.period ? COMPARE(b->self.period, a->self.period) :
						  compare_names(a, b);
}

static void sort_children(struct call_node *node)
{
	if (node->nr_children > 1)
		qsort(node->children, node->nr_children, sizeof(struct call_node *),
		      compare_totals);
}

static void link_children(struct graph_builder *builder)
{
	vec__for_each(each, &builder->nodes) {
		struct call_node *parent = each->node->parent;

		if (!parent->children) {
			parent->children = arena__array(&builder->graph->arena, struct call_node *,
							parent->nr_children);
			parent->nr_children = 0;
		}
		parent->children[parent->nr_children++] = each->node;
	}
	sort_children(builder->graph->root);
	vec__for_each(each, &builder->nodes)
		sort_children(each->node);
}

void call_graph__init(struct call_graph *graph, struct profile *profile,
		      const struct row_item *items, u32 slot,
		      const struct call_graph_options *options, u64 least_period)
{
	struct graph_builder builder = { .graph = graph, .profile = profile, .options = options };

	*graph = (struct call_graph){ 0 };
	graph->root = arena__new(&graph->arena, struct call_node);
	for (const struct row_item *item = items; item; item = item->next) {
		if (item->slot == slot)
			gather_path(&builder, item);
	}
	follow_paths(&builder, least_period);
	vec__for_each(each, &builder.nodes)
		name_branch_counts(graph, each->node);
	link_children(&builder);
	vec__sort(&graph->path_ends, compare_selves);
	vec__deinit(&builder.nodes);
	hash_index__deinit(&builder.index);
	vec__deinit(&builder.paths);
	vec__deinit(&builder.frames);
}

void call_graph__deinit(struct call_graph *graph)
{
	vec__deinit(&graph->path_ends);
	arena__deinit(&graph->arena);
}
