// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/lines.h"

#define CACHE_LINE "checking cache dir "
#define RESPONSE_LINE "server response "

bool debuginfod__is_enabled(void)
{
	const char *urls = getenv("DEBUGINFOD_URLS") ?: "";

	return urls[strspn(urls, " ")];
}

/* Gives a descriptor or a negative errno, as the library does. It describes its work to `log`. */
static int query(void *library, const char *kind, const struct build_id *id, int log, char **path)
{
	char *function __autofree = xasprintf("debuginfod_find_%s", kind);
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	void (*end)(void *client) = dlsym(library, "debuginfod_end");
	void (*set_log)(void *client, int fd) = dlsym(library, "debuginfod_set_verbose_fd");
	int (*find)(void *client, const u8 *id, int size, char **path) = dlsym(library, function);
	void *client = begin && end && find ? begin() : NULL;
	int result;

	if (!client)
		return -ENOSYS;
	/* A user who has asked for the log gets it, and sees any failure there. */
	if (set_log && !getenv("DEBUGINFOD_VERBOSE"))
		set_log(client, log);
	result = find(client, id->bytes, id->size, path);
	end(client);
	return result;
}

/*
 * The library returns ENOENT for every HTTP error, so only its log tells "not here" from a failure:
 *
 *	server response HTTP response code said error
 *	url 0 The requested URL returned error: 503
 *
 * Leaves the last failure in `*cause`, and the folder of its cache in `*cache`.
 */
static void read_log(struct line_reader *log, struct error *cause, char **cache)
{
	bool follows_response = false;

	rewind(log->file);
	for (const char *line; (line = line_reader__next(log));) {
		int start = 0;

		if (!*cache && !strncmp(line, CACHE_LINE, strlen(CACHE_LINE)))
			*cache = xstrdup(line + strlen(CACHE_LINE));
		if (follows_response)
			sscanf(line, "url %*[0-9] %n", &start);
		/* A file:// URL that lacks the file says "Couldn't open file". */
		if (start && fnmatch("*@(error: 404|open file)*", line, FNM_EXTMATCH) != 0)
			error__format(cause, "%s", line + start);
		follows_response = strstr(line, RESPONSE_LINE);
	}
}

/*
 * The library has just noted the failure as a miss, with an empty file, and would not ask again for
 * ten minutes. Take that back, so that the next run retries.
 */
static void forget_miss(const char *cache, const struct build_id *id, const char *kind)
{
	char *path __autofree = xasprintf("%s/%s/%s", cache, build_id__text(id).hex, kind);
	struct stat status;

	if (!lstat(path, &status) && S_ISREG(status.st_mode) && !status.st_size)
		unlink(path);
}

static char *fetch(void *library, const char *kind, const struct build_id *id, struct error *cause)
{
	struct line_reader log = { .file = fdopen(memfd_create("debuginfod", MFD_CLOEXEC), "r") };
	char *path = NULL, *cache __autofree = NULL;
	int fd = log.file ? query(library, kind, id, fileno(log.file), &path) : -errno;
	struct error ignored;

	if (fd >= 0)
		close(fd);
	else if (fd != -ENOENT)
		error__format(cause, "%s", strerror(-fd));
	if (log.file && fd < 0)
		read_log(&log, cause, &cache);
	if (log.file)
		line_reader__close(&log, &ignored);
	if (cause->message[0] && cache)
		forget_miss(cache, id, kind);
	return fd < 0 ? NULL : path;
}

char *debuginfod__fetch(const char *kind, const struct build_id *id, struct error *failure)
{
	struct error cause = { "" };
	void *library;
	char *path;

	if (!debuginfod__is_enabled())
		return NULL;
	/* Loaded only now, as it brings in libcurl, which would slow every start. */
	library = dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);
	if (!library) {
		error__format(
			failure,
			"DEBUGINFOD_URLS is set, but using it needs libdebuginfod.so.1; install libdebuginfod1");
		return NULL;
	}
	path = fetch(library, kind, id, &cause);
	dlclose(library);
	if (cause.message[0])
		error__format(
			failure,
			"the request to debuginfod failed (%s); try again later, or check DEBUGINFOD_URLS",
			cause.message);
	return path;
}
