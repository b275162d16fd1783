// SPDX-License-Identifier: GPL-2.0-only
/*
 * A loop waits for objects whose addresses an array has long held: start those misses early. One
 * remedy serves all visits that one loop supplies. An object that is reached through another comes
 * in a later stage, when that one has arrived:
 *
 *	if (i + 16 < n)
 *		__builtin_prefetch(&pairs[i + 16]->body);
 *	if (i + 8 < n)
 *		__builtin_prefetch(&pairs[i + 8]->body->mass);
 *
 * Go and stable Rust have no portable prefetch. There a tight loop reads a batch ahead, so that the
 * batch's misses overlap.
 */
#include <inttypes.h>
#include <string.h>

#include "util/advice/remedies/remedies.h"
#include "util/type-names.h"

/* In iterations: from one stage to the next, and in a batch. */
#define DISTANCE 8
#define BATCH 32
#define MAX_LINES_FETCHED 6
/* What malloc() aligns to: bytes within such a unit are on one line. */
#define ALIGNMENT 16

static const struct yield yield = { 0.3, 0.9 };

/* An object, as source: `pairs[i + 8]`, which is a pointer to it, or `table[keys[i + 8]]`. */
struct operand {
	const char *text;
	bool is_pointer;
};

struct writer {
	struct survey *survey;
	enum data_language language;
	bool reads;	   /* the language has no prefetch */
	const char *index; /* "i + 8" */
	bool has_hash;
	text_list statements; /* of the stage at hand */
};

/* An access's path with its last subscript filled in. With `as_element`, it also ends there. */
static const char *subscripted(const struct writer *writer, const struct typed_access *access,
			       const char *index, bool as_element)
{
	const char *path = access->owner ? access->owner->path : "", *last = NULL;

	for (const char *at = strstr(path, "[]"); at; at = strstr(at + 1, "[]"))
		last = at;
	if (!last)
		return arena__printf(writer->survey->arena, "ARRAY[%s]", index);
	return arena__printf(writer->survey->arena, "%.*s[%s]%s", (int)(last - path), path, index,
			     as_element ? "" : last + strlen("[]"));
}

static const char *member_of(const struct writer *writer, struct operand object,
			     const struct typed_access *access, bool as_element)
{
	char *path =
		arena__strdup(writer->survey->arena,
			      data_type__path(access->type, access->member, writer->survey->arena));
	char *brackets = strstr(path, "[]");
	bool has_arrow = object.is_pointer && !writer->reads;

	if (!*path)
		return arena__printf(writer->survey->arena, "%s%s", object.is_pointer ? "*" : "",
				     object.text);
	if (brackets && as_element)
		*brackets = '\0';
	return arena__printf(writer->survey->arena, "%s%s%s%s", object.text, has_arrow ? "->" : ".",
			     path, brackets && as_element ? "[0]" : "");
}

/* An access, to the program's own member that holds the bytes: a vector, and not its length. */
static struct typed_access named_access(const struct writer *writer, struct object_address code)
{
	struct typed_access access = type_view__access_at(writer->survey->view, code);

	if (access.owner && access.owner->type == access.type && !access.owner->is_behind)
		access.member = access.owner->member;
	return access;
}

/* The object that `target` touches, which is reached by the first `count` links. */
static struct operand operand_of(struct writer *writer, const struct supply_link *links, u32 count,
				 const struct typed_access *target)
{
	struct arena *arena = writer->survey->arena;
	const struct supply_link *link = &links[count - 1];
	struct typed_access load = named_access(writer, link->load);
	const char *type_name =
		load.member ? load.type->members[load.member].type_name : load.type->name;
	const char *value;

	value = count == 1 ?
			subscripted(writer, &load, writer->index, false) :
			member_of(writer, operand_of(writer, links, count - 1, &load), &load, true);
	/* The load from a container may have no path, and the way to its pointee then names it. */
	if (count == 1 && link->form == LINK_POINTER && strstr(value, "ARRAY[") &&
	    !strstr(target->field ?: "", "[]"))
		value = subscripted(writer, target, writer->index, true);
	if (link->form == LINK_POINTER && strstr(type_name, "void*"))
		value = arena__printf(arena, "((%s *)%s)", target->type->name, value);
	if (link->form == LINK_POINTER)
		return (struct operand){ value, true };
	if (link->form == LINK_HASH) {
		value = arena__printf(arena, "SLOT(%s)", value);
		writer->has_hash = true;
	} else if (writer->language == LANGUAGE_RUST) {
		value = arena__printf(arena, "%s as usize", value);
	}
	return (struct operand){ subscripted(writer, target, value, true), false };
}

/* A vtable pointer, a bit field or a class's private member has no address that source can take. */
static bool can_be_named(const struct typed_access *access)
{
	const struct data_member *members = access->type->members;

	for (u32 member = access->member; member; member = members[member].parent) {
		if (members[member].bit_size || data_member__is_implicit(&members[member]))
			return false;
	}
	return strncmp(access->type->name, "class ", strlen("class ")) != 0;
}

static void add_statement(struct writer *writer, struct operand object,
			  const struct typed_access *access)
{
	struct arena *arena = writer->survey->arena;
	const char *member = member_of(writer, object, access, true), *text;

	if (writer->language == LANGUAGE_GO)
		text = arena__printf(arena, "runtime.KeepAlive(%s)", member);
	else if (writer->language == LANGUAGE_RUST)
		text = arena__printf(
			arena, "unsafe { std::ptr::addr_of!(%s).cast::<u8>().read_volatile() };",
			member);
	else if (can_be_named(access))
		text = arena__printf(arena, "__builtin_prefetch(&%s);", member);
	else
		text = arena__printf(arena,
				     "__builtin_prefetch((const char *)&%s%s + %" PRIu64 ");",
				     object.is_pointer ? "*" : "", object.text, access->offset);
	vec__for_each(known, &writer->statements) {
		if (!strcmp(*known, text))
			return;
	}
	vec__push(&writer->statements, text);
}

static int compare_offsets(const void *left, const void *right)
{
	const struct typed_access *const *a = left, *const *b = right;

	return COMPARE((*a)->offset, (*b)->offset) ?: COMPARE((*a)->address, (*b)->address);
}

/*
 * Where the object starts in a line is not known. So a member is left out only if it lies between
 * two that are fetched and are at most a line apart, or in the same aligned unit as one.
 */
static void add_lines(struct writer *writer, const struct visit *visit)
{
	struct typed_access target = type_view__access_at(writer->survey->view, visit->site->code);
	struct operand object =
		operand_of(writer, visit->supply.links, visit->supply.nr_links, &target);
	VEC(const struct typed_access *) used = { 0 };
	u64 fetched = 0, count = 0;

	vec__for_each(each, &visit->group->accesses) {
		if (each->is_likely &&
		    (each->access->member || each->access->type->nr_members == 1))
			vec__push(&used, each->access);
	}
	if (!used.len)
		vec__push(&used, visit->site->access);
	vec__sort(&used, compare_offsets);
	for (size_t at = 0; at < used.len && count < MAX_LINES_FETCHED; at++) {
		u64 offset = used.items[at]->offset;
		struct typed_access named;

		if (at && (offset / ALIGNMENT == fetched / ALIGNMENT ||
			   (at + 1 < used.len && used.items[at + 1]->offset - fetched <=
							 visit->proposal->pieces.line_size)))
			continue;
		named = named_access(writer, (struct object_address){ visit->site->code.object,
								      used.items[at]->address });
		add_statement(writer, object, &named);
		fetched = offset;
		count++;
	}
	vec__deinit(&used);
}

/* Gather the statements for the objects that are `depth` links from the array. */
static void gather_stage(struct writer *writer, const visit_list *visits, u32 depth)
{
	writer->statements.len = 0;
	vec__for_each(visit, visits) {
		const struct supply *supply = &(*visit)->supply;
		struct typed_access next;

		if (supply->nr_links == depth)
			add_lines(writer, *visit);
		if (supply->nr_links <= depth || writer->reads)
			continue;
		next = named_access(writer, supply->links[depth].load);
		add_statement(writer, operand_of(writer, supply->links, depth, &next), &next);
	}
}

static void add_statements(const struct writer *writer, const char *indent, struct textbuf *text)
{
	vec__for_each(statement, &writer->statements)
		textbuf__printf(text, "%s%s\n", indent, *statement);
}

static void write_stages(struct writer *writer, const visit_list *visits, u32 deepest,
			 struct textbuf *text)
{
	for (u32 depth = 1; depth <= deepest; depth++) {
		writer->index = arena__printf(writer->survey->arena, "i + %u",
					      DISTANCE * (deepest - depth + 1));
		gather_stage(writer, visits, depth);
		textbuf__printf(text, "if (%s < n) {\n", writer->index);
		add_statements(writer, "\t", text);
		textbuf__add(text, "}\n");
	}
}

static void write_batch(struct writer *writer, const visit_list *visits, u32 deepest,
			struct textbuf *text)
{
	textbuf__printf(text,
			writer->language == LANGUAGE_GO ?
				"if i%%%d == 0 {\n\tfor k := i; k < i+%d && k < n; k++ {\n" :
				"if i %% %d == 0 {\n\tfor k in i..n.min(i + %d) {\n",
			BATCH, BATCH);
	writer->index = "k";
	for (u32 depth = 1; depth <= deepest; depth++) {
		gather_stage(writer, visits, depth);
		add_statements(writer, "\t\t", text);
	}
	textbuf__add(text, "\t}\n}\n");
}

static void write_code(struct writer *writer, const visit_list *visits, struct textbuf *text)
{
	u32 deepest = 0;

	vec__for_each(visit, visits)
		deepest = MAX(deepest, (*visit)->supply.nr_links);
	if (writer->reads)
		write_batch(writer, visits, deepest, text);
	else
		write_stages(writer, visits, deepest, text);
	vec__deinit(&writer->statements);
}

/* Paths are written as in C, but Rust and Go have no arrow. */
static void replace_arrows(char *text)
{
	for (char *arrow; (arrow = strstr(text, "->")); text = arrow) {
		*arrow = '.';
		memmove(arrow + 1, arrow + 2, strlen(arrow + 2) + 1);
	}
}

static bool has_no_prefetch(const struct data_type *type)
{
	return type->language == LANGUAGE_GO || type->language == LANGUAGE_RUST;
}

/* An array that is an argument is named as the caller that declares it has it. */
static const char *mention_caller(const struct survey *survey, struct object_address load)
{
	const struct owner *owner = type_view__access_at(survey->view, load).owner;

	if (!owner || !owner->function)
		return "";
	return arena__printf(survey->arena, " %s is the array's name in %s.", owner->name,
			     owner->function);
}

static void add(struct survey *survey, const visit_list *visits, const char *line)
{
	const struct visit *first = visits->items[0];
	struct remedy *remedy = survey__add(survey, "prefetch", visits, yield);
	struct writer writer = { survey, remedy->type->language,
				 .reads = has_no_prefetch(remedy->type) };
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	char *code;

	vec__for_each(visit, visits) {
		if ((*visit)->proposal == first->proposal)
			remedy__add_used_fields(remedy, *visit, survey->arena);
		remedy->is_guess |= (*visit)->supply.is_guess;
	}
	write_code(&writer, visits, &text);
	code = arena__strdup(survey->arena, textbuf__text(&text));
	if (writer.reads)
		replace_arrows(code);
	remedy->code = code;
	remedy->summary = arena__printf(survey->arena, "Prefetch '%s' in the loop at %s",
					remedy->type->name, line);
	remedy->seen = arena__printf(
		survey->arena,
		"%s waits for scattered objects that take %s. Their addresses follow from the array that is read at %s, so they can be known iterations ahead.",
		visit__function(first), survey__size_of(survey, first), line);
	remedy->edit = arena__printf(
		survey->arena,
		"Start the body of that loop with this, where i is its index and n its end.%s%s%s%s",
		mention_caller(survey, first->supply.links[0].load),
		strstr(code, "[]") ? " [] stands for the element at hand." : "",
		strstr(code, "ARRAY[") ? " ARRAY stands for an array whose name was not found." :
					 "",
		writer.has_hash ?
			" SLOT stands for the arithmetic that the loop does on that value." :
			"");
	remedy->risk =
		"It gains nothing if the loop has very few iterations. A pointer that is followed on the way must be valid: test it if it may be null.";
}

/* A read holds up all that follows it. So a batch with dependent reads only moves the wait. */
static bool can_be_fetched(const struct visit *visit)
{
	if (has_no_prefetch(visit->proposal->viewed->type) && visit->supply.nr_links > 1)
		return false;
	return visit->state == VISIT_WAITS && visit->supply.nr_links && !visit->supply.runs_ahead &&
	       !visit->pattern.is_ordered && !visit->is_in_short_loop;
}

static bool share_loop(const struct visit *a, const struct visit *b)
{
	return can_be_fetched(b) && a->supply.loop == b->supply.loop &&
	       a->site->code.object == b->site->code.object;
}

void survey__find_prefetch(struct survey *survey)
{
	vec__for_each(visit, &survey->visits) {
		visit_list visits = { 0 };
		const char *line;

		if (!can_be_fetched(visit))
			continue;
		vec__for_each(other, &survey->visits) {
			if (share_loop(visit, other))
				vec__push(&visits, other);
		}
		line = survey__own_line(survey, visit->supply.links[0].load);
		if (visits.len && visits.items[0] == visit && line &&
		    visit_list__is_worth_edit(&visits))
			add(survey, &visits, line);
		vec__deinit(&visits);
	}
}
