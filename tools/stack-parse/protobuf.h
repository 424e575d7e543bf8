/* The protobuf wire format. Nothing is allocated, and no length is believed beyond the bytes. */
#ifndef PROTOBUF_H
#define PROTOBUF_H

#include "buf.h"

enum wire_type { VARINT = 0, FIXED64 = 1, BYTES = 2, FIXED32 = 5 };

struct field {
	uint64_t number;
	enum wire_type type;
	uint64_t value;	     /* of a VARINT */
	struct tc_str bytes; /* the payload of any type */
};

/* Each takes one item off the front of `rest`. On failure, what is left of it is malformed. */
bool take_varint(struct tc_str *rest, uint64_t *value);
bool take_field(struct tc_str *rest, struct field *field);

/*
 * Sets values[n] to field n of a message, or 0, for each n whose bit is in `wanted`.
 * False if the message is malformed, or one of those is no number.
 */
bool read_numbers(struct tc_str message, uint32_t wanted, uint64_t *values);

#endif
