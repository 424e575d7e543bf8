#include "messages.h"

#include "disk.h"
#include "warnings.h"

#include <stdlib.h>

#define MESSAGES_FILE "messages"
#define WARNING ": warning: "

static const char *find(struct tc_str line, const char *text)
{
	return memmem(line.at, line.size, text, strlen(text));
}

/* These only repeat what an earlier stage has said. */
static bool is_needless(struct tc_str line)
{
	return !line.size || tc_starts(line, TC_STR("tc-selftime" WARNING "spans cross")) ||
	       find(line, ": no result, because tc-");
}

static bool next_message(struct tc_str *rest, struct tc_str *line)
{
	while (tc_next_piece(rest, '\n', line))
		if (!is_needless(*line))
			return true;
	return false;
}

void show_messages(struct tc_str messages)
{
	struct tc_intern shown = { 0 };

	for (struct tc_str line; next_message(&messages, &line);) {
		const uint32_t count = shown.count;

		if (tc_intern(&shown, line) == count)
			fprintf(stderr, "%.*s\n", (int)line.size, line.at);
	}
	tc_intern_free(&shown);
}

/* The "NAME:" in "TOOL: warning: NAME: TEXT" or "TOOL: warning: NAME:LINE: TEXT"; or nothing. */
static struct tc_str mention(struct tc_str line, const char *name)
{
	const char *const warning = find(line, WARNING);
	const struct tc_str text =
		tc_between(warning ? warning + strlen(WARNING) : line.at, line.at + line.size);
	const size_t size = strlen(name);

	return (struct tc_str){ text.at, warning && tc_starts(text, tc_str_of(name)) &&
							 text.size > size && text.at[size] == ':' ?
						 size + 1 :
						 0 };
}

/* The source that a line is about, or NULL. A parser names its path, and later stages its part. */
static const struct source *subject_of(const struct shard *shard, struct tc_str line,
				       struct tc_str *name)
{
	for (size_t i = 0; i < shard->count && !shard->sources[i]->is_set; i++) {
		char part[32];

		snprintf(part, sizeof(part), "part %zu", i + 1);
		*name = mention(line, shard->sources[i]->paths.items[0]);
		*name = name->size ? *name : mention(line, part);
		if (name->size)
			return shard->sources[i];
	}
	*name = (struct tc_str){ line.at, 0 };
	return shard->count == 1 || shard->joining ? shard->sources[0] : NULL;
}

bool can_assign_messages(const struct shard *shard, struct tc_str messages)
{
	for (struct tc_str line, name; next_message(&messages, &line);)
		if (!subject_of(shard, line, &name))
			return false;
	return true;
}

bool save_messages(struct tc_tool *t, const struct shard *shard, struct tc_str messages)
{
	return write_file(t, shard->folder, MESSAGES_FILE, messages);
}

static void assign_message(struct job *job, const struct shard *shard, struct tc_str line)
{
	struct tc_str name;
	const struct source *const source = subject_of(shard, line, &name);
	const struct tc_str text = tc_between(name.at + name.size, line.at + line.size);

	add_warning(job, source ? source->name : "", "%s%.*s",
		    name.size && text.size && tc_is_digit(*text.at) ? "line " : "",
		    (int)tc_trim(text).size, tc_trim(text).at);
}

bool load_messages(struct job *job, const struct shards *shards)
{
	struct tc_buf text = { 0 };

	FOR_SHARDS (shard, shards)
		if (read_file(job->tool, &text, shard->folder, MESSAGES_FILE))
			for (struct tc_str rest = tc_content(&text), line;
			     next_message(&rest, &line);)
				assign_message(job, shard, line);
	tc_buf_free(&text);
	return tc_ok(job->tool);
}

bool any_message_has(const struct shards *shards, const char *words)
{
	struct tc_buf text = { 0 };
	bool is_found = false;

	FOR_SHARDS (shard, shards)
		is_found |= load_file(&text, shard->folder, MESSAGES_FILE) &&
			    find(tc_content(&text), words);
	tc_buf_free(&text);
	return is_found;
}
