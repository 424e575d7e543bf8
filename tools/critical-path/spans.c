/* Nests each thread's spans, and flattens them: at any time a thread is at its innermost one. */
#include "threads.h"

#include "groupby/lib/family.h"
#include "parsers/lib/calls.h"

/* A step runs this often at least, and takes this share of its thread's traced time. */
#define FEWEST_STEPS 3
#define LEAST_STEP_SHARE 0.25

struct function {
	word name, cat;
	uint32_t family;
	enum tc_span_role role;
};

/* What is kept of a span while it is nested. */
struct span {
	uint32_t function;
	word file, op, error;
	int32_t to, from;
};

struct open_span {
	int64_t end;
	uint32_t item, frame;
	bool waits_for_ranks, is_loading; /* it does, or one around it */
};

struct flattening {
	TC_MAP(struct function) functions; /* by name and cat */
	struct tc_intern families;

	/* Of the current thread. */
	struct thread *thread;
	struct open_span *open; /* by depth plus 1; the first stands for the thread */
	size_t depth, open_capacity;
	int64_t now;
	TC_MAP(struct loop) loops; /* by family and depth */
};

/* ProfilerStep#7 and ProfilerStep#8 are one loop. */
static uint32_t family_of(struct threads *s, struct tc_str name)
{
	s->scratch.size = 0;
	tc_put_family(&s->scratch, name);
	return tc_intern(&s->flattening->families, tc_content(&s->scratch)) + 1;
}

static uint32_t function_of(struct threads *s, const struct tc_record *record)
{
	struct flattening *const f = s->flattening;
	const word key[] = { word_of(s->graph, FIELD(NAME)), word_of(s->graph, FIELD(CAT)) };
	struct function *const function = TC_MAP_AT(&f->functions, TC_BYTES(key));

	if (f->functions.is_new)
		*function = (struct function){ key[0], key[1], family_of(s, FIELD(NAME)),
					       tc_role_of(tc_unquoted(FIELD(NAME)),
							  tc_unquoted(FIELD(CAT))) };
	return f->functions.latest;
}

static void start_thread(struct threads *s, const struct tc_record *record, uint32_t number,
			 uint32_t host)
{
	const struct tc_threads *const ids = &s->nest.threads;

	s->scratch.size = 0;
	tc_put_process(&s->scratch, ids, number);
	struct process *const process = TC_MAP_AT(&s->processes, tc_content(&s->scratch));

	if (s->processes.is_new)
		*process = (struct process){ NO_TIME, number_or(FIELD(PID), -1), -1, NULL };
	TC_GROW(s->all, s->capacity, number + (size_t)1);
	s->all[number] =
		(struct thread){ s->processes.latest,
				 host,
				 .rank_number = ANY_RANK,
				 .trace = trace_of(s, record),
				 .tid = number_or(FIELD(TID), -1),
				 .time = NO_TIME,
				 .is_main = tc_equal(tc_thread_value(ids, number, TC_PID),
						     tc_thread_value(ids, number, TC_TID)) };
}

static void see_thread(struct threads *s, const struct tc_record *record, struct tc_interval time,
		       uint32_t host)
{
	const uint32_t known = s->nest.threads.keys.count;
	const uint32_t number = tc_thread_of(&s->nest.threads, record);

	if (number == known)
		start_thread(s, record, number, host);
	struct thread *const thread = &s->all[number];
	struct process *const process = &s->processes.values[thread->process];

	widen(&thread->time, time);
	widen(&process->time, time);
	process->ppid = number_or(FIELD(PPID), process->ppid);
	if (!thread->rank) {
		thread->rank = word_of(s->graph, FIELD(RANK));
		thread->rank_number = number_or(FIELD(RANK), ANY_RANK);
	}
	if (!thread->name)
		thread->name = word_of(s->graph, FIELD(PROCESS));
}

void take_span(struct threads *s, const struct tc_record *record, struct tc_interval time,
	       uint32_t host)
{
	struct graph *const g = s->graph;
	const struct span span = { function_of(s, record),
				   file_word(g, FIELD(FILE_NAME)),
				   word_of(g, FIELD(OP)),
				   word_of(g, FIELD(ERROR)),
				   (int32_t)number_or(FIELD(TO_RANK), ANY_RANK),
				   (int32_t)number_or(FIELD(FROM_RANK), ANY_RANK) };

	see_thread(s, record, time, host);
	tc_nest_see(&s->nest, record);
	tc_put(tc_nest_payload(&s->nest), TC_BYTES(span));
	tc_nest_add(&s->nest, record, tc_origin_of(&s->nest, record), time);
}

static void add_turn(struct threads *s, int64_t time, size_t depth, uint32_t family)
{
	struct flattening *const f = s->flattening;

	time = TC_MAX(time, f->now);
	if (f->depth)
		f->thread->busy += time - f->now;
	f->now = time;
	f->depth = depth;
	*(struct turn *)tape_add(&s->turns) =
		(struct turn){ time, f->open[depth].item, family, depth };
}

static void close_spans(struct threads *s, size_t depth, int64_t latest)
{
	for (const struct flattening *const f = s->flattening; f->depth > depth;)
		add_turn(s, TC_MIN(f->open[f->depth].end, latest), f->depth - 1, 0);
}

/* The outermost loop that takes much of the time. */
static struct loop step_of(const struct flattening *f)
{
	struct loop step = { 0 };

	TC_MAP_FOR (loop, &f->loops)
		if (loop->count >= FEWEST_STEPS &&
		    loop->time >= LEAST_STEP_SHARE * (double)f->thread->busy &&
		    (!step.count || loop->depth < step.depth ||
		     (loop->depth == step.depth && loop->time > step.time)))
			step = *loop;
	return step;
}

static void end_thread(void *context)
{
	struct threads *const s = context;
	struct flattening *const f = s->flattening;

	if (!f->thread)
		return;
	close_spans(s, 0, INT64_MAX);
	f->thread->turns.end = s->turns.count;
	f->thread->errands.end = s->errands.count;
	f->thread->step = step_of(f);
	TC_MAP_FREE(&f->loops);
}

static void enter_thread(struct threads *s, struct thread *thread)
{
	struct flattening *const f = s->flattening;

	end_thread(s);
	f->thread = thread;
	f->now = thread->time.start;
	thread->turns.first = s->turns.count;
	thread->errands.first = s->errands.count;
}

/* To read or write a pipe or a socket is to wait, and no I/O. */
static enum state state_of(const struct graph *g, const struct span *span, enum tc_span_role role)
{
	const bool is_channel = span->file && tc_is_channel(tc_unquoted(text_of(g, span->file)));
	const char *const name = is_channel ? tc_state_of(role ? role : TC_ROLE_WAIT, TC_STR("")) :
					      tc_state_of(role, tc_unquoted(text_of(g, span->op)));
	enum state state = 0;

	while (state < UNKNOWN && strcmp(state_names[state], name) != 0)
		state++;
	return state;
}

static void note_errand(struct threads *s, struct open_span *open, struct errand errand)
{
	struct thread *const thread = s->flattening->thread;
	bool *const is_within = tc_waits_for_ranks(errand.role) ? &open->waits_for_ranks :
				errand.role == TC_ROLE_FETCH || errand.role == TC_ROLE_LOAD ?
								  &open->is_loading :
								  NULL;

	if (!is_within || *is_within)
		return;
	*is_within = true;
	thread->collectives += errand.role == TC_ROLE_COLLECTIVE;
	thread->messages += tc_waits_for_ranks(errand.role) && errand.role != TC_ROLE_COLLECTIVE;
	thread->fetches += errand.role == TC_ROLE_FETCH;
	thread->loads += errand.role == TC_ROLE_LOAD;
	*(struct errand *)tape_add(&s->errands) = errand;
}

static void count_loop(struct flattening *f, uint32_t family, struct tc_interval time)
{
	const uint32_t key[] = { family, (uint32_t)f->depth };
	struct loop *const loop = TC_MAP_AT(&f->loops, TC_BYTES(key));

	*loop = (struct loop){ key[0], key[1], loop->count + 1,
			       loop->time + (double)tc_length(time) };
}

static void visit(void *context, const struct tc_nested *nested)
{
	struct threads *const s = context;
	struct graph *const g = s->graph;
	struct flattening *const f = s->flattening;
	struct span span;

	memcpy(&span, nested->payload.at, sizeof(span));
	const struct function *const function = &f->functions.values[span.function];

	if (f->thread != &s->all[nested->thread])
		enter_thread(s, &s->all[nested->thread]);
	if (!tc_length(nested->time) && !function->role)
		return;
	close_spans(s, nested->depth, nested->time.start);
	TC_GROW(f->open, f->open_capacity, f->depth + 2);
	struct open_span *const open = &f->open[f->depth + 1];

	*open = open[-1];
	open->end = nested->time.end;
	open->item =
		item_of(g, (struct item){ function->name, function->cat, span.file, .op = span.op,
					  .error = span.error, .caller = open->frame,
					  .state = (uint16_t)state_of(g, &span, function->role) });
	open->frame = frame_of(g, open->frame, function->name);
	note_errand(
		s, open,
		(struct errand){ nested->time, open->item, function->role, span.to, span.from });
	add_turn(s, nested->time.start, f->depth + 1, function->family);
	if (!function->role && !span.op)
		count_loop(f, function->family, nested->time);
}

void start_spans(struct threads *s)
{
	struct flattening *const f = s->flattening = tc_zeroed(1, sizeof(*f));

	s->turns = new_tape(s, sizeof(struct turn));
	s->errands = new_tape(s, sizeof(struct errand));
	tc_nest_init(&s->nest, s->graph->tool,
		     &(struct tc_nest_settings){ (int64_t)s->graph->memory, .visit = visit,
						 .end_part = end_thread, .context = s });
	TC_GROW(f->open, f->open_capacity, 1);
	f->open[0].item = item_of(s->graph, (struct item){ .state = COMPUTING });
}

void flatten_spans(struct threads *s)
{
	tc_nest_finish(&s->nest);
	tc_store_clear(&s->nest.store);
}

void free_spans(struct threads *s)
{
	struct flattening *const f = s->flattening;

	TC_MAP_FREE(&f->functions);
	TC_MAP_FREE(&f->loops);
	tc_intern_free(&f->families);
	tc_free(f->open);
	tc_free(f);
	tc_nest_free(&s->nest);
	tape_free(&s->turns);
	tape_free(&s->errands);
	TC_MAP_FREE(&s->processes);
	tc_free(s->all);
}
