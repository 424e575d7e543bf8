#include "protobuf.h"

#define LONGEST_VARINT 10

static struct tc_str take_bytes(struct tc_str *rest, size_t size)
{
	const struct tc_str taken = { rest->at, size };

	*rest = (struct tc_str){ rest->at + size, rest->size - size };
	return taken;
}

bool take_varint(struct tc_str *rest, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < TC_MIN(rest->size, LONGEST_VARINT); i++) {
		*value |= (uint64_t)(rest->at[i] & 0x7f) << 7 * i;
		if (!(rest->at[i] & 0x80)) {
			take_bytes(rest, i + 1);
			return true;
		}
	}
	return false;
}

static bool take_payload(struct tc_str *rest, struct field *field)
{
	const char *const start = rest->at;
	uint64_t size = field->type == FIXED64 ? 8 : 4;

	switch (field->type) {
	case VARINT:
		if (!take_varint(rest, &field->value))
			return false;
		field->bytes = tc_between(start, rest->at);
		return true;
	case BYTES:
	case FIXED64:
	case FIXED32:
		if ((field->type == BYTES && !take_varint(rest, &size)) || size > rest->size)
			return false;
		field->bytes = take_bytes(rest, (size_t)size);
		return true;
	}
	return false;
}

bool take_field(struct tc_str *rest, struct field *field)
{
	struct tc_str after = *rest;
	uint64_t tag;

	if (!take_varint(&after, &tag))
		return false;
	*field = (struct field){ .number = tag >> 3, .type = (enum wire_type)(tag & 7) };
	if (!field->number || !take_payload(&after, field))
		return false;
	*rest = after;
	return true;
}

bool read_numbers(struct tc_str message, uint32_t wanted, uint64_t *values)
{
	struct field field;

	for (uint32_t number = 0; number < 32; number++)
		if (wanted >> number & 1)
			values[number] = 0;
	while (take_field(&message, &field)) {
		if (field.number >= 32 || !(wanted >> field.number & 1))
			continue;
		if (field.type != VARINT)
			return false;
		values[field.number] = field.value;
	}
	return !message.size;
}
