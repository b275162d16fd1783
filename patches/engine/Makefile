# SPDX-License-Identifier: GPL-2.0-only
#
# Builds the data type engine as one object, of which only the functions in
# library/perf-datatype.h are global. Its other names are its own, and may
# equal perf's.

srctree ?= ../../..
include $(srctree)/tools/scripts/Makefile.include

LD ?= $(CROSS_COMPILE)ld
OBJCOPY ?= $(CROSS_COMPILE)objcopy

ENGINE_CFLAGS := -std=gnu11 -D_GNU_SOURCE -I. -Wall -Wextra -g -fPIC -MMD -MP
ENGINE_CFLAGS += $(if $(filter 1,$(DEBUG)),-O0,-O2) $(EXTRA_CFLAGS)
ifneq ($(WERROR),0)
  ENGINE_CFLAGS += -Werror
endif

SOURCES := $(sort $(patsubst ./%,%,$(shell find . -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(OUTPUT)datatype/%.o)

$(OUTPUT)libdatatype.o: $(OBJECTS)
	$(QUIET_LINK)$(LD) -r -o $@ $^ && \
		$(OBJCOPY) --wildcard --keep-global-symbol='perf_dt_*' $@

$(OUTPUT)datatype/%.o: %.c
	@mkdir -p $(@D)
	$(QUIET_CC)$(CC) $(ENGINE_CFLAGS) -c -o $@ $<

clean:
	$(call QUIET_CLEAN, libdatatype) $(RM) -r $(OUTPUT)datatype $(OUTPUT)libdatatype.o

.DELETE_ON_ERROR:
.PHONY: clean

-include $(OBJECTS:.o=.d)
