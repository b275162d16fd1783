// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/arrangement.h"

#include <string.h>

#include "util/view/type-layout.h"

/* The bit at which a member starts if the one before it ends at `bit`. */
static u64 data_member__place(const struct data_member *member, u64 bit)
{
	u64 alignment = (u64)MAX(member->alignment, 1) * CHAR_BIT;

	if (member->bit_size && !(member->flags & DATA_MEMBER_OVERALIGNED) &&
	    bit % alignment + member->bit_size <= member->size * CHAR_BIT)
		return bit;
	return ROUND_UP(bit, alignment);
}

bool data_member__is_implicit(const struct data_member *member)
{
	return member->flags & (DATA_MEMBER_BASE | DATA_MEMBER_ARTIFICIAL | DATA_MEMBER_NO_ROOM);
}

bool data_member__has_body(const struct data_member *member)
{
	return member->declaration && strstr(member->declaration, ANONYMOUS_BODY);
}

/* Old code writes a flexible array as `name[1]` or `name[0]`. */
static bool runs_past_end(const struct data_type *type, u32 index)
{
	const struct data_member *member = &type->members[index];

	if (member->flags & DATA_MEMBER_ARRAY)
		return (member->flags & DATA_MEMBER_FLEXIBLE) || member->array_length <= 1;
	for_each_inner_member(child, type, index) {
		bool can_be_last = type->members[child].end == member->end ||
				   (member->flags & DATA_MEMBER_UNION);

		if (can_be_last && runs_past_end(type, child))
			return true;
	}
	return false;
}

static void add_piece(struct pieces *pieces, u32 index)
{
	const struct data_member *members = pieces->type->members, *member = &members[index];
	struct byte_range bytes = data_member__bytes(member);
	struct piece *piece = pieces->len ? vec__last(pieces) : NULL;

	if (!piece || !member->bit_size || !members[piece->first].bit_size)
		piece = vec__push(
			pieces, (struct piece){ .first = index,
						.offset = bytes.start,
						.alignment = 1,
						.is_implicit = data_member__is_implicit(member) });
	piece->end = member->end;
	piece->size = bytes.end - piece->offset;
	piece->alignment = MAX(piece->alignment, member->alignment);
	for (u32 inner = index; inner < member->end; inner++)
		pieces->of_member[inner] = pieces->len - 1;
}

/* A piece that must stay gets a section of its own, so nothing crosses it. */
static void cut_sections(struct pieces *pieces, u32 first_free_member)
{
	u32 section = 0;

	vec__for_each(piece, pieces) {
		/* Whoever aligned a member to a cache line meant to keep its two sides apart. */
		bool stays = piece->is_implicit || piece->first < first_free_member ||
			     piece->alignment >= pieces->line_size || !piece->size ||
			     (pieces->ends_open && piece == vec__last(pieces));

		section += stays;
		piece->section = section;
		section += stays;
	}
}

/* C++ puts members in the tail padding of a base class that is not plain data. */
static u64 end_of_bases(const struct pieces *pieces)
{
	const struct data_member *members = pieces->type->members;
	u64 padded_end = 0, data_end = 0;
	bool reuses_padding = false;

	vec__for_each(piece, pieces) {
		if (!piece->is_implicit) {
			reuses_padding |= piece->offset < padded_end;
			continue;
		}
		if (members[piece->first].flags & DATA_MEMBER_NO_ROOM)
			continue;
		for (u32 index = piece->first; index < piece->end; index++) {
			if ((members[index].flags & (DATA_MEMBER_BASE | DATA_MEMBER_OPAQUE)) ==
			    DATA_MEMBER_BASE)
				continue;
			reuses_padding |= (members[index].flags & DATA_MEMBER_ARTIFICIAL) != 0;
			data_end = MAX(data_end, data_member__bytes(&members[index]).end);
			padded_end = MAX(padded_end, piece->offset + piece->size);
		}
	}
	return reuses_padding ? data_end : padded_end;
}

void pieces__init(struct pieces *pieces, const struct data_type *type, u32 line_size, u32 nr_fixed)
{
	u32 first_free_member = 1;

	*pieces = (struct pieces){ .type = type, .line_size = line_size };
	pieces->of_member = xcalloc(type->nr_members, sizeof(*pieces->of_member));
	pieces->of_member[0] = NO_PIECE;
	/* What takes no room goes first, where it is in no other piece's way. */
	for_each_inner_member(child, type, 0) {
		if (type->members[child].flags & DATA_MEMBER_NO_ROOM)
			add_piece(pieces, child);
	}
	for_each_inner_member(child, type, 0) {
		if (!(type->members[child].flags & DATA_MEMBER_NO_ROOM))
			add_piece(pieces, child);
		if (nr_fixed) {
			first_free_member = type->members[child].end;
			nr_fixed--;
		}
	}
	pieces->ends_open = runs_past_end(type, 0);
	pieces->start = end_of_bases(pieces);
	cut_sections(pieces, first_free_member);
}

void pieces__deinit(struct pieces *pieces)
{
	free(pieces->of_member);
	vec__deinit(pieces);
}

/* Also checks the members whose type has no name, since their bodies are declared again too. */
static bool is_natural(const struct data_type *type, u32 index, u64 start)
{
	const struct data_member *outer = &type->members[index];
	u64 base = outer->offset * CHAR_BIT, next = start * CHAR_BIT, end = next;

	for_each_inner_member(child, type, index) {
		const struct data_member *member = &type->members[child];
		u64 bit = data_member__place(member, next);

		if (data_member__is_implicit(member))
			continue;
		if (base + bit != data_member__first_bit(member) ||
		    (data_member__has_body(member) && !is_natural(type, child, 0)))
			return false;
		end = MAX(end, bit + data_member__nr_bits(member));
		next = outer->flags & DATA_MEMBER_UNION ? 0 : end;
	}
	if (outer->flags & DATA_MEMBER_ARRAY)
		return true;
	return ROUND_UP(end, (u64)MAX(outer->alignment, 1) * CHAR_BIT) == outer->size * CHAR_BIT;
}

bool pieces__are_natural(const struct pieces *pieces)
{
	for (u32 index = 0; index < pieces->type->nr_members; index++) {
		const struct data_member *member = &pieces->type->members[index];

		if ((member->flags & DATA_MEMBER_VIRTUAL_BASES) &&
		    (!index || (member->flags & DATA_MEMBER_BASE)))
			return false;
	}
	return is_natural(pieces->type, 0, pieces->start);
}

void arrangement__init(struct arrangement *arrangement, const struct pieces *pieces)
{
	*arrangement = (struct arrangement){
		.pieces = pieces,
		.order = xcalloc(pieces->len + 1, sizeof(*arrangement->order)),
		.len = pieces->len,
		.placed = xcalloc(pieces->len + 1, sizeof(*arrangement->placed)),
		.size = pieces->type->size,
	};
	for (u32 index = 0; index < pieces->len; index++) {
		const struct piece *piece = &pieces->items[index];

		arrangement->order[index] = index;
		arrangement->placed[index].offset = piece->offset;
		arrangement->placed[index].end = piece->offset + piece->size;
	}
}

void arrangement__deinit(struct arrangement *arrangement)
{
	free(arrangement->order);
	free(arrangement->placed);
}

void arrangement__assign(struct arrangement *to, const struct arrangement *from)
{
	memcpy(to->order, from->order, from->len * sizeof(*to->order));
	memcpy(to->placed, from->placed, from->pieces->len * sizeof(*to->placed));
	to->len = from->len;
	to->size = from->size;
	to->tail_padding = from->tail_padding;
}

void arrangement__move(struct arrangement *arrangement, size_t from, size_t to)
{
	u32 *order = arrangement->order, moved = order[from];

	if (from < to)
		memmove(&order[from], &order[from + 1], (to - from) * sizeof(*order));
	else
		memmove(&order[to + 1], &order[to], (from - to) * sizeof(*order));
	order[to] = moved;
}

void arrangement__sort(struct arrangement *arrangement, const u64 *ranks)
{
	const struct piece *pieces = arrangement->pieces->items;
	const u32 *order = arrangement->order;

	/* By insertion, which is stable. Sections are in order already. */
	for (size_t from = 1; from < arrangement->len; from++) {
		size_t to = from;

		while (to && pieces[order[to - 1]].section == pieces[order[from]].section &&
		       ranks[order[to - 1]] > ranks[order[from]])
			to--;
		arrangement__move(arrangement, from, to);
	}
}

/* Gives the bit after the piece. */
static u64 place_piece(const struct pieces *pieces, const struct piece *piece, u64 bit,
		       struct placement *placed)
{
	const struct data_member *members = pieces->type->members;

	if (placed->starts_line)
		bit = ROUND_UP(bit, (u64)pieces->line_size * CHAR_BIT);
	placed->offset = data_member__place(&members[piece->first], bit) / CHAR_BIT;
	for (u32 index = piece->first; index < piece->end; index = members[index].end)
		bit = data_member__place(&members[index], bit) +
		      data_member__nr_bits(&members[index]);
	placed->end = ROUND_UP(bit, CHAR_BIT) / CHAR_BIT;
	return bit;
}

void arrangement__place(struct arrangement *arrangement)
{
	const struct pieces *pieces = arrangement->pieces;
	bool is_whole = arrangement->len == pieces->len;
	u64 alignment = is_whole ? MAX(pieces->type->members[0].alignment, 1) : 1;
	u64 bit = pieces->start * CHAR_BIT, end = pieces->start;

	for (size_t at = 0; at < arrangement->len; at++) {
		const struct piece *piece = &pieces->items[arrangement->order[at]];
		struct placement *placed = &arrangement->placed[arrangement->order[at]];

		if (piece->is_implicit)
			continue;
		bit = place_piece(pieces, piece, bit, placed);
		end = placed->end;
		alignment = MAX(alignment, piece->alignment);
		if (placed->starts_line)
			alignment = MAX(alignment, pieces->line_size);
	}
	arrangement->size = ROUND_UP(end, alignment);
	arrangement->tail_padding = 0;

	/*
	 * Today's size is whole cache lines, so in an array every element starts a line. A few
	 * bytes less would end that, so pad.
	 */
	if (is_whole && !pieces->ends_open && pieces->type->size % pieces->line_size == 0 &&
	    arrangement->size % pieces->line_size) {
		arrangement->size = ROUND_UP(end, pieces->line_size);
		arrangement->tail_padding = arrangement->size - end;
	}
}

void arrangement__fill_holes(struct arrangement *arrangement)
{
	const struct piece *pieces = arrangement->pieces->items;
	const u32 *order = arrangement->order;

	arrangement__place(arrangement);
	for (size_t at = 1; at < arrangement->len; at++) {
		u64 start = arrangement->placed[order[at - 1]].end;
		u64 end = arrangement->placed[order[at]].offset;

		for (size_t later = at + 1; start < end && later < arrangement->len; later++) {
			const struct piece *piece = &pieces[order[later]];

			if (piece->section == pieces[order[at]].section &&
			    ROUND_UP(start, piece->alignment) + piece->size <= end) {
				arrangement__move(arrangement, later, at);
				arrangement__place(arrangement);
				break;
			}
		}
	}
}

void arrangement__pack(struct arrangement *arrangement)
{
	const struct pieces *pieces = arrangement->pieces;
	u64 *ranks __autofree = xcalloc(pieces->len, sizeof(*ranks));

	for (size_t index = 0; index < pieces->len; index++)
		ranks[index] = UINT32_MAX - pieces->items[index].alignment;
	arrangement__sort(arrangement, ranks);
	arrangement__fill_holes(arrangement);
}

bool arrangement__share_line(const struct arrangement *arrangement, u32 a, u32 b)
{
	const struct placement *first = &arrangement->placed[a], *second = &arrangement->placed[b];
	u64 line_size = arrangement->pieces->line_size;

	return first->offset / line_size * line_size < second->end &&
	       second->offset / line_size * line_size < first->end;
}
