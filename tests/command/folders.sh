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
	tc-dft-parse job 2>err | row name source | is 'b job/more/b.pfw' 'a job/run-1/a.pfw' 'c job/stored.pfw'
	sed -n 's/.*warning: \(.*\): this link leads back.*/\1/p' err | is job/last.pfw job/latest job/up
	ln -s gone job/broken
	fails 1 'job/broken: No such file' tc-dft-parse job
}

test_a_packed_copy_is_counted_once() {
	mkdir job
	trace a >job/a.pfw
	gzip -k job/a.pfw
	zstd -q job/a.pfw
	tc-dft-parse job 2>err | row name | is a
	has 'a.pfw.gz: it is a copy of job/a.pfw, so it is left out' <err
	has 'a.pfw.zst: it is a copy' <err
	tc-dft-parse job/a.pfw job/a.pfw.gz 2>err | row source | is job/a.pfw job/a.pfw.gz
	has 'so its calls count twice' <err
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
