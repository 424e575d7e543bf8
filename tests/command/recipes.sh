# shellcheck shell=bash
# Runs what scripts/README.md prints. Its crontab line is in cron.sh, and Slurm in on-demand/slurm.
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

test_the_examples_print_what_is_shown() {
	ln -s "$PROJECT/scripts" "$PROJECT/tests" .
	printed console scripts/README.md | sed -n 's/^[$>] //p' >commands
	printed console scripts/README.md | grep -v '^[$>] ' >expected
	bash -eo pipefail commands 2>&1 | diff -u expected - >&2
	xmllint --noout change.svg
}

test_the_makefile_works_installed_and_with_traces_made_by_a_rule() {
	install_into prefix
	printed make scripts/README.md | sed 's,/usr/local,prefix,' >Makefile
	printf 'tc-analysis: traces\ntraces:\n\tcp -R "%s" traces\n\techo notes >traces/README\n' "$PROJECT/scripts/sample" >>Makefile
	quietly env -i PATH=/usr/bin:/bin make -s -j2
	test -s results/report.html
	quietly make -s slowest.txt
	sed -n 2p slowest.txt | has 'pread'
}

test_every_dfanalyzer_view_has_a_command_that_gives_rows() {
	local command commands
	"$PROJECT/scripts/bench/generate-pfw" 100 | sed 's/train_epoch/DLIOBenchmark._train/' |
		tc-dft-parse | tc-hierarchy | tc-selftime >all
	# shellcheck disable=SC2016 # the backquotes are Markdown's
	sed -n '/^| view or preset/,/^$/s/.* | `\(tc-.*\)` |$/\1/p' "$PROJECT/scripts/README.md" | sed 's/\\|/|/g' >views
	mapfile -t commands <views
	echo "${#commands[@]}" | is 11
	for command in "${commands[@]}"; do
		quietly bash -o pipefail -c "$command" <all | has '"count":[1-9]'
	done
}
