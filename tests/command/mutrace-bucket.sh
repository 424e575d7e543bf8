# shellcheck shell=bash
LOGS=$FIXTURES/mutrace

# calls TYPE NS EVENT [NS EVENT]...: five-field lines of thread 7 on one object.
calls() {
	printf "7 %s $1 0xa %s\n" "${@:2}"
}

# recipe N: runs the Nth example of the man page, as it is displayed, on the logs in ./logs.
recipe() {
	awk -v wanted="$1" '/^\.SH/ { inside = $2 == "EXAMPLES" } /^\.EE/ { shown = 0 }
		shown { print } inside && /^\.EX/ { shown = ++count == wanted }' \
		"$PROJECT/tools/mutrace-bucket/tc-mutrace-bucket.1" |
		sed -e 's/\\-/-/g' -e "s/\\\\(aq/'/g" -e 's/\\(ti/~/g' >recipe.sh
	bash -eo pipefail recipe.sh
}

test_a_line_gives_an_event_with_exact_times() {
	quietly tc-mutrace-bucket "$LOGS/tiny/thread.22242.log" | sed -n 1p |
		is '{"kind":"event","name":"mutex_trylock","cat":"mutex","tid":22242,"ts":1798188929772149.261,"bucket":30,"object":"0x55abba851180","object_id":1,"event_type":4,"delta":30}'
	echo '1 9223372036854775807 1 0xffffffffffffffff 1' | tc-mutrace-bucket --interval 1ns --fields ts,bucket |
		is '{"kind":"event","ts":9223372036854775.807,"bucket":9223372036854775807}'
}

test_every_code_has_its_name_and_others_keep_their_number() {
	quietly tc-mutrace-bucket "$LOGS/every-event.log" | row event_type name cat | sort -nu |
		is '1 mutex_lock mutex' '2 mutex_unlock mutex' '3 mutex_timedlock mutex' '4 mutex_trylock mutex' \
			'5 cond_signal condvar' '6 cond_broadcast condvar' '7 cond_wait condvar' '8 cond_timedwait condvar' \
			'9 rwlock_rdlock rwlock' '10 rwlock_tryrdlock rwlock' '11 rwlock_timedrdlock rwlock' \
			'12 rwlock_wrlock rwlock' '13 rwlock_trywrlock rwlock' '14 rwlock_timedwrlock rwlock' \
			'15 rwlock_unlock rwlock' '16 event_16 type_4' '17 cond_wait_exit condvar'
	calls 1 0 4294967297 | tc-mutrace-bucket | row name event_type | is 'event_4294967297 4294967297'
}

test_delta_follows_one_thread_object_and_code() {
	printf '%s %s 1 %s %s\n' 7 10000 0xa 1 8 11000 0xa 1 7 12000 0xb 1 7 13000 0xa 2 7 17999 0xa 1 8 18000 0xa 1 |
		quietly tc-mutrace-bucket | row delta | is 10 11 12 13 7 7
}

test_ids_and_deltas_start_again_in_each_file() {
	printf '7 %s 1 %s 1\n' 1000 0xa >a.log
	printf '7 %s 1 %s 1\n' 2000 0xb 3000 0xa >b.log
	quietly tc-mutrace-bucket a.log b.log | row source object_id delta | is 'a.log 1 1' 'b.log 1 2' 'b.log 2 3'
	tc-mutrace-bucket --shared-ids a.log b.log | row object_id delta | is '1 1' '2 2' '1 3'
}

test_a_thread_that_goes_back_in_time_is_a_new_one() {
	calls 1 5000 1 9000 1 2000 2 3000 1 4000 2 >log
	tc-mutrace-bucket log 2>err | row delta | is 5 4 2 3 2
	has 'log:3: thread 7 goes back' <err
	tc-mutrace-bucket --spans log 2>err | row ts dur unfinished | is '3 1 null' '9 0 true' '5 4 true'
	printf '%s\n' '7 1000 1 0xa 1' '7 2000 900000 1 0xa 2' | tc-mutrace-bucket --spans 2>err | row dur unfinished | is '0 true'
}

test_nops_fill_each_threads_empty_buckets() {
	printf '%s %s 1 0xa 1\n' 7 2500 8 0 7 2600 7 4000 8 2000 | quietly tc-mutrace-bucket --nops |
		row tid bucket ts name object_id event_type |
		is '7 1 1 nop 0 0' '7 2 2.5 mutex_lock 1 1' '8 0 0 mutex_lock 1 1' '7 2 2.6 mutex_lock 1 1' \
			'7 3 3 nop 0 0' '7 4 4 mutex_lock 1 1' '8 1 1 nop 0 0' '8 2 2 mutex_lock 1 1'
	echo '7 2000 5000 1 0xa 1' | tc-mutrace-bucket --nops | row name ts | is 'nop null' 'mutex_lock 5'
}

test_nops_stream_and_a_huge_gap_is_refused() {
	calls 1 5000001000 1 | within_memory 32 tc-mutrace-bucket --nops --format legacy | tail -n 2 |
		is '5000000 0 0 0' '5000001 1 0xa 1'
	calls 1 0 1 10000002000 2 | fails 1 'stdin:2: 10000001 empty buckets.*--max-gap' tc-mutrace-bucket --nops
	row kind <stdout | is event tc-error
	calls 1 3000 1 | tc-mutrace-bucket --nops --max-gap 2 | row bucket | is 1 2 3
	calls 1 4000 1 | fails 1 'limit of 2;' tc-mutrace-bucket --nops --max-gap 2 --format legacy
	is <stdout
}

test_recursive_locks_nest() {
	quietly tc-mutrace-bucket --spans "$LOGS/every-event.log" | row kind name ts dur |
		is 'async mutex_trylock 9 1' 'async mutex_timedlock 8 3' 'async mutex_lock 1 11' \
			'async rwlock_timedrdlock 15 1' 'async rwlock_tryrdlock 14 3' 'async rwlock_rdlock 13 5' \
			'async rwlock_wrlock 19 1' 'async rwlock_trywrlock 21 1' 'async rwlock_timedwrlock 23 1'
}

test_a_failed_try_gives_no_interval() {
	tc-mutrace-bucket --spans "$LOGS/tiny/thread.22242.log" 2>err | row name dur cpu_time |
		is 'mutex_lock 100198.251 8.767' 'mutex_lock 18.194 18.746'
	has 'taken as failed.*: 1$' <err
	calls 3 1000 9 2000 13 3000 15 4000 12 5000 10 7000 15 | tc-mutrace-bucket --spans 2>err | row name dur |
		is 'rwlock_rdlock 2' 'rwlock_wrlock 3'
	has 'taken as failed.*: 2$' <err
}

test_unmatched_locks_and_unlocks() {
	printf '%s %s 1 %s %s\n' 7 1000 0xa 1 8 2000 0xa 2 7 3000 0xb 1 7 4000 0xb 2 8 9000 0xb 2 |
		tc-mutrace-bucket --spans 2>err | row tid object dur unfinished | is '7 0xb 1 null' '7 0xa 3 true'
	has 'unlocks with no request.*: 2$' <err
	calls 1 1000 2 | tc-mutrace-bucket --spans 2>err | is
}

test_a_wall_clock_that_steps_back_gives_no_negative_dur() {
	printf '7 %s %s 1 0xa %s\n' 1000 90000 1 3000 50000 2 | tc-mutrace-bucket --spans 2>err | row ts dur | is '90 2'
	has 'wall clock went back.*: 1$' <err
}

test_spinning_on_a_lock_needs_no_memory() {
	awk 'BEGIN { print "7 0 1 0xa 1"; for (i = 1; i <= 2000000; i++) print "7 1000 1 0xa 4"; print "7 3000 1 0xa 2" }' |
		within_memory 32 tc-mutrace-bucket --spans 2>err | row name dur unfinished |
		is 'mutex_trylock 2 null' 'mutex_lock 3 true'
	has 'taken as failed.*: 1999999$' <err
}

test_random_logs_agree_with_a_plain_reference() {
	awk 'BEGIN {
		srand(5)
		for (i = 0; i < 5000; i++) {
			tid = int(rand() * 4); object = "0x" int(rand() * 6); event = substr("14222", 1 + int(rand() * 5), 1)
			now = time[tid] += int(rand() * 30) * 1000
			print tid, now, 1, object, event >"log"
			bucket = int(now / 7000)
			print bucket, bucket - last[tid, object, event] >"events"
			last[tid, object, event] = bucket
			key = tid " " object
			if (event != 2)
				open[key, ++depth[key]] = now
			else if (depth[key])
				print key, (now - open[key, depth[key]--]) / 1000 >"spans"
		}
	}'
	tc-mutrace-bucket --interval 7us log | row bucket delta | diff events -
	tc-mutrace-bucket --spans log 2>err | jq -c 'select(.unfinished | not)' | row tid object dur | diff spans -
}

test_bad_lines_are_errors_unless_salvaged() {
	local line
	for line in '7 1 1 0xa' '7 1 2 1' '7 1 2 1 0xa' '7 1 2 3 1 0xa 1' '7 1 1 0xa 1 1' '7 1 1 10 1' '7 1 1 0xg 1' '7 1 1 0x 1' \
		'7 -1 1 0xa 1' '7 1.5 1 0xa 1' '7 9223372036854775808 1 0xa 1' '7 18446744073709551617 1 0xa 1' '7 1 1 0xa 1x'; do
		printf '%s\n' '7 0 1 0xa 1' "$line" '' '7 2000 1 0xa 2' >log
		fails 1 'log:2: .*--salvage' tc-mutrace-bucket log
		tc-mutrace-bucket --salvage --format legacy <log 2>err | is '0 1 0xa 1' '2 1 0xa 2'
		has 'stdin:2: ' <err
		has 'skipped 1 ' <err
	done
	printf '7 0 1 0xa 1\n7 1\n' | fails 1 'stdin:2: the line is cut short' tc-mutrace-bucket
}

test_a_comment_costs_only_a_warning() {
	printf '7 0 1 0xa 1\n# run 2\n' >log
	tc-mutrace-bucket --format legacy log 2>err | is '0 1 0xa 1'
	has 'log:2: .*comment' <err
	fails 1 'log:2: ' tc-mutrace-bucket --strict log
}

test_no_cut_of_a_last_line_is_misread() {
	local line size
	for line in '17 2000 1798188929772149261 3 0x5a 15' '17 2000 2 0x5a 17'; do
		for ((size = 1; size < ${#line}; size++)); do
			printf '7 0 1 0xa 1\n%s' "${line:0:size}" | tc-mutrace-bucket --salvage --format legacy 2>err | is '0 1 0xa 1'
			has 'stdin:2: ' <err
		done
	done
	printf '7 0 1 0xa 1' | quietly tc-mutrace-bucket --format legacy | is '0 1 0xa 1'
	printf '7 0 3 0xa 15' | quietly tc-mutrace-bucket --format legacy | is '0 3 0xa 15'
}

test_lines_that_end_in_cr_alone_are_refused() {
	printf '7 0 1 0xa 1\r7 1 1 0xa 2\r' | fails 1 'end in CR alone' tc-mutrace-bucket
}

test_other_spacing_gives_the_same() {
	printf '\xef\xbb\xbf  7\t1000  1 0xAb\t1 \r\n \r\n' | quietly tc-mutrace-bucket --format legacy | is '1 1 0xAb 1'
}

test_the_preprocessors_command_line_writes_its_files() {
	cp -r "$LOGS/tiny" logs
	mkdir logs/older
	echo notes | tee logs/notes.txt logs/.hidden.log >logs/older/thread.1.log
	quietly tc-mutrace-bucket --input-dir logs --output-dir new/out | is
	diff -r new/out "$LOGS/tiny.processed"
	fails 1 'gone: No such file' tc-mutrace-bucket --input-dir gone
	fails 1 'new: no \*.log files' tc-mutrace-bucket --input-dir new
	gzip "$(printf '%s\n' logs/thread.*.log | head -n 1)"
	tc-mutrace-bucket --input-dir logs --output-dir packed
	diff -r packed "$LOGS/tiny.processed"
}

test_any_input_name_gets_an_output_name() {
	mkdir logs
	calls 1 0 1 | tee logs/{plain,one.log,my.app.7.log,my.app.8.log} | gzip >logs/thread.9.log.gz
	calls 1 0 1 | quietly tc-mutrace-bucket --output-dir out logs -
	(cd out && grep -c '' -- *) |
		is my_app_7_p.log:1 my_app_8_p.log:1 one_p.log:1 plain_p.log:1 stdin_p.log:1 thread_9_p.log:1
}

test_no_file_is_overwritten_by_another() {
	calls 1 0 1 | tee a.b.log a_b.log >a_b_p.log
	fails 1 'a.b.log and a_b.log would both be written to out/a_b_p.log' tc-mutrace-bucket --output-dir out a.b.log a_b.log
	[[ ! -e out ]]
	fails 1 'a_b_p.log is both an input and the output for a.b.log' tc-mutrace-bucket --output-dir . a.b.log a_b_p.log
	cmp a.b.log a_b_p.log
}

test_a_log_that_fails_leaves_its_old_output() {
	mkdir out
	echo old >out/b_p.log
	calls 1 0 1 >a.log
	calls 2 0 1 | gzip | head -c -12 >b.log
	fails 1 'b.log: the gzip data is cut' tc-mutrace-bucket --output-dir out a.log b.log
	is <stdout
	cat out/* | is '0 1 0xa 1' old
	calls 1 90000000 1 >b.log
	(ulimit -f 8 && fails 1 'cannot write out/b_p.log' tc-mutrace-bucket --nops --output-dir out b.log)
	find out -type f -exec cat {} + | sort | is '0 1 0xa 1' old
}

test_options_that_conflict_are_refused() {
	fails 2 '1ns or more' tc-mutrace-bucket --interval 0
	fails 2 'not both' tc-mutrace-bucket --spans --nops
	fails 2 'no room' tc-mutrace-bucket --spans --format legacy
	fails 2 'no room' tc-mutrace-bucket --fields tid --output-dir out
	fails 2 'legacy files' tc-mutrace-bucket --format ndjson --output-dir out
	fails 2 'legacy files' tc-mutrace-bucket -o file --output-dir out
	fails 2 'needs a name' tc-mutrace-bucket --output-dir ''
}

test_the_recipes_in_the_man_page() {
	cp -r "$LOGS/tiny" logs
	recipe 1 | awk '/0x/ { print $1, $2, $NF }' | is '0x55abba851180 3 2' '0x55abba851140 2 2'
	recipe 2 | row ts count | is '1798188929700000 3' '1798188929800000 3' '1798188929900000 3'
	recipe 3 | row object dur_sum cpu_time_max | is '0x55abba851140 50343.037 149.791' '0x55abba851180 200385.361 136.366'
	recipe 4 | tr -d '\r' | sed -n '1,2p;$p' | is tid,bucket,object_id,event_type,delta 22241,128,1,1,128 22242,10,2,2,10
	recipe 5
	diff -r processed "$LOGS/tiny.processed"
	recipe 6
	is <recipe.sh
}
