#include "signatures.h"

#define MAX_REMEMBERED 4096

/* Reads and writes are left out: they all start with a descriptor. */
static const struct {
	enum subject subject;
	uint32_t skipped;
	enum effect effect;
	const char *names;
} table[] = {
	{ DESCRIPTOR, 0, NO_EFFECT,
	  "close lseek _llseek fsync fdatasync syncfs sync_file_range sync_file_range2 flock "
	  "ftruncate fallocate fadvise fadvise64_64 readahead cachestat tee fstatfs fchmod fchown "
	  "getdents fgetxattr fsetxattr flistxattr fremovexattr connect bind listen shutdown "
	  "getsockname getpeername getsockopt setsockopt" },
	{ PATH, 0, NO_EFFECT,
	  "open creat statfs access readlink truncate link rename mkdir rmdir "
	  "chmod chown lchown utime utimes chroot getxattr lgetxattr setxattr lsetxattr "
	  "listxattr llistxattr removexattr lremovexattr" },
	{ PATH, 1, NO_EFFECT, "symlink inotify_add_watch" },
	{ FOLDER_AND_PATH, 0, NO_EFFECT,
	  "openat openat2 faccessat faccessat2 readlinkat linkat renameat renameat2 "
	  "mkdirat fchmodat fchmodat2 fchownat futimesat utimensat name_to_handle_at "
	  "getxattrat setxattrat listxattrat removexattrat file_getattr file_setattr" },
	{ FOLDER_AND_PATH, 1, NO_EFFECT, "symlinkat" },
	{ NO_SUBJECT, 0, CLOSES_RANGE, "close_range" },
	{ DESCRIPTOR, 0, DUPLICATES, "dup dup2 dup3" },
	{ DESCRIPTOR, 0, CONTROLS, "fcntl ioctl" },
	{ NO_SUBJECT, 0, MAKES_PIPE, "pipe pipe2" },
	{ NO_SUBJECT, 0, MAKES_SOCKET, "socket" },
	{ DESCRIPTOR, 0, MAKES_SOCKET, "accept accept4" },
	{ NO_SUBJECT, 0, MAKES_SOCKETS, "socketpair" },
	{ NO_SUBJECT, 0, MAKES_OTHER,
	  "eventfd eventfd2 signalfd signalfd4 timerfd_create epoll_create epoll_create1 "
	  "inotify_init inotify_init1 fanotify_init pidfd_open userfaultfd perf_event_open "
	  "io_uring_setup memfd_create" },
	{ DESCRIPTOR, 0, STATS, "fstat" },
	{ FOLDER_AND_PATH, 0, STATS, "fstatat newfstatat statx" },
	{ PATH, 0, STATS, "stat lstat" },
	{ PATH, 0, MAKES_NODE, "mknod" },
	{ FOLDER_AND_PATH, 0, MAKES_NODE, "mknodat" },
	{ PATH, 0, UNLINKS, "unlink" },
	{ FOLDER_AND_PATH, 0, UNLINKS, "unlinkat" },
	{ DESCRIPTOR, 0, LISTS_MESSAGES, "sendmmsg recvmmsg" },
	{ NO_SUBJECT, 0, LISTS_REQUESTS, "io_submit" },
	{ NO_SUBJECT, 0, UNSHARES, "unshare setns" },
	{ DESCRIPTOR, 0, MAPS, "mmap mmap2" },
	{ NO_SUBJECT, 0, MAPS, "munmap" },
	{ DESCRIPTOR, 0, SENDS_FILE, "sendfile" },
	{ DESCRIPTOR, 0, SPLICES, "splice copy_file_range" },
	{ PATH, 0, CHANGES_FOLDER, "chdir" },
	{ DESCRIPTOR, 0, CHANGES_FOLDER, "fchdir" },
	{ NO_SUBJECT, 0, TELLS_FOLDER, "getcwd" },
	{ NO_SUBJECT, 0, CLONES, "clone clone2 clone3 fork vfork" },
	{ PATH, 0, EXECUTES, "execve" },
	{ FOLDER_AND_PATH, 0, EXECUTES, "execveat" },
	{ NO_SUBJECT, 0, RENAMES_THREAD, "prctl" },
	{ NO_SUBJECT, 0, TELLS_TID, "gettid set_tid_address" },
	{ NO_SUBJECT, 0, RESTARTS, "restart_syscall" },
	{ NO_SUBJECT, 0, RESTORES, "sigreturn rt_sigreturn" },
};

static const char *const tying[TIES] = {
	[TIES_BY_FUTEX] = "futex",
	[TIES_BY_CHILD] = "clone clone2 clone3 fork vfork wait4 waitpid waitid",
	[TIES_BY_LOCK] = "flock fcntl",
	[TIES_BY_CREATING] = "open openat creat mkdir mkdirat",
	[TIES_BY_POLLING] = "poll ppoll select _newselect pselect6",
	[TIES_BY_PIPING] = "pipe pipe2",
	[TIES_BY_PAIRING] = "socketpair",
	[TIES_BY_CONNECTING] = "connect",
	[TIES_BY_BINDING] = "bind",
	[TIES_BY_NAMING] = "getsockname",
	[TIES_BY_OPTION] = "setsockopt",
	[TIES_BY_ACCEPTING] = "accept accept4",
	[TIES_BY_SENDING] = "sendto sendmsg",
};

/* A 32-bit program calls stat64, chown32 and utimensat_time64. */
static bool is_listed(struct tc_str name, const char *list)
{
	for (size_t size; *list; list += size + (list[size] == ' ')) {
		struct tc_str suffix = name;

		size = strcspn(list, " ");
		if (take(&suffix, (struct tc_str){ list, size }) &&
		    (!suffix.size || TC_IS(suffix, "64") || TC_IS(suffix, "32") ||
		     TC_IS(suffix, "_time64")))
			return true;
	}
	return false;
}

static struct signature search(struct tc_str name)
{
	const struct tc_call *const call = tc_call_named(name);
	struct signature signature = { .is_known = call != NULL };

	if (call)
		signature.call = *call;
	if (signature.call.op == TC_OP_READ || signature.call.op == TC_OP_WRITE)
		signature.subject = DESCRIPTOR;
	for (enum tie tie = NO_TIE + 1; tie < TIES; tie++)
		signature.tie = is_listed(name, tying[tie]) ? tie : signature.tie;
	for (size_t i = 0; i < TC_COUNT(table); i++)
		if (is_listed(name, table[i].names))
			return (struct signature){ table[i].subject, table[i].skipped,
						   table[i].effect,  true,
						   signature.call,   signature.tie };
	return signature;
}

uint32_t learn_signature(struct signatures *signatures, struct tc_str name)
{
	if (signatures->all.keys.count == MAX_REMEMBERED)
		TC_MAP_FREE(&signatures->all);
	struct signature *const signature = TC_MAP_AT(&signatures->all, name);

	if (signatures->all.is_new)
		*signature = search(name);
	return signatures->all.latest;
}

void free_signatures(struct signatures *signatures)
{
	TC_MAP_FREE(&signatures->all);
}
