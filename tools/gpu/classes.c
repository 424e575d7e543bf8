#include "classes.h"

#include "tc.h"

#include <ctype.h>

#define LONGEST_NAME 400 /* what follows is parameters */

static const char matrix[] = "matrix", convolution[] = "convolution", attention[] = "attention",
		  element_wise[] = "element-wise", reduction[] = "reduction",
		  normalisation[] = "normalisation", copy[] = "copy", other[] = "other";

/*
 * A name fits if, in lower case, it holds one of the parts. Its start counts as an underscore.
 * In each list the first fit counts.
 */
struct sign {
	const char *parts, *word, *form;
};

static const struct sign classes[] = {
	/* Compilers name a kernel after its neighbours too, so only its prefix can be trusted. */
	{ "triton_poi_ triton_for_", element_wise, NULL },
	{ "triton_red_ triton_per_", reduction, NULL },
	{ "reshape_and_cache concat_and_cache store_kvcache", copy, NULL },
	{ "attention attn fmha flash_ flash:: sdpa _mla_ _fwd_grouped_kernel withpagedkv withraggedkv",
	  attention, NULL },
	{ "nchwtonhwc nhwctonchw catarray tensortransform copy_blocks", copy, NULL },
	{ "convol conv1d conv2d conv3d conv_ convfwd convbwd fprop dgrad wgrad winograd scudnn "
	  "hcudnn 884cudnn 1688cudnn 16816cudnn implicit_gemm igemm_fwd igemm_bwd igemm_wrw "
	  "bwd_weight bwd_data miopensp3 im2col col2im",
	  convolution, NULL },
	{ "aten::bmm aten::baddbmm", matrix, "batched" },
	{ "gemm gemv matmul nvjet cijk_ splitk marlin machete scaled_mm fused_moe_kernel fmoe "
	  "triton_tem_ triton_mm triton_bmm mul_mat aten::mm aten::addmm",
	  matrix, NULL },
	{ "transpose", copy, NULL },
	{ "softmax", normalisation, "softmax" },
	{ "layer_norm layernorm rms_norm rmsnorm batch_norm batchnorm group_norm groupnorm "
	  "instance_norm bn_fw bn_bw rowwisemoments gammabeta",
	  normalisation, NULL },
	{ "elementwise_kernel fused_dropout eigenmetakernel", element_wise, "eager" },
	{ "reduce reduction pool devicescan cumsum argmax topk nll_loss", reduction, NULL },
	{ "elementwise pointwise multi_tensor_apply act_and_mul rotary gelu silu relu optensor "
	  "tensorop1d subtensorop loop_",
	  element_wise, NULL },
	{ 0 },
};

static const struct sign tensor_cores[] = {
	{ "simt ffma _sgemm _dgemm scudnn gemv _engine<", "false", NULL },
	{ "tensorop wmma gmma xmma hmma imma s884 h884 s1688 h1688 s16816 h16816 i8816 i16832 nvjet "
	  "tf32 flash_fwd flash_bwd mfma xdl _mi16x _mi32x marlin machete",
	  "true", NULL },
	{ 0 },
};

/* Kernels of low precision name the FP32 of their sums too, so they come first. */
static const struct sign precisions[] = {
	{ "fp4", "fp4", NULL },
	{ "e4m3 e5m2 _fp8 _f8", "fp8", NULL },
	{ "bf16 bfloat16 _bbs_ _b_bs_", "bf16", NULL },
	{ "f16 fp16 half hgemm hcudnn h884 h1688 h16816 _hhs_ _hb_", "fp16", NULL },
	{ "tf32 tensorop_s1688 _s_mx_", "tf32", NULL },
	{ "<double _dgemm _f64 _db_", "fp64", NULL },
	{ "_sgemm scudnn f32f32_f32f32 _engine<float _sb_ _s_b_", "fp32", NULL },
	{ 0 },
};

static const struct sign copies[] = {
	{ "htod h2d m2d host_to_device hosttodevice", copy, "host-to-device" },
	{ "dtoh d2h d2m device_to_host devicetohost", copy, "device-to-host" },
	{ "dtod d2d device_to_device devicetodevice", copy, "device-to-device" },
	{ "ptop p2p", copy, "peer-to-peer" },
	{ 0 },
};

/* Without a fit, it gives the list's empty end. */
static const struct sign *first_fit(const struct sign *sign, struct tc_str name)
{
	const size_t size = TC_MIN(name.size, LONGEST_NAME);
	char lower[1 + LONGEST_NAME] = "_";

	for (size_t i = 0; i < size; i++)
		lower[1 + i] = (char)tolower((uint8_t)name.at[i]);
	for (; sign->parts; sign++) {
		for (const char *part = sign->parts; *part; part += *part == ' ') {
			const size_t length = strcspn(part, " ");

			if (memmem(lower, 1 + size, part, length))
				return sign;
			part += length;
		}
	}
	return sign;
}

struct kernel_traits kernel_traits_of(struct tc_str name)
{
	const struct tc_str own = short_kernel_name(name);
	const struct sign *sign = first_fit(classes, own);

	/* Some libraries have one kernel, and its template arguments say what it does. */
	if (!sign->word && own.size < name.size)
		sign = first_fit(classes, name);
	struct kernel_traits traits = { .class = sign->word ? sign->word : other,
					.form = sign->form };

	if (sign->word == matrix || sign->word == convolution || sign->word == attention) {
		traits.tensor_cores = first_fit(tensor_cores, name)->word;
		traits.precision = first_fit(precisions, name)->word;
	}
	return traits;
}

struct kernel_traits copy_traits_of(struct tc_str name)
{
	return (struct kernel_traits){ .class = copy, .form = first_fit(copies, name)->form };
}

struct kernel_traits within_operator(struct kernel_traits kernel, struct kernel_traits around)
{
	/* Convolutions often run as plain matrix products. */
	if (around.class == convolution && kernel.class == matrix)
		kernel.class = convolution;
	else if (kernel.class == other)
		kernel.class = around.class;
	if (kernel.class == matrix && around.class == matrix)
		kernel.form = around.form;
	return kernel;
}

bool is_matrix_kernel(struct kernel_traits kernel)
{
	return kernel.class == matrix;
}
