# shellcheck shell=bash
# tc-analyse's own options. What it shares with tc.mk is in analysis.sh.
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"
# shellcheck source=tests/job-lib.sh
. "$PROJECT/tests/job-lib.sh"

# like_the_pipeline PARSER KEYS [WHERE]: on the folder `traces`.
like_the_pipeline() {
	local jobs
	"$1" traces | tc-hierarchy | tc-selftime | tc-where --quiet "${3:-has ts or not has ts}" | tc-groupby --keys "$2" >expected
	test -s expected
	for jobs in 1 3; do
		tc-analyse -j $jobs --keys "$2" ${3:+--where "$3"} traces | cmp - expected
	done
}

test_keys_give_the_bytes_of_the_main_pipeline() {
	job traces ranks=7
	for keys in cat,depth rank,file:family source ts:10ms,op args.offset dur,size parent_id size:bin; do
		like_the_pipeline tc-dft-parse $keys
	done
	like_the_pipeline tc-dft-parse name 'args.fd == 3 and self_time > 1ms'
	tc-analyse --keys cat --values dur --stats p50 traces -o out
	tc-dft-parse traces | tc-groupby --keys cat --values dur --stats p50 | cmp - out
	on_terminal 80 'tc-analyse --keys cat traces' | has '^compute +42 '
	fails 1 "no record has the field 'cta'" tc-analyse --keys cta traces
}

test_progress_shows_on_a_terminal_and_is_erased() {
	job traces ranks=3
	on_terminal 80 'tc-analyse --keys cat traces' >screen
	has 'read 0 of 3 traces, 0%' <screen
	not_erased <screen | diff - <(on_terminal 80 'tc-analyse --quiet --keys cat traces') >&2
}

test_keys_work_on_every_format() {
	local case
	for case in 'ftrace ftrace/iowait.txt' 'perfetto perfetto/launch.pftrace' 'stack perf/recorded.perf'; do
		rm -rf traces && mkdir traces
		cp "$FIXTURES/${case#* }" traces/a
		like_the_pipeline "tc-${case% *}-parse" kind,comm 2>told
	done
}

test_keys_join_a_thread_that_is_split_over_files() {
	mkdir traces
	spans n1 1 read POSIX 10 30 >traces/a.pfw
	spans n1 1 step app 0 100 >traces/b.pfw
	spans n1 2 step app 0 100 >traces/c.pfw
	like_the_pipeline tc-dft-parse cat,depth
	tc-analyse --apart --keys depth traces | row depth count | is '0 3'
}

test_many_files_share_shards_and_the_results_stay_the_same() {
	job traces ranks=70 steps=3 slow_rank=41
	# Files that name no host have equal ids, and must still be nested apart.
	spans '' 1 step app 0 100 >traces/x.pfw
	spans '' 1 read POSIX 10 30 >traces/y.pfw
	tc-analyse --quiet -j 1 --dir one traces 2>told
	tc-analyse --quiet -j 20 --dir many traces 2>told
	same_results one many
	find one/.tc/shards -mindepth 1 -maxdepth 1 | wc -l | is 8
	tc-where 'source == "x.pfw"' one/processes.ndjson | row self_time_sum | is 100
	tc-diagnose one | row rule rank | is 'straggler 41'

	echo '{"name":' >>traces/rank7.pfw
	fails 1 'rank7.pfw: not analysed' tc-analyse --keep-going --dir one traces
	grep -c 'not analysed' stderr | is 1
	tc-analyse --verbose --salvage rank7.pfw --dir one traces 2>told | grep '^read' | is 'read rank7.pfw'
	cmp {one,many}/layers.ndjson
}

test_it_prints_the_job_its_findings_and_the_page_also_when_nothing_changed() {
	job traces slow_rank=1
	quietly tc-analyse traces >first
	has '^Processes +4 on 2 hosts' <first
	has '^1\. straggler' <first
	tail -n 1 first | is 'The page: tc-out/report.html'
	tc-analyse --verbose traces | cmp - first
}

test_what_is_no_trace_is_told_and_a_linked_folder_is_read() {
	mkdir traces elsewhere
	spans n1 1 step app 0 5 >traces/a.pfw
	spans n1 2 step app 0 7 >elsewhere/b.pfw
	ln -s ../elsewhere traces/more
	printf 'epochs: 3\nbatch_size: 4\n' >traces/config.yaml
	echo 'Submitted batch job 4711' >traces/submit.log
	tc-analyse --quiet --dir traces/out traces 2>&1 | cut -d: -f2,3 | is ' config.yaml: left out' ' submit.log: left out'
	row kind dur_sum <traces/out/layers.ndjson | is 'null 12'
	tc-analyse --verbose --quiet --dir traces/out traces | is
}

test_the_steps_of_a_job_array() {
	job traces ranks=5
	tc-analyse --pending --dir out traces | is 5
	tc-analyse --task 0/2 --dir out traces | is
	fails 1 'nothing was merged: [1-4] of 5 traces are unread' tc-analyse --merge --dir out traces
	tc-analyse --task 1/2 --dir out traces
	tc-analyse --pending --dir out traces | is 0
	tc-analyse --merge --quiet --dir out traces
	tc-analyse --pending --dir out traces | is
	tc-analyse --quiet --dir whole traces
	same_results whole out
}

# Prints each tc-evidence's memory: there is one for each job that tc-analyse would run at once.
memories() {
	rm -f asked
	"$@" --keys cat traces >/dev/null
	sort asked | uniq -c | tr -s ' '
}

test_it_keeps_to_the_cores_and_the_memory_that_it_is_given() {
	job traces ranks=8 steps=1
	stand_in tc-evidence "printf '%s\\n' \"\$@\" | grep -e --memory >>'$PWD/asked'"
	touch broken
	memories bin/tc-analyse -j 4 --memory 1G | is " 4 --memory=$(((256 << 20) / 3))"
	memories bin/tc-analyse -j 4 --memory 100M | is " 2 --memory=$(((50 << 20) / 3))"
	memories env SLURM_CPUS_PER_TASK=1 bin/tc-analyse --memory 1G | is " 1 --memory=$(((1 << 30) / 3))"
	memories env SLURM_MEM_PER_NODE=400 bin/tc-analyse -j 2 | is " 2 --memory=$(((100 << 20) / 3))"
	memories taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" bin/tc-analyse --memory 1G | is " 1 --memory=$(((1 << 30) / 3))"
}

test_two_runs_with_the_same_ids_are_never_nested_together() {
	job traces/a
	job traces/b seed=2
	tc-analyse --apart --keys cat,depth traces >expected
	jq -s 'map(.depth) | max' expected | is 1
	tc-analyse --keys cat,depth traces 2>told | cmp - expected
	has 'b/rank0.pfw: it has the ids of a/rank0.pfw, but their calls cross' <told
	tc-analyse --quiet --dir out traces 2>told
	row self_time_sum <out/layers.ndjson | diff - <(row self_time_sum <expected)
	tc-dft-parse traces | fails 1 'two runs have the same ids: .* in traces/a/rank0.pfw cross those in traces/b' tc-hierarchy
	tc-dft-parse --apart traces | tc-hierarchy --apart | tc-selftime | tc-groupby --keys cat,depth | cmp - expected
}

test_parts_of_one_process_are_joined_among_many_files_and_stay_cached() {
	job whole ranks=70 steps=3
	cp -R whole traces
	split -l 10 -d traces/rank9.pfw traces/rank9.pfw.
	rm traces/rank9.pfw
	tc-analyse --quiet --dir expected whole
	quietly tc-analyse --quiet --dir out traces
	for result in {layers,functions,io,tree-spans,evidence}.ndjson; do
		cmp {expected,out}/"$result"
	done
	rm out/report.html
	tc-analyse --quiet --verbose --dir out traces | cut -d' ' -f1 | is wrote
}

test_only_results_are_ever_replaced() {
	job traces ranks=1
	mkdir mine
	for name in report.html files.ndjson flame-spans.svg; do
		echo mine >mine/$name
		fails 1 "mine/$name was not written by tc-analyse" tc-analyse --dir mine traces
		cat mine/* | is mine
		rm mine/$name
	done
	tc-analyse --quiet --dir mine traces
	cp traces/rank0.pfw mine/io.ndjson
	fails 1 'io.ndjson was not written' tc-analyse --dir mine traces
	rm -r mine/io.ndjson mine/.tc
	echo mine >mine/top-ten.ndjson
	quietly tc-analyse --quiet --dir mine traces
	is mine <mine/top-ten.ndjson
}

test_results_among_traces_do_not_hide_them() {
	job traces/a ranks=2
	mkdir traces/b
	mv traces/{a,b}/rank1.pfw
	for _ in 1 2; do
		quietly tc-analyse --quiet --force --dir traces/a traces
		row files <traces/a/job.ndjson | is 2
	done
	quietly tc-dft-parse traces | row rank | uniq | is 0 1
	tc-analyse --quiet --verbose --dir traces/a traces | is
}

test_a_damaged_cache_or_result_is_made_again() {
	local file
	job traces ranks=2 slow_rank=1
	tc-analyse --dir expected traces | sed '$d' >said
	tc-analyse --quiet --dir out traces
	for file in out/{layers.ndjson,report.html,.tc/summary,.tc/published}; do
		: >"$file"
		tc-analyse --dir out traces | sed '$d' | cmp - said
		same_results expected out
	done
	for file in $(printf '%s\n' out/.tc/shards/*/{layers,tree-spans,threads,stamp} | sed -n '1~2p'); do
		truncate -s -2 "$file"
		rm out/report.html
		tc-analyse --quiet --verbose --dir out traces | cut -d' ' -f1 | is read wrote
		same_results expected out
	done
}

test_the_page_has_paths_only_as_they_were_typed() {
	mkdir secret
	cd secret || return
	job traces slow_rank=1
	ln -s rank0.pfw traces/latest.pfw
	echo 'broken' >>traces/rank2.pfw
	tc-analyse --quiet --dir old --salvage '*' traces 2>told
	job traces slow_rank=1 read=20000
	for operand in traces .; do
		tc-analyse --quiet --baseline old --skip 'told' "$operand" 2>told
		has 'straggler' <tc-out/report.html
		has ' tc-out/functions.ndjson' <tc-out/report.html
		lacks secret <tc-out/report.html
	done
}

test_losses_are_counted_in_the_warnings() {
	mkdir traces
	{ spans n1 1 step app 0 5 && echo '{"name":' && spans n1 1 step app 9 5; } >traces/a.pfw
	printf '%s\n' 'CPU:0 [LOST 42 EVENTS]' 'a-1 [000] .... 1.000000: e: x=1' >traces/kernel
	tc-analyse --quiet --dir out --salvage a.pfw traces 2>told
	tc-where 'has skipped or has dropped' out/warnings.ndjson | row source skipped dropped | is 'a.pfw 1 null' 'kernel null 42'
}

test_a_message_is_a_record_for_a_program_that_asks() {
	{ spans n1 1 step app 0 5 && echo '{"name":' && spans n1 1 step app 9 5; } >a.pfw
	TC_MESSAGES=records tc-dft-parse --salvage a.pfw 2>&1 >out | row kind tool code file line count |
		is 'tc-message tc-dft-parse null a.pfw 2 null' 'tc-message tc-dft-parse skipped a.pfw null 1'
	{ TC_MESSAGES=records tc-dft-parse a.pfw | TC_MESSAGES=records tc-hierarchy >out; } 2>told || true
	row tool code <told | is 'tc-dft-parse null' 'tc-hierarchy upstream-failed'
}

# wrap TOOL COMMAND: fills bin/ with the tools. TOOL becomes a script, in which "$real" is the tool.
wrap() {
	local real
	real=$(command -v "$1")
	[[ -d bin ]] || { mkdir bin && ln -s "${real%/*}"/tc-* bin && cp --remove-destination "${real%/*}/tc-analyse" bin; }
	rm "bin/$1"
	printf '#!/bin/bash\nset -o pipefail\nreal=%q\n%s\n' "$real" "$2" >"bin/$1"
	chmod +x "bin/$1"
}

test_rewording_the_messages_of_its_stages_changes_no_number() {
	local tool
	for tool in tc-dft-parse tc-evidence; do
		# shellcheck disable=SC2016
		wrap $tool '{ "$real" "$@" 2>&1 >&3 | sed "s/\"text\":.*/\"text\":\"reworded\",\"sentence\":\"reworded\"}/" >&2; } 3>&1'
	done
	job traces/a
	job traces/b seed=2
	tc-analyse --apart --keys cat,depth traces >expected
	bin/tc-analyse --keys cat,depth traces 2>told | cmp - expected
	{ spans n1 1 step app 0 5 && echo '{"name":' && spans n1 1 step app 9 5; } >c.pfw
	bin/tc-analyse --quiet --dir out --salvage c.pfw c.pfw 2>told
	row source skipped message <out/warnings.ndjson | is 'c.pfw null line 2: reworded' 'c.pfw 1 reworded'
}

test_what_a_stage_writes_that_is_no_record_reaches_the_user() {
	spans n1 1 step app 0 5 >a.pfw
	# shellcheck disable=SC2016
	wrap tc-dft-parse 'echo "libc: skipped 7 things" >&2; exec "$real" "$@"'
	bin/tc-analyse --quiet --dir out a.pfw 2>told
	has 'a.pfw: libc: skipped 7 things' <told
	row skipped <out/warnings.ndjson | is null
	wrap tc-dft-parse 'echo "free(): invalid pointer" >&2; exit 1'
	bin/tc-analyse --quiet --dir out a.pfw 2>told || true
	has '^free\(\): invalid pointer$' <told
}

test_slices_on_named_tracks_have_a_wall_time_and_a_tree() {
	printf '{"kind":"async","pid":1,"track":"queue","name":"%s","ts":%s,"dur":%s,"depth":%s}\n' \
		kernel 20 10 1 batch 10 80 0 batch 40 20 0 >in
	mkdir out
	tc-evidence --partials out --threads threads in
	tc-flametree --format folded out/tree-tracks | is 'queue;batch 90' 'queue;batch;kernel 10'
	tc-groupby --merge out/layers | row kind dur_sum self_time_sum | is 'async 110 null'
	tc-where 'kind == "thread"' threads | row start end | is '10 90'
}
