# shellcheck shell=bash
# Each event counts once, however often it was saved; and what is only alike counts every time.

# rank PID COUNT: a process's calls, of which the last holds all the others.
rank() {
	awk -v pid="$1" -v n="$2" 'BEGIN { for (i = 1; i <= n; i++)
		printf "{\"id\":%d,\"name\":\"f\",\"cat\":\"c\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"ph\":\"X\",\"args\":{\"hostname\":\"n\"}}\n",
			i, pid, pid, i < n ? 10 * i : 1, i < n ? 5 : 10 * n }'
}

# events PID [MEMBER]: a Chrome trace of 200 calls on tid 1, whose object starts with that member.
events() {
	seq 200 | jq -cs "{${2:+$2,} traceEvents: map({ph: \"X\", name: \"f\", pid: $1, tid: 1, ts: (. * 10), dur: 5})}"
}

total() {
	tc-analyse --keys kind "$@" 2>told | jq -s 'map(.count) | add'
}

left_out() {
	sed -n 's/^tc-[a-z-]*: \(.*\): left out: its events are all in.*/\1/p' told
}

test_backups_are_left_out() {
	mkdir -p job/old
	rank 1 50 >job/a.pfw
	rank 2 1 >job/b.pfw
	gzip -k job/a.pfw
	cp job/b.pfw job/old/b
	total job | is 51
	left_out | is a.pfw.gz old/b
	total --keys event_id job | is 51
	tc-dft-parse job -o records 2>told
	wc -l <records | is 51
	left_out | is 'warning: job/'{a.pfw.gz,old/b}
}

test_a_parser_refuses_a_copy_that_it_had_no_reason_to_suspect() {
	rank 1 50 >a.pfw
	tail -n 20 a.pfw >b.pfw
	fails 1 'b.pfw: its events are also in a.pfw, and would count twice' tc-dft-parse a.pfw b.pfw
}

test_a_parser_looks_for_copies_with_its_options_and_spares_pipes() {
	{ rank 1 50 && echo '{"name":"f","ph":"X","ts":'; } >a.pfw
	cp a.pfw b.pfw
	rank 2 7 | tc-dft-parse --salvage --dur-unit us a.pfw - b.pfw 2>told | wc -l | is 57
	left_out | is 'warning: b.pfw'
}

test_a_parser_keeps_files_that_only_start_alike() {
	for pid in 1 2; do events $pid "note: \"$(printf %05000d 0)\"" >$pid.json; done
	quietly tc-dft-parse 1.json 2.json | wc -l | is 400
}

test_a_parser_leaves_out_what_sglang_merged() {
	for n in 0 1; do events 7$n "distributedInfo: {rank: $n}" >rank$n.json; done
	jq -s '{traceEvents: [to_entries[] | .key as $n | .value.traceEvents[] | .pid = "[TP0\($n)] \(.pid)"]}' rank?.json >merged.json
	tc-dft-parse ./*.json 2>told | wc -l | is 400
	left_out | is 'warning: ./merged.json'
}

test_a_job_that_is_there_in_three_cuts_is_read_in_its_own() {
	mkdir -p job/split
	for pid in 1 2 3; do rank $pid 100 >job/t$pid.pfw; done
	tc-analyse -q -d clean job
	cat job/t* | tee job/combined.pfw | split -l 130 - job/split/app-
	tc-analyse -q -d out job 2>told
	left_out | is combined.pfw split/app-a{a,b,c}
	for result in {layers,processes}.ndjson; do cmp {clean,out}/"$result"; done
	sed 's/,"copies":4,/,/' out/job.ndjson | cmp - clean/job.ndjson
	rm job/{t2,combined}.pfw
	total job | is 300
}

test_one_event_of_a_large_trace_is_a_copy_and_one_more_is_not() {
	mkdir job
	rank 1 20000 >job/a.pfw
	sed -n 12345p job/a.pfw >job/0.pfw
	total job | is 20000
	left_out | is 0.pfw
	sed 's/"dur":5/"dur":1/' -i job/0.pfw
	total job | is 20001
}

test_a_parser_still_sees_a_copy_when_it_keeps_only_a_sample() {
	seq 600000 | sed 's/.*/1 & 1 0x10 1/' >a.log
	sed -n 300000,301000p a.log >b.log
	fails 1 'b.log: its events are also in a.log' tc-mutrace-bucket --fields kind a.log b.log -o records
}

test_traces_that_overlap_in_part_are_refused() {
	mkdir job
	rank 1 1000 >whole
	head -n 520 whole >job/a.pfw
	tail -n 500 whole >job/b.pfw
	fails 1 "b.pfw: 20 of its events are also in job/a.pfw.*--skip 'b.pfw'" tc-analyse job
	fails 1 'b.pfw: some of its events are also in job/a.pfw' tc-dft-parse job
	total --apart job | is 1020
}

test_a_trace_that_was_saved_again_or_merged_counts_once() {
	mkdir job
	events 1 >job/a.json
	jq -S '.traceEvents += [{ph: "i", name: "mark", pid: 1, tid: 1, ts: 7}]' job/a.json >job/b.json
	total job | is 201
	left_out | is a.json

	jq '.traceEvents[].ts += 1' job/a.json >job/b.json
	jq -s '{traceEvents: [to_entries[] | .value.traceEvents[] + {pid: (.key + 10)}]}' job/?.json >job/merged.json
	total job | is 400
	left_out | is merged.json
}

test_ranks_that_are_only_alike_all_count() {
	mkdir job
	for n in 0 1 2; do
		events 1 "distributedInfo: {rank: $n}" >job/rank$n.json
		events $((n + 2)) >job/pid$n.json
		total job | is $((400 * (n + 1)))
	done
	quietly tc-dft-parse job | wc -l | is 1200
}

test_profiles_without_times_are_copies_only_if_that_is_no_chance() {
	mkdir job
	echo 'main;work 10' | tee job/a.folded >job/b.folded
	gzip -k job/a.folded
	total job | is 2
	cat job/?.folded >job/all.folded
	total job | is 2
	left_out | is a.folded.gz all.folded
	rm job/*
	seq 100 | sed 's/.*/main;f& &/' | tee job/a.folded >job/b.folded
	total job | is 100
}

test_a_copy_is_known_in_every_format() {
	local fixture once
	for fixture in perf/recorded.perf ftrace/launch.txt perfetto/program.pftrace; do
		rm -rf job && mkdir job
		cp "$FIXTURES/$fixture" job/a
		once=$(total job)
		cp job/a job/b
		total job | is "$once"
		left_out | is b
	done
}

test_a_strace_log_is_read_once_and_in_the_order_of_its_times() {
	mkdir job
	printf '%s\n' '7 100.000000 openat(AT_FDCWD, "/a", O_RDONLY) = 3 <0.000010>' \
		'7 101.000000 read(3,  <unfinished ...>' '8 101.900000 getpid() = 7 <0.000001>' >job/log.2
	echo '7 102.000000 <... read resumed>"x", 1) = 1 <1.000000>' >job/log.1
	echo '7 103.000000 read(3, "x", 1) = 1 <0.000005>' >job/log
	tc-strace-parse job | tc-where 'name == "read"' | row file dur | is '/a 1000000' '/a 5'
	cp job/log.2 job/log.3
	tc-analyse --keys name,file job 2>told | tc-where 'name == "read"' | row file count dur_sum | is '/a 2 1000005'
	left_out | is log.3
}

test_rotated_parts_are_joined_in_the_order_of_their_times() {
	mkdir job
	rank 1 60 | sed 's/"hostname":"n"//' | split -l 20 - part-
	mv part-aa job/t.pfw.2 && mv part-ab job/t.pfw.1 && mv part-ac job/t.pfw
	quietly tc-analyse --keys depth job | row depth count | is '0 1' '1 59'
}

test_the_cache_never_changes_a_result() {
	mkdir job
	rank 1 60 | split -l 30 - job/a-
	for step in : 'cat job/a-* >job/all' 'rm job/all' "rank 1 60 | jq -c '.ts += 3' >job/b" 'rm job/a-aa'; do
		eval "$step"
		rm -rf fresh
		tc-analyse -q -d cached job 2>told
		tc-analyse -q -d fresh job 2>told
		for result in {layers,processes,warnings}.ndjson; do cmp {cached,fresh}/"$result"; done
	done
}

test_a_file_that_was_alone_is_compared_with_one_that_comes_later() {
	mkdir job
	rank 1 60 >job/a
	tc-analyse -q -d out job
	cp job/a job/b
	tc-analyse -q -d out job 2>&1 | has 'b: left out: its events are all in job/a'
	row count <out/layers.ndjson | is 60
}

test_a_set_may_be_too_large_for_a_command_line() {
	local folder
	folder=$(printf '%0250d/' 1 2 3 4)
	mkdir -p "$folder"
	for tid in {1001..1300}; do echo "1.00$tid getpid() = $tid <0.000001>" >"$folder/log.$tid"; done
	(ulimit -s 1024 && total "$folder") | is 300
}
