/* What the metadata records so far have said: the unit, and names for hashes, threads and
 * processes. */
#ifndef METADATA_H
#define METADATA_H

#include "dictionary.h"
#include "reader.h"
#include "threads.h"

enum hash_kind { HOST_HASH, FILE_HASH, HASH_KINDS };
enum label { RANK, THREAD_NAME, PROCESS_NAME, LABELS };

/* One of those that were joined in a file. */
struct trace {
	struct envelope envelope;
	uint32_t rank, host;		/* the envelope's, as texts */
	bool has_introduction, goes_on; /* of any of its processes */
	/* Only a preview notes these. */
	uint32_t first_host; /* its thread plus 1 */
	int64_t first_time;
};

/* Starts as { 0 }. */
struct metadata {
	/* These outlast a file, since only one file of a split trace has each definition. */
	struct dictionary hashes[HASH_KINDS];

	struct threads threads;
	struct dictionary names_by_tid; /* uftrace gives a thread's tid as the pid of its name */
	struct trace *traces;
	size_t traces_capacity;
	int32_t unit; /* of the current event's ts and dur */
	int32_t latest_unit,
		common_unit; /* declared in this trace by any record; by one without a pid */

	bool has_units;	       /* whether the file has declared any */
	bool keeps_first_hash; /* rather than its latest definition */
	uint64_t late[LABELS]; /* how many came after events that they apply to */
	uint64_t late_bases;
	uint64_t version; /* changes with any label, and with any host's name */
	struct tc_buf key;
};

void metadata_start_file(struct metadata *metadata);
/* Takes note of a trace's start, and of its envelope. */
void metadata_follow_reader(struct metadata *metadata, struct reader *reader);

static inline struct trace *metadata_trace(const struct metadata *metadata)
{
	return &metadata->traces[metadata->threads.trace];
}

/* A process that is not even introduced is a forked child, which has its parent's unit. */
static inline int32_t unit_of(const struct metadata *metadata, const struct process *process)
{
	return process->has_unit   ? process->unit :
	       process->introduced ? metadata->common_unit :
				     metadata->latest_unit;
}

/* Starts on the record that the reader has just given: finds its phase, thread and unit. */
static inline void metadata_place(struct metadata *metadata, struct reader *reader,
				  const struct tc_record *record, struct event *event)
{
	start_event(event, record, reader->is_json);
	if (TC_UNLIKELY(reader->at_start || reader->has_envelope))
		metadata_follow_reader(metadata, reader);
	event->thread = threads_find(&metadata->threads, tc_get(record, PID), tc_get(record, TID),
				     tc_get(record, host_field_of(event)));
	if (metadata->has_units)
		metadata->unit = unit_of(metadata, process_of(&metadata->threads, event->thread));
}

/* The hash, without quotes, to which a metadata record gives a name. It is empty if there is none.
 */
struct named_hash {
	enum hash_kind kind;
	struct tc_str hash, name;
} hash_named_by(const struct tc_record *record);
bool gives_unit(const struct tc_record *record);
/* `name` is a time_metric, as JSON. */
void metadata_set_unit(struct metadata *metadata, struct tc_tool *t, struct process *process,
		       struct tc_str name);
/* The label that a metadata record gives, or LABELS if it gives none. */
enum label label_given_by(const struct tc_record *record);
/* Moves the event to the right thread, if it is what names that thread's host. */
void metadata_read(struct metadata *metadata, struct tc_tool *t, struct event *event);
/* As padded JSON; empty if the file has not given it. */
struct tc_str metadata_label(struct metadata *metadata, uint32_t thread, enum label label);
/* The rank that its trace gives it. A merged trace keeps one rank's header, which counts for none.
 */
struct tc_str metadata_rank_in_trace(const struct metadata *metadata,
				     const struct process *process);
/* Leaves it empty and usable. */
void metadata_free(struct metadata *metadata);

#endif
