#include "thread.h"

static const char *const names[TC_THREAD_FIELDS] = {
	"host", "source", "pid", "tid", "cpu", "track"
};

void tc_threads_want(struct tc_threads *threads, struct tc_scanner *scanner)
{
	for (size_t i = 0; i < TC_THREAD_FIELDS; i++)
		threads->fields[i] = tc_scanner_want(scanner, tc_str_of(names[i]));
}

/* Padded text. */
static bool is_integer(struct tc_str text)
{
	const size_t sign = tc_starts(text, TC_STR("-")), digits = text.size - sign;

	return digits && tc_digit_run(text.at + sign) >= digits &&
	       (text.at[sign] != '0' || text.size == 1);
}

/* A key is the values, each followed by a newline. */
static uint32_t number_of(struct tc_threads *threads, const struct tc_str *values)
{
	threads->key.size = 0;
	for (size_t i = 0; i < TC_THREAD_FIELDS; i++) {
		const struct tc_str text = tc_to_text(values[i], &threads->scratch);

		if (i >= TC_PID && is_integer(text))
			tc_put(&threads->key, text);
		else if (values[i].size)
			tc_put_string(&threads->key, text);
		tc_put_char(&threads->key, '\n');
	}
	return tc_intern(&threads->keys, tc_content(&threads->key));
}

static uint32_t look_up(struct tc_threads *threads, const struct tc_str *values)
{
	threads->key.size = 0;
	for (size_t i = 0; i < TC_THREAD_FIELDS; i++) {
		threads->latest_values[i].size = 0;
		tc_put(&threads->latest_values[i], values[i]);
		tc_put(&threads->key, values[i]);
		tc_put_char(&threads->key, '\n');
	}
	uint32_t *const number = TC_MAP_AT(&threads->spellings, tc_content(&threads->key));

	if (threads->spellings.is_new)
		*number = number_of(threads, values);
	threads->latest = *number;
	return threads->latest;
}

uint32_t tc_thread_of(struct tc_threads *threads, const struct tc_record *record)
{
	const tc_field *const fields = threads->fields;
	const struct tc_str tid = tc_get(record, fields[TC_TID]);
	const bool per_cpu = tc_has(record, fields[TC_CPU]) && TC_IS(tc_unquoted(tid), "0");
	const struct tc_str values[TC_THREAD_FIELDS] = {
		[TC_HOST] = tc_get(record, fields[TC_HOST]),
		[TC_SOURCE] =
			tc_get(record, tc_has(record, fields[TC_HOST]) ? 0 : fields[TC_SOURCE]),
		[TC_PID] = tc_get(record, fields[TC_PID]),
		[TC_TID] = tid,
		[TC_CPU] = tc_get(record, per_cpu ? fields[TC_CPU] : 0),
		[TC_TRACK] = tc_get(record, tc_has(record, TC_KIND) ? fields[TC_TRACK] : 0),
	};

	for (size_t i = 0; i < TC_THREAD_FIELDS; i++)
		if (!tc_equal_padded(values[i], tc_content(&threads->latest_values[i])))
			return look_up(threads, values);
	return threads->keys.count ? threads->latest : look_up(threads, values);
}

struct tc_str tc_thread_value(const struct tc_threads *threads, uint32_t thread,
			      enum tc_thread_field which)
{
	struct tc_str rest = tc_interned(&threads->keys, thread), text = { 0 };

	for (size_t i = 0; i <= which; i++)
		tc_next_piece(&rest, '\n', &text);
	return text;
}

static bool put_member(struct tc_buf *buf, const struct tc_threads *threads, uint32_t thread,
		       enum tc_thread_field which)
{
	const struct tc_str value = tc_thread_value(threads, thread, which);

	if (value.size) {
		tc_put_key(buf, names[which]);
		tc_put(buf, value);
	}
	return value.size;
}

void tc_put_thread(struct tc_buf *buf, const struct tc_threads *threads, uint32_t thread)
{
	for (enum tc_thread_field which = 0; which < TC_THREAD_FIELDS; which++)
		put_member(buf, threads, thread, which);
}

void tc_put_process(struct tc_buf *buf, const struct tc_threads *threads, uint32_t thread)
{
	put_member(buf, threads, thread, TC_HOST);
	put_member(buf, threads, thread, TC_SOURCE);
	/* Kernel traces may have no pids. A thread is then the most that is known. */
	if (!put_member(buf, threads, thread, TC_PID))
		put_member(buf, threads, thread, TC_TID);
}

size_t tc_threads_memory(const struct tc_threads *threads)
{
	return tc_intern_memory(&threads->keys) + tc_intern_memory(&threads->spellings.keys) +
	       threads->spellings.capacity * sizeof(*threads->spellings.values);
}

void tc_threads_free(struct tc_threads *threads)
{
	tc_intern_free(&threads->keys);
	TC_MAP_FREE(&threads->spellings);
	for (size_t i = 0; i < TC_THREAD_FIELDS; i++)
		tc_buf_free(&threads->latest_values[i]);
	tc_buf_free(&threads->key);
	tc_buf_free(&threads->scratch);
}
