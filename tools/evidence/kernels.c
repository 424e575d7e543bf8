/* What kind of work the GPUs do: their kernels by class, and attention that is not fused. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(STREAM, "stream", AS_WORD)                                                               \
	X(MODEL, "model", AS_WORD)                                                                 \
	X(CLASS, "class", AS_WORD)                                                                 \
	X(FORM, "form", AS_WORD)                                                                   \
	X(PRECISION, "precision", AS_WORD)                                                         \
	X(TENSOR_CORES, "tensor_cores", AS_WORD)                                                   \
	X(GRAPH, "graph", AS_WORD)                                                                 \
	X(WORK, "work", AS_WORD)                                                                   \
	X(FLOP, "flop", AS_WORD)                                                                   \
	X(BYTES, "args.bytes", AS_NUMBER)
DECLARE_FIELDS(FIELDS);

enum { KERNELS, PRODUCTS, ATTENTION };

static const struct table_plan tables[] = {
	[KERNELS] = { "gpu-kernel",
		      { "model", "work", "class", "form", "precision", "tensor_cores", "graph",
			"name" } },
	[PRODUCTS] = { "gpu-product", { "flop" } },
	[ATTENTION] = { "gpu-attention", { "name" } },
	{ 0 },
};

/* On the current stream, since its latest batched product. */
struct attention {
	bool is_open, has_softmax;
	tc_wide product, between;
};

static void add_to_attention(struct pass *p, struct tc_str part, tc_wide time)
{
	table_add(&p->tables[ATTENTION], KEY(string_word(p->dictionary, part)),
		  &(struct entry){ .count = 1, .time = time });
}

/* Attention is two batched products around a softmax, and any scaling, masking or dropout. */
static void follow_attention(struct pass *p, const struct item *kernel)
{
	struct attention *const a = p->state;
	const int64_t time = tc_length(kernel->time);

	if (FIELD_IS(p, kernel, FORM, "batched")) {
		if (a->has_softmax) {
			add_to_attention(p, TC_STR("products"), a->product + time);
			add_to_attention(p, TC_STR("between"), a->between);
		}
		*a = (struct attention){ .is_open = !a->has_softmax, .product = time };
	} else if (a->is_open && FIELD_IS(p, kernel, FORM, "softmax")) {
		a->has_softmax = true;
		a->between += time;
	} else if (a->is_open && (FIELD_IS(p, kernel, CLASS, "element-wise") ||
				  FIELD_IS(p, kernel, CLASS, "reduction") ||
				  FIELD_IS(p, kernel, CLASS, "copy"))) {
		a->between += time;
	} else {
		*a = (struct attention){ 0 };
	}
}

static void add_kernel(struct pass *p, const struct item *span)
{
#define WORD(field) get_word(p, span, field)
	if (!WORD(STREAM) || !WORD(CLASS))
		return;
	struct entry entry = { .count = 1, .time = tc_length(span->time) };
	int64_t bytes;

	if (WORD(FLOP))
		table_add(&p->tables[PRODUCTS], KEY(WORD(FLOP)), &entry);
	if (get_number(p, span, BYTES, &bytes) && bytes > 0)
		entry.bytes = bytes;
	table_add(&p->tables[KERNELS],
		  KEY(WORD(MODEL), WORD(WORK), WORD(CLASS), WORD(FORM), WORD(PRECISION),
		      WORD(TENSOR_CORES), WORD(GRAPH), WORD(NAME)),
		  &entry);
	follow_attention(p, span);
}

static void end_stream(struct pass *p)
{
	*(struct attention *)p->state = (struct attention){ 0 };
}

const struct topic kernels_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct attention),
	.wakes_with = STREAM,
	.span = add_kernel,
	.end_thread = end_stream,
};
