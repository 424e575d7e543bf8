/* Names that differ only in their numbers are one family: rank_7.dat and rank_12.dat. */
#ifndef TC_FAMILY_H
#define TC_FAMILY_H

#include "buf.h"

/* Appends the name with # for each run of digits. It is plain text, not JSON with escapes. */
void tc_put_family(struct tc_buf *buf, struct tc_str name);
/* Of two names of one family, with # only for the numbers that differ: /lustre3/img_#.hdf5. */
void tc_put_common_name(struct tc_buf *buf, struct tc_str a, struct tc_str b);

#endif
