/* The one pass over the input: nests its spans, and hands every record to the topics. */
#ifndef READING_H
#define READING_H

#include "hierarchy/lib/nest.h"
#include "topic.h"

#define COUNT_TOPIC(name) name##_position,
enum { TOPICS(COUNT_TOPIC) TOPIC_COUNT };

struct active_topic {
	const struct topic *topic;
	struct pass pass;
};

/* The topics' callbacks for entering a span, or for leaving it. Most topics have none. */
struct takers {
	struct taker {
		void (*call)(struct pass *p, const struct item *span);
		struct pass *pass;
	} all[TOPIC_COUNT + 1]; /* until one without a call */
	size_t count;
};

struct reading {
	struct tc_tool *tool;
	const struct options *options;
	struct dictionary *dictionary;
	struct active_topic topics[TOPIC_COUNT];
	size_t topic_count;
	struct takers entering[2], leaving[2]; /* by whether the span is on a track */
	tc_field_set span_fields;	       /* those that some span has had */

	struct traits traits;
	tc_field_set as_varied_word, as_number; /* the other fields that spans keep */
	tc_field self_time;
	struct {
		uint8_t kind, name, cat, self_time, parent_cat;
	} slots;
	word part_name; /* 0 until part_name() has worked it out */

	struct tc_nest nest;
	struct open_span *open; /* outermost first */
	size_t depth, open_capacity;
	struct thread thread;
	uint32_t thread_number;
	bool has_spans;
	struct tc_extent extent;	   /* of the spans read so far */
	TC_MAP(struct function) functions; /* by cat and family; `thread` points to the values */
	struct known_traits {
		bool has_origin;
		struct tc_origin origin;
		uint32_t thread; /* that `function` is of: its number plus 1 */
		uint32_t function;
	} * known; /* by the traits of the part */
	size_t known_capacity;

	struct tc_threads record_threads; /* of the records that are not spans */
	word *processes; /* by the number in `record_threads`; 0 if not known yet */
	size_t process_capacity;
	struct item record;
};

#define FOR_TOPICS(a, r)                                                                           \
	for (struct active_topic * (a) = (r)->topics; (a) < (r)->topics + (r)->topic_count; (a)++)

/* `settings` has the nesting's options. */
void reading_init(struct reading *r, struct tc_tool *t, const struct options *options,
		  struct dictionary *dictionary, struct tc_nest_settings settings);
/* `tables` are the topic's own. */
void start_topic(struct reading *r, const struct topic *topic, struct table *tables);
void read_input(struct reading *r);
/* Whether a topic has asked for the process of that thread of the nest, given another record. */
bool is_tied_to_records(struct reading *r, uint32_t thread);
void finish_topics(struct reading *r);
void reading_free(struct reading *r);

#endif
