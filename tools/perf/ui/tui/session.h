/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the TUI's screens share, and how they open each other:
 *
 *	report, owners or types -> fields -> accesses -> code -> a callee's code
 */
#ifndef UI_TUI_SESSION_H
#define UI_TUI_SESSION_H

#include "ui/tui/browser.h"
#include "ui/tui/tui.h"
#include "util/view/owners.h"

/* A member of a type whose accesses are of interest. */
struct field_focus {
	const struct viewed_type *viewed;
	u32 member;
};

struct tui;

/*
 * Show a type's members, starting on the focused one, or on the hottest if that is member 0.
 * Returns the key that closed the screen: BROWSER_CLOSED or, with `has_neighbours`, `<` or `>`.
 */
typedef int field_browser(struct tui *tui, struct field_focus focus, bool has_neighbours);

struct tui {
	struct screen *screen;
	struct profile *profile;
	struct code_options options;
	struct code_reader reader;
	const char *type_pattern;
	field_browser *open_fields; /* the one step back: from code to the field that it touches */

	/* The events on show, and their models. Only an outermost screen may change them. */
	u32 first_event, nr_events;
	struct code_profile code;
	struct type_view *types;  /* NULL if the profile has no types */
	struct owner_view owners; /* on `types`; empty if the profile has no owners */
	struct advice *advice;	  /* on `types`; NULL until it is asked for */
};

/* It shows the first events that have samples. The terminal is taken by tui__start(). */
void tui__init(struct tui *tui, const struct tui_request *request, const char *type_pattern,
	       field_browser *open_fields);
/* Gives the terminal back, and frees the views. */
void tui__deinit(struct tui *tui);
/* Take the terminal. Returns 0, or an exit status after saying why not. */
int tui__start(struct tui *tui, const struct tui_request *request);

/* Make the views again for this run of the profile's events. Pointers into the old ones die. */
void tui__show_events(struct tui *tui, u32 first, u32 count);
/* Free the views, which point into the profile. */
void tui__drop_views(struct tui *tui);
/* Go round to the next or the previous events that have samples. False if there are no others. */
bool tui__switch_events(struct tui *tui, bool backwards);

/* How many title lines say where types are from: BTF, or the instruction before the sampled one. */
size_t tui__nr_notes(const struct tui *tui);
/* Append one of them. */
void tui__add_note(const struct tui *tui, size_t index, struct styled_line *line);
/* Append a title line of the list of types or owners: the events, and then each of those notes. */
void tui__add_list_title(const struct tui *tui, size_t index, struct styled_line *line);

/* The `t` key: percent, period, samples. */
void tui__cycle_counts(struct tui *tui);

/* Where a type is in `types`, and so a member of it. `viewed` is NULL if it has no samples. */
struct field_focus tui__find_field(const struct tui *tui, const struct typed_access *access);

/* Append one event's figure for a tally, of which `percent` is the share. */
void tui__add_tally(const struct tui *tui, const struct tally *tally, size_t event, double percent,
		    struct styled_line *line);
/* Append one title for the figures of all events. */
void tui__add_tally_title(const struct tui *tui, struct styled_line *line);

/* End a row with the guessed share of a tally of `tui->types`, if it has any. */
void tui__add_guesses(const struct tui *tui, const struct tally *tally, struct styled_line *line);

/* Show why an instruction's access has its type, or why it has none. */
void tui__explain(struct tui *tui, const struct type_query *query);

/* The advice on `tui->types`, which is made when it is first asked for. */
const struct advice *tui__advice(struct tui *tui);
/* Show the ranked remedies. */
void tui__show_remedies(struct tui *tui);

/* The screens. Each returns when the user goes back. */

field_browser browse_fields;

/* The owners, as an outermost screen. Returns `o` or BROWSER_CLOSED. */
int browse_owners(struct tui *tui);

/* The instructions that touch a member; straight to its code if there is only one. */
void browse_accesses(struct tui *tui, struct browser *opener, struct field_focus focus);

struct code_destination {
	struct object *object;
	const struct symbol *symbol;
	u64 address;		  /* where the cursor starts; 0 is the hottest instruction */
	struct field_focus focus; /* optional: its accesses are marked */
};

/* A function's code. If it cannot be shown, `opener` gets a notice that says why. */
void browse_code(struct tui *tui, struct browser *opener, struct code_destination destination);
/* Likewise, with the cursor on one access. */
void browse_site(struct tui *tui, struct browser *opener, const struct access_site *site,
		 struct field_focus focus);

/* Function `index` of `tui->code`, as the outermost screen. Returns `<`, `>` or BROWSER_CLOSED. */
int browse_function(struct tui *tui, size_t index, bool has_others);

#endif
