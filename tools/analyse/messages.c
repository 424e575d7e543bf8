#include "messages.h"

#include "disk.h"

#include <stdlib.h>

#define WARNING ": warning: "

static const char *find(struct tc_str line, const char *text)
{
	return memmem(line.at, line.size, text, strlen(text));
}

/* These say nothing about a trace, or what tc-hierarchy has said with the trace's name. */
static bool is_needless(struct tc_str line)
{
	static const char *const starts[] = {
		"tc-selftime" WARNING "spans cross",
		"tc-flametree" WARNING "left out aggregates",
		"tc-flametree" WARNING "the tree is empty",
	};

	for (size_t i = 0; i < TC_COUNT(starts); i++)
		if (tc_starts(line, tc_str_of(starts[i])))
			return true;
	return !line.size || find(line, ": no result, because tc-");
}

static bool next_message(struct tc_str *rest, struct tc_str *line)
{
	while (next_piece(rest, '\n', line))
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

static struct tc_str mention(struct tc_str line, struct tc_str name)
{
	const char *const warning = find(line, WARNING);

	if (!warning)
		return (struct tc_str){ line.at, 0 };
	const struct tc_str text = tc_between(warning + strlen(WARNING), line.at + line.size);
	const bool is_there =
		tc_starts(text, name) &&
		tc_starts(tc_between(text.at + name.size, text.at + text.size), TC_STR(": "));

	return (struct tc_str){ text.at, is_there ? name.size + 2 : 0 };
}

/* The "NAME: " in "TOOL: warning: NAME: TEXT", if that is the source's path or its "part N". */
static struct tc_str mention_of(const struct shard *shard, size_t index, struct tc_str line)
{
	const struct source *const source = shard->sources[index];
	char part[32];

	snprintf(part, sizeof(part), "part %zu", index + 1);
	if (source->together)
		return (struct tc_str){ line.at, 0 };
	return mention(line, tc_str_of(tc_starts(line, TC_STR("tc-hierarchy:")) ?
					       part :
					       source->paths.items[0]));
}

/* The position of the source that a line is about, or the shard's count. */
static size_t subject_of(const struct shard *shard, struct tc_str line)
{
	size_t index = 0;

	while (shard->count > 1 && index < shard->count && !mention_of(shard, index, line).size)
		index++;
	return index;
}

bool can_assign_messages(const struct shard *shard, struct tc_str messages)
{
	for (struct tc_str line; next_message(&messages, &line);)
		if (subject_of(shard, line) == shard->count)
			return false;
	return true;
}

bool save_messages(struct tc_tool *t, const struct shard *shard, struct tc_str messages)
{
	const struct tc_list *const remarks = &shard->sources[0]->warnings;
	struct tc_buf all = { 0 };

	for (size_t i = 0; shard->count == 1 && i < remarks->count; i++)
		tc_putf(&all, "%s\n", remarks->items[i]);
	tc_put(&all, messages);
	write_file(t, shard->folder, "messages", tc_content(&all));
	tc_buf_free(&all);
	return tc_ok(t);
}

static void assign_message(struct job *job, const struct shard *shard, struct tc_str line)
{
	const size_t index = subject_of(shard, line);

	if (index == shard->count) {
		add_warning(&job->warnings, "%.*s", (int)line.size, line.at);
		return;
	}
	const struct tc_str name = mention_of(shard, index, line);
	const struct tc_str after = tc_between(name.at + name.size, line.at + line.size);

	add_warning(&shard->sources[index]->warnings, "%.*s%.*s", (int)(name.at - line.at), line.at,
		    (int)after.size, after.at);
}

bool load_messages(struct job *job, const struct shards *shards)
{
	struct tc_buf text = { 0 };

	for (size_t i = 0; i < shards->count; i++) {
		if (!read_file(job->tool, &text, shards->all[i].folder, "messages"))
			break;
		for (struct tc_str rest = tc_content(&text), line; next_message(&rest, &line);)
			assign_message(job, &shards->all[i], line);
	}
	tc_buf_free(&text);
	return tc_ok(job->tool);
}
