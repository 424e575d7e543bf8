/* Reads a record of tc-strace-parse as a call. */
#include "parsers/lib/calls.h"
#include "strace.h"

static const char *const names_by_role[] = {
	[TRIVIAL] =
		("getpid gettid getppid getuid geteuid getgid getegid rt_sigaction rt_sigprocmask "
		 "arch_prctl set_tid_address set_robust_list rseq prlimit64 sigaltstack umask"),
	[SLEEPS] = "nanosleep clock_nanosleep clock_nanosleep_time64 restart_syscall",
	[POLLS] = ("poll ppoll ppoll_time64 select _newselect pselect6 pselect6_time64 epoll_wait "
		   "epoll_pwait epoll_pwait2"),
	[PAUSES] = "pause sigsuspend rt_sigsuspend rt_sigtimedwait",
	[WAITS_UNSEEN] = "semop semtimedop msgrcv mq_timedreceive futex_waitv",
	[USES_FUTEX] = "futex futex_time64",
	[FORKS] = "clone clone2 clone3 fork vfork",
	[EXECUTES] = "execve execveat",
	[REAPS] = "wait4 waitpid waitid",
	[EXITS_THREAD] = "exit",
	[EXITS_PROCESS] = "exit_group",
	[KILLS] = "kill pidfd_send_signal",
	[MAKES_PIPE] = "pipe pipe2",
	[CONNECTS] = "connect",
	[LISTENS] = "listen",
	[ACCEPTS] = "accept accept4",
	[OPENS] = "open openat openat2",
	[CLOSES] = "close dup2 dup3 shutdown",
};

static enum role role_named(struct tc_str name)
{
	for (enum role role = TRIVIAL; role < TC_COUNT(names_by_role); role++)
		for (struct tc_str rest = tc_str_of(names_by_role[role]), one;
		     tc_next_piece(&rest, ' ', &one);)
			if (tc_equal(one, name))
				return role;
	return PLAIN;
}

static enum role role_of(struct strace *s, const struct tc_record *record, const struct call *call)
{
	struct named *const named = named_by(s, call->item.name);

	if (!named->role)
		named->role = (uint8_t)role_named(tc_unquoted(FIELD(NAME)));
	if (TC_IS(call->action, "sleep"))
		return SLEEPS;
	if (TC_IS(call->action, "lock") || TC_IS(FIELD(OP), "\"lock\""))
		return LOCKS;
	if (TC_IS(call->action, "unlock"))
		return UNLOCKS;
	if (call->is_channel && TC_IS(FIELD(OP), "\"read\""))
		return RECEIVES;
	return call->is_channel && TC_IS(FIELD(OP), "\"write\"") ? SENDS : named->role;
}

/* A socket that has a timeout of its own says EAGAIN, as one that never waits does. */
static bool times_out(const struct call *call)
{
	if (call->role == SLEEPS || TC_IS(call->error, "ETIMEDOUT"))
		return true;
	if (call->role == POLLS)
		return call->result == 0;
	return (call->role == RECEIVES || call->role == ACCEPTS || call->role == PAUSES) &&
	       TC_IS(call->error, "EAGAIN") && tc_length(call->time) >= 5 * MILLISECOND;
}

static enum state state_of(const struct call *call, struct tc_str op)
{
	if (call->times_out)
		return call->role == SLEEPS ? SLEEP : TIMEOUT;
	switch (call->role) {
	case USES_FUTEX:
		return TC_IS(call->action, "wait") && !TC_IS(call->error, "EAGAIN") ? UNKNOWN :
										      COMPUTING;
	case POLLS:
	case PAUSES:
	case WAITS_UNSEEN:
	case REAPS:
		return UNKNOWN;
	case CONNECTS:
	case ACCEPTS:
	case RECEIVES:
		return REMOTE;
	case SENDS:
		return tc_length(call->time) >= MILLISECOND ? REMOTE : IO;
	case LOCKS:
		return TC_IS(op, "\"lock\"") ? LOCK : IO;
	default:
		if (call->is_channel)
			return tc_length(call->time) >= MILLISECOND ? REMOTE : COMPUTING;
		return op.size ? IO : COMPUTING;
	}
}

void read_call(struct strace *s, const struct tc_record *record, struct call *call)
{
	const word file = word_in(s, record, FILE_NAME);
	struct named *const named = named_by(s, file);
	const int64_t size = number_in(s, record, SIZE);
	const bool is_fifo = named->is_fifo;

	if (!named->is_classed) {
		named->is_classed = true;
		named->is_channel = tc_is_channel(tc_unquoted(FIELD(FILE_NAME)));
		named->is_socket = tc_starts(tc_unquoted(FIELD(FILE_NAME)), TC_STR("socket:"));
		named->is_pipe = tc_starts(tc_unquoted(FIELD(FILE_NAME)), TC_STR("pipe:"));
	}
	call->is_channel = named->is_channel;
	call->is_socket = named->is_socket;
	call->is_unfinished = FIELD(UNFINISHED).size;
	call->has_no_delay = FIELD(NO_DELAY).size;
	call->target.is_shared = FIELD(SHARED_ADDRESS).size;
	call->error = tc_unquoted(FIELD(ERROR));
	call->action = tc_unquoted(FIELD(ACTION));
	call->result = number_in(s, record, RESULT);
	call->size = (int32_t)TC_MIN(TC_MAX(size, 0), INT32_MAX);
	call->target.child = number_in(s, record, CHILD);
	call->target.address = number_in(s, record,
					 call->target.is_shared ? SHARED_ADDRESS :
					 call->is_channel	? FD :
								  ADDRESS);
	call->command = word_in(s, record, COMMAND);
	call->local = word_in(s, record, LOCAL);
	if (call->local)
		named_by(s, call->local)->is_served = true;
	call->item = (struct item){ .name = word_in(s, record, NAME),
				    .cat = s->cat,
				    .file = file,
				    .peer = word_in(s, record, PEER),
				    .error = word_in(s, record, ERROR) };
	call->is_channel |= is_fifo;
	call->role = role_of(s, record, call);
	call->times_out = times_out(call);
	call->item.state = (uint16_t)state_of(call, FIELD(OP));
	if (call->item.state == IO) {
		call->item.op = word_in(s, record, OP);
		call->item.size_bits =
			(uint8_t)(size > 0 ? 64 - __builtin_clzll((uint64_t)size) : 0);
	}
}
