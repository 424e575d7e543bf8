#include "reading.h"

#include "payload.h"
#include "table/lib/seen.h"
#include "visiting.h"

/* As measured: the sums' size against the dictionary's, and their bytes for each thread. */
#define SUMS_PER_DICTIONARY 4
#define SUMS_PER_THREAD 1024

static const struct field_plan common_fields[OWN_FIELDS] = {
	[NAME] = { "name", AS_WORD }, [CAT] = { "cat", AS_WORD }
};

/* The sums are made while the spans are read back, so the spans must leave room beforehand. */
static size_t memory_for_sums(const struct reading *r)
{
	return SUMS_PER_DICTIONARY * tc_intern_memory(&r->dictionary->texts) +
	       tc_intern_memory(&r->traits.texts) + r->traits.capacity * sizeof(word) +
	       SUMS_PER_THREAD * (size_t)r->nest.threads.keys.count;
}

/* The traits of a span, unlike those of a slice, tell its thread. */
static struct tc_origin origin_of(struct reading *r, const struct tc_record *record,
				  uint32_t traits)
{
	TC_GROW(r->known, r->known_capacity, r->traits.texts.count);
	struct known_traits *const known = &r->known[traits];

	if (!known->has_origin) {
		known->origin = tc_origin_of(&r->nest, record);
		known->has_origin = !(record->layout->fields & TC_BIT(TC_KIND));
	}
	return known->origin;
}

static void keep_to_nest(struct reading *r, const struct tc_record *record)
{
	struct tc_interval time;
	int64_t self_time = 0;

	if (!tc_need_interval(r->tool, record, &time.start, &time.end) ||
	    (tc_has(record, r->self_time) &&
	     !tc_need_time(r->tool, record, r->self_time, &self_time)))
		return;
	if (self_time < 0)
		tc_reject_field(r->tool, record, r->self_time, "0 or more");
	tc_extend(&r->extent, time.start, time.end - (time.end > time.start));
	r->span_fields |= record->layout->fields;
	const uint32_t traits = find_traits(&r->traits, record);

	put_payload(r, tc_nest_payload(&r->nest), record, traits);
	tc_nest_add(&r->nest, record, origin_of(r, record, traits), time);
	if (!tc_nest_payload(&r->nest)->size) /* a batch has just been stored */
		r->nest.store.tool_memory = memory_for_sums(r);
}

static void hand_out(struct reading *r, const struct tc_record *record, enum tc_kind kind)
{
	r->record.kind = kind;
	r->record.record = record;
	FOR_TOPICS (a, r)
		if (a->topic->record && a->topic->record(&a->pass, &r->record))
			return;
	if (kind == TC_ASYNC && tc_has(record, r->nest.threads.fields[TC_TRACK]))
		keep_to_nest(r, record);
}

/* The sums of tc-critical-path belong to no part. Once they are announced, no more calls come. */
static bool take_path_record(struct reading *r, const struct tc_record *record)
{
	const struct tc_str kind = tc_get(record, TC_KIND);

	if (TC_IS(kind, "\"path-follows\"")) {
		if (r->has_spans)
			tc_nest_start_part(&r->nest, TC_STR(""));
		return true;
	}
	if (!tc_starts(kind, TC_STR("\"path")) && !TC_IS(kind, "\"lead\""))
		return false;
	hand_out(r, record, TC_UNKNOWN_KIND);
	return true;
}

void read_input(struct reading *r)
{
	struct tc_record record;

	while (tc_next(r->tool, &record)) {
		const enum tc_kind kind = tc_kind_of(&record);

		if (TC_UNLIKELY(kind == TC_UNKNOWN_KIND) && take_path_record(r, &record))
			continue;
		tc_nest_see(&r->nest, &record);
		r->has_spans |= kind == TC_SPAN;
		if (kind == TC_SPAN)
			keep_to_nest(r, &record);
		else
			hand_out(r, &record, kind);
	}
	tc_nest_finish(&r->nest);
}

/* Gives the field's slot. */
static uint8_t want(struct reading *r, const struct field_plan *plan)
{
	const tc_field field = tc_want(r->tool, plan->name);
	struct traits *const traits = &r->traits;

	if (plan->type == NOT_OF_SPANS)
		return 0;
	if (!traits->slot_of[field] && traits->slot_count == MAX_SLOTS)
		return tc_misuse(r->tool, "too many fields: a span can keep %d", MAX_SLOTS - 1);
	if (!traits->slot_of[field])
		traits->slot_of[field] = (uint8_t)traits->slot_count++;
	r->as_varied_word |= plan->type == AS_VARIED_WORD ? TC_BIT(field) : 0;
	r->as_number |= plan->type == AS_NUMBER ? TC_BIT(field) : 0;
	traits->fields =
		(traits->fields | (plan->type == AS_WORD ? TC_BIT(field) : 0)) & ~r->as_varied_word;
	return traits->slot_of[field];
}

void reading_init(struct reading *r, struct tc_tool *t, const struct options *options,
		  struct dictionary *dictionary, struct tc_nest_settings settings)
{
	*r = (struct reading){ .tool = t, .options = options, .dictionary = dictionary };
	r->extent = (struct tc_extent){ INT64_MAX, INT64_MIN };
	settings.visit = open_span;
	settings.end_part = end_part;
	settings.context = r;
	tc_nest_init(&r->nest, t, &settings);
	tc_threads_want(&r->record_threads, &t->scanner);
	r->traits.dictionary = dictionary;
	r->traits.slot_count = 1;
	for (size_t i = 0; i < TC_THREAD_FIELDS; i++)
		r->traits.span_fields |= TC_BIT(r->nest.threads.fields[i]);
	r->slots.kind = want(r, &(struct field_plan){ "kind", AS_WORD });
	r->slots.name = options->summary.keys.count ? 0 : want(r, &common_fields[NAME]);
	r->slots.cat = want(r, &common_fields[CAT]);
	r->slots.parent_cat = want(r, &(struct field_plan){ "parent_cat", AS_WORD });
	r->slots.self_time = want(r, &(struct field_plan){ "self_time", AS_NUMBER });
	r->self_time = tc_want(t, "self_time");
}

void add_field(struct pass *p, size_t index, const struct field_plan *field)
{
	p->slots[index] = want(p->reading, field);
	p->fields[index] = tc_want(p->tool, field->name);
}

void set_step(struct pass *p, struct thread_step step)
{
	p->reading->thread.step = step;
}

void start_topic(struct reading *r, const struct topic *topic, struct table *tables)
{
	struct active_topic *const a = &r->topics[r->topic_count++];

	a->topic = topic;
	a->pass = (struct pass){ .tool = r->tool,
				 .options = r->options,
				 .dictionary = r->dictionary,
				 .traits = &r->traits,
				 .thread = &r->thread,
				 .state = tc_zeroed(1, topic->state_size),
				 .tables = tables,
				 .reading = r };
	for (size_t i = 0; i < OWN_FIELDS && r->slots.name; i++) /* --keys does without names */
		add_field(&a->pass, i, &common_fields[i]);
	for (size_t i = OWN_FIELDS; topic->fields && topic->fields[i].name; i++)
		add_field(&a->pass, i, &topic->fields[i]);
	if (topic->start)
		topic->start(&a->pass);
}

void finish_topics(struct reading *r)
{
	static const char *const added[] = { "depth", "child_time", "self_time", "parent_cat" };

	for (size_t i = 0; r->has_spans && i < TC_COUNT(added); i++)
		tc_note_seen(r->tool, tc_str_of(added[i]));
	FOR_TOPICS (a, r) {
		if (a->topic->finish)
			a->topic->finish(&a->pass);
		tc_free(a->pass.state);
	}
}

void reading_free(struct reading *r)
{
	tc_nest_free(&r->nest);
	tc_free(r->open);
	tc_free(r->known);
	forget_traits(&r->traits);
	TC_MAP_FREE(&r->functions);
	tc_threads_free(&r->record_threads);
	tc_free(r->processes);
}

bool get_interval(const struct pass *p, const struct item *record, struct tc_interval *time)
{
	return tc_need_interval(p->tool, record->record, &time->start, &time->end);
}

word process_of(const struct pass *p, const struct item *record)
{
	struct reading *const r = p->reading;
	const uint32_t thread = tc_thread_of(&r->record_threads, record->record);
	struct tc_buf members = { 0 };

	TC_GROW(r->processes, r->process_capacity, thread + (size_t)1);
	if (!r->processes[thread]) {
		tc_put_process(&members, &r->record_threads, thread);
		r->processes[thread] = object_word(r->dictionary, &members);
		meaning_of(r->dictionary, r->processes[thread])->has_records = true;
	}
	return r->processes[thread];
}

bool is_tied_to_records(struct reading *r, uint32_t thread)
{
	struct tc_buf members = { 0 };

	tc_put_process(&members, &r->nest.threads, thread);
	return meaning_of(r->dictionary, object_word(r->dictionary, &members))->has_records;
}

word tid_of(const struct pass *p, const struct item *record)
{
	struct tc_threads *const threads = &p->reading->record_threads;

	return word_of(p->dictionary,
		       tc_thread_value(threads, tc_thread_of(threads, record->record), TC_TID));
}

struct tc_extent extent_of_spans(const struct pass *p)
{
	return p->reading->extent;
}

word part_name(const struct pass *p)
{
	struct reading *const r = p->reading;
	const struct tc_list *const names = &r->options->part_names;
	int64_t part = 1;

	if (r->part_name || !names->count)
		return r->part_name;
	if (r->nest.part.size)
		tc_to_int(tc_content(&r->nest.part), &part);
	if (part >= 1 && part <= (int64_t)names->count)
		r->part_name = string_word(r->dictionary, tc_str_of(names->items[part - 1]));
	return r->part_name;
}
