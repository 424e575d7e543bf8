#include "writer.h"

#include "merged.h"
#include "print.h"
#include "products.h"

const char *const output_fields[] = {
	"kind",	 "name",    "cat",    "pid",	    "tid",	  "ts",	   "dur",
	"count", "id",	    "ph",     "host",	    "source",	  "part",  "rank",
	"comm",	 "process", "device", "stream",	    "world_size", "model", "flop",
	"file",	 "op",	    "size",   "unfinished", "unmatched",  "args",  NULL,
};

/*
 * The first member of a stretch that ends with `dur`, and is just what print_call would make of a
 * span; or TC_NONE. DFTracer writes such a stretch.
 */
__attribute__((noinline)) static uint32_t find_stretch(const struct tc_printed *keys,
						       const struct tc_record *record)
{
	static const tc_field fields[] = { [OUT_NAME] = NAME, [OUT_CAT] = CAT, [OUT_PID] = PID,
					   [OUT_TID] = TID,   [OUT_TS] = TS,   [OUT_DUR] = DUR };
	const char *end = record->text.at;
	uint32_t first = TC_NONE;

	for (enum output_field out = OUT_NAME; out <= OUT_DUR; out++) {
		const uint32_t number = record->layout->number_of[fields[out]];
		const struct tc_str key = { keys[out].text + 1, keys[out].size - 1U };

		if (!keys[out].size || !number)
			continue;
		const struct tc_str text = tc_member_text(record, number),
				    value = tc_value(record, number);

		if ((first != TC_NONE && text.at != end + 1) ||
		    !tc_equal(tc_between(text.at, value.at), key) ||
		    (out >= OUT_PID && tc_type_of(value) != TC_NUMBER))
			return TC_NONE;
		first = TC_MIN(first, number);
		end = text.at + text.size;
	}
	return keys[OUT_DUR].size ? first : TC_NONE;
}

/* Empty if there is none. It is looked for once for each layout. */
static inline struct tc_str stretch_of(const struct tc_printed *keys,
				       const struct tc_record *record)
{
	const uint32_t last = record->layout->number_of[DUR];
	uint32_t *const first = record->layout->members[last].notes;

	if (TC_UNLIKELY(!*first))
		*first = find_stretch(keys, record);
	return *first == TC_NONE ?
		       TC_STR("") :
		       tc_between(tc_member_key(record, *first).at, end_of_value(record, last));
}

static inline char *print_time(char *to, const struct tc_printed *key, const struct event *event,
			       tc_field field, int64_t ns)
{
	to = tc_print_again(to, key);
	return event->as_written ? tc_print_padded(to, tc_get(event->record, field)) :
				   tc_print_time(to, ns);
}

static inline char *print_call(char *to, const struct tc_printed *keys, const struct event *event,
			       const struct placement *place)
{
	const struct tc_record record = *event->record;
	const enum tc_kind kind =
		place && place->is_no_work && event->kind == TC_SPAN ? TC_ASYNC : event->kind;
	const bool is_unchanged = kind == TC_SPAN && event->as_written && !place;
	const struct tc_str stretch = is_unchanged ? stretch_of(keys, event->record) : TC_STR("");

	if (stretch.size)
		return print_long(TC_PRINT(to, ","), stretch);
	if (kind != TC_SPAN)
		to = print_word(to, &keys[OUT_KIND],
				kind == TC_EVENT ? TC_STR("\"event\"") :
				kind == TC_ASYNC ? TC_STR("\"async\"") :
						   TC_STR("\"aggregate\""));
	to = print_member(to, &keys[OUT_NAME], tc_get(&record, NAME));
	to = print_member(to, &keys[OUT_CAT], tc_get(&record, CAT));
	if (keys[OUT_PID].size)
		to = print_identifier(to, &keys[OUT_PID],
				      place ? place->pid : tc_get(&record, PID));
	if (keys[OUT_TID].size)
		to = print_identifier(to, &keys[OUT_TID],
				      place ? place->tid : tc_get(&record, TID));
	if (keys[OUT_TS].size && !event->lost_time)
		to = print_time(to, &keys[OUT_TS], event, TS, event->start);
	if (keys[OUT_DUR].size && event->dur >= 0)
		to = print_time(to, &keys[OUT_DUR], event, DUR, event->dur);
	if (event->shows_phase)
		to = print_member(to, &keys[OUT_PH], tc_get(&record, PH));
	if (kind == TC_AGGREGATE)
		return print_number(to, &keys[OUT_COUNT], event->count);
	return kind == TC_SPAN ? to :
				 print_member(to, &keys[OUT_ID],
					      tc_get(&record, tc_has(&record, ID) ? ID : ID2));
}

/* The event's file, which is given as a hash or as text. Adds the arguments that it stands for. */
static inline struct tc_str find_file(struct writer *writer, const struct tc_record *record,
				      tc_field_set *used_up)
{
	const struct tc_output *const out = &writer->tool->out;

	if (tc_has(record, ARG_FHASH) && (tc_keeps(out, OUT_FILE) || tc_keeps(out, OUT_ARGS))) {
		const struct tc_str name = name_of_hash(&writer->origins, FILE_HASH,
							tc_unquoted(tc_get(record, ARG_FHASH)));

		*used_up |= name.size ? TC_BIT(ARG_FHASH) : 0;
		if (name.size)
			return name;
	}
	if (TC_UNLIKELY(record->layout->fields & (TC_BIT(ARG_FILENAME) | TC_BIT(ARG_PATHNAME))) &&
	    !tc_has(record, ARG_FNAME))
		return path_parameter(&writer->calls, record);
	return tc_get(record, ARG_FNAME);
}

/* It goes by what the event's own line says, since a part of a split trace has no more. */
__attribute__((noinline)) static uint32_t find_strand(const struct metadata *metadata,
						      const struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct threads *const threads = &metadata->threads;
	const struct tc_str rank =
		metadata_rank_in_trace(metadata, process_of(threads, event->thread));
	const uint64_t host = tc_mix_text(0, tc_get(record, host_field_of(event)));

	return tc_strand_of(tc_mix_text(tc_mix_text(0, rank),
					split_merged_pid(tc_unquoted(tc_get(record, PID))).pid),
			    tc_mix_text(host, tc_unquoted(tc_get(record, TID))));
}

/* Of padded text. With the times, a name's ends are enough to tell an event by. */
static inline uint64_t hash_of_name(struct tc_str name)
{
	if (name.size >= 8)
		return tc_load64(name.at) + 3 * tc_load64(name.at + name.size - 8);
	return name.size ? tc_load64(name.at) << (64 - 8 * name.size) : 0;
}

/* Half of a call has other times in a part than in the whole, so it is not noted. */
static inline void note_event(const struct metadata *metadata, const struct event *event)
{
	if (!tc_ledger.is_open || event->unfinished || event->unmatched || event->lost_time)
		return;
	uint32_t *const strand =
		&metadata->threads.by_id.values[event->thread].strands[host_field_of(event) != 0];

	if (TC_UNLIKELY(!*strand))
		*strand = find_strand(metadata, event) + 1;
	tc_note_in_strand(*strand - 1,
			  tc_mix(hash_of_name(tc_get(event->record, NAME)), 0) +
				  (uint64_t)event->dur * 0x9e3779b97f4a7c15,
			  event->start + TC_MAX(event->dur, 0));
}

void write_event(struct writer *writer, const struct event *event)
{
	struct tc_tool *const t = writer->tool;
	const struct tc_printed *const keys = t->out.keys;
	const struct placement *const place = devices_place(&writer->devices, event);
	const struct origin *const origin = origin_of(&writer->origins, event, place);
	tc_field_set used_up = origin->used_up | TC_BIT(ARG_FNAME) |
			       (event->is_chrome ? 0 : UNRELIABLE | TC_BIT(ARG_HOSTNAME));
	const struct tc_str file = find_file(writer, event->record, &used_up);
	const size_t room = FIXED_ROOM + event->record->text.size +
			    (event->closing ? event->closing->text.size : 0) +
			    origin->members.size + file.size +
			    (place ? place->pid.size + 2 * place->tid.size : 0);
	char *to = print_call(tc_room(tc_begin(t), room), keys, event, place);

	to = tc_print_padded(to, tc_content(&origin->members));
	if (place) {
		to = print_member(to, &keys[OUT_DEVICE], place->device);
		to = print_member(to, &keys[OUT_STREAM], place->stream);
		to = print_word(to, &keys[OUT_MODEL], place->model);
		if (place->world_size > 0)
			to = print_number(to, &keys[OUT_WORLD_SIZE], place->world_size);
	}
	if (event->is_chrome && keys[OUT_FLOP].size) {
		const int64_t flop = flop_of(tc_get(event->record, NAME), event->record);

		to = flop ? print_number(to, &keys[OUT_FLOP], flop) : to;
	}
	if (keys[OUT_FILE].size && file.size)
		to = print_long(tc_print_again(to, &keys[OUT_FILE]), file);
	if (keys[OUT_OP].size || keys[OUT_SIZE].size) {
		const struct io io = io_of(&writer->calls, event);

		to = print_word(to, &keys[OUT_OP], tc_op_json(io.op));
		to = io.size ? print_number(to, &keys[OUT_SIZE], io.size) : to;
	}
	if (event->unfinished || event->unmatched)
		to = print_word(to, &keys[event->unfinished ? OUT_UNFINISHED : OUT_UNMATCHED],
				TC_STR("true"));
	if (keys[OUT_ARGS].size)
		to = print_args(to, &keys[OUT_ARGS], event, used_up, &writer->kept_args);
	tc_commit(&t->out.buf, to);
	tc_end(t);
	note_event(writer->metadata, event);
}

void writer_init(struct writer *writer, struct metadata *metadata, struct preview *preview,
		 struct job *job)
{
	writer->origins.job = job;
	writer->tool = writer->origins.tool = preview->tool;
	writer->metadata = writer->origins.metadata = writer->devices.metadata = metadata;
	writer->origins.preview = writer->devices.preview = preview;
	keep_arguments(&writer->kept_args, writer->tool);
}

void writer_start_file(struct writer *writer)
{
	devices_forget(&writer->devices);
	origins_start_file(&writer->origins);
}

void writer_free(struct writer *writer)
{
	tc_calls_free(&writer->calls);
	devices_forget(&writer->devices);
	origins_free(&writer->origins);
	tc_intern_free(&writer->kept_args);
}
