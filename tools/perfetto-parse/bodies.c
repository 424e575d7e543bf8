/* A kernel event's fields as the `args` of its record, and as a `body` of key=value pairs. */
#include "kernel.h"

#include <inttypes.h>
#include <sys/sysmacros.h>

#define BLOCKED 0x2
#define OLD_NO_LOAD 0x400

/* The bits above 0x20 have moved over the years. Some 4.14 kernels still have the old ones. */
static const char *state_letters(uint64_t state, uint32_t version)
{
	static const char *const low[] = { "S", "D", "T", "t", "X", "Z" };
	const bool is_modern = version >= 414 && state <= 0x100;

	if (!is_modern && version >= 402 && state & BLOCKED && state & OLD_NO_LOAD)
		return "I";
	for (size_t bit = 0; bit < TC_COUNT(low); bit++)
		if (state >> bit & 1)
			return low[bit];
	if (is_modern)
		return state & 0x40 ? "P" : state & 0x80 ? "I" : state ? "R+" : "R";
	if (state & 0x40)
		return "x";
	return state & 0x200 ? "P" : state >= 0x400 ? "R+" : state & 0x100 ? "W" : "R";
}

static void put_key(struct tc_buf *buf, const struct tc_printed *key)
{
	tc_commit(buf, tc_print_again(tc_room(buf, sizeof(*key)), key));
}

void put_text_value(struct trace *trace, struct tc_str padded)
{
	tc_commit(&trace->body, tc_print_padded(tc_room(&trace->body, padded.size), padded));
	tc_put_padded_string(&trace->args, padded);
}

void put_number_value(struct trace *trace, uint64_t number, bool is_signed)
{
	char *const start = tc_room(&trace->body, TC_NUMBER_SIZE);
	const char *const end =
		is_signed ? tc_print_int(start, (int64_t)number) : tc_print_uint(start, number);

	tc_commit(&trace->body, end);
	tc_commit(&trace->args,
		  tc_print_padded(tc_room(&trace->args, TC_NUMBER_SIZE), tc_between(start, end)));
}

static void put_value(struct trace *trace, const struct event *event,
		      const struct event_field *field)
{
	const uint64_t number = field->type == 's' ? 0 : number_in(&event->fields, field->number);
	const size_t start = trace->body.size;

	switch (field->type) {
	case 's':
		put_text_value(trace, text_in(&event->fields, field->number));
		return;
	case 'K':
		put_text_value(trace, event->symbol);
		return;
	case 'S':
		tc_put(&trace->body, tc_str_of(state_letters(number, trace->kernel_version)));
		break;
	case 'x':
		tc_putf(&trace->body, "0x%" PRIx64, number);
		break;
	case 'B':
	case 'F':
		tc_putf(&trace->body, "%u%c%u", major(number), field->type == 'B' ? ',' : ':',
			minor(number));
		break;
	default:
		put_number_value(trace, field->type == 'P' ? number * trace->page_size : number,
				 field->type == 'd');
		return;
	}
	tc_put_padded_string(&trace->args,
			     (struct tc_str){ trace->body.at + start, trace->body.size - start });
}

void describe_fields(struct trace *trace, const struct event *event)
{
	const struct event_field *const fields = event->type->fields;

	for (const struct event_field *field = fields; field < fields + event->type->field_count;
	     field++) {
		/* A switch has all its fields, so one that is absent is 0. A symbol's key is of no
		 * use. */
		if (field->type == 'K' ?
			    !event->symbol.size :
			    !has(&event->fields, field->number) && event->id != SCHED_SWITCH)
			continue;
		if (trace->body.size)
			put_key(&trace->body, &field->pair);
		else
			tc_put(&trace->body,
			       (struct tc_str){ field->pair.text + 1, field->pair.size - 1U });
		put_key(&trace->args, &field->member);
		put_value(trace, event, field);
	}
}
