# shellcheck shell=bash
# tc-dft-parse: which calls are I/O, and how many bytes they moved.

# call CAT NAME [ARGS]: one call, as DFTracer writes it.
call() {
	printf '{"name":"%s","cat":"%s","ph":1,"ts":1,"args":{%s}}\n' "$2" "$1" "${3:-}"
}

# calls CAT NAME ARGS: an aggregate of two calls.
calls() {
	printf '{"name":"%s","cat":"%s","ph":3,"ts":1,"args":{"dft_cnt":2,%s}}\n' "$2" "$1" "$3"
}

# ops CAT NAME...: the different ops of those calls, none of which may have a size.
ops() {
	for name in "${@:2}"; do call "$1" "$name" '"ret":3,"size":64'; done | tc-dft-parse | row op size | sed 's/ null$//' | sort -u
}

test_glibc_s_variants_of_a_call_are_that_call() {
	ops POSIX __open64_2 __fxstatat64 __xmknod __realpath_chk mkostemp64 statvfs64 lgetxattr getcwd | is metadata
	ops STDIO fgetpos64 tmpfile64 freopen64 | is metadata
	ops STDIO __isoc23_vfscanf | is read
	ops STDIO fflush_unlocked | is write
	ops STDIO setvbuf ungetc feof | is other
	ops POSIX _exit fork mprotect munmap madvise pipe | is null
	ops app read open | is null
}

test_hdf5_and_mpi_io_have_an_op_and_no_size() {
	ops h5d H5Dread H5Dread_multi_async H5Aread MPI_File_iread_at_all | is read
	ops h5d H5Dwrite_chunk H5Awrite MPI_File_write_ordered | is write
	ops h5f H5Fflush H5Dflush MPI_File_sync | is sync
	ops h5g H5Gcreate2 H5Dopen2 H5Lexists H5Fclose H5Tcommit2 MPI_File_set_size MPI_File_set_view | is metadata
	ops h5d H5Dget_space MPI_File_preallocate MPI_File_get_amode | is other
	ops h5p H5Pcreate H5Sclose H5Tcopy H5Tcommitted MPI_Barrier | is null
}

test_a_split_collective_is_one_transfer() {
	for name in MPI_File_read_all_{begin,end} PMPI_File_write_at_all_{begin,end}; do call mpi "$name"; done |
		tc-dft-parse | row op | is read other write other
}

test_copies_inside_the_kernel_have_a_size() {
	for name in sendfile splice copy_file_range; do call POSIX "$name" '"ret":9'; done | tc-dft-parse | row op size | is 'write 9' 'read 9' 'read 9'
}

test_bytes_of_lines_and_characters() {
	{
		call STDIO fgets '"num":99,"ret_len":5'
		call STDIO fgets '"num":99'
		call STDIO getdelim '"ret":17'
		call STDIO getc_unlocked '"ret":0'
		call STDIO getc '"ret":-1'
		call STDIO getw '"ret":-77'
		call STDIO fputs '"str_len":6,"ret":1'
		call STDIO fputs '"str_len":6,"ret":-1'
		call STDIO puts '"s_len":6,"ret":1'
		call STDIO __fprintf_chk '"ret":21'
		call POSIX sendfile64 '"count":99,"ret":50'
	} | tc-dft-parse | row op size |
		is 'read 5' 'read null' 'read 17' 'read 1' 'read null' 'read 4' 'write 6' 'write null' 'write 7' 'write 21' 'write 50'
}

test_bytes_of_aggregates() {
	{
		calls STDIO fread '"ret_sum":20,"size_sum":16,"size_min":8,"size_max":8'
		calls STDIO fread '"ret":3,"size_sum":16,"size_min":4,"size_max":12'
		calls STDIO fread '"ret_sum":20,"ret_min":5,"ret_max":15,"size_sum":16,"size_min":4,"size_max":12'
		calls STDIO fputc '"ret_sum":131,"ret_min":65,"ret_max":66'
		calls STDIO fgetc '"ret_sum":64,"ret_min":-1,"ret_max":65'
		calls STDIO fgets '"ret_len_sum":30'
		calls STDIO puts '"s_len":4,"ret":1'
	} | tc-dft-parse | row size | is 160 48 null 2 null 30 10
}

test_a_sum_of_an_argument_called_size_is_no_size() {
	{
		calls STDIO setbuffer '"size_sum":4096'
		calls STDIO fwrite '"size_sum":4096'
		calls MPIIO MPI_File_set_size '"size_sum":4096'
		calls app allocate '"size_sum":4096'
	} | tc-dft-parse | row size | sort -u | is null
}

test_datacrumbs_counts_its_own_bytes() {
	printf '{"name":"%s","cat":"%s","ph":"C","ts":1,"args":{%s}}\n' \
		write custom1 '"fhash":0,"size":700' \
		write custom1 '"fhash":0,"size":700,"frequency":7,"duration":1' \
		read custom1 '"fhash":0,"size":18446744073709551605' \
		'vfs_read [kernel]' vfs '"freq":2,"time":1,"size_sum":9' \
		read sys '"size":5' |
		tc-dft-parse --dur-unit us | row kind op size |
		is 'event write 700' 'aggregate write 700' 'event read null' 'aggregate null 9' 'event null null'
}

test_datacrumbs_parameters_give_a_path_and_no_size() {
	{
		call libc fwrite '"size":8,"count":1000'
		call sys openat '"filename":"/a"'
		call libc open '"pathname":"/b"'
		call app load '"filename":"/c"'
	} | tc-dft-parse | row size file | is 'null null' 'null /a' 'null /b' 'null null'
}

test_a_gpu_s_copy_has_a_size_and_no_op() {
	{ call gpu_memcpy 'Memcpy HtoD' '"bytes":512' && call cpu_op alloc '"bytes":512'; } | tc-dft-parse | row op size | is 'null 512' 'null null'
}
