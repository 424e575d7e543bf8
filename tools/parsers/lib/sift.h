/* Picks the traces among some files, so that nothing else counts. overlap.h finds the copies. */
#ifndef TC_SIFT_H
#define TC_SIFT_H

#include "folders.h"

/*
 * Gives each file its format, and drops the strays. False if no trace is left; but with
 * `trusts_names`, files that were named are then kept, for a parser to say what is wrong with them.
 */
bool tc_sift(struct tc_files *files, bool trusts_names);
/* Fails if `output`, which may be NULL, is one of the files. */
void tc_protect_traces(const struct tc_files *files, const char *output);

#endif
