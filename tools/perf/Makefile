# SPDX-License-Identifier: GPL-2.0-only
O ?= ../../build
CFLAGS = -std=gnu11 -D_GNU_SOURCE -O2 -g -Wall -Wextra -Werror -pthread -I.. -I. -MMD
LDLIBS = -ldw -lelf -lZydis -lcapstone -ldeflate -lzstd -liberty -ljansson -ltraceevent -lm
SOURCES = $(shell cd .. && find lib perf -name '*.c' -not -path '*/tests/*')

perf: $(SOURCES:%.c=$(O)/%.o)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

$(O)/%.o: ../%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

-include $(SOURCES:%.c=$(O)/%.d)
