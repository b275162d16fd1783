// SPDX-License-Identifier: GPL-2.0-only
#include "ui/json/data-type.h"

#include "ui/json/owners.h"
#include "util/view/access-pattern.h"
#include "util/view/footprint.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

#define MAX_SPOTS_LISTED 10

static json_t *json_texts(const char *const *texts, size_t count)
{
	json_t *array = json_array();

	for (size_t index = 0; index < count; index++)
		json_array_append_new(array, json__text(texts[index]));
	return array;
}

static json_t *json_path(const struct data_type *type, u32 member)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };

	return json__text(data_type__path(type, member, &arena));
}

static json_t *json_tally(const struct type_view *view, const struct tally *tally)
{
	json_t *array = json_array();

	for (size_t event = 0; event < view->events.len; event++) {
		const struct access_counts *counts = &tally->counts[event];
		json_t *object = json__counts(&counts->all);

		json_object_set_new(object, "loads", json__u64(counts->loads));
		json_object_set_new(object, "stores", json__u64(counts->stores));
		json_object_set_new(object, "atomics", json__u64(counts->atomics));
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *json_pattern(const struct type_view *view, const struct access_site *site)
{
	struct access_pattern pattern = access_site__pattern(view, site);

	return json_pack("{s:s, s:o, s:b, s:o}", "kind", pattern_kind__name(pattern.kind), "stride",
			 pattern.stride ? json_integer(pattern.stride) : json_null(), "is_ordered",
			 pattern.is_ordered, "line_use",
			 pattern.line_use > 0 ? json__decimal(pattern.line_use) : json_null());
}

static json_t *json_spots(struct type_view *view, const struct viewed_type *viewed, u32 member,
			  enum hot_spot_kind kind)
{
	struct hot_spots spots = type_view__hot_spots(view, viewed, member, kind);
	json_t *array = json_array();

	for (size_t index = 0; index < MIN(spots.len, MAX_SPOTS_LISTED); index++) {
		const struct hot_spot *spot = &spots.items[index];
		json_t *object = json_pack("{s:s, s:o}", "name", spot->name, "counts",
					   json_tally(view, &spot->tally));

		if (kind == HOT_INSTRUCTIONS) {
			json_object_set_new(object, "object",
					    json__text(spot->site->place->dso_path));
			json_object_set_new(object, "address",
					    json__address(spot->site->code.address));
			json_object_set_new(object, "pattern", json_pattern(view, spot->site));
		}
		json_array_append_new(array, object);
	}
	return array;
}

static void add_hot_code(json_t *object, struct type_view *view, const struct viewed_type *viewed,
			 u32 member)
{
	if (!viewed_type__is_hot_field(viewed, member))
		return;
	json_object_set_new(object, "functions", json_spots(view, viewed, member, HOT_FUNCTIONS));
	json_object_set_new(object, "source_lines", json_spots(view, viewed, member, HOT_LINES));
	json_object_set_new(object, "instructions",
			    json_spots(view, viewed, member, HOT_INSTRUCTIONS));
}

static void add_shape(json_t *object, const struct data_member *member, u32 line_size)
{
	struct byte_range bytes = data_member__bytes(member);

	json_object_set_new(object, "offset", json__u64(bytes.start));
	json_object_set_new(object, "size", json__u64(bytes.end - bytes.start));
	json_object_set_new(object, "cache_line", json__u64(bytes.start / line_size));
	if (member->bit_size) {
		json_object_set_new(object, "bit_offset",
				    json__u64(data_member__first_bit(member) % CHAR_BIT));
		json_object_set_new(object, "bit_size", json__u64(member->bit_size));
	}
	if (member->flags & DATA_MEMBER_ARRAY)
		json_object_set_new(object, "array_length", json__u64(member->array_length));
	if (member->flags & DATA_MEMBER_UNION)
		json_object_set_new(object, "is_union", json_true());
	if (member->flags & DATA_MEMBER_BASE)
		json_object_set_new(object, "is_base", json_true());
	if (data_member__straddles(member, line_size))
		json_object_set_new(object, "straddles", json_true());
}

static json_t *json_members(struct type_view *view, const struct owner_view *owners,
			    const struct viewed_type *viewed, u32 outer)
{
	json_t *array = json_array();

	for_each_inner_member(index, viewed->type, outer) {
		const struct data_member *member = &viewed->type->members[index];
		const struct viewed_member *counted = &viewed->members[index];
		const struct viewed_owner *owner = owner_view__behind(owners, viewed->type, index);
		json_t *object;

		if (!viewed_type__opens(viewed, outer) ||
		    !type_view__shows_member(view, viewed, index))
			continue;
		object = json_pack("{s:s, s:o, s:s}", "name", member->name, "path",
				   json_path(viewed->type, index), "type", member->type_name);
		add_shape(object, member, view->profile->line_size);
		json_object_set_new(object, "percent",
				    json__decimal(viewed_type__share(viewed, &counted->tally)));
		json_object_set_new(object, "counts", json_tally(view, &counted->tally));
		if (counted->also.weight > 0)
			json_object_set_new(object, "also_touched",
					    json_tally(view, &counted->also));
		if (owner)
			json_object_set_new(object, "behind", json_tally(view, &owner->behind));
		add_hot_code(object, view, viewed, index);
		if (viewed_type__opens(viewed, index))
			json_object_set_new(object, "members",
					    json_members(view, owners, viewed, index));
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *json_side(const struct sharing_side *side)
{
	json_t *threads = json_array();

	vec__for_each(entry, &side->threads)
		json_array_append_new(threads,
				      json_pack("{s:i, s:i, s:s?}", "pid", (*entry)->details->pid,
						"tid", (*entry)->details->tid, "comm",
						(*entry)->details->comm));
	return json_pack("{s:s, s:o, s:s?, s:b, s:o}", "type", side->viewed->type->name, "field",
			 json_path(side->viewed->type, side->member), "variable", side->variable,
			 "writes", side->writes, "threads", threads);
}

static json_t *json_sharing(const struct sharing *sharing)
{
	static const char *const kinds[] = {
		[SHARING_FALSE] = "false",
		[SHARING_TRUE] = "true",
	};
	static const char *const proofs[] = {
		[PROOF_ADDRESSES] = "addresses",
		[PROOF_HITM] = "hitm",
	};

	return json_pack(
		"{s:s, s:s, s:o, s:o, s:[oo], s:s, s:s, s:b, s:b}", "kind", kinds[sharing->kind],
		"proof", proofs[sharing->proof], "hitm", json__u64(sharing->hitm), "padding",
		sharing->is_one_instance && sharing->is_costly ? json__u64(sharing->padding) :
								 json_null(),
		"sides", json_side(&sharing->sides[0]), json_side(&sharing->sides[1]), "summary",
		sharing->summary, "remedy", sharing->remedy, "is_costly", sharing->is_costly,
		"is_guess", sharing->is_guess);
}

static void add_proposal(json_t *object, const struct data_type *type,
			 const struct type_advice *advice)
{
	json_t *members = json_array();

	vec__for_each(advised, &advice->members)
		json_array_append_new(members, json_pack("{s:o, s:o, s:b}", "path",
							 json_path(type, advised->member), "offset",
							 json__u64(advised->offset), "is_cold_half",
							 advised->is_cold_half));
	json_object_set_new(object, "lines_before", json__decimal(advice->lines_before));
	json_object_set_new(object, "lines_after", json__decimal(advice->lines_after));
	json_object_set_new(object, "size_after", json__u64(advice->size_after));
	json_object_set_new(object, "members", members);
	json_object_set_new(object, "declaration", json__text(advice->declaration));
	json_object_set_new(object, "is_guess", json_boolean(advice->is_guess));
}

static json_t *json_advice(const struct data_type *type, const struct type_advice *advice)
{
	json_t *sharings = json_array(), *groups = json_array(), *object;

	vec__for_each(sharing, &advice->sharings)
		json_array_append_new(sharings, json_sharing(*sharing));
	vec__for_each(group, &advice->groups)
		json_array_append_new(groups,
				      json_pack("{s:s, s:o, s:o, s:o, s:o}", "function",
						group->function, "fields",
						json_texts(group->fields.items, group->fields.len),
						"percent", json__decimal(group->share),
						"lines_before", json__decimal(group->lines_before),
						"lines_after", json__decimal(group->lines_after)));
	object = json_pack("{s:s, s:s, s:o, s:o}", "kind", advice->kind ?: "none", "summary",
			   advice->summary, "sharing", sharings, "used_together", groups);
	json_object_set_new(object, "declared_in", json__text(advice->declared_in));
	json_object_set_new(object, "declared_line",
			    advice->declared_in ? json__u64(advice->declared_line) : json_null());
	json_object_set_new(object, "cautions",
			    json_texts(advice->cautions.items, advice->cautions.len));
	if (advice->kind)
		add_proposal(object, type, advice);
	return object;
}

static json_t *json_remedy(const struct remedy *remedy, bool is_time)
{
	return json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:s, s:s, s:s?, s:s, s:b}",
			 "kind", remedy->kind, "type", remedy->type->name, "fields",
			 json_texts(remedy->fields.items, remedy->fields.len), "source_lines",
			 json_texts(remedy->lines.items, remedy->lines.len), "percent",
			 json__decimal(remedy->percent), "gain_low",
			 is_time ? json__decimal(remedy->gain_low) : json_null(), "gain_high",
			 is_time ? json__decimal(remedy->gain_high) : json_null(), "summary",
			 remedy->summary, "seen", remedy->seen, "edit", remedy->edit, "code",
			 remedy->code, "risk", remedy->risk, "is_guess", remedy->is_guess);
}

static void add_remedies(json_t *document, const struct remedies *remedies)
{
	json_t *ranked = json_array(), *declined = json_array();

	vec__for_each(remedy, &remedies->ranked)
		json_array_append_new(ranked, json_remedy(remedy, remedies->is_time));
	vec__for_each(each, &remedies->declined)
		json_array_append_new(
			declined, json_pack("{s:s, s:s?, s:o, s:s}", "reason", each->reason, "type",
					    each->type ? each->type->name : NULL, "percent",
					    json__decimal(each->percent), "text", each->text));
	json_object_set_new(document, "remedies", ranked);
	json_object_set_new(document, "no_remedy", declined);
}

static void add_layout(json_t *object, struct type_view *view, const struct viewed_type *viewed)
{
	struct type_layout layout __cleanup(type_layout__deinit);
	json_t *holes = json_array();

	type_layout__init(&layout, view, viewed);
	vec__for_each(hole, &layout.holes)
		json_array_append_new(holes, json_pack("{s:o, s:o}", "first_bit",
						       json__u64(hole->first_bit), "bits",
						       json__u64(hole->nr_bits)));
	json_object_set_new(object, "cache_lines", json__u64(layout.nr_lines));
	json_object_set_new(object, "holes", holes);
	json_object_set_new(object, "padding_bits", json__u64(layout.padding_bits));
}

static json_t *json_bytes(double estimate)
{
	return json__u64((u64)MIN(estimate, 0x1p62));
}

static void add_footprint(json_t *object, const struct footprint *footprint)
{
	json_t *memory = json_object();

	for (enum memory_kind kind = 0; kind < NR_MEMORY_KINDS; kind++)
		json_object_set_new(memory, memory_kind__name(kind),
				    json__decimal(footprint->percent_in[kind]));
	json_object_set_new(object, "footprint", json_bytes(footprint->bytes.value));
	json_object_set_new(object, "footprint_low", json_bytes(footprint->bytes.low));
	json_object_set_new(object, "footprint_high", json_bytes(footprint->bytes.high));
	json_object_set_new(object, "percent_addressed",
			    json__decimal(footprint->percent_addressed));
	json_object_set_new(object, "memory", memory);
}

static json_t *json_data_type(struct type_view *view, const struct owner_view *owners,
			      const struct viewed_type *viewed, const struct advice *advice)
{
	const struct type_advice *advised = advice ? advice__for_type(advice, viewed) : NULL;
	const struct data_type *type = viewed->type;
	json_t *object = json_pack("{s:s, s:o, s:o, s:o, s:o, s:b, s:o, s:o}", "name", type->name,
				   "identity", json__address(type->identity), "aliases",
				   json_texts(type->aliases, type->nr_aliases), "objects",
				   json_texts(viewed->objects.items, viewed->objects.len), "size",
				   json__u64(type->size), "is_truncated", type->is_truncated,
				   "percent", json__decimal(type_view__share(view, viewed)),
				   "counts", json_tally(view, &viewed->members[0].tally));
	struct footprint footprint;

	add_layout(object, view, viewed);
	if (footprint__estimate(&footprint, view, viewed))
		add_footprint(object, &footprint);
	add_hot_code(object, view, viewed, 0);
	json_object_set_new(object, "members", json_members(view, owners, viewed, 0));
	if (advised)
		json_object_set_new(object, "advice", json_advice(type, advised));
	return object;
}

static json_t *json_owner(const struct owner_view *view, const struct viewed_owner *owner)
{
	json_t *object = json__owner(owner->owner), *types = json_array();
	struct footprint footprint;

	vec__for_each(part, &owner->types)
		json_array_append_new(types,
				      json_pack("{s:s, s:b, s:o}", "name", part->viewed->type->name,
						"is_behind", part->is_behind, "counts",
						json_tally(view->types, &part->tally)));
	json_object_set_new(object, "percent",
			    json__decimal(owner_view__share(view, &owner->tally)));
	json_object_set_new(object, "counts", json_tally(view->types, &owner->tally));
	json_object_set_new(object, "behind", json_tally(view->types, &owner->behind));
	json_object_set_new(object, "guessed", json__u64(owner->guessed));
	if (footprint__of_owner(&footprint, view->types, owner))
		add_footprint(object, &footprint);
	json_object_set_new(object, "types", types);
	return object;
}

static json_t *json_owners(const struct owner_view *view)
{
	json_t *array = json_array();

	vec__for_each(owner, &view->owners) {
		if (owner_view__shows(view, owner))
			json_array_append_new(array, json_owner(view, owner));
	}
	return array;
}

static json_t *json_stats(const struct type_stats *stats)
{
	json_t *outcomes = json_array(), *instructions = json_array();

	vec__for_each(outcome, &stats->outcomes)
		json_array_append_new(outcomes,
				      json_pack("{s:s, s:b, s:o, s:o}", "name", outcome->name,
						"is_ok", outcome->is_ok, "instructions",
						json__u64(outcome->instructions), "samples",
						json__u64(outcome->samples)));
	vec__for_each(each, &stats->instructions)
		json_array_append_new(instructions, json_pack("{s:s, s:o, s:o}", "name", each->name,
							      "good", json__u64(each->good), "bad",
							      json__u64(each->bad)));
	return json_pack("{s:o, s:o}", "outcomes", outcomes, "instructions", instructions);
}

void type_view__print_json(struct type_view *view, const struct advice *advice,
			   const struct type_stats *stats, bool short_names, FILE *out)
{
	json_t *document = json_document__create("annotate");
	json_t *events = json_array(), *types = json_array(), *pseudo_types = json_array();
	struct owner_view owners __cleanup(owner_view__deinit);

	owner_view__init(&owners, view);
	vec__for_each(event, &view->events)
		json_array_append_new(events, json__event(*event));
	vec__for_each(viewed, &view->types) {
		if (viewed->is_shown)
			json_array_append_new(types, json_data_type(view, &owners, viewed, advice));
		else if (viewed->type->is_pseudo)
			json_array_append_new(
				pseudo_types,
				json_pack("{s:s, s:o, s:o}", "name", viewed->type->name, "percent",
					  json__decimal(type_view__share(view, viewed)), "counts",
					  json_tally(view, &viewed->members[0].tally)));
	}
	json__add_inputs(document, view->profile);
	json_object_set_new(document, "events", events);
	if (advice)
		add_remedies(document, &advice->remedies);
	json_object_set_new(document, "types", types);
	json_object_set_new(document, "pseudo_types", pseudo_types);
	json_object_set_new(document, "owners", json_owners(&owners));
	if (stats)
		json_object_set_new(document, "stats", json_stats(stats));
	json_document__finish(document, short_names, out);
}
