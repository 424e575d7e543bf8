/* Lists of fields: those that the input has had, for messages, and those that a tool reads. */
#ifndef TC_SEEN_H
#define TC_SEEN_H

#include "tc.h"

/* Whether any record so far has had the field. */
bool tc_saw(const struct tc_tool *t, tc_field field);
/* Adds the names of the fields met so far: every wanted one, and the first few others. */
void tc_list_seen(const struct tc_tool *t, struct tc_list *names);
/* Counts a field as met, for a tool that reads summaries of records. */
void tc_note_seen(struct tc_tool *t, struct tc_str name);
/* The same names, as "name, cat, args.fd". */
void tc_put_seen_fields(struct tc_buf *buf, const struct tc_tool *t);
/* Fails because no record had the field, and lists those that there were. */
bool tc_fail_unseen(struct tc_tool *t, tc_field field);

/* For --list-fields: writes the name of each wanted field that is in `fields`. */
void tc_list_fields(struct tc_tool *t, tc_field_set fields);

#endif
