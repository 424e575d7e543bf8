/* What is kept of a span while it waits to be nested: its traits, and its other fields, each with a
 * tag. */
#ifndef PAYLOAD_H
#define PAYLOAD_H

#include "reading.h"

void put_payload(struct reading *r, struct tc_buf *buf, const struct tc_record *record,
		 uint32_t traits);
/* Sets the span's words and numbers. */
void read_payload(const struct reading *r, struct item *span, struct tc_str payload);

#endif
