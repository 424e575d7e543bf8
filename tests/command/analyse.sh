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
	for keys in cat,depth rank,file:family source ts:10ms,op args.offset parent_id size:bin; do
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
		cp "$FIXTURES/${case#* }" traces/a && cp traces/a traces/b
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
	find one/.tc/shards -mindepth 1 -maxdepth 1 | wc -l | is 32
	tc-where 'source == "x.pfw"' one/processes.ndjson | row self_time_sum | is 100
	tc-diagnose one | row rule rank | is 'straggler 41'

	echo '{"name":' >>traces/rank7.pfw
	fails 1 'rank7.pfw: not analysed' tc-analyse --dir one traces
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

# Prints each tc-hierarchy's memory: there is one for each job that tc-analyse would run at once.
memories() {
	rm -f asked
	"$@" --keys cat traces >/dev/null
	sort asked | uniq -c | tr -s ' '
}

test_it_keeps_to_the_cores_and_the_memory_that_it_is_given() {
	job traces ranks=8 steps=1
	stand_in tc-hierarchy "echo \"\$1\" >>'$PWD/asked'"
	touch broken
	memories bin/tc-analyse -j 4 --memory 1G | is " 4 --memory=$((224 << 20))"
	memories bin/tc-analyse -j 4 --memory 100M | is " 2 --memory=$((18 << 20))"
	memories env SLURM_CPUS_PER_TASK=1 bin/tc-analyse --memory 1G | is " 1 --memory=$((992 << 20))"
	memories taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" bin/tc-analyse --memory 1G | is " 1 --memory=$((992 << 20))"
}
