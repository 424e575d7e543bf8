/* What DFTracer's own records say of processes and hashes, in a form that outlasts their file. */
#ifndef FACTS_H
#define FACTS_H

#include "metadata.h"

/* A label is a fact too, under its own number. */
enum fact { HOST_OF_PID = LABELS, TIME_UNIT, LAST_END, HOST_NAME, FILE_NAME };

/* What a fact is about, as texts without quotes. `id` is a pid or a hash. */
struct subject {
	struct tc_str id, host, tid;
};

/* Starts as { 0 }. */
struct facts {
	struct dictionary values;
	bool is_unordered; /* so of two records that disagree, neither is the later or holds */
	struct tc_buf key;
};

struct subject subject_of(const struct threads *threads, uint32_t thread);
/* Takes what a metadata record or an `end` says of its process. */
void facts_note(struct facts *facts, const struct threads *threads, const struct event *event);
/* Takes the name that a metadata record gives to a hash. */
void facts_note_hash(struct facts *facts, const struct tc_record *record);
/* As padded JSON, or empty. */
struct tc_str facts_get(struct facts *facts, enum fact fact, struct subject subject);

/* Appends each key and each value, with a NUL after it. */
void facts_save(const struct facts *facts, struct tc_buf *text);
void facts_load(struct facts *facts, struct tc_str text);
/* Leaves it empty and usable. */
void facts_free(struct facts *facts);

#endif
