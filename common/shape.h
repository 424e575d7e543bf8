/* What json.c needs of shape.c; tools need neither. */
#ifndef TC_SHAPE_H
#define TC_SHAPE_H

#include "json.h"

static inline struct tc_place tc_place_of(const char *record, const char *start, const char *end)
{
	return (struct tc_place){ (uint32_t)(start - record), (uint32_t)(end - start) };
}

/* Teaches tc_scan_known the shape of a valid record. */
void tc_learn_shape(struct tc_scanner *scanner, const struct tc_record *record);
void tc_forget_shapes(struct tc_scanner *scanner);

#endif
