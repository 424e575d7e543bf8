# The rules that `analyse` runs in the work folder. A target's name is a hash of all that it
# depends on, so one that exists is up to date, whatever the clocks say.
include plan.mk

quiet := $(if $(findstring s,$(firstword -$(MAKEFLAGS))),>/dev/null)

.PHONY: all
all: merged/$(TC_PLAN)
	@:

merged/$(TC_PLAN): | $(TC_SHARDS:%=shards/%)
	@"$$TC_HOME/merge" $(quiet)

$(TC_SHARDS:%=shards/%):
	@"$$TC_HOME/shard" $(@F) $(quiet)
