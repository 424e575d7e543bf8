/*
 * Protobuf messages, with their fields at hand by number. Whatever is malformed, or of another wire
 * type than is asked for, sets a flag and reads as empty. So callers check once, at the end.
 */
#ifndef MESSAGE_H
#define MESSAGE_H

#include "parsers/lib/protobuf.h"

#define KEPT_FIELDS 64
#define FIELD_BIT(number) (UINT64_C(1) << (number))

struct message {
	bool *is_malformed;
	struct tc_str bytes;
	uint64_t present; /* FIELD_BITs; bit 0 stands for all numbers from KEPT_FIELDS on */
	struct tc_wire_field fields[KEPT_FIELDS]; /* the last of each number */
};

void decode(struct message *message, struct tc_str bytes, bool *is_malformed);
/* The message in a field of `outer`; an empty one if there is none. */
void decode_field(struct message *message, const struct message *outer, uint32_t field);

static inline bool has(const struct message *message, uint32_t field)
{
	return message->present & FIELD_BIT(field);
}

/* These give 0, or padded text of no length, for a field that is absent. */
uint64_t number_in(const struct message *message, uint32_t field);
struct tc_str text_in(const struct message *message, uint32_t field);

static inline int64_t signed_in(const struct message *message, uint32_t field)
{
	return (int64_t)number_in(message, field);
}

/* A pid, a tid or another int32. */
static inline int64_t id_in(const struct message *message, uint32_t field)
{
	return (int32_t)number_in(message, field);
}

static inline void set_field(struct message *message, struct tc_wire_field field)
{
	message->fields[field.number] = field;
	message->present |= FIELD_BIT(field.number);
}

void set_number(struct message *message, uint32_t field, uint64_t value);
void set_text(struct message *message, uint32_t field, struct tc_str text);

/* Goes through every value of one field. Numbers may be packed or not. */
struct repeated {
	bool *is_malformed;
	uint32_t field;
	struct tc_str rest, packed;
};

struct repeated repeated_in(const struct message *message, uint32_t field);
bool next_text(struct repeated *list, struct tc_str *text);
bool next_message(struct repeated *list, struct message *message);
bool next_number(struct repeated *list, uint64_t *number);
/* For doubles and fixed64. */
bool next_bits(struct repeated *list, uint64_t *bits);

TC_INLINE bool next_field(struct tc_str *rest, struct tc_wire_field *field, bool *is_malformed)
{
	if (!rest->size)
		return false;
	if (tc_take_field(rest, field))
		return true;
	*is_malformed = true;
	return false;
}

/* For bytes that this program writes for itself, and so need not check. */

static inline uint64_t take_varint(struct tc_str *rest)
{
	uint64_t number = 0;

	tc_take_varint(rest, &number);
	return number;
}

#endif
