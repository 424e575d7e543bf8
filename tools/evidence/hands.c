#include "hands.h"

#include "memory/lib/ceiling.h"
#include "parsers/lib/results.h"
#include "visiting.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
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

/* It leaves the sums that it has inherited alone: to free them would be to copy their pages. */
static _Noreturn void be_hand(struct hands *h, uint32_t hand, int tallies)
{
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
	visit_spans(&e->reading, hand);
	tc_write_all(tallies, TC_BYTES(nest->crossings));
	close(tallies);
	finish_topics(&e->reading);
	write_evidence(e);
	_exit((int)e->tool.log.status);
}

static void start_hand(struct hands *h, uint32_t hand, int tallies)
{
	const pid_t fork_id = fork();

	if (!fork_id)
		be_hand(h, hand, tallies);
	TC_GROW(h->forks, h->capacity, h->count + 1);
	if (fork_id > 0)
		h->forks[h->count++] = fork_id;
	else
		tc_fail(&h->evidence->tool, "cannot start a hand: %s", strerror(errno));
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
	for (uint32_t hand = 1; hand < h->wanted && tc_ok(nest->tool); hand++)
		if (has_threads(nest, hand))
			start_hand(h, hand, tallies[1]);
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
		int status = 0;

		waitpid(hands->forks[i], &status, 0);
		if (WIFSIGNALED(status))
			tc_fail(t, "a hand was stopped: %s", strsignal(WTERMSIG(status)));
		else if (status) /* it has said why */
			tc_log_stop(&t->log, TC_FAILED, tc_str_of(t->spec->name),
				    TC_STR("a hand failed"));
	}
	tc_free(hands->forks);
}
