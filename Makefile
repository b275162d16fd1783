# SPDX-License-Identifier: GPL-2.0-only
# `make help` lists the targets. The build itself is in tools/perf/Makefile.

MAKEFLAGS += --no-print-directory
IN_PERF = $(MAKE) -C tools/perf $(if $(O),O=$(abspath $(O)))

.PHONY: all tests fuzz lint clean

all tests fuzz lint clean:
	+@$(IN_PERF) $@
