// SPDX-License-Identifier: GPL-2.0-only
/* --layout: the list of owners that comes before the types. */
#include "ui/stdio/data-type.h"

#define MAX_OWNERS_LISTED 20

void type_printer__print_owners(const struct type_printer *printer)
{
	const struct owner_view *view = printer->owners;
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	size_t count = 0;

	if (!view || printer->view->options.pattern || !owner_view__is_telling(view))
		return;
	fprintf(printer->out, "Owners, in percent of the profile:\n %7s %7s  %s\n", "All", "Behind",
		"Member or variable, and what is behind it");
	vec__for_each(owner, &view->owners) {
		if (!owner_view__shows(view, owner) ||
		    (count++ >= MAX_OWNERS_LISTED && !printer->view->options.unfolded))
			continue;
		textbuf__truncate(&text, 0);
		owner_view__describe_behind(view, owner, &text);
		fprintf(printer->out, " %7.2f %7.2f  %s%s%s%s\n",
			owner_view__share(view, &owner->tally),
			owner_view__share(view, &owner->behind), owner->label,
			owner->owner->is_library ? " [library]" : "", text.len ? ": " : "",
			textbuf__text(&text));
	}
	if (count > MAX_OWNERS_LISTED && !printer->view->options.unfolded)
		fprintf(printer->out, " and %zu more, which -v lists\n", count - MAX_OWNERS_LISTED);
	fputc('\n', printer->out);
}
