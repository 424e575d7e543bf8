# shellcheck shell=bash
# Synthetic traces of each format but DFTracer's, which generate-pfw writes. They go to stdout.
# shellcheck source=tests/darshan-lib.sh
. "$PROJECT/tests/darshan-lib.sh"

# generate_ftrace READS: cold reads by 40 threads on 8 CPUs, 13 lines each. No cookie or sector comes twice.
generate_ftrace() {
	awk -v reads="$1" 'function below(n) { seed = seed * 16807 % 2147483647; return seed % n }
	function event(who, flags, text) {
		now += 1 + below(90)
		printf "%16s-%-7d (%7s) [%03d] %s %5d.%06d: %s\n", who ? comm : "<idle>", who, who ? 1000 : "-------",
			cpu, flags, 100 + now / 1e6, now % 1e6, text
	}
	function mark(text) { event(tid, ".....", "tracing_mark_write: " text) }
	BEGIN {
		seed = 1
		for (i = 0; i < reads; i++) {
			tid = 1000 + below(40); comm = "pool thread " tid % 100; cpu = below(8)
			woken = sprintf("comm=%s pid=%d prio=120 target_cpu=%03d", comm, tid, cpu)
			if (tid in sector) event(0, "d.h2.", "block_rq_complete: 254,0 RA () " sector[tid] " + 8 [0]")
			event(0, "d.h5.", "sched_waking: " woken)
			event(0, "dNh6.", "sched_wakeup: " woken)
			event(0, ".N.1.", "cpu_idle: state=4294967295 cpu_id=" cpu)
			event(0, "d..2.", "sched_switch: prev_comm=swapper/" cpu " prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=" comm " next_pid=" tid " next_prio=120")
			if (tid in sector) { mark("E|1000"); mark("F|1000|fetch|" sector[tid]) }
			mark("S|1000|fetch|" (sector[tid] = 4096 + 8 * i))
			mark("B|1000|read /data/f" below(100))
			for (page = 0; page < 2; page++)
				event(tid, ".....", sprintf("mm_filemap_add_to_page_cache: dev 254:0 ino %x pfn=0x%x ofs=%d order=0", tid, below(1e6), 4096 * below(9999)))
			event(tid, ".....", "block_rq_issue: 254,0 RA 4096 () " sector[tid] " + 8 [" comm "]")
			event(tid, "d..2.", "sched_switch: prev_comm=" comm " prev_pid=" tid " prev_prio=120 prev_state=D ==> next_comm=swapper/" cpu " next_pid=0 next_prio=120")
		}
	}'
}

# generate_strace COMPILERS: a build as strace -f -ttt -T -y logs it. Two at a time search for 50 headers each.
generate_strace() {
	awk -v compilers="$1" 'function below(n) { seed = seed * 16807 % 2147483647; return seed % n }
	function line(who, text) {
		now += 20 + below(40)
		printf "%-5d 17%08d.%06d %s\n", who, now / 1e6, now % 1e6, text
	}
	function call(who, name, first, rest, result) {
		result = sprintf("%s) = %s <0.%06d>", rest, result, 5 + below(15))
		if (below(8)) return line(who, name "(" first result)
		line(who, name "(" first " <unfinished ...>")
		line(who, "<... " name " resumed>" result)
	}
	function include(who,    name, file, size, i) {
		name = sprintf("bits/header%d.h", below(500)); file = "4</usr/include/" name ">"; size = 500 + below(30000)
		for (i = below(8); i >= 0; i--)
			call(who, "openat", "AT_FDCWD</src/project>, \"/usr/lib/gcc/include" i "/" name "\", O_RDONLY|O_NOCTTY", "", "-1 ENOENT (No such file or directory)")
		call(who, "openat", "AT_FDCWD</src/project>, \"/usr/include/" name "\", O_RDONLY|O_NOCTTY", "", file)
		call(who, "newfstatat", file ", \"\", ", "{st_mode=S_IFREG|0644, st_size=" size ", ...}, AT_EMPTY_PATH", 0)
		call(who, "read", file ", ", "\"/* A header.\\n   It declares a fe\"..., " size, size)
		call(who, "close", file, "", 0)
		call(who, "mmap", "NULL, 8192, PROT_READ|PROT_WRITE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0", "", sprintf("0x7f3e%05x000", below(1e6)))
		call(who, "brk", "NULL", "", sprintf("0x55e3%05x000", below(1e6)))
	}
	BEGIN {
		seed = 1
		call(1000, "execve", "\"/usr/bin/make\", [\"make\", \"-j2\"], 0x7ffc4564ccd0 /* 20 vars */", "", 0)
		for (pid = 1001; pid < 1000 + compilers; pid += 2) {
			for (child = pid; child < pid + 2; child++) {
				call(1000, "vfork", "", "", child)
				call(child, "execve", "\"/usr/lib/gcc/cc1\", [\"cc1\", \"-quiet\"], 0x55fc499e4d18 /* 24 vars */", "", 0)
			}
			for (header = 0; header < 100; header++) include(pid + below(2))
			for (child = pid; child < pid + 2; child++) {
				line(child, "exit_group(0) = ?")
				line(child, "+++ exited with 0 +++")
			}
		}
	}'
}

# generate_perf SAMPLES: of 8 to 23 frames, from 2,000 distinct stacks.
generate_perf() {
	awk -v samples="$1" 'function below(n) { seed = seed * 16807 % 2147483647; return seed % n }
	BEGIN {
		seed = 1
		split("/usr/local/bin/server /usr/lib/x86_64-linux-gnu/libc.so.6 [kernel.kallsyms]", modules)
		for (s = 0; s < 2000; s++) {
			for (depth = 8 + below(16); depth; depth--) {
				f = 100 * depth + below(1 + depth / 4)
				symbol = f % 29 ? "handle_request_step_" f : "[unknown]"
				stacks[s] = stacks[s] sprintf("\t%16x %s+0x%x (%s)\n", 4194304 + 256 * f, symbol, below(256), modules[1 + int(depth / 8)])
			}
		}
		for (i = 0; i < samples; i++)
			printf "server 4000/%d [%03d] %.6f:     250000 cpu-clock: \n%s\n", 4000 + below(8), below(4), 1000 + i / 4000, stacks[below(2000)]
	}'
}

# generate_locks LINES: one thread that takes 200 mutexes, some far more often than others.
generate_locks() {
	mawk -v lines="$1" 'BEGIN {
		srand(1)
		for (i = 0; i < lines; i++) {
			if (i % 2 == 0)
				lock = int(200 * rand() ^ 3)
			step = 100 + int(rand() * 3000)
			cpu += step
			wall += step + (rand() < 0.01 ? 50000 : 0)
			printf "4242 %.0f 17%017.0f 1 0x55abba85%04x %d\n", cpu, wall, lock * 64, i % 2 + 1
		}
	}'
}

# generate_nsight KERNELS FILE: each has a launch and two ranges. The tables have only the columns that are read.
generate_nsight() {
	cat "$PROJECT/tests/fixtures/nsight/export.sql" - <<-SQL | sed /page_size/d | sqlite3 "$2"
		CREATE TEMP TABLE n AS WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n LIMIT $1) SELECT i, i * 10007 AS t FROM n;
		INSERT INTO NVTX_EVENTS SELECT t, t + 5000, 59, 'aten::linear, op_id = ' || i, NULL, 10 << 24 | 12 FROM n;
		INSERT INTO NVTX_EVENTS SELECT t + 100, t + 4000, 59, NULL, 4, 10 << 24 | 12 FROM n;
		INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME SELECT t + 200, t + 3000, 10 << 24 | 12, i, 2 FROM n;
		INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL SELECT t + 4000, t + 9000, 0, 7, i, 10 << 24, 1 FROM n;
	SQL
}

# generate_darshan RANKS: each writes 1,000 blocks, one a second.
generate_darshan() (
	cd "$(mktemp -d -p "$WORK")" || exit
	for ((i = 1; i <= 1000; i++)); do numbers 4 0=$((i * 4096)) 1=4096 2=${i}s 3=$((i + 1))s; done | packed >segments
	for ((rank = 0; rank < $1; rank++)); do
		posix_record "$rank" 6=1000 17=4096000 | packed >>posix
		numbers 13 0=7 1="$rank" 11=1000 | packed | cat - segments >>dxt
	done
	darshan_log 1:4:posix 10:1:dxt
)
