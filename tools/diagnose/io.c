#include "io.h"

#include <math.h>

int64_t min_transfers = NOT_SET;

bool is_transfer(const struct tc_row *row)
{
	return tc_number(row, "size") > 0;
}

bool has_op(const struct tc_row *row, const char *op)
{
	return tc_is(tc_text(row, "op"), op);
}

bool is_metadata(const struct tc_row *row)
{
	return has_op(row, "metadata");
}

bool is_on_channel(const struct tc_row *row)
{
	return tc_is_channel(tc_unquoted(tc_json(row, "file")));
}

bool is_library(const struct tc_row *row)
{
	const char *const file = tc_text(row, "file");

	return file && (strstr(file, ".so.") || tc_ends(tc_str_of(file), TC_STR(".so")));
}

const struct tc_call *call_of(struct diagnosis *d, const struct tc_row *row)
{
	return row->name ? tc_calls_find(&d->io.known_calls, tc_str_of(row->name)) : NULL;
}

enum tc_position effect_of(struct diagnosis *d, const struct tc_row *row)
{
	const struct tc_call *const call = call_of(d, row);

	return call ? call->position : TC_IGNORES_POSITION;
}

struct tc_rows only(const struct tc_row *row)
{
	struct tc_rows rows = { 0 };

	TC_APPEND(&rows, row);
	return rows;
}

/* Evidence from older releases has only the power of two. */
double bytes_of(struct tc_rows rows)
{
	double bytes = 0;

	TC_FOR_EACH (row, rows)
		bytes += fmax(tc_number(row, "bytes"), row->count * tc_number(row, "size"));
	return bytes;
}

bool is_local(const struct diagnosis *d)
{
	return tc_having(tc_spans(d->job, TC_LAYERS), "cat", "syscall").count;
}

static bool is_aggregated(const struct tc_row *row)
{
	return tc_is(tc_text(row, "kind"), "aggregate") && tc_text(row, "op");
}

bool has_aggregates(const struct diagnosis *d)
{
	return tc_evidence(d->job, "aggregated-io").count;
}

bool need_io_calls(struct diagnosis *d)
{
	const bool has_calls = tc_evidence(d->job, "io").count;

	/* Evidence from older releases leaves aggregates out. */
	if (!has_aggregates(d) && !tc_counted_runs(d->job).count &&
	    tc_pick(tc_result(d->job, TC_IO), is_aggregated).count)
		not_checked(d, has_calls ? "for the I/O calls that the traces give only as totals" :
					   "the traces give I/O calls only as totals");
	else if (!has_calls)
		does_not_apply(d, "the traces have no I/O calls");
	return has_calls;
}

bool need_counters(struct diagnosis *d)
{
	if (!tc_counted_runs(d->job).count)
		does_not_apply(d, "the traces have no counters of Darshan");
	return tc_counted_runs(d->job).count;
}

struct tc_row sum_calls(const struct diagnosis *d, tc_row_test *picks)
{
	return tc_sum(tc_pick(tc_evidence(d->job, "io"), picks));
}

static const struct tc_row *find_filed(struct diagnosis *d, struct tc_index *index,
				       const char *kind, const char *field, const char *family,
				       const char *value)
{
	if (!index->sums.count)
		TC_FOR_EACH (row, tc_evidence(d->job, kind)) {
			tc_file(index, tc_text(row, "file"), tc_text(row, field), row);
			if (tc_text(row, field))
				tc_file(index, tc_text(row, "file"), NULL, row);
		}
	return tc_find(index, family, value ? tc_keep(tc_str_of(value)) : NULL);
}

struct tc_row calls_on(struct diagnosis *d, const char *family, const char *op)
{
	return *find_filed(d, &d->io.calls, "io", "op", family, op);
}

struct tc_row uses_of(struct diagnosis *d, const char *family, const char *use)
{
	return *find_filed(d, &d->io.uses, "file-use", "use", family, use);
}
