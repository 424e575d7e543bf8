#include "gpu_kernels.h"

const char *tc_gpu_model(struct tc_job *job)
{
	struct tc_texts models = { 0 };

	TC_FOR_EACH (model, tc_ranked(tc_group(tc_evidence(job, "gpu-kernel"), "model")))
		if (model->name)
			TC_APPEND(&models, tc_as_name(model->name));
	return models.count ? tc_join(models, " and ") : NULL;
}

static const char *kernel_name(const struct tc_row *kernel)
{
	const char *name = kernel->name ? kernel->name : "";

	name += strncmp(name, "void ", strlen("void ")) == 0 ? strlen("void ") : 0;
	const char *const parameters = strstr(name, ">(");

	return tc_phrase("%.*s", (int)(parameters ? (size_t)(parameters + 1 - name) : strlen(name)),
			 name);
}

struct tc_rows tc_by_kernel(struct tc_rows kernels)
{
	return tc_group_by(kernels, kernel_name);
}

bool tc_is_in_graph(const struct tc_row *kernel)
{
	return TC_IS(tc_json(kernel, "graph"), "true");
}

const char *tc_matrix_rate(struct tc_job *job)
{
	const struct tc_rows products = tc_evidence(job, "gpu-product");
	const double time = tc_sum(products).time;
	double flop = 0;

	TC_FOR_EACH (row, products)
		flop += row->count * tc_number(row, "flop");
	if (flop <= 0 || time <= 0)
		return NULL;
	const double giga = flop / time / 1e3;

	return giga >= 1e3 ? tc_phrase("%.1f TFLOP/s", giga / 1e3) :
			     tc_phrase("%.1f GFLOP/s", giga);
}
