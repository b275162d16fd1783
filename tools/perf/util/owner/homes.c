// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/homes.h"

#include <string.h>

#define STANDARD_FOLDERS                                                                           \
	"/include/c++/,/lib/gcc/,/lib/clang/,/rustc/,/rust/deps/,/rustlib/src/,/usr/src/rustc-"
#define LIBRARY_FOLDERS                                                                            \
	"/usr/include/,/usr/local/include/,cargo/registry/,cargo/git/,/pkg/mod/,/vendor/,"         \
	"/third_party/,/.conan,/vcpkg_installed/,/_deps/"
#define LIBRARY_OBJECTS "/usr/lib/,/usr/lib64/,/usr/local/lib/"

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

/* A system's library is built from relative paths, so only where it is installed tells. */
static bool is_installed_library(const struct owner_rules *rules, const struct object *object)
{
	const struct object_traits *traits = object__traits(object);
	const char *path = object__path(object);

	if (path__has_part(path, rules->own) || traits->kind != OBJECT_USER || traits->is_program)
		return false;
	return path__has_part(path, rules->library) || path__has_part(path, LIBRARY_OBJECTS) ||
	       starts_with(path, "/lib") || *path == '[';
}

/* Go's own packages are in the folder that holds `runtime`, wherever that is. */
static enum home home_in_go(struct inference *infer, const char *path)
{
	const char *runtime = debug_reader__package_file(infer->reader, "runtime");
	const char *main = debug_reader__package_file(infer->reader, "main");
	const char *end = runtime ? strstr(runtime, "runtime/") : NULL;
	size_t root = end ? end - runtime : 0, first = strcspn(path, "/");

	if (!end || strncmp(path, runtime, root) != 0)
		return HOME_OWN;
	if (starts_with(path + root, "runtime/") || starts_with(path + root, "internal/") ||
	    starts_with(path + root, "sync/") || starts_with(path + root, "container/"))
		return HOME_STANDARD;
	if (root)
		return starts_with(path + root, "cmd/") ? HOME_OWN : HOME_LIBRARY;
	/* Under -trimpath, files start with their module, and only others' have a version. */
	return !strstr(path, "@v") && (!main || strncmp(path, main, first + 1) == 0) ? HOME_OWN :
										       HOME_LIBRARY;
}

/* `path` is NULL if the debug info has no files, as BTF has not. */
static enum home home_of_path(const struct owner_rules *rules, struct inference *infer,
			      const char *path)
{
	bool is_go = path && infer->function.language == LANGUAGE_GO;
	enum home in_go = is_go ? home_in_go(infer, path) : HOME_OWN;

	if (path__has_part(path, rules->own))
		return HOME_OWN;
	if (!is_go && path__has_part(path, STANDARD_FOLDERS))
		return HOME_STANDARD;
	if (in_go != HOME_OWN)
		return in_go;
	return path__has_part(path, rules->library) || path__has_part(path, LIBRARY_FOLDERS) ||
			       is_installed_library(rules, infer->object) ?
		       HOME_LIBRARY :
		       HOME_OWN;
}

/* Rust and Go give a type no file, but its name starts with its crate or package. */
static enum home home_of_name(const struct owner_rules *rules, struct inference *infer,
			      const char *name, enum data_language language)
{
	size_t length = strcspn(name, language == LANGUAGE_RUST ? ":<&*([ " : "<[*( ");
	char *package __autofree = xstrndup(name, length);
	char *dot = strchr(strrchr(package, '/') ?: package, '.');
	const char *path;

	/* Slices, strings, tuples and the insides of maps are of no package. */
	if (language == LANGUAGE_RUST ? name[length] != ':' : !dot)
		return HOME_STANDARD;
	if (language == LANGUAGE_GO)
		*dot = '\0';
	path = debug_reader__package_file(infer->reader, package);
	return path ? home_of_path(rules, infer, path) : HOME_STANDARD;
}

/* Whether it points to a `link`, to a pointer to one, or to a struct that points to its like. */
static bool points_to_link(struct type *pointer, struct type *link, bool is_head)
{
	struct type *target = pointer->bare;

	while (target->kind == TYPE_POINTER)
		target = target->target->bare;
	if (!type__is_aggregate(target))
		return false;
	return type__same(target, link) ||
	       (is_head && type__members(target)->nr_members > 1 && type__is_link(target, false));
}

bool type__is_link(struct type *type, bool is_embedded)
{
	unsigned int nr_links = 0, nr_others = 0;

	if (type->bare->kind != TYPE_STRUCT || type__size(type) > 4L * POINTER_SIZE)
		return false;
	for_each_member(member, type) {
		if (member->type->bare->kind == TYPE_POINTER &&
		    points_to_link(member->type, type->bare, type->bare->nr_members == 1))
			nr_links++;
		else
			nr_others += member->type->bare->kind == TYPE_INTEGER ? 1 : 2;
	}
	return nr_links && nr_others <= (is_embedded && nr_links > 1);
}

/* The kernel has its containers, counters and locks in its own tree, and BTF gives no files. */
static bool is_kernel_standard(const struct object *object, const char *name)
{
	static const char *const names[] = {
		"atomic_t",	  "atomic64_t",	     "refcount_struct",
		"kref",		  "spinlock",	     "raw_spinlock",
		"qspinlock",	  "arch_spinlock_t", "rwlock_t",
		"qrwlock",	  "mutex",	     "rw_semaphore",
		"lockref",	  "seqcount",	     "seqcount_spinlock",
		"seqlock_t",	  "rb_node",	     "rb_root",
		"rb_root_cached", "xarray",	     "xa_node",
		"cpumask",
	};

	for (size_t i = 0; object__traits(object)->kind != OBJECT_USER && i < ARRAY_SIZE(names);
	     i++) {
		if (strcmp(name, names[i]) == 0)
			return true;
	}
	return false;
}

static bool is_closure(const char *name)
{
	return starts_with(name, "{") || starts_with(name, "<lambda") ||
	       starts_with(name, "(lambda");
}

/* Go describes `type Heap []int` as a struct of that name, with a slice's own members. */
static bool is_go_slice(struct type *type)
{
	const struct member *first = type__members(type)->members;

	return type->language == LANGUAGE_GO && type->nr_members > 1 && first[0].name &&
	       first[1].name && strcmp(first[1].name, "len") == 0 &&
	       (strcmp(first[0].name, "array") == 0 || strcmp(first[0].name, "str") == 0);
}

static enum home find_home(const struct owner_rules *rules, struct inference *infer,
			   struct type *type)
{
	const char *name = type__qualified_name(type = type__whole(type));
	struct type_locator locator = { 0 };
	unsigned int line;

	if (!name || (type->name && is_closure(type->name)) || type__is_link(type, false) ||
	    is_go_slice(type) || is_kernel_standard(infer->object, name))
		return HOME_STANDARD;
	if (type->language == LANGUAGE_RUST || type->language == LANGUAGE_GO)
		return home_of_name(rules, infer, name, type->language);
	/* This spares reading a line table. */
	if (starts_with(name, "std::") && !rules->own)
		return HOME_STANDARD;
	type->source->locate(type, &locator);
	return home_of_path(rules, infer, locator.find ? locator.find(&locator, &line) : NULL);
}

enum home home__of_type(const struct owner_rules *rules, struct inference *infer, struct type *type)
{
	if (!type->home)
		type->home = find_home(rules, infer, type) + 1;
	return type->home - 1;
}

static const char *without_start(const char *name, const char *start)
{
	return name + (starts_with(name, start) ? strlen(start) : 0);
}

/* rustc calls a reference to `x` `_ref__x`. GCC calls it `__x`, and may give the closure no file.
 */
const char *closure__captured(const struct owner_rules *rules, struct inference *infer,
			      struct type *type, const struct member *member)
{
	struct type_locator locator = { 0 };
	const char *name;
	unsigned int line;

	type = type->bare;
	if (!member->name || type->kind != TYPE_STRUCT ||
	    (type->name ? !is_closure(type->name) : type->language != LANGUAGE_CXX))
		return NULL;
	name = without_start(without_start(member->name, "_ref"), "__");
	if (*name == '_' || strcmp(name, "this") == 0 || strcmp(name, "self") == 0)
		return NULL;
	if (type->language == LANGUAGE_RUST)
		return home_of_name(rules, infer, type__qualified_name(type), LANGUAGE_RUST) ==
				       HOME_OWN ?
			       name :
			       NULL;
	type->source->locate(type, &locator);
	return home_of_path(rules, infer, locator.find ? locator.find(&locator, &line) : NULL) ==
			       HOME_OWN ?
		       name :
		       NULL;
}

bool local__is_made_up(const struct location *location)
{
	return !location->name || starts_with(location->name, "__") ||
	       strchr(".~", *location->name);
}

enum home home__of_local(const struct owner_rules *rules, struct inference *infer,
			 const struct location *location, const char **function)
{
	const char *path = NULL;

	*function = NULL;
	if (local__is_made_up(location))
		return HOME_STANDARD;
	*function = debug_reader__declarer(infer->reader, &infer->function, location, &path);
	/* A function with no file is one that the compiler wrote. */
	return *function && !path ? HOME_STANDARD : home_of_path(rules, infer, path);
}

/* A global's name with its crate or namespace, which only its symbol has; or "". */
static const char *full_name_at(struct object *object, struct term place)
{
	const struct symbol *symbol = NULL;

	if (place.value == VALUE_IMAGE)
		symbol = object__find_variable(object, place.offset);
	else if (place.value == VALUE_TLS_BLOCK)
		symbol = object__find_thread_local(object, place.offset);
	return symbol ? object__symbol_name(object, symbol) : "";
}

enum home home__of_global(const struct owner_rules *rules, struct inference *infer,
			  const char *name, struct term place)
{
	if (infer->function.language == LANGUAGE_GO)
		return home_of_name(rules, infer, name, LANGUAGE_GO);
	if (is_installed_library(rules, infer->object))
		return HOME_LIBRARY;
	name = full_name_at(infer->object, place);
	if (infer->function.language == LANGUAGE_RUST && strstr(name, "::"))
		return home_of_name(rules, infer, name + (*name == '<'), LANGUAGE_RUST);
	return starts_with(name, "std::") ? HOME_STANDARD : HOME_OWN;
}

/* Rust's `thread_local! { static HITS }` makes `HITS::{{closure}}::VAL` or `HITS::__getit::__KEY`.
 */
const char *global__name(struct inference *infer, const char *name, struct term place)
{
	const char *full, *end, *start;
	char *written __autofree = NULL;

	if (infer->function.language != LANGUAGE_RUST || place.value != VALUE_TLS_BLOCK)
		return name;
	full = full_name_at(infer->object, place);
	end = strstr(full, "::{") ?: strstr(full, "::__getit");
	if (!end)
		return name;
	start = memrchr(full, ':', end - full);
	start = start ? start + 1 : full;
	written = xstrndup(start, end - start);
	return type_registry__intern(infer->registry, written);
}

bool local__declared_at(struct inference *infer, u32 insn, struct location *variable)
{
	return infer->reader && infer->function.prototype &&
	       debug_reader__declared_at(infer->reader, &infer->function,
					 infer->flow.code.insns.items[insn].address, variable);
}

enum home home__of_function(const struct owner_rules *rules, struct inference *infer)
{
	const char *path = NULL;

	if (infer->reader && infer->function.prototype)
		debug_reader__declarer(infer->reader, &infer->function, NULL, &path);
	return home_of_path(rules, infer, path);
}
