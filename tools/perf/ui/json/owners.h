/* SPDX-License-Identifier: GPL-2.0-only */
/* Owners, as parts of the JSON of report and annotate. */
#ifndef UI_JSON_OWNERS_H
#define UI_JSON_OWNERS_H

#include "ui/json/document.h"
#include "util/owner/owner.h"

/* What identifies an owner: its name, kind, struct and member or function, and whose it is. */
json_t *json__owner(const struct owner *owner);

#endif
