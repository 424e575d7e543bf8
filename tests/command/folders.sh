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

test_a_packed_copy_is_counted_once() {
	mkdir job
	trace a >job/a.pfw
	gzip -k job/a.pfw
	zstd -q job/a.pfw
	tc-dft-parse job 2>err | row name | is a
	has 'a.pfw.gz: left out: it is a copy of job/a.pfw$' <err
	has 'a.pfw.zst: left out: it is a copy' <err
	tc-dft-parse job/a.pfw job/a.pfw.gz 2>err | row name | is a
}

# calls TRACES...: how many the parser finds, which tc-analyse must find too.
calls() {
	tc-dft-parse "$@" 2>told | wc -l | tee count
	tc-analyse --keys kind "$@" 2>/dev/null | row count | cmp - count
}

# events [MEMBER]: a Chrome trace of 200 calls, whose object starts with that member.
events() {
	seq 200 | jq -cs "{${1:+$1,} traceEvents: map({ph: \"X\", name: \"f\", pid: 1, tid: 1, ts: (. * 10), dur: 5})}"
}

test_a_trace_that_was_saved_again_in_another_layout_is_refused() {
	mkdir job ranks
	events >job/a.json
	jq -S . job/a.json >job/b.json
	fails 1 "b.json has the same events as a.json.*--skip 'b.json'" tc-analyse -d out job
	fails 1 'the same events' tc-analyse --keys kind job
	tc-analyse --skip b.json --keys kind job | row count | is 200

	for rank in 0 1 2; do events "distributedInfo: {rank: $rank}" >ranks/$rank.json; done
	calls ranks | is 600
}

test_a_folder_as_jax_leaves_it_counts_once() {
	mkdir job
	events 'displayTimeUnit: "ns", metadata: {"highres-ticks": true}' | gzip >job/node.trace.json.gz
	events 'displayTimeUnit: "ns"' | sed 's/[:,]/& /g' | gzip >job/perfetto_trace.json.gz
	printf '\n\x0d\x08\x01\x12\x09/host:CPU' >job/node.xplane.pb
	calls job | is 200
	has 'node.xplane.pb: left out: it is the binary profile of JAX' <told
	has 'perfetto_trace.json.gz: left out: JAX made it' <told

	events 'distributedInfo: {rank: 1}' | gzip >job/node.trace.json.gz
	calls job | is 400
}

test_each_trace_counts_once_by_whatever_name() {
	mkdir -p job/backup
	"$PROJECT/scripts/bench/generate-pfw" 3000 1 0 >job/a.pfw
	"$PROJECT/scripts/bench/generate-pfw" 100 1 1 >job/b.pfw
	ln job/a.pfw job/hard.pfw
	ln -s b.pfw job/0-latest.pfw
	cp job/b.pfw 'job/b (1).pfw'
	xz -0 <job/a.pfw >job/backup/old
	head -n 2000 job/a.pfw >job/0-sample.pfw
	head -n 9 job/a.pfw >job/0-tiny.pfw
	calls job job/a.pfw | is 3102
	has '0-sample.pfw: left out: it is a copy of the start of job/a.pfw' <told
	calls job/* | is 3102
	has '0-latest.pfw: left out: it is the same file as job/b.pfw' <told

	{ head -n 2500 job/a.pfw && trace other; } >job/fork.pfw
	fails 1 'start with the same events and then differ' tc-dft-parse job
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
		fails 1 'log.darshan: .*a Darshan log.*darshan-parser' "$parser" log.darshan
		fails 1 'v8.cpuprofile: .*a V8 .cpuprofile: convert it' "$parser" v8.cpuprofile
		[[ $parser == tc-perfetto-parse ]] || fails 1 'which tc-perfetto-parse reads' "$parser" perfetto.gz
		wc -l <stderr | is 1
	done
}
