#include "hands.h"

#include "memory/lib/ceiling.h"
#include "parsers/lib/results.h"
#include "visiting.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Gives each thread a hand, so that all get about as many spans. Hand 0 is this process. */
static void deal_threads(struct reading *r, uint32_t hands)
{
	struct tc_lane *const lanes = r->nest.store.lanes;
	const uint32_t count = r->nest.threads.keys.count;
	uint64_t all = 0, dealt = 0;

	for (uint32_t i = 0; i < count; i++) {
		lanes[i].hand = is_tied_to_records(r, i) ? 0 : TC_NONE;
		all += lanes[i].count;
		dealt += lanes[i].hand ? 0 : lanes[i].count;
	}
	for (struct tc_lane *lane = lanes; lane < lanes + count; lane++) {
		if (lane->hand) {
			lane->hand = (uint32_t)((dealt + lane->count / 2) * hands / all);
			dealt += lane->count;
		}
	}
}

static bool has_threads(const struct tc_nest *nest, uint32_t hand)
{
	for (uint32_t i = 0; i < nest->threads.keys.count; i++)
		if (nest->store.lanes[i].hand == hand)
			return true;
	return false;
}

struct task {
	const struct hands *hands;
	uint32_t hand;
	int tallies; /* a pipe, for its count of crossings */
};

/* It leaves the sums that it has inherited alone: to free them would be to copy their pages. */
static void be_hand(void *own)
{
	const struct task *const task = own;
	const struct hands *const h = task->hands;
	struct evidence *const e = h->evidence;
	struct tc_nest *const nest = &e->reading.nest;
	struct tc_buf folder = { 0 };

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	tc_putf(&folder, "%s/" TC_HAND_FOLDER "%zu", e->options.partials, h->count + 1);
	e->options.partials = tc_terminated(&folder);
	if (mkdir(folder.at, 0777) != 0 && errno != EEXIST)
		tc_fail_to_write(&e->tool.log, "cannot write %s: %s", folder.at, strerror(errno));
	make_tables(e);
	start_topics(e);
	visit_spans(&e->reading, task->hand);
	tc_write_all(task->tallies, TC_BYTES(nest->crossings));
	close(task->tallies);
	finish_topics(&e->reading);
	write_evidence(e);
	_exit((int)e->tool.log.status);
}

static void start_hand(struct hands *h, struct task task)
{
	pipeline *const fork =
		pipeline_new_commands(pipecmd_new_function("a hand", be_hand, NULL, &task), NULL);

	pipeline_start(fork);
	if (h->count == h->capacity)
		h->forks = tc_grow(h->forks, &h->capacity, h->count + 1, sizeof(pipeline *));
	h->forks[h->count++] = fork;
}

void walk_with_hands(void *hands)
{
	struct hands *const h = hands;
	struct tc_nest *const nest = &h->evidence->reading.nest;
	int tallies[2];

	if (h->wanted < 2 || !tc_share_ceiling(h->wanted) || pipe(tallies) != 0) {
		visit_spans(&h->evidence->reading, 0);
		return;
	}
	deal_threads(&h->evidence->reading, (uint32_t)h->wanted);
	for (uint32_t hand = 1; hand < h->wanted; hand++)
		if (has_threads(nest, hand))
			start_hand(h, (struct task){ h, hand, tallies[1] });
	close(tallies[1]);
	visit_spans(&h->evidence->reading, 0);
	for (uint64_t crossings; read(tallies[0], &crossings, sizeof(crossings)) > 0;)
		nest->crossings += crossings;
	close(tallies[0]);
}

void wait_for_hands(struct hands *hands)
{
	struct tc_tool *const t = &hands->evidence->tool;

	for (size_t i = 0; i < hands->count; i++) {
		int *statuses, count;

		pipeline_wait_all(hands->forks[i], &statuses, &count);
		if (statuses[0]) /* it has said why, or libpipeline has */
			tc_log_stop(&t->log, TC_FAILED, tc_str_of(t->spec->name),
				    TC_STR("a hand failed"));
		tc_free(statuses);
		pipeline_free(hands->forks[i]);
	}
	tc_free(hands->forks);
}
