#include "facts.h"

/* The value of a fact that records disagree on. It is no JSON. */
#define DISPUTED "?"

struct subject subject_of(const struct threads *threads, uint32_t thread)
{
	const struct process *const process = process_of(threads, thread);

	return (struct subject){
		threads_text(threads, process->pid),
		threads_text(threads, process->host ? process->host : process->declared_host),
		threads_text(threads, threads->by_id.values[thread].tid),
	};
}

static struct tc_str key_of(struct facts *facts, enum fact fact, struct subject subject)
{
	struct tc_buf *const key = &facts->key;

	key->size = 0;
	tc_put_char(key, (char)('a' + fact));
	tc_put(key, subject.id);
	if (fact != HOST_OF_PID && subject.host.size) {
		tc_put_char(key, '\n');
		tc_put(key, subject.host);
	}
	if (fact == (enum fact)THREAD_NAME) {
		tc_put_char(key, '\t');
		tc_put(key, subject.tid);
	}
	return tc_content(key);
}

static bool is_later(struct tc_str time, struct tc_str other)
{
	tc_wide a, b;

	return tc_parse_wide(tc_unquoted(time), 0, &a) &&
	       (!tc_parse_wide(tc_unquoted(other), 0, &b) || a > b);
}

static void set(struct facts *facts, enum fact fact, struct subject subject, struct tc_str value)
{
	if (!subject.id.size || !value.size)
		return;
	const struct tc_str key = key_of(facts, fact, subject);
	const struct tc_str known = dictionary_get_old(&facts->values, key);

	if (known.size && fact == LAST_END && !is_later(value, known))
		return;
	if (known.size && fact != LAST_END && facts->is_unordered && !tc_equal(known, value))
		value = TC_STR(DISPUTED);
	dictionary_set(&facts->values, key, value);
}

__attribute__((noinline)) void facts_note(struct facts *facts, const struct threads *threads,
					  const struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct subject subject = subject_of(threads, event->thread);
	const struct tc_str value = tc_get(record, ARG_VALUE);
	const enum label label = label_given_by(record);

	if (event->phase != 'M') {
		set(facts, LAST_END, subject, tc_get(record, TS));
		set(facts, TIME_UNIT, subject, tc_get(record, ARG_CFG_TIME_METRIC));
	} else if (TC_IS(tc_get(record, NAME), "\"HH\"")) {
		set(facts, HOST_OF_PID, subject, value);
	} else if (gives_unit(record)) {
		set(facts, TIME_UNIT, subject, value);
	} else if (label != LABELS && subject.host.size) {
		set(facts, (enum fact)label, subject,
		    label == RANK ? value : tc_get(record, ARG_NAME));
	}
}

void facts_note_hash(struct facts *facts, const struct tc_record *record)
{
	const struct named_hash named = hash_named_by(record);

	set(facts, named.kind == HOST_HASH ? HOST_NAME : FILE_NAME,
	    (struct subject){ .id = named.hash }, named.name);
}

struct tc_str facts_get(struct facts *facts, enum fact fact, struct subject subject)
{
	const struct tc_str value =
		dictionary_get_old(&facts->values, key_of(facts, fact, subject));

	return TC_IS(value, DISPUTED) ? TC_STR("") : value;
}

void facts_save(const struct facts *facts, struct tc_buf *text)
{
	const struct tc_intern *const keys = &facts->values.definitions.keys;

	for (uint32_t i = 0; i < keys->count; i++) {
		tc_put(text, tc_interned(keys, i));
		tc_put_char(text, 0);
		tc_put(text, dictionary_get_old(&facts->values, tc_interned(keys, i)));
		tc_put_char(text, 0);
	}
}

void facts_load(struct facts *facts, struct tc_str text)
{
	for (struct tc_str key, value;
	     tc_next_piece(&text, 0, &key) && tc_next_piece(&text, 0, &value);)
		dictionary_set(&facts->values, key, value);
}

void facts_free(struct facts *facts)
{
	dictionary_free(&facts->values);
	tc_buf_free(&facts->key);
}
