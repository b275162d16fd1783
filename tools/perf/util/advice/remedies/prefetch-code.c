// SPDX-License-Identifier: GPL-2.0-only
/*
 * An object that is reached through another comes in a later stage, when that one has arrived:
 *
 *	if (i + 16 < n)
 *		__builtin_prefetch(&pairs[i + 16]->body);
 *	if (i + 8 < n)
 *		__builtin_prefetch(&pairs[i + 8]->body->mass);
 *
 * Rust and Go have no portable prefetch, so their code brings a function of one instruction.
 */
#include "util/advice/remedies/prefetch-code.h"

#include <inttypes.h>
#include <string.h>

#include "util/advice/operand.h"
#include "util/view/type-layout.h"

/* From one stage to the next: the iterations that last as long as a miss, within these bounds. */
#define INSTRUCTIONS_AHEAD 1024
#define NEAREST 8
#define FARTHEST 32
#define MAX_LINES_FETCHED 6
/* What malloc() aligns to: bytes within such a unit are on one line. */
#define ALIGNMENT 16

/* Bytes to fetch. */
struct wanted {
	struct operand object;
	struct typed_access access;
	size_t rank; /* equal for one object */
	s64 offset;  /* from the operand */
};

struct writer {
	const struct survey *survey;
	struct arena *arena;
	struct speller speller;
	bool runs_on;		   /* past the end of its loop, into the next run */
	VEC(struct wanted) wanted; /* in the stage at hand */
};

#define format(writer, ...) arena__printf((writer)->arena, __VA_ARGS__)

static const char *address_in_c(const struct writer *writer, struct operand object,
				const struct typed_access *access)
{
	if (object.holder == HOLDER_SEQUENCE)
		return format(writer, "%s.data()", object.text);
	if (object.is_typed && !access->member && !object.array && object.holder == HOLDER_POINTER)
		return object.text;
	if (object.is_typed && typed_access__can_be_named(access))
		return format(writer, "&%s", speller__member(&writer->speller, object, access));
	return format(writer, "(const char *)%s%s%s",
		      object.array || object.holder == HOLDER_REFERENCE ? "&" :
		      object.holder == HOLDER_SMART			? "&*" :
									  "",
		      object.text,
		      speller__plus(&writer->speller, wrapping_sum(object.offset, access->offset)));
}

static const char *address_in_rust(const struct writer *writer, struct operand object,
				   const struct typed_access *access)
{
	if (object.holder == HOLDER_SEQUENCE)
		return format(writer, "%s.as_ptr()", object.text);
	if (object.is_typed && typed_access__can_be_named(access))
		return format(writer, "&%s", speller__member(&writer->speller, object, access));
	return format(writer, "(&%s%s as *const _ as *const u8).wrapping_offset(%" PRId64 ")",
		      object.array ? "" : "*", object.text,
		      wrapping_sum(object.offset, access->offset));
}

/* To take a member's address through a pointer, Go reads the object: that is its check for nil. */
static const char *address_in_go(const struct writer *writer, struct operand object,
				 const struct typed_access *access)
{
	if (object.array || object.holder == HOLDER_SEQUENCE)
		return format(writer, "uintptr(unsafe.Pointer(&%s))",
			      speller__member(&writer->speller, object, access));
	return format(writer, "uintptr(unsafe.Pointer(%s))%s", object.text,
		      speller__plus(&writer->speller, wrapping_sum(object.offset, access->offset)));
}

static const char *statement_of(struct writer *writer, struct operand object,
				const struct typed_access *access)
{
	const char *guard = object.guard, *text;

	if (writer->speller.names.language == LANGUAGE_GO) {
		text = format(writer, "prefetch(%s)", address_in_go(writer, object, access));
		if (object.array || object.holder == HOLDER_SEQUENCE)
			guard = speller__guard(&writer->speller, object);
		else if (access->member)
			text = format(writer, "%s // %s", text,
				      speller__members(&writer->speller, access, false));
	} else if (writer->speller.names.language == LANGUAGE_RUST) {
		text = format(writer, "prefetch(%s);", address_in_rust(writer, object, access));
		/* A subscript would panic at an index that the loop itself does not use. */
		if (object.array)
			guard = speller__guard(&writer->speller, object);
	} else {
		text = format(writer, "__builtin_prefetch(%s);",
			      address_in_c(writer, object, access));
	}
	if (!guard)
		return text;
	return format(writer,
		      writer->speller.names.language == LANGUAGE_C ? "if (%s)\n\t\t%s" :
								     "if %s {\n\t\t%s\n\t}",
		      guard, text);
}

static void want(struct writer *writer, struct operand object, struct object_address code)
{
	struct wanted wanted = { object, type_view__named_access(writer->survey->view, code).access,
				 .rank = writer->wanted.len };

	wanted.offset = wrapping_sum(object.offset, wanted.access.offset);
	vec__for_each(known, &writer->wanted) {
		if (strcmp(known->object.text, object.text) != 0)
			continue;
		wanted.rank = known->rank;
		known->object.may_be_invalid &= object.may_be_invalid;
		wanted.object.may_be_invalid = known->object.may_be_invalid;
	}
	vec__push(&writer->wanted, wanted);
}

/* Of a run, only the start: the hardware fetches what follows. */
static void want_members(struct writer *writer, const struct visit *visit)
{
	struct operand object = speller__operand(&writer->speller, visit->supply.links,
						 visit->supply.nr_links, visit->site->code);
	size_t before = writer->wanted.len;

	if (visit->supply.run == RUN_OF_ARRAY)
		object.offset = 0;
	vec__for_each(each, &visit->group->accesses) {
		if (each->is_likely && each->access->member && visit->supply.run != RUN_OF_ARRAY)
			want(writer, object,
			     (struct object_address){ visit->site->code.object,
						      each->access->address });
	}
	if (writer->wanted.len == before)
		want(writer, object, visit->site->code);
}

static int compare_wanted(const void *left, const void *right)
{
	const struct wanted *a = left, *b = right;

	if (a->rank != b->rank)
		return COMPARE(a->rank, b->rank);
	return COMPARE(a->offset, b->offset) ?: COMPARE(a->access.address, b->access.address);
}

/*
 * Where an object starts in a line is not known. So a member is left out only if it lies between
 * two that are fetched and are at most a line apart, or in the same aligned unit as one.
 */
static void write_wanted(struct writer *writer, struct textbuf *text)
{
	const struct wanted *end = writer->wanted.items + writer->wanted.len, *last = NULL;
	const char *written = "";
	u32 count = 0;

	vec__sort(&writer->wanted, compare_wanted);
	vec__for_each(each, &writer->wanted) {
		const char *statement = statement_of(writer, each->object, &each->access);

		if (!last || last->rank != each->rank)
			count = 0;
		else if (count == MAX_LINES_FETCHED || !strcmp(statement, written) ||
			 each->offset / ALIGNMENT == last->offset / ALIGNMENT ||
			 (each + 1 < end && each[1].rank == each->rank &&
			  wrapping_difference(each[1].offset, last->offset) <=
				  writer->survey->view->profile->line_size))
			continue;
		textbuf__printf(text, "\t%s\n", statement);
		last = each;
		written = statement;
		count++;
	}
}

/* The statements for the objects that are `depth` links from the array. */
static void write_stage(struct writer *writer, const visit_list *visits, u32 depth,
			struct textbuf *text)
{
	writer->wanted.len = 0;
	vec__for_each(visit, visits) {
		const struct supply *supply = &(*visit)->supply;

		if (supply->nr_links == depth)
			want_members(writer, *visit);
		else if (supply->nr_links > depth)
			want(writer,
			     speller__operand(&writer->speller, supply->links, depth,
					      supply->links[depth].load),
			     supply->links[depth].load);
	}
	write_wanted(writer, text);
}

static u32 distance_of(const struct iteration *iteration)
{
	u32 distance = FARTHEST;

	while (distance > NEAREST &&
	       (iteration->is_open || distance * iteration->length > INSTRUCTIONS_AHEAD))
		distance /= 2;
	return distance;
}

static const char *end_of(const struct writer *writer)
{
	const struct loop_names *names = &writer->speller.names;

	if (writer->runs_on)
		return NULL;
	if (names->header.end || !names->header.range)
		return names->header.end;
	return format(writer,
		      names->language == LANGUAGE_GO   ? "len(%s)" :
		      names->language == LANGUAGE_RUST ? "%s.len()" :
							 "%s.size()",
		      names->header.range);
}

/* Sets `ahead` to the index that is so far on, and gives the test that it is in range. */
static const char *look_ahead(struct writer *writer, u32 distance, bool goes_down)
{
	const char *index = writer->speller.names.header.index ?: "i", *end = end_of(writer) ?: "n";

	if (writer->speller.names.is_by_pointer) {
		writer->speller.ahead = format(writer, "%s%u", goes_down ? "-" : "", distance);
		return goes_down ? format(writer, "%s - FIRST >= %u", index, distance) :
				   format(writer, "%s - %s > %u", end, index, distance);
	}
	writer->speller.ahead = format(writer, "%s %c %u", index, goes_down ? '-' : '+', distance);
	return goes_down ? format(writer, "%s >= %u", index, distance) :
			   format(writer, "%s < %s", writer->speller.ahead, end);
}

static void write_stages(struct writer *writer, const visit_list *visits, struct textbuf *text)
{
	const struct supply *supply = &visits->items[0]->supply;
	u32 distance = distance_of(&supply->iteration) * (writer->speller.names.header.step ?: 1);
	u32 deepest = 0;

	vec__for_each(visit, visits)
		deepest = MAX(deepest, (*visit)->supply.nr_links);
	for (u32 depth = 1; depth <= deepest; depth++) {
		textbuf__printf(
			text,
			writer->speller.names.language == LANGUAGE_C ? "if (%s) {\n" : "if %s {\n",
			look_ahead(writer, distance * (deepest - depth + 1), supply->goes_down));
		write_stage(writer, visits, depth, text);
		textbuf__add(text, "}\n");
	}
}

static void write_function(const struct writer *writer, struct textbuf *text)
{
	const struct prefetch_assembly *assembly =
		&object__traits(writer->speller.names.scope->code.object)->arch->prefetch;

	if (writer->speller.names.language == LANGUAGE_RUST)
		textbuf__printf(
			text,
			"fn prefetch<T: ?Sized>(address: *const T) {\n"
			"\tunsafe { core::arch::asm!(\"%s\", in(reg) address as *const u8,\n"
			"\t\toptions(nostack, readonly, preserves_flags)) }\n"
			"}\n",
			assembly->rust);
	if (writer->speller.names.language == LANGUAGE_GO)
		textbuf__printf(text,
				"\n// Outside the function:\n"
				"func prefetch(address uintptr)\n"
				"\n// In prefetch_%s.s, beside it:\n"
				"TEXT \u00b7prefetch(SB), $0-8\n%s\tRET\n",
				assembly->go_name, assembly->go);
}

static const char *describe_edit(const struct writer *writer, const struct supply *supply,
				 const char *code)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	textbuf__add(&text, "Start the body of that loop with this.");
	if (!writer->speller.names.header.index)
		textbuf__add(&text, " i is its index; give it one if it has none.");
	if (writer->runs_on)
		textbuf__add(
			&text,
			" The loop takes runs of one array, each after the last. So look past the end of the run: n is where the whole array ends.");
	if (writer->runs_on && writer->speller.names.language != LANGUAGE_C)
		textbuf__add(&text, " Index that array, and not a slice of it.");
	if (!writer->runs_on && !end_of(writer) && !supply->goes_down)
		textbuf__add(&text, " n is where it ends.");
	else if (supply->goes_down && writer->speller.names.is_by_pointer)
		textbuf__add(&text, " FIRST is the start of the array.");
	vec__for_each(meaning, &writer->speller.names.placeholders)
		textbuf__printf(&text, " ARRAY%td is %s.",
				meaning - writer->speller.names.placeholders.items + 1, *meaning);
	if (writer->speller.has_hash)
		textbuf__add(&text, " SLOT is the arithmetic that the loop does on that value.");
	if (strstr(code, "[]"))
		textbuf__add(&text, " [] is the element at hand.");
	if (writer->speller.names.language == LANGUAGE_GO)
		textbuf__add(&text, " Import \"unsafe\".");
	if (writer->speller.enters_class)
		textbuf__add(&text, " For a private member, use its accessor.");
	return arena__strdup(writer->arena, textbuf__text(&text));
}

void prefetch__write(const struct survey *survey, const visit_list *visits, struct remedy *remedy)
{
	const struct visit *first = visits->items[0];
	struct writer writer = { survey, survey->arena, .speller.ahead = "" };
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	loop_names__init(&writer.speller.names, survey, &first->supply.loop,
			 profile__language_at(survey->view->profile, first->site->code));
	/* Of an unrolled loop, only the part that takes the remainder may show it. */
	vec__for_each(visit, visits)
		writer.runs_on |= (*visit)->supply.run == RUN_ADJACENT && !first->supply.goes_down;
	/* Where the loop's first line does not show the index, this subscript may. */
	speller__element(&writer.speller, first->supply.links[0].load, "", true);
	write_stages(&writer, visits, &text);
	write_function(&writer, &text);
	remedy->code = arena__strdup(survey->arena, textbuf__text(&text));
	remedy->edit = describe_edit(&writer, &first->supply, remedy->code);
	remedy->risk = format(
		&writer, "It gains nothing if the loop has very few iterations.%s%s%s",
		first->supply.run == RUN_OF_NODES ?
			" It costs time if the chains have two nodes or more on average." :
			"",
		writer.speller.follows_index ?
			" The loop does not use every index that it reads: test one before reading through it." :
			"",
		writer.speller.names.language != LANGUAGE_C ?
			" The assembly is for this architecture only." :
			"");
	vec__deinit(&writer.wanted);
	loop_names__deinit(&writer.speller.names);
}

static bool can_follow(const struct survey *survey, const struct supply *supply, u32 at,
		       struct object_address to)
{
	const struct supply_link *link = &supply->links[at];
	struct named_access load = type_view__named_access(survey->view, link->load);
	const struct data_member *array =
		data_type__array_around(load.access.type, load.access.member);

	if (profile__is_in_library_table(survey->view->profile, to) ||
	    (at && load.access.type->is_pseudo))
		return false;
	/* A few members are no array to run along: `face->corners[k]`. */
	if (!at && typed_access__indexes_member(&load.access) && array->array_length > 1 &&
	    array->array_length <= FARTHEST)
		return false;
	/* Arithmetic on a pointer picks an element of its own array, unless it is a hash. */
	return link->form == LINK_POINTER ? load.holder != HOLDER_OPAQUE :
					    !load.is_pointer || supply->is_guess;
}

bool prefetch__can_write(const struct survey *survey, const struct visit *visit)
{
	const struct supply *supply = &visit->supply;

	for (u32 at = 0; at < supply->nr_links; at++) {
		if (!can_follow(survey, supply, at,
				at + 1 < supply->nr_links ? supply->links[at + 1].load :
							    visit->site->code))
			return false;
	}
	return supply->nr_links && supply->loop.line.number;
}
