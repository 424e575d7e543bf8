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

# verdict [OPTION]...: the findings on the traces in the folder `t`, or else on those in the input.
verdict() {
	[[ -d t ]] || cat >t.pfw
	tc-analyse --quiet --dir out t*
	tc-diagnose --notes "$@" out | jq -c 'select(.kind == "finding")'
}

# syscalls COUNT TEXT MICROSECONDS...: a log of strace, with each of the calls in turn so many times.
# In a call's text, @ is the turn's number. 100 microseconds pass between two calls.
syscalls() {
	printf '%s\n' "${@:2}" | awk -v count="$1" '
	NR % 2 { text[++calls] = $0; next }
	{ time[calls] = $0 }
	END {
		for (n = 0; n < count; n++)
			for (i = 1; i <= calls; i++) {
				line = text[i]
				gsub(/@/, n, line)
				printf "7 %.6f %s <%.6f>\n", 1700000000 + now / 1e6, line, time[i] / 1e6
				now += time[i] + 100
			}
	}'
}

test_a_healthy_job_has_no_findings_and_is_told_what_was_not_checked() {
	for seed in 1 22 333; do
		findings seed=$seed ranks=$((3 + seed % 5)) | is
	done
	tc-diagnose --fail --notes out | tc-where -q 'kind != "verdict"' | row rule | is regression launch warm-up gpu-idle gpu-communication gpu-copies many-starts slow-job sleep timeout round-trips lock \
			slow-target independent-io read-modify-write one-stripe misaligned io-imbalance look-ups iowait jank
	tc-diagnose --format text out | sed -n '/^No findings/,$p' | paste -s | tr -s '\t ' ' ' | is 'No findings. Nothing stood out among what was checked: serial, straggler, checkpoint, data-loader, small-messages, slow-step, metadata, sync, reread, small-io, random-io.'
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
	findings reads=41 bytes=4096 read=200 | is # 984 transfers, in a seventh of the run
	findings reads=41 bytes=4096 read=500 | row rule | is small-io
	tc-diagnose --min-transfers 1000 out | is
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
	findings ranks=2 slow_rank=1 | row rule rank | is 'straggler 1'
}

test_a_slow_node_with_half_of_the_ranks_is_one_finding() {
	mkdir t
	for rank in {0..5}; do
		HOST=n$((rank / 3)) RANK=$rank nested $((rank + 10)) "$(again 4 "cpu/solve:$((rank < 3 ? 10000 : 20000))" "MPI/MPI_Barrier:$((rank < 3 ? 10010 : 10))")" >"t/$rank.pfw"
	done
	verdict >found
	row rule processes host because cost <found | is 'straggler 3 n1 solve 120000'
	row message <found | has 'rank 3, rank 4 and rank 5 on n1: the slowest spends 80.0 ms'
}

test_where_only_waits_are_traced_the_one_that_waits_least_is_the_straggler() {
	mkdir t
	for pid in 1 2 3 4; do
		nested $pid MPI/MPI_Barrier:10 "$(again 5 "+$((pid == 2 ? 30000 : 10000))" "MPI/MPI_Allreduce:$((pid == 2 ? 10 : 20010))")" >t/$pid.pfw
	done
	verdict >found
	row rule pid cat cost <found | is 'straggler 2 null 100000'
	bash -o pipefail -c "$(row command <found)" | sed -n 2p | has '^n +2 '
}

test_no_straggler_among_those_that_share_out_the_same_work_otherwise() {
	mkdir t
	for pid in 1 2 3 4; do
		nested $pid main@ "disk/load:$((pid == 1 ? 50000 : 10000))" "cpu/solve:$((pid == 1 ? 50000 : 90000))" end >t/$pid.pfw
	done
	verdict | is
	tc-diagnose --format text out | has 'what was checked:.* straggler'
}

test_a_straggler_s_work_is_named_though_the_others_wait_on_a_second_thread() {
	mkdir t
	for pid in 1 2 3 4; do
		extra=$((pid == 3 ? 60000 : 1)) waits=$((pid == 3 ? 1 : 60000))
		RANK=$pid nested $pid step@ "cpu/mm:$((20000 + extra))" "+$waits" end >t/$pid.pfw
		nested $pid "+$((20000 + extra))" "comm/gloo_all_reduce:$waits" | sed 's/gloo_/gloo:/; s/"tid":/&9/' >>t/$pid.pfw
	done
	verdict | row rule rank cat because cost | is 'straggler 3 cpu mm 59999'
}

test_processes_without_ranks_are_peers_only_side_by_side() {
	mkdir t
	for gap in 0 100000; do
		for pid in 1 2 3 4; do
			nested $pid "+$((pid * gap))" compile@ "parse:$((pid == 3 ? 90000 : 30000))" end >t/$pid.pfw
		done
		verdict | row rule pid >"found.$gap"
	done
	is 'straggler 3' <found.0
	is <found.100000
}

test_a_process_that_drives_a_gpu_has_no_slow_step() {
	nested 1 "$(again 5 ProfilerStep#1@ launch:1000 end)" ProfilerStep#6@ launch:9000 end >host
	verdict <host | row rule index | is 'slow-step 5'
	tc-dft-parse host | cat - <(echo '{"name":"k","pid":1,"tid":"GPU 0 stream 7","host":"n","ts":0,"dur":9}') | tc-evidence >out/evidence.ndjson
	tc-diagnose --notes out | tc-where 'rule == "slow-step"' | row kind message | has '^unchecked .*GPU'
}

test_a_slowdown_that_lasts_is_one_finding_from_its_first_step() {
	steps() { again "$1" step@ load:"$2" solve:1000 end; }
	nested 1 "$(steps 4 1000) $(steps 6 9000)" | verdict | row index last_index because cost | is '4 9 load 48000'
	nested 1 "$(steps 20 1000) $(steps 10 9000) $(steps 1 1000) $(steps 10 9000) $(steps 20 1000)" | verdict | row index last_index | is '20 40'
	nested 1 "$(steps 2048 10) $(steps 4000 2000)" | verdict | row index last_index because | is '2048 6047 load'
	nested 1 "$(steps 3001 10) $(steps 1 900000) $(steps 99 10)" | verdict | row index last_index because | is '3001 3001 load'
	nested 1 "$(steps 8 0) $(steps 92 5000)" | verdict | is # a full queue at the start is no norm
}

test_a_step_that_compiles_again_is_advised_to_keep_its_shapes() {
	nested 1 "$(again 9 step@ run:1000 end) step@ backend_compile:90000 run:1000 end" | verdict | row advice | has 'fixed shapes'
	nested 1 "$(again 9 step@ run:1000 end) step@ load:90000 run:1000 end" | verdict | row advice | has 'a checkpoint'
}

test_a_step_is_marked_as_one_or_is_the_same_work_again() {
	five() { again 5 "$1@" a:1000 b:1000 end; }
	nested 1 "$(five work) work@ a:5000 b:1000 end" | verdict | row name index | is 'work 5'
	nested 1 "$(again 3 work@ a:1000 end) work@ a:3000 end" | verdict | is
	nested 1 "$(again 3 doFrame@ a:1000 end) doFrame@ b:3000 end" | verdict | row name | is doFrame
	nested 1 "$(five run) run@ script:50000 end" | verdict | is
	nested 1 "$(five RunTask) RunTask@ a:5000 b:1000 end" | verdict | is
	nested 1 "$(five kernel/vfs_read) kernel/vfs_read@ a:5000 b:1000 end" | verdict | is
	nested 1 "$(again 3 iteration:1000) iteration:3000" | verdict | row name | is iteration
	nested 1 "$(again 5 'Source@ Source@' a:1000 end end) Source@ Source@ a:4000 end end" | verdict | is
	nested 1 "$(again 5 'RunTask@ train_step@' a:1000 end end) RunTask@ train_step@ a:4000 end end" | verdict | row name | is train_step
}

test_shares_are_of_the_wall_time_of_the_threads_that_made_the_calls() {
	nested 1 POSIX/stat:20000 +970000 POSIX/stat:10000 >sparse
	verdict <sparse | is
	verdict --min-share 1% <sparse | row rule share | is 'metadata 0.03'
	nested 1 POSIX/stat:200000 +700000 POSIX/stat:100000 >busy
	nested 1 solve:1000000 | sed 's/"tid":1/"tid":2/' | cat busy - | verdict | row rule share | is 'metadata 0.3'
	for pid in {2..40}; do nested "$pid" POSIX/stat:10000; done >helpers
	nested 1 solve:1000000 | cat helpers - | verdict | is
}

test_evidence_without_wall_times_has_shares_of_traced_time() {
	nested 1 POSIX/stat:20000 +970000 POSIX/stat:10000 | verdict | is
	jq -sc 'map(select(.kind != "thread") | del(.wall, .tid)) | .[0].rows = length - 1 | .[]' out/evidence.ndjson >old
	mv old out/evidence.ndjson
	tc-diagnose out | row rule share share_of | is 'metadata 1 its traced time'
}

test_failed_look_ups_are_named_in_place_of_metadata() {
	local missing='O_RDONLY) = -1 ENOENT (No such file or directory)'
	syscalls 600 "openat(AT_FDCWD, \"/nfs/lib/m@.py\", $missing" 300 "openat(AT_FDCWD, \"/opt/m@.py\", $missing" 20 >t.log
	tc-analyse --dir out t.log | has '^Not found +1,200 look-ups'
	tc-diagnose out >found
	row rule cost directory <found | is 'look-ups 192000 /nfs/lib'
	row message <found | has 'also shows as metadata'
	row advice <found | has 'search path'
	bash -o pipefail -c "$(row command <found)" | sed -n 2p | has '^/nfs/lib .* 600 '
	tc-diagnose --min-look-ups 1200 out | row rule | is metadata
}

test_many_syncs_are_a_finding_and_waits_are_none() {
	syscalls 200 'fdatasync(3</db>) = 0' 500 'read(4<pipe:[9]>, "x", 1) = 1' 2000 'futex(0x1, FUTEX_WAIT, 0, NULL) = 0' 2000 >t.log
	tc-analyse --quiet --dir out t.log
	tc-diagnose out | row rule file cost | is 'sync /db 100000'
	tc-diagnose --min-syncs 200 --min-transfers 10 out | is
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

test_a_frame_with_only_a_prediction_error_is_not_late() {
	nested 1 main:20000 | verdict | is
	for cause in '"prediction_error"' '"prediction_error","display_hal"'; do
		echo '{"kind":"async","cat":"frame","name":"actual_frame","pid":1,"ts":0,"dur":9000,"args":{"jank":['"$cause"']}}' | tc-evidence >out/evidence.ndjson
		tc-diagnose --rules jank out | row cause share
	done | is 'display_hal 0.45'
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

test_commands_spell_paths_as_typed_and_change_directory_only_if_they_must() {
	findings | is
	mv out old
	findings open=30000 | row command | has '^tc-analyse .* traces [|]'
	tc-diagnose --baseline ./old --shown-as later out | row command | has ' \./old/functions.ndjson later/functions.ndjson '
	(cd old && tc-diagnose ../out) | row command | has "^[(]cd .* traces[)] [|]"
	tc-analyse --quiet --dir out "$PWD/traces"
	(cd old && tc-diagnose ../out) | row command | has '^tc-analyse '
}

test_rows_that_no_rule_reads_are_still_counted() {
	findings | is
	cp out/evidence.ndjson whole
	announce() {
		cat whole
		echo "{\"kind\":\"evidence\",\"version\":1,\"rows\":$1}"
		seq -f '{"kind":"unread","count":%g}' 9000
	} >out/evidence.ndjson
	announce 9000
	tc-diagnose out | is
	announce 9001
	fails 1 'it is cut short' tc-diagnose out
	announce 8999
	fails 1 'not what tc-evidence wrote' tc-diagnose out
}

test_damaged_results_are_refused() {
	findings | is
	cp out/evidence.ndjson whole
	head -n -1 whole >out/evidence.ndjson
	fails 1 'evidence.ndjson: it is cut short' tc-diagnose out
	sed '1s/"version":1/"version":9/' whole >out/evidence.ndjson
	fails 1 'newer release' tc-diagnose out
	sed '2s/"time":[0-9]*/"time":"soon"/' whole >out/evidence.ndjson
	fails 1 'evidence.ndjson:2: "time" must be a number' tc-diagnose out
	fails 2 'a number of 1 or more' tc-diagnose --step-ratio 50% out
	rm out/evidence.ndjson
	findings slow_step=2 | row rule | is slow-step
	rm out/job.ndjson
	tc-diagnose out | row rule command | is 'slow-step null'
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

test_a_straggler_is_found_among_more_processes_than_are_read_at_first() {
	awk 'BEGIN { for (i = 1; i <= 2500; i++)
		printf "{\"name\":\"work\",\"cat\":\"app\",\"host\":\"a\",\"pid\":%d,\"tid\":1,\"rank\":%d,\"ts\":0,\"dur\":%d}\n", i, i, i == 2400 ? 9e6 : 1e6 }' >in
	mkdir out
	tc-evidence -o out/evidence.ndjson in
	: >out/layers.ndjson
	tc-diagnose --rules straggler out | row rank cost | is '2400 8000000'
	tc-diagnose --rules straggler --format text out | has 'among 2,500'
}
