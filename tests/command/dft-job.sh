# shellcheck shell=bash
# DFTracer's jobs: what one file declares for another, starts and ends, and aggregated calls.

# says PID TYPE NAME VALUE: a metadata record.
says() {
	printf '{"name":"%s","cat":"dftracer","pid":%d,"tid":%d,"ph":4,"args":{"hhash":"h","name":"%s","value":"%s"}}\n' "$2" "$1" "$1" "$3" "$4"
}

# does PID CAT NAME TS DUR [ARGS]: a call.
does() {
	printf '{"id":%d,"name":"%s","cat":"%s","pid":%d,"tid":%d,"ts":%d,"dur":%d,"ph":1,"args":{"hhash":"h"%s}}\n' "$4" "$3" "$2" "$1" "$1" "$4" "$5" "${6:+,$6}"
}

# sums TID CAT NAME CALLS DUR [ARGS]: an aggregate of process 1.
sums() {
	printf '{"name":"%s","cat":"%s","pid":1,"tid":%d,"ts":0,"ph":3,"args":{"hhash":"h","dft_cnt":%d,"dur_sum":%d%s}}\n' "$3" "$2" "$1" "$4" "$5" "${6:+,$6}"
}

# second: process 1, from its start to its end a second later, around the lines of stdin.
second() {
	says 1 HH n1 h && does 1 dftracer start 0 0 && cat && does 1 dftracer end 1000000 0
}

findings() {
	jq -c 'select(.kind == "finding")' o/findings.ndjson | row rule cost share
}

test_a_process_keeps_what_it_declares_in_any_file() {
	mkdir d
	{ says 4 HH n1 h && says 4 CM time_metric NS && says 4 PR rank 3 && says 4 FH /d/f f && does 4 dftracer start 1790000000000000000 0; } | gzip >d/b.pfw.gz
	{ says 5 HH n1 h && does 5 app other 1790000000000000 7 && does 4 POSIX read 1790000000000001000 5000 '"fhash":"f"'; } >d/a.pfw
	does 4 dftracer end 1790000000000009000 0 >d/c.pfw
	quietly tc-dft-parse d | row name dur host rank file | is 'other 7 n1 null null' 'read 5 n1 3 /d/f' 'start 0 n1 3 null' 'end 0 n1 3 null'
	quietly tc-analyse --keys name,host,rank,file d | row name dur_sum host rank file | has '^read 5 n1 3 /d/f$'
	quietly tc-analyse -q -d o d
	row wall_time <o/job.ndjson | is 9
}

test_an_end_repeats_the_unit() {
	{ does 4 app f 1 5 && does 4 dftracer end 9 0 '"cfg":{"time_metric":"MS"}'; } >t.pfw
	tc-dft-parse t.pfw 2>err | row dur | is 5000 0
}

test_events_without_metadata_have_their_process_s_host() {
	local call='{"id":1,"name":"read","cat":"POSIX","pid":7,"tid":7,"ts":10,"dur":70,"ph":1}'
	{ says 7 HH n1 h && echo "$call" && says 7 HH n2 g | sed 's/"h"/"g"/' && echo "$call"; } | quietly tc-dft-parse | row host | is n1 n2
	echo "$call" >a.pfw
	says 7 HH n1 h >b.pfw
	quietly tc-dft-parse a.pfw b.pfw | row host | is n1
}

test_a_hash_that_other_files_dispute_has_no_name() {
	does 2 POSIX read 1 1 '"fhash":"f"' >a.pfw
	{ says 1 HH n1 h && says 1 FH /one f; } >b.pfw
	says 3 FH /other f >c.pfw
	tc-dft-parse a.pfw b.pfw c.pfw 2>err | row file | is null
	has 'hashes left in args' <err
}

test_only_a_shard_that_needs_other_files_is_read_again_with_them() {
	mkdir d
	{ says 2 HH n1 h && does 2 POSIX read 20 5 '"fhash":"f"'; } >d/fork.pfw
	{ says 3 HH n1 h && does 3 app f 20 5; } >d/whole.pfw
	tc-analyse -q -d o d 2>err
	has 'hashes left in args' <err
	for name in /first /second; do
		{ says 1 HH n1 h && says 1 FH $name f && does 1 app f 1 1; } >d/parent.pfw
		quietly tc-analyse -q --verbose -d o d | grep '^read' | sort | is 'read fork.pfw' 'read parent.pfw'
		row file <o/files.ndjson | is $name
	done
}

test_a_list_keeps_what_was_found_unless_that_is_cut() {
	{ says 2 HH n1 h && does 2 POSIX read 20 5 '"fhash":"f"'; } >fork.pfw
	says 1 FH /first f >parent.pfw
	printf '%s\0' fork.pfw parent.pfw >list
	tc-dft-parse --job list fork.pfw 2>err | row file | is /first
	says 1 FH /second f >parent.pfw
	tc-dft-parse --job list fork.pfw 2>err | row file | is /first
	truncate -s -4 list
	tc-dft-parse --job list fork.pfw 2>err | row file | is /second
	fails 1 'missing: No such file' tc-dft-parse --job missing fork.pfw
}

test_a_start_without_an_end_is_a_warning() {
	second </dev/null >whole.pfw
	{ says 1 HH n1 h && does 1 dftracer start 2000000 0; } >killed.pfw
	tc-dft-parse --strict whole.pfw killed.pfw 2>err | row name | is start end start
	has 'killed.pfw: processes with a start and no end: 1, such as pid 1;' <err
	wc -l <err | is 1
}

test_a_node_s_service_is_no_part_of_the_run() {
	mkdir d
	{ says 1 HH n1 h && does 1 app main 60000000 1000000; } >d/app.pfw
	{ says 9 HH n1 h && does 9 dftracer start 1 0 && echo '{"name":"cpu","cat":"sys","ts":9,"ph":2,"pid":9,"tid":0,"args":{"hhash":"h"}}'; } >d/node.pfw
	quietly tc-analyse -d o d >said
	has '^Processes *1 ' <said
	does 9 dftracer end 99000000 0 >>d/node.pfw
	quietly tc-analyse -q -d o d
	row wall_time <o/job.ndjson | is 1000000
}

test_a_line_that_the_tracer_cut_keeps_its_event() {
	{ does 1 POSIX read 1 5 "\"ret\":9,\"note\":\"$(printf 'a,{%.0s' {1..6000})\"" | cut -c-16382 && does 1 app next 9 1; } >cut.pfw
	{ says 1 HH n1 h && cat cut.pfw; } >t.pfw
	tc-dft-parse t.pfw 2>err | row name dur args | is 'read 5 {"ret":9}' 'next 1 null'
	has 't.pfw:2: the tracer cut a line' <err
	cut -c-16381 t.pfw >other.pfw
	fails 1 'other.pfw:2: not valid JSON' tc-dft-parse other.pfw
}

test_aggregates_without_dft_cnt_keep_their_time() {
	printf '{"name":"%s","cat":"POSIX","ph":"C","ts":1,"args":{%s}}\n' \
		open '"count":3,"dur_sum":30' write '"count":64,"count_sum":64,"ret_sum":64,"dur_sum":7' |
		tc-dft-parse | row count dur size | is '3 30 null' '1 7 64'
}

test_each_form_of_the_aggregator_s_rows() {
	local args='"args":{"count":40,"dur":{"sum":2000,"avg":50},"size":{"sum":4096}}'
	printf '{"name":"read","cat":"POSIX","pid":3,"ts":5,%s}\n' "\"ph\":\"C\",$args" "\"ph\":\"X\",\"dur\":9000,$args" "\"ph\":\"b\",\"id\":1,$args" '"ph":"e","id":1' |
		quietly tc-dft-parse | row kind count dur size | uniq -c | tr -s ' ' | is ' 3 aggregate 40 2000 4096'
}

test_the_rules_judge_aggregates_by_their_mean_call() {
	{ sums 1 POSIX write 2000 500000 '"ret_sum":128000000' && sums 1 POSIX fsync 300 400000; } | second >t.pfw
	tc-analyse -d o t.pfw | has '^I/O *90.0%'
	findings | is 'sync 400000 0.4' 'small-io 500000 0.5'
}

test_a_thread_that_has_only_aggregates_lasts_as_long_as_its_process() {
	sums 2 POSIX fsync 300 400000 | second >t.pfw
	tc-analyse -d o t.pfw | has '^I/O *20.0%'
	findings | is 'sync 400000 0.4'
}

test_an_interval_that_begins_before_its_process_does_not_lengthen_it() {
	{ says 1 HH n1 h && does 1 dftracer start 900000 0 && sums 1 POSIX read 2 50000 && sums 1 POSIX read 2 50000 | sed 's/"ts":0/"ts":1000000/' && does 1 dftracer end 1100000 0; } >t.pfw
	tc-analyse -d o t.pfw | has '^I/O *50.0%'
}

test_layers_of_aggregates_count_once() {
	{ sums 1 mpiio MPI_File_write 2000 600000 && sums 1 POSIX write 2000 500000 '"ret_sum":4000'; } | second >t.pfw
	tc-analyse -d o t.pfw | has '^I/O *50.0%'
	{ does 1 h5d H5Dwrite 5 600000 && sums 1 POSIX write 2000 500000 '"ret_sum":4000'; } | second >t.pfw
	tc-analyse -d o t.pfw | has '^I/O *60.0%'
}

test_the_summary_names_the_setting_that_gives_sizes() {
	does 1 POSIX write 5 9 | second >t.pfw
	tc-analyse -d o t.pfw | has DFTRACER_INC_METADATA=1
	does 1 POSIX write 5 9 '"ret":1' | second >t.pfw
	tc-analyse -d o t.pfw | awk '/DFTRACER/ { n++ } END { print n + 0 }' | is 0
}

test_ranks_wait_in_any_call_of_mpi() {
	mkdir d
	for rank in 0 1 2 3; do
		local work=$((rank == 2 ? 900000 : 300000))
		{ says 1$rank HH n1 h && says 1$rank PR rank $rank && does 1$rank app solve 0 $work && does 1$rank p2p MPI_Send $work $((999000 - work)); } >d/$rank.pfw
	done
	tc-analyse -q -d o d
	jq -c 'select(.kind == "finding")' o/findings.ndjson | row rule rank because | is 'straggler 2 solve'
}
