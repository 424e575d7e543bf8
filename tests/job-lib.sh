# shellcheck shell=bash
# job FOLDER [NAME=VALUE]...: a trace for each rank of an invented simulation. Each step opens a
# file, reads it, closes it, solves, and waits for the others. Times vary by 5%. The settings:
#   ranks, steps, seed     reads, bytes: in each step     read, open, solve: a call's microseconds
#   backward=1: reads go from the file's end to its start
#   slow_rank: solves three times as long     slow_step: reads take ten times as long
job() {
	local settings=(ranks=4 steps=6 seed=1 reads=4 bytes=4194304 read=2000 open=100 solve=50000 slow_rank=-1 slow_step=-1 "${@:2}")
	mkdir -p "$1"
	FOLDER=$1 awk "${settings[@]/#/-v}" '
	function vary(time) { seed = seed * 16807 % 2147483647; return int(time * (0.95 + seed % 1000 / 10000)) }
	function span(name, cat, start, args) {
		printf "{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%d,\"dur\":%d,\"args\":{\"hostname\":\"n%d\"%s}}\n",
			name, cat, 100 + r, 100 + r, start, now[r] - start, r / 2, args >file(r)
	}
	function call(name, cat, time, args,   start) { start = now[r]; now[r] += vary(time); span(name, cat, start, args) }
	function file(rank) { return ENVIRON["FOLDER"] "/rank" rank ".pfw" }
	BEGIN {
		for (r = 0; r < ranks; r++)
			printf "{\"name\":\"PR\",\"cat\":\"dftracer\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"args\":{\"hostname\":\"n%d\",\"name\":\"rank\",\"value\":%d}}\n",
				100 + r, 100 + r, r / 2, r >file(r)
		for (s = 0; s < steps; s++) {
			began = latest
			for (r = 0; r < ranks; r++) {
				on = ",\"fd\":3,\"fname\":\"/in/mesh-" r "-" s ".dat\""
				call("open", "POSIX", open, on ",\"ret\":3")
				for (i = 0; i < reads; i++)
					call("pread", "POSIX", read * (s == slow_step ? 10 : 1), on ",\"ret\":" bytes ",\"offset\":" sprintf("%.0f", bytes * (backward ? reads - i : i)))
				call("close", "POSIX", 20, on)
				call("solve", "compute", solve * (r == slow_rank ? 3 : 1))
				if (now[r] > latest) latest = now[r]
			}
			latest += 10
			for (r = 0; r < ranks; r++) {
				waits = now[r]
				now[r] = latest
				span("MPI_Barrier", "MPI", waits)
				span("step", "app", began)
			}
		}
	}'
}

# nested PID WORD...: one thread's spans, one after another. NAME:MICROSECONDS is a call, and
# NAME@ starts a span that lasts until `end`. A name may start with its layer, as in MPI/MPI_Barrier.
# +MICROSECONDS is untraced time. HOST and RANK are taken from the environment.
nested() {
	tr ' ' '\n' <<<"${*:2}" | awk -v pid="$1" '
	function span(name, start,   cat) {
		cat = name ~ /\// ? substr(name, 1, index(name, "/") - 1) : "app"
		sub(/.*\//, "", name)
		printf "{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",%s,\"ts\":%.0f,\"dur\":%.0f,\"args\":{%s}}\n", name, cat, ids, start, now - start, host
	}
	BEGIN {
		ids = "\"pid\":" pid ",\"tid\":" pid
		host = "\"hostname\":\"" (ENVIRON["HOST"] ? ENVIRON["HOST"] : "n") "\""
		if (ENVIRON["RANK"] != "")
			printf "{\"name\":\"PR\",\"cat\":\"dftracer\",\"ph\":\"M\",%s,\"args\":{%s,\"name\":\"rank\",\"value\":%d}}\n", ids, host, ENVIRON["RANK"]
	}
	/^\+/ { now += $0 }
	/@$/ { names[++depth] = substr($0, 1, length($0) - 1); starts[depth] = now++ }
	/^end$/ { now++; span(names[depth], starts[depth]); depth-- }
	/:/ { split($0, call, ":"); now += call[2]; span(call[1], now - call[2]) }'
}

# again COUNT WORD...: the words, so many times over.
again() {
	awk -v count="$1" -v words="${*:2}" 'BEGIN { while (count--) printf "%s ", words }'
}
