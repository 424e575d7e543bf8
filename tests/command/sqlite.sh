# shellcheck shell=bash

# sql STATEMENT...: on db/t.db.
sql() {
	sqlite3 -batch -bail -init /dev/null -nullvalue NULL db/t.db "$@"
}

# load [OPTION]... <RECORDS: into db/t.db.
load() {
	mkdir -p db
	tc-sqlite "$@" db/t.db
}

# event NAME MEMBERS [NAME MEMBERS]...
event() {
	printf '{"kind":"event","cat":"ftrace","name":"%s",%s}\n' "$@"
}

# More than SQLite's cache holds, so that it writes to the file before the commit.
many() {
	awk 'BEGIN { for (i = 1; i <= 30000; i++) printf "{\"n\":%d,\"text\":\"%0200d\"}\n", i, i }'
}

# interrupt SIGNAL WHOM [OPTION]...: signals a load midway: the `tool`, its `child` or its whole `job`.
interrupt() {
	local tool child status=0
	mkdir -p db
	rm -f input
	mkfifo input
	set -m
	tc-sqlite "${@:3}" db/t.db input 2>stderr &
	tool=$!
	set +m
	exec 7>input
	many >&7
	read -r child <"/proc/$tool/task/$tool/children" || [[ $child ]]
	case $2 in
	tool) kill "-$1" "$tool" ;;
	child) kill "-$1" "$child" ;;
	job) kill "-$1" -- "-$tool" ;;
	esac
	exec 7>&-
	wait "$tool" || status=$?
	while grep -qs '^State:.[^Z]' "/proc/$child/status"; do
		sleep 0.01
	done
	((status))
}

test_ftrace_events_fill_three_tables_that_join_on_id() {
	{
		event cpu_idle '"ts":14594219856,"tid":0,"cpu":3,"flags":"d..2","body":"state=1"'
		echo '{"cat":"atrace","ts":1,"dur":2}'
		event sched_switch '"ts":8000000000000.001,"comm":"007","tid":7,"pid":5,"cpu":0,"body":"b","args":{"prev_comm":12,"prev_pid":7,"prev_prio":-1,"prev_state":"D|K","next_comm":"x y","next_pid":8,"next_prio":120}' \
			sched_blocked_reason '"ts":1,"args":{"pid":7,"iowait":1,"caller":"f+0x1/0x2"}' lost '"cpu":1'
	} | quietly load | is
	sql 'SELECT * FROM raw_ftrace_entries' | is '1|NULL|0|NULL|3|14594.219856|cpu_idle|state=1' \
		'2|007|7|5|0|8000000.0|sched_switch|b' '3|NULL|NULL|NULL|NULL|1.0e-06|sched_blocked_reason|NULL' \
		'4|NULL|NULL|NULL|1|NULL|lost|NULL'
	sql "SELECT printf('%.9f', timestamp) FROM raw_ftrace_entries WHERE id = 2" | is 8000000.000000001
	sql 'SELECT *, typeof(prev_comm) FROM sched_switches' | is '2|12|7|-1|D|K|x y|8|120|text'
	sql 'SELECT * FROM sched_blocked_reasons' | is '3|7|1|f+0x1/0x2'
	sql 'SELECT cat, ts, dur FROM records' | is 'atrace|1|2'
}

test_bad_ftrace_events_are_reported() {
	event sched_switch '"body":"garbled"' | load 2>err
	has 'without args.*: 1$' <err
	sql 'SELECT count(*) FROM raw_ftrace_entries' 'SELECT count(*) FROM sched_switches' | is 1 0
	event a '"ts":"soon"' | fails 1 'stdin:1: "ts" must be' load --append
}

test_sources_show_where_each_trace_begins() {
	event a '"source":"x"' b '"source":"x"' c '"source":"y"' | load
	event d '"ts":1' e '"ts":2' >records
	tc-sqlite --append db/t.db records records
	sql 'SELECT * FROM ftrace_sources' 'SELECT max(id) FROM raw_ftrace_entries' | is '1|x' '3|y' '4|NULL' '6|NULL' 7
}

test_other_records_get_a_column_for_each_field() {
	printf '%s\n' '{"a":1,"args":{"a":[2,"x"]}}' '{}' '{"b":true,"a":"007","kind":"k","args":null}' '{"b":1,"b":false,"args.a":2.5}' | quietly load
	sql '.headers on' 'SELECT * FROM records' |
		is 'kind|a|args|b|args.a' 'NULL|1|{"a":[2,"x"]}|NULL|NULL' 'NULL|NULL|NULL|NULL|NULL' 'k|007|NULL|1|NULL' 'NULL|NULL|NULL|0|2.5'
	sql "SELECT json_extract(args, '\$.a[1]') FROM records LIMIT 1" | is x
}

test_whole_numbers_are_exact() {
	local huge
	huge=$(printf '%060d' 0 | tr 0 9)
	printf '{"n":%s}\n' 9007199254740993 9223372036854775807 -9223372036854775808 9223372036854775808 \
		-9223372036854775809 "$huge" 1234567890.12500000000 1e3 | load
	sql 'SELECT n, typeof(n) FROM records' |
		is '9007199254740993|integer' '9223372036854775807|integer' '-9223372036854775808|integer' \
			'9223372036854775808|text' '-9223372036854775809|text' "$huge|text" '1234567890.125|real' '1000.0|real'
}

test_any_text_stays_text() {
	local text
	for text in "it's" "'); DROP TABLE records; --" '\"; /*' 'a\u0000b' 'x;\n.output made\nSELECT 1;\n' '\r\n' 'é\ud83d\ude00\\ [`' ''; do
		{
			printf '{"v":"%s","%s":1}\n' "$text" "$text"
			event e "\"comm\":\"$text\""
		} >records
		quietly load --replace <records
		load --append <records
		jq -jn "\"$text\"" | od -An -v -tx1 | tr -d ' \n' >hex
		sql 'SELECT typeof(v), lower(hex(v)) FROM records' 'SELECT typeof(task_name), lower(hex(task_name)) FROM raw_ftrace_entries' |
			uniq -c | awk '{ print $1, $2 }' | is "4 text|$(cat hex)"
		sql "SELECT count(*) FROM pragma_table_info('records')" | is 3
	done
	[[ ! -e made ]]
}

test_fields_that_differ_only_in_case_keep_their_columns() {
	printf '%s\n' '{"size":1,"Size":2,"Size_2":3,"KIND":4,"a\nb":5,"":6}' | load
	printf '%s\n' '{"SIZE":7,"Size_2":8,"Size":9,"\u0073ize":10}' | load --append
	sql '.headers on' 'SELECT * FROM records' | is 'kind|size|Size_2|Size_2_2|KIND_2|a\nb|_|SIZE_3' \
		'NULL|1|2|3|4|5|6|NULL' 'NULL|10|9|8|NULL|NULL|NULL|7'
	sql "SELECT field FROM renamed_fields WHERE column_name = 'Size_2'" | is Size
}

test_any_path_is_a_file() {
	local path
	mkdir db
	cd db || return
	for path in -version 'file:x?mode=memory' :memory: "it's a.zip"; do
		echo '{"a":1}' | tc-sqlite -- "$path"
		echo '{"a":2}' | tc-sqlite --append -- "$path"
		mv -- "$path" ../moved.db
		sqlite3 -init /dev/null ../moved.db 'SELECT sum(a) FROM records' | is 3
	done
	find . -mindepth 1 | is
}

test_a_second_load_needs_append_or_replace() {
	echo '{"a":1}' | load
	sql 'CREATE TABLE mine AS SELECT 5' 'CREATE VIEW total AS SELECT sum(a) FROM records'
	fails 1 'give --append or --replace' load <<<'{"a":2}'
	echo '{"a":10}' | load --append
	sql 'SELECT * FROM total' | is 11
	echo '{"b":1,"a":100}' | load --replace
	sql 'SELECT * FROM total, mine' | is '100|5'
}

test_an_empty_input_or_file_is_fine() {
	mkdir db
	install -m 600 /dev/null db/t.db
	quietly load
	sql 'SELECT count(*) FROM records, sched_switches' 'PRAGMA user_version' | is 0 1
	stat -c %a db/t.db | is 600
}

test_other_files_are_left_alone() {
	mkdir db
	printf x >db/t.db
	fails 1 'not a SQLite database' load --replace
	printf x | cmp - db/t.db
	rm db/t.db
	sql 'CREATE TABLE records(mine)'
	fails 1 'not made by tc-sqlite' load --replace
	rm db/t.db
	load
	sql 'PRAGMA user_version = 2'
	fails 1 'schema version 2' load --replace
	fails 1 'cannot write db: Is a directory' tc-sqlite db
	fails 1 'cannot write gone/t.db' tc-sqlite gone/t.db
}

test_a_failed_load_changes_nothing() {
	local option
	{ many && echo '{"kind":"tc-error","tool":"tc-x","message":"cut"}'; } >failing
	fails 1 'tc-x failed: cut' load <failing
	find db -type f | is
	echo '{"a":1}' | load
	cp db/t.db before
	for option in --append --replace; do
		fails 1 'tc-x failed: cut' load "$option" <failing
		fails 1 'stdin:2: not a JSON object' load "$option" <<<$'{"b":1}\n{"b":'
		cmp before db/*
	done
}

test_a_full_disk_changes_nothing() {
	many >records
	(ulimit -f 1000 && fails 1 'db/t.db: sqlite3 failed: .*(full|I/O)' load <records)
	find db -type f | is
	echo '{"a":1}' | load
	(ulimit -f 1000 && fails 1 'sqlite3 failed' load --replace <records)
	sql 'SELECT a FROM records' 'PRAGMA integrity_check' | is 1 ok
}

test_a_killed_load_makes_no_file() {
	interrupt KILL job
	interrupt KILL child
	has 'sqlite3 failed: it was killed' <stderr
	find db -type f | is
}

test_a_killed_load_keeps_the_old_content() {
	echo '{"a":1}' | load
	cp db/t.db before
	interrupt KILL tool --replace
	interrupt TERM job --append
	find db -type f | is db/t.db
	cmp before db/t.db
	interrupt KILL job --replace
	echo '{"a":2}' | load --append
	sql 'SELECT a FROM records' 'PRAGMA integrity_check' | is 1 2 ok
}

test_the_journal_of_a_deleted_database_is_not_applied() {
	echo '{"a":1}' | load
	interrupt KILL job --replace
	rm db/t.db
	[[ -s db/t.db-journal ]]
	echo '{"b":2}' | load
	sql 'SELECT b FROM records' 'PRAGMA integrity_check' | is 2 ok
}

test_a_database_that_appears_meanwhile_is_kept() {
	{ many && echo '{"first":1}' | load; } | fails 1 'made by another program' load
	sql 'SELECT first FROM records' | is 1
}

test_many_rows_arrive_in_little_memory() {
	mkdir db
	many | within_memory 64 tc-sqlite db/t.db
	sql 'SELECT count(*), sum(n = rowid AND n = CAST(text AS INTEGER)) FROM records' | is '30000|30000'
}

test_too_many_fields_are_refused() {
	load
	sql 'DROP TABLE records' "CREATE TABLE records($(seq -s, -f 'c%g' 1999))"
	echo '{"last":1}' | load --append
	fails 1 'stdin:1: more than 2000 different fields' load --append <<<'{"more":1}'
}

test_misuse_and_a_missing_sqlite3() {
	fails 2 'expected DB' tc-sqlite
	fails 2 'not both' tc-sqlite --append --replace t.db
	fails 2 'name of a file' tc-sqlite -
	fails 2 'no use here' tc-sqlite -o out t.db
	mkdir db
	fails 1 'sqlite3 is not on PATH' env PATH=/nowhere "$BUILD/bin/tc-sqlite" db/t.db
	find db -type f | is
}
