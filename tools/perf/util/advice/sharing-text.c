// SPDX-License-Identifier: GPL-2.0-only
/* A finding on sharing in words, the same for every output. */
#include <inttypes.h>

#include "util/advice/sharing.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

#define MAX_THREADS_NAMED 4

static void add_threads(const struct sharing_side *side, struct textbuf *text)
{
	size_t count = side->threads.len, named = MIN(count, MAX_THREADS_NAMED);

	textbuf__add(text, count == 1 ? "thread " : "threads ");
	for (size_t index = 0; index < named; index++) {
		const struct profile_entry *entry = side->threads.items[index];

		if (index)
			textbuf__add(text, index + 1 == count ? " and " : ", ");
		textbuf__printf(text, "%d", entry->details->tid);
		if (entry->details->comm)
			textbuf__printf(text, " (%s)", entry->details->comm);
	}
	if (named < count)
		textbuf__printf(text, " and %zu more", count - named);
	textbuf__printf(text, " %s%s ", side->writes ? "write" : "read", count == 1 ? "s" : "");
}

/* "head (+0) of ring", "hit_total", "a 'long int'". `with_type` is for when the title has another.
 */
static void add_field(const struct sharing_side *side, bool with_variable, bool with_type,
		      struct textbuf *text)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };
	const struct data_type *type = side->viewed->type;

	if (side->member)
		textbuf__printf(text, "%s (+%" PRIu64 ")",
				data_type__path(type, side->member, &arena),
				data_member__bytes(&type->members[side->member]).start);
	if (with_variable && side->variable)
		textbuf__printf(text, "%s%s", side->member ? " of " : "", side->variable);
	else if (!side->member)
		textbuf__printf(text, "a '%s'", type->name);
	else if (with_type)
		textbuf__printf(text, " of '%s'", type->name);
}

static const char *heading(const struct sharing *sharing)
{
	bool is_confirmed = sharing->proof == PROOF_HITM;

	if (sharing->kind == SHARING_TRUE)
		return is_confirmed ? "True sharing" : "Suspected true sharing";
	return is_confirmed ? "False sharing" : "Suspected false sharing";
}

static void add_proof(const struct sharing *sharing, struct textbuf *text)
{
	if (sharing->proof == PROOF_ADDRESSES) {
		textbuf__add(text, " The data addresses agree, but no sample is a HITM.");
	} else {
		textbuf__add(text, " The data addresses and ");
		count__describe(sharing->hitm, "HITM sample", text);
		textbuf__add(text, " confirm it.");
	}
	if (sharing->is_guess)
		textbuf__add(text, " The names of the fields rest on a guess at their type.");
}

static void add_summary(const struct sharing *sharing, struct textbuf *text)
{
	const struct sharing_side *written = &sharing->sides[0], *other = &sharing->sides[1];
	bool types_differ = written->viewed != other->viewed;

	textbuf__printf(text, "%s: ", heading(sharing));
	add_threads(written, text);
	add_field(written, !sharing->is_one_instance, types_differ, text);
	if (other->threads.len) {
		textbuf__add(text, " while ");
		add_threads(other, text);
		if (sharing->kind == SHARING_FALSE)
			add_field(other, !sharing->is_one_instance, types_differ, text);
		else
			textbuf__add(text, "it");
	}
	if (sharing->kind == SHARING_FALSE)
		textbuf__add(text, sharing->is_one_instance ? ", on one cache line" :
							      ", in neighbours on one cache line");
	if (sharing->is_one_instance && written->variable)
		textbuf__printf(text, " of %s", written->variable);
	textbuf__add(text, ".");
	add_proof(sharing, text);
}

static void add_alignment(const struct sharing_side *sides, u32 line_size, struct textbuf *text)
{
	if (sides[0].variable && sides[1].variable && sides[0].variable != sides[1].variable)
		textbuf__printf(text, "Align both %s and %s", sides[0].variable, sides[1].variable);
	else
		textbuf__add(text, "Align each of these variables or elements");
	textbuf__printf(text, " to %u bytes.", line_size);
}

static void add_remedy(const struct sharing *sharing, u32 line_size, struct textbuf *text)
{
	const struct sharing_side *sides = sharing->sides;

	if (sharing->is_on_one_cpu) {
		textbuf__add(
			text,
			"They ran on one CPU, where this costs nothing. Record them on several before changing it.");
	} else if (!sharing->is_costly) {
		textbuf__add(text, "It is too rare in this recording to be worth a change.");
	} else if (sharing->kind == SHARING_TRUE) {
		textbuf__add(
			text,
			"No layout helps: give each thread its own copy, or write it less often.");
	} else if (!sharing->is_one_instance) {
		add_alignment(sides, line_size, text);
	} else {
		textbuf__add(text, "Put ");
		count__describe(sharing->padding, "byte", text);
		textbuf__add(text, " of padding before ");
		add_field(&sides[sides[1].member > sides[0].member], false, false, text);
		textbuf__printf(text, ", or align it to %u bytes.", line_size);
	}
}

void sharing__put_in_words(struct sharing *sharing, u32 line_size, struct arena *arena)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	add_summary(sharing, &text);
	sharing->summary = arena__strdup(arena, textbuf__text(&text));
	textbuf__truncate(&text, 0);
	add_remedy(sharing, line_size, &text);
	sharing->remedy = arena__strdup(arena, textbuf__text(&text));
}
