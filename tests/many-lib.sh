# shellcheck shell=bash
# Traces that have very many of one thing. Each function takes how many, and writes to stdout.

many_calls() {
	awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++)
		printf "7 %.6f read(3</data/all>, \"x\", 1) = 1 <0.000010>\n", 1700000000 + i / 50000 }'
}

many_files() {
	awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++)
		printf "7 %.6f read(3</data/train/images/img_%d.jpg>, \"x\", 1) = 1 <0.000010>\n", 1700000000 + i / 50000, i }'
}

many_processes() {
	awk -v n="$1" 'BEGIN { for (pid = 1000; pid < 1000 + n; pid++) {
		t = 1700000000 + pid / 1000
		printf "100 %.6f clone(child_stack=NULL, flags=SIGCHLD) = %d <0.000010>\n", t, pid
		printf "%d %.6f read(3</data/all>, \"x\", 1) = 1 <0.000010>\n", pid, t + .0001
		printf "%d %.6f +++ exited with 0 +++\n", pid, t + .0002 } }'
}

many_threads() {
	awk -v n="$1" 'BEGIN { for (i = 1; i <= n; i++)
		printf "%s{\"name\":\"work\",\"cat\":\"app\",\"ph\":\"X\",\"pid\":7,\"tid\":%d,\"ts\":%d,\"dur\":5}\n", (i > 1 ? "," : "["), i, 10 * i
		print "]" }'
}

# Of PyTorch's profiler, with a kernel in each.
many_steps() {
	awk -v n="$1" 'function span(cat, name, pid, tid, ts, dur, args) {
		printf "%s{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"args\":{%s}}\n",
			(spans++ ? "," : "{\"schemaVersion\":1,\"traceEvents\":["), cat, name, pid, tid, ts, dur, args
	}
	BEGIN { for (i = 1; i <= n; i++) {
		span("user_annotation", "ProfilerStep#" i, 7, 7, 1000 * i, 990)
		span("cuda_runtime", "cudaLaunchKernel", 7, 7, 1000 * i + 10, 10, "\"correlation\":" i)
		span("kernel", "gemm", 0, 3, 1000 * i + 30, 600, "\"device\":0,\"stream\":3,\"correlation\":" i) }
		print "]}" }'
}
