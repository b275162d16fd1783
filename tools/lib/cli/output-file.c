// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define CHECKSUM_DIGITS (sizeof(OUTPUT_SEAL) - sizeof(OUTPUT_SEAL_LABEL))
#define OWNER_ONLY (S_IRUSR | S_IWUSR)
#define ALL_READ (S_IRGRP | S_IROTH)

/* Fill in the checksum. Returns its offset, or 0 if the bytes have no seal. */
static size_t seal(struct textbuf *bytes)
{
	const char *found = memmem(bytes->items, bytes->len, OUTPUT_SEAL, strlen(OUTPUT_SEAL));
	char digits[CHECKSUM_DIGITS + 1];
	size_t at, rest;

	if (!found)
		return 0;
	at = found - bytes->items + strlen(OUTPUT_SEAL_LABEL);
	rest = at + CHECKSUM_DIGITS;
	snprintf(digits, sizeof(digits), "%08x",
		 libdeflate_crc32(0, bytes->items + rest, bytes->len - rest));
	memcpy(bytes->items + at, digits, CHECKSUM_DIGITS);
	return at;
}

/* Whether a file starts as `bytes` do, up to their checksum at `at`, and matches its own. */
static bool is_sealed(const char *path, const struct textbuf *bytes, size_t at)
{
	char *start __autofree = xcalloc(at + CHECKSUM_DIGITS + 1, 1);
	FILE *file = at ? fopen(path, "re") : NULL;
	char block[BUFSIZ];
	u32 checksum = 0;
	bool matches;

	if (!file)
		return false;
	matches = fread(start, at + CHECKSUM_DIGITS, 1, file) && !memcmp(start, bytes->items, at);
	while (matches && !feof(file) && !ferror(file))
		checksum = libdeflate_crc32(checksum, block, fread(block, 1, sizeof(block), file));
	fclose(file);
	return matches && strtoul(start + at, NULL, 16) == checksum;
}

/* With an access control list, the group's bits stand for other people than the group. */
static bool has_acl(const char *path)
{
	return getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
}

/*
 * Which of S_IRGRP and S_IROTH a file of `group` may have, so that all its readers pass `path` too.
 * `wanted` is ALL_READ for a file, and the search bits for a folder.
 */
static mode_t readers_of(const char *path, mode_t wanted, gid_t group)
{
	struct stat status;

	if (stat(path, &status) || has_acl(path))
		return 0;
	if ((status.st_mode & wanted) == wanted)
		return ALL_READ;
	return status.st_gid == group && status.st_mode & wanted & S_IRWXG ? S_IRGRP : 0;
}

static bool is_inside(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	return !strncmp(path, folder, length) && path[length] == '/';
}

/*
 * Likewise for a quoted file and the folders above it: a recording that all may read is still
 * private in a private home. The folders that hold `output` too guard both alike, and do not count.
 */
static mode_t readers_of_quoted(const char *quoted, const char *output, gid_t group)
{
	char *path __autofree = realpath(quoted, NULL);
	struct stat status;
	mode_t readers;

	/* Nothing tells who may read what came through a pipe, or each file of a folder. */
	if (!strcmp(quoted, "-") || !path || stat(path, &status) || !S_ISREG(status.st_mode))
		return 0;
	readers = readers_of(path, ALL_READ, group);
	while (*strrchr(path, '/') = '\0', !is_inside(output, path))
		readers &= readers_of(path, S_IXGRP | S_IXOTH, group);
	return readers;
}

/* Give the new file `temporary`, which is open as `fd`, the readers that all quoted files have. */
static int share(int fd, const char *temporary, const struct string_list *quoted, mode_t most)
{
	char *path __autofree = realpath(temporary, NULL);
	mode_t readers = ALL_READ, mask = umask(0);
	struct stat status;

	umask(mask);
	if (!path || fstat(fd, &status))
		return -1;
	vec__for_each(each, quoted)
		readers &= readers_of_quoted(*each, path, status.st_gid);
	if (readers != ALL_READ && has_acl(path))
		readers = 0;
	/* It is private already, so a file system that has no modes loses nothing by refusing. */
	fchmod(fd, OWNER_ONLY | (readers & most & ~mask));
	return 0;
}

static int write_all(int fd, const struct textbuf *bytes)
{
	for (size_t done = 0; done < bytes->len;) {
		ssize_t size = write(fd, bytes->items + done, bytes->len - done);

		if (size < 0)
			return -1;
		done += size;
	}
	return 0;
}

/* These two return 0 or an errno. */

static int write_in_place(const char *path, const struct textbuf *bytes)
{
	int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	int cause = fd < 0 || write_all(fd, bytes) ? errno : 0;

	return fd >= 0 && close(fd) ? errno : cause;
}

/* Write a new file beside `path`, and rename it. `most` has the mode bits that it may have. */
static int write_by_rename(const char *path, const struct textbuf *bytes,
			   const struct string_list *quoted, mode_t most)
{
	char *copy __autofree = xstrdup(path);
	char *temporary __autofree = xasprintf("%s/.perf-datatype-XXXXXX", dirname(copy));
	sigset_t all, blocked;
	int fd, cause;

	/* Neither Ctrl-C nor `ulimit -f` may end the process while the temporary file exists. */
	signal(SIGXFSZ, SIG_IGN);
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &blocked);
	fd = mkostemp(temporary, O_CLOEXEC);
	cause = fd < 0 || write_all(fd, bytes) || share(fd, temporary, quoted, most) || fsync(fd) ||
				rename(temporary, path) ?
			errno :
			0;
	if (fd >= 0 && cause)
		unlink(temporary);
	if (fd >= 0)
		close(fd);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return cause;
}

static bool is_stdout(const struct stat *file)
{
	struct stat out;

	return !fstat(STDOUT_FILENO, &out) && out.st_dev == file->st_dev &&
	       out.st_ino == file->st_ino;
}

static int refuse(const char *path, const char *what, struct error *error)
{
	return error__set(error,
			  "%s is %s, and will not be overwritten; remove it, or name another file",
			  path, what);
}

int output_file__write(const char *path, struct textbuf *bytes, const struct string_list *quoted,
		       struct error *error)
{
	char *target __autofree = realpath(path, NULL);
	size_t seal_at = seal(bytes);
	struct stat old;
	int cause = stat(path, &old) ? errno : 0;

	/* /dev/stdout may be a file that the shell has opened, perhaps to append to. */
	if (!strcmp(path, "-") || (!cause && is_stdout(&old))) {
		fwrite(bytes->items, 1, bytes->len, stdout); /* terminal__deinit() checks it */
		return 0;
	}
	if (cause == ENOENT && !lstat(path, &old))
		return refuse(path, "a link to nothing", error);
	if (cause)
		cause = cause == ENOENT ? write_by_rename(path, bytes, quoted, ALL_READ) : cause;
	else if (S_ISBLK(old.st_mode))
		return error__set(error, "%s is a disk, and will not be overwritten; name a file",
				  path);
	else if (S_ISREG(old.st_mode) && old.st_size && !is_sealed(path, bytes, seal_at))
		return refuse(path,
			      seal_at ? "no earlier output of this kind, or was edited since" :
					"there already",
			      error);
	else if (!S_ISREG(old.st_mode) || !target) /* as /dev/fd/3 of a file that has no name */
		cause = write_in_place(path, bytes);
	else if (!(old.st_mode & S_IWUSR) || access(path, W_OK))
		return refuse(path, "read-only", error);
	else
		cause = write_by_rename(target, bytes, quoted, old.st_mode);
	return cause ? error__set(error, "cannot write %s: %s", path, strerror(cause)) : 0;
}
