/* SPDX-License-Identifier: GPL-2.0-only */
/* An edit that should make the program faster, and the means for a kind of remedy to write one. */
#ifndef UTIL_ADVICE_REMEDY_H
#define UTIL_ADVICE_REMEDY_H

#include "util/advice/visits.h"

/* With less of the profile at stake than this, in percent, a gain could hardly be measured. */
#define SMALLEST_STAKE 10.0

typedef VEC(const char *) text_list;

/* The least and the most of the time at stake that an edit saves, out of 1. */
struct yield {
	double low, high;
};

struct remedy {
	const char *kind;
	const struct data_type *type;
	text_list fields;
	text_list lines;	    /* "file.c:12", of the code that waits; the hottest few */
	double percent;		    /* of the profile: what is at stake */
	double gain_low, gain_high; /* likewise */
	bool is_guess;
	/* Sentences. */
	const char *summary, *seen, *edit, *risk;
	const char *code; /* lines of source in the program's language, or NULL */
};

/* Why hot data gets no remedy. */
struct no_remedy {
	const char *reason;	      /* stable: "fits_cache" */
	const struct data_type *type; /* NULL if it is about the whole program */
	double percent;		      /* of the profile */
	const char *text;	      /* a clause */
};

struct remedies {
	VEC(struct remedy) ranked;
	VEC(struct no_remedy) declined; /* hottest first */
	bool is_not_in_memory;		/* that is one of the reasons */
	bool is_time;			/* the profile's weights are time, so gains are too */
};

/* Append "12% to 35% of the run time, out of 39% at stake." */
void remedy__describe_gain(const struct remedy *remedy, bool is_time, struct textbuf *text);
/* Append "No remedy for 'struct node' (40%): it fits the cache." */
void no_remedy__describe(const struct no_remedy *declined, struct textbuf *text);

/* What each kind of remedy looks at, and adds to. */
struct survey {
	const struct type_view *view;
	struct visits visits;
	struct proposal *const *proposals; /* as for visits__init() */
	const struct sharings *sharings;
	struct remedies *remedies;
	struct arena *arena; /* of all text */
};

/* The visits that one edit would serve, the hottest first. */
typedef VEC(const struct visit *) visit_list;

/* Their percent of the profile. */
double visit_list__percent(const visit_list *visits);

/* Whether that is enough for a remedy. */
static inline bool visit_list__is_worth_edit(const visit_list *visits)
{
	return visits->len && visit_list__percent(visits) >= SMALLEST_STAKE;
}

/*
 * Add a remedy for these visits, of which there is at least one. It has their type, lines and
 * share; the rest is the caller's to fill in. The pointer lasts until another is added.
 */
struct remedy *survey__add(struct survey *survey, const char *kind, const visit_list *visits,
			   struct yield yield);

/* Add the path of a member of `type`, unless it is there. */
void remedy__add_field(struct remedy *remedy, const struct data_type *type, u32 member,
		       struct arena *arena);
/* Likewise for the members that a visit is likely to use. */
void remedy__add_used_fields(struct remedy *remedy, const struct visit *visit, struct arena *arena);

/* "list.c:12" in the program's own source, for inlined library code too; else NULL. */
const char *survey__own_line(const struct survey *survey, struct object_address code);
/* The name of the function that holds a visit. */
const char *visit__function(const struct visit *visit);
/* "about 64 MiB (9 MiB to 64 MiB), more than L3 (32 MiB)". */
const char *survey__size_of(const struct survey *survey, const struct visit *visit);
/* "a, b and c". */
const char *survey__join(const struct survey *survey, const text_list *texts);
/* The names of an arrangement's members, joined in that way. */
const char *survey__list_members(const struct survey *survey,
				 const struct arrangement *arrangement);

/* Make the proposal's new layout the remedy's code, and the remedy its type's advice. */
void survey__adopt_layout(struct survey *survey, struct remedy *remedy, struct proposal *proposal,
			  const struct layout_kind *layout);

#endif
