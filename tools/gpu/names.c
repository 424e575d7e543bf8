#include "names.h"

#include "number.h"

const char *const work_names[] = { "compute", "communication", "memory", "idle" };
const char *const stall_names[] = { NULL, "item", "pageable-copy", "copy", "allocator", "sync" };
const char *const warm_up_names[] = {
	NULL, "compiling", "graph capture", "loading kernels", "library set-up", "first pass"
};
const char *const collective_names[] = { NULL,	       "all_reduce", "all_gather", "reduce_scatter",
					 "all_to_all", "barrier",    "broadcast",  "reduce",
					 "gather",     "scatter",    "send_recv",  "send",
					 "recv" };

static bool is_upper(char c)
{
	return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c)
{
	return is_upper(c) || (c >= 'a' && c <= 'z');
}

static bool starts_with_phrase(const char *at, const char *end, const char *phrase)
{
	for (; *phrase; phrase++) {
		if (*phrase == '_')
			at += at < end && *at == '_';
		else if (at < end && (is_upper(*at) ? *at + ('a' - 'A') : *at) == *phrase)
			at++;
		else
			return false;
	}
	return true;
}

/* "all_reduce" is in ncclAllReduce and in fast_allreduce, but not in small_reduce. */
static bool has_phrase(struct tc_str name, const char *phrase)
{
	for (size_t i = 0; i < name.size; i++)
		if ((name.at[i] | 0x20) == *phrase &&
		    (!i || is_upper(name.at[i]) || !is_letter(name.at[i - 1])) &&
		    starts_with_phrase(name.at + i, name.at + name.size, phrase))
			return true;
	return false;
}

static bool has_any_of(struct tc_str name, const char *const *list)
{
	while (*list && !has_phrase(name, *list))
		list++;
	return *list;
}

#define HAS_ANY(name, ...) has_any_of(name, (const char *const[]){ __VA_ARGS__, NULL })

/* The calls of CUDA, HIP, Level Zero and the Unified Runtime are named alike. */
static enum stall stall_of_call(struct tc_str name)
{
	if (HAS_ANY(name, "synchroniz", "event_wait", "queue_finish"))
		return STALL_SYNC;
	if (HAS_ANY(name, "memcpy", "memory_copy"))
		return STALL_COPY;
	if (HAS_ANY(name, "malloc", "alloc", "free", "host_register", "host_unregister",
		    "mem_create", "mem_map", "mem_unmap", "mem_release", "mem_set_access"))
		return STALL_ALLOCATOR;
	return NO_STALL;
}

static enum host_call host_call_of(struct tc_str name)
{
	static const struct {
		const char *phrase;
		enum host_call call;
	} calls[] = {
		{ "begin_capture", BEGINS_CAPTURE },   { "end_capture", ENDS_CAPTURE },
		{ "graph_instantiate", BUILDS_GRAPH }, { "graph_launch", REPLAYS_GRAPH },
		{ "module_load", LOADS_MODULE },       { "library_load", LOADS_MODULE },
		{ "module_create", LOADS_MODULE },
	};

	for (size_t i = 0; i < TC_COUNT(calls); i++)
		if (has_phrase(name, calls[i].phrase))
			return calls[i].call;
	return OTHER_CALL;
}

struct host_traits host_traits_of(struct tc_str name)
{
	const bool is_collective = name.size > 5 && memcmp(name.at + 1, "ccl:", 4) == 0;

	return (struct host_traits){
		.is_loader = tc_starts(name, TC_STR("enumerate(DataLoader)")),
		.is_annotation = is_collective || (name.size && memchr(name.at, '#', name.size)),
		.is_aten = tc_starts(name, TC_STR("aten::")),
		.is_item = TC_IS(name, "aten::item") || TC_IS(name, "aten::_local_scalar_dense"),
		.is_copy = TC_IS(name, "aten::copy_") || TC_IS(name, "aten::to") ||
			   TC_IS(name, "aten::_to_copy"),
		.launches_kernel = has_phrase(name, "launch") && !has_phrase(name, "host_func"),
		.compiles = tc_is_compiler_call(name),
		.host_call = (uint8_t)host_call_of(name),
		.stall = (uint8_t)stall_of_call(name),
		.collective = (uint8_t)(is_collective ? collective_of(name) : NO_COLLECTIVE),
	};
}

bool step_number_of(struct tc_str name, int64_t *number)
{
	const struct tc_str prefix = TC_STR("ProfilerStep#");

	return tc_starts(name, prefix) &&
	       tc_parse_scaled(tc_between(name.at + prefix.size, name.at + name.size), 0, number);
}

bool is_memory_work(struct tc_str cat_or_name)
{
	static const char *const starts[] = {
		"Memcpy",
		"Memset",
		"gpu_memcpy",
		"gpu_memset",
		"MEMCPY",
		"MEMSET",
		"CUDA_MEMCPY",
		"CUDA_MEMSET",
		"MEMORY_COPY",
		"__amd_rocclr_copy",
		"__amd_rocclr_fill",
		"dma_request",
	};
	struct tc_str text = cat_or_name;

	/* DFTracer puts a HIP kernel's number before its name. */
	while (text.size && tc_is_digit(*text.at))
		text = tc_between(text.at + 1, text.at + text.size);
	for (size_t i = 0; i < TC_COUNT(starts); i++)
		if (tc_starts(text, tc_str_of(starts[i])))
			return true;
	return false;
}

bool is_communication(struct tc_str kernel)
{
	const struct tc_str name = short_kernel_name(kernel);

	/* The compiler names a kernel after its neighbours in the graph, collectives among them. */
	if (tc_starts(name, TC_STR("triton_")) && has_phrase(name, "fused"))
		return false;
	return HAS_ANY(name, "nccl", "rccl", "hccl", "xccl", "oneccl", "msccl", "nvshmem",
		       "rocshmem", "dpsk::ep::", "deep_ep::", "mori::", "ep_dispatch", "ep_combine",
		       "cross_device_reduce", "all_reduce", "all_gather", "reduce_scatter",
		       "all_to_all", "all_2_all");
}

enum stall stall_of_copy(struct tc_str name)
{
	if (has_phrase(name, "pageable"))
		return STALL_PAGEABLE_COPY;
	return HAS_ANY(name, "dtod", "d2d", "device_to_device", "ptop") ? NO_STALL : STALL_COPY;
}

struct tc_str short_kernel_name(struct tc_str kernel)
{
	size_t start = tc_starts(kernel, TC_STR("void ")) ? strlen("void ") : 0, end = start;

	/* The parenthesis of "(anonymous namespace)" is first, or follows a colon. */
	while (end < kernel.size && kernel.at[end] != '<' &&
	       (kernel.at[end] != '(' || end == start || kernel.at[end - 1] == ':'))
		end++;
	return end > start ? (struct tc_str){ kernel.at + start, end - start } : kernel;
}

enum collective collective_of(struct tc_str name)
{
	if (has_phrase(name, "cross_device_reduce"))
		return ALL_REDUCE;
	if (has_phrase(name, "all_2_all"))
		return ALL_TO_ALL;
	for (enum collective collective = ALL_REDUCE; collective <= RECV; collective++)
		if (has_phrase(name, collective_names[collective]))
			return collective;
	return NO_COLLECTIVE;
}

int64_t size_of_type(struct tc_str type)
{
	static const struct {
		const char *name;
		int64_t size;
	} types[] = { { "Bool", 1 },	   { "Byte", 1 },	  { "Char", 1 },
		      { "Half", 2 },	   { "Short", 2 },	  { "Int", 4 },
		      { "BFloat16", 2 },   { "Float", 4 },	  { "Double", 8 },
		      { "Long", 8 },	   { "ComplexFloat", 8 }, { "ComplexDouble", 16 },
		      { "UInt16", 2 },	   { "UInt32", 4 },	  { "UInt64", 8 },
		      { "ComplexHalf", 4 } };

	for (size_t i = 0; i < TC_COUNT(types); i++)
		if (tc_equal(type, tc_str_of(types[i].name)))
			return types[i].size;
	return tc_starts(type, TC_STR("Float8_"));
}
