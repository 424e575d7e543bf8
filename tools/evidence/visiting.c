#include "visiting.h"

#include "payload.h"

struct open_span {
	struct item item;
	struct tc_parent parent;
};

static inline void give_span(const struct takers *takers, const struct item *span)
{
	for (const struct taker *taker = takers[span->kind != TC_SPAN].all; taker->call; taker++)
		taker->call(taker->pass, span);
}

/* A self time from tc-selftime is kept, as a filter may have removed children since then. */
static void close_until(struct reading *r, size_t depth)
{
	while (r->depth > depth) {
		struct open_span *const open = &r->open[--r->depth];
		struct item *const span = &open->item;

		span->self_time = span->has_numbers >> r->slots.self_time & 1 ?
					  span->numbers[r->slots.self_time] :
					  open->parent.self_time;
		give_span(r->leaving, span);
	}
}

static void end_thread(struct reading *r)
{
	if (!r->depth)
		return;
	const enum tc_kind kind = r->open[0].item.kind;

	close_until(r, 0);
	FOR_TOPICS (a, r)
		if (a->topic->end_thread && (kind == TC_SPAN || a->topic->takes_tracks) &&
		    tc_ok(r->tool))
			a->topic->end_thread(&a->pass);
	TC_MAP_FREE(&r->functions);
	r->thread.function_count = 0;
}

static void add_taker(struct takers *takers, const struct topic *topic, struct taker taker)
{
	for (size_t i = 0; taker.call && i <= topic->takes_tracks; i++)
		takers[i].all[takers[i].count++] = taker;
}

static void list_takers(struct reading *r)
{
	memset(r->entering, 0, sizeof(r->entering));
	memset(r->leaving, 0, sizeof(r->leaving));
	FOR_TOPICS (a, r) {
		const struct topic *const topic = a->topic;

		if (topic->wakes_with &&
		    !tc_in_set(r->span_fields, a->pass.fields[topic->wakes_with]))
			continue;
		add_taker(r->entering, topic, (struct taker){ topic->enter, &a->pass });
		add_taker(r->leaving, topic, (struct taker){ topic->span, &a->pass });
	}
}

void visit_spans(struct reading *r, uint32_t hand)
{
	list_takers(r);
	tc_nest_visit(&r->nest, hand);
}

static void start_thread(struct reading *r, const struct tc_nested *first)
{
	const struct tc_threads *const threads = &r->nest.threads;
	struct tc_buf members = { 0 };

	end_thread(r);
	r->thread_number = first->thread;
	tc_put_thread(&members, threads, first->thread);
	r->thread.id = object_word(r->dictionary, &members);
	tc_put_process(&members, threads, first->thread);
	r->thread.process = object_word(r->dictionary, &members);
	r->thread.tid = word_of(r->dictionary, tc_thread_value(threads, first->thread, TC_TID));
	r->thread.extent = first->time;
}

static uint32_t look_up_function(struct reading *r, word cat, word name)
{
	const word key[] = { cat, family_of(r->dictionary, name) };
	struct function *const function = TC_MAP_AT(&r->functions, TC_BYTES(key));

	if (r->functions.is_new) {
		*function = (struct function){ cat, key[1], { .name = name } };
		r->thread.functions = r->functions.values;
		r->thread.function_count++;
	}
	function->example.several |= name != function->example.name;
	return r->functions.latest;
}

static uint32_t find_function(struct reading *r, const struct item *span)
{
	struct known_traits *const known = &r->known[span->traits];

	if (known->thread != r->thread_number + 1) {
		known->thread = r->thread_number + 1;
		known->function =
			look_up_function(r, span->words[r->slots.cat], span->words[r->slots.name]);
	}
	return known->function;
}

void open_span(void *context, const struct tc_nested *nested)
{
	struct reading *const r = context;

	if (!r->depth || nested->thread != r->thread_number)
		start_thread(r, nested);
	close_until(r, nested->depth);
	TC_GROW(r->open, r->open_capacity, r->depth + 1);
	struct open_span *const open = &r->open[r->depth++];
	struct item *const span = &open->item;

	read_payload(r, span, nested->payload);
	span->kind = span->words[r->slots.kind] ? TC_ASYNC : TC_SPAN;
	span->time = nested->time;
	span->depth = (uint32_t)nested->depth;
	span->function = find_function(r, span);
	open->parent = tc_childless(span->time);
	r->thread.extent.end = TC_MAX(r->thread.extent.end, span->time.end);
	if (span->depth) {
		const word cat = open[-1].item.words[r->slots.cat];

		tc_add_child(&open[-1].parent, span->time);
		if (!span->words[r->slots.parent_cat])
			span->words[r->slots.parent_cat] =
				cat ? cat : word_of(r->dictionary, TC_STR("\"\""));
	}
	give_span(r->entering, span);
}

void end_part(void *context)
{
	struct reading *const r = context;

	end_thread(r);
	FOR_TOPICS (a, r)
		if (a->topic->end_part && tc_ok(r->tool))
			a->topic->end_part(&a->pass);
	r->part_name = 0;
	forget_traits(&r->traits);
	tc_free(r->known);
	r->known = NULL;
	r->known_capacity = 0;
}
