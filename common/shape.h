/* What the three scanners share; tools need none of it. */
#ifndef TC_SHAPE_H
#define TC_SHAPE_H

#include "json.h"

/* How much they remember. The fuzzers lower it, to reach the limits with small inputs. */
#ifndef TC_SCANNER_MEMORY
#define TC_SCANNER_MEMORY 64
#endif

static inline struct tc_place tc_place_of(const char *record, const char *start, const char *end)
{
	return (struct tc_place){ (uint32_t)(start - record), (uint32_t)(end - start) };
}

/* Teaches tc_scan_known the shape of a valid record. */
void tc_learn_shape(struct tc_scanner *scanner, const struct tc_record *record);
void tc_forget_shapes(struct tc_scanner *scanner);

#endif
