/* Hands the nested spans to the topics, thread by thread. */
#ifndef VISITING_H
#define VISITING_H

#include "reading.h"

/* For the nest's `walk`: visits the threads that have that hand. */
void visit_spans(struct reading *r, uint32_t hand);
/* The nest's `visit` and `end_part`. Their context is the reading. */
void open_span(void *context, const struct tc_nested *nested);
void end_part(void *context);

#endif
