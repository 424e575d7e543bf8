#include "write.h"

static struct tc_str category_of(enum module module)
{
	if (module == POSIX || module == DXT_POSIX)
		return TC_STR("\"POSIX\"");
	if (module == MPIIO || module == DXT_MPIIO)
		return TC_STR("\"MPIIO\"");
	return module == STDIO ? TC_STR("\"STDIO\"") : TC_STR("\"LUSTRE\"");
}

void begin_record(struct log *log, struct tc_str kind, struct tc_str name,
		  const struct subject *subject)
{
	struct tc_output *const out = &log->tool->out;

	tc_begin(log->tool);
	tc_key_json(out, KIND, kind);
	tc_key_json(out, NAME, name);
	tc_key_json(out, CAT, subject ? category_of(log->module) : TC_STR("\"darshan\""));
	tc_key_json(out, SOURCE, tc_file_source(log->tool->in));
	if (!subject)
		return;
	put_known(log, PID, subject->rank);
	put_known(log, TID, subject->rank);
	put_known(log, RANK, subject->rank);
	tc_key_json(out, FILE_NAME, subject->file);
}

size_t begin_args(struct log *log)
{
	return log->tool->out.buf.size;
}

void end_record(struct log *log, size_t args)
{
	struct tc_output *const out = &log->tool->out;
	const size_t size = out->buf.size - args, key = out->keys[ARGS].size;

	if (size && tc_key(out, ARGS)) {
		memmove(out->buf.at + args + key, out->buf.at + args, size);
		memcpy(out->buf.at + args, out->keys[ARGS].text, key);
		tc_enclose(&out->buf, args + key);
	} else {
		out->buf.size = args;
	}
	tc_end(log->tool);
}

void put_arg(struct log *log, const char *key, int64_t number)
{
	if (number < 0)
		return;
	tc_put_key(&log->tool->out.buf, key);
	tc_put_int(&log->tool->out.buf, number);
}

void put_time_arg(struct log *log, const char *key, int64_t ns)
{
	if (ns < 0)
		return;
	tc_put_key(&log->tool->out.buf, key);
	tc_put_time(&log->tool->out.buf, ns);
}

void put_array_arg(struct log *log, const char *key, const char *integers, size_t count)
{
	struct tc_buf *const buf = &log->tool->out.buf;

	if (!count)
		return;
	tc_put_key(buf, key);
	for (size_t i = 0; i < count; i++) {
		tc_put_char(buf, i ? ',' : '[');
		tc_put_int(buf, integer_at(&log->region, integers, i));
	}
	tc_put_char(buf, ']');
}
