/* What the summary and the sections about GPUs share. A device or a step is a sum of states. */
#ifndef GPU_H
#define GPU_H

#include "diagnose/lib/gpu_results.h"
#include "page.h"

/* The state's share of the sum's time, as a percentage; or "-". */
const char *share_of_state(const struct tc_row *sum, const char *state);
/* The few sums with the least compute, the most of it, or the most of another large state. */
struct tc_rows extremes_of(struct tc_rows sums);
/* Sums by operator, and by what the host did in these idle rows, named as they are shown. */
struct tc_rows gpu_operators(struct tc_job *job);
struct tc_rows host_calls(struct tc_rows idle);

/* Markup for the sums from tc_gpu_states. The legend has their shares unless `total` is 0. */
const char *state_bar(struct tc_rows states, double total);
const char *state_legend(struct tc_rows states, double total);
/* The N of the style sheet's class cN. */
size_t colour_of_state(const char *state);
const char *label_of_state(const char *state);

#endif
