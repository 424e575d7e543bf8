# shellcheck shell=bash

# kept EXPRESSION VALUE...: of records with these values in x, the values kept, on one line.
kept() {
	printf '{"x":%s}\n' "${@:2}" | tc-where "$1" | sed 's/^{"x"://; s/}$//' | paste -sd ' '
}

# refused EXPRESSION REGEX
refused() {
	fails 2 "$2" tc-where "$1" </dev/null
}

test_every_sample_expression_keeps_the_record_meant_for_it() {
	local file count=0
	cat >in <<-'EOF'
		{"name":"pread64","cat":"POSIX","op":"read","file":"/d/a.npz","tid":7,"ts":1700000000000000.001,"dur":1001,"self_time":1,"size":4096,"change":-0.2,"stack":["main","f"],"args":{"epoch":0,"a b":"éé\n\""}}
		{"name":"pread64","cat":"POSIX","op":"read","file":"/proc/x.so.1","tid":1000,"ts":1700000000000000,"dur":1001,"size":4095,"stack":["main"],"parent_id":1,"unfinished":false}
	EOF
	for file in "$FIXTURES"/expressions/*; do
		quietly tc-where "$(<"$file")" in | is "$(head -n 1 in)"
		count=$((count + 1))
	done
	((count >= 7))
}

test_numbers_compare_exactly_quoted_or_not() {
	kept 'x > 9007199254740992' 9007199254740992 9007199254740993 '"9007199254740993"' 1e400 -1e400 |
		is '9007199254740993 "9007199254740993" 1e400'
	kept 'x == 1.50' 1.5 15e-1 '"1.500"' 1.5000000000000000000000000000000000000000001 | is '1.5 15e-1 "1.500"'
	kept 'x <= -0' 0 0.0 1e-400 -1 | is '0 0.0 -1'
	kept 'x == "7"' 7 '"7"' '"7.0"' | is '7 "7"'
}

test_units() {
	kept 'x == 1.5ms' 1500 1.5 | is 1500
	kept 'x in (250ns, 2s, 1min, -1us)' 0.25 2000000 60000000 -1 250 | is '0.25 2000000 60000000 -1'
	kept 'x in (4KiB, 1.5M, 10%)' 4096 4000 1572864 0.1 10 | is '4096 1572864 0.1'
	refused 'size > 1ms' 'column 8: expected a size'
	refused 'self_time_sum > 1MiB' 'column 17: expected a time'
	refused 'x > 1m' 'minutes or MiB'
}

test_a_time_follows_the_unit_of_a_node() {
	printf '{"total":%s,"unit":"%s"}\n' 2000 us 2000 nanoseconds 2000000 nanoseconds 2 milliseconds |
		tc-where 'total == 2ms' | row total unit | is '2000 us' '2000000 nanoseconds' '2 milliseconds'
}

test_and_binds_tighter_than_or_and_not_tighter_still() {
	kept 'x == 1 or x > 1 and x < 3' 0 1 2 3 | is '1 2'
	kept '(x == 0 or x > 1) and x > 2' 0 1 2 3 | is 3
	kept 'not x == 1 and x < 3' 0 1 2 3 | is '0 2'
	kept 'not (not x != 1)' 0 1 | is 0
}

test_text_is_compared_as_it_reads_not_as_it_is_escaped() {
	kept 'x == "é/"' '"\u00e9\/"' '"é/"' '"e/"' | is '"\u00e9\/" "é/"'
	kept "x == 'a\\n'" '"a\\n"' '"a\n"' | is '"a\\n"'
	kept 'x < "b"' '"a"' '"b"' '"B"' | is '"a" "B"'
}

test_patterns() {
	local names=('"read"' '"pread"' '"reads"' '"a.b"' '"axb"' '"é"' '"READ"' 12)
	kept 'x ~ "read"' "${names[@]}" | is '"read" "pread" "reads"'
	kept 'x ~ "^read"' "${names[@]}" | is '"read" "reads"'
	kept 'x ~ "read$"' "${names[@]}" | is '"read" "pread"'
	kept 'x ~ "^read$"' "${names[@]}" | is '"read"'
	kept 'x ~* "^read$"' "${names[@]}" | is '"read" "READ"'
	kept 'x ~ "a\.b" or x ~ "^[0-9]{2}$"' "${names[@]}" | is '"a.b" 12'
	LC_ALL=C kept 'x ~ "^.$"' "${names[@]}" | is '"é"'
	kept 'x ~ "b+$"' '"a\u0000b"' '"b\u0000a"' | is '"a\u0000b"'
}

test_a_pattern_is_still_right_once_its_memo_has_been_emptied() {
	seq -f '{"x":"some long name that fills the memo %g"}' 150000 >in
	within_memory 48 tc-where 'x ~ "[05]$"' in | wc -l | is 30000
}

test_patterns_are_posix_where_perl_would_differ() {
	kept "x ~ '^[a\\]$'" '"\\"' '"a"' '"]"' | is '"\\" "a"'
	kept 'x ~ "^[]a-c-]$"' '"]"' '"b"' '"-"' '"d"' | is '"]" "b" "-"'
	kept 'x ~ "^ab+?c$"' '"ac"' '"abbc"' '"abd"' | is '"ac" "abbc"'
	kept 'x ~ "^a*+a$"' '"aa"' '"b"' | is '"aa"'
	kept 'x ~ "^a{,2}{2}$"' '""' '"aaaa"' '"aaaaa"' | is '"" "aaaa"'
	kept 'x ~ "\<read\>"' '"a read"' '"pread"' '"reads"' '"éread"' | is '"a read"'
	kept 'x ~ "^a.b$"' '"a\nb"' '"a.b\n"' | is '"a\nb"'
	kept 'x ~ "^\a)[[.-.][=b=]]"' '"a)-"' '"a)b"' '"a)."' | is '"a)-" "a)b"'
	kept 'x ~* "^[[:upper:]]é+$"' '"aÉé"' '"1é"' | is '"aÉé"'
	kept 'x ~ "[[:punct:]]"' '"→"' '"+"' '"é"' | is '"→" "+"'
	kept 'x ~ "(^|/)([*(]?a|b+)*.*?c$"' '"/*abc"' '"d"' | is '"/*abc"'
}

test_patterns_have_digits_and_back_references() {
	kept 'x ~ "^\D\d+$"' '"f12"' '"fd"' '"12"' '"f٣"' | is '"f12"'
	kept 'x ~ "^(a|b)\10$"' '"aa0"' '"ab0"' | is '"aa0"'
}

test_bad_patterns_are_refused() {
	refused 'x ~ "*.txt"' 'column 5: bad pattern: there is nothing before'
	refused 'x ~ "a{b}"' 'a plain brace is'
	refused "x ~ 'a\\'" 'ends in a backslash'
	refused 'x ~ "a\u0000"' 'holds a NUL'
	refused 'x ~ "((a{200}){200}){200}"' 'too large'
	refused "x ~ '$(printf '(%.0s' {1..101})'" 'nested too deeply'
	refused 'x ~ "[a"' 'missing terminating \]'
	refused 'x ~ "(a"' 'missing closing parenthesis'
}

test_patterns_that_explode_under_backtracking_get_their_answer() {
	local pattern
	printf '{"n":1,"x":"%0100000d-"}\n{"n":2,"x":"%0100000d-01"}\n' 0 0 >in
	for pattern in '0.*[12]' '0+[12]' '(0+)+[12]' '(0|00)*[12]' '(0*)*\<0{1,}[12]'; do
		(ulimit -t 20 && tc-where "x ~ '$pattern'" in) | row n | is 2
	done
}

test_a_match_that_gives_up_is_an_error() {
	printf '{"x":"%0100000d"}\n' 0 >in
	fails 1 'in:1: "x": the pattern takes too much work' tc-where 'x !~ "0{2000}[12]"' in
	row kind <stdout | is tc-error
	fails 1 'too much work' tc-where 'x ~ "(0*)*\1[12]"' in
}

test_a_name_decides_whether_a_time_or_a_size_fits() {
	echo '{"x_timeout":5}' | tc-where 'x_timeout < 4KiB' | row x_timeout | is 5
	refused 'cost > 4KiB' 'expected a time'
	refused 'wall_time_max > 4KiB' 'expected a time'
	refused 'size_sum > 4ms' 'expected a size'
}

test_an_array_passes_if_any_element_does() {
	kept 'x == "b"' '["a","b"]' '["a"]' '[]' '[["b"]]' | is '["a","b"] [["b"]]'
	kept 'x > 2' '[1, 3]' '[1,2]' | is '[1, 3]'
	kept 'x !~ "b"' '["a","b"]' '["a"]' '[]' | is '["a"] []'
}

test_a_missing_field_fails_every_test_but_the_negated() {
	kept 'x < 1 or x >= 1 or x == "" or x ~ ""' null 0 | is 0
	kept 'x != 1' null 1 2 | is 'null 2'
	kept 'has x' null false 0 | is 'false 0'
	kept 'x' null false 0 true | is '0 true'
	kept 'x == null' null false | is null
}

test_fields_compare_with_fields() {
	printf '{"a":%s,"b":%s}\n' 9 10 '"9"' '"10"' '"b"' '"a"' 1 null | tc-where 'a < b' | row a | is 9 9
}

test_a_span_answers_to_its_kind() {
	printf '%s\n' '{"ts":1,"dur":1}' '{"kind":"async","ts":2,"dur":1}' '{"ts":3}' >in
	tc-where 'kind == "span"' in | row ts | is 1
	tc-where 'not kind' in | row ts | is 1 3
}

test_it_warns_of_fields_that_it_never_saw_or_could_not_order() {
	echo '{"cat":"POSIX","args":{"fd":3}}' >in
	tc-where 'cta == "x"' in 2>&1 | is "tc-where: warning: no record has the field 'cta'; the fields are: cat, args, args.fd"
	tc-where 'cat == POSIX' in 2>&1 | has "'POSIX' \(text needs quotes\)"
	tc-where 'cat > 1' in 2>&1 | has "'cat' is not always a number"
	quietly tc-where --quiet 'cta == "x"' in | is
	quietly tc-where 'cta == "x"' </dev/null | is
}

test_a_syntax_error_points_at_its_column() {
	refused 'é == "é" and dur >> 1' 'column 19'
	is 'tc-where: column 19: expected a number, text in quotes or a field; see tc-where --help' \
		'  é == "é" and dur >> 1' '                    ^' <stderr
	row kind <stdout | is tc-error
	refused '' "column 1: expected a field's name"
	refused 'a == "b' 'column 6: this quote is never closed'
	refused '(a > 1' "column 7: expected 'and', 'or' or '\)'"
	refused 'a > 1 ms' "column 7: expected 'and', 'or' or the end"
	refused 'a > 1parsec' 'column 5: expected a number such as'
	refused 'a b' 'column 3: expected one of'
	refused 'a in (1,)' 'column 9'
	refused 'a < null' 'null goes with'
	refused "$(seq -f 'f%g' -s ' or ' 130)" 'too many different fields'
}

test_nesting_is_bounded_and_length_is_not() {
	kept "$(printf '(%.0s' {1..100})x$(printf ')%.0s' {1..100})" 1 null | is 1
	refused "$(printf '(%.0s' {1..101})x" 'column 101: .*limit of 100'
	kept "$(printf '!%.0s' {1..50001})x" 1 null | is null
	kept "$(seq -f 'x=%g' -s '||' 10000)" 0 10000 | is 10000
}

test_list_fields_names_what_the_expression_reads() {
	tc-where --list-fields 'has args.epoch and (self_time != dur or name ~ "size")' | sort | is args.epoch dur name self_time
}
