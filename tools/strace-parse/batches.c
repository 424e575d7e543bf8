#include "batches.h"

/* What follows the key among the members of the structure that starts the text; or nothing. */
static struct tc_str member(struct tc_str text, struct tc_str key)
{
	struct tc_str rest = text;

	skip_arguments(&rest, 1);
	text.size -= rest.size;
	if (!TAKE(&text, "{"))
		return first(text, 0);
	while (text.size && !take(&text, key))
		skip_arguments(&text, 1);
	return text;
}

static int64_t add(int64_t sum, int64_t size)
{
	return sum < 0 || size < 0 || __builtin_add_overflow(sum, size, &sum) ? UNKNOWN : sum;
}

/* Of the first `count` structures of the list that starts the text. */
static int64_t sum_members(struct tc_str list, int64_t count, struct tc_str key)
{
	int64_t sum = TAKE(&list, "[") ? 0 : UNKNOWN;

	for (; count > 0 && sum != UNKNOWN; count--, skip_arguments(&list, 1))
		sum = add(sum, number_in(member(list, key)));
	return sum;
}

int64_t bytes_of_messages(struct tc_str args, int64_t count)
{
	skip_arguments(&args, 1);
	return sum_members(args, count, TC_STR("msg_len="));
}

static enum tc_op op_of_request(struct tc_str request)
{
	static const struct constant opcodes[] = { { "IOCB_CMD_PREAD", 0 },
						   { "IOCB_CMD_PWRITE", 1 },
						   { "IOCB_CMD_FSYNC", 2 },
						   { "IOCB_CMD_FDSYNC", 3 },
						   { "IOCB_CMD_PREADV", 7 },
						   { "IOCB_CMD_PWRITEV", 8 },
						   { 0 } };

	switch (constant_in(member(request, TC_STR("aio_lio_opcode=")), opcodes)) {
	case 0:
	case 7:
		return TC_OP_READ;
	case 1:
	case 8:
		return TC_OP_WRITE;
	case 2:
	case 3:
		return TC_OP_SYNC;
	default:
		return TC_OP_OTHER;
	}
}

static int64_t bytes_of_request(struct tc_str request)
{
	struct tc_str vector = member(request, TC_STR("aio_buf="));
	int64_t sum = 0;

	if (!TAKE(&vector, "["))
		return number_in(member(request, TC_STR("aio_nbytes=")));
	for (; vector.size && !tc_starts(vector, TC_STR("aio_")); skip_arguments(&vector, 1))
		sum = add(sum, number_in(member(vector, TC_STR("iov_len="))));
	return sum;
}

struct requests sum_requests(struct tc_str args, int64_t count)
{
	struct requests all = { TC_OP_OTHER, { UNKNOWN, first(args, 0) }, UNKNOWN, UNKNOWN };

	skip_arguments(&args, 2);
	if (count < 1 || !TAKE(&args, "["))
		return all;
	for (int64_t i = 0; i < count; i++, skip_arguments(&args, 1)) {
		struct tc_str fildes = member(args, TC_STR("aio_fildes="));
		const struct mention descriptor = take_descriptor(&fildes);
		const enum tc_op op = op_of_request(args);

		if (!i)
			all = (struct requests){ op, descriptor, 0, UNKNOWN };
		if (op != all.op)
			all.op = TC_OP_OTHER;
		if (descriptor.fd != all.descriptor.fd)
			all.descriptor = (struct mention){ UNKNOWN, first(args, 0) };
		if (count == 1)
			all.offset = number_in(member(args, TC_STR("aio_offset=")));
		if (!tc_starts(args, TC_STR("{"))) {
			all.size = UNKNOWN;
			break;
		}
		if (op == TC_OP_READ || op == TC_OP_WRITE)
			all.size = add(all.size, bytes_of_request(args));
	}
	return all;
}
