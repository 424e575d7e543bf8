/* Chooses among files that share events, so that each event counts once. */
#ifndef TC_OVERLAP_H
#define TC_OVERLAP_H

#include "folders.h"
#include "ledger.h"

#define TC_COMPARING_MEMORY (INT64_C(8) << 20) /* in a parser */

/* What a file has in common with those that are kept. */
struct tc_overlap {
	enum {
		TC_DISTINCT,
		TC_COINCIDENT, /* a few scattered events, as two runs may have by chance */
		TC_PARTIAL,    /* more than that, but each has events that the other lacks */
		TC_COPY,       /* all of its events, so it is not kept itself */
	} kind;
	uint32_t other;	 /* one of those files */
	bool has_more;	 /* of a copy: there are several */
	uint64_t events; /* of the rest: how many it shares */
};

/* One for each account; the caller frees them. Comparing holds about `memory` bytes. */
struct tc_overlap *tc_find_overlaps(const struct tc_accounts *accounts, int64_t memory);
/* Warns that `path` is left out as a copy of `other`. */
void tc_leave_out_copy(struct tc_files *files, const char *path, const char *other,
		       const struct tc_overlap *overlap);

#endif
