/* A file's counters as rows of calls. Darshan does not time classes of call, so we estimate. */
#include "counters.h"
#include "file_uses.h"

#include <math.h>

/* Making a call is taken to cost as much as moving so many bytes. */
#define CALL_BYTES (64 << 10)

/* Bin i has the sizes above bounds[i], up to and including the next bound. */
static const double bounds[HISTOGRAM_BINS + 1] = { 1,	      100,     1 << 10, 10 << 10,
						   100 << 10, 1 << 20, 4 << 20, 10 << 20,
						   100 << 20, 1 << 30, 0x1p40 };

enum { OPEN = METADATA, STAT, CALLS };

static const char *const names[MODULES][CALLS] = {
	[POSIX] = { "read", "write", "open", "stat" },
	[MPIIO] = { "MPI_File_read", "MPI_File_write", "MPI_File_open", "stat" },
	[STDIO] = { "fread", "fwrite", "fopen", "stat" },
};

/* One op of a file, of which some calls get a part. */
struct whole {
	const struct counted_file *file;
	word op;
	double time, wall;
};

struct calls {
	const char *name;
	double count, size, part;
	const char *order; /* or NULL */
};

static void add_calls(struct pass *p, const struct counters *s, const struct whole *whole,
		      struct calls calls)
{
	if (rounded(calls.count) < 1)
		return;
	struct dictionary *const words = p->dictionary;
	const word family = family_of(words, whole->file->path);
	const word name = string_word(words, tc_str_of(calls.name));
	const word order = calls.order ? string_word(words, tc_str_of(calls.order)) : 0;
	const word size = calls.size > 0 ? size_bin(s->words, TC_MAX(rounded(calls.size), 1)) : 0;
	struct entry entry = {
		.count = rounded(calls.count),
		.time = rounded(whole->time * calls.part),
		.bytes = rounded(calls.size * calls.count),
		.example = { whole->file->path,
			     .longest = rounded(whole->time * calls.part / calls.count) },
	};

	table_add(&p->tables[BY_FILE], KEY(whole->op, size, order, name, family), &entry);
	entry.time = rounded(whole->wall * calls.part);
	entry.bytes = 0;
	if (entry.time)
		table_add(&p->tables[COUNTED_PATH],
			  KEY(string_word(words, TC_STR("io")), name, whole->op, size, family),
			  &entry);
}

/* `place` runs from 0 to 1, on a logarithmic scale. */
static double size_in(size_t bin, double place)
{
	return bounds[bin] * pow(bounds[bin + 1] / bounds[bin], place);
}

static double bytes_at(const struct op_counters *op, double place)
{
	double bytes = 0;

	for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
		bytes += op->histogram[bin] > 0 ? op->histogram[bin] * size_in(bin, place) : 0;
	return bytes;
}

/* The one place in all bins at which the calls add up to their bytes. */
static double place_in_bins(const struct op_counters *op)
{
	double low = 0, high = 1;

	for (int step = 0; step < 40; step++) {
		const double middle = (low + high) / 2;

		*(bytes_at(op, middle) < op->bytes ? &low : &high) = middle;
	}
	return high;
}

/* `backward` is the share of the calls that go back in the file, or negative if it is unknown. */
static void add_by_order(struct pass *p, const struct counters *s, const struct whole *whole,
			 struct calls calls, double backward)
{
	const double back = round(calls.count * fmax(backward, 0)), each = calls.part / calls.count;

	add_calls(p, s, whole,
		  (struct calls){ calls.name, back, calls.size, each * back, "backward" });
	calls.count -= back;
	calls.part = each * calls.count;
	calls.order = backward < 0 ? NULL : "forward";
	add_calls(p, s, whole, calls);
}

static void add_transfers(struct pass *p, const struct counters *s, const struct whole *whole,
			  const struct module_counters *m, const struct op_counters *op,
			  const char *name)
{
	/* The first call after each open counts as out of order. */
	const double backward =
		op->has_order ? fmax(op->out_of_order - fmax(m->opens, m->ranks), 0) / op->count :
				-1;
	double binned = 0;
	size_t bins = 0;

	for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
		binned += op->histogram[bin];
		bins += op->histogram[bin] > 0;
	}
	if (bins < 2 || op->bytes <= 0) {
		add_by_order(p, s, whole,
			     (struct calls){ name, op->count, op->bytes / op->count, .part = 1 },
			     backward);
		return;
	}
	const double place = place_in_bins(op), work = bytes_at(op, place) + binned * CALL_BYTES;

	for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
		const double count = op->histogram[bin], size = size_in(bin, place);

		if (count > 0)
			add_by_order(p, s, whole,
				     (struct calls){ name, count, size,
						     .part = count * (size + CALL_BYTES) / work },
				     backward);
	}
}

double busy_ranks(const struct module_counters *m)
{
	const double bytes = bytes_of(m);

	return m->slowest.bytes > 0 ? fmax(fmin(round(bytes / m->slowest.bytes), m->ranks), 1) :
				      m->ranks;
}

static void add_use(struct pass *p, word path, word use, const struct op_counters *op, double ranks)
{
	const struct extent extent = { 0, rounded(op->end), rounded(ranks), rounded(op->end) };

	table_add(&p->tables[FILE_USES], KEY(family_of(p->dictionary, path), use, path),
		  &(struct entry){ .count = rounded(op->count),
				   .bytes = rounded(op->bytes),
				   .extent = &extent });
}

void count_calls(struct pass *p, const struct counters *s, const struct counted_file *file,
		 enum module module, const double wall[FILE_OPS])
{
	const struct module_counters *const m = &file->modules[module];
	const struct example user = {
		.name = m->slowest.rank,
		.several = m->ranks > 1 && m->slowest.bytes < bytes_of(m),
	};

	add_to_family(p, file->path);
	for (size_t sort = READ; sort <= WRITE; sort++) {
		const struct op_counters *const op = &m->ops[sort];
		const struct whole whole = { file, s->words->ops[sort], op->time, wall[sort] };

		if (op->count > 0)
			add_transfers(p, s, &whole, m, op, names[module][sort]);
		else if (op->time > 0) /* flushes alone */
			add_calls(p, s, &whole,
				  (struct calls){ names[module][sort], 1, .part = 1 });
		add_file_user(p, file->path, whole.op, user, rounded(op->bytes));
		if (op->count > 0 && op->end > 0)
			add_use(p, file->path, whole.op, op, busy_ranks(m));
	}
	/* Seeks do not reach the file system, so the time is that of the opens and stats. */
	const struct whole whole = { file, s->words->ops[METADATA], m->ops[METADATA].time,
				     wall[METADATA] };
	const double opens = m->opens + m->stats > 0 ? m->opens : (double)(whole.time > 0);
	const double all = fmax(opens + m->stats, 1);

	add_calls(p, s, &whole, (struct calls){ names[module][OPEN], opens, .part = opens / all });
	add_calls(p, s, &whole,
		  (struct calls){ names[module][STAT], m->stats, .part = m->stats / all });
	if (m->opens > 0)
		add_use(p, file->path, s->words->open, &(struct op_counters){ .count = m->opens },
			m->ranks);
}
