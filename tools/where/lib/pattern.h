/* POSIX extended regular expressions with \d, over UTF-8 text. tc-where(1) has the syntax. */
#ifndef TC_PATTERN_H
#define TC_PATTERN_H

#include "buf.h"

/* What to tell the user after TC_GAVE_UP. */
#define TC_PATTERN_TOO_HARD "the pattern takes too much work to match; simplify it"

enum tc_match { TC_NO_MATCH, TC_MATCH, TC_GAVE_UP };

struct tc_pattern;

/* NULL if the pattern is bad, with the reason put in `problem`. */
struct tc_pattern *tc_pattern_new(struct tc_str source, bool ignore_case, struct tc_buf *problem);
/* Looks anywhere in `text`, in time linear in its size. TC_GAVE_UP must fail the run. */
enum tc_match tc_pattern_match(struct tc_pattern *pattern, struct tc_str text);
/* Takes NULL too. */
void tc_pattern_free(struct tc_pattern *pattern);

#endif
