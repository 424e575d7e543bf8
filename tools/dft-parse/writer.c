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
	OUT_PH,
	OUT_HOST,
	OUT_SOURCE,
	OUT_PART,
	OUT_RANK,
	OUT_COMM,
	OUT_PROCESS,
	OUT_DEVICE,
	OUT_STREAM,
	OUT_WORLD_SIZE,
	OUT_FILE,
	OUT_OP,
	OUT_SIZE,
	OUT_UNFINISHED,
	OUT_UNMATCHED,
	OUT_ARGS,
};

const char *const output_fields[] = {
	"kind",	 "name",       "cat",	    "pid",    "tid",	    "ts",   "dur",
	"count", "id",	       "ph",	    "host",   "source",	    "part", "rank",
	"comm",	 "process",    "device",    "stream", "world_size", "file", "op",
	"size",	 "unfinished", "unmatched", "args",   NULL,
};

static const enum output_field label_fields[] = {
	[RANK] = OUT_RANK, [THREAD_NAME] = OUT_COMM, [PROCESS_NAME] = OUT_PROCESS
};

#define UNRELIABLE (TC_BIT(ARG_P_IDX) | TC_BIT(ARG_LEVEL))
/* Enough for every key, and for the values that do not come from the event or its names. */
#define FIXED_ROOM 1024

/* What the event's fields are written from, found before its room is reserved. */
struct names {
	struct placement place;
	struct tc_str host, file, labels[LABELS];
	uint64_t used_up; /* a TC_BIT for each argument that is not to be written */
};

static inline char *print_member(char *to, const struct tc_printed *key, struct tc_str value)
{
	return key->size && value.size ? tc_print_padded(tc_print_again(to, key), value) : to;
}

static inline char *print_word(char *to, const struct tc_printed *key, struct tc_str word)
{
	return key->size && word.size ? tc_print(tc_print_again(to, key), word) : to;
}

static inline char *print_number(char *to, const struct tc_printed *key, int64_t number)
{
	return key->size ? tc_print_int(tc_print_again(to, key), number) : to;
}

static bool is_integer(struct tc_str text)
{
	const size_t sign = *text.at == '-';

	return sign + tc_digit_run(text.at + sign) == text.size;
}

/* Some writers quote their numbers; others give a pid or tid a name. */
static inline char *print_identifier(char *to, const struct tc_printed *key, struct tc_str value)
{
	int64_t number;

	if (TC_UNLIKELY(value.size && *value.at == '"') && is_integer(tc_unquoted(value)) &&
	    tc_to_int(value, &number))
		return print_number(to, key, number);
	return print_member(to, key, value);
}

/* A file may name a hash after its first use, and a split trace names it in one part only. */
static struct tc_str name_of_hash(struct writer *writer, enum hash_kind kind, struct tc_str hash)
{
	struct dictionary *const known = &writer->metadata->hashes[kind];
	struct tc_str name = dictionary_get(known, hash);

	/* A hash of 0 is how DFTracer and DataCrumbs say "no file". */
	if (name.size || TC_IS(hash, "0"))
		return name;
	name = dictionary_get_old(known, hash);
	name = name.size ? name : preview_hash(writer->preview, kind, hash);
	writer->unresolved += !name.size;
	return name;
}

/* A host or file, which is given as a hash or as text. */
static inline struct tc_str find_name(struct writer *writer, const struct tc_record *record,
				      enum hash_kind kind, tc_field hash, tc_field text,
				      uint64_t *used_up)
{
	const struct tc_str key = tc_unquoted(tc_get(record, hash));
	const struct tc_str name = key.size ? name_of_hash(writer, kind, key) : key;

	*used_up |= (text ? TC_BIT(text) : 0) | (name.size ? TC_BIT(hash) : 0);
	return name.size ? name : tc_get(record, text);
}

bool writes_label(const struct writer *writer, enum label label)
{
	return tc_keeps(&writer->tool->out, label_fields[label]);
}

/* What the file has said so far, or will say, or else what an earlier part of the trace said. */
static struct tc_str find_label(struct writer *writer, uint32_t thread, enum label label)
{
	/* A device's host may be yet to come. */
	if (TC_UNLIKELY(thread >= writer->metadata->threads.thread_keys.count))
		return preview_label(writer->preview, thread, label);
	struct tc_str value = metadata_label(writer->metadata, thread, label);

	if (!value.size)
		value = preview_label(writer->preview, thread, label);
	if (!value.size && label == RANK)
		value = metadata_inherited_rank(writer->metadata, thread);
	return value;
}

static inline void find_names(struct writer *writer, const struct event *event, struct names *names)
{
	const struct tc_output *const out = &writer->tool->out;

	if (tc_keeps(out, OUT_HOST) || tc_keeps(out, OUT_ARGS))
		names->host = find_name(writer, event->record, HOST_HASH, ARG_HHASH,
					event->is_chrome ? 0 : ARG_HOSTNAME, &names->used_up);
	if (tc_keeps(out, OUT_FILE) || tc_keeps(out, OUT_ARGS))
		names->file = find_name(writer, event->record, FILE_HASH, ARG_FHASH, ARG_FNAME,
					&names->used_up);
	if (!writer->metadata->has_labels && !writer->preview->labels.count)
		return;
	for (enum label label = 0; label < LABELS; label++)
		if (writes_label(writer, label))
			names->labels[label] = find_label(writer, names->place.thread, label);
	if (names->place.thread != event->thread || names->place.tid.size)
		names->labels[THREAD_NAME].size = 0;
}

static inline bool is_kept(const struct tc_list *kept, struct tc_str key)
{
	for (size_t i = 0; i < kept->count; i++)
		if (kept->items[i][1] == key.at[1] && tc_equal(tc_str_of(kept->items[i]), key))
			return true;
	return !kept->count;
}

/* The members of `args` are those that follow it, one level down. */
static inline char *print_arguments(char *to, const struct tc_record *record, uint64_t dropped,
				    const struct tc_list *kept, const struct tc_intern *overridden)
{
	/* Copies, since any write to the buffer could otherwise have changed them. */
	const struct tc_record own = *record;
	const struct tc_member *const members = own.layout->members;
	const uint32_t count = own.layout->count, args = own.layout->number_of[ARGS];

	for (uint32_t n = args + 1; args && n <= count && members[n].depth; n++) {
		if (members[n].depth > 1 || dropped & TC_BIT(members[n].field))
			continue;
		const struct tc_str value = tc_value(&own, n);
		const struct tc_str key = { value.at - members[n].key_distance,
					    members[n].key_size };

		if (!is_kept(kept, key) ||
		    (overridden && tc_intern_find(overridden, key) != TC_NONE))
			continue;
		to = TC_PRINT(to, ",");
		if (key.at + key.size + 1 == value.at)
			to = tc_print_padded(to, tc_between(key.at, value.at + value.size));
		else
			to = tc_print_padded(TC_PRINT(tc_print_padded(to, key), ":"), value);
	}
	return to;
}

static char *print_both_ends(char *to, const struct event *event, uint64_t dropped,
			     const struct tc_list *kept)
{
	const struct tc_layout *const layout = event->closing->layout;
	const uint32_t args = layout->number_of[ARGS];
	struct tc_intern at_end = { 0 };

	for (uint32_t n = args + 1; args && n <= layout->count && layout->members[n].depth; n++)
		if (layout->members[n].depth == 1)
			tc_intern(&at_end, tc_member_key(event->closing, n));
	to = print_arguments(to, event->record, dropped, kept, &at_end);
	tc_intern_free(&at_end);
	return print_arguments(to, event->closing, dropped & UNRELIABLE, kept, NULL);
}

static inline char *print_args(char *to, const struct tc_printed *key, const struct event *event,
			       uint64_t dropped, const struct tc_list *kept)
{
	const struct tc_str args = tc_get(event->record, ARGS);

	if (!key->size || (args.size && *args.at != '{'))
		return kept->count ? to : print_member(to, key, args);
	char *const inside = tc_print_again(to, key);
	char *const end = event->closing ?
				  print_both_ends(inside, event, dropped, kept) :
				  print_arguments(inside, event->record, dropped, kept, NULL);

	if (end == inside)
		return to;
	*inside = '{';
	return TC_PRINT(end, "}");
}

static inline char *print_call(char *to, const struct tc_printed *keys, const struct event *event,
			       const struct placement *place)
{
	const struct tc_record record = *event->record;
	const enum tc_kind kind =
		place->is_no_work && event->kind == TC_SPAN ? TC_ASYNC : event->kind;
	/* Only then are the times those that the record's own fields say. */
	const tc_field ts = event->as_written ? TS : 0, dur = event->as_written ? DUR : 0;

	if (kind != TC_SPAN)
		to = print_word(to, &keys[OUT_KIND],
				kind == TC_EVENT ? TC_STR("\"event\"") :
				kind == TC_ASYNC ? TC_STR("\"async\"") :
						   TC_STR("\"aggregate\""));
	to = print_member(to, &keys[OUT_NAME], tc_get(&record, NAME));
	to = print_member(to, &keys[OUT_CAT], tc_get(&record, CAT));
	to = print_identifier(to, &keys[OUT_PID],
			      place->pid.size ? place->pid : tc_get(&record, PID));
	to = print_identifier(to, &keys[OUT_TID],
			      place->tid.size ? place->tid : tc_get(&record, TID));
	if (keys[OUT_TS].size)
		to = tc_print_time_from(tc_print_again(to, &keys[OUT_TS]), tc_get(&record, ts),
					event->start);
	if (keys[OUT_DUR].size && event->dur >= 0)
		to = tc_print_time_from(tc_print_again(to, &keys[OUT_DUR]), tc_get(&record, dur),
					event->dur);
	if (event->shows_phase)
		to = print_member(to, &keys[OUT_PH], tc_get(&record, PH));
	if (kind == TC_AGGREGATE)
		return print_number(to, &keys[OUT_COUNT], event->count);
	return kind == TC_SPAN ? to :
				 print_member(to, &keys[OUT_ID],
					      tc_get(&record, tc_has(&record, ID) ? ID : ID2));
}

void write_event(struct writer *writer, const struct event *event)
{
	struct tc_tool *const t = writer->tool;
	const struct tc_printed *const keys = t->out.keys;
	struct names names = { .place.thread = event->thread,
			       .used_up = event->is_chrome ? 0 : UNRELIABLE };

	if (!(event->record->layout->fields & TRACER_MARKS))
		devices_place(&writer->devices, event, &names.place);
	find_names(writer, event, &names);
	const size_t room = FIXED_ROOM + event->record->text.size +
			    (event->closing ? event->closing->text.size : 0) + names.host.size +
			    names.file.size + names.labels[RANK].size +
			    names.labels[THREAD_NAME].size + names.labels[PROCESS_NAME].size +
			    writer->source.size + names.place.pid.size + 2 * names.place.tid.size;
	char *to = print_call(tc_room(tc_begin(t), room), keys, event, &names.place);

	to = print_member(to, &keys[OUT_HOST], names.host);
	if (!writer->apart || !names.host.size || t->source)
		to = print_member(to, &keys[OUT_SOURCE], tc_content(&writer->source));
	to = print_member(to, &keys[OUT_PART], tc_content(&writer->part));
	to = print_identifier(to, &keys[OUT_RANK], names.labels[RANK]);
	to = print_member(to, &keys[OUT_COMM], names.labels[THREAD_NAME]);
	to = print_member(to, &keys[OUT_PROCESS], names.labels[PROCESS_NAME]);
	if (names.place.device.size) {
		to = print_member(to, &keys[OUT_DEVICE], names.place.device);
		to = print_member(to, &keys[OUT_STREAM], names.place.stream);
		if (names.place.world_size > 0)
			to = print_number(to, &keys[OUT_WORLD_SIZE], names.place.world_size);
	}
	to = print_member(to, &keys[OUT_FILE], names.file);
	if (keys[OUT_OP].size || keys[OUT_SIZE].size) {
		const struct io io = io_of(&writer->calls, event);

		to = print_word(to, &keys[OUT_OP], tc_op_json(io.op));
		to = io.size ? print_number(to, &keys[OUT_SIZE], io.size) : to;
	}
	if (event->unfinished || event->unmatched)
		to = print_word(to, &keys[event->unfinished ? OUT_UNFINISHED : OUT_UNMATCHED],
				TC_STR("true"));
	tc_commit(&t->out.buf,
		  print_args(to, &keys[OUT_ARGS], event, names.used_up, &writer->kept_args));
	tc_end(t);
}

/* Choosing among args while they are written is far quicker than cutting the record down after. */
void writer_init(struct writer *writer)
{
	const struct tc_list *const fields = &writer->tool->kept_fields;
	struct tc_buf key = { 0 };
	bool is_simple = !tc_list_has(fields, "args") && !tc_list_has(fields, "args?");

	for (size_t i = 0; i < fields->count && is_simple; i++) {
		const char *const dot = strchr(fields->items[i], '.');

		if (!dot)
			continue;
		is_simple = tc_starts(tc_str_of(fields->items[i]), TC_STR("args.")) &&
			    !strchr(dot + 1, '.');
		key.size = 0;
		tc_put_string(&key,
			      (struct tc_str){ dot + 1, strlen(dot + 1) - tc_ends(tc_str_of(dot),
										  TC_STR("?")) });
		tc_list_add(&writer->kept_args, tc_content(&key));
	}
	if (is_simple)
		tc_output_trust_tool(&writer->tool->out);
	else
		tc_list_free(&writer->kept_args);
	tc_buf_free(&key);
}

void writer_start_file(struct writer *writer)
{
	const struct tc_tool *const t = writer->tool;

	devices_forget(&writer->devices);
	writer->source.size = writer->part.size = 0;
	if (writer->apart)
		tc_put_int(&writer->part, (int64_t)tc_file_number(t->in));
	if (writer->apart && !t->no_source)
		tc_put_string(&writer->source, tc_str_of(tc_file_name(t->in)));
	else
		tc_put(&writer->source, tc_file_source(t->in));
}

void writer_free(struct writer *writer)
{
	tc_calls_free(&writer->calls);
	devices_forget(&writer->devices);
	tc_buf_free(&writer->part);
	tc_buf_free(&writer->source);
	tc_list_free(&writer->kept_args);
}
