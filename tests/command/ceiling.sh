# shellcheck shell=bash
# TC_MAX_RESIDENT, and the ceilings that tc-analyse gives its stages.
# shellcheck source=tests/many-lib.sh
. "$PROJECT/tests/many-lib.sh"

names() {
	awk 'BEGIN { for (i = 0; i < 120000; i++) printf "{\"name\":\"f%d\",\"dur\":%d}\n", i % 60000, i }'
}

# resident_below MIB COMMAND...: runs it, and fails if one of its processes ever held that much.
resident_below() {
	/usr/bin/time -o peak -f %M "${@:2}"
	[[ ${SANITIZED:-} ]] || (($(<peak) < $1 * 1024)) || { echo "it held $(<peak) KiB" >&2 && false; }
}

test_a_tool_gives_the_same_rows_under_a_ceiling() {
	names >in
	TC_MAX_RESIDENT=16M resident_below 24 tc-groupby --keys name --stats sum,p50 in >out
	tc-groupby --keys name --stats sum,p50 in | cmp - out
	tail -n 1 out | row name count dur_sum | is 'f9999 2 79998'
}

test_a_ceiling_needs_tmpdir_only_when_it_is_near() {
	names >in
	export TMPDIR=$PWD/missing
	TC_MAX_RESIDENT=1G tc-groupby --keys name in | wc -l | is 60000
	fails 1 'cannot spill to .*/missing: No such file' env TC_MAX_RESIDENT=16M tc-groupby --keys name --stats p50 in
	row kind <stdout | is tc-error
	fails 2 'TC_MAX_RESIDENT takes a size' env TC_MAX_RESIDENT=little tc-groupby in
}

test_an_analysis_of_many_processes_keeps_to_its_memory_in_every_stage() {
	many_processes 16000 >log
	resident_below 48 tc-analyse --quiet --memory 48M --dir tight log
	tc-analyse --quiet --dir roomy log
	grep -c '"kind":"thread"' tight/evidence.ndjson | is 16001
	diff -r -x .tc -x findings.ndjson -x report.html tight roomy
	cmp <(row message <tight/findings.ndjson) <(row message <roomy/findings.ndjson)
}
