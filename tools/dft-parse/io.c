#include "io.h"

/* A function called "read" is the program's own, unless its layer or its file says otherwise. */
static inline bool may_be_io(const struct tc_record *record, struct tc_str cat, struct tc_str name)
{
	return tc_has(record, ARG_FHASH) || tc_has(record, ARG_SIZE_SUM) || TC_IS(cat, "sys") ||
	       TC_IS(cat, "c") || TC_IS(cat, "libc") || tc_starts(cat, TC_STR("custom")) ||
	       tc_starts(name, TC_STR("H5")) || tc_starts(name, TC_STR("MPI_File_")) ||
	       tc_starts(name, TC_STR("PMPI_File_"));
}

/* A pair may have its result at its end. */
static struct tc_str argument(const struct event *event, tc_field field)
{
	const bool at_end = event->closing && tc_has(event->closing, field);

	return tc_get(at_end ? event->closing : event->record, field);
}

static int64_t positive(struct tc_str value)
{
	int64_t number;

	return value.size && tc_to_int(value, &number) && number > 0 ? number : 0;
}

static int64_t product(int64_t a, int64_t b)
{
	int64_t result;

	return __builtin_mul_overflow(a, b, &result) ? 0 : result;
}

static int64_t calls_in(const struct event *event)
{
	return event->kind == TC_AGGREGATE ? event->count : 1;
}

/* An argument summed over the calls. An aggregate has the sum, or the value that every call had. */
static int64_t total(const struct event *event, tc_field each, tc_field sum)
{
	const struct tc_str summed = argument(event, sum);

	return summed.size ? positive(summed) :
			     product(positive(argument(event, each)), calls_in(event));
}

/* The value of an argument that was the same in every call, or 0. */
static int64_t constant(const struct event *event, tc_field each, tc_field least, tc_field most)
{
	const struct tc_str low = argument(event, least);

	if (!low.size)
		return positive(argument(event, each));
	return tc_equal(low, argument(event, most)) ? positive(low) : 0;
}

/* The lowest value that the calls returned; empty if the tracer did not record it. */
static struct tc_str worst_result(const struct event *event)
{
	return tc_unquoted(
		argument(event, tc_has(event->record, ARG_RET_MIN) ? ARG_RET_MIN : ARG_RET));
}

/* The sum of products is known only if one of the two factors never changed. */
static int64_t bytes_of_items(const struct event *event)
{
	const int64_t width = constant(event, ARG_SIZE, ARG_SIZE_MIN, ARG_SIZE_MAX);

	if (width)
		return product(width, total(event, ARG_RET, ARG_RET_SUM));
	return product(constant(event, ARG_RET, ARG_RET_MIN, ARG_RET_MAX),
		       total(event, ARG_SIZE, ARG_SIZE_SUM));
}

/* From the call's own arguments and result, as DFTracer records them. */
static int64_t bytes_moved(const struct event *event, enum tc_moves moves)
{
	const struct tc_str result = worst_result(event);
	/* Any other negative number is a word that getw has read. */
	const int64_t done = result.size && !TC_IS(result, "-1") ? calls_in(event) : 0;
	int64_t bytes;

	switch (moves) {
	case TC_MOVES_RESULT:
		return total(event, ARG_RET, ARG_RET_SUM);
	case TC_MOVES_ITEMS:
		return bytes_of_items(event);
	case TC_MOVES_CHARACTER:
		return done;
	case TC_MOVES_WORD:
		return product(done, 4);
	case TC_MOVES_LINE_READ:
		return total(event, ARG_RET_LEN, ARG_RET_LEN_SUM);
	case TC_MOVES_STRING:
		return TC_IS(result, "-1") ? 0 : total(event, ARG_STR_LEN, ARG_STR_LEN_SUM);
	case TC_MOVES_LINE:
		bytes = total(event, ARG_S_LEN, ARG_S_LEN_SUM);
		return !done || __builtin_add_overflow(bytes, done, &bytes) ? 0 : bytes;
	default:
		return 0;
	}
}

/* In DFTracer's aggregates, size_sum is the sum of whichever argument is called size. */
static bool sums_arguments(const struct tc_record *record)
{
	return tc_has(record, ARG_DFT_CNT) || tc_has(record, ARG_DUR_SUM);
}

/*
 * DataCrumbs counted the bytes itself for as long as it named the file. Since then, as to DFTracer,
 * `size` is just a parameter's name.
 */
static bool has_counted_bytes(const struct event *event, bool libc)
{
	const struct tc_record *const record = event->record;

	if (argument(event, ARG_RET).size || sums_arguments(record) ||
	    argument(event, ARG_RET_SUM).size)
		return false;
	return argument(event, ARG_SIZE_SUM).size ||
	       (!libc && argument(event, ARG_SIZE).size &&
		(event->kind == TC_AGGREGATE ||
		 record->layout->fields & (TC_BIT(ARG_FHASH) | TC_BIT(ARG_FNAME))));
}

static int64_t bytes_of_other_event(const struct event *event, struct tc_str cat)
{
	const struct tc_record *const record = event->record;

	/* Copies to, from and within a GPU: PyTorch's, new and old, and DFTracer's. */
	if (tc_has(record, ARG_BYTES) && (TC_IS(cat, "gpu_memcpy") || TC_IS(cat, "Memcpy") ||
					  tc_starts(cat, TC_STR("CUDA_MEMCPY"))))
		return positive(tc_get(record, ARG_BYTES));
	return sums_arguments(record) ? 0 : positive(argument(event, ARG_SIZE_SUM));
}

struct io io_of(struct tc_calls *calls, const struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct tc_str cat = tc_unquoted(tc_get(record, CAT));
	const struct tc_str name = tc_unquoted(tc_get(record, NAME));
	const bool libc = is_libc_layer(cat);

	/* Of all events, only DataCrumbs' counters of a file stand for calls. */
	if (event->kind == TC_EVENT && (event->unmatched || !tc_has(record, ARG_FHASH)))
		return (struct io){ 0 };
	const struct tc_call *const call =
		libc || may_be_io(record, cat, name) ? tc_calls_find(calls, name) : NULL;

	if (!call)
		return libc ? (struct io){ TC_OP_OTHER, 0 } :
			      (struct io){ TC_OP_NONE, bytes_of_other_event(event, cat) };
	if (call->locking)
		return (struct io){ tc_op_with_command(call, positive(argument(event, ARG_CMD))),
				    0 };
	if (call->op != TC_OP_READ && call->op != TC_OP_WRITE)
		return (struct io){ call->op, 0 };
	if (event->kind == TC_AGGREGATE && has_statistics(record))
		return (struct io){ call->op, positive(tc_get(record, ARG_SIZE_STATS_SUM)) };
	if (!has_counted_bytes(event, libc))
		return (struct io){ call->op, bytes_moved(event, call->moves) };
	/* In a profile of DataCrumbs, `size` is the sum over the interval. */
	return (struct io){ call->op, positive(argument(event, argument(event, ARG_SIZE_SUM).size ?
								       ARG_SIZE_SUM :
								       ARG_SIZE)) };
}

__attribute__((noinline)) struct tc_str path_parameter(struct tc_calls *calls,
						       const struct tc_record *record)
{
	const struct tc_str cat = tc_unquoted(tc_get(record, CAT));
	const struct tc_str name = tc_unquoted(tc_get(record, NAME));
	const struct tc_str path =
		tc_get(record, tc_has(record, ARG_FILENAME) ? ARG_FILENAME : ARG_PATHNAME);
	const struct tc_call *const call =
		may_be_io(record, cat, name) ? tc_calls_find(calls, name) : NULL;

	return call && call->op != TC_OP_NONE && path.size > 2 && *path.at == '"' ? path :
										    TC_STR("");
}
