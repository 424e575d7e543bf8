/*
 * From counters to wall time. The run is taken to wait for the rank with the most time in its own
 * records, and for the slowest rank of each file that was reduced over all ranks.
 */
#include "counters.h"

#include <math.h>

/* A rank's timers are distrusted if they add up to more than this many times the run. */
#define TIMERS_SLACK 1.05

/* MPI-IO's time holds that of the POSIX calls that it makes. */
static bool is_outermost(const struct counted_file *file, enum module module)
{
	return module != POSIX || file->modules[MPIIO].ranks <= 0;
}

/* A reduced record has only the slowest rank's whole time, so its bytes must tell the ops' parts.
 */
static void split_slowest(struct module_counters *m)
{
	const double part = fmax(m->slowest.bytes / fmax(bytes_of(m), 1), 1 / m->ranks);
	struct visit *const slowest = &m->slowest;

	for (size_t op = 0; op < FILE_OPS; op++)
		slowest->time[op] = m->ops[op].time * (op == METADATA ? 1 / m->ranks : part);
	const double guess = time_of(slowest);

	for (size_t op = 0; op < FILE_OPS && guess > 0 && m->slowest_time > 0; op++)
		slowest->time[op] *= m->slowest_time / guess;
}

static void add_visit(struct visit *sum, const struct visit *visit)
{
	sum->rank = visit->rank;
	sum->bytes += visit->bytes;
	for (size_t op = 0; op < FILE_OPS; op++)
		sum->time[op] += visit->time[op];
}

/* The sum of the slowest rank's own records: all of them, or those of files that it has alone. */
static struct visit slowest_rank(struct counters *s, bool alone, struct visit *all)
{
	TC_MAP(struct visit) ranks = { 0 };
	struct visit slowest = { 0 };

	TC_MAP_FOR (visit, &s->visits) {
		const struct counted_file *const file = &s->files.values[visit->file];

		if (!visit->rank || !is_outermost(file, visit->module) ||
		    (alone && file->modules[visit->module].ranks > 1))
			continue;
		struct visit *const sum = TC_MAP_AT(&ranks, TC_BYTES(visit->rank));

		add_visit(sum, visit);
		add_visit(all, visit);
		slowest = time_of(sum) > time_of(&slowest) ? *sum : slowest;
	}
	TC_MAP_FREE(&ranks);
	return slowest;
}

/* Sets each module's `slowest` and `wall`, and gives the sum of the latter. */
static double find_walls(struct counters *s, word last_rank)
{
	double sum = 0;

	TC_MAP_FOR (visit, &s->visits) {
		struct counted_file *const file = &s->files.values[visit->file];
		struct module_counters *const m = &file->modules[visit->module];

		if (!visit->rank)
			split_slowest(m);
		else if (!m->is_reduced && time_of(visit) >= time_of(&m->slowest))
			m->slowest = *visit;
		if (is_outermost(file, visit->module) &&
		    (!visit->rank || visit->rank == last_rank)) {
			const double wall = time_of(visit->rank ? visit : &m->slowest);

			m->wall += wall;
			sum += wall;
		}
	}
	return sum;
}

static void put_number(struct tc_buf *facts, const char *key, double number)
{
	tc_put_key(facts, key);
	tc_put_int(facts, rounded(number));
}

static void put_time(struct tc_buf *facts, const char *key, double ns)
{
	tc_put_key(facts, key);
	tc_put_time(facts, rounded(ns));
}

/* What both a shared file and the ranks' own files tell of their balance. */
static void put_balance(struct pass *p, struct tc_buf *facts, const struct visit *slowest,
			const double wall[FILE_OPS], double mean_time)
{
	if (slowest->rank) {
		tc_put_key(facts, "slowest_rank");
		tc_put(facts, text_of(p->dictionary, slowest->rank));
	}
	put_number(facts, "slowest_bytes", slowest->bytes);
	put_time(facts, "reading", wall[READ]);
	put_time(facts, "writing", wall[WRITE]);
	put_time(facts, "mean_time", mean_time);
}

static void add_shared_file(struct pass *p, const struct counted_file *file, enum module module,
			    const double wall[FILE_OPS], double all_wall)
{
	const struct module_counters *const m = &file->modules[module];
	const struct module_counters *const mpi =
		module == STDIO ? &(struct module_counters){ 0 } : &file->modules[MPIIO];
	const double ranks = fmax(m->ranks, mpi->ranks);
	struct tc_buf facts = { 0 };

	if (ranks < 2 || !file->path || rounded(all_wall) <= 0)
		return;
	tc_put_key(&facts, "path");
	tc_put(&facts, text_of(p->dictionary, file->path));
	put_number(&facts, "ranks", ranks);
	put_number(&facts, "busy_ranks", busy_ranks(m));
	put_number(&facts, "reads", m->ops[READ].count);
	put_number(&facts, "writes", m->ops[WRITE].count);
	put_number(&facts, "read", m->ops[READ].bytes);
	put_number(&facts, "written", m->ops[WRITE].bytes);
	put_number(&facts, "moved", bytes_of(m));
	put_number(&facts, "misaligned", m->misaligned);
	put_number(&facts, "alignment", m->alignment);
	put_number(&facts, "stripes", file->stripes);
	put_number(&facts, "asked", bytes_of(mpi));
	put_number(&facts, "asked_to_read", mpi->ops[READ].bytes);
	put_number(&facts, "collective", mpi->collective);
	put_number(&facts, "independent",
		   mpi->ops[READ].count + mpi->ops[WRITE].count - mpi->collective);
	put_balance(p, &facts, &m->slowest, wall, (m->ops[READ].time + m->ops[WRITE].time) / ranks);
	table_add(&p->tables[SHARED_FILES],
		  KEY(family_of(p->dictionary, file->path), object_word(p->dictionary, &facts)),
		  &(struct entry){ .count = 1, .time = rounded(all_wall) });
}

static void add_own_files(struct pass *p, struct counters *s, word last_rank, double scale)
{
	struct visit all = { 0 };
	const struct visit slowest = slowest_rank(s, true, &all);
	const double wall[FILE_OPS] = { scale * slowest.time[READ], scale * slowest.time[WRITE] };
	struct tc_buf facts = { 0 };

	if (s->ranks < 2 || !slowest.rank || slowest.rank != last_rank)
		return;
	put_number(&facts, "ranks", s->ranks);
	put_number(&facts, "moved", all.bytes);
	put_balance(p, &facts, &slowest, wall, (all.time[READ] + all.time[WRITE]) / s->ranks);
	table_add(&p->tables[OWN_FILES], KEY(object_word(p->dictionary, &facts)),
		  &(struct entry){ .count = 1, .time = rounded(scale * time_of(&slowest)) });
}

static void add_to_target(struct pass *p, const struct counted_file *file)
{
	const struct module_counters *const m = &file->modules[POSIX];
	const int64_t time = rounded(m->ops[READ].time + m->ops[WRITE].time);

	if (file->target && m->ranks == 1 && bytes_of(m) > 0)
		table_add(&p->tables[STORAGE_TARGETS], KEY(file->target),
			  &(struct entry){ .count = 1,
					   .time = time,
					   .bytes = rounded(bytes_of(m)),
					   .example = { file->path, .longest = time } });
}

static void add_to_path(struct pass *p, const char *state, const char *name, double time)
{
	if (rounded(time) > 0)
		table_add(&p->tables[COUNTED_PATH],
			  KEY(string_word(p->dictionary, tc_str_of(state)),
			      string_word(p->dictionary, tc_str_of(name))),
			  &(struct entry){ .time = rounded(time) });
}

/* The calls that count are the innermost ones. What MPI-IO takes beyond them is its own. */
static void add_module(struct pass *p, struct counters *s, const struct counted_file *file,
		       enum module outer, double scale)
{
	const enum module inner = outer == MPIIO && file->modules[POSIX].ranks > 0 ? POSIX : outer;
	const struct visit *const slowest = &file->modules[inner].slowest;
	const double all = scale * file->modules[outer].wall;
	const double longest = fmax(time_of(&file->modules[outer].slowest), time_of(slowest));
	double wall[FILE_OPS], rest = all;

	for (size_t op = 0; op < FILE_OPS; op++) {
		wall[op] = longest > 0 ? all * slowest->time[op] / longest : 0;
		rest -= wall[op];
	}
	count_calls(p, s, file, inner, wall);
	add_to_path(p, "communication", "MPI-IO's exchange and waiting", rest);
	add_shared_file(p, file, inner, wall, all);
}

/* One thread cannot be in its calls for longer than the run. Several can, and so can a bad timer.
 */
static double longest_timer(const struct counters *s, const struct visit *last)
{
	double longest = time_of(last);

	TC_MAP_FOR (file, &s->files)
		for (enum module module = POSIX; module < MODULES; module++)
			longest = fmax(longest, time_of(&file->modules[module].slowest));
	return longest;
}

void count_run(struct pass *p, struct counters *s)
{
	const struct visit last = slowest_rank(s, false, &(struct visit){ 0 });
	const double in_io = find_walls(s, last.rank), longest = longest_timer(s, &last);
	const bool is_trusted = longest <= TIMERS_SLACK * s->run_time;
	const double scale = is_trusted ? fmin(s->run_time / fmax(in_io, 1), 1) : 0;

	TC_MAP_FOR (file, &s->files) {
		for (enum module module = POSIX; module < MODULES; module++)
			if (file->modules[module].ranks > 0 && is_outermost(file, module))
				add_module(p, s, file, module, scale);
		add_to_target(p, file);
	}
	add_own_files(p, s, last.rank, scale);
	add_to_path(p, "unknown",
		    is_trusted ? "time outside I/O" : "time that the timers do not explain",
		    s->run_time - scale * in_io);
	table_add(&p->tables[COUNTED_RUNS],
		  KEY(s->source, s->is_partial ? word_of(p->dictionary, TC_STR("true")) : 0,
		      is_trusted ? 0 : number_word(p->dictionary, rounded(longest / 1000))),
		  &(struct entry){ .count = rounded(s->ranks),
				   .time = rounded(s->run_time),
				   .wall = (tc_wide)rounded(s->ranks) * rounded(s->run_time) });
}
