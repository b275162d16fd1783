// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/sort-key.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "util/type-names.h"
#include "util/recording/data-source.h"

#define ADDRESS_DIGITS 16
#define ADDRESS_WIDTH (sizeof("[.] 0x") - 1 + ADDRESS_DIGITS)
#define PID_WIDTH 7

static const char *intern(const struct key_source *source, const char *text)
{
	return strpool__intern(&source->profile->names, text);
}

static const char *intern_buffer(const struct key_source *source, struct textbuf *text)
{
	const char *interned = intern(source, textbuf__text(text));

	textbuf__deinit(text);
	return interned;
}

static void format_name(const struct key_source *source __maybe_unused,
			const struct key_value *value, const struct key_style *style __maybe_unused,
			struct textbuf *text)
{
	textbuf__add(text, value->name);
}

/* Threads and CPUs */

static struct key_value comm_value(const struct key_source *source)
{
	return (struct key_value){ .name = source->entry->details->comm };
}

/* The threads of a pool, "worker-1" and "worker-12", are all "worker-<N>". */
static struct key_value comm_without_digits_value(const struct key_source *source)
{
	struct textbuf text = { 0 };

	for (const char *next = source->entry->details->comm; *next; next++) {
		if (!isdigit((u8)next[0]))
			textbuf__add_bytes(&text, next, 1);
		else if (!isdigit((u8)next[1]))
			textbuf__add(&text, "<N>");
	}
	return (struct key_value){ .name = intern_buffer(source, &text) };
}

static struct key_value tid_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->tid };
}

static struct key_value pid_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->pid };
}

static void format_thread(const struct key_source *source, const struct key_value *value,
			  const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%*d:%s", PID_WIDTH, (s32)value->number,
			profile__last_comm(source->profile, source->entry, (s32)value->number));
}

static struct key_value cpu_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->cpu };
}

static void format_cpu(const struct key_source *source __maybe_unused,
		       const struct key_value *value, const struct key_style *style __maybe_unused,
		       struct textbuf *text)
{
	textbuf__printf(text, "%.3d", (s32)value->number);
}

static struct key_value socket_value(const struct key_source *source)
{
	return (struct key_value){ .number = profile__socket(source->profile, source->entry) };
}

static void format_socket(const struct key_source *source __maybe_unused,
			  const struct key_value *value,
			  const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%*.3d", (int)strlen("Socket"), (s32)value->number);
}

static struct key_value time_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->time_slice };
}

static void format_time(const struct key_source *source __maybe_unused,
			const struct key_value *value, const struct key_style *style,
			struct textbuf *text)
{
	const u64 second = 1000000000, microsecond = 1000;

	textbuf__printf(text, "%" PRIu64 ".%0*" PRIu64, value->number / second,
			style->nanoseconds ? 9 : 6,
			value->number % second / (style->nanoseconds ? 1 : microsecond));
}

/* Code */

static struct key_value parent_value(const struct key_source *source)
{
	return (struct key_value){ .name = source->entry->details->parent ?: "[other]" };
}

static struct key_value dso_value(const struct key_source *source)
{
	return (struct key_value){ .name = source->code->dso_name };
}

static void format_dso(const struct key_source *source, const struct key_value *value,
		       const struct key_style *style, struct textbuf *text)
{
	textbuf__add(text, style->verbose ? source->code->dso_path : value->name);
}

static size_t dso_width(const struct key_source *source)
{
	return source->code->symbol ? 0 : ADDRESS_DIGITS;
}

static struct key_value place_value(const struct profile_place *place, u64 address)
{
	u64 dso = hash__add_string(0, place->dso_name);

	if (!place->symbol)
		return (struct key_value){ .number = address, .scope = dso };
	return (struct key_value){
		.name = place->symbol_name,
		.number = address - place->symbol->address,
		.scope = dso + place->symbol->address,
	};
}

static struct key_value symbol_value(const struct key_source *source)
{
	const struct profile_place *code = source->code;

	return place_value(code, code->symbol ? code->symbol->address : code->address);
}

static void add_level(struct textbuf *text, char level)
{
	textbuf__add(text, (const char[]){ '[', level, ']', ' ', '\0' });
}

static void format_symbol(const struct key_source *source, const struct key_value *value,
			  const struct key_style *style, struct textbuf *text)
{
	const struct profile_place *code = source->code;

	/* Upstream's letter says where the symbol came from: the kernel, a dso or nowhere. */
	if (style->verbose)
		textbuf__printf(text, "%-#18" PRIx64 " %c ", code->address,
				!code->symbol	   ? '!' :
				code->level == 'k' ? 'k' :
						     'd');
	add_level(text, code->level);
	if (value->name)
		textbuf__add(text, value->name);
	else
		textbuf__printf(text, "%#.*" PRIx64, ADDRESS_DIGITS, code->address);
}

static struct key_value symoff_value(const struct key_source *source)
{
	return place_value(source->code, source->code->address);
}

static void format_symoff(const struct key_source *source, const struct key_value *value,
			  const struct key_style *style __maybe_unused, struct textbuf *text)
{
	add_level(text, source->code->level);
	if (value->name)
		textbuf__printf(text, "%s+0x%" PRIx64, value->name, value->number);
	else
		textbuf__printf(text, "%#.9" PRIx64, value->number);
}

static struct key_value address_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->code->runtime_address };
}

static void format_address(const struct key_source *source __maybe_unused,
			   const struct key_value *value,
			   const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%#" PRIx64, value->number);
}

static const char *source_line_of(const struct key_source *source)
{
	const struct profile_place *code = source->code;
	const struct typed_access *access = source->entry->access;
	u64 address = code->address;

	if (code->source_line)
		return code->source_line;
	if (code != source->entry->code)
		address--; /* a return address may be on the line after its call */
	else if (access && source->entry->skid != SKID_NONE && access->address)
		address = access->address; /* beside a type, name the line that touched it */
	return profile__source_line(source->profile,
				    (struct object_address){ code->object, address });
}

static struct key_value srcline_value(const struct key_source *source)
{
	const struct profile_place *code = source->code;
	const char *line = source_line_of(source);
	struct textbuf text = { 0 };

	if (line)
		return (struct key_value){ .name = line };
	if (code->symbol)
		textbuf__printf(&text, "%s+%" PRIu64, code->symbol_name,
				code->address - code->symbol->address);
	else
		textbuf__printf(&text, "%s[%" PRIx64 "]", code->dso_name, code->address);
	return (struct key_value){ .name = intern_buffer(source, &text) };
}

static struct key_value srcfile_value(const struct key_source *source)
{
	const char *line = source_line_of(source);
	struct textbuf text = { 0 };

	if (line)
		textbuf__add_bytes(&text, line, strrchr(line, ':') - line);
	return (struct key_value){ .name = intern_buffer(source, &text) };
}

/* Data types */

static struct key_value type_value(const struct key_source *source)
{
	const struct data_type *type = source->entry->access->type;

	return (struct key_value){ .name = type->name, .scope = type->identity };
}

static void format_type(const struct key_source *source,
			const struct key_value *value __maybe_unused,
			const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__add(text, source->entry->access->type->name);
}

static struct key_value typeoff_value(const struct key_source *source)
{
	const struct typed_access *access = source->entry->access;
	struct key_value value = type_value(source);

	value.number = access->type->is_pseudo ? 0 : access->offset;
	value.field = access->field;
	return value;
}

static void format_typeoff(const struct key_source *source,
			   const struct key_value *value __maybe_unused,
			   const struct key_style *style __maybe_unused, struct textbuf *text)
{
	typed_access__add_typeoff(source->entry->access, text);
}

static struct key_value typecln_value(const struct key_source *source)
{
	struct key_value value = typeoff_value(source);

	value.number /= source->profile->line_size;
	value.field = NULL;
	return value;
}

static void format_typecln(const struct key_source *source, const struct key_value *value,
			   const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%s: cache-line %" PRIu64, source->entry->access->type->name,
			value->number);
}

static struct key_value owner_value(const struct key_source *source)
{
	const struct owner *owner = source->entry->access->owner;
	struct strpool *names = &source->profile->names;

	return (struct key_value){
		.name = strpool__intern_lasting(names, owner->name),
		.field = owner->function ? strpool__intern_lasting(names, owner->function) : NULL,
		.scope = owner->type ? owner->type->identity : 0,
	};
}

/* "Shop.prices", "hits", or for a local variable "buffer (parse)" */
static void format_owner(const struct key_source *source __maybe_unused,
			 const struct key_value *value,
			 const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__add(text, value->name);
	if (value->field)
		textbuf__printf(text, " (%s)", value->field);
}

static struct key_value path_value(const struct key_source *source)
{
	struct key_value value = owner_value(source);

	/* `this->items[]` is a row for each class. */
	value.name = strpool__intern_lasting(&source->profile->names,
					     source->entry->access->owner->path);
	return value;
}

/* "fact: variable", "guess: enclosing_struct", "unknown: no_debug_info" */
static struct key_value evidence_value(const struct key_source *source)
{
	const struct typed_access *access = source->entry->access;
	const struct heuristic *guess = profile_entry__guess(source->profile, source->entry);

	if (source->profile->details & PROFILE_OWNER_GUESSES && access->owner->failure)
		return (struct key_value){ .name = "unknown",
					   .field = access->owner->failure->name };
	if (access->failure && !guess)
		return (struct key_value){ .name = "unknown",
					   .field = failure__text(access->failure)->name };
	if (guess)
		return (struct key_value){ .name = "guess", .field = guess->name };
	return (struct key_value){ .name = "fact",
				   .field = evidence__text(access->evidence)->name };
}

static void format_evidence(const struct key_source *source __maybe_unused,
			    const struct key_value *value,
			    const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%s: %s", value->name, value->field);
}

/* Memory events */

static struct key_value source_value(const struct key_source *source,
				     void (*describe)(u64 data_src, struct textbuf *text))
{
	struct textbuf text = { 0 };

	describe(source->entry->details->data_source, &text);
	return (struct key_value){ .name = intern_buffer(source, &text) };
}

static struct key_value level_value(const struct key_source *source)
{
	return source_value(source, data_source__add_level);
}

static struct key_value snoop_value(const struct key_source *source)
{
	return source_value(source, data_source__add_snoop);
}

static struct key_value tlb_value(const struct key_source *source)
{
	return source_value(source, data_source__add_tlb);
}

static struct key_value locked_value(const struct key_source *source)
{
	return source_value(source, data_source__add_locked);
}

static struct key_value blocked_value(const struct key_source *source)
{
	return source_value(source, data_source__add_blocked);
}

static struct key_value weight_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->weight };
}

static struct key_value instruction_latency_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->instruction_latency };
}

static struct key_value weight3_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->weight3 };
}

static void format_local(const struct key_source *source __maybe_unused,
			 const struct key_value *value,
			 const struct key_style *style __maybe_unused, struct textbuf *text)
{
	textbuf__printf(text, "%" PRIu64, value->number);
}

static void format_total(const struct key_source *source __maybe_unused,
			 const struct key_value *value, const struct key_style *style,
			 struct textbuf *text)
{
	textbuf__printf(text, "%" PRIu64, value->number * style->samples);
}

static struct key_value daddr_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->data_address };
}

static struct key_value dcacheline_value(const struct key_source *source)
{
	const struct profile_entry *entry = source->entry;
	u64 address = entry->details->data_address;

	if (entry->details->shared_line)
		return (struct key_value){ .scope = entry->details->shared_line + entry->input };
	/* Otherwise the same user address in two processes is two lines. */
	return (struct key_value){
		.number = address - address % source->profile->line_size,
		.scope = (s64)address < 0 ? 0 : entry->details->pid,
	};
}

/* The entry's data address, rounded down to a multiple of `unit`. */
static void add_data_address(const struct key_source *source, u64 unit, struct textbuf *text)
{
	const struct profile_place *data = source->entry->details->data;
	u64 rounded_off = source->entry->details->data_address % unit;

	add_level(text, data->level);
	if (data->symbol && data->address - data->symbol->address >= rounded_off)
		textbuf__printf(text, "%s+0x%" PRIx64, data->symbol_name,
				data->address - data->symbol->address - rounded_off);
	else
		textbuf__printf(text, "%#.*" PRIx64, ADDRESS_DIGITS,
				source->entry->details->data_address - rounded_off);
}

static void format_data_address(const struct key_source *source,
				const struct key_value *value __maybe_unused,
				const struct key_style *style __maybe_unused, struct textbuf *text)
{
	add_data_address(source, 1, text);
}

static void format_data_line(const struct key_source *source,
			     const struct key_value *value __maybe_unused,
			     const struct key_style *style __maybe_unused, struct textbuf *text)
{
	add_data_address(source, source->profile->line_size, text);
}

static size_t data_address_width(const struct key_source *source)
{
	const struct profile_place *data = source->entry->details->data;

	return ADDRESS_WIDTH + (data->symbol ? strlen(data->symbol_name) : 0);
}

static struct key_value data_dso_value(const struct key_source *source)
{
	return (struct key_value){ .name = source->entry->details->data->dso_name };
}

static struct key_value physical_address_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->physical_address };
}

static void format_physical_address(const struct key_source *source, const struct key_value *value,
				    const struct key_style *style __maybe_unused,
				    struct textbuf *text)
{
	add_level(text, source->entry->code->level);
	textbuf__printf(text, "%#.*" PRIx64, ADDRESS_DIGITS, value->number);
}

void page_size__describe(u64 size, struct textbuf *text)
{
	const char *unit = "BKMG";

	for (; size >= 1024 && unit[1]; size /= 1024)
		unit++;
	if (size)
		textbuf__printf(text, "%" PRIu64 "%c", size, *unit);
	else
		textbuf__add(text, "N/A");
}

static struct key_value page_size_value(const struct key_source *source)
{
	return (struct key_value){ .number = source->entry->details->page_size };
}

static void format_page_size(const struct key_source *source __maybe_unused,
			     const struct key_value *value,
			     const struct key_style *style __maybe_unused, struct textbuf *text)
{
	page_size__describe(value->number, text);
}

#define OWNER_DETAILS (PROFILE_TYPES | PROFILE_OWNERS | PROFILE_OWNER_GUESSES)
#define TEXT_KEY (KEY_FITS_TEXT | KEY_ALWAYS_PADS)
#define TYPE_ORDER (KEY_NAME_DESCENDS | KEY_NUMBER_DESCENDS)
#define WEIGHT_KEY(key, title, value_of, format_with)                                              \
	{                                                                                          \
		.name = (key), .header = (title), .details = PROFILE_WEIGHT,                       \
		.flags = KEY_ALWAYS_PADS | KEY_NUMBER_DESCENDS, .value = (value_of),               \
		.format = (format_with), .min_width = 12                                           \
	}
#define SOURCE_KEY(key, title, value_of, width)                                                    \
	{                                                                                          \
		.name = (key), .header = (title), .details = PROFILE_DATA_SOURCE,                  \
		.flags = TEXT_KEY, .value = (value_of), .format = format_name,                     \
		.min_width = (width)                                                               \
	}

/* The first whose name begins as typed is taken, so the order matters. */
static const struct sort_key keys[] = {
	{ "pid", "    Pid:Command", PROFILE_THREAD | PROFILE_COMM, TEXT_KEY, tid_value,
	  format_thread, 0, NULL },
	{ "comm", "Command", PROFILE_COMM, TEXT_KEY, comm_value, format_name, 0, NULL },
	{ "dso", "Shared Object", 0, TEXT_KEY, dso_value, format_dso, 0, dso_width },
	{ "symbol", "Symbol", 0, KEY_FITS_TEXT, symbol_value, format_symbol, 0, NULL },
	{ "cpu", "CPU", PROFILE_CPU, KEY_ALWAYS_PADS, cpu_value, format_cpu, 0, NULL },
	{ "srcline", "Source:Line", 0, KEY_FITS_TEXT, srcline_value, format_name, 0, NULL },
	{ "srcfile", "Source File", 0, KEY_FITS_TEXT, srcfile_value, format_name, 0, NULL },
	{ "addr", "Address", 0, TEXT_KEY, address_value, format_address, 18, NULL },
	{ "type", "Data Type", PROFILE_TYPES, KEY_ALWAYS_PADS | TYPE_ORDER, type_value, format_type,
	  0, NULL },
	{ "typeoff", "Data Type Offset", PROFILE_TYPES, TYPE_ORDER, typeoff_value, format_typeoff,
	  0, NULL },
	{ "symoff", "Symbol Offset", 0, KEY_NUMBER_DESCENDS, symoff_value, format_symoff, 0, NULL },
	{ "typecln", "Data Type Cacheline", PROFILE_TYPES, TYPE_ORDER, typecln_value,
	  format_typecln, 0, NULL },
	{ "evidence", "Evidence", PROFILE_TYPES, TEXT_KEY, evidence_value, format_evidence, 0,
	  NULL },
	{ "owner", "Owner", OWNER_DETAILS, TEXT_KEY, owner_value, format_owner, 0, NULL },
	{ "tgid", "   Tgid:Command", PROFILE_THREAD | PROFILE_COMM, TEXT_KEY, pid_value,
	  format_thread, 0, NULL },
	WEIGHT_KEY("local_weight", "Local Weight", weight_value, format_local),
	WEIGHT_KEY("weight", "Weight", weight_value, format_total),
	WEIGHT_KEY("local_ins_lat", "Local INSTR Latency", instruction_latency_value, format_local),
	WEIGHT_KEY("ins_lat", "INSTR Latency", instruction_latency_value, format_total),
	WEIGHT_KEY("local_p_stage_cyc", "Local Retire Latency", weight3_value, format_local),
	WEIGHT_KEY("p_stage_cyc", "Retire Latency", weight3_value, format_total),
	SOURCE_KEY("mem", "Memory access", level_value, 39),
	SOURCE_KEY("snoop", "Snoop", snoop_value, 12),
	SOURCE_KEY("tlb", "TLB access", tlb_value, 22),
	SOURCE_KEY("locked", "Locked", locked_value, 0),
	SOURCE_KEY("blocked", "Blocked", blocked_value, 10),
	{ "symbol_daddr", "Data Symbol", PROFILE_DATA_ADDRESS, KEY_FITS_TEXT, daddr_value,
	  format_data_address, 0, data_address_width },
	{ "dso_daddr", "Data Object", PROFILE_DATA_ADDRESS, TEXT_KEY, data_dso_value, format_name,
	  ADDRESS_DIGITS, NULL },
	{ "dcacheline", "Data Cacheline", PROFILE_DATA_ADDRESS | PROFILE_THREAD, KEY_FITS_TEXT,
	  dcacheline_value, format_data_line, 0, data_address_width },
	{ "phys_daddr", "Data Physical Address", PROFILE_PHYSICAL_ADDRESS, TEXT_KEY,
	  physical_address_value, format_physical_address, ADDRESS_WIDTH, NULL },
	{ "data_page_size", "Data Page Size", PROFILE_PAGE_SIZE, TEXT_KEY, page_size_value,
	  format_page_size, ADDRESS_WIDTH, NULL },
	WEIGHT_KEY("local_retire_lat", "Local Retire Latency", weight3_value, format_local),
	WEIGHT_KEY("retire_lat", "Retire Latency", weight3_value, format_total),
	{ "parent", "Parent symbol", PROFILE_PARENT | PROFILE_CALL_CHAIN, TEXT_KEY, parent_value,
	  format_name, 0, NULL },
	{ "time", "Time", PROFILE_TIME_SLICE, KEY_FITS_TEXT, time_value, format_time, 12, NULL },
	{ "path", "Path", OWNER_DETAILS | PROFILE_OWNER_PATHS, TEXT_KEY, path_value, format_name, 0,
	  NULL },
	{ "comm_nodigit", "CommandNoDigit", PROFILE_COMM, TEXT_KEY, comm_without_digits_value,
	  format_name, 0, NULL },
	{ "socket", "Socket", PROFILE_CPU, KEY_ALWAYS_PADS, socket_value, format_socket, 0, NULL },
	{ "symbol_iaddr", "Code Symbol", 0, KEY_FITS_TEXT, symoff_value, format_symoff, 0, NULL },
};

const struct sort_key *sort_key__at(size_t index)
{
	return index < ARRAY_SIZE(keys) ? &keys[index] : NULL;
}

const struct sort_key *sort_key__find(const char *name)
{
	for (size_t i = 0; *name && i < ARRAY_SIZE(keys); i++) {
		if (!strncasecmp(keys[i].name, name, strlen(name)))
			return &keys[i];
	}
	return NULL;
}

/* What has no name stands last. */
static int compare_names(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : COMPARE(!a, !b);
}

int sort_key__compare(const struct sort_key *key, const struct key_value *a,
		      const struct key_value *b)
{
	int order = compare_names(a->name, b->name);

	if (order)
		return key->flags & KEY_NAME_DESCENDS ? -order : order;
	order = COMPARE(a->number, b->number);
	if (order)
		return key->flags & KEY_NUMBER_DESCENDS ? -order : order;
	order = compare_names(a->field, b->field);
	return order ? order : COMPARE(a->scope, b->scope);
}

void key_value__keep_names(struct key_value *value, struct profile *profile)
{
	static const char *const keywords[] = { "struct ", "class ", "union " };

	/* A struct that has become a union is still the type of that name. */
	for (size_t i = 0; value->name && i < ARRAY_SIZE(keywords); i++) {
		if (!strncmp(value->name, keywords[i], strlen(keywords[i])))
			value->name = strpool__intern_lasting(&profile->names,
							      value->name + strlen(keywords[i]));
	}
	if (value->name)
		value->scope = 0;
	if (value->field)
		value->number = 0;
}
