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

/* The sums from tc_gpu_states, named as they are shown; and the colours of those names. */
struct tc_rows labelled(struct tc_rows states);
struct tc_rows state_palette(void);

/* gpu_kernels.c */
void put_kernel_figures(struct page *p);
void rank_kernels(struct page *p);
void put_class_bar(struct page *p);

#endif
