/* tc-history: judges a run by the wall times of earlier ones, and adds it to them. Holds them all.
 */
#include "diagnose/lib/text_file.h"
#include "explain.h"
#include "table/lib/percentage.h"

#include <errno.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#define REGRESSION 3
/* In seconds since 1970. A trace that starts before 2001 counts from something else, such as boot.
 */
#define EARLIEST_DATE 1e9
#define LATEST_DATE 1e10

struct settings {
	double fail_above;
	int64_t min_delta;
	const char *fixed;
	bool accept, has_failed, is_short;
};

static const struct tc_row *read_run(struct tc_tool *t, const char *folder,
				     const struct tc_row **facts)
{
	struct tc_job job;
	struct tc_row *const run =
		tc_job_open(&job, t, folder) ? tc_run_of(&job) : tc_copy((struct tc_row){ 0 });

	if (facts)
		*facts = job.facts;
	tc_job_close(&job);
	run->time = round(run->time); /* as it is stored */
	return run;
}

/* When the run began, or now if the traces do not say. */
static const char *date_of(const struct tc_row *facts)
{
	const double start = tc_number(facts, "start") / 1e6;
	const time_t when =
		start > EARLIEST_DATE && start < LATEST_DATE ? (time_t)start : time(NULL);
	char date[sizeof("2001-09-09T01:46:40Z")];

	strftime(date, sizeof(date), "%FT%TZ", gmtime(&when));
	return tc_phrase("%s", date);
}

/* Without times, one run cannot be told from the next. */
static bool is_same(const struct tc_row *stored, const struct tc_row *run, struct tc_str start)
{
	return run->time > 0 && stored->time == run->time && stored->count == run->count &&
	       tc_equal(tc_json(stored, "start"), start);
}

/* Says what is wrong with the run, if anything is, and gives its status. */
static const char *judge(struct tc_tool *t, const struct settings *s, struct tc_rows history,
			 const struct tc_row *run)
{
	const struct margin margin = { s->fail_above, (double)s->min_delta / 1000,
				       noise_of(history) };
	const struct tc_rows usual = usual_runs(history, margin), best = best_runs(history, margin);
	const double missed = processes_missed(run, usual);
	struct tc_rows level = usual;
	const char *level_name = "the usual";
	bool has_crept = false;

	if (s->fixed) {
		level = (struct tc_rows){ 0 };
		TC_APPEND(&level, read_run(t, s->fixed, NULL));
		level_name = "the baseline's";
	} else if (!exceeds(run->time, usual, margin) &&
		   exceeds(median_time(usual), best, margin)) {
		level = best;
		level_name = "the earlier";
		has_crept = true;
	}
	const bool is_slower = run->members.count && exceeds(run->time, level, margin);

	if (is_slower)
		explain(&t->out.buf, run, level, level_name, margin);
	if (is_slower && has_crept)
		TC_PUT(&t->out.buf, "No single run stands out: the time has crept up.\n");
	if (missed > 0)
		tc_warn(t,
			"this run has fewer processes than usual, %s of %s; --accept if that is normal",
			tc_as_count(run->count), tc_as_count(missed));
	return is_slower || s->has_failed ? "failed" :
	       missed > 0 || s->is_short  ? "short" :
					    "passed";
}

/* False if the run failed. */
static bool add_run(struct tc_tool *t, const struct settings *s, const char *path,
		    const char *folder)
{
	const struct tc_row *facts;
	const struct tc_row *const run = read_run(t, folder, &facts);
	struct tc_texts lines = { 0 };
	struct tc_rows history = { 0 };
	struct tc_buf text = { 0 };
	bool is_accepted = s->accept;

	if (tc_ok(t) && (access(path, F_OK) == 0 || errno != ENOENT))
		history = tc_read_history(t, path, &lines);
	if (!tc_ok(t))
		return true;
	/* A run that is judged again takes its own place, or it would pass for a quiet machine. */
	if (history.count && is_same(history.at[history.count - 1], run, tc_json(facts, "start"))) {
		is_accepted |= has_status(history.at[history.count - 1], "accepted");
		history = tc_first(history, history.count - 1);
	}
	const char *const status =
		is_accepted && !s->has_failed ? "accepted" : judge(t, s, history, run);

	for (size_t i = 0; i < history.count; i++)
		tc_putf(&text, "%s\n", lines.at[i]);
	tc_putf(&text, "%s\n",
		tc_history_line(run, date_of(facts), tc_json(facts, "start"), status));
	tc_write_text_file(t, path, tc_content(&text));
	tc_buf_free(&text);
	return !tc_is(status, "failed");
}

int main(int argc, char **argv)
{
	struct settings s = { .min_delta = 10000000 };
	const char *fail_above = "10%";
	const struct tc_option options[] = {
		{ "fail-above", 0, TC_TEXT, &fail_above, "N%",
		  "exit 3 if the wall time grew by more than this (10%)" },
		{ "min-delta", 0, TC_DURATION, &s.min_delta, "TIME",
		  "growth that is too small to matter (10ms)" },
		{ "accept", 0, TC_FLAG, &s.accept, NULL, "take this run as the new level" },
		{ "baseline", 0, TC_TEXT, &s.fixed, "DIR",
		  "judge by this run, not the usual ones" },
		{ "failed", 0, TC_FLAG, &s.has_failed, NULL, "another check has failed this run" },
		{ "short", 0, TC_FLAG, &s.is_short, NULL,
		  "part of this run is known to be missing" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-history",
		.role = TC_WRITER,
		.operands = "HISTORY DIR",
		.no_files = true,
		.about =
			"Adds the run in a results folder to a history, and says if it is slower than usual.",
		.example = "tc-history history.ndjson tc-out",
		.options = options,
	};
	struct tc_tool t;
	bool has_passed = true;
	int64_t billionths;

	if (tc_open(&t, &spec, argc, argv) &&
	    tc_read_percentage(&t, "--fail-above", fail_above, &billionths)) {
		s.fail_above = (double)billionths / 1e9;
		has_passed = add_run(&t, &s, t.operands.items[0], t.operands.items[1]);
	}
	tc_free_lasting();
	const int status = tc_close(&t);

	return status || has_passed ? status : REGRESSION;
}
