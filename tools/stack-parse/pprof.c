/* pprof profiles. Their tables may come after the samples, so the whole file is held. */
#include "parser.h"
#include "parsers/lib/protobuf.h"

#include <inttypes.h>
#include <stdio.h>

/* Field numbers, by message. */
enum { SAMPLE_TYPE = 1, SAMPLE = 2, LOCATION = 4, FUNCTION = 5, STRING = 6, DEFAULT_TYPE = 14 };
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2, LABEL_NUMBER = 3 };
enum { ID = 1, LOCATION_ADDRESS = 3, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME = 3 };

struct numbers {
	uint64_t *items;
	size_t count, capacity;
};

struct profile {
	struct tc_tool *tool;
	struct tc_buf file;
	const char *place; /* of the top-level field being read, for messages */

	struct tc_intern texts; /* the distinct strings */
	struct numbers strings; /* by index: the number in `texts` */
	struct numbers types;	/* a name and a unit for each, in `texts` */
	struct tc_intern function_ids, location_ids;
	struct numbers function_names; /* by number in function_ids */
	struct numbers frames;	       /* the names of all locations, each innermost first */
	struct numbers frame_ends;     /* by number in location_ids */
	uint64_t default_type;	       /* a string's index */
	size_t chosen;		       /* position among the types */

	struct numbers locations, values; /* of one sample */
	struct numbers labelled;	  /* by number in `texts`: the last sample with that key */
	uint64_t samples;
};

static void push(struct numbers *list, uint64_t number)
{
	TC_GROW(list->items, list->capacity, list->count + 1);
	list->items[list->count++] = number;
}

/*
 * Sets values[n] to field n of a message, or 0, for each n whose bit is in `wanted`.
 * False if the message is malformed, or one of those is no number.
 */
static bool read_numbers(struct tc_str message, uint32_t wanted, uint64_t *values)
{
	struct tc_wire_field field;

	for (uint32_t number = 0; number < 32; number++)
		if (wanted >> number & 1)
			values[number] = 0;
	while (tc_take_field(&message, &field)) {
		if (field.number >= 32 || !(wanted >> field.number & 1))
			continue;
		if (field.type != TC_VARINT)
			return false;
		values[field.number] = field.value;
	}
	return !message.size;
}

static bool refuse(struct profile *p, const char *problem)
{
	return tc_fail(p->tool, "%s: byte %td: this pprof profile is cut or corrupt: %s",
		       tc_file_name(p->tool->in), p->place - p->file.at, problem);
}

static struct tc_str text_of(const struct profile *p, uint64_t text)
{
	return tc_interned(&p->texts, (uint32_t)text);
}

/* Turns a string's index into its number in `texts`. */
static bool look_up(struct profile *p, uint64_t *string)
{
	if (*string >= p->strings.count)
		return refuse(p, "a string is missing from its table");
	*string = p->strings.items[*string];
	return true;
}

static bool add_id(struct profile *p, struct tc_intern *ids, uint64_t id)
{
	const uint32_t count = ids->count;

	return tc_intern(ids, TC_BYTES(id)) == count || refuse(p, "an id is defined twice");
}

/* Gives `read` each top-level field of that number, until it fails. */
static bool read_each(struct profile *p, uint64_t number,
		      bool (*read)(struct profile *, struct tc_str))
{
	struct tc_str rest = tc_content(&p->file);
	struct tc_wire_field field;

	for (p->place = rest.at; tc_take_field(&rest, &field); p->place = rest.at) {
		if (field.number == DEFAULT_TYPE)
			p->default_type = field.value;
		if (field.number == number && (field.type != TC_DELIMITED || !read(p, field.bytes)))
			return refuse(p, "a message is malformed");
	}
	return !rest.size || refuse(p, "a field is malformed or runs past the end");
}

static bool read_string(struct profile *p, struct tc_str text)
{
	push(&p->strings, tc_intern(&p->texts, text));
	return p->strings.count > 1 || !text.size || refuse(p, "its first string is not empty");
}

static bool read_type(struct profile *p, struct tc_str message)
{
	uint64_t type[TYPE_UNIT + 1];

	if (!read_numbers(message, 1 << TYPE_NAME | 1 << TYPE_UNIT, type) ||
	    !look_up(p, &type[TYPE_NAME]) || !look_up(p, &type[TYPE_UNIT]))
		return false;
	push(&p->types, type[TYPE_NAME]);
	push(&p->types, type[TYPE_UNIT]);
	return true;
}

static bool read_function(struct profile *p, struct tc_str message)
{
	uint64_t function[FUNCTION_SYSTEM_NAME + 1];

	if (!read_numbers(message, 1 << ID | 1 << FUNCTION_NAME | 1 << FUNCTION_SYSTEM_NAME,
			  function) ||
	    !look_up(p, &function[FUNCTION_NAME]) || !look_up(p, &function[FUNCTION_SYSTEM_NAME]))
		return false;
	push(&p->function_names,
	     function[function[FUNCTION_NAME] ? FUNCTION_NAME : FUNCTION_SYSTEM_NAME]);
	return add_id(p, &p->function_ids, function[ID]);
}

/* Text 0 is the empty one: a frame without a name is called by its address. */
static void add_frame(struct profile *p, uint64_t name, uint64_t address)
{
	char hex[TC_NUMBER_SIZE];

	if (!name) {
		snprintf(hex, sizeof(hex), "0x%" PRIx64, address);
		name = tc_intern(&p->texts, tc_str_of(hex));
	}
	push(&p->frames, name);
}

static bool read_location(struct profile *p, struct tc_str message)
{
	const size_t first_frame = p->frames.count;
	uint64_t location[LOCATION_ADDRESS + 1], line[LINE_FUNCTION + 1];
	struct tc_wire_field field;

	if (!read_numbers(message, 1 << ID | 1 << LOCATION_ADDRESS, location))
		return false;
	while (tc_take_field(&message, &field)) {
		if (field.number != LOCATION_LINE)
			continue;
		if (field.type != TC_DELIMITED ||
		    !read_numbers(field.bytes, 1 << LINE_FUNCTION, line))
			return false;
		const uint32_t function =
			tc_intern_find(&p->function_ids, TC_BYTES(line[LINE_FUNCTION]));

		if (function == TC_NONE && line[LINE_FUNCTION])
			return refuse(p, "a location's function is missing");
		add_frame(p, function == TC_NONE ? 0 : p->function_names.items[function],
			  location[LOCATION_ADDRESS]);
	}
	if (p->frames.count == first_frame)
		add_frame(p, 0, location[LOCATION_ADDRESS]);
	push(&p->frame_ends, p->frames.count);
	return add_id(p, &p->location_ids, location[ID]);
}

/* The one asked for; else the profile's default; else its last. */
static bool choose_type(struct profile *p, const char *wanted)
{
	struct tc_buf list = { 0 };
	const size_t count = p->types.count / 2;

	if (!count)
		return refuse(p, "it has no sample types");
	if (!look_up(p, &p->default_type))
		return false;
	const struct tc_str name = wanted ? tc_str_of(wanted) : text_of(p, p->default_type);

	for (p->chosen = 0; name.size && p->chosen < count; p->chosen++)
		if (tc_equal(name, text_of(p, p->types.items[2 * p->chosen])))
			return true;
	p->chosen = count - 1;
	if (!wanted)
		return true;
	for (size_t i = 0; i < count && list.size < TC_MAX_MESSAGE; i++)
		tc_putf(&list, "%s%.*s", i ? ", " : "", TC_SHOW(text_of(p, p->types.items[2 * i])));
	tc_fail(p->tool, "%s: there is no sample type '%s'; the types are: %s",
		tc_file_name(p->tool->in), wanted, tc_terminated(&list));
	tc_buf_free(&list);
	return false;
}

/* A few bytes can refer to a long string any number of times. */
static bool put_text(struct profile *p, uint64_t text)
{
	struct tc_output *const out = &p->tool->out;

	tc_put_padded_string(&out->buf, text_of(p, text));
	return out->buf.size - out->record_start <= TC_MAX_LINE ||
	       refuse(p, "a sample is longer than the limit of 64 MiB");
}

static bool put_stack(struct profile *p, struct tc_buf *out)
{
	const size_t start = out->size;

	for (size_t i = p->locations.count; i--;) {
		const uint32_t location =
			tc_intern_find(&p->location_ids, TC_BYTES(p->locations.items[i]));

		if (location == TC_NONE)
			return refuse(p, "a sample's location is missing");
		const uint64_t first = location ? p->frame_ends.items[location - 1] : 0;

		for (uint64_t frame = p->frame_ends.items[location]; frame-- > first;) {
			if (out->size > start)
				tc_put_char(out, ',');
			if (!put_text(p, p->frames.items[frame]))
				return false;
		}
	}
	tc_put_char(out, ']');
	return true;
}

/* Of labels with the same key, the first is kept. */
static bool put_labels(struct profile *p, struct tc_str sample)
{
	struct tc_output *const out = &p->tool->out;
	uint64_t label[LABEL_NUMBER + 1];
	struct tc_wire_field field;
	bool any = false;

	while (tc_take_field(&sample, &field)) {
		if (field.number != SAMPLE_LABEL)
			continue;
		if (!read_numbers(field.bytes, 1 << LABEL_KEY | 1 << LABEL_TEXT | 1 << LABEL_NUMBER,
				  label) ||
		    !look_up(p, &label[LABEL_KEY]) || !look_up(p, &label[LABEL_TEXT]))
			return false;
		if (p->labelled.items[label[LABEL_KEY]] == p->samples)
			continue;
		p->labelled.items[label[LABEL_KEY]] = p->samples;
		if (!any)
			tc_key(out, ARGS);
		tc_put_char(&out->buf, any ? ',' : '{');
		any = true;
		if (!put_text(p, label[LABEL_KEY]))
			return false;
		tc_put_char(&out->buf, ':');
		if (!label[LABEL_TEXT])
			tc_put_int(&out->buf, (int64_t)label[LABEL_NUMBER]);
		else if (!put_text(p, label[LABEL_TEXT]))
			return false;
	}
	tc_put(&out->buf, any ? TC_STR("}") : TC_STR(""));
	return true;
}

/* A list may be packed into one field, or have a field for each number, or both. */
static bool push_all(struct numbers *list, struct tc_wire_field field)
{
	for (uint64_t number; tc_take_varint(&field.bytes, &number);)
		push(list, number);
	return !field.bytes.size && (field.type == TC_VARINT || field.type == TC_DELIMITED);
}

static bool read_sample(struct profile *p, struct tc_str message)
{
	struct tc_tool *const t = p->tool;
	struct tc_str rest = message;
	struct tc_wire_field field;

	p->samples++;
	p->locations.count = p->values.count = 0;
	while (tc_take_field(&rest, &field))
		if ((field.number == SAMPLE_LOCATIONS && !push_all(&p->locations, field)) ||
		    (field.number == SAMPLE_VALUES && !push_all(&p->values, field)))
			return false;
	if (rest.size)
		return false;
	if (p->values.count != p->types.count / 2)
		return refuse(p, "a sample does not have one value for each type");
	struct tc_buf *const names = begin_sample(t);

	if (names && !put_stack(p, names))
		return false;
	tc_key_int(&t->out, VALUE, (int64_t)p->values.items[p->chosen]);
	tc_key_string(&t->out, UNIT, text_of(p, p->types.items[2 * p->chosen + 1]));
	if (p->types.items[2 * p->chosen])
		tc_key_string(&t->out, EVENT, text_of(p, p->types.items[2 * p->chosen]));
	if (tc_keeps(&t->out, ARGS) && !put_labels(p, message))
		return false;
	end_sample(t);
	/* A sample has only numbers. The rest of the file has their names, and the profile's time.
	 */
	if (tc_ledger.is_open)
		tc_note_untimed(tc_mix_text(0, p->samples == 1 ? tc_content(&p->file) : message));
	return tc_ok(t);
}

void read_pprof(struct parser *parser)
{
	struct profile p = { .tool = &parser->tool };
	struct numbers *const lists[] = { &p.strings, &p.types,	     &p.function_names,
					  &p.frames,  &p.frame_ends, &p.locations,
					  &p.values,  &p.labelled };

	if (load_profile(p.tool, &p.file) && read_each(&p, STRING, read_string) &&
	    read_each(&p, SAMPLE_TYPE, read_type) && choose_type(&p, parser->sample_type) &&
	    read_each(&p, FUNCTION, read_function) && read_each(&p, LOCATION, read_location)) {
		TC_GROW(p.labelled.items, p.labelled.capacity, p.texts.count);
		read_each(&p, SAMPLE, read_sample);
	}
	for (size_t i = 0; i < TC_COUNT(lists); i++)
		tc_free(lists[i]->items);
	tc_intern_free(&p.texts);
	tc_intern_free(&p.function_ids);
	tc_intern_free(&p.location_ids);
	tc_buf_free(&p.file);
}
