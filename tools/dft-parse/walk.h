/* Follows brackets and strings through the unread input, to find an object's end before it is
 * validated. */
#ifndef WALK_H
#define WALK_H

#include "envelope.h"

enum ending { CLOSED, EVENTS_FOLLOW, BROKEN, TOO_DEEP };

struct walk {
	struct tc_tool *tool;
	struct tc_str text; /* the unread input */
	size_t at;	    /* how much of it has been walked */
	bool discards;	    /* it consumes as it goes, so the object may be of any size */
	uint32_t depth;
	bool in_array[TC_MAX_NESTING + 2]; /* by depth */
	uint64_t lines;
	bool spread; /* over lines, whatever ends them */
	char last;   /* the latest byte outside strings that is not blank */

	/* What it saw of an object around "traceEvents". */
	struct tc_str unread_section;
	bool is_damaged;
	enum {
		ELSEWHERE,
		IN_DISTRIBUTED_INFO,
		IN_DEVICE_PROPERTIES,
		IN_VIZTRACER_METADATA
	} section;
	struct envelope envelope;
};

static inline bool is_blank(int c)
{
	return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

void walk_start(struct walk *walk, struct tc_tool *t);
int walk_read_up_to(struct walk *walk, size_t offset);

/* The unread byte at an offset, or EOF. */
static inline int walk_byte(struct walk *walk, size_t offset)
{
	return offset < walk->text.size ? (uint8_t)walk->text.at[offset] :
					  walk_read_up_to(walk, offset);
}

/*
 * Walks to the end of the object, or into the array of its "traceEvents". It gives up at the first
 * sign of damage, so that a cut line does not swallow those after it.
 */
enum ending walk_object(struct walk *walk);

#endif
