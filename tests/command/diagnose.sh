# shellcheck shell=bash
# tc-diagnose, and tc-evidence, which gathers for it.
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

# findings [SETTING]...: of a job with those settings. Its traces are in `traces`, its results in `out`.
findings() {
	rm -rf traces
	job traces "$@"
	quietly tc-analyse --quiet --dir out traces
	tc-diagnose out
}

# total EXPRESSION: the time of those calls, counted apart from the analysis.
total() {
	cat traces/* | jq -s "map(select(.ph == \"X\" and ($1)).dur) | add"
}

test_a_healthy_job_has_no_findings_and_is_told_what_was_not_checked() {
	for seed in 1 22 333; do
		findings seed=$seed ranks=$((3 + seed % 5)) | is
	done
	tc-diagnose --fail --notes out | row rule | is regression iowait jank
	tc-diagnose --format text out | paste -s | tr -s '\t ' ' ' | is 'No findings. Nothing stood out among what was checked: straggler, slow-step, metadata, small-io, random-io.'
}

test_metadata() {
	findings open=30000 >found
	row rule file cost <found | is "metadata /in/mesh-#-#.dat $(total '.name == "open" or .name == "close"')"
	tc-diagnose out | jq '.share * 1000 | round' | is "$(jq -n "$(total '.name == "open" or .name == "close"') / $(total '.name == "step"') * 1000 | round")"
	fails 3 '' tc-diagnose --fail out
	tc-diagnose --metadata-share 90% out | is
	findings open=1500 read=100 | is # most of the I/O, but little of the job
}

test_small_io() {
	findings reads=42 bytes=4096 read=500 >found
	row rule cost <found | is "small-io $(total '.name == "pread"')"
	tc-diagnose --small-size 4K out | is
	findings reads=41 bytes=4096 read=500 | is # 984 transfers
}

test_random_io_and_one_cause_is_one_finding() {
	findings reads=50 backward=1 read=500 >found
	row rule cost <found | is "random-io $(total '.name == "pread" and .args.offset < 50 * 4194304')"
	findings reads=50 backward=1 read=500 bytes=512 | row rule message | has '^small-io .*also shows as random-io'
	tc-diagnose out | wc -l | is 1
}

test_the_straggler_is_named_and_not_those_that_wait_for_it() {
	for rank in 0 4; do
		findings ranks=5 slow_rank=$rank seed=$((rank + 7)) | row rule rank because | is "straggler $rank solve"
	done
	findings ranks=2 slow_rank=1 | is
}

test_slow_step() {
	for step in 0 3; do
		findings slow_step=$step | row rule name index because | is "slow-step step $step pread"
	done
	tc-diagnose --step-ratio 3 out | is
}

test_regression() {
	findings | is
	mv out old
	findings seed=5 | is
	tc-diagnose --baseline old out | is
	findings reads=8 | is
	tc-diagnose --baseline old out | row rule name cause | is 'regression pread more calls'
	findings solve=70000 | is
	tc-diagnose --baseline old out | row rule name cause | is 'regression solve slower calls'
	sed -i s/solve/refine/ traces/*
	tc-analyse --quiet --dir out traces
	tc-diagnose --baseline old out | row name cause | is 'refine new'
}

test_iowait_and_jank() {
	tc-analyse --quiet --dir out "$FIXTURES/perfetto/launch.pftrace"
	tc-diagnose out >found
	row rule cost process cause comm caller <found |
		is 'jank 22000 com.example.notes app_deadline_missed null null' 'iowait 10000 null null example.notes filemap_fault'
	row command <found | while read -r command; do bash -o pipefail -c "$command" | sed -n 2p; done >shown
	has '22.0 ms.*app_deadline_missed' <shown
	has 'filemap_fault.*10.0 ms' <shown
}

test_a_frame_that_lost_its_end_costs_nothing() {
	printf '{"kind":"async","cat":"frame","name":"actual_frame","pid":1,"ts":0,"args":{"jank":["x"]},%s}\n' \
		'"dur":20' '"dur":9000,"unfinished":true' | tc-evidence | tc-where 'kind == "frame"' | row count time | is '1 20'
}

test_a_difference_that_is_nothing_to_the_whole_job_is_no_finding() {
	local pid
	for pid in 1 2 3; do
		printf "w-$pid [000] .... 1.%06d: tracing_mark_write: %s\n" 0 "B|$pid|work" $((pid == 3 ? 4000 : 1000)) "E|$pid"
	done >markers.txt
	tc-analyse --quiet --dir out markers.txt
	tc-diagnose out | row rule pid | is 'straggler 3'
	printf 'app-9 [001] .... %s: tracing_mark_write: %s\n' 1.000000 'B|9|run' 2.000000 'E|9' >>markers.txt
	tc-analyse --quiet --dir out markers.txt
	tc-diagnose out | is
}

test_each_command_runs_as_printed_whatever_the_names() {
	# shellcheck disable=SC2016 # nothing may expand it
	local settings folder='it'\''s $(touch ran) "x"'
	for settings in open=30000 'reads=50 read=500 bytes=9' 'reads=50 read=500 backward=1' slow_rank=1 slow_step=1; do
		# shellcheck disable=SC2086 # it holds several words
		job "$folder" $settings
	# shellcheck disable=SC2016 # the name must stay as it is
		sed -i 's/mesh/me'\''sh`touch ran`\\"/; s/"step"/"st'\''ep\\\\"/' "$folder"/*
		tc-analyse --quiet --dir out "$folder"
		mkdir -p elsewhere
		(cd elsewhere && quietly bash -o pipefail -c "$(tc-diagnose ../out | row command)") | sed -n 2p | has ' ms| s'
	done
	find . -name ran | is
}

test_results_without_evidence_get_the_rules_that_they_support() {
	findings open=30000 slow_rank=2 | row rule | sort | is metadata straggler
	rm out/{evidence,job,timeline,findings}.ndjson
	tc-diagnose out | row rule | sort | is metadata straggler
	tc-diagnose --format text out | has 'tc-analyse'
	fails 1 'not a results folder' tc-diagnose traces
	fails 2 "no rule 'slow'" tc-diagnose --rules slow out
}

test_evidence_merges_in_any_order_and_is_known_if_cut() {
	job traces slow_step=2 reads=9 backward=1
	for rank in 0 1 2 3; do
		tc-dft-parse traces/rank$rank.pfw | tc-hierarchy | tc-selftime | tc-evidence >$rank
	done
	tc-dft-parse --no-source traces | tc-hierarchy | tc-selftime | tc-evidence >whole
	tc-evidence --merge 3 1 0 2 | cmp - whole
	tc-where 'kind == "io" and order == "backward"' whole | row count | is 192
	head -n -1 whole >short
	fails 1 'cut short' tc-evidence --merge short
}
