#include "devices.h"

#include "merged.h"
#include "tensorflow.h"

#define RECENT_LAUNCHES 4096
/* A pid this large cannot be a device's number. */
#define MAX_DEVICES 64

static struct stream_thread *stream_thread_of(struct devices *devices, uint32_t thread)
{
	TC_GROW(devices->stream_threads, devices->capacity, thread + (size_t)1);
	return &devices->stream_threads[thread];
}

static struct launch *launch_of(struct devices *devices, const struct tc_record *record,
				uint64_t *correlation)
{
	if (devices->host_count < 2 ||
	    !tc_parse_digits(tc_get(record, ARG_CORRELATION), correlation))
		return NULL;
	if (!devices->launches)
		devices->launches = tc_zeroed(RECENT_LAUNCHES, sizeof(*devices->launches));
	return &devices->launches[*correlation % RECENT_LAUNCHES];
}

static void note_host(struct devices *devices, const struct event *event, enum tc_kineto_role role)
{
	const struct process *const process =
		process_of(&devices->metadata->threads, event->thread);
	uint64_t correlation;

	if (!process->is_host) {
		threads_mark_host(&devices->metadata->threads, event);
		devices->host_count++;
	}
	devices->latest_host = event->thread;
	struct launch *const launch =
		role == TC_API_CALL ? launch_of(devices, event->record, &correlation) : NULL;

	if (launch)
		*launch = (struct launch){ correlation, event->thread, devices->host_count };
}

/*
 * Ranks that were merged into one trace may follow one another and use the same devices and
 * correlations. So what was learnt before the latest host appeared does not count.
 */
static uint32_t driver_of(struct devices *devices, const struct event *event)
{
	struct stream_thread *const place = stream_thread_of(devices, event->thread);
	uint64_t correlation;
	const struct launch *const launch = launch_of(devices, event->record, &correlation);

	if (launch && launch->correlation == correlation &&
	    launch->host_count == devices->host_count)
		place->host = launch->host;
	else if (place->host_count != devices->host_count)
		place->host = devices->latest_host;
	place->host_count = devices->host_count;
	return place->host;
}

/* Starts on the event's placement. */
static struct placement *give_to_host(struct devices *devices, const struct event *event)
{
	const struct threads *threads = &devices->metadata->threads;
	struct placement *const placement = &devices->placement;
	uint32_t host;

	if (devices->host_count)
		host = driver_of(devices, event);
	else
		threads = preview_first_host(devices->preview, &host);
	placement->thread = threads ? host : event->thread;
	placement->pid = threads ? threads_text(threads, process_of(threads, host)->written_pid) :
				   tc_get(event->record, PID);
	placement->tid = tc_get(event->record, TID);
	placement->device = placement->stream = TC_STR("");
	placement->world_size = 0;
	placement->model = TC_STR("");
	placement->is_no_work = false;
	return placement;
}

static bool is_row_of_counters(struct tc_str pid)
{
	return tc_starts(pid, TC_STR("GPU ")) && tc_ends(pid, TC_STR(" Counters")) &&
	       pid.size > strlen("GPU  Counters");
}

/*
 * A number without its quotes, or else a string. The "stream 7" of 2021 is 7, and so are 7.0 and
 * "GPU 7 Counters".
 */
static struct tc_str as_number(struct tc_str value)
{
	struct tc_str text = split_merged_pid(tc_unquoted(value)).pid;

	if (tc_starts(text, TC_STR("stream ")))
		text = tc_between(text.at + strlen("stream "), text.at + text.size);
	else if (is_row_of_counters(text))
		text = tc_between(text.at + strlen("GPU "),
				  text.at + text.size - strlen(" Counters"));
	text.size -= tc_ends(text, TC_STR(".0")) ? 2 : 0;
	return text.size && tc_digit_run(text.at) == text.size &&
			       (text.size == 1 || *text.at != '0') ?
		       text :
		       value;
}

/* Prefers the event's argument. Without one, the event is placed like the last of its stream. */
static bool update(struct tc_buf *known, struct tc_str argument, struct tc_str identifier)
{
	const enum tc_type type = tc_type_of(argument);
	const bool is_given = type == TC_NUMBER || type == TC_STRING;

	if (known->size && (!is_given || tc_equal_padded(argument, tc_content(known))))
		return false;
	const struct tc_str value = as_number(is_given ? argument : identifier);

	known->size = 0;
	if (tc_type_of(value) == TC_NUMBER || tc_type_of(value) == TC_STRING)
		tc_put(known, value);
	else
		TC_PUT(known, "0");
	return true;
}

static void name_stream(struct stream_thread *place)
{
	place->tid.size = 0;
	TC_PUT(&place->tid, "\"GPU ");
	tc_put(&place->tid, tc_unquoted(tc_content(&place->device)));
	TC_PUT(&place->tid, " stream ");
	tc_put(&place->tid, tc_unquoted(tc_content(&place->stream)));
	TC_PUT(&place->tid, "\"");
}

/* Moves the placement, whose process is settled, to that stream. */
static struct placement *put_on_stream(struct placement *placement,
				       const struct stream_thread *place, bool is_work)
{
	placement->tid = tc_content(&place->tid);
	placement->device = tc_content(&place->device);
	placement->stream = is_work ? tc_content(&place->stream) : TC_STR("");
	return placement;
}

static struct placement *start_placement(struct devices *devices, uint32_t thread,
					 struct tc_str pid, struct tc_str tid)
{
	devices->placement = (struct placement){
		.thread = thread, .pid = pid, .tid = tid, .device = TC_STR(""), .stream = TC_STR("")
	};
	return &devices->placement;
}

const struct placement *devices_place_traced(struct devices *devices, const struct event *event)
{
	const struct tc_record *const record = event->record;
	const enum tc_kineto_role role =
		tc_role_of(&devices->roles, tc_unquoted(tc_get(record, CAT)));
	struct stream_thread *const place = &devices->traced;

	if (event->kind != TC_SPAN || (role != TC_API_CALL && role < TC_TRACED_KERNEL))
		return NULL;
	/* With MPI, `tid` is the thread that emptied the profiler's buffer, and not the caller. */
	const tc_field tid = tc_type_of(tc_get(record, ARG_TID)) == TC_NUMBER ? ARG_TID : TID;
	struct placement *const placement =
		start_placement(devices, event->thread, tc_get(record, PID), tc_get(record, tid));

	placement->is_no_work = role == TC_TRACED_INTERVAL;
	if (role == TC_API_CALL || role == TC_TRACED_INTERVAL)
		return placement;
	/* HIP's records name no device or stream. Their copies run beside their kernels. */
	place->device.size = place->stream.size = 0;
	update(&place->device, tc_get(record, ARG_DEVICE_ID), TC_STR(""));
	if (role == TC_TRACED_COPY && !tc_has(record, ARG_STREAM_ID))
		TC_PUT(&place->stream, "\"copies\"");
	update(&place->stream, tc_get(record, ARG_STREAM_ID), TC_STR(""));
	name_stream(place);
	return put_on_stream(placement, place, true);
}

static struct placement *place_timeline_op(struct devices *devices, const struct event *event)
{
	const struct threads *const threads = preview_threads(devices->preview);
	struct stream_thread *const place = stream_thread_of(devices, event->thread);
	struct timeline_row row;

	if (!place->tid.size) {
		if (event->thread >= threads->by_id.keys.count ||
		    !find_timeline_row(threads, event->thread, &row))
			return NULL;
		update(&place->device, TC_STR(""), row.device);
		if (!row.stream.size)
			TC_PUT(&place->stream, "\"all\"");
		update(&place->stream, TC_STR(""), row.stream);
		name_stream(place);
		place->host = row.host;
		place->is_repeat = row.is_repeat;
	}
	const struct tc_str pid = threads_text(threads, process_of(threads, place->host)->pid);
	struct placement *const placement = start_placement(
		devices, place->host,
		tc_digit_run(pid.at) == pid.size ? pid : tc_get(event->record, PID), TC_STR(""));

	placement->is_no_work = place->is_repeat;
	return put_on_stream(placement, place, !place->is_repeat && !event->lost_time);
}

static struct placement *place_on_device(struct devices *devices, const struct event *event,
					 bool is_activity)
{
	const struct tc_record *const record = event->record;
	struct stream_thread *const place = stream_thread_of(devices, event->thread);
	const bool moved = update(&place->device, tc_get(record, ARG_DEVICE), tc_get(record, PID));

	if (update(&place->stream, tc_get(record, ARG_STREAM), tc_get(record, TID)) || moved)
		name_stream(place);
	struct placement *const placement = give_to_host(devices, event);

	put_on_stream(placement, place, is_activity && !event->lost_time);
	placement->is_no_work = !is_activity;
	if (placement->stream.size) {
		placement->world_size = preview_world_size(devices->preview);
		placement->model = preview_model(devices->preview);
	}
	process_of(&devices->metadata->threads, event->thread)->is_device = true;
	return placement;
}

/* Flows, instants and counters have no category that tells where they are. */
static struct placement *place_point(struct devices *devices, const struct event *event)
{
	const struct process *const process =
		process_of(&devices->metadata->threads, event->thread);
	const struct tc_str pid = split_merged_pid(tc_unquoted(tc_get(event->record, PID))).pid;
	uint64_t number;

	if (stream_thread_of(devices, event->thread)->tid.size || is_row_of_counters(pid) ||
	    (!process->has_calls &&
	     (process->is_device ||
	      (devices->host_count && tc_parse_digits(pid, &number) && number < MAX_DEVICES))))
		return place_on_device(devices, event, false);
	if (!process->has_calls &&
	    (!pid.size || TC_IS(pid, "Traces") || TC_IS(pid, "Spans") || TC_IS(pid, "-1")))
		return give_to_host(devices, event);
	return NULL;
}

/*
 * Other writers may have a category "kernel" or "Runtime" too, so only these signs show that Kineto
 * wrote the trace.
 */
static bool shows_kineto(enum tc_kineto_role role, const struct tc_record *record)
{
	const struct tc_str cat = tc_unquoted(tc_get(record, CAT));

	return role == TC_ACTIVITY || TC_IS(cat, "cpu_op") || TC_IS(cat, "gpu_user_annotation") ||
	       TC_IS(cat, "cuda_sync") || TC_IS(cat, "cuda_runtime") ||
	       (role == TC_PROFILER_INTERVAL &&
		tc_starts(tc_get(record, NAME), TC_STR("\"PyTorch Profiler"))) ||
	       (role == TC_MAYBE_ACTIVITY &&
		(tc_has(record, ARG_STREAM) || tc_has(record, ARG_CORRELATION) ||
		 tc_starts(tc_get(record, TID), TC_STR("\"stream "))));
}

/*
 * With a category that is unknown, or only looks like a vendor's, an event is a plain call unless
 * it names a device.
 */
static bool is_plain_call(struct devices *devices, const struct event *event,
			  enum tc_kineto_role role)
{
	const bool on_host = process_of(&devices->metadata->threads, event->thread)->is_host;
	const bool has_device = tc_has(event->record, ARG_DEVICE);

	if (role == TC_DEVICE_INTERVAL)
		return on_host && !has_device &&
		       !stream_thread_of(devices, event->thread)->tid.size;
	return !role && (on_host || !has_device || !tc_has(event->record, ARG_STREAM));
}

static const struct placement *place_span(struct devices *devices, const struct event *event)
{
	const struct tc_record *const record = event->record;
	struct process *const process = process_of(&devices->metadata->threads, event->thread);
	enum tc_kineto_role role = tc_role_of(&devices->roles, tc_unquoted(tc_get(record, CAT)));

	if (role == TC_TIMELINE_OP && !devices->is_kineto)
		return place_timeline_op(devices, event);
	if (role >= TC_TRACED_KERNEL && !event->is_chrome)
		return devices_place_traced(devices, event);
	if (role >= TC_TIMELINE_OP)
		role = TC_NO_ROLE;
	devices->is_kineto = devices->is_kineto || (role && shows_kineto(role, record));
	const bool is_host = is_of_host(role, record);

	if (is_host)
		note_host(devices, event, role);
	if (is_host || !devices->is_kineto || is_plain_call(devices, event, role)) {
		process->has_calls = true;
		return NULL;
	}
	/* A wait on no device is a host thread's, and repeats that thread's call. */
	const bool is_aside = role == TC_PROFILER_INTERVAL ||
			      (role == TC_DEVICE_INTERVAL && TC_IS(tc_get(record, PID), "-1"));

	if (!is_aside && (role == TC_API_CALL || !tc_is_host_role(role)))
		return place_on_device(
			devices, event,
			role != TC_DEVICE_INTERVAL &&
				!tc_is_stream_wait(tc_unquoted(tc_get(record, NAME))));
	give_to_host(devices, event)->is_no_work = is_aside;
	return &devices->placement;
}

const struct placement *devices_place_other(struct devices *devices, const struct event *event)
{
	const uint32_t trace = process_of(&devices->metadata->threads, event->thread)->trace;

	/* A pair that is written late may be of an earlier trace in the file. */
	if (trace != devices->metadata->threads.trace)
		return NULL;
	if (trace != devices->trace) {
		devices_forget(devices);
		devices->trace = trace;
	}
	devices->is_kineto |= metadata_trace(devices->metadata)->envelope.is_kineto;
	if (event->kind == TC_SPAN || (event->lost_time && event->phase == 'X'))
		return place_span(devices, event);
	return devices->is_kineto ? place_point(devices, event) : NULL;
}

bool devices_may_hold(struct devices *devices, const struct event *event)
{
	const enum tc_kineto_role role =
		tc_role_of(&devices->roles, tc_unquoted(tc_get(event->record, CAT)));

	return role == TC_ACTIVITY || role == TC_MAYBE_ACTIVITY || role == TC_DEVICE_INTERVAL ||
	       role >= TC_TRACED_KERNEL;
}

static void forget_stream(struct stream_thread *place)
{
	tc_buf_free(&place->device);
	tc_buf_free(&place->stream);
	tc_buf_free(&place->tid);
}

void devices_forget(struct devices *devices)
{
	for (size_t i = 0; i < devices->capacity; i++)
		forget_stream(&devices->stream_threads[i]);
	forget_stream(&devices->traced);
	tc_free(devices->stream_threads);
	tc_free(devices->launches);
	devices->stream_threads = NULL;
	devices->launches = NULL;
	devices->capacity = 0;
	devices->trace = devices->host_count = 0;
	devices->is_kineto = false;
}
