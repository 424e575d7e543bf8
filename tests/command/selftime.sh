# shellcheck shell=bash

# nested ID PARENT TS DUR ...: spans as tc-hierarchy writes them; a root's parent is null.
nested() {
	printf '{"event_id":%s,"parent_id":%s,"ts":%s,"dur":%s}\n' "$@"
}

test_spans_are_written_as_they_close() {
	nested 1 null 0 100 2 1 10 40 3 2 10 0.5 4 1 60 10 5 null 200 1 | quietly tc-selftime |
		row event_id child_time self_time parent_time root_time |
		is '3 0 0.5 40 100' '2 0.5 39.5 100 100' '4 0 10 100 100' '1 50 50 null 100' '5 0 1 null 1'
}

test_children_that_cross_count_once_and_only_inside() {
	nested 1 null 0 20 2 1 2 8 3 1 9 12 | tc-selftime 2>err | row event_id self_time | is '2 8' '3 12' '1 2'
	has 'add up to 2 us more' <err
}

test_its_fields_are_replaced_and_other_records_pass() {
	printf '%s\n' '{"self_time":9,"event_id":1,"ts":0,"dur":2,"parent_time":null,"args":{"self_time":1}}' '{"kind":"x","ts":1,"dur":1}' |
		tc-selftime | is '{"kind":"x","ts":1,"dur":1}' \
		'{"event_id":1,"ts":0,"dur":2,"args":{"self_time":1},"child_time":0,"self_time":2,"root_time":2}'
}

test_stack_lists_names_from_the_root() {
	printf '%s\n' '{"name":"a\"","event_id":1,"ts":0,"dur":2}' '{"event_id":2,"parent_id":1,"ts":0,"dur":1}' |
		tc-selftime --stack | row stack | is '["a\"","(unnamed)"]' '["a\""]'
}

test_input_that_is_not_nested_is_refused() {
	echo '{"ts":0,"dur":1}' | fails 1 'stdin:1: .*run tc-hierarchy' tc-selftime
	nested 1 null 0 9 3 2 1 1 | fails 1 'stdin:2: .*parent \(2\) is missing' tc-selftime
	nested 1 null 0 9 2 1 5 1 3 1 1 1 | fails 1 'stdin:3: .*starts before' tc-selftime
	tail -n 1 stdout | row kind tool | is 'tc-error tc-selftime'
}

test_parent_cat_names_the_calling_layer() {
	printf '{"name":"%s","cat":%s,"ts":%s,"dur":%s,"parent_cat":"stale"}\n' a '"app"' 0 9 b null 1 4 c '"POSIX"' 2 1 d '"MPI"' 6 1 |
		tc-hierarchy | tc-selftime --parent-cat | jq -c '[.name, .parent_cat]' | is '["c",""]' '["b","app"]' '["d","app"]' '["a",null]'
}
