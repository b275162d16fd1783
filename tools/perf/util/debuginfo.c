// SPDX-License-Identifier: GPL-2.0-only
#include "util/debuginfo.h"

#include "util/dwarf/reader.h"

struct debug_program *debug_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error)
{
	return dwarf_program__open(object, nr_workers, error);
}

void debug_program__close(struct debug_program *program)
{
	if (program)
		program->ops->close(program);
}

void debug_function__reset(struct debug_function *function)
{
	function->ranges.len = function->locations.len = function->calls.len = 0;
	function->inlined_calls.len = 0;
	function->prototype = NULL;
	function->language = LANGUAGE_C;
}

void debug_function__deinit(struct debug_function *function)
{
	vec__deinit(&function->ranges);
	vec__deinit(&function->locations);
	vec__deinit(&function->calls);
	vec__deinit(&function->inlined_calls);
}
