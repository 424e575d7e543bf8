/* What a cure of some I/O calls would save. */
#include "io.h"

#include <math.h>

/*
 * Where a trace has no larger calls to compare with, a call is taken to cost as much as moving so
 * many bytes: from the page cache, and to or from a parallel file system.
 */
#define LOCAL_CALL_BYTES (2 << 10)
#define REMOTE_CALL_BYTES (64 << 10)
/* In bytes a microsecond. Whatever a local call takes beyond this rate is not for its bytes. */
#define SLOWEST_DISK 100
/* Calls show the rate of their file if they are this large, and so many times those in question. */
#define LARGE_CALL (256 << 10)
#define TIMES_LARGER 4
/* A cause that takes this much of the run is found whatever its count, if it repeats at all. */
#define MUCH_OF_RUN 0.2
#define FEWEST_CALLS 10

/* The same for a row of the path and for the rows of evidence that have its calls. */
static const char *key_of(const struct tc_row *row)
{
	const char *const name = row->name ? tc_family_of(row->name) : tc_phrase("call");

	/* The evidence gives calls on a channel neither their op nor a size. */
	if (is_on_channel(row))
		return name;
	return tc_phrase("%.*s %.*s %s", TC_SHOW(tc_json(row, "op")), TC_SHOW(tc_json(row, "size")),
			 name);
}

/* The path may sum a call's short rows without their file and size. */
static const char *loose_key_of(const struct tc_row *row)
{
	return tc_phrase("%.*s %s", TC_SHOW(tc_json(row, "op")),
			 row->name ? tc_family_of(row->name) : "");
}

/* Where the indexes have a row's calls. */
struct filing {
	const char *key, *file;
};

static struct filing filing_of(struct diagnosis *d, const struct tc_row *row)
{
	const struct filing own = { key_of(row), tc_text(row, "file") };

	return tc_find(&d->io.on_path, own.key, own.file)->members.count ?
		       own :
		       (struct filing){ loose_key_of(row), NULL };
}

static void index_path(struct diagnosis *d)
{
	struct io_indexes *const io = &d->io;
	const struct tc_rows callers = tc_evidence(d->job, "process-io");

	TC_FOR_EACH (row, tc_path_work(d->job))
		if (tc_text(row, "op") || is_on_channel(row))
			tc_file(&io->on_path,
				tc_text(row, "file") || is_transfer(row) ? key_of(row) :
									   loose_key_of(row),
				tc_text(row, "file"), row);
	TC_FOR_EACH (row, tc_evidence(d->job, "io")) {
		const struct filing filing = filing_of(d, row);

		tc_file(&io->anywhere, filing.key, filing.file, row);
	}
	io->is_local = is_local(d);
	/* Where the path cannot say which calls it has, their threads are taken to be alike. */
	if (has_aggregates(d) || !tc_path_has_calls(d->job))
		io->even_part =
			even_gain(d, 1, clock_of(d, callers.count ? callers : d->job->processes));
}

double time_on_path(struct diagnosis *d, struct tc_rows calls)
{
	double time = 0;

	if (!d->io.anywhere.sums.count)
		index_path(d);
	TC_FOR_EACH (row, calls) {
		const struct filing filing = filing_of(d, row);
		const double waited = tc_find(&d->io.on_path, filing.key, filing.file)->time;
		const double all = tc_find(&d->io.anywhere, filing.key, filing.file)->time;

		time += row->time *
			(waited > 0 && all > 0 ? fmin(waited / all, 1) : d->io.even_part);
	}
	return time;
}

static double usual_overhead(const struct diagnosis *d, double size)
{
	const double call = d->io.is_local ? LOCAL_CALL_BYTES : REMOTE_CALL_BYTES;

	return call / (call + size);
}

double overhead_of(struct diagnosis *d, const struct tc_row *transfers)
{
	const double bytes = bytes_of(only(transfers));
	const double size = bytes / fmax(transfers->count, 1);
	double large_bytes = 0, large_time = 0;

	if (!d->io.anywhere.sums.count)
		index_path(d);
	TC_FOR_EACH (row,
		     calls_on(d, tc_text(transfers, "file"), tc_text(transfers, "op")).members) {
		const double larger = tc_number(row, "size");

		if (larger < fmax(LARGE_CALL, TIMES_LARGER * size))
			continue;
		large_bytes += bytes_of(only(row));
		large_time += row->time * (1 - usual_overhead(d, larger));
	}
	if (transfers->time <= 0)
		return usual_overhead(d, size);
	if (large_bytes <= 0)
		return fmax(usual_overhead(d, size),
			    d->io.is_local ? 1 - bytes / SLOWEST_DISK / transfers->time : 0);
	return fmax(1 - bytes / large_bytes * large_time / transfers->time, 0);
}

void cure_also(struct diagnosis *d, struct cure *cure, struct tc_rows calls, double part)
{
	TC_FOR_EACH (row, calls) {
		const double saved = part * time_on_path(d, only(row));
		const struct filing filing = filing_of(d, row);
		/* Its state, for replays: a quick call on a pipe counts as computing. */
		const struct tc_row *const waited =
			tc_find(&d->io.on_path, filing.key, filing.file);

		TC_APPEND(&cure->all, row);
		if (saved > 0)
			tc_add_copy(&cure->saved,
				    (struct tc_row){ .cells = waited->cells, .time = saved });
	}
}

void cure_calls(struct diagnosis *d, struct cure *cure, struct tc_rows calls, double part)
{
	TC_FOR_EACH (row, calls)
		TC_APPEND(&cure->calls, row);
	cure_also(d, cure, calls, part);
}

bool saves_much(struct diagnosis *d, const struct cure *cure)
{
	return tc_path_gain(d->job, cure->saved) >= MUCH_OF_RUN * tc_run_length(d->job);
}

bool are_many(struct diagnosis *d, const struct cure *cure, int64_t option, int64_t usual)
{
	const double count = tc_sum(cure->calls).count;

	if (option != NOT_SET)
		return count > (double)option;
	return count > (double)usual || (count >= FEWEST_CALLS && saves_much(d, cure));
}

struct finding *add_io_finding(struct diagnosis *d, const struct cure *cure, tc_row_test *kind)
{
	const struct tc_rows callers = tc_pick(tc_evidence(d->job, "process-io"), kind);
	struct finding *const finding =
		add_finding(d, tc_sum(cure->calls).time,
			    clock_of(d, callers.count ? callers : d->job->processes),
			    tc_path_gain(d->job, cure->saved));

	if (finding) {
		finding->calls = cure->all;
		finding->explains = time_on_path(d, cure->all);
		finding->functions = tc_group_families(cure->calls, "name");
	}
	return finding;
}
