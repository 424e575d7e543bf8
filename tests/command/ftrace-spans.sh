# shellcheck shell=bash
# What tc-ftrace-parse pairs into spans: atrace markers, system calls and function_graph.
TRACES=$FIXTURES/ftrace

# trace 'TID MICROSECOND BODY'...: event lines; a body with a | is a marker.
trace() {
	printf '%s\n' "$@" | awk '!/^[0-9]+ [0-9]+ / { print; next } {
		body = $0; sub(/^[0-9]+ [0-9]+ /, "", body)
		printf "t-%d [000] ..... 0.%06d: %s%s\n", $1, $2, body ~ /\||^E$/ ? "tracing_mark_write: " : "", body }'
}

spans() {
	tc-ftrace-parse --strict --only spans "$@" 2>err
}

# calls LINE...: function_graph's calls, nested.
calls() {
	printf '%s\n' "$@" | spans | tc-hierarchy 2>crossings
	is <crossings
}

test_slices_nest_on_their_thread() {
	trace '1 1 B|9|outer' '2 2 B||other' '1 3 B|9|a|b' '1 5 E' '1 6 B|9|' '1 7 E|9|x' '2 8 E|9' '1 9 E|9' | spans |
		jq -c '[.name, .cat, .pid, .tid, .ts, .dur]' |
		is '["a|b","atrace",9,1,3,2]' '["","atrace",9,1,6,1]' '["other","atrace",null,2,2,6]' '["outer","atrace",9,1,1,8]'
	is <err
}

test_the_idle_task_is_another_on_each_cpu() {
	printf '<idle>-0 [00%s] d.h1. 0.00000%s: tracing_mark_write: %s\n' 0 1 'B|0|a' 1 2 'B|0|b' 0 3 E 1 7 E | spans |
		row name cpu dur | is 'a 0 2' 'b 1 5'
}

test_a_slice_with_one_end_or_a_backward_one_is_counted() {
	trace '1 1 E' '1 5 B|1|back' '1 2 E' '1 6 B|1|open' '1 7 S|1|open|0' | spans | is
	has 'no span for 3 slices or calls' <err
	has 'backwards: no span for 1 pair ' <err
}

test_nothing_pairs_across_a_loss_or_between_files() {
	trace '1 1 B|1|a' '1 2 S|1|s|0' '1 3 sys_read(fd: 1)' >before
	trace '1 4 sys_read -> 0x1' '1 5 F|1|s|0' '1 6 E' '1 7 B|1|whole' '1 8 E' >after
	cat before after | spans | row name | is read s a whole
	{ cat before && echo 'CPU:1 [LOST 2 EVENTS]' && cat after; } | spans | row name | is whole
	{ cat before && echo '# tracer: nop' && cat after; } | spans | row name | is whole
	spans before after | row name source | is 'whole after'
}

test_async_slices_pair_by_key_across_threads() {
	spans "$TRACES/markers.txt" | row kind name tid dur args |
		is 'async fetch 1 5 {"track":"net","cookie":7}' 'async upload 1 14 {"track":"net","cookie":8}' 'async net 1 33 {"cookie":7}'
	trace '1 1 S|1|launch|0' '1 5 S|1|launch|0' '1 6 S|1|b|0' '2 7 F|1|launch|0' '2 9 F|1|b|0' | spans | row name ts dur |
		is 'launch 5 2' 'b 6 3'
}

test_memory_does_not_grow_with_async_cookies() {
	awk 'BEGIN { line = "a-1 [000] %d.0: 0: %s|1|%0200d|%d\n"; printf line, 0, "S", 1, 0
		for (i = 1; i <= 150000; i++) { printf line, i, "S", 0, i; printf line, i, "F", 0, i }
		printf line, 200000, "F", 1, 0 }' | within_memory 24 tc-ftrace-parse --only spans --fields dur | uniq -c |
		awk '{ print $1, $2 }' | is '150000 {"kind":"async","dur":0}' '1 {"kind":"async","dur":200000000000}'
}

test_slices_keep_their_nesting_when_times_tie() {
	awk 'BEGIN { srand(7); for (i = depth = 0; i < 4000 || depth; i++) {
		now += rand() < 0.4
		opens = i < 4000 && (!depth || rand() < 0.47)
		printf "a-1 [000] 1.%06d: 0: %s\n", now, opens ? "B|1|" depth : "E"
		depth += opens ? 1 : -1 } }' >trace
	spans trace | quietly tc-hierarchy | quietly tc-selftime | jq -s 'map(select(.name == "\(.depth)")) | length' | is "$(grep -c B trace)"
	trace '1 1 B|1|a' '1 1 B|1|empty' '1 1 E' '1 1 B|1|b' '1 3 E' '1 9 E' | spans | row name ts dur | is 'empty 1 0' 'b 1 2' 'a 1 8'
}

test_system_calls() {
	trace '1 1 sys_exit: NR 1 = 2' '1 2 sys_enter: NR 17 (4, 0)' '1 3 sys_pread64(fd: 4, count: 1000)' '2 4 sys_fsync(fd: a)' \
		'1 6 sys_exit: NR 17 = 512' '1 7 sys_pread64 -> 0x200' '2 8 sys_fsync -> 0x0' \
		'1 10 sys_read(fd: 1)' '1 11 sys_enter: NR 0 (1)' '1 12 sys_read -> 0xfffffffffffffff5' '1 13 sys_exit: NR 0 = -11' \
		'1 20 sys_enter: NR 15 (0)' '1 21 sys_exit: NR -1 = 0' '1 30 sys_enter: NR 3 (0)' '1 31 sys_exit: NR 4 = 0' | spans |
		row name cat ts dur op size args |
		is 'pread64 syscall 2 4 read 512 {"fd":4,"count":4096,"ret":512}' 'fsync syscall 4 4 sync null {"fd":10,"ret":0}' \
			'read syscall 10 2 read null {"fd":1,"ret":-11}' 'syscall_15 syscall 20 1 null null {"ret":0}'
}

test_a_system_call_has_the_op_that_other_parsers_give_it() {
	for name in sendfile64 splice fcntl mmap recvfrom futex; do
		trace "1 1 sys_$name(fd: 3)" "1 2 sys_$name -> 0x10" | spans | row op size file
	done | is 'write 16 null' 'read 16 null' 'metadata null null' 'other null null' 'read 16 socket:[]' 'null null null'
}

test_a_write_that_carries_a_marker_gives_no_span() {
	trace '1 1 sys_write(fd: 3)' '1 2 B|7|a' '1 3 sys_write -> 0x5' '1 4 sys_ioctl(fd: 4)' '1 5 C|7|driver|1' '1 6 sys_ioctl -> 0x0' \
		'1 7 sys_enter: NR 1 (3)' '1 8 E' '1 9 sys_exit: NR 1 = 1' '1 10 sys_write(fd: 1)' '1 11 sys_write -> 0x5' | spans |
		quietly tc-hierarchy | row name depth | is 'a 0' 'ioctl 1' 'write 0'
}

test_every_choice_of_graph_columns() {
	local time cpu task flags mark pad
	for time in '' '  129.169918 |  '; do for cpu in '' ' 3) '; do for task in '' ' a-1 |b-294   | '; do
		for flags in '' ' d..1. | '; do for mark in '' '# 1016.386 us |  '; do
			pad=${mark:+'              |  '}
			calls "$time$cpu$task$flags"{"${pad}f.isra.0() {","${mark/1016/   2}  g [ext4]();","$mark}"} | row name depth tid >got
			[[ $task ]] || sed -i s/null/294/ got
			is 'f.isra.0 0 294' 'g [ext4] 1 294' <got
		done; done
	done; done; done
}

test_calls_lie_end_to_end_without_times() {
	calls ' 0)   1.5 us |  a();' ' 0)          |  b() {' ' 0)   1 us   |    c();' ' 0)   2.25 us |    d();' ' 0)   3.2 us |  }' \
		' 0)          |  e() {' ' 0)   4 us   |    f();' ' 0)   4 us   |  }' | row name cat ts dur depth |
		is 'a kernel 0 1.5 0' 'b kernel 1.5 3.25 0' 'c kernel 1.5 1 1' 'd kernel 2.5 2.25 1' 'e kernel 4.75 4 0' 'f kernel 4.75 4 1'
}

test_coarse_times_move_calls_and_do_not_stretch_them() {
	calls '0.000010 | 0)          |  a() {' '0.000011 | 0) 0.1 us |    b();' '0.000011 | 0) 0.2 us |    c();' '0.000011 | 0) 0.5 us |  }' \
		'0.000020 | 0) 1 us |  d();' | row name ts dur depth | is 'a 10 0.5 0' 'b 10.2 0.1 1' 'c 10.3 0.2 1' 'd 20 1 0'
}

test_calls_without_durations_still_nest() {
	calls 'a() {' '  b() {' '    c();' '  }' '  d();' '}' | row name depth | is 'a 0' 'b 1' 'c 2' 'd 1'
	has 'no durations' <err
	calls '1.000010 |  a() {' '1.000011 |    b();' '1.000015 |  }' | row name dur | is 'a 5' 'b 0'
}

test_graph_arguments_comments_and_interrupt_marks() {
	calls ' 0)         |  f(a=1, p=0xff) { /* <-caller+0x12/0x160 */' ' 0)   ==========> |' ' 0) 1 us |    g(); /* = 0x10 */' ' 0)   <========== |' \
		' 0) 1 us |    h(); /* <-f+0x1/0x2 ret=-22 */' ' 0) 5 us |  } /* f ret=0x0 */' | row name args |
		is 'f {"a":1,"p":"0xff","caller":"caller+0x12/0x160","ret":0}' 'g {"ret":16}' 'h {"caller":"f+0x1/0x2","ret":-22}'
}

test_comments_in_a_graph_are_events() {
	printf '%s\n' '1.000001 | 0)  a-7  |     |  /* '{'B|7|x | y */','sched_waking: comm=b pid=2 prio=1 target_cpu=000 */',two} 'lines */' \
		'1.000003 | 0)  a-7  |     |  /* E|7 */' ' 0)  a-7  |     |  /* B|7|untimed */' | quietly tc-ftrace-parse | jq -c '[.name, .ts, .body]' |
		is '["tracing_mark_write",1000001,"B|7|x | y"]' '["sched_waking",1000001,"comm=b pid=2 prio=1 target_cpu=000"]' \
			'["tracing_mark_write",1000001,"two\nlines"]' '["tracing_mark_write",1000003,"E|7"]' '["x | y",1000001,null]' \
			'["tracing_mark_write",null,"B|7|untimed"]'
}

test_task_changes_name_the_tasks_that_move_between_cpus() {
	local rule=' ------------------------------------------'
	calls ' 0)      |  a() {' ' 1) 1 us |  b();' "$rule" ' 0)  one-1  =>  <idle>-0 ' "$rule" '' ' 0) 1 us |  c();' \
		"$rule" ' 1)  t => 2-2  =>  one-1 ' "$rule" '' ' 1) 1 us |    d();' ' 1) 9 us |  } /* a */' | row comm tid name depth | sort |
		is '<idle> 0 c 0' 'one 1 a 0' 'one 1 d 1' 't => 2 2 b 0'
}

test_tasks_that_are_never_named_stay_apart() {
	calls ' 0)      |  a() {' ' 1)      |  b() {' ' 0) 1 us |    c();' ' 1) 1 us |    d();' ' 0) 2 us |  }' ' 1) 3 us |  }' |
		row tid name depth | is 'null a 0' 'null c 1' '-2 b 0' '-2 d 1'
}

test_a_task_named_too_late_keeps_its_open_calls() {
	{
		echo ' 0)      |  long() {'
		awk 'BEGIN { for (i = 0; i < 18000; i++) printf " 0) 1 us |    f(); %1000s\n", "" }'
		printf '%s\n' ' 0)  a-1  =>  b-2 ' ' 0)  b-2  =>  a-1 ' ' 0) 20000 us |  }' ' 0) 1 us |  next();'
	} >trace
	spans trace | tc-hierarchy | row tid name dur depth | uniq | is 'null long 20000 0' 'null f 1 1' '1 next 1 0'
}

test_an_exit_without_an_entry_holds_what_came_before() {
	calls '0.000100 | 0) 1 us |      a();' '0.000102 | 0) 50 us |    } /* b */' '0.000103 | 0) 1 us |    c();' '0.000110 | 0) 90 us |  }' \
		'0.000120 | 0)       |  open() {' | row name ts dur depth | is '(unknown) 20 90 0' 'b 52 50 1' 'a 100 1 2' 'c 103 1 1'
	has 'no span for 1 slice or call' <err
	calls ' 0)  |  a() {' ' 0) 1 us |    b();' 'CPU:0 [LOST 9 EVENTS]' ' 0) 1 us |    c();' ' 0) 9 us |  } /* a */' | row name depth | is 'b 0' 'c 0'
}

test_an_interrupt_at_the_edge_of_a_call_counts_once() {
	calls ' 0)  |  a() {' ' 0)  |    b() {' ' 0) 10 us |    irq();' ' 0) 1 us |      c();' ' 0) 13 us |    } /* b */' ' 0) 14 us |  }' |
		row name dur depth | is 'a 14 0' 'irq 10 1' 'b 3 1' 'c 1 2'
	calls '0.000001 | 0)  |  a() {' '0.000007 | 0) 5 us |      irq();' '0.000012 | 0)  |    b() {' '0.000013 | 0) 11 us |    }' '0.000014 | 0) 13 us |  }' |
		row name ts dur depth | is 'a 1 13 0' 'b 2 11 1' 'irq 7 5 2'
	spans "$TRACES/graph-timed.txt" | tc-hierarchy | row name dur | has '^kmem_cache_alloc 471.725$'
}

test_trace_cmd_prints_graphs_as_events() {
	printf 'a-7 [000] 1.00000%s\n' '1: funcgraph_entry:               |  f() {' '2: funcgraph_entry:  + 11.000 us  |    g();' \
		'9: funcgraph_exit:   + 15.000 us  |  }' | quietly tc-ftrace-parse | row kind name tid ts dur |
		is 'null g 7 1000002 11' 'null f 7 1000001 15'
}

# Random trees of calls far shorter than the clock's step, each named for its depth and duration.
test_random_graphs_keep_depths_and_durations() {
	awk 'function line(ts, dur, depth, text) {
			return sprintf("1.%06d | 0) a-1 | %s |  %*s%s\n", ts / 1000, dur ? sprintf("%.3f us", dur / 1000) : "", 2 * depth, "", text) }
		function call(depth,   start, inner, name) {
			start = now
			while (depth < 5 && rand() < 0.55) { now += int(rand() * 3) * 40; inner = inner call(depth + 1) }
			now += inner && rand() < 0.3 ? 0 : 1 + int(rand() * 400)
			name = "f_" depth "_" now - start
			if (!inner) return line(start, now - start, depth, name "();")
			return line(start, 0, depth, name "() {") inner line(now, now - start, depth, "}") }
		BEGIN { srand(3); for (i = 0; i < 400; i++) printf "%s", call(0) }' >timed
	cut -d '|' -f 2- timed >untimed
	local file
	for file in timed untimed; do
		spans "$file" | quietly tc-hierarchy | jq -s 'map(select(.name == "f_\(.depth)_\(.dur * 1000 | round)")) | length' | is "$(grep -c '(' timed)"
	done
}

test_very_deep_and_very_long_calls() {
	awk 'BEGIN { for (i = 0; i < 1500; i++) printf "0) a-1 | |  %*sf() {\n", 2 * i, ""
		while (i--) printf "0) a-1 | 1 us |  %*s}\n", 2 * i, "" }' | spans | tc-hierarchy | tail -n 1 | row depth dur | is '1499 1'
	awk 'BEGIN { print "0) a-1 | |  root() {"; for (i = 0; i < 500000; i++) print "0) a-1 | 1 us |    f();"; print "0) a-1 | 7 us |  }" }' |
		within_memory 24 tc-ftrace-parse | tail -n 1 | row name ts dur | is 'root 0 500000'
	printf '0) a-1 | 4000000000000000 us |  f();\n%.0s' 1 2 3 | fails 1 'stdin:3: .*292 years' tc-ftrace-parse
}
