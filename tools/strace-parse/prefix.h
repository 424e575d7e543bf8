/* What other programs put before strace's lines: a journal, docker, a CI service, grep or srun. */
#ifndef PREFIX_H
#define PREFIX_H

#include "signatures.h"

/* One log's. Starts as { 0 }. */
struct prefixes {
	/* The shortest so far, by which a prefix is cut off text that starts no line. */
	bool has_shape;
	size_t words, colons; /* the colons are those after the last word */
	struct tc_buf uncoloured;
};

/* What a prefix tells. Lines with different names are from different runs of strace. */
struct label {
	struct tc_str name; /* or empty */
	int64_t rank, tid;  /* or UNKNOWN */
};

/* Takes colours and a prefix off the text. The results are valid until the next call. */
struct label take_prefix(struct prefixes *prefixes, struct signatures *signatures,
			 struct tc_str *text);
/* Cuts .TID, and perhaps a suffix such as .gz, off the name of a file of -ff. Or gives UNKNOWN. */
int64_t cut_tid(struct tc_str *name);

#endif
