/* What a span's name and layer say of its part in a parallel job or a training loop. */
#ifndef TC_ROLES_H
#define TC_ROLES_H

#include "buf.h"

enum tc_span_role {
	TC_ROLE_WORK, /* none of the others */

	TC_ROLE_COLLECTIVE, /* no rank leaves it before the last has come */
	TC_ROLE_ROOTED,	    /* a collective that some ranks may leave early, as a broadcast is */
	TC_ROLE_SEND,
	TC_ROLE_RECEIVE,
	TC_ROLE_EXCHANGE, /* any other wait for ranks, such as MPI_Sendrecv or MPI_Waitall */

	TC_ROLE_FETCH,	    /* it lasts until the next batch is there, whoever makes that */
	TC_ROLE_LOAD,	    /* it reads or prepares a sample */
	TC_ROLE_CHECKPOINT, /* it saves the program's state */

	TC_ROLE_SLEEP,
	TC_ROLE_WAIT /* for another thread, a child or a device */
};

/* The texts have no quotes, and may be empty. This is slow: remember its answers. */
enum tc_span_role tc_role_of(struct tc_str name, struct tc_str cat);
/* Whether the file's name, or its folder's, is one that checkpoints are given. */
bool tc_is_checkpoint_file(struct tc_str file);

static inline bool tc_waits_for_ranks(enum tc_span_role role)
{
	return role >= TC_ROLE_COLLECTIVE && role <= TC_ROLE_EXCHANGE;
}

/* The `state` of a span's self time on the critical path. `op` is its field, without quotes. */
const char *tc_state_of(enum tc_span_role role, struct tc_str op);

#endif
