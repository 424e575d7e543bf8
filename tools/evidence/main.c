/* tc-evidence: sums up what tc-diagnose needs. Holds the sums, and one thread's state. */
#include "fields.h"
#include "format.h"
#include "io.h"
#include "steps.h"

/* The thread whose spans are being read. */
struct thread {
	struct tc_buf members; /* that name it */
	word id, process, rank, process_name, ppid;
	int64_t part; /* threads of different parts only share their ids */
	struct entry total;
	struct functions functions;
	struct steps steps;
	struct io io;
};

struct gathering {
	struct tc_tool tool;
	struct table table;
	struct thread thread;
	struct tc_buf members;
};

static word process_word(struct gathering *g, const struct tc_record *record)
{
	g->members.size = 0;
	put_process(&g->members, record);
	return object_word(&g->table, &g->members);
}

static word field_word(struct gathering *g, const struct tc_record *record, tc_field field)
{
	return word_of(&g->table, tc_get(record, field));
}

static void end_thread(struct gathering *g)
{
	struct thread *const thread = &g->thread;
	const struct key key = {
		PROCESS, { thread->process, thread->rank, thread->process_name, thread->ppid }
	};

	if (thread->total.count && tc_ok(&g->tool)) {
		table_add(&g->table, &key, &thread->total);
		report_steps(&g->tool, &thread->steps, &thread->functions, &g->table,
			     thread->process, tc_content(&thread->members));
		report_functions(&thread->functions, &g->table, thread->process);
	}
	tc_buf_free(&thread->members);
	functions_free(&thread->functions);
	steps_free(&thread->steps);
	io_free(&thread->io);
	*thread = (struct thread){ 0 };
}

static void follow_thread(struct gathering *g, const struct tc_record *record)
{
	struct thread *const thread = &g->thread;
	int64_t part = 0;

	if (tc_has(record, PART))
		tc_to_int(tc_get(record, PART), &part);
	g->members.size = 0;
	put_thread(&g->members, record);
	if (!thread->id || part != thread->part ||
	    !tc_equal(tc_content(&g->members), tc_content(&thread->members))) {
		end_thread(g);
		thread->part = part;
		tc_put(&thread->members, tc_content(&g->members));
		thread->id = object_word(&g->table, &g->members);
		thread->process = process_word(g, record);
	}
	if (!thread->rank && tc_has(record, RANK))
		thread->rank = field_word(g, record, RANK);
	if (!thread->process_name && tc_has(record, PROCESS_NAME))
		thread->process_name = field_word(g, record, PROCESS_NAME);
	if (!thread->ppid && tc_has(record, ARG_PPID))
		thread->ppid = field_word(g, record, ARG_PPID);
}

static void add_fork(struct gathering *g, const struct tc_record *record)
{
	int64_t child;

	if (tc_to_int(tc_get(record, ARG_RET), &child) && child > 0)
		table_add(
			&g->table,
			&(struct key){ FORK, { g->thread.process, number_word(&g->table, child) } },
			&(struct entry){ .count = 1 });
}

static bool read_span(struct tc_tool *t, struct span *span, int64_t *self_time)
{
	const struct tc_record *const record = span->record;
	int64_t end, depth;

	if (!tc_has(record, SELF_TIME))
		return tc_reject(t, "this span has no \"self_time\"; run tc-selftime first");
	if (!tc_need_interval(t, record, &span->start, &end) ||
	    !tc_need_time(t, record, SELF_TIME, self_time) ||
	    !tc_need_int(t, record, DEPTH, &depth))
		return false;
	if (*self_time < 0 || depth < 0 || depth > UINT32_MAX)
		return tc_reject_field(t, record, *self_time < 0 ? SELF_TIME : DEPTH, "0 or more");
	span->dur = end - span->start;
	span->depth = (uint32_t)depth;
	return true;
}

static void add_span(struct gathering *g, const struct tc_record *record)
{
	struct thread *const thread = &g->thread;
	struct span span = { .record = record };
	int64_t self_time = 0;

	if (!read_span(&g->tool, &span, &self_time))
		return;
	follow_thread(g, record);
	span.process = thread->process;
	span.thread = thread->id;
	if (!thread->total.count++ || span.start < thread->total.start)
		thread->total.start = span.start;
	thread->total.has_start = true;
	thread->total.time += self_time;

	const uint32_t number = find_function(&thread->functions, &g->table, record);
	struct function *const function = &thread->functions.all[number];

	function->calls++;
	function->self_time += self_time;
	if (!span.depth) {
		function->is_root = true;
		function->root_time += span.dur;
	}
	note_span(&g->tool, &thread->steps, (struct note){ number, span.depth, self_time },
		  span.dur);
	add_io(&thread->io, &g->table, &span);
	if (TC_IS(tc_get(record, NAME), "\"fork\""))
		add_fork(g, record);
}

static void add_state(struct gathering *g, const struct tc_record *record, int64_t dur)
{
	const struct key key = { STATE,
				 { process_word(g, record), field_word(g, record, NAME),
				   family_word(&g->table, tc_get(record, COMM)),
				   field_word(g, record, CALLER) } };

	table_add(&g->table, &key,
		  &(struct entry){ .count = 1, .time = dur, .example = tc_get(record, COMM) });
}

static void add_frame(struct gathering *g, const struct tc_record *record, int64_t dur)
{
	const struct key key = { FRAME,
				 { process_word(g, record), field_word(g, record, PROCESS_NAME),
				   field_word(g, record, ARG_JANK) } };

	table_add(&g->table, &key, &(struct entry){ .count = 1, .time = dur });
}

static void add_async(struct gathering *g, const struct tc_record *record)
{
	const struct tc_str cat = tc_get(record, CAT), name = tc_get(record, NAME);
	const bool is_state = TC_IS(cat, "\"sched\"") && !TC_IS(name, "\"sleeping\"");
	/* A frame that lost its end seems to last as long as the trace. */
	const bool is_frame = TC_IS(cat, "\"frame\"") && TC_IS(name, "\"actual_frame\"") &&
			      !TC_IS(tc_get(record, UNFINISHED), "true");
	int64_t start, end;

	if (is_state && tc_need_interval(&g->tool, record, &start, &end))
		add_state(g, record, end - start);
	else if (is_frame && tc_need_interval(&g->tool, record, &start, &end))
		add_frame(g, record, end - start);
}

static void gather(struct gathering *g)
{
	struct tc_record record;

	want_fields(&g->tool);
	while (tc_next(&g->tool, &record)) {
		const enum tc_kind kind = tc_kind_of(&record);

		if (kind == TC_SPAN)
			add_span(g, &record);
		else if (kind == TC_ASYNC)
			add_async(g, &record);
	}
	end_thread(g);
}

int main(int argc, char **argv)
{
	struct gathering g = { 0 };
	bool merge = false;
	const struct tc_option options[] = {
		{ "merge", 0, TC_FLAG, &merge, NULL, "read evidence instead of records" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-evidence",
		.about =
			"Sums up what tc-diagnose needs to know of spans, scheduler states and frames.\n"
			"tc-analyse runs it. It waits for the end of the input.",
		.example = "tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-evidence",
		.options = options,
	};

	if (tc_open(&g.tool, &spec, argc, argv) && merge)
		merge_evidence(&g.tool, &g.table);
	else if (tc_ok(&g.tool))
		gather(&g);
	if (tc_ok(&g.tool))
		write_evidence(&g.tool, &g.table);
	table_free(&g.table);
	tc_buf_free(&g.members);
	return tc_close(&g.tool);
}
