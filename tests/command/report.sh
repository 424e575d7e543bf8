# shellcheck shell=bash
# shellcheck source=tests/analysis-lib.sh
. "$PROJECT/tests/analysis-lib.sh"

# The page of the folder `traces`, without its markup.
page() {
	tc-analyse --quiet --dir out "$@" traces
	sed 's/<[^>]*>/ /g; s/  */ /g; s/^ //; s/ $//' out/report.html
}

test_the_page_shows_the_figures() {
	mkdir traces
	spans n1 1 step app 0 3000000 >traces/a.pfw
	spans n1 2 step app 0 1000000 >traces/b.pfw
	spans n1 3 step app 0 1500000 >traces/c.pfw
	printf '{"name":"%s","cat":"POSIX","pid":1,"tid":%s,"ts":%s,"dur":250000,"ph":"X","args":{"hostname":"n1","fname":"/d/x%s","ret":%s}}\n' \
		read 8 0 1 1048576 read 9 0 2 1048576 write 9 1000000 2 524288 >>traces/a.pfw
	page >text
	has '^app 5.50 s 88.0% 3$' <text
	has '^step app 5.50 s 88.0% 3 1.83 s 3.00 s 3.00 s$' <text
	has '^/d/x# 2 POSIX 750 ms 100.0% 3 2.50 MiB$' <text
	has '^POSIX read 500 ms 66.7% 2 2.00 MiB 250 ms 4.00 MiB/s 8.00 MiB/s$' <text
	has '^app 3 1.00 s 1.50 s 3.00 s 2.00 a.pfw n1, pid 1$' <text
	has '^at 1.20 s&#10;POSIX: 0.500&#10;app: 2$' <text
	has 'peak 8.00 MiB/s' <text
	tc-report --format text out | sed -n 1,6p | tr -s ' ' | cut -d' ' -f1-4 |
		is 'Wall time 3.00 s' 'Processes 3 on 1' 'Traced time 6.25 s' 'I/O 12.0% of the' 'Read 2.00 MiB in' 'Written 512 KiB in'
}

test_text_stays_text_and_the_page_is_one_file() {
	mkdir traces
	for i in {1..40}; do
		spans '' "$i" "f$((i * 7 % 41))" app 0 $((i * 7 % 41))
	done >traces/a.pfw
	spans '<host>' 99 '</script><img src=x>\"a\\&' '<cat>' 0 50 >'traces/<b>.pfw'
	page --title '<u>' >text
	lacks '<(img|host|cat|u)[ >]|<b>\.pfw|(src|href)="[^#]' <out/report.html
	has '&lt;/script&gt;&lt;img src=x&gt;&quot;a\\&amp;' <text
	has 'class="tc-flame"' <out/report.html
	sed -n 's/^\(f[0-9]*\) app .*/\1/p' text | is f{40..27}
	has '^And 26 more, with 40.3% in all: see functions.ndjson' <text
}

test_a_long_call_is_spread_over_its_time_on_any_scale() {
	mkdir traces
	echo '{"name":"write","cat":"POSIX","pid":1,"tid":1,"ts":0,"dur":120000000,"ph":"X","args":{"ret":12000}}' >traces/a.pfw
	for bucket in 100ms 1m 1min; do
		page --bucket $bucket | has 'peak 100 B/s'
	done
}

test_profiles_and_results_of_only_the_first_summaries() {
	mkdir traces
	printf 'main;work 9\nmain 1\n' >traces/a.folded
	page | has '^work .*90.0%'
	rm out/{job,timeline,findings,evidence}.ndjson
	tc-report out | has 'tc-analyse'
	fails 1 'layers.ndjson' tc-report traces
	fails 1 'No space left' sh -c 'tc-report out >/dev/full'
}
