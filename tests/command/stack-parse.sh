# shellcheck shell=bash

stacks() {
	jq -r '"\(.stack | join("|")) \(.value)"'
}

# parse LINE...: the stacks in these lines, in which \t is a tab.
parse() {
	printf '%b\n' "$@" | tc-stack-parse | stacks
}

# Protobuf, as text for printf %b: `number FIELD VALUE` and `message FIELD CONTENT`, below 128 each.
number() {
	printf '\\x%02x' $(($1 << 3)) "$2"
}

message() {
	printf '\\x%02x\\x%02x%s' $(($1 << 3 | 2)) "$(printf %b "$2" | wc -c)" "$2"
}

# profile FIELDS: those, after one sample type and the strings '', n and f.
profile() {
	printf %b "$(message 1 "$(number 1 1)" && message 6 '' && message 6 n && message 6 f)$1"
}

test_folded_stacks() {
	quietly tc-stack-parse "$FIXTURES/folded/small.folded" | stacks |
		is 'main|parse|read 31' 'main|parse 6.25' 'main|operator new(unsigned long) 2' 'worker 17 4' 'main|parse|read 1'
	echo 'a;b 1' | tc-stack-parse --unit bytes --source | is '{"kind":"sample","stack":["a","b"],"value":1,"unit":"bytes","source":"stdin"}'
	echo 'a;b 1' | tc-stack-parse --fields value | is '{"kind":"sample","value":1}'
	quietly tc-stack-parse </dev/null | is
}

test_folded_spacing_and_odd_names() {
	parse '\xef\xbb\xbfa;b    1\r' '  a;b\t2 ' 'a;;b; 3' 'a;  4' 'caf\xe9;"q" 5' | is 'a|b 1' 'a|b 2' 'a||b| 3' 'a|  4' 'caf�|"q" 5'
	parse 'a;b 5.' 'a;c .5' 'a;d -2.' 'a;e 1e3' | is 'a|b 5' 'a|c 0.5' 'a|d -2' 'a|e 1000'
	parse 'thread 1 pool: idle;wait 3' | is 'thread 1 pool: idle|wait 3'
}

test_a_folded_line_without_a_count_is_an_error_unless_salvaged() {
	printf '%s\n' 'a;b 1' 'a;b' 'a;b 1,5' '7' | tc-stack-parse --salvage 2>err | stacks | is 'a|b 1'
	has 'stdin:2: expected a stack and a count' <err
	has 'skipped 3 ' <err
	printf 'a;b 1\na;b\n' | fails 1 'stdin:2: .*--salvage' tc-stack-parse
	parse 'a;b 1' '#note' '#a;b 2' | is 'a|b 1' '#a|b 2'
}

test_lines_that_end_in_cr_alone_are_refused() {
	printf '# comment\ra;b 1\ra 2\r' | fails 1 'end in CR alone' tc-stack-parse
	printf 'a;b 1\r' | tc-stack-parse | stacks | is 'a|b 1'
}

test_two_counts_are_never_guessed() {
	tc-stack-parse --column old "$FIXTURES/folded/diff.folded" | stacks | is 'main|read 31' 'main 6'
	tc-stack-parse --column new "$FIXTURES/folded/diff.folded" | stacks | is 'main|read 56' 'main 2'
	tc-stack-parse --column only "$FIXTURES/folded/diff.folded" | stacks | is 'main|read 31 56' 'main 6 2'
	fails 1 'give --column old or new' tc-stack-parse "$FIXTURES/folded/diff.folded"
	parse 'a;step 1 50' 'a;step 2 40' | is 'a|step 1 50' 'a|step 2 40'
}

test_perf_names() {
	quietly tc-stack-parse "$FIXTURES/perf/names.perf" | stacks | is \
		'Pool_2|[unknown]|[libc.so.6]|operator<<|std::function<void (int)>::operator|Ptr<T>::operator->|(anonymous namespace)::wait|do_sys_poll 1000' \
		'server|[[JIT code cache]]|<app::Job as core::ops::Drop>::drop|net/http.(*conn).serve 200' \
		'java|Loop|app/Outer:::run|app/Inner:::step_[i] 30'
}

test_perf_names_are_tidied_at_any_position() {
	for start in x{,x,xxxxxx,xxxxxxx,xxxxxxxx,xxxxxxxxxxxxxxx}; do
		parse 'a 1 cycles:' "\t1 $start(int) (/x)" "\t2 $start; (/x)" "\t3 $start->y (/x)" | is "a|$start|y_[i]|$start:|$start 1"
	done
}

test_perf_fields_and_naming_options() {
	cp "$FIXTURES/perf/names.perf" .
	tc-stack-parse names.perf | row unit event comm pid tid cpu ts | sed -n 1p | is 'cycles cycles:u Pool 2 4020 4022 1 12000001'
	tc-stack-parse --pid names.perf | row 'stack[0]' | is Pool_2-4020 server-50 java-60
	echo 'a 7 cycles:' | tc-stack-parse --tid | stacks | is 'a-?/7 1'
	tc-stack-parse --kernel --jit names.perf | jq -r '.stack[]' | grep '_\[' |
		is 'do_sys_poll_[k]' 'Loop_[j]' 'app/Outer:::run_[j]' 'app/Inner:::step_[i]'
	tc-stack-parse --addrs names.perf | has '"\[unknown <0>\]","\[libc.so.6 <1e00>\]"'
}

test_perf_as_recorded() {
	tc-stack-parse --strict "$FIXTURES/perf/recorded.perf" >samples
	row value unit <samples | uniq | is '250000 nanoseconds'
	jq -s 'map(.stack | length) | add' samples | is "$(grep -c . "$FIXTURES/perf/recorded.perf")"
}

test_perf_header_layouts() {
	parse 'a 1 cycles:' 'ff f (/x)' '1 g (/x)' '' 'Worker 2 40 cycles:' '\t1 f (/x)' | is 'a|g|f 1' 'Worker_2|f 1'
	parse 'a 1       5000 cycles:' '\t1 f (/x)' | is 'a|f 5000'
	parse 'x 1 y: [2] 3 [004] 1.5: 7 cycles:' ':-1 -1 [000] 1.6: 8 cycles:' | is 'x_1_y:_[2] 7' ':-1 8'
	parse 'a 1 1.5:' '\t1 f(int)' '\t2 g' | is 'a|g|f 1'
	parse 'a 1 1.5: 9' '\t1 f (/x)' '  f.c:12' '\t2 g+0x1' '  g.h:3 (inlined)' '\t2 h (/x)' '  x[2]' 2>err | is 'a|h|g|f 9'
	is <err
	parse 'a 1 1.5:  401000 f (/x)' 'a 1 1.6: 9  401000 f (/x)' | is 'a|f 1' 'a|f 9'
	parse 'a 1 U      1.5: 9 cycles:' 'a 1 [002] K 1.5: 8 cycles:' | is 'a 9' 'a 8'
	echo 'a 1 what 1.5: 9 cycles:' | fails 1 'nothing in it can be read' tc-stack-parse
	printf '%b\n' 'Last login: 25 Dec 2026' 'run 2 of 3 says: done' 'a 1 1.5: 3 cycles:' '\t1 f (/x)' |
		tc-stack-parse --salvage | stacks | is 'a|f 3'
}

test_perfs_own_messages_are_no_loss() {
	printf '%b\n' 'Failed to open /lib/x.so.6, continuing without symbols' 'a 1 1.5: 3 cycles:' '\t1 f (/x)' '' 'Warning:' \
		'Processed 9 events and lost 1 chunks!' '' 'Check IO/CPU overload!' >in
	tc-stack-parse in 2>err | stacks | is 'a|f 3'
	has 'in:1: passed over' <err
	fails 1 'in:1: ' tc-stack-parse --strict in
	printf 'a 1 1.5: 3 cycles:\nap' | fails 1 'stdin:2: ' tc-stack-parse
}

test_no_perf_file_is_left_out_for_its_event() {
	printf 'a 1 1.5: %s:\n' '1 cycles' >a
	printf 'a 1 1.5: %s:\n' '2 faults' '4 cycles:u' >b
	printf 'a 1 1.5: %s:\n' '8 faults' >c
	tc-stack-parse a b c 2>err | row value unit | is '1 cycles' '4 cycles' '8 faults'
	has 'left out 1 of 4' <err
}

test_unlike_samples_of_one_unit_are_not_added() {
	printf 'a 1 1.500000: 5 cpu-clock:\n' >clock
	tc-stack-parse "$FIXTURES/pprof/cpu.pb" clock | fails 1 "event is 'cpu-clock', but earlier ones have 'cpu'" tc-flametree
	printf 'a 1 1.5: 5 %s:\n' cycles:u cpu_atom/cycles/ | tc-stack-parse | tc-flametree | row total | is 10
}

test_perf_reads_one_event() {
	cp "$FIXTURES/perf/layouts.perf" .
	tc-stack-parse layouts.perf 2>err | stacks | is 'dd|copy_page 250000' 'dd|main 250000'
	has 'events cpu-clock, sched:sched_switch, sched:sched_wakeup, and left out 2 of 4' <err
	quietly tc-stack-parse --event sched:sched_switch layouts.perf | row stack value unit | is '["kworker/0:1"] 1 samples'
	tc-stack-parse --event cycles:k "$FIXTURES/perf/names.perf" | row comm | is server
	fails 1 "no sample is of the event 'cycles'; the events are: cpu-clock," tc-stack-parse --event cycles layouts.perf
}

test_simpleperf_has_tabs_between_its_fields() {
	printf '%b\n' 'GPU done\t25 [007] 11.42:\t\t100 cpu-clock:' 'ffffff8008a1b2c3\tidle ([kernel.kallsyms])' '     7a2\tmain (/bin/app)' '' \
		'UI\t7/8 [001] 11.500000: 3 cpu-clock:' '\t     7a1 draw(int) (/lib/ui.so)' '\ttracing data:' '\t\tprev_pid : 4' '' |
		quietly tc-stack-parse | row stack value tid cpu ts | is '["GPU_done","main","idle"] 100 25 7 11000042' '["UI","draw"] 3 8 1 11500000'
}

test_kinds_of_core_count_one_event() {
	printf 'a 1 1.5: %s %s:\n' 1 cpu_atom/cycles/P 2 cpu_core/cycles:Pu/ 4 armv8_cortex_a53/cycles/u 8 cycles:u 16 cpu_core/instructions/ >in
	tc-stack-parse in 2>err | row value unit | is '1 cycles' '2 cycles' '4 cycles' '8 cycles'
	has 'events cycles, instructions,' <err
	tc-stack-parse --event cpu_atom/cycles/ in | row value | is 1
	tc-stack-parse --event cpu_core/cycles/ in | row value | is 2
	printf 'a 1 1.5: 1 %s:\n' cpu_core/mem-loads,ldlat=30/P cpu_atom/mem-loads,ldlat=5/P | quietly tc-stack-parse | row unit | is mem-loads mem-loads
	printf 'a 1 1.5: 1 %s:\n' cpu_core/event=0x3c/ cpu_atom/event=0x3c/ | tc-stack-parse 2>&1 >/dev/null | has 'left out 1 of 2'
}

test_the_frame_on_a_header_is_the_instructions() {
	for rest in '7 faults:     7ffd00001000           401152 leaf+0x19 (/bin/app)' \
		'7 faults:           404040 table+0x8 (/bin/app) ffffffff823c1005 leaf(int, int) ([kernel.kallsyms])' \
		'7 faults:                0       1e05080021 |OP LOAD|LVL L1 or L1 hit|BLK  N/A              31     55d000001152 leaf (/bin/app) 4K' \
		'7 faults:     55d000001152 leaf (/bin/app (deleted)) ABI:2    AX:0x28         1a2b3000' \
		'7 branches:     55d000001152 leaf (/bin/app) =>     55d000001200 target (/bin/app)' \
		'         7     7ffd00001000     55d000001152 leaf'; do
		parse "app 1 1.5: $rest" | is 'app|leaf 7'
	done
	parse 'app 1 1.5:                0 ffffffff823c1005 leaf ([kernel.kallsyms])' | is 'app|leaf 1'
	parse 'app 1 1.5: 7 faults:  404040 table (/a)' '\t1 f (/a)' ' ABI:2    AX:0x28 ' 'app 1 1.6: 7 faults:  404040 table (/a)' 2>err | is 'app|f 7' 'app 7'
	is <err
}

test_perf_records_that_are_no_samples() {
	parse 'a 1 0.000000: PERF_RECORD_COMM: a:1/1' 'a 1 1.1: PERF_RECORD_LOST lost 9' 'a 1 1.5: 3 cycles:' 2>err | is 'a 3'
	has 'the tracer dropped 9 events' <err
	parse 'a 1 1.1: PERF_RECORD_LOST' 'a 1 1.5: 3 cycles:' 2>&1 | has 'perf lost samples'
}

test_a_broken_perf_frame_keeps_its_place() {
	printf 'a 1 1.5: 3 cycles:\n\t1 f (/x)\n\t?!\n\t3 h (/x)\n\t4 cut (/us' >in
	fails 1 'in:3: expected a frame' tc-stack-parse in
	tc-stack-parse --salvage <in 2>err | stacks | is 'a|[unknown]|h|[unknown]|f 3'
	has 'stdin:3: expected a frame' <err
	has 'stdin:5: expected a frame' <err
}

test_pprof() {
	gzip <"$FIXTURES/pprof/cpu.pb" | quietly tc-stack-parse | is \
		'{"kind":"sample","stack":["main","work","inlined"],"value":30000000,"unit":"nanoseconds","event":"cpu","args":{"thread":"pool-1","bytes":64}}' \
		'{"kind":"sample","stack":["main","0x7f00ab"],"value":10000000,"unit":"nanoseconds","event":"cpu"}'
	tc-stack-parse --sample-type samples "$FIXTURES/pprof/cpu.pb" | row value unit | is '3 count' '1 count'
	{ cat "$FIXTURES/pprof/cpu.pb" && printf %b "$(number 14 1)"; } | tc-stack-parse | row value | is 3 1
	fails 1 "no sample type 'x'; the types are: samples, cpu" tc-stack-parse --sample-type x "$FIXTURES/pprof/cpu.pb"
}

test_pprof_with_a_negative_value_and_a_function_of_id_0() {
	profile "$(message 5 "$(number 2 2)" && message 4 "$(number 1 1 && message 4 '')" &&
		message 2 "$(number 1 1)"'\x10\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01')" | tc-stack-parse | stacks | is 'f -2'
}

test_pprof_that_comes_through_a_pipe_in_pieces() {
	local file=$FIXTURES/pprof/cpu.pb size
	for size in 1 6; do
		{ head -c $size "$file" && sleep 0.1 && tail -c +$((size + 1)) "$file"; } | tc-stack-parse | cmp - <(tc-stack-parse "$file")
	done
}

test_a_pprof_profile_cut_anywhere_is_an_error() {
	for ((size = 3; size < $(wc -c <"$FIXTURES/pprof/cpu.pb"); size++)); do
		head -c $size "$FIXTURES/pprof/cpu.pb" >cut.pb
		fails 1 'cut.pb: byte [0-9]+: .* cut or corrupt' tc-stack-parse cut.pb
	done
}

test_a_malformed_pprof_profile_is_an_error() {
	profile '\x12\xff\xff\xff\xff\xff\xff\xff\xff\x7f' | fails 1 'byte 12: .*runs past the end' within_memory 64 tc-stack-parse
	profile "$(message 2 "$(number 1 9 && number 2 1)")" | fails 1 'location is missing' tc-stack-parse
	row kind <stdout | is tc-error
	profile "$(message 2 '')" | fails 1 'one value for each type' tc-stack-parse
	profile "$(message 4 "$(message 4 "$(number 1 9)")")" | fails 1 'function is missing' tc-stack-parse
	profile "$(message 5 "$(number 2 9)")" | fails 1 'string is missing' tc-stack-parse
	profile "$(message 5 '' && message 5 '')" | fails 1 'defined twice' tc-stack-parse
	profile "$(number 2 1)" | fails 1 'malformed' tc-stack-parse
}

test_each_file_has_its_own_format() {
	cd "$FIXTURES" || return
	tc-stack-parse folded/small.folded perf/names.perf pprof | row source unit | uniq |
		is 'folded/small.folded samples' 'perf/names.perf cycles' 'pprof/cpu.pb nanoseconds'
}

test_other_formats_are_sent_to_their_tools() {
	printf '%s\n' '# tracer: nop' ' sh-1 [000] ..... 1.5: tracing_mark_write: B|1|step 2' | fails 1 tc-ftrace-parse tc-stack-parse
	echo '1 2 3 0x7f00 4' | fails 1 tc-mutrace-bucket tc-stack-parse
	echo '12 mutex 0x7f00 4' | fails 1 'nothing in it can be read' tc-stack-parse
	echo '{"ph":"X"}' | fails 1 tc-dft-parse tc-stack-parse
	printf 'PERFILE2\x68\0\0\0' | fails 1 'run perf script' tc-stack-parse
	echo '1 2 3 0x7f00 4' | tc-stack-parse --from folded | stacks | is '1 2 3 0x7f00 4'
}

test_a_decoder_s_error_is_a_loss_and_no_sample() {
	local error=' instruction trace error type 1 time 2.000100000 cpu 1 pid 5 tid 5 ip 0 code 8: Lost trace data'
	printf '%s\napp 5 [001] 2.00020%s: 10 instructions:u: \n\t4a0 work+0x4 (/bin/app)\n' "$error" 0 "$error" 1 |
		tc-stack-parse 2>err | tc-flametree --format folded | is 'app;work 20'
	has 'lost samples' <err
}

test_terms_that_say_how_to_sample_are_no_part_of_an_event_s_name() {
	local event
	for event in cpu-clock/freq=997/ task-clock/period=9,call-graph=fp/u cycles/freq=9/P cpu/event=0x3c,period=9/ msr/tsc/; do
		printf 'app 5 1.000000: 10 %s: \n\t4a0 work+0x4 (/bin/app)\n\n' $event | tc-stack-parse | row unit
	done | is nanoseconds nanoseconds cycles cpu/event=0x3c,period=9/ msr/tsc/
}

test_py_spy_s_command_lines_are_cut_down_to_the_program_and_script() {
	printf '%s\n' 'process 1:"python -c ' '# a note' '' 'key = "SECRET"; n = 3' 'run()' '";run (job.py:8) 30' \
		'process 2:"/usr/bin/python3 src/train.py --token=SECRET";process 3:"python -c import a; a.b("SECRET")";b (a.py:1) 12' \
		'process 4:"sh -c SECRET" 2' >raw.txt
	quietly tc-stack-parse raw.txt | tc-flametree --format folded |
		is 'process 1:"python";run (job.py:8) 30' 'process 2:"python3 train.py";process 3:"python";b (a.py:1) 12' 'process 4:"sh" 2'
	mkdir traces
	mv raw.txt traces
	tc-analyse -d out traces | has 'run \(job.py:8\)'
	cat out/*.* | lacks SECRET
}

V8=$PROJECT/tests/fixtures/cpuprofile/app.cpuprofile

test_a_cpuprofile_gives_a_timed_sample_for_each_of_its_own() {
	quietly tc-stack-parse "$V8" | jq -r '"\(.ts) \(.value) \(.unit) \(.stack | join(";"))"' |
		is '1100 1 samples (anonymous) (/app/a.js:1);work (/b.js:12)' '1200 1 samples (anonymous) (/app/a.js:1)' \
			'1170 1 samples (idle)' '1370 1 samples (garbage collector)'
}

test_a_cpuprofile_is_read_in_any_order_and_layout() {
	local change
	jq -c '.samples = [range(3000) | 2 + . % 4] | .timeDeltas = [range(3000) | 10]' "$V8" >long
	tc-stack-parse long >expected
	wc -l <expected | is 3000
	for change in . '{samples, nodes, timeDeltas, startTime}' '{timeDeltas, startTime, samples, nodes}' '.nodes |= reverse' \
		'.nodes |= map(del(.children) | .parent = [null, null, 1, 2, 1, 1][.id])'; do
		jq "$change" long | quietly tc-stack-parse | cmp - expected
	done
}

test_a_damaged_cpuprofile_fails_with_the_cause() {
	head -c -20 "$V8" >cut.cpuprofile
	fails 1 'cut.cpuprofile:6: the .cpuprofile is cut' tc-stack-parse cut.cpuprofile
	refused() {
		jq "$1" "$V8" >bad.cpuprofile
		fails 1 "$2" tc-stack-parse bad.cpuprofile
	}
	refused '.samples[0] = 9' 'a node that is not listed'
	refused '.nodes[0].parent = 3' 'its own ancestor'
	refused '.nodes[2].parent = 4' 'two parents'
	refused '.nodes[4].id = 4' 'two nodes have one id'
	refused '.timeDeltas = [1]' 'fewer timeDeltas than samples'
	refused 'del(.samples)' 'lacks its list'
	refused '{head: .nodes[0].callFrame}' 'the old form'
}

test_the_verdict_on_a_cpuprofile_names_the_hot_path() {
	jq '.samples = [range(90) | 3] + [range(10) | 4] | .timeDeltas = [range(100) | 1000]' "$V8" >busy.cpuprofile
	tc-analyse -d out busy.cpuprofile | has 'work \(/b.js:12\) has 90'
	cat out/*.* | lacks SECRET
	jq '.samples |= map(7 - .)' busy.cpuprofile >idle.cpuprofile
	tc-analyse -d idle idle.cpuprofile | has 'Verdict: The program is idle in 90.0% of the 100 samples'
	jq '.samples |= map(5)' busy.cpuprofile >gc.cpuprofile
	tc-analyse -d gc gc.cpuprofile | has 'Verdict: V8 collects garbage in 100.* samples.$'
}
