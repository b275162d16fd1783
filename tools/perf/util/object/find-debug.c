// SPDX-License-Identifier: GPL-2.0-only
/* Find an object's DWARF, and the dwz file that it shares with others, and make both readable. */
#include <fnmatch.h>
#include <libdeflate.h>

#include "lib/printable.h"
#include "util/object/debuginfod.h"
#include "util/object/kernel.h"
#include "util/object/unpack.h"

#define DEBUGLINK_ALIGNMENT 4
#define USR "/usr"
#define CANNOT_UNPACK "cannot read the debug info in %s: %s; rebuild or reinstall it"

/* The name in .gnu_debuglink and the CRC of that file, or NULL. */
static const char *read_debuglink(const struct elf_file *binary, u32 *crc)
{
	struct cursor link = elf_file__cursor(binary, elf_file__section(binary, ".gnu_debuglink"));
	const char *name = cursor__string(&link);

	cursor__seek(&link, ROUND_UP(cursor__offset(&link), DEBUGLINK_ALIGNMENT));
	*crc = cursor__u32(&link);
	return link.overrun ? NULL : name;
}

static enum object_problem check_debug_file(const struct finder *finder,
					    const struct elf_file *file, struct error *cause)
{
	const struct elf_file *binary = finder->object->binary;
	u32 crc;

	if (!elf_file__has_dwarf(file)) {
		error__format(cause, "it has no DWARF");
		return OBJECT_NO_DEBUG_INFO;
	}
	if ((file->header.e_type == ET_REL) != (binary->header.e_type == ET_REL) ||
	    file->header.e_machine != binary->header.e_machine) {
		error__format(cause, "it belongs to another kind of file");
		return OBJECT_CHANGED;
	}
	if (!finder->build_id.size && (!read_debuglink(binary, &crc) ||
				       crc != libdeflate_crc32(0, file->bytes, file->size))) {
		error__format(cause, "neither a build id nor a checksum ties it to the binary");
		return OBJECT_CHANGED;
	}
	return OBJECT_OK;
}

/* The length of the folder part of a path, with its slash. */
static int folder_length(const char *path)
{
	return (int)(basename(path) - path);
}

static void try_debuglink(struct finder *finder)
{
	const char *path = finder->object->request.path, *root = finder->root;
	int folder = folder_length(path);
	u32 crc;
	const char *name = read_debuglink(finder->object->binary, &crc);

	if (!name)
		return;
	/* A debug file in .debug or under the debug root may have the binary's own name. */
	if (strcmp(name, basename(path)) != 0)
		finder__try(finder, "%s%.*s%s", root, folder, path, name);
	finder__try(finder, "%s%.*s.debug/%s", root, folder, path, name);
	finder__try(finder, "%s" DEBUG_ROOT "%.*s%s", root, folder, path, name);
	/* Since /lib became a link to /usr/lib, a package may know a file by either path. */
	if (!strncmp(path, USR "/", strlen(USR "/")))
		finder__try(finder, "%s" DEBUG_ROOT "%.*s%s", root, folder - (int)strlen(USR),
			    path + strlen(USR), name);
}

/* Names that say nothing of which build they are for, so only a build id can vouch for them. */
static void try_beside_binary(struct finder *finder)
{
	const char *path = finder->object->request.path, *root = finder->root;

	finder__try(finder, "%s.debug", finder->object->binary->path);
	finder__try(finder, "%s" DEBUG_ROOT "%s.debug", root, path);
	finder__try(finder, "%s" DEBUG_ROOT "%s", root, path);
	finder__try(finder, "%s%.*s.debug/%s", root, folder_length(path), path, basename(path));
	if (!strncmp(path, USR "/", strlen(USR "/")))
		finder__try(finder, "%s" DEBUG_ROOT "%s", root, path + strlen(USR));
}

static void try_under_root(struct finder *finder, const char *root)
{
	finder->root = root;
	finder__try_debug_root(finder);
	try_debuglink(finder);
	if (finder->build_id.size)
		try_beside_binary(finder);
}

static void try_flat_folder(struct finder *finder, const char *folder)
{
	const char *name = basename(finder->object->request.path);
	u32 crc;
	const char *link = read_debuglink(finder->object->binary, &crc);

	if (link)
		finder__try(finder, "%s/%s", folder, link);
	finder__try(finder, "%s/%s.debug", folder, name);
	finder__try(finder, "%s/%s", folder, name);
}

/* perf also takes the debuglink's name as it is, so from the current folder. */
static void try_current_folder(struct finder *finder)
{
	struct finder quiet = finder__quiet(finder);
	u32 crc;
	const char *name = read_debuglink(finder->object->binary, &crc);

	if (name)
		finder__try(&quiet, "%s", name);
	finder->found = quiet.found;
}

static bool section_has(const struct elf_file *file, const char *name, const char *text)
{
	struct cursor bytes = elf_file__cursor(file, elf_file__section(file, name));

	return memmem(bytes.start, cursor__left(&bytes), text, strlen(text));
}

const char *object__build_remedy(const struct object *object)
{
	const struct elf_file *file = object->binary;

	if (file && (elf_file__section(file, ".go.buildinfo") ||
		     elf_file__section(file, ".note.go.buildid")))
		return "build it without -s and -w in -ldflags, and do not strip it";
	/* Before Rust 1.73 only the paths in the standard library's panic messages show it. */
	if (file && (section_has(file, ".comment", "rustc version") ||
		     section_has(file, ".rodata", "/rustc/") ||
		     section_has(file, ".rodata", "RUST_BACKTRACE")))
		return "set `debug = true` and `strip = false` in its Cargo profile, or give rustc -g";
	return "build it with -g, and do not strip it";
}

/* What to do for an object that has no DWARF, as a clause for a message. */
static struct error debug_remedy(const struct object *object)
{
	static const char *const glibc[] = { "libc.so*", "libm.so*", "ld-linux*", "ld64.so*" };
	const char *path = object->request.path;
	struct error remedy;

	error__format(&remedy, "%s", object__build_remedy(object));
	if (object->request.kind != OBJECT_USER)
		return kernel__remedy(object);
	if (path[0] == '[')
		return (struct error){ "install the kernel's debug package" };
	if (fnmatch("/@(usr/!(local/*)|lib*/*|bin/*|sbin/*)", path, FNM_EXTMATCH) != 0)
		return remedy;
	for (size_t i = 0; i < ARRAY_SIZE(glibc); i++)
		if (!fnmatch(glibc[i], basename(path), 0))
			return (struct error){ "install libc6-dbg (Fedora: glibc-debuginfo)" };
	error__format(&remedy, "install PACKAGE-dbgsym (`dpkg -S %s` names PACKAGE)%s",
		      basename(path),
		      debuginfod__is_enabled() ? "; debuginfod does not have it" :
						 ", or set DEBUGINFOD_URLS");
	return remedy;
}

static void explain_no_dwarf(struct object *object, const struct finder *finder)
{
	struct error remedy = debug_remedy(object);
	u32 crc;
	const char *link = read_debuglink(object->binary, &crc);

	if (finder->server_failure.message[0])
		object__set_problem(object, OBJECT_NO_DEBUG_INFO,
				    "no debug info on this machine, and %s",
				    finder->server_failure.message);
	else if (finder->problem && finder->problem != OBJECT_NO_DEBUG_INFO)
		object__set_problem(object, OBJECT_NO_DEBUG_INFO,
				    "no debug info: cannot use %s: %s; replace it, or %s",
				    finder->refused_path.message, finder->cause.message,
				    remedy.message);
	else if (link && !strstr(link, build_id__text(&finder->build_id).hex + 2))
		object__set_problem(
			object, OBJECT_NO_DEBUG_INFO,
			"no debug info: its debug file %s is missing; put that beside it, or %s",
			link, remedy.message);
	else
		object__set_problem(object, OBJECT_NO_DEBUG_INFO, "no debug info; %s",
				    remedy.message);
}

void object__find_debug_file(struct object *object)
{
	struct finder finder = {
		.object = object,
		.wanted = WANT_DEBUG_FILE,
		.build_id = object->binary->build_id,
		.check = check_debug_file,
	};

	if (object->debug_file || object->problem || elf_file__has_dwarf(object->binary))
		return;
	/* Memory has run-time addresses, which no debug file describes. */
	if (object->binary->is_memory) {
		explain_no_dwarf(object, &finder);
		return;
	}
	if (object->symfs_is_flat)
		try_flat_folder(&finder, object->search.symfs);
	try_under_root(&finder, object->search.symfs);
	if (object->process_root)
		try_under_root(&finder, object->process_root);
	try_current_folder(&finder);
	if (finder.build_id.size && object->request.kind != OBJECT_USER)
		kernel__try_paths(&finder);
	finder__try_cache(&finder, "debug");
	finder__try_cache(&finder, "elf"); /* from before the binary was stripped */
	finder__try_debuginfod(&finder, WANT_DEBUG_FILE);
	object->debug_file = finder.found;
	if (!finder.found)
		explain_no_dwarf(object, &finder);
	else if (finder.found->header.e_type == ET_REL)
		module__lay_out(finder.found);
}

static void try_dwz_name(struct finder *finder, const struct elf_file *file, const char *name)
{
	const char *path = finder->object->request.path, *root = finder->root;
	char *real_path __autofree = realpath(file->path, NULL);

	if (name[0] == '/') {
		finder__try(finder, "%s%s", root, name);
		finder__try(finder, "%s", name);
	} else {
		if (real_path)
			finder__try(finder, "%.*s%s", folder_length(real_path), real_path, name);
		finder__try(finder, "%s%.*s%s", root, folder_length(path), path, name);
	}
	finder__try(finder, "%.*s%s", folder_length(file->path), file->path, basename(name));
}

static int find_dwz_file(struct object *object, const struct elf_file *file)
{
	const struct elf_section *section = elf_file__section(file, ".gnu_debugaltlink");
	struct cursor link = elf_file__cursor(file, section);
	struct finder finder = { .object = object, .wanted = WANT_DEBUG_FILE };
	const char *roots[] = { object->search.symfs, object->process_root };
	const char *name = cursor__string(&link);

	if (elf_file__section(file, ".debug_sup")) {
		object__set_problem(
			object, OBJECT_BAD_DEBUG_INFO,
			"libdw cannot read the shared debug info of `dwz --dwarf-5`; run dwz without that flag");
		return -1;
	}
	if (!section)
		return 0;
	finder.build_id = build_id__of_bytes(link.next, cursor__left(&link));
	for (size_t i = 0; i < ARRAY_SIZE(roots) && roots[i]; i++) {
		finder.root = roots[i];
		if (name)
			try_dwz_name(&finder, file, name);
		finder__try_debug_root(&finder);
	}
	finder__try_debuginfod(&finder, WANT_DEBUG_FILE);
	object->dwz_file = finder.found;
	if (finder.found)
		return 0;
	object__set_problem(object, OBJECT_BAD_DEBUG_INFO,
			    "part of its debug info is in the dwz file %s: %s; %s", name ?: "",
			    finder.problem ? finder.cause.message : "it is missing",
			    finder__remedy(&finder, "restore that file").message);
	return -1;
}

static int refuse_packed(struct object *object, const struct elf_file *file,
			 const struct error *cause)
{
	object__set_problem(object, OBJECT_BAD_DEBUG_INFO, CANNOT_UNPACK, file->path,
			    cause->message);
	return -1;
}

static int plan_unpacking(struct object *object, const struct elf_file *file, bool defers_lines,
			  struct unpacking **plan)
{
	struct error cause;

	if (!file || !unpack__has_packed_dwarf(file))
		return 0;
	*plan = unpacking__create(file, defers_lines, &cause);
	return *plan ? 0 : refuse_packed(object, file, &cause);
}

static int finish_unpacking(struct object *object, const struct elf_file *file,
			    struct unpacking *plan, struct elf_file **unpacked)
{
	struct error cause;

	if (!plan)
		return 0;
	*unpacked = unpacking__finish(plan, &cause);
	return *unpacked ? 0 : refuse_packed(object, file, &cause);
}

/*
 * BOLT leaves a note with its command line. Unless told to update the debug info it drops it, but a
 * debug file that was split off before may still be tied to the binary by a checksum.
 */
static bool is_rewritten_by_bolt(const struct elf_file *binary)
{
	const struct elf_section *note = elf_file__section(binary, ".note.bolt_info");

	return note && note->bytes &&
	       !memmem(note->bytes, note->header.sh_size, "-update-debug-sections",
		       strlen("-update-debug-sections"));
}

static void find_dwarf(struct object *object)
{
	const struct elf_file *file;

	if (object->problem || object->dwarf_state != DWARF_UNSOUGHT)
		return;
	object->dwarf_state = DWARF_FOUND;
	object__find_debug_file(object);
	if (is_rewritten_by_bolt(object->binary))
		object__set_problem(
			object, OBJECT_NO_DEBUG_INFO,
			"no debug info for the code that BOLT has rewritten; build with -g, and run llvm-bolt with -update-debug-sections");
	file = object->debug_file ?: object->binary;
	/* Most reports need no lines. A module's are relocated with the rest, so cannot wait. */
	if (!object->problem && !find_dwz_file(object, file) &&
	    !plan_unpacking(object, file, file->header.e_type != ET_REL, &object->unpacking))
		plan_unpacking(object, object->dwz_file, false, &object->dwz_unpacking);
}

static void load_dwarf(struct object *object)
{
	const struct elf_file *file;

	find_dwarf(object);
	if (object->problem || object->dwarf_state == DWARF_LOADED)
		return;
	object->dwarf_state = DWARF_LOADED;
	file = object->debug_file ?: object->binary;
	if (finish_unpacking(object, file, object->unpacking, &object->unpacked) ||
	    finish_unpacking(object, object->dwz_file, object->dwz_unpacking,
			     &object->unpacked_dwz))
		return;
	if (file->header.e_type == ET_REL)
		object__relocate(object, file, object->unpacked ?: file, RELOCATE_DWARF);
}

enum object_problem object__problem(struct object *object, const char **message)
{
	pthread_mutex_lock(&object->cache->lock);
	load_dwarf(object);
	pthread_mutex_unlock(&object->cache->lock);
	if (message)
		*message = object->message;
	return object->problem;
}

void objects__unpack(struct object *const *objects, size_t count, unsigned int nr_threads)
{
	VEC(struct unpacking *) plans = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct object *object = objects[i];

		find_dwarf(object);
		if (!object->problem && object->unpacking)
			vec__push(&plans, object->unpacking);
		if (!object->problem && object->dwz_unpacking)
			vec__push(&plans, object->dwz_unpacking);
	}
	unpacking__run(plans.items, plans.len, nr_threads);
	vec__deinit(&plans);
}

void object__load_lines(const struct object *object)
{
	struct object_cache *cache = object->cache;
	struct error cause;

	pthread_mutex_lock(&cache->lock);
	if (object->unpacked && unpacking__fill_lines(object->unpacking, &cause))
		cache->late_damage = printable(
			&cache->arena, arena__printf(&cache->arena, CANNOT_UNPACK,
						     object->unpacked->path, cause.message));
	pthread_mutex_unlock(&cache->lock);
}
