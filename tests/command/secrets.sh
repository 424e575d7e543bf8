# shellcheck shell=bash
# What a trace holds may be secret, and results are made to be passed on.

# named TEXT...: what the parser makes of spans with these names, which are JSON already.
named() {
	printf '{"name":"%s","cat":"c","ph":"X","pid":1,"tid":1,"ts":1,"dur":1}\n' "$@" | tc-dft-parse | row name
}

test_a_url_loses_its_password_and_its_query() {
	named 'https://bob:pw@h/r.git' 'GET http://h:80/a?key=k&b=c done' 'f (https://h/a.js?k:1:2)' \
		'https://token@h' 'pg://u:p@s?s@h/d' 's3a://id:ab/cd@bucket/x' 'https:\/\/u:pw@h\/a?k\u0026b\nnext' \
		'/w/https:/u:pw@h/r' 'http://proxy/ftp://u:pw@h/x?k' '{\"u\":\"http://h?k\\\\\"}' 'pg://u:p?w@h/d?k' |
		is 'https://***@h/r.git' 'GET http://h:80/a?*** done' 'f (https://h/a.js?***)' \
			'https://***@h' 'pg://***@?***' 's3a://***@bucket/x' 'https://***@h/a?***' next \
			'/w/https:/***@h/r' 'http://proxy/ftp://***@h/x?***' '{"u":"http://h?***"}' 'pg://***@?***'
}

test_text_that_only_resembles_a_secret_stays() {
	local names=('ssh://git@h/r' 'https://h:8080/@scope/x' 'http://[::1]:80/a@b' 'C:/a?b' 'a@1.0::I/x?' 'is it? http://h/a'
		'/bin:/sbin:/opt/a@2' 'https://***@h/a?***')
	named "${names[@]}" | is "${names[@]}"
}

test_no_parser_passes_on_the_secrets_of_a_url() {
	local url='https://bob:hunter2@h/a?hunter2'
	mkdir job
	printf '{"name":"read","cat":"POSIX","ph":"X","pid":1,"tid":1,"ts":1,"dur":1,"args":{"fname":"%s","x":["%s"]}}\n' "$url" "$url" >job/a.pfw
	echo "7 1.000100 openat(AT_FDCWD</w>, \"$url\", O_RDONLY) = -1 ENOENT (No such file or directory) <0.000010>" >job/b.strace
	echo "main;get $url 5" >job/c.folded
	printf ' t-7 [000] .... 1.00%s: tracing_mark_write: %s\n' 0000 "B|7|$url" 1000 'E|7' >job/d.ftrace
	{ tc-dft-parse job/a.pfw && tc-strace-parse job/b.strace && tc-stack-parse job/c.folded && tc-ftrace-parse job/d.ftrace; } >records
	grep -c '@h/a' records | is 5
	tc-analyse job >said 2>&1
	{ grep -r hunter2 records said tc-out || true; } | is
}

test_no_warning_quotes_a_line() {
	mkdir job
	printf '7 1.00000%s\n' '1 getpid() = 7 <0.000001>' '2 write(1, "hunter2' '3 getpid() = 7 <0.000001>' '4 hunter2' >job/a.strace
	printf '7 1.000005 write(1, "hunter2' >>job/a.strace
	printf '%s\n' '# tracer: nop' ' t-7 [000] .... 1.000000: tracing_mark_write: C|7|n|1' hunter2 'tracing_mark_write hunter2' >job/b.ftrace
	printf '{"name":"a","cat":"c","ph":"X","pid":1,"tid":1,"ts":%s,"dur":1}\n' 1 '"hunter2"' >job/c.pfw
	tc-analyse --salvage '*' job >said 2>&1
	row source <tc-out/warnings.ndjson | uniq | grep . | is a.strace b.ftrace c.pfw
	{ grep -r hunter2 said tc-out || true; } | is
}

small_job() {
	umask 022
	mkdir job
	"$PROJECT/scripts/bench/generate-pfw" 50 >job/a.pfw
}

open_to_others() {
	find "$@" -maxdepth 1 -perm /077
}

test_the_results_of_a_private_trace_are_private() {
	small_job
	echo note >job/note
	chmod 600 job/note
	tc-analyse -q job 2>/dev/null
	stat -c %a tc-out/report.html | is 644
	chmod 600 job/a.pfw
	tc-analyse -q job 2>/dev/null
	open_to_others tc-out/* | is
	stat -c %a tc-out/.tc | is 700
	tc-analyse -q -d new job/a.pfw
	tc-analyse --keys cat -o keyed job/a.pfw
	tc-dft-parse job/a.pfw -o records
	tc-dft-parse job/a.pfw | tc-hierarchy | tc-groupby -o sum
	tc-sqlite db records
	open_to_others new keyed records sum db | is
	chmod 640 job/a.pfw
	tc-dft-parse job/a.pfw -o shared
	stat -c %a shared | is 640
	chmod 644 job/a.pfw
	chmod 700 job
	tc-analyse -q -d closed job 2>/dev/null
	open_to_others closed | is
}

test_a_result_keeps_the_mode_that_its_owner_gave_it() {
	small_job
	tc-analyse -q job
	chmod 600 tc-out/report.html
	tc-analyse -q --force job
	stat -c %a tc-out/report.html tc-out/io.ndjson | is 600 644
	chmod 600 job/a.pfw
	tc-analyse -q job
	chmod 644 tc-out/report.html
	tc-analyse -q --force job
	stat -c %a tc-out/report.html tc-out/io.ndjson | is 644 600
}
