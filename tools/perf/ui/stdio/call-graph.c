// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/call-graph.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "util/short-names.h"

#define MARGIN "            "
#define BRANCH_INDENT "          "
#define TRUNK "---"
#define TRUNK_INDENT "   "
#define FLAT_VALUE_MARGIN "           "
#define FLAT_FRAME_MARGIN "                "

struct graph_printer {
	const struct call_graph_options *options;
	const struct table_style *style;
	struct table_line *line;
	FILE *out;
	u64 total_period;
	bool short_names;
	struct textbuf margin; /* with a "|" for each branch that goes on below */
};

static void print_value(const struct graph_printer *printer, struct call_weight weight, u64 whole)
{
	const struct palette *palette = printer->style->palette;
	double percent = percent_of(weight.period, whole);

	if (printer->options->value == CALL_VALUE_PERCENT)
		fprintf(printer->out, "%s%.2f%%%s", palette__for_percent(palette, percent), percent,
			palette->reset);
	else
		fprintf(printer->out, "%" PRIu64,
			printer->options->value == CALL_VALUE_COUNT ? weight.samples :
								      weight.period);
}

static bool is_fractal(const struct graph_printer *printer)
{
	return printer->options->style == CALL_GRAPH_FRACTAL;
}

static struct call_weight weight_below(const struct call_node *node)
{
	return (struct call_weight){ node->total.samples - node->self.samples,
				     node->total.period - node->self.period };
}

static u64 least_period(const struct graph_printer *printer)
{
	return (u64)((double)printer->total_period * printer->options->threshold / 100);
}

static size_t print_limit(const struct graph_printer *printer)
{
	return printer->options->print_limit ? printer->options->print_limit : SIZE_MAX;
}

static u32 count_branches(const struct graph_printer *printer, const struct call_node *node)
{
	double share = (double)weight_below(node).period * printer->options->threshold / 100;
	u64 least = is_fractal(printer) ? (u64)ceil(share) : least_period(printer);
	u32 count = 0;

	while (count < node->nr_children && node->children[count]->total.period >= least)
		count++;
	return count;
}

/* The one frame that follows on every path through `node`, or NULL. */
static const struct call_node *only_successor(const struct call_node *node)
{
	return node->nr_children == 1 && !node->self.samples ? node->children[0] : NULL;
}

static void print_branches(struct graph_printer *printer, const struct call_node *node, u64 whole);

/* Finish the line with the name of `node`, then print all below it with `indent` added. */
static void print_run(struct graph_printer *printer, const struct call_node *node,
		      const char *indent)
{
	size_t outer = printer->margin.len;
	bool is_trunk = !strcmp(indent, TRUNK_INDENT);

	textbuf__add(&printer->margin, indent);
	fprintf(printer->out, "%s\n", node->name);
	while (only_successor(node)) {
		node = only_successor(node);
		fprintf(printer->out, "%s%s\n", printer->margin.items, node->name);
	}
	print_branches(printer, node, is_trunk ? node->total.period : weight_below(node).period);
	textbuf__truncate(&printer->margin, outer);
}

/* `whole` is what a fractal's shares are of. */
static void print_branches(struct graph_printer *printer, const struct call_node *node, u64 whole)
{
	struct call_weight rest = { weight_below(node).samples, whole };
	u32 count = count_branches(printer, node);

	if (!is_fractal(printer))
		whole = printer->total_period;
	for (u32 i = 0; i < MIN(count, print_limit(printer)); i++) {
		const struct call_node *child = node->children[i];
		bool is_last;

		rest.samples -= child->total.samples;
		rest.period -= child->total.period;
		is_last = i + 1 == count && !(is_fractal(printer) && rest.period);
		fprintf(printer->out, "%s|" BRANCH_INDENT "\n%s%c--", printer->margin.items,
			printer->margin.items, is_last ? ' ' : '|');
		print_value(printer, child->total, whole);
		fputs("--", printer->out);
		print_run(printer, child, is_last ? " " BRANCH_INDENT : "|" BRANCH_INDENT);
	}
	if (is_fractal(printer) && count && rest.period) {
		fprintf(printer->out, "%s --", printer->margin.items);
		print_value(printer, rest, whole);
		fputs("--[...]\n", printer->out);
	}
}

/* `row_symbol`, if not NULL, begins the row just above, and need not be said again. */
static void print_tree(struct graph_printer *printer, const struct call_node *root, u64 row_period,
		       const char *row_symbol)
{
	const struct call_node *trunk;

	if (!count_branches(printer, root))
		return;
	trunk = root->children[0];
	textbuf__add(&printer->margin, MARGIN);
	if (trunk->total.period != row_period) {
		print_branches(printer, root, row_period);
	} else if (row_symbol && trunk->place->symbol_name == row_symbol &&
		   !only_successor(trunk)) {
		if (!count_branches(printer, trunk))
			return;
		print_branches(printer, trunk, row_period);
	} else {
		if (row_symbol && trunk->place->symbol_name == row_symbol)
			trunk = only_successor(trunk);
		fputs(MARGIN "|\n" MARGIN TRUNK, printer->out);
		print_run(printer, trunk, TRUNK_INDENT);
	}
	fputc('\n', printer->out);
}

static void add_path(const struct graph_printer *printer, const struct call_node *node)
{
	const char *separator = printer->style->separator ? printer->style->separator : ";";
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };

	if (node->parent->name)
		add_path(printer, node->parent);
	if (printer->options->style == CALL_GRAPH_FLAT)
		textbuf__add(&printer->line->text, "\n" FLAT_FRAME_MARGIN);
	else
		textbuf__add(&printer->line->text, node->parent->name ? separator : " ");
	/* The filter comes too late: under -t, the commas of a template will have become dots. */
	textbuf__add(&name, node->name);
	if (printer->short_names)
		short_names__apply(&name, 0);
	table_line__add_name(printer->line, textbuf__text(&name), 0);
}

static void print_paths(const struct graph_printer *printer, const struct call_graph *graph)
{
	bool is_flat = printer->options->style == CALL_GRAPH_FLAT;

	for (size_t i = 0; i < MIN(graph->path_ends.len, print_limit(printer)); i++) {
		const struct call_node *end = graph->path_ends.items[i];

		if (end->self.period < least_period(printer))
			break;
		fputs(is_flat ? FLAT_VALUE_MARGIN : "", printer->out);
		print_value(printer, end->self, printer->total_period);
		add_path(printer, end);
		textbuf__add(&printer->line->text, is_flat ? "\n" : "");
		table_line__print(printer->line);
	}
}

static const char *leading_symbol(const struct report_view *view, const struct report_row *row)
{
	const struct report_format *format = view->format;

	return report_format__find_key(format, "symbol") == 0 && !format->is_hierarchy ?
		       row->source.code->symbol_name :
		       NULL;
}

void call_graph__print(const struct report_view *view, const struct report_table *table,
		       const struct report_row *row, const struct call_graph_options *options,
		       struct table_line *line)
{
	struct graph_printer printer = {
		.options = options,
		.style = line->style,
		.line = line,
		.short_names = view->options.short_names,
		.out = line->out,
		.total_period = report_view__total(view, table, 0)->period,
	};
	u64 row_period = row->counts[0].children_period;
	struct call_graph graph;

	/*
	 * Most rows are too light for any branch, and building their graphs would take the longest.
	 */
	if (options->style == CALL_GRAPH_NONE ||
	    (!is_fractal(&printer) && row_period < least_period(&printer)))
		return;
	call_graph__init(&graph, row->source.profile, row->items, 0, options,
			 is_fractal(&printer) ? 0 : least_period(&printer));
	if (options->style == CALL_GRAPH_FLAT || options->style == CALL_GRAPH_FOLDED)
		print_paths(&printer, &graph);
	else
		print_tree(&printer, graph.root, row_period, leading_symbol(view, row));
	call_graph__deinit(&graph);
	textbuf__deinit(&printer.margin);
}
