/* tc-deal: deals records by process to copies of a command. Any order; holds the threads' ids. */
#include "hierarchy/lib/thread.h"
#include "memory/lib/ceiling.h"
#include "pipe.h"
#include "tc.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MOST_HANDS 256

/* One copy of the command, and what it has been dealt. */
struct hand {
	pipeline *command;
	int fd;
	bool has_marked;
	struct tc_buf unsent;
	uint64_t bytes, processes;
};

struct dealer {
	struct tc_tool tool;
	int64_t count;
	struct tc_list numbered;

	struct hand hands[MOST_HANDS];
	size_t started;
	uint64_t bytes;
	struct tc_threads threads;
	TC_MAP(uint32_t) by_process; /* the numbers of hands, from 1 */
	uint32_t *by_thread;
	size_t thread_capacity;
};

#define FOR_HANDS(hand, d)                                                                         \
	for (struct hand * (hand) = (d)->hands; (hand) < (d)->hands + (d)->started; (hand)++)

static void die_with_dealer(void *unused)
{
	(void)unused;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void start_hand(struct dealer *d)
{
	const struct tc_list *const words = &d->tool.operands;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0) {
		tc_fail(&d->tool, "cannot start %s: %s", words->items[0], strerror(errno));
		return;
	}
	struct hand *const hand = &d->hands[d->started++];
	pipecmd *const command = pipecmd_new(words->items[0]);

	for (size_t i = 1; i < words->count; i++)
		pipecmd_arg(command, words->items[i]);
	for (size_t i = 0; i < d->numbered.count; i++)
		pipecmd_argf(command, "%s%zu", d->numbered.items[i], d->started);
	pipecmd_pre_exec(command, die_with_dealer, NULL, NULL);
	tc_widen_pipe(ends[1]);
	*hand = (struct hand){ .command = pipeline_new_commands(command, NULL),
			       .fd = ends[1],
			       .has_marked = tc_join_pipe(ends[1]) };
	pipeline_want_in(hand->command, ends[0]);
	pipeline_start(hand->command);
}

/* SIGPIPE would end the run without a word, as if its own reader had had enough. */
static void send_records(struct dealer *d, struct hand *hand)
{
	signal(SIGPIPE, SIG_IGN);
	if (!tc_write_all(hand->fd, tc_content(&hand->unsent)))
		tc_fail(&d->tool, "%s stopped before the end of its records",
			d->tool.operands.items[0]);
	signal(SIGPIPE, SIG_DFL);
	hand->unsent.size = 0;
}

/*
 * A hand's share of the bytes plus its share of the processes, times both totals. By bytes alone,
 * processes that start together would all go to one hand.
 */
static tc_wide load_of(const struct dealer *d, const struct hand *hand)
{
	return (tc_wide)hand->bytes * d->by_process.keys.count +
	       (tc_wide)hand->processes * d->bytes;
}

static uint32_t hand_for_process(struct dealer *d, uint32_t thread)
{
	struct tc_buf process = { 0 };

	tc_put_process(&process, &d->threads, thread);
	tc_put_char(&process, '\n');
	uint32_t *const number = TC_MAP_AT(&d->by_process, tc_content(&process));

	tc_buf_free(&process);
	if (!d->by_process.is_new)
		return *number;
	struct hand *chosen = d->hands;

	FOR_HANDS(hand, d)
	if (load_of(d, hand) < load_of(d, chosen))
		chosen = hand;
	chosen->processes++;
	*number = (uint32_t)(chosen - d->hands) + 1;
	return *number;
}

static void deal(struct dealer *d, const struct tc_record *record)
{
	const uint32_t thread = tc_thread_of(&d->threads, record);
	const size_t size = record->text.size + 1;

	TC_GROW(d->by_thread, d->thread_capacity, thread + (size_t)1);
	if (!d->by_thread[thread])
		d->by_thread[thread] = hand_for_process(d, thread);
	struct hand *const hand = &d->hands[d->by_thread[thread] - 1];

	tc_commit(&hand->unsent,
		  TC_PRINT(tc_print(tc_room(&hand->unsent, size), record->text), "\n"));
	hand->bytes += size;
	d->bytes += size;
	if (hand->unsent.size >= TC_FLUSH_SIZE)
		send_records(d, hand);
}

/* After a failure no command may take what it has for the whole. libpipeline is silent on SIGPIPE.
 */
static void end_input(struct dealer *d, struct hand *hand)
{
	if (!tc_ok(&d->tool))
		kill(pipeline_get_pid(hand->command, 0), SIGPIPE);
	else if (hand->has_marked)
		tc_leave_pipe(hand->fd, &d->tool.log.lineage);
	close(hand->fd);
	tc_buf_free(&hand->unsent);
}

static void wait_for(struct dealer *d, struct hand *hand)
{
	int *statuses, count;

	pipeline_wait_all(hand->command, &statuses, &count);
	if (statuses[0])
		tc_fail(&d->tool, "%s failed", d->tool.operands.items[0]);
	tc_free(statuses);
	pipeline_free(hand->command);
}

static void run(struct dealer *d)
{
	struct tc_tool *const t = &d->tool;
	struct tc_record record;

	if (d->count < 1 || d->count > MOST_HANDS)
		tc_misuse(t, "--hands takes 1 to %d, not %" PRId64, MOST_HANDS, d->count);
	if (t->output_path)
		tc_misuse(t,
			  "the commands write the output, so give them --numbered=--output=FILE");
	tc_threads_want(&d->threads, &t->scanner);
	while (tc_ok(t) && d->started < (size_t)d->count)
		start_hand(d);
	while (tc_next(t, &record))
		deal(d, &record);
	FOR_HANDS(hand, d)
	if (tc_ok(t))
		send_records(d, hand);
	FOR_HANDS(hand, d)
	end_input(d, hand);
	FOR_HANDS(hand, d)
	wait_for(d, hand);
}

int main(int argc, char **argv)
{
	struct dealer d = { .count = 2 };
	const struct tc_option options[] = {
		{ "hands", 'n', TC_INTEGER, &d.count, "N", "run N copies (default 2)" },
		{ "numbered", 0, TC_REPEATED, &d.numbered, "WORD",
		  "give each this argument too, ending in its number" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-deal",
		.operands = "COMMAND...",
		.no_files = true,
		.about =
			"Runs several copies of a command, and gives each all the records of some\n"
			"processes. tc-analyse runs it, to spread a large trace over cores.",
		.example = "tc-dft-parse x.pfw | tc-deal --numbered=--output=part tc-evidence",
		.options = options,
	};

	if (tc_open(&d.tool, &spec, argc, argv) && tc_heed_ceiling(&d.tool))
		run(&d);
	tc_threads_free(&d.threads);
	TC_MAP_FREE(&d.by_process);
	tc_free(d.by_thread);
	return tc_close(&d.tool);
}
