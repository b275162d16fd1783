// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/owner.h"

#include <string.h>

const char owner__temporary[] = "(temporary)";
const char owner__runtime[] = "(runtime)";
const char owner__collector[] = "(garbage collector)";

static const struct failure_text failures[NR_OWNER_FAILURES] = {
	[OWNER_NEEDS_CHAIN] = { "needs_call_chain",
				"the pointer is an argument, callers may differ in what they pass, and no call chain was recorded",
				"record with --call-graph dwarf, or with -g if the code has frame pointers" },
	[OWNER_CHAIN_ENDS] = { "call_chain_ends",
			       "the pointer is an argument, and the call chain ends before the caller that has it",
			       "record more of the stack, as with --call-graph dwarf,32768" },
	[OWNER_OTHER_CALLEE] = { "other_callee",
				 "the call chain's next frame is a call of another function, so frames are missing",
				 "record with --call-graph dwarf, or build with -fno-omit-frame-pointer -fno-optimize-sibling-calls" },
	[OWNER_PATHS_DIFFER] = { "owners_differ",
				 "paths that join before the access take the pointer from different owners",
				 "sort by srcline as well, and read the source there" },
	[OWNER_UNNAMED_RESULT] = { "unnamed_result",
				   "a call returns the pointer, and no member or variable is seen to keep it",
				   "build with -Og, which keeps more variables" },
	[OWNER_LIBRARY_STACK] = { "stack_temporary",
				  "the pointer is in a temporary on the stack, and what put it there is not seen",
				  "build with -Og, which keeps more variables" },
	[OWNER_COMPUTED] = { "computed_address",
			     "the address is computed in a way that shows no one pointer",
			     "sort by srcline as well, and read the source there" },
	[OWNER_TOO_FAR] = { "owner_too_far", "the way back to the owner is longer than the limit",
			    "name the library's folder with --own-code, to get its own members" },
};

static const struct heuristic habits[NR_OWNER_HABITS] = {
	[HABIT_DIRECT_CALLS] = { "direct_calls",
				 "A function that is called by name is not also called through a table",
				 "sum(shop->prices)" },
	[HABIT_INDIRECT_CALL] = { "indirect_call",
				  "An indirect call in a call chain went straight to the next frame's function",
				  "table->compare(rec->key, wanted)" },
	[HABIT_ONE_SOURCE] = { "one_source",
			       "A pointer that has an owner on some paths has the same on the others",
			       "p = s->buffer ?: grow(s); p[0]" },
	[HABIT_LAST_STORE] = { "last_store",
			       "A pointer in a temporary stays within what it was last seen to be set to",
			       "it = begin(shop->orders); advance(&it); *it" },
	[HABIT_SAME_STRUCTURE] = { "same_structure",
				   "A library function that takes and returns one type of pointer moves within one structure",
				   "node = next_node(node)" },
	[HABIT_CALLED_ON] = { "called_on",
			      "What a standard library's function keeps or allocates is for the container that it is called on",
			      "shop.waiting.sort()" },
	[HABIT_DECLARED_HERE] = { "declared_here",
				  "A variable that has no location is the object that is made on the line that declares it",
				  "std::vector<long> sums(n);" },
};

const struct failure_text *owner_failure__text(enum owner_failure failure)
{
	return &failures[failure];
}

const struct heuristic *owner_habit__heuristic(enum owner_habit habit)
{
	return &habits[habit];
}

struct owner owner__unknown(const struct failure_text *failure)
{
	return (struct owner){ .name = "(unknown)", .path = "(unknown)", .failure = failure };
}

struct owner owner__none(const char *name)
{
	return (struct owner){ .name = name, .path = name, .kind = OWNER_NONE };
}

bool path__has_part(const char *path, const char *parts)
{
	while (path && parts && *parts) {
		size_t length = strcspn(parts, ",");

		/* A relative path starts with a folder's name, and no slash. */
		if (length &&
		    (memmem(path, strlen(path), parts, length) ||
		     (*parts == '/' && length > 1 && !strncmp(path, parts + 1, length - 1))))
			return true;
		parts += length + (parts[length] == ',');
	}
	return false;
}
