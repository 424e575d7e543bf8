#include "reader.h"

#include "repair.h"
#include "walk.h"

void reader_start_file(struct reader *reader, struct tc_tool *t)
{
	if (!reader->scanner.names.count)
		event_want_fields(&reader->scanner);
	reader->tool = t;
	reader->event_lines = 0;
	reader->at_start = reader->in_wrapper = reader->is_json = false;
	tc_consume(t->in, 0, 1);
}

/* Moves to where an event may start again: the next line, or after "}," within a long one. */
static void skip_damage(struct tc_tool *t)
{
	struct walk walk;
	int before_last = 0, last = 0;

	walk_start(&walk, t);
	for (int c; (c = walk_byte(&walk, walk.at)) != EOF && c != '\n'; walk.at++) {
		if (c == '{' && last == ',' && before_last == '}')
			break;
		before_last = is_blank(c) ? before_last : last;
		last = is_blank(c) ? last : c;
	}
	tc_consume(t->in, walk.at, 0);
}

/* Takes what stands before or after "traceEvents". */
static bool pass_wrapper_part(struct reader *reader, const struct walk *walk, enum ending ending,
			      struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;

	tc_consume(t->in, walk->at, walk->lines);
	reader->in_wrapper = ending != CLOSED; /* a stray bracket does not end the events */
	reader->at_start |= ending == EVENTS_FOLLOW;
	reader->is_json = true;
	if (walk->unread_section.size && !reader->is_quiet)
		tc_warn(t, "%s: only traceEvents is read, not its section %.*s",
			tc_file_name(t->in), TC_SHOW(walk->unread_section));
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

static bool scan_repaired(struct reader *reader, struct tc_str text, struct tc_record *event)
{
	reader->repaired.size = 0;
	repair_json(&reader->repaired, text);
	return tc_scan(&reader->scanner, tc_content(&reader->repaired), event) ||
	       tc_skip(reader->tool, "not valid JSON: %s", reader->scanner.problem);
}

static bool read_unknown_object(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;
	struct walk walk;

	walk_start(&walk, t);
	const enum ending ending = walk_object(&walk);
	const struct tc_str text = { walk.text.at, walk.at };

	if (ending == EVENTS_FOLLOW)
		return pass_wrapper_part(reader, &walk, ending, event);
	if (ending == CLOSED) {
		tc_consume(t->in, walk.at, 0);
		reader->event_lines = walk.lines;
		if (text.size > TC_MAX_LINE)
			return tc_reject(t, "an event is longer than the limit of 64 MiB");
		if (!walk.spread && tc_scan(&reader->scanner, text, event) &&
		    !is_bare_path(tc_get(event, NAME)))
			return true;
		const bool found = scan_repaired(reader, text, event);

		reader->is_json |= found && walk.spread;
		return found;
	}
	const bool ran_out = walk.lines || walk.last != '"' || walk.at == walk.text.size;

	tc_skip(t, "not valid JSON: %s",
		ending == TOO_DEEP ? "it is nested deeper than the limit of 256" :
		ran_out		   ? "the event is cut short" :
				     "a string holds a quote that is not escaped");
	skip_damage(t);
	return false;
}

static bool read_object(struct reader *reader, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;

	if (tc_scan_known(&reader->scanner, tc_unread(in), event) &&
	    !is_bare_path(tc_get(event, NAME)))
		tc_consume(in, event->text.size, 0);
	else if (!read_unknown_object(reader, event))
		return false;
	const struct tc_str rest = tc_unread(in);

	reader->is_json |= rest.size && (*rest.at == ',' || (*rest.at == ']' && reader->at_start));
	/* JAX ends its array with an empty object, to have something after the last comma. */
	return event->layout->count || !reader->is_json;
}

bool reader_next_slowly(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;

	for (struct tc_str text; tc_ok(t) && (text = tc_peek(t->in, 1)).size;) {
		const char c = *text.at;

		tc_consume(t->in, 0, reader->event_lines);
		reader->event_lines = 0;
		if (c == '{') {
			if (read_object(reader, event))
				return true;
		} else if (is_blank(c) || c == ',' || c == '[' || c == ']') {
			tc_consume(t->in, 1, c == '\n');
			reader->is_json |= c == ',';
			reader->at_start |= c == '[';
			if (c == ']' && reader->in_wrapper && leave_wrapper(reader, event))
				return true;
		} else if (c == *TC_BOM &&
			   tc_starts(tc_peek(t->in, strlen(TC_BOM)), TC_STR(TC_BOM))) {
			tc_consume(t->in, strlen(TC_BOM), 0);
		} else {
			tc_skip(t, "not an event: expected '{'");
			skip_damage(t);
		}
	}
	return false;
}

void reader_free(struct reader *reader)
{
	tc_scanner_free(&reader->scanner);
	tc_buf_free(&reader->repaired);
}
