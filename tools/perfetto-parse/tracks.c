#include "trace.h"

#include <stdlib.h>

#define MAX_ANCESTORS 32

enum {
	UUID = 1,
	NAME = 2,
	PROCESS = 3,
	THREAD = 4,
	PARENT = 5,
	COUNTER = 8,
	STATIC_NAME = 10,
	ATRACE_NAME = 13
};
enum { PID = 1, TID = 2, THREAD_NAME = 5, PROCESS_NAME = 6, THREAD_TIME_US = 6 };
enum { COUNTER_TYPE = 1, COUNTER_MULTIPLIER = 4, COUNTER_IS_INCREMENTAL = 5 };
enum { THREAD_TIME = 1, THREAD_INSTRUCTIONS = 2 };
enum { TREE_PROCESS = 1, TREE_THREAD = 2 };
enum { TREE_ID = 1, TREE_THREAD_NAME = 2, TREE_COMMAND = 3, TREE_PID = 3 };

static uint32_t track_by_key(struct tracks *tracks, struct tc_str key, int64_t pid, int64_t tid)
{
	const uint32_t known = tracks->keys.count, number = tc_intern(&tracks->keys, key);

	if (number == known) {
		TC_GROW(tracks->all, tracks->capacity, number + (size_t)1);
		tracks->all[number] =
			(struct track){ TC_NONE, .pid = pid, .tid = tid, .multiplier = 1 };
	}
	return number;
}

uint32_t track_by_uuid(struct tracks *tracks, uint64_t uuid)
{
	return track_by_key(tracks, TC_BYTES(uuid), UNKNOWN, UNKNOWN);
}

uint32_t track_by_ids(struct tracks *tracks, int64_t pid, int64_t tid)
{
	const int64_t key[] = { pid, tid };

	return track_by_key(tracks, TC_BYTES(key), pid, tid);
}

struct track inherited(const struct tracks *tracks, uint32_t number)
{
	struct track track = tracks->all[number];

	for (uint32_t i = 0; i < MAX_ANCESTORS && track.parent != TC_NONE && track.pid == UNKNOWN;
	     i++) {
		const struct track *const parent = &tracks->all[track.parent];

		track.name = track.name ? track.name : parent->name;
		track.pid = parent->pid;
		track.tid = parent->tid;
		track.parent = parent->parent;
	}
	return track;
}

void free_tracks(struct tracks *tracks)
{
	tc_intern_free(&tracks->keys);
	free(tracks->all);
}

static struct tc_str name_in(struct trace *trace, const struct message *message, uint32_t field)
{
	return text_of(trace, add_text(trace, text_in(message, field)));
}

static void read_thread(struct trace *trace, const struct packet *packet,
			const struct message *thread)
{
	describe_thread(&trace->tasks, time_near(trace, packet), id_in(thread, TID),
			id_in(thread, PID), name_in(trace, thread, THREAD_NAME));
}

static void read_process(struct trace *trace, const struct packet *packet,
			 const struct message *process)
{
	describe_process(&trace->tasks, time_near(trace, packet), id_in(process, PID),
			 name_in(trace, process, PROCESS_NAME));
}

static void read_counter(struct trace *trace, struct track *track, const struct message *counter)
{
	track->multiplier = TC_MAX(signed_in(counter, COUNTER_MULTIPLIER), 1);
	track->is_incremental = number_in(counter, COUNTER_IS_INCREMENTAL);
	if (!track->name && number_in(counter, COUNTER_TYPE) == THREAD_TIME)
		track->name = add_text(trace, TC_STR("thread_time"));
	if (!track->name && number_in(counter, COUNTER_TYPE) == THREAD_INSTRUCTIONS)
		track->name = add_text(trace, TC_STR("thread_instruction_count"));
}

void read_track_descriptor(struct trace *trace, const struct packet *packet)
{
	static const uint32_t names[] = { NAME, STATIC_NAME, ATRACE_NAME };
	const struct message *const descriptor = &packet->payload;
	const uint64_t parent_uuid = number_in(descriptor, PARENT);
	const uint32_t parent = parent_uuid ? track_by_uuid(&trace->tracks, parent_uuid) : TC_NONE;
	const uint32_t number = track_by_uuid(&trace->tracks, number_in(descriptor, UUID));
	struct track *const track = &trace->tracks.all[number];
	struct message part;

	track->parent = parent_uuid ? parent : track->parent;
	for (size_t i = 0; i < TC_COUNT(names); i++)
		if (has(descriptor, names[i]))
			track->name = add_text(trace, text_in(descriptor, names[i]));
	if (has(descriptor, THREAD)) {
		decode_field(&part, descriptor, THREAD);
		track->pid = id_in(&part, PID);
		track->tid = id_in(&part, TID);
		read_thread(trace, packet, &part);
	} else if (has(descriptor, PROCESS)) {
		decode_field(&part, descriptor, PROCESS);
		track->pid = id_in(&part, PID);
		read_process(trace, packet, &part);
	} else if (has(descriptor, COUNTER)) {
		decode_field(&part, descriptor, COUNTER);
		read_counter(trace, track, &part);
	}
}

void read_thread_descriptor(struct trace *trace, const struct packet *packet)
{
	const struct message *const thread = &packet->payload;

	packet->sequence->thread_track =
		track_by_ids(&trace->tracks, id_in(thread, PID), id_in(thread, TID));
	packet->sequence->thread_time_us = signed_in(thread, THREAD_TIME_US);
	read_thread(trace, packet, thread);
}

void read_process_descriptor(struct trace *trace, const struct packet *packet)
{
	read_process(trace, packet, &packet->payload);
}

void read_process_tree(struct trace *trace, const struct packet *packet)
{
	const int64_t ts = time_near(trace, packet);
	struct repeated processes = repeated_in(&packet->payload, TREE_PROCESS);
	struct repeated threads = repeated_in(&packet->payload, TREE_THREAD);
	struct message entry;

	while (next_message(&processes, &entry)) {
		struct repeated words = repeated_in(&entry, TREE_COMMAND);
		struct tc_str program = { 0 };

		next_text(&words, &program);
		describe_process(&trace->tasks, ts, id_in(&entry, TREE_ID),
				 text_of(trace, add_text(trace, program)));
	}
	while (next_message(&threads, &entry))
		describe_thread(&trace->tasks, ts, id_in(&entry, TREE_ID),
				has(&entry, TREE_PID) ? id_in(&entry, TREE_PID) : UNKNOWN,
				name_in(trace, &entry, TREE_THREAD_NAME));
}
