/* Gives each process and thread the id and the name that it has on the timeline. */
#ifndef TRACKS_H
#define TRACKS_H

#include "tc.h"

struct place {
	int64_t pid, tid;
};

/* How many values tell a process, and a thread, from all others. */
enum { PROCESS_VALUES = 2, THREAD_VALUES = 4 };

struct tracks {
	tc_field host, source, rank, process, pid, tid, cpu, comm;
	TC_MAP(struct track) processes, threads;
	struct tc_buf latest[THREAD_VALUES]; /* those of the latest record, as JSON */
	struct tc_intern taken_ids, names;
	int64_t stand_ins;
	struct tc_buf text, scratch;
};

void start_tracks(struct tracks *tracks, struct tc_tool *t);
/* Where the record goes. If that has a new name, writes the events that say so. */
struct place place_record(struct tracks *tracks, const struct tc_record *record,
			  struct tc_buf *out);
void free_tracks(struct tracks *tracks);

#endif
