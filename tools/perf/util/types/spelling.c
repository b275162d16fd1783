// SPDX-License-Identifier: GPL-2.0-only
#include "util/types/spelling.h"

#include <string.h>

static bool is_derived(const struct type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ||
	       type->kind == TYPE_FUNCTION;
}

static bool append_specifier(struct type *type, struct textbuf *text)
{
	const char *name = type__qualified_name(type);

	if (type->keyword && !is_derived(type) && (type->name || !name)) {
		textbuf__add(text, type->keyword);
		textbuf__add(text, " ");
	}
	if (type->kind == TYPE_VOID && !name)
		name = "void";
	if (type->is_member_pointer) {
		textbuf__add(text,
			     type->size > POINTER_SIZE ? "(method pointer)" : "(member pointer)");
		return false;
	}
	textbuf__add(text, name ?: "<anonymous>");
	return name && !(type->is_opaque && !type->is_declaration);
}

void type__append_name(struct type *type, struct textbuf *text)
{
	/* Rust and Go name their pointer and array types themselves. */
	bool has_own_name = type->name && type->language > LANGUAGE_CXX;

	if (type->kind == TYPE_QUALIFIER) {
		type__append_name(type->target, text);
	} else if (!is_derived(type) || has_own_name) {
		append_specifier(type, text);
	} else if (type->kind == TYPE_FUNCTION) {
		textbuf__add(text, "(function_type)");
	} else {
		type__append_name(type->target, text);
		textbuf__add(text, type->kind == TYPE_ARRAY ? "[]" : type->keyword);
	}
}

static void prepend(struct textbuf *text, const char *prefix)
{
	size_t length = strlen(prefix), old_length = text->len;

	textbuf__add(text, prefix);
	memmove(text->items + length, text->items, old_length);
	memcpy(text->items, prefix, length);
}

static bool append_declaration(struct type *type, const char *name, struct textbuf *text,
			       unsigned int depth);

static bool append_parameters(struct type *function, struct textbuf *text, unsigned int depth)
{
	const char *separator = "";

	textbuf__add(text, "(");
	for_each_member(parameter, function) {
		textbuf__add(text, separator);
		if (text->len > MAX_DECLARATION_LENGTH ||
		    !append_declaration(parameter->type, "", text, depth + 1))
			return false;
		separator = ", ";
	}
	if (function->nr_members)
		textbuf__add(text, function->is_variadic ? ", ...)" : ")");
	else
		textbuf__add(text, function->is_variadic ? ")" : "void)");
	return true;
}

/* Wrap `declarator` in one pointer, array or function layer; `qualifiers` apply to that layer. */
static bool derive(struct type *type, struct textbuf *declarator, struct textbuf *qualifiers,
		   unsigned int depth)
{
	if (type->kind == TYPE_POINTER) {
		prepend(declarator, textbuf__text(qualifiers));
		prepend(declarator, type->keyword);
		textbuf__truncate(qualifiers, 0);
		return true;
	}
	if (declarator->len && strchr("*&", declarator->items[0])) {
		prepend(declarator, "(");
		textbuf__add(declarator, ")");
	}
	if (type->kind == TYPE_FUNCTION)
		return append_parameters(type, declarator, depth);
	if (type->length)
		textbuf__printf(declarator, "[%llu]", (unsigned long long)type->length);
	else
		textbuf__add(declarator, "[]");
	return true;
}

/* As append_specifier(), but in a form that compiles. */
static bool declare_specifier(struct type *type, struct textbuf *text, unsigned int depth)
{
	const char *name = type__qualified_name(type);

	if (name && type->kind == TYPE_FLOAT && !strncmp(name, "complex ", strlen("complex "))) {
		textbuf__printf(text, "_Complex %s", name + strlen("complex "));
	} else if (name && type->kind == TYPE_FLOAT && !strcmp(name, "complex")) {
		/* clang names them all alike. */
		textbuf__add(text, "_Complex ");
		textbuf__add(text, type->size == 2 * sizeof(float)  ? "float" :
				   type->size == 2 * sizeof(double) ? "double" :
								      "long double");
	} else if (name || depth || !type->keyword) {
		return append_specifier(type, text);
	} else if (type__is_aggregate(type)) {
		textbuf__add(text, ANONYMOUS_BODY);
	} else {
		textbuf__add(text, "enum ");
		type->source->spell_enumerators(type, text);
	}
	return true;
}

static bool append_declaration(struct type *type, const char *name, struct textbuf *text,
			       unsigned int depth)
{
	struct textbuf declarator __cleanup(textbuf__deinit) = { 0 };
	struct textbuf qualifiers __cleanup(textbuf__deinit) = { 0 };

	if (depth > TYPE_MAX_DEPTH)
		return false;
	textbuf__add(&declarator, name);
	for (; type->kind == TYPE_QUALIFIER || is_derived(type); type = type->target) {
		if (type->is_vector) {
			textbuf__printf(&qualifiers, "__attribute__((vector_size(%lld))) ",
					(long long)type->size);
		} else if (type->kind != TYPE_QUALIFIER) {
			if (!derive(type, &declarator, &qualifiers, depth))
				return false;
		} else if (!strstr(textbuf__text(&qualifiers), type->name)) {
			textbuf__printf(&qualifiers, "%s ", type->name);
		}
	}
	textbuf__add(text, textbuf__text(&qualifiers));
	if (!declare_specifier(type, text, depth))
		return false;
	if (declarator.len)
		textbuf__add(text, " ");
	textbuf__add(text, textbuf__text(&declarator));
	return true;
}

bool type__append_declaration(struct type *type, const char *name, struct textbuf *text)
{
	return append_declaration(type, name, text, 0);
}

bool type__append_use(struct type *wanted, const char *name, struct type *type,
		      struct textbuf *text)
{
	unsigned int steps = 0;

	for (type = type->bare; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
	     type = type->target->bare)
		steps++;
	if (!name || type != wanted)
		return false;
	textbuf__printf(text, "%s%s", text->len ? "." : "", name);
	while (steps--)
		textbuf__add(text, "[0]");
	return true;
}
