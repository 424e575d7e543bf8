#include "cursor.h"

#include "fields.h"

#include <stdio.h>

static bool contains(struct tc_str text, const char *part)
{
	return memmem(text.at, text.size, part, strlen(part)) != NULL;
}

static bool get_int(const struct tc_record *record, tc_field field, int64_t *number)
{
	return tc_has(record, field) && tc_to_int(tc_get(record, field), number);
}

/* lseek returns the new position. For fseek it has to be worked out. */
static bool find_target(struct cursor *cursor, const struct tc_record *record, struct tc_str name)
{
	int64_t offset, whence;

	if (contains(name, "lseek") && get_int(record, ARG_RET, &cursor->position))
		return true;
	if (!get_int(record, ARG_OFFSET, &offset) || !get_int(record, ARG_WHENCE, &whence))
		return false;
	if (whence == SEEK_SET)
		cursor->position = 0;
	else if (whence != SEEK_CUR || !cursor->has_position)
		return false;
	return !__builtin_add_overflow(cursor->position, offset, &cursor->position);
}

void follow_metadata(struct cursor *cursor, const struct tc_record *record)
{
	const struct tc_str name = tc_unquoted(tc_get(record, NAME));

	if (contains(name, "open") || contains(name, "creat")) {
		*cursor = (struct cursor){ .saw_open = true, .has_position = true };
	} else if (contains(name, "close")) {
		*cursor = (struct cursor){ 0 };
	} else if (contains(name, "seek") || contains(name, "rewind")) {
		cursor->has_position = find_target(cursor, record, name) && cursor->position >= 0;
		cursor->saw_seek = true;
	}
}

/* pread and its like neither use the position nor move it. */
static bool uses_position(const struct tc_record *record)
{
	const struct tc_str name = tc_unquoted(tc_get(record, NAME));

	return !contains(name, "pread") && !contains(name, "pwrite");
}

enum order follow_transfer(struct cursor *cursor, const struct tc_record *record, int64_t size)
{
	int64_t start, fd = 0;
	const bool has_offset = get_int(record, ARG_OFFSET, &start) && start >= 0;

	/* Another descriptor is another open file, though the name is the same. */
	if (get_int(record, ARG_FD, &fd) && cursor->has_end && fd != cursor->fd)
		*cursor = (struct cursor){ 0 };
	cursor->fd = fd;
	if (!has_offset && !(cursor->has_position && uses_position(record))) {
		cursor->has_end = false;
		return ORDER_UNKNOWN;
	}
	if (!has_offset)
		start = cursor->position;
	/* If another thread opens the file, a return to its start may be a new open. */
	const bool goes_back =
		cursor->has_end && start < cursor->end_of_last && (start || cursor->saw_open);

	cursor->has_end = !__builtin_add_overflow(start, size, &cursor->end_of_last);
	if (!has_offset) {
		cursor->position = cursor->end_of_last;
		cursor->has_position = cursor->has_end;
	}
	return goes_back ? BACKWARD : has_offset || cursor->saw_seek ? FORWARD : ORDER_UNKNOWN;
}
