#include "reader.h"

#include "repair.h"

/* Follows brackets and strings, to find an object's end before it is validated. */
struct walk {
	size_t at; /* within the unread bytes, which may move */
	uint32_t depth;
	bool in_array[TC_MAX_NESTING + 2]; /* by depth */
	uint64_t lines;
	bool spread; /* over lines, whatever ends them */
	char last;   /* the latest byte outside strings that is not blank */
	struct tc_str unread_section;
};

enum ending { CLOSED, EVENTS_FOLLOW, BROKEN, TOO_DEEP };

void reader_start_file(struct reader *reader)
{
	tc_consume(reader->tool->in, 0, 1);
	reader->event_lines = 0;
	reader->in_wrapper = reader->is_json = false;
}

/* The byte at an offset within the unread bytes, or EOF. */
static int byte_at(struct tc_tool *t, size_t offset)
{
	while (TC_UNLIKELY(offset >= tc_unread(t->in).size)) {
		if (offset > TC_MAX_LINE)
			tc_reject(t, "an event or a line is longer than the limit of 64 MiB");
		if (!tc_read_more(t->in))
			return EOF;
	}
	return (uint8_t)tc_unread(t->in).at[offset];
}

static bool is_blank(int c)
{
	return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static bool is_one_of(int c, const char *set)
{
	return c > 0 && strchr(set, c);
}

/* From just after the opening quote. With `discard`, the string may be of any length. */
static bool walk_string(struct tc_tool *t, struct walk *walk, bool discard)
{
	for (int c; (c = byte_at(t, walk->at)) != EOF && c != '\n';) {
		walk->at += 1U + (c == '\\' && is_one_of(byte_at(t, walk->at + 1), "\"\\"));
		if (c == '"')
			return true;
		if (discard && walk->at > 64) {
			tc_consume(t->in, walk->at, 0);
			walk->at = 0;
		}
	}
	return false;
}

/* Notes a key of the outermost object; true for the one that holds the events. */
static bool note_key(struct walk *walk, struct tc_str key)
{
	if (TC_IS(key, "\"systemTraceEvents\""))
		walk->unread_section = TC_STR("systemTraceEvents");
	else if (TC_IS(key, "\"samples\""))
		walk->unread_section = TC_STR("samples");
	return TC_IS(key, "\"traceEvents\"");
}

static bool may_follow(const struct walk *walk, int c)
{
	const bool in_array = walk->in_array[walk->depth];

	if (c == '{')
		return !walk->depth || is_one_of(walk->last, in_array ? "[," : ":");
	if (c == '}' || c == ']')
		return in_array == (c == ']');
	return walk->last != '"' || is_blank(c) || c == ':' || c == ',';
}

/* Gives up at the first sign of damage, so that a cut line does not swallow those after it. */
static enum ending walk_object(struct tc_tool *t, struct walk *walk, bool discard)
{
	bool at_events = false;

	do {
		tc_consume(t->in, discard ? walk->at : 0, 0);
		walk->at = discard ? 0 : walk->at;
		const size_t start = walk->at;
		const int c = byte_at(t, walk->at);

		if (c == EOF || !may_follow(walk, c))
			return BROKEN;
		walk->at++;
		walk->lines += c == '\n';
		walk->spread |= c == '\n' || c == '\r';
		if (is_blank(c))
			continue;
		if (c == '[' && at_events && walk->last == ':')
			return EVENTS_FOLLOW;
		if (c == '"' && !walk_string(t, walk, discard))
			return BROKEN;
		if (c != ':')
			at_events = c == '"' && walk->depth == 1 && walk->last != ':' &&
				    note_key(walk, tc_between(tc_unread(t->in).at + start,
							      tc_unread(t->in).at + walk->at));
		walk->depth += (uint32_t)((c == '{' || c == '[') - (c == '}' || c == ']'));
		if (c == '{' || c == '[')
			walk->in_array[walk->depth] = c == '[';
		walk->last = (char)c;
	} while (walk->depth && walk->depth <= TC_MAX_NESTING);
	return walk->depth ? TOO_DEEP : CLOSED;
}

/* Moves to where an event may start again: the next line, or after "}," within a long one. */
static void skip_damage(struct tc_tool *t)
{
	int before_last = 0, last = 0;
	size_t at = 0;

	for (int c; (c = byte_at(t, at)) != EOF && c != '\n'; at++) {
		if (c == '{' && last == ',' && before_last == '}')
			break;
		before_last = is_blank(c) ? before_last : last;
		last = is_blank(c) ? last : c;
	}
	tc_consume(t->in, at, 0);
}

static void pass_wrapper_part(struct reader *reader, const struct walk *walk, enum ending ending)
{
	struct tc_tool *const t = reader->tool;

	tc_consume(t->in, walk->at, walk->lines);
	reader->in_wrapper = ending != CLOSED; /* a stray bracket does not end the events */
	reader->is_json = true;
	if (walk->unread_section.size)
		tc_warn(t, "%s: only traceEvents is read, not its section %.*s",
			tc_file_name(t->in), TC_SHOW(walk->unread_section));
}

static void leave_wrapper(struct reader *reader)
{
	struct walk walk = { .depth = 1, .last = ']' };

	pass_wrapper_part(reader, &walk, walk_object(reader->tool, &walk, true));
}

static bool scan_event(struct reader *reader, struct tc_str text, bool one_line,
		       struct tc_record *event)
{
	if (one_line && tc_scan(&reader->scanner, text, event))
		return true;
	reader->repaired.size = 0;
	repair_json(&reader->repaired, text);
	return tc_scan(&reader->scanner, tc_content(&reader->repaired), event) ||
	       tc_skip(reader->tool, "not valid JSON: %s", reader->scanner.problem);
}

static bool read_object(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;
	struct walk walk = { 0 };
	const enum ending ending = walk_object(t, &walk, false);
	const struct tc_str text = { tc_unread(t->in).at, walk.at };

	if (ending == EVENTS_FOLLOW) {
		pass_wrapper_part(reader, &walk, ending);
		return false;
	}
	if (ending == CLOSED) {
		tc_consume(t->in, walk.at, 0);
		reader->event_lines = walk.lines;
		if (text.size > TC_MAX_LINE)
			return tc_reject(t, "an event is longer than the limit of 64 MiB");
		return scan_event(reader, text, !walk.spread, event);
	}
	const bool ran_out =
		walk.lines || !is_one_of(walk.last, "\"") || walk.at == tc_unread(t->in).size;

	tc_skip(t, "not valid JSON: %s",
		ending == TOO_DEEP ? "it is nested deeper than the limit of 256" :
		ran_out		   ? "the event is cut short" :
				     "a string holds a quote that is not escaped");
	skip_damage(t);
	return false;
}

static bool next_slowly(struct reader *reader, struct tc_record *event)
{
	struct tc_tool *const t = reader->tool;

	for (int c; tc_ok(t) && (c = byte_at(t, 0)) != EOF;) {
		tc_consume(t->in, 0, reader->event_lines);
		reader->event_lines = 0;
		if (c == '{') {
			if (tc_scan_known(&reader->scanner, tc_unread(t->in), event)) {
				tc_consume(t->in, event->text.size, 0);
				return true;
			}
			if (read_object(reader, event))
				return true;
		} else if (is_blank(c) || c == ',' || c == '[' || c == ']') {
			tc_consume(t->in, 1, c == '\n');
			reader->is_json |= c == ',';
			reader->at_start |= c == '[';
			if (c == ']' && reader->in_wrapper)
				leave_wrapper(reader);
		} else if (c == 0xef && byte_at(t, 1) == 0xbb && byte_at(t, 2) == 0xbf) {
			tc_consume(t->in, 3, 0);
		} else {
			tc_skip(t, "not an event: expected '{'");
			skip_damage(t);
		}
	}
	return false;
}

bool reader_next(struct reader *reader, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;
	const struct tc_str unread = tc_unread(in);

	if (!tc_starts(unread, TC_STR("\n")) || !tc_ok(reader->tool) ||
	    !tc_scan_line(&reader->scanner, (struct tc_str){ unread.at + 1, unread.size - 1 },
			  event)) {
		const bool found = next_slowly(reader, event);

		reader->is_json |= found && tc_starts(tc_unread(in), TC_STR(","));
		return found;
	}
	tc_consume(in, 1 + event->text.size, 1 + reader->event_lines);
	reader->event_lines = 0;
	return true;
}

void reader_free(struct reader *reader)
{
	tc_scanner_free(&reader->scanner);
	tc_buf_free(&reader->repaired);
}
