#include "counters.h"

#include <math.h>
#include <stdlib.h>

#define MOST 1e18

int64_t rounded(double number)
{
	return llround(fmin(fmax(number, 0), MOST));
}

/* These two give 0 for what is unknown. */
static double amount(const struct pass *p, const struct item *record, size_t field)
{
	return fmax((double)number_in(p, record, field), 0);
}

static double duration(struct tc_str json)
{
	int64_t time;

	return tc_to_time(json, &time) && time > 0 ? (double)time : 0;
}

/* Gives how many numbers of the array it has added to `sums`. */
static size_t add_array(struct tc_str json, double *sums, size_t most)
{
	const char *at = json.at;
	size_t count = 0;

	while (count < most && at < json.at + json.size && *at == (count ? ',' : '[')) {
		char *end;
		const long long number = strtoll(at + 1, &end, 10);

		if (end == at + 1)
			break;
		sums[count++] += fmax((double)number, 0);
		at = end + strspn(end, " ");
	}
	return count;
}

static struct counted_file *file_of(struct pass *p, struct counters *s, const struct item *record)
{
	const word path = get_word(p, record, FILE_NAME);
	struct counted_file *const file = TC_MAP_AT(&s->files, TC_BYTES(path));

	file->path = path;
	return file;
}

static void add_stripes(struct pass *p, struct counters *s, const struct item *record)
{
	struct counted_file *const file = file_of(p, s, record);
	double targets[2] = { 0 };

	file->stripes = amount(p, record, STRIPE_COUNT);
	if (add_array(get_json(p, record, TARGETS), targets, TC_COUNT(targets)) == 1)
		file->target = number_word(p->dictionary, rounded(targets[0]));
}

static void add_transfers(struct pass *p, struct op_counters *op, const struct item *record)
{
	int64_t number;

	add_array(get_json(p, record, SIZES), op->histogram, HISTOGRAM_BINS);
	if (get_number(p, record, SEQUENTIAL, &number) && number >= 0) {
		op->has_order = true;
		op->out_of_order += fmax(amount(p, record, COUNT) - (double)number, 0);
	}
	if (get_number(p, record, HIGHEST_BYTE, &number) && number > 0)
		op->end = fmax(op->end, (double)number + 1);
}

static void add_metadata(struct pass *p, struct module_counters *m, const struct item *record)
{
	m->opens += FIELD_IS(p, record, NAME, "open") ? amount(p, record, COUNT) : 0;
	m->stats += FIELD_IS(p, record, NAME, "stat") ? amount(p, record, COUNT) : 0;
	m->misaligned += amount(p, record, MISALIGNED);
	m->alignment = fmax(m->alignment, amount(p, record, ALIGNMENT));
	if (!get_word(p, record, SLOWEST_RANK))
		return;
	m->slowest.rank = get_word(p, record, SLOWEST_RANK);
	m->slowest.bytes = amount(p, record, SLOWEST_BYTES);
	m->slowest_time = duration(get_json(p, record, SLOWEST_TIME));
}

static void add_op(struct pass *p, struct counters *s, const struct item *record,
		   enum module module)
{
	const enum op_class sort = class_of(s->words, get_word(p, record, OP));

	if (sort == OTHER)
		return;
	struct module_counters *const m = &file_of(p, s, record)->modules[module];
	const word key[] = { get_word(p, record, RANK), s->files.latest, module };
	struct visit *const visit = TC_MAP_AT(&s->visits, TC_BYTES(key));
	const double time = duration(tc_get(record->record, TC_DUR));

	if (s->visits.is_new) {
		*visit = (struct visit){ .rank = key[0], .file = key[1], .module = module };
		m->is_reduced |= !visit->rank;
		m->ranks = m->is_reduced ? s->ranks : m->ranks + 1;
	}
	visit->time[sort] += time;
	visit->bytes += amount(p, record, SIZE);
	m->ops[sort].time += time;
	m->ops[sort].count += amount(p, record, COUNT);
	m->ops[sort].bytes += amount(p, record, SIZE);
	m->collective += amount(p, record, COLLECTIVE);
	if (sort == METADATA)
		add_metadata(p, m, record);
	else
		add_transfers(p, &m->ops[sort], record);
}

static void start_job(struct pass *p, struct counters *s, const struct item *record)
{
	end_counters(p, s);
	s->source = get_word(p, record, SOURCE);
	s->run_time = duration(get_json(p, record, RUN_TIME));
	s->ranks = fmax(amount(p, record, RANKS), 1);
	s->is_partial = TC_IS(get_json(p, record, PARTIAL), "true");
	s->has_job = s->run_time > 0;
}

bool add_counters(struct pass *p, struct counters *s, const struct item *record)
{
	if (FIELD_IS(p, record, CAT, "darshan") && FIELD_IS(p, record, NAME, "job"))
		start_job(p, s, record);
	else if (!s->has_job || get_word(p, record, SOURCE) != s->source)
		return false;
	else if (FIELD_IS(p, record, CAT, "LUSTRE"))
		add_stripes(p, s, record);
	else if (record->kind == TC_AGGREGATE)
		add_op(p, s, record,
		       FIELD_IS(p, record, CAT, "MPIIO") ? MPIIO :
		       FIELD_IS(p, record, CAT, "STDIO") ? STDIO :
							   POSIX);
	return true;
}

void end_counters(struct pass *p, struct counters *s)
{
	if (s->has_job)
		count_run(p, s);
	free_counters(s);
}

void free_counters(struct counters *s)
{
	TC_MAP_FREE(&s->files);
	TC_MAP_FREE(&s->visits);
	s->has_job = false;
}
