/*
 * Keeps a tool's resident memory under a ceiling, whatever it holds. Once much of that is taken,
 * new memory is a mapped file in TMPDIR, whose pages are given back whenever they fill the rest.
 */
#ifndef TC_CEILING_H
#define TC_CEILING_H

#include "tc.h"

#define TC_CEILING "TC_MAX_RESIDENT" /* the variable that sets it */

/* Both hold until the process ends, and return tc_ok. The first does nothing if that is unset. */
bool tc_heed_ceiling(struct tc_tool *t);
bool tc_set_ceiling(struct tc_tool *t, int64_t bytes);
/*
 * Before forking, leaves this process and each fork one share of the room that is left. False if
 * memory is in the file already, which a fork would share and spoil.
 */
bool tc_share_ceiling(int64_t shares);

/* Has blocks up to this size reused, since fresh pages are dear. False under a low ceiling. */
#define TC_KEPT_MEMORY (24 << 20)
bool tc_keep_freed_memory(void);

#endif
