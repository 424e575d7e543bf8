#include "rows.h"

#include "fill.h"
#include "table/lib/seen.h"
#include "table/lib/showing.h"

#include <math.h>
#include <stdlib.h>

/* When a group's calls ran, in nanoseconds. */
struct activity {
	uint64_t busy_time;
	int64_t first_start, last_end;
	bool any;
};

struct row_writer {
	struct tc_summary *summary;
	uint32_t filled_from; /* the groups from this one on are empty buckets */
	uint32_t dur, self_time, child_time, size, parent_time, root_time; /* columns, or TC_NONE */
	bool by_parent, by_root;
	bool has_column[TC_MAX_FIELDS];
	tc_wide job_time;
	struct activity *activities; /* by group */
	uint32_t *distinct_counts;   /* by group, then position */
	struct tc_buf *out, name, scratch[2];
	uint32_t group;				  /* whose row is being written */
	struct tc_moments moments[TC_MAX_FIELDS]; /* its values, by column */
};

static const struct tc_moments *moments_in(const struct row_writer *r, uint32_t column)
{
	static const struct tc_moments none;

	return column == TC_NONE ? &none : &r->moments[column];
}

/* Starts the member FIELD_SUFFIX, or FIELD. A key of that name would be written twice. */
static void put_name(struct row_writer *r, struct tc_str field, const char *suffix)
{
	r->name.size = 0;
	tc_put(&r->name, field);
	tc_put(&r->name, *suffix ? TC_STR("_") : TC_STR(""));
	tc_put(&r->name, tc_str_of(suffix));
	if (tc_plan_has_key(&r->summary->plan, r->summary->tool, tc_terminated(&r->name)))
		tc_misuse(r->summary->tool, "'%s' would be both a key and a result", r->name.at);
	tc_put_char(r->out, ',');
	tc_put_padded_string(r->out, tc_content(&r->name));
	tc_put_char(r->out, ':');
}

static void put_keys(struct row_writer *r)
{
	const struct tc_plan *const plan = &r->summary->plan;
	struct tc_str key = tc_interned(&r->summary->sums.keys, r->group);
	int64_t bin;

	for (uint32_t i = 0; i < plan->key_count; i++) {
		const struct tc_str value = tc_take_key_value(&key);

		tc_put_char(r->out, ',');
		tc_put_padded_string(r->out, tc_field_name(r->summary->tool, plan->keys[i].field));
		tc_put_char(r->out, ':');
		if (plan->keys[i].binned && tc_to_int(value, &bin) && bin >= 0 && bin < TC_BINS)
			tc_put_string(r->out, tc_str_of(tc_bin_names[bin]));
		else
			tc_put(r->out, value);
	}
}

/* The step to which a mean or deviation of about this size is rounded. */
static int64_t step_for(const struct tc_column *column, double size)
{
	return column->is_time		    ? TC_NANOSECOND :
	       fabs(size) >= (double)TC_ONE ? TC_ONE / 1000000 :
					      1;
}

static tc_wide percentile(const struct row_writer *r, uint32_t column, const struct tc_moments *m,
			  int64_t millionths)
{
	const int64_t rank = (int64_t)(((tc_wide)m->weight * millionths + 999999) / 1000000);

	return rank == m->weight ?
		       m->max :
		       tc_histogram_value(&r->summary->histogram, r->group, column, rank);
}

/* False if it is unknown. */
static bool compute(const struct row_writer *r, uint32_t position, const struct tc_statistic *stat,
		    tc_wide *result)
{
	const struct tc_column *const column = &r->summary->plan.columns[position];
	const struct tc_moments *const m = moments_in(r, position);

	*result = stat->type == TC_STAT_MIN ? m->min : stat->type == TC_STAT_MAX ? m->max : m->sum;
	if (stat->type == TC_STAT_SUM)
		return m->any || (r->group >= r->filled_from && r->has_column[position]);
	if (m->weight < (stat->type == TC_STAT_STD ? 2 : 1) ||
	    (m->aggregated && stat->type != TC_STAT_MEAN))
		return false;
	if (stat->type == TC_STAT_MEAN) {
		*result = tc_divide_rounded(m->sum, m->weight,
					    step_for(column, (double)m->sum / (double)m->weight));
	} else if (stat->type == TC_STAT_STD) {
		const double deviation = fmin(tc_moments_deviation(m), 2 * (double)TC_VALUE_LIMIT);

		*result = tc_divide_rounded((tc_wide)round(deviation), 1,
					    step_for(column, deviation));
	} else if (stat->type == TC_STAT_PERCENTILE) {
		*result = percentile(r, position, m, stat->millionths);
	}
	return true;
}

static void put_stats(struct row_writer *r)
{
	const struct tc_plan *const plan = &r->summary->plan;
	tc_wide result;

	for (uint32_t i = 0; i < plan->column_count; i++) {
		for (uint32_t j = 0; j < plan->stat_count && plan->columns[i].shown; j++) {
			if (!compute(r, i, &plan->stats[j], &result))
				continue;
			put_name(r, tc_field_name(r->summary->tool, plan->columns[i].field),
				 plan->stats[j].name);
			tc_put_wide(r->out, result, TC_DECIMALS);
		}
	}
	for (uint32_t i = 0; i < plan->distinct_count; i++) {
		put_name(r, tc_field_name(r->summary->tool, plan->distinct[i]), "distinct");
		tc_put_int(r->out, r->distinct_counts[(size_t)r->group * plan->distinct_count + i]);
	}
}

/* NAN if no record had the field. */
static double sum_of(const struct row_writer *r, uint32_t column)
{
	const struct tc_moments *const m = moments_in(r, column);

	return m->any ? (double)m->sum / (double)TC_ONE : (double)NAN;
}

/* For a time that all the group's records share; 0 if none has it. */
static double shared_time(const struct row_writer *r, uint32_t column)
{
	return (double)moments_in(r, column)->max / (double)TC_ONE;
}

static void put_ratio(struct row_writer *r, const char *name, const char *suffix, double part,
		      double whole)
{
	if (!isfinite(part / whole))
		return;
	put_name(r, tc_str_of(name), suffix);
	tc_put_double(r->out, part / whole);
}

static void put_rates(struct row_writer *r)
{
	const struct tc_group *const group = &r->summary->sums.groups[r->group];
	const double bytes = sum_of(r, r->size), microseconds = sum_of(r, r->dur);
	const struct activity *const activity = &r->activities[r->group];

	put_ratio(r, "bandwidth", "", bytes * 1e6, microseconds);
	put_ratio(r, "ops", "", (double)group->count * 1e6, microseconds);
	put_ratio(r, "intensity", "", (double)group->count, bytes);
	if (group->untimed || (!group->kinds && r->group < r->filled_from))
		return;
	put_name(r, TC_STR("busy_time"), "");
	tc_put_wide(r->out, activity->busy_time, 3);
	put_ratio(r, "bandwidth", "wall", bytes * 1e9, (double)activity->busy_time);
	if (!activity->any && r->group < r->filled_from)
		return;
	put_name(r, TC_STR("wall_time"), "");
	tc_put_wide(r->out, (tc_wide)activity->last_end - activity->first_start, 3);
}

static void put_shares(struct row_writer *r, const char *suffix, uint32_t whole)
{
	put_ratio(r, "dur", suffix, sum_of(r, r->dur), shared_time(r, whole));
	put_ratio(r, "self_time", suffix, sum_of(r, r->self_time), shared_time(r, whole));
	put_ratio(r, "child_time", suffix, sum_of(r, r->child_time), shared_time(r, whole));
}

static void put_fractions(struct row_writer *r)
{
	const double job = (double)r->job_time / 1000;

	put_ratio(r, "dur", "frac_job", sum_of(r, r->dur), job);
	put_ratio(r, "child_time", "frac_self", sum_of(r, r->child_time), sum_of(r, r->dur));
	if (r->by_parent)
		put_shares(r, "frac_parent", r->parent_time);
	/* Under a null parent_id, a group can hold many roots. */
	if ((r->by_parent || r->by_root) && moments_in(r, r->root_time)->any &&
	    (r->by_root || moments_in(r, r->parent_time)->any ||
	     r->summary->sums.groups[r->group].count == 1)) {
		put_shares(r, "frac_root", r->root_time);
		put_ratio(r, "root_time", "frac_job", shared_time(r, r->root_time), job);
	}
}

static void write_row(struct row_writer *r)
{
	const struct tc_settings *const settings = r->summary->plan.settings;

	for (uint32_t i = 0; i < r->summary->plan.column_count; i++)
		r->moments[i] = tc_sums_moments(&r->summary->sums, r->group, i);
	r->out = tc_begin(r->summary->tool);
	put_keys(r);
	TC_PUT(r->out, ",\"count\":");
	tc_put_int(r->out, r->summary->sums.groups[r->group].count);
	if (settings->max_buckets) {
		put_name(r, TC_STR("bucket_time"), "");
		tc_put_time(r->out, r->summary->plan.keys[r->summary->plan.time_key].bucket_width);
	}
	put_stats(r);
	if (settings->rates)
		put_rates(r);
	if (settings->fractions)
		put_fractions(r);
	if (tc_ok(r->summary->tool))
		tc_end(r->summary->tool);
}

static void prepare(struct row_writer *r)
{
	struct tc_summary *const s = r->summary;
	const struct tc_plan *const plan = &s->plan;

	for (uint32_t i = 0; i < plan->column_count; i++)
		r->has_column[i] = tc_sums_has_column(&s->sums, i);
	r->dur = tc_plan_column(plan, s->tool, "dur");
	r->self_time = tc_plan_column(plan, s->tool, "self_time");
	r->child_time = tc_plan_column(plan, s->tool, "child_time");
	r->size = tc_plan_column(plan, s->tool, "size");
	r->parent_time = tc_plan_column(plan, s->tool, "parent_time");
	r->root_time = tc_plan_column(plan, s->tool, "root_time");
	r->by_parent = tc_plan_has_key(plan, s->tool, "parent_id");
	r->by_root = tc_plan_has_key(plan, s->tool, "root_id");
	r->job_time = plan->settings->job_time ? plan->settings->job_time :
						 TC_MAX((tc_wide)s->job.last - s->job.first, 0);
	tc_histogram_sort(&s->histogram);
	tc_busy_unite(&s->busy);
	r->activities = tc_zeroed(s->sums.keys.count, sizeof(*r->activities));
	for (struct tc_piece piece; tc_busy_take(&s->busy, &piece);) {
		struct activity *const activity = &r->activities[piece.group];

		activity->busy_time += (uint64_t)piece.end - (uint64_t)piece.start;
		activity->first_start = activity->any ? activity->first_start : piece.start;
		activity->last_end = piece.end;
		activity->any = true;
	}
	r->distinct_counts =
		tc_zeroed((size_t)s->sums.keys.count * plan->distinct_count, sizeof(uint32_t));
	for (uint32_t i = 0; i < s->distinct_values.count; i++) {
		const struct tc_distinct_value entry = tc_summary_distinct(s, i);

		r->distinct_counts[(size_t)entry.group * plan->distinct_count + entry.position]++;
	}
}

static bool check_input(const struct tc_summary *s)
{
	bool mixed = false;

	for (tc_field field = 1; field < TC_MAX_FIELDS; field++)
		if (s->plan.required & TC_BIT(field) && !tc_saw(s->tool, field))
			return tc_fail_unseen(s->tool, field);
	for (uint32_t group = 0; group < s->sums.keys.count; group++)
		mixed |= (s->sums.groups[group].kinds & (s->sums.groups[group].kinds - 1)) != 0;
	if (mixed && tc_plan_column(&s->plan, s->tool, "dur") != TC_NONE)
		tc_warn(s->tool,
			"dur is added across kinds of record, which may count time twice; add kind to --keys, or choose one with tc-where");
	return true;
}

/* On a terminal: heaviest first, unless the keys have an order of their own. */
static void show_as_table(struct row_writer *r)
{
	const struct tc_summary *const s = r->summary;
	const struct tc_plan *const plan = &s->plan;
	const char *arguments[] = { "--sort", "count", NULL };
	uint32_t best = TC_NONE;

	for (uint32_t i = 0; i < plan->column_count; i++)
		if (plan->columns[i].shown && r->has_column[i] &&
		    (best == TC_NONE || i == r->self_time))
			best = i;
	if (best != TC_NONE &&
	    (!plan->settings->stats.count || tc_list_has(&plan->settings->stats, "sum"))) {
		tc_put(&r->name, tc_field_name(s->tool, plan->columns[best].field));
		TC_PUT(&r->name, "_sum");
		arguments[1] = tc_terminated(&r->name);
	}
	for (uint32_t i = 0; i < plan->key_count; i++)
		if (plan->keys[i].bucket_width || plan->keys[i].binned)
			arguments[0] = NULL;
	tc_show_as_table(s->tool, arguments);
}

static int by_key(const void *a, const void *b, void *rows)
{
	struct row_writer *const r = rows;

	return tc_compare_keys(tc_interned(&r->summary->sums.keys, *(const uint32_t *)a),
			       tc_interned(&r->summary->sums.keys, *(const uint32_t *)b),
			       r->scratch);
}

void write_rows(struct tc_summary *s)
{
	struct row_writer r = { .summary = s, .filled_from = s->sums.keys.count };

	if (!s->sums.keys.count || !check_input(s) || (s->plan.settings->fill && !fill_buckets(s)))
		return;
	uint32_t *const order = tc_zeroed(s->sums.keys.count, sizeof(*order));

	for (uint32_t group = 0; group < s->sums.keys.count; group++)
		order[group] = group;
	qsort_r(order, s->sums.keys.count, sizeof(*order), by_key, &r);
	prepare(&r);
	show_as_table(&r);
	for (uint32_t i = 0; i < s->sums.keys.count && tc_ok(s->tool); i++) {
		r.group = order[i];
		write_row(&r);
	}
	tc_free(order);
	tc_free(r.activities);
	tc_free(r.distinct_counts);
	tc_buf_free(&r.name);
	tc_buf_free(&r.scratch[0]);
	tc_buf_free(&r.scratch[1]);
}
