/* The threads of any trace but strace's: which of them end the run, and how long that is. */
#include "threads.h"

#include "source.h"

static const char *const field_names[] = { THREAD_FIELDS(TC_AS_NAME) };

struct tape new_tape(const struct threads *s, size_t element_size)
{
	return (struct tape){ s->graph->tool, s->graph->memory / 4, element_size, .count = 0 };
}

bool copy_from(struct tape *tape, uint64_t index, void *element)
{
	const void *const found = tape_at(tape, index);

	if (found)
		memcpy(element, found, tape->element_size);
	return found;
}

int64_t number_or(struct tc_str json, int64_t fallback)
{
	int64_t number;

	return json.size && tc_to_int(json, &number) && number >= 0 ? number : fallback;
}

uint32_t channel_for(struct threads *s, enum edge edge, int64_t first, int64_t second)
{
	const int64_t key[] = { edge, first, second };

	return channel_of(s->graph, TC_BYTES(key));
}

word members_of(struct threads *s, const struct tc_record *record, const enum thread_field *fields,
		size_t count)
{
	s->scratch.size = 0;
	for (size_t i = 0; i < count; i++) {
		if (!FIELD(fields[i]).size)
			continue;
		tc_put_key(&s->scratch, field_names[fields[i]]);
		tc_put(&s->scratch, FIELD(fields[i]));
	}
	return word_of(s->graph, tc_content(&s->scratch));
}

static void start(void *state, struct graph *g)
{
	struct threads *const s = state;

	s->graph = g;
	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		s->fields[i] = tc_want(g->tool, field_names[i]);
	s->meetings = new_tape(s, sizeof(struct meeting));
	s->summed = NO_TIME;
	start_spans(s);
	start_scheduling(s);
}

static uint32_t stretch_run(struct threads *s, const struct tc_record *record,
			    struct tc_interval time)
{
	struct host *const host = TC_MAP_AT(&s->hosts, FIELD(FIELD(HOST).size ? HOST : SOURCE));

	if (s->hosts.is_new)
		host->time = NO_TIME;
	widen(&host->time, time);
	return s->hosts.latest;
}

static bool take(void *state, const struct tc_record *record)
{
	struct threads *const s = state;
	struct graph *const g = s->graph;
	const enum tc_kind kind = tc_kind_of(record);
	const bool is_gpu_state = kind == TC_ASYNC && TC_IS(FIELD(CAT), "\"gpu-state\"");
	const bool stretches = (kind == TC_AGGREGATE || (kind == TC_ASYNC && FIELD(TRACK).size)) &&
			       tc_has(record, TC_TS) && tc_has(record, TC_DUR);
	struct tc_interval time;

	if (kind == TC_EVENT)
		take_event(s, record);
	if (!(kind == TC_SPAN || is_gpu_state || stretches) ||
	    !tc_need_interval(g->tool, record, &time.start, &time.end) ||
	    !fits_run(g, time.start) || !fits_run(g, time.end))
		return true;
	if (kind == TC_AGGREGATE) {
		widen(&s->summed, time);
		return true;
	}
	const uint32_t host = stretch_run(s, record, time);

	if (is_gpu_state)
		take_gpu_state(s, record, time);
	else if (FIELD(STREAM).size)
		s->has_activities = true;
	else if (kind == TC_SPAN)
		take_span(s, record, time, host);
	return true;
}

/* An aggregate's start is that of a tracer's interval, which may begin before the run does. */
static struct tc_interval whole_run(struct threads *s)
{
	struct tc_interval run = s->hosts.keys.count ? NO_TIME : s->summed;

	TC_MAP_FOR (host, &s->hosts) {
		struct clock clock = clock_of(s, host->shifts);

		widen(&run, aligned(&clock, host->time));
	}
	return run;
}

static void choose_leads(struct threads *s)
{
	FOR_THREADS (thread, s) {
		struct process *const process = &s->processes.values[thread->process];
		const struct thread *const lead = process->lead;

		if (thread->busy && (!lead || thread->is_main > lead->is_main ||
				     (!lead->is_main && thread->busy > lead->busy)))
			process->lead = thread;
	}
}

struct tc_interval life_of(struct threads *s, const struct thread *thread)
{
	const struct process *const process = &s->processes.values[thread->process];
	struct clock clock = clock_of(s, thread->shifts);

	return aligned(&clock, process->lead == thread ? process->time : thread->time);
}

/* Gives the lead of the process that ends last, or NULL. A job also lasts as long as any rank. */
static struct thread *choose_ends(struct threads *s)
{
	struct thread *last = NULL;
	int64_t end = INT64_MIN;

	TC_MAP_FOR (process, &s->processes) {
		struct thread *const lead = process->lead;

		if (!lead || lead->consumer)
			continue;
		lead->ends_run = lead->rank || lead->team || lead->messages;
		if (life_of(s, lead).end >= end) {
			end = life_of(s, lead).end;
			last = lead;
		}
	}
	if (last)
		last->ends_run = true;
	return last;
}

/* A rank's process is named for its rank, which is no command. */
static void make_strand(struct threads *s, struct thread *thread)
{
	struct graph *const g = s->graph;
	const word name = thread->rank ? 0 : thread->name;

	s->scratch.size = 0;
	tc_put_thread(&s->scratch, &s->nest.threads, (uint32_t)(thread - s->all));
	if (thread->rank) {
		tc_put_key(&s->scratch, field_names[RANK]);
		tc_put(&s->scratch, text_of(g, thread->rank));
	}
	thread->strand = add_strand(
		g, (struct strand){ word_of(g, tc_content(&s->scratch)),
				    add_program(g, (struct program){ name, .command = name }),
				    thread->ends_run });
}

static void add_turns(struct threads *s, const struct thread *thread)
{
	struct graph *const g = s->graph;
	const struct tc_interval life = life_of(s, thread);
	struct clock clock = clock_of(s, thread->shifts);
	int64_t now = life.start;

	add_work(g, thread->strand, now, item_of(g, (struct item){ .state = COMPUTING }));
	FOR_RANGE (struct turn, turn, &s->turns, thread->turns) {
		const int64_t time = read_clock(&clock, turn.time);

		now = TC_MAX(now, time);
		add_work(g, thread->strand, now, turn.item);
	}
	add_work(g, thread->strand, TC_MAX(now, life.end),
		 item_of(g, (struct item){ .state = UNKNOWN }));
}

static void add_threads(struct threads *s, bool is_scheduled)
{
	FOR_THREADS (thread, s)
		if (thread->ends_run || thread->team || thread->messages || thread->consumer ||
		    thread->has_workers || (is_scheduled && thread->busy))
			make_strand(s, thread);
	FOR_THREADS (thread, s) {
		if (!thread->strand)
			continue;
		add_turns(s, thread);
		add_rank_edges(s, thread);
		add_loader_edges(s, thread);
	}
}

/* Only the strand that ends the run accounts for all of it. */
static void end_run(struct graph *g, uint32_t strand, struct tc_interval run)
{
	const uint32_t unknown = item_of(g, (struct item){ .state = UNKNOWN });
	const uint32_t bystander = add_strand(g, (struct strand){ 0 });

	strand = strand ? strand : bystander;
	g->strands[strand].ends_run = true;
	if (run.start <= run.end) {
		add_work(g, bystander, run.start, unknown);
		add_work(g, bystander, run.end, unknown);
	}
	add_work(g, strand, g->time.end, unknown);
}

static void add_run(struct threads *s)
{
	struct graph *const g = s->graph;
	const bool is_scheduled = end_scheduling(s);

	if (s->devices) {
		add_devices(s, whole_run(s));
		return;
	}
	if (s->has_activities)
		tc_warn(g->tool,
			"this path is the host's alone; put tc-gpu --all before it to follow the GPUs");
	flatten_spans(s);
	if (!tc_ok(g->tool) ||
	    !(s->hosts.keys.count || is_scheduled || s->summed.start <= s->summed.end))
		return;
	choose_leads(s);
	form_teams(s);
	find_consumers(s);
	const struct thread *const last = choose_ends(s);

	add_threads(s, is_scheduled);
	const uint32_t last_to_run = is_scheduled ? add_tasks(s) : 0;

	end_run(g, last ? last->strand : last_to_run, whole_run(s));
}

static void finish(void *state)
{
	struct threads *const s = state;

	if (tc_ok(s->graph->tool))
		add_run(s);
	free_spans(s);
	free_scheduling(s);
	free_devices(s);
	tape_free(&s->meetings);
	tape_free(&s->shifts);
	TC_MAP_FREE(&s->hosts);
	tc_buf_free(&s->scratch);
}

const struct source threads_source = { sizeof(struct threads), start, take, finish, false };
