// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/types.h"

#include "util/types/spelling.h"

struct converted_type {
	struct type type;
	struct btf_types *types;
};

static struct btf_types *types_of(struct type *type)
{
	return ((struct converted_type *)type)->types;
}

static const struct btf_type *record_of(struct type *type)
{
	return btf_file__type(types_of(type)->file, type->origin);
}

/* Before Linux 5.0, a bit field's width and a further offset were in an integer type of its own. */
static void place_member(const struct btf_type *record, u16 index, struct member *member)
{
	const struct btf_type *scalar = record_of(member->type->bare);
	u64 bit = btf_member_bit_offset(record, index),
	    width = btf_member_bitfield_size(record, index);
	u64 unit = MAX(type__size(member->type), 1);

	if (!btf_kflag(record) && btf_is_int(scalar) && btf_int_bits(scalar) != scalar->size * 8 &&
	    !(btf_int_encoding(scalar) & BTF_INT_BOOL)) {
		bit += btf_int_offset(scalar);
		width = btf_int_bits(scalar);
	}
	member->offset = (s64)(width ? bit / 8 / unit * unit : bit / 8);
	member->bit_offset = width ? bit - member->offset * 8 : 0;
	member->bit_size = width;
}

static int compare_offsets(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(a->offset * 8 + a->bit_offset, b->offset * 8 + b->bit_offset) ?:
		       COMPARE(a->position, b->position);
}

static void load_parameters(struct type *type, const struct btf_type *record)
{
	struct btf_types *types = types_of(type);

	for (u16 i = 0; i < btf_vlen(record) && !type->is_variadic; i++) {
		const struct btf_param *parameter = &btf_params(record)[i];

		type->is_variadic = !parameter->type;
		if (parameter->type)
			type->members[type->nr_members++] =
				(struct member){ .name = btf_file__name(types->file,
									parameter->name_off),
						 .type = btf_types__get(types, parameter->type) };
	}
}

static void load_fields(struct type *type, const struct btf_type *record)
{
	struct btf_types *types = types_of(type);

	for (u16 i = 0; i < btf_vlen(record); i++) {
		struct member member = { .name = btf_file__name(types->file,
								btf_members(record)[i].name_off),
					 .type = btf_types__get(types, btf_members(record)[i].type),
					 .position = i };

		place_member(record, i, &member);
		if (member.type->bare->kind != TYPE_VOID)
			type->members[type->nr_members++] = member;
	}
	if (type->nr_members)
		qsort(type->members, type->nr_members, sizeof(*type->members), compare_offsets);
	if (types->member_depth == TYPE_MAX_DEPTH)
		return;
	types->member_depth++;
	for_each_member(member, type) {
		if (type->kind == TYPE_UNION || member + 1 == member_end)
			type->is_open_ended |= type__is_open_ended(member->type);
	}
	types->member_depth--;
}

static void load_members(struct type *type)
{
	const struct btf_type *record = record_of(type);

	if (btf_is_func(record))
		record = btf_file__type(types_of(type)->file, record->type);
	if (!btf_is_func_proto(record) && !btf_is_composite(record))
		return;
	type->members = arena__array(&types_of(type)->arena, struct member, btf_vlen(record));
	if (btf_is_func_proto(record))
		load_parameters(type, record);
	else
		load_fields(type, record);
}

static void load_names(struct type *type)
{
	struct btf_types *types = types_of(type);
	struct btf_ids typedefs = { 0 };

	btf_file__referrers(types->file, type->origin, BTF_NAMES, MAX_TYPEDEF_NAMES, &typedefs);
	type->typedef_names = arena__array(&types->arena, const char *, typedefs.len);
	vec__for_each(id, &typedefs) {
		const char *name =
			btf_file__name(types->file, btf_file__type(types->file, *id)->name_off);

		if (name)
			type->typedef_names[type->nr_typedef_names++] = name;
	}
	vec__deinit(&typedefs);
	type->qualified_name = type->name ?: type->nr_typedef_names ? type->typedef_names[0] : NULL;
}

static struct type *find_definition(struct type *type)
{
	u32 id = type->name ? btf_file__find(types_of(type)->file, BTF_KIND_STRUCT, type->name) : 0;

	return id ? btf_types__get(types_of(type), id) : NULL;
}

static void spell_enumerators(struct type *type, struct textbuf *text)
{
	const struct btf_type *record = record_of(type);

	for (u16 i = 0; i < btf_vlen(record); i++) {
		u32 name = btf_is_enum(record) ? btf_enum(record)[i].name_off :
						 btf_enum64(record)[i].name_off;

		textbuf__printf(text, "%s%s = %lld", i ? ", " : "{ ",
				btf_file__name(types_of(type)->file, name) ?: "",
				btf_is_enum(record) ?
					btf_enum(record)[i].val :
					(long long)btf_enum64_value(&btf_enum64(record)[i]));
	}
	textbuf__add(text, " }");
}

/* BTF has no lines for types. */
static void locate(struct type *type __maybe_unused, struct type_locator *locator)
{
	*locator = (struct type_locator){ .find = NULL };
}

static bool spell_user_at_depth(struct type *type, struct textbuf *text, unsigned int depth)
{
	struct btf_types *types = types_of(type);
	const struct btf_type *record;
	struct btf_ids users = { 0 };
	struct type *user;

	btf_file__referrers(types->file, type->origin, BTF_USES, depth < TYPE_MAX_DEPTH, &users);
	if (!users.len)
		return false;
	record = btf_file__type(types->file, users.items[0]);
	user = btf_types__get(types, users.items[0]);
	vec__deinit(&users);
	if (btf_is_var(record))
		return type__append_use(type, btf_file__name(types->file, record->name_off), user,
					text);
	if (type__qualified_name(user))
		textbuf__add(text, type__qualified_name(user));
	else
		spell_user_at_depth(user, text, depth + 1);
	for_each_member(member, user) {
		if (type__append_use(type, member->name, member->type, text))
			return true;
	}
	return false;
}

static bool spell_user(struct type *type, struct textbuf *text)
{
	return spell_user_at_depth(type, text, 0);
}

/* C has no virtual methods and no constructors, so those functions are never asked. */
static const struct type_source btf_type_source = {
	.load_members = load_members,
	.load_names = load_names,
	.find_definition = find_definition,
	.spell_enumerators = spell_enumerators,
	.locate = locate,
	.spell_user = spell_user,
};

static struct type *new_type(struct btf_types *types, u32 id, enum type_kind kind)
{
	struct converted_type *self = arena__new(&types->arena, struct converted_type);

	self->types = types;
	self->type = (struct type){ .source = &btf_type_source,
				    .bare = &self->type,
				    .origin = id,
				    .kind = kind,
				    .language = LANGUAGE_C };
	return &self->type;
}

static struct type *convert(struct btf_types *types, u32 id, unsigned int depth);

static struct type *create(struct btf_types *types, u32 id, unsigned int depth)
{
	static const struct {
		enum type_kind kind;
		const char *keyword;
	} kinds[] = {
		[BTF_KIND_INT] = { TYPE_INTEGER, NULL },
		[BTF_KIND_ENUM] = { TYPE_INTEGER, "enum" },
		[BTF_KIND_ENUM64] = { TYPE_INTEGER, "enum" },
		[BTF_KIND_FLOAT] = { TYPE_FLOAT, NULL },
		[BTF_KIND_PTR] = { TYPE_POINTER, "*" },
		[BTF_KIND_ARRAY] = { TYPE_ARRAY, NULL },
		[BTF_KIND_STRUCT] = { TYPE_STRUCT, "struct" },
		[BTF_KIND_FWD] = { TYPE_STRUCT, "struct" },
		[BTF_KIND_UNION] = { TYPE_UNION, "union" },
		[BTF_KIND_FUNC] = { TYPE_FUNCTION, NULL },
		[BTF_KIND_FUNC_PROTO] = { TYPE_FUNCTION, NULL },
		[BTF_KIND_TYPEDEF] = { TYPE_TYPEDEF, NULL },
		[BTF_KIND_CONST] = { TYPE_QUALIFIER, "const" },
		[BTF_KIND_VOLATILE] = { TYPE_QUALIFIER, "volatile" },
		[BTF_KIND_RESTRICT] = { TYPE_QUALIFIER, "__restrict" },
	};
	const struct btf_type *record = btf_file__type(types->file, id);
	u16 kind = btf_is_fwd(record) && btf_kflag(record) ? BTF_KIND_UNION : btf_kind(record);
	struct type *type;

	if (btf_is_type_tag(record) || btf_is_var(record))
		return convert(types, record->type, depth + 1);
	if (kind >= ARRAY_SIZE(kinds) || kinds[kind].kind == TYPE_VOID)
		return new_type(types, 0, TYPE_VOID);
	type = new_type(types, id, kinds[kind].kind);
	type->name = btf_file__name(types->file, record->name_off);
	type->keyword = kinds[kind].keyword;
	type->is_declaration = btf_is_fwd(record);
	switch (type->kind) {
	case TYPE_QUALIFIER:
		type->name = type->keyword;
		type->keyword = NULL;
		__attribute__((fallthrough));
	case TYPE_TYPEDEF:
		type->target = convert(types, record->type, depth + 1);
		type->bare = type->target->bare;
		break;
	case TYPE_POINTER:
		type->target = convert(types, record->type, depth + 1);
		type->size = POINTER_SIZE;
		break;
	case TYPE_FUNCTION:
		type->target = convert(types,
				       btf_is_func(record) ?
					       btf_file__type(types->file, record->type)->type :
					       record->type,
				       depth + 1);
		break;
	case TYPE_ARRAY:
		type->target = convert(types, btf_array(record)->type, depth + 1);
		type->length = btf_array(record)->nelems;
		if (__builtin_mul_overflow(type->length, type__size(type->target), &type->size) ||
		    type->size > TYPE_MAX_SIZE)
			type->size = 0;
		break;
	default:
		type->size = type->is_declaration ? 0 : record->size;
	}
	return type;
}

/* A type is cached only once its target is, so a damaged loop ends in void at the depth limit. */
static struct type *convert(struct btf_types *types, u32 id, unsigned int depth)
{
	struct type *type;

	id = depth > TYPE_MAX_DEPTH ? 0 : id;
	type = u64map__get_pointer(&types->by_id, id);
	if (!type) {
		type = create(types, id, depth);
		u64map__set_pointer(&types->by_id, id, type);
	}
	return type;
}

struct type *btf_types__get(struct btf_types *types, u32 id)
{
	return convert(types, id, 0);
}

struct type *btf_types__unknown_function(struct btf_types *types)
{
	struct type *function = new_type(types, 0, TYPE_FUNCTION);

	function->target = btf_types__get(types, 0);
	function->is_variadic = function->has_custom_convention = true;
	return function;
}

void btf_types__deinit(struct btf_types *types)
{
	u64map__deinit(&types->by_id);
	arena__deinit(&types->arena);
}
