/* Android's frames, by the causes for which they were late; and what held up each late one. */
#include "frames.h"

#include "topic.h"
#include "waits/lib/drawing.h"

#define FIELDS(X)                                                                                  \
	X(PROCESS, "process", NOT_OF_SPANS)                                                        \
	X(JANK, "args.jank", NOT_OF_SPANS)                                                         \
	X(MARKER, "args.name", NOT_OF_SPANS)                                                       \
	X(UNFINISHED, "unfinished", AS_WORD)
DECLARE_FIELDS(FIELDS);

enum { FRAMES, LATE_FRAMES };

static const struct table_plan tables[] = {
	[FRAMES] = { "frame", { "of", "process", "cause" } },
	[LATE_FRAMES] = { "late-frame",
			  { "of", "process", "cause", "frame", "name", "on", "state" } },
	{ 0 },
};

/* By how the name starts, as newer releases add the frame's number. */
static const char *const slice_names[] = {
	[PREPARES] = "\"Choreographer#doFrame",
	[RENDERS] = "\"DrawFrame",
	[AWAITS_BUFFER] = "\"dequeueBuffer",
};

struct state {
	struct drawing drawing;
	word atrace;
	size_t thread_slices; /* how many of the last doings are the current thread's */
};

static void add_doing(struct drawing *d, struct doing doing)
{
	TC_GROW(d->doings, d->doing_capacity, d->doing_count + 1);
	d->doings[d->doing_count++] = doing;
}

/* What lost its end seems to last as long as the trace. */
static bool is_finished(const struct pass *p, const struct item *item)
{
	return !TC_IS(get_json(p, item, UNFINISHED), "true");
}

static void keep_frame(struct pass *p, struct drawing *d, const struct item *record)
{
	static const char missed[] = "\"app_deadline_missed\"";
	const struct tc_str jank = get_json(p, record, JANK);
	struct frame frame = { .is_apps_fault = jank.size && memmem(jank.at, jank.size, missed,
								    strlen(missed)) };

	if (!is_finished(p, record) || !get_interval(p, record, &frame.time))
		return;
	frame.process = process_of(p, record);
	frame.process_name = get_word(p, record, PROCESS);
	frame.cause = get_word(p, record, JANK);
	add_frame(d, frame);
}

static void keep_state(struct pass *p, struct drawing *d, const struct item *record)
{
	struct tc_interval time;

	if ((FIELD_IS(p, record, NAME, "runnable") || FIELD_IS(p, record, NAME, "blocked") ||
	     FIELD_IS(p, record, NAME, "sleeping")) &&
	    get_interval(p, record, &time) && tc_length(time) >= TC_LEAST_STATE)
		add_doing(d, (struct doing){ process_of(p, record), tid_of(p, record),
					     get_word(p, record, NAME), .is_state = true,
					     .time = time });
}

static bool add_record(struct pass *p, const struct item *record)
{
	struct drawing *const d = &((struct state *)p->state)->drawing;
	int64_t time;

	if (record->kind == TC_EVENT) {
		if (tc_is_vsync(get_json(p, record, MARKER)) && tc_has(record->record, TC_TS) &&
		    tc_need_time(p->tool, record->record, TC_TS, &time))
			add_moment(&d->vsyncs, time);
	} else if (record->kind == TC_ASYNC) {
		if (FIELD_IS(p, record, CAT, "frame") && tc_is_frame(get_json(p, record, NAME)))
			keep_frame(p, d, record);
		else if ((d->vsyncs.count || d->frame_count) && FIELD_IS(p, record, CAT, "sched"))
			keep_state(p, d, record);
	}
	return false;
}

static enum role role_of(struct tc_str name)
{
	for (enum role role = PREPARES; role <= AWAITS_BUFFER; role++)
		if (tc_starts(name, tc_str_of(slice_names[role])))
			return role;
	return NO_ROLE;
}

static void add_slice(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	if ((get_word(p, span, CAT) != s->atrace && !s->drawing.frame_count) ||
	    !is_finished(p, span))
		return;
	add_doing(&s->drawing,
		  (struct doing){ p->thread->process, p->thread->tid, get_word(p, span, NAME),
				  span->depth, role_of(get_json(p, span, NAME)),
				  .time = span->time });
	s->thread_slices++;
}

static bool is_main_thread(const struct pass *p)
{
	const struct tc_str process = text_of(p->dictionary, p->thread->process);
	const struct tc_str tid = text_of(p->dictionary, p->thread->tid);
	const char *const key = memmem(process.at, process.size, "\"pid\":", strlen("\"pid\":"));
	const char *const pid = key ? key + strlen("\"pid\":") : NULL;

	return pid && tid.size && strcspn(pid, ",}") == tid.size && !memcmp(pid, tid.at, tid.size);
}

/* Only the slices of threads that draw are kept. */
static void end_thread(struct pass *p)
{
	struct state *const s = p->state;
	struct drawing *const d = &s->drawing;
	const size_t first = d->doing_count - s->thread_slices;
	bool prepares = d->frame_count && is_main_thread(p), renders = false;

	for (size_t i = first; i < d->doing_count; i++) {
		prepares |= d->doings[i].role == PREPARES;
		renders |= d->doings[i].role == RENDERS;
	}
	if (!prepares && !renders)
		d->doing_count = first;
	for (size_t i = first; i < d->doing_count; i++)
		d->doings[i].on_render_thread = !prepares;
	s->thread_slices = 0;
}

static void add_late_frame(struct pass *p, const struct frame *frame)
{
	const struct doing *const slice = frame->slice;
	const word thread = !slice ? 0 :
				     string_word(p->dictionary, slice->on_render_thread ?
									TC_STR("RenderThread") :
									TC_STR("UI thread"));

	table_add(&p->tables[LATE_FRAMES],
		  KEY(frame->process, frame->process_name, frame->cause,
		      number_word(p->dictionary, frame->time.start),
		      slice ? family_of(p->dictionary, slice->name) : 0, thread,
		      frame->state ? frame->state->name : 0),
		  &(struct entry){
			  .count = 1,
			  .time = tc_length(frame->time),
			  .usual = frame->period,
			  .has_start = true,
			  .start = frame->time.start,
			  .example = { slice ? slice->name : 0, .longest = frame->slice_time } });
}

static void end_part(struct pass *p)
{
	struct drawing *const d = &((struct state *)p->state)->drawing;

	if (!d->frame_count)
		infer_frames(d, p->dictionary);
	blame_frames(d, p->dictionary);
	for (size_t i = 0; i < d->frame_count; i++) {
		const struct frame *const frame = &d->frames[i];

		table_add(&p->tables[FRAMES],
			  KEY(frame->process, frame->process_name, frame->cause),
			  &(struct entry){ .count = 1,
					   .time = tc_length(frame->time),
					   .usual = frame->period,
					   .wall = tc_length(frame->own) });
		if (frame->is_apps_fault)
			add_late_frame(p, frame);
	}
	d->frame_count = d->doing_count = d->vsyncs.count = 0;
}

static void start(struct pass *p)
{
	((struct state *)p->state)->atrace = string_word(p->dictionary, TC_STR("atrace"));
}

static void finish(struct pass *p)
{
	const struct drawing *const d = &((struct state *)p->state)->drawing;

	tc_free(d->frames);
	tc_free(d->doings);
	tc_free(d->vsyncs.at);
}

const struct topic frames_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.start = start,
	.record = add_record,
	.enter = add_slice,
	.end_thread = end_thread,
	.end_part = end_part,
	.finish = finish,
};
