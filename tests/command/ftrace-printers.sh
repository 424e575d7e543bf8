# shellcheck shell=bash
# The same events as other kernels, trace options and programs print them.

# lines BODY...: an event of one task for each, a microsecond apart.
lines() {
	printf '%s\n' "$@" | awk '{ printf "app-10 [001] ..... 5.%06d: %s\n", NR, $0 }'
}

parsed() {
	lines "$@" | quietly tc-ftrace-parse --strict
}

test_a_32_bit_error_is_negative() {
	parsed 'sys_read(fd: 3, buf: be8f10, count: 400)' 'sys_read -> 0xfffffff2' | tc-where 'has dur' | row size args.ret | is 'null -14'
}

test_linux_6_19_prints_paths_and_c_numbers() {
	parsed 'sys_openat(dfd: 10, filename: 4096 "/a, b: c", flags: O_RDWR|O_CREAT, mode: 0600)' 'sys_openat -> 0x3' |
		tc-where 'has dur' | row file args.dfd args.mode | is '/a, b: c 10 384'
}

test_inodes_are_hex_in_every_page_cache_event() {
	parsed 'mm_filemap_fault: dev=8:1 ino=20 ofs=0' 'mm_filemap_map_pages: dev=8:1 ino=ff ofs=0-8191' | row args.ino | is 32 255
}

test_func_args() {
	parsed 'vfs_write(file=0xffff88, count=0x10) <-ksys_write' | row name args.parent args.count | is 'vfs_write ksys_write 0x10'
}

test_a_buffer_s_name_is_not_the_task_s() {
	printf '%s\n' 'net:          two words-7     [000]     1.000001: cpu_idle:   state=1 cpu_id=0' \
		'          a: b c-8     [000]     1.000002: cpu_idle:   state=1 cpu_id=0' |
		quietly tc-ftrace-parse | row buffer comm tid | is 'net two words 7' 'null a: b c 8'
}

test_traceconv_s_spellings() {
	parsed 'print: B|10|draw' 'print: E|10' | tc-where 'has dur' | row name dur | is 'draw 1'
	parsed 'sched_blocked_reason: pid=5 io_wait=1 caller=f' | row args.iowait | is 1
	parsed 'block_rq_complete: dev=8388608 sector=8 nr_sector=8 rwbs=W cmd= error=-28' | row args.dev args.error | is '8,0 -28'
}

test_the_option_fields_gives_the_same_args() {
	parsed 'sched_waking: comm=db pid=0x1f (31) prio=0x78 (120) target_cpu=0x1 (1)' | row args.comm args.pid args.prio | is 'db 31 120'
	lines 'print: buf=' >t
	fails 1 'options/fields' tc-ftrace-parse t
}

test_the_option_verbose_is_refused_by_name() {
	echo '            bash    1501   0 0 00000000 00000000 [0002a1f3] 0.001ms (+0.002ms): cpu_idle: state=1 cpu_id=0' >t
	fails 1 't:1: .*options/verbose' tc-ftrace-parse t
}

test_slices_of_no_length_nest_without_moving_anything() {
	printf 'app-10 [001] .... 0.00000%s: tracing_mark_write: %s\n' 1 'B|10|a' 5 'B|10|in' 5 'E|10' 5 'E|10' 5 'B|10|between' 5 'E|10' \
		5 'B|10|b' 5 'B|10|first' 5 'E|10' 9 'E|10' | tc-ftrace-parse --only spans | tc-hierarchy | row name ts dur depth |
		is 'a 1 4 0' 'in 5 0 1' 'between 5 0 0' 'b 5 4 0' 'first 5 0 1'
}

test_systrace_s_lists_name_processes() {
	local block='<script class="trace-data" type="application/text">'
	{
		printf '%s\n' '<html>' "$block" 'PROCESS DUMP' 'USER PID PPID VSZ RSS WCHAN PC S NAME COMM' \
			'u0_a1 9 1 100 10 epoll 0 S com.example.app example.app' 'USER PID TID CMD' 'u0_a1 9 10 app' '</script>' "$block" '# tracer: nop'
		lines 'tracing_mark_write: B|9|draw' 'tracing_mark_write: E|9'
		echo '</script>'
	} >t.html
	lines 'cpu_idle: state=1 cpu_id=1' >plain.txt
	quietly tc-ftrace-parse t.html plain.txt | row pid process | uniq -c | is '      3 9 com.example.app' '      1 null null'
}
