/*
 * Each thread's steps. Which span is the step is known only at the thread's end, so each span
 * leaves a short note, and the notes are then read again. Most of a long thread's go to a file.
 */
#include "spill.h"
#include "topic.h"

#include <stdlib.h>

#define HELD_NOTES ((size_t)1 << 18)
#define MIN_REPEATS 3
/* The first steps are all reported. A later one matters only if it takes 1% of the thread. */
#define FIRST_STEPS 1000
#define PERCENT 100

enum { STEPS, STEP, STEP_PART };

static const struct table_plan tables[] = {
	[STEPS] = { "steps", { "step", "of" } },
	[STEP] = { "step", { "step", "index" } },
	[STEP_PART] = { "step-part", { "step", "index", "name" } },
	{ 0 },
};

struct note {
	uint32_t function, depth;
	int64_t self_time;
};

struct candidate {
	uint32_t function, depth;
	int64_t count;
	tc_wide time;
};

struct steps {
	struct note *notes;
	size_t count, capacity;
	struct tc_spill earlier; /* the notes before those in memory */

	struct tc_intern places; /* each function and depth at which a span had children */
	struct candidate *candidates;
	size_t candidates_capacity;
	tc_wide traced;
};

static void spill(struct tc_tool *t, struct steps *steps)
{
	const struct tc_str notes = { (const char *)steps->notes,
				      steps->count * sizeof(*steps->notes) };

	if (!tc_spill_write(&steps->earlier, steps->earlier.size, notes))
		tc_fail(t, "%s", steps->earlier.failure.at);
	steps->count = 0;
}

static void note_span(struct pass *p, const struct item *span)
{
	struct steps *const steps = p->state;
	const struct note note = { span->function, span->depth, span->self_time };
	const int64_t dur = tc_length(span->time);

	if (steps->count == HELD_NOTES)
		spill(p->tool, steps);
	TC_GROW(steps->notes, steps->capacity, steps->count + 1);
	steps->notes[steps->count++] = note;
	steps->traced += note.self_time;
	if (dur <= note.self_time)
		return;
	const uint32_t place[2] = { note.function, note.depth };
	const uint32_t number = tc_intern(&steps->places, TC_BYTES(place));

	TC_GROW(steps->candidates, steps->candidates_capacity, number + (size_t)1);
	struct candidate *const candidate = &steps->candidates[number];

	candidate->function = note.function;
	candidate->depth = note.depth;
	candidate->count++;
	candidate->time += dur;
}

/* The outermost span with children that repeats, and so covers half of the thread's time. */
static const struct candidate *choose_step(const struct steps *steps)
{
	const struct candidate *step = NULL;

	for (uint32_t i = 0; i < steps->places.count; i++) {
		const struct candidate *const c = &steps->candidates[i];

		if (c->count >= MIN_REPEATS && 2 * c->time >= steps->traced &&
		    (!step || c->depth < step->depth))
			step = c;
	}
	return step;
}

/* The second reading of the notes. */
struct replay {
	struct pass *pass;
	const struct candidate *step;
	tc_wide traced;
	word thread;

	/* The self time of the spans since the last one that was no deeper than the step. */
	tc_wide total, *self_times; /* by function */
	uint32_t *touched;	    /* the functions that have any */
	size_t touched_count;

	int64_t index;
	tc_wide all_steps, first_lengths[FIRST_STEPS];
	uint32_t *rows; /* of the steps reported */
	size_t row_count, rows_capacity;
};

static void report_step(struct replay *r)
{
	const struct pass *const p = r->pass;
	const struct function *const step = &p->thread->functions[r->step->function];
	const word index = number_word(p->words, r->index);
	struct entry entry = { .count = 1, .time = r->total, .example = step->example };

	entry.example.thread = r->thread;
	entry.example.longest = r->total;
	TC_GROW(r->rows, r->rows_capacity, r->row_count + 1);
	r->rows[r->row_count++] = table_add(&p->tables[STEP], KEY(step->family, index), &entry);
	for (size_t i = 0; i < r->touched_count; i++) {
		const struct function *const part = &p->thread->functions[r->touched[i]];
		const tc_wide time = r->self_times[r->touched[i]];

		if (time * PERCENT >= r->total)
			table_add(&p->tables[STEP_PART], KEY(step->family, index, part->family),
				  &(struct entry){ 1, time, .example = part->example });
	}
}

/* A span comes after all that it contains. */
static void replay_note(struct replay *r, struct note note)
{
	if (note.self_time && !r->self_times[note.function])
		r->touched[r->touched_count++] = note.function;
	r->self_times[note.function] += note.self_time;
	r->total += note.self_time;
	if (note.depth > r->step->depth)
		return;
	if (note.depth == r->step->depth && note.function == r->step->function) {
		if (r->index < FIRST_STEPS)
			r->first_lengths[r->index] = r->total;
		if (r->index < FIRST_STEPS || r->total * PERCENT > r->traced)
			report_step(r);
		r->all_steps += r->total;
		r->index++;
	}
	while (r->touched_count)
		r->self_times[r->touched[--r->touched_count]] = 0;
	r->total = 0;
}

static void replay_notes(struct tc_tool *t, struct steps *steps, struct replay *r)
{
	struct tc_spill_reader reader = { .end = steps->earlier.size };
	struct note note;

	while (!tc_spill_ended(&reader) && tc_ok(t)) {
		if (!tc_spill_refill(&steps->earlier, &reader, HELD_NOTES * sizeof(note)))
			tc_fail(t, "%s", steps->earlier.failure.at);
		for (; reader.rest.size >= sizeof(note); reader.rest.size -= sizeof(note)) {
			memcpy(&note, reader.rest.at, sizeof(note));
			reader.rest.at += sizeof(note);
			replay_note(r, note);
		}
	}
	tc_buf_free(&reader.buffer);
	for (size_t i = 0; i < steps->count; i++)
		replay_note(r, steps->notes[i]);
}

static int by_length(const void *a, const void *b)
{
	return TC_ORDER(*(const tc_wide *)a, *(const tc_wide *)b);
}

/* Threads may differ in pace, so each step is also held against its own thread's median. */
static void report_usual_length(struct replay *r)
{
	const size_t count = (size_t)TC_MIN(r->index, FIRST_STEPS);

	qsort(r->first_lengths, count, sizeof(*r->first_lengths), by_length);
	const struct entry median = {
		.usual = (r->first_lengths[(count - 1) / 2] + r->first_lengths[count / 2]) / 2
	};

	for (size_t i = 0; i < r->row_count; i++)
		table_add_to(&r->pass->tables[STEP], r->rows[i], &median);
}

/* The thread's members, and the step's depth. */
static word place_of(struct pass *p, const struct candidate *step)
{
	const struct tc_str thread = text_of(p->words, p->thread->id);
	struct tc_buf members = { 0 };

	tc_putf(&members, "%s%.*s,\"depth\":%u", thread.size > 2 ? "," : "", (int)thread.size - 2,
		thread.at + 1, step->depth);
	return object_word(p->words, &members);
}

static void report_steps(struct pass *p, const struct candidate *step)
{
	const struct thread *const thread = p->thread;
	struct steps *const steps = p->state;
	struct replay r = {
		.pass = p,
		.step = step,
		.traced = steps->traced,
		.thread = place_of(p, step),
		.self_times = tc_zeroed(thread->function_count, sizeof(*r.self_times)),
		.touched = tc_zeroed(thread->function_count, sizeof(*r.touched)),
	};

	replay_notes(p->tool, steps, &r);
	if (tc_ok(p->tool))
		report_usual_length(&r);
	table_add(&p->tables[STEPS], KEY(thread->functions[step->function].family, thread->process),
		  &(struct entry){
			  .count = r.index, .time = r.all_steps, .wall = wall_time(thread) });
	free(r.self_times);
	free(r.touched);
	free(r.rows);
}

static void forget(struct pass *p)
{
	struct steps *const steps = p->state;

	tc_spill_close(&steps->earlier);
	free(steps->notes);
	tc_intern_free(&steps->places);
	free(steps->candidates);
	*steps = (struct steps){ 0 };
}

static void end_thread(struct pass *p)
{
	const struct candidate *const step = choose_step(p->state);

	if (step)
		report_steps(p, step);
	forget(p);
}

const struct topic steps_topic = {
	.tables = tables,
	.state_size = sizeof(struct steps),
	.span = note_span,
	.end_thread = end_thread,
	.finish = forget,
};
