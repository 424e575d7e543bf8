#include "reader.h"

#include "damage.h"
#include "repair.h"
#include "walk.h"

/* How far an event is followed past a quote or a line break in a string. */
#define LONGEST_LOOSE_EVENT ((size_t)1 << 20)
/* DFTracer cuts a longer line to this size, and goes on with the next. */
#define CUT_LINE 16382

void reader_init(struct reader *reader, struct tc_tool *t)
{
	reader->tool = t;
	reader->scanner.spans_lines = true;
	event_want_fields(&reader->scanner);
}

void reader_start_file(struct reader *reader)
{
	reader->event_lines = 0;
	reader->at_start = reader->in_wrapper = reader->is_json = reader->saw_damage = false;
	tc_consume(reader->tool->in, 0, 1);
}

static void report_damage(struct reader *reader, const char *kind, const char *why)
{
	char text[TC_MAX_MESSAGE];

	snprintf(text, sizeof(text), "%s: %s", kind, why);
	pass_damage(reader->tool, text);
	reader->saw_damage = true;
}

static bool report_cut(struct reader *reader)
{
	reader->in_wrapper = false;
	return tc_skip(reader->tool,
		       "the trace is cut: the object around its events is never closed");
}

/* Takes what stands before or after "traceEvents". */
static bool pass_wrapper_part(struct reader *reader, const struct walk *walk, enum ending ending,
			      struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;

	if (walk->is_damaged && ending != BROKEN)
		tc_mend(t, "what stands around traceEvents is not valid JSON");
	tc_consume(t->in, walk->at, walk->lines);
	reader->in_wrapper = ending != CLOSED; /* a stray bracket does not end the events */
	reader->at_start |= ending == EVENTS_FOLLOW;
	reader->is_json = true;
	if (walk->unread_section.size && !reader->is_quiet)
		tc_warn_of_file(t, "only traceEvents is read, not its section %.*s",
				TC_SHOW(walk->unread_section));
	reader->envelope = walk->envelope;
	reader->has_envelope = true;
	reader->repaired.size = 0;
	TC_PUT(&reader->repaired, "{\"ph\":\"M\"}");
	return tc_scan(&reader->scanner, tc_content(&reader->repaired), event);
}

static bool leave_wrapper(struct reader *reader, struct tc_record *event)
{
	struct walk walk;

	walk_start(&walk, reader->tool);
	walk.discards = true;
	walk.depth = 1;
	walk.last = ']';
	return pass_wrapper_part(reader, &walk, walk_object(&walk), event);
}

/* The writer can put arguments on one line, but no other value. */
static bool needs_repair(const struct tc_record *event)
{
	return (event->layout->containers & ~TC_BIT(ARGS) &&
		memchr(event->text.at, '\n', event->text.size)) ||
	       is_bare_path(tc_get(event, NAME));
}

static bool scan_repaired(struct reader *reader, struct repair *repair, struct tc_str text,
			  struct tc_record *event)
{
	repair_json(repair, &reader->repaired, text);
	return repair->size && tc_scan(&reader->scanner, tc_content(&reader->repaired), event);
}

static bool scan_loosely(struct reader *reader, struct repair *repair, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;

	repair->is_loose = true;
	for (;;) {
		const struct tc_str text = { tc_unread(in).at,
					     TC_MIN(tc_unread(in).size, LONGEST_LOOSE_EVENT) };

		if (scan_repaired(reader, repair, text, event))
			return tc_has(event, PH);
		if (!repair->ran_out || text.size == LONGEST_LOOSE_EVENT || !tc_read_more(in))
			return false;
	}
}

static bool take_repaired(struct reader *reader, const struct repair *repair)
{
	struct tc_input *const in = reader->tool->in;
	const char *const text = tc_unread(in).at;

	for (size_t i = 0; i < repair->size; i++)
		reader->event_lines += text[i] == '\n';
	tc_consume(in, repair->size, 0);
	for (enum fault fault = 0; fault < FAULTS; fault++)
		if (repair->faults >> fault & 1)
			tc_input_mend(in, fault_messages[fault], fault_messages[fault]);
	return tc_ok(reader->tool);
}

/* Of a line that its writer cut within `args`, takes the event with its whole arguments. */
__attribute__((noinline)) static bool take_cut_line(struct reader *reader, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;
	const struct tc_str text = tc_unread(in);

	if (text.size <= CUT_LINE || memchr(text.at, '\n', CUT_LINE + 1) != text.at + CUT_LINE ||
	    !close_cut_event(&reader->repaired, (struct tc_str){ text.at, CUT_LINE }) ||
	    !tc_scan(&reader->scanner, tc_content(&reader->repaired), event) || !tc_has(event, PH))
		return false;
	tc_consume(in, CUT_LINE, 0);
	return tc_mend(reader->tool,
		       "the tracer cut a line of 16 KiB short, so its last arguments are lost");
}

static const char *why_broken(const struct walk *walk, enum ending ending)
{
	if (ending == TOO_DEEP)
		return "it is nested deeper than the limit of 256";
	return walk->lines || walk->last != '"' || walk->at == walk->text.size ?
		       "the event is cut short" :
		       "a quote is missing, or is not escaped";
}

static bool read_unknown_object(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;
	struct repair repair = { 0 };
	struct walk walk;

	walk_start(&walk, t);
	const enum ending ending = walk_object(&walk);
	const struct tc_str text = { walk.text.at, walk.at };
	const char *why = why_broken(&walk, ending);

	if (ending == EVENTS_FOLLOW) {
		if (reader->in_wrapper)
			report_cut(reader);
		return pass_wrapper_part(reader, &walk, ending, event);
	}
	if (ending == CLOSED) {
		if (text.size > TC_MAX_LINE)
			return tc_reject(t, "an event is longer than the limit of 64 MiB");
		reader->is_json |= walk.spread;
		if (tc_scan(&reader->scanner, text, event) && !needs_repair(event)) {
			tc_consume(t->in, text.size, 0);
			reader->event_lines = walk.lines;
			return true;
		}
		why = reader->scanner.problem;
		if (scan_repaired(reader, &repair, text, event))
			return take_repaired(reader, &repair);
		why = reader->scanner.problem ? reader->scanner.problem : why;
	}
	if (take_cut_line(reader, event))
		return true;
	if (ending != TOO_DEEP && scan_loosely(reader, &repair, event))
		return take_repaired(reader, &repair);
	report_damage(reader, "not valid JSON", why ? why : "it is garbled");
	reader->in_wrapper &= tc_peek(t->in, 1).size != 0; /* a cut event has told of the cut */
	return false;
}

static inline bool read_object(struct reader *reader, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;

	if (tc_scan_known(&reader->scanner, tc_unread(in), event) && !needs_repair(event)) {
		tc_consume(in, event->text.size, 0);
		reader->event_lines = reader->scanner.lines;
		reader->is_json |= reader->event_lines != 0;
	} else if (!read_unknown_object(reader, event)) {
		return false;
	}
	const struct tc_str rest = tc_unread(in);

	reader->is_json |= rest.size && (*rest.at == ',' || (*rest.at == ']' && reader->at_start));
	/* JAX ends its array with an empty object, to have something after the last comma. */
	return event->layout->count || !reader->is_json;
}

/* Takes blanks and commas, and gives the byte after them; or EOF. */
static inline int pass_separators(struct reader *reader)
{
	struct tc_input *const in = reader->tool->in;

	do {
		const struct tc_str text = tc_unread(in);
		uint64_t lines = reader->event_lines;
		size_t size = 0;

		for (; size < text.size && (is_blank(text.at[size]) || text.at[size] == ',');
		     size++) {
			lines += text.at[size] == '\n';
			reader->is_json |= text.at[size] == ',';
		}
		tc_consume(in, size, lines);
		reader->event_lines = 0;
		if (size < text.size)
			return (uint8_t)text.at[size];
	} while (tc_read_more(in));
	return EOF;
}

bool reader_next_slowly(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;

	for (int c; tc_ok(t) && (c = pass_separators(reader)) != EOF;) {
		if (c == '{') {
			if (read_object(reader, event))
				return true;
		} else if (c == '[' || c == ']') {
			tc_consume(t->in, 1, 0);
			reader->at_start |= c == '[';
			if (c == ']' && reader->in_wrapper && leave_wrapper(reader, event))
				return true;
		} else if (c == (uint8_t)*TC_BOM &&
			   tc_starts(tc_peek(t->in, strlen(TC_BOM)), TC_STR(TC_BOM))) {
			tc_consume(t->in, strlen(TC_BOM), 0);
		} else {
			report_damage(reader, "not an event", "expected '{'");
		}
	}
	return reader->in_wrapper && tc_ok(t) && report_cut(reader);
}

void reader_free(struct reader *reader)
{
	tc_scanner_free(&reader->scanner);
	tc_buf_free(&reader->repaired);
}
