# shellcheck shell=bash

# samples 'a;b 5'...
samples() {
	printf '%s\n' "$@" | tc-stack-parse
}

folded() {
	tc-flametree --format folded "$@"
}

# spans NAME TS DUR ...
spans() {
	printf '{"name":"%s","ts":%s,"dur":%s}\n' "$@"
}

example() {
	samples 'a;b 5' 'a;c 3' 'a;d 3' 'a;e 1' 'f 2'
}

calls() {
	spans main 0 100 read 10 20 copy 12 0.5 read 40 30 idle 200 0 | tc-hierarchy
}

test_nodes_come_parents_first_and_by_name() {
	samples 'b 1' 'a;z 2' 'a;B 0.5' 'a 4' 'a;z 1' 'nothing 0' | quietly tc-flametree | is \
		'{"kind":"node","stack":["a"],"name":"a","depth":0,"self":4,"total":7.5,"unit":"samples"}' \
		'{"kind":"node","stack":["a","B"],"name":"B","depth":1,"self":0.5,"total":0.5,"unit":"samples"}' \
		'{"kind":"node","stack":["a","z"],"name":"z","depth":1,"self":3,"total":3,"unit":"samples"}' \
		'{"kind":"node","stack":["b"],"name":"b","depth":0,"self":1,"total":1,"unit":"samples"}'
}

test_the_cut_keeps_ties_and_the_total() {
	example | folded --max-nodes 3 | is 'a;b 5' 'a;c 3' 'a;d 3' 'a;other 1' 'other 2'
	example | folded --max-nodes 2 | is 'a;b 5' 'a;other 7' 'other 2'
	example | folded --max-nodes 6 | is 'a;b 5' 'a;c 3' 'a;d 3' 'a;e 1' 'f 2'
	samples 'a;other;x 50' 'a;b 40' 'a;c 1' | folded --max-nodes 4 | is 'a;b 40' 'a;other 1' 'a;other;x 50'
}

test_selection_comes_before_the_cut() {
	samples 'a 8' 'a;b 2' 'ab 1' 'c;a 9' >s
	folded --call-site a s | is 'a 8' 'a;b 2'
	folded --call-site a --call-site b --max-nodes 2 s | is 'a;b 2'
	quietly folded --call-site b s | is
	folded --focus '^a$' s | is 'a 8' 'a;b 2' 'c;a 9'
	folded --focus b --focus c --hide '^a$' s | is 'ab 1' 'b 2' 'c 9'
	folded --hide a s | is '(hidden) 9' 'b 2' 'c 9'
	folded --invert s | is 'a 8' 'a;c 9' 'ab 1' 'b;a 2'
	printf 'main;f1 5\nmain;read 7\n' | tc-stack-parse | folded --focus '\d' | is 'main;f1 5'
	fails 2 "--focus '\(': " tc-flametree --focus '(' s
}

test_top_counts_recursion_once_and_ignores_the_cut() {
	samples 'a;x 3' 'a;lock 2' 'b;y 1' 'b;lock;lock 2' >s
	tc-flametree --top --max-nodes 1 s | row name self total | is 'lock 4 4' 'x 3 3' 'y 1 1' 'a 0 5' 'b 0 3'
	tc-flametree --top --focus y s | row name total | is 'y 1' 'b 1'
	fails 2 'no folded form' folded --top s
}

test_weights_are_exact() {
	samples 'a 9223372036854775807' 'a 9223372036854775807' 'b 0.1' 'b 0.2' 'c 5' 'c -7' | folded |
		is 'a 18446744073709551614' 'b 0.3' 'c -2'
	samples 'a 9e27' 'b 9e27' | fails 1 'stdin:2: the weights add up' tc-flametree
}

test_names_are_compared_as_text() {
	printf '%s\n' '{"stack":["é",1,null],"value":1}' '{"stack": [ "\u00e9" , "1", "(unnamed)" ],"value":"2"}' \
		'{"stack":["a;b\nc\""],"value":1}' | folded | is 'a:b c" 1' 'é;1;(unnamed) 3'
}

test_spans_weigh_their_self_time() {
	calls | quietly tc-flametree | row name self total calls unit |
		is 'idle 0 0 1 us' 'main 50 100 1 us' 'read 49.5 50 2 us' 'copy 0.5 0.5 1 us'
	calls | tc-flametree --invert --focus copy | row name total calls | is 'copy 0.5 1' 'read 0.5 1' 'main 0.5 1'
}

test_random_spans_give_one_tree_in_every_order() {
	awk 'function next_below(n) { seed = seed * 16807 % 2147483647; return seed % n }
	BEGIN { seed = 7; for (i = 0; i < 6000; i++)
		printf "{\"name\":\"f%d\",\"tid\":%d,\"ts\":%d,\"dur\":%d}\n", next_below(4), next_below(20), next_below(3000), 2 ^ next_below(10) - 1 }' |
		tc-hierarchy >nested
	tc-flametree nested >tree
	tc-selftime nested | tc-flametree | cmp - tree
	tc-selftime --stack nested | sort >sorted
	tc-flametree sorted | cmp - tree
	jq -rs 'group_by(.stack)[] | "\(.[0].stack) \(map(.self_time) | add) \(length)"' sorted | cmp - <(row stack self calls <tree)
	split -n l/3 sorted part.
	for part in part.*; do tc-flametree "$part"; done | quietly tc-flametree | cmp - tree
}

test_spans_without_their_ancestors_are_refused() {
	calls | grep -v main | fails 1 'stdin:1: .*parent \(.*tc-selftime --stack' tc-flametree
	calls | tc-selftime | grep -v read | fails 1 'stdin:2: .*tc-selftime --stack' tc-flametree
	calls | tc-selftime | grep copy | fails 1 'tc-selftime --stack' tc-flametree
	calls | tc-selftime | tac | fails 1 'tc-selftime --stack' tc-flametree
	row kind <stdout | is tc-error
	calls | tc-selftime --stack | grep copy | folded | is 'main;read;copy 0.5'
	spans a 0 1 | fails 1 'run tc-hierarchy' tc-flametree
}

test_records_without_a_call_path() {
	quietly tc-flametree </dev/null | is
	{ echo '{"kind":"event","ts":1}' && echo '{"kind":"async","ts":1,"dur":9}'; } >pathless
	samples 'a 1' | cat pathless - | quietly folded | is 'a 1'
	tc-flametree pathless 2>err | is
	has 'the tree is empty' <err
	{ echo '{"kind":"aggregate","ts":1,"dur":9,"count":2}' && samples 'a;b 1' ' 5'; } | folded 2>err | is 'a;b 1'
	has 'left out aggregates.*: 1$' <err
	has 'empty stack: 1$' <err
	echo '{"cat":"x","count":1}' | fails 1 'the fields are: cat, count' tc-flametree
}

test_bad_records_are_named() {
	{ samples 'a 1' && calls; } | fails 1 "stdin:2: .*unit is 'us'.*'samples'" tc-flametree
	echo '{"kind":"sample","stack":"a;b","value":1}' | fails 1 '"stack" must be an array' tc-flametree
	echo '{"kind":"sample","stack":["a"]}' | fails 1 '"value" is missing' tc-flametree
}

test_filtered_nodes_get_a_warning() {
	example | tc-flametree | grep -v '"b"' | tc-flametree 2>err | row total | sed -n 1p | is 7
	has 'some nodes are missing' <err
}

test_deep_stacks_end_in_other() {
	awk 'BEGIN { for (i = 1; i <= 200000; i++) printf "{\"name\":\"f\",\"event_id\":%d,\"parent_id\":%s,\"ts\":0,\"dur\":9}\n", i, (i > 1 ? i - 1 : "null") }' >deep
	(ulimit -s 256 && tc-selftime deep | tc-flametree) 2>err | tail -n 1 | row name depth self | is 'other 2048 9'
	has 'more than 2048 deep' <err
	quietly folded --max-depth 2 deep | is 'f;f;other 9'
	quietly folded --max-depth 2 --invert --focus none deep | is
	quietly folded --max-depth 0 deep >line
	tc-stack-parse line | quietly folded --invert | cmp - line
	tc-flametree --top deep | row name total calls | is 'f 9 200000'
}

test_memory_follows_the_paths_and_not_the_spans() {
	awk 'BEGIN { for (i = 2; i < 600000; i += 2)
		printf "{\"name\":\"c\",\"event_id\":%d,\"parent_id\":%d,\"ts\":0,\"dur\":1,\"self_time\":1}\n" \
			"{\"name\":\"b\",\"event_id\":%d,\"parent_id\":1,\"ts\":0,\"dur\":1,\"self_time\":0}\n", i + 1, i, i
		print "{\"name\":\"a\",\"event_id\":1,\"ts\":0,\"dur\":299999,\"self_time\":0}" }' |
		within_memory 16 tc-flametree --format folded | is 'a;b;c 299999'
}

test_a_terminal_gets_the_heaviest_first() {
	samples 'a;b 1' 'a;c 2' 'z 9' >s
	on_terminal 80 'tc-flametree s' | tail -n +2 | grep -ow '[abcz]' | is z a c b
	on_terminal 80 'tc-flametree --top s' | sed -n 2p | has '\bz\b'
	on_terminal 80 'tc-flametree --format ndjson s' | row name | is a b c z
}

test_a_tall_tree_is_cut_to_the_terminal() {
	seq 300 | sed 's/.*/start;libc;init;main;f& &/' | tc-stack-parse >s
	on_terminal 100 'tc-flametree s' >screen
	(($(wc -l <screen) < 50))
	sed -n 2p screen | has ' 100.0% .* start$'
	sed -n 3p screen | has ' main \(\+2 callers\)$'
	sed -n 4p screen | has 'f300$'
	tail -n 1 screen | has "^$((302 - $(grep -c 'f[0-9]' screen))) more call paths"
	on_terminal 100 'tc-flametree --max-nodes 0 s' | grep -c 'f[0-9]' | is 300
}

test_families_merge_frames_that_differ_in_their_numbers() {
	printf '{"kind":"sample","stack":[%s],"value":1}\n' '"t-1","step_1"' '"t-22","\u0073tep_20"' '"t-3","stop"' |
		tc-flametree --family --call-site 't-#' --format folded | is 't-#;step_# 2' 't-#;stop 1'
	printf '{"name":"%s","ts":%s,"dur":5}\n' epoch1 0 epoch2 10 | tc-hierarchy | tc-flametree --family | row name total calls | is 'epoch# 10 2'
}

test_odd_names_survive_folding() {
	for name in '"#"' '"# a"' '"\ufeffa"' '"a 1"' '"{closure}"' '"[unknown]"' '"7z"' '"BZh"' '"a 1 cycles:"' '"\"q\""'; do
		for stack in "[$name]" "[$name,$name]"; do
			echo "{\"stack\":$stack,\"value\":5}" | tc-flametree --format folded | quietly tc-stack-parse --strict |
				jq --argjson stack "$stack" '.stack == $stack and .value == 5' | is true
		done
	done
	printf '{"stack":[%s],"value":1}\n' '""' '"h\u0000\u0002x"' | tc-flametree --format folded | tc-stack-parse | row stack | is '["(unnamed)"]' '["h  x"]'
}
