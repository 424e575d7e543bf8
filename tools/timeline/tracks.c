/*
 * Perfetto has one space of ids for all processes and threads, and takes 0 for the idle task.
 * So an id that is taken, missing, 0 or not a number gives way to a stand-in, and moves to the
 * name.
 */
#include "tracks.h"

#include <inttypes.h>

#define FIRST_STAND_IN 1000000001 /* above any id of Linux */

struct track {
	int64_t id; /* 0 until it has one */
	bool has_own_id;
	uint32_t label, rank; /* in `names`: its `process` or `comm`, and its `rank` */
};

void start_tracks(struct tracks *tracks, struct tc_tool *t)
{
	tracks->host = tc_want(t, "host");
	tracks->source = tc_want(t, "source");
	tracks->rank = tc_want(t, "rank");
	tracks->process = tc_want(t, "process");
	tracks->pid = tc_want(t, "pid");
	tracks->tid = tc_want(t, "tid");
	tracks->cpu = tc_want(t, "cpu");
	tracks->comm = tc_want(t, "comm");
	tc_intern(&tracks->names, TC_STR(""));
}

/* Adds a value to the key in `text`, without quotes, so that "7" is 7. UTF-8 has no byte 0xff. */
static void add_to_key(struct tracks *tracks, struct tc_str value)
{
	tc_put(&tracks->text, tc_to_text(value, &tracks->scratch));
	TC_PUT(&tracks->text, "\xff");
}

static bool take_id(struct tracks *tracks, int64_t id)
{
	const uint32_t known = tracks->taken_ids.count;

	return id > 0 && id <= INT32_MAX && tc_intern(&tracks->taken_ids, TC_BYTES(id)) == known;
}

static void give_id(struct tracks *tracks, struct track *track, struct tc_str own)
{
	track->has_own_id = tc_to_int(own, &track->id) && take_id(tracks, track->id);
	if (track->has_own_id)
		return;
	do
		track->id = FIRST_STAND_IN + tracks->stand_ins++;
	while (!take_id(tracks, track->id));
}

/* Whether the value changes the name. A record without one leaves the name as it is. */
static bool learn(struct tracks *tracks, uint32_t *name, struct tc_str value)
{
	if (!value.size || tc_equal(value, tc_interned(&tracks->names, *name)))
		return false;
	*name = tc_intern(&tracks->names, value);
	return true;
}

/* Adds "LABEL VALUE" to the name in `text`, if there is a value. */
static void add_to_name(struct tracks *tracks, const char *label, struct tc_str value)
{
	if (!value.size)
		return;
	tc_putf(&tracks->text, "%s%s", tracks->text.size ? ", " : "", label);
	tc_put(&tracks->text, tc_to_text(value, &tracks->scratch));
}

static void put_name_event(struct tracks *tracks, const char *what, struct place place,
			   struct tc_buf *out)
{
	if (!tracks->text.size)
		return;
	tc_putf(out,
		",\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%" PRId64 ",\"tid\":%" PRId64
		",\"args\":{\"name\":",
		what, place.pid, place.tid);
	tc_put_string(out, tc_content(&tracks->text));
	TC_PUT(out, "}}");
}

static void name_process(struct tracks *tracks, const struct track *process,
			 const struct tc_record *record, struct tc_buf *out)
{
	tracks->text.size = 0;
	add_to_name(tracks, "", tc_interned(&tracks->names, process->label));
	add_to_name(tracks, "rank ", tc_interned(&tracks->names, process->rank));
	add_to_name(tracks, "",
		    tc_get(record, tc_has(record, tracks->host) ? tracks->host : tracks->source));
	if (!tc_has(record, tracks->pid))
		add_to_name(tracks, "", TC_STR("no pid"));
	else if (!process->has_own_id)
		add_to_name(tracks, "pid ", tc_get(record, tracks->pid));
	put_name_event(tracks, "process", (struct place){ process->id, process->id }, out);
}

/* The idle task is a thread of its own on each CPU. */
static struct tc_str idle_cpu(const struct tracks *tracks, const struct tc_record *record)
{
	return tc_get(record,
		      TC_IS(tc_unquoted(tc_get(record, tracks->tid)), "0") ? tracks->cpu : 0);
}

static void name_thread(struct tracks *tracks, const struct track *thread, struct place place,
			const struct tc_record *record, struct tc_buf *out)
{
	tracks->text.size = 0;
	add_to_name(tracks, "", tc_interned(&tracks->names, thread->label));
	if (!thread->has_own_id)
		add_to_name(tracks, "tid ", tc_get(record, tracks->tid));
	add_to_name(tracks, "cpu ", idle_cpu(tracks, record));
	put_name_event(tracks, "thread", place, out);
}

/* Sets `latest` in both maps. Most records are of the thread of the one before. */
static void find_tracks(struct tracks *tracks, const struct tc_str *values)
{
	size_t same = 0;

	while (same < THREAD_VALUES &&
	       tc_equal_padded(values[same], tc_content(&tracks->latest[same])))
		same++;
	if (same == THREAD_VALUES && tracks->threads.keys.count)
		return;
	tracks->text.size = 0;
	for (size_t i = 0; i < THREAD_VALUES; i++) {
		if (i == PROCESS_VALUES)
			(void)TC_MAP_AT(&tracks->processes, tc_content(&tracks->text));
		add_to_key(tracks, values[i]);
		tracks->latest[i].size = 0;
		tc_put(&tracks->latest[i], values[i]);
	}
	(void)TC_MAP_AT(&tracks->threads, tc_content(&tracks->text));
}

struct place place_record(struct tracks *tracks, const struct tc_record *record, struct tc_buf *out)
{
	const struct tc_str pid = tc_get(record, tracks->pid), tid = tc_get(record, tracks->tid);
	const struct tc_str cpu = idle_cpu(tracks, record);
	const tc_field origin = tc_has(record, tracks->host) ? tracks->host : tracks->source;

	find_tracks(tracks,
		    (struct tc_str[THREAD_VALUES]){ tc_get(record, origin), pid, tid, cpu });
	struct track *const process = &tracks->processes.values[tracks->processes.latest];
	struct track *const thread = &tracks->threads.values[tracks->threads.latest];
	const bool is_new_process = !process->id, is_new_thread = !thread->id;

	if (is_new_process)
		give_id(tracks, process, pid);
	if (is_new_thread && !cpu.size && tc_equal(tc_unquoted(pid), tc_unquoted(tid)))
		*thread = (struct track){ .id = process->id, .has_own_id = process->has_own_id };
	else if (is_new_thread)
		give_id(tracks, thread, tid);

	const struct place place = { process->id, thread->id };
	const bool has_new_label = learn(tracks, &process->label, tc_get(record, tracks->process));

	if (learn(tracks, &process->rank, tc_get(record, tracks->rank)) || has_new_label ||
	    is_new_process)
		name_process(tracks, process, record, out);
	if (learn(tracks, &thread->label, tc_get(record, tracks->comm)) || is_new_thread)
		name_thread(tracks, thread, place, record, out);
	return place;
}

void free_tracks(struct tracks *tracks)
{
	TC_MAP_FREE(&tracks->processes);
	TC_MAP_FREE(&tracks->threads);
	tc_intern_free(&tracks->taken_ids);
	tc_intern_free(&tracks->names);
	for (size_t i = 0; i < THREAD_VALUES; i++)
		tc_buf_free(&tracks->latest[i]);
	tc_buf_free(&tracks->text);
	tc_buf_free(&tracks->scratch);
}
