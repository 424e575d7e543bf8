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

# signal_load SIGNAL: signals a load into an endless_database, once it has written to the file.
signal_load() {
	local tool status=0
	tc-sqlite --append db/t.db records 2>stderr &
	tool=$!
	until [[ $(find db -name t.db -size +1000k) ]]; do
		kill -0 "$tool"
		sleep 0.01
	done
	kill "-$1" "$tool"
	wait "$tool" || status=$?
	((status == 128 + $(kill -l "$1")))
}

# A database with one row, to which a load of `many` never ends.
endless_database() {
	many >records
	echo '{"n":1}' | load
	sql 'CREATE TRIGGER endless AFTER INSERT ON records WHEN new.n = 30000 BEGIN
		SELECT count(*) FROM (WITH RECURSIVE r(i) AS (VALUES(1) UNION ALL SELECT i FROM r) SELECT i FROM r); END'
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

test_decimals_equal_the_same_digits_in_a_query() {
	{ event a '"ts":77184666' && echo '{"ts":77.184666}'; } | load
	sql 'SELECT count(*) FROM raw_ftrace_entries, records WHERE timestamp = 77.184666 AND ts = 77.184666' | is 1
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
	(ulimit -f 1000 && fails 1 'cannot write db/t.db: File too large' load <records)
	(ulimit -f 8 && fails 1 'db/t.db: .*(full|I/O)' load <<<'{"a":1}')
	find db -type f | is
	load <records
	(ulimit -f 9000 && fails 1 'db/t.db: .*(full|I/O)' load --append <records)
	sql 'SELECT count(*) FROM records' 'PRAGMA integrity_check' | is 30000 ok
}

test_a_load_killed_while_it_reads_makes_no_file() {
	mkdir db
	mkfifo input
	tc-sqlite db/t.db input &
	exec 7>input
	many >&7
	kill -KILL $!
	wait $! || (($? == 137))
	find db -type f | is
}

test_a_killed_load_keeps_the_old_content() {
	endless_database
	cp db/t.db before
	signal_load TERM
	cmp before db/*
	signal_load KILL
	echo '{"n":2}' | load --append
	sql 'SELECT n FROM records' 'PRAGMA integrity_check' | is 1 2 ok
}

test_the_journal_of_a_deleted_database_is_not_applied() {
	endless_database
	signal_load KILL
	rm db/t.db
	[[ -s db/t.db-journal ]]
	echo '{"b":2}' | load
	sql 'SELECT b FROM records' 'PRAGMA integrity_check' | is 2 ok
}

test_a_database_that_appears_meanwhile_is_kept() {
	{ many && echo '{"first":1}' | load; } | fails 1 'already holds a load' load
	sql 'SELECT first FROM records' | is 1
}

test_loads_that_race_to_make_a_database_all_arrive() {
	local i loads=()
	for i in 1 2 3 4 5 6; do
		{ seq -f "{\"field$i\":%g}" 5000 && event e "\"source\":\"$i\""; } >"in$i"
	done
	for i in 1 2 3 4 5 6; do
		load --append <"in$i" &
		loads+=($!)
	done
	for i in "${loads[@]}"; do
		wait "$i"
	done
	sql 'SELECT count(*), count(field1), sum(field6) FROM records' 'SELECT max(first_id), sum(source) FROM ftrace_sources' |
		is '30000|5000|12502500' '6|21'
	find db -type f | is db/t.db
}

test_a_load_that_waits_for_input_holds_up_no_other() {
	echo '{"a":1}' | load
	{ many && echo '{"a":2}' | load --append; } | load --append
	sql 'SELECT count(*), sum(a) FROM records' | is '30002|3'
}

test_a_new_database_follows_the_umask_and_a_link() {
	umask 027
	load
	stat -c %a db/t.db | is 640
	ln -s db/linked.db link
	echo '{"a":1}' | tc-sqlite link
	sqlite3 -init /dev/null db/linked.db 'SELECT a FROM records' | is 1
}

test_many_rows_arrive_in_little_memory() {
	mkdir db
	many | within_memory 64 tc-sqlite db/t.db
	sql 'SELECT count(*), sum(n = rowid AND n = CAST(text AS INTEGER)) FROM records' | is '30000|30000'
}

test_there_can_be_2000_fields() {
	seq -f '{"a%g":1}' 999 | load
	seq -f '{"b%g":2}' 1000 | load --append
	sql 'SELECT count(*), sum(a999), sum(b1000) FROM records' 'PRAGMA integrity_check' | is '1999|1|2' ok
	fails 1 't.db would have more than 2000 different fields' load --append <<<'{"more":1}'
	seq -f '{"a%g":1}' 2001 | fails 1 'stdin:2001: more than 2000 different fields' load --replace
}

test_columns_can_be_added_to_a_table_that_the_user_changed() {
	load
	sql 'DROP TABLE records' 'CREATE TABLE records(a, mine DEFAULT 7, CHECK (a > 0))' 'CREATE INDEX by_a ON records(a)'
	echo '{"a":1,"b":2,"c":3}' | load --append
	sql 'SELECT * FROM records' 'PRAGMA integrity_check' | is '1|7|2|3' ok
	fails 1 'CHECK constraint failed' load --append <<<'{"a":0,"d":4}'
	sql 'SELECT * FROM records' | is '1|7|2|3'
}

test_misuse() {
	fails 2 'expected DB' tc-sqlite
	fails 2 'not both' tc-sqlite --append --replace t.db
	fails 2 'name of a file' tc-sqlite -
	fails 2 'no use here' tc-sqlite -o out t.db
}

# Before 3.37, SQLite takes writable_schema = RESET for OFF. The library here is made to do the same.
test_columns_are_added_with_an_older_sqlite() {
	[[ ! ${SANITIZED:-} ]] || skip 'a sanitizer must be the first library'
	cc -D_GNU_SOURCE -shared -fPIC -o older.so -x c - -ldl <<-'END'
		#include <dlfcn.h>
		#include <string.h>
		int sqlite3_exec(void *db, const char *statements, void *each, void *context, void *error)
		{
			char *const sql = strdup(statements), *const word = strstr(sql, "RESET");

			if (word)
				memcpy(word, "OFF  ", 5);
			return ((__typeof__(&sqlite3_exec))dlsym(RTLD_NEXT, "sqlite3_exec"))(db, sql, each, context, error);
		}
	END
	echo '{"a":1,"b":2}' | LD_PRELOAD=$PWD/older.so tc-sqlite old.db
	sqlite3 -init /dev/null old.db 'SELECT a + b FROM records' | is 3
}

test_rows_of_a_batch_keep_their_own_values_and_order() {
	seq 200 | jq -c '{n: ., text: "a\"\(.)"} + if . % 3 == 0 then {third: .} else {} end' | tc-sqlite db
	sqlite3 db "SELECT count(*), count(third) FROM records
		WHERE n = rowid AND text = 'a\"' || n AND coalesce(third, n) = n" | is '200|66'
}
