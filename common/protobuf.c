#include "protobuf.h"

#define LONGEST_VARINT 10
#define MAX_FIELD_NUMBER ((1 << 29) - 1)

static inline struct tc_str take_bytes(struct tc_str *rest, size_t size)
{
	const struct tc_str taken = { rest->at, size };

	*rest = (struct tc_str){ rest->at + size, rest->size - size };
	return taken;
}

static inline bool take_varint(struct tc_str *rest, uint64_t *value)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < TC_MIN(rest->size, LONGEST_VARINT); i++) {
		bits |= (uint64_t)(rest->at[i] & 0x7f) << 7 * i;
		if (!(rest->at[i] & 0x80)) {
			take_bytes(rest, i + 1);
			*value = bits;
			return true;
		}
	}
	return false;
}

bool tc_take_varint(struct tc_str *rest, uint64_t *value)
{
	return take_varint(rest, value);
}

static inline bool take_payload(struct tc_str *rest, struct tc_wire_field *field)
{
	const char *const start = rest->at;
	uint64_t size = field->type == TC_FIXED64 ? 8 : 4;

	switch (field->type) {
	case TC_VARINT:
		if (!take_varint(rest, &field->value))
			return false;
		field->bytes = tc_between(start, rest->at);
		return true;
	case TC_DELIMITED:
		if (!take_varint(rest, &size) || size > rest->size)
			return false;
		field->bytes = take_bytes(rest, (size_t)size);
		return true;
	case TC_FIXED64:
	case TC_FIXED32:
		if (size > rest->size)
			return false;
		field->bytes = take_bytes(rest, (size_t)size);
		while (size--)
			field->value = field->value << 8 | (uint8_t)start[size];
		return true;
	}
	return false;
}

bool tc_take_field(struct tc_str *rest, struct tc_wire_field *field)
{
	struct tc_str after = *rest;
	uint64_t tag;

	if (!take_varint(&after, &tag) || tag >> 3 == 0 || tag >> 3 > MAX_FIELD_NUMBER)
		return false;
	field->number = (uint32_t)(tag >> 3);
	field->type = (enum tc_wire_type)(tag & 7);
	field->value = 0;
	if (!take_payload(&after, field))
		return false;
	*rest = after;
	return true;
}
