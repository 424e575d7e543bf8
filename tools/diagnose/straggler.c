/* straggler: some processes work far longer than their peers, which have to wait for them. */
#include "peers.h"
#include "rule.h"

#include <math.h>
#include <stdlib.h>

#define MIN_PEERS 3
#define NEAR 1.5 /* peers within this factor of each other keep the same pace */
#define NAMED 8	 /* the slow processes that a finding names */

static double least_ratio = 1.5;
/* The layer that stands for a process's time outside all spans. */
static const char untraced[] = "untraced";

struct peer {
	double work, waits;	      /* in all layers */
	const struct tc_row *slow_in; /* the layer whose finding names it */
};

/* One set of peers. */
struct comparison {
	struct diagnosis *d;
	size_t peers;
	TC_MAP(struct peer) by_process;
	struct tc_index layers, functions; /* by layer: the work of each peer, and its functions' */
	struct tc_rows work, waits;
	double usual_work, usual_waits;
};

/* The peers' median, with 0 for those that have no row. Of two middle values it takes the lower. */
static double usual_time(const struct comparison *c, struct tc_rows rows)
{
	return c->peers / 2 < rows.count ? tc_ranked(rows).at[c->peers / 2]->time : 0;
}

static struct peer *peer_of(const struct comparison *c, const struct tc_row *row)
{
	const void *const key[] = { row->process };

	return TC_MAP_FIND(&c->by_process, TC_BYTES(key));
}

static void file_work(struct tc_index *index, const char *cat, struct tc_row row, double time)
{
	row.time = time;
	tc_file(index, cat, NULL, tc_copy(row));
}

static void add_peer(struct comparison *c, const struct tc_row *row, double usual_start)
{
	struct tc_job *const job = c->d->job;
	const struct tc_process *const p = row->process;
	/* A rank that is late for its first traced call was at work until then. */
	const double late = p->rank ? fmax(p->start - usual_start, 0) : 0;
	const void *const key[] = { p };
	struct peer *const peer = TC_MAP_AT(&c->by_process, TC_BYTES(key));
	struct tc_index waits = { 0 };

	/* Among these are the calls that wait on pipes, sockets and file locks. */
	const struct tc_rows io = tc_evidence_of(job, "process-io", p);

	peer->work = -tc_sum(tc_having(io, "op", "other")).time -
		     tc_sum(tc_having(io, "op", "lock")).time;
	TC_FOR_EACH (function, tc_evidence_of(job, "function", p))
		file_work(tc_waits(job, function) ? &waits : &c->functions,
			  tc_text(function, "cat"), *function, function->time);
	TC_FOR_EACH (layer, tc_evidence_of(job, "layer", p)) {
		const char *const cat = tc_text(layer, "cat");
		const double work =
			tc_waits(job, layer) ? 0 : layer->time - tc_find(&waits, cat, NULL)->time;

		file_work(&c->layers, cat, *layer, work);
		peer->work += work;
	}
	file_work(&c->layers, untraced, *row, late + tc_sum(p->threads).time - row->time);
	tc_add_copy(&c->work, *row)->time = peer->work;
	tc_add_copy(&c->waits, *row)->time = peer->waits = row->time - peer->work;
}

/*
 * Untraced time may be idle, so it is work only as far as the process waits less than the rest.
 * That holds for a layer too if the rest seem to work while another thread waits for them.
 */
static double excess_in_all(const struct comparison *c, const char *cat, const struct tc_row *row,
			    double usual)
{
	const struct peer *const peer = peer_of(c, row);
	const double by_waits = fmin(c->usual_waits - peer->waits, row->time - usual);

	return cat == untraced ? by_waits : fmax(peer->work - c->usual_work, by_waits);
}

/* Where the times are scattered, the median is no norm to fall behind, and none is slow. */
static struct tc_rows find_slow(const struct comparison *c, const struct tc_row *layer,
				double usual)
{
	const double near = fmax(least_ratio, NEAR);
	size_t at_pace = usual > 0 ? 0 : c->peers;
	struct tc_rows slow = { 0 };

	TC_FOR_EACH (row, layer->members) {
		const struct peer *const peer = peer_of(c, row);
		const double excess = row->time - usual;

		at_pace += row->time < near * usual && row->time * near >= usual;
		if (row->time >= least_ratio * usual &&
		    excess > c->d->min_share * tc_number(row, "wall") &&
		    2 * excess_in_all(c, layer->name, row, usual) >= excess && !peer->slow_in)
			TC_APPEND(&slow, row);
	}
	return 2 * at_pace >= c->peers ? slow : (struct tc_rows){ 0 };
}

/* "ranks 4, 5 and 9 on node2". It adds the fields that name them. */
static const char *name_processes(struct finding *finding, struct tc_rows slow)
{
	const struct tc_process *const worst = tc_longest(slow)->process;
	const char *host = worst->host;
	struct tc_rows ids = { 0 };

	add_id(finding, "rank", worst->rank);
	add_text(finding, host ? "host" : "source", host ? host : worst->source);
	add_id(finding, "pid", worst->pid);
	add_id(finding, "processes", tc_phrase("%zu", slow.count));
	TC_FOR_EACH (row, slow) {
		const struct tc_process *const p = row->process;
		const char *const id = p->rank ? p->rank : p->pid ? p->pid : p->source;

		host = p->host == host ? host : NULL;
		tc_add_copy(&ids, (struct tc_row){ tc_as_name(id),
						   .weight = id ? -strtod(id, NULL) : 0 });
	}
	const char *const place = host ? tc_phrase(" on %s", tc_as_name(host)) : "";
	const size_t listed = TC_MIN(slow.count - 1, NAMED);

	if (slow.count == 1)
		return tc_phrase("%s%s spends", process_label(worst), worst->rank ? place : "");
	ids = tc_ranked(ids);
	return tc_phrase("%s %s and %s%s each spend", worst->rank ? "ranks" : "processes",
			 tc_join(tc_names_of(tc_first(ids, listed)), ", "),
			 slow.count - listed > 1 ? tc_phrase("%zu more", slow.count - listed) :
						   ids.at[listed]->name,
			 place);
}

static void blame_function(struct comparison *c, struct finding *finding,
			   const struct tc_row *layer, size_t slow_count)
{
	struct tc_rows excess = { 0 };

	TC_FOR_EACH (function,
		     tc_group(tc_find(&c->functions, layer->name, NULL)->members, "name")) {
		const double usual = usual_time(c, function->members);

		TC_FOR_EACH (row, function->members)
			if (peer_of(c, row)->slow_in == layer && row->time > usual)
				tc_add_copy(&excess, *row)->time -= usual;
	}
	finding->functions = tc_group(excess, "name");
	const struct tc_row *const because = tc_longest(finding->functions);
	const struct tc_rows callers = tc_having(tc_find(&c->functions, layer->name, NULL)->members,
						 "name", because->name);
	const double calls = because->count / (double)slow_count;
	const double usual_calls = usual_time(c, tc_weighed_by(callers, "count"));

	if (!because->name)
		return;
	finding->because = because->name;
	add_text(finding, "because", tc_real_name(because, "name"));
	add_detail(finding, tc_phrase("%s of the excess is in %s, with %s against the usual %s.",
				      tc_as_time(fmin(because->time, finding->cost)),
				      tc_as_name(tc_real_name(because, "name")),
				      tc_counted(calls, "call"), tc_as_count(usual_calls)));
	finding->advice =
		calls > 1.2 * usual_calls ?
			"It makes more calls than its peers: share that work out, or overlap it with other work." :
			"Its calls are slower than its peers': see whether its data is larger, or its node is slow or busy.";
}

/* For untraced work it shows the waits, the least first. */
static const char *show_layer(const struct diagnosis *d, const struct tc_process *p,
			      const char *cat)
{
	const char *const keys = tc_phrase("%s%s%s", p->rank ? "rank," : "",
					   p->host ? "host" : "source", p->pid ? ",pid" : "");
	const char *const where = cat == untraced ? "has dur" : where_is("cat", cat);
	const char *const command =
		summary_command(d->job, tc_phrase("has self_time and %s", where), keys, "self_time",
				cat == untraced ? "--sort self_time_sum --reverse --limit 20" :
						  "--sort self_time_sum --limit 20");

	return command ? command : stored_command(d->shown_as, TC_PROCESSES, where, keys);
}

static void check_layer(struct comparison *c, const struct tc_row *layer)
{
	const double usual = usual_time(c, layer->members);
	const struct tc_rows slow = find_slow(c, layer, usual);
	const double mean = tc_sum(slow).time / (double)TC_MAX(slow.count, 1);
	double cost = 0;

	TC_FOR_EACH (row, slow)
		cost += excess_in_all(c, layer->name, row, usual);
	struct clock clock = clock_of(c->d, slow);

	if (clock.wall < tc_sum(slow).time) /* they began late */
		clock = (struct clock){ tc_sum(slow).time, .name = clock.name };
	struct finding *const finding =
		add_finding(c->d, cost, clock, even_gain(c->d, cost, clock));

	if (!finding)
		return;
	TC_FOR_EACH (row, slow)
		peer_of(c, row)->slow_in = layer;
	finding->headline =
		tc_phrase("%s, %s %s; the usual among %s is %s.",
			  layer->name == untraced ? "Outside the traced calls" :
			  layer->name ? tc_phrase("In the layer %s", tc_as_name(layer->name)) :
					"In all",
			  name_processes(finding, slow), tc_as_time(mean),
			  tc_counted((double)c->peers, "peer"), tc_as_time(usual));
	if (layer->name == untraced)
		add_detail(finding, tc_phrase("The others wait meanwhile, for %s each.",
					      tc_as_time(c->usual_waits)));
	else
		add_text(finding, "cat", layer->name);
	finding->advice =
		"See whether it is given more work than the others, or its node or storage is slower.";
	blame_function(c, finding, layer, slow.count);
	finding->command = show_layer(c->d, tc_longest(slow)->process, layer->name);
}

/* The layers go by their excess, so that a slow process is named where it loses the most. */
static void compare(struct diagnosis *d, struct tc_rows peers)
{
	struct comparison c = { .d = d, .peers = peers.count };
	struct tc_rows starts = { 0 }, layers = { 0 };

	TC_FOR_EACH (row, peers)
		tc_add_copy(&starts, *row)->time = row->process->start;
	const double usual_start = usual_time(&c, starts);

	TC_FOR_EACH (row, peers)
		add_peer(&c, row, usual_start);
	c.usual_work = usual_time(&c, c.work);
	c.usual_waits = usual_time(&c, c.waits);
	TC_FOR_EACH (layer, c.layers.sums)
		tc_add_copy(&layers, *layer)->time -=
			usual_time(&c, layer->members) * (double)c.peers;
	TC_FOR_EACH (layer, tc_ranked(layers))
		check_layer(&c, layer);
	TC_MAP_FREE(&c.by_process);
}

/* The host's time says nothing of a process that drives a GPU, as it runs ahead of the device. */
static bool is_paced_by_its_host(const struct tc_row *row)
{
	return !row->process->drives_gpu;
}

static void check(struct diagnosis *d)
{
	const struct tc_rows all = tc_pick(d->job->processes, is_paced_by_its_host);
	bool is_checked = false;

	TC_FOR_EACH (peers, find_peers(d->job, all)) {
		if (peers->members.count >= MIN_PEERS)
			compare(d, peers->members);
		is_checked |= peers->members.count >= MIN_PEERS;
	}
	if (all.count < MIN_PEERS)
		does_not_apply(d, "there are too few processes to compare");
	else if (!is_checked)
		not_checked(d, "no three processes do the same work side by side");
}

const struct rule straggler_rule = {
	.name = "straggler",
	.check = check,
	.options = { { "straggler-ratio", 0, TC_FACTOR, &least_ratio, "N",
		       "to the median peer (1.5)" } },
	.does_without_evidence = true,
};
