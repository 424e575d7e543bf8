/* The fields that are read from records, and the names for a process and a thread. */
#ifndef FIELDS_H
#define FIELDS_H

#include "table.h"

/* In the order in which want_fields asks for them. */
enum {
	NAME = TC_DUR + 1,
	CAT,
	HOST,
	SOURCE,
	PART,
	PID,
	TID,
	CPU,
	RANK,
	PROCESS_NAME,
	COMM,
	CALLER,
	DEPTH,
	SELF_TIME,
	FILE_NAME,
	OP,
	SIZE,
	UNFINISHED,
	ARG_FD,
	ARG_RET,
	ARG_OFFSET,
	ARG_WHENCE,
	ARG_PPID,
	ARG_JANK,
	FIELDS_END,
};

void want_fields(struct tc_tool *t);

/* These append the members that tell the record's process, or its thread, from all others. */
void put_process(struct tc_buf *members, const struct tc_record *record);
void put_thread(struct tc_buf *members, const struct tc_record *record);
/* The members as an object. It changes the buffer. */
word object_word(struct table *table, struct tc_buf *members);

#endif
