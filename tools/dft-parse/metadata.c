#include "metadata.h"

#include <stdlib.h>
#include <strings.h>

static void define(struct dictionary *dictionary, struct tc_str key, struct tc_str value)
{
	if (!key.size || !value.size)
		return;
	const uint32_t number = tc_intern(&dictionary->keys, key);

	TC_GROW(dictionary->value_of, dictionary->capacity, dictionary->keys.count);
	dictionary->value_of[number] = tc_intern(&dictionary->values, value);
}

struct tc_str dictionary_get(struct dictionary *dictionary, struct tc_str key)
{
	if (!dictionary->keys.count)
		return TC_STR("");
	if (!tc_equal_padded(key, tc_interned(&dictionary->keys, dictionary->latest))) {
		const uint32_t number = tc_intern_find(&dictionary->keys, key);

		if (number == TC_NONE)
			return TC_STR("");
		dictionary->latest = number;
	}
	return tc_interned(&dictionary->values, dictionary->value_of[dictionary->latest]);
}

static void clear(struct dictionary *dictionary)
{
	tc_intern_free(&dictionary->keys);
	tc_intern_free(&dictionary->values);
	free(dictionary->value_of);
	*dictionary = (struct dictionary){ 0 };
}

void metadata_start_file(struct metadata *metadata)
{
	metadata->unit = MICROSECONDS;
	clear(&metadata->comms);
	tc_intern_free(&metadata->thread_keys);
}

/* Whether `key`, as metadata_thread builds it, is of this pid and tid. */
static bool is_thread(struct tc_str key, struct tc_str pid, struct tc_str tid)
{
	return key.size == pid.size + 1 + tid.size && key.at[pid.size] == '\n' &&
	       tc_equal_padded(pid, (struct tc_str){ key.at, pid.size }) &&
	       tc_equal_padded(tid, (struct tc_str){ key.at + pid.size + 1, tid.size });
}

uint32_t metadata_thread(struct metadata *metadata, const struct tc_record *record)
{
	const struct tc_str pid = tc_unquoted(tc_get(record, PID)),
			    tid = tc_unquoted(tc_get(record, TID));
	const uint32_t known = metadata->thread_keys.count;

	if (known &&
	    is_thread(tc_interned(&metadata->thread_keys, metadata->latest_thread), pid, tid))
		return metadata->latest_thread;
	metadata->key.size = 0;
	tc_put(&metadata->key, pid);
	tc_put_char(&metadata->key, '\n');
	tc_put(&metadata->key, tid);
	metadata->latest_thread = tc_intern(&metadata->thread_keys, tc_content(&metadata->key));
	if (metadata->latest_thread == known) {
		TC_GROW(metadata->threads, metadata->thread_capacity, metadata->thread_keys.count);
		metadata->threads[known] = (struct thread){ .last_time = INT64_MIN };
	}
	return metadata->latest_thread;
}

static void set_unit(struct metadata *metadata, struct tc_tool *t, struct tc_str name)
{
	static const char *const units[] = { "NS", "US", "MS", "SEC" };

	for (size_t i = 0; i < TC_COUNT(units); i++) {
		if (name.size == strlen(units[i]) &&
		    strncasecmp(name.at, units[i], name.size) == 0) {
			metadata->unit = 3 * (int32_t)i;
			return;
		}
	}
	tc_reject(t, "time_metric is '%.*s', not NS, US, MS or SEC, so no time can be read",
		  TC_SHOW(name));
}

void metadata_read(struct metadata *metadata, struct tc_tool *t, const struct tc_record *record)
{
	const struct tc_str type = tc_unquoted(tc_get(record, NAME));
	const struct tc_str name = tc_get(record, ARG_NAME), value = tc_get(record, ARG_VALUE);

	if (TC_IS(type, "FH")) {
		define(&metadata->files, tc_unquoted(value), name);
	} else if (TC_IS(type, "HH")) {
		define(&metadata->hosts, tc_unquoted(value), name);
	} else if (TC_IS(type, "SH")) { /* only DataCrumbs gives a `hash`, and it names a file */
		define(&metadata->files, tc_unquoted(tc_get(record, ARG_HASH)), value);
	} else if (TC_IS(type, "PR") && TC_IS(name, "\"rank\"")) {
		define(&metadata->ranks, tc_unquoted(tc_get(record, PID)), value);
	} else if (TC_IS(type, "CM") && TC_IS(name, "\"time_metric\"")) {
		set_unit(metadata, t, tc_unquoted(value));
	} else if (TC_IS(type, "thread_name") &&
		   !tc_equal(tc_unquoted(name), tc_unquoted(tc_get(record, TID)))) {
		/* DFTracer names a thread by its tid, which says nothing. */
		const uint32_t thread = metadata_thread(metadata, record);

		define(&metadata->comms, tc_interned(&metadata->thread_keys, thread), name);
	}
}

void metadata_free(struct metadata *metadata)
{
	metadata_start_file(metadata);
	clear(&metadata->hosts);
	clear(&metadata->files);
	clear(&metadata->ranks);
	free(metadata->threads);
	tc_buf_free(&metadata->key);
}
