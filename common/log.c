#include "log.h"

#include "text.h"

#define CLEAR_LINE "\r\033[K"
/* Reserved at the start, so that running out of memory can still be reported. */
#define MESSAGE_ROOM ((size_t)TC_MAX_MESSAGE * 8)

void tc_log_init(struct tc_log *log, const char *tool)
{
	*log = (struct tc_log){ .tool = tool };
	tc_room(&log->line, MESSAGE_ROOM);
	tc_room(&log->failed_tool, MESSAGE_ROOM);
	tc_room(&log->failure, MESSAGE_ROOM);
}

void tc_log_free(struct tc_log *log)
{
	tc_hide_progress(log);
	tc_buf_free(&log->line);
	tc_buf_free(&log->failed_tool);
	tc_buf_free(&log->failure);
}

static void write_line(struct tc_log *log, const char *text, bool is_progress)
{
	if (log->stopped)
		return;
	log->line.size = 0;
	tc_putf(&log->line, "%s%s: ", log->shows_progress ? CLEAR_LINE : "", log->tool);
	tc_put_printable(&log->line, tc_str_of(text));
	fprintf(stderr, "%s%s", tc_terminated(&log->line), is_progress ? "" : "\n");
	log->shows_progress = is_progress;
}

void tc_log_say(struct tc_log *log, const char *format, ...)
{
	TC_FORMAT(text, format);
	write_line(log, text, false);
}

bool tc_log_fail(struct tc_log *log, const char *format, ...)
{
	TC_FORMAT(text, format);
	write_line(log, text, false);
	tc_log_stop(log, TC_FAILED, tc_str_of(log->tool), tc_str_of(text));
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
	write_line(log, text, true);
}

void tc_hide_progress(struct tc_log *log)
{
	if (log->shows_progress)
		fputs(CLEAR_LINE, stderr);
	log->shows_progress = false;
}
