/* The protobuf wire format. Nothing is allocated, and no length is believed beyond the bytes. */
#ifndef TC_PROTOBUF_H
#define TC_PROTOBUF_H

#include "buf.h"

enum tc_wire_type { TC_VARINT = 0, TC_FIXED64 = 1, TC_DELIMITED = 2, TC_FIXED32 = 5 };

struct tc_wire_field {
	uint32_t number;
	enum tc_wire_type type;
	uint64_t value;	     /* a number's bits; 0 if the field is delimited */
	struct tc_str bytes; /* the payload of any type */
};

/* Each takes one item off the front of `rest`. False at its end, or where it is malformed. */
bool tc_take_varint(struct tc_str *rest, uint64_t *value);
bool tc_take_field(struct tc_str *rest, struct tc_wire_field *field);

#endif
