/*
 * The protobuf wire format. Reading allocates nothing, and checks each length against the input.
 * It is all inline, so that a reader's loop keeps its fields in registers.
 */
#ifndef TC_PROTOBUF_H
#define TC_PROTOBUF_H

#include "buf.h"

#define TC_LONGEST_VARINT 10
#define TC_MAX_FIELD_NUMBER ((1 << 29) - 1)

enum tc_wire_type { TC_VARINT = 0, TC_FIXED64 = 1, TC_DELIMITED = 2, TC_FIXED32 = 5 };

struct tc_wire_field {
	uint32_t number;
	enum tc_wire_type type;
	uint64_t value;	     /* a number's bits; 0 if the field is delimited */
	struct tc_str bytes; /* the payload of any type */
};

TC_INLINE struct tc_str tc_take_bytes(struct tc_str *rest, size_t size)
{
	const struct tc_str taken = { rest->at, size };

	*rest = (struct tc_str){ rest->at + size, rest->size - size };
	return taken;
}

static inline void tc_put_varint(struct tc_buf *buf, uint64_t number)
{
	char *to = tc_room(buf, TC_LONGEST_VARINT);

	for (; number > 0x7f; number >>= 7)
		*to++ = (char)(number | 0x80);
	*to++ = (char)number;
	tc_commit(buf, to);
}

/* These take one item off the front of `rest`. False at its end, or where it is malformed. */
TC_INLINE bool tc_take_varint(struct tc_str *rest, uint64_t *value)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < TC_MIN(rest->size, TC_LONGEST_VARINT); i++) {
		bits |= (uint64_t)(rest->at[i] & 0x7f) << 7 * i;
		if (!(rest->at[i] & 0x80)) {
			tc_take_bytes(rest, i + 1);
			*value = bits;
			return true;
		}
	}
	return false;
}

TC_INLINE bool tc_take_payload(struct tc_str *rest, struct tc_wire_field *field)
{
	const char *const start = rest->at;
	uint64_t size = field->type == TC_FIXED64 ? 8 : 4;

	switch (field->type) {
	case TC_VARINT:
		if (!tc_take_varint(rest, &field->value))
			return false;
		field->bytes = tc_between(start, rest->at);
		return true;
	case TC_DELIMITED:
		if (!tc_take_varint(rest, &size) || size > rest->size)
			return false;
		field->bytes = tc_take_bytes(rest, (size_t)size);
		return true;
	case TC_FIXED64:
	case TC_FIXED32:
		if (size > rest->size)
			return false;
		field->bytes = tc_take_bytes(rest, (size_t)size);
		while (size--)
			field->value = field->value << 8 | (uint8_t)start[size];
		return true;
	}
	return false;
}

TC_INLINE bool tc_take_field(struct tc_str *rest, struct tc_wire_field *field)
{
	struct tc_str after = *rest;
	uint64_t tag;

	if (!tc_take_varint(&after, &tag) || tag >> 3 == 0 || tag >> 3 > TC_MAX_FIELD_NUMBER)
		return false;
	field->number = (uint32_t)(tag >> 3);
	field->type = (enum tc_wire_type)(tag & 7);
	field->value = 0;
	if (!tc_take_payload(&after, field))
		return false;
	*rest = after;
	return true;
}

#endif
