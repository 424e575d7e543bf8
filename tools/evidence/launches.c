/* Android's app launches, as tc-waits accounts for them, by the main thread's state and slices. */
#include "topic.h"
#include "waits/lib/drawing.h"

#define FIELDS(X)                                                                                  \
	X(PROCESS, "process", NOT_OF_SPANS)                                                        \
	X(STACK, "stack", NOT_OF_SPANS)                                                            \
	X(JANK, "args.jank", NOT_OF_SPANS)                                                         \
	X(UNFINISHED, "unfinished", NOT_OF_SPANS)                                                  \
	X(LAUNCH, "launch", NOT_OF_SPANS)                                                          \
	X(COUNT, "count", NOT_OF_SPANS)                                                            \
	X(TYPE, "type", NOT_OF_SPANS)                                                              \
	X(LAUNCH_TS, "launch_ts", NOT_OF_SPANS)                                                    \
	X(LAUNCH_DUR, "launch_dur", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

enum { LAUNCHES, WAITS };

/* Positions in a key of WAITS, which starts with the key of its launch. */
enum { OF_KEY, STATE_KEY = 4, STACK_KEY, WAIT_KEY, CAUSE_KEY };

static const struct table_plan tables[] = {
	[LAUNCHES] = { "launch", { "of", "launch", "process", "type" } },
	[WAITS] = { "launch-part",
		    { "of", "launch", "process", "type", "name", "stack", "wait", "cause" } },
	{ 0 },
};

struct late_frame {
	word process, cause;
	struct tc_interval time;
};

struct state {
	struct late_frame *frames; /* the first `frames_of_launch` overlap the latest launch */
	size_t frame_count, frames_of_launch, capacity;
	uint32_t launch; /* the latest launch's row, plus 1 */
};

static struct tc_str key_at(const struct item *item, uint32_t number)
{
	return tc_unquoted(tc_member_key(item->record, number));
}

/* These slices repeat what `owner` and `method` say, and would hide the slice that is waiting. */
static bool is_contention(struct tc_str json)
{
	return tc_starts(json, TC_STR("\"monitor contention with owner ")) ||
	       tc_starts(json, TC_STR("\"Lock contention on a monitor lock"));
}

/* The thread's state; but idle time, and time before the thread existed, get their own names. */
static word state_of(struct pass *p, const struct item *wait)
{
	for (uint32_t i = 1; i <= wait->record->layout->count; i++) {
		if (TC_IS(key_at(wait, i), "idle"))
			return string_word(p->dictionary, TC_STR("idle"));
		if (TC_IS(key_at(wait, i), "before_thread"))
			return string_word(p->dictionary, TC_STR("no-thread"));
	}
	return get_word(p, wait, NAME);
}

static word stack_of(struct pass *p, const struct item *wait)
{
	struct tc_str rest = get_json(p, wait, STACK), slice;
	struct tc_buf slices = { 0 };

	if (tc_type_of(rest) != TC_ARRAY)
		return 0;
	while (tc_next_item(&rest, &slice) && !is_contention(slice)) {
		tc_put_char(&slices, slices.size ? ',' : '[');
		tc_put(&slices, slice);
	}
	if (slices.size)
		tc_put_char(&slices, ']');
	const word stack = word_of(p->dictionary, tc_content(&slices));

	tc_buf_free(&slices);
	return stack;
}

/* The members that make up `wait`. They are too many, and too rare, to be fields. */
static bool is_detail(struct tc_str key)
{
	return TC_IS(key, "comm") || TC_IS(key, "caller") || TC_IS(key, "server") ||
	       TC_IS(key, "server_slice") || TC_IS(key, "owner") || TC_IS(key, "method") ||
	       TC_IS(key, "blocked_method") || TC_IS(key, "holder") || TC_IS(key, "holder_state") ||
	       TC_IS(key, "holder_slice");
}

static word details_of(struct pass *p, const struct item *wait)
{
	struct tc_buf members = { 0 };

	for (uint32_t i = 1; i <= wait->record->layout->count; i++) {
		if (is_detail(key_at(wait, i)) && !is_contention(tc_value(wait->record, i))) {
			tc_put_char(&members, ',');
			tc_put(&members, tc_member_text(wait->record, i));
		}
	}
	return members.size ? object_word(p->dictionary, &members) : 0;
}

/* In nanoseconds, and 0 if they do not meet. */
static int64_t overlap_of(struct tc_interval a, struct tc_interval b)
{
	const struct tc_interval both = { TC_MAX(a.start, b.start), TC_MIN(a.end, b.end) };

	return both.start < both.end ? tc_length(both) : 0;
}

static void choose_frames(struct state *s, word process, struct tc_interval launch)
{
	s->frames_of_launch = 0;
	for (size_t i = 0; i < s->frame_count; i++) {
		const struct late_frame frame = s->frames[i];

		if (frame.process == process && overlap_of(frame.time, launch)) {
			s->frames[i] = s->frames[s->frames_of_launch];
			s->frames[s->frames_of_launch++] = frame;
		}
	}
}

/* Every wait of a launch carries the launch's start and length. They are counted once. */
static void add_launch(struct pass *p, const struct item *wait, const struct key *key)
{
	struct state *const s = p->state;
	const uint32_t row = table_add(&p->tables[LAUNCHES], key, &(struct entry){ 0 });
	struct tc_interval window;
	int64_t length;

	if (s->launch == row + 1 ||
	    !tc_need_time(p->tool, wait->record, p->fields[LAUNCH_TS], &window.start) ||
	    !tc_need_time(p->tool, wait->record, p->fields[LAUNCH_DUR], &length))
		return;
	if (length < 0 || __builtin_add_overflow(window.start, length, &window.end)) {
		tc_reject_field(p->tool, wait->record, p->fields[LAUNCH_DUR], "a launch's length");
		return;
	}
	if (!sum_of(&p->tables[LAUNCHES], row).count)
		table_add_to(&p->tables[LAUNCHES], row,
			     &(struct entry){ .count = 1,
					      .time = length,
					      .has_start = true,
					      .start = window.start });
	s->launch = row + 1;
	choose_frames(s, key->words[OF_KEY], window);
}

/* Splits the wait by the app's late frames. Time within a frame gets that frame's cause. */
static void add_wait(struct pass *p, const struct item *wait, struct tc_interval time,
		     int64_t count)
{
	const struct state *const s = p->state;
	struct key key = *KEY(process_of(p, wait), get_word(p, wait, LAUNCH),
			      get_word(p, wait, PROCESS), get_word(p, wait, TYPE));
	int64_t left = tc_length(time);

	add_launch(p, wait, &key);
	key.words[STATE_KEY] = state_of(p, wait);
	key.words[STACK_KEY] = stack_of(p, wait);
	key.words[WAIT_KEY] = details_of(p, wait);
	for (size_t i = 0; left; i++) {
		const struct late_frame frame = i < s->frames_of_launch ?
							s->frames[i] :
							(struct late_frame){ .time = time };
		const int64_t shared = TC_MIN(overlap_of(frame.time, time), left);

		key.words[CAUSE_KEY] = frame.cause;
		if (shared)
			table_add(&p->tables[WAITS], &key,
				  &(struct entry){ .count = count, .time = shared });
		left -= shared;
	}
}

/* tc-waits writes its records last, so the frames are known by then. */
static void keep_frame(struct pass *p, const struct item *frame, struct tc_interval time)
{
	struct state *const s = p->state;

	TC_GROW(s->frames, s->capacity, s->frame_count + 1);
	s->frames[s->frame_count++] =
		(struct late_frame){ process_of(p, frame), get_word(p, frame, JANK), time };
}

static bool add_record(struct pass *p, const struct item *record)
{
	struct tc_interval time;
	int64_t count;

	if (record->kind != TC_ASYNC && record->kind != TC_AGGREGATE)
		return false;
	if (FIELD_IS(p, record, CAT, "wait") && get_json(p, record, LAUNCH_DUR).size) {
		if (get_count(p, record, COUNT, &count) && get_interval(p, record, &time))
			add_wait(p, record, time, count);
		return true;
	}
	if (record->kind == TC_ASYNC && get_json(p, record, JANK).size &&
	    tc_is_frame(get_json(p, record, NAME)) && !get_json(p, record, UNFINISHED).size &&
	    get_interval(p, record, &time))
		keep_frame(p, record, time);
	return false;
}

static void finish(struct pass *p)
{
	tc_free(((struct state *)p->state)->frames);
}

const struct topic launches_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.record = add_record,
	.finish = finish,
};
