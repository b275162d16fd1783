// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/type-layout.h"

#include <inttypes.h>
#include <string.h>

/* A fold takes a row itself, so a shorter run is clearer left open. */
#define SHORTEST_FOLD 4

struct builder {
	struct type_layout *layout;
	struct type_view *view;
	const struct viewed_type *viewed;
	const struct owner_view *owners;
	u64 next_line; /* the first that has had no ROW_LINE */
};

struct byte_range data_member__bytes(const struct data_member *member)
{
	u64 first = data_member__first_bit(member);

	return (struct byte_range){
		first / CHAR_BIT, (first + data_member__nr_bits(member) + CHAR_BIT - 1) / CHAR_BIT
	};
}

bool data_member__straddles(const struct data_member *member, u32 line_size)
{
	struct byte_range bytes = data_member__bytes(member);
	u64 size = bytes.end - bytes.start;

	return size && size <= line_size && bytes.start % line_size + size > line_size;
}

const struct data_member *data_type__array_around(const struct data_type *type, u32 member)
{
	const struct data_member *inner = &type->members[member];
	const struct data_member *outer =
		member ? data_type__array_around(type, inner->parent) : NULL;

	return !outer && (inner->flags & DATA_MEMBER_ARRAY) ? inner : outer;
}

static void add_row(struct builder *builder, struct layout_row row)
{
	u64 line_bits = (u64)builder->view->profile->line_size * CHAR_BIT;
	u64 line = row.first_bit / line_bits;

	if (row.depth && row.kind != ROW_CLOSE && line >= builder->next_line) {
		vec__push(&builder->layout->rows,
			  (struct layout_row){ .kind = ROW_LINE,
					       .depth = row.depth,
					       .first_bit = line * line_bits,
					       .nr_bits = line_bits });
		builder->next_line = line + 1;
	}
	vec__push(&builder->layout->rows, row);
}

static u64 end_bit(const struct data_member *member)
{
	return data_member__first_bit(member) + data_member__nr_bits(member);
}

static bool is_cold(const struct builder *builder, u32 index)
{
	const struct data_type *type = builder->viewed->type;

	if (builder->view->options.unfolded)
		return false;
	for (u32 inner = index; builder->owners && inner < type->members[index].end; inner++) {
		if (owner_view__behind(builder->owners, type, inner))
			return false;
	}
	return viewed_member__is_cold(&builder->viewed->members[index]) ||
	       !type_view__shows_member(builder->view, builder->viewed, index);
}

/* The run of cold siblings that starts at a member. */
static struct layout_row cold_run(const struct builder *builder, u32 first)
{
	const struct data_member *members = builder->viewed->type->members;
	struct layout_row fold = { .kind = ROW_FOLD,
				   .depth = members[first].depth,
				   .member = first,
				   .first_bit = data_member__first_bit(&members[first]) };

	for (u32 index = first;
	     index < members[members[first].parent].end && is_cold(builder, index);
	     index = members[index].end) {
		u64 start = data_member__first_bit(&members[index]) - fold.first_bit;

		fold.hole_bits += MAX(start, fold.nr_bits) - fold.nr_bits;
		fold.last_member = index;
		fold.nr_members++;
		fold.nr_bits = MAX(fold.nr_bits, end_bit(&members[index]) - fold.first_bit);
	}
	return fold;
}

static void add_fold(struct builder *builder, struct layout_row fold)
{
	const struct viewed_type *viewed = builder->viewed;

	fold.folded = type_view__new_tally(builder->view);
	for (u32 index = fold.member; index <= fold.last_member;
	     index = viewed->type->members[index].end)
		type_view__add_tally(builder->view, &fold.folded, &viewed->members[index].tally);
	add_row(builder, fold);
}

static void add_hole(struct builder *builder, enum layout_row_kind kind, u32 outer, u64 start,
		     u64 end)
{
	if (start < end)
		add_row(builder, (struct layout_row){
					 .kind = kind,
					 .depth = builder->viewed->type->members[outer].depth + 1,
					 .member = outer,
					 .first_bit = start,
					 .nr_bits = end - start,
				 });
}

static void add_member(struct builder *builder, u32 index);

static void add_children(struct builder *builder, u32 outer)
{
	const struct data_type *type = builder->viewed->type;
	const struct data_member *members = type->members;
	u64 filled = data_member__first_bit(&members[outer]), size = members[outer].size;

	for (u32 child = outer + 1; child < members[outer].end; child = members[child].end) {
		struct layout_row fold = cold_run(builder, child);

		add_hole(builder, ROW_HOLE, outer, filled, fold.first_bit);
		if (fold.nr_members >= SHORTEST_FOLD) {
			add_fold(builder, fold);
			filled = MAX(filled, fold.first_bit + fold.nr_bits);
			child = fold.last_member;
		} else {
			add_member(builder, child);
			filled = MAX(filled, end_bit(&members[child]));
		}
	}
	if (members[outer].array_length)
		size /= members[outer].array_length;
	/* What a truncated type leaves out is not padding. */
	if (!type->is_truncated)
		add_hole(builder, ROW_PADDING, outer, filled,
			 (members[outer].offset + size) * CHAR_BIT);
}

static void add_member(struct builder *builder, u32 index)
{
	const struct data_member *member = &builder->viewed->type->members[index];
	bool opens =
		viewed_type__opens(builder->viewed, index) && !(index && is_cold(builder, index));
	struct layout_row row = { .kind = opens ? ROW_OPEN : ROW_MEMBER,
				  .depth = member->depth,
				  .member = index,
				  .first_bit = data_member__first_bit(member),
				  .nr_bits = data_member__nr_bits(member) };

	add_row(builder, row);
	if (!opens)
		return;
	add_children(builder, index);
	row.kind = ROW_CLOSE;
	add_row(builder, row);
}

static void count_holes(struct type_layout *layout, const struct data_type *type)
{
	u64 filled = 0;

	if (type->nr_members == 1 || type->is_truncated ||
	    (type->members[0].flags & DATA_MEMBER_ARRAY))
		return;
	for_each_inner_member(child, type, 0) {
		u64 first = data_member__first_bit(&type->members[child]);

		if (first > filled)
			vec__push(&layout->holes, (struct hole){ filled, first - filled });
		filled = MAX(filled, end_bit(&type->members[child]));
	}
	layout->padding_bits = MAX(filled, type->size * CHAR_BIT) - filled;
}

void type_layout__init(struct type_layout *layout, struct type_view *view,
		       const struct viewed_type *viewed)
{
	type_layout__init_with_owners(layout, view, viewed, NULL);
}

void type_layout__init_with_owners(struct type_layout *layout, struct type_view *view,
				   const struct viewed_type *viewed,
				   const struct owner_view *owners)
{
	struct builder builder = { layout, view, viewed, owners, 0 };
	u32 line_size = view->profile->line_size;

	*layout = (struct type_layout){ .type = viewed->type, .line_size = line_size };
	layout->nr_lines = ROUND_UP(viewed->type->size, line_size) / line_size;
	add_member(&builder, 0);
	count_holes(layout, viewed->type);
}

void type_layout__deinit(struct type_layout *layout)
{
	vec__deinit(&layout->rows);
	vec__deinit(&layout->holes);
}

void count__describe(u64 count, const char *noun, struct textbuf *text)
{
	textbuf__printf(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

void bits__describe(u64 nr_bits, struct textbuf *text)
{
	u64 bytes = nr_bits / CHAR_BIT, bits = nr_bits % CHAR_BIT;

	if (bytes || !bits)
		count__describe(bytes, "byte", text);
	if (bytes && bits)
		textbuf__add(text, " and ");
	if (bits)
		count__describe(bits, "bit", text);
}

void type_layout__describe(const struct type_layout *layout, struct textbuf *text)
{
	u64 hole_bits = 0;

	count__describe(layout->type->size, "byte", text);
	textbuf__add(text, " in ");
	count__describe(layout->nr_lines, "cache line", text);
	textbuf__printf(text, " of %u", layout->line_size);
	vec__for_each(hole, &layout->holes)
		hole_bits += hole->nr_bits;
	if (hole_bits) {
		textbuf__add(text, "; ");
		bits__describe(hole_bits, text);
		textbuf__add(text, " in ");
		count__describe(layout->holes.len, "hole", text);
	}
	if (layout->padding_bits) {
		textbuf__add(text, "; ");
		bits__describe(layout->padding_bits, text);
		textbuf__add(text, " of padding");
	}
	if (layout->type->is_truncated)
		textbuf__add(text, "; too many members to list them all");
}

void data_type__describe_member(const struct data_type *type, u32 index, struct textbuf *text)
{
	const struct data_member *member = &type->members[index];
	const char *type_name = index ? member->type_name : type->name;
	size_t length = strlen(type_name), bare = length;

	/* Upstream's spelling has no lengths: "char[]". */
	while (member->array_length && bare >= 2 && !strncmp(&type_name[bare - 2], "[]", 2))
		bare -= 2;
	textbuf__add_bytes(text, type_name, bare);
	if (bare < length)
		textbuf__printf(text, "[%" PRIu64 "]", member->array_length);
	if (index && *member->name)
		textbuf__printf(text, " %s", member->name);
	if (member->bit_size)
		textbuf__printf(text, ":%u", member->bit_size);
}
