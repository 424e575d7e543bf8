/* The summary of a job with GPUs: time by state, operators, and what cannot be known. */
#include "gpu.h"

#include <math.h>

#define EACH_DEVICE 8 /* with more, only the extremes are shown */
#define NOTABLE 0.01  /* of the time */
#define MOST_UNNAMED 0.1

static double time_of(struct tc_rows states, const char *state)
{
	return tc_in_gpu_state(states, state).time;
}

static void put_use(struct page *p, const struct tc_gpus *gpus)
{
	const struct tc_rows causes = tc_evidence(&p->job, "gpu-cause");
	const double count = (double)gpus->devices.count;

	put_figure(p, count > 1 ? "GPUs" : "GPU",
		   tc_as_percent(time_of(causes, "compute") / gpus->window),
		   tc_phrase("computing and %s idle%s",
			     tc_as_percent(tc_sum(tc_having(causes, "name", "idle")).time /
					   gpus->window),
			     count > 1 ? tc_phrase(", over %s", tc_counted(count, "device")) : ""));
	if (gpus->steps > 0)
		put_figure(p, "Steps", tc_as_count(round(gpus->steps / count)),
			   tc_phrase("lasting %s%s on the GPU",
				     tc_as_time(tc_total(tc_evidence(&p->job, "gpu-step"), "wall") /
						gpus->steps),
				     gpus->steps > count ? " each" : ""));
}

static void put_doubts(struct page *p, const struct tc_gpus *gpus)
{
	const struct tc_rows causes = tc_evidence(&p->job, "gpu-cause");
	const double unknown = time_of(causes, "unknown") / gpus->window;
	const double doubtful = tc_doubtful_gaps(&p->job) / gpus->window;
	const double short_gaps = time_of(causes, "queued") / gpus->window - doubtful;

	if (gpus->ranks > 0 && gpus->ranks < gpus->world_size)
		put_figure(p, "Ranks",
			   tc_phrase("%s of %s", tc_as_count(gpus->ranks),
				     tc_as_count(gpus->world_size)),
			   "in these traces, so the others may differ");
	if (gpus->steps <= 0)
		put_figure(p, "Steps", "none",
			   "marked; in PyTorch, give the profiler a schedule and call its step()");
	if (unknown >= NOTABLE)
		put_figure(p, "Unknown", tc_as_percent(unknown),
			   "is idle where launches or kernels are missing");
	if (doubtful >= NOTABLE)
		put_figure(p, "Unexplained", tc_as_percent(doubtful),
			   "is idle with work queued; kernels may be missing, or the GPU shared");
	if (short_gaps >= 5 * NOTABLE)
		put_figure(p, "Short gaps", tc_as_percent(short_gaps),
			   "is idle between kernels that were queued already");
}

/* A heading such as "--- idle ---" that spans the idle states' columns, or the busy ones'. */
static void put_brace(struct tc_buf *out, const char *label, struct tc_rows states, bool is_idle)
{
	static const char line[] = "--------------------";
	int32_t room = -(int32_t)strlen(label) - 3;

	TC_FOR_EACH (state, states)
		if (state->time > 0 && tc_is(tc_text(state, "name"), "idle") == is_idle)
			room += 8;
	if (room > 0)
		tc_putf(out, " %.*s %s%s%.*s", (room + 1) / 2, line, label,
			room > 1 || !is_idle ? " " : "", room / 2, line);
}

/* A column for each state that any of the rows has. */
static void put_text_table(struct page *p, struct tc_rows rows, struct tc_rows states)
{
	struct tc_buf *const out = &p->rankings;
	int32_t width = 0;

	TC_FOR_EACH (row, rows)
		width = TC_MAX(width, (int32_t)strlen(row->name));
	tc_putf(out, "\nGPU time by state:\n  %*s", width + 9, "");
	put_brace(out, "busy", states, false);
	put_brace(out, "idle", states, true);
	tc_putf(out, "\n  %*s", width + 9, "time");
	TC_FOR_EACH (state, states)
		if (state->time > 0)
			tc_putf(out, " %7s",
				tc_is(state->name, "communication") ? "comm." :
				tc_is(state->name, "data-loader")   ? "loader" :
								      state->name);
	TC_FOR_EACH (row, rows) {
		TC_PUT(out, "\n  ");
		tc_put_printable(out, tc_str_of(tc_phrase("%-*s", width, row->name)));
		tc_putf(out, " %8s", tc_as_time(row->time));
		TC_FOR_EACH (state, states)
			if (state->time > 0)
				tc_putf(out, " %7s", share_of_state(row, state->name));
	}
	tc_put_char(out, '\n');
}

static void put_states(struct page *p, const struct tc_gpus *gpus)
{
	const bool shows_each = gpus->devices.count <= EACH_DEVICE;
	struct tc_rows rows = { 0 };

	if (gpus->devices.count > 1)
		tc_add_copy(&rows, tc_sum(tc_evidence(&p->job, "gpu-state")))->name = "all";
	TC_FOR_EACH (device, shows_each ? gpus->devices : extremes_of(gpus->devices))
		TC_APPEND(&rows, device);
	put_text_table(p, rows, gpus->states);
	if (!shows_each)
		tc_putf(&p->rankings, "Of the %s, these have the most or the least of a state.\n",
			tc_counted((double)gpus->devices.count, "device"));
}

static void rank_operators(struct page *p, const struct tc_gpus *gpus)
{
	const struct tc_rows rows = tc_evidence(&p->job, "gpu-operator");
	const double unnamed = tc_sum(tc_having(rows, "cat", "activity")).time;
	const double named = tc_sum(tc_having(rows, "cat", "operator")).time;
	const char *const note =
		unnamed < MOST_UNNAMED * (named + unnamed) ?
			NULL :
			tc_phrase(
				"%s of the work has no operator, and goes by its kernels' names: it is in\n"
				"CUDA graphs, or its launches or operators were not recorded.",
				tc_as_percent(unnamed / (named + unnamed)));

	put_ranking(p, "Operators by GPU time, and share of all GPU time", gpu_operators(&p->job),
		    gpus->window, AS(TIME), note);
}

static void rank_host_calls(struct page *p, const struct tc_gpus *gpus)
{
	const struct tc_rows idle = tc_pick(tc_evidence(&p->job, "gpu-cause"), tc_waits_for_host);

	if (tc_sum(idle).time >= 5 * NOTABLE * gpus->window)
		put_ranking(p, "What the host does while the GPU is idle", host_calls(idle),
			    gpus->window, AS(TIME), NULL);
}

static bool launches_kernels(const struct tc_row *row)
{
	return tc_is(tc_text(row, "cat"), "cuda_runtime") && row->name &&
	       strstr(row->name, "Launch");
}

void put_gpu_summary(struct page *p)
{
	const struct tc_gpus *const gpus = tc_gpus(&p->job);

	if (!gpus->devices.count && p->job.has_wall_times && !tc_text(p->job.facts, "where") &&
	    tc_pick(tc_spans(&p->job, TC_FUNCTIONS), launches_kernels).count)
		put_figure(p, "GPU", "unknown",
			   "as the traces have launches, but none of their kernels");
	if (!gpus->devices.count || tc_gpu_states_are_cut(&p->job))
		return;
	put_use(p, gpus);
	put_kernel_figures(p);
	put_doubts(p, gpus);
	if (p->is_text)
		put_states(p, gpus);
	rank_kernels(p);
	rank_operators(p, gpus);
	rank_host_calls(p, gpus);
}

/* On the page, one bar stands for put_states' table. Later sections show each device. */
void put_gpu_bar(struct page *p)
{
	const struct tc_gpus *const gpus = tc_gpus(&p->job);

	if (!gpus->devices.count || tc_gpu_states_are_cut(&p->job))
		return;
	put_note(p, "GPU time by state.");
	tc_putf(p->out, "%s%s", stacked_bar(labelled(gpus->states), gpus->window, state_palette()),
		legend(labelled(gpus->states), gpus->window, state_palette()));
	put_class_bar(p);
}
