#include "write.h"

#define FIELDS(X)                                                                                  \
	X(KIND, "kind")                                                                            \
	X(NAME, "name")                                                                            \
	X(CAT, "cat")                                                                              \
	X(TS, "ts")                                                                                \
	X(DUR, "dur")                                                                              \
	X(PID, "pid")                                                                              \
	X(TID, "tid")                                                                              \
	X(RANK, "rank")                                                                            \
	X(COMM, "comm")                                                                            \
	X(PROCESS, "process")                                                                      \
	X(COMMAND, "command")                                                                      \
	X(FILE_NAME, "file")                                                                       \
	X(PEER, "peer")                                                                            \
	X(OP, "op")                                                                                \
	X(SIZE, "size")                                                                            \
	X(ERROR, "error")                                                                          \
	X(UNFINISHED, "unfinished")                                                                \
	X(BODY, "body")                                                                            \
	X(ARGUMENTS, "args")                                                                       \
	X(SOURCE, "source")

enum field { FIELDS(TC_AS_ENUM) };

const char *const output_fields[] = { FIELDS(TC_AS_NAME) NULL };
static const char *const arg_names[ARGS] = { ARG_FIELDS(TC_AS_NAME) };

/* Enough for all of a record's keys and numbers. */
#define FIXED_ROOM 1024

static bool keeps_arg(const struct tc_list *kept, const char *name)
{
	for (size_t i = 0; i < kept->count; i++) {
		struct tc_str item = tc_str_of(kept->items[i]);

		TAKE_END(&item, "?");
		if (TC_IS(item, "args") ||
		    (TAKE(&item, "args.") && tc_equal(item, tc_str_of(name))))
			return true;
	}
	return !kept->count;
}

/* Choosing among args while they are written is far quicker than cutting the record down after. */
void init_writer(struct writer *writer, struct tc_tool *tool)
{
	*writer = (struct writer){ .tool = tool };
	for (size_t i = 0; i < ARGS; i++) {
		struct tc_printed *const key = &writer->arg_keys[i];

		if (keeps_arg(&tool->kept_fields, arg_names[i]))
			key->size = (uint8_t)snprintf(key->text, sizeof(key->text),
						      ",\"%s\":", arg_names[i]);
	}
	tc_output_trust_tool(&tool->out);
}

TC_INLINE char *print_int(char *to, const struct tc_printed *key, int64_t number)
{
	if (!key->size || number == UNKNOWN)
		return to;
	to = tc_print_again(to, key);
	if (number < -9 || number > 9)
		return tc_print_int(to, number);
	*to = '-';
	to += number < 0;
	*to = (char)('0' + (number < 0 ? -number : number));
	return to + 1;
}

TC_INLINE char *print_time(char *to, const struct tc_printed *key, int64_t ns)
{
	return key->size && ns != UNKNOWN ? tc_print_time(tc_print_again(to, key), ns) : to;
}

TC_INLINE char *print_json(char *to, const struct tc_printed *key, struct tc_str value)
{
	return key->size && value.size ? tc_print(tc_print_again(to, key), value) : to;
}

/* A padded word that needs no escapes. */
TC_INLINE char *print_word(char *to, const struct tc_printed *key, struct tc_str word)
{
	if (!key->size || !word.size)
		return to;
	return TC_PRINT(tc_print_padded(TC_PRINT(tc_print_again(to, key), "\""), word), "\"");
}

TC_INLINE void put_text(struct tc_buf *buf, const struct tc_printed *key, struct tc_str text)
{
	if (key->size && text.size) {
		tc_commit(buf, tc_print_again(tc_room(buf, sizeof(*key)), key));
		tc_put_padded_string(buf, text);
	}
}

/* A thread in a PID namespace may have only a stand-in. */
static int64_t real_id(int64_t id)
{
	return id < 0 ? UNKNOWN : id;
}

static struct tc_str members_of(const struct writer *writer, struct thread *thread)
{
	const struct tc_printed *const keys = writer->tool->out.keys;
	struct tc_buf *const buf = &thread->members;

	if (TC_UNLIKELY(!buf->size)) {
		char *to = tc_room(buf, 3 * (sizeof(*keys) + TC_NUMBER_SIZE));

		to = print_int(to, &keys[PID], real_id(thread->pid));
		to = print_int(to, &keys[TID], real_id(thread->tid));
		tc_commit(buf, print_int(to, &keys[RANK], thread->rank));
		put_text(buf, &keys[COMM], tc_content(&thread->comm));
		put_text(buf, &keys[PROCESS], tc_content(&thread->process));
		char ppid[2 * TC_NUMBER_SIZE];
		const char *const end =
			print_int(ppid, &writer->arg_keys[ARG_PPID], real_id(thread->ppid));

		tc_set_printed(&thread->ppid_member,
			       tc_print(thread->ppid_member.text, tc_between(ppid, end)));
	}
	return tc_content(buf);
}

/* The members of args follow; close_args then makes an object of them, or takes the key back. */
TC_INLINE char *open_args(char *to, const struct tc_printed *keys)
{
	return tc_print_again(to, &keys[ARGUMENTS]);
}

TC_INLINE char *close_args(char *start, char *to, const struct tc_printed *keys)
{
	if (to == start)
		return start - keys[ARGUMENTS].size;
	*start = '{';
	return TC_PRINT(to, "}");
}

static void end_record(struct tc_tool *t, const char *end)
{
	tc_commit(&t->out.buf, end);
	tc_key_json(&t->out, SOURCE, tc_file_source(t->in));
	tc_end(t);
}

void write_span(const struct writer *writer, struct thread *thread, const struct span *span)
{
	struct tc_tool *const t = writer->tool;
	const struct tc_printed *const keys = t->out.keys, *const args = writer->arg_keys;
	const struct tc_str members = members_of(writer, thread);
	const struct ties *const ties = &span->ties;
	struct tc_buf *const buf = tc_begin(t);
	char *to = tc_room(buf, FIXED_ROOM + members.size);

	to = print_word(to, &keys[NAME], span->name);
	to = print_json(to, &keys[CAT], TC_STR("\"syscall\""));
	to = print_time(to, &keys[TS], span->ts);
	to = print_time(to, &keys[DUR], span->dur);
	tc_commit(buf, tc_print(to, members));
	put_text(buf, &keys[COMMAND], span->command);
	put_text(buf, &keys[FILE_NAME], span->access.file);
	if (!ties->is_served)
		put_text(buf, &keys[PEER], ties->peer);

	to = tc_room(buf, FIXED_ROOM + span->error.size);
	to = print_json(to, &keys[OP], tc_op_json(span->op));
	to = print_int(to, &keys[SIZE], span->size);
	to = print_word(to, &keys[ERROR], span->error);
	if (span->is_unfinished)
		to = print_json(to, &keys[UNFINISHED], TC_STR("true"));
	char *const start = open_args(to, keys);

	to = print_int(start, &args[ARG_FD], span->access.fd);
	to = print_int(to, &args[ARG_OFFSET], span->access.offset);
	to = print_int(to, &args[ARG_RET], span->result);
	to = tc_print_again(to, &thread->ppid_member);
	to = print_word(to, &args[ARG_ACTION], ties->action);
	to = print_int(to, &args[ties->is_shared ? ARG_SHARED_ADDRESS : ARG_ADDRESS],
		       ties->address);
	to = print_int(to, &args[ARG_CHILD], ties->child);
	const size_t offset = (size_t)(start - buf->at);

	if (TC_UNLIKELY(span->other_file.size || ties->is_served || ties->has_no_delay)) {
		if (ties->has_no_delay)
			to = print_json(to, &args[ARG_NO_DELAY], TC_STR("true"));
		tc_commit(buf, to);
		if (ties->is_served)
			put_text(buf, &args[ARG_LOCAL], ties->peer);
		put_text(buf, &args[ARG_OTHER_FILE], span->other_file);
		to = tc_room(buf, 1);
	}
	end_record(t, close_args(buf->at + offset, to, keys));
}

/* SIGCHLD tells the CPU time of a child that has ended, in hundredths of a second. */
static char *print_child(char *to, const struct tc_printed *args, struct tc_str info)
{
	const int64_t user = number_in(after_key(info, "si_utime=")),
		      system = number_in(after_key(info, "si_stime="));

	if (TC_MIN(user, system) < 0 || TC_MAX(user, system) > INT32_MAX)
		return to;
	to = print_int(to, &args[ARG_CHILD], number_in(after_key(info, "si_pid=")));
	return print_int(to, &args[ARG_CPU_TIME], (user + system) * 10000);
}

void write_event(const struct writer *writer, struct thread *thread, const struct line *line)
{
	struct tc_tool *const t = writer->tool;
	const struct tc_printed *const keys = t->out.keys, *const args = writer->arg_keys;
	const struct tc_str members = members_of(writer, thread);
	struct tc_buf *const buf = tc_begin(t);
	struct tc_str rest = after(line->args, TC_MIN(line->name.size, line->args.size));
	char *to = tc_room(buf, FIXED_ROOM + members.size);

	to = print_json(to, &keys[KIND], TC_STR("\"event\""));
	to = print_word(to, &keys[NAME], line->name);
	to = print_word(to, &keys[CAT],
			line->body == SIGNAL ? PADDED("signal") : PADDED("process"));
	to = print_time(to, &keys[TS], line->ts);
	tc_commit(buf, tc_print(to, members));
	put_text(buf, &keys[BODY], line->args);
	char *const start = open_args(tc_room(buf, FIXED_ROOM + rest.size), keys);

	to = tc_print_again(start, &thread->ppid_member);
	if (TAKE(&rest, " with "))
		to = print_int(to, &args[ARG_STATUS], number_in(rest));
	else if (TAKE(&rest, " by ") && tc_starts(rest, TC_STR("SIG")))
		to = print_word(to, &args[ARG_SIGNAL], take_symbol(&rest));
	else if (FIND(rest, "si_code=CLD_EXITED") || FIND(rest, "si_code=CLD_KILLED"))
		to = print_child(to, args, rest);
	end_record(t, close_args(start, to, keys));
}
