/* Where a system call has its file, and what it does to threads and descriptors. */
#ifndef SIGNATURES_H
#define SIGNATURES_H

#include "line.h"
#include "parsers/lib/calls.h"

#define RECENT_BITS 8

enum subject {
	NO_SUBJECT,
	DESCRIPTOR,
	PATH,
	FOLDER_AND_PATH /* a descriptor, then a path from there that may be empty */
};

/* Besides what the common table says: opens, closes, seeks and transfers. */
enum effect {
	NO_EFFECT,
	CLOSES_RANGE,
	DUPLICATES,
	CONTROLS, /* fcntl and ioctl */
	MAKES_PIPE,
	MAKES_SOCKET,
	MAKES_SOCKETS,
	MAKES_OTHER,
	STATS,
	MAKES_NODE,
	UNLINKS,
	LISTS_MESSAGES,
	LISTS_REQUESTS,
	UNSHARES, /* unshare and setns */
	MAPS,
	SENDS_FILE,
	SPLICES,
	CHANGES_FOLDER,
	TELLS_FOLDER,
	CLONES,
	EXECUTES,
	RENAMES_THREAD,
	TELLS_TID,
	RESTARTS,
	RESTORES /* sigreturn, whose result is that of the call which the signal interrupted */
};

/* How a call may be tied to other threads or to a peer: see ties.h. */
enum tie {
	NO_TIE,
	TIES_BY_FUTEX,
	TIES_BY_CHILD,
	TIES_BY_LOCK,
	TIES_BY_CREATING,
	TIES_BY_POLLING,
	TIES_BY_PIPING,
	TIES_BY_PAIRING,
	TIES_BY_CONNECTING,
	TIES_BY_BINDING,
	TIES_BY_NAMING,
	TIES_BY_OPTION,
	TIES_BY_ACCEPTING,
	TIES_BY_SENDING,
	TIES
};

struct signature {
	enum subject subject;
	uint32_t skipped; /* the arguments before the subject */
	enum effect effect;
	bool is_known; /* to either table */
	struct tc_call call;
	enum tie tie;
};

/* Remembers those that it was asked for. Starts as { 0 }. */
struct signatures {
	TC_MAP(struct signature) all;	   /* by name */
	uint32_t recent[1 << RECENT_BITS]; /* numbers of names, by a hash of their start */
};

/* The name's number, which is its place in `all`. */
uint32_t learn_signature(struct signatures *signatures, struct tc_str name);
void free_signatures(struct signatures *signatures);

/* The name is padded. The result is valid until the next call. */
TC_INLINE const struct signature *signature_of(struct signatures *signatures, struct tc_str name)
{
	const uint64_t start = tc_load64(name.at) << (name.size - 1 < 8 ? 64 - 8 * name.size : 0);
	uint32_t *const number =
		&signatures->recent[(start + name.size) * SCRAMBLE >> (64 - RECENT_BITS)];

	if (*number >= signatures->all.keys.count ||
	    !tc_equal_padded(name, tc_interned(&signatures->all.keys, *number)))
		*number = learn_signature(signatures, name);
	return &signatures->all.values[*number];
}

/* Whether a successful call gives the process a new descriptor. */
static inline bool makes_descriptor(const struct signature *signature)
{
	return signature->call.position == TC_OPENS ||
	       (signature->effect >= MAKES_PIPE && signature->effect <= MAKES_OTHER);
}

#endif
