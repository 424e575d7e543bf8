/* The packets that describe tracks, threads and processes. */
#include "trace.h"

#define KTHREADD 2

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
enum { TREE_ID = 1, TREE_PARENT = 2, TREE_COMMAND = 3, TREE_INNER_PIDS = 6 };
enum { TREE_THREAD_NAME = 2, TREE_PID = 3, TREE_INNER_TIDS = 4 };

static struct tc_str name_in(struct trace *trace, const struct message *message, uint32_t field)
{
	return text_of(trace, add_text(trace, text_in(message, field)));
}

static struct ids read_thread(struct trace *trace, const struct packet *packet,
			      const struct message *thread)
{
	const struct ids ids = { id_in(thread, PID), signed_in(thread, TID), packet->writer };

	describe_thread(&trace->tasks, time_near(trace, packet), ids,
			name_in(trace, thread, THREAD_NAME));
	return ids;
}

static struct ids read_process(struct trace *trace, const struct packet *packet,
			       const struct message *process)
{
	const struct ids ids = { id_in(process, PID), UNKNOWN, packet->writer };

	describe_process(&trace->tasks, time_near(trace, packet), ids,
			 name_in(trace, process, PROCESS_NAME), BY_PROGRAM);
	return ids;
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
	const uint32_t generation = packet->sequence->generation;
	const uint64_t parent_uuid = number_in(descriptor, PARENT);
	const uint32_t parent =
		parent_uuid ? track_by_uuid(&trace->tracks, parent_uuid, generation) : TC_NONE;
	struct ids ids = NO_IDS;
	struct message inner;

	if (has(descriptor, THREAD)) {
		decode_field(&inner, descriptor, THREAD);
		ids = read_thread(trace, packet, &inner);
	} else if (has(descriptor, PROCESS)) {
		decode_field(&inner, descriptor, PROCESS);
		ids = read_process(trace, packet, &inner);
	}
	struct track *const track = describe_track(&trace->tracks, number_in(descriptor, UUID),
						   generation, parent, ids);

	for (size_t i = 0; i < TC_COUNT(names); i++)
		if (has(descriptor, names[i]))
			track->name = add_text(trace, text_in(descriptor, names[i]));
	if (has(descriptor, COUNTER)) {
		decode_field(&inner, descriptor, COUNTER);
		read_counter(trace, track, &inner);
	}
}

void read_thread_descriptor(struct trace *trace, const struct packet *packet)
{
	const struct message *const thread = &packet->payload;

	packet->sequence->thread_track =
		track_by_ids(&trace->tracks, read_thread(trace, packet, thread));
	packet->sequence->thread_time_us = signed_in(thread, THREAD_TIME_US);
}

void read_process_descriptor(struct trace *trace, const struct packet *packet)
{
	read_process(trace, packet, &packet->payload);
}

static struct tc_str up_to(struct tc_str text, char stop)
{
	const char *const end = text.size ? memchr(text.at, stop, text.size) : NULL;

	return end ? tc_between(text.at, end) : text;
}

static struct tc_str program_of(const struct message *process)
{
	struct repeated command_line = repeated_in(process, TREE_COMMAND);
	struct tc_str program = { 0 }, argument;

	next_text(&command_line, &program);
	/* What follows a kernel worker's number is only the work that it did last. */
	if (number_in(process, TREE_PARENT) == KTHREADD && tc_starts(program, TC_STR("kworker/")))
		return up_to(up_to(program, '-'), '+');
	/* A program that rewrites its command line leaves it all in one word. */
	return next_text(&command_line, &argument) ? program : up_to(program, ' ');
}

/* An entry lists its id in each namespace. The last is the one that the program knows. */
static void read_inner_ids(struct trace *trace, const struct message *entry, uint32_t field,
			   struct ids ids)
{
	struct repeated list = repeated_in(entry, field);
	int64_t innermost = UNKNOWN;

	for (uint64_t id; next_number(&list, &id);)
		innermost = (int64_t)id;
	if (innermost != UNKNOWN)
		note_inner_id(&trace->tasks, ids.pid, ids.tid, innermost);
}

void read_process_tree(struct trace *trace, const struct packet *packet)
{
	const int64_t ts = time_near(trace, packet);
	struct repeated processes = repeated_in(&packet->payload, TREE_PROCESS);
	struct repeated threads = repeated_in(&packet->payload, TREE_THREAD);
	struct message entry;

	while (next_message(&processes, &entry)) {
		const struct ids ids = { id_in(&entry, TREE_ID), id_in(&entry, TREE_ID), 0 };

		describe_process(&trace->tasks, ts, ids,
				 text_of(trace, add_text(trace, program_of(&entry))), BY_SYSTEM);
		read_inner_ids(trace, &entry, TREE_INNER_PIDS, ids);
	}
	while (next_message(&threads, &entry)) {
		const struct ids ids = { has(&entry, TREE_PID) ? id_in(&entry, TREE_PID) : UNKNOWN,
					 signed_in(&entry, TREE_ID), 0 };

		describe_thread(&trace->tasks, ts, ids, name_in(trace, &entry, TREE_THREAD_NAME));
		read_inner_ids(trace, &entry, TREE_INNER_TIDS, ids);
	}
}
