# shellcheck shell=bash

# export_with [SQL]: makes x.sqlite from the fixture, and then changes it.
export_with() {
	rm -f x.sqlite
	{ cat "$FIXTURES/nsight/export.sql" && echo "${1:-}"; } | sqlite3 x.sqlite
}

test_each_table_gives_its_records() {
	export_with
	quietly tc-nsight-parse x.sqlite >r
	jq -r '[.kind // "span", .cat, .name, .pid, .tid, .ts, .dur, .size] | map(values | tostring) | join("|")' r | is \
		'span|user_annotation|solve|10|12|1000000|9' \
		'span|user_annotation|a, b|10|12|1000000.5|3.5' \
		'async|user_annotation|load|10|12|1000000.6|8.9' \
		'event|user_annotation|mark|10|12|1000000.7' \
		'span|cuda_runtime|cudaLaunchKernel|10|12|1000001|1' \
		'span|cuda_runtime|cudaLaunchKernel|11|11|1000001|2' \
		'span|cuda_runtime|cuMemAlloc_v2|11|11|1000003|0.5' \
		'span|kernel|void step<float>(int)|10|GPU 0 stream 7|1000005|1.001' \
		'span|kernel|void step<float>(int)|11|GPU 0 stream 7|1000005|2' \
		'span|kernel|CUDA graph|10|GPU 0 stream 7|1000009|0.9' \
		'span|gpu_memcpy|Memcpy HtoD (Pageable -> Device)|10|GPU 0 stream 7|1000007|1|4096' \
		'span|gpu_memset|Memset (Device)|10|GPU 0 stream 7|1000008|0.5|64'
}

kernels() {
	tc-nsight-parse x.sqlite | tc-gpu -q | jq -r 'select(.name | test("step")) | "\(.pid) \(.launch_delay) \(.model)"' | sort
}

test_kernels_find_the_launch_and_the_model_of_their_own_process() {
	export_with
	kernels | is '10 3 NVIDIA H100' '11 2 NVIDIA T4'
	export_with 'DROP TABLE TARGET_INFO_CUDA_DEVICE;'
	kernels | is '10 3 null' '11 2 null'
	export_with "DROP TABLE TARGET_INFO_CUDA_DEVICE; UPDATE TARGET_INFO_GPU SET name = 'A';"
	kernels | is '10 3 A' '11 2 A'
}

test_packed_piped_and_wal_exports_read_alike_and_leave_nothing() {
	export_with 'PRAGMA journal_mode = WAL;' >/dev/null
	tc-nsight-parse x.sqlite >expected
	wc -l <expected | is 12
	gzip <x.sqlite >x.gz
	tc-nsight-parse x.gz | cmp - expected
	tc-nsight-parse <x.sqlite | cmp - expected
	gzip <x.sqlite | tc-nsight-parse | cmp - expected
	echo x.sqlite* | is x.sqlite
}

test_what_is_no_whole_export_is_refused_with_the_cause() {
	sqlite3 other.sqlite 'CREATE TABLE t (x)'
	fails 1 'other.sqlite: .*no export of Nsight' tc-nsight-parse other.sqlite
	echo 'NVIDIA Tegra Profiler Report 2026' >a.nsys-rep
	fails 1 'nsys export --type sqlite' tc-nsight-parse a.nsys-rep
	export_with
	head -c -1 x.sqlite >cut.sqlite
	fails 1 'cut.sqlite: the export is cut' tc-nsight-parse cut.sqlite
	export_with 'DROP TABLE NVTX_EVENTS; CREATE VIEW NVTX_EVENTS AS SELECT 1 AS start;'
	fails 1 'NVTX_EVENTS is not a plain table' tc-nsight-parse x.sqlite
	export_with 'DROP TABLE NVTX_EVENTS; CREATE TABLE NVTX_EVENTS (start);'
	fails 1 'NVTX_EVENTS has no column end' tc-nsight-parse x.sqlite
}

test_a_bad_row_fails_unless_it_is_salvaged_and_no_end_is_invented() {
	export_with 'UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 1 WHERE rowid = 2;'
	fails 1 'row 2 of CUPTI_ACTIVITY_KIND_KERNEL: it ends before it starts' tc-nsight-parse x.sqlite
	tc-nsight-parse --salvage x.sqlite 2>err | wc -l | is 11
	export_with 'UPDATE NVTX_EVENTS SET end = NULL WHERE rowid = 1;'
	tc-nsight-parse x.sqlite 2>err | jq -c 'select(.name == "solve") | [.kind, .dur]' | is '["event",null]'
	has 'never ended' <err
}

test_an_analysis_counts_a_copy_once_and_tells_no_secret() {
	export_with
	mkdir job
	gzip <x.sqlite >job/copy.gz
	mv x.sqlite job
	sqlite3 job/other.sqlite 'CREATE TABLE t (x)'
	tc-nsight-parse job 2>err | wc -l | is 12
	tc-analyse -d out job >said 2>&1
	grep -r -l cudaLaunchKernel out | has .
	{ cat said && find out -type f -exec cat {} +; } | lacks hunter2
}

# advice_on KERNEL: the advice for a GPU that mostly copies pageable memory.
advice_on() {
	export_with "UPDATE StringIds SET value = '$1' WHERE id = 1; UPDATE CUPTI_ACTIVITY_KIND_MEMCPY SET end = 2000000000;
		DELETE FROM CUPTI_ACTIVITY_KIND_KERNEL WHERE rowid = 2;"
	tc-analyse -d out x.sqlite >/dev/null
	jq -r 'select(.rule == "gpu-copies") | .advice, .command' out/findings.ndjson
}

test_advice_speaks_of_pytorch_only_to_its_users() {
	advice_on stencil >advice
	has cudaMallocHost <advice
	has '^tc-nsight-parse ' <advice
	lacks 'pin_memory|torch' <advice
	advice_on 'void at::native::fill()' | has pin_memory
}

test_a_range_of_pytorch_is_an_operator() {
	export_with "UPDATE NVTX_EVENTS SET text = 'aten::mm, op_id = 7' WHERE rowid = 2;"
	tc-nsight-parse x.sqlite | tc-gpu -q | jq -r '.operator // empty' | is aten::mm
}
