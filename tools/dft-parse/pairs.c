#include "pairs.h"

#include <stdlib.h>

/* Bounds the search among the open begins of one thread or id. */
#define MAX_CANDIDATES 1024
#define MAX_IDLE_IDS 4096

struct begin {
	struct tc_buf text;
	struct tc_str name, pid; /* within the text */
	int64_t start;
	enum tc_kind kind;
	bool is_chrome;
	uint32_t thread;
	uint32_t next; /* the begin before it in its list, or the next free one */
};

/* The list of open begins that an event belongs to. */
static uint32_t *list_of(struct pairs *pairs, const struct event *event)
{
	const struct tc_record *const record = event->record;
	const tc_field parts[] = { CAT, SCOPE, ID, ID2, tc_has(record, ID2_LOCAL) ? PID : 0 };
	const struct tc_str phase = tc_unquoted(tc_get(record, PH));

	if (event->kind == TC_SPAN)
		return &pairs->writer->metadata->threads[event->thread].open;
	if (!pairs->open_asyncs && pairs->ids.count > MAX_IDLE_IDS)
		tc_intern_free(&pairs->ids);
	pairs->key.size = 0;
	tc_put_char(&pairs->key, *phase.at == 'S' || *phase.at == 'F' ? 'S' : 'b');
	for (size_t i = 0; i < TC_COUNT(parts); i++) {
		tc_put(&pairs->key, tc_unquoted(tc_get(record, parts[i])));
		tc_put_char(&pairs->key, '\n');
	}
	const uint32_t id = tc_intern(&pairs->ids, tc_content(&pairs->key));

	TC_GROW(pairs->open_by_id, pairs->id_capacity, pairs->ids.count);
	return &pairs->open_by_id[id];
}

static struct tc_str within_copy(const struct begin *begin, const struct tc_record *record,
				 tc_field field)
{
	const struct tc_str value = tc_get(record, field);

	return value.size ? (struct tc_str){ begin->text.at + (value.at - record->text.at),
					     value.size } :
			    value;
}

void pairs_begin(struct pairs *pairs, const struct event *event)
{
	uint32_t *const list = list_of(pairs, event);
	const uint32_t number = pairs->first_free ? pairs->first_free : (uint32_t)++pairs->count;

	TC_GROW(pairs->begins, pairs->capacity, pairs->count + 1);
	struct begin *const begin = &pairs->begins[number];

	pairs->first_free = begin->next;
	pairs->open_asyncs += event->kind == TC_ASYNC;
	*begin = (struct begin){ .text = begin->text,
				 .start = event->start,
				 .kind = event->kind,
				 .is_chrome = event->is_chrome,
				 .thread = event->thread,
				 .next = *list };
	begin->text.size = 0;
	tc_put(&begin->text, event->record->text);
	begin->name = within_copy(begin, event->record, NAME);
	begin->pid = within_copy(begin, event->record, PID);
	*list = number;
}

/* Writes the begin that `link` points to, and takes it off its list. */
static void close_begin(struct pairs *pairs, uint32_t *link, int64_t end,
			const struct tc_record *closing)
{
	const uint32_t number = *link;
	struct begin *const begin = &pairs->begins[number];
	struct tc_record record;
	struct event event = { .record = &record,
			       .closing = closing,
			       .kind = begin->kind,
			       .is_chrome = begin->is_chrome,
			       .thread = begin->thread,
			       .start = begin->start,
			       .unfinished = !closing };

	if (!pairs->scanner.names.count)
		event_want_fields(&pairs->scanner);
	if (__builtin_sub_overflow(end, begin->start, &event.dur))
		tc_skip(pairs->writer->tool, "this pair of events lasts more than 292 years");
	else if (tc_scan(&pairs->scanner, tc_content(&begin->text), &record))
		write_event(pairs->writer, &event);
	pairs->open_asyncs -= begin->kind == TC_ASYNC;
	*link = begin->next;
	begin->next = pairs->first_free;
	pairs->first_free = number;
}

/* The latest begin of that name, in the same process if there is one: ranks reuse ids. */
static uint32_t *find_begin(struct pairs *pairs, uint32_t *link, const struct event *end)
{
	const struct tc_str name = tc_get(end->record, NAME);
	uint32_t *found = NULL;

	for (size_t tried = 0; *link && tried < MAX_CANDIDATES;
	     tried++, link = &pairs->begins[*link].next) {
		const struct begin *const begin = &pairs->begins[*link];

		if (begin->start > end->start || (name.size && !tc_equal(name, begin->name)))
			continue;
		if (tc_equal(begin->pid, tc_get(end->record, PID)))
			return link;
		found = found ? found : link;
	}
	return found;
}

void pairs_end(struct pairs *pairs, const struct event *event)
{
	uint32_t *const list = list_of(pairs, event), *link = find_begin(pairs, list, event);
	struct event alone = *event;

	/* The format does not ask an E to repeat its name. */
	if (!link && event->kind == TC_SPAN && *list &&
	    pairs->begins[*list].start <= event->start) {
		link = list;
		pairs->misnamed++;
	}
	if (link) {
		close_begin(pairs, link, event->start, event->record);
		return;
	}
	pairs->unmatched++;
	alone.kind = TC_EVENT;
	alone.unmatched = true;
	write_event(pairs->writer, &alone);
}

static void finish_list(struct pairs *pairs, uint32_t *list)
{
	const struct thread *const threads = pairs->writer->metadata->threads;

	for (; *list; pairs->unfinished++)
		close_begin(pairs, list, threads[pairs->begins[*list].thread].last_time, NULL);
}

void pairs_finish(struct pairs *pairs)
{
	struct metadata *const metadata = pairs->writer->metadata;

	for (uint32_t i = 0; i < metadata->thread_keys.count; i++)
		finish_list(pairs, &metadata->threads[i].open);
	for (uint32_t i = 0; i < pairs->ids.count; i++)
		finish_list(pairs, &pairs->open_by_id[i]);
	tc_intern_free(&pairs->ids);
}

void pairs_free(struct pairs *pairs)
{
	for (size_t number = 1; number <= pairs->count; number++)
		tc_buf_free(&pairs->begins[number].text);
	free(pairs->begins);
	free(pairs->open_by_id);
	tc_intern_free(&pairs->ids);
	tc_buf_free(&pairs->key);
	tc_scanner_free(&pairs->scanner);
}
