/* `perf script` text: a header, then frames from the leaf up. Holds one sample. */
#include "perf_name.h"

enum state { BETWEEN_SAMPLES, IN_SAMPLE, IN_UNWANTED_SAMPLE };

struct reader {
	struct parser *parser;
	struct tc_tool *tool;
	struct namer namer;
	bool has_modules, has_call_graphs, lacks_periods; /* as this file's lines have shown */
	bool has_uncounted_loss;

	enum state state;
	struct header header; /* its text is in `line` */
	struct tc_buf line;
	struct tc_buf names; /* of the frames, leaf first */
	size_t *starts, count, capacity;
};

static struct tc_str unit_of(const struct header *header)
{
	const struct tc_str event = tc_event_name(header->event);

	if (header->period == ABSENT)
		return TC_STR("samples");
	if (TC_IS(event, "cpu-clock") || TC_IS(event, "task-clock"))
		return TC_STR("nanoseconds");
	return event.size ? event : TC_STR("events");
}

static void add_frame(struct reader *r, const struct frame *frame)
{
	TC_GROW(r->starts, r->capacity, r->count + 1);
	r->starts[r->count++] = r->names.size;
	put_frame_names(&r->names, &r->namer, frame);
	if (r->names.size > TC_MAX_LINE)
		tc_reject(r->tool, "this sample's stack is longer than the limit of 64 MiB");
}

/* Without call graphs the one frame is on the header's line, where a tracepoint has other text. */
static void add_frame_of_header(struct reader *r)
{
	const struct tc_str event = tc_event_name(r->header.event);
	struct frame frame;

	if (parse_frame_of_header(r->header.rest, &frame) &&
	    (!memchr(event.at, ':', event.size) || tc_starts(frame.module, TC_STR("/")) ||
	     tc_starts(frame.module, TC_STR("["))))
		add_frame(r, &frame);
}

static void put_stack(struct tc_buf *out, struct reader *r)
{
	r->has_call_graphs |= r->count != 0;
	if (!r->count && !r->has_call_graphs)
		add_frame_of_header(r);
	put_root_name(out, &r->namer, &r->header);
	char *to = tc_room(out, r->names.size + 1);

	for (size_t i = r->count, end = r->names.size; i--; end = r->starts[i])
		to = tc_print_padded(to, tc_between(r->names.at + r->starts[i], r->names.at + end));
	tc_commit(out, TC_PRINT(to, "]"));
}

static void key_if_known(struct tc_output *out, uint32_t field, int64_t id)
{
	if (id >= 0)
		tc_key_int(out, field, id);
}

static void finish_sample(struct reader *r)
{
	const struct header *const h = &r->header;
	struct tc_output *const out = &r->tool->out;
	const bool wanted = r->state == IN_SAMPLE && tc_ok(r->tool);

	r->state = BETWEEN_SAMPLES;
	if (!wanted)
		return;
	struct tc_buf *const names = begin_sample(r->tool);

	if (names)
		put_stack(names, r);
	tc_key_int(out, VALUE, h->period == ABSENT ? 1 : h->period);
	tc_key_string(out, UNIT, unit_of(h));
	if (h->event.size)
		tc_key_string(out, EVENT, h->event);
	tc_key_string(out, COMM, h->comm);
	key_if_known(out, PID, h->pid);
	key_if_known(out, TID, h->tid);
	key_if_known(out, CPU, h->cpu);
	if (h->time != ABSENT)
		tc_key_time(out, TS, h->time);
	end_sample(r->tool);
	if (tc_ledger.is_open)
		tc_note_event(0, h->tid, h->comm,
			      tc_mix_text((uint64_t)h->period, tc_content(&r->names)),
			      h->time == ABSENT ? TC_UNTIMED : h->time);
}

static struct tc_str moved(struct tc_str slice, const char *from, const char *to)
{
	return slice.size ? (struct tc_str){ to + (slice.at - from), slice.size } : TC_STR("");
}

/* The --show-*-events options print records that are no samples. */
static bool is_record(const struct header *header, const char *prefix)
{
	return tc_starts(header->event.size ? header->event : header->rest, tc_str_of(prefix));
}

/* Its line ends in the count, as in "PERF_RECORD_LOST lost 9". */
static void read_loss(struct reader *r, struct tc_str line)
{
	const char *const end = line.at + line.size, *digits = end;
	uint64_t count;

	while (digits > line.at && tc_is_digit(digits[-1]))
		digits--;
	if (tc_parse_digits(tc_between(digits, end), &count))
		tc_note_dropped(r->tool->in, count);
	else
		r->has_uncounted_loss = true;
}

static bool start_sample(struct reader *r, struct tc_str line)
{
	struct header h;

	if (!parse_header(line, !r->lacks_periods, &h))
		return false;
	finish_sample(r);
	tc_mark_understood(r->tool->in);
	r->state = IN_UNWANTED_SAMPLE;
	if (is_record(&h, "PERF_RECORD_")) {
		if (is_record(&h, "PERF_RECORD_LOST"))
			read_loss(r, tc_trim(line));
		return true;
	}
	r->lacks_periods |= h.period == ABSENT;
	if (!choose_event(&r->parser->events, h.event))
		return true;
	r->line.size = r->names.size = r->count = 0;
	tc_put(&r->line, line);
	h.comm = moved(h.comm, line.at, r->line.at);
	h.event = moved(h.event, line.at, r->line.at);
	h.rest = moved(h.rest, line.at, r->line.at);
	r->header = h;
	r->namer.is_java = tc_starts(h.comm, TC_STR("java"));
	r->state = IN_SAMPLE;
	return true;
}

/*
 * -F +srcline puts "  file.c:12" or "  module[address]" under a frame, and -F +uregs a line of
 * registers under the last. simpleperf lists a tracepoint's fields there.
 */
static bool is_annotation(struct tc_str line)
{
	if (tc_starts(line, TC_STR(" ABI:")) || TC_IS(line, "\ttracing data:"))
		return true;
	return line.size > 2 &&
	       (tc_starts(line, TC_STR("  ")) || tc_starts(line, TC_STR("\t\t"))) &&
	       line.at[2] != ' ' && (memchr(line.at, ':', line.size) || tc_ends(line, TC_STR("]")));
}

/* What perf says on stderr, where that was saved too. Without a digit, a line is no sample. */
static bool is_message(const struct reader *r, struct tc_str line)
{
	static const char *const starts[] = { "Warning:", "Processed ", "Failed to open ",
					      "no symbols found in ", "[ perf record: " };

	for (size_t i = 0; i < TC_COUNT(starts); i++)
		if (tc_starts(line, tc_str_of(starts[i])))
			return true;
	for (size_t i = 0; i < line.size; i++)
		if (tc_is_digit(line.at[i]))
			return false;
	return line.at[0] != '\t' && line.at[0] != ' ' && !tc_line_is_cut(r->tool->in);
}

static void pass_over(struct reader *r, struct tc_str line, const char *expected)
{
	if (is_message(r, line))
		tc_mend(r->tool, "passed over a line that is no sample");
	else
		tc_skip(r->tool, "expected %s", expected);
}

/* A broken frame keeps its place, or its callees would seem to be called by its caller. */
static void read_frame(struct reader *r, struct tc_str line)
{
	/* Without its module, a frame could be a cut line, or prose that starts with "add". */
	const bool is_sure =
		!r->has_modules || (line.at[0] == '\t' && !tc_line_is_cut(r->tool->in));
	struct frame frame;

	if (parse_frame(line, &frame) && (frame.module.at || is_sure)) {
		r->has_modules |= frame.module.at != NULL;
	} else if (is_annotation(line)) {
		return;
	} else {
		pass_over(r, line, "a frame, as in '4005b1 main (/bin/app)'");
		if (line.at[0] != '\t')
			return;
		frame = (struct frame){ .address = TC_STR("?"), .symbol = TC_STR("") };
	}
	if (r->state == IN_SAMPLE)
		add_frame(r, &frame);
}

/* The decoder of a hardware trace, such as Intel PT, reports its gaps among the samples. */
static bool is_decoder_error(struct tc_str line)
{
	return tc_starts(line, TC_STR(" instruction trace error type ")) ||
	       tc_starts(line, TC_STR(" unknown AUX error type "));
}

static void read_line(struct reader *r, struct tc_str line)
{
	const bool in_sample = r->state != BETWEEN_SAMPLES;

	/* Only frames start with a tab, though not all of them do. */
	if (in_sample && line.size > 1 && line.at[0] == '\t') {
		read_frame(r, line);
	} else if (!tc_trim(line).size) {
		finish_sample(r);
	} else if (is_decoder_error(line)) {
		finish_sample(r);
		r->has_uncounted_loss = true;
	} else if (!is_comment(line) && !start_sample(r, line)) {
		if (in_sample)
			read_frame(r, line);
		else
			pass_over(r, line, "a sample, as in 'app 4022 1.5: 1000 cycles:'");
	}
}

/* Looks ahead, so it is false for a pipe. */
static bool has_current_event(struct parser *p)
{
	bool is_found = false;
	struct header header;

	if (!tc_start_preview(p->tool.in))
		return false;
	for (struct tc_str line; !is_found && tc_next_line(&p->tool, &line);)
		is_found = tc_trim(line).size && line.at[0] != '\t' &&
			   parse_header(line, true, &header) &&
			   !is_record(&header, "PERF_RECORD_") &&
			   is_current(&p->events, header.event);
	tc_end_preview(p->tool.in);
	return is_found;
}

void read_perf(struct parser *p)
{
	struct reader r = { .parser = p, .tool = &p->tool, .namer = { .naming = &p->naming } };
	struct tc_str line;

	/* A file without the event of those before it is read for its own first one. */
	if (!p->events.wanted && p->events.has_current)
		p->events.has_current = has_current_event(p);
	while (tc_next_line(r.tool, &line))
		read_line(&r, line);
	finish_sample(&r);
	if (r.has_uncounted_loss)
		tc_warn_of_file(r.tool, "perf lost samples while it recorded");
	tc_free(r.starts);
	tc_buf_free(&r.names);
	tc_buf_free(&r.line);
	tc_buf_free(&r.namer.name);
	tc_buf_free(&r.namer.repaired);
}
