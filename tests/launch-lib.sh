# shellcheck shell=bash
# Writes Android app launches as ftrace text:
#
#     { launch cold com.example.notes 'io 30'; launch hot org.demo.maps 'sleep 100'; } | android >trace

# launch cold|warm|hot PACKAGE [STEP]...: the steps of a usual launch, with these in performResume.
# Without them a cold launch takes 50 ms, a warm one 17 ms and a hot one 7 ms.
launch() {
	echo "launch $1 $2"
	[[ $1 != cold ]] || printf '%s\n' 'in ActivityThreadMain' 'run 5' out 'in bindApplication' 'run 20' out
	[[ $1 == hot ]] || printf '%s\n' 'in activityStart' 'run 10' out
	printf '%s\n' 'in activityResume' 'run 5' 'in performResume' "${@:3}" out out shown
}

# android [old]: turns the steps on its input into a trace. With "old" it lacks Android 13's markers.
# The first launch starts at 1 s, and each later one at the next whole second. Apps have the pids 501,
# 502 and so on. All but the first two steps are the main thread's.
#
#   launch TYPE PACKAGE  a cold app gets its thread after 10 ms, and any other is woken after 2 ms
#   shown                the launch ends
#   in NAME, out         a slice starts, or ends
#   run MS, runnable MS, io MS, blocked MS
#   sleep MS             until a timer fires
#   wait MS              for the app's thread "worker", which runs
#   lock MS              for a monitor that the worker holds in Cache.fill
#   binder MS            for system_server, which runs in the slice "serve"
#   binder-lock MS       the same, but it waits for a monitor that android.anim holds in Windows.place
android() {
	awk -v form="${1:-new}" '
	function event(tid, flags, text) {
		printf "%16s-%-5d (%5s) [%03d] %s %d.%06d: %s\n", tid ? comm[tid] : "<idle>", tid, tid ? pid[tid] : "-----",
			on, flags, now / 1e6, now % 1e6, text
	}
	function say(tid, text) { on = cpu[tid]; event(tid, "....", text) }
	function mark(tid, phase, text) { say(tid, "tracing_mark_write: " phase "|" pid[tid] (text == "" ? "" : "|" text)) }
	function thread(tid, process, name, number) { pid[tid] = process; comm[tid] = name; cpu[tid] = number }
	function change(from, state, to) {
		on = cpu[from + to]
		event(from, "d..2", sprintf("sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120",
			comm[from], from, state, comm[to], to))
	}
	function stop(tid, state) { change(tid, state, 0) }
	function start(tid) { change(0, "R", tid) }
	# A waker of 0 is an interrupt.
	function wake(tid, waker, reason) {
		on = cpu[waker ? waker : tid]
		event(waker, waker ? "d..2" : "d.h2", "sched_waking: comm=" comm[tid] " pid=" tid " prio=120 target_cpu=00" cpu[tid])
		if (reason) event(waker, "d.h2", "sched_blocked_reason: pid=" tid " " reason)
		start(tid)
	}
	function pass() { now += $2 * 1000 }
	function wait_for(tid, holder) { wake(holder, tid); stop(tid, "S"); pass(); wake(tid, holder); stop(holder, "S") }
	function contend(tid, owner, method) {
		mark(tid, "B", "monitor contention with owner " comm[owner] " (7) at void " method "(int)(A.java:1) waiters=0 blocking from int Caller.get()(B.java:2)")
		mark(tid, "B", "Lock contention on a monitor lock (owner tid: " owner ")")
		wait_for(tid, owner)
		mark(tid, "E"); mark(tid, "E")
	}
	function transact(from, to, is_reply) {
		say(from, sprintf("binder_transaction: transaction=%d dest_node=1 dest_proc=%d dest_thread=%d reply=%d flags=0x10 code=0x1",
			++transactions, pid[to], is_reply ? to : 0, is_reply))
		wake(to, from); stop(from, "S")
		say(to, "binder_transaction_received: transaction=" transactions)
	}
	BEGIN {
		print "# tracer: nop"
		comm[0] = "swapper"; apps = 500
		thread(SYSTEM = 100, 100, "system_server", 0); thread(SERVER = 101, 100, "binder:100_1", 2); thread(ANIM = 102, 100, "android.anim", 3)
		start(SYSTEM)
	}
	$1 == "launch" {
		package = $3
		if ($2 == "cold" || !(package in app)) app[package] = ++apps
		thread(main = app[package], main, substr(package, length(package) > 15 ? length(package) - 14 : 1), 1)
		thread(worker = main + 1000, main, "worker", 4)
		now = int(now / 1e6 + 1) * 1e6
		if ($2 != "cold") { wake(main, 0); stop(main, "S") }
		if (form != "old") mark(SYSTEM, "S", "launchingActivity#" ++launches "|0")
		mark(SYSTEM, "S", "launching: " package "|0")
		if ($2 == "cold") { mark(SYSTEM, "B", "Start proc: " package); mark(SYSTEM, "E") }
		now += $2 == "cold" ? 10000 : 2000
		if ($2 == "cold") say(SYSTEM, "task_newtask: pid=" main " comm=main clone_flags=0 oom_score_adj=0")
		wake(main, SYSTEM)
	}
	$1 == "shown" {
		if (form != "old") { mark(SYSTEM, "F", "launchingActivity#" launches "|0"); mark(SYSTEM, "I", "launchingActivity#" launches ":completed:" package) }
		mark(SYSTEM, "F", "launching: " package "|0")
		stop(main, "S")
	}
	$1 == "in" { mark(main, "B", substr($0, 4)) }
	$1 == "out" { mark(main, "E") }
	$1 == "run" { pass() }
	$1 == "runnable" { stop(main, "R"); pass(); start(main) }
	$1 == "io" { stop(main, "D"); pass(); wake(main, 0, "iowait=1 caller=filemap_fault") }
	$1 == "blocked" { stop(main, "D"); pass(); wake(main, 0, "iowait=0 caller=down_read") }
	$1 == "sleep" { stop(main, "S"); pass(); wake(main, 0) }
	$1 == "wait" { wait_for(main, worker) }
	$1 == "lock" { contend(main, worker, "Cache.fill") }
	$1 ~ /^binder/ {
		transact(main, SERVER, 0); mark(SERVER, "B", "serve")
		if ($1 == "binder") pass(); else contend(SERVER, ANIM, "Windows.place")
		mark(SERVER, "E"); transact(SERVER, main, 1)
	}'
}
