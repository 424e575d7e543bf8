#include "calls.h"

#include "name_words.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define LONGEST_NAME 63
#define MAX_REMEMBERED 4096

#define READ(what, how) .op = TC_OP_READ, .moves = (what), .position = (how)
#define WRITE(what, how) .op = TC_OP_WRITE, .moves = (what), .position = (how)
#define METADATA(how) .op = TC_OP_METADATA, .position = (how)

/* The first entry that matches is used. Names are in their plain form: see plain_name. */
static const struct tc_call table[] = {
	/*
	 * System calls and POSIX. A copy inside the kernel has the op of the file that is its first
	 * argument: the one that sendfile writes, and the one that the others read.
	 */
	{ "copy_file_range splice", READ(TC_MOVES_RESULT, TC_USES_POSITION), .is_copy = true },
	{ "sendfile", WRITE(TC_MOVES_RESULT, TC_USES_POSITION), .is_copy = true },
	{ "read readv", READ(TC_MOVES_RESULT, TC_USES_POSITION) },
	{ "write writev vmsplice", WRITE(TC_MOVES_RESULT, TC_USES_POSITION) },
	{ "pread preadv preadv2 preadv64v2", READ(TC_MOVES_RESULT, TC_HAS_OFFSET) },
	{ "pwrite pwritev pwritev2 pwritev64v2", WRITE(TC_MOVES_RESULT, TC_HAS_OFFSET) },
	{ "recv recvfrom recvmsg", READ(TC_MOVES_RESULT, TC_IGNORES_POSITION), .is_socket = true },
	{ "send sendto sendmsg", WRITE(TC_MOVES_RESULT, TC_IGNORES_POSITION), .is_socket = true },
	/* These two return a count of messages. */
	{ "recvmmsg", .op = TC_OP_READ, .is_socket = true },
	{ "sendmmsg", .op = TC_OP_WRITE, .is_socket = true },
	{ "sync fsync fdatasync msync syncfs sync_file_range sync_file_range2 arm_sync_file_range",
	  .op = TC_OP_SYNC },
	{ "open openat openat2 open_by_handle_at creat mkstemp mkstemps mkostemp mkostemps "
	  "opendir fdopendir",
	  METADATA(TC_OPENS) },
	{ "close close_range closedir", METADATA(TC_CLOSES) },
	{ "lseek", METADATA(TC_SEEKS_TO_RESULT) },
	{ "seek llseek seekdir", METADATA(TC_SEEKS) },
	{ "rewinddir", METADATA(TC_REWINDS) },
	{ "fcntl", .op = TC_OP_METADATA, .locking = TC_LOCKS_AS_FCNTL },
	{ "flock", .op = TC_OP_METADATA, .locking = TC_LOCKS_AS_FLOCK },
	{ "lockf", .op = TC_OP_METADATA, .locking = TC_LOCKS_AS_LOCKF },
	{ "truncate ftruncate name_to_handle_at "
	  "stat lstat fstat fstatat newstat newlstat newfstat newfstatat oldstat oldlstat oldfstat "
	  "statx xstat lxstat fxstat fxstatat statfs fstatfs statvfs fstatvfs ustat "
	  "pathconf fpathconf access eaccess euidaccess faccessat faccessat2 "
	  "realpath canonicalize_file_name "
	  "link linkat symlink symlinkat readlink readlinkat unlink unlinkat remove "
	  "rename renameat renameat2 mknod mknodat xmknod xmknodat mkfifo mkfifoat "
	  "mkdir mkdirat mkdtemp rmdir chdir fchdir getcwd readdir readdir_r readdir64_r "
	  "old_readdir telldir scandir scandirat getdents ftw nftw "
	  "chmod fchmod lchmod fchmodat fchmodat2 chown fchown lchown fchownat umask "
	  "utime utimes lutimes futimes futimesat futimens utimensat "
	  "[gs]etxattr [fl][gs]etxattr [gs]etxattrat listxattr [fl]listxattr listxattrat "
	  "removexattr [fl]removexattr removexattrat file_[gs]etattr",
	  .op = TC_OP_METADATA },
	{ "mmap mmap2 mmap_pgoff dup dup2 dup3 ioctl tee cachestat readahead "
	  "fallocate posix_fallocate fadvise fadvise64_ posix_fadvise "
	  "io_submit io_cancel io_getevents io_pgetevents io_uring_enter",
	  .op = TC_OP_OTHER },

	/* Waits. A vfork returns only once its child has called exec. */
	{ "accept accept4", .is_wait = true, .is_socket = true },
	{ "wait wait3 wait4 waitid waitpid vfork futex futex_wait futex_waitv "
	  "poll ppoll select newselect old_select pselect pselect6 epoll_wait epoll_pwait "
	  "epoll_pwait2 sleep usleep nanosleep clock_nanosleep restart_syscall sched_yield "
	  "pause sigsuspend rt_sigsuspend sigwait sigwaitinfo sigtimedwait rt_sigtimedwait "
	  "semop semtimedop sem_wait sem_timedwait sem_clockwait msgrcv mq_receive mq_timedreceive "
	  "pthread_join pthread_*join_np pthread_cond_*wait pthread_barrier_wait pthread_*_lock "
	  "pthread_mutex_timedlock pthread_mutex_clocklock pthread_rwlock_[rw][dr]lock "
	  "pthread_rwlock_timed*lock pthread_rwlock_clock*lock "
	  "thrd_join thrd_sleep cnd_wait cnd_timedwait mtx_lock mtx_timedlock",
	  .is_wait = true },
	/* These control processes or memory, though DFTracer files them under POSIX and STDIO. */
	{ "fork clone clone3 exec execl execle execlp execv execve execveat execvp execvpe "
	  "exit exit_group kill popen pclose sysconf mprotect mlock munlock mlockall munlockall "
	  "munmap mremap madvise posix_madvise mincore brk sbrk pipe pipe2",
	  .op = TC_OP_NONE },

	/* STDIO */
	{ "fread", READ(TC_MOVES_ITEMS, TC_USES_POSITION) },
	{ "getline getdelim", READ(TC_MOVES_RESULT, TC_USES_POSITION) },
	{ "fgets", READ(TC_MOVES_LINE_READ, TC_USES_POSITION) },
	{ "fgetc getc getchar", READ(TC_MOVES_CHARACTER, TC_USES_POSITION) },
	{ "getw", READ(TC_MOVES_WORD, TC_USES_POSITION) },
	{ "fscanf vfscanf scanf vscanf", READ(TC_MOVES_UNKNOWN, TC_USES_POSITION) },
	{ "fwrite", WRITE(TC_MOVES_ITEMS, TC_USES_POSITION) },
	{ "fprintf vfprintf printf vprintf dprintf vdprintf",
	  WRITE(TC_MOVES_RESULT, TC_USES_POSITION) },
	{ "fputs", WRITE(TC_MOVES_STRING, TC_USES_POSITION) },
	{ "puts", WRITE(TC_MOVES_LINE, TC_USES_POSITION) },
	{ "fputc putc putchar", WRITE(TC_MOVES_CHARACTER, TC_USES_POSITION) },
	{ "putw", WRITE(TC_MOVES_WORD, TC_USES_POSITION) },
	{ "perror", WRITE(TC_MOVES_UNKNOWN, TC_USES_POSITION) },
	/* It hands the kernel bytes that earlier calls have counted, and does not wait for the
	   disk. */
	{ "fflush", WRITE(TC_MOVES_UNKNOWN, TC_IGNORES_POSITION) },
	{ "fopen fdopen freopen tmpfile", METADATA(TC_OPENS) },
	{ "fclose", METADATA(TC_CLOSES) },
	{ "fseek fseeko fsetpos", METADATA(TC_SEEKS) },
	{ "rewind", METADATA(TC_REWINDS) },
	{ "ftell ftello fgetpos", .op = TC_OP_METADATA },

	/*
	 * MPI-IO and HDF5 return a status, and count elements of a type that the trace does not
	 * size. A split collective is one transfer, which its _begin stands for.
	 */
	{ "MPI_File_*_end", .op = TC_OP_OTHER },
	{ "MPI_File_read_at* MPI_File_iread_at* H5[AD]read* H5DOread* H5FDread*",
	  READ(TC_MOVES_UNKNOWN, TC_HAS_OFFSET) },
	{ "MPI_File_write_at* MPI_File_iwrite_at* H5[AD]write* H5DOwrite* H5DOappend H5FDwrite*",
	  WRITE(TC_MOVES_UNKNOWN, TC_HAS_OFFSET) },
	{ "MPI_File_read* MPI_File_iread*", READ(TC_MOVES_UNKNOWN, TC_USES_POSITION) },
	{ "MPI_File_write* MPI_File_iwrite*", WRITE(TC_MOVES_UNKNOWN, TC_USES_POSITION) },
	{ "MPI_File_sync H5[DFGOT]flush* H5FDflush", .op = TC_OP_SYNC },
	{ "MPI_File_open H5Fopen* H5Fcreate* H5Freopen*", METADATA(TC_OPENS) },
	{ "MPI_File_close H5Fclose*", METADATA(TC_CLOSES) },
	{ "MPI_File_seek*", METADATA(TC_SEEKS) },
	{ "MPI_File_set_view", METADATA(TC_REWINDS) },
	{ "MPI_File_delete MPI_File_[gs]et_size MPI_File_get_position* "
	  "H5[ADGO]open* H5[ADGL]create* H5[ADGO]close* H5Fmount H5Funmount H5Fis_* "
	  "H5Fget_filesize H5[AFL]delete* H5[ALO]exists* H5[AFGLO]get_info* H5[AGL]iterate* "
	  "H5[LO]visit* H5[LO]copy* H5[GL]move* H5[GO]link* H5Gunlink H5Arename* H5Dset_extent* "
	  "H5Dextend H5[DGOT]refresh* H5Tcommit H5Tcommit[12_]* H5Topen*",
	  .op = TC_OP_METADATA },
	/* HDF5's other interfaces (property lists, dataspaces, types) work in memory. */
	{ "MPI_File_* H5[ADFGLO][a-z]*", .op = TC_OP_OTHER },

	/* The rest of MPI takes time only to wait for other ranks, but for local calls and those
	 * that only start a transfer. */
	{ "MPI_*_init MPI_*_init_c MPI_Reduce_local* MPI_Pack* MPI_Unpack* MPI_Type_* "
	  "MPI_I[a-mo-z]* MPI_Ineighbor_* MPI_Start*",
	  .op = TC_OP_NONE },
	{ "MPI_[A-Z]*", .is_wait = true },
};

/*
 * Without what glibc, the kernel and MPI's profiling layer add to a call's name:
 * __fread_unlocked_chk is fread, __open64_2 is open, chown32 is chown, PMPI_Wait is MPI_Wait.
 */
static struct tc_str plain_name(struct tc_str name)
{
	static const char *const prefixes[] = { "_", "_", "isoc99_", "isoc23_", "IO_" };
	static const char *const suffixes[] = { "_chk",	   "_2", "_unlocked", "_time64",
						"_time32", "64", "32",	      "16" };

	if (tc_starts(name, TC_STR("PMPI_")))
		return tc_between(name.at + 1, name.at + name.size);
	for (size_t i = 0; i < TC_COUNT(prefixes); i++)
		if (tc_starts(name, tc_str_of(prefixes[i])))
			name = tc_between(name.at + strlen(prefixes[i]), name.at + name.size);
	for (size_t i = 0; i < TC_COUNT(suffixes); i++)
		if (tc_ends(name, tc_str_of(suffixes[i])))
			name.size -= strlen(suffixes[i]);
	return name;
}

static bool is_listed(const char *name, const char *list)
{
	for (size_t size; *list; list += size + (list[size] == ' ')) {
		size = strcspn(list, " ");
		if (*list == *name || *list == '[') {
			char pattern[LONGEST_NAME + 1] = "";

			memcpy(pattern, list, size);
			if (fnmatch(pattern, name, 0) == 0)
				return true;
		}
	}
	return false;
}

static const struct tc_call *find_call(struct tc_str name, bool among_waits)
{
	char terminated[LONGEST_NAME + 1] = "";

	if (name.size > LONGEST_NAME)
		return NULL;
	tc_print(terminated, plain_name(name));
	for (size_t i = 0; i < TC_COUNT(table); i++)
		if ((table[i].is_wait || !among_waits) && is_listed(terminated, table[i].names))
			return &table[i];
	return NULL;
}

const struct tc_call *tc_call_named(struct tc_str name)
{
	return find_call(name, false);
}

const struct tc_call *tc_calls_find(struct tc_calls *calls, struct tc_str name)
{
	if (name.size > LONGEST_NAME)
		return NULL;
	/* NOLINTBEGIN(bugprone-sizeof-expression): the values are pointers */
	const struct tc_call *const *const known = TC_MAP_FIND(&calls->by_name, name);

	if (known)
		return *known;
	if (calls->by_name.keys.count == MAX_REMEMBERED)
		tc_calls_free(calls);
	return *TC_MAP_AT(&calls->by_name, name) = tc_call_named(name);
	/* NOLINTEND(bugprone-sizeof-expression) */
}

void tc_calls_free(struct tc_calls *calls)
{
	TC_MAP_FREE(&calls->by_name);
}

bool tc_only_waits(const char *name)
{
	static const char words[] =
		"wait waiting await barrier sleep idle poll futex synchronize contention recv nccl gloo "
		"allreduce all_reduce allgather all_gather alltoall all_to_all";

	if (!name)
		return false;
	if (!strcasecmp(name, "mpi") || !strcasecmp(name, "comm") || !strcmp(name, "schedule"))
		return true;
	/* Most names are settled here, without a search of the whole table. */
	if (!find_call(tc_str_of(name), true) && !tc_has_word(tc_str_of(name), words))
		return false;
	const struct tc_call *const call = tc_call_named(tc_str_of(name));

	return !call || call->is_wait;
}

static bool waits_for_lock(enum tc_locking locking, int64_t command)
{
	switch (locking) {
	case TC_LOCKS_AS_FCNTL:
		return command == TC_SETLKW || command == TC_SETLKW64 || command == TC_OFD_SETLKW;
	case TC_LOCKS_AS_FLOCK:
		return command == LOCK_SH || command == LOCK_EX;
	case TC_LOCKS_AS_LOCKF:
		return command == F_LOCK;
	default:
		return false;
	}
}

enum tc_op tc_op_with_command(const struct tc_call *call, int64_t command)
{
	return waits_for_lock(call->locking, command) ? TC_OP_LOCK : call->op;
}

bool tc_is_channel(struct tc_str file)
{
	for (struct tc_str rest = TC_STR(TC_CHANNELS), start; tc_next_piece(&rest, '|', &start);)
		if (tc_starts(file, start))
			return true;
	return false;
}

struct tc_str tc_op_json(enum tc_op op)
{
	switch (op) {
	case TC_OP_READ:
		return TC_STR("\"read\"");
	case TC_OP_WRITE:
		return TC_STR("\"write\"");
	case TC_OP_SYNC:
		return TC_STR("\"sync\"");
	case TC_OP_METADATA:
		return TC_STR("\"metadata\"");
	case TC_OP_LOCK:
		return TC_STR("\"lock\"");
	case TC_OP_OTHER:
		return TC_STR("\"other\"");
	default:
		return TC_STR("");
	}
}
