/* The findings, and the notes of what was not checked. */
#ifndef WRITE_H
#define WRITE_H

#include "rule.h"

/* The notes are records too if `with_notes`; otherwise they go to stderr. */
void write_records(struct tc_tool *t, const struct diagnosis *d, bool with_notes);
void write_text(struct tc_tool *t, const struct diagnosis *d);

#endif
