#include "kineto.h"

#include <strings.h>

/* A name that starts with '_' stands for any vendor's prefix and that ending, in upper or lower
 * case. The first that fits is the one. */
static const struct {
	const char *name;
	enum tc_kineto_role role;
} categories[] = {
	{ "HIP_RUNTIME_API", TC_API_CALL },
	{ "CUDA_RUNTIME_API", TC_API_CALL },
	{ "CUDA_DRIVER_API", TC_API_CALL },
	{ "KERNEL_DISPATCH", TC_TRACED_KERNEL },
	{ "CUDA_KERNEL", TC_TRACED_KERNEL },
	{ "CUDA_GRAPH", TC_TRACED_KERNEL },
	{ "MEMORY_COPY", TC_TRACED_COPY },
	{ "CUDA_MEMCPY", TC_TRACED_COPY },
	{ "CUDA_MEMCPY_P2P", TC_TRACED_COPY },
	{ "CUDA_MEMSET", TC_TRACED_COPY },
	{ "CUDA_SYNC", TC_TRACED_INTERVAL },
	{ "CUDA_OVERHEAD", TC_TRACED_INTERVAL },
	{ "CUDA_UNIFIED_MEMORY", TC_TRACED_INTERVAL },
	{ "SCRATCH_MEMORY", TC_TRACED_INTERVAL },
	{ "PAGE_MIGRATION", TC_TRACED_INTERVAL },
	{ "Op", TC_TIMELINE_OP },
	{ "cpu_op", TC_OPERATOR },
	{ "Operator", TC_OPERATOR },
	{ "user_annotation", TC_ANNOTATION },
	{ "python_function", TC_PYTHON_FRAME },
	{ "Runtime", TC_API_CALL },
	{ "_runtime", TC_API_CALL },
	{ "_driver", TC_API_CALL },
	{ "gpu_memcpy", TC_ACTIVITY },
	{ "gpu_memset", TC_ACTIVITY },
	{ "mtia_ccp_events", TC_ACTIVITY },
	{ "kernel", TC_MAYBE_ACTIVITY },
	{ "Kernel", TC_MAYBE_ACTIVITY },
	{ "Memcpy", TC_MAYBE_ACTIVITY },
	{ "Memset", TC_MAYBE_ACTIVITY },
	{ "_memcpy", TC_MAYBE_ACTIVITY },
	{ "_memset", TC_MAYBE_ACTIVITY },
	{ "_user_annotation", TC_DEVICE_INTERVAL },
	{ "_sync", TC_DEVICE_INTERVAL },
	{ "_profiler_range", TC_DEVICE_INTERVAL },
	{ "cuda_event", TC_DEVICE_INTERVAL },
	{ "mlu_notifier", TC_DEVICE_INTERVAL },
	{ "mtia_counters", TC_DEVICE_INTERVAL },
	{ "mtia_insight", TC_DEVICE_INTERVAL },
	{ "xpu_scope_profiler", TC_DEVICE_INTERVAL },
	{ "Trace", TC_PROFILER_INTERVAL },
	{ "overhead", TC_PROFILER_INTERVAL },
};

enum tc_kineto_role tc_role_named(struct tc_str cat)
{
	const char *const suffix = memchr(cat.at, '_', cat.size);

	for (size_t i = 0; i < TC_COUNT(categories); i++) {
		const struct tc_str name = tc_str_of(categories[i].name);

		if (tc_equal(cat, name) || (suffix && suffix + name.size == cat.at + cat.size &&
					    strncasecmp(suffix, name.at, name.size) == 0))
			return categories[i].role;
	}
	return TC_NO_ROLE;
}

bool tc_is_compiler_call(struct tc_str name)
{
	static const char *const signs[] = { "dynamo_timed", "compile_inner", "backend_compile" };

	for (size_t i = 0; i < TC_COUNT(signs) && name.size; i++)
		if (memmem(name.at, name.size, signs[i], strlen(signs[i])))
			return true;
	return false;
}

bool tc_is_stream_wait(struct tc_str name)
{
	return TC_IS(name, "event_wait") || TC_IS(name, "event_record") ||
	       TC_IS(name, "event_record_and_wait") || TC_IS(name, "Stream Wait Event");
}
