// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/declaration.h"

#include <inttypes.h>
#include <string.h>

#include "util/type-names.h"

#define TAB_WIDTH 8
#define COMMENT_COLUMN 40
#define ALIGNED " __attribute__((aligned(%u)))"

bool data_type__can_be_declared(const struct data_type *type)
{
	if (type->language != LANGUAGE_C && type->language != LANGUAGE_CXX)
		return false;
	for (u32 index = 1; index < type->nr_members;) {
		const struct data_member *member = &type->members[index];

		if (!member->declaration &&
		    !(member->flags & (DATA_MEMBER_BASE | DATA_MEMBER_ARTIFICIAL)))
			return false;
		/* A body with no members listed is behind a pointer, and cannot be written out. */
		if (!data_member__has_body(member))
			index = member->end;
		else if (member->end == ++index && member->size)
			return false;
	}
	return true;
}

static void indent(u32 depth, struct textbuf *text)
{
	while (depth--)
		textbuf__add(text, "\t");
}

/* Debug info does not tell `name[0]` from `name[]`, which C allows only at the end of a struct. */
static void add_declarator(const struct data_type *type, u32 index, const char *declarator,
			   struct textbuf *text)
{
	const struct data_member *member = &type->members[index];
	const char *brackets = strstr(declarator, "[]");

	if (!(member->flags & DATA_MEMBER_FLEXIBLE) || !brackets ||
	    (!member->parent && member->end == type->nr_members))
		textbuf__add(text, declarator);
	else
		textbuf__printf(text, "%.*s[0]%s", (int)(brackets - declarator), declarator,
				brackets + strlen("[]"));
}

/* Without its semicolon. A nonzero `alignment` is asked for in place of the member's own. */
static void declare_member(const struct data_type *type, u32 index, u32 alignment,
			   struct textbuf *text)
{
	const struct data_member *member = &type->members[index];
	const char *rest = member->declaration;

	indent(member->depth, text);
	if (member->flags & DATA_MEMBER_NO_ROOM)
		textbuf__add(text, "[[no_unique_address]] ");
	if (data_member__has_body(member)) {
		const char *body = strstr(rest, ANONYMOUS_BODY);

		textbuf__add_bytes(text, rest, body - rest);
		textbuf__add(text, member->flags & DATA_MEMBER_UNION ? "union {\n" : "struct {\n");
		for_each_inner_member(child, type, index) {
			declare_member(type, child, 0, text);
			textbuf__add(text, ";\n");
		}
		indent(member->depth, text);
		textbuf__add(text, "}");
		rest = body + strlen(ANONYMOUS_BODY);
	}
	add_declarator(type, index, rest, text);
	if (member->bit_size)
		textbuf__printf(text, " : %u", member->bit_size);
	if (alignment || (member->flags & DATA_MEMBER_OVERALIGNED))
		textbuf__printf(text, ALIGNED, MAX(alignment, member->alignment));
}

static void add_comment(u64 offset, bool is_hot, struct textbuf *text)
{
	const char *line = (const char *)memrchr(text->items, '\n', text->len) + 1;
	size_t column = strlen(line) + strspn(line, "\t") * (TAB_WIDTH - 1);

	do {
		textbuf__add(text, "\t");
		column = ROUND_UP(column + 1, TAB_WIDTH);
	} while (column < COMMENT_COLUMN);
	textbuf__printf(text, "/* +%" PRIu64 "%s */", offset, is_hot ? ", hot" : "");
}

static void declare_piece(const struct arrangement *arrangement, u32 which, bool is_hot,
			  struct textbuf *text)
{
	const struct data_type *type = arrangement->pieces->type;
	const struct piece *piece = &arrangement->pieces->items[which];
	const struct placement *placed = &arrangement->placed[which];

	for (u32 index = piece->first; index < piece->end; index = type->members[index].end) {
		bool is_first = index == piece->first;

		declare_member(type, index,
			       is_first && placed->starts_line ? arrangement->pieces->line_size : 0,
			       text);
		textbuf__add(text, ";");
		if (is_first)
			add_comment(placed->offset, is_hot, text);
		textbuf__add(text, "\n");
	}
}

/* "struct " of "struct node"; "" if the name is a typedef of a struct with no tag. */
static size_t keyword_length(const char *name)
{
	bool has_keyword = !strncmp(name, "struct ", strlen("struct ")) ||
			   !strncmp(name, "class ", strlen("class "));

	return has_keyword ? strcspn(name, " ") + 1 : 0;
}

/* Gives whether the class has a vtable pointer of its own. */
static bool declare_bases(const struct data_type *type, struct textbuf *text)
{
	const char *separator = " : ";
	bool has_vtable = false;

	for_each_inner_member(child, type, 0) {
		const struct data_member *member = &type->members[child];

		has_vtable |= (member->flags & DATA_MEMBER_ARTIFICIAL) != 0;
		if (!(member->flags & DATA_MEMBER_BASE))
			continue;
		textbuf__printf(text, "%spublic %s", separator,
				member->type_name + keyword_length(member->type_name));
		separator = ", ";
	}
	return has_vtable;
}

/* C++ declares a class inside its namespace, and with no template arguments. */
static char *name_to_declare(const struct data_type *type, const char *suffix)
{
	const char *name = type_name__without_scope(type->name + keyword_length(type->name));
	int length = (int)strcspn(name, "<");

	return length ? xasprintf("%.*s%s", length, name, suffix) : xasprintf("unnamed%s", suffix);
}

void arrangement__declare(const struct arrangement *arrangement, const char *suffix,
			  const char *linked, const bool *is_hot, struct textbuf *text)
{
	const struct data_type *type = arrangement->pieces->type;
	char *name __autofree = name_to_declare(type, suffix);
	bool is_class = !strncmp(type->name, "class ", strlen("class "));
	bool is_typedef = type->language == LANGUAGE_C && !keyword_length(type->name);
	bool has_vtable;

	if (is_typedef)
		textbuf__add(text, "typedef struct");
	else
		textbuf__printf(text, "%s %s", is_class ? "class" : "struct", name);
	has_vtable = declare_bases(type, text);
	textbuf__add(text, is_class ? " {\npublic:\n" : " {\n");
	if (has_vtable)
		textbuf__printf(text, "\tvirtual ~%s() {} /* stands for its virtual functions */\n",
				name);

	for (size_t at = 0; at < arrangement->len; at++) {
		u32 piece = arrangement->order[at];
		u16 flags = type->members[arrangement->pieces->items[piece].first].flags;

		if (!(flags & (DATA_MEMBER_BASE | DATA_MEMBER_ARTIFICIAL)))
			declare_piece(arrangement, piece, is_hot[piece], text);
	}
	if (linked) {
		char *other __autofree = name_to_declare(type, linked);

		textbuf__printf(text, "\t%.*s%s *cold;\n", (int)keyword_length(type->name),
				type->name, other);
	}
	if (arrangement->tail_padding)
		textbuf__printf(text,
				"\tchar line_padding[%" PRIu64
				"]; /* keeps the size whole cache lines */\n",
				arrangement->tail_padding);

	textbuf__add(text, "}");
	if ((type->members[0].flags & DATA_MEMBER_OVERALIGNED) &&
	    arrangement->len == arrangement->pieces->len)
		textbuf__printf(text, ALIGNED, type->members[0].alignment);
	textbuf__printf(text, "%s%s;\n", is_typedef ? " " : "", is_typedef ? name : "");
}
