# shellcheck shell=bash
# The classes of kernels, and what is said of a GPU that is busy.

# busy MODEL 'OPERATOR|KERNEL|TIME[|DIMS[|CALL]]'...: t.json, in which those run 20 times without a gap.
busy() {
	printf '%s\n' "${@:2}" | jq -Rn --arg model "$1" '[inputs | split("|")] as $kernels |
		{deviceProperties: [{id: 0, name: $model}], traceEvents: [
		foreach (range(20) | $kernels[]) as [$op, $name, $time, $dims, $call] ({n: 0, end: 50};
			{n: (.n + 1), start: .end, end: (.end + ($time | tonumber))};
			{cat: "cpu_op", name: $op, ts: (.n * 10), dur: 8, args: {"Input Dims": ($dims // "[]" | fromjson)}},
			{cat: "cuda_runtime", name: ($call // "cudaLaunchKernel"), ts: (.n * 10 + 1), dur: 4, args: {correlation: .n}},
			{cat: "kernel", name: $name, pid: 0, tid: 7, ts: .start, dur: (.end - .start),
				args: {device: 0, stream: 7, correlation: .n, bytes: 1048576}}) |
		{ph: "X", pid: 100, tid: 100} + .]}' >t.json
}

# judge ARGUMENT...: of busy. It leaves the summary on one line in `said`.
judge() {
	busy "$@"
	rm -rf out
	quietly tc-analyse -d out t.json | tr -s '\n ' ' ' >said
}

test_kernels_are_classed_by_their_names_and_operators() {
	local op name traits kernels=()
	while IFS='|' read -r op name traits; do
		kernels+=("$op|$name|100")
		echo "$traits"
	done >expected <<-'EOF'
		f|ampere_sgemm_128x64_tn|matrix false fp32
		f|void cutlass::Kernel2<cutlass_80_tensorop_s1688gemm_64x64>(Params)|matrix true tf32
		f|sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn|matrix true bf16
		f|CutlassGemmGroupedGemm|matrix null null
		f|Cijk_Alik_Bljk_BBS_BH_MT32x32x256_MI16x16x1|matrix true bf16
		aten::cudnn_convolution|volta_sgemm_64x64_nt|convolution false fp32
		f|void flash::flash_fwd_kernel<cutlass::half_t>(Params)|attention true fp16
		f|void flashinfer::norm::RMSNormKernel<8>(int)|normalisation null null
		f|triton_poi_fused_convolution_relu_3|element-wise null null
		f|void at::native::reduce_kernel<512, 1>(Op)|reduction null null
		f|ncclDevKernel_AllReduce_Sum_f32|communication null null
		f|Memcpy DtoD (Device -> Device)|copy null null
		f|convert_things|other null null
	EOF
	busy A100 "${kernels[@]}"
	tc-dft-parse t.json | tc-gpu | row class tensor_cores precision | sed -n "1,${#kernels[@]}p" | is "$(<expected)"
}

test_lower_precision_is_advised_as_the_model_allows() {
	local product='aten::addmm|sgemm_128x64|1000|[[1000],[1000,500],[500,1000]]'
	judge 'NVIDIA A100' "$product"
	has 'without tensor cores.*autocast.*TF32.* save up to 10.0 ms' <said
	has 'GPU model NVIDIA A100 Matrices 1.0 TFLOP/s' <said
	has 'GPU states over time' <out/report.html
	judge 'Tesla V100' "$product"
	has 'autocast\)\. That could save' <said
	judge 'GeForce GTX 1080' "$product"
	has 'is in matrix kernels. Try: Only less' <said
}

test_only_a_softmax_between_batched_products_is_attention() {
	judge A100 'aten::bmm|gemm_bf16|100' 'aten::_softmax|SoftMaxForward|300' 'aten::bmm|gemm_bf16|100'
	has 'scaled_dot_product_attention.* save up to (5\.9.|6\.0.) ms' <said
	judge A100 'aten::mm|gemm_bf16|100' 'aten::_softmax|SoftMaxForward|300' 'aten::mm|gemm_bf16|100'
	has 'is in normalisation kernels. Try: Only less' <said
}

test_fusion_is_not_advised_for_kernels_that_are_fused() {
	judge A100 'aten::mul|vectorized_elementwise_kernel<4>|300' 'aten::mm|gemm_bf16|100'
	has '75.0% is unfused element-wise kernels. Try: Fuse' <said
	judge A100 'Compiled|triton_poi_fused_mul_0|300|[]|cudaGraphLaunch'
	has 'above all triton_poi_fused_mul_0 .* Try: Only less.* Kernels in CUDA graphs' <said
}

test_copies_that_nothing_hides_are_a_finding() {
	judge A100 'aten::copy_|Memcpy HtoD (Pageable -> Device)|1000|[]|cudaMemcpyAsync' 'aten::mm|gemm_bf16|800'
	tc-diagnose out | row rule direction cost | is 'gpu-copies host-to-device 20000'
	has 'Pin it' <said
	tc-diagnose out | row message | has 'move 20.0 MiB at 0.98 GiB/s'
}
