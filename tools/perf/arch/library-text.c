// SPDX-License-Identifier: GPL-2.0-only
#include "arch/library-text.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <string.h>

#ifdef HAVE_LIBBFD_SUPPORT
#define PACKAGE "perf" /* bfd.h refuses a program that has no name */
#include <ctype.h>
#include <dis-asm.h>
#include <inttypes.h>
#include <stdarg.h>
#endif

struct text_request {
	const struct library_names *names;
	const u8 *bytes;
	const struct insn *insn;
	bool big_endian, intel_syntax;
};

#define QUOTED(text) #text
#define SONAME(version) "libcapstone.so." QUOTED(version)
#define LOOK_UP(library, function) ((typeof(&(function)))dlsym(library, #function))

static bool run_capstone(void *library, const struct text_request *request, struct textbuf *text)
{
	const struct library_names *names = request->names;
	const struct insn *insn = request->insn;
	cs_mode byte_order = request->big_endian ? CS_MODE_BIG_ENDIAN : CS_MODE_LITTLE_ENDIAN;
	cs_insn *decoded = NULL;
	size_t count;
	bool agrees;
	csh handle;

	if (LOOK_UP(library, cs_open)(names->capstone_arch, names->capstone_mode | byte_order,
				      &handle) != CS_ERR_OK)
		return false;
	if (names->capstone_arch == CS_ARCH_X86 && !request->intel_syntax)
		LOOK_UP(library, cs_option)(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	count = LOOK_UP(library, cs_disasm)(handle, request->bytes, insn->length, insn->address, 1,
					    &decoded);
	agrees = count && decoded->size == insn->length;
	if (agrees)
		textbuf__printf(text, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "",
				decoded->op_str);
	LOOK_UP(library, cs_free)(decoded, count);
	LOOK_UP(library, cs_close)(&handle);
	return agrees;
}

/* Loaded only now: its tables cost 5 MiB to relocate, and most runs show no code. */
static bool append_capstone_text(const struct text_request *request, struct textbuf *text)
{
	void *library = dlopen(SONAME(CS_API_MAJOR), RTLD_LAZY | RTLD_NODELETE);
	bool appended;

	if (!library)
		return false;
	appended = run_capstone(library, request, text);
	dlclose(library);
	return appended;
}

#ifdef HAVE_LIBBFD_SUPPORT
#define MAX_PIECE 256

/* libopcodes pads its columns; keep one space of each run. */
static __printf(2, 0) int add_piece(struct textbuf *text, const char *format, va_list arguments)
{
	char piece[MAX_PIECE];
	int length = vsnprintf(piece, sizeof(piece), format, arguments);

	for (const char *next = piece; *next; next++) {
		if (!isspace((unsigned char)*next))
			textbuf__add_bytes(text, next, 1);
		else if (text->len && *vec__last(text) != ' ')
			textbuf__add(text, " ");
	}
	return length;
}

static __printf(2, 3) int print_piece(void *text, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = add_piece(text, format, arguments);
	va_end(arguments);
	return length;
}

static __printf(3, 4) int print_styled_piece(void *text,
					     enum disassembler_style style __maybe_unused,
					     const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = add_piece(text, format, arguments);
	va_end(arguments);
	return length;
}

static void print_address(bfd_vma address, struct disassemble_info *info)
{
	textbuf__printf(info->stream, "%#" PRIx64, (u64)address);
}

/* Gives the instruction's length, or -1 if libopcodes was built without the architecture. */
static int run_libopcodes(const struct text_request *request, struct textbuf *text)
{
	const bfd_arch_info_type *bfd_arch = bfd_scan_arch(request->names->bfd_name);
	struct disassemble_info info;
	disassembler_ftype print;
	int length;

	print = bfd_arch ? disassembler(bfd_arch->arch, request->big_endian, bfd_arch->mach, NULL) :
			   NULL;
	if (!print)
		return -1;
	init_disassemble_info(&info, text, print_piece, print_styled_piece);
	info.arch = bfd_arch->arch;
	info.mach = bfd_arch->mach;
	info.endian = request->big_endian ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
	info.endian_code = info.endian;
	info.disassembler_options =
		request->intel_syntax ? "intel" : request->names->opcodes_options;
	info.print_address_func = print_address;
	info.buffer = (bfd_byte *)request->bytes;
	info.buffer_length = request->insn->length;
	info.buffer_vma = request->insn->address;
	disassemble_init_for_target(&info);
	length = print(request->insn->address, &info);
	disassemble_free_target(&info);
	return length;
}

static bool append_libopcodes_text(const struct text_request *request, struct textbuf *text)
{
	struct textbuf all __cleanup(textbuf__deinit) = { 0 };
	const char *start, *end;

	if (run_libopcodes(request, &all) != request->insn->length)
		return false;
	start = textbuf__text(&all);
	/* What it does not know is "(bad)", or a directive such as ".long". */
	if (!*start || *start == '.' || strstr(start, "(bad)"))
		return false;
	end = strstr(start, request->names->opcodes_comment) ?: start + all.len;
	textbuf__add_bytes(text, start, end - start - (end[-1] == ' '));
	return true;
}
#else
#define append_libopcodes_text(request, text) false
#endif

bool library_text__append(const struct arch *arch, const u8 *bytes, const struct insn *insn,
			  const struct insn_text_style *style, struct textbuf *text)
{
	const struct text_request request = { &arch->libraries, bytes, insn, arch->big_endian,
					      style->intel_syntax && arch->has_intel_syntax };

	return append_capstone_text(&request, text) || append_libopcodes_text(&request, text);
}
