#include "aggregates.h"

#include "file_uses.h"

static enum layer layer_of(const struct pass *p, const struct item *call)
{
	const struct tc_str name = tc_unquoted(get_json(p, call, NAME));
	const struct tc_str cat = tc_unquoted(get_json(p, call, CAT));

	if (tc_starts(name, TC_STR("H5")) || tc_starts(cat, TC_STR("H5")))
		return HDF5;
	if (tc_starts(name, TC_STR("MPI_")) || tc_starts(name, TC_STR("PMPI_")) ||
	    tc_starts(cat, TC_STR("MPI")))
		return MPI_IO;
	return TC_IS(cat, "sys") || TC_IS(cat, "syscall") ? KERNEL : C_LIBRARY;
}

/* Notes that the process has a call of that op in that layer. */
static struct lowest *lowest_with(struct aggregates *s, word process, word op, enum layer layer)
{
	const word key[] = { process, class_of(s->words, op) };
	struct lowest *const lowest = TC_MAP_AT(&s->lowest, TC_BYTES(key));

	if (s->lowest.is_new || layer < lowest->layer)
		*lowest = (struct lowest){ .layer = layer };
	return lowest;
}

void add_aggregate(struct pass *p, struct aggregates *s, const struct item *record)
{
	int64_t count, time, start;

	if (!get_word(p, record, OP) || !get_number(p, record, COUNT, &count) || count <= 0)
		return;
	const word file = get_word(p, record, FILE_NAME);
	const word op = tc_is_channel(tc_unquoted(text_of(p->dictionary, file))) ?
				s->words->ops[OTHER] :
				get_word(p, record, OP);
	const int64_t bytes = class_of(s->words, op) <= WRITE ? number_in(p, record, SIZE) : 0;
	const struct total_key key = { process_of(p, record),
				       tid_of(p, record),
				       op,
				       bytes > 0 ? size_bin(s->words, TC_MAX(bytes / count, 1)) : 0,
				       get_word(p, record, NAME),
				       file,
				       layer_of(p, record) };
	struct lowest *const lowest = lowest_with(s, key.process, op, key.layer);
	struct total *const total = TC_MAP_AT(&s->totals, TC_BYTES(key));
	struct entry *const sum = &total->sum;

	total->key = key;
	sum->bytes += TC_MAX(bytes, 0);
	if (__builtin_add_overflow(sum->count, count, &sum->count))
		tc_reject_field(p->tool, record->record, p->fields[COUNT],
				"small enough to add up");
	if (tc_to_time(tc_get(record->record, TC_DUR), &time) && time > 0) {
		sum->time += time;
		lowest->time += lowest->layer == key.layer ? time : 0;
	}
	if (tc_to_time(tc_get(record->record, TC_TS), &start)) {
		total->starts.start = sum->has_start ? TC_MIN(total->starts.start, start) : start;
		total->starts.end = sum->has_start ? TC_MAX(total->starts.end, start) : start;
		sum->has_start = true;
	}
}

tc_wide aggregated_within(struct pass *p, struct aggregates *s, const struct item *span, word op,
			  tc_wide time)
{
	const enum layer layer = layer_of(p, span);
	struct lowest *const lowest = lowest_with(s, p->thread->process, op, layer);
	const tc_wide within = lowest->layer < layer ? TC_MIN(time, lowest->time) : 0;

	lowest->time -= within;
	return within;
}

void count_aggregates(struct pass *p, struct aggregates *s)
{
	TC_MAP(struct total) threads = { 0 };

	TC_MAP_FOR (total, &s->totals) {
		const struct total_key key = total->key;
		const word ids[] = { key.process, key.tid };
		struct entry entry = { .count = total->sum.count, .time = total->sum.time };

		if (lowest_with(s, key.process, key.op, key.layer)->layer != key.layer)
			continue;
		table_add(&p->tables[AGGREGATED], KEY(key.process, key.tid), &entry);
		table_add(&p->tables[BY_THREAD], KEY(key.op, key.size, 0, key.process, key.tid),
			  &entry);
		add_to_family(p, key.file);
		add_file_user(p, key.file, key.op, (struct example){ .name = key.process },
			      total->sum.bytes);
		entry.bytes = total->sum.bytes;
		entry.example = (struct example){ key.file, key.process,
						  .longest = entry.time / entry.count };
		table_add(&p->tables[BY_FILE],
			  KEY(key.op, key.size, 0, key.name, family_of(p->dictionary, key.file)),
			  &entry);
		if (!total->sum.has_start)
			continue;
		struct total *const thread = TC_MAP_AT(&threads, TC_BYTES(ids));

		if (threads.is_new)
			*thread = *total;
		thread->starts.start = TC_MIN(thread->starts.start, total->starts.start);
		thread->starts.end = TC_MAX(thread->starts.end, total->starts.end);
	}
	TC_MAP_FOR (thread, &threads)
		table_add(
			&p->tables[AGGREGATED], KEY(thread->key.process, thread->key.tid),
			&(struct entry){ .wall = (tc_wide)thread->starts.end - thread->starts.start,
					 .has_start = true,
					 .start = thread->starts.start });
	TC_MAP_FREE(&threads);
	free_aggregates(s);
}

void free_aggregates(struct aggregates *s)
{
	TC_MAP_FREE(&s->totals);
	TC_MAP_FREE(&s->lowest);
}
