/* Which class of kernels holds a busy GPU's time, and what would shorten it. */
#include "diagnose/lib/gpu_kernels.h"
#include "gpu.h"

/* A cure is offered for kernels that have this share of all kernels' time. */
#define LARGE_SHARE 0.2
/* Lower precision and fusion often save more than this of their kernels' time, and seldom less. */
#define SAVED 0.5

#define WITHOUT_TENSOR_CORES                                                                       \
	"*GTX* *Tesla?[KMP]* *Quadro?[KMP]* *GP100* *TITAN?X* *MX[1-5]* *T[46]00* *T[12]000* *MI[256][05] *RX?[56]*"
#define WITHOUT_TF32 "*V100* *T4 *T4G *RTX?20[678]0* *TITAN* *Quadro* *AMD* *Radeon*"

struct cure {
	double time, saved; /* of its kernels */
	const char *kernels, *advice;
};

static bool is_plain_fp32(const struct tc_row *kernel)
{
	return tc_is(tc_text(kernel, "precision"), "fp32");
}

static struct cure lower_precision(struct tc_job *job, struct tc_rows kernels)
{
	const struct tc_row fp32 = tc_sum(tc_pick(kernels, is_plain_fp32));
	const char *const model = tc_gpu_model(job);

	if (fp32.time <= 0 || tc_matches(model, WITHOUT_TENSOR_CORES))
		return (struct cure){ 0 };
	return (struct cure){
		fp32.time, model ? SAVED * fp32.time : 0,
		TC_IS(tc_json(&fp32, "tensor_cores"), "false") ?
			"multiplying in FP32 without tensor cores" :
			"multiplying in FP32",
		tc_phrase("If %sthe results allow it, use mixed precision%s%s.",
			  model ? "" : "the GPU has tensor cores and ",
			  worded_for(job, " (torch.autocast)", ""),
			  !model || tc_matches(model, WITHOUT_TF32) ?
				  "" :
				  worded_for(
					  job,
					  ", or TF32: torch.set_float32_matmul_precision(\"high\")",
					  ", or TF32"))
	};
}

/* A fused kernel still multiplies, but never writes the scores out to pass over them. */
static struct cure fused_attention(struct tc_job *job)
{
	const struct tc_rows parts = tc_evidence(job, "gpu-attention");

	return (struct cure){
		tc_sum(parts).time, tc_sum(tc_having(parts, "name", "between")).time,
		"attention that is written out as bmm, softmax and bmm",
		worded_for(job,
			   "Use fused attention: torch.nn.functional.scaled_dot_product_attention.",
			   "Use fused attention, such as FlashAttention or cuDNN's.")
	};
}

static struct cure fusion(struct tc_job *job, struct tc_rows kernels)
{
	const double time = tc_sum(tc_having(kernels, "form", "eager")).time;

	return (struct cure){
		time, SAVED * time, "unfused element-wise kernels",
		worded_for(
			job,
			"Fuse the element-wise kernels, as torch.compile does: each reads and writes whole tensors.",
			"Fuse the element-wise kernels: each reads and writes whole arrays.")
	};
}

/* The operator that replays a graph says nothing of what is in it, so its kernels are named. */
static const char *largest_work(struct tc_job *job, struct tc_rows kernels)
{
	const bool by_kernel =
		2 * tc_sum(tc_pick(kernels, tc_is_in_graph)).time > tc_sum(kernels).time;
	struct tc_rows work = { 0 };
	struct tc_texts named = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "gpu-operator"))
		if (!tc_is(tc_text(row, "cat"), "collective"))
			TC_APPEND(&work, row);
	work = by_kernel ? tc_by_kernel(kernels) : tc_gpu_families(work, "name");
	TC_FOR_EACH (row, tc_first(tc_ranked(work), by_kernel ? 1 : 2))
		TC_APPEND(&named, with_share(row->name, row->time / tc_sum(work).time));
	return named.count ? tc_phrase(", above all %s%s", by_kernel ? "" : "those of ",
				       tc_join(named, " and ")) :
			     "";
}

void explain_busy_gpu(struct diagnosis *d, struct finding *verdict, double computing)
{
	const struct tc_rows kernels =
		tc_having(tc_evidence(d->job, "gpu-kernel"), "work", "compute");
	const struct tc_row *const class = tc_longest(tc_group(kernels, "class"));
	const struct cure cures[] = { lower_precision(d->job, kernels), fused_attention(d->job),
				      fusion(d->job, kernels) };
	const double all = tc_sum(kernels).time;
	const struct cure *best = NULL;

	verdict->headline = tc_phrase("%s The run is bound by the kernels%s.", verdict->headline,
				      largest_work(d->job, kernels));
	verdict->advice =
		"Only less or faster work on the GPU shortens this run. Start with those kernels: Nsight Compute, or rocprof on AMD, shows what limits them.";
	if (all <= 0)
		return;
	for (size_t i = 0; i < TC_COUNT(cures); i++)
		if (cures[i].time >= LARGE_SHARE * all && (!best || cures[i].saved > best->saved))
			best = &cures[i];
	add_text(verdict, "class", class->name);
	if (best || !tc_is(class->name, "other"))
		verdict->headline =
			tc_phrase("%s Of the kernels' time, %s is %s.", verdict->headline,
				  tc_as_percent((best ? best->time : class->time) / all),
				  best ? best->kernels : tc_phrase("in %s kernels", class->name));
	if (!best)
		return;
	verdict->advice = best->advice;
	for (const struct cure *cure = cures; cure < cures + TC_COUNT(cures); cure++)
		if (cure != best && cure->time >= LARGE_SHARE * all)
			verdict->advice = tc_phrase("%s Besides, %s is %s. %s", verdict->advice,
						    tc_as_percent(cure->time / all), cure->kernels,
						    cure->advice);
	/* Kernels on several streams overlap, so the saving is a share of the time spent computing.
	 */
	verdict->gain = even_gain(d, best->saved / all * computing, gpu_clock(d->job));
}
