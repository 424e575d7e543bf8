#include "ahead.h"

#include "arguments.h"
#include "fifos.h"
#include "parsers/lib/colours.h"

#include <sys/stat.h>
#include <time.h>

/* How far to look for a line that may never come, and for one that is due. */
#define NEAR ((size_t)256 << 10)
#define FAR ((size_t)4 << 20)
/* The same for a call that follows another at once. */
#define CLOSE ((size_t)16 << 10)
#define PIECE 8192
#define MAX_BIRTHS 500000 /* more than fit in FAR */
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

/* These give a place within the first line that may be of use, or NULL. */
typedef const char *finder(struct tc_str text);

static const char *any_line(struct tc_str text)
{
	return FIND(text, " ");
}

static const char *fifo_type(struct tc_str text)
{
	return FIND(text, "S_IFIFO");
}

/* Piece by piece, since either word may be far off. */
static const char *clone_or_fork(struct tc_str text)
{
	for (; text.size; take_bytes(&text, TC_MIN(text.size, PIECE))) {
		const struct tc_str piece = first(text, PIECE + strlen("clone"));
		const char *const clone = FIND(piece, "clone");
		const char *k = piece.at;

		while ((k = memchr(k, 'k', (size_t)((clone ? clone : end_of(piece)) - k))))
			if (tc_ends(tc_between(piece.at, ++k), TC_STR("fork")))
				return k - 1;
		if (clone)
			return clone;
	}
	return NULL;
}

static bool next_with(struct search *search, finder *find_in, struct tc_str *text)
{
	while (search->offset < search->limit) {
		const struct tc_str rest =
			after(first(tc_unread(search->in), search->limit), search->offset);
		const char *const hit = find_in(rest);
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

/* Takes colours and the prefix off a later line. False if it is of another run. */
static bool is_of_run(struct reader *reader, struct tc_str *text, int64_t *tid)
{
	*text = tc_uncoloured(*text, &reader->later_line);
	*tid = UNKNOWN;
	if (!reader->prefixes)
		return true;
	struct prefixes same = *reader->prefixes;
	const struct label label = take_prefix(&same, reader->signatures, text);

	*tid = label.tid;
	return tc_equal(label.name, tc_content(&reader->label));
}

static enum extent parse_later(struct reader *reader, struct tc_str text, struct line *line)
{
	int64_t tid;
	const enum extent extent =
		is_of_run(reader, &text, &tid) ? parse_line(text, line) : NOTHING;

	if (extent != NOTHING && line->tid == UNKNOWN)
		line->tid = tid;
	return extent;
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
	const char *const comment = is_translated(line) ? FIND(line->remark, "/* ") : NULL;
	struct tc_str digits =
		comment ? tc_between(comment + 3, end_of(line->remark)) : line->remark;
	int64_t tid = line->result;

	if (comment)
		take_id(&digits, MAX_TID, &tid);
	return tid > 0 && tid <= MAX_TID ? tid : UNKNOWN;
}

/* Each line is searched once, however many threads are looked for. */
bool find_birth(struct reader *reader, int64_t tid, bool is_due, struct line *birth)
{
	const int64_t here = tc_consumed(reader->in);
	struct search search = { reader->in, 0, is_due ? FAR : NEAR,
				 is_due ? now_ms() + PATIENCE_MS : 0, false };
	struct tc_str text;

	if (reader->searched < here || reader->births.keys.count > MAX_BIRTHS) {
		TC_MAP_FREE(&reader->births);
		reader->searched = here;
	}
	const int64_t *const known = TC_MAP_FIND(&reader->births, TC_BYTES(tid));

	if (known && *known >= here) {
		text = after(tc_unread(reader->in), (size_t)(*known - here));
		return parse_later(reader, tc_trim(take_until(&text, '\n')), birth) == WHOLE;
	}
	search.offset = (size_t)(reader->searched - here);
	while (next_with(&search, clone_or_fork, &text)) {
		reader->searched = here + (int64_t)search.offset;
		if (parse_later(reader, text, birth) != WHOLE || effect_of(reader, birth) != CLONES)
			continue;
		const int64_t child = child_of(birth);

		*TC_MAP_AT(&reader->births, TC_BYTES(child)) =
			here + (text.at - tc_unread(reader->in).at);
		if (child == tid)
			return true;
	}
	reader->searched = here + (int64_t)search.offset;
	return false;
}

bool opens_fifo(struct reader *reader, const struct line *open)
{
	struct search search = { reader->in, 0, CLOSE, 0, false };
	const int64_t tid = reader->is_of_set ? UNKNOWN : open->tid;
	bool is_on_descriptor = false;
	struct tc_str text;
	struct line later;

	if (!next_with(&search, fifo_type, &text))
		return false;
	for (search.offset = 0; next_with(&search, any_line, &text);) {
		if (parse_later(reader, text, &later) != WHOLE ||
		    (later.tid != tid && later.tid != UNKNOWN && tid != UNKNOWN))
			continue;
		const struct signature *const signature =
			signature_of(reader->signatures, later.name);

		take_argument_name(&later.args);
		if (later.body == CALL)
			is_on_descriptor = number_in(later.args) == open->result;
		if (is_on_descriptor && signature->call.position == TC_CLOSES)
			break;
		if (is_on_descriptor && signature->effect == STATS && succeeded(&later))
			return type_in_stat(later.args) == S_IFIFO;
	}
	return false;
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
	while (next_with(&search, any_line, &text)) {
		int64_t labelled;

		if (!is_of_run(reader, &text, &labelled))
			continue;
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
