// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/kernel.h"

#include <fts.h>
#include <sys/sysinfo.h>
#include <unistd.h>

static struct build_id read_notes(const char *path)
{
	u8 notes[MAX_KERNEL_NOTES_SIZE];
	struct error ignored;
	struct stat status;
	int fd = regular_file__open(path, &status, &ignored);
	ssize_t size;

	if (fd < 0)
		return (struct build_id){ 0 };
	size = read(fd, notes, sizeof(notes));
	close(fd);
	return build_id__of_notes(cursor__over(notes, MAX(size, 0), BYTE_ORDER == BIG_ENDIAN));
}

/* The kernel's name for a module: "snd_hda" for "[snd_hda]" and for "/lib/.../snd-hda.ko.xz". */
static char *module_name(const char *path)
{
	const char *base = basename(path);
	char *name;

	base += base[0] == '[';
	name = xstrndup(base, strcspn(base, ".]"));
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

struct build_id kernel__running_build_id(void)
{
	return read_notes("/sys/kernel/notes");
}

/* An update may keep the release's name. It runs once it is installed and the host has restarted.
 */
static bool was_updated_since(const struct object_request *request)
{
	char *path __autofree = xasprintf("/boot/vmlinuz-%s", request->kernel_release ?: "");
	struct sysinfo host;
	struct stat image;

	return request->recorded_at && !stat(path, &image) &&
	       image.st_ctime > request->recorded_at && !sysinfo(&host) &&
	       time(NULL) - host.uptime > image.st_ctime;
}

bool kernel__is_running(const struct object *object)
{
	const struct object_request *request = &object->request;
	char *module __autofree = module_name(request->path);
	char *module_notes __autofree =
		xasprintf("/sys/module/%s/notes/.note.gnu.build-id", module);
	struct build_id id;

	if (!request->build_id.size)
		return request->recorded_here && !was_updated_since(request);
	id = request->kind == OBJECT_MODULE ? read_notes(module_notes) : kernel__running_build_id();
	return build_id__equal(&id, &request->build_id);
}

static void try_vmlinux_paths(struct finder *finder, const char *release)
{
	const char *symfs = finder->object->search.symfs;

	if (finder->object->symfs_is_flat && release)
		finder__try(finder, "%s/vmlinux-%s", symfs, release);
	if (finder->object->symfs_is_flat && finder->build_id.size)
		finder__try(finder, "%s/vmlinux", symfs);
	if (release) {
		finder__try(finder, "%s" DEBUG_ROOT "/boot/vmlinux-%s", symfs, release);
		finder__try(finder, "%s" DEBUG_ROOT "/boot/vmlinux-%s.debug", symfs, release);
		finder__try(finder, "%s" DEBUG_ROOT "/lib/modules/%s/vmlinux", symfs, release);
		finder__try(finder, "%s" DEBUG_ROOT "/usr/lib/modules/%s/vmlinux.debug", symfs,
			    release);
		finder__try(finder, "%s/lib/modules/%s/build/vmlinux", symfs, release);
		finder__try(finder, "%s/boot/vmlinux-%s", symfs, release);
	}
	/* Nothing but a build id could show that these are the right kernel. */
	if (finder->build_id.size) {
		finder__try(finder, "%s/boot/vmlinux", symfs);
		finder__try(finder, "vmlinux");
	}
}

/* Try each file of the module's name below a folder. */
static void try_module_tree(struct finder *finder, const char *root, const char *release)
{
	char *top __autofree =
		xasprintf("%s%s/lib/modules/%s", finder->object->search.symfs, root, release);
	char *wanted __autofree = module_name(finder->object->request.path);
	FTSENT *entry;
	FTS *tree;

	if (finder->found)
		return;
	tree = fts_open((char *[]){ top, NULL },
			FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	if (!tree)
		return;
	while (!finder->found && (entry = fts_read(tree))) {
		char *name __autofree = module_name(entry->fts_name);

		if (strstr(entry->fts_name, ".ko") && !strcmp(name, wanted))
			finder__try(finder, "%s", entry->fts_path);
	}
	fts_close(tree);
}

/* --vmlinux may name a file in a build tree, or in a debug package that was unpacked by hand. */
static void try_beside_vmlinux(struct finder *finder, const char *path, int stem)
{
	const char *vmlinux = finder->object->search.vmlinux, *in_tree = strstr(path, "/kernel/");
	int folder;

	if (!vmlinux)
		return;
	folder = (int)(basename(vmlinux) - vmlinux);
	finder__try(finder, "%.*s..%.*s.ko", folder, vmlinux, stem, path);
	if (in_tree) {
		in_tree += strlen("/kernel/");
		finder__try(finder, "%.*s%.*s.ko", folder, vmlinux, (int)(path + stem - in_tree),
			    in_tree);
	}
}

static void try_module_paths(struct finder *finder, const char *release)
{
	const char *symfs = finder->object->search.symfs, *path = finder->object->request.path;
	const char *suffix = strstr(basename(path), ".ko");

	if (path[0] == '/' && suffix) {
		int stem = (int)(suffix - path);

		finder__try(finder, "%s" DEBUG_ROOT "%.*s.ko", symfs, stem, path);
		if (finder->wanted == WANT_DEBUG_FILE)
			finder__try(finder, "%s" DEBUG_ROOT "%.*s.ko.debug", symfs, stem, path);
		try_beside_vmlinux(finder, path, stem);
	}
	/* A recording has only "[name]" if the recorder did not find the file. */
	if (release) {
		if (finder->wanted == WANT_BINARY)
			try_module_tree(finder, "", release);
		try_module_tree(finder, DEBUG_ROOT, release);
	}
}

const char *kernel__release(const struct object *object, struct utsname *host)
{
	if (!object->request.kernel_release && kernel__is_running(object) && !uname(host))
		return host->release;
	return object->request.kernel_release;
}

void kernel__try_paths(struct finder *finder)
{
	struct utsname host;
	const char *release = kernel__release(finder->object, &host);

	if (finder->object->request.kind == OBJECT_KERNEL)
		try_vmlinux_paths(finder, release);
	else
		try_module_paths(finder, release);
}

struct error kernel__remedy(const struct object *object)
{
	const char *release = object->request.kernel_release ?: "RELEASE";
	struct error remedy;

	error__format(
		&remedy,
		"install linux-image-%s-dbg (Ubuntu: -dbgsym; Fedora: kernel-debuginfo), or %s",
		release,
		object->request.kind == OBJECT_KERNEL ?
			"give --vmlinux a kernel built with CONFIG_DEBUG_INFO" :
			"give --symfs the folder that it is unpacked in");
	return remedy;
}

/* `perf record` keeps a copy under the kernel's build id. */
static bool load_cached_kallsyms(struct object *object, const char *root, const char *cache)
{
	struct build_id_text id = build_id__text(&object->request.build_id);
	char *path __autofree = xasprintf("%s%s/" KERNEL_NAME "/%s/kallsyms", root, cache, id.hex);

	return object->request.build_id.size && object__load_kallsyms(object, path, NULL);
}

bool kernel__load_recorded_kallsyms(struct object *object, const char *module)
{
	const char *kcore = object->request.kcore ?: "";
	char *path __autofree = xasprintf("%.*skallsyms", (int)(basename(kcore) - kcore), kcore);

	return *kcore && object__load_kallsyms(object, path, module);
}

bool kernel__load_kallsyms(struct object *object)
{
	const struct object_search *search = &object->search;
	bool is_module = object->request.kind == OBJECT_MODULE;
	char *name __autofree = module_name(object->request.path);
	char *owner __autofree = is_module ? xasprintf("[%s]", name) : NULL;

	/* The copies first: the kernel takes far longer to write the list than we do to read it. */
	return (search->kallsyms && object__load_kallsyms(object, search->kallsyms, owner)) ||
	       kernel__load_recorded_kallsyms(object, owner) ||
	       (!is_module && *search->symfs &&
		load_cached_kallsyms(object, search->symfs, "/.debug")) ||
	       (!is_module && search->buildid_dir &&
		load_cached_kallsyms(object, "", search->buildid_dir)) ||
	       (kernel__is_running(object) && object__load_kallsyms(object, LIVE_KALLSYMS, owner));
}

/*
 * Whether it was built with CONFIG_RANDOMIZE_BASE, by a symbol of each architecture's code for it.
 */
static bool may_be_randomised(const struct object *object)
{
	static const char *const signs[] = { "kaslr_get_random_long", "kaslr_init",
					     "kaslr_early_init" };

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (symbol_table__find_named(&object->symbols, signs[i]))
			return true;
	return false;
}

void kernel__find_anchor(struct object *object)
{
	const char *bracket = strchr(object->request.path, ']');
	const char *name = bracket && bracket[1] ? bracket + 1 : "_text";
	const struct symbol *anchor = symbol_table__find_named(&object->symbols, name);

	if (object->request.address_is_hidden && may_be_randomised(object)) {
		object__set_problem(
			object, OBJECT_CHANGED,
			"the recording does not say where KASLR put the kernel; record as root, or after `sysctl kernel.kptr_restrict=0`");
	} else if (anchor) {
		object->anchor = anchor->address;
		object->has_anchor = true;
	} else if (object->binary && !object->problem) {
		object__set_problem(
			object, OBJECT_DAMAGED,
			"%s has no symbol %s, by which the recording places the kernel; %s",
			object->binary->path, name, kernel__remedy(object).message);
	}
}
