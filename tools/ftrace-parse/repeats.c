/*
 * Most events repeat an earlier one's text: the same two tasks switch, or the same function is
 * called. So a text that comes twice is kept with its meaning and its JSON, and not parsed again.
 */
#include "parser.h"

#define SLOTS 4096
#define MAX_TEXT 160
#define MAX_JSON 176

struct repeat {
	uint64_t body_hash;
	uint8_t size, type, name_start, name_size, body_start, body_size, json_size;
	bool is_traceconv;
	char text[MAX_TEXT], json[MAX_JSON];
};

struct repeats {
	uint16_t last_miss[SLOTS];
	struct repeat slots[SLOTS];
	char padding[TC_PAD];
};

static bool lies_in(struct tc_str part, struct tc_str text)
{
	return (uintptr_t)part.at - (uintptr_t)text.at <= text.size;
}

/* Whether nothing but its record is made of the event. */
static bool stands_alone(const struct event *event, struct tc_str text)
{
	return (event->type == EVENT_PLAIN || event->type == EVENT_FUNCTION) &&
	       !event->may_continue && !event->is_misshapen && lies_in(event->name, text) &&
	       lies_in(event->body, text);
}

static void remember(struct parser *p, struct repeat *repeat, struct tc_str text)
{
	const struct event *const event = &p->event;
	struct tc_buf *const json = &p->tool.out.buf;
	const size_t start = json->size;

	key_args(p, event);
	if (json->size - start <= MAX_JSON) {
		*repeat = (struct repeat){ .body_hash = tc_mix_text(0, event->body),
					   .size = (uint8_t)text.size,
					   .type = (uint8_t)event->type,
					   .name_start = (uint8_t)(event->name.at - text.at),
					   .name_size = (uint8_t)event->name.size,
					   .body_start = (uint8_t)(event->body.at - text.at),
					   .body_size = (uint8_t)event->body.size,
					   .json_size = (uint8_t)(json->size - start),
					   .is_traceconv = p->forms.is_traceconv };
		tc_print(repeat->text, text);
		memcpy(repeat->json, json->at + start, repeat->json_size);
	}
	json->size = start;
}

static void recall(struct event *event, const struct repeat *repeat, struct tc_str text)
{
	clear_event(event);
	event->type = repeat->type;
	event->name = (struct tc_str){ text.at + repeat->name_start, repeat->name_size };
	event->body = (struct tc_str){ text.at + repeat->body_start, repeat->body_size };
	event->args_json = (struct tc_str){ repeat->json, repeat->json_size };
	event->body_hash = repeat->body_hash;
}

void recall_event_text(struct parser *p, struct tc_str text)
{
	/* Markers have to be paired. Whether a last line is cut short depends on its args. */
	if (text.size - 1 >= MAX_TEXT || tc_starts(text, TC_STR("tracing_mark_write")) ||
	    tc_line_is_cut(p->tool.in)) {
		parse_event_text(&p->forms, text, false, &p->event);
		return;
	}
	if (!p->repeats)
		p->repeats = tc_zeroed(1, sizeof(*p->repeats));
	const uint64_t hash = tc_mix_text(0, text);
	struct repeat *const repeat = &p->repeats->slots[hash % SLOTS];
	uint16_t *const last_miss = &p->repeats->last_miss[hash % SLOTS];

	if (tc_equal_padded(text, (struct tc_str){ repeat->text, repeat->size }) &&
	    repeat->is_traceconv == p->forms.is_traceconv) {
		recall(&p->event, repeat, text);
		return;
	}
	parse_event_text(&p->forms, text, false, &p->event);
	if (*last_miss == hash >> 48 && stands_alone(&p->event, text))
		remember(p, repeat, text);
	*last_miss = (uint16_t)(hash >> 48);
}
