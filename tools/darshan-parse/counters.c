/* A record of POSIX, MPI-IO or STDIO, as aggregates. */
#include "write.h"

#include "parsers/lib/calls.h"

#define SIZE_BINS 10
#define COMMON_SIZES 4

/* clang-format off */
/* What a record may hold. A _READ is followed by its _WRITE, and the times come last. */
enum counter {
	UNUSED,
	OPENS, COLLECTIVE_OPENS, STATS, SEEKS, SYNCS, DATA_SYNCS, STREAM_OPENS,
	CALLS_READ, CALLS_WRITE, /* in MPI-IO, the independent ones */
	COLLECTIVE_READ, COLLECTIVE_WRITE, SPLIT_READ, SPLIT_WRITE, NONBLOCKING_READ, NONBLOCKING_WRITE,
	BYTES_READ, BYTES_WRITE, HIGHEST_READ, HIGHEST_WRITE,
	CONSECUTIVE_READ, CONSECUTIVE_WRITE, SEQUENTIAL_READ, SEQUENTIAL_WRITE,
	SIZES_READ, SIZES_WRITE, COMMONEST, MISALIGNED, ALIGNMENT,
	FASTEST_RANK, FASTEST_BYTES, SLOWEST_RANK, SLOWEST_BYTES,
	OPENED, CLOSED, START_READ, START_WRITE, END_READ, END_WRITE, TIME_READ, TIME_WRITE,
	LONGEST_READ, LONGEST_WRITE, METADATA_TIME, FASTEST_TIME, SLOWEST_TIME,
	COUNTERS
};

/* Some numbers in a row of a record. Only the versions from `first` to `last` have them. */
struct column {
	enum counter counter;
	uint8_t width, first, last; /* 0 for a width of 1, and for no bound */
};

#define ONE(what) { .counter = (what) }
#define BOTH(what) ONE(what##_READ), ONE(what##_WRITE)
#define MANY(what, count) { .counter = (what), .width = (count) }
#define SINCE(version, count) { .width = (count), .first = (version) }
#define HISTOGRAMS MANY(SIZES_READ, SIZE_BINS), MANY(SIZES_WRITE, SIZE_BINS)
#define RANKS ONE(FASTEST_RANK), ONE(FASTEST_BYTES), ONE(SLOWEST_RANK), ONE(SLOWEST_BYTES)
#define RANK_TIMES ONE(FASTEST_TIME), ONE(SLOWEST_TIME), MANY(UNUSED, 2)
#define TIMES ONE(OPENED), BOTH(START), SINCE(3, 2), BOTH(END), ONE(CLOSED), BOTH(TIME), \
	ONE(METADATA_TIME), BOTH(LONGEST), RANK_TIMES

static const struct column posix[] = {
	ONE(OPENS), SINCE(4, 2), BOTH(CALLS), ONE(SEEKS), ONE(STATS), ONE(UNUSED),
	{ .counter = STREAM_OPENS, .width = 4, .last = 1 }, ONE(SYNCS), ONE(DATA_SYNCS), SINCE(4, 3),
	ONE(UNUSED), BOTH(BYTES), BOTH(HIGHEST), BOTH(CONSECUTIVE), BOTH(SEQUENTIAL), MANY(UNUSED, 3),
	ONE(MISALIGNED), ONE(ALIGNMENT), MANY(UNUSED, 2), HISTOGRAMS, MANY(UNUSED, 8),
	MANY(COMMONEST, 2 * COMMON_SIZES), RANKS, TIMES, ONE(COUNTERS),
};
static const struct column mpiio[] = {
	ONE(OPENS), ONE(COLLECTIVE_OPENS), BOTH(CALLS), BOTH(COLLECTIVE), BOTH(SPLIT),
	BOTH(NONBLOCKING), ONE(SYNCS), MANY(UNUSED, 3), BOTH(BYTES), MANY(UNUSED, 3), HISTOGRAMS,
	MANY(COMMONEST, 2 * COMMON_SIZES), RANKS, TIMES, ONE(COUNTERS),
};
static const struct column stdio[] = {
	ONE(OPENS), SINCE(2, 1), BOTH(CALLS), ONE(SEEKS), ONE(SYNCS), ONE(BYTES_WRITE),
	ONE(BYTES_READ), BOTH(HIGHEST), RANKS, ONE(METADATA_TIME), ONE(TIME_WRITE), ONE(TIME_READ),
	ONE(OPENED), ONE(UNUSED), ONE(START_WRITE), ONE(START_READ), ONE(UNUSED), ONE(CLOSED),
	ONE(END_WRITE), ONE(END_READ), RANK_TIMES, ONE(COUNTERS),
};
/* clang-format on */

struct record {
	struct log *log;
	struct subject subject;
	const char *bytes;
	size_t places[COUNTERS]; /* among its numbers; 0 if it lacks the counter */
};

/* Finds the places, and gives the count of the record's numbers. */
static size_t lay_out(struct record *r)
{
	const enum module module = r->log->module;
	const uint32_t version = r->log->version;
	const struct column *column = module == POSIX ? posix : module == MPIIO ? mpiio : stdio;
	size_t place = 2;

	for (; column->counter != COUNTERS; column++) {
		if (version < column->first || (column->last && version > column->last))
			continue;
		r->places[column->counter] = place;
		place += TC_MAX(column->width, 1U);
	}
	return place;
}

/* Negative if it is unknown. */
static int64_t get(const struct record *r, enum counter counter)
{
	if (!r->places[counter])
		return -1;
	return (counter < OPENED ? integer_at : time_at)(&r->log->region, r->bytes,
							 r->places[counter]);
}

/* Of those that are known, from `first` to `last`. */
static int64_t sum(const struct record *r, enum counter first, enum counter last, uint32_t step)
{
	int64_t total = 0;

	for (enum counter c = first; c <= last; c += step)
		if (get(r, c) > 0 && __builtin_add_overflow(total, get(r, c), &total))
			damaged(&r->log->region, "its counts are too large to add up");
	return total;
}

/* Since the epoch. A timestamp of 0 was never set. */
static int64_t moment(const struct record *r, enum counter counter)
{
	return get(r, counter) > 0 ? r->log->start + get(r, counter) : -1;
}

struct row {
	struct tc_str name;
	enum tc_op op;
	int64_t count, size, start, time;
};

static size_t begin_row(const struct record *r, struct row row)
{
	struct log *const log = r->log;
	struct tc_output *const out = &log->tool->out;

	begin_record(log, TC_STR("\"aggregate\""), row.name, &r->subject);
	tc_key_json(out, OP, tc_op_json(row.op));
	if (row.start >= 0)
		tc_key_time(out, TS, row.start);
	if (row.time >= 0)
		tc_key_time(out, DUR, row.time);
	tc_key_int(out, COUNT, row.count);
	put_known(log, SIZE, row.size);
	const size_t args = begin_args(log);

	if (r->subject.rank < 0)
		put_arg(log, "ranks", log->ranks);
	return args;
}

static void put_commonest(const struct record *r)
{
	const char *const sizes = r->bytes + 8 * r->places[COMMONEST];
	size_t count = 0;

	if (!r->places[COMMONEST] || r->log->has_wrong_sizes)
		return;
	while (count < COMMON_SIZES && integer_at(&r->log->region, sizes, COMMON_SIZES + count) > 0)
		count++;
	put_array_arg(r->log, "common_sizes", sizes, count);
	put_array_arg(r->log, "common_counts", sizes + sizeof(int64_t) * COMMON_SIZES, count);
}

/* Darshan has one timer for all metadata. Its row also has what belongs to no one op. */
static void write_whole_file(const struct record *r)
{
	struct log *const log = r->log;
	const size_t args =
		begin_row(r, (struct row){ TC_STR("\"metadata\""), TC_OP_METADATA, 0, -1,
					   moment(r, OPENED), get(r, METADATA_TIME) });

	put_time_arg(log, "end", moment(r, CLOSED));
	put_arg(log, "misaligned", get(r, MISALIGNED));
	put_arg(log, "alignment", get(r, ALIGNMENT));
	put_commonest(r);
	if (r->subject.rank < 0) {
		put_arg(log, "fastest_rank", get(r, FASTEST_RANK));
		put_arg(log, "fastest_bytes", get(r, FASTEST_BYTES));
		put_time_arg(log, "fastest_time", get(r, FASTEST_TIME));
		put_arg(log, "slowest_rank", get(r, SLOWEST_RANK));
		put_arg(log, "slowest_bytes", get(r, SLOWEST_BYTES));
		put_time_arg(log, "slowest_time", get(r, SLOWEST_TIME));
	}
	end_record(log, args);
}

static void write_count(const struct record *r, struct tc_str name, int64_t count)
{
	if (count > 0)
		end_record(r->log,
			   begin_row(r, (struct row){ name, TC_OP_METADATA, count, -1, -1, -1 }));
}

/* `side` is 0 for reads and 1 for writes. */
static void write_transfers(const struct record *r, uint32_t side)
{
	struct log *const log = r->log;
	const enum tc_op op = side ? TC_OP_WRITE : TC_OP_READ;
	const int64_t syncs = side ? sum(r, SYNCS, DATA_SYNCS, 1) : 0;
	const struct row row = { tc_op_json(op),
				 op,
				 sum(r, CALLS_READ + side, NONBLOCKING_WRITE, 2),
				 get(r, BYTES_READ + side),
				 moment(r, START_READ + side),
				 get(r, TIME_READ + side) };

	if (!row.count && !syncs && row.size <= 0 && row.time <= 0)
		return;
	const size_t args = begin_row(r, row);

	put_time_arg(log, "end", moment(r, END_READ + side));
	put_time_arg(log, "longest", get(r, LONGEST_READ + side));
	if (get(r, SIZES_READ + side) >= 0)
		put_array_arg(log, "sizes", r->bytes + 8 * r->places[SIZES_READ + side], SIZE_BINS);
	put_arg(log, "sequential", get(r, SEQUENTIAL_READ + side));
	put_arg(log, "consecutive", get(r, CONSECUTIVE_READ + side));
	put_arg(log, "highest_byte", get(r, HIGHEST_READ + side));
	if (log->module == MPIIO) {
		put_arg(log, "independent", get(r, CALLS_READ + side));
		put_arg(log, "collective", sum(r, COLLECTIVE_READ + side, SPLIT_WRITE, 2));
		put_arg(log, "nonblocking", get(r, NONBLOCKING_READ + side));
	}
	if (syncs)
		put_arg(log, "syncs", syncs);
	end_record(log, args);
}

void read_counters(struct log *log)
{
	struct record r = { .log = log };
	const size_t size = 8 * lay_out(&r);

	r.bytes = take(&log->region, size);
	if (!r.bytes)
		return;
	if (get(&r, STREAM_OPENS) > 0) {
		tc_mend(log->tool, "left out a file that was opened as a stream, as Darshan does");
		return;
	}
	r.subject = subject_of(log, r.bytes);
	tc_note_event(r.subject.rank, log->module, (struct tc_str){ r.bytes, size }, log->job_hash,
		      log->start);
	write_whole_file(&r);
	write_count(&r, TC_STR("\"open\""), sum(&r, OPENS, COLLECTIVE_OPENS, 1));
	write_count(&r, TC_STR("\"stat\""), get(&r, STATS));
	write_count(&r, TC_STR("\"seek\""), get(&r, SEEKS));
	write_transfers(&r, 0);
	write_transfers(&r, 1);
}
