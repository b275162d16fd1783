// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/progress.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FIRST_DRAW_MS 1000
#define REDRAW_MS 100
#define FULL_BAR "===================="
#define ERASE_LINE "\r\033[K"

static u64 now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress__init(struct progress *progress, const char *label)
{
	*progress = (struct progress){
		.label = label,
		.next_draw_ms = now_ms() + FIRST_DRAW_MS,
		.is_enabled = isatty(STDERR_FILENO),
	};
}

void progress__deinit(struct progress *progress)
{
	if (progress->is_drawn)
		fputs(ERASE_LINE, stderr);
	progress->is_drawn = false;
}

void progress__update(void *context, size_t done, size_t total)
{
	double part = total ? (double)MIN(done, total) / (double)total : 0;
	struct progress *progress = context;

	if (!progress->is_enabled || now_ms() < progress->next_draw_ms)
		return;
	progress->next_draw_ms = now_ms() + REDRAW_MS;
	progress->is_drawn = true;
	if (total)
		fprintf(stderr, ERASE_LINE "%s: %.0f%% [%-*.*s]", progress->label, 100 * part,
			(int)strlen(FULL_BAR), (int)(part * (double)strlen(FULL_BAR)), FULL_BAR);
	else
		fprintf(stderr, ERASE_LINE "%s: %zu", progress->label, done);
}
