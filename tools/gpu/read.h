/* Takes from records what a trace needs, and tells where one trace file ends. */
#ifndef READ_H
#define READ_H

#include "trace.h"
#include "where/lib/pattern.h"

#define READ_FIELDS(X)                                                                             \
	X(NAME, "name")                                                                            \
	X(CAT, "cat")                                                                              \
	X(PART, "part")                                                                            \
	X(SOURCE, "source")                                                                        \
	X(HOST, "host")                                                                            \
	X(RANK, "rank")                                                                            \
	X(PID, "pid")                                                                              \
	X(TID, "tid")                                                                              \
	X(WORLD_SIZE, "world_size")                                                                \
	X(DEVICE, "device")                                                                        \
	X(STREAM, "stream")                                                                        \
	X(IO_OP, "op")                                                                             \
	X(CORRELATION, "args.correlation")                                                         \
	X(CORRELATION_ID, "args.correlation_id")                                                   \
	X(EXTERNAL_ID, "args.External id")                                                         \
	X(OLD_EXTERNAL_ID, "args.external id")                                                     \
	X(COLLECTIVE_NAME, "args.Collective name")                                                 \
	X(GROUP_NAME, "args.Process Group Name")                                                   \
	X(OLD_GROUP_NAME, "args.Process Group ID")                                                 \
	X(FLOP, "flop")                                                                            \
	X(GROUP_SIZE, "args.Group size")                                                           \
	X(SEQUENCE, "args.Seq")                                                                    \
	X(ELEMENTS, "args.In msg nelems")                                                          \
	X(ELEMENT_TYPE, "args.dtype")
#define AS_ENUMERATOR(field, name) field,
#define AS_NAME(field, name) [field] = (name),

/* The fields that every tool has, those that are read, and those that are only replaced. */
enum field { LAST_COMMON_FIELD = TC_DUR, READ_FIELDS(AS_ENUMERATOR) FIRST_REPLACED };

/* Starts as { 0 }, but for `trace`. */
struct reader {
	struct trace *trace;
	struct tc_pattern **patterns; /* the user's, for communication kernels */
	size_t pattern_count;
	tc_field_set replaced; /* a TC_BIT for each field that an activity is given */

	TC_MAP(bool)
	files; /* of each so far, whether it has activities; `latest` is the current one */
	struct tc_buf part; /* its `part`, if it has one */

	struct known_name *known;
	size_t known_capacity;
	struct tc_roles roles;
	uint32_t arrivals;
	struct tc_buf key, text;
};

/* Asks for the fields. A bad pattern fails the run. */
void reader_open(struct reader *reader, const struct tc_list *patterns);
void reader_close(struct reader *reader);

static inline bool is_activity(const struct tc_record *record)
{
	return tc_has(record, STREAM) && tc_kind_of(record) == TC_SPAN;
}

/* Calls `finish` first if the record is of another file than the last. */
void read_record(struct reader *reader, const struct tc_record *record,
		 void (*finish)(void *context), void *context);

#endif
