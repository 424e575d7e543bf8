#include "write.h"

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
	TRACK,
	DEPTH,
	IS_UNFINISHED,
	PHASE,
	ID,
	BODY,
	ARGS,
	STACK,
	VALUE,
	UNIT,
	EVENT,
	SOURCE
};

const char *const output_fields[] = { "kind",	 "name",       "cat",  "ts",	"dur",	  "comm",
				      "process", "pid",	       "tid",  "cpu",	"flags",  "track",
				      "depth",	 "unfinished", "ph",   "id",	"body",	  "args",
				      "stack",	 "value",      "unit", "event", "source", NULL };

bool wants_details(const struct trace *trace)
{
	return tc_keeps(&trace->tool->out, BODY) || tc_keeps(&trace->tool->out, ARGS);
}

static void key_text(struct tc_output *out, uint32_t field, struct tc_str text)
{
	if (text.size)
		tc_key_string(out, field, text);
}

static void key_id(struct tc_output *out, uint32_t field, int64_t id)
{
	if (id != UNKNOWN)
		tc_key_int(out, field, id);
}

static void key_process(struct trace *trace, int64_t pid, int64_t ts)
{
	key_text(&trace->tool->out, PROCESS, process_name(&trace->tasks, pid, ts));
	key_id(&trace->tool->out, PID, pid);
}

/* A task's members are printed once, and copied until they change. */
static void key_task(struct trace *trace, struct task *task, int64_t ts)
{
	struct tc_output *const out = &trace->tool->out;
	const size_t start = out->buf.size;

	if (task->members.size) {
		tc_put(&out->buf, tc_content(&task->members));
		return;
	}
	key_text(out, COMM, task->is_idle ? TC_STR("<idle>") : tc_content(&task->comm));
	key_process(trace, task->pid, ts);
	tc_key_int(out, TID, task->tid);
	tc_put(&task->members, (struct tc_str){ out->buf.at + start, out->buf.size - start });
}

static void key_details(struct tc_output *out, const struct record *record)
{
	if (record->has_track) {
		key_text(out, TRACK, record->track);
		key_id(out, DEPTH, record->depth);
	}
	if (record->is_unfinished)
		tc_key_json(out, IS_UNFINISHED, TC_STR("true"));
	if (record->is_counter)
		tc_key_json(out, PHASE, TC_STR("\"C\""));
	/* As in Chrome's JSON, a counter is its process's unless it has an id. */
	if (record->is_counter && record->task)
		tc_key_int(out, ID, record->task->tid);
	key_text(out, FLAGS, record->flags);
	if (record->body.size && tc_key(out, BODY))
		tc_put_padded_string(&out->buf, record->body);
	if (record->args.size && tc_key(out, ARGS)) {
		const size_t start = out->buf.size;

		tc_put(&out->buf, record->args);
		tc_enclose(&out->buf, start);
	}
}

void write_record(struct trace *trace, const struct record *record)
{
	struct tc_output *const out = &trace->tool->out;
	const bool is_event = record->kind == EVENT_RECORD;
	const int64_t now = is_event ? record->start.ts : record->end.ts;

	if (!(is_event ? trace->wants_events : trace->wants_spans))
		return;
	if (!record->is_unfinished)
		tc_note_event(record->task ? 0 : record->pid, record->task ? record->task->tid : 0,
			      record->name, (uint64_t)record->start.ts, now);
	tc_begin(trace->tool);
	if (record->kind != SPAN)
		tc_key_json(out, KIND, is_event ? TC_STR("\"event\"") : TC_STR("\"async\""));
	tc_key_string(out, NAME, record->name);
	key_text(out, CAT, record->cat);
	tc_key_time(out, TS, record->start.ts);
	if (!is_event)
		tc_key_time(out, DUR, record->end.ts - record->start.ts);
	if (record->task)
		key_task(trace, record->task, now);
	else
		key_process(trace, record->pid, now);
	key_id(out, CPU, record->cpu);
	if (record->kind == SPAN && tc_keeps(out, TS) && tc_keeps(out, DUR))
		tc_put_orders(&out->buf, record->start, record->end);
	key_details(out, record);
	tc_key_json(out, SOURCE, tc_file_source(trace->tool->in));
	tc_end(trace->tool);
}

void write_sample(struct trace *trace, struct task *task, int64_t ts, int64_t cpu,
		  struct tc_str stack, struct tc_str event)
{
	struct tc_output *const out = &trace->tool->out;

	tc_note_event(0, task->tid, event, (uint64_t)cpu, ts);
	tc_begin(trace->tool);
	tc_key_json(out, KIND, TC_STR("\"sample\""));
	tc_key_json(out, STACK, stack);
	tc_key_int(out, VALUE, 1);
	tc_key_json(out, UNIT, TC_STR("\"samples\""));
	key_text(out, EVENT, event);
	key_task(trace, task, ts);
	key_id(out, CPU, cpu);
	tc_key_time(out, TS, ts);
	tc_key_json(out, SOURCE, tc_file_source(trace->tool->in));
	tc_end(trace->tool);
}
