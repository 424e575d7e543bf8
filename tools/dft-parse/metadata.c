#include "metadata.h"

#include "merged.h"

#include <strings.h>

static void forget_file(struct metadata *metadata)
{
	threads_free(&metadata->threads);
	dictionary_free(&metadata->names_by_tid);
	tc_free(metadata->traces);
	metadata->traces = NULL;
	metadata->traces_capacity = 0;
}

void metadata_start_file(struct metadata *metadata)
{
	forget_file(metadata);
	TC_GROW(metadata->traces, metadata->traces_capacity, 1);
	for (size_t kind = 0; kind < HASH_KINDS; kind++)
		dictionary_next_file(&metadata->hashes[kind]);
	memset(metadata->late, 0, sizeof(metadata->late));
	metadata->late_bases = 0;
	metadata->has_units = false;
	metadata->unit = metadata->latest_unit = metadata->common_unit = MICROSECONDS;
	metadata->version++;
}

static void define_trace_rank(struct metadata *metadata, int64_t rank)
{
	struct threads *const all = &metadata->threads;

	metadata->key.size = 0;
	tc_put_int(&metadata->key, rank);
	metadata_trace(metadata)->rank = threads_add_text(all, tc_content(&metadata->key));
	metadata->version++;
	for (uint32_t i = all->process_count; i-- && all->processes[i].trace == all->trace;) {
		if (all->processes[i].has_events) {
			metadata->late[RANK]++;
			break;
		}
	}
}

static void add_envelope(struct metadata *metadata, const struct envelope *piece)
{
	struct envelope *const whole = &metadata_trace(metadata)->envelope;

	whole->is_kineto |= piece->is_kineto;
	whole->world_size = TC_MAX(whole->world_size, piece->world_size);
	if (*piece->model && !piece->has_mixed_models)
		memcpy(whole->model, piece->model, sizeof(whole->model));
	if (piece->has_base && !whole->has_base) {
		whole->base = piece->base;
		whole->has_base = true;
	}
	if (piece->has_rank)
		define_trace_rank(metadata, piece->rank);
}

void metadata_follow_reader(struct metadata *metadata, struct reader *reader)
{
	if (reader->at_start)
		metadata->latest_unit = metadata->common_unit = MICROSECONDS;
	/* Bare arrays in a row may be the pieces of one recording. */
	if (reader->at_start && (!reader->is_json || reader->in_wrapper)) {
		threads_next_trace(&metadata->threads);
		TC_GROW(metadata->traces, metadata->traces_capacity,
			metadata->threads.trace + (size_t)1);
	}
	metadata->late_bases += reader->has_envelope && !reader->at_start &&
				reader->envelope.base &&
				!metadata_trace(metadata)->envelope.has_base;
	if (reader->has_envelope && reader->at_start && *reader->envelope.host)
		metadata_trace(metadata)->host =
			threads_add_text(&metadata->threads, tc_str_of(reader->envelope.host));
	if (reader->has_envelope)
		add_envelope(metadata, &reader->envelope);
	reader->at_start = reader->has_envelope = false;
}

bool gives_unit(const struct tc_record *record)
{
	return TC_IS(tc_get(record, NAME), "\"CM\"") &&
	       TC_IS(tc_get(record, ARG_NAME), "\"time_metric\"");
}

void metadata_set_unit(struct metadata *metadata, struct tc_tool *t, struct process *process,
		       struct tc_str name)
{
	static const char *const units[] = { "NS", "US", "MS", "SEC" };

	name = tc_unquoted(name);
	for (size_t i = 0; i < TC_COUNT(units); i++) {
		if (name.size == strlen(units[i]) &&
		    strncasecmp(name.at, units[i], name.size) == 0) {
			metadata->unit = metadata->latest_unit = process->unit = 3 * (int32_t)i;
			process->has_unit = metadata->has_units = true;
			if (!process->pid)
				metadata->common_unit = process->unit;
			return;
		}
	}
	tc_reject(t, "time_metric is '%.*s', not NS, US, MS or SEC, so no time can be read",
		  TC_SHOW(name));
}

struct named_hash hash_named_by(const struct tc_record *record)
{
	const struct tc_str type = tc_unquoted(tc_get(record, NAME));
	const struct tc_str value = tc_get(record, ARG_VALUE);

	if (TC_IS(type, "FH") || TC_IS(type, "HH"))
		return (struct named_hash){ *type.at == 'F' ? FILE_HASH : HOST_HASH,
					    tc_unquoted(value), tc_get(record, ARG_NAME) };
	/* Only DataCrumbs gives a `hash`, and it names a file. */
	return (struct named_hash){ FILE_HASH,
				    TC_IS(type, "SH") ? tc_unquoted(tc_get(record, ARG_HASH)) :
							TC_STR(""),
				    value };
}

static void define_hash(struct metadata *metadata, struct named_hash named)
{
	struct dictionary *const dictionary = &metadata->hashes[named.kind];

	if (!metadata->keeps_first_hash || !dictionary_get(dictionary, named.hash).size)
		dictionary_set(dictionary, named.hash, named.name);
}

static uint32_t thread_on_host(struct metadata *metadata, const struct tc_record *record,
			       struct tc_str host)
{
	return threads_look_up(&metadata->threads, tc_get(record, PID), tc_get(record, TID), host);
}

/* Each process of DFTracer starts with this record. Its older versions name the host in no other
 * metadata. */
static void introduce(struct metadata *metadata, struct event *event)
{
	event->thread = thread_on_host(metadata, event->record, tc_get(event->record, ARG_VALUE));
	process_of(&metadata->threads, event->thread)->introduced = true;
	metadata_trace(metadata)->has_introduction = true;
	metadata->version++;
}

static void define_rank(struct metadata *metadata, const struct event *event)
{
	struct threads *const all = &metadata->threads;
	const struct tc_str value = tc_get(event->record, ARG_VALUE);
	const uint32_t rank = threads_add_text(all, value);
	struct process *process = process_of(all, event->thread);

	/* A process has one rank, so a new rank means a new process with the same pid. */
	if (process->rank && process->rank != rank) {
		threads_reuse_pid(all, event->thread);
		const uint32_t thread = thread_on_host(metadata, event->record, TC_STR(""));

		process = process_of(all, thread);
	}
	metadata->late[RANK] += process->has_events && !process->rank;
	process->rank = rank;
}

static void define_label(struct metadata *metadata, const struct event *event, enum label label)
{
	struct threads *const all = &metadata->threads;
	const struct tc_record *const record = event->record;
	const struct tc_str name = tc_get(record, ARG_NAME);
	struct thread *const thread = &all->by_id.values[event->thread];
	struct process *const process = process_of(all, event->thread);

	metadata->version++;
	if (label == THREAD_NAME) {
		metadata->late[label] += thread->has_events && !thread->name;
		thread->name = threads_add_text(all, name);
		if (!tc_has(record, TID))
			dictionary_set(&metadata->names_by_tid, tc_unquoted(tc_get(record, PID)),
				       name);
	} else if (label == PROCESS_NAME) {
		metadata->late[label] += process->has_events && !process->name;
		process->name = threads_add_text(all, name);
	} else {
		define_rank(metadata, event);
	}
}

/* DFTracer names a thread by its pid or its tid, which says nothing. */
static bool is_mere_number(const struct tc_record *record, struct tc_str name)
{
	return tc_equal(name, tc_unquoted(tc_get(record, TID))) ||
	       tc_equal(name, tc_unquoted(tc_get(record, PID))) ||
	       (TC_IS(tc_get(record, ARG_VALUE), "\"thread_name\"") &&
		tc_digit_run(name.at) == name.size);
}

enum label label_given_by(const struct tc_record *record)
{
	const struct tc_str type = tc_get(record, NAME);
	const struct tc_str name = tc_unquoted(tc_get(record, ARG_NAME));

	if (TC_IS(type, "\"PR\"") && TC_IS(name, "rank"))
		return tc_has(record, ARG_VALUE) ? RANK : LABELS;
	if (TC_IS(type, "\"thread_name\"") && name.size && !is_mere_number(record, name))
		return THREAD_NAME;
	return TC_IS(type, "\"process_name\"") && name.size ? PROCESS_NAME : LABELS;
}

void metadata_read(struct metadata *metadata, struct tc_tool *t, struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct named_hash named = hash_named_by(record);

	if (named.hash.size)
		define_hash(metadata, named);
	if (named.kind == HOST_HASH)
		introduce(metadata, event);
	else if (gives_unit(record))
		metadata_set_unit(metadata, t, process_of(&metadata->threads, event->thread),
				  tc_get(record, ARG_VALUE));
	else if (label_given_by(record) != LABELS)
		define_label(metadata, event, label_given_by(record));
}

struct tc_str metadata_rank_in_trace(const struct metadata *metadata, const struct process *process)
{
	const struct threads *const all = &metadata->threads;
	const struct merged_pid merged = split_merged_pid(threads_text(all, process->pid));

	return merged.has_label ? merged.rank :
				  threads_text(all, metadata->traces[process->trace].rank);
}

struct tc_str metadata_label(struct metadata *metadata, uint32_t thread, enum label label)
{
	const struct threads *const all = &metadata->threads;
	const struct thread *const own = &all->by_id.values[thread];
	const struct process *const process = process_of(all, thread);

	if (label == PROCESS_NAME)
		return threads_text(all, process->name);
	if (label == THREAD_NAME)
		return own->name ?
			       threads_text(all, own->name) :
			       dictionary_get(&metadata->names_by_tid, threads_text(all, own->tid));
	return process->rank ? threads_text(all, process->rank) :
			       metadata_rank_in_trace(metadata, process);
}

void metadata_free(struct metadata *metadata)
{
	forget_file(metadata);
	for (size_t kind = 0; kind < HASH_KINDS; kind++)
		dictionary_free(&metadata->hashes[kind]);
	tc_buf_free(&metadata->key);
}
