# shellcheck shell=bash
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

two_traces() {
	mkdir traces
	spans n1 1 read POSIX 10 30 step app 0 100 >traces/a.pfw
	spans n1 2 read POSIX 10 50 step app 0 100 >traces/b.pfw
}

layers() {
	row cat self_time_sum <out/layers.ndjson
}

test_shards_merge_to_what_one_pipeline_gives() {
	local sample=$PROJECT/scripts/sample
	quietly analyse -s -j TC_TRACES="$sample" | is
	tc-dft-parse "$sample" | tc-hierarchy | tc-selftime >all
	tc-groupby --keys cat,name --stats sum,mean,max,p50,p99 all | cmp - <(sed 's/"kind":null,//' out/functions.ndjson)
	tc-where 'has op' all | tc-groupby --keys cat,op --stats sum --rates | cmp - <(sed 's/"kind":null,//' out/io.ndjson)
	tc-flametree all | cmp - out/tree-spans.ndjson
	tc-groupby --keys host,pid,cat all | row pid cat self_time_sum | cmp - <(row pid cat self_time_sum <out/processes.ndjson)
	tc-where 'has file' all | tc-groupby --keys file | row file dur_sum | cmp - <(row file dur_sum <out/files.ndjson)
	jq -s 'map(.size_sum) | add' out/bandwidth.ndjson | is "$(tc-groupby all | row size_sum)"
	xmllint --noout out/flame-spans.svg
}

test_formats_are_told_by_content_and_never_added_across() {
	mkdir -p traces/deep traces/.git
	spans n1 1 step app 0 100 | gzip >traces/.trace-0-of-1.pfw
	echo '{"traceEvents":[{"name":"job","cat":"app","ph":"b","id":1,"ts":0},{"name":"job","cat":"app","ph":"e","id":1,"ts":7}]}' | xz >traces/1
	printf 'app-5 [000] .... 1.00000%s: tracing_mark_write: %s\n' 0 'B|5|draw' 4 'E|5' | zstd -q >traces/deep/2
	echo 'main;work 9' >traces/3
	printf 'dd 7 1.0: 250 cpu-clock:\n\t12 copy (/bin/dd)\n\n' >traces/4
	printf '8 %s 1 0x10 %s\n' '1000 5000' 1 '3000 8000' 2 >traces/5
	printf '\x0a\x04\x08\x01\x10\x02\x12\x04\x08\x01\x10\x20\x22\x04\x08\x01\x18\x10\x32\x00\x32\x01a\x32\x05bytes' >traces/6
	echo junk | tee traces/x.zindex traces/.git/config traces/._3 >traces/notes.txt
	quietly analyse -s -j2 TC_SKIP='*.txt'
	row kind cat unit dur_sum value_sum <out/layers.ndjson | is 'null app null 100 null' 'null atrace null 4 null' \
		'async app null 7 null' 'async mutex null 3 null' 'event ftrace null null null' \
		'sample null bytes null 32' 'sample null nanoseconds null 250' 'sample null samples null 9'
	printf '%s\n' out/*.svg | is out/flame-{a-bytes,cpu-clock-nanoseconds,samples,spans}.svg

	touch out/flame-mine.svg
	rm traces/[346]
	analyse -s TC_SKIP='*.txt'
	printf '%s\n' out/*.svg | is out/flame-{mine,spans}.svg
}

test_only_what_changed_is_redone() {
	two_traces
	analyse | is 'read a.pfw' 'read b.pfw' "wrote $(realpath out)/report.html"
	analyse | is

	touch -r traces/a.pfw stamp
	spans n1 1 read POSIX 10 40 step app 0 100 >traces/a.pfw
	touch -r stamp traces/a.pfw
	analyse | cut -d/ -f1 | is 'read a.pfw' 'wrote '
	layers | is 'POSIX 90' 'app 110'

	rm traces/b.pfw
	analyse | cut -d/ -f1 | is 'wrote '
	layers | is 'POSIX 40' 'app 60'
	find out/.tc/shards -mindepth 1 -maxdepth 1 | wc -l | is 1

	rm out/files.ndjson
	analyse | cut -d/ -f1 | is 'wrote '
	analyse TC_TITLE=other | cut -d/ -f1 | is 'wrote '
	has '<h1>other<' <out/report.html
	analyse TC_DFT_FLAGS='--dur-unit ns' | has 'read a.pfw'
	layers | is 'POSIX 0.04' 'app 0.1'
}

test_a_filter_keeps_self_times_and_paths() {
	two_traces
	analyse -s TC_WHERE='name ~ "^st.p$" and source ~ "a.pfw$" or name ~ "^rea$" or dur == 50'
	layers | is 'POSIX 50' 'app 70'
	row stack self <out/tree-spans.ndjson | is '["step"] 70' '["step","read"] 50'
}

test_wrong_settings_are_told_before_any_work() {
	two_traces
	fails 2 'column 7' analyse TC_WHERE='dur > > 1'
	has 'TC_WHERE is wrong' <stderr
	fails 2 'TC_BUCKET is wrong' analyse TC_BUCKET=fast
	fails 2 'set TC_TRACES' analyse TC_TRACES=
	fails 2 'gone: not a folder' analyse TC_TRACES=gone
	fails 2 'no traces' analyse TC_SKIP='*'
	fails 2 'must not be the folder of traces' analyse TC_OUT=traces/.
	find . -path '*/shards/*' | is
}

test_a_bad_trace_stops_the_run_and_costs_no_finished_work() {
	two_traces
	"$PROJECT/scripts/bench/generate-pfw" 500 | gzip >whole
	head -c 2000 whole >traces/c.pfw.gz
	fails 2 'traces/c.pfw.gz' analyse
	is 'read a.pfw' 'read b.pfw' <stdout
	find out -maxdepth 1 -type f | is

	echo 'some notes' >traces/c.pfw.gz
	fails 2 'c.pfw.gz: nothing in it can be read' analyse

	{ spans n1 3 step app 0 5 && echo '{"name":'; } >traces/c.pfw.gz
	fails 2 'c.pfw.gz:2: ' analyse
	has "TC_SALVAGE='c.pfw.gz'" <stderr
	analyse TC_SALVAGE='c.*' 2>stderr | cut -d/ -f1 | is 'read c.pfw.gz' 'wrote '
	has 'c.pfw.gz: line 2: ' <stderr
	has '<li>c.pfw.gz: line 2: ' <out/report.html
	layers | is 'POSIX 80' 'app 125'
}

test_a_stage_that_dies_without_a_word_fails_the_shard() {
	two_traces
	# shellcheck disable=SC2016 # the stand-in expands them
	stand_in tc-evidence 'case $1 in --partials) cat >/dev/null; kill -KILL $$; esac'
	touch broken
	fails 2 'a.pfw: not analysed' analyse
	find out/.tc/shards -mindepth 1 | is
}

test_a_killed_run_leaves_the_old_results_whole() {
	two_traces
	stand_in tc-flamegraph 'echo "<svg"; kill -KILL 0'
	analyse -s
	cp -R out before
	spans n1 3 step app 0 5 >traces/c.pfw
	touch broken
	# Its own session, so that the stand-in's signal reaches this run and nothing else.
	fails 137 '' setsid make -f "$PROJECT/scripts/analysis/tc.mk" TC_TRACES=traces TC_OUT=out
	same_results before out
	rm broken
	analyse | cut -d/ -f1 | is 'wrote '
	layers | is 'POSIX 80' 'app 125'
	find out -name 'scratch.*' | is
}

test_a_split_thread_is_joined() {
	mkdir traces
	spans n1 1 read POSIX 10 30 >'traces/part 1'
	spans n1 1 read POSIX 50 10 >'traces/part 2'
	spans n1 1 step app 0 100 >'traces/part 10'
	spans n2 1 step app 0 7 >traces/other
	quietly analyse -s
	layers | is 'POSIX 40' 'app 67'
	analyse TC_TOGETHER='part?1|part?2|part?10' | cut -d/ -f1 | is 'read part?1|part?2|part?10' 'wrote '
	layers | is 'POSIX 40' 'app 67'
	quietly analyse -s TC_APART=yes
	layers | is 'POSIX 40' 'app 107'
}

test_a_trace_cut_into_parts_gives_the_results_of_the_whole() {
	mkdir traces whole
	"$PROJECT/scripts/bench/generate-pfw" 300 >whole/trace
	split -l 100 whole/trace traces/app-
	quietly analyse -s
	analyse -s TC_TRACES=whole TC_OUT=expected
	for result in {layers,functions,files,io,bandwidth,tree-spans}.ndjson; do
		cmp {expected,out}/"$result"
	done
}

test_threads_without_a_host() {
	mkdir traces
	spans '' 1 read POSIX 10 30 >traces/a
	spans '' 1 step app 0 100 >traces/b
	analyse -s 2>&1 | has "a: a thread has the same ids in b, .* TC_TOGETHER='a\|b'"
	quietly analyse -s TC_TOGETHER='*'
	layers | is 'POSIX 30' 'app 70'

	# Full files whose calls follow each other are one trace, rotated.
	for ts in {1..20}; do spans '' 1 read POSIX "$ts" 1; done >traces/a
	for ts in {21..40}; do spans '' 1 read POSIX "$ts" 1; done >traces/ab
	quietly analyse -s
	layers | is 'POSIX 40' 'app 60'
}

test_any_file_name_works() {
	# shellcheck disable=SC2016 # nothing may expand them
	local name pid=0 names=('a b' "it's \"so\"" '$(touch ran) `touch ran`;%:#*' -n - 'back\slash' é $'two\nlines' $'\xff')
	mkdir "my \$traces"
	for name in "${names[@]}"; do
		spans n1 $((++pid)) step app 0 1 >"my \$traces/$name"
	done
	quietly analyse -s -j TC_TRACES="my \$traces" TC_OUT="my \$traces/it's out"
	row source <"my \$traces/it's out/processes.ndjson" | sort |
		is "\$'\\377'" "\$'two\\nlines'" "${names[2]}" - -n 'a b' 'back\slash' "${names[1]}" é
	find . -name ran | is
	analyse TC_TRACES="my \$traces" TC_OUT="my \$traces/it's out" | is
}

test_an_empty_trace_among_others_gives_a_warning() {
	mkdir traces
	touch traces/a.pfw
	spans n1 1 step app 0 7 >traces/b.pfw
	analyse -s 2>&1 | is 'tc-analyse: a.pfw: there are no records in it'
	layers | is 'app 7'
}

test_tc_mk_works_from_a_path_with_blanks_and_quotes() {
	two_traces
	install_into "it's my #1 prefix"
	printf 'TC_TRACES = traces\n' >'my settings.mk'
	make -s -f 'my settings.mk' -f "it's my #1 prefix/share/tc/tc.mk" TC_OUT=out
	layers | is 'POSIX 80' 'app 120'
}

test_the_options_of_make_are_obeyed() {
	two_traces
	analyse -s
	analyse -B -j2 | cut -d' ' -f1 | is read read wrote
	echo '{"name":' | tee -a traces/a.pfw >>traces/b.pfw
	fails 2 '1 trace could not' analyse
	fails 2 '2 traces could not' analyse -k
}

# Several clusters need an accounting database, so on-demand/slurm cannot try this.
test_the_merge_job_follows_the_array_to_its_cluster() {
	mkdir bin
	cat >bin/sbatch <<-'END'
		#!/bin/bash
		printf '%s\n' "$@" >>"$CALLS"
		echo '7;west'
		wrap=${*: -1}
		SLURM_ARRAY_TASK_ID=0 sh -c "${wrap#--wrap=}"
	END
	chmod +x bin/sbatch
	CALLS=$PWD/calls PATH=$PWD/bin:$PATH analyse tc-slurm TC_TRACES="$PROJECT/scripts/sample" TC_TASKS=1 \
		TC_SBATCH='--clusters=east,west --quiet'
	grep -E '^--(clusters|dependency|quiet)' calls |
		is --clusters=east,west --clusters=east,west --dependency=afterany:7 --clusters=west
	test -s out/report.html
}

test_an_interrupted_array_cancels_its_jobs_and_frees_the_results() {
	mkdir bin
	cat >bin/sbatch <<-'END'
		#!/bin/bash
		[[ " $* " == *' --wait '* ]] || exec echo 7
		echo 8
		echo >"$WAITING"
		exec sleep 60
	END
	printf '#!/bin/sh\necho "$@" >>"%s/cancelled"\n' "$PWD" >bin/scancel
	chmod +x bin/*
	mkfifo waiting
	WAITING=$PWD/waiting PATH=$PWD/bin:$PATH TC_TRACES=$PROJECT/scripts/sample TC_OUT=out \
		"$PROJECT/scripts/analysis/slurm" 2>stderr &
	local status=0
	read -r <waiting
	kill $!
	wait $! || status=$?
	echo "$status" | is 1
	has interrupted <stderr
	sort cancelled | is 7 8
	flock -n out/.tc/lock true
}
