# shellcheck shell=bash

test_the_check_of_layers_sees_each_kind_of_breach() {
	needs_no_tool
	mkdir -p tools/diff
	cp -R "$PROJECT/common" .
	printf '#include "%s"\n' tc.h table/lib/quantity.h diff/lib/own.h >tools/diff/main.c
	quietly "$PROJECT/scripts/check-layers" .
	echo '#include "output.h"' >>common/input.c
	printf '#include "%s"\n' ../two/two.h table/table.h sched/lib/states.h >>tools/diff/main.c
	seq 5000 >common/new.h
	rm common/stencil.c
	fails 1 'input.c includes output.h, which is not below it' "$PROJECT/scripts/check-layers" .
	has "main.c includes ../two/two.h, which is in no tool's lib" <stderr
	has "main.c includes table/table.h, which is in no tool's lib" <stderr
	has 'diff may not borrow from sched' <stderr
	has 'new.h is not in the table' <stderr
	has 'lists stencil.c, which does not exist' <stderr
	has 'lines of C, and may have 5000' <stderr
}

test_the_check_of_layers_refuses_a_cycle() {
	needs_no_tool
	sed 's/^table /table where /' "$PROJECT/scripts/check-layers" >check
	fails 1 'where must be listed before table' bash check "$PROJECT"
}
