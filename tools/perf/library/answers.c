// SPDX-License-Identifier: GPL-2.0-only
/* The accessors of perf-datatype.h. */
#include "arch/insn.h"
#include "library/handles.h"
#include "util/type-names.h"

const struct perf_dt_type *perf_dt_access__type(const struct perf_dt_access *access)
{
	return access->type;
}

const char *perf_dt_access__field(const struct perf_dt_access *access)
{
	return access->inner.field;
}

const char *perf_dt_access__text(const struct perf_dt_access *access)
{
	return access->text;
}

size_t perf_dt_access__member(const struct perf_dt_access *access)
{
	return access->inner.member;
}

uint64_t perf_dt_access__offset(const struct perf_dt_access *access)
{
	return access->inner.offset;
}

uint64_t perf_dt_access__size(const struct perf_dt_access *access)
{
	return access->inner.size;
}

uint64_t perf_dt_access__address(const struct perf_dt_access *access)
{
	return access->inner.address;
}

bool perf_dt_access__reads(const struct perf_dt_access *access)
{
	return access->inner.mem_flags & MEM_READ;
}

bool perf_dt_access__writes(const struct perf_dt_access *access)
{
	return access->inner.mem_flags & MEM_WRITE;
}

const char *perf_dt_access__guess(const struct perf_dt_access *access)
{
	return access->inner.guess ? access->inner.guess->name : NULL;
}

const char *perf_dt_access__failure(const struct perf_dt_access *access)
{
	return access->inner.failure ? failure__text(access->inner.failure)->name : NULL;
}

const char *perf_dt_access__remedy(const struct perf_dt_access *access)
{
	return access->remedy;
}

const char *perf_dt_type__name(const struct perf_dt_type *type)
{
	return type->inner->name;
}

bool perf_dt_type__is_pseudo(const struct perf_dt_type *type)
{
	return type->inner->is_pseudo;
}

bool perf_dt_type__matches(const struct perf_dt_type *type, const char *pattern)
{
	return data_type__matches(type->inner, pattern);
}

size_t perf_dt_type__nr_members(const struct perf_dt_type *type)
{
	return type->inner->nr_members;
}

const struct perf_dt_member *perf_dt_type__member(const struct perf_dt_type *type, size_t index)
{
	return index < type->inner->nr_members ? &type->members[index] : NULL;
}
