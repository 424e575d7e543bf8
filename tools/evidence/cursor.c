#include "cursor.h"

#include <stdio.h>

/* lseek returns the new position. For fseek it has to be worked out. */
static bool seek(struct cursor *cursor, const struct call *call)
{
	if (call->effect == TC_REWINDS) {
		cursor->position = 0;
		return true;
	}
	if (call->effect == TC_SEEKS_TO_RESULT && call->result != NOT_GIVEN) {
		cursor->position = call->result;
		return true;
	}
	if (call->whence == SEEK_SET)
		cursor->position = 0;
	else if (call->whence != SEEK_CUR || !cursor->has_position)
		return false;
	return call->offset != NOT_GIVEN &&
	       !__builtin_add_overflow(cursor->position, call->offset, &cursor->position);
}

void follow_metadata(struct cursor *cursor, const struct call *call)
{
	switch (call->effect) {
	case TC_OPENS:
		*cursor = (struct cursor){ .saw_open = true, .has_position = true };
		break;
	case TC_CLOSES:
		*cursor = (struct cursor){ 0 };
		break;
	case TC_SEEKS:
	case TC_SEEKS_TO_RESULT:
	case TC_REWINDS:
		cursor->has_position = seek(cursor, call) && cursor->position >= 0;
		cursor->saw_seek = true;
		break;
	default:
		break;
	}
}

enum order follow_transfer(struct cursor *cursor, const struct call *call, int64_t size)
{
	const bool has_offset = call->offset >= 0, uses_position = call->effect != TC_HAS_OFFSET;

	/* A new descriptor means that the file was opened again. */
	if (call->fd != NOT_GIVEN && cursor->has_end && call->fd != cursor->fd)
		*cursor = (struct cursor){ 0 };
	cursor->fd = call->fd;
	if (!has_offset && !(cursor->has_position && uses_position)) {
		cursor->has_end = false;
		return ORDER_UNKNOWN;
	}
	const int64_t start = has_offset ? call->offset : cursor->position;
	/* If this thread never opens the file, offset 0 may follow an open by another. */
	const bool goes_back =
		cursor->has_end && start < cursor->end_of_last && (start || cursor->saw_open);

	cursor->has_end = !__builtin_add_overflow(start, size, &cursor->end_of_last);
	if (!has_offset) {
		cursor->position = cursor->end_of_last;
		cursor->has_position = cursor->has_end;
	}
	return goes_back ? BACKWARD : has_offset || cursor->saw_seek ? FORWARD : ORDER_UNKNOWN;
}
