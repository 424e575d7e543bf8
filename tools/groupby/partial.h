/* A summary saved as NDJSON, to be merged with others. The manual describes the format. */
#ifndef PARTIAL_H
#define PARTIAL_H

#include "summary.h"

#define PARTIAL_VERSION 1

/* The settings as a JSON object: equal settings give equal bytes. */
void put_settings(struct tc_buf *buf, const struct settings *settings);
/* Refuses a plan that partials cannot serve. */
bool check_partial_plan(const struct summary *s);
void write_partial(struct summary *s);
/* Reads the tool's input as partials. Unless `settings` has some, it takes the first partial's. */
void merge_partials(struct summary *s, struct settings *settings);

#endif
