// SPDX-License-Identifier: GPL-2.0-only
/* Objects as each architecture's toolchain makes them: symbols, slots, stubs and modules. */
#include "unit-test.h"

#include <spawn.h>
#include <sys/wait.h>

#include "util/dwarf/lines.h"
#include "util/object/build-id.h"

#define FIXTURES "\"$TESTS\"/fixtures/object"

typedef struct __test_metadata test_case;

static int shell(const char *command)
{
	char *const arguments[] = { "sh", "-ec", (char *)command, NULL };
	int status;
	pid_t child;

	if (posix_spawnp(&child, "sh", NULL, NULL, arguments, environ) ||
	    waitpid(child, &status, 0) < 0)
		return -1;
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Run a shell command, and leave the calling function if it fails. */
#define BUILD(...)                                                                                 \
	do {                                                                                       \
		char *command __autofree = xasprintf(__VA_ARGS__);                                 \
		ASSERT_EQ(0, shell(command));                                                      \
	} while (0)

static void close_object(struct object **object)
{
	object__close(*object);
}

#define __autoclose __cleanup(close_object)

static struct object *open_path(const char *path, enum object_kind kind)
{
	return object__open(&(struct object_request){ .path = path, .kind = kind }, NULL);
}

static u64 address_of(const struct object *object, const char *name)
{
	const struct symbol *symbol = object__find_named(object, name);

	return symbol ? symbol->address : UINT64_MAX;
}

static const char *function_at(struct object *object, u64 address)
{
	const struct symbol *symbol = object__find_function(object, address);

	return symbol ? object__symbol_name(object, symbol) : "(none)";
}

/* Whether a function calls or jumps to another, by the decoder's reading of its bytes. */
static bool calls(struct object *object, const char *caller, const char *callee)
{
	const struct symbol *function = object__find_named(object, caller);
	const struct arch *arch = object__traits(object)->arch;
	struct insn insn;

	for (u64 at = function->address; at < function->address + function->size;
	     at += insn.length) {
		size_t available;
		const u8 *bytes = object__bytes(object, at, &available);
		const struct symbol *target;

		arch->decode(arch, bytes, available, at, &insn);
		if ((insn.class != INSN_CALL && insn.class != INSN_JUMP) ||
		    insn.flags & INSN_INDIRECT)
			continue;
		target = object__find_function(object, insn.target);
		if (target && !strcmp(target->name, callee) &&
		    insn.target == target->address + target->local_entry)
			return true;
	}
	return false;
}

/* The first GOT slot that names a symbol; its kind is -1 if there is none. */
static struct slot_value slot_of(const struct object *object, const char *name)
{
	enum {
		FIXTURE_SIZE = 0x50000
	};
	struct slot_value slot;

	for (u64 at = 0; at < FIXTURE_SIZE; at += sizeof(u64))
		if (object__region(object, at) == REGION_GOT &&
		    object__read_slot(object, at, &slot) && slot.name && !strcmp(slot.name, name))
			return slot;
	return (struct slot_value){ .kind = -1 };
}

static void check_symbols(test_case *_metadata, struct object *object)
{
	u64 with_size = address_of(object, "with_size");

	EXPECT_STREQ("best_name", function_at(object, address_of(object, "weak_though_longer")));
	EXPECT_EQ(REGION_CODE, object__region(object, address_of(object, "best")));
	EXPECT_STREQ("space::Node::walk",
		     function_at(object, address_of(object, "_ZN5space4Node4walkEi")));
	EXPECT_STREQ(
		"core::ptr::drop",
		function_at(object, address_of(object, "_ZN4core3ptr4drop17h0123456789abcdefE")));
	EXPECT_STREQ("no_size", function_at(object, with_size - 1));
	EXPECT_LT(with_size, address_of(object, "inner_label"));
	EXPECT_STREQ("with_size", function_at(object, address_of(object, "inner_label")));
	EXPECT_STREQ("inner_routine", function_at(object, address_of(object, "inner_routine")));
	EXPECT_STREQ(
		"exported_variable",
		object__find_variable(object, address_of(object, "exported_variable") + 15)->name);
	EXPECT_STREQ("first_tls", object__find_thread_local(object, 0)->name);
}

static void check_slots(test_case *_metadata, struct object *object)
{
	struct slot_value slot;

	EXPECT_EQ(SLOT_IMPORT, slot_of(object, "imported_variable").kind);
	EXPECT_EQ(SLOT_IMPORT, slot_of(object, "imported_function").kind);
	EXPECT_EQ(SLOT_IMPORT_TLS_OFFSET, slot_of(object, "imported_tls").kind);
	EXPECT_EQ(address_of(object, "exported_variable"),
		  slot_of(object, "exported_variable").value);
	EXPECT_EQ(SLOT_TLS_OFFSET, slot_of(object, "static_tls").kind);
	EXPECT_EQ(address_of(object, "static_tls"), slot_of(object, "static_tls").value);
	EXPECT_EQ(SLOT_TLS_INDEX, slot_of(object, "dynamic_tls").kind);
	EXPECT_EQ(address_of(object, "dynamic_tls"), slot_of(object, "dynamic_tls").value);
	EXPECT_EQ(REGION_READ_ONLY, object__region(object, address_of(object, "pointer")));
	ASSERT_TRUE(object__read_slot(object, address_of(object, "pointer"), &slot));
	EXPECT_EQ(address_of(object, "local_variable"), slot.value);
	EXPECT_FALSE(object__read_slot(object, address_of(object, "local_variable"), &slot));
}

static unsigned int line_of(struct object *object, const char *function)
{
	struct source_lines lines = { 0 };
	struct source_line line = { 0 };

	source_lines__find(&lines, object, address_of(object, function), &line);
	source_lines__deinit(&lines);
	return line.number;
}

static void check_library(test_case *_metadata, const char *compiler, const char *flags)
{
	struct object *object __autoclose = NULL, *stripped __autoclose = NULL;

	BUILD("%s-gcc -O2 -g -fPIC -c " FIXTURES "/library.c\n"
	      "%s-gcc -shared -nostdlib %s -o library.so library.o\n"
	      "%s-strip -o stripped.so library.so",
	      compiler, compiler, flags, compiler);
	object = open_path("library.so", OBJECT_USER);
	ASSERT_EQ(OBJECT_OK, object__problem(object, NULL));
	EXPECT_EQ(0U, object__traits(object)->tls_size);
	check_symbols(_metadata, object);
	check_slots(_metadata, object);
	EXPECT_TRUE(calls(object, "calls_import", "imported_function@plt"));
	EXPECT_EQ(16U, line_of(object, "calls_import"));

	stripped = open_path("stripped.so", OBJECT_USER);
	EXPECT_EQ(OBJECT_NO_DEBUG_INFO, object__problem(stripped, NULL));
	EXPECT_EQ(address_of(object, "calls_import"), address_of(stripped, "calls_import"));
	EXPECT_TRUE(calls(stripped, "calls_import", "imported_function@plt"));
}

TEST(x86_library)
{
	check_library(_metadata, "x86_64-linux-gnu", "-Wl,-z,pack-relative-relocs");
}

TEST(x86_library_with_ibt_and_compressed_dwarf)
{
	check_library(_metadata, "x86_64-linux-gnu", "-Wl,-z,ibtplt -gz=zlib-gnu");
}

TEST(a_static_program_calls_ifuncs_through_short_stubs)
{
	struct object *object __autoclose = NULL;

	BUILD("x86_64-linux-gnu-gcc -O2 -static -nostdlib -e calls_first -o static " FIXTURES
	      "/ifuncs.c");
	object = open_path("static", OBJECT_USER);
	EXPECT_TRUE(calls(object, "calls_first", "first@plt"));
	EXPECT_TRUE(calls(object, "calls_second", "second@plt"));
	EXPECT_EQ(sizeof(long), object__traits(object)->tls_size);
}

TEST(arm64_library)
{
	check_library(_metadata, "aarch64-linux-gnu", "-Wl,-z,pac-plt");
}

TEST(ppc64le_library)
{
	check_library(_metadata, "powerpc64le-linux-gnu", "");
}

TEST(ppc64_elfv1_library)
{
	check_library(_metadata, "powerpc64-linux-gnu", "-Wl,--compress-debug-sections=zstd");
}

TEST(a_machine_with_no_decoder_has_symbols_and_lines)
{
	struct object *object __autoclose = NULL;

	BUILD("x86_64-linux-gnu-gcc -m32 -O2 -g -gz -fPIC -shared -nostdlib -o i386.so " FIXTURES
	      "/library.c");
	object = open_path("i386.so", OBJECT_USER);
	EXPECT_EQ(NULL, object__traits(object)->arch);
	check_symbols(_metadata, object);
	EXPECT_EQ(16U, line_of(object, "calls_import"));
}

static void check_module(test_case *_metadata, const char *compiler, const char *flags,
			 const char *packer, const char *path)
{
	bool has_thunks = strstr(flags, "-mfentry");
	const u64 loaded_at = 0xffffffffc0a00000;
	struct object *object __autoclose = NULL;
	struct slot_value slot;
	u64 address;

	BUILD("%s-gcc -O2 -g -fno-pic -fno-toplevel-reorder %s -c -o module.ko " FIXTURES
	      "/module.c; %s module.ko",
	      compiler, flags, packer);
	object = open_path(path, OBJECT_MODULE);
	ASSERT_EQ(OBJECT_OK, object__problem(object, NULL));
	ASSERT_TRUE(object__address_in_mapping(object, loaded_at, 0, loaded_at + 8, &address));
	EXPECT_STREQ("reads_own", function_at(object, address));
	EXPECT_LT(address_of(object, "calls_own"), address_of(object, "module_init"));
	EXPECT_TRUE(calls(object, "calls_import", "kernel_function"));
	EXPECT_STREQ(".plt", function_at(object, address_of(object, "calls_own") + 1024));
	EXPECT_TRUE(calls(object, "calls_own", "reads_own"));
	EXPECT_TRUE(object__find_variable(object, address_of(object, "kernel_variable") + 8)
			    ->is_import);
	ASSERT_TRUE(object__read_slot(object, address_of(object, "operation"), &slot));
	if (!object__traits(object)->arch->big_endian)
		EXPECT_STREQ("reads_import", function_at(object, slot.value));
	EXPECT_EQ(34U, line_of(object, "calls_import"));
	EXPECT_EQ(39U, line_of(object, "calls_own"));
	EXPECT_EQ(has_thunks, calls(object, "reads_own", "__fentry__"));
	EXPECT_EQ(has_thunks, calls(object, "reads_own", "__x86_return_thunk"));
}

TEST(x86_module)
{
	check_module(_metadata, "x86_64-linux-gnu",
		     "-mcmodel=kernel -pg -mfentry -mfunction-return=thunk-extern -gz", "xz -f",
		     "module.ko.xz");
}

TEST(arm64_module)
{
	check_module(_metadata, "aarch64-linux-gnu", "", "zstd -qf", "module.ko.zst");
}

TEST(ppc64le_module)
{
	check_module(_metadata, "powerpc64le-linux-gnu", "-mcmodel=large", "gzip -f",
		     "module.ko.gz");
}

TEST(ppc64_elfv1_module)
{
	check_module(_metadata, "powerpc64-linux-gnu", "", "true", "module.ko");
}

static struct insn patched_insn(const struct object *object, const char *label)
{
	size_t available;
	const u8 *bytes = object__bytes(object, address_of(object, label), &available);
	struct insn insn;

	arch_x86_64.decode(&arch_x86_64, bytes, available, address_of(object, label), &insn);
	object__patch_insn(object, &insn);
	return insn;
}

static void check_may_jump(test_case *_metadata, const struct object *object, const char *site)
{
	struct insn insn = patched_insn(object, site);

	EXPECT_EQ(INSN_JUMP, insn.class);
	EXPECT_EQ(INSN_CONDITIONAL, insn.flags);
	EXPECT_EQ(address_of(object, "label"), insn.target);
}

static void check_patches(test_case *_metadata, int feature_size)
{
	struct object *object __autoclose = NULL;

	BUILD("x86_64-linux-gnu-gcc -DFEATURE_SIZE=%d -c -o patched.ko " FIXTURES "/patched.S",
	      feature_size);
	object = open_path("patched.ko", OBJECT_MODULE);
	check_may_jump(_metadata, object, "static_key");
	check_may_jump(_metadata, object, "feature_test");
	check_may_jump(_metadata, object, "optional_jump");
	EXPECT_EQ(INSN_NOP, patched_insn(object, "plain_nop").class);
	EXPECT_EQ(0, patched_insn(object, "plain_jump").flags);
	EXPECT_EQ(0, patched_insn(object, "paravirt_call").nr_mems);
	EXPECT_EQ(address_of(object, "label"), patched_insn(object, "paravirt_call").target);
	EXPECT_EQ(INSN_PLAIN, patched_insn(object, "inlined_call").class);
	EXPECT_NE(0, patched_insn(object, "ordinary_call").nr_mems);
}

TEST(patch_sites_before_linux_6_3)
{
	check_patches(_metadata, sizeof(u16));
}

TEST(patch_sites)
{
	check_patches(_metadata, sizeof(u32));
}

TEST(the_vdso_of_this_machine_serves_only_its_own_recordings)
{
	struct object_request request = { .path = "[vdso]" };
	struct object *foreign __autoclose = object__open(&request, NULL);
	struct object *own __autoclose = NULL;
	size_t count;

	EXPECT_EQ(OBJECT_MISSING, object__problem(foreign, NULL));
	request.recorded_here = true;
	own = object__open(&request, NULL);
	object__functions(own, &count);
	EXPECT_LT(0U, count);
}

TEST(old_recordings_pad_short_build_ids)
{
	const u8 bytes[BUILD_ID_MAX + 1] = { 0xab, 0x01, [BUILD_ID_MAX] = 0xff };
	struct build_id exact = build_id__of_bytes(bytes, 2),
			shorter = build_id__of_bytes(bytes, 1);
	struct build_id padded = build_id__of_bytes(bytes, sizeof(bytes));
	struct build_id_text text = build_id__text(&exact);

	EXPECT_TRUE(build_id__equal(&exact, &padded));
	EXPECT_FALSE(build_id__equal(&shorter, &padded));
	EXPECT_STREQ("ab01", text.hex);
}

TEST_HARNESS_MAIN
