# Summaries, flame graphs and an HTML page from a folder of traces:
#
#     make -j -f tc.mk TC_TRACES=traces
#
# Or set these in your own makefile, include this after them, and make tc-analysis or tc-slurm.
#
#   TC_TRACES       the folder; required
#   TC_OUT          where the results go; default tc-out
#   TC_TITLE        the page's heading; default the folder's name
#   TC_WHERE        a tc-where expression: count only these records
#   TC_BUCKET       the finest step of the bandwidth chart; default 100ms, or less for a short run
#   TC_SKIP         patterns: files that are not traces
#   TC_SALVAGE      patterns: damaged traces, to be read as far as they can be
#   TC_TOGETHER     patterns: each names files that share threads
#   TC_APART        yes: files never share threads, whatever their ids say
#   TC_DFT_FLAGS    options for tc-dft-parse, such as --dur-unit ns
#   TC_STACK_FLAGS  options for tc-stack-parse, such as --event cycles
#   TC_FTRACE_FLAGS options for tc-ftrace-parse, such as --ticks-per-second N
#   TC_GPU_FLAGS    options for tc-gpu, such as --communication PATTERN
#   TC_MEMORY       the memory for sorting, in each job
#   TC_BIN          where the programs are, if not beside this folder or on PATH
#   TC_SBATCH       options for sbatch
#   TC_TASKS        the most tasks in the Slurm array; default 100

tc_hash := \#
tc_quote = '$(subst ','\'',$(1))'
# This file is last in MAKEFILE_LIST, but its path may have blanks: drop words until it is a file.
TC_HOME := $(shell path=$(call tc_quote,$(MAKEFILE_LIST)); \
	while [ ! -f "$$path" ] && [ "$$path" != "$${path$(tc_hash)* }" ]; do path=$${path$(tc_hash)* }; done; \
	CDPATH= cd -- "$$(dirname -- "$$path")" && pwd)
TC_OUT ?= tc-out
tc_settings := TC_TRACES TC_OUT TC_TITLE TC_WHERE TC_BUCKET TC_SKIP TC_SALVAGE TC_TOGETHER \
	TC_APART TC_DFT_FLAGS TC_STACK_FLAGS TC_FTRACE_FLAGS TC_GPU_FLAGS TC_MEMORY TC_BIN TC_TASKS

# On the command line, a $ in a path or a regular expression is meant as it stands.
$(foreach name,$(tc_settings),$(if $(filter command,$(origin $(name))),\
	$(eval override $(name) := $$(value $(name)))))

export $(tc_settings)

.PHONY: tc-analysis tc-slurm

tc-analysis:
	@$(call tc_quote,$(TC_HOME)/analyse)

tc-slurm:
	@$(call tc_quote,$(TC_HOME)/slurm) $(TC_SBATCH)
