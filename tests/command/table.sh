# shellcheck shell=bash

summary() {
	cat <<-'EOF'
		{"cat":"app","depth":0,"count":2,"dur_sum":4000000,"dur_min":1,"dur_max":3999999,"dur_mean":2000000,"self_time_sum":1000000}
		{"cat":"POSIX","depth":1,"count":12000,"dur_sum":3000000,"dur_min":0.5,"dur_max":900,"dur_mean":250,"dur_std":3,"self_time_sum":3000000,"size_sum":1572864}
	EOF
}

# shown FIELD VALUE...: the cells of a column with these values, on one line.
shown() {
	printf "{\"$1\":%s}\n" "${@:2}" | tc-table --format markdown | sed '1,2d; s/^| //; s/ |$//' | paste -sd '|'
}

# sorted VALUES OPTION...
sorted() {
	tr ' ' '\n' <<<"$1" | sed 's/.*/{"x":&}/' | tc-table --format ndjson --sort x "${@:2}" | sed 's/^{"x"://; s/}$//' | paste -sd ' '
}

# nodes UNIT NAME DEPTH SELF TOTAL ...
nodes() {
	printf "{\"kind\":\"node\",\"stack\":[],\"name\":\"%s\",\"depth\":%s,\"self\":%s,\"total\":%s,\"unit\":\"$1\"}\n" "${@:2}"
}

test_a_summary_fits_its_terminal_and_says_what_is_missing() {
	summary >in
	on_terminal 80 'tc-table --sort self_time_sum in' | is \
		'cat    depth   count  dur_sum  self_time_sum   share             size_sum' \
		'POSIX      1  12,000   3.00 s         3.00 s   75.0% ███████▌    1.50 MiB' \
		'app        0       2   4.00 s         1.00 s   25.0% ██▌                -' \
		'No room for dur_{min,max,mean,std}; choose with tc-table --fields.'
}

test_a_field_that_is_wholly_left_out_is_named_once() {
	summary | tc-table --width 40 | tail -n 2 | is 'No room for dur_* size_sum; choose with' 'tc-table --fields.'
}

test_off_a_terminal_nothing_is_left_out() {
	summary | tc-table | head -n 1 | tr -s ' ' |
		is 'cat depth count dur_sum dur_min dur_max dur_mean dur_std self_time_sum share size_sum'
}

test_no_line_is_ever_too_wide() {
	local width
	summary | sed 's/POSIX/a-very-long-name-for-any-category-to-have/' >in
	nodes us root 0 1 9 a-very-long-name-for-any-function 1 1 8 deep 500 7 7 >tree
	for width in 1 2 3 7 12 20 33 50 79; do
		{ tc-table --width $width in && tc-table --width $width tree; } >shown
		jq -R "select(length > $width)" shown | is
		(($(wc -l <shown) >= 6))
	done
}

test_values_have_their_units() {
	shown dur_sum_max 0 0.25 999.6 '"1500"' 126564016 -2000 | is '0|250 ns|1.00 ms|1.50 ms|127 s|-2.00 ms'
	shown queue_time_p99.9 12 | is '12.0 us'
	shown size_mean 0 4096 117265568800 | is '0 B|4.00 KiB|109 GiB'
	shown bandwidth_wall 1048576 | is '1.00 MiB/s'
	shown ops 1234.5 | is '1,235/s'
	shown count 9007199254740993 1e30 | is '9,007,199,254,740,993|1e30'
	shown count_mean 2.3456 0.00001234 | is '2.35|1.23e-05'
	shown dur_frac_job 0.256 0.00001 | is '25.6%|&lt;0.1%'
	shown ts 1700000000000000 1700000000001000 -1000 | is '1700000000.000 s|1700000000.001 s|-0.001 s'
	shown ts_std 5 | is '5.00 us'
	shown pid 123456 | is 123456
	shown delta 1500 | is 1500
	shown args.wait_time 1500 | is 1500
	shown size '"4KiB-16KiB"' | is 4KiB-16KiB
}

test_keys_are_never_rounded() {
	printf '{"size":%s,"count":1}\n' 4096 4097 | tc-table --fields size | is size 4096 4097
}

test_wide_and_combining_characters_line_up_in_any_locale() {
	printf '{"a":"%s","b":1}\n' 日本語 'e\u0301' 😀 >in
	LC_ALL=C tc-table in | is 'a       b' '日本語  1' $'e\xcc\x81       1' '😀      1'
	LC_ALL=C.UTF-8 tc-table in | cmp - <(LC_ALL=POSIX tc-table in)
	echo '{"name":"日本語日本語日本語"}' | tc-table --width 10 | is name '日本語…語'
}

test_long_text_loses_its_middle_or_its_remark() {
	printf '{"name":"%s"}\n' a_function_with_a_long_name /data/train/images/0001.npz 'write  (via flush and more)' |
		tc-table --width 16 | is name 'a_function…_name' '/da…ges/0001.npz' 'write  (via flu…'
}

test_control_characters_are_spelt_out() {
	printf '%s\n' '{"a\u001b":"\u001b[2J\n\u009b\u202e"}' >in
	tc-table in | is 'a\x1b' '\x1b[2J\n\u009b\u202e'
	on_terminal 80 'tc-table --format csv in' | is 'a\x1b' '\x1b[2J\n\u009b\u202e'
}

test_colour_needs_a_willing_terminal() {
	summary >in
	on_terminal 80 'env -u NO_COLOR tc-table in' | has $'\e\\[1mcat'
	on_terminal 80 'tc-table in' | lacks $'\e'
	on_terminal 80 'env -u NO_COLOR TERM=dumb tc-table in' | lacks $'\e'
	env -u NO_COLOR TERM=xterm tc-table in | lacks $'\e'
}

test_nodes_make_a_tree() {
	nodes nanoseconds main 0 1000 4000 work 1 0 3000 read 2 3000 3000 idle 0 1000 1000 | tc-table | is \
		'   self    total   share             name' \
		'1.00 us  4.00 us   80.0% ████████    main' \
		'      0  3.00 us   60.0% ██████        work' \
		'3.00 us  3.00 us   60.0% ██████          read' \
		'1.00 us  1.00 us   20.0% ██          idle'
	nodes bytes main 0 2048 2048 | tc-table | is '    self     total  name' '2.00 KiB  2.00 KiB  main'
	nodes cycles main 0 2048 2048 | tc-table | is ' self  total  name' '2,048  2,048  main' 'Unit: cycles.'
}

test_a_node_too_deep_to_indent_shows_its_depth() {
	nodes us top 0 1 1 deep 1000000000 1 1 | tc-table --fields name --width 40 | tail -n 1 | is '                    [1000000000] deep'
}

test_shares_are_of_all_rows_even_those_past_the_limit() {
	printf '{"name":"%s","self":%s,"total":%s,"unit":"us"}\n' a 3 3 b 1 4 | tc-table --limit 1 | is \
		'name     self   share               total' 'a     3.00 us   75.0% ███████▌    3.00 us' '1 of 2 rows.'
}

test_sorting_is_exact_and_stable() {
	sorted '9007199254740992 9007199254740993 1e30 -1 "20" 3' | is '1e30 9007199254740993 9007199254740992 "20" 3 -1'
	sorted '1700000000000000.001 1700000000000000.002' | is '1700000000000000.002 1700000000000000.001'
	sorted 'null "b" 1.0 "a" 1 2' | is '2 1.0 1 "a" "b" null'
	sorted 'null "b" 1.0 "a" 1 2' --reverse | is '1.0 1 2 "b" "a" null'
	sorted '1 2' --limit 0 | is ''
}

test_a_limit_bounds_memory() {
	seq -f '{"x":%.0f,"padding":"................................................"}' 600000 |
		within_memory 24 tc-table --sort x --limit 2 --format csv --fields x | is x 600000 599999
}

test_csv_is_exact_and_keeps_text_as_text() {
	printf '%s\n' '{"a":"x,\"y\"\nz","dur":1700000000000000.001}' '{"a":"=1+1","b":[1,"2"],"dur":-5}' \
		'{"a":" @x","b":"-5"}' '{"a":"","b":true,"dur":null}' | tc-table --format csv |
		is a,b,dur '"x,""y""' 'z",,1700000000000000.001' "'=1+1,\"[1,\"\"2\"\"]\",-5" "' @x,-5," '"",true,'
	printf '{"a":%s}\n' 1 null | tc-table --format csv | is a 1 '""'
}

test_markdown_keeps_text_as_text() {
	printf '%s\n' '{"a_b":"<b>|*x* [l](u) _y_ &amp; \\\n","dur":2000}' | tc-table --format markdown |
		is '| a_b | dur |' '| --- | ---: |' '| &lt;b&gt;\|\*x\* \[l\](u) \_y\_ &amp;amp; \\\\n | 2.00 ms |'
}

test_fields_reach_into_objects() {
	printf '%s\n' '{"kind":"async","n":1.50,"args":{"e":2}}' '{"n":null}' >in
	tc-table --fields args.e,n,n --format ndjson in | is '{"kind":"async","args.e":2,"n":1.50}' '{"n":null}'
	tc-table --fields args.e,args --sort n --format csv in | is args.e,args '2,"{""e"":2}"' ,
	tc-table --fields args.e,n in | is 'args.e     n' '     2  1.50' '     -     -'
}

test_a_field_that_no_record_has_is_an_error() {
	summary | fails 1 "field 'dur'; the fields are: cat, depth, count" tc-table --sort dur
	is <stdout
	summary | fails 1 "field 'name'" tc-table --fields cat,name --format ndjson
	tail -n 1 stdout | row kind | is tc-error
	quietly tc-table --sort dur --fields name </dev/null | is
	seq -f '{"f%g":1}' 1001 | fails 1 'over 1000 fields' tc-table
	fails 2 'needs --sort' tc-table --reverse
}

test_a_failure_past_the_limit_still_fails() {
	printf '%s\n' '{"a":1}' '{"a":2}' '{"kind":"tc-error","tool":"t","message":"m"}' >in
	fails 1 'because t failed' tc-table --limit 1 --format csv in
	is <stdout
	fails 1 'because t failed' tc-table --limit 1 --format ndjson in
	row a kind <stdout | is '1 null' 'null tc-error'
}

findings() {
	cat <<-'EOF'
		{"kind":"finding","rule":"small-io","cost":2500000,"share":0.625,"count":9000,"file":"/data/part#","message":"9,000 reads of under 1 MiB took 2.50 s, most of them on /data/part#.","advice":"Read more at a time.","command":"tc-dft-parse traces | tc-groupby --keys size:bin"}
		{"kind":"finding","rule":"straggler","cost":400000,"share":0.1,"count":1,"rank":1024,"message":"Rank 1024 is \u001b[1mslow."}
	EOF
}

test_findings_have_their_sentences_under_their_rows() {
	local width
	findings | tc-table --width 60 | is \
		'rule         cost  share  count  file         rank' \
		'small-io   2.50 s  62.5%  9,000  /data/part#     -' \
		'  9,000 reads of under 1 MiB took 2.50 s, most of them on' \
		'  /data/part#.' \
		'  Read more at a time.' \
		'straggler  400 ms  10.0%      1  -            1024' \
		'  Rank 1024 is \x1b[1mslow.' \
		'For the commands: tc-table --fields command --width 0.'
	findings | tc-table | has 'time\.  +tc-dft-parse traces \| tc-groupby --keys size:bin$'
	for width in 1 2 3 9 30; do
		findings | tc-table --width $width | jq -R "select(length > $width)" | is
	done
}

test_the_newer_fields_have_their_units() {
	shown wall_time 1500 | is '1.50 ms'
	shown window.dur_sum 1500 | is '1.50 ms'
	shown cost_sum 2e6 | is '2.00 s'
	shown share_max 0.5 | is '50.0%'
}

# 40 MB of records, one of them longer than a batch, and a field that only the last has.
many_rows() {
	awk 'BEGIN { text = sprintf("%0400d", 0); while (length(long) < 300000) long = long text
		for (i = 1; i <= 100000; i++) print "{\"n\":" i ",\"text\":\"x" (i == 70000 ? long : text) "\"}"
		print "{\"late\":\"a,b\",\"n\":0}" }'
}

test_rows_wait_in_a_file_and_come_back_whole() {
	many_rows >rows
	within_memory 40 tc-table --format csv rows >out
	sed -n '1p;$p' out | is 'late,n,text' '"a,b",0,'
	sed '1d;$d' out | sed -E 's/^,([0-9]+),(.*)/{"n":\1,"text":"\2"}/' | cmp - <(sed '$d' rows)
	tc-table --fields n,late rows | sed -n '2p;$p' | is '     1  -' '     0  a,b'
}

test_sorted_rows_stay_within_the_memory() {
	many_rows >rows
	within_memory 24 tc-table --memory 4M --sort n --reverse --format csv --fields n,text rows | cut -d, -f1 | cmp - <(echo n && seq 0 100000)
	printf '{"x":%s}\n' -1e9 '"b"' 0 -0.0 null '"abcdefghj"' 2 '"abcdefghi"' -1 0.0 '"é"' | tc-table --sort x --format csv |
		is x 2 0 -0.0 0.0 -1 -1e9 abcdefghi abcdefghj b é '""'
}

test_only_many_rows_need_a_temporary_file() {
	many_rows >rows
	TMPDIR=missing tc-table --format csv --fields n --limit 2 rows | is n 1 2
	TMPDIR=missing fails 1 'cannot spill to missing' tc-table rows
}

test_a_name_is_one_column_however_it_is_spelt() {
	printf '%s\n' '{"ab":1,"a_name_of_16_byt":2,"":3}' '{"a\u0062":4,"a_name_of_16_by":5,"a_name_of_16_byt":6}' |
		tc-table --format csv | is 'ab,a_name_of_16_by,a_name_of_16_byt,""' '1,,2,3' '4,5,6,'
}
