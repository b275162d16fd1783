#!/bin/bash
# perf mem record: memory events where the machine has them, and else timer samples with registers
# SPDX-License-Identifier: GPL-2.0-only
. "$(dirname "$0")/lib/common.sh"

mkdir system
printf '#!/bin/sh\necho "$@"\n' >system/perf
chmod +x system/perf
export SYSFS_PATH=$PWD/sys
timer='record -e cpu-clock --user-regs -d --sample-cpu'

# becomes 'WORDS' ARGUMENT...: the distribution's perf is run with these words.
becomes() {
	run env PATH="$PWD/system" "$PERF" "${@:2}"
	expect_equal "$1" "$(cat out)"
}

for pmu in cpu_core/events/mem-loads ibs_op arm_spe_0; do
	mkdir -p "sys/bus/event_source/devices/$pmu"
	becomes 'mem -t load record ./server' mem -t load record ./server
	expect_no_match . err
	rm -r sys
done

mkdir -p sys/bus/event_source/devices/cpu/events/cycles
becomes "$timer ./server -t 4" mem record ./server -t 4
expect_match 'no memory events.*timer samples with registers' err
becomes "--no-pager $timer -C 1 -o x -g -- ./server -e" --no-pager mem -C 1 rec -o x -g -- ./server -e
becomes "$timer -p 77" mem record -- -p 77
becomes "$timer --all-user true" mem record -U true
becomes "$timer --intr-regs --all-kernel -a true" mem record -K -a true
becomes 'mem record -h' mem record -h
for option in -tload --ldlat=50 --phys-data; do
	run_fails env PATH="$PWD/system" "$PERF" mem record -o x "$option" true
	expect_match "no memory events, which $option needs" err
done
