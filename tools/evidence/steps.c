/*
 * Each thread's steps. Which span is the step is known only at the thread's end, so each span
 * leaves a short note, and the notes are then read again.
 */
#include "notes.h"
#include "step_choice.h"

#include <stdlib.h>

/*
 * The first steps get a row each. Later rows each sum about 1% of the steps so far, but a step that
 * takes 1% of the thread's time still gets its own.
 */
#define FIRST_STEPS 1000
#define STRETCH_BITS 6
#define PERCENT 100

enum { STEPS, STEP, STEP_FUNCTIONS };

static const struct table_plan tables[] = {
	[STEPS] = { "steps", { "step", "of", "tid" } },
	[STEP] = { "step", { "step", "index", "steps" } },
	[STEP_FUNCTIONS] = { "step-part", { "step", "index", "steps", "name" } },
	{ 0 },
};

struct note {
	uint32_t function, depth;
	int64_t self_time;
};

struct steps {
	struct notes notes;
	struct step_choice choice;
};

static void note_span(struct pass *p, const struct item *span)
{
	struct steps *const steps = p->state;
	const struct note note = { span->function, span->depth, span->self_time };

	add_note(p->tool, &steps->notes, TC_BYTES(note));
	consider_span(&steps->choice, p, span);
}

/* The self time in consecutive steps. */
struct stretch {
	int64_t steps;
	tc_wide total, *self_times; /* by function */
	uint32_t *touched;	    /* the functions that have any */
	size_t touched_count;
};

/* The second reading of the notes. */
struct replay {
	struct pass *pass;
	const struct candidate *step;
	tc_wide traced;
	word thread;

	struct stretch latest; /* since the last span that was no deeper than the step */
	struct stretch held;   /* finished steps that have no row yet */
	int64_t index;	       /* of the first held step */
	tc_wide first_lengths[FIRST_STEPS];
	struct reported {
		uint32_t row;
		int64_t steps;
	} * reported;
	size_t reported_count, reported_capacity;
};

static void add_time(struct stretch *stretch, uint32_t function, tc_wide time)
{
	if (time && !stretch->self_times[function])
		stretch->touched[stretch->touched_count++] = function;
	stretch->self_times[function] += time;
	stretch->total += time;
}

static void clear(struct stretch *stretch)
{
	while (stretch->touched_count)
		stretch->self_times[stretch->touched[--stretch->touched_count]] = 0;
	stretch->total = stretch->steps = 0;
}

static void report_held(struct replay *r)
{
	const struct pass *const p = r->pass;
	const struct stretch *const held = &r->held;
	const struct function *const step = &p->thread->functions[r->step->function];
	struct entry entry = { .count = held->steps,
			       .time = held->total,
			       .example = step->example };

	if (!held->steps)
		return;
	struct key key = { { step->family, number_word(p->dictionary, r->index),
			     held->steps > 1 ? number_word(p->dictionary, held->steps) : 0 } };

	entry.example.thread = r->thread;
	entry.example.longest = held->total;
	TC_GROW(r->reported, r->reported_capacity, r->reported_count + 1);
	r->reported[r->reported_count++] =
		(struct reported){ table_add(&p->tables[STEP], &key, &entry), held->steps };
	for (size_t i = 0; i < held->touched_count; i++) {
		const struct function *const function = &p->thread->functions[held->touched[i]];
		const tc_wide time = held->self_times[held->touched[i]];

		key.words[3] = function->family;
		if (time * PERCENT >= held->total)
			table_add(
				&p->tables[STEP_FUNCTIONS], &key,
				&(struct entry){ held->steps, time, .example = function->example });
	}
	r->index += held->steps;
	clear(&r->held);
}

/* Stretches end at multiples of a power of two, so that those of different threads match. */
static void end_step(struct replay *r)
{
	const struct stretch *const latest = &r->latest;
	const int64_t index = r->index + r->held.steps;
	const bool is_alone = index < FIRST_STEPS || latest->total * PERCENT > r->traced;

	if (index < FIRST_STEPS)
		r->first_lengths[index] = latest->total;
	if (is_alone)
		report_held(r);
	for (size_t i = 0; i < latest->touched_count; i++)
		add_time(&r->held, latest->touched[i], latest->self_times[latest->touched[i]]);
	r->held.steps++;
	if (is_alone || __builtin_ctzll((uint64_t)index + 1) >=
				63 - __builtin_clzll((uint64_t)index) - STRETCH_BITS)
		report_held(r);
}

/* A span comes after all that it contains. */
static void replay_note(void *context, const void *bytes)
{
	struct replay *const r = context;
	struct note note;

	memcpy(&note, bytes, sizeof(note));
	add_time(&r->latest, note.function, note.self_time);
	if (note.depth == r->step->depth && note.function == r->step->function)
		end_step(r);
	if (note.depth <= r->step->depth)
		clear(&r->latest);
}

static int by_length(const void *a, const void *b)
{
	return TC_ORDER(*(const tc_wide *)a, *(const tc_wide *)b);
}

/* Threads may differ in pace, so each row also gets its own thread's median as `usual`. */
static void report_usual_length(struct replay *r)
{
	const size_t count = (size_t)TC_MIN(r->index, FIRST_STEPS);

	qsort(r->first_lengths, count, sizeof(*r->first_lengths), by_length);
	const tc_wide median =
		(r->first_lengths[(count - 1) / 2] + r->first_lengths[count / 2]) / 2;

	for (size_t i = 0; i < r->reported_count; i++)
		table_add_to(&r->pass->tables[STEP], r->reported[i].row,
			     &(struct entry){ .usual = median * r->reported[i].steps });
}

/* Where to find the step: the object that identifies the thread, with the step's depth added. */
static word place_of(struct pass *p, const struct candidate *step)
{
	const struct tc_str thread = text_of(p->dictionary, p->thread->id);
	struct tc_buf members = { 0 };

	if (thread.size > 2)
		tc_putf(&members, ",%.*s", (int)thread.size - 2, thread.at + 1);
	tc_putf(&members, ",\"depth\":%u", step->depth);
	return object_word(p->dictionary, &members);
}

static struct stretch new_stretch(uint32_t functions)
{
	return (struct stretch){ .self_times = tc_zeroed(functions, sizeof(tc_wide)),
				 .touched = tc_zeroed(functions, sizeof(uint32_t)) };
}

static void report_steps(struct pass *p, const struct candidate *step)
{
	const struct thread *const thread = p->thread;
	struct steps *const steps = p->state;
	struct replay r = {
		.pass = p,
		.step = step,
		.traced = steps->choice.traced,
		.thread = place_of(p, step),
		.latest = new_stretch(thread->function_count),
		.held = new_stretch(thread->function_count),
	};

	read_notes(p->tool, &steps->notes, sizeof(struct note), replay_note, &r);
	report_held(&r);
	if (tc_ok(p->tool))
		report_usual_length(&r);
	table_add(
		&p->tables[STEPS],
		KEY(thread->functions[step->function].family, thread->process, thread->tid),
		&(struct entry){ .count = r.index, .time = step->time, .wall = wall_time(thread) });
	tc_free(r.latest.self_times);
	tc_free(r.latest.touched);
	tc_free(r.held.self_times);
	tc_free(r.held.touched);
	tc_free(r.reported);
}

static void finish(struct pass *p)
{
	struct steps *const steps = p->state;

	notes_free(&steps->notes);
	step_choice_free(&steps->choice);
}

static void end_thread(struct pass *p)
{
	struct steps *const steps = p->state;
	const struct candidate *const step = choose_step(&steps->choice);

	set_step(p, step ? (struct thread_step){ step->function, step->depth, step->count } :
			   (struct thread_step){ 0 });
	if (step)
		report_steps(p, step);
	notes_free(&steps->notes);
	forget_thread(&steps->choice);
}

const struct topic steps_topic = {
	.tables = tables,
	.state_size = sizeof(struct steps),
	.span = note_span,
	.end_thread = end_thread,
	.finish = finish,
};
