// SPDX-License-Identifier: GPL-2.0-only
/* Opening a recording: what the path is, the header, and a source for each file of records. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/recording/session.h"

#define ID_INDEX_ENTRY_SIZE 32
#define SECTION_SIZE 16
#define HEADER_SIZE_WITHOUT_FEATURES 72
#define DIRECTORY_VERSION 1
#define PART_PREFIX "data."

static const struct {
	const char *magic;
	const char *explanation;
} other_formats[] = {
	{ "\x1f\x8b", "it is compressed with gzip. Unpack it first, with gunzip" },
	{ "\xfd"
	  "7zXZ",
	  "it is compressed with xz. Unpack it first, with unxz" },
	{ "\x28\xb5\x2f\xfd", "it is compressed with zstd. Unpack it first, with unzstd" },
	{ "BZh", "it is compressed with bzip2. Unpack it first, with bunzip2" },
	{ "PK\3\4", "it is a zip archive. Unpack it first, with unzip" },
	{ "\177ELF",
	  "it is an ELF file (a program, library or core dump), not a recording. Run the program under `perf record`, and read the perf.data that it writes" },
};

static int explain_other_format(const struct source *source, struct error *error)
{
	size_t size = source__left(source);

	if (!size)
		return error__set(
			error,
			"%s: it is empty. `perf record` failed or has not written yet: record again.",
			source->name);
	for (size_t i = 0; i < ARRAY_SIZE(other_formats); i++) {
		const char *magic = other_formats[i].magic;

		if (size >= strlen(magic) && !memcmp(source->next, magic, strlen(magic)))
			return error__set(error, "%s: %s.", source->name,
					  other_formats[i].explanation);
	}
	return error__set(error,
			  "%s: it is not a perf.data file. Name one that `perf record` wrote.",
			  source->name);
}

static int explain_bad_header(const struct source *source, struct error *error)
{
	return error__set(
		error,
		"%s: its header is damaged or cut short, so no sample can be read. Copy the file again, or record again.",
		source->name);
}

/* Read an offset and a size, and give those bytes of the file. */
static struct cursor read_section(struct cursor *from, struct cursor file)
{
	cursor__seek(&file, cursor__u64(from));
	file.overrun |= from->overrun;
	return cursor__slice(&file, cursor__u64(from));
}

static bool read_attrs(struct recording *recording, struct cursor attrs, u64 entry_size,
		       struct cursor file)
{
	size_t id_budget = cursor__left(&file);

	if (attrs.overrun || entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE ||
	    cursor__left(&attrs) / entry_size > MAX_EVENTS)
		return false;
	while (cursor__left(&attrs) >= entry_size) {
		struct perf_event_attr attr =
			event_attr__read(cursor__slice(&attrs, entry_size - SECTION_SIZE));
		struct cursor ids = read_section(&attrs, file);

		/* Lists of ids do not overlap, so together they fit in the file. */
		if (cursor__left(&ids) > id_budget)
			return false;
		id_budget -= cursor__left(&ids);
		event_table__add(&recording->events, &recording->arena, &attr, &ids);
	}
	return recording->events.events.len;
}

/* The bitmap is of C longs, so a 32-bit big-endian host swaps the halves of each word. */
static u64 read_feature_bits(struct cursor *header, bool is_from_32_bit_host)
{
	u64 bits = cursor__u64(header);

	return is_from_32_bit_host ? bits << 32 | bits >> 32 : bits;
}

static void read_features(struct recording *recording, struct cursor header, struct cursor file)
{
	struct cursor probe = header, index = file;
	u64 first_word = cursor__u64(&probe);
	bool is_swapped = file.big_endian && !(first_word & BIT(FEATURE_HOSTNAME)) &&
			  first_word >> 32 & BIT(FEATURE_HOSTNAME);

	cursor__seek(&index, recording->facts.data_offset + recording->facts.data_size);
	/* Every feature that we know is in the first word, and the index is in their order. */
	for_each_bit(feature, read_feature_bits(&header, is_swapped)) {
		struct cursor section = read_section(&index, file);

		if ((section.overrun && feature < NR_FEATURES) ||
		    !recording__read_feature(recording, feature, section))
			recording->problems.lost_features = true;
	}
}

/*
 * A data size of 0 means that nothing was recorded, or that perf was killed before it wrote the
 * size. Only in the first case does the index of features start at the data's offset.
 */
static bool has_index_at(u64 offset, struct cursor header, struct cursor file)
{
	int nr_features = __builtin_popcountll(cursor__u64(&header));

	cursor__seek(&file, offset);
	return cursor__u64(&file) == offset + (u64)nr_features * SECTION_SIZE;
}

static int read_file_header(struct recording *recording, struct source *source, u64 header_size,
			    struct error *error)
{
	struct recording_facts *facts = &recording->facts;
	struct cursor file = cursor__over(source->next, source__left(source), facts->big_endian);
	struct cursor rest = file, header = cursor__slice(&rest, header_size), attrs;
	u64 attr_entry_size;

	cursor__take(&header, PIPE_HEADER_SIZE);
	attr_entry_size = cursor__u64(&header);
	attrs = read_section(&header, file);
	facts->data_offset = cursor__u64(&header);
	facts->data_size = cursor__u64(&header);
	cursor__seek(&header, HEADER_SIZE_WITHOUT_FEATURES);
	if (header.overrun || facts->data_offset < header_size ||
	    facts->data_offset > source__left(source) ||
	    !read_attrs(recording, attrs, attr_entry_size, file))
		return explain_bad_header(source, error);

	source__skip(source, facts->data_offset);
	if (!facts->data_size && !has_index_at(facts->data_offset, header, file)) {
		recording->problems.is_unfinished = source__left(source);
	} else if (facts->data_size > source__left(source)) {
		source->missing_bytes = facts->data_size - source__left(source);
	} else {
		source->end = source->next + facts->data_size;
		read_features(recording, header, file);
	}
	return 0;
}

/* False if this is no recording. It sets the cursor's byte order. */
static bool read_magic(struct cursor *start)
{
	const void *magic = cursor__take(start, MAGIC_SIZE);
	struct cursor header_size = *start;

	if (!magic)
		return false;
	if (!memcmp(magic, MAGIC_BEFORE_3_4, MAGIC_SIZE)) {
		start->big_endian = cursor__u64(&header_size) > UINT32_MAX;
		return true;
	}
	start->big_endian = !memcmp(magic, MAGIC_BIG_ENDIAN, MAGIC_SIZE);
	return start->big_endian || !memcmp(magic, MAGIC_LITTLE_ENDIAN, MAGIC_SIZE);
}

static int read_header(struct recording *recording, struct source *source, struct error *error)
{
	struct recording_facts *facts = &recording->facts;
	struct cursor start;
	u64 header_size;

	if (source__need(source, &recording->storage, PIPE_HEADER_SIZE, error) < 0)
		return -1;
	start = cursor__over(source->next, source__left(source), false);
	if (!read_magic(&start))
		return explain_other_format(source, error);
	facts->big_endian = start.big_endian;
	header_size = cursor__u64(&start);
	if (header_size != PIPE_HEADER_SIZE)
		return source__read_all(source, &recording->storage, error) ?:
			       read_file_header(recording, source, header_size, error);

	facts->is_pipe = true;
	source__skip(source, PIPE_HEADER_SIZE);
	if (recording__scan_preamble(recording, source))
		return -1;
	return recording->events.events.len ? 0 : explain_bad_header(source, error);
}

static int explain_errno(const char *name, struct error *error)
{
	const char *remedy = errno == ENOENT ?
				     " Run `perf record` first, or name another recording." :
			     errno == EACCES ? " Run as its owner, or make it readable." :
					       "";

	return error__set(error, "%s: cannot open it: %s.%s", name, strerror(errno), remedy);
}

/* Takes `fd` over. */
static int add_source(struct recording *recording, const char *name, int fd, bool force,
		      struct error *error)
{
	struct source source = { .name = name, .pipe = -1 };
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return explain_errno(name, error);
	if (!S_ISREG(status.st_mode) && !isatty(fd) && !recording->sources.len) {
		source.pipe = recording->owned_pipe = fd;
		vec__push(&recording->sources, source);
		return 0;
	}
	if (!S_ISREG(status.st_mode)) {
		close(fd);
		return error__set(error, "%s: it is neither a file nor a pipe. Name a recording.",
				  name);
	}
	if (!force && status.st_uid && status.st_uid != geteuid()) {
		close(fd);
		return error__set(
			error, "%s: it belongs to neither you nor root. Use -f to read it anyway.",
			name);
	}
	source.next = storage__map(&recording->storage, fd, status.st_size);
	if (!source.next)
		return explain_errno(name, error);
	source.end = source.next + status.st_size;
	vec__push(&recording->sources, source);
	recording->facts.modified_at = MAX(recording->facts.modified_at, status.st_mtime);
	dso_table__note_recording(&recording->machine.dsos, status.st_mtim);
	return 0;
}

static int add_file(struct recording *recording, const char *path, bool force, struct error *error)
{
	/* Only the first may be a FIFO, whose writer is worth waiting for. */
	int flags = O_RDONLY | O_CLOEXEC | (recording->sources.len ? O_NONBLOCK : 0);

	return add_source(recording, recording__keep_name(recording, path), open(path, flags),
			  force, error);
}

static int is_part(const struct dirent *entry)
{
	const char *number = entry->d_name + strlen(PART_PREFIX);

	return !strncmp(entry->d_name, PART_PREFIX, strlen(PART_PREFIX)) && *number &&
	       !number[strspn(number, "0123456789")];
}

/* perf writes a file for each of its buffers, and its index of ids numbers the buffers. */
static u64 count_buffers(const struct recording *recording)
{
	const struct source *source = recording->sources.items;
	bool big_endian = recording->facts.big_endian;
	struct cursor data = cursor__over(source->next, source__left(source), big_endian);
	struct record record;
	u64 count = 1;

	while (cursor__record(&data, &record)) {
		struct cursor body = record__body(&record);

		if (record.type != RECORD_ID_INDEX)
			continue;
		for (u64 left = cursor__u64(&body); left && !body.overrun; left--) {
			struct cursor entry = cursor__slice(&body, ID_INDEX_ENTRY_SIZE);
			__maybe_unused u64 id = cursor__u64(&entry);
			u64 buffer = cursor__u64(&entry);

			count = MAX(count, buffer + 1);
		}
	}
	return count;
}

static int add_parts(struct recording *recording, const char *folder, bool force,
		     struct error *error)
{
	struct dirent **entries __autofree = NULL;
	int count = scandir(folder, &entries, is_part, versionsort), result = 0;
	u64 expected = count_buffers(recording), first_missing = count;

	if (count < 0)
		return explain_errno(recording->path, error);
	for (int i = 0; i < count; i++) {
		char *path __autofree = xasprintf("%s/%s", folder, entries[i]->d_name);
		u64 number = strtoull(entries[i]->d_name + strlen(PART_PREFIX), NULL, 10);

		if (number != (u64)i)
			first_missing = MIN(first_missing, (u64)i);
		expected = MAX(expected, number + 1);
		result = result ?: add_file(recording, path, force, error);
		free(entries[i]);
	}
	if (expected > (u64)count)
		recording__warn(recording,
				"%" PRIu64 " of its %" PRIu64
				" files of samples %s missing (" PART_PREFIX "%" PRIu64
				"%s), so some CPUs are left out. Copy the whole directory again.",
				expected - count, expected, expected - count > 1 ? "are" : "is",
				first_missing, expected - count > 1 ? " and others" : "");
	return result;
}

/* `perf record --kcore` also writes a directory, with all its records in the one file. */
static int open_parts(struct recording *recording, const char *header_path, bool in_directory,
		      bool force, struct error *error)
{
	struct recording_facts *facts = &recording->facts;
	const char *file = basename(header_path);
	char *folder __autofree = xasprintf("%.*s.", (int)(file - header_path), header_path);
	char *first_part __autofree = xasprintf("%s/" PART_PREFIX "0", folder);
	char *kcore __autofree = xasprintf("%s/kcore_dir/kcore", folder);

	if (facts->directory_version > DIRECTORY_VERSION)
		return error__set(
			error,
			"%s: its directory format has version %" PRIu64
			", and only version %d is known. Read it with the perf that wrote it.",
			recording->path, facts->directory_version, DIRECTORY_VERSION);
	if (!strcmp(file, "data") && !access(kcore, F_OK))
		facts->kcore_path = arena__strdup(&recording->arena, kcore);
	facts->is_directory =
		facts->directory_version || (in_directory && !access(first_part, F_OK));
	return facts->is_directory ? add_parts(recording, folder, force, error) : 0;
}

int recording__open_input(struct recording *recording, const char *path, bool force,
			  struct error *error)
{
	char *header_path __autofree = NULL;
	struct stat status;
	bool in_directory;

	if (!strcmp(path, "-"))
		return add_source(recording, recording->path, dup(STDIN_FILENO), true, error) ?:
			       read_header(recording, recording->sources.items, error);

	in_directory = !stat(path, &status) && S_ISDIR(status.st_mode);
	header_path = in_directory ? xasprintf("%s/data", path) : xstrdup(path);
	if (in_directory && access(header_path, F_OK) && errno == ENOENT)
		return error__set(
			error,
			"%s: it is a directory with no file named `data`, so it is not a recording. Name a perf.data file, or a whole directory from `perf record --threads`.",
			recording->path);
	if (add_file(recording, header_path, force, error) ||
	    read_header(recording, recording->sources.items, error))
		return -1;
	return open_parts(recording, header_path, in_directory, force, error);
}
