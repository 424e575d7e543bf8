/*
 * One trace, in two passes. Reading takes the packets in the file's order, resolves what depends on
 * that order, and gives the sorter an item for each thing that has a time. Replaying takes the
 * items in the order of time, pairs begins with ends, and writes the records.
 */
#ifndef TRACE_H
#define TRACE_H

#include "clocks.h"
#include "generic_events.h"
#include "hierarchy/lib/sorter.h"
#include "kernel_events.h"
#include "notices.h"
#include "parsers/lib/parser.h"
#include "sequences.h"
#include "stacks.h"
#include "tasks.h"
#include "tracks.h"

#define MAX_CPU 65535
#define MAX_TEXT ((size_t)1 << 20)
#define MAX_DETAILS ((size_t)4 << 20) /* a record's args or stack */

/* An item starts with its type. The rest is private to the source file that handles that type. */
enum item_type { KERNEL_EVENT, SWITCH, WAKING, KERNEL_LOSS, TRACK_EVENT, FRAME, SAMPLE };

struct cpu {
	bool has_bundle;
	struct task *running; /* NULL until a switch names it */
	int64_t priority;
};

struct trace {
	struct tc_tool *tool;
	const struct kernel_events *events;
	bool wants_events, wants_spans;
	size_t memory;

	struct tc_intern texts; /* items refer to these by number */
	struct clocks clocks;
	struct sequences sequences;
	struct tracks tracks;
	struct generic_events generic_events;
	struct tasks tasks;
	struct cpu *cpus;
	size_t cpu_capacity;
	struct notices notices;
	struct tc_sorter sorter;
	struct tc_sorter waiting; /* items on a clock that no snapshot has explained yet */

	/* While reading. */
	bool is_malformed;  /* the current packet */
	const char *excess; /* the limit that the packet breaks, if any */
	int64_t latest, read_size;
	bool has_machine, has_events;
	uint64_t machine; /* that of the first packet, and the only one that is read */
	struct pairs pairs;
	struct tc_buf item;
	struct tc_scanner json;
	struct tc_intern expected_frames;

	/* What the file says of its kernel events. */
	uint32_t kernel_version; /* 100 times the major number, plus the minor */
	uint64_t page_size;
	int64_t tracing_start, all_cpus_start;
	bool keeps_old_events;

	/* While replaying. */
	struct tc_asyncs asyncs;
	struct stacks begins, frames;
	struct tc_buf args, body;
};

struct packet {
	struct sequence *sequence;
	int64_t writer; /* its pid, or 0 */
	bool has_time;
	struct time time;
	struct message payload;
};

/* items.c. Text number 0 is the empty text. */
uint32_t add_text(struct trace *trace, struct tc_str text);
static inline struct tc_str text_of(const struct trace *trace, uint64_t number)
{
	return tc_interned(&trace->texts, (uint32_t)number);
}
/* Marks the packet as malformed, unless `is_within` a limit, which `excess` then names. */
bool check_limit(struct trace *trace, bool is_within, const char *excess);
struct cpu *cpu_of(struct trace *trace, uint32_t number);
/* The packet's time on the trace's clock, or else the latest one read. */
int64_t time_near(struct trace *trace, const struct packet *packet);
static inline struct tc_buf *start_item(struct trace *trace, enum item_type type)
{
	trace->item.size = 0;
	tc_put_char(&trace->item, (char)type);
	return &trace->item;
}
void add_item(struct trace *trace, struct time time);
/* The same, at the packet's time if it has one. */
void add_packet_item(struct trace *trace, const struct packet *packet);
void add_waiting_items(struct trace *trace);

/* Reading: container.c, packets.c, and a file for each payload. */
void read_file(struct trace *trace);
void read_packet(struct trace *trace, struct tc_str bytes, bool is_inflated);
void read_compressed(struct trace *trace, struct tc_str bytes, bool is_zstd);
void read_bundle(struct trace *trace, const struct packet *packet);
void read_track_descriptor(struct trace *trace, const struct packet *packet);
void read_thread_descriptor(struct trace *trace, const struct packet *packet);
void read_process_descriptor(struct trace *trace, const struct packet *packet);
void read_process_tree(struct trace *trace, const struct packet *packet);
void read_track_event(struct trace *trace, struct packet *packet);
/* A track event's annotations, as members that each follow a comma. */
void put_annotations(struct trace *trace, struct tc_buf *buf, const struct sequence *sequence,
		     const struct message *event);
/* The text of its first annotation. */
struct tc_str first_annotation(struct trace *trace, const struct sequence *sequence,
			       const struct message *event);
void put_double(struct tc_buf *buf, uint64_t bits);
void read_frame(struct trace *trace, const struct packet *packet);
void read_sample(struct trace *trace, const struct packet *packet);

/* Replaying. */
void replay_kernel_item(struct trace *trace, enum item_type type, int64_t ts, struct tc_str item);
void replay_track_event(struct trace *trace, int64_t ts, struct tc_str rest);
void end_track_events(struct trace *trace, int64_t ts);
void replay_frame(struct trace *trace, int64_t ts, struct tc_str item);
void end_frames(struct trace *trace, int64_t ts);
void replay_sample(struct trace *trace, int64_t ts, struct tc_str item);

#endif
