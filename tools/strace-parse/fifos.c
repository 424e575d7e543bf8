#include "fifos.h"

#include "arguments.h"

#include <sys/stat.h>

#define MAX_REMEMBERED 65536

int64_t type_in(struct tc_str mode)
{
	static const struct constant types[] = {
		{ "S_IFIFO", S_IFIFO }, { "S_IFSOCK", S_IFSOCK }, { "S_IFCHR", S_IFCHR }, { 0 }
	};
	const int64_t bits = constant_in(mode, types);

	return bits < 0 ? 0 : bits & S_IFMT;
}

int64_t type_in_stat(struct tc_str args)
{
	const char *const brace = memchr(args.at, '{', args.size);
	struct tc_str rest = brace ? tc_between(brace, end_of(args)) : first(args, 0);

	if (TAKE(&rest, "{st_mode="))
		return type_in(rest);
	const char *const key = FIND(rest, "_mode=");

	return key ? type_in(tc_between(key + strlen("_mode="), end_of(args))) : 0;
}

void note_fifo(struct fifos *fifos, struct tc_str path)
{
	if (!path.size || tc_starts(path, TC_STR("pipe:")))
		return;
	if (fifos->by_path.keys.count == MAX_REMEMBERED)
		TC_MAP_FREE(&fifos->by_path);
	*TC_MAP_AT(&fifos->by_path, path) = FIFO;
}

static void change(struct fifos *fifos, struct tc_str path, enum fifo_state from,
		   enum fifo_state to)
{
	enum fifo_state *const state =
		fifos->by_path.keys.count && path.size ? TC_MAP_FIND(&fifos->by_path, path) : NULL;

	if (state && *state == from)
		*state = to;
}

void note_unlinked(struct fifos *fifos, struct tc_str path)
{
	change(fifos, path, FIFO, UNLINKED_FIFO);
}

void note_opened(struct fifos *fifos, struct tc_str path)
{
	change(fifos, path, UNLINKED_FIFO, NO_FIFO);
}

struct tc_str spell_if_fifo(const struct fifos *fifos, struct tc_str path, struct tc_buf *scratch)
{
	struct tc_str bare = path;

	if (!fifos->by_path.keys.count || !path.size)
		return path;
	TAKE_END(&bare, " (deleted)");
	const enum fifo_state *const state = TC_MAP_FIND(&fifos->by_path, bare);

	if (!state || *state == NO_FIFO)
		return path;
	scratch->size = 0;
	TC_PUT(scratch, "pipe:[");
	tc_put(scratch, bare);
	tc_put_char(scratch, ']');
	return tc_content(scratch);
}
