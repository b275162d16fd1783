// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/template-names.h"

#include <string.h>

#include "util/limits.h"

struct speller {
	const char *(*name_of)(void *context, struct die *type);
	void *context;
	struct textbuf *text;
	unsigned int steps;
};

static void spell_type_of(struct speller *self, struct die *user, unsigned int depth);

static bool ends_in(const struct textbuf *text, const char *characters)
{
	return text->len && strchr(characters, text->items[text->len - 1]);
}

static bool has_room(struct speller *self, unsigned int depth)
{
	return depth < TYPE_MAX_DEPTH && self->text->len < MAX_TEMPLATE_NAME_LENGTH &&
	       ++self->steps < MAX_TEMPLATE_NAME_LENGTH;
}

/* A word or `*` follows a space, unless it follows another `*` or a bracket: `char *const *`. */
static void add_word(struct speller *self, const char *word)
{
	textbuf__printf(self->text, "%s%s", ends_in(self->text, "*&(< ") ? "" : " ", word);
}

static const char *pointer_sign(int tag)
{
	return tag == DW_TAG_pointer_type	   ? "*" :
	       tag == DW_TAG_reference_type	   ? "&" :
	       tag == DW_TAG_rvalue_reference_type ? "&&" :
	       tag == DW_TAG_ptr_to_member_type	   ? "::*" :
						     NULL;
}

static int target_tag(struct die *die)
{
	struct die target;

	return die__follow(die, DW_AT_type, &target) ? die__tag(&target) : 0;
}

static bool has_suffix(int tag)
{
	return tag == DW_TAG_array_type || tag == DW_TAG_subroutine_type;
}

/* What stands before the name in a declaration of the type of `user`: "int (*" of `int (*)[4]`. */
static void spell_prefix(struct speller *self, struct die *user, unsigned int depth)
{
	const char *qualifier;
	struct die type, class;
	int tag;

	if (!has_room(self, depth) || !die__follow(user, DW_AT_type, &type))
		return add_word(self, "void");
	die__follow(&type, DW_AT_signature, &type);
	tag = die__tag(&type);
	qualifier = dwarf_tag__qualifier(tag);
	if (!qualifier && !pointer_sign(tag) && !has_suffix(tag))
		return add_word(self, self->name_of(self->context, &type) ?: "{unnamed}");
	if (qualifier && !pointer_sign(target_tag(&type))) {
		add_word(self, qualifier);
		qualifier = NULL;
	}
	spell_prefix(self, &type, depth + 1);
	if (pointer_sign(tag) && has_suffix(target_tag(&type)))
		add_word(self, "(");
	if (die__follow(&type, DW_AT_containing_type, &class)) {
		add_word(self, self->name_of(self->context, &class) ?: "{unnamed}");
		textbuf__add(self->text, "::*");
	} else if (qualifier || pointer_sign(tag)) {
		add_word(self, qualifier ?: pointer_sign(tag));
	}
}

static void spell_parameters(struct speller *self, struct die *function, unsigned int depth)
{
	struct die child;

	textbuf__add(self->text, ends_in(self->text, ")*&") ? "(" : " (");
	for_each_child(child, function) {
		if (die__has(&child, DW_AT_artificial) || !has_room(self, depth))
			continue;
		textbuf__add(self->text, ends_in(self->text, "(") ? "" : ", ");
		if (die__tag(&child) == DW_TAG_unspecified_parameters)
			textbuf__add(self->text, "...");
		else
			spell_type_of(self, &child, depth + 1);
	}
	textbuf__add(self->text, ")");
}

static void spell_dimensions(struct speller *self, struct die *array)
{
	struct attributes attributes;
	struct die child;

	for_each_child(child, array) {
		die__read(&child, &attributes);
		/* With a precision of 0, a length of 0 prints as nothing. */
		textbuf__printf(self->text, "[%.0llu]",
				(unsigned long long)attributes__number(&attributes, ATTR_COUNT, 0));
	}
}

static void spell_type_of(struct speller *self, struct die *user, unsigned int depth)
{
	struct die type = *user;

	spell_prefix(self, user, depth);
	while (has_room(self, depth++) && die__follow(&type, DW_AT_type, &type)) {
		int tag = die__tag(&type);

		if (tag == DW_TAG_array_type)
			spell_dimensions(self, &type);
		else if (tag == DW_TAG_subroutine_type)
			spell_parameters(self, &type, depth);
		else if (pointer_sign(tag) && has_suffix(target_tag(&type)))
			textbuf__add(self->text, ")");
		else if (!pointer_sign(tag) && !dwarf_tag__qualifier(tag))
			break;
	}
}

static void spell_value(struct speller *self, struct die *parameter, unsigned int depth)
{
	static const char *const suffixes[][2] = {
		{ "int", "" },		 { "long", "L" },	    { "long long", "LL" },
		{ "unsigned int", "U" }, { "unsigned long", "UL" }, { "unsigned long long", "ULL" },
	};
	const char *name = NULL, *suffix = NULL;
	Dwarf_Attribute attribute;
	Dwarf_Word value;
	struct die type;

	if (dwarf_formudata(die__attribute(parameter, DW_AT_const_value, &attribute), &value))
		return textbuf__add(self->text, "?");
	if (die__follow(parameter, DW_AT_type, &type) && die__go_to_bare_type(&type))
		name = die__name(&type);
	if (name && !strcmp(name, "bool"))
		return textbuf__add(self->text, value ? "true" : "false");
	if (name && !strcmp(name, "char") && value >= ' ' && value <= '~')
		return textbuf__printf(self->text, "'%c'", (char)value);
	for (size_t i = 0; name && i < ARRAY_SIZE(suffixes); i++)
		suffix = strcmp(name, suffixes[i][0]) ? suffix : suffixes[i][1];
	if (!suffix) {
		textbuf__add(self->text, "(");
		spell_type_of(self, parameter, depth);
		textbuf__add(self->text, ")");
	}
	if (attribute.form == DW_FORM_sdata)
		textbuf__printf(self->text, "%lld%s", (long long)value, suffix ?: "");
	else
		textbuf__printf(self->text, "%llu%s", (unsigned long long)value, suffix ?: "");
}

/* Returns whether there is a parameter, which may be an empty pack. */
static bool spell_arguments(struct speller *self, struct die *parent, unsigned int depth)
{
	Dwarf_Attribute attribute;
	bool is_template = false;
	struct die child;

	for_each_child(child, parent) {
		int tag = die__tag(&child);

		if (!dwarf_tag__is_template_parameter(tag) || !has_room(self, depth))
			continue;
		is_template = true;
		if (tag == DW_TAG_GNU_template_parameter_pack) {
			spell_arguments(self, &child, depth + 1);
			continue;
		}
		textbuf__add(self->text, ends_in(self->text, "<") ? "" : ", ");
		if (tag == DW_TAG_template_type_parameter)
			spell_type_of(self, &child, depth);
		else if (tag == DW_TAG_template_value_parameter)
			spell_value(self, &child, depth);
		else
			textbuf__add(
				self->text,
				dwarf_formstring(die__attribute(&child, DW_AT_GNU_template_name, &attribute)) ?:
					"?");
	}
	return is_template;
}

void template__append_arguments(struct die *die,
				const char *(*name_of)(void *context, struct die *type),
				void *context, struct textbuf *text)
{
	struct speller self = { name_of, context, text, 0 };
	size_t length = text->len;

	textbuf__add(text, "<");
	if (!spell_arguments(&self, die, 0))
		return textbuf__truncate(text, length);
	if (text->len >= MAX_TEMPLATE_NAME_LENGTH) {
		textbuf__truncate(text, MAX_TEMPLATE_NAME_LENGTH);
		textbuf__add(text, "...");
	}
	textbuf__add(text, ends_in(text, ">") ? " >" : ">");
}
