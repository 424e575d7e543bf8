#include "walk.h"

/* No key that matters here is longer. */
#define LONGEST_KEY 64

void walk_start(struct walk *walk, struct tc_tool *t)
{
	*walk = (struct walk){ .tool = t, .text = tc_unread(t->in) };
}

int walk_read_up_to(struct walk *walk, size_t offset)
{
	if (offset > TC_MAX_LINE)
		tc_reject(walk->tool, "an event or a line is longer than the limit of 64 MiB");
	walk->text = tc_peek(walk->tool->in, offset + 1);
	return offset < walk->text.size ? (uint8_t)walk->text.at[offset] : EOF;
}

static void discard(struct walk *walk)
{
	tc_consume(walk->tool->in, walk->at, 0);
	walk->text = tc_unread(walk->tool->in);
	walk->at = 0;
}

/* From just after the opening quote. False if the line ends first. */
static bool walk_string(struct walk *walk)
{
	for (int c; (c = walk_byte(walk, walk->at)) != EOF && c != '\n';) {
		const char *const text = walk->text.at;

		if (tc_is_plain((char)c)) {
			walk->at = (size_t)(tc_skip_plain(text + walk->at, text + walk->text.size) -
					    text);
		} else if (c == '\\') {
			const int escaped = walk_byte(walk, walk->at + 1);

			walk->at += escaped == '"' || escaped == '\\' ? 2 : 1;
		} else {
			walk->at++;
		}
		if (c == '"')
			return true;
		if (walk->discards && walk->at > LONGEST_KEY)
			discard(walk);
	}
	return false;
}

/* Looks at the value of the key that has just been walked: a number, times 10^scale. */
static bool number_ahead(struct walk *walk, int32_t scale, int64_t *number)
{
	size_t start = walk->at, end;
	int c;

	while ((c = walk_byte(walk, start)) == ':' || c == '"' || is_blank(c))
		start++;
	for (end = start; c > 0 && strchr("0123456789.eE+-", c);)
		c = walk_byte(walk, ++end);
	return tc_parse_scaled((struct tc_str){ walk->text.at + start, end - start }, scale,
			       number);
}

/* Likewise: whether it is more than an empty array, object or string. */
static bool has_content_ahead(struct walk *walk)
{
	size_t at = walk->at;
	int c;

	while ((c = walk_byte(walk, at)) == ':' || c == '[' || c == '{' || is_blank(c))
		at++;
	return c != ']' && c != '}' && (c != '"' || walk_byte(walk, at + 1) != '"');
}

/* Likewise: copies a string that needs no escapes and is not too long, with its quotes. */
static void string_ahead(struct walk *walk, char *to, size_t longest)
{
	size_t start = walk->at, size = 1;
	int c;

	while ((c = walk_byte(walk, start)) == ':' || is_blank(c))
		start++;
	if (c != '"')
		return;
	while ((c = walk_byte(walk, start + size)) >= ' ' && c <= '~' && c != '"' && c != '\\' &&
	       size < longest)
		size++;
	if (c == '"' && size > 1)
		memcpy(to, walk->text.at + start, size + 1);
}

static void note_inner_key(struct walk *walk, struct tc_str key)
{
	struct envelope *const envelope = &walk->envelope;

	if (walk->section == IN_DISTRIBUTED_INFO && TC_IS(key, "\"rank\""))
		envelope->has_rank = number_ahead(walk, 0, &envelope->rank) && envelope->rank >= 0;
	else if (walk->section == IN_DISTRIBUTED_INFO && TC_IS(key, "\"world_size\""))
		number_ahead(walk, 0, &envelope->world_size);
	else if (walk->section == IN_VIZTRACER_METADATA && TC_IS(key, "\"baseTimeNanoseconds\""))
		envelope->has_base = number_ahead(walk, 0, &envelope->base);
}

static void note_model(struct walk *walk)
{
	struct envelope *const envelope = &walk->envelope;
	char model[LONGEST_MODEL] = "";

	string_ahead(walk, model, sizeof(model) - 2);
	envelope->has_mixed_models |= *envelope->model && strcmp(model, envelope->model) != 0;
	memcpy(envelope->model, model, sizeof(model));
}

/* True for the key that holds the events. */
static bool note_key(struct walk *walk, struct tc_str key)
{
	struct envelope *const envelope = &walk->envelope;

	if (walk->depth == 2)
		note_inner_key(walk, key);
	if (walk->depth == 3 && walk->section == IN_DEVICE_PROPERTIES && TC_IS(key, "\"name\""))
		note_model(walk);
	if (walk->depth != 1)
		return false;
	walk->section = TC_IS(key, "\"distributedInfo\"")    ? IN_DISTRIBUTED_INFO :
			TC_IS(key, "\"deviceProperties\"")   ? IN_DEVICE_PROPERTIES :
			TC_IS(key, "\"viztracer_metadata\"") ? IN_VIZTRACER_METADATA :
							       ELSEWHERE;
	if (TC_IS(key, "\"traceEvents\""))
		return true;
	if (TC_IS(key, "\"baseTimeNanoseconds\""))
		envelope->has_base = number_ahead(walk, 0, &envelope->base);
	else if (TC_IS(key, "\"beginningOfTime\""))
		envelope->has_base = number_ahead(walk, 3, &envelope->base);
	else if (TC_IS(key, "\"schemaVersion\"") || TC_IS(key, "\"deviceProperties\""))
		envelope->is_kineto = true;
	else if (TC_IS(key, "\"host_name\""))
		string_ahead(walk, envelope->host, LONGEST_HOST);
	else if (TC_IS(key, "\"systemTraceEvents\"") && has_content_ahead(walk))
		walk->unread_section = TC_STR("systemTraceEvents");
	else if (TC_IS(key, "\"samples\"") && has_content_ahead(walk))
		walk->unread_section = TC_STR("samples");
	return false;
}

static bool may_follow(const struct walk *walk, int c)
{
	const bool in_array = walk->in_array[walk->depth];

	if (c == '{')
		return !walk->depth ||
		       (in_array ? walk->last == '[' || walk->last == ',' : walk->last == ':');
	if (c == '}' || c == ']')
		return in_array == (c == ']');
	return walk->last != '"' || c == ':' || c == ',';
}

/* Around the events nothing is lost to a bad string, as long as the brackets still match. */
static bool forgive(struct walk *walk, int c)
{
	walk->is_damaged = true;
	return (walk->discards || walk->envelope.is_kineto) && c != '{' && c != '}' && c != ']';
}

enum ending walk_object(struct walk *walk)
{
	bool at_events = false;

	do {
		if (walk->discards)
			discard(walk);
		const size_t start = walk->at;
		const int c = walk_byte(walk, walk->at);

		if (is_blank(c)) {
			walk->at++;
			walk->lines += c == '\n';
			walk->spread |= c == '\n' || c == '\r';
			continue;
		}
		if (c == EOF || (!may_follow(walk, c) && !forgive(walk, c)))
			return BROKEN;
		walk->at++;
		if (c == '[' && at_events && walk->last == ':')
			return EVENTS_FOLLOW;
		if (c == '"' && !walk_string(walk) && !forgive(walk, c))
			return BROKEN;
		if (c != ':')
			at_events = c == '"' && walk->last != ':' &&
				    note_key(walk, (struct tc_str){ walk->text.at + start,
								    walk->at - start });
		walk->depth += (uint32_t)((c == '{' || c == '[') - (c == '}' || c == ']'));
		if (c == '{' || c == '[')
			walk->in_array[walk->depth] = c == '[';
		walk->last = (char)c;
	} while (walk->depth && walk->depth <= TC_MAX_NESTING);
	return walk->depth ? TOO_DEEP : CLOSED;
}
