/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording's header says of itself and its machine. Zero or NULL members were not given. */
#ifndef UTIL_RECORDING_FACTS_H
#define UTIL_RECORDING_FACTS_H

#include "lib/base.h"

/* The optional sections of the header, numbered as in the file. */
enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID,
	FEATURE_HOSTNAME,
	FEATURE_OSRELEASE,
	FEATURE_VERSION,
	FEATURE_ARCH,
	FEATURE_NRCPUS,
	FEATURE_CPUDESC,
	FEATURE_CPUID,
	FEATURE_TOTAL_MEM,
	FEATURE_CMDLINE,
	FEATURE_EVENT_DESC,
	FEATURE_CPU_TOPOLOGY,
	FEATURE_NUMA_TOPOLOGY,
	FEATURE_BRANCH_STACK,
	FEATURE_PMU_MAPPINGS,
	FEATURE_GROUP_DESC,
	FEATURE_AUXTRACE,
	FEATURE_STAT,
	FEATURE_CACHE,
	FEATURE_SAMPLE_TIME,
	FEATURE_MEM_TOPOLOGY,
	FEATURE_CLOCKID,
	FEATURE_DIR_FORMAT,
	FEATURE_BPF_PROG_INFO,
	FEATURE_BPF_BTF,
	FEATURE_COMPRESSED,
	FEATURE_CPU_PMU_CAPS,
	FEATURE_CLOCK_DATA,
	FEATURE_HYBRID_TOPOLOGY,
	FEATURE_PMU_CAPS,
	FEATURE_CPU_DOMAIN_INFO,
	FEATURE_E_MACHINE,
	FEATURE_CLN_SIZE,
	NR_FEATURES,
};

#define NR_CACHE_LEVELS 3

struct pmu_mapping {
	u32 type; /* attr.type */
	const char *name;
};

struct pmu_capabilities {
	const char *pmu;
	const char *text; /* "branches=32, max_precise=3" */
};

struct recording_facts {
	bool big_endian;
	bool is_pipe, is_directory;
	u64 features; /* BIT(enum feature) of each that is present */
	u64 data_offset, data_size;
	s64 recorded_at; /* when it ended, in seconds since the epoch */
	s64 modified_at; /* the file's time */

	const char *hostname;
	const char *kernel_release;
	const char *perf_version;
	const char *arch; /* uname -m: "x86_64", "aarch64", "ppc64le" */
	const char *cpu_description, *cpu_id;
	u32 nr_cpus_online, nr_cpus_available;
	const s32 *sockets; /* by CPU */
	u32 nr_cpus_with_sockets;
	u64 total_memory_kb;
	u32 cache_line_size;
	/* Of the data caches in bytes, from L1 on. Where cores differ, the largest. */
	u64 cache_sizes[NR_CACHE_LEVELS];
	u32 max_branches; /* the depth of the LBR */

	const char *const *cmdline;
	size_t nr_cmdline;
	const struct pmu_mapping *pmus;
	size_t nr_pmus;
	struct pmu_capabilities cpu_capabilities;
	const struct pmu_capabilities *capabilities; /* of the other PMUs */
	size_t nr_capabilities;
	u32 elf_machine, elf_flags;

	u64 first_sample_time, last_sample_time;
	u32 compression_level, compression_ratio;
	u64 directory_version;
	const char *kcore_path; /* the copy of `perf record --kcore`; not made printable */

	/*
	 * With `perf record -k`: the clock, and one moment on it and on the wall, in nanoseconds.
	 */
	u32 clock_id;
	u64 clock_resolution, reference_time, reference_wall_time;
};

#endif
