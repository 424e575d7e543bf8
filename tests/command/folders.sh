# shellcheck shell=bash
# Which files a parser reads from a folder, and what it says of files that are not its own.

trace() {
	echo "{\"ph\":\"X\",\"name\":\"$1\",\"ts\":1,\"dur\":1}"
}

test_linked_folders_are_read_once_and_loops_end() {
	mkdir -p job/run-1 job/.hidden job/results/.tc elsewhere
	trace a >job/run-1/a.pfw
	trace b >elsewhere/b.pfw
	trace c >job/.hidden/c.pfw
	trace d >job/results/d.pfw
	ln -s ../elsewhere job/more
	ln -s ../elsewhere job/more-again
	ln -s run-1 job/latest
	ln -s .. job/up
	ln -s run-1/a.pfw job/last.pfw
	ln -s .hidden/c.pfw job/stored.pfw
	ln -s . elsewhere/self
	tc-dft-parse job 2>err | row name source | is 'b job/more/b.pfw' 'd job/results/d.pfw' 'a job/run-1/a.pfw' 'c job/stored.pfw'
	sed -n 's/.*warning: \(.*\): left out: this link leads back.*/\1/p' err | is job/last.pfw job/latest job/up
	ln -s gone job/broken
	fails 1 'job/broken: No such file' tc-dft-parse job
}

# calls TRACES...: how many the parser finds, which tc-analyse must find too.
calls() {
	tc-dft-parse "$@" 2>told | wc -l | tee count
	tc-analyse --keys kind "$@" 2>/dev/null | row count | cmp - count
}

test_each_file_counts_once_by_whatever_name() {
	mkdir job
	trace a >job/a.pfw
	trace b >job/b.pfw
	ln job/a.pfw job/hard.pfw
	ln -s b.pfw job/0-latest.pfw
	calls job job/a.pfw | is 2
	calls job/* | is 2
	has '0-latest.pfw: left out: it is the same file as job/b.pfw' <told
}

test_a_damaged_rank_is_no_stray() {
	mkdir job
	echo "{\"traceEvents\":[$(trace a)]}" >job/rank0.json
	printf '\0\0\0 lost' >job/rank1.json
	fails 1 'rank1.json: not analysed' tc-analyse job
	rm job/rank1.json
	printf '{"schemaVersion": 1, "devicePro' >job/other-node.json
	fails 1 'other-node.json: not analysed' tc-analyse job
}

test_a_job_of_empty_traces_fails() {
	mkdir job
	touch job/{a,b}.pfw.gz
	fails 1 'job: its traces are all empty' tc-analyse job
	fails 1 'job: its traces are all empty' tc-analyse --keys name job
}

test_a_parser_takes_a_list_of_files() {
	trace a >$'a\n.pfw'
	trace b >b.pfw
	printf '%s\0' $'a\n.pfw' b.pfw >list
	tc-dft-parse --files0-from list | row name | is a b
	fails 1 'names no files' tc-dft-parse --files0-from /dev/null
}

test_strays_are_named_and_are_no_data() {
	mkdir job
	trace a >job/a.pfw
	tc-analyse -q -d out job
	cp out/{report.html,flame-spans.svg,layers.ndjson} job
	tc-dft-parse job/a.pfw | tee job/all.ndjson | tc-timeline >job/window.json
	printf 'node1 4\nnode2 4\n' >job/hostfile
	printf '0 2.31\n1 1.07\n' >job/losses.txt
	printf 'A bad line:\n  %s\n' "$(trace x)" >job/notes
	echo '{"batch": 4}' | jq . >job/config.json
	printf 'PK\3\4 weights' >job/model.pt
	printf 'PAR1\x15\4\x15\0' >job/table.parquet
	calls job | is 1
	calls job/* | is 1
	sed -n 's/.*job.\(.*\): left out: .*/\1/p' told | xargs |
		is 'all.ndjson config.json flame-spans.svg hostfile layers.ndjson losses.txt model.pt notes report.html table.parquet window.json'
	rm job/{a.pfw,window.json}
	fails 1 'job: there are no traces in it' tc-stack-parse job
}

test_a_trace_is_known_however_late_it_says_so() {
	mkdir job
	trace a >job/a.pfw
	printf '{"about":"%0200000d",\n"traceEvents":[\n%s]}' 0 "$(trace b)" >job/late
	calls job | is 2
}

test_an_archive_is_refused_unless_it_is_unpacked() {
	mkdir job
	trace a >job/a.pfw
	trace b >job/b.pfw
	tar -C job -czf job/node.tgz b.pfw
	calls job | is 2
	trace c >job/b.pfw
	fails 1 'node.tgz: it is an archive' tc-dft-parse job
	rm job/b.pfw
	fails 1 'node.tgz: it is an archive of files: unpack it first' tc-dft-parse job
	fails 1 'node.tgz: it is an archive' tc-analyse job
	tc-analyse --skip '*.tgz' --keys name job/* | row name | is a
}

test_the_output_never_replaces_a_trace() {
	mkdir job
	trace a | tee job/a.pfw >kept
	fails 1 'a.pfw: the output would replace this trace' tc-dft-parse job -o job/a.pfw
	fails 1 'the output would replace' tc-analyse --keys name job -o job/a.pfw
	cmp kept job/a.pfw
	for _ in 1 2; do tc-dft-parse job -o job/all 2>/dev/null; done
	row name <job/all | is a
}

test_another_trace_of_the_same_name_is_no_copy() {
	mkdir job
	trace a >job/a.pfw
	trace b | gzip >job/a.pfw.gz
	: >job/c.pfw
	trace c | gzip >job/c.pfw.gz
	quietly tc-dft-parse job | row name | is a b c
}

test_every_parser_names_a_file_that_it_cannot_read() {
	printf '3.41\0\0\0\00075d\0\0\0\0\0\0\0' >log.darshan
	echo '{"nodes":[{"id":1,"callFrame":{"functionName":"(root)"},"hitCount":0}],"samples":[1]}' >v8.cpuprofile
	printf '\n\x04\x40\x01\x50\0\n\x04\x40\x02\x50\0' | gzip >perfetto.gz
	for parser in tc-{dft,ftrace,stack,perfetto}-parse tc-mutrace-bucket; do
		fails 1 'log.darshan: .*a Darshan log, which tc-darshan-parse reads' "$parser" log.darshan
		[[ $parser == tc-stack-parse ]] || fails 1 'v8.cpuprofile: .*a V8 .cpuprofile, which tc-stack-parse reads' "$parser" v8.cpuprofile
		[[ $parser == tc-perfetto-parse ]] || fails 1 'which tc-perfetto-parse reads' "$parser" perfetto.gz
		wc -l <stderr | is 1
	done
}
