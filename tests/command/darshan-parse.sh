# shellcheck shell=bash
# shellcheck source=tests/darshan-lib.sh
source "$PROJECT/tests/darshan-lib.sh"

# named NAME FIELD...: those fields of the records with that name.
named() {
	jq -c --arg name "$1" 'select(.name == $name)' | row "${@:2}"
}

test_every_format_order_and_packing_gives_the_same_records() {
	local form stdio
	for form in '3.41 little 0 9' '3.41 big 0 9' '3.21 big 2 8' '3.20 little 0 8' '3.10 little 2 7' '3.00 big 0 7'; do
		read -r FORMAT ORDER PACKING stdio <<<"$form"
		{ posix_record 0 | packed && posix_record 1 | packed; } >posix
		numbers 31 0=7 1=2 4=6 9=60 18=2s | packed >stdio
		darshan_log 1:4:posix "$stdio:2:stdio" >log
		quietly tc-darshan-parse log >out
		named job ts args.run_time args.ranks args.program <out | is '1000000000 10000000 4 solver'
		named write cat file rank ts dur count size args.end <out |
			is 'POSIX /data/a '{0,1}' 1002000000 3000000 5 300 1006000000'
		named read cat rank ts dur count size <out | is 'STDIO 2 null 2000000 6 60'
		lacks hunter2 <out
		gzip <log | tc-darshan-parse | cmp - out
	done
}

test_older_modules_have_their_counters_elsewhere() {
	local module slot version numbers
	for module in '1 3 83 4=5 12=300 75=3s' '1 2 81 4=5 12=300 73=3s' '1 1 85 4=5 16=300 77=3s' \
		'2 3 70 5=5 17=300 62=3s' '2 2 68 5=5 17=300 60=3s' '9 1 30 4=5 7=300 16=3s'; do
		read -r slot version numbers <<<"$module"
		# shellcheck disable=SC2086 # they are words
		numbers $numbers 0=7 | packed >part
		darshan_log "$slot:$version:part" | quietly tc-darshan-parse | named write count size dur | is '5 300 3000000'
	done
	numbers 85 0=7 4=5 8=1 | packed >part
	darshan_log 1:1:part | tc-darshan-parse 2>err | row name | is job
	has 'opened as a stream' <err
}

test_a_reduced_file_has_the_counters_that_rules_need() {
	posix_record -1 7=11 8=12 10=1 11=2 19=299 21=2 23=4 27=3 28=4096 41=5 59=60 63=5 \
		67=1 68=10 69=3 70=200 84=1s 85=2s | packed >posix
	darshan_log 1:4:posix >log
	tc-darshan-parse log >out
	row name rank count <out | is 'job null null' 'metadata null 0' 'open null 1' 'stat null 12' 'seek null 11' 'write null 5'
	named write args.{ranks,syncs,highest_byte,consecutive,sequential,sizes} <out | is '4 3 299 2 4 [5,0,0,0,0,0,0,0,0,0]'
	named metadata dur args.{misaligned,alignment,common_sizes,common_counts} <out | is '1000000 3 4096 [60] [5]'
	named metadata args.{fastest,slowest}_{rank,bytes,time} <out | is '1 10 1000000 3 200 2000000'
	RELEASE=3.2.0 darshan_log 1:4:posix | tc-darshan-parse | lacks common_sizes
	tc-darshan-parse --fields name,args.syncs log | tail -n 1 | row name args size | is 'write {"syncs":3} null'
}

test_mpi_io_counts_every_way_of_calling() {
	numbers 70 0=7 2=1 3=2 5=1 7=20 9=300 11=4000 | packed >mpi
	darshan_log 2:3:mpi | tc-darshan-parse >out
	named write count args.{independent,collective,nonblocking} <out | is '4321 1 320 4000'
	named open count <out | is 3
}

test_what_is_unknown_is_left_out() {
	posix_record 0 0=8 17=-1 80=-3s 73=0 | packed >posix
	darshan_log 1:4:posix | tc-darshan-parse 2>err | named write file count size dur ts | is '<8> 5 null null null'
	has 'no name' <err
	darshan_log | quietly tc-darshan-parse | row name | is job
}

test_stripes_of_both_versions() {
	number 8 7 0 24 1 0 4096 2 5 6 | packed >old
	darshan_log 8:1:old | tc-darshan-parse | named stripes file args.{stripe_size,stripe_count,targets} | is '/data/a 4096 2 [5,6]'
	numbers 34 0=7 2=3 3=3 4=512 5=1 13=4096 14=2 22=8192 23=-1 31=4 32=5 33=6 | packed >new
	darshan_log 8:2:new | tc-darshan-parse | named stripes args.{stripe_size,stripe_count,targets} | is '4096 2 [4,5,6]'
}

test_calls_replace_the_counters() {
	posix_record 1 | packed >posix
	dxt_record 1 | packed >narrow
	dxt_record 1 1 | packed >wide
	darshan_log 1:4:posix 10:2:wide 11:1:narrow >log
	quietly tc-darshan-parse --calls log | row kind cat op host rank ts dur size args.offset | is \
		'null POSIX write node1 1 1001000000 2000000 100 50' 'null POSIX read node1 1 1004000000 1000000 8 16' \
		'null MPIIO write node1 1 1001000000 2000000 100 null' 'null MPIIO read node1 1 1004000000 1000000 8 null'
	tc-darshan-parse log | row kind | sort -u | is aggregate event
	darshan_log 1:4:posix | tc-darshan-parse --calls 2>&1 | has 'no calls.*DXT_ENABLE_IO_TRACE'
}

test_a_partial_module_is_read_with_a_warning() {
	posix_record 0 | packed >posix
	for FORMAT in 3.10 3.41; do
		PARTIAL=2 darshan_log 1:4:posix | tc-darshan-parse 2>err >out
		named write count <out | is 5
		named job args.partial <out | is true
		has 'POSIX module is partial.*lower bounds' <err
	done
}

test_a_cut_log_fails_wherever_it_is_cut() {
	local log=$FIXTURES/darshan/zlib.darshan size
	for size in 20 360 400 460 500 -30 -1; do
		head -c "$size" "$log" >short
		fails 1 'short: the log is cut short in its' tc-darshan-parse short
	done
	tc-darshan-parse --salvage short 2>err | named write count | is 5 2
}

test_other_faults_are_named() {
	local log=$FIXTURES/darshan/zlib.darshan
	{ printf 2.06 && tail -c +5 "$log"; } >old
	fails 1 'format is Darshan 2.06' tc-darshan-parse old
	PACKING=1 darshan_log >bz
	fails 1 'bzip2: darshan-convert' tc-darshan-parse bz
	cat "$log" "$log" >two
	fails 1 "more bytes follow the log's end" tc-darshan-parse two
	{ posix_record 0 | packed | head -c -4 && printf 1234; } >part
	darshan_log 1:4:part >log
	fails 1 'damaged in its POSIX module: the compressed data is corrupt' tc-darshan-parse --salvage log
	darshan_log 1:5:part >log
	fails 1 'POSIX module has version 5' tc-darshan-parse log
}

test_sizes_that_the_file_cannot_hold_are_refused() {
	number 8 7 0 24 1 0 4096 $((1 << 60)) | packed >part
	darshan_log 8:1:part >log
	fails 1 'impossible number of stripes' within_memory 64 tc-darshan-parse log
	numbers 13 0=7 11=$((1 << 60)) | packed >part
	darshan_log 10:1:part >log
	fails 1 'a record is longer than what is left' within_memory 64 tc-darshan-parse --calls log
}

test_a_copy_counts_once_and_another_job_counts() {
	mkdir logs
	posix_record 0 | packed >posix
	darshan_log 1:4:posix >logs/a.darshan
	gzip <logs/a.darshan >logs/copy.gz
	JOB=100 darshan_log 1:4:posix >logs/b.darshan
	tc-darshan-parse logs 2>err | named job args.job_id | sort -n | is 99 100
	has copy <err
}
