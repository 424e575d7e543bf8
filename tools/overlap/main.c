/* tc-overlap: measures each interval against a set of windows. Any order; holds the windows. */
#include "windows.h"

#include <inttypes.h>

enum { OVERLAP_TIME, EXPOSED_TIME, DURING, DURING_INDEX };
static const char *const added[] = { "overlap_time", "exposed_time", "during", "during_index",
				     NULL };

struct overlap {
	struct tc_tool tool;
	struct tc_list by_names;
	tc_field by[TC_MAX_FIELDS], name;
	size_t by_count;
	uint64_t replaced;

	struct windows windows;
	struct tc_intern groups, names;
	struct tc_buf key, scratch;

	uint64_t fields_seen; /* among the intervals and events of one side */
	uint64_t aggregates;
	bool any_group_matched;
};

/* An aggregate has ts and dur too, but its calls lie anywhere. */
static bool is_interval(const struct tc_record *record)
{
	return tc_has(record, TC_TS) && tc_has(record, TC_DUR) &&
	       tc_kind_of(record) != TC_AGGREGATE;
}

/* The --by values as text, so that 7 and "7" meet. */
static struct tc_str group_key(struct overlap *o, const struct tc_record *record)
{
	o->fields_seen |= record->layout->fields;
	o->key.size = 0;
	for (size_t i = 0; i < o->by_count; i++) {
		const struct tc_str value = tc_get(record, o->by[i]);
		const struct tc_str text = tc_to_text(value, &o->scratch);
		const uint32_t size = value.size ? (uint32_t)text.size : UINT32_MAX;

		tc_put(&o->key, TC_BYTES(size));
		tc_put(&o->key, text);
	}
	return tc_content(&o->key);
}

static void check_by_fields(struct overlap *o, const char *side)
{
	struct tc_tool *const t = &o->tool;

	for (size_t i = 0; o->fields_seen && i < o->by_count; i++) {
		if (o->fields_seen & TC_BIT(o->by[i]))
			continue;
		o->scratch.size = 0;
		tc_put_seen_fields(&o->scratch, t);
		tc_fail(t, "no %s has the field '%.*s'; the fields seen are: %s", side,
			TC_SHOW(tc_field_name(t, o->by[i])), tc_terminated(&o->scratch));
	}
	o->fields_seen = 0;
}

static void read_windows(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;
	const char *const path = t->operands.items[0];
	struct tc_record record;
	struct interval window;
	uint64_t others = 0;

	tc_read_from(t, t->operands.items, 1);
	while (tc_next(t, &record)) {
		if (!is_interval(&record))
			others++;
		else if (tc_need_interval(t, &record, &window.start, &window.end))
			add_window(&o->windows, tc_intern(&o->groups, group_key(o, &record)),
				   window, tc_intern(&o->names, tc_get(&record, o->name)));
	}
	if (others && !o->windows.count)
		tc_fail(t, "%s: no record in it is an interval; a window needs \"ts\" and \"dur\"",
			path);
	else if (others)
		tc_warn(t, "%s: ignored what is not an interval: %" PRIu64 " record%s", path,
			others, others == 1 ? "" : "s");
	else if (!o->windows.count)
		tc_warn(t, "%s: there are no windows, so all time is exposed", path);
	check_by_fields(o, "window");
	index_windows(&o->windows, o->groups.count);
}

static void measure(struct overlap *o, const struct tc_record *record, struct interval interval)
{
	struct tc_output *const out = &o->tool.out;
	const uint32_t group = tc_intern_find(&o->groups, group_key(o, record));
	const struct cover cover =
		group == TC_NONE ? (struct cover){ 0 } : find_cover(&o->windows, group, interval);

	o->any_group_matched |= group != TC_NONE;
	tc_put_members(tc_begin(&o->tool), record, o->replaced);
	if (tc_has(record, TC_DUR)) {
		tc_key_time(out, OVERLAP_TIME, cover.time);
		tc_key_time(out, EXPOSED_TIME, interval.end - interval.start - cover.time);
	}
	if (cover.most) {
		tc_key_json(out, DURING, tc_interned(&o->names, cover.most->name));
		tc_key_int(out, DURING_INDEX, (int64_t)cover.index);
	}
	tc_end(&o->tool);
}

static void read_intervals(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;
	struct tc_record record;
	struct interval interval;

	tc_read_from(t, t->files.items, t->files.count);
	while (tc_next(t, &record)) {
		if (is_interval(&record)) {
			if (tc_need_interval(t, &record, &interval.start, &interval.end))
				measure(o, &record, interval);
		} else if (tc_kind_of(&record) == TC_EVENT && tc_has(&record, TC_TS)) {
			if (tc_need_time(t, &record, TC_TS, &interval.start))
				measure(o, &record,
					(struct interval){ interval.start, interval.start });
		} else {
			o->aggregates += tc_kind_of(&record) == TC_AGGREGATE;
			tc_emit(t, &record);
		}
	}
	const bool had_intervals = o->fields_seen != 0;

	check_by_fields(o, "interval");
	if (had_intervals && o->windows.count && !o->any_group_matched)
		tc_warn(t, "no record has the same --by values as a window");
	if (o->aggregates)
		tc_warn(t, "aggregates are not intervals, so %" PRIu64 " passed unmeasured",
			o->aggregates);
}

static void run(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;

	if (tc_list_has(&t->operands, "-") && (!t->files.count || tc_list_has(&t->files, "-")))
		tc_misuse(t, "the windows and the records cannot both come from stdin");
	o->name = tc_want(t, "name");
	for (size_t i = 0; added[i]; i++)
		o->replaced |= TC_BIT(tc_want(t, added[i]));
	for (size_t i = 0; i < o->by_names.count; i++) {
		const tc_field field = tc_want(t, o->by_names.items[i]);

		if (!memchr(o->by, field, o->by_count))
			o->by[o->by_count++] = field;
	}
	if (tc_ok(t))
		read_windows(o);
	if (tc_ok(t))
		read_intervals(o);
}

int main(int argc, char **argv)
{
	struct overlap o = { 0 };
	const struct tc_option options[] = {
		{ "by", 'b', TC_LIST, &o.by_names, "FIELDS",
		  "use only the windows with the same values in these" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-overlap",
		.operands = "WINDOWS",
		.about =
			"Measures each interval against those in the file WINDOWS. Adds overlap_time\n"
			"(the part they cover), exposed_time (the rest), and for the window that\n"
			"covers most, during (its name) and during_index (from 0, by start).",
		.example =
			"tc-overlap epochs.ndjson --by pid reads.ndjson | tc-groupby --keys during_index",
		.options = options,
		.fields = added,
	};

	if (tc_open(&o.tool, &spec, argc, argv))
		run(&o);
	free_windows(&o.windows);
	tc_intern_free(&o.groups);
	tc_intern_free(&o.names);
	tc_buf_free(&o.key);
	tc_buf_free(&o.scratch);
	return tc_close(&o.tool);
}
