/* straggler: one process spends far longer in a layer than its peers do. */
#include "peers.h"
#include "rule.h"

#include <stdlib.h>

#define MIN_PEERS 3

struct peers {
	const struct process **at;
	size_t count;
	double *values; /* room for one each */
};

/* A process's worst layer. */
struct lag {
	const char *cat;
	double time, median;
};

static double time_in(struct rows rows, const char *cat, const char *name)
{
	double time = 0;

	FOR_ROWS (row, rows)
		if (row->cat == cat && row->name == name)
			time += row->time;
	return time;
}

/* Of a function; or with NULL for its name and `is_layer`, of a whole layer. */
static double median_time(const struct peers *peers, bool is_layer, const char *cat,
			  const char *name)
{
	for (size_t i = 0; i < peers->count; i++)
		peers->values[i] = time_in(
			is_layer ? peers->at[i]->layers : peers->at[i]->functions, cat, name);
	return median_of(peers->values, peers->count);
}

static double median_traced_time(const struct peers *peers)
{
	for (size_t i = 0; i < peers->count; i++)
		peers->values[i] = peers->at[i]->traced;
	return median_of(peers->values, peers->count);
}

/* Where the times are scattered, the median is no norm to fall behind. */
static bool most_are_near(const struct peers *peers, double median, double ratio)
{
	size_t near = 0;

	for (size_t i = 0; i < peers->count; i++)
		near += peers->values[i] <= median * ratio && peers->values[i] * ratio >= median;
	return 2 * near > peers->count;
}

static struct tally excess_by_function(const struct peers *peers, const struct process *process,
				       const char *cat)
{
	struct tally excess = { 0 };

	FOR_ROWS (row, process->functions) {
		const double median =
			row->cat == cat ? median_time(peers, false, cat, row->name) : row->time;

		if (row->time > median)
			tally_row(&excess, row->name, row)->time -= median;
	}
	return excess;
}

static const char *show_layer(const struct diagnosis *d, const struct process *process,
			      const char *cat)
{
	const char *const keys = process->host	 ? (process->pid ? "host,pid" : "host") :
				 process->source ? (process->pid ? "source,pid" : "source") :
						   "pid";
	const char *const where = format("has self_time%s and %s",
					 d->job.has_evidence ? "" : "_sum", where_is("cat", cat));

	if (!d->job.has_evidence)
		return format(
			"tc-where %s %s | tc-table --sort self_time_sum --limit 20 --fields %s,count,self_time_sum",
			shell_word(where), result_path(&d->job, "processes"), keys);
	return summary_command(d, where, process->rank ? format("rank,%s", keys) : keys,
			       "self_time", "--sort self_time_sum --limit 20");
}

static void explain(struct finding *finding, const struct peers *peers,
		    const struct process *process, struct lag lag)
{
	const struct total because = costliest(&finding->functions);
	size_t callers = 0;

	finding->headline = format("In %s, %s spends %s; the median of %s is %s.",
				   lag.cat ? format("the layer %s", as_name(lag.cat)) : "all",
				   process_label(process), as_time(lag.time),
				   counted((double)peers->count, "peer"), as_time(lag.median));
	finding->advice =
		"See whether it is given more work than the others, or its node or storage is slower.";
	if (!because.key)
		return;
	for (size_t i = 0; i < peers->count; i++)
		FOR_ROWS (row, peers->at[i]->functions)
			if (row->cat == lag.cat && row->name == because.key)
				peers->values[callers++] = row->count;
	const double usual_calls =
		2 * callers > peers->count ? median_of(peers->values, callers) : 0;

	finding->because = because.key;
	add_text(finding, "because", shown_name(because));
	finding->detail =
		format("%s of the excess is in %s, with %s against the usual %s.",
		       as_time(TC_MIN(because.time, finding->cost)), as_name(shown_name(because)),
		       counted(because.count, "call"), as_count(usual_calls));
	finding->advice =
		because.count > 1.2 * usual_calls ?
			"It makes more calls than its peers: share that work out, or overlap it with other work." :
			"Its calls are slower than its peers': see whether its data is larger, or its node is slow or busy.";
}

static void report(struct diagnosis *d, const struct peers *peers, const struct process *process,
		   struct lag lag)
{
	const double excess = lag.time - lag.median;

	if (excess < d->limits.min_share * process->traced || !stands_out(&d->job, excess))
		return;
	struct tally functions = excess_by_function(peers, process, lag.cat);
	/* A process that waits while the others work is early, not late. */
	const bool is_early = (is_waiting(costliest(&functions).key) || is_waiting(lag.cat)) &&
			      process->traced - median_traced_time(peers) < excess / 2;
	struct finding *const finding = is_early ? NULL : add_finding(d, excess, process->traced);

	if (!finding) {
		free_tally(&functions);
		return;
	}
	finding->functions = functions;
	add_id(finding, "rank", process->rank);
	add_text(finding, process->host ? "host" : "source",
		 process->host ? process->host : process->source);
	add_id(finding, "pid", process->pid);
	add_text(finding, "cat", lag.cat);
	explain(finding, peers, process, lag);
	finding->command = show_layer(d, process, lag.cat);
}

static void compare_peers(struct diagnosis *d, const struct peers *peers)
{
	const double ratio = d->limits.straggler_ratio;
	struct lag *const lags = tc_zeroed(peers->count, sizeof(*lags));
	struct tally layers = { 0 };

	for (size_t i = 0; i < peers->count; i++)
		FOR_ROWS (row, peers->at[i]->layers)
			total_of(&layers, row->cat);
	for (size_t layer = 0; layer < layers.count; layer++) {
		const char *const cat = layers.at[layer].key;
		const double median = median_time(peers, true, cat, NULL);

		if (!most_are_near(peers, median, TC_MAX(ratio, 1.5)))
			continue;
		for (size_t i = 0; i < peers->count; i++) {
			const double time = time_in(peers->at[i]->layers, cat, NULL);

			if (time >= ratio * median && time - median > lags[i].time - lags[i].median)
				lags[i] = (struct lag){ cat, time, median };
		}
	}
	for (size_t i = 0; i < peers->count; i++)
		if (lags[i].time > 0)
			report(d, peers, peers->at[i], lags[i]);
	free_tally(&layers);
	free(lags);
}

void check_straggler(struct diagnosis *d)
{
	const size_t count = d->job.process_count;
	uint32_t *const firsts = find_peers(&d->job);
	struct peers peers = { .at = tc_zeroed(count + 1, sizeof(const struct process *)),
			       .values = tc_zeroed(count + 1, sizeof(double)) };
	bool is_checked = false;

	for (size_t first = 0; first < count; first++) {
		peers.count = 0;
		for (size_t i = first; firsts[first] == first && i < count; i++)
			if (firsts[i] == first)
				peers.at[peers.count++] = &d->job.processes[i];
		if (peers.count >= MIN_PEERS) {
			compare_peers(d, &peers);
			is_checked = true;
		}
	}
	if (!is_checked)
		not_checked(d, count == 1 ? "there is only one process" :
					    "no three processes do the same work");
	free(firsts);
	free((void *)peers.at);
	free(peers.values);
}
