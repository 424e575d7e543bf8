#include "log.h"

#include "record.h"

#include <inttypes.h>
#include <stdlib.h>

#define CLEAR_LINE "\r\033[K"
/* Reserved at the start, so that running out of memory can still be reported. */
#define MESSAGE_ROOM ((size_t)TC_MAX_MESSAGE * 8)

void tc_log_init(struct tc_log *log, const char *tool)
{
	const char *const form = getenv(TC_MESSAGES);

	*log = (struct tc_log){ tool, .writes_records = form && !strcmp(form, TC_AS_RECORDS) };
	tc_room(&log->sentence, MESSAGE_ROOM);
	tc_room(&log->scratch, MESSAGE_ROOM);
	tc_room(&log->line, MESSAGE_ROOM);
	tc_room(&log->failed_tool, MESSAGE_ROOM);
	tc_room(&log->failure, MESSAGE_ROOM);
}

void tc_log_free(struct tc_log *log)
{
	tc_hide_progress(log);
	tc_buf_free(&log->line);
	tc_buf_free(&log->sentence);
	tc_buf_free(&log->scratch);
	tc_buf_free(&log->failed_tool);
	tc_buf_free(&log->failure);
}

static void write_sentence(struct tc_log *log, const char *sentence, bool is_progress)
{
	log->line.size = 0;
	tc_putf(&log->line, "%s%s: ", log->shows_progress ? CLEAR_LINE : "", log->tool);
	tc_put_printable(&log->line, tc_str_of(sentence));
	fprintf(stderr, "%s%s", tc_terminated(&log->line), is_progress ? "" : "\n");
	log->shows_progress = is_progress;
}

static void put_shown(struct tc_log *log, const char *key, const char *text)
{
	log->scratch.size = 0;
	tc_put_printable(&log->scratch, tc_str_of(text ? text : ""));
	tc_put_text(&log->line, key, text ? tc_terminated(&log->scratch) : NULL);
}

static void write_record(struct tc_log *log, const struct tc_message *message, const char *text)
{
	log->line.size = 0;
	tc_putf(&log->line, "{\"kind\":\"tc-message\",\"tool\":\"%s\"", log->tool);
	put_shown(log, "code", message->code);
	put_shown(log, "file", message->file);
	put_shown(log, "part", message->part);
	if (message->line)
		tc_putf(&log->line, ",\"line\":%" PRIu64, message->line);
	if (message->count)
		tc_putf(&log->line, ",\"count\":%" PRIu64, message->count);
	put_shown(log, "text", text);
	put_shown(log, "sentence", tc_terminated(&log->sentence));
	fprintf(stderr, "%s}\n", tc_terminated(&log->line));
}

bool tc_tell(struct tc_log *log, struct tc_message message, const char *format, ...)
{
	TC_FORMAT(text, format);
	if (log->stopped)
		return false;
	log->sentence.size = 0;
	tc_put(&log->sentence, tc_str_of(message.level == TC_WARNING ? "warning: " : ""));
	if (message.file && message.line)
		tc_putf(&log->sentence, "%s:%" PRIu64 ": ", message.file, message.line);
	else if (message.file)
		tc_putf(&log->sentence, "%s: ", message.file);
	else if (message.part)
		tc_putf(&log->sentence, "part %s: ", message.part);
	tc_put(&log->sentence, tc_str_of(text));
	if (log->writes_records)
		write_record(log, &message, text);
	else
		write_sentence(log, tc_terminated(&log->sentence), false);
	if (message.level == TC_FAILURE)
		tc_log_stop(log, TC_FAILED, tc_str_of(log->tool), tc_content(&log->sentence));
	return false;
}

void tc_log_stop(struct tc_log *log, enum tc_status status, struct tc_str tool, struct tc_str why)
{
	if (log->stopped)
		return;
	log->stopped = true;
	log->status = status;
	tc_put(&log->failed_tool, tool);
	tc_put(&log->failure, why);
}

void tc_show_progress(struct tc_log *log, const char *format, ...)
{
	TC_FORMAT(text, format);
	if (!log->stopped && !log->writes_records)
		write_sentence(log, text, true);
}

void tc_hide_progress(struct tc_log *log)
{
	if (log->shows_progress)
		fputs(CLEAR_LINE, stderr);
	log->shows_progress = false;
}
