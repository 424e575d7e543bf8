#include "read.h"

/* Shorter Python frames are too many to keep, and explain no gap that matters. */
#define SHORTEST_PYTHON_FRAME 1000000
/* Any two times within this of 0 can be subtracted. */
#define FURTHEST_TIME (INT64_MAX / 2)

/* What has been worked out for a name. */
struct known_name {
	bool as_span, as_activity;
	enum work work;
};

void reader_open(struct reader *r, const struct tc_list *patterns)
{
	static const char *const names[] = {
		READ_FIELDS(AS_NAME)[FIRST_REPLACED] = "work",
		"step",
		"operator",
		"launch_delay",
		"class",
		"form",
		"precision",
		"tensor_cores",
		"graph",
		"collective",
		"symmetric",
		"group",
		"group_size",
		"order",
		"sequence",
		"message_size",
	};
	struct tc_tool *const t = r->trace->tool;

	for (size_t field = NAME; field < TC_COUNT(names); field++) {
		tc_want(t, names[field]);
		r->replaced |= field >= FIRST_REPLACED ? TC_BIT(field) : 0;
	}
	r->replaced |= TC_BIT(FLOP);
	r->patterns = tc_zeroed(patterns->count, sizeof(struct tc_pattern *));
	for (; r->pattern_count < patterns->count; r->pattern_count++) {
		const struct tc_str source = tc_str_of(patterns->items[r->pattern_count]);

		r->patterns[r->pattern_count] = tc_pattern_new(source, false, &r->text);
		if (!r->patterns[r->pattern_count])
			tc_misuse(t, "--communication: %s", tc_terminated(&r->text));
	}
}

static void forget_file(struct reader *r)
{
	tc_free(r->known);
	r->known = NULL;
	r->known_capacity = 0;
}

void reader_close(struct reader *r)
{
	for (size_t i = 0; i < r->pattern_count; i++)
		tc_pattern_free(r->patterns[i]);
	tc_free(r->patterns);
	forget_file(r);
	TC_MAP_FREE(&r->files);
	tc_buf_free(&r->part);
	tc_buf_free(&r->key);
	tc_buf_free(&r->text);
}

static void add_to_key(struct reader *r, struct tc_str value)
{
	tc_commit(&r->key, TC_PRINT(tc_print_padded(tc_room(&r->key, value.size + 1), value), ","));
}

static void enter_file(struct reader *r, const struct tc_record *record,
		       void (*finish)(void *context), void *context)
{
	const size_t input = tc_file_number(r->trace->tool->in);

	r->key.size = 0;
	tc_put(&r->key, TC_BYTES(input));
	add_to_key(r, tc_get(record, tc_has(record, PART) ? PART : SOURCE));
	if (r->files.keys.count &&
	    tc_equal(tc_content(&r->key), tc_interned(&r->files.keys, r->files.latest)))
		return;
	finish(context);
	forget_file(r);
	r->part.size = 0;
	tc_put(&r->part, tc_get(record, PART));
	(void)TC_MAP_AT(&r->files, tc_content(&r->key));
}

/* Leaves the process's key in `key`. */
static void make_process_key(struct reader *r, const struct tc_record *record)
{
	r->key.size = 0;
	add_to_key(r, tc_get(record, HOST));
	add_to_key(r, tc_get(record, RANK));
	add_to_key(r, tc_get(record, PID));
}

static uint32_t process_of(struct reader *r, const struct tc_record *record)
{
	struct trace *const trace = r->trace;

	make_process_key(r, record);
	struct process *const process = TC_MAP_AT(&trace->processes, tc_content(&r->key));

	if (trace->processes.is_new)
		*process = (struct process){ .start = INT64_MAX,
					     .steps_end = NEVER,
					     .main_thread = TC_NONE };
	return trace->processes.latest;
}

static void note_sign(struct trace *trace, uint32_t thread, enum main_sign sign)
{
	struct process *const process =
		&trace->processes.values[trace->threads.values[thread].process];

	if (sign > process->main_sign) {
		process->main_sign = sign;
		process->main_thread = thread;
	}
}

static uint32_t thread_of(struct reader *r, const struct tc_record *record)
{
	struct trace *const trace = r->trace;
	const struct tc_str tid = tc_unquoted(tc_get(record, TID));

	make_process_key(r, record);
	add_to_key(r, tid);
	/* Most spans are of the same thread as the one before. */
	if (trace->threads.keys.count &&
	    tc_equal_padded(tc_content(&r->key),
			    tc_interned(&trace->threads.keys, trace->threads.latest)))
		return trace->threads.latest;
	struct thread *const thread = TC_MAP_AT(&trace->threads, tc_content(&r->key));

	if (trace->threads.is_new) {
		thread->process = process_of(r, record);
		if (tc_equal(tid, tc_unquoted(tc_get(record, PID))))
			note_sign(trace, trace->threads.latest, HAS_THE_PID);
	}
	return trace->threads.latest;
}

static uint32_t members_of_states(struct reader *r, const struct tc_record *record)
{
	static const tc_field copied[] = { PID, HOST, SOURCE, PART, RANK, WORLD_SIZE, DEVICE };

	r->text.size = 0;
	TC_PUT(&r->text, ",\"cat\":\"gpu-state\"");
	for (size_t i = 0; i < TC_COUNT(copied); i++) {
		if (tc_has(record, copied[i])) {
			tc_put_char(&r->text, ',');
			tc_put(&r->text,
			       tc_member_text(record, record->layout->number_of[copied[i]]));
		}
	}
	return tc_intern(&r->trace->names, tc_content(&r->text));
}

static uint32_t device_of(struct reader *r, const struct tc_record *record)
{
	struct trace *const trace = r->trace;

	make_process_key(r, record);
	add_to_key(r, tc_get(record, DEVICE));
	struct device *const device = TC_MAP_AT(&trace->devices, tc_content(&r->key));

	if (trace->devices.is_new) {
		device->process = process_of(r, record);
		device->members = members_of_states(r, record);
	}
	return trace->devices.latest;
}

static int64_t number_or(const struct tc_record *record, tc_field field, int64_t otherwise)
{
	int64_t number;

	return tc_has(record, field) && tc_to_int(tc_get(record, field), &number) ? number :
										    otherwise;
}

/* DFTracer gives HIP's records an id of 0, unless the program has set one. */
static int64_t correlation_of(const struct tc_record *record)
{
	const int64_t traced = number_or(record, CORRELATION_ID, 0);

	return number_or(record, CORRELATION, traced ? traced : NO_ID);
}

static uint32_t name_of(struct reader *r, const struct tc_record *record)
{
	const uint32_t name = tc_intern(
		&r->trace->names, tc_has(record, NAME) ? tc_get(record, NAME) : TC_STR("\"\""));

	TC_GROW(r->known, r->known_capacity, name + (size_t)1);
	return name;
}

static uint32_t message_of(struct reader *r, const struct tc_record *record)
{
	if (!tc_has(record, COLLECTIVE_NAME))
		return TC_NONE;
	const tc_field group = tc_has(record, GROUP_NAME) ? GROUP_NAME : OLD_GROUP_NAME;
	struct message message = {
		.group_size = number_or(record, GROUP_SIZE, 0),
		.sequence = number_or(record, SEQUENCE, 0),
		.group = TC_NONE,
		.collective = collective_of(tc_get(record, COLLECTIVE_NAME)),
	};

	if (tc_type_of(tc_get(record, group)) == TC_STRING ||
	    tc_type_of(tc_get(record, group)) == TC_NUMBER)
		message.group = quoted_name(r->trace, tc_unquoted(tc_get(record, group)));
	if (__builtin_mul_overflow(number_or(record, ELEMENTS, 0),
				   size_of_type(tc_unquoted(tc_get(record, ELEMENT_TYPE))),
				   &message.size))
		message.size = 0;
	return tc_intern(&r->trace->messages, TC_BYTES(message));
}

static uint32_t flop_number_of(struct reader *r, const struct tc_record *record)
{
	const int64_t flop = number_or(record, FLOP, 0);

	return flop > 0 ? tc_intern(&r->trace->flops, TC_BYTES(flop)) : TC_NONE;
}

static bool need_time(struct reader *r, const struct tc_record *record, struct tc_interval *time)
{
	struct tc_tool *const t = r->trace->tool;

	return tc_need_interval(t, record, &time->start, &time->end) &&
	       ((time->start > -FURTHEST_TIME && time->end < FURTHEST_TIME) ||
		tc_reject(t, "the span must lie within 146 years of 0"));
}

static enum work work_of_name(struct reader *r, struct tc_str json)
{
	const struct tc_str name = tc_to_text(json, &r->text);

	for (size_t i = 0; i < r->pattern_count; i++) {
		const enum tc_match match = tc_pattern_match(r->patterns[i], name);

		if (match == TC_GAVE_UP)
			tc_reject(r->trace->tool, "--communication: " TC_PATTERN_TOO_HARD);
		if (match == TC_MATCH)
			return COMMUNICATION;
	}
	return is_memory_work(name) ? MEMORY : is_communication(name) ? COMMUNICATION : COMPUTE;
}

static void read_activity(struct reader *r, const struct tc_record *record, struct tc_interval time)
{
	struct trace *const trace = r->trace;
	struct activity activity = { .correlation = correlation_of(record), .time = time };

	activity.text = texts_keep(&trace->texts, record, r->replaced);
	activity.device = device_of(r, record);
	activity.process = trace->devices.values[activity.device].process;
	activity.message = message_of(r, record);
	activity.name = name_of(r, record);
	struct known_name *const known = &r->known[activity.name];

	if (!known->as_activity)
		known->work = work_of_name(r, tc_interned(&trace->names, activity.name));
	known->as_activity = true;
	activity.work = known->work;
	if (activity.work == COMPUTE && is_memory_work(tc_unquoted(tc_get(record, CAT))))
		activity.work = MEMORY;
	else if (activity.work == COMPUTE && activity.message != TC_NONE)
		activity.work = COMMUNICATION;
	tc_sorter_add(&trace->activities, 0, TC_BYTES(activity));
}

static void add_step(struct trace *trace, uint32_t thread, struct step step)
{
	struct process *const process =
		&trace->processes.values[trace->threads.values[thread].process];

	TC_GROW(process->steps, process->step_capacity, process->step_count + 1);
	process->steps[process->step_count++] = step;
	process->steps_end = TC_MAX(process->steps_end, step.time.end);
	note_sign(trace, thread, MARKS_STEPS);
}

static void read_span(struct reader *r, const struct tc_record *record, struct tc_interval time,
		      enum tc_kineto_role role)
{
	struct trace *const trace = r->trace;
	const struct tc_str text = tc_unquoted(tc_get(record, NAME));
	const uint32_t thread = thread_of(r, record);
	int64_t step;

	if (step_number_of(text, &step)) {
		add_step(trace, thread, (struct step){ time, step });
		return;
	}
	const uint32_t name = name_of(r, record);

	if (!r->known[name].as_span) {
		TC_GROW(trace->traits, trace->traits_capacity, name + (size_t)1);
		trace->traits[name] = host_traits_of(text);
		r->known[name].as_span = true;
	}
	if (trace->traits[name].is_loader) {
		role = TC_DATA_LOADER;
		note_sign(trace, thread, LOADS_DATA);
	} else if (role == TC_OPERATOR && trace->traits[name].is_annotation) {
		role = TC_ANNOTATION;
	} else if (role == TC_ANNOTATION && trace->traits[name].is_aten) {
		role = TC_OPERATOR; /* as PyTorch tells Nsight Systems of it */
	}
	trace->threads.values[thread].has_operators |= role == TC_OPERATOR;
	const struct span span = {
		.time = time,
		.correlation = correlation_of(record),
		.external_id = number_or(
			record, tc_has(record, EXTERNAL_ID) ? EXTERNAL_ID : OLD_EXTERNAL_ID, NO_ID),
		.thread = thread,
		.name = name,
		.message = message_of(r, record),
		.flop = flop_number_of(r, record),
		.role = role,
		.arrival = r->arrivals++,
	};

	tc_sorter_add(&trace->spans, span.time.start, TC_BYTES(span));
}

/* DFTracer's spans, which name their host, say what a thread did while the device waited. */
static enum tc_kineto_role role_without_category(const struct tc_record *record)
{
	if (tc_has(record, CORRELATION))
		return TC_API_CALL;
	if (!tc_has(record, HOST))
		return TC_NO_ROLE;
	return TC_IS(tc_get(record, IO_OP), "\"read\"") ? TC_DATA_LOADER : TC_ANNOTATION;
}

void read_record(struct reader *r, const struct tc_record *record, void (*finish)(void *context),
		 void *context)
{
	struct tc_interval time;

	/*
	 * A record of any kind with a new `part` ends the last one, which later tools need in one
	 * piece.
	 */
	if (tc_has(record, PART) && !tc_equal_padded(tc_get(record, PART), tc_content(&r->part)))
		enter_file(r, record, finish, context);
	if (tc_kind_of(record) != TC_SPAN)
		return;
	const bool is_work = tc_has(record, STREAM);
	enum tc_kineto_role role = tc_role_of(&r->roles, tc_unquoted(tc_get(record, CAT)));

	if (!tc_is_host_role(role))
		role = role_without_category(record);
	if (!(is_work || role) || !need_time(r, record, &time))
		return;
	if (!is_work && role == TC_PYTHON_FRAME && tc_length(time) < SHORTEST_PYTHON_FRAME)
		return;
	enter_file(r, record, finish, context);
	r->files.values[r->files.latest] |= is_work;
	if (!r->files.is_new && r->files.values[r->files.latest])
		tc_reject(
			r->trace->tool,
			"the records of one trace must come together, as tc-dft-parse writes them");
	else if (is_work)
		read_activity(r, record, time);
	else
		read_span(r, record, time, role);
}
