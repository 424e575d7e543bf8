# shellcheck shell=bash
# What users stored with a release must open whole. fixtures/stored/VERSION has what that release
# made from the traces beside it. Never make those files again: add a folder for a new release.
STORED=$FIXTURES/stored/0.1.0
PARTIAL_OPTIONS=(--keys 'cat,size:bin' --stats 'sum,min,max,mean,std,p50' --distinct file --rates --fractions)

# keeps OLD NEW: NEW has OLD's records in the same order, and they may only have gained fields.
keeps() {
	test -s "$1"
	jq -cn --slurpfile old "$1" --slurpfile new "$2" \
		'[$old, $new] | transpose[] | select(.[0] == null or .[1] + .[0] != .[1])' | is
}

spans() {
	tc-dft-parse "$@" | tc-hierarchy | tc-selftime
}

# The traces, with rank 1's read 300 ms slower and so its step 300 ms longer.
slower_traces() {
	cp -R "$STORED/traces" .
	sed -i 's/300000.5/600000.5/; s/"dur":1000000/"dur":1300000/' traces/rank1.pfw
}

test_spans_give_the_same_summary_and_tree() {
	quietly tc-groupby --keys cat,name "$STORED/spans.ndjson" >summary
	keeps "$STORED/summary.ndjson" summary
	quietly tc-flametree "$STORED/spans.ndjson" >tree
	keeps "$STORED/tree.ndjson" tree
}

test_events_and_samples_are_read() {
	tc-sched "$STORED/events.ndjson" | tc-where 'has caller' | row tid dur | is '7 4000'
	tc-where 'kind == "async"' "$STORED/events.ndjson" | row name dur | is 'fetch 8000'
	tc-flametree "$STORED/samples.ndjson" | row name self total | is 'main 8 50' 'parse 30 42' 'read 12 12'
}

test_a_summary_and_a_tree_compare_with_new_ones() {
	slower_traces
	spans traces/*.pfw >now
	tc-groupby --keys cat,name now | tc-diff "$STORED/summary.ndjson" - | row name delta | is 'read 300000' 'open 0' 'step 0'
	tc-flametree now | tc-diff "$STORED/tree.ndjson" - | row name delta | is 'step 300000' 'open 0' 'read 300000'
	tc-flamegraph "$STORED/tree.ndjson" | has '<title>read'
}

test_a_partial_gives_the_same_rows() {
	quietly tc-groupby --merge "$STORED/spans.part" >merged
	keeps "$STORED/merged.ndjson" merged
}

test_a_partial_merges_with_a_new_one() {
	spans "$STORED/traces/rank0.pfw" | tc-groupby "${PARTIAL_OPTIONS[@]}" --partial >new.part
	tc-groupby --merge "$STORED/spans.part" new.part | tc-where 'has size' |
		row count dur_sum dur_p50 dur_max file_distinct busy_time | is '3 500001.5 100000.5 300000.5 2 300000.5'
}

test_a_database_has_the_schema_and_rows_of_a_new_one() {
	local name
	gzip -dc "$STORED/trace.db.gz" >old.db
	echo '{"Size":1}' | cat "$STORED"/{events,spans}.ndjson - | tc-sqlite new.db
	for name in old new; do
		sqlite3 -init /dev/null "$name.db" 'PRAGMA application_id' 'PRAGMA user_version' .dump >"$name.sql"
	done
	has 'INSERT INTO sched_switches' <old.sql
	diff old.sql new.sql
}

test_a_database_takes_more_rows() {
	gzip -dc "$STORED/trace.db.gz" >old.db
	{ tc-ftrace-parse "$STORED/traces/kernel.txt" && echo '{"Size":2,"added":3}'; } | quietly tc-sqlite --append old.db
	sqlite3 -init /dev/null old.db 'SELECT group_concat(id) FROM sched_switches' \
		'SELECT count(*), sum(size), sum(Size_2), sum(added) FROM records' 'PRAGMA integrity_check' |
		is 2,4,7,9 '10|8192|3|3' ok
}

test_nightly_compares_with_a_baseline() {
	mkdir state
	cp -R "$STORED/baseline" state
	export TC_BIN=$BUILD/bin TC_BASELINE=fixed TC_COMPARE='layers functions'
	quietly "$PROJECT/scripts/analysis/nightly" "$STORED/traces" state | is
	slower_traces
	fails 3 '^$' "$PROJECT/scripts/analysis/nightly" traces state
	has 'POSIX +420 ms +720 ms' <stdout
}

test_a_results_folder_is_drawn_and_brought_up_to_date() {
	local name
	tar -xzf "$STORED/results.tar.gz"
	tc-report results | has /data/part
	cp -R results old
	make -s -f "$PROJECT/scripts/analysis/tc.mk" TC_BIN="$BUILD/bin" TC_TRACES="$STORED/traces" TC_OUT=results
	for name in layers functions io bandwidth files {tree,top}-{spans,samples}; do
		keeps "old/$name.ndjson" "results/$name.ndjson"
	done
}

# folder_opens VERSION: that release's results give their findings, and are brought up to date.
folder_opens() {
	local name
	tar -xJf "$FIXTURES/stored/$1/analysed.tar.xz"
	tc-diagnose results 2>told | row rule rank because | is 'straggler 2 solve'
	tc-report results | has 'rank 2( on [^ ]+)? spends'
	cp -R results old
	quietly tc-analyse --quiet --dir results --bucket 100ms --baseline old traces
	for name in layers functions processes io bandwidth timeline files {tree,top}-spans; do
		keeps "old/$name.ndjson" "results/$name.ndjson"
	done
	tc-where 'kind == "finding"' results/findings.ndjson | row rule rank | is 'straggler 2'
}

evidence_merges() {
	tar -xJf "$FIXTURES/stored/$1/analysed.tar.xz"
	tc-dft-parse traces/rank3.pfw | tc-evidence | tc-evidence --merge ranks-0-to-2.evidence - >merged
	for kind in process function io step; do
		tc-where "kind == \"$kind\"" results/evidence.ndjson >old
		tc-where "kind == \"$kind\"" merged >new
		keeps old new
	done
	mv merged results/evidence.ndjson
	tc-diagnose results 2>told | row rule rank | is 'straggler 2'
}

test_a_folder_of_0_1_opens() {
	folder_opens 0.1.0
}

test_a_folder_of_0_2_opens() {
	folder_opens 0.2.0
}

test_evidence_of_0_1_merges_with_new_evidence() {
	evidence_merges 0.1.0
}

test_evidence_of_0_2_merges_with_new_evidence() {
	evidence_merges 0.2.0
}

test_gpu_and_launch_results_of_0_2_give_their_findings_and_pages() {
	tar -xJf "$FIXTURES/stored/0.2.0/analysed.tar.xz"
	tc-diagnose gpu 2>told | row rule cause | is 'gpu-idle data-loader'
	tc-diagnose launch 2>told | row rule | uniq | is launch
	tc-report gpu | has 'aten::addmm'
	tc-report launch | has bindApplication
}

test_a_partial_of_version_2_gives_the_same_rows_and_merges() {
	tar -xJf "$FIXTURES/stored/0.2.0/analysed.tar.xz"
	quietly tc-groupby --merge spans.part >merged
	keeps merged.ndjson merged
	spans "$STORED/traces/rank0.pfw" | tc-groupby "${PARTIAL_OPTIONS[@]}" --partial >new.part
	tc-groupby --merge spans.part new.part | tc-where 'has size' | row count dur_sum dur_p50 | is '3 500001.5 100000.5'
}

test_nightly_compares_with_a_baseline_of_0_2() {
	tar -xJf "$FIXTURES/stored/0.2.0/analysed.tar.xz"
	mkdir state
	mv baseline state
	export TC_BIN=$BUILD/bin TC_BASELINE=fixed TC_COMPARE=functions
	quietly "$PROJECT/scripts/analysis/nightly" traces state | is
	sed 's/"pid":[0-9]*/&00/' traces/rank2.pfw >traces/rank4.pfw
	fails 3 '^$' "$PROJECT/scripts/analysis/nightly" traces state
	has solve <stdout
}

test_a_history_is_drawn_and_added_to() {
	cp "$FIXTURES/stored/history-1.ndjson" history
	tc-report --history --format text history | has '^20[-0-9]+ +1\.00 s +4 .* passed'
	slower_traces
	tc-analyse -q -d results traces
	fails 3 '^$' tc-history history results
	has 'read grew' <stdout
	head -n -1 history | cmp - "$FIXTURES/stored/history-1.ndjson"
}
