/*
 * The JSON scanner. It validates one object and finds its members without copying anything.
 * A value is a slice of JSON text, quotes and all; an absent value is an empty slice.
 */
#ifndef TC_JSON_H
#define TC_JSON_H

#include "intern.h"
#include "number.h"

#define TC_MAX_NESTING 256
#define TC_MAX_FIELDS 128
#define TC_MAX_PATHS 200

/* A field that the scanner was asked to find. 0 is a field that no record has. */
typedef uint8_t tc_field;
typedef tc_uwide tc_field_set;
#define TC_BIT(field) ((tc_field_set)1 << (field))

/* Quicker than a test of TC_BIT, where the field is not a constant. */
static inline bool tc_in_set(tc_field_set set, tc_field field)
{
	return (field < 64 ? (uint64_t)set : (uint64_t)(set >> 64)) >> field % 64 & 1;
}

/* Removes the first field from a set that is not empty, and gives it. */
static inline tc_field tc_pop_field(tc_field_set *set)
{
	const uint64_t low = (uint64_t)*set, high = (uint64_t)(*set >> 64);

	*set &= *set - 1;
	return (tc_field)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high));
}

/* A member of the object or of an object within it; arrays are not entered. */
struct tc_member {
	uint32_t key_distance; /* from the key's opening quote to the value */
	uint32_t key_size;     /* with its quotes */
	tc_field field;
	uint8_t depth; /* 0 at the top level */
	uint32_t
		notes[2]; /* 0 at first: for what the scanner's owner works out once for a layout */
};

/* What records with the same keys, spacing and types have in common. */
struct tc_layout {
	uint32_t count;		   /* members are numbered 1 to count, in the order of the text */
	struct tc_member *members; /* by number */
	tc_field_set fields;	   /* those that are there, even if null */
	tc_field_set containers;   /* those that are arrays or objects */
	uint32_t number_of[TC_MAX_FIELDS]; /* 0 if absent or null; of two, the later */
};

struct tc_place {
	uint32_t offset, size;
};

/* Valid until the scanner's next record, and as long as the text. */
struct tc_record {
	struct tc_str text;	       /* from '{' to '}' */
	const struct tc_place *places; /* of the values, by member number: see tc_value */
	const struct tc_layout *layout;
};

/* Starts as { 0 }. */
struct tc_scanner {
	struct tc_intern names; /* of the fields asked for; field n is name n - 1 */
	tc_field_set seen;	/* those of them that any record has had */
	struct tc_intern paths; /* the first TC_MAX_PATHS of all fields met, for messages */
	const char *problem;	/* why the last scan failed */
	size_t offset;		/* and where */
	bool spans_lines; /* set before the first scan, it lets a shape run over several lines */
	uint32_t lines;	  /* the newlines within the last record of tc_scan or tc_scan_known */

	struct tc_place *places;
	size_t places_capacity, members_capacity;
	struct tc_layout layout;
	struct tc_buf path;
	struct tc_shapes *shapes;
	struct tc_stencils *stencils;
};

/*
 * Asks for a field. "args.epoch" is a member of `args`, or a member with that very key.
 * Gives 0 when TC_MAX_FIELDS are taken.
 */
tc_field tc_scanner_want(struct tc_scanner *scanner, struct tc_str name);
struct tc_str tc_scanner_name(const struct tc_scanner *scanner, tc_field field);
/* Whether padded `text` is one valid object, blanks around it aside. */
bool tc_scan(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record);
/*
 * The hot path alone: whether padded `text` starts with a valid object of a shape that tc_scan has
 * met before. `text` may hold many lines; without `spans_lines`, the object is within the first.
 */
bool tc_scan_known(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record);
/* Faster still, for an object on one line that a newline within `text` follows at once. */
bool tc_scan_line(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record);
void tc_scanner_free(struct tc_scanner *scanner);

/* The end of the valid value at the start of padded `text`, or NULL. Objects may be within it. */
const char *tc_skip_value(struct tc_str text);
/* Steps through a valid array: `rest` starts as the array and is used up. */
bool tc_next_item(struct tc_str *rest, struct tc_str *item);

/* The value of the member with that number. */
static inline struct tc_str tc_value(const struct tc_record *record, uint32_t number)
{
	const struct tc_place place = record->places[number];

	return (struct tc_str){ record->text.at + place.offset, place.size };
}

/* The field's value; empty if it is absent or null. */
static inline struct tc_str tc_get(const struct tc_record *record, tc_field field)
{
	return tc_value(record, record->layout->number_of[field]);
}

static inline bool tc_has(const struct tc_record *record, tc_field field)
{
	return record->layout->number_of[field] != 0;
}

/* A member's key, as a JSON string. */
static inline struct tc_str tc_member_key(const struct tc_record *record, uint32_t number)
{
	const struct tc_member *member = &record->layout->members[number];

	return (struct tc_str){ tc_value(record, number).at - member->key_distance,
				member->key_size };
}

/* A member from its key to the end of its value. */
static inline struct tc_str tc_member_text(const struct tc_record *record, uint32_t number)
{
	const struct tc_str value = tc_value(record, number);

	return tc_between(tc_member_key(record, number).at, value.at + value.size);
}

enum tc_type { TC_NULL, TC_BOOL, TC_NUMBER, TC_STRING, TC_ARRAY, TC_OBJECT };

static inline enum tc_type tc_type_of(struct tc_str value)
{
	switch (value.size ? value.at[0] : 'n') {
	case 'n':
		return TC_NULL;
	case 't':
	case 'f':
		return TC_BOOL;
	case '"':
		return TC_STRING;
	case '[':
		return TC_ARRAY;
	case '{':
		return TC_OBJECT;
	default:
		return TC_NUMBER;
	}
}

#endif
