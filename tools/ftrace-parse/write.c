/* The records. */
#include "parser.h"

enum { KIND, NAME, CAT, TS, DUR, COMM, PID, TID, CPU, FLAGS, OP, SIZE, BODY, ARGS, STACK, SOURCE };

const char *const output_fields[] = { "kind", "name", "cat",   "ts",	 "dur", "comm",
				      "pid",  "tid",  "cpu",   "flags",	 "op",	"size",
				      "body", "args", "stack", "source", NULL };

static inline void key_text(struct tc_output *out, uint32_t field, struct tc_str text)
{
	if (text.at && tc_key(out, field))
		tc_put_padded_string(&out->buf, text);
}

static inline void key_id(struct tc_output *out, uint32_t field, int64_t id)
{
	if (id != UNKNOWN)
		tc_key_int(out, field, id);
}

/* Turns the items written since `start`, each after a comma, into an object or an array. */
static inline void enclose(struct tc_buf *buf, size_t start, const char *brackets)
{
	buf->at[start] = brackets[0];
	tc_put_char(buf, brackets[1]);
}

static void put_stack(struct tc_buf *buf, struct tc_str frames)
{
	const size_t start = buf->size;

	for (const char *newline; (newline = memrchr(frames.at, '\n', frames.size));) {
		tc_put_char(buf, ',');
		tc_put_string(buf, tc_between(newline + 1, end_of(frames)));
		frames = tc_between(frames.at, newline);
	}
	enclose(buf, start, "[]");
}

void write_event(struct parser *p, const struct event *event, struct tc_str frames)
{
	const struct header *const header = &event->header;
	struct tc_output *const out = &p->tool.out;
	struct tc_buf *const buf = tc_begin(&p->tool);

	tc_key_json(out, KIND, TC_STR("\"event\""));
	key_text(out, NAME, event->name);
	tc_key_json(out, CAT, TC_STR("\"ftrace\""));
	if (header->ts != UNKNOWN)
		tc_key_time(out, TS, header->ts);
	key_text(out, COMM, header->comm);
	key_id(out, PID, header->pid);
	key_id(out, TID, header->tid);
	key_id(out, CPU, header->cpu);
	key_text(out, FLAGS, header->flags);
	key_text(out, BODY, event->body);
	if (event->args.count && tc_key(out, ARGS)) {
		const size_t start = buf->size;

		put_args(buf, &event->args);
		enclose(buf, start, "{}");
	}
	if (frames.size && tc_key(out, STACK))
		put_stack(buf, frames);
	tc_key_json(out, SOURCE, tc_content(&p->tool.in.source));
	tc_end(&p->tool);
}

void write_span(struct parser *p, const struct span *span)
{
	struct tc_output *const out = &p->tool.out;

	if (!tc_ok(&p->tool))
		return;
	if (span->end < span->start) {
		p->trace.backwards++;
		return;
	}
	struct tc_buf *const buf = tc_begin(&p->tool);

	if (span->is_async)
		tc_key_json(out, KIND, TC_STR("\"async\""));
	key_text(out, NAME, span->name);
	key_text(out, CAT, span->cat);
	tc_key_time(out, TS, span->start);
	tc_key_time(out, DUR, span->end - span->start);
	key_text(out, COMM, span->comm);
	key_id(out, PID, span->pid);
	key_id(out, TID, span->tid);
	key_id(out, CPU, span->cpu);
	if (span->op.size)
		tc_key_string(out, OP, span->op);
	if (span->size > 0)
		tc_key_int(out, SIZE, span->size);
	if (span->args.size && tc_key(out, ARGS)) {
		const size_t start = buf->size;

		tc_put(buf, span->args);
		enclose(buf, start, "{}");
	}
	tc_key_json(out, SOURCE, tc_content(&p->tool.in.source));
	tc_end(&p->tool);
}
