/* SPDX-License-Identifier: GPL-2.0-only */
/* The call paths that reach one row of a report, as a tree. */
#ifndef UTIL_PROFILE_CALL_GRAPH_H
#define UTIL_PROFILE_CALL_GRAPH_H

#include "util/profile/profile.h"

enum call_graph_style {
	CALL_GRAPH_NONE,
	CALL_GRAPH_GRAPH,   /* a tree with shares of the whole profile */
	CALL_GRAPH_FRACTAL, /* a tree with shares of the branch above */
	CALL_GRAPH_FLAT,    /* whole paths, one frame a line */
	CALL_GRAPH_FOLDED,  /* whole paths, one a line */
};

enum call_graph_order {
	CALL_ORDER_DEFAULT,
	CALL_ORDER_CALLER, /* paths start at the outermost frame */
	CALL_ORDER_CALLEE,
};

/* What tells frames apart. */
enum call_graph_key {
	CALL_KEY_FUNCTION,
	CALL_KEY_ADDRESS,
	CALL_KEY_SOURCE_LINE,
};

enum call_graph_value {
	CALL_VALUE_PERCENT,
	CALL_VALUE_PERIOD,
	CALL_VALUE_COUNT,
};

struct call_graph_options {
	enum call_graph_style style;
	enum call_graph_order order;
	enum call_graph_key key;
	enum call_graph_value value;
	double threshold;	  /* in percent; smaller branches are left out */
	unsigned int print_limit; /* of branches at one point, or of paths; 0: none */
};

#define CALL_GRAPH_DEFAULTS                                                                        \
	((struct call_graph_options){ .style = CALL_GRAPH_GRAPH, .threshold = 0.5 })

/* Change what a -g argument names, as in "fractal,5,caller". -1 and `error` for an unknown word. */
int call_graph_options__parse(struct call_graph_options *options, const char *text,
			      struct error *error);

/* One entry's part in a row of a report. A row's items are a list. */
struct row_item {
	const struct profile_entry *entry;
	/* NULL if the row holds the sampled code; else the frame of the caller that it holds. */
	const struct profile_frame *frame;
	const struct row_item *next;
	u32 slot; /* of the entry's event in the table */
};

struct call_weight {
	u64 samples, period;
};

/* Sums over the samples whose branch history has a branch that ends or starts at a node. */
struct branch_counts {
	u64 predicted, mispredicted, aborted, cycles;
};

struct call_node {
	const char *name; /* NULL at the root */
	const struct profile_place *place;
	struct call_weight total; /* of the paths through it */
	struct call_weight self;  /* of those that end at it */
	struct branch_counts branches;
	struct call_node *parent;
	struct call_node **children; /* the heaviest first */
	u32 nr_children;
};

struct call_graph {
	struct call_node *root;
	VEC(struct call_node *) path_ends; /* the heaviest `self` first */
	struct arena arena;
};

/*
 * The tree of those of a row's `items` that are in `slot`. A node lighter than `least_period` gets
 * no children. The profile must have PROFILE_CALL_CHAIN, and outlive the graph.
 */
void call_graph__init(struct call_graph *graph, struct profile *profile,
		      const struct row_item *items, u32 slot,
		      const struct call_graph_options *options, u64 least_period);
/* Free all of its nodes. */
void call_graph__deinit(struct call_graph *graph);

#endif
