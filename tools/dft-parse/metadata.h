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
	uint32_t rank; /* the envelope's, as a text */
	/* Only a preview notes these. */
	uint32_t first_host; /* its thread plus 1 */
	int64_t first_time;
};

/* Starts as { 0 }. */
struct metadata {
	/* These outlast a file, since only one file of a split trace has each definition. */
	struct dictionary hashes[HASH_KINDS];
	struct dictionary ranks; /* by host and pid */

	struct threads threads;
	struct dictionary names_by_tid; /* uftrace gives a thread's tid as the pid of its name */
	struct trace *traces;
	size_t traces_capacity;
	int32_t unit; /* of ts and dur */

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

/* Starts on the record that the reader has just given: finds its phase and its thread. */
static inline void metadata_place(struct metadata *metadata, struct reader *reader,
				  const struct tc_record *record, struct event *event)
{
	start_event(event, record, reader->is_json);
	if (TC_UNLIKELY(reader->at_start || reader->has_envelope))
		metadata_follow_reader(metadata, reader);
	event->thread = threads_find(&metadata->threads, tc_get(record, PID), tc_get(record, TID),
				     tc_get(record, host_field_of(event)));
}

/* The label that a metadata record gives, or LABELS if it gives none. */
enum label label_given_by(const struct tc_record *record);
void metadata_read(struct metadata *metadata, struct tc_tool *t, const struct event *event);
/* As padded JSON; empty if the file has not given it. */
struct tc_str metadata_label(struct metadata *metadata, uint32_t thread, enum label label);
/* The rank that an earlier file of a split trace gave the thread's process, or empty. */
struct tc_str metadata_inherited_rank(struct metadata *metadata, uint32_t thread);
/* Leaves it empty and usable. */
void metadata_free(struct metadata *metadata);

#endif
