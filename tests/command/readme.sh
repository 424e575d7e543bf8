# shellcheck shell=bash
# Runs what README.md and common/README.md print. recipes.sh does so for scripts/README.md.

test_the_examples_show_what_a_terminal_does() {
	ln -s "$PROJECT/scripts" "$PROJECT/tests" .
	printed console README.md >examples
	sed -n 's/^\$ //p' examples >commands
	on_terminal 80 'bash -eo pipefail commands' | not_erased | diff -u <(grep -v '^\$ ' examples) - >&2
	xmllint --noout sample.svg
}

test_the_readme_lists_every_tool() {
	needs_no_tool
	# shellcheck disable=SC2016 # the backquotes are Markdown's
	sed -n '/^## The tools/,/^## /s/^| \(`[^|]*\).*/\1/p' "$PROJECT/README.md" | grep -o 'tc-[a-z-]*' |
		sort | diff - <(ls "$BUILD/bin") >&2
}

test_quickstart_shows_the_table() {
	[[ $BUILD == "$PROJECT/build" ]] || skip 'it uses the plain build'
	on_terminal 80 "'$PROJECT/scripts/quickstart'" | has '^POSIX +4 +672 +2.71 s'
	"$PROJECT/scripts/quickstart" "$FIXTURES/pfw/dftracer-2023.pfw" | has '^POSIX +1 +2 +39.0 us'
	fails 1 'gone: No such file' "$PROJECT/scripts/quickstart" gone
}

test_the_example_filter_builds_and_works() {
	[[ $BUILD == "$PROJECT/build" ]] || skip 'it links with the plain build'
	mkdir -p tools/slow build
	cp -R "$PROJECT/GNUmakefile" "$PROJECT/common" .
	cp "$BUILD/libtc.a" build
	printed c common/README.md >tools/slow/main.c
	make -s -o build/libtc.a CFLAGS=-Werror
	tc-dft-parse "$FIXTURES/pfw/dftracer-2023.pfw" | build/bin/tc-slow --min 30us | row name | is read step
}
