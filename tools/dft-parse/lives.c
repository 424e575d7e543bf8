#include "lives.h"

#include <inttypes.h>

static bool only_samples(const struct process *process)
{
	return process->has_counters && !process->is_at_work;
}

static void make_instant(struct event *event)
{
	event->kind = TC_EVENT;
	event->dur = -1;
}

static void write_start(struct lives *lives, struct life *life)
{
	if (!life->held.size)
		return;
	const struct tc_record record = event_rescan(&lives->scanner, tc_content(&life->held));
	struct event start = life->start;

	start.record = &record;
	if (only_samples(process_of(&lives->writer->metadata->threads, start.thread)))
		make_instant(&start);
	write_event(lives->writer, &start);
	tc_buf_free(&life->held);
}

__attribute__((noinline)) bool lives_see_slowly(struct lives *lives, struct event *event)
{
	const struct threads *const threads = &lives->writer->metadata->threads;
	const uint32_t number = threads->by_id.values[event->thread].process;
	struct process *const process = &threads->processes[number];
	const bool starts = is_own_event(event->record, TC_STR("\"start\""));
	const bool ends = is_own_event(event->record, TC_STR("\"end\""));

	if (process->is_at_work && !starts && !ends)
		return false;
	TC_GROW(lives->all, lives->capacity, number + (size_t)1);
	struct life *const life = &lives->all[number];

	process->is_at_work |= !starts && !ends;
	write_start(lives, life);
	if (ends) {
		facts_note(&lives->job->so_far, threads, event);
		if (only_samples(process))
			make_instant(event);
	}
	if (!starts)
		return false;
	life->has_start = true;
	life->start = *event;
	if (!process->is_at_work)
		tc_put(&life->held, event->record->text);
	return !process->is_at_work;
}

static bool is_after(struct tc_str end, const struct life *life, int32_t unit)
{
	int64_t time;

	return end.size && parse_time(end, unit, &time) && time >= life->start.start;
}

/* Without metadata, an end in a later file does not name its host. */
static bool has_end(struct lives *lives, const struct life *life)
{
	const struct metadata *const metadata = lives->writer->metadata;
	const struct subject own = subject_of(&metadata->threads, life->start.thread);
	const int32_t unit = unit_of(metadata, process_of(&metadata->threads, life->start.thread));
	struct job *const job = lives->job;

	return is_after(facts_get(&job->so_far, LAST_END, own), life, unit) ||
	       is_after(job_search(job, LAST_END, own), life, unit) ||
	       is_after(job_fact(job, LAST_END, (struct subject){ .id = own.id }), life, unit);
}

__attribute__((noinline)) void lives_end_file(struct lives *lives)
{
	const struct threads *const threads = &lives->writer->metadata->threads;
	struct tc_str first = { 0 };
	uint64_t endless = 0;

	for (size_t i = 0; i < lives->capacity; i++) {
		struct life *const life = &lives->all[i];

		write_start(lives, life);
		if (life->has_start && !only_samples(&threads->processes[i]) &&
		    !has_end(lives, life) && !endless++)
			first = threads_text(threads, threads->processes[i].pid);
		life->has_start = false;
	}
	if (endless)
		tc_warn_of_file(
			lives->writer->tool,
			"processes with a start and no end: %" PRIu64
			", such as pid %.*s; one that was killed, called exec or still runs may lack its last calls",
			endless, TC_SHOW(first));
}

void lives_free(struct lives *lives)
{
	for (size_t i = 0; i < lives->capacity; i++)
		tc_buf_free(&lives->all[i].held);
	tc_free(lives->all);
	tc_scanner_free(&lives->scanner);
}
