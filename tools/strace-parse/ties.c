#include "ties.h"

#include "ahead.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/file.h>

#define CREATE_BIT 0100

/* A thread is joined by a shared wait for its id to be cleared. */
static void follow_futex(struct ties *ties, struct tc_str args)
{
	const int64_t address = number_in(args);

	skip_plain_arguments(&args, 1);
	const int64_t raw = number_in(args), command = raw & FUTEX_CMD_MASK;
	const struct tc_str name = take_until(&args, ',');
	const bool waits = raw == UNKNOWN ? tc_starts(name, TC_STR("FUTEX_WAIT")) ||
						    tc_starts(name, TC_STR("FUTEX_LOCK")) :
					    command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET ||
						    command == FUTEX_LOCK_PI;

	TAKE(&args, ", ");
	const int64_t value = number_in(args);

	ties->address = address;
	ties->is_shared = raw == UNKNOWN ? !FIND(name, "_PRIVATE") : !(raw & FUTEX_PRIVATE_FLAG);
	ties->action = waits ? PADDED("wait") : value > 1 ? PADDED("wake-all") : PADDED("wake");
	if (waits && ties->is_shared && value > 2 && value <= MAX_TID)
		ties->child = value;
}

static void follow_lock(struct ties *ties, const struct line *line)
{
	static const struct constant operations[] = { { "LOCK_UN", LOCK_UN }, { 0 } };
	static const struct constant types[] = { { "F_UNLCK", F_UNLCK }, { 0 } };
	struct tc_str args = line->args;

	skip_arguments(&args, 1);
	const bool is_flock = TC_IS(line->name, "flock");
	const struct tc_str type = is_flock ? args : after_key(args, "{l_type=");

	if (!type.size || FIND(args, "GETLK"))
		return;
	const bool unlocks = is_flock ? constant_in(type, operations) == LOCK_UN :
					constant_in(type, types) == F_UNLCK;

	ties->action = unlocks ? PADDED("unlock") : PADDED("lock");
}

/* The number, from 1, of the socket address that starts the text; 0 if there is none. */
static uint32_t read_address(struct peers *peers, struct tc_str text)
{
	const int64_t port = number_in(after_key(text, "_port=htons("));
	struct tc_str v4 = after_key(text, "inet_addr("),
		      v6 = after_key(text, "inet_pton(AF_INET6, ");
	struct tc_str path = after_key(text, "sun_path=");
	struct tc_buf *const name = &peers->name;

	name->size = 0;
	if (path.size) {
		tc_put(name, TAKE(&path, "@") ? TC_STR("@") : TC_STR(""));
		tc_put(name, unescaped(take_string(&path), &peers->scratch));
	} else if (port > 0) {
		const struct tc_str host = take_string(v4.size ? &v4 : &v6);

		tc_putf(name, FIND(host, ":") ? "[%.*s]:%d" : "%.*s:%d", TC_SHOW(host), (int)port);
	}
	return name->size ? tc_intern(&peers->names, tc_content(name)) + 1 : 0;
}

/* A socket's address is never within a string, so buffers are passed over. */
static uint32_t address_in(struct peers *peers, struct tc_str args)
{
	while (args.size) {
		if (TAKE(&args, "{sa_family=") || TAKE(&args, "{msg_name={sa_family="))
			return read_address(peers, take_until(&args, '}'));
		skip_arguments(&args, 1);
	}
	return 0;
}

static struct open_file *socket_of(struct descriptors *table, const struct access *access)
{
	struct open_file *const known = find_descriptor(table, access->fd);

	return known || access->fd == UNKNOWN ?
		       known :
		       open_descriptor(table, access->fd, access->file, false);
}

static void name_pipe(struct ties *ties, const struct descriptors *table, struct tc_str args)
{
	const struct open_file *const end =
		TAKE(&args, "[") ? find_descriptor(table, take_descriptor(&args).fd) : NULL;

	if (end)
		ties->peer = name_of(end);
}

static void pair_sockets(struct peers *peers, struct descriptors *table, struct tc_str args)
{
	struct open_file *ends[2];

	skip_arguments(&args, 3);
	TAKE(&args, "[");
	for (size_t i = 0; i < TC_COUNT(ends); i++, skip_arguments(&args, 1))
		if (!(ends[i] = find_descriptor(table, take_descriptor(&args).fd)))
			return;
	ends[0]->peer = tc_intern(&peers->names, name_of(ends[1])) + 1;
	ends[1]->peer = tc_intern(&peers->names, name_of(ends[0])) + 1;
}

/*
 * A host that connects to an address of its own does so from that address. So a listener on all
 * addresses was reached at its client's, if the log has a connect to that.
 */
static uint32_t address_reached(struct peers *peers, uint32_t listener, struct tc_str args)
{
	const struct tc_str own = tc_interned(&peers->names, listener - 1);

	if (!tc_starts(own, TC_STR("0.0.0.0:")) && !tc_starts(own, TC_STR("[::]:")))
		return listener;
	const char *const port = memrchr(own.at, ':', own.size);
	struct tc_str host = after_key(args, "inet_addr(");

	host = host.size ? host : after_key(args, "inet_pton(AF_INET6, ");
	host = take_string(&host);
	TAKE(&host, "::ffff:");
	peers->name.size = 0;
	tc_putf(&peers->name, FIND(host, ":") ? "[%.*s]%.*s" : "%.*s%.*s", TC_SHOW(host),
		TC_SHOW(tc_between(port, own.at + own.size)));
	const uint32_t known = tc_intern_find(&peers->names, tc_content(&peers->name));

	return known == TC_NONE ? listener : known + 1;
}

/* A bind to port 0 does not tell the address, and after -p the log has none. */
static void follow_accept(struct peers *peers, struct open_file *listener, struct open_file *made,
			  struct tc_str name, struct tc_str args)
{
	if (!listener->peer)
		listener->peer = listener->own;
	if (!listener->peer && (TAKE(&name, "socket:[TCP:") || TAKE(&name, "socket:[TCPv6:")) &&
	    TAKE_END(&name, "]") && FIND(name, ":"))
		listener->peer = tc_intern(&peers->names, name) + 1;
	listener->is_served = true;
	if (made) {
		made->peer = listener->peer ? address_reached(peers, listener->peer, args) : 0;
		made->is_served = true;
		made->has_no_delay = listener->has_no_delay;
	}
}

static void follow_option(struct open_file *socket, struct tc_str args)
{
	skip_arguments(&args, 2);
	if (TAKE(&args, "TCP_NODELAY, "))
		socket->has_no_delay = !TAKE(&args, "[0]");
}

static void follow_socket(struct peers *peers, struct descriptors *table, enum tie tie,
			  const struct line *line, const struct access *access)
{
	struct open_file *const socket = socket_of(table, access);

	if (!socket)
		return;
	if (tie == TIES_BY_ACCEPTING) {
		follow_accept(peers, socket,
			      succeeded(line) ? find_descriptor(table, line->result) : NULL,
			      access->file, line->args);
	} else if (tie == TIES_BY_NAMING) {
		socket->own = socket->peer ? 0 : address_in(peers, line->args);
	} else if (tie == TIES_BY_OPTION) {
		if (succeeded(line))
			follow_option(socket, line->args);
	} else if (tie != TIES_BY_SENDING || !socket->is_served) {
		const uint32_t address = address_in(peers, line->args);

		socket->peer = address ? address : socket->peer;
		socket->is_served = tie == TIES_BY_BINDING && address;
	}
}

/* After -p the log has no connect, but -yy names the other end. */
static void name_peer(struct ties *ties, const struct peers *peers, const struct descriptors *table,
		      const struct access *access)
{
	const struct open_file *const socket = find_descriptor(table, access->fd);

	ties->has_no_delay = socket && socket->has_no_delay;
	if (socket && socket->peer) {
		ties->peer = tc_interned(&peers->names, socket->peer - 1);
		ties->is_served = socket->is_served;
	} else if (!FIND(access->file, "UNIX")) {
		ties->peer = after_key(access->file, "->");
		while (TAKE_END(&ties->peer, "]"))
			continue;
	}
}

void follow_ties(struct ties *ties, struct peers *peers, struct descriptors *table, enum tie tie,
		 const struct line *line, const struct access *access)
{
	struct tc_str args = line->args;

	*ties = (struct ties){ .address = UNKNOWN, .child = UNKNOWN };
	switch (tie) {
	case NO_TIE:
		break;
	case TIES_BY_FUTEX:
		follow_futex(ties, args);
		break;
	case TIES_BY_CHILD:
		ties->child = TC_IS(line->name, "waitid") ? number_in(after_key(args, "si_pid=")) :
							    child_of(line);
		break;
	case TIES_BY_LOCK:
		follow_lock(ties, line);
		break;
	case TIES_BY_CREATING:
		skip_arguments(&args, TC_IS(line->name, "open") ? 1 : 2);
		if (!tc_starts(line->name, TC_STR("open")) ||
		    has_flag(args, TC_STR("O_CREAT"), CREATE_BIT))
			ties->action = PADDED("create");
		break;
	case TIES_BY_POLLING:
		if (TAKE(&args, "0, ") || TAKE(&args, "NULL, 0, ") || TAKE(&args, "[], 0, "))
			ties->action = PADDED("sleep");
		break;
	case TIES_BY_PIPING:
		name_pipe(ties, table, args);
		break;
	case TIES_BY_PAIRING:
		pair_sockets(peers, table, args);
		break;
	default:
		follow_socket(peers, table, tie, line, access);
	}
	if (access->file.size && access->file.at[0] == 's' &&
	    tc_starts(access->file, TC_STR("socket:")))
		name_peer(ties, peers, table, access);
}

void free_peers(struct peers *peers)
{
	tc_intern_free(&peers->names);
	tc_buf_free(&peers->name);
	tc_buf_free(&peers->scratch);
}
