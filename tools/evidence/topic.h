/* A topic is one thing to learn from a trace. frames.c is a short example; topics.h lists them. */
#ifndef TOPIC_H
#define TOPIC_H

#include "groupby/lib/summary.h"
#include "selftime/lib/interval.h"
#include "table.h"
#include "topics.h"
#include "traits.h"

/* How a span keeps a field while it waits to be nested. */
enum field_type {
	AS_WORD,
	AS_VARIED_WORD, /* one that like calls do not share, so it is none of their traits */
	AS_NUMBER,	/* a whole one; any other value counts as missing */
	NOT_OF_SPANS	/* spans do not keep it; it is read from other records */
};

struct field_plan {
	const char *name;
	enum field_type type;
};

/* Every topic has these fields. Its own follow. */
enum { NAME, CAT, OWN_FIELDS };

/* From a list of X(CONSTANT, "name", type), declares the constants and their plans, `fields`. */
#define DECLARE_FIELDS(LIST)                                                                       \
	enum { LAST_COMMON_FIELD = OWN_FIELDS - 1, LIST(TC_AS_ENUM) };                             \
	static const struct field_plan fields[] = { LIST(AS_FIELD_PLAN){ 0 } }
#define AS_FIELD_PLAN(constant, name, type) [constant] = { name, type },

/* A span that has been nested, or any other record. Read its fields with get_word and the like. */
struct item {
	enum tc_kind kind;
	const struct tc_record *record; /* NULL for a span; the members below are only for spans */

	struct tc_interval time;
	int64_t self_time;
	uint32_t depth;
	uint32_t function; /* an index into the thread's `functions` */

	uint32_t traits;

	/* By slot. */
	uint64_t has_numbers;
	word words[MAX_SLOTS];
	int64_t numbers[MAX_SLOTS];
};

/* The spans that share a cat and a family of names. */
struct function {
	word cat, family;
	struct example example;
};

/* The thread whose spans the topics are now being given. */
struct thread {
	word id, process; /* JSON objects that identify the thread and its process */
	word tid;
	struct tc_interval extent; /* of its spans so far */
	struct function *functions;
	uint32_t function_count;
	struct thread_step {
		uint32_t function, depth;
		int64_t count; /* 0 if it has no steps */
	} step;		       /* known at its end, to the topics that follow `steps` */
};

/* From its first start to its last end. */
static inline tc_wide wall_time(const struct thread *thread)
{
	return (tc_wide)thread->extent.end - thread->extent.start;
}

struct options {
	const char *partials; /* the folder for them, or NULL if they are not wanted */
	int64_t bucket;
	size_t sums_memory; /* the part of --memory for intervals that wait to be summed */
	struct tc_list part_names;
	struct tc_settings summary; /* of --keys, which asks for this summary and nothing else */
};

/* What a topic's callbacks are given. */
struct pass {
	struct tc_tool *tool;
	const struct options *options;
	struct dictionary *dictionary;
	struct traits *traits;
	const struct thread *thread;

	void *state;	      /* the topic's own; it starts as zeros */
	struct table *tables; /* in the order of its plans */
	tc_field fields[TC_MAX_FIELDS];
	uint8_t slots[TC_MAX_FIELDS]; /* of the same fields; 0 for one that spans do not keep */
	struct reading *reading;
};

/* Any member may be left out. Spans come thread by thread; other records as they are read. */
struct topic {
	const struct field_plan *fields; /* from OWN_FIELDS on, until one without a name */
	const struct table_plan *tables; /* until one without a kind */
	size_t state_size;
	size_t wakes_with; /* if not 0, one of its fields: it gets no spans until one has had that
			    */
	bool is_partial;   /* it writes files for --partials, and does not run without that */
	bool takes_tracks; /* slices on a named track come as spans too, but of kind TC_ASYNC */

	void (*set_up)(struct table *tables); /* their settings, which hold for --merge too */
	void (*start)(struct pass *p);
	/* True hides the record from later topics: a filter made it, so it is not the trace's. */
	bool (*record)(struct pass *p, const struct item *record);
	void (*enter)(struct pass *p, const struct item *span); /* before its children */
	void (*span)(struct pass *p, const struct item *span);	/* after them, with its self time */
	void (*end_thread)(struct pass *p);
	void (*end_part)(struct pass *p); /* without --apart, all the input is one part */
	void (*finish)(struct pass *p);	  /* also after a failure, to free the state */
};

#define DECLARE_TOPIC(name) extern const struct topic name##_topic;
TOPICS(DECLARE_TOPIC)

/* For `start`: asks for a field that is not in the plan, as the topic's field number `index`. */
void add_field(struct pass *p, size_t index, const struct field_plan *field);

/* For `end_thread`: tells later topics which span is the step. */
void set_step(struct pass *p, struct thread_step step);

/* 0 if it is missing. */
static inline word get_word(const struct pass *p, const struct item *item, size_t index)
{
	return item->record ? field_word(p->dictionary, item->record, p->fields[index]) :
			      item->words[p->slots[index]];
}

/* As JSON; empty if it is missing. Valid until the next new word. */
static inline struct tc_str get_json(const struct pass *p, const struct item *item, size_t index)
{
	return item->record ? tc_get(item->record, p->fields[index]) :
			      text_of(p->dictionary, item->words[p->slots[index]]);
}

static inline bool get_number(const struct pass *p, const struct item *item, size_t index,
			      int64_t *number)
{
	const tc_field field = p->fields[index];

	if (item->record)
		return tc_has(item->record, field) &&
		       tc_to_int(tc_get(item->record, field), number);
	*number = item->numbers[p->slots[index]];
	return item->has_numbers >> p->slots[index] & 1;
}

/* Of an aggregate, which is rejected without one. Any other record counts as 1. */
static inline bool get_count(const struct pass *p, const struct item *record, size_t index,
			     int64_t *count)
{
	*count = 1;
	return record->kind != TC_AGGREGATE ||
	       (get_number(p, record, index, count) && *count >= 0) ||
	       tc_reject_field(p->tool, record->record, p->fields[index],
			       "a whole number, 0 or more");
}

/* Whether the field is this text, which needs no escapes. */
#define FIELD_IS(p, item, index, text) TC_IS(get_json(p, item, index), "\"" text "\"")

static inline uint32_t traits_of(const struct pass *p, const struct item *item)
{
	return item->record ? find_traits(p->traits, item->record) : item->traits;
}

/* These three take records that are not spans. get_interval rejects one without an interval. */
bool get_interval(const struct pass *p, const struct item *record, struct tc_interval *time);
word process_of(const struct pass *p, const struct item *record);
word tid_of(const struct pass *p, const struct item *record);
/* The first and last instants in the spans read so far, some of which may be yet to come. */
struct tc_extent extent_of_spans(const struct pass *p);
/* What --part-name calls the current part; 0 without that option. */
word part_name(const struct pass *p);

#endif
