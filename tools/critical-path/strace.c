/* strace's threads and programs: their starts, their calls, and their ends. */
#include "strace.h"

#include "source.h"

/* Computing goes to the file that was read before it, if it is long, or follows the read closely.
 */
#define LONG_GAP (5 * MILLISECOND)
#define SHORT_GAP (20 * MICROSECOND)
#define CALLS_TO_CLOSE 3
/* A program that lives this long is something that a loop of sleeps may be waiting for. */
#define LONG_LIFE (100 * MILLISECOND)
/* Processes that go on for up to this many times as long as the run were only left behind. */
#define MOST_LEFTOVER 3
#define TICK (10 * MILLISECOND)
#define LONGEST_CPU_TIME (INT64_C(1) << 45) /* in microseconds: a year */
#define LEAST_COST_SAMPLES 8

static const char *const field_names[] = { STRACE_FIELDS(TC_AS_NAME) };

static void start(void *state, struct graph *g)
{
	struct strace *const s = state;

	s->graph = g;
	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		s->fields[i] = tc_want(g->tool, field_names[i]);
	s->cat = word_of(g, TC_STR("\"syscall\""));
	s->sleep_program = word_of(g, TC_STR("\"sleep\""));
	s->search = item_of(
		g, (struct item){ .error = word_of(g, TC_STR("\"ENOENT\"")), .state = COMPUTING });
	s->last_end = s->first_process_end = INT64_MIN;
}

/* The live thread with that id in the same log, or NULL. */
static struct thread *relative(const struct strace *s, const struct thread *thread, int64_t tid)
{
	const int64_t key[] = { thread->run, tid };
	struct thread *const found = TC_MAP_FIND(&s->threads, TC_BYTES(key));

	return found && found != thread && found->strand ? found : NULL;
}

static uint32_t program_of(const struct strace *s, const struct thread *thread)
{
	return thread ? s->graph->strands[thread->strand].program : 0;
}

static word ids_of(struct strace *s, const struct tc_record *record)
{
	static const size_t ids[] = { PID, TID, RANK, SOURCE };

	s->scratch.size = 0;
	for (size_t i = 0; i < TC_COUNT(ids); i++) {
		if (!FIELD(ids[i]).size)
			continue;
		tc_put_key(&s->scratch, field_names[ids[i]]);
		tc_put(&s->scratch, FIELD(ids[i]));
	}
	return word_of(s->graph, tc_content(&s->scratch));
}

/* In a PID namespace a clone returns another id, and then the parent's latest fork stands in. */
static void start_thread(struct strace *s, struct thread *thread, const struct tc_record *record,
			 int64_t time)
{
	struct graph *const g = s->graph;
	const struct thread *const leader = relative(s, thread, thread->pid);
	const uint32_t parent = program_of(s, relative(s, thread, thread->ppid));
	const word name = word_of(g, FIELD(PROCESS));
	const uint32_t program =
		leader ? program_of(s, leader) :
			 add_program(g, (struct program){
						name, parent ? g->programs[parent].command : name,
						parent, .life = { time, time } });
	const uint32_t birth = edge_channel(s, thread, BIRTH, thread->tid);
	const uint32_t any_fork =
		edge_channel(s, thread, ANY_FORK, leader ? thread->pid : thread->ppid);

	thread->strand = add_strand(g, (struct strand){ ids_of(s, record), program,
							.ends_run = !leader && thread->ppid < 0 });
	thread->gap = item_of(g, (struct item){ .state = COMPUTING });
	thread->busy_until = thread->woken = time;
	thread->waited_until = thread->polled_until = INT64_MIN;
	g->channels.values[birth].standby = any_fork;
	add_cause(g, thread->strand,
		  (struct wait){ .time.end = time,
				 .channel = birth,
				 .item = thread->gap,
				 .patience = ANY_DELAY });
}

static struct thread *thread_of(struct strace *s, const struct tc_record *record, int64_t time)
{
	const int64_t key[] = { word_in(s, record, FIELD(RANK).size ? RANK : SOURCE),
				number_in(s, record, TID) };
	struct thread *thread = s->latest;

	if (!thread || thread->run != key[0] || thread->tid != key[1])
		thread = s->latest = TC_MAP_AT(&s->threads, TC_BYTES(key));
	if (!thread->strand) {
		*thread = (struct thread){ .run = (word)key[0],
					   .tid = key[1],
					   .pid = number_in(s, record, PID),
					   .ppid = number_in(s, record, PPID) };
		thread->pid = thread->pid < 0 ? thread->tid : thread->pid;
		start_thread(s, thread, record, time);
	}
	return thread;
}

static void end_strand(struct strace *s, struct thread *thread)
{
	end_stretch(s->graph, thread->strand, &thread->stretch);
	add_work(s->graph, thread->strand, thread->busy_until, 0);
}

/*
 * A fork that execs was only that program's start. After an earlier exec, or after children of its
 * own, a new program begins.
 */
static void follow_exec(struct strace *s, struct thread *thread, const struct call *call)
{
	struct graph *const g = s->graph;
	const struct strand old = g->strands[thread->strand];
	struct program *const program = &g->programs[old.program];

	if (!program->has_exec && !thread->has_reaped) {
		program->name = program->command = call->command;
		program->has_exec = true;
		return;
	}
	const uint32_t birth = edge_channel(s, thread, BIRTH, thread->tid);
	const int64_t time = call->time.end;

	end_naps(s, thread);
	/* The signal must come first, even if the call seems to take no time. */
	add_signal(g, thread->strand, TC_MIN(call->time.start, time - 1), birth);
	end_strand(s, thread);
	g->strands[thread->strand].ends_run = false;
	thread->strand = add_strand(
		g, (struct strand){ old.ids,
				    add_program(g, (struct program){ call->command, call->command,
								     old.program, true,
								     .replaces_parent = true,
								     .life = { time, time } }),
				    old.ends_run });
	thread->streak.is_open = false;
	add_cause(g, thread->strand,
		  (struct wait){ .time.end = time,
				 .channel = birth,
				 .item = item_of(g, call->item),
				 .patience = ANY_DELAY });
}

static void count_cost(uint32_t *costs, int64_t length)
{
	costs[TC_MIN(length / MICROSECOND, COST_BINS - 1)]++;
}

/* A short gap between two look-ups that fail is part of the search. */
static uint32_t item_of_gap(struct strace *s, struct thread *thread, int64_t gap)
{
	if (gap < LONG_GAP && thread->has_missed)
		return s->search;
	if (gap < LONG_GAP && (gap < SHORT_GAP || thread->calls_since_read > CALLS_TO_CLOSE))
		return thread->gap;
	if (!thread->gap_after_read)
		thread->gap_after_read = item_of(
			s->graph, (struct item){ .file = thread->last_read, .state = COMPUTING });
	return thread->gap_after_read;
}

/* Adds the time since the thread's last call, and gives that at which the next one can start. */
static int64_t close_gap(struct strace *s, struct thread *thread, struct tc_interval next)
{
	struct graph *const g = s->graph;
	struct program *const program = &g->programs[program_of(s, thread)];
	const int64_t gap = next.start - thread->busy_until;

	add_spell(g, thread->strand, &thread->stretch, thread->busy_until,
		  item_of_gap(s, thread, gap));
	program->between_calls += TC_MAX(gap, 0);
	if (thread->was_trivial && gap >= 0)
		count_cost(s->gap_costs, gap);
	next.start = TC_MAX(next.start, thread->busy_until);
	thread->busy_until = TC_MAX(next.end, next.start);
	program->life.end = TC_MAX(program->life.end, thread->busy_until);
	if (thread->busy_until >= s->last_end) {
		s->last_end = thread->busy_until;
		s->last_strand = thread->strand;
	}
	return next.start;
}

/* A script sleeps by starting a program, and makes its tries by starting others. */
static void tell_parent(struct strace *s, struct thread *thread, struct call *call)
{
	struct thread *const parent = relative(s, thread, thread->ppid);

	if (!parent)
		return;
	if (call->role == SLEEPS &&
	    s->graph->programs[program_of(s, thread)].name == s->sleep_program) {
		explain_sleep(parent, &call->item);
		add_nap(s, parent, call->time, call->item);
	} else if (call->role != SLEEPS) {
		parent->tried = thread->tried;
	}
}

static void take_call(struct strace *s, const struct tc_record *record, struct call *call)
{
	struct graph *const g = s->graph;
	struct thread *const thread = thread_of(s, record, call->time.start);
	const bool misses = TC_IS(FIELD(ERROR), "\"ENOENT\"");

	thread->has_missed &= misses;
	call->time.start = close_gap(s, thread, call->time);
	thread->has_missed = misses;
	call->time.end = thread->busy_until;
	read_call(s, record, call);
	g->programs[program_of(s, thread)].calls++;
	thread->was_trivial = call->role == TRIVIAL;
	if (thread->was_trivial)
		count_cost(s->call_costs, tc_length(call->time));
	if (call->item.size_bits && !call->is_channel && TC_IS(FIELD(OP), "\"read\"")) {
		if (thread->last_read != call->item.file)
			thread->gap_after_read = 0;
		thread->last_read = call->item.file;
		thread->calls_since_read = 0;
	} else {
		thread->calls_since_read += thread->calls_since_read <= CALLS_TO_CLOSE;
	}
	follow_edges(s, thread, call);
	if (call->role == SLEEPS || call->role == CONNECTS || TC_IS(call->error, "EEXIST") ||
	    (call->role == LOCKS && call->error.size))
		tell_parent(s, thread, call);
	add_spell(g, thread->strand, &thread->stretch, call->time.start, item_of(g, call->item));
	if (call->command && call->role == EXECUTES)
		follow_exec(s, thread, call);
	else if (call->command)
		g->programs[program_of(s, thread)].command = call->command;
}

static void end_thread(struct strace *s, struct thread *thread)
{
	end_last_naps(s, thread);
	end_strand(s, thread);
	if (s->graph->strands[thread->strand].ends_run)
		s->first_process_end = TC_MAX(s->first_process_end, thread->busy_until);
	thread->last_program = program_of(s, thread);
	thread->strand = 0;
}

static void take_exit(struct strace *s, struct thread *thread, bool is_killed, int64_t time)
{
	const struct program *const program = &s->graph->programs[program_of(s, thread)];

	add_cause(s->graph, thread->strand,
		  (struct wait){ .time.end = time,
				 .item = thread->gap,
				 .patience = 10 * PROMPT,
				 .channel = is_killed ? edge_channel(s, thread, KILL, 0) :
							edge_channel(s, thread, GROUP_EXIT,
								     thread->pid) });
	if (thread->pid == thread->tid) {
		signal_edge(s, thread, time, EXIT, thread->pid);
		signal_edge(s, thread, time, CHILD_EXIT, thread->ppid);
		if (is_killed)
			signal_edge(s, thread, time, ENDING, 0);
		if (tc_length(program->life) >= LONG_LIFE && program->name != s->sleep_program)
			signal_edge(s, thread, time, NEWS, 0);
	}
	end_thread(s, thread);
}

/* The kernel rounds the time down, so a tick is added. */
static void note_cpu_time(struct strace *s, const struct thread *parent,
			  const struct tc_record *record)
{
	const int64_t key[] = { parent->run, number_in(s, record, CHILD) };
	const struct thread *const child = TC_MAP_FIND(&s->threads, TC_BYTES(key));
	const int64_t time = number_in(s, record, CPU_TIME);

	if (child && child->last_program && time >= 0 && time < LONGEST_CPU_TIME)
		s->graph->programs[child->last_program].cpu_time = time * MICROSECOND + TICK;
}

static void take_event(struct strace *s, const struct tc_record *record, int64_t time)
{
	const struct tc_str name = tc_unquoted(FIELD(NAME));
	struct thread *const thread = thread_of(s, record, time);

	thread->was_trivial = thread->has_missed = false;
	note_cpu_time(s, thread, record);
	time = close_gap(s, thread, (struct tc_interval){ time, time });
	if (TC_IS(name, "exited") || TC_IS(name, "killed"))
		take_exit(s, thread, TC_IS(name, "killed"), time);
	else
		follow_delivery(s, thread, name, time);
}

/* A kernel's trace has system calls too, but each with its CPU. */
static bool take(void *state, const struct tc_record *record)
{
	struct strace *const s = state;
	const enum tc_kind kind = tc_kind_of(record);
	const struct tc_str cat = FIELD(CAT);
	struct call call;

	if (FIELD(CPU).size)
		return false;
	if (kind == TC_SPAN && TC_IS(cat, "\"syscall\"")) {
		if (tc_need_interval(s->graph->tool, record, &call.time.start, &call.time.end))
			take_call(s, record, &call);
		return true;
	}
	if (kind != TC_EVENT || !s->threads.keys.count ||
	    !(TC_IS(cat, "\"signal\"") || TC_IS(cat, "\"process\"")))
		return false;
	if (tc_to_time(tc_get(record, TC_TS), &call.time.start))
		take_event(s, record, call.time.start);
	return true;
}

/* The median; 0 if there are too few to tell, or if they are too long to be strace's. */
static int64_t usual_cost(const uint32_t *costs)
{
	uint64_t count = 0, below = 0;
	int64_t bin = 0;

	for (size_t i = 0; i < COST_BINS; i++)
		count += costs[i];
	while (2 * (below += costs[bin]) < count)
		bin++;
	return count < LEAST_COST_SAMPLES || bin == COST_BINS - 1 ? 0 : bin * MICROSECOND;
}

/* The run is over when its first process is, unless that only starts a daemon. */
static void choose_end(struct strace *s)
{
	struct graph *const g = s->graph;
	const tc_wide run = (tc_wide)s->first_process_end - g->time.start;

	if (run > 0 && s->last_end - s->first_process_end <= MOST_LEFTOVER * run)
		g->leftover = s->last_end - s->first_process_end;
	else
		g->strands[s->last_strand].ends_run = true;
}

/* A program comes after the one that it replaces. */
static void find_process_ends(struct graph *g)
{
	for (uint32_t i = g->program_count; --i;) {
		struct program *const program = &g->programs[i];

		program->process_end = TC_MAX(program->process_end, program->life.end);
		if (program->replaces_parent)
			g->programs[program->parent].process_end = program->process_end;
	}
}

static void finish(void *state)
{
	struct strace *const s = state;
	struct graph *const g = s->graph;

	TC_MAP_FOR (thread, &s->threads)
		if (thread->strand)
			end_thread(s, thread);
	find_mutexes(s);
	find_process_ends(g);
	if (s->last_strand)
		choose_end(s);
	g->call_cost = usual_cost(s->call_costs);
	g->gap_cost = usual_cost(s->gap_costs);
	TC_MAP_FREE(&s->threads);
	TC_MAP_FREE(&s->futexes);
	TC_MAP_FREE(&s->flows);
	tc_free(s->named);
	tc_buf_free(&s->scratch);
}

const struct source strace_source = { sizeof(struct strace), start, take, finish, true };
