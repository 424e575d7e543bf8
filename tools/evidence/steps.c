#include "steps.h"

#include "fields.h"

#include <stdlib.h>

#define HELD_NOTES ((size_t)1 << 18)
#define MIN_REPEATS 3
/* The first steps are all reported. A later one matters only if it takes 1% of the thread. */
#define FIRST_STEPS 1000
#define PERCENT 100

struct candidate {
	uint32_t function, depth;
	int64_t count;
	tc_wide time;
};

static void spill(struct tc_tool *t, struct steps *steps)
{
	const struct tc_str notes = { (const char *)steps->notes,
				      steps->count * sizeof(*steps->notes) };

	if (!tc_spill_write(&steps->earlier, steps->earlier.size, notes))
		tc_fail(t, "%s", steps->earlier.failure.at);
	steps->count = 0;
}

void note_span(struct tc_tool *t, struct steps *steps, struct note note, int64_t dur)
{
	if (steps->count == HELD_NOTES)
		spill(t, steps);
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
	struct table *table;
	const struct functions *functions;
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
	const struct function *const step = &r->functions->all[r->step->function];
	const word index = number_word(r->table, r->index);
	struct entry entry = function_entry(r->table, step, 1, r->total);

	entry.thread = r->thread;
	entry.longest = r->total;
	TC_GROW(r->rows, r->rows_capacity, r->row_count + 1);
	r->rows[r->row_count++] =
		table_add(r->table, &(struct key){ STEP, { step->family, index } }, &entry);
	for (size_t i = 0; i < r->touched_count; i++) {
		const struct function *const part = &r->functions->all[r->touched[i]];

		if (r->self_times[r->touched[i]] * PERCENT < r->total)
			continue;
		entry = function_entry(r->table, part, 1, r->self_times[r->touched[i]]);
		table_add(r->table,
			  &(struct key){ STEP_PART, { step->family, index, part->family } },
			  &entry);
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
	for (size_t i = 0; i < r->row_count; i++)
		r->table->rows[r->rows[i]].usual +=
			(r->first_lengths[(count - 1) / 2] + r->first_lengths[count / 2]) / 2;
}

void report_steps(struct tc_tool *t, struct steps *steps, const struct functions *functions,
		  struct table *table, word process, struct tc_str thread)
{
	const struct candidate *const step = choose_step(steps);
	struct tc_buf members = { 0 };

	if (!step)
		return;
	tc_put(&members, thread);
	tc_putf(&members, ",\"depth\":%u", step->depth);
	struct replay r = {
		.table = table,
		.functions = functions,
		.step = step,
		.traced = steps->traced,
		.thread = object_word(table, &members),
		.self_times = tc_zeroed(functions->numbers.count, sizeof(*r.self_times)),
		.touched = tc_zeroed(functions->numbers.count, sizeof(*r.touched)),
	};

	replay_notes(t, steps, &r);
	report_usual_length(&r);
	table_add(table, &(struct key){ STEPS, { functions->all[step->function].family, process } },
		  &(struct entry){ .count = r.index, .time = r.all_steps });
	free(r.self_times);
	free(r.touched);
	free(r.rows);
	tc_buf_free(&members);
}

void steps_free(struct steps *steps)
{
	tc_spill_close(&steps->earlier);
	free(steps->notes);
	tc_intern_free(&steps->places);
	free(steps->candidates);
	*steps = (struct steps){ 0 };
}
