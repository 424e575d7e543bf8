/* tc-overlap: measures each interval against a set of windows. Any order; holds the windows. */
#include "table/lib/seen.h"
#include "write.h"

#include <inttypes.h>

/* The fields that an option names. */
struct chosen {
	struct tc_list names;
	tc_field fields[TC_MAX_FIELDS];
	size_t count;
};

struct overlap {
	struct tc_tool tool;
	struct chosen by, copy;
	bool split;
	tc_field name;

	struct windows windows;
	struct writer writer;
	struct tc_intern groups, texts;
	struct tc_buf key, scratch;

	tc_field_set fields_seen; /* among the intervals and events of one side */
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
	for (size_t i = 0; i < o->by.count; i++) {
		const struct tc_str value = tc_get(record, o->by.fields[i]);
		const struct tc_str text = tc_to_text(value, &o->scratch);
		const uint32_t size = value.size ? (uint32_t)text.size : UINT32_MAX;

		tc_put(&o->key, TC_BYTES(size));
		tc_put(&o->key, text);
	}
	return tc_content(&o->key);
}

/* "epoch" for args.epoch. */
static struct tc_str last_name(const struct overlap *o, tc_field field)
{
	const struct tc_str path = tc_field_name(&o->tool, field);
	const char *const dot = memrchr(path.at, '.', path.size);

	return dot ? tc_between(dot + 1, path.at + path.size) : path;
}

/* The --copy fields as a JSON object; empty if the window has none of them. */
static struct tc_str copied_fields(struct overlap *o, const struct tc_record *window)
{
	struct tc_buf *const object = &o->scratch;

	object->size = 0;
	for (size_t i = 0; i < o->copy.count; i++) {
		if (!tc_has(window, o->copy.fields[i]))
			continue;
		tc_put_char(object, ',');
		tc_put_string(object, last_name(o, o->copy.fields[i]));
		tc_put_char(object, ':');
		tc_put(object, tc_get(window, o->copy.fields[i]));
	}
	if (object->size)
		tc_enclose(object, 0);
	return tc_content(object);
}

static void check_seen(struct overlap *o, const struct chosen *chosen, const char *side)
{
	struct tc_tool *const t = &o->tool;

	for (size_t i = 0; o->fields_seen && i < chosen->count; i++) {
		if (o->fields_seen & TC_BIT(chosen->fields[i]))
			continue;
		o->scratch.size = 0;
		tc_put_seen_fields(&o->scratch, t);
		tc_fail(t, "no %s has the field '%.*s'; the fields seen are: %s", side,
			TC_SHOW(tc_field_name(t, chosen->fields[i])), tc_terminated(&o->scratch));
	}
}

static void read_window(struct overlap *o, const struct tc_record *record)
{
	struct window window = { 0 };

	if (!tc_need_interval(&o->tool, record, &window.interval.start, &window.interval.end))
		return;
	window.group = tc_intern(&o->groups, group_key(o, record));
	window.name = tc_intern(&o->texts, tc_get(record, o->name));
	window.copied = tc_intern(&o->texts, copied_fields(o, record));
	add_window(&o->windows, window);
}

static void read_windows(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;
	const char *const path = t->operands.items[0];
	struct tc_record record;
	uint64_t others = 0;

	tc_read_from(t, t->operands.items, 1);
	while (tc_next(t, &record)) {
		if (is_interval(&record))
			read_window(o, &record);
		else
			others++;
	}
	if (others && !o->windows.count)
		tc_fail(t, "%s: no record in it is an interval; a window needs \"ts\" and \"dur\"",
			path);
	else if (others)
		tc_warn(t, "%s: ignored what is not an interval: %" PRIu64 " record%s", path,
			others, others == 1 ? "" : "s");
	else if (!o->windows.count)
		tc_warn(t, "%s: there are no windows, so all time is exposed", path);
	check_seen(o, &o->by, "window");
	check_seen(o, &o->copy, "window");
	o->fields_seen = 0;
	index_windows(&o->windows, o->groups.count);
}

static struct cover cover_in(const struct overlap *o, uint32_t group, struct tc_interval interval)
{
	return group == TC_NONE ? (struct cover){ 0 } : find_cover(&o->windows, group, interval);
}

static void measure(struct overlap *o, const struct tc_record *record, struct tc_interval whole)
{
	const uint32_t group = tc_intern_find(&o->groups, group_key(o, record));
	struct tc_interval piece = { whole.start, whole.start };

	o->any_group_matched |= group != TC_NONE;
	if (!o->split || group == TC_NONE ||
	    next_edge(&o->windows, group, whole.start) >= whole.end) {
		write_whole(&o->writer, record, whole, cover_in(o, group, whole));
		return;
	}
	for (; piece.start < whole.end && tc_ok(&o->tool); piece.start = piece.end) {
		const int64_t edge = next_edge(&o->windows, group, piece.start);

		piece.end = TC_MIN(edge, whole.end);
		write_piece(&o->writer, record, whole, piece, cover_in(o, group, piece));
	}
}

static void read_intervals(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;
	struct tc_record record;
	struct tc_interval interval;

	tc_read_from(t, t->files.items, t->files.count);
	while (tc_next(t, &record)) {
		if (is_interval(&record)) {
			if (tc_need_interval(t, &record, &interval.start, &interval.end))
				measure(o, &record, interval);
		} else if (tc_kind_of(&record) == TC_EVENT && tc_has(&record, TC_TS)) {
			if (tc_need_time(t, &record, TC_TS, &interval.start))
				measure(o, &record,
					(struct tc_interval){ interval.start, interval.start });
		} else {
			o->aggregates += tc_kind_of(&record) == TC_AGGREGATE;
			tc_emit(t, &record);
		}
	}
	check_seen(o, &o->by, "interval");
	if (o->fields_seen && o->windows.count && !o->any_group_matched)
		tc_warn(t, "no record has the same --by values as a window");
	if (o->aggregates)
		tc_warn(t, "aggregates are not intervals, so %" PRIu64 " passed unmeasured",
			o->aggregates);
}

static void want_chosen(struct tc_tool *t, struct chosen *chosen)
{
	for (size_t i = 0; i < chosen->names.count; i++) {
		const tc_field field = tc_want(t, chosen->names.items[i]);

		if (field && !memchr(chosen->fields, field, chosen->count))
			chosen->fields[chosen->count++] = field;
	}
}

static void check_last_names(struct overlap *o)
{
	for (size_t i = 0; i < o->copy.count; i++) {
		const struct tc_str name = last_name(o, o->copy.fields[i]);

		for (size_t earlier = 0; earlier < i; earlier++)
			if (tc_equal(name, last_name(o, o->copy.fields[earlier])))
				tc_misuse(&o->tool, "--copy: two fields would both be window.%.*s",
					  TC_SHOW(name));
	}
}

static void run(struct overlap *o)
{
	struct tc_tool *const t = &o->tool;

	if (tc_list_has(&t->operands, "-") && (!t->files.count || tc_list_has(&t->files, "-")))
		tc_misuse(t, "the windows and the records cannot both come from stdin");
	o->name = tc_want(t, "name");
	want_chosen(t, &o->by);
	want_chosen(t, &o->copy);
	check_last_names(o);
	writer_init(&o->writer, t, &o->texts, o->copy.count != 0);
	if (tc_ok(t))
		read_windows(o);
	if (tc_ok(t))
		read_intervals(o);
}

int main(int argc, char **argv)
{
	struct overlap o = { 0 };
	const struct tc_option options[] = {
		{ "by", 'b', TC_LIST, &o.by.names, "FIELDS",
		  "use only the windows with the same values in these" },
		{ "split", 0, TC_FLAG, &o.split, NULL, "cut each interval at the windows' edges" },
		{ "copy", 0, TC_LIST, &o.copy.names, "FIELDS",
		  "add these fields of the window, in the object window" },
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
	};

	if (tc_open(&o.tool, &spec, argc, argv))
		run(&o);
	free_windows(&o.windows);
	tc_intern_free(&o.groups);
	tc_intern_free(&o.texts);
	tc_buf_free(&o.key);
	tc_buf_free(&o.scratch);
	return tc_close(&o.tool);
}
