/* The records. */
#include "parser.h"

enum {
	KIND,
	NAME,
	CAT,
	TS,
	DUR,
	COMM,
	PROCESS,
	PID,
	TID,
	CPU,
	FLAGS,
	BUFFER,
	FILE_NAME,
	OP,
	SIZE,
	BODY,
	ARGS,
	STACK,
	SOURCE
};

const char *const output_fields[] = { "kind", "name", "cat",  "ts",    "dur",	 "comm", "process",
				      "pid",  "tid",  "cpu",  "flags", "buffer", "file", "op",
				      "size", "body", "args", "stack", "source", NULL };

/* Enough for a record's keys and numbers, and for a task's name with every byte escaped. */
#define FIXED_ROOM 1024

/* Writes through a pointer of its own, which is far quicker than growing the buffer each time. */
struct writer {
	const struct tc_printed *keys;
	struct tc_buf *buf;
	char *to;
	size_t room; /* for all of the record's members but args, stack and source */
};

TC_INLINE struct writer begin(struct tc_buf *buf, const struct tc_output *out, size_t text_size)
{
	const size_t room = FIXED_ROOM + text_size;

	return (struct writer){ out->keys, buf, tc_room(buf, room), room };
}

TC_INLINE bool key(struct writer *w, uint32_t field)
{
	const struct tc_printed *const chosen = &w->keys[field];
	const size_t size = chosen->size;

	memcpy(w->to, chosen, sizeof(*chosen));
	w->to += size;
	return size;
}

TC_INLINE void key_json(struct writer *w, uint32_t field, struct tc_str value)
{
	if (key(w, field))
		w->to = tc_print(w->to, value);
}

TC_INLINE void key_text(struct writer *w, uint32_t field, struct tc_str text)
{
	if (text.at && key(w, field))
		w->to = print_string(w->buf, w->to, text, w->room);
}

TC_INLINE void key_int(struct writer *w, uint32_t field, int64_t number)
{
	if (number != UNKNOWN && key(w, field))
		w->to = tc_print_int(w->to, number);
}

TC_INLINE void key_time(struct writer *w, uint32_t field, int64_t ns)
{
	if (ns != UNKNOWN && key(w, field))
		w->to = tc_print_time(w->to, ns);
}

static void put_stack(struct tc_buf *buf, struct tc_str frames)
{
	char separator = '[';

	for (const char *newline; (newline = memrchr(frames.at, '\n', frames.size));
	     separator = ',') {
		tc_put_char(buf, separator);
		tc_put_string(buf, tc_between(newline + 1, end_of(frames)));
		frames = tc_between(frames.at, newline);
	}
	tc_put_char(buf, ']');
}

TC_INLINE void key_origin(struct writer *w, const struct header *header)
{
	key_text(w, COMM, header->comm);
	key_int(w, PID, header->pid);
	key_int(w, TID, header->tid);
	key_int(w, CPU, header->cpu);
	key_text(w, FLAGS, header->flags);
	key_text(w, BUFFER, header->buffer);
}

void put_origin(struct tc_buf *buf, const struct tc_output *out, const struct header *header)
{
	struct writer w = begin(buf, out, 0);

	key_origin(&w, header);
	tc_commit(buf, w.to);
}

TC_INLINE void key_process(struct parser *p, int64_t pid)
{
	if (p->trace.dump.names.count && listed_name(&p->trace.dump, pid).at)
		tc_key_string(&p->tool.out, PROCESS, listed_name(&p->trace.dump, pid));
}

void choose_fields(struct parser *p)
{
	choose_args(&p->kept_args, &p->tool);
#define KEEPS(key) .key = choice_for(&p->kept_args, TC_STR(#key)) == ARG_KEPT
	p->kept_of_markers =
		(struct kept_of_markers){ KEEPS(phase), KEEPS(pid),    KEEPS(track),   KEEPS(name),
					  KEEPS(value), KEEPS(cookie), KEEPS(category) };
}

static void put_marker(struct tc_buf *buf, struct tc_marker marker,
		       const struct kept_of_markers *kept)
{
	marker.phase = (char)(kept->phase ? marker.phase : 0);
	marker.pid = kept->pid ? marker.pid : TC_NO_PID;
	marker.track.at = kept->track ? marker.track.at : NULL;
	marker.name.at = kept->name ? marker.name.at : NULL;
	marker.value.at = kept->value ? marker.value.at : NULL;
	marker.cookie.at = kept->cookie ? marker.cookie.at : NULL;
	marker.category.at = kept->category ? marker.category.at : NULL;
	tc_put_marker(buf, &marker);
}

void key_args(struct parser *p, const struct event *event)
{
	struct tc_buf *const buf = &p->tool.out.buf;
	const size_t before = buf->size;

	if (!tc_key(&p->tool.out, ARGS))
		return;
	const size_t start = buf->size;

	if (event->args.count)
		put_args(buf, &event->args, &p->kept_args);
	else if (event->marker.phase)
		put_marker(buf, event->marker, &p->kept_of_markers);
	if (buf->size > start)
		tc_enclose(buf, start);
	else
		buf->size = before;
}

void write_event(struct parser *p, const struct event *event, struct tc_str frames)
{
	const struct header *const header = &event->header;
	struct tc_output *const out = &p->tool.out;
	struct writer w = begin(tc_begin(&p->tool), out, event->name.size + event->body.size);

	key_json(&w, KIND, TC_STR("\"event\""));
	key_text(&w, NAME, event->name);
	key_json(&w, CAT, TC_STR("\"ftrace\""));
	key_time(&w, TS, header->ts);
	if (header->json.size)
		w.to = tc_print(w.to, header->json);
	else
		key_origin(&w, header);
	key_text(&w, BODY, event->body);
	tc_commit(&out->buf, w.to);
	key_process(p, header->pid);
	if (event->args_json.at)
		tc_put(&out->buf, event->args_json);
	else
		key_args(p, event);
	if (frames.size && tc_key(out, STACK))
		put_stack(&out->buf, frames);
	tc_key_json(out, SOURCE, p->source);
	tc_end(&p->tool);
	if (tc_ledger.is_open)
		tc_note_event(0, header->tid, event->name,
			      (uint64_t)header->cpu + (event->args_json.at ?
							       event->body_hash :
							       tc_mix_text(0, event->body)),
			      header->ts == UNKNOWN ? TC_UNTIMED : header->ts);
}

void write_span(struct parser *p, const struct span *span)
{
	struct tc_output *const out = &p->tool.out;
	void (*const cut_down)(struct tc_output *) = out->cut_down;

	p->trace.backwards += span->end.ts < span->start.ts;
	if (span->end.ts < span->start.ts || !tc_ok(&p->tool))
		return;
	tc_note_event(0, span->tid, span->name, (uint64_t)span->start.ts, span->end.ts);
	struct writer w = begin(tc_begin(&p->tool), out, span->name.size);

	if (span->is_async)
		key_json(&w, KIND, TC_STR("\"async\""));
	key_text(&w, NAME, span->name);
	key_text(&w, CAT, span->cat);
	key_time(&w, TS, span->start.ts);
	key_time(&w, DUR, span->end.ts - span->start.ts);
	key_text(&w, COMM, span->comm);
	key_int(&w, PID, span->pid);
	key_int(&w, TID, span->tid);
	key_int(&w, CPU, span->cpu);
	tc_commit(&out->buf, w.to);
	key_process(p, span->pid);
	if (tc_keeps(out, TS) && tc_keeps(out, DUR))
		tc_put_orders(&out->buf, span->start, span->end);
	if (span->file.size)
		tc_key_string(out, FILE_NAME, span->file);
	tc_key_json(out, OP, tc_op_json(span->op));
	if (span->size > 0)
		tc_key_int(out, SIZE, span->size);
	if (span->args.size && tc_key(out, ARGS)) {
		const size_t start = out->buf.size;

		tc_put(&out->buf, span->args);
		tc_enclose(&out->buf, start);
		if (!cut_down && !span->keeps_args)
			out->cut_down = p->kept_args.cut_down;
	}
	tc_key_json(out, SOURCE, p->source);
	tc_end(&p->tool);
	out->cut_down = cut_down;
}
