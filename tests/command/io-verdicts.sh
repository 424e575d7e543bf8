# shellcheck shell=bash
# The rules about I/O: what they name, and what they say that a cure would save.

# ranks COUNT PROGRAM: a job in the folder `t`, whose ranks each run that text of awk. `r` is the rank.
# A transfer takes 300 us and moves 200 MB/s, and an open takes 1 ms.
ranks() {
	rm -rf t && mkdir t
	awk -v ranks="$1" '
	function call(name, time, args, cat) {
		printf "{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",%s,\"ts\":%d,\"dur\":%d,\"args\":{\"hostname\":\"n\"%s}}\n",
			name, cat ? cat : "POSIX", ids, now, time, args >("t/" r ".pfw")
		now += int(time)
	}
	function on() { return ",\"fname\":\"" file "\"" }
	function opens(name) { file = name; call("open", 1000, on() ",\"ret\":3") }
	function moves(name, size, offset) { call(name, 300 + size / 200, on() ",\"ret\":" size (offset == "" ? "" : ",\"offset\":" offset)) }
	function computes(time) { call("solve", time, "", "app") }
	BEGIN {
		M = 1048576
		for (r = 0; r < ranks; r++) {
			ids = "\"pid\":" 100 + r ",\"tid\":" 100 + r
			now = 0
			printf "{\"name\":\"PR\",\"cat\":\"dftracer\",\"ph\":\"M\",%s,\"args\":{\"hostname\":\"n\",\"name\":\"rank\",\"value\":%d}}\n", ids, r >("t/" r ".pfw")
			'"$2"'
		}
	}'
	tc-analyse --quiet --dir out t
}

# calls COUNT TEXT...: analyses a log of strace with the calls in turn, so many times. @ is the turn.
calls() {
	printf '%s\n' "${@:2}" | awk -v count="$1" '{ text[NR] = $0 }
	END {
		for (n = 0; n < count * NR; n++) {
			line = text[n % NR + 1]
			gsub(/@/, int(n / NR), line)
			printf "7 %.6f %s <0.000050>\n", 1 + n * 0.000052, line
		}
	}' >log
	tc-analyse --quiet --dir out log
}

gains() { jq -r 'select(.kind == "finding") | "\(.rule) \(.gain_share * 100 | round)"' out/findings.ndjson; }
said() { jq -r 'select(.kind == "verdict") | "\(.message) \(.advice)"' out/findings.ndjson; }

test_bytes_that_one_process_reads_again_gain_their_share() {
	ranks 1 'for (e = 0; e < 4; e++) { opens("/in"); for (i = 0; i < 5; i++) moves("read", 4 * M) }'
	gains | is 'reread 75'
	said | has 'read 4 times over.* 20 calls of read on /in move 80.0 MiB'
}

test_ranks_that_read_the_same_bytes_are_told_from_those_that_share_them_out() {
	ranks 4 'opens("/in"); for (i = 0; i < 5; i++) moves("pread", 4 * M, i * 4 * M)'
	said | has 'each of 4 ranks.*broadcast'
	ranks 4 'opens("/in"); for (i = 0; i < 5; i++) moves("pread", 4 * M, (r * 5 + i) * 4 * M)'
	gains | is
	said | has "storage's speed. Reading 80.0 MiB at 752 MiB/s.* on /in"
}

test_bytes_that_were_written_in_between_are_not_read_again() {
	ranks 1 'for (e = 0; e < 4; e++) { opens("/swap"); moves("write", 4 * M); opens("/swap"); moves("read", 4 * M) }'
	gains | is
}

test_the_uses_of_a_family_s_first_files_merge_exactly() {
	ranks 2 'for (i = 0; i < 30; i++) { opens("/fs2/d" (r ? i : 39 - i) ".h5"); moves("read", 9) }'
	for rank in 0 1; do tc-dft-parse "t/$rank.pfw" | tc-evidence; done | tc-evidence --merge | grep '"file-' >merged
	tc-dft-parse t | tc-evidence | grep '"file-' | cmp - merged
	tc-where 'kind == "file-family"' merged | row example | is '/fs2/d#.h5'
	tc-where 'use == "read"' merged | row threads bytes | uniq -c | tr -s ' ' | is ' 10 1 9' ' 6 2 18'
}

test_small_transfers_gain_their_overhead_and_not_their_bytes() {
	ranks 1 'opens("/o"); for (i = 0; i < 400; i++) moves("write", 32768); moves("write", 16 * M)'
	gains | is 'small-io 44'
	ranks 1 'opens("/o"); for (i = 0; i < 1100; i++) moves("write", M / 2); moves("write", 16 * M)'
	gains | is
}

test_interleaved_writes_are_advised_to_be_collective() {
	ranks 4 'opens("/o"); for (i = 0; i < 50; i++) moves("pwrite", 4096, (i * 4 + r) * 4096)'
	said | has '4 ranks interleave.* 200 calls of pwrite on /o move 4.00 KiB each.*collective'
	ranks 4 'opens("/o"); for (i = 0; i < 50; i++) moves("pwrite", 4096, (r * 50 + i) * 4096)'
	said | has '^Small writes take.*buffer'
}

test_stdio_is_small_io_only_if_it_leaves_its_buffer_often() {
	local writes='file = "/o"; for (i = 1; i <= 2000; i++) call("fwrite", i % every ? 1 : 21000, on() ",\"size\":1,\"ret\":4096", "STDIO")'
	ranks 1 "every = 1000; $writes"
	gains | is
	ranks 1 "every = 4; $writes"
	said | has '^Small writes'
	ranks 1 'file = "/o"; for (i = 0; i < 99; i++) { call("fwrite", 1, on() ",\"size\":1,\"ret\":80", "STDIO"); call("fflush", 300, on(), "STDIO") }'
	said | has '99 calls of fflush on /o move 80 B each. Do not flush'
}

test_a_few_large_reads_out_of_order_are_no_finding() {
	ranks 1 'opens("/in"); for (i = 30; i > 0; i--) moves("pread", 4 * M, i * 4 * M)'
	gains | is
}

test_opens_are_told_apart_by_what_they_are_for() {
	ranks 2 'for (i = 0; i < 40; i++) { opens("/fs2/o" r "." i); moves("write", 64) }'
	said | has '^Creating many small files.* 80 calls of open on /fs2/o#.#'
	gains | is 'metadata 100'
	ranks 2 'for (i = 0; i < 40; i++) { opens("/log" r); moves("write", 64) }'
	said | has '^Opening the same file again.*keep it open'
	gains | head -n 1 | is 'metadata 77'
	ranks 12 'opens("/settings"); computes(1000)'
	said | has '^Opening the same files in every process'
}

test_a_sync_after_large_writes_gains_little() {
	ranks 1 'opens("/o"); for (i = 0; i < 20; i++) { moves("write", 64); call("fsync", 90000, on()) }'
	gains | is 'sync 100'
	ranks 1 'opens("/o"); for (i = 0; i < 20; i++) { moves("write", 64 * M); call("fsync", 900000, on()) }'
	gains | is
	said | has 'Writing and syncing 1.25 GiB'
}

test_data_sieving_is_told_from_another_wait_for_a_lock() {
	local locks='file = "/o"; call("fcntl", 1 + r * 42542, on() ",\"cmd\":7")'
	ranks 4 "$locks"'; moves("pread", 4 * M, r * 64); moves("pwrite", 4 * M, r * 64)'
	said | has 'data sieving.*collective'
	ranks 4 "$locks"'; moves("pwrite", 8 * M, r * 8 * M)'
	said | has '^Waiting for a file lock'
}

test_a_local_program_s_habits_are_named() {
	calls 2000 'close(1@) = -1 EBADF (Bad file descriptor)'
	said | has '^Closing every possible descriptor.*close_range'
	calls 500 'getdents64(3</src/d@>, 0x1, 32768) = 48' 'stat("/src/d@/a", {st_size=1}) = 0' 'stat("/src/d@/b", {st_size=1}) = 0'
	said | has '^Walking directories'
	calls 300 'getdents64(3</p@>, 0x1, 32768) = 48' 'stat("/p@", {st_size=1}) = 0'{,,,,,}
	said | has 'Shorten the search path'
	calls 2000 'read(3</in>, "x", 16384) = 16384'
	gains | is
	calls 1000 'read(3</in>, "x", 512) = 512' 'write(4</out>, "x", 512) = 512'
	said | has 'more\. Read and write through a larger buffer'
	calls 2000 'read(0<pipe:[5]>, "x", 1) = 1'
	said | has '^Small reads.* 2,000 calls of read on pipe:'
}

test_files_with_unlike_names_add_up_on_the_path() {
	ranks 1 'for (i = 0; i < 600; i++) opens(sprintf("/data/%c%c", 97 + i / 26, 97 + i % 26))'
	gains | is 'metadata 100'
	said | has '600 calls of open on files under /data'
}
