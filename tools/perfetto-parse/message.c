#include "message.h"

void decode(struct message *message, struct tc_str bytes, bool *is_malformed)
{
	struct tc_wire_field field;
	uint64_t present = 0;

	message->is_malformed = is_malformed;
	message->bytes = bytes;
	while (next_field(&bytes, &field, is_malformed)) {
		const uint32_t slot = field.number < KEPT_FIELDS ? field.number : 0;

		message->fields[slot] = field;
		present |= FIELD_BIT(slot);
	}
	message->present = present;
}

void decode_field(struct message *message, const struct message *outer, uint32_t field)
{
	decode(message, text_in(outer, field), outer->is_malformed);
}

uint64_t number_in(const struct message *message, uint32_t field)
{
	if (!has(message, field))
		return 0;
	if (message->fields[field].type == TC_DELIMITED)
		*message->is_malformed = true;
	return message->fields[field].value;
}

struct tc_str text_in(const struct message *message, uint32_t field)
{
	static const char nothing[TC_PAD];

	if (has(message, field) && message->fields[field].type == TC_DELIMITED)
		return message->fields[field].bytes;
	if (has(message, field))
		*message->is_malformed = true;
	return (struct tc_str){ nothing, 0 };
}

void set_number(struct message *message, uint32_t field, uint64_t value)
{
	set_field(message, (struct tc_wire_field){ field, TC_VARINT, .value = value });
}

void set_text(struct message *message, uint32_t field, struct tc_str text)
{
	set_field(message, (struct tc_wire_field){ field, TC_DELIMITED, .bytes = text });
}

struct repeated repeated_in(const struct message *message, uint32_t field)
{
	return (struct repeated){ .is_malformed = message->is_malformed,
				  .field = field,
				  .rest = has(message, field) ? message->bytes : TC_STR("") };
}

static bool next_of(struct repeated *list, struct tc_wire_field *field)
{
	while (next_field(&list->rest, field, list->is_malformed))
		if (field->number == list->field)
			return true;
	return false;
}

static bool require(const struct repeated *list, bool is_right)
{
	if (!is_right)
		*list->is_malformed = true;
	return is_right;
}

bool next_text(struct repeated *list, struct tc_str *text)
{
	struct tc_wire_field field;

	if (!next_of(list, &field))
		return false;
	*text = field.bytes;
	return require(list, field.type == TC_DELIMITED);
}

bool next_message(struct repeated *list, struct message *message)
{
	struct tc_str bytes;

	if (!next_text(list, &bytes))
		return false;
	decode(message, bytes, list->is_malformed);
	return true;
}

/* A lone number's payload reads like a packed list of one. */
static bool find_numbers(struct repeated *list, enum tc_wire_type type)
{
	for (struct tc_wire_field field; !list->packed.size; list->packed = field.bytes)
		if (!next_of(list, &field) ||
		    !require(list, field.type == type || field.type == TC_DELIMITED))
			return false;
	return true;
}

bool next_number(struct repeated *list, uint64_t *number)
{
	return find_numbers(list, TC_VARINT) &&
	       require(list, tc_take_varint(&list->packed, number));
}

bool next_bits(struct repeated *list, uint64_t *bits)
{
	if (!find_numbers(list, TC_FIXED64) || !require(list, list->packed.size >= 8))
		return false;
	*bits = 0;
	for (size_t i = 8; i--;)
		*bits = *bits << 8 | (uint8_t)list->packed.at[i];
	list->packed = (struct tc_str){ list->packed.at + 8, list->packed.size - 8 };
	return true;
}
