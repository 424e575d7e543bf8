/* Where a system call has its file, and what it does to threads and descriptors. */
#ifndef SIGNATURES_H
#define SIGNATURES_H

#include "calls.h"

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

struct signature {
	enum subject subject;
	uint32_t skipped; /* the arguments before the subject */
	enum effect effect;
	bool is_known; /* to either table */
	struct tc_call call;
};

/* Remembers those that it was asked for. Starts as { 0 }. */
struct signatures {
	struct tc_intern names;
	struct signature *all;
	size_t capacity;
};

/* Valid until the next call. */
const struct signature *signature_of(struct signatures *signatures, struct tc_str name);
void free_signatures(struct signatures *signatures);

/* Whether a successful call gives the process a new descriptor. */
static inline bool makes_descriptor(const struct signature *signature)
{
	return signature->call.position == TC_OPENS ||
	       (signature->effect >= MAKES_PIPE && signature->effect <= MAKES_OTHER);
}

#endif
