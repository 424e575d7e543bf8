/* The GPUs' model, and their kernels: by class, and within graphs. */
#include "diagnose/lib/gpu_kernels.h"
#include "gpu.h"

static struct tc_rows classes_of(struct page *p)
{
	return tc_ranked(tc_group(tc_evidence(&p->job, "gpu-kernel"), "class"));
}

void put_kernel_figures(struct page *p)
{
	const char *const model = tc_gpu_model(&p->job), *const rate = tc_matrix_rate(&p->job);

	if (model)
		put_figure(p, "GPU model", model, "");
	if (rate)
		put_figure(p, "Matrices", rate,
			   tc_phrase("in the %s of products whose shapes are known",
				     tc_as_time(tc_sum(tc_evidence(&p->job, "gpu-product")).time)));
}

void rank_kernels(struct page *p)
{
	const struct tc_rows in_graphs =
		tc_pick(tc_evidence(&p->job, "gpu-kernel"), tc_is_in_graph);
	const struct tc_rows unnamed =
		tc_having(tc_evidence(&p->job, "gpu-operator"), "cat", "activity");
	const double window = tc_gpus(&p->job)->window;

	if (p->is_text)
		put_ranking(p, "Classes of kernels, and share of all GPU time", classes_of(p),
			    window, AS(TIME), NULL);
	/* Kernels that have no operator are in the operators' ranking already. */
	if (tc_sum(in_graphs).time > 2 * tc_sum(unnamed).time)
		put_ranking(p, "Kernels in CUDA graphs, and share of all GPU time",
			    tc_by_kernel(in_graphs), window, AS(TIME), NULL);
}

void put_class_bar(struct page *p)
{
	static const char *const names[COLOURS] = { "matrix",	 "element-wise",  "convolution",
						    "attention", "copy",	  "communication",
						    "reduction", "normalisation", "other" };
	const struct tc_rows classes = classes_of(p), palette = palette_of(names, COLOURS);
	const double all = tc_sum(classes).time;

	if (all <= 0)
		return;
	put_note(p, "The time of the kernels and copies, by class.");
	tc_putf(p->out, "%s%s", stacked_bar(classes, all, palette), legend(classes, all, palette));
}
