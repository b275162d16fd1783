# SPDX-License-Identifier: GPL-2.0-only
# `make help` lists the targets. The build itself is in tools/perf/Makefile.

MAKEFLAGS += --no-print-directory
# Use every CPU, unless -j says otherwise.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
IN_PERF = $(MAKE) $(JOBS) -C tools/perf $(if $(O),O=$(abspath $(O)))

.PHONY: all tests fuzz clean check deps lint

all tests fuzz clean:
	+@$(IN_PERF) $@

deps:
	@scripts/install-packages build

check:
	@scripts/install-packages build test
	+@$(IN_PERF) $@

lint:
	@scripts/install-packages build lint
	@scripts/lint
