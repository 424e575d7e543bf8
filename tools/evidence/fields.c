#include "fields.h"

static const char *const names[FIELDS_END] = {
	[NAME] = "name",
	[CAT] = "cat",
	[HOST] = "host",
	[SOURCE] = "source",
	[PART] = "part",
	[PID] = "pid",
	[TID] = "tid",
	[CPU] = "cpu",
	[RANK] = "rank",
	[PROCESS_NAME] = "process",
	[COMM] = "comm",
	[CALLER] = "caller",
	[DEPTH] = "depth",
	[SELF_TIME] = "self_time",
	[FILE_NAME] = "file",
	[OP] = "op",
	[SIZE] = "size",
	[UNFINISHED] = "unfinished",
	[ARG_FD] = "args.fd",
	[ARG_RET] = "args.ret",
	[ARG_OFFSET] = "args.offset",
	[ARG_WHENCE] = "args.whence",
	[ARG_PPID] = "args.ppid",
	[ARG_JANK] = "args.jank",
};

void want_fields(struct tc_tool *t)
{
	for (size_t field = NAME; field < FIELDS_END; field++)
		tc_want(t, names[field]);
}

static inline void put_member(struct tc_buf *members, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		char *const to = tc_print(tc_room(members, key.size + value.size), key);

		tc_commit(members, tc_print_padded(to, value));
	}
}

void put_process(struct tc_buf *members, const struct tc_record *record)
{
	if (tc_has(record, HOST))
		put_member(members, TC_STR(",\"host\":"), tc_get(record, HOST));
	else
		put_member(members, TC_STR(",\"source\":"), tc_get(record, SOURCE));
	/* Kernel traces may have no pids. A thread is then the most that is known. */
	if (tc_has(record, PID))
		put_member(members, TC_STR(",\"pid\":"), tc_get(record, PID));
	else
		put_member(members, TC_STR(",\"tid\":"), tc_get(record, TID));
}

void put_thread(struct tc_buf *members, const struct tc_record *record)
{
	const struct tc_str tid = tc_get(record, TID);

	put_process(members, record);
	if (tc_has(record, PID))
		put_member(members, TC_STR(",\"tid\":"), tid);
	if (TC_IS(tid, "0"))
		put_member(members, TC_STR(",\"cpu\":"), tc_get(record, CPU));
}

word object_word(struct table *table, struct tc_buf *members)
{
	tc_enclose(members, 0);
	return word_of(table, tc_content(members));
}
