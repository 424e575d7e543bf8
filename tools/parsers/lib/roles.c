#include "roles.h"

#include "calls.h"
#include "name_words.h"

#define LONGEST_NAME 255

#define CHECKPOINTS "checkpoint checkpoints checkpointing ckpt ckpts chkpt chkpnt chkpoint"
#define LOADERS "dataloader data_loader loader"

/* A name has the role if it has one of `words`, one of `and_words`, and none of `but_not`. */
struct naming {
	enum tc_span_role role;
	const char *words, *and_words, *but_not;
	const char *layers; /* if there are any, its layer must have one of these words */
};

/* For calls that only wait. The first that fits holds. */
static const struct naming waits[] = {
	{ TC_ROLE_WAIT, "pthread omp gomp kmp cuda hip", .but_not = "nccl" },
	{ TC_ROLE_EXCHANGE, .words = "neighbor sendrecv" },
	{ TC_ROLE_COLLECTIVE,
	  .words =
		  "barrier allreduce all_reduce allgather allgatherv all_gather alltoall alltoallv "
		  "alltoallw all_to_all reduce_scatter win_fence" },
	{ TC_ROLE_COLLECTIVE, "finalize", .and_words = "mpi pmpi" },
	{ TC_ROLE_ROOTED,
	  .words = "bcast broadcast reduce gather gatherv scatter scatterv scan exscan" },
	{ TC_ROLE_SEND, .words = "send ssend bsend rsend" },
	{ TC_ROLE_RECEIVE, .words = "recv mrecv probe mprobe receive" },
	{ TC_ROLE_EXCHANGE, .words = "mpi pmpi nccl gloo" },
	{ TC_ROLE_SLEEP, .words = "sleep usleep nanosleep" },
};

/* For any name. DFTracer's fetch.block and DLIO's loop.yield are the loop's body, and no fetch. */
static const struct naming stages[] = {
	{ TC_ROLE_COLLECTIVE, "all", "mpi_file pmpi_file", .but_not = "begin iread iwrite" },
	{ TC_ROLE_FETCH, "iter next fetch wait", .but_not = "block yield", .layers = LOADERS },
	{ TC_ROLE_FETCH, LOADERS, "iter next enumerate fetch wait", .but_not = "block yield init" },
	{ TC_ROLE_FETCH, "batch minibatch", .and_words = "next get fetch load wait read" },
	{ TC_ROLE_FETCH,
	  .words = "iteratorgetnext data_wait wait_for_data dataloading data_loading" },
	{ TC_ROLE_LOAD, .words = "getitem getitems", .layers = LOADERS " data dataset" },
	{ TC_ROLE_LOAD, "getitem getitems", .and_words = "dataset" },
	{ TC_ROLE_LOAD, .words = "item preprocess", .layers = "data" },
	/* To checkpoint activations is to compute them again, and saves nothing. */
	{ TC_ROLE_CHECKPOINT, CHECKPOINTS,
	  .but_not = "load read restore resume restart init finalize activation gradient function "
		     "utils forward backward" },
	{ TC_ROLE_CHECKPOINT, "save write dump",
	  .and_words = "restart state model snapshot weights" },
	{ TC_ROLE_CHECKPOINT, "save capture write dump", .layers = CHECKPOINTS },
};

static enum tc_span_role first_fit(const struct naming *namings, size_t count, struct tc_str name,
				   struct tc_str cat)
{
	for (const struct naming *n = namings; n < namings + count; n++)
		if ((!n->layers || tc_has_word(cat, n->layers)) && tc_has_word(name, n->words) &&
		    (!n->and_words || tc_has_word(name, n->and_words)) &&
		    (!n->but_not || !tc_has_word(name, n->but_not)))
			return n->role;
	return TC_ROLE_WORK;
}

static bool only_waits(struct tc_str text)
{
	char terminated[LONGEST_NAME + 1] = "";

	text.size = TC_MIN(text.size, LONGEST_NAME);
	if (text.size)
		memcpy(terminated, text.at, text.size);
	return tc_only_waits(terminated);
}

enum tc_span_role tc_role_of(struct tc_str name, struct tc_str cat)
{
	const enum tc_span_role stage = first_fit(stages, TC_COUNT(stages), name, cat);

	if (stage)
		return stage;
	/* A known call that does work, as MPI_File_write does, is no wait in any layer. */
	if (!only_waits(name) && (!only_waits(cat) || tc_call_named(name)))
		return TC_ROLE_WORK;
	const enum tc_span_role wait = first_fit(waits, TC_COUNT(waits), name, cat);

	return wait				      ? wait :
	       tc_has_word(cat, "mpi comm nccl gloo") ? TC_ROLE_EXCHANGE :
							TC_ROLE_WAIT;
}

bool tc_is_checkpoint_file(struct tc_str file)
{
	size_t start = file.size;

	for (int slashes = 0; start && slashes < 2; start--)
		slashes += file.at[start - 1] == '/';
	return tc_has_word(tc_between(file.at + start, file.at + file.size),
			   CHECKPOINTS " chk restart rst");
}

const char *tc_state_of(enum tc_span_role role, struct tc_str op)
{
	if (op.size)
		return TC_IS(op, "lock") ? "lock" : "io";
	if (tc_waits_for_ranks(role))
		return "communication";
	return role == TC_ROLE_SLEEP ? "sleep" : role == TC_ROLE_WAIT ? "unknown" : "computing";
}
