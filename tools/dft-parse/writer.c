#include "writer.h"

enum output_field {
	OUT_KIND,
	OUT_NAME,
	OUT_CAT,
	OUT_PID,
	OUT_TID,
	OUT_TS,
	OUT_DUR,
	OUT_COUNT,
	OUT_ID,
	OUT_HOST,
	OUT_SOURCE,
	OUT_RANK,
	OUT_COMM,
	OUT_FILE,
	OUT_OP,
	OUT_SIZE,
	OUT_UNFINISHED,
	OUT_UNMATCHED,
	OUT_ARGS,
};

const char *const output_fields[] = {
	"kind",	  "name", "cat",  "pid",  "tid", "ts",	 "dur",	       "count",	    "id",   "host",
	"source", "rank", "comm", "file", "op",	 "size", "unfinished", "unmatched", "args", NULL,
};

static inline void put_padded(struct tc_output *out, enum output_field field, struct tc_str value)
{
	if (!tc_keeps(out, field) || !value.size)
		return;
	char *const to = tc_room(&out->buf, sizeof(*out->keys) + value.size);

	tc_commit(&out->buf, tc_print_padded(tc_print_again(to, &out->keys[field]), value));
}

/* Some writers quote their numbers; others give a pid or tid a name. */
static inline void put_identifier(struct tc_output *out, enum output_field field,
				  struct tc_str value)
{
	int64_t number;

	if (TC_UNLIKELY(value.size && *value.at == '"') && tc_to_int(value, &number))
		tc_key_int(out, field, number);
	else
		put_padded(out, field, value);
}

/* Writes a host or file that is given as text or as a hash; gives the arguments that this used up.
 */
static inline uint64_t put_name(struct writer *writer, const struct tc_record *record,
				enum output_field field, struct dictionary *names, tc_field hash,
				tc_field text)
{
	struct tc_output *const out = &writer->tool->out;

	if (!tc_keeps(out, field) && !tc_keeps(out, OUT_ARGS))
		return 0;
	const struct tc_str key = tc_unquoted(tc_get(record, hash));
	const struct tc_str name = key.size ? dictionary_get(names, key) : key;

	put_padded(out, field, name.size ? name : tc_get(record, text));
	/* A hash of 0 is how DFTracer and DataCrumbs say "no file". */
	writer->unresolved += key.size && !name.size && !TC_IS(key, "0");
	return TC_BIT(text) | (name.size ? TC_BIT(hash) : 0);
}

/* The members of `args` are those that follow it, one level down. */
static void put_arguments(struct tc_buf *buf, const struct tc_record *record, uint64_t dropped,
			  const struct tc_intern *overridden)
{
	/* Copies, since any write to the buffer could otherwise have changed them. */
	const struct tc_record own = *record;
	const struct tc_member *const members = own.layout->members;
	const uint32_t count = own.layout->count, args = own.layout->number_of[ARGS];
	char *to = tc_room(buf, own.text.size);

	for (uint32_t n = args + 1; args && n <= count && members[n].depth; n++) {
		const struct tc_member member = members[n];
		const struct tc_str value = tc_value(&own, n);
		const struct tc_str key = { value.at - member.key_distance, member.key_size };

		if (member.depth > 1 || dropped & TC_BIT(member.field) ||
		    (overridden && tc_intern_find(overridden, key) != TC_NONE))
			continue;
		to = tc_print_padded(TC_PRINT(to, ","), key);
		to = tc_print_padded(TC_PRINT(to, ":"), value);
	}
	tc_commit(buf, to);
}

static void put_both_ends(struct tc_buf *buf, const struct event *event, uint64_t dropped)
{
	struct tc_intern at_end = { 0 };
	const struct tc_layout *const layout = event->closing->layout;
	const uint32_t args = layout->number_of[ARGS];

	for (uint32_t n = args + 1; args && n <= layout->count && layout->members[n].depth; n++)
		if (layout->members[n].depth == 1)
			tc_intern(&at_end, tc_member_key(event->closing, n));
	put_arguments(buf, event->record, dropped, &at_end);
	put_arguments(buf, event->closing, TC_BIT(ARG_P_IDX) | TC_BIT(ARG_LEVEL), NULL);
	tc_intern_free(&at_end);
}

static void put_args(struct tc_output *out, const struct event *event, uint64_t dropped)
{
	const struct tc_str args = tc_get(event->record, ARGS);
	const size_t before = out->buf.size;

	if (args.size && *args.at != '{') {
		put_padded(out, OUT_ARGS, args);
		return;
	}
	tc_key(out, OUT_ARGS);
	const size_t inside = out->buf.size;

	if (event->closing)
		put_both_ends(&out->buf, event, dropped);
	else
		put_arguments(&out->buf, event->record, dropped, NULL);
	if (out->buf.size == inside)
		out->buf.size = before;
	else
		tc_enclose(&out->buf, inside);
}

static void put_process(struct writer *writer, const struct event *event)
{
	struct metadata *const metadata = writer->metadata;
	struct tc_output *const out = &writer->tool->out;

	put_padded(out, OUT_SOURCE, tc_content(&writer->tool->in.source));
	if (metadata->ranks.keys.count)
		put_identifier(
			out, OUT_RANK,
			dictionary_get(&metadata->ranks, tc_unquoted(tc_get(event->record, PID))));
	if (metadata->comms.keys.count)
		put_padded(out, OUT_COMM,
			   dictionary_get(&metadata->comms,
					  tc_interned(&metadata->thread_keys, event->thread)));
}

static void put_call(struct tc_output *out, const struct event *event)
{
	const struct tc_record *const record = event->record;

	if (event->kind != TC_SPAN)
		tc_key_json(out, OUT_KIND,
			    event->kind == TC_EVENT ? TC_STR("\"event\"") :
			    event->kind == TC_ASYNC ? TC_STR("\"async\"") :
						      TC_STR("\"aggregate\""));
	put_padded(out, OUT_NAME, tc_get(record, NAME));
	put_padded(out, OUT_CAT, tc_get(record, CAT));
	put_identifier(out, OUT_PID, tc_get(record, PID));
	put_identifier(out, OUT_TID, tc_get(record, TID));
	tc_key_time(out, OUT_TS, event->start);
	if (event->dur >= 0)
		tc_key_time(out, OUT_DUR, event->dur);
	if (event->kind == TC_AGGREGATE)
		tc_key_int(out, OUT_COUNT, event->count);
	else if (event->kind != TC_SPAN)
		put_padded(out, OUT_ID, tc_get(record, tc_has(record, ID) ? ID : ID2));
}

void write_event(struct writer *writer, const struct event *event)
{
	struct tc_output *const out = &writer->tool->out;
	struct metadata *const metadata = writer->metadata;
	uint64_t dropped = TC_BIT(ARG_P_IDX) | TC_BIT(ARG_LEVEL);

	tc_begin(writer->tool);
	put_call(out, event);
	dropped |= put_name(writer, event->record, OUT_HOST, &metadata->hosts, ARG_HHASH,
			    ARG_HOSTNAME);
	put_process(writer, event);
	dropped |=
		put_name(writer, event->record, OUT_FILE, &metadata->files, ARG_FHASH, ARG_FNAME);
	if (tc_keeps(out, OUT_OP) || tc_keeps(out, OUT_SIZE)) {
		const struct io io = io_of(&writer->calls, event);

		tc_key_json(out, OUT_OP, io.op);
		if (io.size)
			tc_key_int(out, OUT_SIZE, io.size);
	}
	if (event->unfinished || event->unmatched)
		tc_key_json(out, event->unfinished ? OUT_UNFINISHED : OUT_UNMATCHED,
			    TC_STR("true"));
	if (tc_keeps(out, OUT_ARGS))
		put_args(out, event, dropped);
	tc_end(writer->tool);
}
