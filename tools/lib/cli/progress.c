// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/progress.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NSEC_PER_SEC 1000000000L
#define DRAWS_PER_SECOND 10
#define FULL_BAR "===================="
#define ERASE_LINE "\r\033[K"

static void draw(const struct progress *progress, unsigned int seconds)
{
	size_t done = progress->done, total = progress->total;
	double part = total ? (double)MIN(done, total) / (double)total : 0;

	if (total)
		dprintf(STDERR_FILENO, ERASE_LINE "%s: %.0f%% [%-*.*s] %u s", progress->label,
			100 * part, (int)strlen(FULL_BAR), (int)(part * (double)strlen(FULL_BAR)),
			FULL_BAR, seconds);
	else if (done)
		dprintf(STDERR_FILENO, ERASE_LINE "%s: %zu, %u s", progress->label, done, seconds);
	else
		dprintf(STDERR_FILENO, ERASE_LINE "%s: %u s", progress->label, seconds);
}

/* False if the work ends within that time. */
static bool outlasts(struct progress *progress, long nanoseconds)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += (until.tv_nsec + nanoseconds) / NSEC_PER_SEC;
	until.tv_nsec = (until.tv_nsec + nanoseconds) % NSEC_PER_SEC;
	return pthread_mutex_timedlock(&progress->unfinished, &until) ||
	       pthread_mutex_unlock(&progress->unfinished);
}

static void *keep_drawing(void *progress)
{
	unsigned int draws = 0;

	if (!outlasts(progress, NSEC_PER_SEC))
		return NULL;
	do
		draw(progress, 1 + draws++ / DRAWS_PER_SECOND);
	while (outlasts(progress, NSEC_PER_SEC / DRAWS_PER_SECOND));
	dprintf(STDERR_FILENO, ERASE_LINE);
	return NULL;
}

void progress__init(struct progress *progress, const char *label)
{
	sigset_t all, before;

	*progress = (struct progress){ .label = label, .unfinished = PTHREAD_MUTEX_INITIALIZER };
	if (!label || !isatty(STDERR_FILENO))
		return;
	pthread_mutex_lock(&progress->unfinished);
	/* Signals are to go on interrupting the caller's own waits. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	progress->is_running = !pthread_create(&progress->thread, NULL, keep_drawing, progress);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void progress__deinit(struct progress *progress)
{
	if (!progress->is_running)
		return;
	pthread_mutex_unlock(&progress->unfinished);
	pthread_join(progress->thread, NULL);
	progress->is_running = false;
}

void progress__update(void *context, size_t done, size_t total)
{
	struct progress *progress = context;

	progress->done = done;
	progress->total = total;
}
