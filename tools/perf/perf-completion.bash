# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Completion for perf-datatype. Commands and options come from the program itself.

_perf_datatype() {
	local current=$2 previous=$3 command='' words='' i

	for ((i = 1; i < COMP_CWORD && !${#command}; i++)); do
		case ${COMP_WORDS[i]} in
		--buildid-dir | --debug | =) [ "${COMP_WORDS[i + 1]}" = = ] || ((++i)) ;;
		-*) ;;
		*) command=${COMP_WORDS[i]} ;;
		esac
	done

	case $command:$previous:$current in
	:--debug:*) words=type-profile ;;
	:--buildid-dir:*) ;;
	test:-w:* | test:--workload:*) words=$(perf-datatype test --list-workloads) ;;
	*:*:-*) words=$(perf-datatype ${command:+"$command"} --list-opts 2>/dev/null) ;;
	:* | help:*) words="$(perf-datatype --list-cmds) record stat" ;;
	mem:mem:*) words='record report' ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# With no word to offer, bash completes a file name.
complete -o default -F _perf_datatype perf-datatype
