/* What the names in a trace of PyTorch's profiler mean. */
#ifndef NAMES_H
#define NAMES_H

#include "intern.h"
#include "parsers/lib/kineto.h"

/* What a device does. Where kinds of work overlap, the earlier one counts. */
enum work { COMPUTE, COMMUNICATION, MEMORY, IDLE };
extern const char *const work_names[];

/* Why a call holds the host up. */
enum stall { NO_STALL, STALL_ITEM, STALL_PAGEABLE_COPY, STALL_COPY, STALL_ALLOCATOR, STALL_SYNC };
extern const char *const stall_names[];

enum collective {
	NO_COLLECTIVE,
	ALL_REDUCE,
	ALL_GATHER,
	REDUCE_SCATTER,
	ALL_TO_ALL,
	BARRIER, /* the last of those in which every rank waits for every other */
	BROADCAST,
	REDUCE,
	GATHER,
	SCATTER,
	SEND_RECV, /* the first of those between two ranks */
	SEND,
	RECV,
};
extern const char *const collective_names[];

/* What the host does once only. Where these overlap, the earlier one counts. */
enum warm_up { NO_WARM_UP, COMPILING, CAPTURE, LOADING, SET_UP, FIRST_PASS, WARM_UPS };
extern const char *const warm_up_names[];

/* API calls that bear on warm-up. */
enum host_call {
	OTHER_CALL,
	BEGINS_CAPTURE,
	ENDS_CAPTURE,
	BUILDS_GRAPH,
	REPLAYS_GRAPH,
	LOADS_MODULE
};

/* What a name says of a span of the host. */
struct host_traits {
	bool is_loader, is_annotation;	/* traces of 2021 call these operators */
	bool is_aten, is_item, is_copy; /* of an operator */
	bool compiles;
	uint8_t /* enum host_call */ host_call;
	bool launches_kernel;			  /* of an API call */
	uint8_t /* enum stall */ stall;		  /* of an API call */
	uint8_t /* enum collective */ collective; /* of an annotation, such as nccl:all_reduce */
};

struct host_traits host_traits_of(struct tc_str name);
/* The number of ProfilerStep#N. */
bool step_number_of(struct tc_str name, int64_t *number);

bool is_memory_work(struct tc_str cat_or_name);
bool is_communication(struct tc_str kernel);
/* How a copy of that name can hold the host up. */
enum stall stall_of_copy(struct tc_str name);
/* Without its return type, template arguments and parameters. */
struct tc_str short_kernel_name(struct tc_str kernel);
/* For the name of a communication kernel, or any spelling of a collective's. */
enum collective collective_of(struct tc_str name);
/* The bytes in an element of a tensor, or 0. */
int64_t size_of_type(struct tc_str type);

#endif
