/* POSIX extended regular expressions, with short cuts around the C library's slow matcher. */
#ifndef PATTERN_H
#define PATTERN_H

#include "tc.h"

struct pattern;

/* NULL if the pattern is bad, with the reason put in `problem`. */
struct pattern *pattern_new(struct tc_str source, bool ignore_case, struct tc_buf *problem);
bool pattern_matches(struct pattern *pattern, struct tc_str text);
void pattern_free(struct pattern *pattern);

#endif
