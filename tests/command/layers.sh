# shellcheck shell=bash

test_the_check_of_layers_sees_each_kind_of_breach() {
	needs_no_tool
	mkdir -p tools/one
	cp -R "$PROJECT/common" .
	echo '#include "tc.h"' >tools/one/main.c
	quietly "$PROJECT/scripts/check-layers" .
	echo '#include "output.h"' >>common/input.c
	echo '#include "../two/two.h"' >>tools/one/main.c
	touch common/new.h
	rm common/stencil.c
	fails 1 'input.c includes output.h, which is not below it' "$PROJECT/scripts/check-layers" .
	has 'main.c includes ../two/two.h' <stderr
	has 'new.h is not in the table' <stderr
	has 'lists stencil.c, which does not exist' <stderr
}
