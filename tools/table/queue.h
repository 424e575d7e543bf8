/* Texts in the order of their coming, to be read any number of times. Many go to a file. */
#ifndef QUEUE_H
#define QUEUE_H

#include "memory/lib/spill.h"

/* Starts as { 0 }, with `budget` set. */
struct queue {
	size_t budget;	      /* fewer bytes than this need no file */
	struct tc_buf latest; /* those that follow the file's */
	struct tc_spill spill;
	struct tc_spill_reader reader;
};

/* After a false result from any of these, `spill.failure` says why. */
bool queue_add(struct queue *queue, struct tc_str text);
/* Ends the adding, and goes to the first text. */
bool queue_rewind(struct queue *queue);
/* There must be a next. It is padded, a newline follows it, and it is valid until the next call. */
bool queue_next(struct queue *queue, struct tc_str *text);
void queue_free(struct queue *queue);

#endif
