/* A task that sleeps waits for the one that wakes it, and then for a CPU. */
#include "threads.h"

struct task {
	int64_t trace, tid, pid;
	word comm;
	uint32_t strand;
	struct tc_interval time; /* of its stints and of its waking others */
	int64_t known_until, spans_start;
	bool has_spans, has_origin;
};

/* A task's birth is a stint of no length, in the state TC_UNSEEN. */
struct stint {
	struct tc_interval time;
	int64_t woken;
	uint32_t task, waker; /* the second may be TC_NONE */
	uint32_t item;
	enum tc_state state;
};

struct scheduling {
	struct tc_scheduler scheduler;
	TC_MAP(struct task)
	tasks; /* by trace and tid, whether they have states or only wake others */
	struct tape stints;
	int64_t start; /* of the first stint */
	int64_t *ends; /* by trace: the time of its last event */
	size_t end_count, end_capacity;
};

static uint32_t see_task(struct scheduling *k, uint32_t trace, int64_t tid, struct tc_interval time)
{
	const int64_t key[] = { trace, tid };
	struct task *const task = TC_MAP_AT(&k->tasks, TC_BYTES(key));

	if (k->tasks.is_new)
		*task = (struct task){ trace, tid, TC_UNTRACED, .time = NO_TIME,
				       .known_until = INT64_MIN };
	widen(&task->time, time);
	k->start = TC_MIN(k->start, time.start);
	return k->tasks.latest;
}

static uint32_t see_waker(struct scheduling *k, uint32_t trace, int64_t tid, int64_t time)
{
	return see_task(k, trace, tid, (struct tc_interval){ time, time });
}

static enum state state_of(const struct tc_stint *stint, bool has_waker)
{
	if (stint->state == TC_RUNNING)
		return COMPUTING;
	if (stint->state == TC_RUNNABLE || has_waker)
		return RUNNABLE;
	return stint->state == TC_SLEEPING ? SLEEP : stint->is_io ? IO : UNKNOWN;
}

/* Whatever wakes a task that is blocked in the kernel only reports that a device is done. */
static void keep_stint(void *context, const struct tc_task *from, const struct tc_stint *stint)
{
	struct threads *const s = context;
	struct scheduling *const k = s->scheduling;
	const struct tc_wake *const wake = &stint->wake;
	const bool has_waker = stint->state == TC_SLEEPING && wake->waker_tid != TC_UNTRACED &&
			       wake->is_sure && wake->waker_tid != from->tid &&
			       wake->ts <= stint->end;
	const struct item item = { word_of(s->graph, stint->caller),
				   .state = (uint16_t)state_of(stint, has_waker), .mark = GOES_ON };
	struct stint kept = { { stint->start, stint->end }, wake->ts, .state = stint->state };

	if (stint->end <= stint->start)
		return;
	kept.item = item_of(s->graph, item);
	kept.waker = has_waker ? see_waker(k, from->trace, wake->waker_tid, wake->ts) : TC_NONE;
	kept.task = see_task(k, from->trace, from->tid, kept.time);
	struct task *const task = &k->tasks.values[kept.task];

	task->pid = from->pid == TC_UNTRACED ? task->pid : from->pid;
	task->comm = word_of(s->graph, tc_content(&from->comm));
	*(struct stint *)tape_add(&k->stints) = kept;
}

void start_scheduling(struct threads *s)
{
	struct scheduling *const k = s->scheduling = tc_zeroed(1, sizeof(*k));

	k->scheduler.tasks = (struct tc_tasks){ .on_stint = keep_stint, .context = s };
	k->start = INT64_MAX;
	k->stints = new_tape(s, sizeof(struct stint));
	tc_start_scheduler(&k->scheduler, s->graph->tool);
}

uint32_t trace_of(struct threads *s, const struct tc_record *record)
{
	return tc_trace_of(&s->scheduling->scheduler, record);
}

/* No interrupt starts a task, so the event's own task is the parent. */
static void keep_birth(struct threads *s, const struct tc_record *record, uint32_t trace,
		       int64_t time)
{
	struct scheduling *const k = s->scheduling;
	const int64_t parent = tc_id_of(record, k->scheduler.tid);
	const int64_t child = tc_id_of(record, k->scheduler.woken_pid);
	struct stint birth = { { time, time }, time, .state = TC_UNSEEN };

	if (parent <= 0 || child <= 0)
		return;
	birth.item = item_of(s->graph, (struct item){ .state = RUNNABLE });
	birth.waker = see_waker(k, trace, parent, birth.woken);
	birth.task = see_task(k, trace, child, birth.time);
	*(struct stint *)tape_add(&k->stints) = birth;
}

void take_event(struct threads *s, const struct tc_record *record)
{
	struct scheduling *const k = s->scheduling;
	int64_t time;

	if (tc_starts(FIELD(NAME), TC_STR("\"sched_")) &&
	    tc_to_time(tc_get(record, TC_TS), &time) && fits_run(s->graph, time)) {
		const uint32_t trace = tc_trace_of(&k->scheduler, record);

		TC_GROW(k->ends, k->end_capacity, trace + (size_t)1);
		while (k->end_count <= trace)
			k->ends[k->end_count++] = INT64_MIN;
		k->ends[trace] = TC_MAX(k->ends[trace], time);
		if (TC_IS(FIELD(NAME), "\"sched_wakeup_new\""))
			keep_birth(s, record, trace, time);
	}
	tc_schedule(&k->scheduler, record);
}

bool end_scheduling(struct threads *s)
{
	struct scheduling *const k = s->scheduling;

	TC_MAP_FOR (task, &k->scheduler.tasks.all)
		if (task->trace < k->end_count)
			tc_cut_off(&k->scheduler.tasks, task, k->ends[task->trace]);
	return k->scheduler.switches && k->stints.count;
}

static void share_strands(struct threads *s)
{
	struct scheduling *const k = s->scheduling;

	FOR_THREADS (thread, s) {
		const int64_t key[] = { thread->trace, thread->tid };
		struct task *const task = TC_MAP_FIND(&k->tasks, TC_BYTES(key));

		if (task && thread->strand && !task->strand) {
			task->strand = thread->strand;
			task->has_spans = true;
			task->spans_start = life_of(s, thread).start;
			if (!thread->name)
				s->graph->programs[s->graph->strands[task->strand].program]
					.command = task->comm;
		}
	}
}

static void start_task(struct threads *s, struct task *task)
{
	struct graph *const g = s->graph;

	s->scratch.size = 0;
	tc_put(&s->scratch, tc_interned(&s->scheduling->scheduler.traces, (uint32_t)task->trace));
	tc_put_id(&s->scratch, TC_STR(",\"pid\":"), task->pid);
	tc_put_id(&s->scratch, TC_STR(",\"tid\":"), task->tid);
	task->strand = add_strand(
		g, (struct strand){
			   word_of(g, tc_content(&s->scratch)),
			   add_program(g, (struct program){ task->comm, .command = task->comm }),
			   false });
}

/* Of the time before a waker is first seen, all that is known is what its sleeper did. */
static void add_origin(struct threads *s, struct task *waker, const struct task *sleeper,
		       int64_t asleep)
{
	struct graph *const g = s->graph;
	const int64_t seen = waker->has_spans ? TC_MIN(waker->spans_start, waker->time.start) :
						waker->time.start;

	if (waker->has_origin || seen < asleep)
		return;
	const struct wait wait = { { s->scheduling->start, seen },
				   channel_for(s, WOKEN, waker->strand, 1),
				   item_of(g, (struct item){ .state = UNKNOWN, .mark = GOES_ON }),
				   ANY_DELAY,
				   .level = FOR_SCHEDULER };

	waker->has_origin = true;
	add_signal(g, sleeper->strand, asleep, wait.channel);
	add_wait(g, waker->strand, wait);
}

static void add_stint(struct threads *s, struct task *task, struct stint stint)
{
	struct graph *const g = s->graph;
	struct wait wait = { { TC_MAX(stint.time.start, task->known_until), stint.time.end },
			     .item = stint.item,
			     .patience = ANY_DELAY,
			     .level = FOR_SCHEDULER };

	if (stint.state == TC_UNSEEN) {
		wait.time.start = TC_MAX(s->scheduling->start, task->known_until);
		task->has_origin = true;
	}
	task->known_until = TC_MAX(task->known_until, stint.time.end);
	if (stint.waker != TC_NONE) {
		struct task *const waker = &s->scheduling->tasks.values[stint.waker];

		wait.channel = channel_for(s, WOKEN, task->strand, 0);
		add_signal(g, waker->strand, stint.woken, wait.channel);
		if (stint.state == TC_SLEEPING)
			add_origin(s, waker, task, wait.time.start);
	}
	if (stint.state != TC_RUNNING) {
		add_wait(g, task->strand, wait);
	} else if (wait.time.start < wait.time.end && !task->has_spans) {
		add_work(g, task->strand, wait.time.start, stint.item);
		add_work(g, task->strand, wait.time.end,
			 item_of(g, (struct item){ .state = UNKNOWN }));
	}
}

uint32_t add_tasks(struct threads *s)
{
	struct graph *const g = s->graph;
	struct scheduling *const k = s->scheduling;
	const struct range all = { 0, k->stints.count };
	int64_t latest = INT64_MIN;
	uint32_t last = 0;

	share_strands(s);
	TC_MAP_FOR (task, &k->tasks) {
		const struct item first = { .state = task->has_spans ? COMPUTING : UNKNOWN };

		if (!task->strand)
			start_task(s, task);
		if (!task->has_spans || task->time.start < task->spans_start)
			add_work(g, task->strand, task->time.start, item_of(g, first));
	}
	FOR_RANGE (struct stint, stint, &k->stints, all) {
		add_stint(s, &k->tasks.values[stint.task], stint);
		if (stint.state == TC_RUNNING && stint.time.end > latest) {
			latest = stint.time.end;
			last = k->tasks.values[stint.task].strand;
		}
	}
	return last;
}

void free_scheduling(struct threads *s)
{
	struct scheduling *const k = s->scheduling;

	tc_scheduler_free(&k->scheduler);
	TC_MAP_FREE(&k->tasks);
	tape_free(&k->stints);
	tc_free(k->ends);
	tc_free(k);
}
