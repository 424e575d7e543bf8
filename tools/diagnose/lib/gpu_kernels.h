/* What a results folder says of the GPUs' kernels. Folders of earlier releases say nothing. */
#ifndef TC_GPU_KERNELS_H
#define TC_GPU_KERNELS_H

#include "job_results.h"

/* The models that the traces name, as a phrase; or NULL. */
const char *tc_gpu_model(struct tc_job *job);
/* Sums of these rows of kind gpu-kernel by name, less any return type and parameters. */
struct tc_rows tc_by_kernel(struct tc_rows kernels);
bool tc_is_in_graph(const struct tc_row *kernel);
/* "12.5 TFLOP/s", for the matrix kernels whose shapes are known; or NULL. */
const char *tc_matrix_rate(struct tc_job *job);

#endif
