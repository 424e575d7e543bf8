#include "line.h"

#include "number.h"

#define MOST_NUMBERS 4 /* before the address */
#define QUICK_DIGITS 16
#define INT64_DIGITS 19
#define LONGEST_ADDRESS 18

#define NAME(text)                                                                                 \
	{                                                                                          \
		"\"" text "\"", sizeof(text) + 1                                                   \
	}

const struct meaning *meaning_of(int64_t event)
{
	static const struct meaning meanings[] = {
		[1] = { NAME("mutex_lock"), MUTEX, LOCK, false },
		[2] = { NAME("mutex_unlock"), MUTEX, UNLOCK, false },
		[3] = { NAME("mutex_timedlock"), MUTEX, TRY, false },
		[4] = { NAME("mutex_trylock"), MUTEX, TRY, false },
		[5] = { NAME("cond_signal"), CONDVAR, OTHER, false },
		[6] = { NAME("cond_broadcast"), CONDVAR, OTHER, false },
		[7] = { NAME("cond_wait"), CONDVAR, OTHER, false },
		[8] = { NAME("cond_timedwait"), CONDVAR, OTHER, false },
		[9] = { NAME("rwlock_rdlock"), RWLOCK, LOCK, true },
		[10] = { NAME("rwlock_tryrdlock"), RWLOCK, TRY, true },
		[11] = { NAME("rwlock_timedrdlock"), RWLOCK, TRY, true },
		[12] = { NAME("rwlock_wrlock"), RWLOCK, LOCK, false },
		[13] = { NAME("rwlock_trywrlock"), RWLOCK, TRY, false },
		[14] = { NAME("rwlock_timedwrlock"), RWLOCK, TRY, false },
		[15] = { NAME("rwlock_unlock"), RWLOCK, UNLOCK, false },
		[17] = { NAME("cond_wait_exit"), CONDVAR, OTHER, false },
	};

	return &meanings[(uint64_t)event < TC_COUNT(meanings) ? event : 0];
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool is_hex(char c)
{
	return (uint8_t)(c - '0') < 10 || (uint8_t)((c | 0x20) - 'a') < 6;
}

static struct tc_str after_blanks(const char *at, const char *end)
{
	while (at < end && is_blank(*at))
		at++;
	return tc_between(at, end);
}

/* Takes `size` bytes and the blanks after them off `rest`, if they are a whole word. */
static inline bool take_word(struct tc_str *rest, size_t size)
{
	if (size < rest->size && !is_blank(rest->at[size]))
		return false;
	*rest = after_blanks(rest->at + size, rest->at + rest->size);
	return true;
}

static inline bool take_number(struct tc_str *rest, int64_t *number)
{
	const size_t run = tc_digit_run(rest->at), size = TC_MIN(run, rest->size);
	const size_t extra = size > QUICK_DIGITS ? size - QUICK_DIGITS : 0;
	uint64_t high = 0, low;

	if (size > INT64_DIGITS || (extra && !tc_parse_8_digits(rest->at, extra, &high)) ||
	    !tc_parse_digits((struct tc_str){ rest->at + extra, size - extra }, &low))
		return false;
	*number = (int64_t)(high * 10000000000000000 + low);
	return *number >= 0 && take_word(rest, size);
}

/* As glibc prints %p. */
static bool take_address(struct tc_str *rest, struct tc_str *address)
{
	size_t size = 2;

	if (tc_starts(*rest, TC_STR("0x")) || tc_starts(*rest, TC_STR("0X")))
		while (size < rest->size && is_hex(rest->at[size]))
			size++;
	else if (tc_starts(*rest, TC_STR("(nil)")))
		size = strlen("(nil)");
	*address = (struct tc_str){ rest->at, size };
	return size > 2 && size <= LONGEST_ADDRESS && take_word(rest, size);
}

static const char *fault_at(struct tc_str rest)
{
	if (memchr(rest.at, '\r', rest.size))
		return "the lines end in CR alone; convert them with tr '\\r' '\\n'";
	return "expected TID THREAD_NS [WALL_NS] TYPE 0xADDRESS EVENT, with whole numbers below 2^63";
}

const char *parse_line(struct tc_str text, bool unterminated, struct line *line)
{
	static const char cut[] = "the line is cut short";
	struct tc_str rest = after_blanks(text.at, text.at + text.size);
	int64_t numbers[MOST_NUMBERS];
	size_t count = 0;

	while (count < MOST_NUMBERS && take_number(&rest, &numbers[count]))
		count++;
	if (count < MOST_NUMBERS - 1 || !take_address(&rest, &line->address) ||
	    !take_number(&rest, &line->event))
		return rest.size ? fault_at(rest) : cut;
	if (rest.size)
		return fault_at(rest);
	line->tid = numbers[0];
	line->cpu_time = numbers[1];
	line->wall_time = count == MOST_NUMBERS ? numbers[2] : NO_WALL_TIME;
	line->type = numbers[count - 1];
	/* Only a mutex has event 1. On the other types it is what a cut leaves of 10 to 17. */
	if (unterminated && line->event == 1 && (line->type == CONDVAR || line->type == RWLOCK))
		return cut;
	return NULL;
}
