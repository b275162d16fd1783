// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/operand.h"

#include <inttypes.h>
#include <string.h>

#include "util/type-names.h"
#include "util/view/type-layout.h"

/* Of a constant that is added to an index. */
#define LARGEST_BIAS 4

#define format(speller, ...) arena__printf((speller)->names.survey->arena, __VA_ARGS__)

static struct named_access access_at(const struct speller *speller, struct object_address code)
{
	return type_view__named_access(speller->names.survey->view, code);
}

bool typed_access__indexes_member(const struct typed_access *access)
{
	return data_type__array_around(access->type, access->member) &&
	       (!access->in_array ||
		(access->motion.stride && magnitude(access->motion.stride) < access->type->size));
}

const char *speller__members(const struct speller *speller, const struct typed_access *access,
			     bool is_element)
{
	const char *path =
		data_type__path(access->type, access->member, speller->names.survey->arena);
	const struct data_member *array = data_type__array_around(access->type, access->member);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	u64 element = 0;

	if (access->member && array == &access->type->members[access->member])
		path = format(speller, "%s[]", path);
	if (is_element && typed_access__indexes_member(access) && strstr(path, "[]"))
		path = strstr(path, "[]") + strlen("[]");
	else if (array && array->size >= array->array_length && array->array_length &&
		 access->offset >= array->offset)
		element = (access->offset - array->offset) / (array->size / array->array_length);
	for (const char *at = path + (*path == '.'); *at; at++) {
		/* Debug info calls the members of a Rust tuple __0, __1 and so on. */
		if (speller->names.language == LANGUAGE_RUST && (at == path || at[-1] == '.') &&
		    !strncmp(at, "__", 2) && at[2] && !source__name_length(at + 2))
			at += 2;
		if (*at == ']')
			textbuf__printf(&text, "%" PRIu64, strstr(at, "[]") ? 0 : element);
		textbuf__printf(&text, "%c", *at);
	}
	return arena__strdup(speller->names.survey->arena, textbuf__text(&text));
}

/* What debug info calls the array that an access indexes: its path, up to that subscript. */
static const char *path_of_array(const struct speller *speller, const struct typed_access *access)
{
	const char *path = access->owner && !access->owner->failure ? access->owner->path : "";
	const char *members = speller__members(speller, access, true);
	size_t nr_left = 1;

	for (; (members = strchr(members, '[')); members++)
		nr_left++;
	for (size_t at = strlen(path); at--;) {
		if (!strncmp(path + at, "[]", 2) && !--nr_left)
			return format(speller, "%.*s", (int)at, path);
	}
	return NULL;
}

struct operand speller__element(struct speller *speller, struct object_address code,
				const char *index, bool is_stepped)
{
	struct named_access named = access_at(speller, code);
	const char *array = loop_names__array(&speller->names, code,
					      path_of_array(speller, &named.access), is_stepped);

	if (is_stepped)
		index = loop_names__subscript(&speller->names, code, array, index);
	return (struct operand){ format(speller, "%s[%s]", array, index), array, index,
				 .is_typed = true };
}

const char *speller__member(const struct speller *speller, struct operand object,
			    const struct typed_access *access)
{
	const char *members = speller__members(speller, access, object.array),
		   *joint = *members ? "." : "";

	if (object.array || object.holder == HOLDER_REFERENCE)
		return format(speller, "%s%s%s", object.text, joint, members);
	if (object.holder == HOLDER_SEQUENCE)
		return format(speller, "%s[0]%s%s", object.text, joint, members);
	if (!*members)
		return format(speller,
			      speller->names.language == LANGUAGE_C && access->in_array ? "%s[0]" :
											  "(*%s)",
			      object.text);
	return format(speller, "%s%s%s", object.text,
		      speller->names.language == LANGUAGE_C ? "->" : ".", members);
}

const char *speller__guard(struct speller *speller, struct operand object)
{
	enum data_language language = speller->names.language;
	const char *own = NULL;

	if (object.holder == HOLDER_SEQUENCE)
		own = format(speller,
			     language == LANGUAGE_GO   ? "len(%s) > 0" :
			     language == LANGUAGE_RUST ? "!%s.is_empty()" :
							 "!%s.empty()",
			     object.text);
	else if (object.may_be_invalid && object.array && language == LANGUAGE_C)
		speller->follows_index = true;
	else if (object.may_be_invalid && object.array)
		own = format(speller,
			     language == LANGUAGE_GO	  ? "uint(%s) < uint(len(%s))" :
			     strstr(object.index, " as ") ? "(%s) < %s.len()" :
							    "%s < %s.len()",
			     object.index, object.array);
	else if (object.may_be_invalid && language != LANGUAGE_RUST &&
		 object.holder != HOLDER_REFERENCE)
		own = format(speller, language == LANGUAGE_GO ? "%s != nil" : "%s", object.text);
	if (own && object.guard)
		return format(speller, "%s && %s", object.guard, own);
	return own ?: object.guard;
}

const char *speller__plus(const struct speller *speller, s64 offset)
{
	return offset ? format(speller, " %c %" PRIu64, offset < 0 ? '-' : '+', magnitude(offset)) :
			"";
}

static const char *index_of(struct speller *speller, const struct supply_link *link,
			    const struct named_access *load, const struct typed_access *target,
			    const char *value)
{
	const struct data_member *array = data_type__array_around(target->type, target->member);
	s64 size =
		(s64)(!typed_access__indexes_member(target) ? target->type->size ?: target->size :
		      array->size ? array->size / MAX(array->array_length, 1) :
				    (u64)link->scale);
	s64 bias;

	if (link->form == LINK_HASH || size <= 0 || link->scale <= 0 || link->scale % size) {
		speller->has_hash = true;
		return format(speller, "SLOT(%s)", value);
	}
	if (speller->names.language == LANGUAGE_RUST && strcmp(load->type_name, "usize") != 0)
		value = format(speller, "%s as usize", value);
	if (link->scale != size)
		value = format(speller, "%" PRId64 " * %s", link->scale / size, value);
	/* As in `points[corner - 1]`. A larger constant is as a rule the address of a global. */
	bias = wrapping_difference(link->offset, target->offset);
	return format(speller, "%s%s", value,
		      speller__plus(speller, bias % size || magnitude(bias / size) > LARGEST_BIAS ?
						     0 :
						     bias / size));
}

static bool is_class(const struct data_type *type)
{
	return !strncmp(type->name, "class ", strlen("class "));
}

/* A pointer to a base class, or to a struct around the accessed one, lacks the accessed members. */
static bool points_to(const struct named_access *load, const struct typed_access *target)
{
	for (u32 member = 1; member < target->type->nr_members; member++) {
		if (target->type->members[member].flags & DATA_MEMBER_BASE)
			return source__mentions(load->type_name,
						type_name__bare(target->type->name));
	}
	return true;
}

struct operand speller__operand(struct speller *speller, const struct supply_link *links, u32 count,
				struct object_address to)
{
	const struct supply_link *link = &links[count - 1];
	struct named_access load = access_at(speller, link->load);
	struct typed_access target = access_at(speller, to).access;
	struct operand from = count == 1 ?
				      speller__element(speller, link->load, speller->ahead, true) :
				      speller__operand(speller, links, count - 1, link->load);
	struct operand object = { speller__member(speller, from, &load.access),
				  .holder = load.holder,
				  .offset = wrapping_difference(link->offset, target.offset) };

	if (link->form != LINK_POINTER) {
		object = speller__element(
			speller, to, index_of(speller, link, &load, &target, object.text), false);
	} else if (strstr(load.type_name, "void*") && !object.offset && target.member) {
		object.text = format(speller, "((%s *)%s)", target.type->name, object.text);
		object.is_typed = true;
	} else {
		object.is_typed = (!object.offset || target.in_array) &&
				  points_to(&load, &target) && !target.type->is_pseudo &&
				  !strstr(load.type_name, "void*");
	}
	speller->enters_class |= count > 1 && load.access.owner && load.access.owner->type &&
				 is_class(load.access.owner->type);
	object.guard = speller__guard(speller, from);
	object.may_be_invalid = link->may_be_unused;
	return object;
}

bool typed_access__can_be_named(const struct typed_access *access)
{
	const struct data_member *members = access->type->members;

	for (u32 member = access->member; member; member = members[member].parent) {
		if (members[member].bit_size || data_member__is_implicit(&members[member]) ||
		    (access->type->language == LANGUAGE_RUST &&
		     members[members[member].parent].flags & DATA_MEMBER_UNION))
			return false;
	}
	return !access->member || !is_class(access->type);
}
