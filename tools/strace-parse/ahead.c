#include "ahead.h"

#include <time.h>

/* How far to look for a line that may never come, and for one that is due. */
#define NEAR ((size_t)256 << 10)
#define FAR ((size_t)4 << 20)
/* How long to wait for it on a live input. */
#define PATIENCE_MS 500

struct search {
	struct tc_input *in;
	size_t offset, limit;
	int64_t deadline;
	bool is_at_end;
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool read_on(struct search *search)
{
	const size_t size = tc_unread(search->in).size;
	const int64_t left = search->deadline - now_ms();

	if (!tc_file_is_live(search->in))
		search->is_at_end = tc_peek_quietly(search->in, size + 1).size == size;
	else if (tc_input_comes_within(search->in, (int)TC_MAX(left, 0)))
		search->is_at_end = !tc_read_more(search->in);
	else
		return false;
	return true;
}

/* The next line that holds `word`. */
static bool next_with(struct search *search, struct tc_str word, struct tc_str *text)
{
	while (search->offset < search->limit) {
		const struct tc_str rest =
			after(first(tc_unread(search->in), search->limit), search->offset);
		const char *const hit = find(rest, word);
		const char *const before =
			memrchr(rest.at, '\n', hit ? (size_t)(hit - rest.at) : rest.size);
		struct tc_str tail = tc_between(before ? before + 1 : rest.at, end_of(rest));

		search->offset += rest.size - tail.size;
		*text = take_until(&tail, '\n');
		if (hit && (tail.size || search->is_at_end)) {
			search->offset += text->size;
			*text = tc_trim(*text);
			return true;
		}
		if (search->is_at_end || tc_unread(search->in).size >= search->limit ||
		    !read_on(search))
			break;
	}
	return false;
}

static enum effect effect_of(struct reader *reader, const struct line *line)
{
	return line->body == CALL || line->body == RESUMED ?
		       signature_of(reader->signatures, line->name)->effect :
		       NO_EFFECT;
}

/* With --decode-pids=pidns, a comment has the number that the lines' prefixes use. */
int64_t child_of(const struct line *line)
{
	const char *const comment = tc_ends(line->remark, TC_STR(" in strace's PID NS */")) ?
					    FIND(line->remark, "/* ") :
					    NULL;
	struct tc_str digits =
		comment ? tc_between(comment + 3, end_of(line->remark)) : line->remark;
	int64_t tid = line->result;

	if (comment)
		take_id(&digits, MAX_TID, &tid);
	return tid > 0 && tid <= MAX_TID ? tid : UNKNOWN;
}

static bool search_birth(struct reader *reader, struct search search, int64_t tid,
			 struct line *birth)
{
	char word[TC_NUMBER_SIZE] = " ";
	const char *const end = tc_print_int(word + 1, tid);
	struct tc_str text;

	while (next_with(&search, tc_between(word, end), &text))
		if (parse_line(text, birth) == WHOLE && child_of(birth) == tid &&
		    effect_of(reader, birth) == CLONES)
			return true;
	return false;
}

bool find_birth(struct reader *reader, int64_t tid, bool is_due, struct line *birth)
{
	const struct search search = { reader->in, 0, is_due ? FAR : NEAR,
				       is_due ? now_ms() + PATIENCE_MS : 0, false };

	return search_birth(reader, search, tid, birth);
}

bool is_child(struct reader *reader, int64_t tid)
{
	struct line birth;

	return tc_intern_find(&reader->attached, TC_BYTES(tid)) != TC_NONE ||
	       find_birth(reader, tid, false, &birth);
}

static bool tells_own_id(struct reader *reader, const struct line *line)
{
	return line->who == UNNAMED && child_of(line) != UNKNOWN &&
	       effect_of(reader, line) == TELLS_TID;
}

int64_t find_first_tid(struct reader *reader, const struct line *line)
{
	struct search search = { reader->in, 0, NEAR, now_ms() + PATIENCE_MS, false };
	struct tc_str text;
	struct line later;

	if (tells_own_id(reader, line))
		return child_of(line);
	while (next_with(&search, TC_STR(" "), &text)) {
		cut_notice(reader, &text);
		if (parse_line(text, &later) < NO_ENDING)
			continue;
		if (tells_own_id(reader, &later))
			return child_of(&later);
		if (later.who == BRACKETED && !is_child(reader, later.tid))
			return later.tid;
		if (later.who == UNNAMED && later.body == CALL && child_of(&later) != UNKNOWN &&
		    effect_of(reader, &later) == CLONES)
			tc_intern(&reader->attached, TC_BYTES(later.result));
	}
	return UNKNOWN;
}
