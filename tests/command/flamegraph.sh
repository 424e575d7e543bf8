# shellcheck shell=bash

# tree 'a;b 5'...
tree() {
	printf '%s\n' "$@" | tc-stack-parse | tc-flametree
}

# frame NAME PATH: the text at that XPath within the first frame of that name in graph.svg.
frame() {
	sed 's/ xmlns="[^"]*"//' graph.svg | xmllint --xpath "string(//g[starts-with(title, '$1"$'\n'"')]/$2)" -
}

box() {
	echo "$(frame "$1" rect/@x) $(frame "$1" rect/@width) $(frame "$1" rect/@y)"
}

test_frames_lie_on_their_parents() {
	tree 'a 2' 'a;b 5' 'a;c 2' 'd 1' >nodes
	quietly tc-flamegraph --width 1020 nodes >graph.svg
	for name in all a b c d; do box $name; done |
		is '10.00 1000.00 98' '10.00 900.00 80' '10.00 500.00 62' '510.00 200.00 62' '910.00 100.00 80'
	frame a title | is a 'total 9 samples (90.00%)' 'self 2 samples (20.00%)'
	tc-flamegraph --width 1020 --icicle nodes >graph.svg
	box b | is '10.00 500.00 98'
}

test_times_and_sizes_have_units() {
	echo 'a 1500' | tc-stack-parse --unit us | tc-flametree | tc-flamegraph | has '^total 1.50? ms'
	echo 'a 1500' | tc-stack-parse --unit nanoseconds | tc-flametree | tc-flamegraph | has '^total 1.50? (us|µs)'
	echo 'a 2048' | tc-stack-parse --unit bytes | tc-flametree | tc-flamegraph | has '^total 2(.00)? KiB'
}

test_a_colour_depends_on_the_name_alone() {
	tree 'a;b 1' | tc-flamegraph >graph.svg
	colour=$(frame b rect/@fill)
	[[ $(frame a rect/@fill) != "$colour" ]]
	tree 'x;y;b 7' 'z 1' | tc-flamegraph >graph.svg
	frame b rect/@fill | is "$colour"
}

test_labels_are_shortened_between_characters() {
	tree 'ééééééééééé 5' '日本語日本語 5' 'fits 5' 'none 1' 'rest 84' | tc-flamegraph >graph.svg
	for name in ééééééééééé 日本語日本語 fits none; do echo "[$(frame $name text)]"; done | is '[éééééé…]' '[日本語…]' '[fits]' '[]'
}

test_text_stays_text() {
	printf '%s\n' '{"stack":["<script>&]]>\"\u0001\n\uffff"],"value":1,"unit":"<u>"}' | tc-flametree |
		tc-flamegraph --title $'</svg>\xff' >graph.svg
	xmllint --xpath 'count(//*[local-name() = "script" or local-name() = "u"])' graph.svg | is 1
	xmllint --xpath 'string(//*[@class = "tc-title"])' graph.svg | is '</svg>\xff'
	frame '<script>&]]>"\x01\n�' text | is '<script>&]]>"\x01\n�'
}

test_slivers_are_counted_unless_all_are_drawn() {
	tree 'a 100000' 'b;c 1' >nodes
	tc-flamegraph nodes >graph.svg
	has 'too narrow to draw: 2<' <graph.svg
	lacks '<title>b' <graph.svg
	tc-flamegraph --all nodes | has '<title>c'
}

test_frames_that_are_not_drawn_are_kept_for_the_search() {
	tree 'a 99998' 'b;<c> 2' | tc-flamegraph >graph.svg
	frame a @data-narrow | is '1 0 2e-05,2 1 2e-05'
	xmllint --xpath 'normalize-space(//*[@class = "tc-narrow"])' graph.svg | is 'b <c>'
	lacks 'data-partial=' <graph.svg
	tree 'a 9' 'b 8' 'c 7' 'd 6' 'e 5' 'f 4' | tc-flamegraph --max-frames 1 >graph.svg
	xmllint --xpath 'normalize-space(//*[@data-partial])' graph.svg | is 'b c d e'
}

test_a_small_amount_has_its_unit_and_no_exponent() {
	echo '{"kind":"node","stack":["a"],"self":2.8e-5,"total":2.8e-5,"unit":"joules"}' >nodes
	tc-flamegraph nodes | has '^total 0.000028 joules'
	sed s/joules/seconds/ nodes | tc-flamegraph | has '^total 28(.0)? (us|µs)'
}

test_a_diff_is_coloured_by_change() {
	printf '{"kind":"node","stack":["%s"],"self":%s,"total":%s,"self_old":%s,"total_old":%s}\n' \
		gone 0 0 3 3 grew 8 8 6 6 new 1 1 0 0 same 5 5 5 5 shrank 1 1 4 4 | tc-flamegraph >graph.svg
	for name in new grew same shrank; do echo "$(frame $name rect/@fill)."; done | is '#fa645a.' '#f0a5a0.' '#e6e6e6.' '#6ca9f7.'
	frame grew title | has '^total 8 \(53.33%\), was 6 \(\+33.3%\)$'
	has '15 in all, was 18 .* vanished, so not drawn: 3<' <graph.svg
}

test_a_diff_is_coloured_by_its_metric() {
	echo '{"kind":"node","stack":["a"],"self":2,"total":9,"self_old":2,"total_old":1,"old":2,"new":2}' | tc-flamegraph >graph.svg
	frame a rect/@fill | is '#e6e6e6'
}

test_nothing_to_draw() {
	quietly tc-flamegraph </dev/null | is
	echo '{"kind":"node","stack":["a"],"self":0,"total":0}' | tc-flamegraph >graph.svg
	frame all title | has '^total 0 \(0.00%\)'
}

test_what_is_no_tree_is_refused() {
	echo 'a 1' | tc-stack-parse | fails 1 'stdin:1: .*not a node; run tc-flametree' tc-flamegraph
	tree 'a;b 1' 'c;d 1' | sed 3d | fails 1 'stdin:3: .*parent is missing' tc-flamegraph
	is <stdout
	tree 'a;b 1' | sed 2p | fails 1 'stdin:3: .*outweigh their parent' tc-flamegraph
	tree 'a 1' | sed 's/"self":1/"self":"x"/' | fails 1 '"self" must be a number' tc-flamegraph
	tree 'a 1' 'b 1' | sed 2s/samples/us/ | fails 1 "stdin:2: .*unit is 'us'" tc-flamegraph
	fails 2 'width takes 400' tc-flamegraph --width 10
}

test_it_draws_what_tc_diff_writes() {
	tree 'a;b 4' 'a;gone 2' >old
	tree 'a;b 4' 'a;c 5' >new
	tc-diff old new | quietly tc-flamegraph >graph.svg
	frame a title | has '^total 9 samples \(100.00%\), was 6 samples \(\+50.0%\)$'
	for name in b c; do frame $name rect/@fill; done | is '#e6e6e6' '#fa645a'
	has 'not drawn: 2 samples<' <graph.svg
}

test_max_frames_keeps_the_widest_and_no_part_of_a_tie() {
	tree 'a;b 5' 'a;c 2' 'd 2' 'e 1' >nodes
	for most in 0 2 3 4 5; do
		tc-flamegraph --max-frames $most nodes | sed -n 's/.*<title>//p' | xargs
	done | is all 'all a b' 'all a b' 'all a b c d' 'all a b c d e'
	tc-flamegraph --max-frames 3 nodes | has 'too narrow to draw: 3<'
}

test_negative_weights_are_left_out_and_summed_in_the_heading() {
	tree 'main;grow 8' 'main;shrink -2' 'main;shrink;again 1' 'other -5' | tc-flamegraph >got.svg
	has '9 samples in all · negative, so not drawn: 7 samples' <got.svg
	tree 'main;grow 8' 'main;shrink;again 1' | tc-flamegraph | grep -v 'in all' >wanted
	grep -v 'in all' got.svg | cmp - wanted
	tree 'a -1' | tc-flamegraph | has 'negative, so not drawn: 1 '
}
