/* PyTorch's operators that multiply matrices. */
#ifndef PRODUCTS_H
#define PRODUCTS_H

#include "tc.h"

/* The floating-point operations of a product whose shapes were recorded; otherwise 0. */
int64_t flop_of(struct tc_str name_as_json, const struct tc_record *event);

#endif
