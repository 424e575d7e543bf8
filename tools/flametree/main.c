/* tc-flametree: merges samples, nodes or spans by call path. Holds each distinct path once. */
#include "memory/lib/ceiling.h"
#include "parsers/lib/keys.h"
#include "profile.h"
#include "reshape.h"
#include "table/lib/showing.h"
#include "where/lib/pattern.h"

#include <stdio.h>

/* Every node repeats its path, so the output for one stack grows with the square of its depth. */
#define DEFAULT_LEVELS 2048
#define UNSET (-1)

enum format { NDJSON, FOLDED };

struct flametree {
	struct tc_tool tool;
	struct profile profile;
	int64_t max_nodes, max_depth;
	struct tc_list call_site, focus, hide;
	bool invert, top;
	int32_t format;
	size_t not_shown;
};

/* Several patterns are alternatives. NULL if there is none, or if it is bad. */
static struct tc_pattern *compile(struct tc_tool *t, const char *option,
				  const struct tc_list *sources)
{
	struct tc_buf joined = { 0 }, problem = { 0 };

	if (!sources->count)
		return NULL;
	for (size_t i = 0; i < sources->count; i++)
		tc_putf(&joined, "%s%s", i ? "|" : "", sources->items[i]);
	struct tc_pattern *const pattern = tc_pattern_new(tc_content(&joined), false, &problem);

	if (!pattern)
		tc_misuse(t, "--%s '%s': %s", option, tc_terminated(&joined),
			  tc_terminated(&problem));
	tc_buf_free(&joined);
	tc_buf_free(&problem);
	return pattern;
}

/* Tells for each name whether it matches. NULL if there is no pattern. */
static bool *match_names(struct flametree *f, const char *option, struct tc_pattern *pattern)
{
	const struct tc_intern *const names = &f->profile.names;
	bool *const matches = pattern ? tc_zeroed(names->count, sizeof(*matches)) : NULL;

	for (uint32_t name = 0; pattern && name < names->count && tc_ok(&f->tool); name++) {
		const enum tc_match match = tc_pattern_match(pattern, tc_interned(names, name));

		if (match == TC_GAVE_UP)
			tc_fail(&f->tool, "--%s: " TC_PATTERN_TOO_HARD, option);
		matches[name] = match == TC_MATCH;
	}
	return matches;
}

static bool read_selected(struct flametree *f)
{
	struct tc_tool *const t = &f->tool;
	struct tc_pattern *const focus = compile(t, "focus", &f->focus);
	struct tc_pattern *const hide = compile(t, "hide", &f->hide);

	if (read_profile(t, &f->profile) && (focus || hide || f->call_site.count)) {
		bool *const focused = match_names(f, "focus", focus);
		bool *const hidden = match_names(f, "hide", hide);

		tree_select(&f->profile.tree,
			    &(struct selection){ &f->call_site, focused, hidden });
		tc_free(focused);
		tc_free(hidden);
	}
	tc_pattern_free(focus);
	tc_pattern_free(hide);
	return tc_ok(t);
}

/* What is left of the terminal's height after a heading, a note and the prompts. */
static size_t lines_to_fill(const struct tc_tool *t)
{
	const struct winsize size = tc_terminal_size(&t->out);

	return (size_t)TC_MAX((size.ws_row ? size.ws_row : 24) - 5, 5);
}

static void show_top(struct flametree *f)
{
	char limit[TC_NUMBER_SIZE];

	snprintf(limit, sizeof(limit), "%zu", lines_to_fill(&f->tool));
	if (f->format == UNSET)
		tc_show_as_table(&f->tool, (const char *const[]){ "--limit", limit, NULL });
	tree_add_up(&f->profile.tree);
	write_top(&f->tool, &f->profile);
}

/* Folded stacks made of samples are no longer than their input, so they need no limit. */
static uint64_t levels_to_keep(const struct flametree *f)
{
	if (f->max_depth != UNSET)
		return f->max_depth ? (uint64_t)f->max_depth : UINT64_MAX;
	return f->format == FOLDED && !f->profile.has_calls ? UINT64_MAX : DEFAULT_LEVELS;
}

static void shape_tree(struct flametree *f)
{
	struct tree *const tree = &f->profile.tree;
	const uint64_t levels = levels_to_keep(f);
	tc_wide threshold;

	if (f->invert)
		tree_invert(tree, levels);
	tree_add_up(tree);
	const bool too_many = tree_threshold(tree, (uint64_t)TC_MAX(f->max_nodes, 0), &threshold);

	if (tree_cut(tree, too_many ? &threshold : NULL, levels) && f->max_depth == UNSET)
		tc_warn(&f->tool,
			"frames more than %d deep are merged into \"other\"; --max-depth 0 keeps them",
			DEFAULT_LEVELS);
}

static void show_tree(struct flametree *f)
{
	struct tc_tool *const t = &f->tool;
	const size_t lines = lines_to_fill(t);

	shape_tree(f);
	if (f->format == UNSET)
		tc_show_as_table(t, (const char *const[]){ NULL });
	tree_sort(&f->profile.tree, t->out.is_table ? HEAVIEST_FIRST : BY_NAME);
	if (f->format == FOLDED)
		write_folded(t, &f->profile);
	else if (t->out.is_table && f->max_nodes == UNSET)
		f->not_shown = write_overview(t, &f->profile, lines);
	else
		write_nodes(t, &f->profile);
}

static void run(struct flametree *f)
{
	f->tool.out.is_ndjson = f->format != FOLDED;
	tree_init(&f->profile.tree, &f->profile.names);
	if (f->top && f->format == FOLDED)
		tc_misuse(&f->tool, "--top writes rows, which have no folded form");
	else if (read_selected(f))
		(f->top ? show_top : show_tree)(f);
	tree_free(&f->profile.tree);
	tc_intern_free(&f->profile.names);
	tc_buf_free(&f->profile.unit);
}

int main(int argc, char **argv)
{
	static const char *const fields[] = { "kind",  "stack", "name",	 "depth", "self",
					      "total", "unit",	"calls", NULL };
	struct flametree f = { .max_nodes = UNSET, .max_depth = UNSET, .format = UNSET };
	const struct tc_option options[] = {
		{ "max-nodes", 'n', TC_INTEGER, &f.max_nodes, "N",
		  "keep the N heaviest, and ties; 0 keeps all" },
		{ "max-depth", 0, TC_INTEGER, &f.max_depth, "N",
		  "keep N levels (default 2048); 0 keeps all" },
		{ "family", 0, TC_FLAG, &f.profile.by_family, NULL,
		  "merge names that differ only in their numbers" },
		{ "call-site", 0, TC_REPEATED, &f.call_site, "NAME",
		  "keep stacks that start so; repeat to go deeper" },
		{ "focus", 0, TC_REPEATED, &f.focus, "RE",
		  "keep stacks with a frame that matches" },
		{ "hide", 0, TC_REPEATED, &f.hide, "RE",
		  "give matching frames' weight to their callers" },
		{ "invert", 0, TC_FLAG, &f.invert, NULL,
		  "start at the leaves, with callers below" },
		{ "top", 0, TC_FLAG, &f.top, NULL, "write a row for each name, most self first" },
		{ "format", 0, TC_CHOICE, &f.format, "ndjson|folded",
		  "default: ndjson, or a tree on a terminal" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-flametree",
		.about =
			"Merges samples, nested spans or its own nodes into one tree of call paths.\n"
			"It writes once the input has ended. What is cut away becomes \"other\".",
		.example = "perf script | tc-stack-parse | tc-flametree | tc-flamegraph -o cpu.svg",
		.options = options,
		.fields = fields,
	};

	if (tc_open(&f.tool, &spec, argc, argv) && tc_heed_ceiling(&f.tool) &&
	    tc_choose_keys(&f.tool))
		run(&f);
	const int status = tc_close(&f.tool);

	/* Only now has tc-table drawn the tree. */
	if (f.not_shown && status == TC_OK)
		fprintf(stderr, "%zu more call paths: try --focus RE, or --max-nodes 0 for all\n",
			f.not_shown);
	return status;
}
