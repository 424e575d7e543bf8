/* A record of DXT, as a span for each call. */
#include "write.h"

#include "parsers/lib/calls.h"

#define HEAD_SIZE 104
#define HOST_AT 24
#define HOST_SIZE 64
#define COUNTS_AT (HOST_AT + HOST_SIZE) /* of writes, and then of reads */

static void write_segment(struct log *log, const struct subject *subject, struct tc_str host,
			  enum tc_op op, const char *segment)
{
	const struct region *const r = &log->region;
	struct tc_output *const out = &log->tool->out;
	const int64_t start = time_at(r, segment, 2), end = time_at(r, segment, 3);
	const bool is_timed = start >= 0 && end >= start;

	if (!is_timed && !tc_mend(log->tool, "wrote a call with impossible times as an event"))
		return;
	begin_record(log, is_timed ? TC_STR("") : TC_STR("\"event\""), tc_op_json(op), subject);
	tc_key_json(out, HOST, host);
	tc_key_json(out, OP, tc_op_json(op));
	if (is_timed) {
		tc_key_time(out, TS, log->start + start);
		tc_key_time(out, DUR, end - start);
	}
	put_known(log, SIZE, integer_at(r, segment, 1));
	const size_t args = begin_args(log);

	if (log->module != DXT_MPIIO || log->version > 1) /* whose offsets are wrong */
		put_arg(log, "offset", integer_at(r, segment, 0));
	end_record(log, args);
	tc_note_event(subject->rank, log->module, (struct tc_str){ segment, 32 },
		      log->job_hash ^ (uint64_t)subject->id, log->start + end);
}

void read_segments(struct log *log)
{
	struct region *const r = &log->region;
	const size_t size = log->version >= (log->module == DXT_POSIX ? 2 : 3) ? 40 : 32;
	const char *const head = take(r, HEAD_SIZE);
	struct tc_buf host = { 0 };

	if (!head)
		return;
	const struct subject subject = subject_of(log, head);
	const int64_t counts[] = { integer_at(r, head + COUNTS_AT, 0),
				   integer_at(r, head + COUNTS_AT, 1) };
	const char *segment;

	if (counts[0] < 0 || counts[1] < 0)
		damaged(r, "a count of calls is negative");
	if (head[HOST_AT])
		tc_put_string(&host, (struct tc_str){ head + HOST_AT,
						      strnlen(head + HOST_AT, HOST_SIZE) });
	for (size_t side = 0; side < TC_COUNT(counts); side++)
		for (int64_t i = 0; i < counts[side] && (segment = take(r, size)); i++)
			write_segment(log, &subject, tc_content(&host),
				      side ? TC_OP_READ : TC_OP_WRITE, segment);
	tc_buf_free(&host);
}
