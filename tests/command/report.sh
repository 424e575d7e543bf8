# shellcheck shell=bash
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

without_markup() {
	sed 's/<[^>]*>/ /g; s/  */ /g; s/^ //; s/ $//'
}

# The page of the folder `traces`, without its markup.
page() {
	tc-analyse --quiet --dir out "$@" traces
	without_markup <out/report.html
}

test_the_page_shows_the_figures() {
	mkdir traces
	spans n1 1 step app 0 3000000 >traces/a.pfw
	spans n1 2 step app 0 1000000 >traces/b.pfw
	spans n1 3 step app 0 1500000 >traces/c.pfw
	printf '{"name":"%s","cat":"POSIX","pid":1,"tid":%s,"ts":%s,"dur":250000,"ph":"X","args":{"hostname":"n1","fname":"/d/x%s","ret":%s}}\n' \
		read 8 0 1 1048576 read 9 0 2 1048576 write 9 1000000 2 524288 >>traces/a.pfw
	page >text
	has '^app 5.50 s 78.6% 3$' <text
	has '^step app 5.50 s 78.6% 3 1.83 s 3.00 s 3.00 s$' <text
	has '^/d/x# 2 POSIX 750 ms 10.7% 3 2.50 MiB$' <text
	has '^POSIX read 500 ms 7.1% 2 2.00 MiB 250 ms 4.00 MiB/s 8.00 MiB/s$' <text
	has '^a.pfw: 3.00 s&#10;n1, pid 1$' <text
	has '^3 1.00 s 1.50 s 3.00 s 2.00 a.pfw n1, pid 1$' <text
	has '^at 1.20 s&#10;POSIX: 50.0% of one thread&#10;app: 2 threads$' <text
	has 'peak 8.00 MiB/s' <text
	tc-report --format text out | sed -n 1,6p | tr -s ' ' | cut -d' ' -f1-4 |
		is 'Wall time 3.00 s' 'Processes 3 on 1' 'Traced time 6.25 s' 'I/O 10.7% of the' 'Read 2.00 MiB in' 'Written 512 KiB in'
}

test_text_stays_text_and_the_page_is_one_file() {
	mkdir traces
	for i in {1..40}; do
		spans '' "$i" "f$((i * 7 % 41))" app 0 $((i * 7 % 41))
	done >traces/a.pfw
	spans '<host>' 99 '</script><img src=x>\"a\\&' '<cat>' 0 50 >'traces/<b>.pfw'
	page --title '<u>' >text
	lacks '<(img|host|cat|u)[ >]|<b>\.pfw|(src|href)="[^#]' <out/report.html
	has '&lt;/script&gt;&lt;img src=x&gt;&quot;a\\&amp;' <text
	has 'class="tc-flame"' <out/report.html
	sed -n 's/^\(f[0-9]*\) app .*/\1/p' text | is f{40..27}
	has 'Not shown: 26 more, with 40.3% in all.$' <text
	lacks 'ndjson' <text
}

test_a_function_has_one_share_and_a_tooltip_has_a_unit() {
	mkdir traces
	{ spans n 1 open POSIX 0 30000 && spans n 1 close POSIX 990000 10000; } >traces/a.pfw
	page >text
	has '^30.0 ms 3.0% open$' <text
	has '^open POSIX 30.0 ms 3.0% ' <text
	has '^POSIX 40.0 ms 4.0% ' <text
	has '^at the start&#10;POSIX: 30.0% of one thread$' <text
	printf 'main;work 9\nmain 1\n' >traces/a.folded
	page >/dev/null
	has 'title="work: 9 samples"' <out/report.html
}

test_a_long_call_is_spread_over_its_time_on_any_scale() {
	mkdir traces
	echo '{"name":"write","cat":"POSIX","pid":1,"tid":1,"ts":0,"dur":120000000,"ph":"X","args":{"ret":12000}}' >traces/a.pfw
	for bucket in 100ms 1m 1min; do
		page --bucket $bucket | has 'peak 100 B/s'
	done
}

test_profiles_and_results_of_only_the_first_summaries() {
	mkdir traces
	printf 'main;work 9\nmain 1\n' >traces/a.folded
	page | has '^work .*90.0%'
	rm out/{job,timeline,findings,evidence}.ndjson
	tc-report out | has 'tc-analyse'
	fails 1 'layers.ndjson' tc-report traces
	fails 1 'No space left' sh -c 'tc-report out >/dev/full'
}

# The summary of these traces, with single blanks.
summary() {
	tc-analyse --quiet --dir out "$@"
	tc-report --format text out | tr -s ' '
}

test_the_summary_says_how_much_is_traced_and_keeps_waits_apart() {
	printf '7 1700000000.%s\n' '000000 read(3</d/f>, "x", 9) = 9 <0.100000>' '200000 read(4<pipe:[5]>, "x", 1) = 1 <0.200000>' \
		'700000 wait4(8, NULL, 0, NULL) = 8 <0.300000>' >log
	summary log >text
	has '^Traced time 600 ms .* 60.0% of their wall time' <text
	has '^I/O 10.0% of the threads. wall time' <text
	has '^Waiting 50.0% ' <text
	sed '1,/^$/d' text | cut -d, -f1 |
		is 'Functions by self time' ' 100 ms 10.0% read' '' 'Waits:' ' 300 ms 30.0% wait4' ' 200 ms 20.0% read'
	has '>10.0%</td><td class="name">read, without its waits<' <out/report.html
	has 'class="bar"><b class="c0" style="width:60.0%" title="syscall: 600 ms"' <out/report.html
}

test_the_summary_ranks_whatever_the_trace_has() {
	printf 'main;work 9\nmain 1\n' >a.folded
	summary a.folded | has '^ 9 90.0% work$'
	printf 'x-%s [000] .... 1.%s: sched_switch: prev_comm=%s prev_pid=%s prev_prio=1 prev_state=S ==> next_comm=%s next_pid=%s next_prio=1\n' \
		7 000000 a 7 b 8 8 300000 b 8 a 7 7 400000 a 7 b 8 >sched.txt
	summary sched.txt | cut -d, -f1 | is 'Wall time 400 ms for the thread that is followed longest' '' 'Threads by CPU time' ' 300 ms 75.0% b' ' 100 ms 25.0% a'
	printf 'read(3, "", 1) = 0\n%.0s' 1 2 3 >bare.log
	summary bare.log | has '^ 3 100.0% read$'
	printf '9 0 %s 1 %s %s\n' 1000000 0xa1 1 4000000 0xa1 2 5000000 0xb2 1 6000000 0xb2 2 >thread.9.log
	summary thread.9.log >text
	grep 0x text | is ' 3.00 ms 75.0% mutex 0xa1, 1 request' ' 1.00 ms 25.0% mutex 0xb2, 1 request'
	has 'cannot' <text
	lacks '^Processes' <text
}

test_the_summary_and_the_page_say_what_was_lost() {
	mkdir traces
	spans n 1 f app 0 10 >traces/a.pfw
	summary traces | lacks 'Skipped|Dropped'
	printf '{"source":"a","message":"m",%s}\n' '"skipped":2' '"dropped":1500' '"skipped":1' >out/warnings.ndjson
	tc-report --format text out | grep -oE '^(Skipped|Dropped) +[0-9,]+ [a-z]+' | tr -s ' ' | is 'Skipped 3 parts' 'Dropped 1,500 events'
	tc-report out | has '<dt>Dropped</dt><dd><b>1,500 events'
}

test_the_page_never_names_the_working_directory() {
	mkdir -p secret/traces
	spans n 1 stat POSIX 0 10000 >secret/traces/a.pfw
	(cd secret && tc-analyse --quiet traces)
	tc-diagnose --notes -o secret/tc-out/findings.ndjson secret/tc-out
	has secret <secret/tc-out/findings.ndjson
	tc-report secret/tc-out >page
	has 'where tc-analyse ran, which holds <code>traces</code>' <page
	has '<pre tabindex="0">\(tc-analyse --where.* traces' <page
	lacks 'secret|jank' <page
}

# reads PID START COUNT: reads of 1 KiB and 1 ms each, with no pause.
reads() {
	awk -v pid="$1" -v start="$2" -v count="$3" 'BEGIN { for (i = 0; i < count; i++)
		printf "{\"name\":\"read\",\"cat\":\"POSIX\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":1000,\"ph\":\"X\",\"args\":{\"ret\":1024}}\n", pid, pid, start + i * 1000 }'
}

test_steps_fit_the_run_however_its_files_are_divided() {
	mkdir traces
	reads 1 50300 4 >traces/a.pfw
	reads 2 54300 17 >traces/b.pfw
	page | has '^POSIX: peak 0.98 MiB/s$'
	has '<rect x="0" width="333.3".*at the start' <out/report.html
	row bucket_time <out/timeline.ndjson | uniq -c | tr -s ' ' | is ' 22 1000'
	mv out/timeline.ndjson apart
	cat traces/b.pfw >>traces/a.pfw
	rm traces/b.pfw
	page >/dev/null
	cmp apart out/timeline.ndjson
	page --bucket 100ms | has '^POSIX: peak 210 KiB/s over a whole step, in bursts of 0.98 MiB/s$'
	reads 1 50300 1000 >traces/a.pfw
	page | has 'in steps of 100 ms'
}

test_a_sliver_of_a_step_makes_no_peak() {
	mkdir traces
	reads 1 1 20 >traces/a.pfw
	echo '{"name":"read","cat":"POSIX","pid":1,"tid":1,"ts":20001,"dur":0,"ph":"X","args":{"ret":1025}}' >>traces/a.pfw
	page | has '^POSIX: peak 1.95 MiB/s$'
}

test_a_profile_with_negative_weights_is_shared_out_among_the_others() {
	mkdir traces
	printf 'main;grow 8\nmain;shrink -2\n' >traces/a.folded
	tc-analyse --dir out traces | has '100.0% +grow'
}

# A transfer of 1 ms, as DFTracer writes it: PID TID OP FILE BYTES
transfer() {
	printf '{"name":"%s","cat":"POSIX","pid":%s,"tid":%s,"ts":%s,"dur":1000,"ph":"X","args":{"hostname":"n1","fname":"%s","ret":%s}}\n' \
		"$3" "$1" "$2" $((at += 2000)) "$4" "$5"
}

test_reads_and_writes_are_shown_by_size_and_by_sharing() {
	local pid at=0
	mkdir traces
	for pid in 1 2; do
		{
			transfer $pid 1 read /d/input 3145728
			transfer $pid 1 read /d/part$pid 1048576
			transfer $pid 1 write /d/log$pid 127
			transfer $pid 2 write /d/log$pid 128
		} >traces/$pid.pfw
	done
	transfer 1 1 write /d/input 1024 >>traces/1.pfw
	page >text
	sed -n '/^Reads$/,/^Writes$/p' text >reads
	sed -n '/^Writes$/,$p' text >writes
	has '^1–4 MiB 4 8.00 MiB 4.00 ms$' <reads
	has 'shared 75.0% per process 25.0%$' <reads
	has '^/d/input shared 6.00 MiB 2.00 ms$' <reads
	has '^/d/part# per process 2.00 MiB 2.00 ms$' <reads
	has '^under 128 B 2 254 B 2.00 ms$' <writes
	has '^128 B–1 KiB 2 256 B 2.00 ms$' <writes
	has '^/d/log# per process 510 B 4.00 ms$' <writes
	has '^/d/input per process 1.00 KiB 1.00 ms$' <writes
}

test_the_first_files_of_a_family_stand_for_the_rest() {
	local file at=0
	mkdir traces
	for file in {10..49}; do
		transfer 1 1 read "/d/x$file" 1024 >>traces/1.pfw
		((file % 2)) || transfer 2 2 read "/d/x$file" 1024 >>traces/2.pfw
	done
	page >text
	has 'shared 66.7% per process 33.3%$' <text
	has '^/d/x# some of each 60.0 KiB 60.0 ms$' <text
}

test_darshan_s_counters_are_shown_by_size_and_by_sharing() {
	mkdir traces
	echo '{"kind":"event","name":"job","cat":"darshan","ts":1,"args":{"run_time":9000000,"ranks":4}}' >log.ndjson
	printf '{"kind":"aggregate","name":"write","cat":"POSIX","op":"write","dur":1000000,"count":%s}\n' \
		'8,"size":8389008,"file":"/d/reduced","args":{"ranks":4,"sizes":[4,0,0,0,0,4,0,0,0,0]}' \
		'1,"size":2048,"file":"/d/pair","pid":0,"rank":0' '1,"size":2048,"file":"/d/pair","pid":1,"rank":1' \
		'1,"size":2048,"file":"/d/own0","pid":0,"rank":0' '1,"size":2048,"file":"/d/own1","pid":1,"rank":1' >>log.ndjson
	spans n1 1 step app 0 1000 >traces/a.pfw
	tc-analyse --quiet --dir out traces
	tc-evidence log.ndjson >out/evidence.ndjson
	tc-report out | without_markup >text
	has '^under 128 B 4 ' <text
	has '^1–8 KiB 4 8.00 KiB 4.00 s$' <text
	has '^1–4 MiB 4 8.00 MiB ' <text
	has '^/d/reduced shared 8.00 MiB 1.00 s$' <text
	has '^/d/pair shared 4.00 KiB 2.00 s$' <text
	has '^/d/own# per process 4.00 KiB 2.00 s$' <text
	has 'are estimates' <text
}
