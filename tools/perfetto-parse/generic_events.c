/* Kernel events that Perfetto has no message for, in their old form and their described one. */
#include "kernel.h"

enum { OLD_NAME = 1, OLD_FIELD = 2 };
enum { OLD_FIELD_NAME = 1, OLD_FIELD_TEXT = 3, OLD_FIELD_SIGNED = 4, OLD_FIELD_UNSIGNED = 5 };

enum { BUNDLE_DESCRIPTOR = 11 };
enum { EVENT_ID = 1, EVENT_DESCRIPTOR = 2 };
enum { EVENT_NAME = 1, EVENT_FIELD = 2 };
enum { FIELD_NAME = 1, FIELD_NUMBER = 3, FIELD_TYPE = 5 };
enum { TYPE_INT64 = 3, TYPE_INT32 = 5 };

struct generic_name {
	uint32_t text;
	bool is_signed;
};

static void add_name(struct trace *trace, uint64_t id, uint64_t field, struct tc_str name,
		     uint64_t type)
{
	const uint64_t key[] = { id, field };

	*TC_MAP_AT(&trace->generic_events.names, TC_BYTES(key)) =
		(struct generic_name){ add_text(trace, name),
				       type == TYPE_INT64 || type == TYPE_INT32 };
}

static const struct generic_name *find_name(const struct trace *trace, uint64_t id, uint64_t field)
{
	const uint64_t key[] = { id, field };

	return TC_MAP_FIND(&trace->generic_events.names, TC_BYTES(key));
}

void read_event_descriptors(struct trace *trace, const struct message *bundle)
{
	struct repeated entries = repeated_in(bundle, BUNDLE_DESCRIPTOR);

	for (struct message entry, event, field; next_message(&entries, &entry);) {
		const uint64_t id = number_in(&entry, EVENT_ID);

		decode_field(&event, &entry, EVENT_DESCRIPTOR);
		struct repeated fields = repeated_in(&event, EVENT_FIELD);

		while (next_message(&fields, &field))
			add_name(trace, id, number_in(&field, FIELD_NUMBER),
				 text_in(&field, FIELD_NAME), number_in(&field, FIELD_TYPE));
		add_name(trace, id, 0, text_in(&event, EVENT_NAME), 0);
	}
}

void free_generic_events(struct generic_events *events)
{
	TC_MAP_FREE(&events->names);
}

static void put_name(struct trace *trace, struct tc_str name)
{
	tc_put(&trace->body, trace->body.size ? TC_STR(" ") : TC_STR(""));
	tc_put(&trace->body, name);
	tc_put_char(&trace->body, '=');
	tc_put_char(&trace->args, ',');
	tc_put_string(&trace->args, name);
	tc_put_char(&trace->args, ':');
}

static void replay_old(struct trace *trace, const struct event *event)
{
	struct repeated list = repeated_in(&event->fields, OLD_FIELD);

	for (struct message field; next_message(&list, &field);) {
		put_name(trace, text_in(&field, OLD_FIELD_NAME));
		if (has(&field, OLD_FIELD_SIGNED))
			put_number_value(trace, number_in(&field, OLD_FIELD_SIGNED), true);
		else if (has(&field, OLD_FIELD_UNSIGNED))
			put_number_value(trace, number_in(&field, OLD_FIELD_UNSIGNED), false);
		else
			put_text_value(trace, text_in(&field, OLD_FIELD_TEXT));
	}
	write_event(trace, event, text_in(&event->fields, OLD_NAME));
}

static void replay_described(struct trace *trace, const struct event *event)
{
	const struct generic_name *const own = find_name(trace, event->id, 0);
	struct tc_str rest = event->fields.bytes;

	if (!own) {
		trace->notices.counts[UNDESCRIBED]++;
		return;
	}
	for (struct tc_wire_field field; next_field(&rest, &field, &trace->is_malformed);) {
		const struct generic_name *const name = find_name(trace, event->id, field.number);

		if (!name || trace->args.size > MAX_DETAILS) {
			trace->is_malformed = true;
			return;
		}
		put_name(trace, text_of(trace, name->text));
		if (field.type == TC_DELIMITED)
			put_text_value(trace, field.bytes);
		else
			put_number_value(trace, field.value, name->is_signed);
	}
	write_event(trace, event, text_of(trace, own->text));
}

void replay_generic(struct trace *trace, const struct event *event)
{
	(event->id == GENERIC ? replay_old : replay_described)(trace, event);
}
