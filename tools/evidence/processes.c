/* Who the processes are: their ranks, names, children and threads. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(RANK, "rank", AS_WORD)                                                                   \
	X(PROCESS, "process", AS_WORD)                                                             \
	X(PPID, "args.ppid", AS_WORD)                                                              \
	X(RET, "args.ret", AS_NUMBER)
DECLARE_FIELDS(FIELDS);

enum { PROCESSES, FORKS, THREADS };

static const struct table_plan tables[] = {
	[PROCESSES] = { "process", { "of", "rank", "process", "ppid" } },
	[FORKS] = { "fork", { "of", "child" } },
	[THREADS] = { "thread", { "of", "tid" } },
	{ 0 },
};

/* Of the current thread. */
struct state {
	word rank, name, ppid;
	struct entry total;
};

static void add_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	int64_t child;

	s->rank = s->rank ? s->rank : get_word(p, span, RANK);
	s->name = s->name ? s->name : get_word(p, span, PROCESS);
	s->ppid = s->ppid ? s->ppid : get_word(p, span, PPID);
	s->total.count++;
	s->total.time += span->self_time;
	if (FIELD_IS(p, span, NAME, "fork") && get_number(p, span, RET, &child) && child > 0)
		table_add(&p->tables[FORKS],
			  KEY(p->thread->process, number_word(p->dictionary, child)),
			  &(struct entry){ .count = 1 });
}

static void end_thread(struct pass *p)
{
	const struct thread *const thread = p->thread;
	struct state *const s = p->state;

	s->total.has_start = true;
	s->total.start = thread->extent.start;
	table_add(&p->tables[PROCESSES], KEY(thread->process, s->rank, s->name, s->ppid),
		  &s->total);
	s->total.wall = wall_time(thread);
	table_add(&p->tables[THREADS], KEY(thread->process, thread->tid), &s->total);
	*s = (struct state){ 0 };
}

const struct topic processes_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.span = add_span,
	.end_thread = end_thread,
};
