#include "origin.h"

#include "print.h"

void origins_start_file(struct origins *origins)
{
	const struct tc_tool *const t = origins->tool;

	origins->source.size = origins->part.size = 0;
	if (origins->job->apart)
		tc_put_int(&origins->part, (int64_t)tc_file_number(t->in));
	if (origins->job->apart && !t->no_source)
		tc_put_string(&origins->source, tc_str_of(tc_file_name(t->in)));
	else
		tc_put(&origins->source, tc_file_source(t->in));
}

bool writes_label(const struct tc_tool *t, enum label label)
{
	static const enum output_field fields[] = {
		[RANK] = OUT_RANK, [THREAD_NAME] = OUT_COMM, [PROCESS_NAME] = OUT_PROCESS
	};

	return tc_keeps(&t->out, fields[label]);
}

/* A file may name a hash after its first use, or leave that to another file of the job. */
__attribute__((noinline)) static struct tc_str
name_elsewhere(struct origins *origins, enum hash_kind kind, struct tc_str hash)
{
	struct tc_str name = dictionary_get_old(&origins->metadata->hashes[kind], hash);

	name = name.size ? name : preview_hash(origins->preview, kind, hash);
	if (!name.size)
		name = job_search(origins->job, kind == HOST_HASH ? HOST_NAME : FILE_NAME,
				  (struct subject){ .id = hash });
	origins->unresolved += !name.size;
	return name;
}

struct tc_str name_of_hash(struct origins *origins, enum hash_kind kind, struct tc_str hash)
{
	const struct tc_str name = dictionary_get(&origins->metadata->hashes[kind], hash);

	/* A hash of 0 is how DFTracer and DataCrumbs say "no file". */
	return name.size || !hash.size || TC_IS(hash, "0") ? name :
							     name_elsewhere(origins, kind, hash);
}

/* Looks in this file so far, then ahead in it, then in the job's other files. */
static struct tc_str find_label(struct origins *origins, uint32_t thread, enum label label)
{
	if (!writes_label(origins->tool, label))
		return TC_STR("");
	/* A device's host may appear later in the file. */
	if (thread >= origins->metadata->threads.by_id.keys.count)
		return preview_label(origins->preview, thread, label);
	struct tc_str value = metadata_label(origins->metadata, thread, label);

	if (!value.size)
		value = preview_label(origins->preview, thread, label);
	if (!value.size)
		value = job_inherited(origins->job, &origins->metadata->threads, thread,
				      (enum fact)label);
	return value;
}

/* Without metadata an event has no arguments, but its process has still declared its host. */
static struct tc_str host_hash(const struct threads *threads, const struct event *event)
{
	const struct process *const process = process_of(threads, event->thread);

	if (host_field_of(event) || !(process->introduced || process->declared_host))
		return tc_unquoted(tc_get(event->record, ARG_HHASH));
	return subject_of(threads, event->thread).host;
}

static struct tc_str find_host(struct origins *origins, struct origin *origin,
			       const struct event *event)
{
	const struct tc_output *const out = &origins->tool->out;
	const uint64_t unresolved = origins->unresolved;

	if (!tc_keeps(out, OUT_HOST) && !tc_keeps(out, OUT_ARGS))
		return TC_STR("");
	const struct tc_str name =
		name_of_hash(origins, HOST_HASH, host_hash(&origins->metadata->threads, event));

	origin->is_unresolved = origins->unresolved != unresolved;
	origin->used_up = name.size ? TC_BIT(ARG_HHASH) : 0;
	if (name.size)
		return name;
	if (!event->is_chrome && tc_has(event->record, ARG_HOSTNAME))
		return tc_get(event->record, ARG_HOSTNAME);
	const struct threads *const threads = &origins->metadata->threads;

	return threads_text(
		threads, origins->metadata->traces[process_of(threads, event->thread)->trace].host);
}

static void put_member(struct tc_buf *buf, const struct tc_printed *key, struct tc_str value)
{
	tc_commit(buf, print_member(tc_room(buf, sizeof(*key) + value.size), key, value));
}

__attribute__((noinline)) static void print_origin(struct origins *origins, struct origin *origin,
						   const struct event *event)
{
	const struct tc_printed *const keys = origins->tool->out.keys;
	const uint32_t thread = origin->labelled_thread;
	const struct tc_str host = find_host(origins, origin, event);
	struct tc_buf *const buf = &origin->members;

	buf->size = 0;
	put_member(buf, &keys[OUT_HOST], host);
	if (!origins->job->apart || !host.size || origins->tool->source)
		put_member(buf, &keys[OUT_SOURCE], tc_content(&origins->source));
	put_member(buf, &keys[OUT_PART], tc_content(&origins->part));
	const struct tc_str rank = find_label(origins, thread, RANK);

	tc_commit(buf,
		  print_identifier(tc_room(buf, FIXED_ROOM + rank.size), &keys[OUT_RANK], rank));
	if (thread == event->thread && !origin->on_device)
		put_member(buf, &keys[OUT_COMM], find_label(origins, thread, THREAD_NAME));
	put_member(buf, &keys[OUT_PROCESS], find_label(origins, thread, PROCESS_NAME));
}

const struct origin *origin_of(struct origins *origins, const struct event *event,
			       const struct placement *place)
{
	struct origin *const origin = &origins->recent[event->thread % TC_COUNT(origins->recent)];
	const tc_field host_field = host_field_of(event);
	const uint32_t labelled_thread = place ? place->thread : event->thread;
	const bool on_device = place && place->device.size;

	if (origin->version != origins->metadata->version || origin->thread != event->thread ||
	    origin->labelled_thread != labelled_thread || origin->host_field != host_field ||
	    origin->on_device != on_device || origin->is_unresolved) {
		*origin = (struct origin){ .members = origin->members,
					   .version = origins->metadata->version,
					   .thread = event->thread,
					   .labelled_thread = labelled_thread,
					   .host_field = host_field,
					   .on_device = on_device };
		print_origin(origins, origin, event);
	}
	return origin;
}

void origins_free(struct origins *origins)
{
	for (size_t i = 0; i < TC_COUNT(origins->recent); i++)
		tc_buf_free(&origins->recent[i].members);
	tc_buf_free(&origins->part);
	tc_buf_free(&origins->source);
}
