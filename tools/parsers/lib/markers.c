#include "markers.h"

#include "number.h"
#include "text.h"

#define MAX_DIGITS 20

struct tc_open_slice {
	struct tc_moment start;
	int64_t pid, cpu;
	size_t name_start;
};

struct tc_open_async {
	struct tc_slice slice;
	struct tc_buf text; /* that `slice` points into */
};

/* These take a field off one end of `rest`. When no bar was left, `rest` gets a NULL `at`. */
static struct tc_str take_first(struct tc_str *rest)
{
	const struct tc_str all = *rest;
	const char *const bar = all.size ? memchr(all.at, '|', all.size) : NULL;

	*rest = bar ? tc_between(bar + 1, all.at + all.size) : (struct tc_str){ 0 };
	return bar ? tc_between(all.at, bar) : all;
}

static struct tc_str take_last(struct tc_str *rest)
{
	const struct tc_str all = *rest;
	const char *const bar = all.size ? memrchr(all.at, '|', all.size) : NULL;

	*rest = bar ? tc_between(all.at, bar) : (struct tc_str){ 0 };
	return bar ? tc_between(bar + 1, all.at + all.size) : all;
}

static bool skip_digits(const char **at, const char *end)
{
	const char *const start = *at;

	while (*at < end && tc_is_digit(**at))
		++*at;
	return *at > start && *at - start <= MAX_DIGITS;
}

/* Whether `text` is a number; if so, it loses the blanks and zeros that JSON does not allow. */
static bool to_number(struct tc_str *text, bool whole)
{
	if (!text->size)
		return false;
	struct tc_str number = tc_trim(*text);
	const char *const end = number.at + number.size;

	while (number.size > 1 && number.at[0] == '0' && tc_is_digit(number.at[1]))
		number = tc_between(number.at + 1, end);
	const char *at = number.at + tc_starts(number, TC_STR("-"));
	const char *const digits = at;
	bool valid = skip_digits(&at, end) && (*digits != '0' || at == digits + 1);

	if (valid && !whole && at < end && *at == '.') {
		at++;
		valid = skip_digits(&at, end);
	}
	if (valid && !whole && end - at > 1 && (*at | 0x20) == 'e') {
		at += at[1] == '+' || at[1] == '-' ? 2 : 1;
		valid = skip_digits(&at, end);
	}
	if (valid && at == end)
		*text = number;
	return valid && at == end;
}

static bool to_pid(struct tc_str text, int64_t *pid)
{
	uint64_t digits;

	if (!tc_parse_digits(text, &digits))
		return to_number(&text, true) && tc_parse_scaled(text, 0, pid);
	*pid = (int64_t)digits;
	return true;
}

/* "name|number" or "name|number|category". The name may hold bars. */
static bool parse_numbered(struct tc_str rest, bool whole, struct tc_marker *marker,
			   struct tc_str *number)
{
	*number = take_last(&rest);
	if (!to_number(number, whole)) {
		marker->category = *number;
		*number = take_last(&rest);
	}
	marker->name = rest;
	return rest.at && to_number(number, whole);
}

static bool parse_async(struct tc_str rest, struct tc_marker *marker)
{
	marker->cookie_is_number = parse_numbered(rest, true, marker, &marker->cookie);
	if (!marker->cookie_is_number) { /* Chrome's are in hex */
		marker->category = (struct tc_str){ 0 };
		marker->cookie = take_last(&rest);
		marker->name = rest;
	}
	return marker->name.at;
}

static bool parse_after_pid(struct tc_str rest, struct tc_marker *marker)
{
	switch (marker->phase) {
	case 'C':
		return parse_numbered(rest, false, marker, &marker->value);
	case 'S':
	case 'F':
		return parse_async(rest, marker);
	case 'G':
	case 'H':
		marker->track = take_first(&rest);
		marker->cookie = take_last(&rest);
		marker->name = rest;
		marker->cookie_is_number = to_number(&marker->cookie, true);
		return marker->cookie_is_number;
	case 'N':
		marker->track = take_first(&rest);
		marker->name = rest;
		return rest.at;
	case 'I':
		marker->name = rest;
		return rest.at;
	default:
		marker->name = rest;
		return marker->phase == 'B' || marker->phase == 'E';
	}
}

bool tc_parse_marker(struct tc_str text, struct tc_marker *marker)
{
	while (text.size && (uint8_t)text.at[text.size - 1] <= ' ')
		text.size--;
	if (text.size < 2 || text.at[1] != '|') {
		*marker = (struct tc_marker){ .phase = 'E', .pid = TC_NO_PID };
		return TC_IS(text, "E");
	}
	const struct tc_str fields = { text.at + 2, text.size - 2 };
	struct tc_str rest = fields;
	const struct tc_str pid = take_first(&rest);

	*marker = (struct tc_marker){ .phase = text.at[0], .pid = TC_NO_PID };
	if (to_pid(pid, &marker->pid))
		return parse_after_pid(rest, marker);
	/* A slice belongs to its thread, so it can do without the pid. */
	marker->name = pid.size ? fields : rest;
	return marker->phase == 'E' || (marker->phase == 'B' && !pid.size && rest.at);
}

static void put_member(struct tc_buf *buf, struct tc_str key, struct tc_str value, bool is_number)
{
	if (!value.at)
		return;
	tc_put(buf, key);
	if (is_number)
		tc_put(buf, value);
	else
		tc_put_padded_string(buf, value);
}

void tc_put_marker(struct tc_buf *buf, const struct tc_marker *marker)
{
	if (marker->phase) {
		TC_PUT(buf, ",\"phase\":\"");
		tc_put_char(buf, marker->phase);
		tc_put_char(buf, '"');
	}
	if (marker->pid != TC_NO_PID) {
		TC_PUT(buf, ",\"pid\":");
		tc_put_int(buf, marker->pid);
	}
	put_member(buf, TC_STR(",\"track\":"), marker->track, false);
	put_member(buf, TC_STR(",\"name\":"), marker->name, false);
	put_member(buf, TC_STR(",\"value\":"), marker->value, true);
	put_member(buf, TC_STR(",\"cookie\":"), marker->cookie, marker->cookie_is_number);
	put_member(buf, TC_STR(",\"category\":"), marker->category, false);
}

void tc_put_orders(struct tc_buf *buf, struct tc_moment start, struct tc_moment end)
{
	if (start.order) {
		TC_PUT(buf, ",\"start_order\":");
		tc_put_int(buf, start.order);
	}
	if (end.order) {
		TC_PUT(buf, ",\"end_order\":");
		tc_put_int(buf, end.order);
	}
}

void tc_begin_slice(struct tc_slices *slices, const struct tc_marker *marker, int64_t ts,
		    int64_t cpu)
{
	TC_GROW(slices->open, slices->capacity, slices->count + 1);
	slices->open[slices->count++] =
		(struct tc_open_slice){ tc_start_moment(&slices->latest, ts), marker->pid, cpu,
					slices->names.size };
	tc_put(&slices->names, marker->name);
}

bool tc_end_slice(struct tc_slices *slices, int64_t ts, struct tc_slice *slice)
{
	if (!slices->count)
		return false;
	const struct tc_open_slice *const open = &slices->open[--slices->count];

	*slice = (struct tc_slice){ .start = open->start,
				    .end = tc_end_moment(&slices->latest, open->start.ts, ts),
				    .pid = open->pid,
				    .cpu = open->cpu,
				    .name = { slices->names.at + open->name_start,
					      slices->names.size - open->name_start } };
	slices->names.size = open->name_start;
	return true;
}

void tc_slices_free(struct tc_slices *slices)
{
	tc_free(slices->open);
	tc_buf_free(&slices->names);
	*slices = (struct tc_slices){ 0 };
}

static struct tc_str async_key(struct tc_asyncs *asyncs, const struct tc_marker *marker)
{
	struct tc_buf *const key = &asyncs->key;

	key->size = 0;
	tc_put(key, TC_BYTES(marker->pid));
	tc_put(key, marker->cookie);
	tc_put(key, marker->track.at ? TC_STR("|G") : TC_STR("|S"));
	tc_put(key, marker->track.at ? marker->track : marker->name);
	return tc_content(key);
}

void tc_begin_async(struct tc_asyncs *asyncs, const struct tc_marker *marker, int64_t ts,
		    int64_t tid, int64_t cpu, struct tc_str comm)
{
	struct tc_nodes *const list = tc_keyed_at(&asyncs->open, async_key(asyncs, marker));
	const uint32_t node = tc_link_node(&asyncs->open, list, 0, tc_new_node(&asyncs->open));

	TC_GROW(asyncs->by_node, asyncs->capacity, node + (size_t)1);
	struct tc_open_async *const async = &asyncs->by_node[node];
	struct tc_buf *const text = &async->text;

	text->size = 0;
	tc_put(text, marker->name);
	tc_put(text, comm);
	put_member(text, TC_STR(",\"track\":"), marker->track, false);
	put_member(text, TC_STR(",\"cookie\":"), marker->cookie, marker->cookie_is_number);
	const char *const after_name = text->at + marker->name.size;

	async->slice = (struct tc_slice){
		.start.ts = ts,
		.pid = marker->pid,
		.tid = tid,
		.cpu = cpu,
		.name = tc_between(text->at, after_name),
		.comm = { comm.at ? after_name : NULL, comm.size },
		.args = tc_between(after_name + comm.size, text->at + text->size),
	};
}

bool tc_end_async(struct tc_asyncs *asyncs, const struct tc_marker *marker, int64_t ts,
		  struct tc_slice *slice)
{
	struct tc_keyed *const open = &asyncs->open;
	struct tc_nodes *const list = TC_MAP_FIND(&open->lists, async_key(asyncs, marker));

	if (!list || !list->first)
		return false;
	*slice = asyncs->by_node[tc_free_node(open, tc_unlink_node(open, list, 0))].slice;
	slice->end.ts = ts;
	return true;
}

void tc_asyncs_free(struct tc_asyncs *asyncs)
{
	for (size_t node = 0; node < asyncs->capacity; node++)
		tc_buf_free(&asyncs->by_node[node].text);
	tc_free(asyncs->by_node);
	tc_keyed_free(&asyncs->open);
	tc_buf_free(&asyncs->key);
	*asyncs = (struct tc_asyncs){ 0 };
}
