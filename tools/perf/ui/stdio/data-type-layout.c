// SPDX-License-Identifier: GPL-2.0-only
/* --layout: the member tree with its cache lines and holes, and the code behind each hot field. */
#include <inttypes.h>

#include "ui/guess-text.h"
#include "ui/stdio/data-type.h"
#include "util/view/access-pattern.h"
#include "util/view/footprint.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

static void print_remark(const struct type_printer *printer, u32 depth, const char *color,
			 const struct textbuf *text)
{
	type_printer__skip_to_field(printer, depth);
	fprintf(printer->out, "%s/* %s */%s\n", color, textbuf__text(text),
		*color ? printer->palette->reset : "");
}

static void print_spots(const struct type_printer *printer, const struct viewed_type *viewed,
			const struct layout_row *row, enum hot_spot_kind kind)
{
	struct hot_spots spots = type_view__hot_spots(printer->view, viewed, row->member, kind);
	size_t nr_listed = hot_spots__count_notable(spots, viewed);

	if (!nr_listed)
		return;
	type_printer__skip_to_field(printer, row->depth + 1);
	fputs(kind == HOT_FUNCTIONS ? "in " : "at ", printer->out);
	for (size_t index = 0; index < nr_listed; index++)
		fprintf(printer->out, "%s%s %.2f%%", index ? ", " : "", spots.items[index].name,
			viewed_type__share(viewed, &spots.items[index].tally));
	if (spots.len > nr_listed)
		fprintf(printer->out, " and %zu more", spots.len - nr_listed);
	fputc('\n', printer->out);
}

static void print_patterns(const struct type_printer *printer, const struct viewed_type *viewed,
			   const struct layout_row *row)
{
	struct hot_spots spots =
		type_view__hot_spots(printer->view, viewed, row->member, HOT_INSTRUCTIONS);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	for (size_t index = 0; index < hot_spots__count_notable(spots, viewed); index++) {
		struct access_pattern pattern =
			access_site__pattern(printer->view, spots.items[index].site);

		if (pattern.kind == PATTERN_UNKNOWN)
			continue;
		textbuf__truncate(&text, 0);
		access_pattern__describe(&pattern, &text);
		type_printer__skip_to_field(printer, row->depth + 1);
		fprintf(printer->out, "by %s %.2f%%: %s\n", spots.items[index].name,
			viewed_type__share(viewed, &spots.items[index].tally),
			textbuf__text(&text));
	}
}

static void print_behind(const struct type_printer *printer, const struct viewed_type *viewed,
			 const struct layout_row *row)
{
	const struct viewed_owner *owner =
		owner_view__behind(printer->owners, viewed->type, row->member);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct footprint footprint;

	if (!owner)
		return;
	owner_view__describe_behind(printer->owners, owner, &text);
	type_printer__skip_to_field(printer, row->depth + 1);
	fprintf(printer->out, "behind it: %" PRIu64 " samples, %.2f%% of the profile, in %s\n",
		type_view__sum(printer->view, &owner->behind).all.samples,
		owner_view__share(printer->owners, &owner->behind), textbuf__text(&text));
	if (!footprint__of_owner(&footprint, printer->view, owner))
		return;
	textbuf__truncate(&text, 0);
	footprint__describe(&footprint, printer->view->profile, &text);
	type_printer__skip_to_field(printer, row->depth + 1);
	fprintf(printer->out, "footprint: %s\n", textbuf__text(&text));
}

/* In decimal. What does not fill whole bytes is BYTE:BIT. */
static void print_position(u64 bits, bool with_bits, FILE *out)
{
	if (with_bits || bits % CHAR_BIT)
		fprintf(out, " %8" PRIu64 ":%" PRIu64, bits / CHAR_BIT, bits % CHAR_BIT);
	else
		fprintf(out, " %10" PRIu64, bits / CHAR_BIT);
}

static void print_columns(const struct type_printer *printer, const struct viewed_type *viewed,
			  const struct layout_row *row, const struct tally *tally)
{
	bool is_bit_field = row->kind == ROW_MEMBER && viewed->type->members[row->member].bit_size;

	type_printer__print_counts(printer, viewed, tally);
	print_position(row->first_bit, is_bit_field, printer->out);
	print_position(row->nr_bits, is_bit_field, printer->out);
	fprintf(printer->out, "  %*s", (int)row->depth * TYPE_TEXT_INDENT, "");
}

static void print_member(const struct type_printer *printer, const struct viewed_type *viewed,
			 const struct layout_row *row)
{
	const struct viewed_member *counted = &viewed->members[row->member];
	const struct access_counts sum = type_view__sum(printer->view, &counted->tally);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	print_columns(printer, viewed, row, &counted->tally);
	data_type__describe_member(viewed->type, row->member, &text);
	textbuf__add(&text, row->kind == ROW_OPEN ? " {" : ";");
	guesses__add_share(&sum.all, " /* ", " */", &text);
	fputs(textbuf__text(&text), printer->out);
	if (data_member__straddles(&viewed->type->members[row->member],
				   printer->view->profile->line_size))
		fprintf(printer->out, " %s/* straddles two cache lines */%s",
			printer->palette->yellow, printer->palette->reset);
	if (counted->also.weight > 0)
		fprintf(printer->out, " /* also touched by %.2f%% */",
			viewed_type__share(viewed, &counted->also));
	fputc('\n', printer->out);

	print_behind(printer, viewed, row);
	if (viewed_type__is_hot_field(viewed, row->member) &&
	    type_view__shows_member(printer->view, viewed, row->member)) {
		print_spots(printer, viewed, row, HOT_FUNCTIONS);
		print_spots(printer, viewed, row, HOT_LINES);
		print_patterns(printer, viewed, row);
	}
}

static void print_fold(const struct type_printer *printer, const struct viewed_type *viewed,
		       const struct layout_row *row)
{
	const struct data_member *members = viewed->type->members;
	struct textbuf holes __cleanup(textbuf__deinit) = { 0 };

	if (row->hole_bits) {
		textbuf__add(&holes, ", with holes of ");
		bits__describe(row->hole_bits, &holes);
	}
	print_columns(printer, viewed, row, &row->folded);
	fprintf(printer->out, "%s/* %u cold members: %s ... %s%s */%s\n", printer->palette->dim,
		row->nr_members, data_member__name(&members[row->member]),
		data_member__name(&members[row->last_member]), textbuf__text(&holes),
		printer->palette->reset);
}

static void print_row(const struct type_printer *printer, const struct viewed_type *viewed,
		      const struct layout_row *row)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	switch (row->kind) {
	case ROW_MEMBER:
	case ROW_OPEN:
		print_member(printer, viewed, row);
		break;
	case ROW_CLOSE:
		type_printer__skip_to_field(printer, row->depth);
		fputs("};\n", printer->out);
		break;
	case ROW_FOLD:
		print_fold(printer, viewed, row);
		break;
	case ROW_HOLE:
	case ROW_PADDING:
		textbuf__add(&text, row->kind == ROW_HOLE ? "hole of " : "padding of ");
		bits__describe(row->nr_bits, &text);
		print_remark(printer, row->depth, printer->palette->yellow, &text);
		break;
	case ROW_LINE:
		textbuf__printf(&text, "--- cache line %" PRIu64 " (offset %" PRIu64 ") ---",
				row->first_bit / row->nr_bits, row->first_bit / CHAR_BIT);
		print_remark(printer, row->depth, printer->palette->cyan, &text);
		break;
	}
}

void type_printer__print_layout(const struct type_printer *printer,
				const struct viewed_type *viewed)
{
	struct textbuf summary __cleanup(textbuf__deinit) = { 0 };
	struct type_layout layout __cleanup(type_layout__deinit);
	struct type_printer with_memory = *printer;
	struct footprint footprint;

	with_memory.show_memory = true;
	type_layout__init_with_owners(&layout, printer->view, viewed, printer->owners);
	type_printer__print_title(printer, "Layout of", viewed, true);
	type_printer__print_heading(&with_memory);
	vec__for_each(row, &layout.rows)
		print_row(&with_memory, viewed, row);
	type_layout__describe(&layout, &summary);
	print_remark(&with_memory, 0, "", &summary);
	if (footprint__estimate(&footprint, printer->view, viewed)) {
		textbuf__truncate(&summary, 0);
		textbuf__add(&summary, "footprint: ");
		footprint__describe(&footprint, printer->view->profile, &summary);
		print_remark(&with_memory, 0, "", &summary);
	}
	fputc('\n', printer->out);
}
