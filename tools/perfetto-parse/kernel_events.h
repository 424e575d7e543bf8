/* The kernel events that are read: their names and fields, by their numbers in FtraceEvent. */
#ifndef KERNEL_EVENTS_H
#define KERNEL_EVENTS_H

#include "generic_events.h"
#include "number.h"

#define MAX_EVENT_ID 600
#define MAX_EVENT_FIELDS 8

enum event_id {
	PRINT = 3,
	SCHED_SWITCH = 4,
	SCHED_WAKEUP = 17,
	SCHED_WAKING = 20,
	RECLAIM_BEGIN = 46,
	RECLAIM_END = 47,
	WORK_END = 57,
	WORK_START = 58,
	SCHED_WAKEUP_NEW = 114,
	TASK_NEWTASK = 235,
	TASK_RENAME = 236,
	GENERIC = 327,
	SYS_ENTER = 329,
	SYS_EXIT = 330,
	FENCE_WAIT_START = 417,
	FENCE_WAIT_END = 418,
	FUNCTION_ENTRY = 437,
	FUNCTION_EXIT = 438,
};

/* The fields that mean something to the parser. */
enum { PREV_COMM = 1, PREV_PID, PREV_PRIO, PREV_STATE, NEXT_COMM, NEXT_PID, NEXT_PRIO };
enum { WOKEN_COMM = 1, WOKEN_PID, WOKEN_PRIO, WOKEN_CPU = 5 };
enum { TASK_PID = 1, NEW_TASK_COMM = 2, NEW_TASK_FLAGS = 3, RENAMED_COMM = 3 };

struct event_field {
	uint32_t number;
	char type;
	struct tc_printed member, pair; /* ,"key": and " key=" */
};

/* The numbers of the fields that make up a driver's marker; 0 for one that it lacks. */
struct marker_fields {
	uint8_t pid, name, letter, begins, flags, value;
};

struct kernel_event {
	struct tc_str name;
	uint32_t field_count;
	uint32_t symbol_field; /* holds the key of a kernel symbol; or 0 */
	struct event_field fields[MAX_EVENT_FIELDS];
	const struct marker_fields *marker; /* NULL if it is no driver's marker */
};

struct kernel_events {
	struct kernel_event *by_id[MAX_EVENT_ID];
};

void list_kernel_events(struct kernel_events *events);
void free_kernel_events(struct kernel_events *events);

/* NULL if it is not read. */
static inline const struct kernel_event *kernel_event(const struct kernel_events *events,
						      uint64_t id)
{
	return id < MAX_EVENT_ID	? events->by_id[id] :
	       id >= FIRST_DESCRIBED_ID ? events->by_id[GENERIC] :
					  NULL;
}

#endif
