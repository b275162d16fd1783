// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/lacking.h"

#include <string.h>

#include "util/view/report/format.h"

enum name_kind {
	NAME_OPTION,
	NAME_KEY,   /* of report's -s and -F */
	NAME_FIELD, /* of script's -F */
	NR_NAME_KINDS,
};

static const struct {
	const char *reason;
	const char *names[NR_NAME_KINDS]; /* each between spaces */
} groups[] = {
	{ "records are not dumped; `perf script` prints samples, and with -F +addr,+weight,+data_src their data",
	  { " --dump-raw-trace --dump-unsorted-raw-trace --dump-symtab "
	    "--debug-mode --disable-order --per-event-dump ",
	    "", "" } },
	{ "code, lines and stacks are read by built-in libraries, with no other program to choose",
	  { " --addr2line --addr2line-style --objdump --unwind-style --xed ", "", "" } },
	{ "rows are samples, not branches; --branch-history shows the branches before each sample",
	  { " --branch-any --branch-filter --total-cycles --cycles-hist --stream --max-blocks ",
	    " dso_from dso_to symbol_from symbol_to srcline_from srcline_to addr_from addr_to "
	    "mispredict abort in_tx cycles ipc_lbr ipc_null transaction "
	    "callchain_branch_predicted callchain_branch_abort callchain_branch_cycles ",
	    " brstackinsn brstackinsnlen brstackdisasm brcntr ipc synth " } },
	{ "guests are not told apart; record inside the virtual machine",
	  { " --guest-code --guestkallsyms --guestmodules --guestmount --guestvmlinux ",
	    " overhead_guest_sys overhead_guest_us ", " machine_pid vcpu " } },
	{ "no scripts or plug-ins are run; read the output of `perf script` or `perf report --json`",
	  { " --script --gen-script --list --dlfilter --dlarg --list-dlfilters --all-cpus ", "",
	    " metric bpf-output " } },
	{ "it is about scheduling and tracing, not about data",
	  { " --latency --parallelism --Latency --threads --pretty --raw-trace --switch-on "
	    "--switch-off --show-on-off-events --show-switch-events --show-ref-call-graph ",
	    " latency latency_children parallelism trace trace_fields simd ", "" } },
	{ "these records change no type; `perf report --stats` counts them",
	  { " --show-bpf-events --show-cgroup-events --show-lost-events --show-namespace-events "
	    "--show-round-events --show-text-poke-events --all-cgroups --namespaces ",
	    "", "" } },
	{ "control groups, and the machine's layout beyond its sockets, are not read; choose by --cpu or --pid, or record with -G",
	  { " --show-info ", " cgroup cgroup_id ", " cgroup " } },
	{ "call chains are shown whole; -p groups by a caller, and --max-stack cuts them",
	  { " --ignore-callees --stop-bt --merge-callchains ", "", "" } },
	{ "types need the vmlinux, and only the one that ran is used",
	  { " --ignore-vmlinux --show-kernel-path ", "", "" } },
	{ "it says nothing of the data that was touched",
	  { " --addr-range --samples --gtk ", " symbol_size dso_size code_page_size ",
	    " srccode tod " } },
	{ "the live view has few settings; record with `perf record`, and use `perf report`",
	  { " --count-filter --branch-history --force --group --group-sort-idx --overwrite "
	    "--percentage --pfm-events --stitch-lbr --sym-annotate ",
	    "", "" } },
};

static const char *find_reason(enum name_kind kind, const char *name)
{
	char *word __autofree = xasprintf(" %s ", name);

	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (strstr(groups[i].names[kind], word))
			return groups[i].reason;
	}
	return NULL;
}

const char *lacking__why_option(const char *name)
{
	return find_reason(NAME_OPTION, name);
}

static int check_list(enum name_kind kind, const char *list, struct error *error)
{
	char *copy __autofree = xstrdup(list ?: "");

	for (char *rest = copy, *name; (name = strtok_r(rest, ", {}+:", &rest));) {
		const char *reason = find_reason(kind, name);

		if (reason)
			return error__set(error,
					  "'%s' is a %s of upstream perf that is left out here: %s",
					  name, kind == NAME_KEY ? "key" : "field", reason);
	}
	return 0;
}

int report_format__init_or_explain(struct report_format *format,
				   const struct report_format_options *options, struct error *error)
{
	if (check_list(NAME_KEY, options->sort, error) ||
	    check_list(NAME_KEY, options->fields, error))
		return -1;
	return report_format__init(format, options, error);
}

int lacking__check_fields(const char *list, struct error *error)
{
	return check_list(NAME_FIELD, list, error);
}
