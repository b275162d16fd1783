// SPDX-License-Identifier: GPL-2.0-only
#include "unit-test.h"

#include <linux/perf_event.h>

#include "lib/alloc.h"
#include "library/perf-datatype.h"

FIXTURE(demo)
{
	struct perf_dt_engine *engine;
	struct perf_dt_query query; /* for the load of order.quantity */
};

FIXTURE_SETUP(demo)
{
	char *path __autofree = xasprintf("%s/datatype", getenv("WORKLOADS"));
	/* As from a caller that was built when the struct had fewer members. */
	struct perf_dt_file file = { .size = offsetof(struct perf_dt_file, kind),
				     .path = path,
				     .kind = PERF_DT_MODULE };
	const struct perf_dt_access *access;
	struct perf_dt_object *object;
	uint64_t start;
	size_t index = 0;

	self->engine = perf_dt_engine__create(NULL);
	object = perf_dt_engine__open(self->engine, &file);
	ASSERT_EQ(NULL, perf_dt_object__problem(object));
	ASSERT_TRUE(perf_dt_object__address_of_symbol(object, "add_up", &start));
	do {
		access = perf_dt_engine__function_access(self->engine, object, start, index++);
		ASSERT_NE(NULL, access);
	} while (strcmp(perf_dt_access__text(access), "struct order +0x40 (quantity)") != 0);
	self->query = (struct perf_dt_query){
		.size = sizeof(self->query),
		.object = object,
		.address = perf_dt_access__address(access),
	};
}

FIXTURE_TEARDOWN(demo)
{
	perf_dt_engine__destroy(self->engine);
}

TEST_F(demo, an_answer_leads_to_its_member)
{
	const struct perf_dt_access *access = perf_dt_engine__resolve(self->engine, &self->query);
	const struct perf_dt_type *type = perf_dt_access__type(access);
	const struct perf_dt_member *member =
		perf_dt_type__member(type, perf_dt_access__member(access));
	char *explanation __autofree = perf_dt_engine__explain(self->engine, &self->query);

	EXPECT_STREQ("quantity", perf_dt_access__field(access));
	EXPECT_TRUE(perf_dt_access__reads(access) && !perf_dt_access__writes(access));
	EXPECT_TRUE(perf_dt_access__offset(access) == 64 && perf_dt_access__size(access) == 8);
	EXPECT_TRUE(!perf_dt_access__failure(access) && !perf_dt_access__remedy(access));
	EXPECT_STREQ("long int", member->type_name);
	EXPECT_TRUE(member->offset == 64 && member->depth == 1 && member->parent == 0);
	EXPECT_TRUE(perf_dt_type__matches(type, "ord*") && !perf_dt_type__is_pseudo(type));
	EXPECT_EQ(7, perf_dt_type__nr_members(type));
	EXPECT_EQ(NULL, perf_dt_type__member(type, 7));
	EXPECT_NE(NULL, strstr(explanation, "struct order"));
	EXPECT_EQ(access, perf_dt_engine__resolve(self->engine, &self->query));
}

TEST_F(demo, a_field_of_the_programs_own_struct_is_its_owner)
{
	const struct perf_dt_owner *owner =
		perf_dt_engine__owner(self->engine, &self->query, NULL, 0, false);

	EXPECT_STREQ("order.quantity", owner->name);
	EXPECT_NE(NULL, strstr(owner->path, "quantity"));
	EXPECT_STREQ("quantity", perf_dt_type__member(owner->type, owner->member)->name);
	EXPECT_TRUE(!owner->is_behind && !owner->is_library && !owner->failure);
	EXPECT_EQ(owner, perf_dt_engine__owner(self->engine, &self->query, NULL, 0, false));

	self->query.object = NULL;
	owner = perf_dt_engine__owner(self->engine, &self->query, NULL, 0, false);
	EXPECT_STREQ("(unknown)", owner->name);
	EXPECT_STREQ("no_object", owner->failure);
}

TEST_F(demo, skid_changes_the_question)
{
	struct perf_event_attr faults = { .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_PAGE_FAULTS };
	const struct perf_dt_access *exact = perf_dt_engine__resolve(self->engine, &self->query);

	EXPECT_EQ(PERF_DT_SKID_NONE, perf_dt_object__skid(self->query.object, &faults, NULL));
	self->query.skid = PERF_DT_SKID_TIMER;
	EXPECT_STRNE(perf_dt_access__text(exact),
		     perf_dt_access__text(perf_dt_engine__resolve(self->engine, &self->query)));
}

TEST_F(demo, a_missing_file_is_an_answer)
{
	struct perf_dt_file file = { .size = sizeof(file), .path = "/absent/program" };
	const struct perf_dt_access *access;

	self->query.object = perf_dt_engine__open(self->engine, &file);
	access = perf_dt_engine__resolve(self->engine, &self->query);
	EXPECT_STREQ("(unknown)", perf_dt_type__name(perf_dt_access__type(access)));
	EXPECT_NE(NULL, perf_dt_access__failure(access));
	EXPECT_NE(NULL, strstr(perf_dt_access__remedy(access), file.path));
	EXPECT_EQ(NULL, perf_dt_engine__function_access(self->engine, self->query.object, 0, 0));
}

TEST_HARNESS_MAIN
