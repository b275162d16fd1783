// SPDX-License-Identifier: GPL-2.0-only
#include "lib/map-guard.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

/* The handler may take it: it does so only for a fault, and no holder touches a mapped file. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, map_guard) guards;
static struct sigaction earlier_action;
static bool is_installed;

static bool replace_by_zeros(const void *address)
{
	struct map_guard *guard;
	bool is_replaced = false;

	pthread_mutex_lock(&lock);
	for (guard = LIST_FIRST(&guards); guard; guard = LIST_NEXT(guard, others)) {
		if ((uintptr_t)address - (uintptr_t)guard->bytes >= guard->size)
			continue;
		/* Writable, since a module is relocated in its mapping. */
		is_replaced = mmap(guard->bytes, guard->size, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS | MAP_NORESERVE, -1,
				   0) != MAP_FAILED;
		guard->has_faulted = true;
	}
	pthread_mutex_unlock(&lock);
	return is_replaced;
}

static void handle_bus_error(int number, siginfo_t *info, void *context)
{
	int saved_errno = errno;
	bool is_ours = info->si_code == BUS_ADRERR && replace_by_zeros(info->si_addr);
	bool was_sent = info->si_code <= 0;

	errno = saved_errno;
	if (is_ours || (earlier_action.sa_handler == SIG_IGN && was_sent))
		return;
	if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
		signal(number, SIG_DFL);
		raise(number);
	} else if (earlier_action.sa_flags & SA_SIGINFO) {
		earlier_action.sa_sigaction(number, info, context);
	} else {
		earlier_action.sa_handler(number);
	}
}

void map_guard__init(struct map_guard *guard, void *bytes, size_t size)
{
	/* Go's runtime requires SA_ONSTACK of every handler in its process. */
	static const struct sigaction ours = { .sa_sigaction = handle_bus_error,
					       .sa_flags = SA_SIGINFO | SA_ONSTACK };

	*guard = (struct map_guard){ .bytes = bytes, .size = size };
	pthread_mutex_lock(&lock);
	if (!is_installed)
		is_installed = !sigaction(SIGBUS, &ours, &earlier_action);
	LIST_INSERT_HEAD(&guards, guard, others);
	pthread_mutex_unlock(&lock);
}

void map_guard__deinit(struct map_guard *guard)
{
	struct sigaction current;

	if (!guard->bytes)
		return;
	pthread_mutex_lock(&lock);
	LIST_REMOVE(guard, others);
	guard->bytes = NULL;
	/* A handler that was installed over ours stays, and may still pass signals on to it. */
	if (LIST_EMPTY(&guards) && !sigaction(SIGBUS, NULL, &current) &&
	    current.sa_sigaction == handle_bus_error)
		is_installed = sigaction(SIGBUS, &earlier_action, NULL);
	pthread_mutex_unlock(&lock);
}

bool map_guard__has_faulted(const struct map_guard *guard)
{
	bool has_faulted;

	pthread_mutex_lock(&lock);
	has_faulted = guard->has_faulted;
	pthread_mutex_unlock(&lock);
	return has_faulted;
}
